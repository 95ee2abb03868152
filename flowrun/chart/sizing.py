"""The widths of the columns that let the type be largest."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cache, partial
from itertools import permutations
from typing import NamedTuple

from flowrun.chart.frames import Framer
from flowrun.chart.geometry import COMFORTABLE_TYPE, LEADING, LEAST_TYPE, TYPE, Point
from flowrun.chart.placement import Placement
from flowrun.chart.stacking import STACK_GAP

_WIDTHS = (*range(72, 240, 6), *range(240, 336, 24), 384, 480)
_STEP, _MEASURES = 6, (200, 180, 168, 156, 144, 132, 120, 108)
# In points of text: a longer figure is not worth cramping for the sake of comfortable type.
_SHORT = 7000


class Sizes(NamedTuple):
    """`boxes` is the width and height that the boxes take, without what lies between them."""

    widths: tuple[float, ...]
    boxes: Point
    scale: float


def is_short(framers: Mapping[str, Framer]) -> bool:
    """The words of choices count again, for the room that their arrows take."""
    cues = sum(len(way.cue) for framer in framers.values() for way in framer.box.ways)
    return sum(framer.length for framer in framers.values()) + cues * TYPE / 2 < _SHORT


def gutters_guessed(placement: Placement, framers: Mapping[str, Framer]) -> Point:
    """The width and the height that arrows and their labels are likely to take."""
    listed = sum(framer.box.listed for framer in framers.values()) / len(framers)
    across = [3 + 14 * listed, *[19 + 4 * listed] * (placement.columns - 1), 3 + 14 * listed]
    down = [14 + 3 * listed] * (placement.rows - 1) + [0]
    for arrow, side in placement.sides.items():
        cell, label = placement.cells[arrow.source], framers[arrow.source].labels[arrow.way]
        if label and side == "bottom":
            down[cell.row] = max(down[cell.row], label.height + 11)
        elif label:
            gutter = cell.column + (side == "right")
            across[gutter] = max(across[gutter], label.width + 15)
    if placement.stacked:
        return sum(across), 0
    tops: dict[str, int] = {}
    for key, cell in placement.cells.items():
        if group := framers[key].box.group:
            tops[group] = min(cell.row, tops.get(group, cell.row))
    return sum(across) + 16 * bool(tops), sum(down) + 1.3 * LEADING * len({*tops.values()})


def sized(
    placement: Placement, framers: Mapping[str, Framer], gutters: Point, room: Point, largest: float, *, finely: bool
) -> Sizes:
    """Type that is ample already grows no further by squeezing words into tall, thin boxes."""
    ample = min(largest, COMFORTABLE_TYPE + 0.3 if is_short(framers) else LEAST_TYPE + 1) / TYPE
    fitted = partial(_fitted, placement, framers, gutters, room, largest, finely=finely)
    tightest = fitted(0)
    eased = (fitted(measure) for measure in _MEASURES[:: 1 if finely else 2] if tightest.scale > ample)
    return next((sizes for sizes in eased if sizes.scale >= ample), tightest)


def _fitted(
    placement: Placement,
    framers: Mapping[str, Framer],
    gutters: Point,
    room: Point,
    largest: float,
    measure: float,
    *,
    finely: bool,
) -> Sizes:
    """All columns wrap at one width. Then, if `finely`, each gives or takes a little for as long as that helps.

    No box is squeezed to less than the `measure`.
    """
    columns: list[list[tuple[Framer, int, int]]] = [[] for _ in range(placement.columns)]
    for key, cell in placement.cells.items():
        columns[cell.column].append((framers[key], cell.row, cell.rows))
    count = placement.rows
    leasts = [max(max(each.narrowest, min(each.shapely, measure)) for each, _, _ in column) for column in columns]

    @cache
    def tried(limits: tuple[float, ...]) -> tuple[float, Sizes]:
        heights, widths, tall = [0.0] * count, [], []
        for limit, least, column in zip(limits, leasts, columns, strict=True):
            limit = max(limit, least)
            frames = [(framer.at(limit), row, rows) for framer, row, rows in column]
            widths.append(max(frame.width for frame, _, _ in frames))
            for frame, row, rows in frames:
                if rows > 1:
                    tall.append((frame.height, row, rows))
                elif frame.height > heights[row]:
                    heights[row] = frame.height
        for height, row, rows in tall:
            heights[row + rows - 1] += max(0, height - sum(heights[row : row + rows]) - 19 * (rows - 1))
        width, height = sum(widths), sum(heights)
        if placement.stacked:
            height = max(sum(heights[row] + STACK_GAP for _, row, _ in column) for column in columns) - STACK_GAP
        across, down = room[0] / (width + gutters[0]), room[1] / (height + gutters[1])
        scale = min(across, down, largest / TYPE)
        # Among equals, the fewest lines.
        return scale + 0.02 * min(down, 3) + 0.01 * min(across, 2), Sizes(tuple(widths), (width, height), scale)

    def uniform(width: float) -> tuple[float, ...]:
        return (width,) * len(columns)

    def is_too_wide(width: int) -> bool:
        across, down = tried(uniform(width))[1].boxes
        scale = room[0] / (across + gutters[0])
        return scale < min(room[1] / (down + gutters[1]), largest / TYPE)

    edge = bisect_left(_WIDTHS, True, key=is_too_wide)
    limits = max(map(uniform, _WIDTHS[max(0, edge - 1) : edge + 1]), key=lambda each: tried(each)[0])
    trades = list(permutations(range(-1, len(columns)), 2))
    while finely:
        finely = False
        for step in (_STEP, 2 * _STEP, 4 * _STEP):
            for gains, loses in trades:
                other = tuple(width + step * ((at == gains) - (at == loses)) for at, width in enumerate(limits))
                even = min(other) >= max(_WIDTHS[0], 0.62 * max(other))
                if even and tried(other)[0] > tried(limits)[0] + 1e-5:
                    limits, finely = other, True
    return tried(limits)[1]
