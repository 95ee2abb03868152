"""What the odds, the check, paper and the terminal make of stories."""

import json
import subprocess
import sys
from fractions import Fraction

import pytest
from support import flow_of, found, run

import flowrun
from flowrun.engine.record import write_record


def odds_of(twee, format="SugarCube"):
    return flow_of(twee, format).odds()[0].outcomes


def test_a_shortened_comparison_has_the_odds_of_both_values():
    twee = """
        :: Start
        (set: $roll to (random: 1, 6), $a to 1, $b to 2)(if: $roll is $a or $b)[(go-to: "Win")](else:)[(go-to: "Lose")]
        :: Win
        :: Lose
    """
    assert odds_of(twee, "Harlowe") == {"Win": Fraction(1, 3), "Lose": Fraction(2, 3)}


def test_the_ends_of_a_chapbook_die_come_up_half_as_often():
    """Its roll is 1 + Math.round(x * 5), for an x from 0 to 1."""
    links = "".join(f"[if roll === {face}]\n[[{face}]]\n" for face in range(1, 7))
    twee = f":: Start\nroll: random.d6\n--\n{links}" + "".join(f":: {face}\n" for face in range(1, 7))
    assert odds_of(twee, "Chapbook") == {str(face): Fraction(1 if face in (1, 6) else 2, 10) for face in range(1, 7)}


@pytest.mark.parametrize(
    ("format", "purse"),
    [
        ("SugarCube", '<span id="p"><<link "Take">><<set $n++>><<replace "#p">>Gone<</replace>><</link>></span><<link "On">><<if $n gt 1>><<goto "Rich">><</if>><<goto "End">><</link>>\n:: StoryInit\n<<set $n to 0>>'),
        ("Harlowe", '|p>[(link-repeat: "Take")[(set: $n to it + 1)(replace: ?p)[Gone]]](link: "On")[(if: $n > 1)[(go-to: "Rich")](go-to: "End")]'),
    ],
)  # fmt: skip
def test_the_search_takes_a_purse_only_once(format, purse):
    report = flow_of(f":: Start\n{purse}\n:: Rich\n:: End", format).check()
    assert report.complete
    assert [each.at.line for each in report.findings if each.code == "dead-branch"] == [2]


def test_states_that_differ_only_in_a_values_type_are_both_searched():
    twee = ':: Start\n(link: "a")[(set: $x to 1)(go-to: "B")](link: "b")[(set: $x to "b")(go-to: "B")]\n:: B\n[[C]]\n:: C\n(print: $x + 1)'
    assert ("wrong-type", 6) in found(flow_of(twee, "Harlowe"))


def test_links_that_are_drawn_again_and_again_leave_a_search_that_ends():
    widget = '<<for _i range 2>><<capture _i>><<link "Pick">><<set $n to _i>><<replace "#a">><<w>><</replace>><</link>><</capture>><</for>>'
    twee = f':: Start\n<span id="a"><<w>></span><<link "Add">><<append "#a">>[[End]]<</append>><</link>>\n:: End\n:: W [widget]\n<<widget "w">>{widget}<</widget>>'
    assert flow_of(twee).check(max_steps=500).complete


def test_the_terminal_shows_a_changed_passage_whole(write):
    story = write(':: Start\nYou see a <<linkreplace "box">>box with a ring in it<</linkreplace>>. [[Leave]]\n:: Leave')
    assert "You see a box with a ring in it. Leave" in run("play", story, input="1\n").stdout


def test_a_text_box_can_be_typed_in_again():
    twee = (
        ':: Start\nWord: <<textbox "$w" "">><<button "Try">><<if $w is "open">><<goto "In">><</if>><</button>>\n:: In'
    )
    walk = flow_of(twee).walk()
    for answer in "shut", 1:
        walk.answer(answer)
    assert (walk.passage, walk.choices) == ("Start", ["Try", "Change: Word"])
    for answer in 2, "open", 1:
        walk.answer(answer)
    assert walk.passage == "In"


