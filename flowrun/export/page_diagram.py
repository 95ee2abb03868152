"""The page's diagram: the flowchart, and where each passage stands in it. `Diagram` in templates/page/types.d.ts."""

from collections.abc import Mapping
from itertools import starmap
from math import sqrt
from typing import Any

from flowrun import limits
from flowrun.chart.cutting import area_of
from flowrun.chart.drawing import draw
from flowrun.chart.figure import Figure
from flowrun.chart.folding import figure_of
from flowrun.chart.geometry import Rect
from flowrun.chart.layout import laid_out
from flowrun.chart.parts import Cutter, Sketches
from flowrun.chart.pen import Canvas, Pen
from flowrun.chart.spacing import Drawing
from flowrun.chart.spots import spots_of
from flowrun.export.page_packing import packed_text
from flowrun.paper.look import Look
from flowrun.program.model import Program
from flowrun.sheet.copy import Copy, respelled
from flowrun.text import visible

_FEWEST_PASSAGES = 4
# More than this on one sheet is slow to route, and hard to follow through a phone's window.
_MOST_BOXES, _MOST_WAYS = 60, 64
# A screen has no edge to fit, so sheets are laid out in haste, and a lone one gets this much more room than it needs.
_ROOM, _EFFORT = 2.5, 0.1
_SHEET = 640.0, 900.0


def diagram_data(program: Program, copy: Copy, look: Look) -> dict[str, Any] | None:
    """Of a passage that no sheet holds, the page is told only where it leads, and draws that step by itself."""
    if len(program.places) < _FEWEST_PASSAGES:
        return None
    numbers, places = {name: number for number, name in enumerate(program.story.passages)}, set(program.places)
    is_charted = len(places) + sum(len(program.targets[name]) for name in places) <= limits.DIAGRAMMED
    sheets = _sheets(copy, look, numbers) if is_charted else []
    held = {spot[0] for sheet in sheets for spot in sheet["spots"]}
    rest = (name for name in program.places if numbers[name] not in held and name not in program.frame.special)
    ways = [[numbers[each] for each in (name, *program.targets[name]) if each in places] for name in rest]
    return {"sheets": sheets, "ways": ways}


def _sheets(copy: Copy, look: Look, numbers: Mapping[str, int]) -> list[dict[str, Any]]:
    drawings = _drawings(figure_of(respelled(copy, visible), "blocks", look))
    passages = {key: numbers[each.passage] for key, each in copy.sections.items()}
    homes = {
        key: (sheet, _on_screen(rect, each)) for sheet, each in enumerate(drawings) for key, rect in each.rects.items()
    }
    return [_sheet(each, passages, homes) for each in drawings]


def _drawings(figure: Figure) -> list[Drawing]:
    boxes = figure.boxes.values()
    if len(boxes) > _MOST_BOXES or sum(len(box.ways) for box in boxes) > _MOST_WAYS:
        cutter = Cutter(figure, _SHEET)
        return [layout.drawing for layout in cutter.paged(cutter.parts(sketches=Sketches()), 1)]
    side = sqrt(_ROOM * sum(area_of(box, figure) for box in boxes))
    return [laid_out([figure], [(side, 1.4 * side)], _EFFORT * min(1, 40 / len(boxes))).drawing]


def _sheet(drawing: Drawing, passages: Mapping[str, int], homes: Mapping[str, tuple[int, list[int]]]) -> dict[str, Any]:
    """The picture is packed, since it would be most of the page, and is wanted only when the diagram is opened."""
    pen, boxes, arrows, connectors = _pen(drawing), drawing.figure.boxes, [], []
    draw(pen, drawing, {key: f"b{number}" for number, key in enumerate(boxes)})
    courses = {arrow[:2]: list(starmap(pen.point, points)) for arrow, points in drawing.paths.items()}
    for key, box in boxes.items():
        for index, way in enumerate(box.ways):
            if way.target and way.connector:
                tag = drawing.frames[key].rows[index].tags[-1].rect.moved(*drawing.rects[key][:2])
                connectors.append([_on_screen(tag, drawing), homes[way.target]])
                courses[key, index] = [pen.point(x, tag.bottom) for x in (tag.left, tag.right)]
            # A box that goes on from another is no passage of its own.
            behind = (*box.holds, *way.holds)
            if behind and way.target and way.target in passages and (key, index) in courses:
                course = " ".join(f"{x:.0f},{y:.0f}" for x, y in courses[key, index])
                arrows.append([passages[behind[-1]], passages[way.target], f"M{course}"])
    return {
        "picture": packed_text("".join(pen.out)),
        "spots": [
            [passages[key], _on_screen(rect, drawing), *map(passages.get, after)]
            for key, rect, after in spots_of(drawing)
        ],
        "arrows": arrows,
        "connectors": connectors,
    }


def _pen(drawing: Drawing) -> Pen:
    return Pen(Canvas(drawing.figure.look), 1, (0, 0), drawing.extent.left + drawing.extent.right)


def _on_screen(drawn: Rect, drawing: Drawing) -> list[int]:
    rect = _pen(drawing).on_page(drawn)
    return [round(each) for each in (rect.left, rect.top, rect.width, rect.height)]
