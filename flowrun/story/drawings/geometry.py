"""Points and rectangles, and finding the ones that are near each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from math import hypot
from typing import Generic, NamedTuple, TypeVar

from flowrun import limits

T = TypeVar("T")
_FARTHEST = 1e9
_FINEST_CELL_BITS = 7


class Point(NamedTuple):
    x: float
    y: float


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def sized(cls, x: float, y: float, width: float, height: float) -> "Rect":
        return cls.spanning(Point(x, y), Point(x + width, y + height))

    @classmethod
    def spanning(cls, one: Point, other: Point) -> "Rect":
        return cls(min(one.x, other.x), min(one.y, other.y), max(one.x, other.x), max(one.y, other.y))

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    @property
    def centre(self) -> Point:
        return self.point_at(0.5, 0.5)

    def point_at(self, across: float, down: float) -> Point:
        return Point(self.left + across * (self.right - self.left), self.top + down * (self.bottom - self.top))

    def nearest_to(self, point: Point) -> Point:
        return Point(min(max(point.x, self.left), self.right), min(max(point.y, self.top), self.bottom))

    def distance_to(self, point: Point) -> float:
        nearest = self.nearest_to(point)
        return hypot(nearest.x - point.x, nearest.y - point.y)

    def holds(self, other: "Rect") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom

    def grown(self, margin: float) -> "Rect":
        return Rect(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)


NOWHERE = Rect(0, 0, 0, 0)


class Segment(NamedTuple):
    start: Point
    end: Point

    def nearest_to(self, point: Point) -> Point:
        (x, y), across, down = self.start, self.end.x - self.start.x, self.end.y - self.start.y
        share = ((point.x - x) * across + (point.y - y) * down) / ((across**2 + down**2) or 1)
        share = min(max(share, 0), 1)
        return Point(x + share * across, y + share * down)


def coordinate(written: object) -> float:
    """A drawing tool shows a shape whose position is missing or absurd, so neither is an error."""
    try:
        number = float(str(written or 0))
    except ValueError:
        return 0
    return number if abs(number) < _FARTHEST else 0


class Grid(Generic[T]):
    """Finds what may cover a point. Each size of rectangle has cells of its own, so that none is in more than four.
    Only the first of a great heap are found: no eye could tell them apart, and the work would grow as their square.
    """

    def __init__(self, items: Iterable[tuple[Rect, T]]) -> None:
        self._scales: defaultdict[tuple[int, int], defaultdict[tuple[int, int], list[T]]]
        self._scales = defaultdict(lambda: defaultdict(list))
        for rect, item in items:
            left, top, right, bottom = map(int, rect)
            across, down = (max(size.bit_length(), _FINEST_CELL_BITS) for size in (right - left, bottom - top))
            for cell in product({left >> across, right >> across}, {top >> down, bottom >> down}):
                self._scales[across, down][cell].append(item)

    def around(self, point: Point) -> Iterator[T]:
        x, y = int(point.x), int(point.y)
        for (across, down), cells in self._scales.items():
            yield from cells.get((x >> across, y >> down), [])[: limits.HEAPED_SHAPES]
