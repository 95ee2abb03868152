import io
import re
from html import unescape
from xml.etree import ElementTree

import networkx as nx
import pygraphviz
import pytest
from PIL import Image
from support import AWKWARD_NAMES, awkward_twee, flow_of

import flowrun

SHOWN_NAMES = [name.replace("\x1b", "␛") for name in AWKWARD_NAMES]


def words_in(svg):
    return " ".join("".join(ElementTree.fromstring(svg).itertext()).replace("\xa0", " ").split())


def test_graphml_has_an_edge_for_each_link_in_order():
    flow = flow_of(':: Start\n[[a->A]] [[b->B]] [[c->A]]<<goto "B">>\n:: A\n:: B\n:: StoryInit')
    content = flow.render("graphml")
    edges = ElementTree.fromstring(content).iter("{http://graphml.graphdrawing.org/xmlns}edge")
    assert [(edge.get("target"), edge[0].text) for edge in edges] == [
        ("A", "link"),
        ("B", "link"),
        ("A", "link"),
        ("B", "goto"),
    ]
    assert list(nx.read_graphml(io.BytesIO(content))) == ["Start", "A", "B"]


def test_forge_has_its_47_passages_and_71_links():
    graph = nx.read_graphml(io.BytesIO(flowrun.load("forge-dying").render("graphml")))
    assert (len(graph), graph.number_of_edges()) == (47, 71)


def test_awkward_names_survive_graphml_and_mermaid():
    flow = flow_of(awkward_twee())
    assert list(nx.read_graphml(io.BytesIO(flow.render("graphml")))) == ["Start", *SHOWN_NAMES]
    labels = re.findall(r'(?m)^ +n\d+\(\["([^"<>`]*)"\]\)$', flow.render("mermaid", "map").decode())
    assert [unescape(re.sub(r"#(\d+);", r"&#\1;", label)) for label in labels] == ["Start", *SHOWN_NAMES]


@pytest.mark.parametrize("layout", ["chart", "map"])
def test_awkward_names_survive_dot_and_svg(layout):
    flow = flow_of(awkward_twee())
    graph = pygraphviz.AGraph(string=flow.render("dot", layout).decode())
    assert (graph.number_of_nodes(), graph.number_of_edges()) == (6, 5)
    for svg in graph.draw(format="svg", prog="dot"), flow.render("svg", layout):
        assert [name for name in SHOWN_NAMES if name not in words_in(svg)] == []


def test_a_tag_never_merges_with_a_passage_of_its_name():
    flow = flow_of(":: Start [Shed]\n[[Shed]] [[A: 1]] [[A: 2]]\n:: Shed\n:: A: 1 [Shed]\n:: A: 2 [Shed]\n:: Other")
    graph = pygraphviz.AGraph(string=flow.render("dot", "map").decode())
    assert (graph.number_of_nodes(), graph.number_of_edges(), len(graph.subgraphs())) == (5, 3, 1)


def test_the_map_marks_findings():
    assert "! unreachable" in words_in(flow_of(":: Start [end]\n:: Lost [end]").render("svg", "map"))


@pytest.mark.parametrize("layout", ["chart", "map"])
def test_png_has_ink_on_white(layout):
    image = Image.open(io.BytesIO(flowrun.load("srd-death-saves").render("png", layout))).convert("L")
    assert min(image.size) > 600
    assert 0.005 < sum(image.histogram()[:128]) / (image.width * image.height) < 0.2
