"""What every story format's markup has in common: one pass over a passage's text, which needs no other passage."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple, Self

from flowrun.compiler.code import Refused
from flowrun.compiler.effects import is_single
from flowrun.compiler.holes import FIRST_HOLE, HOLE, filled, joined_pieces
from flowrun.compiler.scanner import Match, any_rule
from flowrun.compiler.scripts import markup_in
from flowrun.compiler.statements import UNASKED, Statements
from flowrun.compiler.timers import TIMER, waiting
from flowrun.compiler.vocabulary import Vocabulary
from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program import operators as op
from flowrun.program.exits import exits_of
from flowrun.program.expressions import Const, Expr, Op, applied, is_op
from flowrun.program.nodes import Arm, Body, If, Link, Print, Unsupported
from flowrun.program.prose import BREAK, CHOICE, CODE, ITALIC, PICTURE, Layout, Text
from flowrun.program.values import shown
from flowrun.story.model import Passage

WEB_ADDRESS = pattern(r"(?i)(?:https?://|mailto:)\S")
_LOCAL_FILE = pattern(r"(?![A-Za-z][\w+.-]+:|//)[^\n]{1,500}\.[A-Za-z]{3,4}")
_URL = pattern(r"(?i)\w+://|mailto:|tel:|www\.|\.{0,2}/|[^\s.]+\.(?:html?|pdf|png|jpe?g|gif|mp[34]|zip)$")


class Parsed(NamedTuple):
    """A passage on its own. It `declares` the story to be rules if it uses a macro that flowrun adds.

    At each of its `errors` the story format shows one, and goes on.
    """

    body: Body
    heading: str | None
    declares: bool
    warnings: Mapping[Location, str]
    errors: Mapping[Location, str]


class Markup(Statements):
    """Subclasses list their `RULES`, a pattern by name, and give each a method `on_<name>`."""

    RULES: ClassVar[dict[str, str]] = {
        "address": r"https?://[^\s<>\"'\[\]]*[^\s<>\"'\[\].,;:!?)]",
        "newline": r"\n",
    }
    # Every character that can start a rule within a line: the scan skips the others at C speed.
    OPENERS: ClassVar = ""
    # A passage with none of these is only text and links.
    LOGIC_SIGNS: ClassVar[tuple[str, ...]] = ()
    STYLES: ClassVar[dict[str, int]] = {}

    def __init__(self, passage: Passage, vocabulary: Vocabulary, *, quoted: bool = False) -> None:
        """Markup that is `quoted` stands in a label or a string, and any that it quotes in turn is left as text."""
        super().__init__(passage, vocabulary)
        self.quoted = quoted
        self.rules = any_rule(self.OPENERS, *self.RULES.items())
        self.heading: str | None = None
        self.declares = False
        self.warnings: dict[Location, str] = {}
        self.errors: dict[Location, str] = {}

    def parse(self) -> Parsed:
        self.read()
        return Parsed(tuple(self.out), self.heading, self.declares, self.warnings, self.errors)

    def read(self) -> None:
        search = self.rules.search
        while found := search(self.text, self.position):
            start, end = found.span()
            if start > self.position:
                self.write(self.text[self.position : start])
            self.position = end
            try:
                getattr(self, found.lastgroup or "")(found)
            except Refused as refusal:
                self.refuse(refusal, self.at(found))
        self.write(self.text[self.position :])
        while self.blocks:
            self.left_open(self.blocks[-1])
            self.close()

    def inner(self, text: str, at: Location, *, quoted: bool) -> Self:
        """A reader for a piece of this passage."""
        piece = self.passage._replace(text=text, text_line=at.line, text_column=at.column)
        return type(self)(piece, self.vocabulary, quoted=quoted)

    def sole_timer(self, body: Body, at: Location) -> Link | None:
        """Of several timers in a passage, the first to run out might stop the others."""
        return waiting(body, at) if len(TIMER.findall(self.text)) == 1 else None

    def links_in_strings(self, source: str, at: Location) -> Body:
        texts = () if self.quoted else markup_in(source)
        return tuple(link for text in texts for link in self.links_in(text, at))

    def links_in(self, text: str, at: Location) -> Body:
        """Of markup that is not run, a link to each passage that it is seen to lead to."""
        return tuple(
            Link(Const(way.label or way.target), Const(way.target), at)
            for way in exits_of(self.inner(text, at, quoted=True).parse().body)
            if way.target and way.target in self.vocabulary.passages
        )

    def printed(self, expr: Expr, source: str, at: Location) -> None:
        body = self.as_markup(expr, at)
        if body is None:
            body = (Unsupported("It prints markup.", at, self.links_in_strings(source, at), "script"),)
        self.out += body

    def as_markup(self, expr: Expr, at: Location) -> Body | None:
        """What printing the value shows, if that can be told from the markup in the strings that it is made of."""
        if isinstance(expr, Op) and is_op(expr, op.WHETHER, op.CHOSEN) and any(map(self.holds_markup, expr.operands)):
            return self.one_as_markup(expr, at)
        if not self.holds_markup(expr):
            with self.aside() as nodes:
                self.show(expr, at)
            return tuple(nodes)
        pieces = joined_pieces(expr)
        words = [piece.value if isinstance(piece, Const) and isinstance(piece.value, str) else None for piece in pieces]
        text = "".join(chr(FIRST_HOLE + index) if each is None else each for index, each in enumerate(words))
        if self.quoted or any(map(HOLE.search, filter(None, words))):
            return None
        if None not in words:
            return self.inlined(text, at)
        errors = dict(self.errors)
        body, self.errors = self.inlined(text, at), errors
        return filled(body, [applied(op.ADD, Const(""), piece) for piece in pieces], at)

    def one_as_markup(self, choice: Op, at: Location) -> Body | None:
        first, *options = choice.operands
        drawn = [applied(op.IS, first, Const(place)) for place in range(len(options))]
        arms = []
        for test, option in zip(drawn if choice.operator is op.CHOSEN else [first, None], options, strict=True):
            body = self.as_markup(option, at)
            if body is None or (choice.operator is op.CHOSEN and not is_single(option)):
                return None
            arms.append(Arm(test, body, at))
        return (If(tuple(arms), "implied", at),)

    def holds_markup(self, expr: Expr) -> bool:
        return any(isinstance(piece, Const) and self.is_markup(str(piece.value)) for piece in joined_pieces(expr))

    def is_markup(self, text: str) -> bool:
        return bool(self.rules.search(f" {text}"))

    def inlined(self, text: str, at: Location) -> Body:
        """Markup from a string, as if it stood here."""
        reader = self.inner(text, at, quoted=True)
        reader.style, reader.hidden_variables = self.style, self.hidden_variables
        reader.start_mid_line()
        reader.write(" " * text[:1].isspace())
        body, self.hidden_variables = self.read_by(reader, at), reader.hidden_variables
        return (*body, *[Text(" ")] * text[-1:].isspace())

    def read_by(self, reader: Self, at: Location) -> Body:
        parsed = reader.parse()
        for reason in parsed.errors.values():
            self.errors[at] = reason
        return parsed.body

    def show(self, expr: Expr, at: Location, style: int = 0, written: str = "") -> None:
        if isinstance(expr, Const) and isinstance(expr.value, str):
            self.write(expr.value, style)
        else:
            self.out.append(Print(expr, self.style | style, at, written))

    def label(self, text: Expr, at: Location) -> Expr:
        """A link's label as plain words, for formats that allow markup in one."""
        if not (isinstance(text, Const) and isinstance(text.value, str)) or self.quoted:
            return text
        if not self.is_markup(text.value):
            return Const(text.value.strip())
        pieces = tuple(_label_pieces(self.read_by(self.inner(text.value, at, quoted=True), at)))
        words = [shown(piece.value) for piece in pieces if isinstance(piece, Const)]
        if len(words) == len(pieces):
            return Const(" ".join("".join(words).split()) or text.value)
        return Op(op.TEXT, pieces)

    def target(self, text: str, at: Location) -> Expr:
        return Const(text)

    def offer(self, link: Link) -> None:
        """Add a choice. Its label also stands in the text, where it may be part of a sentence."""
        match link.body and [node for node in link.body if isinstance(node, Unsupported) and node.reason == UNASKED]:
            case [Unsupported(body=[Link(action=action)])] if not any(exits_of(link.body)):
                link = Link(link.label, None, link.at, action=action)
        if link.target is None or not self.is_web(link.target):
            self.show(link.label, link.at, CHOICE)
            self.out.append(link)
        elif isinstance(link.label, Const) and isinstance(link.target, Const):
            address = shown(link.target.value)
            self.out.append(Text(str(link.label.value), self.style, address if WEB_ADDRESS.match(address) else ""))

    def is_web(self, target: Expr) -> bool:
        name = target.value if isinstance(target, Const) else None
        return isinstance(name, str) and name not in self.vocabulary.passages and bool(_URL.match(name))

    def picture(self, description: str, kind: str = "image", source: str = "") -> None:
        """Only a `source` that could be a file beside the flow is kept."""
        words = f"[{kind}: {description}]" if description else f"[{kind}]"
        if kind == "image" and _LOCAL_FILE.fullmatch(source := source.strip()):
            self.out.append(Text(words, self.style | ITALIC | PICTURE, source))
        else:
            self.write(words, ITALIC)

    def verbatim(self, found: Match, closer: str, style: int = CODE) -> None:
        inside = self.read_until(closer)
        first, *rest = (found[0] if inside is None else inside).split("\n")
        self.write(first, 0 if inside is None else style)
        for line in rest:
            self.out.append(BREAK)
            self.write(line, style)

    def on_newline(self, found: Match) -> None:
        self.out.append(Text(" ") if self.joins_lines else BREAK)

    def on_nothing(self, found: Match) -> None:
        """Markup that only affects looks."""

    def on_style(self, found: Match) -> None:
        self.style ^= self.STYLES[found[0]]

    def on_heading(self, found: Match) -> None:
        self.out.append(Layout("heading"))

    def on_item(self, found: Match) -> None:
        self.out.append(Layout("bullet" if found[0].lstrip()[0] in "*-+" else "number"))

    def on_quote(self, found: Match) -> None:
        self.out.append(Layout("quote"))

    def on_rule(self, found: Match) -> None:
        self.out.append(Layout("rule"))

    def on_address(self, found: Match) -> None:
        self.out.append(Text(found[0], self.style, self.href or found[0]))


def _label_pieces(body: Body) -> Iterator[Expr]:
    for node in body:
        if isinstance(node, Print):
            yield node.expr
        elif isinstance(node, Text | Layout):
            yield Const(node.text if isinstance(node, Text) else " ")
