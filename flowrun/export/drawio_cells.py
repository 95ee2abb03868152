"""draw.io's cells, and prose as the HTML of their labels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from flowrun.chart.geometry import TYPE, Point, Rect
from flowrun.chart.lettering import picture_size
from flowrun.paper.look import Look
from flowrun.program.prose import BOLD, ITALIC, STRIKE, UNDERLINE, Block, Cell, Text
from flowrun.theme.typefaces import Typeface, standard

Style = Mapping[str, object]
# draw.io counts a hundred pixels to the inch.
PIXELS = 100 / 72
# It wraps labels itself, and where it lacks the typeface it uses a wider one.
TYPE_SHARE = 0.85
LAYER = "1"
_TAGS = {BOLD: "b", ITALIC: "i", UNDERLINE: "u", STRIKE: "s"}


class Cells:
    """Places are given in points on the page."""

    def __init__(self, title: str, look: Look, paper: Point | None = None) -> None:
        self._file, sheet = Element("mxfile"), {"grid": "0", "page": "0", "background": look.theme.colours.paper}
        if paper:
            sheet |= {"page": "1", "pageWidth": f"{paper[0] * PIXELS:.0f}", "pageHeight": f"{paper[1] * PIXELS:.0f}"}
        diagram = SubElement(self._file, "diagram", id="chart", name=title)
        root = SubElement(SubElement(diagram, "mxGraphModel", sheet), "root")
        self._root, self._look, self.rects = root, look, {LAYER: Rect(0, 0, 0, 0)}
        SubElement(root, "mxCell", id="0")
        SubElement(root, "mxCell", {"id": LAYER, "parent": "0"})
        self._type: dict[str, object] = {"html": 1, "fontColor": look.theme.colours.ink}
        self._type |= family(look.theme.fonts.text)

    def written(self) -> str:
        indent(self._file)
        return tostring(self._file, encoding="unicode") + "\n"

    def shape(self, rect: Rect, label: str, style: Style, parent: str = LAYER, id: str = "") -> str:
        """Returns its id."""
        id = id or f"c{len(self._root)}"
        self.rects[id], (left, top, _, _) = rect, self.rects[parent]
        place = {"x": rect.left - left, "y": rect.top - top, "width": rect.width, "height": rect.height}
        self._cell(id, label, {"whiteSpace": "wrap", **style}, _in_pixels(place), parent=parent, vertex="1")
        return id

    def arrow(self, ends: tuple[str, str], course: Sequence[Point], label: str, at: Point, style: Style) -> None:
        """It is attached where its `course` starts and stops. The middle of its label is `at` that point."""
        ports: dict[str, object] = {}
        for port, id, (x, y) in zip(("exit", "entry"), ends, (course[0], course[-1]), strict=True):
            rect = self.rects[id]
            shares = (x - rect.left) / rect.width, (y - rect.top) / rect.height
            ports |= {port + axis: round(min(1, max(0, share)), 4) for axis, share in zip("XY", shares, strict=True)}
            ports[f"{port}Perimeter"] = 0
        place, joins = {"x": "-1", "relative": "1"}, {"source": ends[0], "target": ends[1], "edge": "1"}
        geometry = self._cell(f"c{len(self._root)}", label, {**style, **ports}, place, parent=LAYER, **joins)
        bends = SubElement(geometry, "Array", {"as": "points"})
        for x, y in course[1:-1]:
            SubElement(bends, "mxPoint", _in_pixels({"x": x, "y": y}))
        offset = {"x": at[0] - course[0][0], "y": at[1] - course[0][1]}
        SubElement(geometry, "mxPoint", {**_in_pixels(offset), "as": "offset"})

    def prose(self, text: Iterable[Block], size: float) -> str:
        """`size` is that of the chart's type, which pictures keep in step with."""
        cell, parts = partial(self.line, size=size), []
        for kind, lines in text:
            if kind == "table":
                rows = ("".join(f'<td style="padding:1px 5px">{cell(each)}</td>' for each in line) for line in lines)
                frame = 'border="1" style="border-collapse:collapse;font-size:inherit"'
                parts.append(f"<table {frame}>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>")
            elif kind != "rule":
                for number, line in enumerate(lines, 1):
                    words = {"bullet": "• ", "number": f"{number}. "}.get(kind, "") + " ".join(map(cell, line))
                    parts.append(f"<div><b>{words}</b></div>" if kind == "heading" else f"<div>{words}</div>")
        return "".join(parts)

    def line(self, spans: Cell, size: float) -> str:
        return "".join(self._span(span, size) for span in self._look.directed(spans))

    def _span(self, span: Text, size: float) -> str:
        if picture := self._look.gallery.of(span):
            _, height = picture_size(picture)
            image = f'<img src="{picture.address}" height="{height * size / TYPE * PIXELS:.0f}">'
            return image if picture.is_icon else f"<div>{image}</div>"
        html = escape(span.text, quote=False)
        for bit, tag in _TAGS.items():
            html = f"<{tag}>{html}</{tag}>" if span.style & bit else html
        return html

    def _cell(self, id: str, label: str, style: Style, place: dict[str, str], **marks: str) -> Element:
        # With draw.io's own textDirection, a short label goes to the wrong side.
        label = f'<div dir="rtl">{label}</div>' if label and self._look.backwards else label
        written = "".join(f"{key}={value};" for key, value in {**self._type, **style}.items())
        cell = SubElement(self._root, "mxCell", {"id": id, "value": label, "style": written, **marks})
        return SubElement(cell, "mxGeometry", {**place, "as": "geometry"})


def family(typeface: Typeface) -> dict[str, str]:
    """Few have flowrun's own typeface, so draw.io's usual one stands for it."""
    name = re.sub(r"[^\w -]", "", typeface.family)
    return {"fontFamily": "Helvetica" if typeface == standard() else f"'{name}',Helvetica"}


def _in_pixels(lengths: Mapping[str, float]) -> dict[str, str]:
    return {name: f"{length * PIXELS:.1f}" for name, length in lengths.items()}
