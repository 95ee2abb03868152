"""The statements of a Mermaid flowchart."""

import re
from itertools import product

from flowrun import limits
from flowrun.errors import FlowError
from flowrun.story.drawings.formats.mermaid.scanner import Scanner, label
from flowrun.story.drawings.model import Arrow, Box, Drawing, Group, Shape, refuse_too_many_arrows, too_deep
from flowrun.story.drawings.words import Words, from_text

_ID = re.compile(r"""(?!&)(?:[\w!#$&'*+`?\\/,]|\.(?!-)|%(?!%)|-(?![->.])|:(?!::)|[^\s\x00-\x7f])++""")
_CLASS = re.compile(r":::(?:\w|-(?![->.]))++")
_AND = re.compile(r"[ \t]*+&\s*+")
_SUBGRAPH = re.compile(r"subgraph(?![\w-])[ \t]*+")
_SUBGRAPH_NAME = re.compile(r'"([^"]*+)"|([^\n;\[]*+)')
_END = re.compile(r"end(?=[ \t]*+(?:[\n;]|%%|\Z|end\b|subgraph\b))")

_LINK_START = re.compile(r"\s*+(?:([\w-]++)@)?(?=[xo<]?(?:--|==|-?\.++-|-\.)|~~~)")
_LINK = re.compile(r"[xo<]?(?:--++[xo>]?(?<=[-xo>]{3})|==++[xo>]?(?<=[=xo>]{3})|-?\.++-[xo>]?)|~~~++")
_LINK_ROUND_TEXT = re.compile(
    r"""[xo<]?(?:--(?:\s*+"([^"]*+)")?((?:[^-]|-(?!-))*+)--++[xo>]?(?<=[-xo>]{3})"""
    r"""|==(?:\s*+"([^"]*+)")?((?:[^=]|=(?!=))*+)==++[xo>]?(?<=[=xo>]{3})"""
    r"""|-\.(?:\s*+"([^"]*+)")?((?:[^.]|\.++(?!-))*+)\.++-[xo>]?)"""
)
_BAR = re.compile(r"[ \t]*+(?=\|)")
_TEXT_IN_BARS = re.compile(r'\|(?:\s*+"([^"]*+)")?([^|\n]*+)\|')

# Longest first, since the shorter brackets begin the longer.
_BRACKETS: list[tuple[str, str, Shape]] = [
    ("(((", ")))", "end"),
    ("((", "))", "terminal"),
    ("([", "])", "terminal"),
    ("(-", "-)", "step"),
    ("[[", "]]", "step"),
    ("[(", ")]", "step"),
    *((f"[{left}", f"{right}]", "step") for left, right in product("/\\", repeat=2)),
    ("{{", "}}", "step"),
    ("(", ")", "step"),
    ("[", "]", "step"),
    ("{", "}", "question"),
    (">", "]", "step"),
]
# Mermaid itself wants quotes round "Roll (2d6)", but round brackets that are closed can mean nothing else.
_BARE_WORDS = r"(?:[^\[\](){}]|\([^\[\](){}\n]*+\))*?"
_OUTLINES = [
    (opener, re.compile(rf'{re.escape(opener)}\s*+(?:"([^"]*+)"|(?!"))({_BARE_WORDS}){re.escape(closer)}'), shape)
    for opener, closer, shape in _BRACKETS
]
_OUTLINE_START = re.compile(r"[ \t]*+(?=[\[({>])")
_DETAILS = re.compile(r'@\{((?:"[^"]*+"|[^"}]++)*+)\}')
_DETAIL = re.compile(r"""(?<!\w)(\w++)\s*+:\s*+(?:"([^"]*+)"|'([^']*+)'|([^,\n]*+))""")
_NAMED_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("diam", "diamond", "decision", "question"), "question"),
    **dict.fromkeys(("stadium", "pill", "terminal", "circle", "circ"), "terminal"),
    **dict.fromkeys(("start", "sm-circ", "small-circle"), "start"),
    **dict.fromkeys(("stop", "fr-circ", "framed-circle", "dbl-circ", "double-circle"), "end"),
    **dict.fromkeys(("comment", "brace", "brace-l", "brace-r", "braces"), "note"),
    "text": "text",
}
_WORDLESS_SHAPES = re.compile(r"start|stop|fork|join|junction|(?:sm|fr?)-circ|(?:small|framed|filled)-circle")


