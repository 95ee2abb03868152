"""JSON Canvas, as Obsidian saves it."""

import json
import re
from typing import Any

from flowrun.errors import FlowError, Location
from flowrun.story.drawings.geometry import Rect, coordinate
from flowrun.story.drawings.model import Arrow, Box, Drawing, Group
from flowrun.story.drawings.words import Words, from_markdown, from_text
from flowrun.story.twine_json import parse_json

_ID_KEY = re.compile(r'(?<!\\)"id"\s*+:\s*+("(?:[^"\\]++|\\.)*+")')
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|\n]*+\|)?([^\[\]|\n]++)\]\]")
_UNTITLED = "Untitled group"


def read(text: str, file: str) -> list[Drawing]:
    drawing = Drawing(Location(file, 1))
    match parse_json(text, file):
        case {"nodes": list(nodes), **rest} if isinstance(edges := rest.get("edges") or [], list):
            lines = _lines_by_id(text)
        case _:
            raise FlowError('This JSON is not a canvas with cards: it needs "nodes" and "edges" as lists.', drawing.at)
    for node in nodes:
        _add_node(drawing, node, _line_of(node, lines, drawing))
    for edge in edges:
        line = _line_of(edge, lines, drawing)
        arrow = Arrow(_text(edge, "fromNode"), _text(edge, "toNode"), from_text(_text(edge, "label")).text, line)
        heads = {"at_source": edge.get("fromEnd") == "arrow", "at_target": edge.get("toEnd") != "none"}
        drawing.add_arrow(arrow.with_heads(**heads))
    return [drawing]


def _lines_by_id(text: str) -> dict[str, int]:
    lines: dict[str, int] = {}
    line, counted = 1, 0
    for key in _ID_KEY.finditer(text):
        line, counted = line + text.count("\n", counted, key.start()), key.start()
        lines.setdefault(json.loads(key[1]), line)
    return lines


def _line_of(entry: Any, lines: dict[str, int], drawing: Drawing) -> int:
    if not isinstance(entry, dict):
        raise FlowError("Each of a canvas's nodes and edges must be an object in braces.", drawing.at)
    return lines.get(_text(entry, "id"), 1)


def _add_node(drawing: Drawing, node: dict[str, Any], line: int) -> None:
    id = _text(node, "id")
    if not id or id in drawing.boxes or id in drawing.groups:
        cause = f'Two have "{id}"' if id else "One has none"
        raise FlowError(f'Each node of a canvas needs an "id" of its own. {cause}.', drawing.place(line))
    rect = Rect.sized(*(coordinate(node.get(key)) for key in ("x", "y", "width", "height")))
    if node.get("type") == "group":
        title = _text(node, "label")
        drawing.groups[id] = Group(id, from_text("" if title == _UNTITLED else title), line, rect=rect)
    else:
        drawing.add_box(Box(id, _words(node), line, rect=rect))


def _words(node: dict[str, Any]) -> Words:
    """A card that shows a file or a web page is known by its name. Neither is opened."""
    if file := _text(node, "file"):
        return from_text(file.rpartition("/")[2].removesuffix(".md") + _text(node, "subpath").replace("#", ": ", 1))
    return from_text(_text(node, "url")) or from_markdown(_WIKI_LINK.sub(r"\1", _text(node, "text")))


def _text(entry: dict[str, Any], key: str) -> str:
    value = entry.get(key)
    return str(value).encode(errors="replace").decode() if isinstance(value, str | int | float) else ""
