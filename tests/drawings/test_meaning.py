"""How a drawing is read, whatever its format."""

from collections import Counter
from random import Random

import networkx as nx
import pytest
from charts import canvas_text, chart, shown, tags, ways
from drawn import Drawn
from hypothesis import example, given
from hypothesis import strategies as st
from support import BUNDLED, SHARED, found, needs_shared, run, wander

import flowrun


def flowchart(*lines, **options):
    """The first of the lines is line 2."""
    return chart("\n".join(["flowchart TD", *lines]), **options)


def test_yes_and_no_as_boxes_are_choices():
    flow = flowchart(
        "Q{Hit?} --> N([No]) & Y([YES])", "Y --> A", "N -->|again| R{Sure?}", "R --> Oui --> A", "R --> Non"
    )
    assert ways(flow) == ["Hit? -No: again-> Sure?", "Hit? -YES-> A", "Sure? -Oui-> A", "Sure? -Non-> Non"]
    assert found(flow) == []


def test_junctions_are_passed_through():
    flow = flowchart('A --> j[" "] --> k[" "]', "k -->|x| B", 'k -->|y| l[" "] --> m[" "] --> C', "B --> l")
    assert ways(flow) == ["A -x-> B", "A -y-> C", "B -> C"]
    assert ways(flowchart('A --> j[" "] --> k[" "] --> j')) == ["A -> Next", "Next -> Next"]


def test_every_note_is_printed_with_the_chart():
    flow = flowchart("A --> B", 'k["HP = hit points"]', 'm["Rest heals:<br>1. By day<br>2. By night"]')
    assert "HP = hit points Rest heals: 1. By day 2. By night" in Drawn(flow.render("svg")).text


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("Going overtime<br>makes you sleepy<br>in the morning", "Going overtime makes you sleepy in the morning"),
        ("Choose one<br>fight on<br>run away", "Choose one\nfight on\nrun away"),
    ],
)
def test_a_phrase_with_no_stop_runs_on_but_a_list_does_not(label, text):
    assert shown(flowchart(f'A["{label}"] --> B')) == text


def test_titles_legends_and_notes_are_not_passages():
    flow = flowchart(
        "T[Combat rules]", "A --> B", "A -.- N[Once a turn]", "subgraph Legend", "x[Step] -->|may| y[Next step]", "end"
    )
    assert (ways(flow), shown(flow)) == (["A -> B"], "A\n\nOnce a turn")
    assert [note.text for note in flow.notes] == ["Legend · Combat rules · Step · may · Next step"]
    assert found(flow) == [("loose-box", 2)]


@pytest.mark.parametrize(
    ("lines", "start", "findings"),
    [
        (["B --> C", "A --> B"], "A", []),
        (["B --> S[Start here] --> B --> C"], "Start here", []),
        (["B --> start[Wake] --> B --> C"], "Wake", []),
        (["A --> S[Start a fire] --> C"], "A", []),
        (["B --> S[Start of round] --> B --> C"], "Start of round", []),
        (["A --> S[Start a fire] --> A --> C"], "A", [("unclear-start", "note")]),
        (["Start --> B", "X --> B"], "Start", [("unreachable", "error")]),
        (["A --> B --> A --> C"], "A", [("unclear-start", "note")]),
        (["A --> B --> A"], "A", [("unclear-start", "note"), ("trap", "note")]),
        (["C --> D", "A --> B --> A", "B -->|x| C"], "A", [("unclear-start", "note")]),
        (["X --> Y", "A --> B --> C"], "A", [("unreachable", "error"), ("unclear-start", "warning")]),
    ],
)
def test_the_start(lines, start, findings):
    flow = flowchart(*lines)
    said = [(each.code, each.severity) for each in flow.check().findings if each.code != "unlabelled-fork"]
    assert (flow.walk().passage, said) == (start, findings)


def test_a_box_never_shows_its_words_twice_and_a_plain_chart_needs_no_script():
    plain = flowchart(
        "A[Roll 1d20<br>Add your bonus] --> B[Rest.] --> C[Do all of this. Then stop, whatever else may happen afterwards.]"
    )
    assert (list(plain.story.passages), b"script" in plain.render("twee")) == (
        ["Roll 1d20", "Rest", "Do all of this"],
        False,
    )
    repeats = flowchart("A[Rest] --> B[Rest] --> C[Go<br>On]", 'C -->|x| D[" "]', 'C -->|y| E[" "]')
    headings = [flow.program.heading(name) for flow in (plain, repeats) for name in flow.story.passages]
    assert headings == [""] * 6 + ["End", "End"]