class Flowchart:
    def __init__(self, scanner: Scanner, drawing: Drawing) -> None:
        self.scanner, self.drawing = scanner, drawing
        self.open_groups: list[tuple[Group, list[str]]] = []
        self.homes: dict[str, str] = {}
        self.link_ids: set[str] = set()

    def read(self) -> None:
        scanner = self.scanner
        while scanner.skip_to_statement():
            if scanner.take(_SUBGRAPH):
                self.open_group()
            elif scanner.take(_END):
                self.close_group()
            elif not scanner.take_styling(self.drawing):
                scanner.refuse_stray_title()
                self.chain()
        if self.open_groups:
            unclosed = self.drawing.place(self.open_groups[-1][0].line)
            raise FlowError('Mermaid syntax error: this subgraph has no "end".', unclosed)
        boxes, groups = self.drawing.boxes, self.drawing.groups
        self.drawing.groups = {id: group._replace(group=self.homes.get(id, "")) for id, group in groups.items()}
        self.drawing.boxes = {
            id: box._replace(group=self.homes.get(id, "")) for id, box in boxes.items() if id not in groups
        }

    def open_group(self) -> None:
        line, name = self.scanner.line, self.scanner.take(_SUBGRAPH_NAME)
        id = _text(name).strip() if name else ""
        words = self.outline()[0] if self.scanner.take(_OUTLINE_START) else label(id)
        group = Group(id or f"subgraph at {self.scanner.position}", words, line)
        self.take_class(group.id)
        self.scanner.end_statement("the end of the line after a subgraph's title")
        self.mention(group.id)
        self.open_groups.append((group, []))
        if len(self.open_groups) > limits.NESTING:
            raise too_deep(self.scanner.at)

    def close_group(self) -> None:
        """A box belongs to the first subgraph to close that mentions it, wherever it was declared."""
        if not self.open_groups:
            raise FlowError('Mermaid syntax error: this "end" closes no subgraph.', self.scanner.at)
        group, members = self.open_groups.pop()
        self.drawing.groups.setdefault(group.id, group)
        around = {group.id, *(outer.id for outer, _ in self.open_groups)}
        for member in members:
            if member not in around:
                self.homes.setdefault(member, group.id)

    def mention(self, id: str) -> None:
        if self.open_groups:
            self.open_groups[-1][1].append(id)

    def chain(self) -> None:
        sources = self.boxes("a box")
        while start := self.scanner.take(_LINK_START):
            self.link_ids.update(filter(None, [start[1]]))
            at, (drawn, text) = self.scanner.at, self.link()
            if not self.scanner.skip_to_statement():
                raise FlowError("Mermaid syntax error: this arrow has no box after it.", at)
            targets = self.boxes("a box after the arrow")
            refuse_too_many_arrows(len(sources) * len(targets), at)
            for source, target in product(sources, targets) if drawn[0] != "~" else ():
                arrow = Arrow(source, target, text, at.line, dashed="." in drawn[:3])
                headed = drawn[-1] in "xo>"
                self.drawing.add_arrow(arrow.with_heads(at_source=headed and drawn[0] in "xo<", at_target=headed))
            sources = targets
        self.scanner.end_statement("an arrow such as --> or the end of the line")

    def link(self) -> tuple[str, str]:
        """The arrow as it is drawn, and its label."""
        scanner = self.scanner
        if not (drawn := scanner.take(_LINK)):
            if not (drawn := scanner.take(_LINK_ROUND_TEXT)):
                raise scanner.expected("an arrow such as --> or -- words -->")
            return drawn[0][:2] + drawn[0][-1], label(_text(drawn)).text
        if not scanner.take(_BAR):
            return drawn[0], ""
        if not (text := scanner.take(_TEXT_IN_BARS)):
            raise FlowError("Mermaid syntax error: the arrow's label has no closing |.", scanner.at)
        return drawn[0], label(_text(text)).text

    def boxes(self, expected: str) -> list[str]:
        ids = [self.box(expected)]
        while self.scanner.take(_AND):
            ids.append(self.box("a box after &"))
        return ids

    def box(self, expected: str) -> str:
        scanner = self.scanner
        if not (name := scanner.take(_ID)):
            raise scanner.expected(expected)
        id, line = name[0], scanner.line
        box = self.drawing.boxes.get(id)
        if scanner.take(_OUTLINE_START):
            words, shape = self.outline()
            box = Box(id, words, line, shape)
        box = box or Box(id, from_text(id), line)
        self.take_class(id)
        if details := scanner.take(_DETAILS):
            box = _with_details(box, details[1], line)
            self.take_class(id)
        if id not in self.link_ids:
            self.drawing.add_box(box)
            self.mention(id)
        return id

    def take_class(self, id: str) -> None:
        if found := self.scanner.take(_CLASS):
            self.drawing.add_classes(id, found[0])

    def outline(self) -> tuple[Words, Shape]:
        scanner = self.scanner
        for opener, pattern, shape in _OUTLINES:
            if scanner.text.startswith(opener, scanner.position) and (found := scanner.take(pattern)):
                return label(_text(found)), shape
        raise FlowError(
            f"Mermaid syntax error: the box at {scanner.rest_of_line[:30]} is not closed, or holds a bracket. "
            "Close it, and put words that hold brackets in double quotes.",
            scanner.at,
        )


def _text(found: re.Match[str]) -> str:
    """The quoted and the bare parts of a label."""
    return "".join(found.groups(""))


def _with_details(box: Box, source: str, line: int) -> Box:
    details = {key: "".join(value).strip() for key, *value in _DETAIL.findall(source)}
    if "label" in details:
        box = box._replace(words=label(details["label"]), line=line)
    if shape := details.get("shape"):
        words = Words() if _WORDLESS_SHAPES.fullmatch(shape) else box.words
        box = box._replace(shape=_NAMED_SHAPES.get(shape, "step"), words=words)
    return box
