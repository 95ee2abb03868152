"""The cells of one draw.io page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from flowrun import limits
from flowrun.story.drawings.formats.drawio.routing import End, squared, straight
from flowrun.story.drawings.formats.elements import Element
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


class Page:
    def __init__(self, model: Element, drawing: Drawing) -> None:
        self.drawing = drawing
        self.cells = {cell.id: cell for root in model.all("root") for cell in _cells(root)}

    def read(self) -> Drawing:
        shown = [cell for cell in self.cells.values() if self.is_shown(cell)]
        parts: defaultdict[str, list[Words]] = defaultdict(list)
        for cell in shown:
            parts[self.owner(cell.id)].append(cell.words)
        for cell in (cell for cell in shown if self.owner(cell.id) == cell.id):
            words = Words.joined(parts[cell.id])
            if cell.is_edge:
                self.drawing.add_arrow(self.arrow(cell, words.text))
            elif cell.element.get("vertex") == "1":
                self.add_shape(cell, words, has_rows=len(parts[cell.id]) > 1)
        return self.drawing

    def owner(self, id: str) -> str:
        """An arrow's label may be a cell of its own, and so is each row of a list."""
        cell = self.cells.get(id)
        parent = self.cells.get(cell.element.get("parent")) if cell else None
        if not (cell and parent) or cell.is_edge:
            return id
        is_row = parent.style.get("childLayout") == "stackLayout" and cell.style["shape"] in ("text", "line")
        return parent.id if parent.is_edge or is_row else id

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

    def rect(self, cell: _Cell) -> Rect:
        size = coordinate(cell.geometry.get("width")), coordinate(cell.geometry.get("height"))
        return Rect.sized(*_point(cell.geometry, self.origin(cell)), *size)

    def add_shape(self, cell: _Cell, words: Words, *, has_rows: bool) -> None:
        name, parent, rect = cell.style["shape"], cell.element.get("parent"), self.rect(cell)
        if name in ("swimlane", "group", "table", "tableRow") and not has_rows:
            self.drawing.groups[cell.id] = Group(cell.id, words, cell.line, parent, rect)
        else:
            bare = cell.style.get("strokeColor") == cell.style.get("fillColor") == "none"
            shape = "text" if bare else _SHAPES.get(name, "step")
            self.drawing.add_box(Box(cell.id, words, cell.line, shape, parent, rect))

    def arrow(self, cell: _Cell, label: str) -> Arrow:
        style, (source, target) = cell.style, (self.owner(cell.element.get(end)) for end in ("source", "target"))
        arrow = Arrow(
            source, target, label, cell.line, dashed=style.get("dashed") == "1", path=self.route(cell), id=cell.id
        )
        at_source, at_target = style.get("startArrow", "none") != "none", style.get("endArrow") != "none"
        return arrow.with_heads(at_source=at_source and style["startArrow"] != "oval", at_target=at_target)

    def route(self, cell: _Cell) -> tuple[Point, ...]:
        origin = self.origin(cell)
        bends = [_point(bend, origin) for array in cell.geometry.all("Array") for bend in array.all("mxPoint")]
        start, end = self.end(cell, "source", "exit"), self.end(cell, "target", "entry")
        routed = straight if cell.style.get("edgeStyle", "none") == "none" else squared
        return routed(start, bends, end) if start and end else ()

    def end(self, cell: _Cell, end: str, port: str) -> End | None:
        if (shape := self.cells.get(cell.element.get(end))) and not shape.is_edge:
            rect, pinned = self.rect(shape), [cell.style.get(port + axis) for axis in "XY"]
            return End(rect, rect.point_at(*map(coordinate, pinned)) if all(pinned) else None)
        for loose in cell.geometry.all("mxPoint"):
            if loose.get("as") == f"{end}Point":
                return End(Rect.sized(*_point(loose, self.origin(cell)), 0, 0))
        return None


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
