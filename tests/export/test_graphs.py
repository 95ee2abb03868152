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


def mermaid_labels(flow, **options):
    """As written, and as a browser shows them."""
    written = re.findall(r'(?:\[|\|)"(.*?)"(?:\]|\|)', flow.render("mermaid", **options).decode())
    plain = (re.sub("</?b>", "", label).replace("<br>", " ") for label in written)
    return written, [unescape(re.sub(r"#(\d+);", r"&#\1;", label)) for label in plain]


def test_mermaid_is_given_no_list_keyword_or_formula():
    labels = ["1. Draw", "- skip", "2) Play", "+ 1 point", "direction LR", "www.a.org"]
    flow = flow_of(":: Start\n" + "".join(f"[[{label}->End]]" for label in labels) + '\n:: End\n"""$$x$$"""')
    written, shown = mermaid_labels(flow)
    assert (shown[2:], shown[1].replace("\u200b", "")) == (labels, "End $$x$$")
    assert [each for each in written if re.search(r"^(\d+[.)]|[-+]) |direction\s|www\.|(#36;){2}", each)] == []


BIRD = """
    :: Start
    <<pick "$kind" "Kind" "bird" "dog" once>>The far bank of the river is a long way off, and the water is cold.
    [[Walk->Far]]
    <<if $kind is "bird">><<link "Fly" "Far">><<set $tired += 25>><</link>><</if>>
    :: StoryInit
    <<set $tired to 0>>
    :: Far [end]
    You are $tired tired.
"""


def dot_labels(flow, **options):
    graph = pygraphviz.AGraph(string=flow.render("dot", **options).decode())
    return [
        " ".join(re.split(r"(?:\\[nl])+", each.attr["label"] or "")).strip() for each in graph.nodes() + graph.edges()
    ]


@pytest.mark.parametrize("labels", [dot_labels, lambda *flow, **options: mermaid_labels(*flow, **options)[1]])
def test_graphs_hold_the_rules_and_each_choices_own_condition(labels):
    start, _, walk, fly, *_ = labels(flow_of(BIRD))
    assert ("the water is cold." in start, walk, fly) == (True, "Walk", "if Kind is bird: Fly. Add 25 to Tired.")
    assert "Fly" not in "".join(labels(flow_of(BIRD), settings={"kind": "dog"}))
    assert list(filter(None, labels(flow_of(BIRD), layout="map"))) == ["Start", "Far"]


def test_the_rules_are_wrapped():
    written, _ = mermaid_labels(flow_of(BIRD))
    assert 30 < max(len(line) for label in written for line in label.split("<br>")) <= 40


def test_death_saves_are_counted_in_dot():
    labels = dot_labels(flowrun.load("srd-death-saves"))
    (success,), (failure,) = ([each for each in labels if roll in each] for roll in ("10 to 19", "2 to 9"))
    assert ("a success. Tick" in success, "a failure. Tick" in failure) == (True, True)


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
