"""A cell of a grid for each box, found by search.

Only the figure's structure is looked at, never its words, so rewording a box moves nothing on any one grid.
"""

from collections import Counter
from typing import NamedTuple

from flowrun.chart.figure import Arrow, Box
from flowrun.chart.geometry import Side
from flowrun.chart.grid import Grid, table_bulk
from flowrun.chart.search import Arrangement, arrangements
from flowrun.program.prose import REASON

_HEIGHTS = 4


class Cell(NamedTuple):
    column: int
    row: int
    rows: int


class Placement(NamedTuple):
    """In one that is `stacked`, rows do not run across the page: they only order the boxes of each column.

    `cost` is that of the arrows one by one, and `trouble` a guess at the cost of their meeting boxes and each other.
    """

    cells: dict[str, Cell]
    sides: dict[Arrow, Side]
    cost: float
    disorder: float
    trouble: float = 0
    stacked: bool = False

    @property
    def columns(self) -> int:
        return 1 + max(cell.column for cell in self.cells.values())

    @property
    def rows(self) -> int:
        return max(cell.row + cell.rows for cell in self.cells.values())


def placements(grid: Grid, thrift: float, breadth: int, *, short_first: bool = True) -> list[Placement]:
    """One for each of a few heights, best first."""
    found = arrangements(grid, grid.order(short_first=short_first), thrift, breadth)
    return [_placement(grid, each) for each in found[:_HEIGHTS]]


def bulk_of(box: Box) -> float:
    """A guess at the height of a box, in lines, from its structure alone."""
    if box.shape in ("start", "connector"):
        return 1
    blocks = [block for text in (box.text, *(way.text for way in box.ways)) for block in text]
    cells = (cell for block in blocks if block.kind != "table" for line in block.lines for cell in line)
    orders = sum(bool(span.style & REASON) for cell in cells for span in cell)
    rows = box.listed * sum(1 + way.steps for way in box.ways)
    return 2.5 + 0.7 * orders + table_bulk(blocks) + bool(box.banner) + rows


def _placement(grid: Grid, arrangement: Arrangement) -> Placement:
    """Without the rows and columns that stayed empty."""
    at, stride = arrangement.at, grid.stride
    columns = sorted({cell % stride for cell in at})
    rows = sorted({cell // stride + row for cell, span in zip(at, grid.spans, strict=True) for row in range(span)})
    cells = {
        key: Cell(columns.index(cell % stride), rows.index(cell // stride), span)
        for key, cell, span in zip(grid.keys, at, grid.spans, strict=True)
    }
    costs, all_sides, aims = zip(*(grid.arrows_from(box, at) for box in range(len(at))), strict=True)
    sides = {
        arrow: side
        for arrows, its_sides in zip(grid.arrows, all_sides, strict=True)
        for arrow, side in zip(arrows, its_sides, strict=False)
    }
    misleading = sum(aim >> cell & 1 for aim in aims for cell in at)
    # A column for the sake of one box leaves a strip of the page empty.
    lone = list(Counter(cell.column for cell in cells.values()).values()).count(1) * (len(rows) > len(columns))
    is_a_list = len(columns) == 1 and sum(box.listed for box in grid.boxes) > 3
    return Placement(
        cells, sides, sum(costs), grid.disorder(at) + 0.6 * lone + misleading + is_a_list, arrangement.traffic.cost
    )
