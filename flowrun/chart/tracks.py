"""A quick guess at where arrows will run between the cells of a grid, and so at how many will cross.

A cell's number is `row * stride + column`. A spot is a cell or a piece of gutter, on a grid that is twice as fine.
A set of cells or of spots is the bits of one integer.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TypeAlias

from flowrun.chart.prices import BLOCKED, CROSSING

# A box, one that it leads to, and how much the arrow matters.
Link: TypeAlias = tuple[int, int, float]
# An arrow that would cross more goes round the edge of the page.
_MOST_CROSSED = 2


class _Course(NamedTuple):
    across: int
    along: int


_ROUND_THE_EDGE = _Course(0, 0)


class Traffic(NamedTuple):
    """The spots that arrows cover on each axis, the cells that they pass straight through, and what that costs."""

    across: int = 0
    along: int = 0
    passed: int = 0
    cost: float = 0


class Tracks:
    def __init__(self, stride: int) -> None:
        self._stride, self._fine = stride, stride + 1
        self._known: dict[tuple[int, int], tuple[int, _Course, list[_Course]]] = {}

    def with_links(self, before: Traffic, links: Iterable[Link], at: list[int], taken: int) -> Traffic:
        """A link that boxes are in the way of pays for that by its weight, and takes the gutter that crosses least."""
        across, along, passed, cost = before
        for source, to, weight in links:
            cells, course, detours = self._known.get((at[source], at[to])) or self._learned(at[source], at[to])
            if cells & taken:
                cost, crossings, course = cost + BLOCKED * weight, _MOST_CROSSED, _ROUND_THE_EDGE
                for detour in detours:
                    if (count := (detour[0] & along | detour[1] & across).bit_count()) < crossings:
                        crossings, course = count, detour
            else:
                passed, crossings = passed | cells, (course[0] & along | course[1] & across).bit_count()
            across, along, cost = across | course[0], along | course[1], cost + CROSSING * crossings
        return Traffic(across, along, passed, cost)

    def _learned(self, origin: int, goal: int) -> tuple[int, _Course, list[_Course]]:
        """The cells that an arrow passes if it goes across and then along, that course, and those through gutters."""
        stride = self._stride
        (row, column), (to_row, to_column) = divmod(origin, stride), divmod(goal, stride)
        corner = row * stride + to_column
        passed = (_between(origin, corner, 1) | _between(corner, goal, stride) | 1 << corner) & ~(
            1 << origin | 1 << goal
        )
        x, y, to_x, to_y = (2 * each + 1 for each in (column, row, to_column, to_row))
        right, down = (1 if to_x > x else -1), (1 if to_y > y else -1)
        if x == to_x:
            detours = [self._course(x + side, x + side, y, y, to_y) for side in (1, -1)]
        elif y == to_y:
            detours = [self._course(x, to_x, y + side, y, y) for side in (1, -1)]
        else:
            detours = [
                self._course(x, to_x - right, y + down, y + down, to_y),
                self._course(to_x, x + right, to_y - down, y, to_y - down),
            ]
        self._known[origin, goal] = known = passed, self._course(x, to_x, y, y, to_y), detours
        return known

    def _course(self, x: int, to_x: int, level: int, y: int, to_y: int) -> _Course:
        """Across at a level, and along at `to_x`."""
        fine = self._fine
        return _Course(
            _between(level * fine + x, level * fine + to_x, 1), _between(y * fine + to_x, to_y * fine + to_x, fine)
        )


def _between(one: int, other: int, step: int) -> int:
    return _comb(max(0, abs(one - other) // step - 1), step) << min(one, other) + step


@cache
def _comb(teeth: int, step: int) -> int:
    return sum(1 << tooth * step for tooth in range(teeth))
