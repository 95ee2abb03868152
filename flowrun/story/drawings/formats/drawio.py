"""draw.io, plain or compressed: a drawing for each page."""

import re
import zlib
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from flowrun import limits
from flowrun.errors import FlowError, Location
from flowrun.story.drawings.formats.elements import Element, parse_xml
from flowrun.story.drawings.geometry import Point, Rect, coordinate
from flowrun.story.drawings.model import Arrow, Box, Drawing, Group, Shape, too_deep
from flowrun.story.drawings.words import Words, from_html, from_text

_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("rhombus", "decision", "gateway2"), "question"),
    **dict.fromkeys(("terminator", "start_1", "start_2", "ellipse"), "terminal"),
    "startState": "start",
    "endState": "end",
    **dict.fromkeys(("text", "edgeLabel"), "text"),
    **dict.fromkeys(("note", "note2", "callout", "annotation_1", "annotation_2"), "note"),
}
_UNNAMED_PAGE = re.compile(r"\w+-\d+|第 ?\d+ ?页")
_ORIGIN = Point(0, 0)


class _Cell(NamedTuple):
    """`style` holds the shape's name under "shape", however it was written."""

    element: Element
    id: str
    line: int
    words: Words
    style: dict[str, str]

    @property
    def geometry(self) -> Element:
        return next(iter(self.element.all("mxGeometry")), Element("mxGeometry", {}, self.line, [], []))

    @property
    def is_edge(self) -> bool:
        return self.element.get("edge") == "1"


def read(text: str, file: str) -> list[Drawing]:
    root = parse_xml(text, file)
    if root.tag == "mxGraphModel":
        return [_Page(root, Drawing(Location(file, root.line))).read()]
    if root.tag != "mxfile":
        message = f"This is XML, but not a draw.io chart: it starts with <{root.tag}>, not <mxfile>."
        raise FlowError(message, Location(file, root.line))
    drawings, pages, room = [], root.all("diagram"), limits.FILE_BYTES
    for page in pages:
        at, name = Location(file, page.line), page.get("name").strip()
        models = page.all("mxGraphModel")
        if not models and page.text.strip():
            xml = _unpacked(page.text, room, at)
            room -= len(xml)
            models = [parse_xml(xml if xml.startswith("<") else unquote(xml), file, at.line)]
        title = "" if len(pages) == 1 and _UNNAMED_PAGE.fullmatch(name) else name
        drawings += [_Page(model, Drawing(at, title)).read() for model in models]
    return drawings


def _unpacked(packed: str, room: int, at: Location) -> str:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    with suppress(ValueError, zlib.error):
        data = inflater.decompress(b64decode(packed), room + 1)
        if len(data) > room:
            raise FlowError(f"Unpacked, this file is larger than the limit of {limits.FILE_BYTES >> 20} MB.", at)
        if inflater.eof:
            return data.decode()
    raise FlowError("This page's compressed data is damaged.", at)


