"""A sheet put into words. A part of a step that forks again becomes a section of its own."""

import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import count, pairwise
from typing import assert_never

from flowrun.analysis.graph import reached
from flowrun.program.expressions import PREVIOUS, Const, Expr, Var
from flowrun.program.model import Program
from flowrun.program.nodes import Question, Set
from flowrun.program.prose import BOLD, Block, Layout, Piece, Text, blocks
from flowrun.program.values import Answer, shown
from flowrun.sheet.building import sheet_of
from flowrun.sheet.cases import headings_of
from flowrun.sheet.copy import Copy, Line, Section
from flowrun.sheet.groups import groups_of, mood_of
from flowrun.sheet.model import (
    OPEN,
    Back,
    Choose,
    Gap,
    Go,
    Items,
    Part,
    Sheet,
    Test,
    Way,
    parts_of,
    read_by,
    within,
    written_by,
)
from flowrun.sheet.telling import Teller, instruction
from flowrun.sheet.wording import Wording, figure
from flowrun.text import capitalised, listed


def copy_of(program: Program, settings: Mapping[str, Answer] = {}, *, quietly: bool = False) -> Copy:
    """What paper cannot say is marked in the copy, and unless `quietly` there is a warning too."""
    sheet, words, groups = sheet_of(program, settings), Wording(program.questions), groups_of(program)
    carried = dict.fromkeys(name for part in sheet.steps.values() for name in _needed(part, frozenset()))
    forgotten = {node.variable for node in program.logic if isinstance(node, Set) and node.expr is None}
    words.standing = carried.keys() - forgotten
    sections: dict[str, Section] = {}
    bearers = Counter(filter(None, program.headings.values()))  # A heading that steps share cannot tell them apart.
    for name, part in sheet.steps.items():
        headed = bearers[program.headings.get(name, "")] == 1
        heading = program.heading(name) if headed or name not in program.headings else ""
        tags = program.story.passages[name].tags
        bare = Section(name, heading or name, [], [], headed=headed, group=groups.get(name, ""), tags=tags)
        sections |= _Writer(program, sheet, words, carried, bare).sections(part)
    sections = _possible(program, sections) if settings else sections
    every = (item for step in sheet.steps.values() for part in parts_of(step) for item in within(part.items))
    gaps = [f"{item.at}: {item.words}" for item in (*within(sheet.opening), *every) if isinstance(item, Gap)]
    if gaps and not quietly:
        warnings.warn(
            f"Paper cannot say everything, and marks where. {listed(dict.fromkeys(gaps), most=5)}.", stacklevel=1
        )
    notes = program.note_blocks()
    # An opening that only gives blanks their first values is told beside those blanks.
    first = {
        item.variable: item.expr.value
        for item in sheet.opening
        if isinstance(item, Set) and isinstance(item.expr, Const)
    }
    first = first if len(first) == len(sheet.opening) and first.keys() <= carried.keys() else {}
    preparation = [
        *_led("Before you start:", () if first else sheet.opening, sheet, words),
        *_led("At every step:", sheet.refrain, sheet, words),
    ]
    summary = [block for block in notes[:1] if block.kind != "heading"]
    title = program.story.title or capitalised(re.sub(r"[-_]", " ", program.name))
    return Copy(
        title, summary, list(_blanks(sheet, words, carried, first)), preparation, sheet.start, sections, _source(notes)
    )


def _possible(program: Program, sections: dict[str, Section]) -> dict[str, Section]:
    """Without the steps that play could reach, but this character cannot."""
    onward = {key: [line.target for line in section.lines if line.target] for key, section in sections.items()}
    in_play = reached([program.start], program.targets.get)
    kept = reached([program.start, *(key for key in sections if sections[key].passage not in in_play)], onward.get)
    return {key: section for key, section in sections.items() if key in kept}


def _source(notes: list[Block]) -> list[Block]:
    """The paragraph under a heading "Source": it may be a credit that every copy must carry."""
    pairs = pairwise(notes)
    return [block for heading, block in pairs if heading.kind == "heading" and heading.text.casefold() == "source"]


