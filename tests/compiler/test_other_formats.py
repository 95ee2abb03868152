import pytest
from support import flow_of, found

from flowrun import FlowError


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("$never (set: $n to it + 2)(put: $n * 3 into $m)$m", "0 6"),
        ("(set: $n to 2)(if: $n is 1)[one](else-if: $n is 2)[two](else:)[many]", "two"),
        ("(unless: 1 > 2)[shown] (if: false)[no] between (else:)[yes]", "shown between yes"),
        ("(set: $a to true)(if: $a)[(set: $a to false)x] y (else:)[z]", "x y"),
        ("(set: $n to 2)(if: $n is 1 or 2)[a](if: $n > 1 and < 3)[b](if: $n is not 2)[c]", "ab"),
        ('(print: "a" + "b") (floor: 7 / 2) (either: "x", "x") (random: 4, 4)', "ab 3 x 4"),
        ('(text-colour: red)+(if: true)[red] (set: $loud to (font: "x"))$loud[styled]', "red styled"),
        ("''a'' **b** //c// 2 * 3 {one\ntwo} |tag>[named] `(set:)`", "a b c 2 * 3 one two named (set:)"),
        ('(display: "Part")\n:: Part\nincluded', "included"),
        ("(note to self: unclosed", "(note to self: unclosed"),
    ],
)
def test_harlowe(text, shown):
    assert flow_of(f":: Start\n{text}", "Harlowe").walk().text == shown


def test_a_harlowe_link_reveals_its_hook_once_and_go_to_leaves_at_once():
    twee = ':: Start\n(link: "Look")[A key. (link: "Take")[(go-to: "Out")(set: $late to 1)]]\n:: Out\n$late\n:: Set [startup]'
    walk = flow_of(twee, "Harlowe").walk()
    walk.answer(1)
    assert (walk.text, walk.choices) == ("A key. Take", ["Take"])
    walk.answer(1)
    assert (walk.passage, walk.text) == ("Out", "0")


def test_chapbook_has_variables_modifiers_and_markdown():
    twee = ":: Start\nlit: true\nn (lit): 2\nconfig.x: 1\n--\n[if !lit]\nDark.\n[else]\n**Light** {n}.\n[continue]\nAlways."
    assert flow_of(twee, "Chapbook").walk().text == "Light 2.\n\nAlways."


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("Harlowe", '(set: $bag to (ds: "key"))(if: $bag contains "key")[[[Door]]](else:)[[[Wall]]]'),
        ("Harlowe", '(set: $n to (monthday:))(if: $n > 0)[(go-to: "Door")][[Wall]]'),
        ("SugarCube", '<<set $bag to new Set()>><<if $bag.size>>[[Door]]<<else>><<goto "Wall">><</if>>'),
        (
            "SugarCube",
            "<<for _i to 0; _i lt Date.now(); _i++>><<set $n to _i>><</for>><<if $n>>[[Door]]<</if>>[[Wall]]",
        ),
        ("SugarCube", "<<set $a to {n: 1}, _b to $a>><<set _b.n to Date.now()>><<if $a.n>>[[Door]]<</if>>[[Wall]]"),
        (
            "SugarCube",
            "<<set $n to 0>><<for range 3>><<if Date.now()>><<break>><</if>><<set $n++>><</for>><<if $n>>[[Door]]<</if>>[[Wall]]",
        ),
        (
            "SugarCube",
            '<<set $n to 0>><<w `Date.now()`>><<if $n>>[[Door]]<</if>>[[Wall]]\n:: W [widget]\n<<widget "w">><<set $n to _args[0]>><</widget>>',
        ),
        ("SugarCube", "<<set $n to 3>><<run State.variables.n = 0>><<if $n>>[[Door]]<</if>>[[Wall]]"),
        ("SugarCube", "<<set $n to 3>><<print $n-->><<if $n>>[[Door]]<</if>>[[Wall]]"),
        ("Snowman", "<% if (s.key) { %>[[Door]]<% } %>[[Wall]]"),
    ],
)
def test_what_cannot_be_run_is_marked_and_its_links_are_offered(format, text):
    flow = flow_of(f":: Start\n{text}\n:: Door\n:: Wall", format)
    report, walk = flow.check(), flow.walk()
    assert (report.complete, report.passed(), report.passed(strict=True)) == (False, True, False)
    assert "clean" not in report.verdict
    assert "[not run: " in walk.text
    assert [choice.target for choice in walk.prompt.choices] == ["Door", "Wall"]
    assert "logic not run" in flow.render("dot").decode()
    with pytest.raises(FlowError, match="does not run"):
        flow.odds()


def test_unsupported_text_does_not_stop_the_odds():
    flow = flow_of(':: Start\n(print: (current-date:))(go-to: (either: "A", "A", "B"))\n:: A\n:: B', "Harlowe")
    assert {name: str(chance) for name, chance in flow.odds()[0].outcomes.items()} == {"A": "2/3", "B": "1/3"}


