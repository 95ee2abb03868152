"""Graphviz's DOT: a drawing for each graph."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from pygraphviz import graphviz as cgraph

from flowrun.errors import FlowError, Location
from flowrun.story.drawings.formats.dot.parser import HTML_MARK, STAMP, parsed, sources
from flowrun.story.drawings.model import Arrow, Box, Drawing, Group, Shape
from flowrun.story.drawings.words import Words, decoded, from_html, from_text

_SHAPES: dict[str, Shape] = {
    "diamond": "question",
    **dict.fromkeys(("doublecircle", "msquare"), "end"),
    **dict.fromkeys(("plaintext", "plain", "none"), "text"),
    "note": "note",
}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_RECORD_MARKUP = re.compile(r"(\\.)|<[^<>]*+>|[{}]|(\|)")


def read(text: str, file: str) -> list[Drawing]:
    return read_block(text, Location(file, 1))


def read_block(text: str, at: Location) -> list[Drawing]:
    """`at` is where the text's first line is."""
    breaks = [found.start() for found in re.finditer("\n", text)]

    def line_at(offset: int) -> int:
        return at.line + bisect_left(breaks, offset)

    drawings = []
    for source in sources(text, at):
        drawing = Drawing(Location(at.file, line_at(source.start)))
        with parsed(source, drawing.at) as graph:
            _Graph(graph, drawing, line_at).read()
        drawings.append(drawing)
    if not drawings:
        raise FlowError("There is no graph here. In DOT, one looks like digraph { a -> b }.", at)
    return drawings


class _Graph:
    def __init__(self, graph: Any, drawing: Drawing, line_at: Callable[[int], int]) -> None:
        self.graph, self.drawing, self.line_at = graph, drawing, line_at
        self.homes: dict[str, str] = {}

    def read(self) -> None:
        graph, drawing = self.graph, self.drawing
        drawing.title = _words(_attribute(graph, "label"), G=_name(graph)).text
        self.read_clusters(graph, "")
        edges: list[Any] = []
        for node in _nodes(graph):
            if "invis" not in _attribute(node, "style") or cgraph.agdegree(graph, node, 1, 1):
                drawing.add_box(self.box(node))
                drawing.add_classes(_id(node), _attribute(node, "class"))
            edges += _each(cgraph.agfstout(graph, node), partial(cgraph.agnxtout, graph))
        for edge in sorted(edges, key=_offset):
            if "invis" not in _attribute(edge, "style"):
                drawing.add_arrow(self.arrow(edge))

    def read_clusters(self, graph: Any, outer: str) -> None:
        for inner in _each(cgraph.agfstsubg(graph), cgraph.agnxtsubg):
            id = outer
            if _name(inner).lower().startswith("cluster") or _attribute(inner, "cluster") == "true":
                id, label = f"cluster {len(self.drawing.groups)}", _attribute(inner, "label")
                own_label = label if label != _attribute(graph, "label") else ""
                self.drawing.groups[id] = Group(id, _words(own_label, G=_name(inner)), self.drawing.at.line, outer)
                self.drawing.add_classes(id, _attribute(inner, "class"))
                for node in _nodes(inner):
                    if self.homes.get(_id(node), "") == outer:
                        self.homes[_id(node)] = id
            self.read_clusters(inner, id)

    def box(self, node: Any) -> Box:
        drawn, label = _attribute(node, "shape").lower(), _attribute(node, "label")
        shape = "end" if _attribute(node, "peripheries") == "2" else _SHAPES.get(drawn, "step")
        if drawn in ("record", "mrecord") and not label.startswith(HTML_MARK):
            label = _RECORD_MARKUP.sub(lambda found: found[1] or (r"\n" if found[2] else ""), label)
        if drawn == "point" or "invis" in _attribute(node, "style"):
            label = ""
        names = {"N": _name(node), "G": _name(self.graph)}
        words = _words(label, **names) or _words(_attribute(node, "xlabel"), **names)
        return Box(_id(node), words, self.line_at(_offset(node)), shape, self.homes.get(_id(node), ""))

    def arrow(self, edge: Any) -> Arrow:
        tail, head = cgraph.agtail(edge), cgraph.aghead(edge)
        labels = filter(None, (_attribute(edge, name) for name in ("taillabel", "label", "xlabel", "headlabel")))
        names = {"T": _name(tail), "H": _name(head), "E": f"{_name(tail)}->{_name(head)}", "G": _name(self.graph)}
        label = Words.joined(_words(label, **names) for label in labels).text
        dashed = any(style in _attribute(edge, "style") for style in ("dashed", "dotted"))
        direction = _attribute(edge, "dir") or ("forward" if cgraph.agisdirected(self.graph) else "none")
        return Arrow(_id(tail), _id(head), label, self.line_at(_offset(edge)), dashed=dashed).with_heads(
            at_source=direction in ("back", "both") and _attribute(edge, "arrowtail") != "none",
            at_target=direction in ("forward", "both") and _attribute(edge, "arrowhead") != "none",
        )


def _nodes(graph: Any) -> Iterator[Any]:
    return _each(cgraph.agfstnode(graph), partial(cgraph.agnxtnode, graph))


def _each(item: Any, following: Callable[[Any], Any]) -> Iterator[Any]:
    while item is not None:
        yield item
        item = following(item)


def _attribute(item: Any, name: str) -> str:
    return (cgraph.agget(item, name.encode()) or b"").decode(errors="replace")


def _offset(item: Any) -> int:
    stamp = _attribute(item, STAMP)
    return int(stamp) if stamp.isdecimal() and len(stamp) < 12 else 0


def _name(item: Any) -> str:
    return (cgraph.agnameof(item) or b"").decode(errors="replace").removeprefix(HTML_MARK)


def _id(node: Any) -> str:
    """cgraph hides a name that is empty or starts with %."""
    return _name(node) or f"node at {int(node)}"


def _words(label: str, **names: str) -> Words:
    if label.startswith(HTML_MARK):
        return from_html(re.sub(r"\\([NGTHE])", lambda found: names.get(found[1], ""), label.removeprefix(HTML_MARK)))
    escapes = {"n": "\n", "l": "\n", "r": "\n"}
    named = _ESCAPE.sub(lambda found: names.get(found[1], found[0]), label)
    text = _ESCAPE.sub(lambda found: escapes.get(found[1], found[1]), named)
    return from_text(decoded(text))
