"""The map, drawn as SVG: whole for the screen, or a part to a page for print."""

from math import ceil, sqrt
from typing import Any

from flowrun.export import Job
from flowrun.paper.diagram import LINE_HEIGHT, TYPE_SIZE, Diagram
from flowrun.paper.document import front_matter
from flowrun.paper.fonts import FAMILY, width_of
from flowrun.paper.tiles import Part, Tiling
from flowrun.paper.typesetting import MARGIN
from flowrun.templating import rendered
from flowrun.text import excerpt

_LEAST_TYPE, _COMFORTABLE_TYPE, _MOST_TYPE = 7.05, 8.5, 12
_BORDER, _LEGEND_WIDTH, _HEAD_HEIGHT = 3, 520, 56
_HEAD_AND_FOOT = 90


def map_svg(job: Job, *, typeset: bool) -> tuple[str, float, float]:
    """The drawing, with its width and height."""
    tiling = Tiling(job.compiled(), lambda _: True, job.progress, typeset=typeset)
    across = ceil(sqrt(len(tiling.parts)))
    placed, width, top = [], float(_LEGEND_WIDTH), float(_HEAD_HEIGHT + 16)
    for first in range(0, len(tiling.parts), across):
        left, row = 16.0, tiling.parts[first : first + across]
        for part in row:
            placed.append((part.diagram, left, top))
            left += part.diagram.width + 16
        width, top = max(width, left), top + max(part.diagram.height for part in row) + 16
    title = excerpt(tiling.program.title, 60)
    return _drawn(tiling, placed, width, top, title=title, legend_at=(16, 38), on_screen=True), width, top


def map_document(job: Job) -> dict[str, Any]:
    width, height = (side - 2 * MARGIN for side in (job.size.width, job.size.height))

    def scales(diagram: Diagram) -> list[float]:
        """For an upright page, and for one on its side."""
        rooms = [(width, height - _HEAD_AND_FOOT), (height, width - _HEAD_AND_FOOT)]
        size = diagram.width + 2 * _BORDER, diagram.height + 2 * _BORDER
        return [min(across / size[0], down / size[1], _MOST_TYPE / TYPE_SIZE) for across, down in rooms]

    def page(part: Part) -> dict[str, Any]:
        diagram, (upright, sideways) = part.diagram, scales(part.diagram)
        turned = upright * TYPE_SIZE < _COMFORTABLE_TYPE and sideways > upright
        size = diagram.width + 2 * _BORDER, diagram.height + 2 * _BORDER
        return {
            "svg": _drawn(tiling, [(diagram, _BORDER, _BORDER)], *size),
            "size": size,
            "scale": sideways if turned else upright,
            "turned": turned,
            "range": [tiling.numbers[box.name] for box in (diagram.boxes[0], diagram.boxes[-1])],
            "anchors": [[tiling.numbers[box.name], box.x, box.y] for box in diagram.boxes],
            "links": _links(part),
        }

    tiling = Tiling(
        job.compiled(), lambda diagram: max(scales(diagram)) * TYPE_SIZE >= _LEAST_TYPE, job.progress, typeset=True
    )
    legend = {"svg": _drawn(tiling, [], _LEGEND_WIDTH, 20, legend_at=(2, 3)), "width": _LEGEND_WIDTH * 0.9}
    return {**front_matter(tiling.program, job.size), "parts": list(map(page, tiling.parts)), "legend": legend}


def _links(part: Part) -> list[list[float]]:
    """The number and the rectangle of each jump to another part."""
    links = []
    for box in part.diagram.boxes:
        for line, numbers in enumerate(part.jumps[box.name], len(box.lines)):
            share, y = box.width / len(numbers), box.y + _BORDER + 4 + line * LINE_HEIGHT
            links += [[n, box.x + _BORDER + index * share, y, share, LINE_HEIGHT] for index, n in enumerate(numbers)]
    return links


def _drawn(tiling: Tiling, placed: list[Any], width: float, height: float, **options: Any) -> str:
    options = {"title": "", "legend_at": None, "on_screen": False} | options
    measures = {"family": FAMILY, "size": TYPE_SIZE, "leading": LINE_HEIGHT, "width_of": width_of}
    return rendered("print/map.svg", tiling=tiling, placed=placed, width=width, height=height, **measures, **options)
