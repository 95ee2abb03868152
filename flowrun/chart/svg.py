"""Pages as SVG."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from flowrun.chart.drawing import draw
from flowrun.chart.geometry import TYPE, Point, Rect
from flowrun.chart.layout import Layout
from flowrun.chart.pen import Canvas, Pen, SetLine
from flowrun.chart.surround import Surround
from flowrun.paper.backdrop import backdrop
from flowrun.paper.look import Look
from flowrun.theme.styles import family_list, font_faces
from flowrun.theme.typefaces import Fonts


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

    @property
    def look(self) -> Look:
        return self.layout.drawing.figure.look

    @property
    def is_overview(self) -> bool:
        return all(key.startswith(("\0page", "\0notes")) for key in self.layout.drawing.rects)

    def pen(self, canvas: Canvas | None = None, top: float = 0) -> Pen:
        """For the drawing, on a page that starts at `top`."""
        (x, y), scale = self.origin, self.layout.type_size / TYPE
        return Pen(canvas or Canvas(self.look), scale, (x, top + y), self.surround.paper.width)

    def boxes(self) -> Iterator[tuple[str, Rect]]:
        pen = self.pen()
        return ((key, pen.on_page(rect)) for key, rect in self.layout.drawing.rects.items())

    def connectors(self) -> Iterator[tuple[str, Rect]]:
        """The box that each leads to, and where it stands on the page."""
        drawing, pen = self.layout.drawing, self.pen()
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


def picture(
    title: str,
    pages: Sequence[Page],
    ids: Mapping[str, str],
    lines: list[SetLine] | None = None,
    *,
    embedding: Callable[[Fonts, str], str] = font_faces,
) -> str:
    """`embedding` gives the typefaces that the picture carries, as CSS."""
    canvas, top, theme = Canvas(pages[0].look, lines), 0.0, pages[0].look.theme
    for page in pages:
        around = page.surround
        paper = around.paper
        canvas.out.append(backdrop(theme, paper.width, paper.height, theme.margins, top))
        if theme.logo and around.logo:
            Pen(canvas, 1, (0, top), paper.width).picture(theme.logo, around.logo)
        for words, x, y, size, ink, _ in around.notices:
            Pen(canvas, size / TYPE, (x, top + y), paper.width).words(words, 0, 0, ink)
        draw(page.pen(canvas, top), page.layout.drawing, ids)
        top += paper.height
    (width, height), content = size_of(pages), "\n".join(canvas.out)
    faces = embedding(theme.fonts, content) if lines is None else ""
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.2f}pt" height="{height:.2f}pt"'
        f' viewBox="0 0 {width:.2f} {height:.2f}" font-family="{family_list(theme.fonts.text)}"'
        ' stroke-linejoin="round">',
        f"<title>{escape(title)}</title>",
        *[f"<style>{faces}</style>"] * bool(faces),
        *(each.symbol() for each in canvas.pictures),
    ]
    return "\n".join([*head, content, "</svg>\n"])
