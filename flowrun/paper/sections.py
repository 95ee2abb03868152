"""Each passage as a reader with no computer needs it: text, instructions, and the ways on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from flowrun.analysis.graph import reached
from flowrun.engine.settings import checked, fixed_options
from flowrun.paper.folding import Folding, value_of
from flowrun.paper.wording import Wording, common_subject, figure, runs
from flowrun.program.expressions import PREVIOUS, Const, Expr, Op, Value, Var, shown, variables
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Arm,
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
from flowrun.text import capitalised

_PARAGRAPH = Layout("paragraph")
_LEFT_OUT = Text(" [logic not run] ", NOTICE)
_LONGEST_INCLUDE = 800
_MOST_TOTALS = 1000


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
        return _with_subject(self.when, self.subject)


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
        self.sections = self._sections()

    @property
    def inputs(self) -> list[tuple[str, str]]:
        """What the reader should write at the top, with the value where it is known."""
        names = dict.fromkeys([*(name for name in self.folding.fixed if name in self.folding.read), *self.settings])
        return [(self.words.name(name), figure(self.settings.get(name, ""))) for name in names]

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
        if name == program.start:
            self._read(program.opening, pieces, [])
        self._read(program.body(name), pieces, ways)
        ways += (
            [
                Way("Also", way.target, (_instruction("Then come back."),))
                for way in program.edges(name)[len(program.exits(name)) :]
            ]
            if program.frame_exits
            else []
        )
        return Section(name, blocks(pieces), ways, name in program.endings or not ways)

    def _read(self, body: Body, pieces: list[Piece], ways: list[Way], muted: bool = False) -> None:
        for node in body:
            if isinstance(node, Text | Layout | Print):
                pieces += [] if muted else [self._printed(node)]
            elif isinstance(node, Link):
                ways += [] if muted else self._link(node)
            elif isinstance(node, Goto):
                ways += self._to(node.target, Way("", None))
            elif isinstance(node, If):
                self._branch(node, pieces, ways, muted)
            elif isinstance(node, Include):
                self._include(node, pieces, ways, muted)
            elif isinstance(node, Group | Unsupported):
                marked = isinstance(node, Unsupported) and not muted and pieces[-1:] != [_LEFT_OUT]
                pieces += [_LEFT_OUT] * marked
                self._read(node.body, pieces, ways, muted or (isinstance(node, Group) and node.muted))
            elif words := self._told(node):
                pieces += [_instruction(words)]

    def _printed(self, node: Text | Layout | Print) -> Piece:
        if not isinstance(node, Print):
            return node
        expr = self.folding.folded(node.expr)
        words = self.words.value(expr)
        return Text("" if node.style & REASON else words if isinstance(expr, Const) else f"({words})", node.style)

    def _told(self, node: Set | Question | Assert) -> str:
        folding = self.folding
        if isinstance(node, Assert) or node.variable in folding.known:
            return ""
        self._totals.pop(node.variable, None)
        if isinstance(node, Set):
            asked_afresh = node.expr is None and not any(
                each.once for each in self.program.questions.get(node.variable, ())
            )
            kept = node.variable in folding.read and not (asked_afresh and node.variable in self.program.questions)
            return self.words.assignment(node._replace(expr=node.expr and folding.folded(node.expr))) if kept else ""
        node = node._replace(arguments=tuple(map(folding.folded, node.arguments)))
        options = fixed_options(node) if node.kind in ("roll", "draw") else None
        if options and len(options) <= _MOST_TOTALS:
            self._totals[node.variable] = options
        at_top = node.variable in folding.fixed and node.kind == "ask"
        return (
            "" if at_top or (node.kind == "draw" and node.variable not in folding.read) else self.words.question(node)
        )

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
        subject, cases = self._cases(node)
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
            rows += [(when, text)] * bool(blocks(text))
        changed = {each.variable for each in every_node((node,)) if isinstance(each, Set | Question)}
        self._totals = {name: options for name, options in totals.items() if name not in changed}
        pieces += _alternatives(subject, rows)

    def _cases(self, node: If) -> tuple[str, list[tuple[str, Arm]]]:
        """The arms that can apply, each with its condition in words, under one subject if they share one."""
        arms: list[Arm] = []
        for arm in node.arms:
            test = arm.test and self.folding.folded(arm.test)
            if not isinstance(test, Const | None):
                arms.append(arm._replace(test=test))
            elif test is None or test.value:
                arms.append(arm._replace(test=None))
                break
        tests = [arm.test for arm in arms if arm.test]
        names = set(variables(*tests))
        if len(names) == 1 and (name := min(names)) in self._totals:
            return self.words.name(name), list(_by_total(arms, name, self._totals[name]))
        subject = common_subject(tests) if len(arms) > 1 and not names.isdisjoint(self.folding.read) else None
        cases = []
        for index, arm in enumerate(arms):
            words = arm.test and (self.words.case(arm.test) if subject else f"if {self.words.condition(arm.test)}")
            follows = index > 0 and not (node.exclusive and words)
            cases.append((", ".join(filter(None, ("otherwise" * follows, words))), arm))
        return self.words.value(subject) if subject else "", cases


def _instruction(words: str) -> Text:
    return Text(f" {words} ", REASON)


def _when(way: Way, when: str, subject: str = "") -> Way:
    if not (way.when and when):
        return way._replace(when=when, subject=subject) if when else way
    return way._replace(when=f"{when}, and {way.condition.removeprefix('if ')}", subject=subject)


def _with_subject(when: str, subject: str) -> str:
    _, otherwise, case = when.rpartition("otherwise, ")
    return f"{otherwise}if {subject} is {case}" if subject and when != "otherwise" else when


def _by_total(arms: list[Arm], name: str, totals: Sequence[Value]) -> Iterator[tuple[str, Arm]]:
    """Where only the dice decide, the totals that lead to each arm are simply listed."""
    left = dict.fromkeys(totals)
    for arm in arms:
        taken = [total for total in left if arm.test is None or value_of(arm.test, {name: total})]
        for total in taken:
            del left[total]
        if taken:
            yield runs(map(int, taken)), arm


def _alternatives(subject: str, rows: list[tuple[str, list[Piece]]]) -> Iterator[Piece]:
    """Text that depends on play: as a table of ranges, or each in brackets after its condition."""
    if subject and len(rows) > 1 and all([block.kind for block in blocks(text)] == ["paragraph"] for _, text in rows):
        yield from (Layout("table"), Text(subject, BOLD), Layout("cell"), Text("Result", BOLD))
        for when, text in rows:
            yield from (Layout("table"), Text(capitalised(when)), Layout("cell"))
            yield from (piece if isinstance(piece, Text) else Text(" ") for piece in text)
        yield _PARAGRAPH
        return
    for when, text in rows:
        solid = [index for index, piece in enumerate(text) if isinstance(piece, Text) and piece.text.strip()]
        solid = solid or [0]
        bracketed = [
            Text(f" [{capitalised(_with_subject(when, subject))}: ", REASON),
            *text[solid[0] : solid[-1] + 1],
            Text("]", REASON),
        ]
        yield from [*text[: solid[0]], *bracketed, *text[solid[-1] + 1 :]] if when else text
