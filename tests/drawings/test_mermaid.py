import pytest
from charts import chart, refusal, shown, tags, ways
from support import found

import flowrun

SHAPES = "[x]¦(x)¦([x])¦[[x]]¦[(x)]¦((x))¦(((x)))¦>x]¦{x}¦{{x}}¦[/x/]¦[\\x\\]¦[/x\\]¦[\\x/]¦(-x-)¦[ x ]".split("¦")


@pytest.mark.parametrize("outline", [*SHAPES, '@{ shape: rect, label: "x" }', "[x]:::hot"])
def test_every_shape_holds_its_words(outline):
    assert ways(chart(f"flowchart TD\nA --> B{outline}")) == ["A -> x"]
    quoted = outline if '"' in outline else outline.replace("x", '"x (1) }"')
    assert shown(chart(f"graph LR;B{quoted}-->A")) == ("x" if '"' in outline else "x (1) }")


@pytest.mark.parametrize("arrow", "--> ---> --- ==> === -.-> -..-> -.- --o --x e1@-->".split())
def test_every_arrow_takes_a_label_between_bars(arrow):
    assert ways(chart(f'flowchart\nA {arrow} B\nB {arrow}|go on| C\nC {arrow} |"a | b"| D')) == [
        "A -> B",
        "B -go on-> C",
        "C -a | b-> D",
    ]


@pytest.mark.parametrize("arrow", ["-- {} -->", "--{}-->", "-- {} ---", "== {} ==>", "-. {} .->", '-- "{}" --x'])
def test_a_label_may_stand_inside_the_arrow(arrow):
    assert ways(chart(f"flowchart\nA{arrow.format('1-3, or 4.5')} B")) == ["A -1-3, or 4.5-> B"]


def test_chains_ampersands_and_two_heads():
    flow = chart("flowchart\nA-->B & C-->|x|D-->E; E <--> F\nA ~~~ F\nmy-id.2-->A")
    assert ways(flow) == ["my-id.2 -> A", "A -B-> B", "A -C-> C", "B -x-> D", "C -x-> D", "D -> E", "E -> F", "F -> E"]


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ('"A #quot;b#quot; #35;1 #9829; &amp; &lt;i&gt;"', 'A "b" #1 ♥ & <i>'),
        ("One<br>Two<br/>Three<BR /><br/ >Four\\nFive", "One\nTwo\nThree\n\nFour\nFive"),
        ("Is it<br>wrapped?", "Is it wrapped?"),
        ("Assign<br>1 die to it.", "Assign 1 die to it."),
        ('"`**Bold** and\n_slanted_`"', "Bold and\nslanted"),
        ("A _**Save Clue**_ and *this*", "A Save Clue and this"),
        ("2*3*4, hit_point_max, a * b * c", "2*3*4, hit_point_max, a * b * c"),
        ("<b>Say</b> <your name> if 1 < 2; 50%% off", "Say <your name> if 1 < 2; 50%% off"),
        ("10<sup>2</sup> R&D", "10^2 R&D"),
        ("fa:fa-dice Roll", "Roll"),
    ],
)
def test_labels(label, text):
    assert shown(chart(f"flowchart\nA[{label}] --> B")) == text


def test_front_matter_comments_and_styling_keep_the_lines_right():
    flow = chart("""
        ---
        config:
          title: Not this
        title: "A: fight"
        ---
        %%{init: {"theme": "dark",
            "x": "50%"}}%%
        flowchart TD
          %% A --> Z
          accTitle: x --> y
          classDef hot fill:#f96,stroke:#333;
          A --> B %% aside
          style A fill:#f9f; class A,B hot
          click A "https://example.invalid/;a" _blank
          linkStyle 0 stroke:#f00
          B{Hit?} e1@--> classy
          e1@{ animate: true }
    """)
    assert (flow.title, ways(flow), found(flow)) == (
        "A: fight",
        ["A -> Hit?", "Hit? -> classy"],
        [("one-way-question", 16)],
    )


