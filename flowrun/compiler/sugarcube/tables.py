"""<<table>>: a table as its author would print it, compiled into the lookup that plays it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from flowrun.compiler.code import Assignment, Refused
from flowrun.compiler.markup import Parsed
from flowrun.compiler.sugarcube.arguments import MACRO, Macro, backquoting
from flowrun.compiler.sugarcube.questions import Questions
from flowrun.compiler.sugarcube.ranges import is_numeric, plain_figures, tests_of
from flowrun.compiler.sugarcube.text import LINK
from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, applied
from flowrun.program.nodes import Arm, Body, Group, If, Link, Print, Table, Unsupported
from flowrun.program.prose import BOLD, BREAK, Text
from flowrun.program.values import number
from flowrun.story.ranges import NUMBER
from flowrun.text import counted

_LINE = pattern(r"\S(?:[^\n]*\S)?")
_BAR = pattern(rf"(?s){MACRO.pattern.removeprefix('(?s)')}|{LINK}|\|")
_DIVIDER = pattern(r"\|(?:\s*+:?-++:?\s*+\|)++")
_SILENT = pattern(r"set|run|unset|goto|assert")
_FORM = 'Write it like <<table $roll>> or <<table $hp $kind "$result">>: one or two keys, then any variables in quotes.'


class Cell(NamedTuple):
    text: str
    at: Location

    @property
    def words(self) -> str:
        return self.text.removeprefix("!").strip()


class Row(NamedTuple):
    cells: list[Cell]
    is_heading: bool
    at: Location


class Tables(Questions):
    def macro_table(self, macro: Macro) -> None:
        start = self.position
        if (inside := self.read_until("<</table>>")) is None:
            raise Refused("<<table>> is never closed. Add <</table>>.")
        try:
            self.out.append(self.table(macro, list(self.rows(start, start + len(inside)))))
        except Refused as refusal:  # Its links are kept, or one slip would make all that they lead to unreachable.
            links = self.links_in(inside, macro.at)
            self.out.append(Unsupported(refusal.reason, refusal.at or macro.at, links, refusal.cause))

    def rows(self, start: int, end: int) -> Iterator[Row]:
        lines = list(_LINE.finditer(self.text, start, end))
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            if _DIVIDER.fullmatch(line[0]):
                continue
            at = self.span(*line.span())
            bars = [mark.start() for mark in _BAR.finditer(self.text, *line.span()) if mark[0] == "|"]
            ending = self.text[bars[-1] + 1 : line.end()] if bars else ""
            if len(bars) < 3 or bars[0] != line.start() or ending not in ("", "h"):
                raise Refused("Each line of a table is a row of two cells or more, like |3-4|Stunned|.", at=at)
            cells = [self.cell(left + 1, right) for left, right in pairwise(bars)]
            underlined = following and _DIVIDER.fullmatch(following[0])
            yield Row(cells, bool(cells[0].text.startswith("!") or ending or underlined), at)

    def cell(self, start: int, end: int) -> Cell:
        padded = self.text[start:end]
        first = start + len(padded) - len(padded.lstrip())
        return Cell(padded.strip(), self.span(first, first + len(padded.strip())))

    def table(self, macro: Macro, rows: list[Row]) -> Table:
        keys, stores = self.keys_and_stores(macro)
        head = rows.pop(0) if rows and (rows[0].is_heading or len(keys) == 2) else None
        if head and not head.is_heading and is_numeric(head.cells[0].text):
            advice = (
                "With two keys, the first row holds the headings. To fill a variable from the table, put it in quotes."
            )
            raise Refused(advice, at=macro.at)
        if not rows:
            raise Refused("The table has no rows. Write each on a line of its own, like |3-4|Stunned|.", at=macro.at)
        width = len((head or rows[0]).cells)
        for row in rows:
            if len(row.cells) != width:
                raise Refused(f"This row has {counted(len(row.cells), 'cell')}, and the first has {width}.", at=row.at)
        if len(stores) > (most := width - 1 if len(keys) == 1 else 1):
            raise Refused(
                f"This table gives {counted(most, 'value')}, and cannot fill {len(stores)} variables.", at=macro.at
            )
        headings = tuple(cell.words for cell in head.cells) if head else ()
        if head and len(keys) == 2:
            crossings = ([self.result(cell, stores) for cell in row.cells[1:]] for row in rows)
            bodies: list[Body] = [(_lookup("column", keys[1], head.cells[1:], cells, macro.at),) for cells in crossings]
        else:
            bodies = [self.results(row.cells[1:], headings[1:], stores) for row in rows]
        lookup = _lookup("row", keys[0], [row.cells[0] for row in rows], bodies, macro.at)
        return Table(keys, stores, headings, (lookup,), macro.at)

    def keys_and_stores(self, macro: Macro) -> tuple[tuple[Expr, ...], tuple[Var | Op, ...]]:
        given = self.arguments(macro)
        keys = tuple(each for each in given[:2] if not isinstance(each, Const | Link))
        rest = given[len(keys) :]
        if not keys or not all(isinstance(each, Const) and str(each.value).startswith(("$", "_")) for each in rest):
            raise Refused(backquoting(macro) or _FORM, at=macro.at)
        return keys, tuple(map(self.receiver, rest))

    def results(self, cells: list[Cell], headings: Sequence[str], stores: Sequence[Var | Op]) -> Body:
        """Where a row has several results, each is a line under its column's heading."""
        body: Body = ()
        for index, cell in enumerate(cells):
            if (
                len(cells) > 1
                and MACRO.sub(lambda macro: "" if _SILENT.fullmatch(macro[1]) else "…", cell.text).strip()
            ):
                heading = headings[index] if headings else ""
                body += (BREAK, Text(f"{heading}: ", BOLD)) if heading else (BREAK,)
            body += self.result(cell, stores[index : index + 1])
        return body

    def result(self, cell: Cell, stores: Sequence[Var | Op]) -> Body:
        value = self.value_of(cell) if stores else None
        with self.aside() as storing:
            self.run([Assignment(store, value) for store in stores if value], cell.at)
        parsed = self.read_cell(cell)
        self.warnings |= parsed.warnings
        self.errors |= parsed.errors
        return (*storing, Group(parsed.body, None, cell.at))

    def read_cell(self, cell: Cell) -> Parsed:
        reader = self.inner(cell.text, cell.at, quoted=False)
        reader.style = self.style
        reader.start_mid_line()
        return reader.parse()

    def value_of(self, cell: Cell) -> Expr | None:
        """What the cell shows before its first macro or link."""
        lead = self.read_cell(Cell(re.split(r"<<|\[\[", cell.text, maxsplit=1)[0], cell.at)).body
        pieces = [
            node.expr if isinstance(node, Print) else Const(node.text)
            for node in lead
            if isinstance(node, Print | Text)
        ]
        if any(isinstance(node, Print) for node in lead):
            return applied(op.TEXT, *pieces) if len(pieces) > 1 else pieces[0]
        return _constant("".join(node.text for node in lead if isinstance(node, Text)).strip())


def _lookup(kind: Literal["row", "column"], key: Expr, ranges: list[Cell], bodies: Sequence[Body], at: Location) -> If:
    tests = tests_of(key, [(cell.words, cell.at) for cell in ranges])
    arms = (Arm(test, body, cell.at, cell.words) for test, body, cell in zip(tests, bodies, ranges, strict=True))
    return If(tuple(arms), kind, at)


def _constant(text: str) -> Const | None:
    plain = plain_figures(text)
    if figure := re.fullmatch(rf"({NUMBER})\s*%?", plain):
        return Const(number(figure[1]))
    return None if plain in ("", "-") else Const({"true": True, "false": False}.get(text, text))
