"""What every story format's markup has in common: one pass over the text, with blocks, styles and inline HTML."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from html import unescape
from typing import ClassVar

from flowrun import limits
from flowrun.compiler import tags
from flowrun.compiler.code import ANY_STRING, Code, Refused, unquoted
from flowrun.errors import Location
from flowrun.program.expressions import OPAQUE, Const, Expr, Op, shown
from flowrun.program.model import exits_of
from flowrun.program.nodes import Body, Cause, Link, Node, Print, Unsupported
from flowrun.program.prose import BREAK, CHOICE, CODE, ITALIC, Layout, Text
from flowrun.story.model import Passage, Story
from flowrun.text import excerpt

Match = re.Match[str]
WEB_ADDRESS = re.compile(r"(?i)(?:https?://|mailto:)\S")
_HOLDS_MARKUP = re.compile(r"\[\[|<<\w|.\((?:link|go-?to|display)[\w-]*:")
_SCRIPTED_MOVE = re.compile(
    r"""(?:Engine\.play|[sS]tory\.show|Story\.get|State\.display)\(\s*(["'])([^\n"']{1,200})\1"""
)
_WRITTEN = re.compile(r"(?<![\w$])(?:\$(\w+)|(_\w+))(?=\s*(?:to\b|[-+*/%]?=(?!=)|\+\+|--|[.\['\"]))|into\s+\$(\w+)")


@dataclass
class Context:
    """What a passage's markup needs to know about the rest of its story."""

    story: Story
    script: str = ""
    widgets: Mapping[str, Body] = field(default_factory=dict)
    temporaries: frozenset[str] = frozenset()
    held_links: dict[str, Body] = field(default_factory=dict)
    warnings: dict[Location, str] = field(default_factory=dict)


@dataclass
class Block:
    """An open block. `close` receives its body, once `out` is the enclosing block's again."""

    name: str
    at: Location
    close: Callable[[Body], None]
    outer: list[Node]
    style: int
    joins_lines: bool


class Markup:
    """Subclasses list their `RULES`, a pattern by name, and give each a method `on_<name>`."""

    RULES: ClassVar[dict[str, str]] = {
        "comment": r"<!--",
        "element": r"<(?i:script|style)\b",
        "tag": tags.TAG,
        "entity": r"&#?\w{1,30};",
        "address": r"https?://[^\s<>\"'\[\]]*[^\s<>\"'\[\].,;:!?)]",
        "newline": r"\n",
    }
    # Every character that can start a rule within a line: the scan skips the others at C speed.
    OPENERS: ClassVar = ""
    # A passage with none of these is only text and links.
    LOGIC_SIGNS: ClassVar[tuple[str, ...]] = ()
    STYLES: ClassVar[dict[str, int]] = {}
    PARSER: ClassVar[type[Code]] = Code

    def __init__(self, passage: Passage, context: Context, depth: int = 0) -> None:
        self.passage, self.context, self.depth = passage, context, depth
        self.text = passage.text.strip()
        self.position = self.style = self.draws = self.counted = 0
        self.line = passage.text_line + passage.text.count("\n", 0, passage.text.find(self.text[:1]))
        self.scanner = _scanner(self.OPENERS, *self.RULES.items())
        self.href = ""
        self.joins_lines = False
        self.out: list[Node] = []
        self.blocks: list[Block] = []
        self.closers: dict[str, Match | None] = {}

    def parse(self) -> Body:
        search = self.scanner.search
        while found := search(self.text, self.position):
            self.write(self.text[self.position : found.start()])
            self.position = found.end()
            try:
                getattr(self, f"on_{found.lastgroup}")(found)
            except Refused as refusal:
                self.refuse(refusal, self.at(found))
        self.write(self.text[self.position :])
        while self.blocks:
            self.left_open(self.blocks[-1])
            self.close()
        return tuple(self.out)

    def at(self, found: Match) -> Location:
        """Where the markup is that starts at the match and runs to the present position."""
        start = max(found.start(), self.counted)
        self.line += self.text.count("\n", self.counted, start)
        self.counted = start
        source = excerpt(self.text[found.start() : min(self.position, found.start() + 240)])
        return Location(self.passage.file, self.line, self.passage.name, source)

    def write(self, text: str, style: int = 0) -> None:
        if text:
            self.out.append(Text(text, self.style | style, self.href))

    def read_until(self, closer: str) -> str | None:
        """Take the text up to a pattern. The search is remembered, so a run of unclosed openers stays linear."""
        known = self.closers.get(closer)
        if closer not in self.closers or (known and known.start() < self.position):
            known = self.closers[closer] = re.compile(closer, re.IGNORECASE).search(self.text, self.position)
        if not known:
            return None
        inside, self.position = self.text[self.position : known.start()], known.end()
        return inside

    def open(self, name: str, at: Location, close: Callable[[Body], None]) -> None:
        if len(self.blocks) >= limits.NESTING:
            self.position = len(self.text)
            self.out, self.blocks = self.blocks[0].outer, []
            raise Refused(f"Blocks are nested past the limit of {limits.NESTING} levels.")
        self.blocks.append(Block(name, at, close, self.out, self.style, self.joins_lines))
        self.out = []

    def close(self) -> None:
        block, body = self.blocks.pop(), tuple(self.out)
        self.out, self.style, self.joins_lines = block.outer, block.style, block.joins_lines
        block.close(body)

    def left_open(self, block: Block) -> None:
        """Called for each block that the end of the passage closes."""

    def refuse(self, refusal: Refused, at: Location, writes: tuple[str, ...] = ()) -> None:
        self.out.append(Unsupported(refusal.reason, at, (), refusal.cause, writes))

    def expression(self, source: str, at: Location) -> Expr:
        """The expression, after any hidden rolls that it needs; or OPAQUE, after a note of why."""
        try:
            return self.compiled(source, at, Code.whole_expression) or OPAQUE
        except Refused as refusal:
            self.refuse(refusal, at)
            return OPAQUE

    def assign(self, source: str, at: Location) -> None:
        try:
            self.compiled(source, at, Code.assignments)
            if links := self.links_in_strings(source, at):
                self.context.held_links.update(dict.fromkeys(written_by(source), links))
                self.out.append(Unsupported("It stores markup.", at, writes=written_by(source)))
        except Refused as refusal:
            calls_out = _SCRIPTED_MOVE.search(source) or re.match(r"(?![$_]\w)[\w$.]+\(", source)
            cause: Cause = "script" if refusal.cause == "foreign" and calls_out else refusal.cause
            self.out.append(Unsupported(refusal.reason, at, scripted_links(source, at), cause, written_by(source)))

    def links_in_strings(self, source: str, at: Location) -> Body:
        """The links in markup that code holds as text, which the story format would run on printing it."""
        if self.depth or not _HOLDS_MARKUP.search(source):
            return ()
        texts = (
            Passage(at.passage, unquoted(text), file=at.file, text_line=at.line)
            for text in re.findall(ANY_STRING, source)
        )
        ways = (way for text in texts for way in exits_of(type(self)(text, Context(self.context.story), 1).parse()))
        known = self.context.story.passages
        return tuple(
            Link(Const(way.label or way.target), Const(way.target), at)
            for way in ways
            if way.target and way.target in known
        )

    def printed(self, expr: Expr, source: str, at: Location) -> None:
        if _HOLDS_MARKUP.search(source):
            self.out.append(Unsupported("It prints markup.", at, self.links_in_strings(source, at), "script"))
        else:
            self.show(self.label(expr, at), at)

    def compiled(self, source: str, at: Location, rule: Callable[[Code], Expr | None]) -> Expr | None:
        code = self.PARSER(source, at, self.draws)
        expr = rule(code)
        self.out += code.nodes
        self.draws += len(code.nodes)
        return expr

    def label(self, text: Expr, at: Location) -> Expr:
        """A link's label as plain words, for formats that allow markup in one."""
        if not (isinstance(text, Const) and isinstance(text.value, str)) or self.depth:
            return text
        if not self.scanner.search(text.value):
            return Const(text.value.strip())
        inner = Passage(self.passage.name, " " + text.value, file=at.file, text_line=at.line)
        pieces = list(_label_pieces(type(self)(inner, self.context, self.depth + 1).parse()))
        words = [shown(piece.value) for piece in pieces if isinstance(piece, Const)]
        if len(words) == len(pieces):
            return Const(" ".join("".join(words).split()) or text.value)
        return Op("join", tuple(pieces))

    def offer(self, link: Link) -> None:
        """Add a choice. Its label also stands in the text, where it may be part of a sentence."""
        if link.target is None or not self.is_web(link.target):
            self.show(link.label, link.at, CHOICE)
            self.out.append(link)
        elif isinstance(link.label, Const) and isinstance(link.target, Const):
            address = shown(link.target.value)
            self.out.append(Text(str(link.label.value), self.style, address if WEB_ADDRESS.match(address) else ""))

    def is_web(self, target: Expr) -> bool:
        name = target.value if isinstance(target, Const) else None
        return isinstance(name, str) and name not in self.context.story.passages and bool(tags.URL.match(name))

    def show(self, expr: Expr, at: Location, style: int = 0) -> None:
        if isinstance(expr, Const) and isinstance(expr.value, str):
            self.write(expr.value, style)
        else:
            self.out.append(Print(expr, self.style | style, at))

    def script(self, code: str, at: Location) -> None:
        if code.strip():
            self.out.append(Unsupported("It is a script.", at, scripted_links(code, at), "script", names_in(code)))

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

    def on_entity(self, found: Match) -> None:
        self.write(unescape(found[0]))

    def on_address(self, found: Match) -> None:
        self.out.append(Text(found[0], self.style, self.href or found[0]))

    def on_comment(self, found: Match) -> None:
        if self.read_until({"<!--": "-->", "/*": r"\*/", "/%": "%/"}[found[0]]) is None:
            self.write(found[0])

    def on_element(self, found: Match) -> None:
        name = found[0][1:].lower()
        inside = self.read_until(rf"</{name}\s*>")
        if inside is None:
            self.write(found[0])
        elif name == "script":
            self.script(inside.partition(">")[2], self.at(found))

    def on_tag(self, found: Match) -> None:
        name, closing, attributes = tags.read_tag(found[0])
        if not tags.is_html(name):
            return self.write(found[0])
        if attributes.get("data-passage") and name not in tags.MEDIA:
            return self.passage_element(name, attributes, found)
        for attribute, code in attributes.items():
            if attribute.startswith("on") and (_SCRIPTED_MOVE.search(code) or "State." in code):
                self.script(code, self.at(found))
        if name == "a":
            self.href = address if WEB_ADDRESS.match(address := attributes.get("href", "")) else ""
        elif name in tags.MEDIA and not closing:
            self.picture(attributes.get("alt", ""), tags.MEDIA[name])
        style = tags.STYLES.get(name, 0)
        self.style = self.style & ~style if closing else self.style | style
        self.out += tags.layout(name, closing)
        return None

    def picture(self, description: str, kind: str = "image") -> None:
        self.write(f"[{kind}: {description}]" if description else f"[{kind}]", ITALIC)

    def passage_element(self, name: str, attributes: Mapping[str, str], found: Match) -> None:
        inside = None if name in ("img", "area", "input") else self.read_until(rf"</{name}\s*>")
        at, target = self.at(found), attributes["data-passage"]
        label = self.label(Const((inside or "").strip() or attributes.get("alt") or target), at)
        self.offer(Link(label, self.target(target, at), at, self.setter(attributes.get("data-setter", ""), at)))

    def target(self, text: str, at: Location) -> Expr:
        return Const(text)

    def setter(self, source: str, at: Location) -> Body:
        outer, self.out = self.out, []
        if source.strip():
            self.assign(source, at)
        body, self.out = tuple(self.out), outer
        return body


def scripted_links(code: str, at: Location) -> Body:
    targets = dict.fromkeys(move[2] for move in _SCRIPTED_MOVE.finditer(code))
    return tuple(Link(Const(target), Const(target), at) for target in targets)


def written_by(code: str) -> tuple[str, ...]:
    """The variables that code which flowrun cannot parse seems to change."""
    return tuple("".join(names) for names in _WRITTEN.findall(code))


def names_in(script: str) -> tuple[str, ...]:
    """Every word of a script that touches the story's state: any of them might be a variable that it changes."""
    touches_state = re.search(r"State\.|[vV]ariables|[wW]iki|\bstate\b", script)
    return tuple(set(re.findall(r"\w+", script))) if touches_state else ()


def _label_pieces(body: Body) -> Iterator[Expr]:
    for node in body:
        if isinstance(node, Print):
            yield node.expr
        elif isinstance(node, Text | Layout):
            yield Const(node.text if isinstance(node, Text) else " ")


@cache
def _scanner(openers: str, *rules: tuple[str, str]) -> re.Pattern[str]:
    named = "|".join(f"(?P<{name}>{pattern})" for name, pattern in rules)
    return re.compile(rf"(?:^|(?=[<&\n{re.escape(openers)}]|htt))(?:{named})", re.MULTILINE)
