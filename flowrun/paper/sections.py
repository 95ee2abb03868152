"""Each passage as a reader with no computer needs it: text, instructions, and the ways on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flowrun.analysis.graph import reached
from flowrun.engine.queries import fixed_options
from flowrun.engine.settings import checked
from flowrun.paper.cases import alternatives, cases_of, with_subject
from flowrun.paper.folding import Folding
from flowrun.paper.wording import Wording, figure
from flowrun.program import operators as op
from flowrun.program.expressions import PREVIOUS, Const, Expr, Op, Var
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Assert,
    Body,
    Call,
    Capture,
    Change,
    Each,
    Goto,
    Group,
    If,
    Include,
    Link,
    Loop,
    Print,
    Question,
    Region,
    Revise,
    Set,
    Skip,
    Table,
    Unsupported,
    Widget,
    bodies_of,
    logic_in,
)
from flowrun.program.prose import BOLD, NOTICE, REASON, Block, Layout, Piece, Text, blocks
from flowrun.program.values import Answer, shown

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

    def __init__(self, program: Program, settings: Mapping[str, Answer] = {}) -> None:
        program.require_runnable()
        self.program, self.settings = program, checked(program, settings)
        self.words, self.folding = Wording(program), Folding(program, self.settings)
        self._totals: dict[str, Sequence[Answer]] = {}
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
        self._read(self.program.frame.opening, pieces, [])
        return blocks([Text("Before you start:", BOLD), *pieces]) if blocks(pieces) else []

    def _sections(self) -> dict[str, Section]:
        program = self.program
        code = {name for name in program.frame.special if "widget" in program.story.passages[name].tags}
        sections = {name: self._section(name) for name in program.places if name not in code}
        wanted = {way.target for section in sections.values() for way in section.ways} | {program.start}
        dropped = {
            name
            for name in sections
            if name in self._inlined or (name in program.frame.special and not sections[name].text)
        }
        dropped -= wanted | {
            name for name in program.frame.special - self._inlined if name in sections and sections[name].ways
        }
        if self.settings:
            onward = {name: [way.target or "" for way in section.ways] for name, section in sections.items()}
            dropped |= reached([program.start], program.targets.get).keys() - reached(
                [program.start, *program.frame.special], onward.get
            )
        return {name: section for name, section in sections.items() if name not in dropped}

    def _section(self, name: str) -> Section:
        program = self.program
        self._totals, self._including = {}, [name]
        pieces: list[Piece] = []
        ways: list[Way] = []
        self._read(program.body(name), pieces, ways)
        if name not in program.frame.special:
            ways += [Way(f"Or a choice from {way.target}", way.target) for way in program.frame_exits]
        return Section(name, blocks(pieces), ways, name in program.endings or not ways)

    def _read(self, body: Body, pieces: list[Piece], ways: list[Way], muted: bool = False) -> None:
        for node in body:
            if isinstance(node, Text | Layout | Print):
                pieces += [] if muted else [self._printed(node, pieces)]
            elif isinstance(node, Link) and node.action == "soon":
                self._read(node.body, pieces, ways, muted)
            elif isinstance(node, Link):
                ways += [] if muted or node.amends else self._link(node)
            elif isinstance(node, Goto):
                ways += self._to(node.target, Way("", None))
            elif isinstance(node, If):
                self._branch(node, pieces, ways, muted)
            elif isinstance(node, Include):
                self._include(node, pieces, ways, muted)
            elif isinstance(node, Group | Unsupported):
                if isinstance(node, Unsupported) and not muted and pieces[-1:] != [_LEFT_OUT]:
                    pieces.append(_LEFT_OUT)
                self._read(node.body, pieces, ways, muted or (isinstance(node, Group) and bool(node.muted)))
            elif isinstance(node, Table):
                self._table(node, pieces, ways)
            elif isinstance(node, Capture | Region | Revise):
                self._read(node.body, pieces, ways, muted)
            elif isinstance(node, Call):
                self._call(node, pieces, ways, muted)
            elif isinstance(node, Loop | Each):
                self._loop(node, pieces, ways, muted)
            elif isinstance(node, Change):
                pieces += [_instruction(f"{self.words.phrase(node.expr)}.")]
            elif isinstance(node, Skip):
                pieces += [_instruction("Stop repeating." if node.leaves else "Go on to the next time round.")]
            elif not isinstance(node, Widget) and (words := self._told(node)):
                pieces += [_instruction(words)]

    def _table(self, node: Table, pieces: list[Piece], ways: list[Way]) -> None:
        pieces.append(_instruction(f"Look up {' and '.join(map(self.words.value, node.keys))}:"))
        for index, heading in enumerate(node.headings):
            pieces += [Layout("cell" if index else "table"), Text(heading, BOLD)]
        for row in (arm for lookup in node.body if isinstance(lookup, If) for arm in lookup.arms):
            pieces += [Layout("table"), Text(row.label)]
            columns = [arm for lookup in row.body if isinstance(lookup, If) for arm in lookup.arms]
            for column in columns or [row._replace(label="")]:
                for cell in (each for each in column.body if isinstance(each, Group)):
                    text: list[Piece] = []
                    inner: list[Way] = []
                    self._read(cell.body, text, inner)
                    words = [Text(each.text) for each in text if isinstance(each, Text)]
                    pieces += [Layout("cell"), *words, *(Text(f" → {way.target}") for way in inner if not way.label)]
                    ways += [_when(way, ", ".join(filter(None, (row.label, column.label)))) for way in inner]
        pieces.append(Layout("paragraph"))

    def _call(self, node: Call, pieces: list[Piece], ways: list[Way], muted: bool) -> None:
        given = ", ".join(map(self.words.value, node.arguments))
        again = f"<<{node.widget}" in self._including
        pieces += [_instruction(f"{'Do this again, with' if again else 'With'} Args {given}:")] * bool(given or again)
        if not again and len(self._including) < 4:
            self._including.append(f"<<{node.widget}")
            self._read(self.program.widgets[node.widget].body, pieces, ways, muted)
            self._including.pop()
        elif not again:
            pieces.append(_LEFT_OUT)

    def _loop(self, node: Loop | Each, pieces: list[Piece], ways: list[Way], muted: bool) -> None:
        if isinstance(node, Loop):
            pieces.append(_instruction(f"[While {self.words.condition(node.test)}:"))
        else:
            item, collection = self.words.name(node.item or "one"), self.words.value(node.collection)
            pieces.append(_instruction(f"[For each {item} in {collection}:"))
        for body in bodies_of(node):
            self._read(body, pieces, ways, muted)
        pieces.append(_instruction("]"))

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
            expr = (
                Const(given)
                if isinstance(given, int | float | str) and node.at.passage in self.program.frame.special
                else node.expr
            )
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
        if link.action == "restart":
            return [way._replace(note=(_instruction("Forget everything, and start again."),))]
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
            case Op(op.CHOSEN, (_, *options)):
                rolled = (_when(way, f"on {number} of a d{len(options)}") for number in range(1, len(options) + 1))
                return [each for option, case in zip(options, rolled, strict=True) for each in self._to(option, case)]
            case Op(op.WHETHER, (test, when_true, when_false)):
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
        changed = {each.variable for each in logic_in((node,)) if isinstance(each, Set | Question)}
        self._totals = {name: options for name, options in totals.items() if name not in changed}
        pieces += alternatives(subject, rows)


def _instruction(words: str) -> Text:
    return Text(f" {words} ", REASON)


def _when(way: Way, when: str, subject: str = "") -> Way:
    if not (way.when and when):
        return way._replace(when=when, subject=subject) if when else way
    return way._replace(when=f"{when}, and {way.condition.removeprefix('if ')}", subject=subject)
