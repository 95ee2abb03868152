"""An arrow's route, near enough to draw.io's own to tell what stands beside it and what touches it."""

from itertools import pairwise
from typing import NamedTuple

from flowrun.story.drawings.geometry import Point, Rect


class End(NamedTuple):
    """A shape, or a loose point as a shape of no size. `port` is where on it the arrow is pinned, if anywhere."""

    rect: Rect
    port: Point | None = None

    @property
    def aim(self) -> Point:
        return self.port or self.rect.centre

    def is_sideways(self, towards: Point) -> bool | None:
        """Whether the arrow leaves by the left or the right. None where it is free to go either way."""
        left, top, right, bottom = self.rect
        if self.port:
            return min(self.port.x - left, right - self.port.x) < min(self.port.y - top, bottom - self.port.y)
        return True if top <= towards.y <= bottom else False if left <= towards.x <= right else None


def straight(start: End, bends: list[Point], end: End) -> tuple[Point, ...]:
    return _trimmed(start, [start.aim, *bends, end.aim], end)


def squared(start: End, bends: list[Point], end: End) -> tuple[Point, ...]:
    first, last = start.aim, end.aim
    leaves, arrives = start.is_sideways((*bends, last)[0]), end.is_sideways((first, *bends)[-1])
    if not bends and leaves is not None and leaves == arrives:
        middle = Rect.spanning(start.rect.nearest_to(last), end.rect.nearest_to(first)).centre
        bends = [Point(middle.x, first.y) if leaves else Point(first.x, middle.y)]
    sideways = leaves if leaves is not None else not (arrives and not bends)
    points = [first]
    for here, there in pairwise([first, *bends, last]):
        if there is last and bends and arrives is not None:
            sideways = not arrives
        if here.x != there.x and here.y != there.y:
            points.append(Point(there.x, here.y) if sideways else Point(here.x, there.y))
        else:
            sideways = here.x == there.x
        points.append(there)
    return _trimmed(start, points, end)


def _trimmed(start: End, points: list[Point], end: End) -> tuple[Point, ...]:
    """From edge to edge, where the points run from centre to centre."""
    return start.port or start.rect.nearest_to(points[1]), *points[1:-1], end.port or end.rect.nearest_to(points[-2])
