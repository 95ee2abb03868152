"""Placing boxes one by one in reading order, by a beam search: only the cheapest few arrangements go on each time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from operator import attrgetter, itemgetter
from typing import NamedTuple

from flowrun.chart.grid import Grid
from flowrun.chart.prices import BLOCKED, MISLEADING, OUT_OF_LINE
from flowrun.chart.tracks import Traffic
from flowrun.progress import checkpoint

_CELLS_TRIED = 5
# How much dearer the last arrangement of one height counts than its first, so that other heights get their turn.
_VARIETY = 12
# For each row above a box that no earlier one leads to.
_LOW_BEGINNING = 0.4


class _Band(NamedTuple):
    """The columns and the rows of a group, as far as it is placed, and the cells of its boxes."""

    left: int
    right: int
    top: int
    bottom: int
    own: int


class Arrangement(NamedTuple):
    """`at` is the cell of each box, or -1. `paid` is what is settled, and `outlook` adds a guess at the open arrows.

    No box may stand before the `floor`, or in the `bands` of finished groups. None should stand in the `aims`, which
    are the cells that labels point at though their arrows go elsewhere.
    """

    outlook: float
    paid: float
    at: list[int]
    heights: list[float]
    traffic: Traffic
    taken: int = 0
    floor: int = 0
    aims: int = 0
    bands: int = 0
    band: _Band | None = None


def arrangements(grid: Grid, order: list[int], thrift: float, breadth: int) -> list[Arrangement]:
    """The cheapest of each height, best first. `thrift` is what a line of height costs, against arrows."""
    breadth = breadth if grid.links else 1
    beam = [Arrangement(0, 0, [-1] * len(grid.keys), [], Traffic())]
    for turn in range(len(order)):
        checkpoint()
        step = _Step(grid, order[: turn + 1], thrift)
        cheapest: dict[object, Arrangement] = {}
        for each in sorted((after for before in beam for after in step.after(before)), key=attrgetter("outlook")):
            cheapest.setdefault(step.prospects(each), each)
        beam = _varied(cheapest.values(), breadth)
    by_height: dict[int, Arrangement] = {}
    for each in beam:
        by_height.setdefault(len(each.heights), each)
    return list(by_height.values())


def _varied(cheapest_first: Iterable[Arrangement], breadth: int) -> list[Arrangement]:
    rivals, ranked = Counter[int](), list[tuple[float, Arrangement]]()
    for each in cheapest_first:
        ranked.append((each.outlook + _VARIETY * rivals[len(each.heights)] / breadth, each))
        rivals[len(each.heights)] += 1
    return [each for _, each in sorted(ranked, key=itemgetter(0))[:breadth]]


class _Step:
    """The placing of one box. An earlier one is open until all that it leads to are placed, and is then settled."""

    def __init__(self, grid: Grid, order: list[int], thrift: float) -> None:
        """It places the last of the `order`."""
        self._grid, self._thrift, self._box = grid, thrift, order[-1]
        box, placed = self._box, set(order)
        self._links = [link for link in grid.links if link[0] in placed and link[1] in placed]
        self._new_links = [link for link in self._links if box in link[:2]]
        self._pulls = [
            (to if source == box else source, -1 if source == box else 1, grid.least_prices(source, to))
            for source, to, _ in self._new_links
        ]
        self._open = [each for each in reversed(order) if not placed.issuperset(grid.targets[each])]
        self._settled = [each for each in (box, *grid.sources[box]) if placed.issuperset([each, *grid.targets[each]])]
        self._linked = [each for each in order if not placed.issuperset(grid.targets[each] + grid.sources[each])]
        self._twins = [twin for pair in grid.twins if box in pair for twin in pair if twin != box and twin in placed]
        self._members = grid.groups.get(grid.boxes[box].group, [])
        self._ends_a_group = placed.issuperset(self._members)

    def prospects(self, each: Arrangement) -> object:
        """Of arrangements that are alike in this, the dearer has little hope of overtaking."""
        rows = len(each.heights)
        foot = each.taken >> max(0, rows - 2) * self._grid.stride
        return *map(each.at.__getitem__, self._linked), foot, rows, each.bands, each.band and each.band[:4]

    def after(self, before: Arrangement) -> Iterator[Arrangement]:
        cells = sorted(self._cells(before))
        for _, cell, toll, band in cells[: _CELLS_TRIED if self._pulls else 3 * _CELLS_TRIED]:
            yield self._placed(before, cell, toll, band)

    def _cells(self, before: Arrangement) -> Iterator[tuple[float, int, float, _Band | None]]:
        """Each cell that the box may have, after a quick guess at its cost, and with the part of that which is sure."""
        grid, box, at, band = self._grid, self._box, before.at, before.band
        stride, shape, bottom = grid.stride, grid.shapes[box], len(before.heights)
        closed, in_the_way = before.taken | before.bands, before.traffic.passed
        top = max(0, min((at[other] // stride for other, _, _ in self._pulls), default=0) - 1)
        for row in range(bottom if grid.boxes[box].starts else top, bottom + 1):
            for column in range(grid.columns):
                cell = row * stride + column
                if closed & (cells := shape << cell) or cell < before.floor:
                    continue
                toll = MISLEADING * bool(before.aims & cells) + OUT_OF_LINE / 2 * (column not in grid.strips[box])
                if self._members:
                    band = _widened(before.band, column, row, grid.spans[box], cells)
                    # A band stays open at its foot, so that there is always room for the rest of the group.
                    if _block(band.left, band.right, band.top, bottom, stride) & closed & ~band.own:
                        continue
                    toll += OUT_OF_LINE / 2 * (cell < at[self._members[0]])
                for twin in self._twins:
                    toll += OUT_OF_LINE * (at[twin] % stride != column)
                if not box:
                    toll += OUT_OF_LINE * grid.start_too_far(column)
                if not self._pulls:
                    toll += _LOW_BEGINNING * cell / stride
                guess = toll + BLOCKED * bool(in_the_way & cells) + self._thrift * 2 * (row == bottom)
                for other, sign, prices in self._pulls:
                    guess += prices[sign * (cell - at[other])]
                yield guess, cell, toll, band

    def _placed(self, before: Arrangement, cell: int, toll: float, band: _Band | None) -> Arrangement:
        grid, box = self._grid, self._box
        at, cells, row = before.at.copy(), grid.shapes[box] << cell, cell // grid.stride
        at[box], taken, paid = cell, before.taken | cells, before.paid + toll
        heights = before.heights + [0.0] * (row + grid.spans[box] - len(before.heights))
        for each in range(row, row + grid.spans[box]):
            if (more := grid.bulks[box] - heights[each]) > 0:
                heights[each], paid = grid.bulks[box], paid + self._thrift * more
        if before.traffic.passed & cells:
            traffic = grid.tracks.with_links(Traffic(), self._links, at, taken)
        else:
            traffic = grid.tracks.with_links(before.traffic, self._new_links, at, taken)
        bands, aims = before.bands, before.aims
        if band and self._ends_a_group:
            bands, band = bands | _block(*band[:4], grid.stride), None
        for each in self._settled:
            cost, _, its_aims = grid.arrows_from(each, at)
            paid, aims = paid + cost + MISLEADING * (its_aims & taken).bit_count(), aims | its_aims
        outlook = paid + traffic.cost + grid.guess_at(self._open, at, taken | bands | traffic.passed, len(heights))
        floor = cell if grid.boxes[box].starts or not box else before.floor
        return Arrangement(outlook, paid, at, heights, traffic, taken, floor, aims, bands, band)


def _widened(band: _Band | None, column: int, row: int, rows: int, cells: int) -> _Band:
    left, right, top, bottom, own = band or (column, column, row, row, 0)
    return _Band(min(left, column), max(right, column), min(top, row), max(bottom, row + rows - 1), own | cells)


@cache
def _block(left: int, right: int, top: int, bottom: int, stride: int) -> int:
    return sum((2 << right) - (1 << left) << row * stride for row in range(top, bottom + 1))
