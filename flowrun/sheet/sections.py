"""One step put into words. A part of it that forks again becomes a section of its own."""

from collections import Counter
from itertools import count
from typing import Final, assert_never

from flowrun.program.expressions import PREVIOUS, Const, Expr, Var
from flowrun.program.model import Program
from flowrun.program.nodes import Question
from flowrun.program.prose import Layout, Piece, Text, blocks
from flowrun.program.values import shown
from flowrun.sheet.cases import headings_of
from flowrun.sheet.copy import Line, Section, joined
from flowrun.sheet.groups import mood_of
from flowrun.sheet.model import (
    OPEN,
    Back,
    Choose,
    Go,
    Items,
    Part,
    Sheet,
    Term,
    Test,
    Way,
    all_of,
    logic_of,
    read_by,
    things_in,
    within,
)
from flowrun.sheet.pieces import instruction, is_space
from flowrun.sheet.telling import Teller
from flowrun.sheet.wording import Wording
from flowrun.text import capitalised

# The label of a way that its author gave none.
_ONWARD: Final = "Continue"


class StepWriter:
    def __init__(self, program: Program, sheet: Sheet, words: Wording, bare: Section, step: Part) -> None:
        self.program, self.sheet, self.words, self.say, self.bare, self.step = (
            program,
            sheet,
            words,
            words.say,
            bare,
            step,
        )
        self.written: dict[str, Section] = {}
        self._keys = (key for number in count(2) if (key := f"{bare.passage} ({number})") not in program.story.passages)
        told = list(things_in(step, unsaid=False))
        self.uses = Counter(read_by(*told))
        ways = (way for thing in told if isinstance(thing, Choose) for way in thing.ways)
        self.offers = {note: words.value(way.label) for way in ways if way.terms and (note := _note_of(way))}
        self.teller = Teller(words, sheet.given, self.uses, self.offers)

    def sections(self) -> dict[str, Section]:
        self._section(self.bare.passage, self.step, self.bare)
        return self.written

    def _section(self, key: str, part: Part, bare: Section) -> None:
        self.written[key] = bare
        fork, items = part.fork, part.items
        # A question that is asked only to be acted on is simply put.
        last = next((item for item in reversed(items) if not is_space(item)), None)
        subject = headings_of(fork.branches, fork.exclusive, self.words, {})[0] if isinstance(fork, Test) else None
        put = isinstance(last, Question) and last.kind == "yesno" and not last.once and subject == Var(last.variable)
        put = (
            put
            and isinstance(last, Question)
            and self.uses[last.variable] <= 2
            and last.variable not in self.words.blanks.carried
        )
        pieces = self.teller.pieces(tuple(item for item in items if item is not last) if put else items)
        if isinstance(fork, Test):
            lead, lines = self._branches(fork, items)
            pieces += [Layout("break"), *lead]
        else:
            lines = (
                [self._choice(way) for way in fork.ways] if isinstance(fork, Choose) else [self._line(Part((), fork))]
            )
        if isinstance(fork, Choose) and fork.stays:
            lines.append(Line("", None, blocks([instruction(self.say("Or take one of the earlier choices."))])))
        if self.say(_ONWARD) != _ONWARD:
            lines = [self._reworded(line, alone=len(lines) == 1) for line in lines]
        over = not lines or (bare.passage in self.program.endings and isinstance(fork, Choose))
        rolls = any(isinstance(item, Question) and item.kind in ("roll", "draw") for item in within(logic_of(items)))
        rolls &= not (isinstance(fork, Choose) and fork.ways[1:])
        ending = mood_of(self.program, bare.passage) if over else None
        self.written[key] = bare._replace(text=blocks(pieces), lines=lines, ending=ending, rolls=rolls)

    def _reworded(self, line: Line, *, alone: bool) -> Line:
        """Layouts know a filler only in English, so one that they would leave out is left out here."""
        if line.label != _ONWARD:
            return line
        return line._replace(label="" if alone or line.when else self.say(_ONWARD))

    def _branches(self, test: Test, items: Items) -> tuple[list[Piece], list[Line]]:
        teller, words, lines = self.teller, self.words, []
        subject, headings = headings_of(test.branches, test.exclusive, words, teller.totals)
        listing = not subject and len(headings) > 2
        lead: list[Piece] = []
        if test.lookup:
            lead = teller.looking_up(test.lookup, items)
        elif subject and not teller.mentions(subject, items):
            lead = [Text(self.say("{subject}?", subject=capitalised(words.value(subject)).strip("“”?")))]
        elif listing and not test.exclusive:
            lead = [instruction(self.say("Take the first that is true."))]
        totals, names = teller.totals, words.local
        for branch, (short, full, bare, _) in zip(test.branches, headings, strict=True):
            teller.totals, words.local = dict(totals), dict(names)
            if test.lookup:
                full = self.say("if {condition}", condition=words.being(test.lookup.keys[0], full))
            if full:
                line = self._line(branch.part)
                repeats = line.label.casefold() == branch.label.casefold() != ""
                lines.append(
                    line._replace(label=line.label * (not repeats), when=bare if listing else short, condition=full)
                )
        return lead, lines

    def _choice(self, way: Way) -> Line:
        conditions = [self.say("each time that it comes up")] if way.repeated else []
        if way.once:
            conditions.append(self.say("once only"))
        if way.terms and _note_of(way):
            conditions.append(self.say("if it came up"))
        elif way.terms and any(term.label for term in way.terms):
            conditions += map(self._term, way.terms)
        elif way.terms:
            conditions.append(self.say("if {condition}", condition=self.words.condition(all_of(way.terms))))
        when, totals, names = ", ".join(conditions), self.teller.totals, self.words.local
        self.teller.totals, self.words.local = dict(totals), dict(names)
        line = self._line(way.part, self.words.value(way.label) or _ONWARD)
        self.teller.totals, self.words.local = totals, names
        return line._replace(when=when, condition=when) if when else line

    def _term(self, term: Term) -> str:
        if term.label:
            return self.say("not {value}", value=f"“{term.label}”") if term.denied else term.label
        return self.say("if {condition}", condition=self.words.condition(term.condition))

    def _line(self, part: Part, label: str = "") -> Line:
        match fork := part.fork:
            case Go():
                target, words = self._target(fork.target)
                told = blocks([*self.teller.pieces(part.items), *words]) if part.items or words else []
                return Line(label, target, told)
            case Back(_, True):
                return Line(
                    label, self.sheet.start, blocks([instruction(self.say("Rub out all notes, and begin afresh."))])
                )
            case Back(earlier):
                goal = self.words.value(earlier or Var(PREVIOUS))
                target = self._target(earlier)[0] if earlier else None
                return Line(
                    label, target, blocks([instruction(self.say("Go back to {step}, as things were then.", step=goal))])
                )
            case Choose((), True):
                return Line(
                    label, None, blocks([*self.teller.pieces(part.items), instruction(self.say("Then choose again."))])
                )
            case Choose((Way(words, Part(_, Go()) as chosen, (), False, False),), False) if not label:
                text = blocks(self.teller.pieces(part.items))
                line = self._line(chosen, self.words.value(words))
                if text and line.label == line.target:  # A bare name says only where to go, and that comes last.
                    then = instruction(self.say("Then: {step}.", step=line.label))
                    return line._replace(label="", text=joined(text, line.text, blocks([then])))
                return line._replace(text=text + line.text)
            case Choose() | Test():
                title = self.say("End") if fork == Choose(()) else self.bare.title
                tags = tuple(tag for tag in self.bare.tags if tag.startswith(("chart-with-", "chart-connector-")))
                self._section(key := next(self._keys), part, self.bare._replace(title=title, headed=False, tags=tags))
                return Line(label, key, [])
        assert_never(fork)

    def _target(self, target: Expr) -> tuple[str | None, list[Text]]:
        match target:
            case Const() if shown(target.value) in self.sheet.steps:
                return shown(target.value), []
            case Const(name):
                return None, [instruction(self.say("“{step}” is missing from the story.", step=shown(name)))]
            case Var(name) if name == PREVIOUS:
                return None, [instruction(self.say("Go back to {step}.", step=self.words.value(target)))]
        return None, [instruction(self.say("Go to the step named by {name}.", name=self.words.value(target)))]


def _note_of(way: Way) -> str | None:
    """The note that says whether the choice has come up, if it has one."""
    test = way.terms[0].test
    return test.name if isinstance(test, Var) and test.name.startswith(OPEN) else None
