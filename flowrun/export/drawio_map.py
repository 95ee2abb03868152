"""The map for draw.io: the passages' names alone, with an attached arrow for each link."""

import re
from collections.abc import Sequence

from flowrun.chart.geometry import Point, Rect
from flowrun.export import Job
from flowrun.export.drawio_cells import PIXELS, TYPE_SHARE, Cells
from flowrun.paper.diagram import TYPE_SIZE, arrows_of
from flowrun.paper.look import Look
from flowrun.paper.tiles import Tiling
from flowrun.program.prose import Text
from flowrun.text import visible

_GAP = 30


def map_for_drawio(job: Job, look: Look) -> str:
    """The parts of a large map stand one below another, and arrows between them are straight."""
    program, colours = job.compiled(), look.theme.colours
    tiling = Tiling(program, look, lambda _: True, job.progress, typeset=False)
    cells, ids = Cells(visible(program.title), look), {name: f"b{number}" for name, number in tiling.numbers.items()}
    top, courses = float(_GAP), dict[tuple[str, str], Sequence[Point]]()
    for diagram, _ in tiling.parts:
        for box in diagram.boxes:
            role = tiling.role(box.name)
            paint = colours.paint({"start": "start", "ending": "plain"}.get(role, "step"))
            style = {"rounded": 1, "fillColor": paint.fill, "strokeColor": paint.line, "fontColor": paint.ink}
            style |= {"fontSize": round(TYPE_SIZE * TYPE_SHARE * PIXELS), "spacing": 0}
            style |= {"flowrunShape": "start" if role == "start" else "end"} if role else {}
            rect = Rect(0, 0, box.width, box.height).moved(_GAP + box.x, top + box.y)
            cells.shape(rect, cells.line([Text(visible(box.name))], TYPE_SIZE), style, id=ids[box.name])
        for source, target, _, path in diagram.arrows:
            # draw.io takes the bends as a curve's control points. The last but one is where the arrow's head starts.
            points = [(_GAP + int(x), top + int(y)) for x, y in re.findall(r"(-?\d+),(-?\d+)", path)]
            courses[source, target] = points[:-2] + points[-1:]
        top += diagram.height + _GAP
    for arrows in arrows_of(program).values():
        for source, target, kind, _ in arrows:
            one, other = cells.rects[ids[source]], cells.rects[ids[target]]
            course = courses.get((source, target)) or [(one.centre[0], one.bottom), (other.centre[0], other.top)]
            style = {"curved": 1, "endArrow": "block", "endSize": 4, "strokeColor": colours.arrow}
            cells.arrow((ids[source], ids[target]), course, "", course[0], {**style, "dashed": int(kind != "link")})
    return cells.written()