def test_a_chart_that_only_loops_plays_and_keeps_its_notes():
    flow = flowchart("Start --> A --> Start", "N@{ shape: text, label: Once a day }")
    assert ([note.text for note in flow.notes], flow.walk().choices) == (["Once a day"], ["Continue"])
    assert [(each.code, each.severity) for each in flow.check().findings] == [("trap", "note")]


def test_a_part_that_is_cut_off_is_one_finding():
    assert found(flowchart("Start --> A", "X --> Y --> Z", "P --> Q --> P")) == [("unreachable", 3), ("unreachable", 4)]


def test_a_fork_with_no_labels_never_offers_the_same_words_twice():
    assert flowchart("A --> B[Rest] & C[Rest] & D[Run]").walk().choices == ["Rest", "Rest (2)", "Run"]


def test_an_unclear_start_is_mentioned_until_one_is_named():
    flowchart("A --> C", "B --> C")
    for command in ["play"], ["export", "-o", "a.html"]:
        assert 'could start at "A" or "B"' in (said := run(*command, "chart.mmd", input="1\n")).stderr
        assert (said.returncode, "--from" in said.stderr) == (0, True)
        assert "--from" not in run(*command, "chart.mmd", "--from", "B", input="1\n").stderr
    assert "unclear-start" not in run("check", "chart.mmd", "--from", "B").stdout


def test_a_chart_with_slips_is_told_of_them_and_still_plays_prints_and_converts():
    flow = flowchart("A[Hit?] --> B{Armour}", "B -->|Yes| C", "B -->|yes| D", "C --> E & F", "D --> G --> D")
    assert found(flow) == [
        ("one-way-question", 2),
        ("unlabelled-fork", 3),
        ("same-label", 4),
        ("trap", 4),
    ]
    assert flow.walk().choices == ["Continue"]
    assert all(flow.render(format) for format in ("pdf", "html", "twee"))


def test_names_are_short_distinct_and_never_special():
    long = "Roll one die for each of the wounds that you have taken since the last rest"
    labels = "Rest.", "Rest", "Rest (2)", long, f"First this. {long}", "a[1] -> b|c", "StoryInit", "StoryTitle"
    flow = flowchart("subgraph script", " --> ".join(f'n{n}["{label}"]' for n, label in enumerate(labels)), "end")
    names = [
        "Rest",
        "Rest (3)",
        "Rest (2)",
        f"{long[:55]}…",
        "First this",
        "a(1) → b/c",
        "StoryInit box",
        "StoryTitle box",
    ]
    flow.export("a.twee")
    assert list(flowrun.load("a.twee").story.passages) == names
    assert tags(flow)["Rest"] == "Script"


SIGNS = '$5 $gold _x $$ // \'\' \' / << >> <<set <b> [[ ]] [ ] -- -> <- | " """ \\ * # ! > :: @@ == __ ^^ ~~ {{{ /* /% &amp; 1-3 a http://b'.split()
LABELS = st.lists(st.sampled_from([*SIGNS, " ", " "]), min_size=1, max_size=6).map(
    lambda parts: " ".join("".join(parts).split())
)


@given(LABELS.filter(bool), st.sampled_from(["{}", "<b>{}</b>", "<i>{}</i>", "<i>a</i>{}<b>a</b>"]))
@example("$5 // <<roll>> [[x]] -- y", "{}")
def test_labels_stay_text_in_play_and_in_the_converted_twee(label, form):
    written = "".join(f"#{ord(letter)};" for letter in label)
    flow = flowchart(f'A["{form.format(written)}"] -->|"{written}"| B["{written}"]', f'B --> C["{written} x"] & D')
    flow.export("a.twee")
    for each in flow, flowrun.load("a.twee"):
        walk = each.walk()
        assert (walk.text, walk.choices) == (f"a{label}a" if "a" in form else label, [label])
        walk.answer(1)
        assert (walk.text, walk.choices) == (label, [f"{label} x", "D"])
        assert {code for code, _ in found(each)} <= {"unlabelled-fork"}
        assert [each.program.heading(name) for name in each.story.passages] == [""] * 4


