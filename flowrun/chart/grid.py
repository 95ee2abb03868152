"""What the boxes of a figure need of a grid, and what their arrows cost from one cell to another."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from flowrun.analysis.graph import reached
from flowrun.chart.figure import Arrow, Figure
from flowrun.chart.geometry import Side
from flowrun.chart.prices import BLOCKED, WEIGHTS, Prices, Role, least_of, prices_of, sides_of
from flowrun.chart.tracks import Tracks
from flowrun.program.prose import Block

# In lines of text.
_LEAST_ROW, _LEAST_CLASSIC_ROW, _TABLE_ROW, _GUTTER = 5.5, 3.2, 0.7, 1.5


def table_bulk(text: Sequence[Block]) -> float:
    return _TABLE_ROW * sum(len(block.lines) for block in text if block.kind == "table")


class Grid:
    """A cell's number is `row * stride + column`, and a set of cells is the bits of one integer."""

    def __init__(self, figure: Figure, bulks: Sequence[float], columns: int) -> None:
        self.keys, self.boxes = list(figure.boxes), list(figure.boxes.values())
        self.columns, self.stride, self.tracks = columns, 2 * columns, Tracks(2 * columns)
        number = {key: index for index, key in enumerate(self.keys)}
        self.arrows: list[list[Arrow]] = [[] for _ in self.keys]
        for arrow in figure.arrows():
            self.arrows[number[arrow.source]].append(arrow)
        self.targets = [[number[arrow.target] for arrow in arrows] for arrows in self.arrows]
        self.sources: list[list[int]] = [[] for _ in self.keys]
        for box, targets in enumerate(self.targets):
            for to in {*targets} - {box}:
                self.sources[to].append(box)
        self._hanging = self._tree()
        self._roles = [self._roles_from(box, figure.classic) for box in number.values()]
        self.links = [
            (box, to, min(1, WEIGHTS[role]))
            for box, roles in enumerate(self._roles)
            for to, role in roles.items()
            if to != box
        ]
        typical = max(_LEAST_CLASSIC_ROW if figure.classic else _LEAST_ROW, sorted(bulks)[len(bulks) * 2 // 3])
        self.spans = [max(1, int(bulk / typical + 0.3)) for bulk in bulks]
        self.bulks = [_GUTTER + bulk / span for bulk, span in zip(bulks, self.spans, strict=True)]
        self.shapes = [sum(1 << self.stride * row for row in range(span)) for span in self.spans]
        self.groups: dict[str, list[int]] = {}
        for index, its in enumerate(self.boxes):
            if its.group:
                self.groups.setdefault(its.group, []).append(index)
        self.twins = self._twins()
        self.strips = self._strips()
        self._rows = sum(self.spans) + 2
        self._beyond = sum((1 << self.stride) - (1 << columns) << row * self.stride for row in range(self._rows + 4))
        self._sides = [sides_of(box) if box.is_labelled else [] for box in self.boxes]
        self._options = list(map(self._options_of, number.values()))

    def _tree(self) -> list[int]:
        """How many boxes hang from each, itself included."""
        hanging = [1] * len(self.keys)
        for box in reversed(range(len(self.keys))):
            if parents := [source for source in self.sources[box] if source < box]:
                hanging[max(parents)] += hanging[box]
        return hanging

    def order(self, *, short_first: bool) -> list[int]:
        """Each box after its earlier sources, and a branch at a time. A group is gathered where it is first met."""
        waiting = [sum(source < box for source in sources) for box, sources in enumerate(self.sources)]
        ready, order = [box for box, count in enumerate(waiting) if not count][::-1], []
        while ready:
            order.append(box := ready.pop())
            onward = [to for to in dict.fromkeys(self.targets[box]) if to > box]
            for to in sorted(onward, key=self._hanging.__getitem__, reverse=not short_first)[::-1]:
                waiting[to] -= 1
                ready += [to] * (not waiting[to])
        gathered: dict[str | int, list[int]] = {}
        for box in order:
            gathered.setdefault(self.boxes[box].group or box, []).append(box)
        return [box for boxes in gathered.values() for box in boxes]

    def _roles_from(self, box: int, classic: bool) -> dict[int, Role]:
        """Of the arrow to each of its targets. The main path is the one that most hangs from."""
        targets = self.targets[box]
        weights = [(to > box) * self._hanging[to] for to in targets]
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

    def _strips(self) -> list[range]:
        """The columns that each box should keep to. Large parts that no arrow joins share them out by size."""
        parts, seen = list[list[int]](), set[int]()
        for box in range(len(self.keys)):
            if box not in seen:
                parts.append([*reached([box], lambda each: self.targets[each] + self.sources[each])])
                seen.update(parts[-1])
        large = [part for part in parts if len(part) * self.columns >= len(self.keys)]
        edges = [round(self.columns * size / sum(map(len, large))) for size in accumulate(map(len, large))]
        strips = {box: range(*span) for part, span in zip(large, pairwise([0, *edges]), strict=True) for box in part}
        return [strips.get(box, range(self.columns)) for box in range(len(self.keys))]

    def _options_of(self, box: int) -> list[list[tuple[int, Prices]]]:
        """For each way of giving sides to the box's arrows: each arrow's target and prices."""
        its, targets = self.boxes[box], self.targets[box]
        repeats = Counter(targets)

        def lower(index: int) -> int:
            table = table_bulk(its.text)
            return int(self.spans[box] * (table + self.arrows[box][index].way + 1) / (table + len(its.ways) + 1))

        choices: Sequence[Sequence[str]] = self._sides[box] or [["row" if its.listed else "anywhere"] * len(targets)]
        return [
            [
                (to, prices_of(side, self._roles[box][to], self.stride, self._rows, lower(index)))
                for index, (to, side) in enumerate(zip(targets, sides, strict=True))
                if not its.listed or (to != box and (repeats[to] == 1 or targets.index(to) == index))
            ]
            for sides in choices
        ]

    def least_prices(self, source: int, to: int) -> list[float]:
        """Of the arrow between two boxes, by whichever side is best."""
        return least_of(*(prices for option in self._options[source] for its, prices in option if its == to))

    def arrows_from(self, box: int, at: list[int]) -> tuple[float, tuple[Side, ...], int]:
        """Their cost, the sides that they leave by if they are labelled, and the cells that those labels miss."""
        origin, costs = at[box], []
        for option in self._options[box]:
            cost = 0.0
            for to, prices in option:
                cost += prices.all[at[to] - origin]
            costs.append(cost)
        if not (choices := self._sides[box]):
            return costs[0], (), 0
        # A label on the side that faces a source sends that one's arrow round.
        for source in self.sources[box]:
            if at[source] >= 0 and abs(across := at[source] - origin) < self.columns:
                facing = "left" if across < 0 else "right"
                costs = [cost + BLOCKED * (facing in sides) for cost, sides in zip(costs, choices, strict=True)]
        sides, aims = choices[costs.index(least := min(costs))], 0
        for side, to in zip(sides, self.targets[box], strict=True):
            ahead = origin + (self.stride * self.spans[box] if side == "bottom" else 1 if side == "right" else -1)
            if ahead >= 0 and ahead != at[to]:
                aims |= 1 << ahead
        return least, sides, aims

    def guess_at(self, boxes: list[int], at: list[int], closed: int, rows: int) -> float:
        """The cost of the arrows from some boxes, if each target that has no cell yet took the best that is free."""
        at, total, closed = at.copy(), 0.0, closed | self._beyond
        for box in boxes:
            origin, least, best = at[box], 1e9, (closed, list[tuple[int, int]]())
            for option in self._options[box]:
                cost, used, guesses = 0.0, closed, []
                for to, prices in option:
                    if (cell := at[to]) < 0:
                        for step in prices.nearest:
                            if (cell := origin + step) >= 0 and not used >> cell & 1:
                                break
                        else:
                            cell = rows * self.stride + origin % self.stride
                        used |= 1 << cell
                        guesses.append((to, cell))
                    cost += prices.all[cell - origin]
                if cost < least:
                    least, best = cost, (used, guesses)
            total, closed = total + least, best[0]
            for to, cell in best[1]:
                at[to] = cell
        return total

    def start_too_far(self, column: int) -> int:
        """A block is looked for where a page begins, and a pill anywhere up to the middle."""
        return max(0, column - (0 if self.boxes[0].banner else (self.columns - 1) // 2))

    def disorder(self, at: list[int]) -> float:
        """Twins out of line, parts that interlock, groups not entered at their top left, and a start far over."""
        count = sum((at[one] - at[other]) % self.stride != 0 for one, other in self.twins)
        askew = sum(any(at[box] < at[first] for box in others) for first, *others in self.groups.values())
        astray = sum(cell % self.stride not in strip for cell, strip in zip(at, self.strips, strict=True))
        return count + (askew + astray) / 2 + self.start_too_far(at[0] % self.stride)
