"""How each story format reads a link. The expected targets are those that the real formats give."""

from random import Random

import pytest
from support import flow_of

from flowrun.program.exits import exits_of

CASES = {
    "SugarCube": {
        "[[x->y->z]]": ["y->z"],
        "[[x<-y<-z]]": ["x"],
        "[[x|y->z]]": ["y->z"],
        "[[x<-y->z]]": ["x"],
        "[[ x -> y ]]": ["y"],
        "[[x|y][$n to 1]]": ["y"],
        "[[[y]]]": ["y"],
        "[[x [1] z->y]]": ["y"],
        "[[later|]]": [""],
        "[[x|~a/b]]": ["a/b"],
        "[[x\nz->y]]": [],
        '[[9" nails->y]]': [],
        "[[x|https://example.org/]]": [],
        '/* [[y]] */ /% [[y]] %/ <!-- [[y]] --> """[[y]]""" {{{[[y]]}}} <nowiki>[[y]]</nowiki>': [],
        "<script>grid = [[1,2]]</script><<set $grid to [[1,2],[3,4]]>>": [],
        "`[[y]]`": ["y"],
        "[img[door.png][y]] [img[wall.png]]": ["y"],
        '<<link "x" "y">><</link>><<button [[x|z]]>><</button>>': ["y", "z"],
        '<<link "x">><<goto "y">><</link>>': ["y"],
        '<a data-passage="y">x</a> <<textbox "$n" "" "z">>': ["y", "z"],
        '<<goto `either("y", "z")`>>': ["y", "z"],
        '<<script>>Engine.play("y")<</script>>': ["y"],
    },
    "Harlowe": {
        "[[x->y->z]]": ["z"],
        "[[x<-y<-z]]": ["x"],
        "[[x->y|z]]": ["z"],
        "[[x<-y->z]]": ["z"],
        "[[x -> y]]": [" y"],
        "[[x|]]": ["x"],
        "[[x->//y//]]": ["y"],
        "[[x|y][$n to 1]]": [],
        "(if: true)[[[y]]] (if: true)[[z]]": ["y", "z"],
        "/* [[y]] */ {{{[[z]]}}}": ["y", "z"],
        '`[[y]]` ``a ` [[y]]`` <!-- [[y]] --> (set: $s to "[[y]]")': [],
        '(Link_GoTo: "x", "y") (link-goto: "z")': ["y", "z"],
        '(link: "x")[(go-to: "y")] (click-goto: "x", "z")': ["y", "z"],
        '(go-to: (either: "y", "z"))': ["y", "z"],
    },
    "Chapbook": {
        "[[x->y|z]]": ["z"],
        "[[x|y->z]]": ["y->z"],
        "[[x<-y->z]]": ["z"],
        "[[x -> y]]": [" y"],
        "[[x->https://example.org]] `[[y]]`": [],
        "{link to: 'y', label: 'x'} {embed passage: 'z'}": ["y", "z"],
        "grid: [[1]]\n--\n[note]\n[[y]]\n[continue]\n[[z]]": ["z"],
    },
    "Snowman": {
        "[[x->y]] [[z<-x]]": ["y", "z"],
        "<% story.show('y'); s.grid = [[1]] %>": ["y"],
    },
}


@pytest.mark.parametrize(("format", "text"), [(format, text) for format, cases in CASES.items() for text in cases])
def test_targets(format, text):
    assert flow_of(f":: Start\n{text}", format).program.targets["Start"] == CASES[format][text]


@pytest.mark.parametrize("format", CASES)
def test_the_shortcut_for_plain_passages_agrees_with_the_parser(format):
    """Only the passages that do take the shortcut count: any other is the parser beside itself."""
    random, names = Random(0), ["x", "y", "z z", "y->z", "y|z", "1", "é"]
    forms = [
        "[[{0}]]",
        "[[{1}->{0}]]",
        "[[{1}|{0}]]",
        "[[{0}<-{1}]]",
        "[[{1}->{1}->{0}]]",
        "[[{1}|{1}->{0}]]",
        "[[ {0}]]",
    ]
    around = [
        "",
        " ",
        "\n",
        "Go. ",
        "[",
        "]",
        "`",
        "/* ",
        " */",
        '"',
        "''",
        "* ",
        "!",
        "|",
        "(a)",
        "-",
        "\\",
        "a: 1\n--\n",
    ]
    texts = [
        "".join(
            random.choice(around) + random.choice(forms).format(*random.sample(names, 2)) for _ in range(count % 3 + 1)
        )
        + random.choice(around)
        for count in range(900)
    ]
    twee = "".join(f":: P{number}\n{text}\n" for number, text in enumerate(texts))
    program = flow_of(":: Start\n" + twee + "".join(f":: {name}\n" for name in names), format).program
    shortcuts = {name: list(targets) for name, targets in program.plain.items() if targets}
    assert len(shortcuts) > 40
    assert shortcuts == {name: [way.target for way in exits_of(program.body(name))] for name in shortcuts}


def test_edges_keep_their_order_and_kind():
    twee = ':: Start\n[[b->B]][[a->A]][[again->B]]<<include "C">><<goto "A">>\n:: A\n:: B\n:: C'
    edges = sorted(flow_of(twee).graph.edges(keys=True, data="kind"), key=lambda edge: edge[2])
    assert [(target, kind) for _, target, _, kind in edges] == [
        ("B", "link"),
        ("A", "link"),
        ("B", "link"),
        ("C", "include"),
        ("A", "goto"),
    ]


@pytest.mark.parametrize(("format", "header"), [("Harlowe", "Bar [footer]"), ("SugarCube", "PassageFooter")])
def test_a_footer_gives_every_passage_its_links(format, header):
    flow = flow_of(f":: Start\nHere.\n:: Pack [end]\n:: {header}\n[[Pack]]", format)
    assert flow.graph.has_edge("Start", header.split()[0])
    assert flow.check().findings == []
    assert [choice.target for choice in flow.walk().prompt.choices] == ["Pack"]


@pytest.mark.parametrize(
    ("text", "format"),
    [("(set: $a to 1)", "harlowe"), ("a: 1\n--\nHi", "chapbook"), ("<%= s.a %>", "snowman"), ("[[A]]", "sugarcube")],
)
def test_an_unnamed_format_is_told_by_its_markup(text, format):
    assert flow_of(f":: Start\n{text}", "").program.format == format
