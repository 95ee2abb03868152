"""The page's diagram: the flowchart, and where each passage stands in it. `Diagram` in templates/page/types.d.ts."""

import gzip
from base64 import b64encode
from collections.abc import Iterator
from itertools import pairwise, starmap
from math import sqrt
from typing import Any

from flowrun import limits
from flowrun.chart.cutting import area_of
from flowrun.chart.drawing import draw
from flowrun.chart.figure import Figure
from flowrun.chart.folding import figure_of
from flowrun.chart.geometry import Rect
from flowrun.chart.layout import laid_out
from flowrun.chart.pen import Canvas, Pen
from flowrun.chart.spacing import Drawing
from flowrun.export.grid import grid
from flowrun.paper.look import Look
from flowrun.program.model import Program
from flowrun.sheet.copy import Copy, respelled
from flowrun.text import visible

_FEWEST_PASSAGES = 4
_PASSAGES_TO_A_BOX = 3
# A denser web takes minutes to route, and could not be followed by eye.
_FEW_WAYS, _WAYS_TO_A_BOX = 100, 2
# A screen has no edge to fit, so the chart gets this much more room than it needs, and is laid out in haste.
_ROOM, _EFFORT = 2.5, 0.1
_CELL_WIDTH, _CELL_HEIGHT = 124, 64
_BOX_WIDTH, _BOX_HEIGHT = 104, 22


def diagram_data(program: Program, copy: Copy, look: Look) -> dict[str, Any] | None:
    """A flow with too many boxes or arrows for one chart gets a plain grid of its passages, which the page draws."""
    if len(program.places) < _FEWEST_PASSAGES:
        return None
    numbers = {name: number for number, name in enumerate(program.story.passages)}
    if len(program.places) <= limits.BOXES_ON_A_PAGE * _PASSAGES_TO_A_BOX:
        figure = figure_of(respelled(copy, visible), "blocks", look)
        ways = sum(len(box.ways) for box in figure.boxes.values())
        if len(figure.boxes) <= limits.BOXES_ON_A_PAGE and ways <= _FEW_WAYS + _WAYS_TO_A_BOX * len(figure.boxes):
            return _chart(_drawn(figure), {key: numbers[each.passage] for key, each in copy.sections.items()})
    cells = grid(program, program.places)
    return {
        "spots": [
            [numbers[name], column * _CELL_WIDTH, row * _CELL_HEIGHT, _BOX_WIDTH, _BOX_HEIGHT]
            for name, (column, row) in cells.items()
        ],
        "arrows": [[numbers[name], numbers[to]] for name in cells for to in program.targets[name] if to in cells],
    }


def _drawn(figure: Figure) -> Drawing:
    side = sqrt(_ROOM * sum(area_of(box, figure) for box in figure.boxes.values()))
    return laid_out([figure], [(side, 1.4 * side)], _EFFORT * min(1, 40 / len(figure.boxes))).drawing


def _chart(drawing: Drawing, passages: dict[str, int]) -> dict[str, Any]:
    """The picture is packed, since it would be most of the page, and is wanted only when the diagram is opened."""
    look, boxes = drawing.figure.look, drawing.figure.boxes
    pen = Pen(Canvas(look), 1, (0, 0), drawing.extent.left + drawing.extent.right)
    draw(pen, drawing, {key: f"b{number}" for number, key in enumerate(boxes)})
    arrows = []
    for (source, index, target), points in drawing.paths.items():
        if behind := (*boxes[source].holds, *boxes[source].ways[index].holds):
            course = " ".join(f"{x:.0f},{y:.0f}" for x, y in starmap(pen.point, points))
            arrows.append([passages[behind[-1]], passages[target], f"M{course}"])
    return {
        "picture": b64encode(gzip.compress("".join(pen.out).encode(), mtime=0)).decode(),
        "spots": [
            [passages[key], *map(round, (rect.left, rect.top, rect.width, rect.height)), *map(passages.get, after)]
            for key, drawn, after in _spots(drawing)
            for rect in [pen.on_page(drawn)]
        ],
        "arrows": arrows,
    }


def _spots(drawing: Drawing) -> Iterator[tuple[str, Rect, tuple[str, ...]]]:
    """A step that is folded into a row may stand in several, so it comes with the step before it."""
    for key, box in drawing.figure.boxes.items():
        rect = drawing.rects[key]
        yield from ((step, rect, ()) for step in box.holds)
        for way, row in zip(box.ways, drawing.frames[key].rows, strict=False):
            strip = rect._replace(top=rect.top + row.top, bottom=rect.top + row.top + row.height)
            yield from ((step, strip, (before,)) for before, step in pairwise((*box.holds[-1:], *way.holds)))