def _led(lead: str, items: Items, sheet: Sheet, words: Wording) -> list[Block]:
    pieces = Teller(words, sheet.given, Counter(name for item in within(items) for name in read_by(item)), {}).pieces(
        items
    )
    return blocks([Text(f"{lead} ", BOLD), *pieces]) if blocks(pieces) else []


def _blanks(
    sheet: Sheet, words: Wording, carried: Collection[str], first: Mapping[str, Answer]
) -> Iterator[tuple[str, str]]:
    """What is given once, what follows from that, and what must be carried from one step to another."""
    words.local = {}
    asked = {
        item.variable
        for step in sheet.steps.values()
        for part in parts_of(step)
        for item in within(part.items)
        if isinstance(item, Question)
    }
    yield from ((words.name(name), figure(value)) for name, value in sheet.given.items() if name not in asked)
    yield from ((words.name(name) + words.options(question), "") for name, question in sheet.inputs.items())
    yield from ((f"{words.name(name)} ({words.value(expr)})", "") for name, expr in sheet.formulas.items())
    yield from (
        (words.name(name) + (f" (at first {figure(first[name])})" if name in first else ""), "")
        for name in carried
        if name[0] not in "_#" and name not in (*sheet.inputs, *sheet.formulas)
    )


def _needed(part: Part, fresh: frozenset[str]) -> Iterator[str]:
    """The variables that a part reads without having set them itself."""
    for item in part.items:
        inside = list(within((item,)))
        own = fresh | {name for each in inside[:1] if len(inside) > 1 for name in written_by(each)}
        yield from (name for each in inside for name in read_by(each) if name not in own)
        fresh |= set() if isinstance(item, Question) and item.once else set(written_by(item))
    yield from (name for name in read_by(part.fork) if name not in fresh)
    for each in (
        part.fork.ways if isinstance(part.fork, Choose) else part.fork.branches if isinstance(part.fork, Test) else ()
    ):
        yield from _needed(each.part, fresh)


