"""Words are printed once, and lines that no full stop parts stay apart."""

import io
import re

import pdfplumber
import pytest
from charts import chart
from pdfs import Printed
from support import flow_of

from flowrun.paper.headings import cued, headed
from flowrun.program.prose import ITALIC, Block, Text, blocks, lines_of, plain
from flowrun.sheet.copy import Section, paragraph

LONG = "Does the shortest path for the fellowship lead by way of a stronghold of the shadow?"
TRAVEL = f"""flowchart TD
A([Dawn: break camp]) --> C{{Is there a storm?}}
C -->|Yes| D[Shelter. Lose the day] --> R[Make camp<br>Set watches] --> L
C -->|No| L[Roll for an encounter]
L -->|1| M[A monster] --> P
L -->|2-6| P{{{LONG}}}
P -->|Yes| Q([You arrive])
P -->|No| A
"""
SAID = ["Dawn: break camp", "Is there a storm?", "Lose the day", "Make camp", "Does the shortest path", "You arrive"]


def lines_in(content):
    with pdfplumber.open(io.BytesIO(content)) as pdf:
        return [line for page in pdf.pages for line in page.extract_text().split("\n")]


@pytest.mark.parametrize("form", ["cards", "book", "dot", "mermaid", "html"])
def test_the_words_of_a_box_are_said_once(form):
    flow = chart(TRAVEL)
    if form in ("cards", "book"):
        said = " ".join(lines_in(flow.render("pdf", form, "a5")))
    else:
        said = flow.render(form).decode()
        said = "".join(re.findall('<section id="s.*', said)) if form == "html" else said
    assert {words: said.count(words) for words in SAID} == dict.fromkeys(SAID, 1)


@pytest.mark.parametrize(
    ("title", "text", "heading", "rest"),
    [
        ("Make camp", "Make camp\nSet watches", ["Make camp"], "Set watches"),
        ("End (2)", "End.", ["End"], ""),
        ("Roll (2)", "Roll (2)", ["Roll (2)"], ""),
        ("Roll it twice", "Roll it\ntwice", ["Roll it", "twice"], ""),
        ("Does the shortest…", f"{LONG} Look it up.", [LONG], "Look it up."),
        ("掷骰…", "掷骰子。然后移动", ["掷骰子。"], "然后移动"),
        ("???", "???", ["???"], ""),
        ("Word word word…", "Word " * 50, [], "Word " * 49 + "Word"),
        ("Dead", "Deadly traps abound.", ["Dead"], "Deadly traps abound."),
        ("Attack", "Attack the nearest foe.", ["Attack"], "Attack the nearest foe."),
    ],
)
def test_the_opening_takes_the_place_of_a_title_that_repeats_it(title, text, heading, rest):
    lines, left = headed(Section(title, title, blocks(lines_of(text, 0)), []))
    assert (list(map(plain, lines)), "".join(block.text for block in left)) == (heading, rest)


def test_a_heading_keeps_its_emphasis():
    spans = [Text("Is it "), Text("mobile", ITALIC)]
    assert headed(Section("", "Is it mobile", [paragraph(*spans)], [])) == ([spans], [])


@pytest.mark.parametrize(("label", "text"), [("+1", "-1"), ("Attack the goblin", "Attack the goblin, and miss.")])
def test_a_choice_that_says_something_else_stays(label, text):
    assert cued(label, [paragraph(Text(text))]) == (label, [paragraph(Text(text))])


def test_an_arrow_that_is_known_by_its_box_is_said_once():
    flow = chart(f"flowchart TD\nA[Travel] --> B[You have wings] & C[{LONG}]")
    pdf = Printed(flow.render("pdf", "cards"))
    assert (pdf.text.count("Youhavewings"), pdf.text.count("Doestheshortest"), LONG in pdf) == (1, 1, True)


def test_lines_and_steps_stay_apart_and_results_are_no_list():
    lines = [re.sub(r" ?→.*", "", line) for line in lines_in(chart(TRAVEL).render("pdf", "cards", "a5"))]
    assert {"Yes. Shelter. Lose the day", "Make camp", "Set watches", "1: A monster"} <= set(lines)


@pytest.mark.parametrize(
    ("form", "apart"), [("dot", r"Make camp\nSet watches"), ("mermaid", "Make camp<br>Set watches")]
)
def test_lines_on_an_edge_stay_apart(form, apart):
    twee = ':: Start\n<<roll "$r" "1d6" "R">><<if $r is 1>>Make camp\nSet watches\n[[Out]]<<else>>[[In]]<</if>>\n:: Out\n:: In'
    assert apart in flow_of(twee).render(form).decode()


def test_a_section_that_only_leads_on_is_one_line_and_has_a_bookmark():
    content = chart(TRAVEL).render("pdf", "book", "a5")
    assert "1 Dawn: break camp turn to 2" in [" ".join(line.split()) for line in lines_in(content)]
    assert Printed(content).reader.outline[0].title == "1 Dawn: break camp"


def test_cells_are_never_lifted_into_a_heading():
    text = [Block("paragraph", [[[Text("Hit")], [Text("Miss")]]])]
    assert headed(Section("", "Hit Miss", text, [])) == ([[Text("Hit Miss")]], text)


def test_the_credit_is_bold_in_every_layout(write):
    theme, flow = write('footer = "© Heron"', "house.toml"), flow_of(":: Start\n''Q'' plain [[End]]\n:: End")
    for layout in "chart", "cards", "book":
        (letters,) = Printed(flow.render("pdf", layout, theme=theme)).letters
        fonts = {letter["text"]: letter["fontname"] for letter in letters}
        assert fonts["©"] != fonts["p"], layout