def test_subgraphs_are_tags_and_can_be_entered_and_left():
    flow = chart("""
        flowchart TD
          Go --> turn
          subgraph turn [Your turn]
            direction LR
            Move --> Strike
            subgraph "Follow-up act"
              Strike --> Shove
            end
          end
          turn --> Done --> empty
          subgraph empty [Nothing here]
          end
    """)
    assert ways(flow) == ["Go -> Move", "Move -> Strike", "Strike -> Shove", "Shove -> Done", "Done -> Nothing here"]
    inner = "Follow-up_act Your-turn"
    assert tags(flow) == {"Move": "Your-turn", "Strike": inner, "Shove": inner, "Nothing here": "end"}


def test_state_diagrams():
    flow = chart("""
        stateDiagram-v2
          state "At 0 hit points" as down
          state roll <<choice>>
          Dead : You are dead
          [*] --> down
          down --> roll
          roll --> Dead : three failures
          roll --> Resting: three successes
          state Resting {
            [*] --> Stable
            Stable --> [*] : an hour
          }
          Resting --> Awake:::good
          Awake --> [*]
          note right of Dead
            Make a new hero
          end note
          note left of Awake : With 1 hit point
    """)
    assert ways(flow) == [
        "At 0 hit points -three failures-> You are dead",
        "At 0 hit points -three successes-> Stable",
        "Stable -an hour-> Awake",
        "Awake -> End",
    ]
    assert shown(flow, "You are dead") == "You are dead\n\nMake a new hero"
    assert (tags(flow), found(flow)) == ({"You are dead": "end", "Stable": "Resting", "End": "end"}, [])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("flowchart\nA --> B\nB[open --> C\nC --> D[x]", 3, "not closed"),
        ('flowchart\nA["open] --> C\n', 2, "not closed"),
        ("flowchart\nA[Roll [d6]]", 2, "double quotes"),
        ("flowchart\n\nA -> B", 3, "expected an arrow"),
        ("flowchart\nA -- x\n", 2, "expected an arrow"),
        ("flowchart\nA -->\n\n", 2, "no box after it"),
        ("flowchart\nA -->|x B\nB -->|y| C", 2, "closing |"),
        ("flowchart\nA --> --> B", 2, "a box after the arrow"),
        ("flowchart\nsubgraph a\nA", 2, 'no "end"'),
        ("flowchart\nA\nend", 3, "closes no subgraph"),
        ("flowchart\n" + "subgraph a\n" * 41, 42, "limit of 40"),
        ("flowchart\n" + " --> ".join([" & ".join(["a"] * 1001)] * 2), 2, "1,000,000 arrows"),
        ("flowchart TD\n", 1, "no boxes"),
        ("stateDiagram\nA -> B", 2, "expected -->"),
        ("stateDiagram\nstate A {\nB", 2, "no closing }"),
        ("stateDiagram\nnote left of A\nB", 2, '"end note"'),
        ("%% x\nsequenceDiagram\nA->>B: Hi", 2, "a Mermaid sequence diagram"),
        ("pie title Pets", 1, "a Mermaid pie diagram"),
        ("A --> B", 1, 'starts with "flowchart TD"'),
        ("", 1, "empty"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_its_line_and_cause(text, line, cause):
    said = refusal(text)
    assert (said[0], cause in said[1]) == (line, True), said


PAGE = """
    ---
    title: Rules
    ---
    ```mermaid
    sequenceDiagram
    ```
    ## *Melee*
    - Step one

      ~~~ Mermaid
      flowchart TD
        A{Hit?} --> B
      ~~~
    ````text
    ```mermaid
    flowchart TD
      Quoted --> Only
    ```
    ````
    ## Ranged
    <details>
    ```dot
    digraph {
      C [label="Near?"] C -> D }
    ```
    </details>

    ```mermaid
    graph
    E -> F
    ```
"""


def test_markdown_holds_a_story_for_each_chart():
    assert ways(chart(PAGE, "md", story="Melee")) == ["Hit? -> B"]
    assert ways(chart(PAGE, "md", story="2")) == ["Near? -> D"]
    first, second, broken = flowrun.load_all("chart.md")
    assert (found(first), found(second)) == ([("one-way-question", 12)], [("one-way-question", 24)])
    assert ("syntax", 30) in found(broken)
    with pytest.raises(flowrun.FlowError, match=r"chart\.md:30: Mermaid syntax error"):
        broken.walk()
    with pytest.raises(flowrun.FlowError, match=r"--story:\n  1\. Melee\n  2\. Ranged"):
        flowrun.load("chart.md")


def test_a_chart_in_a_callout():
    assert ways(chart("> [!note]\n> ```mermaid\n> graph\n> A --> B\n> ```\nText", "md")) == ["A -> B"]


def test_markdown_without_a_chart_says_what_it_is():
    assert "Markdown has no chart" in refusal("# Rules\nRoll high.", "md")[1]
    assert refusal("# Rules\n```mermaid\ngantt\n```", "md") == (3, refusal("gantt")[1])


def test_a_file_as_windows_saves_it(write):
    path = write("\ufeff\r\n```mermaid\r\nflowchart TD \r\n\tЩит --> 盾[Ωμέγα] \r\n```\r\n", "CHART.MMD")
    assert ways(flowrun.load(path)) == ["Щит -> Ωμέγα"]


@pytest.mark.parametrize(
    "text",
    [
        "flowchart\nA --> B:::chart-bad\nclass A chart",
        "flowchart\nA:::not-chart-bad --> B[B]:::chart-bad",
        "flowchart\nclass B , nobody hot,chart-bad;\nA --> B",
        "flowchart\nA --> B\nclass B chart-bad %% chart-good",
        "flowchart\nA --> B\nsubgraph g [ ]\nB\nend\nclass g chart-bad",
        "stateDiagram-v2\nA --> B:::chart-bad",
        "stateDiagram-v2\nA --> B\nclass B chart-bad",
        "stateDiagram-v2\nstate B:::chart-bad\nA --> B",
    ],
)
def test_a_class_that_steers_the_chart_is_a_tag(text):
    assert tags(chart(text)) == {"B": "chart-bad end"}


@pytest.mark.parametrize("outline", ["[{}]", "({})", "([{}])", "{{{}}}", "(({}))"])
@pytest.mark.parametrize("words", ["Roll (2d6)", "Roll (a) or (b) twice"])
def test_round_brackets_that_are_closed_need_no_quotes(outline, words):
    assert ways(chart(f"flowchart\nA{outline.format(words)} --> B(Go)")) == [f"{words} -> Go"]


@pytest.mark.parametrize(("text", "line"), [("title: Travel\nflowchart\nA", 1), ("flowchart\n  title Travel\nA", 2)])
def test_a_stray_title_is_shown_its_place(text, line):
    at, message = refusal(text)
    assert (at, message.endswith("\n---\ntitle: Travel\n---")) == (line, True)


def test_a_box_may_be_called_title():
    assert ways(chart("flowchart\ntitle --> B\ntitle o--o C"))[0] == "title -B-> B"


@pytest.mark.parametrize(
    ("arrows", "lines"),
    [
        ("K --> l", [4]),
        ("K --> L\nl --> Z", [5]),
        ("K --> z", [4]),
        ("K --> l[Lost]", []),
        ("K --> l --> Z", []),
        ("K --> Y", []),
    ],
)
def test_an_id_in_the_wrong_case_is_found(arrows, lines):
    flow = chart(f"flowchart\nA{{Lost?}} -->|No| L[Move on] --> Z\nA -->|Yes| K[Veer]\n{arrows}")
    assert [line for code, line in found(flow) if code == "mistyped-id"] == lines