def test_a_label_that_sugarcube_would_work_out_is_quoted():
    twee = flowchart("A -->|1-3| B", "A -->|Yes| C", "A -->|on a 6| D", 'A -->|"alert(1)"| E').render("twee").decode()
    assert '[["1, 2"->B]]' in flowchart("A -->|1, 2| B").render("twee").decode()
    assert '[["1-3"->B]]\n[[Yes->C]]\n[[on a 6->D]]\n[["alert(1)"->E]]' in twee


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=14), st.data())
def test_any_tangle_of_answers_junctions_and_groups_plays(arrows, data):
    words = st.sampled_from(["", "Yes", "No", "Step", "Ask?", "Start", "Key: x"])
    nodes = [{"id": str(n), "text": data.draw(words)} for n in range(6)]
    nodes += [{"id": str(n), "type": "group", "x": -n, "y": 90, "width": 300, "height": 200 * (n - 5)} for n in (6, 7)]
    flow = chart(canvas_text(nodes, [(str(a), str(b)) for a, b in arrows]), "canvas")
    assert not {code for code, _ in found(flow)} & {"broken-link", "dead-end", "syntax", "no-start"}
    assert flow.walk().passage == flow.story.start


@pytest.mark.parametrize("suffix", ["mmd", "dot", "graphml", "drawio"])
@pytest.mark.parametrize("name", BUNDLED)
def test_flowruns_own_exports_read_back(name, suffix):
    flow = flowrun.load(name)
    flow.export(f"a.{suffix}", layout="map")
    back = flowrun.load(f"a.{suffix}")
    linked = flow.graph.subgraph(node for node in flow.graph if flow.graph.degree(node))
    assert nx.is_isomorphic(nx.DiGraph(back.graph), nx.DiGraph(linked))
    assert back.story.start.startswith(flow.program.start)


@pytest.mark.parametrize("suffix", ["mmd", "dot", "graphml"])
def test_a_chart_survives_a_round_trip(suffix):
    flow = flowchart('A{"Is it $x // <b>5</b>?"} -->|Yes| B[Pay]', 'A -->|"1-3 #quot;no#quot;"| C[Run] --> A')
    flow.export(f"a.{suffix}")
    back = flowrun.load(f"a.{suffix}")
    assert (ways(back), tags(back)) == (ways(flow), tags(flow))


def test_graphml_from_networkx_and_yed():
    graph = nx.DiGraph([("a", "b", {"label": "go"})], name="Walk")
    graph.nodes["a"]["label"] = "Door"
    nx.write_graphml(graph, "a.graphml")
    assert (flowrun.load("a.graphml").title, ways(flowrun.load("a.graphml"))) == ("Walk", ["Door -go-> b"])
    yed = """
        <graphml xmlns:y="y"><graph>
        <node id="g"><data><y:NodeLabel>Turn</y:NodeLabel><y:NodeLabel>Folder 1</y:NodeLabel></data><graph>
        <node id="a"><data><y:GenericNode configuration="com.yworks.flowchart.decision"><y:NodeLabel>Hit</y:NodeLabel>
        </y:GenericNode></data></node></graph></node>
        <node id="b"><data><y:ShapeNode><y:NodeLabel>Hurt</y:NodeLabel></y:ShapeNode></data></node>
        <edge source="b" target="a"><data><y:Arrows source="delta" target="none"/><y:EdgeLabel>Yes</y:EdgeLabel></data></edge>
        </graph></graphml>
    """
    flow = chart(yed, "graphml")
    assert (ways(flow), tags(flow)["Hit"], found(flow)) == (["Hit -Yes-> Hurt"], "Turn", [("one-way-question", 3)])


def test_loose_text_in_yed_labels_an_arrow():
    def node(words, x, y, looks=""):
        geometry = f'<Geometry x="{x}" y="{y}" width="40" height="20"/>'
        return f'<node id="{words}"><data>{geometry}{looks}<NodeLabel>{words}</NodeLabel></data></node>'

    bare = '<Fill hasColor="false"/><BorderStyle hasColor="false"/>'
    nodes = node("Hit", 0, 0) + node("Hurt", 0, 200) + node("on a 6", 25, 100, bare)
    flow = chart(f'<graphml><graph>{nodes}<edge source="Hit" target="Hurt"/></graph></graphml>', "graphml")
    assert ways(flow) == ["Hit -on a 6-> Hurt"]


@needs_shared
@pytest.mark.parametrize("path", sorted((SHARED / "charts").glob("*-*.*")), ids=lambda path: path.name)
def test_public_charts_play_to_an_ending(path):
    flow, random = flowrun.load(path), Random(1)
    assert Counter(walk.ended for _ in range(5) for walk in wander(flow.walk(), random, 500))[True] >= 5
