"""The formats whose shapes have positions: draw.io and canvas."""

import pytest
from charts import canvas_text, chart, drawio, edge, model, packed, refusal, shape, shown, tags, text, ways
from support import found

import flowrun
from flowrun import limits

ASK, LEFT, BELOW = shape("q", "Hit?", 200, 100, "rhombus"), shape("m", "Miss", 500, 100), shape("d", "Damage", 200, 300)
FORK = ["Hit? -Yes-> Damage", "Hit? -No-> Miss"]


def test_pages_are_stories_whether_plain_or_compressed(write):
    page = model(ASK, LEFT, BELOW, edge("q", "d", "Yes"), edge("q", "m", "No"))
    pages = f'<diagram name="Plain">{page}</diagram>\n<diagram name="Packed">\n{packed(page)}\n</diagram>'
    flows = flowrun.load_all(write(f'\n<?xml version="1.0"?><mxfile>{pages}<diagram name="Empty"/></mxfile>', "a.xml"))
    assert [(flow.title, ways(flow), flow.story.passages["Miss"].line) for flow in flows] == [
        ("Plain", FORK, 4),
        ("Packed", FORK, 9),
    ]


def test_labels_may_be_html_child_cells_or_wrapped_in_objects():
    html = "<div>Roll&nbsp;<b>1d6</b></div><div><br></div><ol><li>One &lt;2&gt;</li><li><font color='red'>Two</font></li></ol>"
    flow = drawio(
        shape("a", html, 0, 0, "html=1"),
        '<UserObject id="b" label="%who% &lt;b&gt;" who="Orc" placeholders="1"><mxCell vertex="1" parent="1">'
        '<mxGeometry y="200" width="100" height="50"/></mxCell></UserObject>',
        edge("a", "b", id="e"),
        shape("label", "<i>Next</i>", 0, 0, "edgeLabel;html=1", parent="e"),
        '<mxCell id="layer" parent="0" visible="0"/>',
        shape("hidden", "Draft", 0, 400, parent="layer"),
    )
    assert (shown(flow), ways(flow)) == ("Roll 1d6\n\n1. One <2>\n2. Two", ["Roll 1d6 -Next-> Orc <b>"])
    assert (found(flow), flow.notes, flow.title) == ([], [], "chart")


def test_loose_text_is_a_label_a_title_or_a_note():
    texts = (
        text("t", "Combat", 0, 0),
        text("y", "Yes", 265, 200),
        text("n", "No", 330, 105),
        text("x", "By Ann", 0, 600),
    )
    flow = drawio(ASK, LEFT, BELOW, edge("q", "d"), edge("q", "m"), *texts)
    assert (flow.title, ways(flow), [note.text for note in flow.notes], found(flow)) == ("Combat", FORK, ["By Ann"], [])


def test_a_label_is_found_beside_an_arrow_that_turns_a_corner():
    corner = edge("q", "m", style="edgeStyle=orthogonalEdgeStyle;exitX=1;exitY=0.5;entryX=0.5;entryY=0")
    flow = drawio(ASK, shape("m", "Miss", 700, 500), BELOW, edge("q", "d", "Yes"), corner, text("n", "No", 700, 105))
    assert ways(flow) == FORK


def test_text_on_a_box_is_its_words():
    group = (
        shape("g", "", 200, 300, "group"),
        shape("d", "", 0, 0, parent="g"),
        shape("t", "Damage", 9, 9, "text", "g", (80, 20)),
    )
    assert ways(drawio(shape("a", "Hit", 200, 100), *group, edge("a", "d"))) == ["Hit -> Damage"]


def test_loose_arrows_are_attached_where_they_touch_and_reported_where_they_do_not():
    flow = drawio(
        ASK, LEFT, BELOW, edge((260, 160), (255, 295), "Yes"), edge("q", (510, 120), "No"), edge("d", (900, 900))
    )
    assert ways(flow) == FORK
    assert found(flow) == [("loose-arrow", 5), ("loose-arrow", 6), ("dangling-arrow", 7)]
    assert flow.check().passed()


@pytest.mark.parametrize("end", ["q-d", (262, 230)])
def test_an_arrow_into_another_goes_where_that_one_goes(end):
    flow = drawio(ASK, LEFT, BELOW, edge("q", "d", "Yes"), edge("q", "m", "No"), edge("m", end))
    assert ways(flow) == [*FORK, "Miss -> Damage"]


def test_two_arrows_that_meet_head_to_head_on_a_third_both_join_it():
    sides = shape("l", "Left", 0, 200), edge("q", "l", "Maybe"), edge("l", (259, 230)), edge("m", (261, 230))
    flow = drawio(ASK, LEFT, BELOW, *sides, edge("q", "d", "Yes"), edge("q", "m", "No"))
    assert ways(flow)[3:] == ["Left -> Damage", "Miss -> Damage"]


def test_an_arrow_under_another_is_not_a_choice():
    flow = drawio(ASK, LEFT, BELOW, edge("q", "d", "Yes"), edge("q", "m", "No"), edge("q", "m", id="again"))
    assert (ways(flow), found(flow)) == (FORK, [])


