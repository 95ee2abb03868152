"""The items of one step, told as prose."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import assert_never

from flowrun.engine.queries import fixed_options
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var
from flowrun.program.nodes import Change, Print, Question, Set, Skip
from flowrun.program.prose import BOLD, CHOICE, NOTICE, REASON, Layout, Piece, Text, blocks
from flowrun.program.values import Answer
from flowrun.sheet.cases import headings_of
from flowrun.sheet.model import (
    NEXT,
    Cell,
    Every,
    Gap,
    Item,
    Items,
    Jump,
    Lookup,
    Offer,
    Repeat,
    When,
    within,
    written_by,
)
from flowrun.sheet.wording import Wording, figure
from flowrun.text import capitalised, listed

_MOST_TOTALS = 1000
# Between the last two of some things to note. Its blank is one that no prompt holds.
_AND = " and\xa0"


class Teller:
    """`uses` counts how often the step looks at each variable. `offers` names the choices that notes stand for."""

    def __init__(
        self, words: Wording, given: Mapping[str, Answer], uses: Counter[str], offers: Mapping[str, str]
    ) -> None:
        self.words, self._given, self._uses, self._offers = words, given, uses, offers
        words.local = {}
        self.totals: dict[str, Sequence[Answer]] = {}

    def pieces(self, items: Items) -> list[Piece]:
        told: list[Piece] = []
        rolled = ""
        previous: Item | None = None
        for item in items:
            if rolled and isinstance(item, Print) and (more := self._beyond(item.expr, rolled)) is not None:
                # "$check against DC 10" goes on from the roll, and does not name it again.
                while not _is_solid(told[-1]):
                    told.pop()
                told[-1] = Text(told[-1][0].removesuffix(". ") + more, REASON)
            elif (
                _is_noted(item)
                and _is_noted(previous)
                and told[-1][0].endswith(". ")
                and "first time" not in told[-1][0]
            ):
                more = self._told(item, told)[0][0].removeprefix(" Note")
                told[-1] = Text(f"{told[-1][0].removesuffix('. ').replace(_AND, ', ')}{_AND}{more.lstrip()}", REASON)
            else:
                told += self._told(item, told)
            previous = item
            if isinstance(item, Question):
                rolled = item.variable if item.kind == "roll" and item.variable not in self._given else ""
            elif not isinstance(item, Text | Layout) or _is_solid(item):
                rolled = ""
        return told

    def _beyond(self, expr: Expr, roll: str) -> str | None:
        match expr:
            case Var(name) if name == roll:
                return ""
            case Op(op.ADD, (Var(name), bonus)) if name == roll:
                return self.words.value(Op(op.ADD, (Const(0), bonus))).removeprefix("0")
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
                return [instruction(f"“{self._offers[item.variable]}” is open.")]
            case Set():
                return [instruction(words.assignment(item))]
            case Change():
                return [instruction(words.change(item))]
            case Question():
                return self._asked(item)
            case When():
                return list(self._table(item, item.lookup) if item.lookup else self._alternatives(item))
            case Cell():
                return [Text(f" {item.heading}: ", BOLD)] if item.heading else [Text(" ")]
            case Repeat() | Every():
                return self._loop(item)
            case Skip():
                return [instruction("Stop repeating." if item.leaves else "Go on to the next round.")]
            case Gap():
                return [Text(f" [Not on paper: {item.words}.] ", NOTICE)]
            case Offer() | Jump():
                return []
        assert_never(item)

    def _shown(self, item: Print, earlier: list[Piece]) -> Text:
        words = self.words.value(item.expr)
        before = earlier[-1].text if earlier and isinstance(earlier[-1], Text) else ""
        if isinstance(item.expr, Const) or item.style & CHOICE:
            return Text(words, item.style)
        if isinstance(item.expr, Var) and f" {before}".casefold().endswith(f" {words} ".casefold()):
            earlier[-1] = Text(before[:-1], *earlier[-1][1:])
            return Text("")
        return Text(words if isinstance(item.expr, Var) or before.endswith("(") else f"({words})", item.style | REASON)

    def _asked(self, question: Question) -> list[Piece]:
        name = question.variable
        if question.once and question.kind == "ask" and name in self.words.standing and name not in self._given:
            return []
        options = fixed_options(question) if question.kind in ("roll", "draw") and not question.once else None
        if options and len(options) <= _MOST_TOTALS:
            self.totals[name] = options
        if question.kind == "draw":
            dice = self.words.draw(question)
            if self._uses[name] <= 1:
                self.words.local[name] = dice
                return []
            twin = "the roll" in self.words.local.values()
            self.words.local |= {} if twin else {name: "the roll"}
            return [instruction(f"Roll {dice}{f' as {self.words.name(name)}' * twin}.")]
        first = f" The first time, it is {figure(self._given[name])}." if name in self._given else ""
        return [instruction(f"{self.words.question(question)}.{first}")]

    def _loop(self, loop: Repeat | Every) -> list[Piece]:
        words, self.totals = self.words, {}
        if isinstance(loop, Repeat):
            lead, inner = f"While {words.condition(loop.test)}", loop.items + loop.step + loop.before
            first = self.pieces(loop.before)
        else:
            place = f", with its place or name as {words.name(loop.key)}" if loop.key else ""
            each = words.name(loop.item) if loop.item else "one"
            lead, inner, first = f"For each {each} in {words.value(loop.collection)}{place}", loop.items, []
        told, self.totals = self.pieces(inner), {}
        return first + (_bracketed(lead, told) if blocks(told) else [])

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
        subject, headings = headings_of(block.cases, block.exclusive, self.words, self.totals)
        rows = [(heading, text) for heading, text in zip(headings, self._each(block), strict=True) if heading.full]
        needed = max(
            (at for at, (when, text) in enumerate(rows) if "otherwise" in when.full and blocks(text)), default=0
        )
        rows = [
            (when, text if blocks(text) else [Text("–")])
            for at, (when, text) in enumerate(rows)
            if at < needed or blocks(text)
        ]
        if subject and len(rows) > 1 and all([each.kind for each in blocks(text)] == ["paragraph"] for _, text in rows):
            grid: list[list[list[Piece]]] = [
                [[Text(capitalised(self.words.value(subject)), BOLD)], [Text("Result", BOLD)]]
            ]
            grid += ([[Text(capitalised(when.short))], text] for when, text in rows)
            yield from _grid(grid)
        else:
            for when, text in rows:
                yield from _bracketed(capitalised(when.full), text)

    def looking_up(self, lookup: Lookup) -> Text:
        keys = listed(map(self.words.value, lookup.keys))
        noting = f", and note {listed(map(self.words.name, lookup.stores))}" if lookup.stores else ""
        return instruction(f"Look up {keys}{noting}:")

    def _table(self, block: When, lookup: Lookup) -> Iterator[Piece]:
        yield self.looking_up(lookup)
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
        yield from _grid(rows)

    def _cell(self, items: list[Item]) -> list[Piece]:
        """A choice shows as its own words, which are already in the cell."""
        kept = tuple(item for item in items if not (isinstance(item, Set) and item.variable in self._offers))
        return [
            piece._replace(style=piece.style & ~CHOICE) if isinstance(piece, Text) else piece
            for piece in self.pieces(kept)
        ]

    def mentions(self, expr: Expr, items: Items) -> bool:
        """Whether the items end by naming the expression, so that a table of its values needs no other head."""
        for item in reversed(items):
            if isinstance(item, Print) and item.expr == expr:
                return True
            if isinstance(item, Question):
                return item.kind != "draw" and expr == Var(item.variable) and item.kind == "roll"
            if isinstance(item, Set | Change | When | Repeat | Every):
                return False
        return False


def instruction(words: str) -> Text:
    return Text(f" {words} ", REASON)


def _is_noted(item: Item | None) -> bool:
    return isinstance(item, Question) and item.kind == "ask" and not item.once


def _is_solid(piece: Piece) -> bool:
    return isinstance(piece, Text) and bool(piece.text.strip())


def _grid(rows: list[list[list[Piece]]]) -> Iterator[Piece]:
    yield Layout("paragraph")
    for row in rows:
        for index, cell in enumerate(row):
            yield Layout("cell" if index else "table")
            yield from (piece if isinstance(piece, Text) else Text(" ") for piece in cell)
    yield Layout("paragraph")


def _bracketed(condition: str, text: list[Piece]) -> list[Piece]:
    solid = [
        at for at, piece in enumerate(text) if isinstance(piece, Text) and _is_solid(piece) and not piece.style & CHOICE
    ]
    first, end = min(solid, default=0), max(solid, default=0) + 1
    last = [Text(piece.text.rstrip(), *piece[1:]) for piece in text[end - 1 : end] if isinstance(piece, Text)]
    return [
        *text[:first],
        Text(f" [{condition}: ", REASON),
        *text[first : end - 1],
        *last,
        Text("] ", REASON),
        *text[end:],
    ]
