"""The measures that all stages share. A chart is laid out in type of one size, and scaled to its page at the end."""

from typing import Literal, NamedTuple, TypeAlias

ACROSS, ALONG = 0, 1
TYPE = 10
LEAST_TYPE, COMFORTABLE_TYPE, MOST_TYPE = 9, 11, 14
# Between parallel arrows. Lines of text are two of these apart, so that the middle of any row meets a track.
PITCH = 5.7
LEADING = 2 * PITCH
BASELINE = 0.5 * LEADING + 0.32 * TYPE
# Between a box and an arrow that passes it: room for an arrowhead and a corner.
CLEARANCE = 8.5
TYPICAL_WIDTH = 168

Point: TypeAlias = tuple[float, float]
Side: TypeAlias = Literal["left", "bottom", "right"]


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def moved(self, across: float, down: float) -> "Rect":
        return Rect(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def grown(self, margin: float) -> "Rect":
        return Rect(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def faces(self, other: "Rect", axis: int, margin: float) -> bool:
        """Whether the two would come within the margin of each other if one slid along that axis."""
        return self[1 - axis] < other[3 - axis] + margin and other[1 - axis] < self[3 - axis] + margin


def between(one: Point, other: Point) -> Rect:
    return Rect(min(one[0], other[0]), min(one[1], other[1]), max(one[0], other[0]), max(one[1], other[1]))


def bounds(rects: list[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))
