"""The cells of one draw.io page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from flowrun import limits
from flowrun.story.drawings.formats.drawio.routing import End, squared, straight
from flowrun.story.drawings.formats.elements import Element
from flowrun.story.drawings.geometry import NOWHERE, Point, Rect, coordinate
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
_CONTAINERS = ("swimlane", "group", "table", "tableRow")
_MOST_PLACEHOLDERS = 20  # With no bound, a label could multiply its data as an entity does.
_NO_GEOMETRY = Element("mxGeometry", {}, 0, [], [])
# The root and a layer are above every shape.
_DEEPEST = limits.NESTING + 3


class _Cell(NamedTuple):
    """`style` holds the shape's name under "shape", however it was written."""

    id: str
    parent: str
    line: int
    words: Words
    style: dict[str, str]
    element: Element
    geometry: Element

    @property
    def is_edge(self) -> bool:
        return self.element.get("edge") == "1"

    @property
    def role(self) -> str:
        """What it is in a chart that flowrun wrote: see flowrun/export/drawio.py."""
        return self.style.get("flowrun", "")


class Page:
    def __init__(self, model: Element, drawing: Drawing) -> None:
        self.drawing = drawing
        self.cells = {cell.id: cell for root in model.all("root") for cell in _cells(root)}
        self.rects: dict[str, Rect | None] = {}

    def read(self) -> Drawing:
        shown = [(cell, rect) for cell in self.cells.values() if (rect := self.rect(cell)) and cell.role != "decor"]
        notes = (cell for cell, _ in shown if cell.role == "note" and cell.words)
        for _, line in groupby(notes, lambda cell: cell.geometry.get("y")):
            self.drawing.notes.append(from_text(" · ".join(cell.words.text for cell in line)))
        shown = [(cell, rect) for cell, rect in shown if cell.role != "note"]
        parts: defaultdict[str, list[Words]] = defaultdict(list)
        for cell, _ in shown:
            parts[self.owner(cell.id)].append(cell.words)
        for cell, rect in shown:
            if self.owner(cell.id) != cell.id:
                continue
            if cell.is_edge:
                self.drawing.add_arrow(self.arrow(cell, Words.joined(parts[cell.id]).text))
            elif cell.element.get("vertex") == "1":
                self.add_shape(cell, rect, parts[cell.id])
        return self.drawing

    def owner(self, id: str) -> str:
        """An arrow's label may be a cell of its own, and so is each row of a list."""
        cell = self.cells.get(id)
        if not cell or cell.is_edge or not (parent := self.cells.get(cell.parent)):
            return id
        is_row = parent.style.get("childLayout") == "stackLayout" and cell.style["shape"] in ("text", "line")
        return parent.id if parent.is_edge or is_row or cell.role == "banner" else id

    def rect(self, cell: _Cell, depth: int = 0) -> Rect | None:
        """Where the cell is on the page, or None if it is hidden. The file measures from its parent's corner."""
        if cell.id not in self.rects:
            if depth > _DEEPEST:
                raise too_deep(self.drawing.place(cell.line))
            around = self.rect(self.cells[cell.parent], depth + 1) if cell.parent in self.cells else NOWHERE
            size = coordinate(cell.geometry.get("width")), coordinate(cell.geometry.get("height"))
            is_shown = cell.element.get("visible") != "0"
            self.rects[cell.id] = Rect.sized(*_point(cell.geometry, around), *size) if around and is_shown else None
        return self.rects[cell.id]

    def add_shape(self, cell: _Cell, rect: Rect, parts: list[Words]) -> None:
        if cell.role or "flowrunShape" in cell.style:
            self.add_own(cell, rect, parts)
        elif cell.style["shape"] in _CONTAINERS and len(parts) == 1:
            self.drawing.groups[cell.id] = Group(cell.id, cell.words, cell.line, cell.parent, rect)
        else:
            is_bare = cell.style.get("strokeColor") == cell.style.get("fillColor") == "none"
            shape = "text" if is_bare else _SHAPES.get(cell.style["shape"], "step")
            self.drawing.add_box(Box(cell.id, Words.joined(parts), cell.line, shape, cell.parent, rect))

    def add_own(self, cell: _Cell, rect: Rect, parts: list[Words]) -> None:
        """A row of a list is a way on from it, and the first bold words of a choice are its label."""
        words, label, drawing = Words.joined([*parts[1:], parts[0]]), "", self.drawing
        if cell.role == "choice" and words and words.lines[0][0].bold:
            label, words = words.lines[0][0].text.strip().rstrip(".:"), words.without_first_span()
        if cell.role == "connector":
            words = Words()  # With no words and one way on, it is part of the arrows into it.
        if cell.role == "list":
            rect = rect._replace(bottom=rect.top + coordinate(cell.style.get("startSize", "")))
        marked = cell.style.get("flowrunShape")
        shape: Shape = "start" if marked == "start" else "end" if marked == "end" else "step"
        drawing.add_box(Box(cell.id, words, cell.line, shape, "", rect))
        if cell.role in ("choice", "step") and self.cells.get(cell.parent, cell).role == "list":
            drawing.add_arrow(Arrow(cell.parent, cell.id, label, cell.line))
        if cell.style.get("flowrunTo") in self.cells:
            drawing.add_arrow(Arrow(cell.id, cell.style["flowrunTo"], "", cell.line))

    def arrow(self, cell: _Cell, label: str) -> Arrow:
        source, target = self.owner(cell.element.get("source")), self.owner(cell.element.get("target"))
        arrow = Arrow(source, target, label, cell.line, path=self.route(cell), id=cell.id)
        return arrow._replace(dashed=cell.style.get("dashed") == "1").with_heads(
            at_source=cell.style.get("startArrow", "none") not in ("none", "oval"),
            at_target=cell.style.get("endArrow") != "none",
        )

    def route(self, cell: _Cell) -> tuple[Point, ...]:
        around = self.rects.get(cell.parent) or NOWHERE
        bends = [_point(bend, around) for array in cell.geometry.all("Array") for bend in array.all("mxPoint")]
        start, end = self.end(cell, "source", "exit", around), self.end(cell, "target", "entry", around)
        routed = straight if cell.style.get("edgeStyle", "none") == "none" else squared
        return routed(start, bends, end) if start and end else ()

    def end(self, cell: _Cell, end: str, port: str, around: Rect) -> End | None:
        id = cell.element.get(end)
        if (rect := self.rects.get(id)) and not self.cells[id].is_edge:
            across, down = cell.style.get(f"{port}X"), cell.style.get(f"{port}Y")
            return End(rect, rect.point_at(coordinate(across), coordinate(down)) if across and down else None)
        for loose in cell.geometry.all("mxPoint"):
            if loose.get("as") == f"{end}Point":
                return End(Rect.sized(*_point(loose, around), 0, 0))
        return None


