"""Small charts for tests, and what a player meets in them."""

import json
import zlib
from base64 import b64encode
from pathlib import Path
from textwrap import dedent
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

import pytest

import flowrun


def chart(text, suffix="mmd", **options):
    path = Path(f"chart.{suffix}")
    path.write_text(dedent(text).removeprefix("\n"), encoding="utf-8")
    return flowrun.load(path, **options)


def refusal(text, suffix="mmd"):
    """The line and the message."""
    with pytest.raises(flowrun.FlowError) as raised:
        chart(text, suffix)
    return raised.value.at.line, raised.value.message


def ways(flow):
    """Each choice as "source -label-> target"."""
    return [
        f"{source} {'' if label == 'Continue' else f'-{label}'}-> {target}"
        for source in flow.graph
        for _, target, _, label in sorted(flow.graph.edges(source, "label", keys=True), key=lambda edge: edge[2])
    ]


def shown(flow, name=None):
    """A passage's text in play."""
    return flow.varied(start=name).walk().text


def tags(flow):
    return {name: " ".join(passage.tags) for name, passage in flow.story.passages.items() if passage.tags}


def shape(id, label, x, y, style="", parent="1", size=(120, 60)):
    geometry = f'<mxGeometry x="{x}" y="{y}" width="{size[0]}" height="{size[1]}" as="geometry"/>'
    return (
        f'<mxCell id="{id}" value={quoteattr(label)} style="{style}" vertex="1" parent="{parent}">{geometry}</mxCell>'
    )


def text(id, label, x, y):
    return shape(id, label, x, y, "text;html=1", size=(40, 20))


def edge(source, target, label="", style="", id=None, bends=()):
    """An end is a shape's id, or a loose point."""
    ends = {"source": source, "target": target}
    attached = "".join(f' {end}="{at}"' for end, at in ends.items() if isinstance(at, str))
    loose = "".join(
        f'<mxPoint x="{at[0]}" y="{at[1]}" as="{end}Point"/>' for end, at in ends.items() if not isinstance(at, str)
    )
    points = "".join(f'<mxPoint x="{x}" y="{y}"/>' for x, y in bends)
    geometry = f'<mxGeometry relative="1" as="geometry">{loose}<Array as="points">{points}</Array></mxGeometry>'
    head = f'id="{id or f"{source}-{target}"}" value={quoteattr(label)} style="{style}"'
    return f'<mxCell {head} edge="1" parent="1"{attached}>{geometry}</mxCell>'


def model(*cells):
    """The first cell is on line 2."""
    return "\n".join(
        ['<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>', *cells, "</root></mxGraphModel>"]
    )


def packed(xml):
    return b64encode(zlib.compress(quote(xml).encode(), wbits=-15)).decode()


def drawio(*cells):
    return chart(f'<mxfile><diagram name="Page-1">{model(*cells)}</diagram></mxfile>', "drawio")


def canvas_text(nodes, edges):
    """One entry a line, as Obsidian writes it. The first node is on line 2."""
    cards = [
        {"type": "text", "x": 0, "y": 100 * row, "width": 200, "height": 50} | node for row, node in enumerate(nodes)
    ]
    arrows = [
        {"id": f"e{index}", "fromNode": a, "toNode": b, **dict(*more)} for index, (a, b, *more) in enumerate(edges)
    ]
    lines = (",\n".join(map(json.dumps, entries)) for entries in (cards, arrows))
    return '{{"nodes":[\n{}\n],"edges":[\n{}\n]}}'.format(*lines)
