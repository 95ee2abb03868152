"""Where each passage's box goes in a picture of the graph, and the curves between them."""

import os
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from heapq import heappop, heappush
from pathlib import Path
from typing import NamedTuple

from flowrun.paper.fonts import width_of, wrapped
from flowrun.program.model import Program
from flowrun.text import excerpt, visible
from flowrun.theme.typefaces import Typeface

Point = tuple[int, int]
TYPE_SIZE, LINE_HEIGHT = 10, 12
_TEXT_WIDTH, _PADDING = 84, 6
# Graphviz slows without bound on more than these.
MOST_BOXES, MOST_ARROWS = 80, 260


class Box(NamedTuple):
    """`lines` are the passage's name, and `remarks` are set under it. `x` and `y` are the top left corner."""

    name: str
    lines: list[str]
    remarks: list[str]
    width: float
    height: float
    x: float = 0
    y: float = 0


class Arrow(NamedTuple):
    source: str
    target: str
    kind: str
    path: str = ""


class Diagram(NamedTuple):
    width: float
    height: float
    boxes: list[Box]
    arrows: list[Arrow]
    groups: list[Box]


def box_for(name: str, label: str, remarks: Sequence[str], typeface: Typeface) -> Box:
    lines = wrapped(visible(excerpt(label, 120)), TYPE_SIZE, _TEXT_WIDTH, typeface)
    width = max(width_of(line, TYPE_SIZE, typeface, bold=True) for line in (*lines, *remarks))
    return Box(name, lines, list(remarks), round(width) + 2 * _PADDING, LINE_HEIGHT * (len(lines) + len(remarks)) + 8)


def arrows_of(program: Program) -> dict[str, list[Arrow]]:
    """One arrow for all the links from one passage to another. Headers and footers would hide the rest."""
    places = set(program.places)
    arrows = {}
    for name in program.places:
        kinds = (
            dict.fromkeys(program.plain[name], "link")
            if name in program.plain
            else {way.target or "": way.kind for way in program.exits(name)}
        )
        arrows[name] = [Arrow(name, target, kind) for target, kind in kinds.items() if target in places]
    return arrows


def reading_order(program: Program, arrows: Mapping[str, list[Arrow]]) -> list[str]:
    """The start first. Each later passage is the earliest written of those that the passages so far lead to."""
    position = {name: index for index, name in enumerate(program.places)}
    ordered: dict[str, None] = {}
    for root in [program.start, *program.places]:
        queue = [position[root]]
        while queue:
            name = program.places[heappop(queue)]
            if name not in ordered:
                ordered[name] = None
                for arrow in arrows[name]:
                    heappush(queue, position[arrow.target])
    return list(ordered)


def laid_out(boxes: Sequence[Box], arrows: Sequence[Arrow], groups: Mapping[str, str], typeface: Typeface) -> Diagram:
    """Graphviz places boxes of the sizes given: it is shown no text, which it would measure with other fonts."""
    import pygraphviz

    graph = pygraphviz.AGraph(directed=True, strict=False, nodesep=0.16, ranksep=0.34)
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    graph.edge_attr.update(arrowsize=0.55)
    ids = {box.name: f"n{index}" for index, box in enumerate(boxes)}
    for box in boxes:
        graph.add_node(ids[box.name], width=box.width / 72, height=box.height / 72)
    order = {box.name: index for index, box in enumerate(boxes)}
    edges = []
    for index, arrow in enumerate(arrows):
        # Graphviz would choose for itself which arrows point back up the page. The order of the boxes should decide.
        upper, lower = sorted(arrow[:2], key=order.__getitem__)
        backward = upper != arrow.source
        graph.add_edge(
            ids[upper], ids[lower], str(index), dir="back" if backward else "forward", weight=1 if backward else 4
        )
        edges.append((graph.get_edge(ids[upper], ids[lower], str(index)), backward))
    clusters: dict[str, pygraphviz.AGraph] = {}
    for group in dict.fromkeys(groups[name] for name in ids if name in groups):
        members = [ids[name] for name in ids if groups.get(name) == group]
        if len(members) > 1:
            clusters[group] = graph.add_subgraph(members, f"cluster{len(clusters)}", margin=7, label=" ", fontsize=7)
    with _silenced():
        graph.layout("dot")
    *_, width, height = _numbers(graph.graph_attr["bb"])

    def points(text: str) -> list[Point]:
        """Graphviz counts upward from the bottom."""
        numbers = _numbers(text)
        return [(round(x), round(height - y)) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]

    placed = [_placed(box, *points(graph.get_node(ids[box.name]).attr["pos"])[0]) for box in boxes]
    paths = (_path(points(edge.attr["pos"] or ""), backward) for edge, backward in edges)
    curves = [arrow._replace(path=path) for arrow, path in zip(arrows, paths, strict=True)]
    frames = [_frame(group, typeface, *points(cluster.graph_attr["bb"])) for group, cluster in clusters.items()]
    return Diagram(round(width), round(height), placed, curves, frames)


def _numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"-?[\d.]+(?:e[-+]\d+)?", text)]


def _placed(box: Box, x: float, y: float) -> Box:
    return box._replace(x=round(x - box.width / 2), y=round(y - box.height / 2))


def _frame(name: str, typeface: Typeface, bottom_left: Point, top_right: Point) -> Box:
    (left, bottom), (right, top) = bottom_left, top_right
    return Box(
        name,
        wrapped(visible(name), TYPE_SIZE, right - left - 2 * _PADDING, typeface)[:1],
        [],
        right - left,
        bottom - top,
        left,
        top,
    )


def _path(points: list[Point], backward: bool) -> str:
    """Graphviz gives the arrow's tip first, and then the curve's points."""
    pairs = [f"{x},{y}" for x, y in (points[:1] + points[:0:-1] if backward else points)]
    return f"M{pairs[1]}C{' '.join(pairs[2:])}L{pairs[0]}" if pairs else ""


@contextmanager
def _silenced() -> Iterator[None]:
    """Graphviz and Fontconfig write their grumbles straight to standard error."""
    saved = os.dup(2)
    with Path(os.devnull).open("w") as nowhere, warnings.catch_warnings(action="ignore"):
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
