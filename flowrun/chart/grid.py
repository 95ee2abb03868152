"""Boxes in the cells of a grid, and what an arrangement of them costs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_

from flowrun.chart.figure import Arrow, Figure
from flowrun.chart.geometry import Side
from flowrun.chart.prices import WEIGHTS, Role, prices_of, sides_of
from flowrun.chart.tracks import Tracks
from flowrun.program.prose import Block

_BLOCKED, _CROSSING, _MISLEADING, _OUT_OF_LINE, _FORBIDDEN = 2.0, 3.0, 3.0, 3.0, 40.0
# In lines of text.
_LEAST_ROW, _LEAST_CLASSIC_ROW, _TABLE_ROW = 5.5, 3.2, 0.7


def table_bulk(text: Sequence[Block]) -> float:
    return _TABLE_ROW * sum(len(block.lines) for block in text if block.kind == "table")


class Grid:
    """A cell's number is `row * stride + column`, and a set of cells is the bits of one integer."""

    def __init__(self, figure: Figure, bulks: Sequence[float], columns: int, thrift: float, *, tucked: bool) -> None:
        self.keys, self.boxes = list(figure.boxes), list(figure.boxes.values())
        self.columns, self.stride, self.thrift = columns, 2 * columns, thrift
        number = {key: index for index, key in enumerate(self.keys)}
        self.arrows: list[list[Arrow]] = [[] for _ in self.keys]
        for arrow in figure.arrows():
            self.arrows[number[arrow.source]].append(arrow)
        self.targets = [[number[arrow.target] for arrow in arrows] for arrows in self.arrows]
        self.sources: list[list[int]] = [[] for _ in self.keys]
        for box, targets in enumerate(self.targets):
            for to in {*targets} - {box}:
                self.sources[to].append(box)
        self.below = self._tree()
        self.roles = [self._roles(box, figure.classic) for box in number.values()]
        self.links = [
            (box, to, min(1, WEIGHTS[role]))
            for box, roles in enumerate(self.roles)
            for to, role in roles.items()
            if to != box
        ]
        typical = max(_LEAST_CLASSIC_ROW if figure.classic else _LEAST_ROW, sorted(bulks)[len(bulks) * 2 // 3])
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
        self.rows = sum(self.spans) + 1
        self.sides = [sides_of(box) if box.is_labelled else [] for box in self.boxes]
        self.affected = [
            {box, *self.sources[box], *(to for to in self.targets[box] if self.sides[to])} for box in number.values()
        ]
        self.options = list(map(self._options, range(len(self.keys))))
        self._tracks = Tracks(self.stride)
        self.at = self._first_guess(tucked)

    def _tree(self) -> list[list[int]]:
        """What hangs from each box, itself included."""
        below = [[box] for box in range(len(self.keys))]
        for box in reversed(range(len(self.keys))):
            if parents := [source for source in self.sources[box] if source < box]:
                below[max(parents)] += below[box]
        return below

    def _roles(self, box: int, classic: bool) -> dict[int, Role]:
        """Of the arrow to each of its targets. The main path is the one that most hangs from."""
        targets = self.targets[box]
        weights = [(to > box) * len(self.below[to]) for to in targets]
        main = targets[weights.index(max(weights))] if max(weights, default=0) > (len(targets) > 1) else None

        def role(to: int) -> Role:
            if to <= box:
                return "back"
            if classic and len(self.sources[to]) > 2 and box != max(each for each in self.sources[to] if each < to):
                return "shared"
            return "main" if to == main else "branch"

        return {to: role(to) for to in targets}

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
        repeats = Counter(targets)

        def lower(index: int) -> int:
            table = table_bulk(its.text)
            return int(self.spans[box] * (table + self.arrows[box][index].way + 1) / (table + len(its.ways) + 1))

        choices: Sequence[Sequence[str]] = self.sides[box] or [["row" if its.listed else "anywhere"] * len(targets)]
        return [
            [
                (to, prices_of(side, self.roles[box][to], self.stride, self.rows, lower(index)))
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

    def own_cost(self, box: int) -> tuple[float, int]:
        """With the cells that its labels point at, though their arrows go elsewhere. Those had better be empty."""
        if not self.sides[box]:
            return self._option_costs(box)[0], 0
        costs, at, aims = self._option_costs(box), self.at, 0
        least = min(costs)
        for side, to in zip(self.sides[box][costs.index(least)], self.targets[box], strict=True):
            ahead = at[box] + (self.stride * self.spans[box] if side == "bottom" else 1 if side == "right" else -1)
            if ahead >= 0 and ahead != at[to]:
                aims |= 1 << ahead
        return least, aims

    def best_sides(self, box: int) -> tuple[Side, ...]:
        costs = self._option_costs(box)
        return self.sides[box][costs.index(min(costs))] if self.sides[box] else ()

    def _option_costs(self, box: int) -> list[float]:
        at, costs = self.at, []
        origin = at[box]
        for option in self.options[box]:
            cost = 0.0
            for to, prices in option:
                cost += prices[at[to] - origin]
            costs.append(cost)
        # A label on the side that faces a source sends that one's arrow round.
        for source in self.sources[box] if self.sides[box] else ():
            if abs(across := at[source] - origin) < self.columns:
                facing = "left" if across < 0 else "right"
                costs = [
                    cost + _BLOCKED * (facing in sides) for cost, sides in zip(costs, self.sides[box], strict=True)
                ]
        return costs

    def shared_cost(self, taken: int, aims: Iterable[int]) -> float:
        """What depends on all the boxes: height, arrows that meet boxes or each other, and the rules of groups."""
        at, stride = self.at, self.stride
        blocked, crossings = self._tracks.troubles([(at[box], at[to], weight) for box, to, weight in self.links], taken)
        cost = _BLOCKED * blocked + _CROSSING * crossings + _MISLEADING * (reduce(or_, aims) & taken).bit_count()
        rows = 0
        for box in self.by_bulk:
            if fresh := ((1 << self.spans[box]) - 1) << at[box] // stride & ~rows:
                rows |= fresh
                cost += self.thrift * (1.5 + self.bulks[box]) * fresh.bit_count()
        return cost + _OUT_OF_LINE * self.disorder() + _FORBIDDEN * self.breaches(taken)

    def disorder(self) -> float:
        """Twins out of line, groups that are not entered at their top left, and a start too far to the right."""
        at, stride = self.at, self.stride
        count: float = sum((at[one] - at[other]) % stride != 0 for one, other in self.twins)
        for first, *others in self.groups.values():
            count += 0.5 * any(at[box] < at[first] for box in others)
        # A block is looked for where a page begins, and a pill anywhere up to the middle.
        return count + max(0, at[0] % stride - (0 if self.boxes[0].banner else (self.columns - 1) // 2))

    def breaches(self, taken: int) -> int:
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


@cache
def _block(left: int, top: int, right: int, bottom: int, stride: int) -> int:
    return sum((2 << right) - (1 << left) << row * stride for row in range(top, bottom + 1))
