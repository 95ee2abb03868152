from xml.etree import ElementTree

import networkx as nx
import pytest
from charts import chart, tags, ways
from drawn import SVG, outline
from support import AWKWARD_NAMES, awkward_twee, flow_of

import flowrun


def read_back(flow, **options):
    flow.export("chart.drawio", **options)
    return flowrun.load("chart.drawio")


def test_boxes_stand_where_the_svg_has_them_and_every_arrow_is_attached():
    flow = flowrun.load("srd-death-saves")
    svg, file = (ElementTree.fromstring(flow.render(format)) for format in ("svg", "drawio"))
    cells = {cell.get("id"): cell for cell in file.iter("mxCell")}
    for box in (group for group in svg.iter(f"{SVG}g") if group.get("class") == "box"):
        rect, place = outline(box[0]), cells[box.get("id")][0]
        expected = [rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top]
        assert [0.72 * float(place.get(key)) for key in ("x", "y", "width", "height")] == pytest.approx(expected, abs=1)
    edges = [cell for cell in cells.values() if cell.get("edge")]
    arrows = [path.get("data-to") for path in svg.iter(f"{SVG}path") if path.get("class") == "arrow"]
    assert sorted(edge.get("target") for edge in edges) == sorted(arrows)
    assert {cells[edge.get("source")].get("vertex") for edge in edges} == {"1"}


def test_a_light_chart_reads_back_as_it_was():
    flow = flow_of(":: Start\nIs it open?\n[[Yes->Go in]] [[No->Knock]]\n:: Knock\n[[Start]]\n:: Go in [end]")
    assert {"Is it open? -Yes-> Go in", "Is it open? -No-> Knock"} < set(ways(read_back(flow)))


def test_rows_groups_and_notes_read_back():
    back = read_back(flowrun.load("forge-dying"))
    walk = back.walk()
    assert ("twice your maximum hit points" in walk.text, walk.choices) == (True, ["Yes", "No"])
    walk.answer(1)
    assert ("You are dead." in walk.text, walk.ended, back.check().findings) == (True, True, [])
    assert {"Dying-1", "Dying-2", "Dying-3"} <= set(" ".join(tags(back).values()).split())
    assert "DC · 15 · 14 · 13" in " ".join(block.text for block in back.notes)


def test_a_connector_reads_back_as_an_arrow():
    flow = flow_of(":: Start\nIs it open?\n[[Yes->In]] [[No->Knock]]\n:: Knock [chart-connector end]\n:: In [end]")
    assert b'class="jump"' in flow.render("svg")
    assert any(way.endswith("Is it open? -No-> Knock") for way in ways(read_back(flow)))


@pytest.mark.filterwarnings("ignore:At 9 pt")
def test_a_chart_of_several_pages_reads_back_as_one():
    twee = "".join(f":: P{n}\nRoom {n}. [[On->P{n + 1}]] [[Back->P{n // 2}]]\n" for n in range(40)) + ":: P40\nOut."
    back = read_back(flow_of(twee, start="P0"), paper="a5")
    assert nx.descendants(back.graph, back.story.start) | {back.story.start} == set(back.graph)
    assert sum("Room" in passage.text.partition("[[")[0] for passage in back.story.passages.values()) == 40


@pytest.mark.filterwarnings("ignore:At 9 pt")
def test_a_connector_that_stands_alone_reads_back_as_part_of_its_arrow():
    twee = ":: Start\nWell? [[Yes->Two]] [[No->Out]]\n:: Out [end]\nOut.\n:: Two [chart-page]\nAgain? [[Yes->Won]] [[No->Lost]]\n:: Won [end]\nWon.\n:: Lost [end]\nLost."
    flow = flow_of(twee)
    assert "flowrun=connector" in flow.render("drawio").decode()
    assert sorted(label for *_, label in read_back(flow).graph.edges(data="label") if label in ("Yes", "No")) == [
        "No",
        "No",
        "Yes",
        "Yes",
    ]
    assert not [name for name in read_back(flow).graph if "p. 3" in name.replace("\xa0", " ")]


def test_awkward_text_stays_text():
    back = read_back(flow_of(awkward_twee()))
    texts = " ".join(back.varied(start=name).walk().text for name in back.program.places)
    assert [name for name in AWKWARD_NAMES[:-1] if name not in texts] == []


TRAVEL = """flowchart TD
A[Dawn] --> B{Storm?} -->|No| I{On a road?} -->|No| J{Lost?} -->|Yes| K[Veer] --> L
B -->|Yes| O
I -->|Yes| L
J -->|No| L[Roll for an encounter]
L -->|1| M[Monster] --> P{Alive?} -->|No| Q([Dead])
L -->|2| N[Omen] --> O
L -->|3-6| O{There yet?}
P -->|Yes| O
O -->|Yes| Z([You arrive])
O -->|No| R[Camp] --> S{Weather?}
S -->|1| S1[Rain]
S -->|2| S2[Fog]
S -->|3| S3[Snow]
S -->|4-6| S4[Sun]"""


def test_choices_read_back_with_their_labels_in_their_order():
    flow = chart(TRAVEL)
    back = read_back(flow)
    for name in "Storm?", "Lost?", "Roll for an encounter", "Alive?", "There yet?", "Weather?":
        assert back.varied(start=name).walk().choices == flow.varied(start=name).walk().choices


def test_the_themes_words_and_the_key_do_not_read_back_as_notes(write):
    theme = write(f'header = "Heron Press · Aid 2"\nfooter = "© {"Heron Press. " * 20}"', "house.toml")
    flow = chart(f"{TRAVEL}\nnote[By Heron.]")
    drawn = flow.render("drawio", theme=theme).decode()
    assert [words in drawn for words in ("Aid 2", "©", "Coloured lines")] == [True] * 3
    assert [block.text for block in read_back(flow, theme=theme).notes] == ["By Heron."]