class _Writer:
    """Writes one step."""

    def __init__(self, program: Program, sheet: Sheet, words: Wording, carried: Collection[str], bare: Section) -> None:
        self.carried = carried
        self.program, self.sheet, self.words, self.bare = program, sheet, words, bare
        self.written: dict[str, Section] = {}
        self._keys = (key for number in count(2) if (key := f"{bare.passage} ({number})") not in program.story.passages)

    def sections(self, step: Part) -> dict[str, Section]:
        parts = list(parts_of(step))
        self.uses = uses = Counter(
            name for part in parts for thing in (*within(part.items), part.fork) for name in read_by(thing)
        )
        ways = (way for part in parts if isinstance(part.fork, Choose) for way in part.fork.ways)
        self.offers = {
            way.guard.name: self.words.value(way.label)
            for way in ways
            if isinstance(way.guard, Var) and way.guard.name.startswith(OPEN)
        }
        self.teller = Teller(self.words, self.sheet.given, uses, self.offers)
        self._section(self.bare.passage, step, self.bare)
        return self.written

    def _section(self, key: str, part: Part, bare: Section) -> None:
        self.written[key] = bare
        fork, items = part.fork, part.items
        # A question that is asked only to be acted on is simply put.
        last = next((item for item in reversed(items) if not isinstance(item, Layout) and item != Text(" ")), None)
        subject = headings_of(fork.branches, fork.exclusive, self.words, {})[0] if isinstance(fork, Test) else None
        put = isinstance(last, Question) and last.kind == "yesno" and not last.once and subject == Var(last.variable)
        put = put and isinstance(last, Question) and self.uses[last.variable] <= 2 and last.variable not in self.carried
        pieces = self.teller.pieces(tuple(item for item in items if not (put and item is last)))
        if isinstance(fork, Test):
            lead, lines = self._branches(fork, items)
            pieces += [Layout("break"), *lead]
        else:
            lines = (
                [self._choice(way) for way in fork.ways] if isinstance(fork, Choose) else [self._line(Part((), fork))]
            )
        if isinstance(fork, Choose) and fork.stays:
            lines.append(Line("", None, blocks([instruction("Or take one of the earlier choices.")])))
        over = not lines or (bare.passage in self.program.endings and isinstance(fork, Choose))
        rolls = any(isinstance(item, Question) and item.kind in ("roll", "draw") for item in within(items))
        ending = mood_of(self.program, bare.passage) if over else None
        self.written[key] = bare._replace(text=blocks(pieces), lines=lines, ending=ending, rolls=rolls)

    def _branches(self, test: Test, items: Items) -> tuple[list[Piece], list[Line]]:
        teller, lines = self.teller, []
        subject, headings = headings_of(test.branches, test.exclusive, self.words, teller.totals)
        lead: list[Piece] = [teller.looking_up(test.lookup)] if test.lookup else []
        if subject and not teller.mentions(subject, items):
            lead = [Text(capitalised(self.words.value(subject)).strip("“”?") + "?")]
        elif not subject and len(headings) > 2 and not test.exclusive:
            lead = [instruction("Take the first that is true.")]
        totals, names = teller.totals, self.words.local
        for branch, (short, full) in zip(test.branches, headings, strict=True):
            teller.totals, self.words.local = dict(totals), dict(names)
            if not subject and not branch.label and len(headings) > 2:
                short = short.removeprefix("otherwise, ").removeprefix("if ")
            if test.lookup:
                full = f"if {self.words.value(test.lookup.keys[0])} is {full}"
            lines += [self._line(branch.part)._replace(when=short, condition=full)] if full else []
        return lead, lines

    def _choice(self, way: Way) -> Line:
        noted = isinstance(way.guard, Var) and way.guard.name in self.offers
        conditions = ["each time that it comes up"] * way.repeated + ["once only"] * way.once
        conditions += ["if it came up" if noted else f"if {self.words.condition(way.guard)}"] if way.guard else []
        when, totals, names = ", ".join(conditions), self.teller.totals, self.words.local
        self.teller.totals, self.words.local = dict(totals), dict(names)
        line = self._line(way.part, self.words.value(way.label) or "Continue")
        self.teller.totals, self.words.local = totals, names
        return line._replace(when=when, condition=when)

    def _line(self, part: Part, label: str = "") -> Line:
        match fork := part.fork:
            case Go():
                target, words = self._target(fork.target)
                return Line(label, target, blocks([*self.teller.pieces(part.items), *words]))
            case Back(_, True):
                return Line(label, self.sheet.start, blocks([instruction("Rub out all notes, and begin afresh.")]))
            case Back(earlier):
                goal = self.words.value(earlier) if earlier else "the step before"
                target = self._target(earlier)[0] if earlier else None
                return Line(label, target, blocks([instruction(f"Go back to {goal}, as things were then.")]))
            case Choose((), True):
                return Line(label, None, blocks([*self.teller.pieces(part.items), instruction("Then choose again.")]))
            case Choose((Way(words, Part(_, Go()) as chosen, None, False, False),), False) if not label:
                text = blocks(self.teller.pieces(part.items))
                line = self._line(chosen, self.words.value(words))
                return line._replace(text=text + line.text)
            case Choose() | Test():
                title = "End" if fork == Choose(()) else self.bare.title
                tags = tuple(tag for tag in self.bare.tags if tag.startswith(("chart-with-", "chart-connector-")))
                self._section(key := next(self._keys), part, self.bare._replace(title=title, headed=False, tags=tags))
                return Line(label, key, [])
        assert_never(fork)

    def _target(self, target: Expr) -> tuple[str | None, list[Text]]:
        match target:
            case Const(name) if shown(name) in self.sheet.steps:
                return shown(name), []
            case Const(name):
                return None, [instruction(f"“{shown(name)}” is missing from the story.")]
            case Var(name) if name == PREVIOUS:
                return None, [instruction("Go back to the step before.")]
        return None, [instruction(f"Go to the step named by {self.words.value(target)}.")]