@pytest.mark.parametrize(
    ("format", "field", "answer", "value"),
    [
        ("SugarCube", '<<checkbox "$x" "no" "yes">> Rope', "yes", "yes"),
        ("SugarCube", '<<radiobutton "$x" 1>> One <<radiobutton "$x" 2>> Two', "Two", 2),
        ("SugarCube", '<<listbox "$x">><<option "One" 1>><<option "Two" 2>><</listbox>>', "two", 2),
        ("SugarCube", '<<cycle "$x">><<optionsfrom ["a", "b"]>><</cycle>>', "b", "b"),
        ("SugarCube", '<<numberbox "$x" 1>>', "2.5", 2.5),
        ("Harlowe", '(set: $x to (prompt: "Name?", "Al"))', "Bo", "Bo"),
        ("Harlowe", '(set: $x to (confirm: "Sure?"))', "no", False),
        ("Harlowe", '(checkbox: bind $x, "Rope")', "yes", True),
        ("Harlowe", '(cycling-link: bind $x, "a", "b")', "b", "b"),
        ("Chapbook", "{text input for: 'x'}", "Bo", "Bo"),
    ],
)
def test_a_field_sets_its_variable_and_is_recorded(format, field, answer, value, write):
    flow = flow_of(f":: Start\n{field}\n[[End]]\n:: End", format)
    walk = flow.walk()
    walk.answer(answer)
    assert (walk.values, walk.choices) == ({"x": value}, ["End"])
    again, problem = flow.replay(write(write_record(walk), "field.walk"))
    assert (problem, again.values) == (None, {"x": value})


def test_a_cycling_links_words_follow_its_answer():
    walk = flow_of(':: Start\nHer hair is (cycling-link: bind $hair, "black", "red") now.', "Harlowe").walk()
    assert walk.text == "Her hair is black now."
    walk.answer("red")
    assert walk.text == "Her hair is red now."


def test_a_setting_that_a_startup_passage_would_undo_is_refused():
    quiet, linked = (
        flow_of(f":: I [startup]\n(set: $g to 1){more}\n:: Start\n$g", "Harlowe") for more in ("", "[[Start]]")
    )
    assert quiet.walk({"g": 5}).text == "5"
    with pytest.raises(flowrun.FlowError, match="no input"):
        linked.walk({"g": 5})


def test_a_restart_is_an_ending_and_keeps_the_settings():
    twee = ':: StoryInit\n<<set $n to 1>>\n:: Start\n<<set $n++>>[[End]]\n:: End\n<<link "Again">><<run Engine.restart()>><</link>>'
    walk = flow_of(twee).walk({"n": 5})
    walk.answer(1)
    assert walk.ended
    walk.answer(1)
    assert (walk.passage, walk.values) == ("Start", {"n": 6})
    assert odds_of(twee) == {"End": 1}


@pytest.mark.parametrize(
    ("script", "harmless"),
    [
        ("Config.history.controls = false; UIBar.stow();", True),
        ('function tint(colour) { $("body").css("color", colour); } // State\ntint("red");', True),
        ("State.variables.hp = 0;", False),
        ('Config.navigation.override = () => "End";', False),
        ('$("a").trigger("click");', False),
        ("somethingElse();", False),
    ],
)
def test_a_script_that_names_nothing_of_the_story_leaves_the_check_whole(script, harmless):
    twee = f":: Start\n<<set $hp to 1>>[[End]]\n:: End\n:: S [script]\n{script}\n:: C [stylesheet]\na {{ color: red }}"
    assert flow_of(twee).check().complete == harmless


def test_passages_that_only_a_script_reaches_are_one_finding():
    rooms = "".join(f":: Room {number}\n[[Start]]\n" for number in range(120))
    findings = flow_of(f":: Start [end]\n{rooms}:: S [script]\nEngine.play('Room ' + 7)").check().findings
    (finding,) = [each for each in findings if each.code == "unreachable"]
    assert "120 passages" in finding.message


def test_a_flows_labels_stay_words_in_twine(write):
    flow = flowrun.load(write(":: Start\n[[1-3->A]] [[A<-4 or more]] [[7|A]] [[1st->A]]\n:: A"))
    exported = flowrun.load(write(flow.render("twee"), "exported.twee"))
    assert exported.story.passages["Start"].text == '[["1-3"->A]] [[A<-"4 or more"]] [[7|A]] [[1st->A]]'
    assert flow.walk().choices == exported.walk().choices == ["1-3", "4 or more", "7", "1st"]


def test_rules_do_not_load_markdown():
    code = "import flowrun, sys; flowrun.load('srd-death-saves').walk(); print('markdown_it' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def story_format(name="SugarCube", source="<title>{{STORY_NAME}}</title>{{STORY_DATA}}"):
    return (
        f'window.storyFormat({{"name": "{name}", "version": "9.1.0", "source": {json.dumps(source)}, setup() {{}} }});'
    )


