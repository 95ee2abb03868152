"""The script that teaches SugarCube the added macros. tests/sugarcube.py says how it is held to the real format."""

import os
from pathlib import Path
from random import Random
from textwrap import dedent

import pytest
from sugarcube import FORMAT, Browser, Recording, Twine, write_record
from support import AS_BOOKS_PRINT_THEM, wander

import flowrun
from flowrun.bundled import template_text
from flowrun.engine.answers import worded
from flowrun.engine.state import Menu
from flowrun.story.script import macro_script, script_constants

SCRIPT = "/* The script goes here. */"


@pytest.fixture(scope="module")
def call(browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.add_script_tag(content=script_constants() + template_text("twine/markup.js"))
        yield lambda name, *given: page.evaluate(f"(given) => {name}(...given)", list(given))


@pytest.mark.parametrize(
    ("ranges", "fit", "miss"),
    [
        (["3", "+3", "03"], [3], [2, 4, "3"]),
        (["3-4", "3–4", "3—4", "3 to 4", "3..4", "4 - 3"], [3, 3.5, 4], [2, 5]),
        (["-3--1", "−1 to −3"], [-3, -1], [-4, 0]),
        (["96-00"], [96, 100], [0, 95]),
        (["12+", "12 or more", "12 Or  Better", ">=12", "≥ 12", ">11.5"], [12, 99], [11]),
        (["-4 or less", "-4 or worse", "<=-4", "≤-4", "<-3"], [-4, -9], [-3]),
        (["1, 3-4,9+"], [1, 4, 10], [2, 5]),
        (["!Man at arms", "knight, MAN AT ARMS"], ["man at Arms"], ["man", True]),
        (["yes", "true"], [True], [False, 1]),
        (["No"], [False, "no"], [True, 0]),
    ],
)
def test_ranges(call, ranges, fit, miss):
    assert [call("fitting", ranges, key) for key in fit] == [list(range(len(ranges)))] * len(fit)
    assert [call("fitting", ranges, key) for key in miss] == [[]] * len(miss)


def test_the_last_range_can_take_what_the_others_leave(call):
    assert [call("fitting", ["1", "2", "Otherwise"], key) for key in (2, 3)] == [[1], [2]]


@pytest.mark.parametrize(
    ("body", "headed"),
    [("|a|b|", False), ("|!a|b|", True), ("\n |a | b|h \r\n\n", True), ("|a|b|\n|---|:---:|", True)],
)
def test_rows(call, body, headed):
    read = call("rowsOf", body + '\n|<3| [[Go|There]] <<if $a || $b>><<= ">>|">><</if>> |\n|4||')
    assert read["headed"] == headed
    assert read["rows"][1:] == [["<3", '[[Go|There]] <<if $a || $b>><<= ">>|">><</if>>'], ["4", ""]]


@pytest.mark.parametrize(("body", "cause"), [("|1|a|\n|2|b|c|", "3 cells"), ("1|a|b|", "not a row"), ("\n", "no rows")])
def test_bad_tables(call, body, cause):
    with pytest.raises(Exception, match=cause):
        call("rowsOf", body)


def test_cell_values(call):
    values = {"30": 30, "+1": 1, "−2 [[Rest]]": -2, "1.5": 1.5, "30% <<goto 'A'>>": 30, "true": True, "false": False}
    values |= {"''Scar''": "''Scar''", "2 days": "2 days", "": None, "–": None, "[[Dead]]": None}
    assert {cell: call("storedBy", cell) for cell in values} == values
    assert [call("hasText", cell) for cell in ("<<set $a to 1>> <<goto 'A'>>", "<<= 1>>", "0")] == [False, True, True]


def test_variables_in_dice(call):
    marked = "((dice) => withValues(dice, (name) => `<${name}>`))"
    assert call(marked, "($n)d_sides+$pc.str-$bag[0]+4d6k_n") == "((<$n>))d(<_sides>)+(<$pc.str>)-(<$bag[0]>)+4d6k_n"
    assert [call(f"((dice) => withValues(dice, () => {n}))", "1d$n") for n in (6, 66)] == ["1d6", "1d(66)"]


def test_a_oneof_is_split_only_at_its_own_branches(call):
    inner = "<<if $b>>x<<else>>y<</if>><<oneof>><<when 1>><<else>><</oneof>>/* <<else>> */"
    split = "((body) => branchesOf(body, (name) => ['if', 'oneof'].includes(name)))"
    assert call(split, f"\n<<when $a > 1>>{inner}<<else>>z") == [
        {"name": "when", "test": " $a > 1", "contents": inner},
        {"name": "else", "test": "", "contents": "z"},
    ]


@pytest.fixture
def play(request, write):
    def open_page(story):
        flow = flowrun.load(write(story.replace(SCRIPT, macro_script())))
        page = request.getfixturevalue("new_context")(reduced_motion="reduce").new_page()
        page.goto(write(flow.published(FORMAT), "story.html").as_uri())
        return page

    def play(twee, own_script="", exported=False):
        text = dedent(twee).lstrip("\n")
        do(
            "open",
            twee.replace(macro_script(), SCRIPT) if exported else f"{text}\n:: Script [script]\n{SCRIPT}\n{own_script}",
        )
        return Twine(do)

    do = Browser(open_page) if FORMAT else Recording(request.node.name)
    yield play
    if FORMAT and os.environ.get("FLOWRUN_RECORD"):
        write_record({request.node.name: do.actions})


def test_each_kind_of_question(play):
    twine = play("""
        :: Start
        <<set $pc to {str: -2}, _n to 3, $known to 1>><<ask "$known" 1 9 "Known" once>>
        <<ask "$pc.hp" 1 9 "Hit points">><<pick "$kind" "Kind" `["a", "faces"]` "b">><<yesno "$sure" "Sure?">>
        <<roll "$hit" "2d20kl1+$pc.str" "Attack">><<roll "$pool" "(_n)d6" "Pool" once faces>><<run $pool.pop()>>
        <<roll "$luck" "1d6!" "Luck">>Done
    """)
    assert twine.answer(10, 4, "faces", "No").variables == {"pc": {"str": -2, "hp": 4}, "known": 1, "kind": "faces", "sure": False}  # fmt: skip
    assert "Attack: Roll two d20, keep the lower and subtract 2. Type the total (-1 to 18)" in twine.text
    twine.answer([14, 7], [2, 6, 3], 6)
    assert "luck" not in twine.variables
    twine.answer("Roll 1d6!")
    assert (twine.variables["hit"], twine.variables["pool"]) == (5, [6, 3])
    assert twine.text.endswith(f"Sure? No. Attack: 5. Pool: 6, 3, 2. Luck: {twine.variables['luck']}. Done")


def test_a_question_holds_back_everything_after_it(play):
    twine = play("""
        :: StoryInit
        <<set $log to []>>
        :: Widgets [widget]
        <<widget "hit">><<capture _i>><<roll "_r" "1d6" "Hit">><</capture>><<run $log.push(_args[0] + _r)>><</widget>>
        :: Part
        <<for _i range 2>><<for _j to 0; _j lt 1; _j++>>''<<hit _i>>''<</for>><</for>> part
        :: PassageFooter
        <<run $log.push("footer")>>
        :: PassageDone
        <<run $log.push("done")>>
        :: StoryCaption
        <<for _k range 2>>$log.length<</for>> <<= $log.length>> so far
        :: Start
        <<run $log.push("top")>><div>
        * <<if true>><<include "Part">> if<</if>> item
        * next
        </div>end
    """)
    assert twine.variables["log"] == ["top"]
    assert twine.text.endswith("Roll 1d6")
    assert twine.answer(3).variables["log"] == ["top", 3]
    assert twine.text_of("#story-caption").endswith("2 so far")
    assert twine.answer(5).variables["log"] == ["top", 3, 6, "footer", "done"]
    assert twine.text == "Hit: 3. Hit: 5. part if item next end"
    assert twine.evaluate("SugarCube.State.turns") == 1


@pytest.mark.parametrize(
    "body",
    [
        ":: Start\n<<silent>>{}<</silent>>after",
        ":: Start\n|a|{}|after|\n|b|c|d|",
        ":: Start\n<<switch 1>><<case 1>>@@.x;{}@@<</switch>>after",
        ":: PassageReady\n{}\n:: Start\nafter",
        ":: PassageHeader\n{}\n:: Start\nafter",
    ],
)
def test_a_question_shows_wherever_it_stands(play, body):
    twine = play(body.format('<<yesno "$x" "Well?">>'))
    assert "after" not in twine.text
    assert "after" in twine.answer("Yes").text
    assert (twine.variables, twine.errors) == ({"x": True}, [])


def test_no_link_or_jump_is_taken_while_a_question_waits(play):
    twine = play("""
        :: StoryMenu
        [[Fled]]
        :: Start
        [[Fled]] <<button "Flee" "Fled">><</button>><<goto "On">><<ask "$x" 1 2 "X">>
        :: On
        [[Fled]] <<ask "$y" 1 2 "Y">>
        :: Fled
    """)
    twine.evaluate("document.querySelectorAll('[data-passage=Fled]').forEach((link) => link.click())")
    twine.evaluate("new Promise((done) => setTimeout(done, 200))")
    assert twine.evaluate("SugarCube.State.passages") == ["Start"]
    twine.answer(1).wait_for("On")
    twine.answer(2, "Fled")
    assert twine.evaluate("SugarCube.State.passages") == ["Start", "On", "Fled"]


@pytest.mark.parametrize("own_script", ["", "State.prng.init()"])
def test_an_answer_does_not_change_what_chance_gave_before_it(play, own_script):
    twine = play(
        """
        :: Start
        <<set _all to [...Array(99).keys()], $deck to _all.toShuffled(), $hand to [$deck.pluck(), $deck.pluckMany(2)]>>
        <<set $rest to [random(1e9), either(_all), _all.randomMany(3), Math.random(), _all.shuffle()]>>
        <<yesno "_a" "A">><<yesno "_b" "B">>[[Start]]
        """,
        own_script,
    )
    before = twine.variables
    assert sorted([*before["deck"], before["hand"][0], *before["hand"][1]]) == list(range(99))
    assert sorted(before["rest"][-1]) == list(range(99)) != before["rest"][-1]
    assert twine.answer("Yes", "No").variables == before
    assert twine.answer("Start").variables["deck"] != before["deck"]


def test_replayed_rounds_do_not_count_against_a_loop(play):
    twine = play(':: Start\n<<for $i to 0; $i lt $end; $i++>><<if $i % 900 is 899>><<ask "$end" 0 9999 "End">><</if>><</for>>\n:: StoryInit\n<<set $end to 900>>')  # fmt: skip
    assert (twine.answer(1800, 2600).variables["i"], twine.errors) == (2600, [])
    endless = play(':: Start\n<<yesno "$x" "X">><<for true>><</for>>')
    assert "maximum loop iterations" in endless.answer("Yes").errors[0]


def test_going_back_asks_again(play):
    twine = play(':: Start\n<<set $n to 1>><<ask "$x" 1 9 "X">>[[On]]\n:: On\n<<back>>')
    assert twine.answer(4, "On", "Back").variables == {"n": 1}


def test_a_link_cannot_hold_a_question(play):
    twine = play(':: Start\n<<linkreplace "Go">><<yesno "$x" "X">><</linkreplace>>')
    assert "cannot stand in a link" in twine.answer("Go").errors[0]


@pytest.mark.parametrize(("x", "shown"), [(1, "one b"), (2, "2 rules apply"), (4, "rest")])
def test_oneof(play, x, shown):
    rules = "<<when $x lte 2>>one <<if false>>a<<else>>b<</if>><<when $x is 2>>two<<else>>rest"
    assert shown in play(f":: Start\n<<set $x to {x}>><<oneof>>{rules}<</oneof>>").text


@pytest.mark.parametrize("tags", ["", "[nobr]"])
def test_a_table_with_one_key(play, tags):
    twine = play(f"""
        :: Start {tags}
        <<set $penalty to 9>><<roll "$roll" "1d20" "Wound">><<table $roll "$wound" "$penalty" "$days">>
        |!d20 |!Wound |!Penalty|!Days|
        |1-3  |Scar   |–       |<<set $light to true>>|
        |4+   |Limp   |-2 [[Again|Start]] <<ask "$x" 1 2 "X">>|3|
        <</table>> [[Start]]
    """)
    assert twine.answer(2).variables == {"roll": 2, "wound": "Scar", "penalty": 9, "light": True}
    assert twine.text_of(".passage").splitlines()[1:] == ["Wound: Scar", "Penalty: – Start"]
    assert twine.answer("Start", 20).variables == {"roll": 20, "wound": "Limp", "penalty": -2, "light": True}
    assert twine.answer(1).variables["days"] == 3


@pytest.mark.parametrize(("key", "range_", "cell", "value"), AS_BOOKS_PRINT_THEM)
def test_ranges_and_values_as_rulebooks_print_them(play, key, range_, cell, value):
    twine = play(
        f':: Start\n<<set $k to {key}, $n to 3>><<table $k "$v">>\n|{range_}|{cell}|\n|else|missed|\n<</table>>'
    )
    assert twine.variables["v"] == value


def test_a_table_with_two_keys(play):
    twine = play("""
        :: Start
        <<set $kind to "Levelled">><<ask "$hp" -9 0 "Hit points">>You lose <<table `$hp + 0` $kind "$lost">>
        |!Hit points|!commoner|!levelled|
        |-1         |30%      |10%      |
        |-2 or less |[[Dead]] |20% <<goto "Shock">>|
        <</table>>. [[Start]]
        :: Shock
    """)
    assert "0 rows fit 0" in twine.answer(0).errors[0]
    assert twine.answer("Start", -1).text.endswith("You lose 10%. Start")
    twine.answer("Start", -5).wait_for("Shock")
    assert twine.variables["lost"] == 20


def test_a_heading_heads_its_own_passage(play):
    twine = play(':: Start\nText <<heading "<b>Flat</b> check">><<include "Part">>\n:: Part\n<<heading "Other">>')
    assert twine.text == "<b>Flat</b> check Text"


def test_a_storys_own_macros_win(play):
    twine = play(
        """
        :: Widgets [widget]
        <<widget "roll">>own roll<</widget>><<widget "when">>own when<</widget>>
        :: StoryInit
        <<widget "table">>own table<</widget>><<assert true>>
        :: Start
        <<roll>>, <<table>>, <<ask>>, <<when>>, <<oneof>><<when true>><<usual>>ours<</usual>><</oneof>>
        """,
        'Macro.add("ask", { handler() { this.output.append("own ask"); } });',
    )
    assert twine.text == "own roll, own table, own ask, own when, ours"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("exported").glob("*.twee")), ids=lambda path: path.stem
)
def test_an_exported_flow_plays_in_sugarcube_as_in_flowrun(play, path, seed):
    flow = flowrun.load(path)
    twine = play(flow.render("twee").decode(), exported=True)
    for walk in wander(flow.walk(), Random(seed), 14):
        step = walk.steps[-1]
        prompt, answer = step.before.prompt, step.answer
        given = step.choice.label if isinstance(prompt, Menu) else worded(answer, prompt) if prompt.is_list else answer
        twine.answer(list(given) if isinstance(given, tuple) else given).wait_for(walk.passage)
        assert (twine.variables, twine.errors) == (walk.values, [])
