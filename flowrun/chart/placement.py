"""A cell of a grid for each box, found by annealing.

Only the figure's structure is looked at, never its words, so rewording a box moves nothing.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log
from random import Random
from typing import NamedTuple

from flowrun.chart.figure import Arrow, Box, Figure
from flowrun.chart.geometry import Side
from flowrun.program.prose import REASON, Block

# The sides that labelled arrows may leave by. Read from left to right, the choices keep their order.
_SIDES: dict[int, list[tuple[Side, ...]]] = {
    1: [("bottom",), ("right",), ("left",)],
    2: [("bottom", "right"), ("left", "bottom"), ("left", "right")],
    3: [("left", "bottom", "right")],
}
_BEND, _BLOCKED, _CROSSING, _FORBIDDEN = 0.7, 2.0, 3.0, 40.0
_MAIN_PATH, _RETURN, _OUT_OF_LINE = 1.5, 0.55, 3.0
_LEAST_ROW, _TABLE_ROW = 5.5, 0.7
_HOT, _COLD = 1.6, 0.12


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
    grid = _Grid(figure, bulks, columns, thrift, tucked=seed % 2 == 1)
    grid.anneal(moves, Random(seed))
    return grid.placement()


def bulk_of(box: Box) -> float:
    """A guess at the height of a box, in lines, from its structure alone."""
    if box.shape == "start":
        return 1
    blocks = [block for text in (box.text, *(way.text for way in box.ways)) for block in text]
    cells = (cell for block in blocks if block.kind != "table" for line in block.lines for cell in line)
    orders = sum(bool(span.style & REASON) for cell in cells for span in cell)
    rows = box.listed * sum(1 + way.steps for way in box.ways)
    return 2.5 + 0.7 * orders + _TABLE_ROW * _table_rows(blocks) + bool(box.banner) + rows


def _table_rows(text: Sequence[Block]) -> int:
    return sum(len(block.lines) for block in text if block.kind == "table")


def _price(side: str, back: bool, main: bool, across: int, down: int) -> float:
    """The cost of an arrow that leaves by a side, or from a "row", or "anywhere", for a box that far away."""
    if side == "anywhere":
        return min(
            _price(each, back, main, across, down) + 0.2 * (each != "bottom") for each in ("bottom", "left", "right")
        )
    outward = -across if side == "left" else abs(across) if side == "row" else across
    if side == "bottom":
        bends = (0 if across == 0 else 1.6) if down > 0 else 4
    elif side == "row":
        bends = (0.6 if down == 0 else 1) if across else 1.3
    else:
        bends = (0 if down == 0 else 1) if outward > 0 else 4 if outward == 0 else 9
    cost = abs(across) + abs(down) + _BEND * bends
    if back:
        return _RETURN * cost
    against = 3.5 - down if down < 0 else 0.5 + 1.2 * main if down == 0 and across < 0 else 0
    return cost + against


@cache
def _prices(side: str, back: bool, main: bool, stride: int, rows: int, lower: int) -> list[float]:
    """By the difference of two cells' numbers, where a negative one counts from the end.

    From a tall box, the arrow may start some rows `lower` than the box's own cell.
    """
    prices = [0.0] * (2 * stride * (rows + 1))
    for down in range(-rows, rows + 1):
        for across in range(1 - stride // 2, stride // 2):
            sideways = 0.5 * (across != 0 and side != "row")
            price = _price(side, back, main, across, down - lower)
            prices[down * stride + across] = _MAIN_PATH * price + sideways if main else price
    return prices


class _Grid:
    """A cell's number is `row * stride + column`, and a set of cells is the bits of one integer."""

    def __init__(self, figure: Figure, bulks: Sequence[float], columns: int, thrift: float, *, tucked: bool) -> None:
        self.keys, self.boxes = list(figure.boxes), list(figure.boxes.values())
        self.columns, self.stride, self.thrift = columns, 2 * columns, thrift
        number = {key: index for index, key in enumerate(self.keys)}
        self.arrows: list[list[Arrow]] = [[] for _ in self.keys]
        for arrow in figure.arrows():
            self.arrows[number[arrow.source]].append(arrow)
        self.targets = [[number[arrow.target] for arrow in arrows] for arrows in self.arrows]
        self.links = [(box, to) for box, targets in enumerate(self.targets) for to in {*targets} - {box}]
        self.sources: list[list[int]] = [[] for _ in self.keys]
        for box, to in self.links:
            self.sources[to].append(box)
        typical = max(_LEAST_ROW, sorted(bulks)[len(bulks) * 2 // 3])
        self.spans = [max(1, int(bulk / typical + 0.3)) for bulk in bulks]
        self.bulks = [bulk / span for bulk, span in zip(bulks, self.spans, strict=True)]
        self.by_bulk = sorted(range(len(self.keys)), key=lambda box: -self.bulks[box])
        self.shapes = [sum(1 << self.stride * row for row in range(span)) for span in self.spans]
        self.groups: dict[str, list[int]] = {}
        for index, its in enumerate(self.boxes):
            if its.group:
                self.groups.setdefault(its.group, []).append(index)
        self.row_starts = [index for index, box in enumerate(self.boxes) if box.starts and index]
        self.twins = self._twins()
        self.alike = [[box] for box in range(len(self.keys))]
        for earlier, later in self.twins:
            self.alike[later] = self.alike[earlier]
            self.alike[earlier].append(later)
        self.below = self._tree()
        self.rows = sum(self.spans) + 1
        self.options = list(map(self._options, range(len(self.keys))))
        self._tracks: dict[tuple[int, int], tuple[int, int, int]] = {}
        self.at = self._first_guess(tucked)

    def _tree(self) -> list[list[int]]:
        """What hangs from each box, itself included."""
        below = [[box] for box in range(len(self.keys))]
        for box in reversed(range(len(self.keys))):
            if parents := [source for source in self.sources[box] if source < box]:
                below[max(parents)] += below[box]
        return below

    def _twins(self) -> list[tuple[int, int]]:
        """Boxes that play the same part in groups of the same build."""
        latest: dict[tuple[str, ...], list[int]] = {}
        twins: list[tuple[int, int]] = []
        for members in self.groups.values():
            build = tuple(self.boxes[box].shape for box in members)
            twins += zip(latest.get(build, ()), members, strict=False)
            latest[build] = members
        return twins

    def _options(self, box: int) -> list[list[tuple[int, list[float]]]]:
        """For each way of giving sides to the box's arrows: each arrow's target and prices."""
        its, targets = self.boxes[box], self.targets[box]
        weights = [(to > box) * len(self.below[to]) for to in targets]
        main = targets[weights.index(max(weights))] if max(weights, default=0) > (len(targets) > 1) else None
        repeats = Counter(targets)

        def lower(index: int) -> int:
            table = _TABLE_ROW * _table_rows(its.text)
            return int(self.spans[box] * (table + self.arrows[box][index].way + 1) / (table + len(its.ways) + 1))

        choices = (
            _SIDES[len(targets)]
            if self.boxes[box].is_labelled
            else [["row" if its.listed else "anywhere"] * len(targets)]
        )
        return [
            [
                (to, _prices(side, to <= box, to == main, self.stride, self.rows, lower(index)))
                for index, (to, side) in enumerate(zip(targets, sides, strict=True))
                if not its.listed or (to != box and (repeats[to] == 1 or targets.index(to) == index))
            ]
            for sides in choices
        ]

    def _first_guess(self, tucked: bool) -> list[int]:
        """Each box in turn takes the best free cell. Each group fills rows of its own, or if `tucked` the first stands
        beside the start, where annealing would seldom take it.
        """
        stride, at, taken, floor, left = self.stride, [-1] * len(self.keys), 0, 0, 0
        order = dict.fromkeys(each for box, its in enumerate(self.boxes) for each in self.groups.get(its.group, [box]))
        group = self.boxes[0].group
        for box in order:
            its, bottom = self.boxes[box], -(-taken.bit_length() // stride)
            if its.group != group or its.starts:
                left = int(tucked and box == 1 and bool(its.group) and not (group or its.starts) and self.columns > 2)
                group, floor = its.group, 0 if left else bottom
            free = [
                cell
                for row in range(max(floor, bottom - 4), bottom + 1)
                for cell in range(row * stride + left, row * stride + (1 if its.starts else self.columns))
                if not taken & self.shapes[box] << cell
            ]
            if group or not taken or not self.links:
                at[box] = free[0 if group or taken or self.thrift >= 0.3 else (len(free) - 1) // 2]
            else:
                at[box] = min(
                    (self._pull(box, cell, at) + 3 * self.thrift * (cell >= bottom * stride), cell) for cell in free
                )[1]
            taken |= self.shapes[box] << at[box]
        return at

    def _pull(self, box: int, cell: int, at: list[int]) -> float:
        """The cost of the arrows to a box in that cell, from those that have their cells."""
        return sum(
            min(prices[cell - at[source]] for option in self.options[source] for to, prices in option if to == box)
            for source in self.sources[box]
            if at[source] >= 0
        )

    def _own_cost(self, box: int) -> float:
        at, least = self.at, 1e9
        origin = at[box]
        for option in self.options[box]:
            cost = 0.0
            for to, prices in option:
                cost += prices[at[to] - origin]
            if cost < least:
                least = cost
        return least

    def _track(self, origin: int, goal: int) -> tuple[int, int, int]:
        """The cells that an arrow passes if it goes across and then along: those across, those along, and all."""
        corner = origin - origin % self.stride + goal % self.stride
        across = sum(1 << cell for cell in range(min(origin, corner) + 1, max(origin, corner)))
        along = sum(1 << cell for cell in range(min(corner, goal) + self.stride, max(corner, goal), self.stride))
        self._tracks[origin, goal] = track = across, along, across | along | (corner not in (origin, goal)) << corner
        return track

    def _shared_cost(self, taken: int) -> float:
        """What depends on all the boxes: height, arrows that meet boxes or each other, and the rules of groups."""
        at, stride, tracks = self.at, self.stride, self._tracks
        cost, across, along = 0.0, 0, 0
        for box, to in self.links:
            ends = at[box], at[to]
            its_across, its_along, passed = tracks.get(ends) or self._track(*ends)
            if passed & taken:
                cost += _BLOCKED if to > box else _BLOCKED * _RETURN
            else:
                across |= its_across
                along |= its_along
        rows = 0
        for box in self.by_bulk:
            if fresh := ((1 << self.spans[box]) - 1) << at[box] // stride & ~rows:
                rows |= fresh
                cost += self.thrift * (1.5 + self.bulks[box]) * fresh.bit_count()
        cost += _CROSSING * (across & along).bit_count()
        return cost + _OUT_OF_LINE * self._disorder() + _FORBIDDEN * self._breaches(taken)

    def _disorder(self) -> float:
        """Twins out of line, groups that are not entered at their top left, and a start too far to the right."""
        at, stride = self.at, self.stride
        count: float = sum((at[one] - at[other]) % stride != 0 for one, other in self.twins)
        for first, *others in self.groups.values():
            count += 0.5 * any(at[box] < at[first] for box in others)
        # A block is looked for where a page begins, and a pill anywhere up to the middle.
        return count + max(0, at[0] % stride - (0 if self.boxes[0].banner else (self.columns - 1) // 2))

    def _breaches(self, taken: int) -> int:
        at, stride = self.at, self.stride
        count, banded = 0, 0
        for members in self.groups.values():
            own = 0
            for box in members:
                own |= self.shapes[box] << at[box]
            columns = [at[box] % stride for box in members]
            top, bottom = ((own & -own).bit_length() - 1) // stride, (own.bit_length() - 1) // stride
            band = _block(min(columns), top, max(columns), bottom, stride)
            count += (band & (taken & ~own | banded)).bit_count()
            banded |= band
        for box in self.row_starts:
            count += at[box] - at[box] % stride <= max(at[:box]) or min(at[box:]) < at[box]
        return count + (min(at) < at[0])

    def _move(self, random: Random, occupant: dict[int, int]) -> dict[int, int]:
        """New cells for some boxes."""
        at, stride, chance = self.at, self.stride, random.random()
        box = int(random.random() * len(at))
        step = (1, -1, stride, -stride, stride + 1, stride - 1, 1 - stride, -1 - stride)[int(random.random() * 8)]
        if chance < 0.06:
            shift = stride if chance < 0.02 else -stride
            return {each: cell + shift for each, cell in enumerate(at) if cell >= at[box] - at[box] % stride}
        if chance < 0.12 and (group := self.boxes[box].group):
            return {each: at[each] + step for each in self.groups[group]}
        if chance < 0.22:
            return {each: at[each] + step for each in self.below[box]}
        neighbours = self.sources[box] + self.targets[box]
        cell = at[neighbours[int(random.random() * len(neighbours))] if neighbours and chance < 0.7 else box] + step
        if chance < 0.32:
            return {each: at[each] + cell - at[box] for each in self.below[box]}
        if (other := occupant.get(cell, box)) == box:
            return {box: cell}
        if chance % 0.1 < 0.03:
            return {box: cell} | {each: at[each] + step for each in self.below[other] if each != box}
        return {box: cell, other: at[box]}

    def anneal(self, moves: int, random: Random) -> None:
        at, shapes, stride = self.at, self.shapes, self.stride
        last = (self.rows - max(self.spans)) * stride + self.columns
        taken = sum(shape << cell for shape, cell in zip(shapes, at, strict=True))
        occupant = {cell: box for box, cell in enumerate(at)}
        own, shared = list(map(self._own_cost, range(len(at)))), self._shared_cost(taken)
        best, best_at = sum(own) + shared, at.copy()
        for turn in range(moves if self.links else 0):
            move = self._move(random, occupant)
            if self.twins and turn % 2:
                move = {
                    twin: at[twin] + cell - at[box] for box, cell in move.items() for twin in self.alike[box]
                } | move
            after = taken
            for box in move:
                after ^= shapes[box] << at[box]
            for box, cell in move.items():
                if not 0 <= cell < last or cell % stride >= self.columns or after & shapes[box] << cell:
                    break
                after |= shapes[box] << cell
            else:
                allowed = -_HOT * (_COLD / _HOT) ** (turn / moves) * log(1 - random.random())
                before = {box: at[box] for box in move}
                for box, cell in move.items():
                    at[box] = cell
                costs = {each: 0.0 for box in move for each in (box, *self.sources[box])}
                for box in costs:
                    costs[box] = self._own_cost(box)
                    allowed -= costs[box] - own[box]
                # The shared cost is slow to find, and seldom falls by much.
                if allowed > -3 - 6 * self.thrift and (cost := self._shared_cost(after)) - shared <= allowed:
                    taken, shared, occupant = after, cost, {cell: box for box, cell in enumerate(at)}
                    for box, cost in costs.items():
                        own[box] = cost
                    if sum(own) + shared < best - 1e-6 and not self._breaches(taken):
                        best, best_at = sum(own) + shared, at.copy()
                else:
                    for box, cell in before.items():
                        at[box] = cell
        self.at, self.cost = best_at, best

    def placement(self) -> Placement:
        """Without the rows and columns that stayed empty."""
        at, stride = self.at, self.stride
        columns = sorted({cell % stride for cell in at})
        rows = sorted({cell // stride + row for cell, span in zip(at, self.spans, strict=True) for row in range(span)})
        cells = {
            key: Cell(columns.index(cell % stride), rows.index(cell // stride), span)
            for key, cell, span in zip(self.keys, at, self.spans, strict=True)
        }
        sides: dict[Arrow, Side] = {}
        for box, arrows in enumerate(self.arrows):
            if self.boxes[box].is_labelled:
                costs = [sum(prices[at[to] - at[box]] for to, prices in option) for option in self.options[box]]
                sides.update(zip(arrows, _SIDES[len(arrows)][costs.index(min(costs))], strict=True))
        return Placement(cells, sides, sum(map(self._own_cost, range(len(at)))), self._disorder())


@cache
def _block(left: int, top: int, right: int, bottom: int, stride: int) -> int:
    return sum((2 << right) - (1 << left) << row * stride for row in range(top, bottom + 1))