def test_a_story_is_published_inside_its_format(write):
    story = write(
        ':: StoryTitle\nA & {{STORY_DATA}}\n:: StoryData\n{"ifid": "d674c58c-defa-4f70-b7a2-27742230c0fc", "format": "SugarCube"}\n'
        ":: Start\n{{STORY_NAME}} \\1 <<own>>\n:: Notes [Twine.private]\n:: S [script]\nMacro.add('own', {})"
    )
    assert run("export", story, "-o", "out.html", "--story-format", write(story_format(), "format.js")).returncode == 0
    page, published = story.with_name("out.html").read_text(encoding="utf-8"), flowrun.load("out.html").story
    assert page.startswith("<title>A &amp; {{STORY_DATA}}</title><tw-storydata")
    assert {name: each.text for name, each in published.passages.items()} == {"Start": "{{STORY_NAME}} \\1 <<own>>"}
    assert (published.ifid, published.format_version) == ("D674C58C-DEFA-4F70-B7A2-27742230C0FC", "9.1.0")
    assert published.script == "Macro.add('own', {})"


@pytest.mark.parametrize(
    ("content", "output", "cause"),
    [
        (story_format("Harlowe"), "out.html", "written for SugarCube"),
        (story_format(source="nothing"), "out.html", "not a Twine 2 story format"),
        ('window.storyFormat({"source": "cut off', "out.html", "not a Twine 2 story format"),
        (story_format(), "out.pdf", ".html"),
    ],
)
def test_a_format_that_does_not_fit_is_refused(write, content, output, cause):
    story = write(':: StoryData\n{"format": "SugarCube"}\n:: Start\nText')
    result = run("export", story, "-o", output, "--story-format", write(content, "format.js"))
    assert (result.returncode, cause in result.stderr, story.with_name(output).exists()) == (2, True, False)


@pytest.mark.parametrize(
    "twee",
    [
        ':: Start\n<<textbox "$x" "">><<linkreplace "Greet">>Hi $x<</linkreplace>> [[End]]',
        ':: Start\n<<textbox "$x" "">><<include "Try">>\n:: Try\n<<button "Greet">><</button>> [[End]]',
        ':: Start\n<<include "Box">><<button "Greet">><</button>> [[End]]\n:: Box\n<<textbox "$x" "">>',
        ':: Start\n<<box>><<button "Greet">><</button>> [[End]]\n:: W [widget]\n<<widget "box">><<textbox "$x" "">><</widget>>',
    ],
)
def test_a_text_box_can_be_retyped_wherever_a_link_may_have_read_it(twee):
    walk = flow_of(f"{twee}\n:: End").walk()
    for answer in "Al", 1, "change", "Bo":
        walk.answer(walk.choices.index("Change: Your answer") + 1 if answer == "change" else answer)
    assert walk.values == {"x": "Bo"}


@pytest.mark.parametrize(
    ("format", "timer"),
    [("SugarCube", '<<timed 5s>> <<goto "Late">> <</timed>>'), ("Harlowe", '(live: 5s)[(go-to: "Late")]')],
)
def test_a_timed_jump_is_what_comes_of_waiting(format, timer):
    flow = flow_of(f":: Start\n[[Run]] {timer}\n:: Run\n:: Late", format)
    walk = flow.walk()
    assert (walk.choices, flow.check().complete) == (["Run", "Wait"], True)
    walk.answer(2)
    assert walk.passage == "Late"
    assert not flow_of(f":: Start\n{timer}{timer.replace('Late', 'Run')}\n:: Run\n:: Late", format).check().complete


@pytest.mark.parametrize(
    ("format", "twee", "is_marked"),
    [
        ("Harlowe", '<a href="https://example.org" target="_blank Read on</a>', True),
        ("Harlowe", '<a href="https://example.org" target="_blank">Read on</a>', False),
        ("SugarCube", '<button class="go">Go</button>\n:: S [script]\n$(".go").click(() => Engine.show())', True),
        ("SugarCube", '<button class="go">Go</button>', False),
        ("SugarCube", '<button onclick="alert(1)">Go</button>', False),
        ("SugarCube", '<button onclick="leave()">Go</button>\n:: S [script]\nleave = () => Engine.play("B")', True),
        ("SugarCube", '<span onclick="SugarCube.Engine.backward()">Go</span>', True),
    ],
)
def test_html_whose_effect_cannot_be_told_is_marked(format, twee, is_marked):
    assert ("[not run: <" in flow_of(f":: Start\n{twee}", format).walk().text) == is_marked
