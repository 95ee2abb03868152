"""The items of one step, told as prose."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import assert_never

from flowrun.engine.queries import fixed_options
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, variables
from flowrun.program.nodes import PROSE, Change, Print, Question, Set, Skip
from flowrun.program.prose import BOLD, CHOICE, NOTICE, REASON, Layout, Piece, Text, blocks
from flowrun.program.values import Answer
from flowrun.sheet import instructions
from flowrun.sheet.cases import headings_of
from flowrun.sheet.model import (
    NEXT,
    Case,
    Cell,
    Every,
    Gap,
    Item,
    Items,
    Jump,
    Lookup,
    Offer,
    Repeat,
    Unsaid,
    When,
    logic_of,
    with_items,
    within,
    written_by,
)
from flowrun.sheet.phrases import Phrase
from flowrun.sheet.pieces import grid_of, instruction, is_solid, is_space, under, without_listed_choices
from flowrun.sheet.rolls import plain_dice
from flowrun.sheet.wording import Wording, is_text
from flowrun.text import capitalised

_MOST_TOTALS = 1000


class Teller:
    """`uses` counts how often the step names each variable. `offers` names the choices that notes stand for."""

    def __init__(
        self, words: Wording, given: Mapping[str, Answer], uses: Counter[str], offers: Mapping[str, str]
    ) -> None:
        self.words, self.say, self._given, self._uses, self._offers = words, words.say, given, uses, offers
        words.local = {}
        self.totals: dict[str, Sequence[Answer]] = {}

    def pieces(self, items: Items) -> list[Piece]:
        told: list[Piece] = []
        items = without_listed_choices(items)
        if not logic_of(items):
            return [item for item in items if isinstance(item, PROSE)]
        prose = "".join(item.text for item in items if isinstance(item, Text))
        for shared, (*run,) in groupby((item for item in items if not self._is_said_in(prose, item)), self._shared_by):
            told += self._together(*shared, run) if shared else self._in_turn(run)
        return told

    def _is_said_in(self, prose: str, item: Item) -> bool:
        """A roll that nothing hangs on needs no instruction where the author's own words name its dice."""
        if not isinstance(item, Question) or item.once or self._uses[item.variable] or item.variable in self._given:
            return False
        dice = "" if item.faces else plain_dice(item).replace("−", "-")
        named = dice and re.search(rf"(?<!\w){'1?' * dice.startswith('d')}{re.escape(dice)}(?![\w+-])", prose)
        return bool(named) and item.variable not in self.words.blanks.carried

    def _shared_by(self, item: Item) -> tuple[Phrase, str] | None:
        """The sentence that the item shares with others of its kind, and the value in it."""
        match item:
            case Question(kind="ask", once=False) if item.variable not in self._given:
                return "Note {names}.", ""
            case Set() if instructions.clears(item, self.words):
                return "Clear {names}.", ""
            case Set(name, Const(value)) if "#" not in name and not self.words.blanks.is_ticked(name):
                return "Set {names} to {value}.", self.words.figure(value)
        return None

    def _together(self, phrase: Phrase, value: str, run: list[Item]) -> list[Piece]:
        """A number that is only asked for so that the step can name it goes without saying."""
        names = []
        for item in run:
            [variable] = written_by(item)
            self.totals.pop(variable, None)
            name = self.words.asked(item) if isinstance(item, Question) else self.words.name(variable)
            if isinstance(item, Set) or variable in self.words.blanks.carried or not self._uses[variable]:
                names.append(name)
        return [instruction(self.say(phrase, names=self.say.listed(names), value=value))] if names else []

    def _in_turn(self, items: list[Item]) -> list[Piece]:
        told: list[Piece] = []
        rolled = ""
        for index, item in enumerate(items):
            if isinstance(item, When) and item.lookup:
                told += self.looking_up(item.lookup, items[:index])
            if rolled and isinstance(item, Print) and (more := self._beyond(item.expr, rolled)) is not None:
                # "$check against DC 10" goes on from the roll, and does not name it again.
                while not is_solid(told[-1]):
                    told.pop()
                told[-1] = Text(told[-1][0].removesuffix(". ") + more, REASON)
            else:
                told += self._told(item, told)
            if isinstance(item, Question):
                rolled = item.variable if item.kind == "roll" and item.variable not in self._given else ""
            elif not is_space(item):
                rolled = ""
        return told

    def _beyond(self, expr: Expr, roll: str) -> str | None:
        match expr:
            case Var(name) if name == roll:
                return ""
            case Op(op.ADD, (Var(name), bonus)) if name == roll and not is_text(bonus):
                return self.words.modifier(op.ADD, bonus)
        return None

    def _told(self, item: Item, earlier: list[Piece]) -> Sequence[Piece]:
        words = self.words
        for name in written_by(item):
            self.totals.pop(name, None)
        match item:
            case Text() | Layout():
                return [item]
            case Print():
                return [self._shown(item, earlier)]
            case Set() if item.variable == NEXT and item.expr:
                return [instruction(f"→\xa0{words.value(item.expr)}")]
            case Set() if item.variable in self._offers:
                return [instruction(self.say("“{choice}” is open.", choice=self._offers[item.variable]))]
            case Set(name, Var(roll)) if "#" in roll and roll in self.totals and self._uses[roll] == 1:
                self.totals[name] = self.totals[roll]
                return [instruction(self.say("Roll {dice} as {name}.", dice=words.name(roll), name=words.name(name)))]
            case Set():
                return [instruction(instructions.assignment(item, words))]
            case Change():
                return [instruction(instructions.change(item, words))]
            case Question():
                return self._asked(item)
            case When():
                return list(self._table(item, item.lookup) if item.lookup else self._alternatives(item))
            case Cell():
                return [Text(f" {item.heading}: ", BOLD)] if item.heading else [Text(" ")]
            case Repeat() | Every():
                return self._loop(item)
            case Skip():
                return [instruction(self.say("Stop repeating." if item.leaves else "Go on to the next round."))]
            case Gap():
                return [Text(f" [{self.say('Not on paper: {reason}.', reason=item.words)}] ", NOTICE)]
            case Unsaid():
                self.pieces(item.items)  # For the names and the totals that it settles.
                return []
            case Offer() | Jump():
                return []
        assert_never(item)

    def _shown(self, item: Print, earlier: list[Piece]) -> Text:
        words = self.words.value(item.expr)
        before = earlier[-1].text if earlier and isinstance(earlier[-1], Text) else ""
        if isinstance(item.expr, Const) or item.style & CHOICE:
            return Text(words, item.style)
        names = (f" {words} ".casefold(), f" {words.partition(' ')[0]} ".casefold())
        if isinstance(item.expr, Var) and f" {before}".casefold().endswith(names):
            earlier[-1] = Text(before[:-1], *earlier[-1][1:])
            return Text("")
        return Text(words if isinstance(item.expr, Var) or before.endswith("(") else f"({words})", item.style | REASON)

    def _asked(self, question: Question) -> list[Piece]:
        name = question.variable
        if question.once and question.kind == "ask" and name in self.words.blanks.standing and name not in self._given:
            return []
        options = fixed_options(question) if question.kind in ("roll", "draw") and not question.once else None
        if options and len(options) <= _MOST_TOTALS:
            self.totals[name] = options
        words, say = self.words, self.say
        if question.kind == "draw":
            dice = instructions.drawn(question, words)
            if self._uses[name] <= 1:
                words.local[name] = dice
                return []
            if say("the roll") in words.local.values():
                return [instruction(say("Roll {dice} as {name}.", dice=dice, name=words.name(name)))]
            words.local[name] = say("the roll")
            return [instruction(say("Roll {dice}.", dice=dice))]
        told = [instructions.question(question, words)]
        if name in self._given:
            told.append(say("The first time, it is {value}.", value=words.figure(self._given[name])))
        return [instruction(" ".join(told))]

    def _loop(self, loop: Repeat | Every) -> list[Piece]:
        words, say, self.totals = self.words, self.say, {}
        if isinstance(loop, Repeat):
            between = loop.step + loop.before
            first, inner = self.pieces(loop.before), _before_skips(between, loop.items) + between
            lead = say("While {condition}", condition=words.condition(loop.test))
        else:
            lead = say(
                "For each {item} in {list}, with its place or name as {key}"
                if loop.key
                else "For each {item} in {list}",
                item=words.name(loop.item) if loop.item else say("one"),
                list=words.value(loop.collection),
                key=loop.key and words.name(loop.key),
            )
            first, inner = [], loop.items
        told, self.totals = self.pieces(inner), {}
        return first + (under(lead, told) if blocks(told) else [])

    def _each(self, block: When) -> list[list[Piece]]:
        totals, told = self.totals, []
        for case in block.cases:
            self.totals = dict(totals)
            told.append(self.pieces(case.items))
        changed = {name for item in within((block,)) for name in written_by(item)}
        self.totals = {name: options for name, options in totals.items() if name not in changed}
        return told

    def _alternatives(self, block: When) -> Iterator[Piece]:
        """As a table of ranges, or each in brackets after its condition. An "otherwise" needs the rows before it."""
        totals = self.totals
        subject, headings = headings_of(block.cases, block.exclusive, self.words, totals)
        texts = [text if blocks(text) else [] for text in self._each(block)]
        rows = [(heading, text) for heading, text in zip(headings, texts, strict=True) if heading.full]
        needed = max((at for at, (when, text) in enumerate(rows) if when.follows and text), default=0)
        rows = [(when, text or [Text("–")]) for at, (when, text) in enumerate(rows) if at < needed or text]
        if subject and len(rows) > 1 and all([each.kind for each in blocks(text)] == ["paragraph"] for _, text in rows):
            yield from grid_of(list(self._results(subject, block, texts, totals)))
        else:
            for when, text in rows:
                yield from under(capitalised(when.full), text)

    def _results(
        self, subject: Expr, block: When, texts: list[list[Piece]], totals: Mapping[str, Sequence[Answer]]
    ) -> Iterator[list[list[Piece]]]:
        """Every value has a row, since one that is left out would look like a hole in the rules."""
        cases = block.cases if block.exclusive or not block.cases[-1].test else (*block.cases, Case(None, ()))
        headings = headings_of(cases, block.exclusive, self.words, totals)[1]
        yield [[Text(capitalised(self.words.value(subject)), BOLD)], [Text(self.say("Result"), BOLD)]]
        for when, case, text in zip(headings, cases, [*texts, []], strict=False):
            if when.full:
                nothing = self.say("No effect.") if all(map(is_space, case.items)) else "–"
                yield [[Text(capitalised(when.short))], text or [Text(nothing)]]

    def looking_up(self, lookup: Lookup, earlier: Sequence[Item]) -> list[Piece]:
        """Nothing, if the author's own words come just before the table."""
        if isinstance(next((item for item in reversed(earlier) if not is_space(item)), None), Unsaid):
            return []
        keys, names = (self.say.listed(map(self.words.value, each)) for each in (lookup.keys, map(Var, lookup.stores)))
        return [
            instruction(
                self.say("Look up {keys}, and note {names}:" if names else "Look up {keys}:", keys=keys, names=names)
            )
        ]

    def _table(self, block: When, lookup: Lookup) -> Iterator[Piece]:
        rows: list[list[list[Piece]]] = [[[Text(heading, BOLD)] for heading in lookup.headings]] * bool(lookup.headings)
        for case in block.cases:
            cells: list[list[Item]] = []
            columns = case.items[0] if len(lookup.keys) > 1 else None
            for item in (
                (each for column in columns.cases for each in column.items) if isinstance(columns, When) else case.items
            ):
                cells.append([]) if isinstance(item, Cell) else cells[-1].append(item)
            rows.append([[Text(case.label, BOLD)], *(self._cell(cell) for cell in cells)])
        self.totals = {}
        yield from grid_of(rows)

    def _cell(self, items: list[Item]) -> list[Piece]:
        """A choice shows as its own words, which are already in the cell."""
        kept = tuple(item for item in items if not (isinstance(item, Set) and item.variable in self._offers))
        return [
            piece._replace(style=piece.style & ~CHOICE) if isinstance(piece, Text) else piece
            for piece in self.pieces(kept)
        ]

    def mentions(self, expr: Expr, items: Items) -> bool:
        """Whether the items end by finding the expression, so that a table of its values needs no other head."""
        for item in reversed(items):
            if isinstance(item, Print) and item.expr == expr:
                return True
            if isinstance(item, Question):
                return item.kind == "roll" and expr == Var(item.variable)
            if isinstance(item, Set) and expr == Var(item.variable) and item.variable in self.totals:
                return True
            if isinstance(item, Unsaid):
                return any(name in variables(expr) for each in within(item.items) for name in written_by(each))
            if isinstance(item, Set | Change | When | Repeat | Every):
                return False
        return False


def _before_skips(between: Items, items: Items) -> Items:
    """What is done between two rounds is told at the end of one, so a skip to the next round must tell it too."""
    told: list[Item] = []
    for item in items:
        if isinstance(item, Skip) and not item.leaves:
            told += between
        is_a_loop = isinstance(item, Repeat | Every)
        told.append(item if is_a_loop else with_items(item, lambda inner: _before_skips(between, inner)))
    return tuple(told)
