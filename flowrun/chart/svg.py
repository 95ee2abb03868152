"""Pages as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from flowrun.chart.drawing import draw
from flowrun.chart.geometry import TYPE, Point, Rect
from flowrun.chart.layout import Layout
from flowrun.chart.pen import Pen, SetLine
from flowrun.chart.surround import Surround
from flowrun.paper.fonts import FAMILY


class Page(NamedTuple):
    name: str
    surround: Surround
    layout: Layout

    @property
    def origin(self) -> Point:
        """Where the drawing's own origin falls: it is centred across, and a little above the middle."""
        room, extent, scale = self.surround.room, self.layout.drawing.extent, self.layout.type_size / TYPE
        spare = room.height - extent.height * scale
        return room.centre[0] - extent.centre[0] * scale, room.top + min(spare / 3, 24) - extent.top * scale

    def boxes(self) -> Iterator[tuple[str, Rect]]:
        pen = Pen([], self.layout.type_size / TYPE, self.origin)
        return ((key, pen.on_page(rect)) for key, rect in self.layout.drawing.rects.items())

    def connectors(self) -> Iterator[tuple[str, Rect]]:
        """The box that each leads to, and where it stands on the page."""
        drawing, pen = self.layout.drawing, Pen([], self.layout.type_size / TYPE, self.origin)
        for key, box in drawing.figure.boxes.items():
            for way, row in zip(box.ways, drawing.frames[key].rows, strict=False):
                if way.target and way.connector:
                    yield way.target, pen.on_page(row.tags[-1].rect.moved(*drawing.rects[key][:2]))


def ids_of(pages: Sequence[Page]) -> dict[str, str]:
    keys = (key for page in pages for key in page.layout.drawing.rects)
    return {key: f"b{number}" for number, key in enumerate(keys, 1)}


def size_of(pages: Sequence[Page]) -> Point:
    """In one picture, pages stand one below another."""
    return max(page.surround.paper.width for page in pages), sum(page.surround.paper.height for page in pages)


def picture(title: str, pages: Sequence[Page], ids: Mapping[str, str], lines: list[SetLine] | None = None) -> str:
    width, height = size_of(pages)
    out = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.2f}pt" height="{height:.2f}pt"'
        f' viewBox="0 0 {width:.2f} {height:.2f}" font-family="\'{FAMILY}\', sans-serif" stroke-linejoin="round">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{width:.2f}" height="{height:.2f}" fill="#fff"/>',
    ]
    top = 0.0
    for page in pages:
        for words, x, y, size, ink in page.surround.notices:
            Pen(out, size / TYPE, (x, top + y), lines).words(words, 0, 0, ink)
        x, y = page.origin
        draw(Pen(out, page.layout.type_size / TYPE, (x, top + y), lines), page.layout.drawing, ids)
        top += page.surround.paper.height
    return "\n".join([*out, "</svg>\n"])
