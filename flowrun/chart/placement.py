"""A cell of a grid for each box, found by annealing.

Only the figure's structure is looked at, never its words, so rewording a box moves nothing on any one grid.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from flowrun.chart.annealing import anneal
from flowrun.chart.figure import Arrow, Box, Figure
from flowrun.chart.geometry import Side
from flowrun.chart.grid import Grid, table_bulk
from flowrun.program.prose import REASON


class Cell(NamedTuple):
    column: int
    row: int
    rows: int


class Placement(NamedTuple):
    """In one that is `stacked`, rows do not run across the page: they only order the boxes of each column."""

    cells: dict[str, Cell]
    sides: dict[Arrow, Side]
    cost: float
    disorder: float
    stacked: bool = False

    @property
    def columns(self) -> int:
        return 1 + max(cell.column for cell in self.cells.values())

    @property
    def rows(self) -> int:
        return max(cell.row + cell.rows for cell in self.cells.values())


def placed(figure: Figure, bulks: Sequence[float], columns: int, thrift: float, moves: int, seed: int) -> Placement:
    """`bulks` are the heights of the boxes, in lines. `thrift` is what height costs, against the length of arrows."""
    grid = Grid(figure, bulks, columns, thrift, tucked=seed % 2 == 1)
    anneal(grid, moves, Random(seed))
    return _placement(grid)


def bulk_of(box: Box) -> float:
    """A guess at the height of a box, in lines, from its structure alone."""
    if box.shape in ("start", "connector"):
        return 1
    blocks = [block for text in (box.text, *(way.text for way in box.ways)) for block in text]
    cells = (cell for block in blocks if block.kind != "table" for line in block.lines for cell in line)
    orders = sum(bool(span.style & REASON) for cell in cells for span in cell)
    rows = box.listed * sum(1 + way.steps for way in box.ways)
    return 2.5 + 0.7 * orders + table_bulk(blocks) + bool(box.banner) + rows


def _placement(grid: Grid) -> Placement:
    """Without the rows and columns that stayed empty."""
    at, stride = grid.at, grid.stride
    columns = sorted({cell % stride for cell in at})
    rows = sorted({cell // stride + row for cell, span in zip(at, grid.spans, strict=True) for row in range(span)})
    cells = {
        key: Cell(columns.index(cell % stride), rows.index(cell // stride), span)
        for key, cell, span in zip(grid.keys, at, grid.spans, strict=True)
    }
    sides = {
        arrow: side
        for box, arrows in enumerate(grid.arrows)
        for arrow, side in zip(arrows, grid.best_sides(box), strict=False)
    }
    costs, aims = zip(*map(grid.own_cost, range(len(at))), strict=True)
    misleading = sum(aim >> cell & 1 for aim in aims for cell in at)
    # A column for the sake of one box leaves a strip of the page empty.
    lone = list(Counter(cell.column for cell in cells.values()).values()).count(1) * (len(rows) > 2 * len(columns))
    return Placement(cells, sides, sum(costs), grid.disorder() + 0.6 * (lone + misleading))