def _cells(root: Element) -> Iterator[_Cell]:
    """A cell with a link or data of its own is wrapped in an element that holds its id and label."""
    for index, outer in enumerate(root.children):
        for element in [outer] if outer.tag == "mxCell" else outer.all("mxCell"):
            style = _style(element.get("style"))
            label = "" if style.get("noLabel") == "1" else element.get("value") if element is outer else _label(outer)
            words = from_html(label.replace("\n", "<br>")) if style.get("html") == "1" else from_text(label)
            geometry = next(iter(element.all("mxGeometry")), _NO_GEOMETRY)
            yield _Cell(
                outer.get("id") or f"cell {index}", element.get("parent"), outer.line, words, style, element, geometry
            )


def _label(wrapper: Element) -> str:
    """%name% stands for the wrapper's own data of that name."""
    label = wrapper.get("label")
    data = wrapper.attributes if wrapper.get("placeholders") == "1" else {}
    return re.sub(r"%([\w-]++)%", lambda found: data.get(found[1], found[0]), label, count=_MOST_PLACEHOLDERS)


def _style(text: str) -> dict[str, str]:
    entries = [entry.partition("=") for entry in text.split(";") if entry]
    style = {key: value for key, equals, value in entries if equals}
    named = style.get("shape") or next((key for key, equals, _ in entries if not equals), "")
    return style | {"shape": named.rpartition(".")[2]}


def _point(element: Element, around: Rect) -> Point:
    return Point(around.left + coordinate(element.get("x")), around.top + coordinate(element.get("y")))