@pytest.mark.parametrize("doubt", ["<<script>>go()<</script>>", '<<set $to to "Start">>[[On->$to]]', "<<run go()>>"])
def test_unreachable_is_a_warning_where_a_script_or_a_computed_link_might_lead(doubt):
    findings = flow_of(f":: Start [end]\n{doubt}\n:: Secret [end]").check().findings
    assert [finding.severity for finding in findings if finding.code == "unreachable"] == ["warning"]


def test_a_widget_offers_the_links_that_it_holds():
    flow = flow_of(':: Start\n<<door>>\n:: Out\n:: W [widget]\n<<widget "door">>[[Leave->Out]]<</widget>>')
    assert flow.walk().choices == ["Leave"]
    assert flow.check().passed()


@pytest.mark.parametrize("format", ["SugarCube", "Harlowe", "Chapbook", "Snowman"])
@pytest.mark.parametrize(
    "opener",
    [
        "[[",
        "<<",
        "<<a ",
        "(",
        "(a:",
        '(a:"',
        "<!--",
        "<a '",
        "/*",
        "{{{",
        "[",
        "<%",
        "{a",
        "|",
        "$a[",
        '(a:"\\',
        '<<a "\\"\\"',
    ],
)
def test_thousands_of_unclosed_openers_are_survived(format, opener):
    flow = flow_of(f":: Start\n[[Next]] {opener * 5000}\n:: Next", format)
    assert ("unreachable", 3) not in found(flow) or ("syntax", 2) in found(flow)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("Harlowe", '(set: $words to "Gone.<br>[[On->B]]")$words'),
        ("Harlowe", '(either: "[[B]]", "[[On->B]]")'),
        ("SugarCube", '<<set $words to "[[On->B]]">>$words'),
        ("SugarCube", '[[B]]<<timed 9s>><<goto "Start">><</timed>>'),
        ("SugarCube", '<<set $page to Story.get("B")>>'),
        ("SugarCube", '<<menu>>\n:: W [widget]\n<<widget "menu">><<include "M">><</widget>>\n:: M\n[[B]]'),
        ("SugarCube", '[[B]]<<listen>><<when "key">><</listen>><<roll 3>>\n:: S [script]\nMacro.add("roll", {})'),
        ("SugarCube", '[[B]]<<link "Help">><<popup "H">><</link>>\n:: H\n:: E [end]\n:: S [script]\npopups()'),
        ("SugarCube", '<<include "C">>[[B]]\n:: C\n<<linkreplace "Next">><<include "C">><</linkreplace>>'),
        ("SugarCube", '[[B]] [[Last]]\n:: Last\n<<link "Play">><<set $a to 1>><</link>>'),
        ("Chapbook", "[[B]] [[C]]\n:: C\n{restart link}"),
    ],
)
def test_working_stories_get_no_errors_and_offer_their_links(format, text):
    flow = flow_of(f":: Start\n{text}\n:: B", format)
    assert [finding for finding in flow.check().findings if finding.severity == "error"] == []
    assert "B" in [choice.target for choice in flow.walk().prompt.choices]


def test_a_script_inside_a_link_is_marked_when_it_is_taken():
    walk = flow_of(':: Start\n<<link "Help">>unseen<<script>>help()<</script>><</link>>').walk()
    walk.answer(1)
    assert walk.text == "Help [not run: <<script>>]"


def test_a_stray_passage_does_not_give_a_looping_story_an_ending():
    findings = flow_of(":: Start\n[[A]]\n:: A\n[[Start]]\n:: Notes").check().findings
    assert [finding.severity for finding in findings if finding.code == "trap"] == ["note"]


def test_thousands_of_else_hooks_are_survived():
    assert not flow_of(":: Start\n" + "(else:)[x]\n" * 5000, "Harlowe").check().passed()


def test_a_chapbook_variable_may_be_a_lone_dollar():
    assert flow_of(":: Start\n$: 2\n--\n{$}", "Chapbook").walk().text == "2"


@pytest.mark.parametrize("unit", ["(a:)", "(if: true)", "(a:)+", "(if: true)+(if: true)[", "(font: 1)"])
def test_long_chains_of_harlowe_macros_are_survived(unit):
    assert flow_of(f":: Start\n[[Next]]{unit * 2000}[x]\n:: Next", "Harlowe").walk().choices == ["Next"]


def test_a_macro_with_no_hook_keeps_its_mark_and_leaves_later_hooks_alone():
    walk = flow_of(':: Start\n(save-game: "a")(set: $n to 1)$n [(set: $n to 2)]$n', "Harlowe").walk()
    assert walk.text == '[not run: (save-game: "a")] 1 2'
