"""A quick guess at where arrows will run between the cells of a grid, and so at how many will cross.

A cell's number is `row * stride + column`. A spot is a cell or a piece of gutter, on a grid that is twice as fine.
A set of cells or of spots is the bits of one integer.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

# An arrow that would cross more goes round the edge of the page.
_MOST_CROSSED = 2


class _Course(NamedTuple):
    across: int
    along: int


class Tracks:
    def __init__(self, stride: int) -> None:
        self._stride, self._fine = stride, stride + 1
        self._known: dict[tuple[int, int], tuple[int, _Course, list[_Course]]] = {}

    def troubles(self, links: Iterable[tuple[int, int, float]], taken: int) -> tuple[float, int]:
        """The weight of the links that boxes are in the way of, and the number of crossings."""
        across = along = 0
        weight, blocked = 0.0, []
        for origin, goal, its_weight in links:
            passed, direct, detours = self._known.get((origin, goal)) or self._learned(origin, goal)
            if passed & taken:
                weight += its_weight
                blocked.append(detours)
            else:
                across |= direct[0]
                along |= direct[1]
        crossings = (across & along).bit_count()
        for detours in blocked:
            least, best = _MOST_CROSSED, (0, 0)
            for detour in detours:
                if (count := (detour[0] & along | detour[1] & across).bit_count()) < least:
                    least, best = count, detour
            crossings, across, along = crossings + least, across | best[0], along | best[1]
        return weight, crossings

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
