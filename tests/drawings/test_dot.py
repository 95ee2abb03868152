import os

import pytest
from charts import chart, refusal, shown, tags, ways
from support import found

import flowrun


def test_arrows_keep_the_order_and_the_lines_of_the_file():
    flow = chart(
        """
        /* a -> z */ strict digraph "a {" {
          label = "Fight" + "ing"
          z; y
          a -> y [label=first]  // not z
          a:e -> z:n:w [taillabel="second"]
          a -> x [xlabel=third] a -> w
            [label=First]
          y -> v
          y [shape=diamond,
             label=Far]
        }
        """,
        "gv",
    )
    assert ways(flow) == ["a -first-> Far", "a -second-> z", "a -third-> x", "a -First-> w", "Far -> v"]
    assert (flow.title, found(flow)) == ("Fighting", [("same-label", 7), ("one-way-question", 10)])


@pytest.mark.parametrize(
    ("attributes", "text"),
    [
        (r'label="One\nTwo\lThree \"3\" \\n \N &amp; &#9829;"', 'One\nTwo\nThree "3" \\n a & ♥'),
        ('label="<b>as typed</b>"', "<b>as typed</b>"),
        ("label=<<b>Bold</b><br align='left'/>1 &lt; 2>", "Bold\n1 < 2"),
        ('label=<<TABLE BORDER="0">\n<TR><TD>A</TD><TD>B</TD></TR>\n<TR><TD>C</TD></TR></TABLE>>', "A B\nC"),
        (r'shape=record label="{<f0> Left|Right \| side}"', "Left\nRight | side"),
        ("color=red", "a"),
    ],
)
def test_labels(attributes, text):
    assert shown(chart(f'digraph {{ b [label="B"] a [{attributes}] a -> b }}', "dot")) == text


def test_clusters_are_tags_and_other_subgraphs_are_not():
    flow = chart(
        """
        digraph { label=Title
          subgraph cluster_1 { label="Your turn"; a; subgraph cluster_2 { label=<<i>Act</i>> b } subgraph cluster_3 { c } }
          subgraph plain { label=No; d } { rank=same; a; d }
          a -> b -> subgraph s { c } -> { d }
        }
        """,
        "dot",
    )
    assert tags(flow) == {"a": "Your-turn", "b": "Act Your-turn", "c": "Your-turn", "d": "end"}


def test_arrows_run_as_they_are_shown():
    flow = chart(
        'digraph { b -> start [dir=back] b -> p [arrowhead=none] p -> c p [shape=point] start -> c [style="invis"]'
        " c -> d [dir=both] }",
        "dot",
    )
    assert ways(flow) == ["start -> b", "b -> c", "c -> d", "d -> c"]
    assert ways(chart("graph { a -- b -- c }", "dot")) == ["a -> b", "b -> c"]


def test_boxes_with_no_outline_are_still_steps_and_no_break_spaces_are_spaces():
    flow = chart("digraph {\n\xa0\xa0node [shape=none]\n\xa0\xa0a -> {b c} -> d }", "dot")
    assert ways(flow) == ["a -b-> b", "a -c-> c", "b -> d", "c -> d"]


def test_a_syntax_error_leaves_no_file_open():
    def descriptors_in_use():
        refusal("digraph { = }", "dot")
        os.close(lowest_free := os.dup(1))
        return lowest_free

    assert descriptors_in_use() == descriptors_in_use()


def test_each_graph_of_a_file_is_a_story(write):
    flows = flowrun.load_all(write("digraph { a -> b }\n\ndigraph {\n c -> d }\n// done", "two.dot"))
    assert [(ways(flow), flow.story.passages[flow.story.start].line) for flow in flows] == [
        (["a -> b"], 1),
        (["c -> d"], 4),
    ]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("// x\ndigraph {\n a -> b\n c -> ;\n}", 4, "syntax error near ';'"),
        ("digraph { a }\ndigraph {\n a -- b }", 3, "near '--'"),
        ("digraph {\n a -> b\n\n", 2, "no closing }"),
        ('digraph {\n a [label="x]\n}', 2, "quoted string"),
        ("flowchart TD\nA --> B", 1, "near 'flowchart'"),
        ("// nothing", 1, "no graph"),
        (
            f"digraph {{ subgraph s {{{' '.join(map(str, range(1001)))}}}\nsubgraph s {{}} -> subgraph s {{}} }}",
            2,
            "arrows",
        ),
        ("digraph {}", 1, "no boxes"),
        ("digraph {" + "{" * 50, 1, "limit of 40"),
        ("digraph {\n" + "->".join(["{" + " ".join(map(str, range(1001))) + "}"] * 2) + "}", 2, "1,000,000 arrows"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_its_line_and_cause(text, line, cause, capfd):
    said = refusal(text, "dot")
    assert (said[0], cause in said[1], capfd.readouterr().err) == (line, True, ""), said


def test_a_class_that_steers_the_chart_is_a_tag():
    flow = chart('digraph { a -> b; b [class="hot chart-bad"]; subgraph cluster { class="chart-with-x"; a } }', "dot")
    assert tags(flow) == {"a": "chart-with-x", "b": "chart-bad end"}
