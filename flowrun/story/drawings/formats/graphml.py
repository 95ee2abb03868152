"""GraphML, as yEd, networkx and flowrun write it: a drawing for each graph."""

import re

from flowrun import limits
from flowrun.errors import FlowError, Location
from flowrun.story.drawings.formats.elements import Element, parse_xml
from flowrun.story.drawings.geometry import NOWHERE, Point, Rect, coordinate
from flowrun.story.drawings.model import Arrow, Box, Drawing, Group, Shape, too_deep
from flowrun.story.drawings.words import Words, from_html, from_text

_LABEL_KEYS = ("label", "name", "title", "text", "description")
_YED_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("diamond", "decision"), "question"),
    **dict.fromkeys(("terminator", "start1", "start2"), "terminal"),
    "annotation": "note",
}
_LOGIC = re.compile(r"<<|\$\w|\([\w-]+:")
_LINK_LINE = re.compile(r"^(?:[ \t]*+\[\[.*?\]\])++[ \t]*+$", re.MULTILINE)
_PASSAGE_MARKUP = re.compile(r'''"""(.*?)"""|\[\[([^\[\]|]*?)(?:(?:->|\|)[^\[\]]*+)?\]\]|''|(?<!:)//''')


def read(text: str, file: str) -> list[Drawing]:
    root = parse_xml(text, file)
    if root.tag != "graphml":
        message = f"This is XML, but not GraphML: it starts with <{root.tag}>, not <graphml>."
        raise FlowError(message, Location(file, root.line))
    keys = {key.get("id"): (key.get("attr.name") or key.get("id")).lower() for key in root.all("key")}
    return [_Graph(keys, Drawing(Location(file, graph.line))).read(graph) for graph in root.all("graph")]


class _Graph:
    def __init__(self, keys: dict[str, str], drawing: Drawing) -> None:
        self.keys, self.drawing = keys, drawing
        self.start: str | None = None

    def read(self, graph: Element) -> Drawing:
        data = self.data(graph)
        self.drawing.title, self.start = _label(data).text, data.get("start")
        self.add_contents(graph, "", 0)
        return self.drawing

    def data(self, element: Element) -> dict[str, str]:
        return {self.keys.get(each.get("key"), each.get("key")): each.text for each in element.all("data")}

    def add_contents(self, graph: Element, group: str, depth: int) -> None:
        if depth > limits.NESTING:
            raise too_deep(self.drawing.place(graph.line))
        for node in graph.all("node"):
            if not (id := node.get("id")):
                raise FlowError("This node has no id.", self.drawing.place(node.line))
            if inner := node.all("graph"):
                title = _yed_label(node) or _label(self.data(node))
                self.drawing.groups[id] = Group(id, title, node.line, group, _yed_rect(node))
                self.add_contents(inner[0], id, depth + 1)
            else:
                self.add_box(node, id, group)
        for edge in graph.all("edge"):
            label = (_yed_label(edge) or _label(self.data(edge))).text
            arrow = Arrow(edge.get("source"), edge.get("target"), label, edge.line, path=self.route(edge))
            for heads in _yed_parts(edge, "Arrows")[:1]:
                at_source, at_target = (heads.get(end) not in ("none", "") for end in ("source", "target"))
                arrow = arrow.with_heads(at_source=at_source, at_target=at_target)
            self.drawing.add_arrow(arrow)

    def route(self, edge: Element) -> tuple[Point, ...]:
        source, target = (self.drawing.boxes.get(edge.get(end)) for end in ("source", "target"))
        if not (source and target and source.rect.area):
            return ()
        bends = [Point(coordinate(bend.get("x")), coordinate(bend.get("y"))) for bend in _yed_parts(edge, "Point")]
        return source.rect.centre, *bends, target.rect.centre

    def add_box(self, node: Element, id: str, group: str) -> None:
        data = self.data(node)
        if self.start is not None:
            shape: Shape = "start" if id == self.start else "end" if "end" in data.get("tags", "").split() else "step"
            box = Box(id, _passage_words(id, data.get("text", "")), node.line, shape, group)
        elif _yed_parts(node, "NodeLabel", "Geometry"):
            box = Box(id, _yed_label(node), node.line, _yed_shape(node), group, _yed_rect(node))
        else:
            box = Box(id, _label(data) or from_text(id), node.line, group=group)
        self.drawing.add_box(box)


def _label(data: dict[str, str]) -> Words:
    return next(filter(None, (from_text(data.get(key, "")) for key in _LABEL_KEYS)), Words())


def _yed_parts(element: Element, *tags: str) -> list[Element]:
    return [part for data in element.all("data") for part in data.descendants() if part.tag in tags]


def _yed_shape(node: Element) -> Shape:
    if {part.get("hasColor") for part in _yed_parts(node, "BorderStyle", "Fill")} == {"false"}:
        return "text"
    names = (part.get("type") or part.get("configuration") for part in _yed_parts(node, "Shape", "GenericNode"))
    return _YED_SHAPES.get(next(names, "").rpartition(".")[2], "step")


def _yed_rect(node: Element) -> Rect:
    for geometry in _yed_parts(node, "Geometry"):
        return Rect.sized(*(coordinate(geometry.get(key)) for key in ("x", "y", "width", "height")))
    return NOWHERE


def _yed_label(element: Element) -> Words:
    """A group has a label for when it is open, and another for when it is folded."""
    texts = [label.text.strip() for label in _yed_parts(element, "NodeLabel", "EdgeLabel")]
    return Words.joined(
        from_html(text) if text.startswith("<html>") else from_text(text)
        for text in (texts[:1] if element.all("graph") else texts)
    )


def _passage_words(name: str, text: str) -> Words:
    """flowrun's own export holds each passage's markup. Where that has logic, its prose alone would mislead."""
    prose = _PASSAGE_MARKUP.sub(lambda found: found[1] or found[2] or "", _LINK_LINE.sub("", text))
    has_logic = _LOGIC.search(_PASSAGE_MARKUP.sub("", text))
    words = Words() if has_logic else from_html(prose.replace("\n", "<br>"))
    says_name = words.text.startswith(re.sub(r" \(\d+\)$", "", name).removesuffix("…"))
    return words if says_name else Words.joined([from_text(name), words])