class _Page:
    def __init__(self, model: Element, drawing: Drawing) -> None:
        self.drawing = drawing
        self.cells = {cell.id: cell for root in model.all("root") for cell in _cells(root)}

    def read(self) -> Drawing:
        shown = [cell for cell in self.cells.values() if self.is_shown(cell)]
        labels: dict[str, list[Words]] = {cell.id: [cell.words] for cell in shown if cell.is_edge}
        for cell in shown:
            if (parent := cell.element.get("parent")) in labels and not cell.is_edge:
                labels[parent].append(cell.words)
            elif cell.element.get("vertex") == "1":
                self.add_shape(cell)
        for id, parts in labels.items():
            self.drawing.add_arrow(self.arrow(self.cells[id], Words.joined(parts).text))
        return self.drawing

    def ancestors(self, cell: _Cell) -> Iterator[_Cell]:
        outer = cell
        for _ in range(limits.NESTING + 3):  # The root and a layer are above every shape.
            if (parent := outer.element.get("parent")) not in self.cells:
                return
            yield (outer := self.cells[parent])
        raise too_deep(self.drawing.place(cell.line))

    def is_shown(self, cell: _Cell) -> bool:
        return all(each.element.get("visible") != "0" for each in (cell, *self.ancestors(cell)))

    def origin(self, cell: _Cell) -> Point:
        """A cell's position is measured from its parent's corner."""
        corners = [_point(outer.geometry) for outer in self.ancestors(cell)]
        return Point(sum(corner.x for corner in corners), sum(corner.y for corner in corners))

    def add_shape(self, cell: _Cell) -> None:
        geometry, name, parent = cell.geometry, cell.style.get("shape", ""), cell.element.get("parent")
        size = coordinate(geometry.get("width")), coordinate(geometry.get("height"))
        rect = Rect.sized(*_point(geometry, self.origin(cell)), *size)
        if name in ("swimlane", "group", "table", "tableRow"):
            self.drawing.groups[cell.id] = Group(cell.id, cell.words, cell.line, parent, rect)
        else:
            bare = cell.style.get("strokeColor") == cell.style.get("fillColor") == "none"
            shape = "text" if bare else _SHAPES.get(name, "step")
            self.drawing.add_box(Box(cell.id, cell.words, cell.line, shape, parent, rect))

    def arrow(self, cell: _Cell, label: str) -> Arrow:
        style, ends = cell.style, (cell.element.get("source"), cell.element.get("target"))
        arrow = Arrow(*ends, label, cell.line, dashed=style.get("dashed") == "1", path=self.route(cell), id=cell.id)
        at_source, at_target = style.get("startArrow", "none") != "none", style.get("endArrow") != "none"
        return arrow.with_heads(at_source=at_source and style["startArrow"] != "oval", at_target=at_target)

    def route(self, cell: _Cell) -> tuple[Point, ...]:
        """Near enough to draw.io's own routing to tell which arrow a word stands beside."""
        origin = self.origin(cell)
        bends = [_point(bend, origin) for array in cell.geometry.all("Array") for bend in array.all("mxPoint")]
        start, end = self.end(cell, "source", "exit"), self.end(cell, "target", "entry")
        if start is None or end is None:
            return ()
        first = start.nearest_to(bends[0] if bends else start.centre if start.area and end.area else end.centre)
        points = [first, *bends, end.nearest_to(bends[-1] if bends else first)]
        points[0] = start.nearest_to(points[1])
        if cell.style.get("edgeStyle", "none") == "none":
            return tuple(points)
        source = self.drawing.boxes.get(cell.element.get("source"))
        return tuple(_squared(points, source.rect.centre if source and source.rect else points[0]))

    def end(self, cell: _Cell, end: str, port: str) -> Rect | None:
        """Where the arrow may end: anywhere on a shape, or at one point."""
        id = cell.element.get(end)
        if (shape := self.drawing.boxes.get(id) or self.drawing.groups.get(id)) and shape.rect:
            if f"{port}X" not in cell.style:
                return shape.rect
            point = shape.rect.point_at(*(coordinate(cell.style.get(port + axis), 0.5) for axis in "XY"))
        elif loose := [each for each in cell.geometry.all("mxPoint") if each.get("as") == f"{end}Point"]:
            point = _point(loose[0], self.origin(cell))
        else:
            return None
        return Rect.spanning(point, point)


def _cells(root: Element) -> Iterator[_Cell]:
    """A cell with a link or data of its own is wrapped in an element that holds its id and label."""
    for outer in root.children:
        for element in [outer] if outer.tag == "mxCell" else outer.all("mxCell"):
            style = _style(element.get("style"))
            label = element.get("value") if element is outer else _filled(outer)
            words = from_html(label.replace("\n", "<br>")) if style.get("html") == "1" else from_text(label)
            id = outer.get("id") or f"cell {outer.line} {label}"
            yield _Cell(element, id, outer.line, Words() if style.get("noLabel") == "1" else words, style)


def _filled(wrapper: Element) -> str:
    if wrapper.get("placeholders") != "1":
        return wrapper.get("label")
    return re.sub(r"%([\w-]++)%", lambda found: wrapper.attributes.get(found[1], found[0]), wrapper.get("label"))


def _style(text: str) -> dict[str, str]:
    entries = [entry.partition("=") for entry in text.split(";") if entry]
    style = {key: value for key, equals, value in entries if equals}
    named = style.get("shape") or next((key for key, equals, _ in entries if not equals), "")
    return style | {"shape": named.rpartition(".")[2]}


def _point(element: Element, origin: Point = _ORIGIN) -> Point:
    return Point(origin.x + coordinate(element.get("x")), origin.y + coordinate(element.get("y")))


def _squared(points: list[Point], centre: Point) -> Iterator[Point]:
    """The points joined at right angles, setting out away from the `centre` of the source."""
    sideways = abs(points[0].x - centre.x) > abs(points[0].y - centre.y)
    yield points[0]
    for start, end in pairwise(points):
        if start.x != end.x and start.y != end.y:
            yield Point(end.x, start.y) if sideways else Point(start.x, end.y)
        else:
            sideways = start.x == end.x
        yield end
