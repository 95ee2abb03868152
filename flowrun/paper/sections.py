"""Each passage as a reader with no computer needs it: text, instructions, and the ways on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flowrun.analysis.graph import reached
from flowrun.engine.settings import checked, fixed_options
from flowrun.paper.cases import alternatives, cases_of, with_subject
from flowrun.paper.folding import Folding
from flowrun.paper.wording import Wording, figure
from flowrun.program.expressions import PREVIOUS, Const, Expr, Op, Value, Var, shown
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Assert,
    Body,
    Goto,
    Group,
    If,
    Include,
    Link,
    Print,
    Question,
    Set,
    Unsupported,
    every_node,
)
from flowrun.program.prose import BOLD, NOTICE, REASON, Block, Layout, Piece, Text, blocks

_LEFT_OUT = Text(" [logic not run] ", NOTICE)
_LONGEST_INCLUDE = 800
_MOST_TOTALS = 1000
_MOST_BLANKS = 16


class Way(NamedTuple):
    """A way on: open `when` that holds, chosen by its `label`, with a `note` to follow before leaving.

    `subject` heads the table that `when` is a row of. With no `target`, the note says what happens.
    """

    label: str
    target: str | None
    note: tuple[Piece, ...] = ()
    when: str = ""
    subject: str = ""

    @property
    def condition(self) -> str:
        """`when`, for where no table names its subject."""
        return with_subject(self.when, self.subject)


class Section(NamedTuple):
    name: str
    text: list[Block]
    ways: list[Way]
    ending: bool


class Sheet:
    """A flow in words. With `settings` it is one character's: their numbers filled in, and the rest left out."""

    def __init__(self, program: Program, settings: Mapping[str, Value] = {}) -> None:
        program.require_runnable()
        self.program, self.settings = program, checked(program, settings)
        self.words, self.folding = Wording(program), Folding(program, self.settings)
        self._totals: dict[str, Sequence[Value]] = {}
        self._including: list[str] = []
        self._inlined: set[str] = set()
        self.preparation = self._preparation()
        self.sections = self._sections()

    @property
    def inputs(self) -> list[tuple[str, str]]:
        """What the reader writes at the top, with the value where it is known; and then what they keep track of."""
        folding = self.folding
        changed = (node.variable for node in self.program.logic if isinstance(node, Set) and "#" not in node.variable)
        names = dict.fromkeys([*(name for name in [*folding.fixed, *changed] if name in folding.read), *self.settings])
        fixed = {name: figure(value) for name, value in self.settings.items() if name in folding.known}
        return [(self.words.name(name), fixed.get(name, "")) for name in names][:_MOST_BLANKS]

    def _preparation(self) -> list[Block]:
        """What is done once, before the first step, however often play comes back to that step."""
        pieces: list[Piece] = []
        self._read(self.program.opening, pieces, [])
        return blocks([Text("Before you start:", BOLD), *pieces]) if blocks(pieces) else []

    def _sections(self) -> dict[str, Section]:
        program = self.program
        code = {name for name in program.special if "widget" in program.story.passages[name].tags}
        sections = {name: self._section(name) for name in program.places if name not in code}
        wanted = {way.target for section in sections.values() for way in section.ways} | {program.start}
        dropped = {
            name for name in sections if name in self._inlined or (name in program.special and not sections[name].text)
        }
        dropped -= wanted | {
            name for name in program.special - self._inlined if name in sections and sections[name].ways
        }
        if self.settings:
            onward = {name: [way.target or "" for way in section.ways] for name, section in sections.items()}
            dropped |= reached([program.start], program.targets.get).keys() - reached(
                [program.start, *program.special], onward.get
            )
        return {name: section for name, section in sections.items() if name not in dropped}

    def _section(self, name: str) -> Section:
        program = self.program
        self._totals, self._including = {}, [name]
        pieces: list[Piece] = []
        ways: list[Way] = []
        self._read(program.body(name), pieces, ways)
        if name not in program.special:
            ways += [Way(f"Or a choice from {way.target}", way.target) for way in program.frame_exits]
        return Section(name, blocks(pieces), ways, name in program.endings or not ways)

    def _read(self, body: Body, pieces: list[Piece], ways: list[Way], muted: bool = False) -> None:
        for node in body:
            if isinstance(node, Text | Layout | Print):
                pieces += [] if muted else [self._printed(node, pieces)]
            elif isinstance(node, Link):
                ways += [] if muted else self._link(node)
            elif isinstance(node, Goto):
                ways += self._to(node.target, Way("", None))
            elif isinstance(node, If):
                self._branch(node, pieces, ways, muted)
            elif isinstance(node, Include):
                self._include(node, pieces, ways, muted)
            elif isinstance(node, Group | Unsupported):
                if isinstance(node, Unsupported) and not muted and pieces[-1:] != [_LEFT_OUT]:
                    pieces.append(_LEFT_OUT)
                self._read(node.body, pieces, ways, muted or (isinstance(node, Group) and node.muted))
            elif words := self._told(node):
                pieces += [_instruction(words)]

    def _printed(self, node: Text | Layout | Print, earlier: list[Piece]) -> Piece:
        if not isinstance(node, Print):
            return node
        expr = self.folding.folded(node.expr)
        words = self.words.value(expr)
        bare = isinstance(expr, Const) or (earlier and earlier[-1][0].endswith("("))
        return Text("" if node.style & REASON else words if bare else f"({words})", node.style)

    def _told(self, node: Set | Question | Assert) -> str:
        folding = self.folding
        if isinstance(node, Assert) or node.variable in folding.known:
            return ""
        self._totals.pop(node.variable, None)
        given = self.settings.get(node.variable)
        if isinstance(node, Set):
            questions = self.program.questions.get(node.variable, ())
            asked_afresh = node.expr is None and questions and not any(each.once for each in questions)
            expr = Const(given) if given is not None and node.at.passage in self.program.special else node.expr
            kept = node.variable in folding.read and not asked_afresh
            return self.words.assignment(node._replace(expr=expr and folding.folded(expr))) if kept else ""
        node = node._replace(arguments=tuple(map(folding.folded, node.arguments)))
        options = fixed_options(node) if node.kind in ("roll", "draw") else None
        if options and len(options) <= _MOST_TOTALS:
            self._totals[node.variable] = options
        if node.kind == "draw":
            self.words.name_draw(node)
        if node.kind == "draw" or (node.variable in folding.fixed and node.kind == "ask"):
            return ""
        return self.words.question(node) + ("" if given is None else f" At first it is {figure(given)}.")

    def _link(self, link: Link) -> list[Way]:
        note: list[Piece] = []
        inner: list[Way] = []
        self._read(link.body, note, inner)
        way = Way(self.words.value(self.folding.folded(link.label)), None, tuple(note))
        if link.action == "back":
            return [way._replace(note=(_instruction("Go back to the step before."),))]
        jumps = [
            each._replace(label=" › ".join(filter(None, (way.label, each.label))), note=way.note + each.note)
            for each in inner
        ]
        certain = any(not each.label and not each.when for each in inner)
        return jumps + ([] if certain else self._to(link.target, way) if link.target else [] if inner else [way])

    def _to(self, target: Expr, way: Way) -> list[Way]:
        match self.folding.folded(target):
            case Const(name) if shown(name) in self.program.story.passages:
                return [way._replace(target=shown(name))]
            case Const(name):
                words = f"“{shown(name)}” is missing from the story."
            case Op("choose", (_, *options)):
                rolled = (_when(way, f"on {number} of a d{len(options)}") for number in range(1, len(options) + 1))
                return [each for option, case in zip(options, rolled, strict=True) for each in self._to(option, case)]
            case Op("?", (test, when_true, when_false)):
                return self._to(when_true, _when(way, f"if {self.words.condition(test)}")) + self._to(
                    when_false, _when(way, "otherwise")
                )
            case Var(name) if name == PREVIOUS:
                words = "Go back to the step before."
            case computed:
                words = f"Go to the step named by {self.words.value(computed)}."
        return [way._replace(note=(*way.note, _instruction(words)))]

    def _include(self, node: Include, pieces: list[Piece], ways: list[Way], muted: bool) -> None:
        name = shown(node.target.value) if isinstance(node.target, Const) else ""
        passage = self.program.story.passages.get(name)
        fits = passage and (muted or len(passage.text) <= _LONGEST_INCLUDE) and len(self._including) < 3
        if fits and name not in self._including:
            self._inlined.add(name)
            self._including.append(name)
            self._read(self.program.body(name), pieces, ways, muted)
            self._including.pop()
        else:
            ways += self._to(node.target, Way("First read", None, (_instruction("Then come back."),)))

    def _branch(self, node: If, pieces: list[Piece], ways: list[Way], muted: bool) -> None:
        subject, cases = cases_of(node, self.words, self.folding, self._totals)
        rows: list[tuple[str, list[Piece]]] = []
        totals = self._totals
        for when, arm in cases:
            self._totals = dict(totals)
            text: list[Piece] = []
            inner: list[Way] = []
            self._read(arm.body, text, inner, muted)
            if len(inner) == 1 and when:
                inner, text = [inner[0]._replace(note=(*text, *inner[0].note))], []
            ways += [_when(way, when, subject) for way in inner]
            rows.append((when, text))
        changed = {each.variable for each in every_node((node,)) if isinstance(each, Set | Question)}
        self._totals = {name: options for name, options in totals.items() if name not in changed}
        pieces += alternatives(subject, rows)


def _instruction(words: str) -> Text:
    return Text(f" {words} ", REASON)


def _when(way: Way, when: str, subject: str = "") -> Way:
    if not (way.when and when):
        return way._replace(when=when, subject=subject) if when else way
    return way._replace(when=f"{when}, and {way.condition.removeprefix('if ')}", subject=subject)