def test_loose_text_at_the_top_of_a_frame_is_its_title():
    frame = shape("f", "", 180, 260, size=(200, 140)), text("t", "After", 230, 240)
    assert tags(drawio(shape("a", "Hit", 200, 100), BELOW, *frame, edge("a", "d"))) == {"Damage": "After end"}


def test_arrows_run_towards_their_heads_and_ornaments_are_nothing():
    backwards, rule = (
        edge("d", "q", "Yes", "startArrow=classic;endArrow=none"),
        edge((0, 0), (900, 0), style="endArrow=none"),
    )
    flow = drawio(ASK, LEFT, BELOW, backwards, edge("q", "m", "No"), rule)
    assert (ways(flow), found(flow)) == (FORK, [])


def test_lanes_and_frames_are_tags():
    lane, frame = (
        shape("l", "Game master", 100, 0, "swimlane", size=(300, 200)),
        shape("f", "After", 0, 280, size=(400, 99)),
    )
    flow = drawio(lane, shape("a", "Ask", 100, 100, parent="l"), frame, BELOW, edge("a", (260, 300)))
    assert (ways(flow), tags(flow)) == (["Ask -> Damage"], {"Ask": "Game-master", "Damage": "After end"})


def test_a_list_that_an_arrow_touches_is_one_box():
    rows = shape("l", "Loot", 0, 300, "swimlane", size=(140, 90)), shape("r", "Gold", 0, 30, "text", "l", (140, 30))
    assert shown(drawio(shape("a", "Win", 0, 0), *rows, edge("a", "l")), "Loot Gold") == "Loot\nGold"


@pytest.mark.parametrize(
    ("xml", "line", "cause"),
    [
        ("\n<mxfile>\n<diagram></mxfile>", 2, "not valid XML: mismatched tag"),
        ("<svg/>", 1, "starts with <svg>"),
        ("<mxfile/>", 1, "no boxes"),
        ("<mxfile>\n<diagram>not base 64!</diagram></mxfile>", 2, "damaged"),
        (f"<mxfile>\n<diagram>{packed(model(ASK))[:80]}</diagram></mxfile>", 2, "damaged"),
        ('<!DOCTYPE a [\n<!ENTITY x "y">]><mxfile>&x;</mxfile>', 2, "never expands"),
        ('<!DOCTYPE a [<!ENTITY x SYSTEM "chart.drawio">]><mxfile>&x;</mxfile>', 1, "never expands"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><mxfile>&x;</mxfile>', 1, "never expands"),
        (model(shape("a", "A", 0, 0, parent="b"), shape("b", "B", 0, 0, parent="a")), 2, "nested past"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_xml_names_its_line_and_cause(xml, line, cause):
    said = refusal(xml, "drawio")
    assert (said[0], cause in said[1]) == (line, True), said


def test_compressed_pages_together_stop_at_the_size_limit(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    page = f"<diagram>{packed(model(shape('a', 'x' * 600_000, 0, 0)))}</diagram>"
    assert refusal(f"<mxfile>{page}\n{page}</mxfile>", "drawio") == (
        2,
        "Unpacked, this file is larger than the limit of 1 MB.",
    )


def test_a_canvas():
    nodes = [
        {"id": "a", "text": "# Can you [[Flying|soar]]?\n\n- *wings*\n- `a kite`"},
        {"id": "b", "type": "file", "file": "Rules/Falling.md", "subpath": "#Damage"},
        {"id": "c", "type": "link", "url": "https://example.invalid/a"},
        {"id": "d", "text": "Land?"},
        {"id": "g", "type": "group", "label": "In the air", "x": -10, "y": 90, "width": 300, "height": 180},
        {"id": "u", "type": "group", "label": "Untitled group", "x": -10, "y": 290, "width": 300, "height": 80},
    ]
    edges = [
        ("a", "g", {"label": "if\nso"}),
        ("c", "b", {"fromEnd": "arrow", "toEnd": "none"}),
        ("g", "d"),
        ("d", "gone"),
    ]
    flow = chart(canvas_text(nodes, edges), "canvas")
    first, fall, page = "Can you soar?", "Falling: Damage", "https://example.invalid/a"
    assert shown(flow) == "Can you soar?\n• wings\n• a kite"
    assert ways(flow) == [f"{first} -if so-> {fall}", f"{fall} -> {page}", f"{page} -> Land?"]
    assert (tags(flow), found(flow)) == (
        {fall: "In-the-air", page: "In-the-air", "Land?": "end"},
        [("dangling-arrow", 12)],
    )


@pytest.mark.parametrize(
    ("json", "line", "cause"),
    [
        ('{"nodes":[\n{"id":"a",}]}', 2, "not valid JSON"),
        ("[]", 1, "not a canvas"),
        ('{"nodes":[1]}', 1, "an object"),
        ('{"nodes":[{"text":"a"}]}', 1, 'needs an "id"'),
        ('{"nodes":[]}', 1, "no boxes"),
    ],
)
def test_a_bad_canvas_names_its_line_and_cause(json, line, cause):
    said = refusal(json, "canvas")
    assert (said[0], cause in said[1]) == (line, True), said
