"""Lists, records, loops, widgets and visits, with the results that JavaScript and SugarCube give."""

from copy import deepcopy
from dataclasses import FrozenInstanceError
from fractions import Fraction
from random import Random

import programs
import pytest
from support import flow_of, found, run, wander

import flowrun
from flowrun import FlowError, RuleError
from flowrun.engine.record import read_record, write_record
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Var
from flowrun.program.nodes import Link, logic_in

WIDGETS = """
:: Widgets [widget]
<<widget "hurt">><<set _args[0].hp -= _args[1] ?? 1>><</widget>>
<<widget "count">><<if _args[0] gt 0>><<count `_args[0] - 1`>>_args[0]<</if>><</widget>>
<<widget "buy">><<link _args[0]>><<run $bag.push($args[0])>><</link>><</widget>>
"""


def story(text):
    return flow_of(f":: Start\n{text}{WIDGETS}")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<<set $pc to {hp: 3, kit: ['rope']}>><<set $pc.hp -= 1>>$pc.hp $pc.kit[0] $pc.mp", "2 rope $pc.mp"),
        ("<<set $a to [1], $b to $a>><<run $b.push(2)>>$a", "1, 2"),
        ("<<set $a to [1], $b to clone($a)>><<run $b.push(2)>>$a", "1"),
        ("<<set $a to [1, 2, 3]>><<= $a.length + $a.pop() + $a.length>>", "8"),
        ("<<set $a to [1]>><<= false and $a.pop()>> <<= $a.length ? $a.pop() : $a.push(9)>> $a.length", "false 1 0"),
        ("<<set $a to [5], $i to 0>><<set $a[$a.push(0) - 2] += 1>>$a", "6, 0"),
        ("<<set $a to {x: 1, y: 2}>><<unset $a.x>><<run delete $a.y>><<= Object.keys($a).length>>", "0"),
        ('<<set $a to "1">><<set $a++>><<set $b to "1">><<set $b += 1>>$a $b', "2 11"),
        ("<<set $a to {\n  x: 1, // one\n}\n$b to 2>>$a.x $b", "1 2"),
        ("<<for _i to 0; _i lt 3; _i++>>_i<</for>>", "012"),
        ("<<for _k, _v range {a: 1, b: 2}>>\n_k=_v\n<</for>>", "a=1\nb=2"),
        ("<<for _i range 9>><<if _i is 1>><<continue>><<elseif _i is 4>><<break>><</if>>_i<</for>>", "023"),
        ("<<set $n to 1>><<for $n lt 50>><<set $n *= 3>><</for>>$n", "81"),
        ("<<set $all to [{hp: 1}, {hp: 5}]>><<for _c range $all>><<hurt _c>><</for>>$all[0].hp $all[1].hp", "0 4"),
        ("<<count 3>>", "123"),
        ("<<set _x to 1>><<capture _x>><<set _x to 2>>_x<</capture>> _x", "2 1"),
        ("<<= 1 / 0>> <<= 0 / 0>> <<= $unset + 1>>", "Infinity [number NaN] [number NaN]"),
        ("<<run $unset.push(1)>>on", "[not run: <<run $unset.push(1)>>] on"),
        ("$unset.hp", "$unset.hp"),
    ],
)
def test_what_a_passage_shows(text, shown):
    assert story(text).walk().text == shown


def test_sharing_ends_with_the_passage():
    walk = story("<<set $a to [1], $b to $a>>[[Next]]\n:: Next\n<<run $b.push(2)>>$a.length").walk()
    walk.answer(1)
    assert walk.text == "1"


def test_links_keep_what_is_captured_and_a_widgets_arguments():
    links = '<<for _i range 3>><<capture _i>><<link `"Take " + _i`>><<run $bag.push(_i); _i += 10>><</link>><</capture>><</for>>'
    walk = story("<<set $bag to []>>" + links + '<<buy "a">><<buy "b">>').walk()
    assert walk.choices == ["Take 0", "Take 1", "Take 2", "a", "b"]
    for choice in 2, 5, 1, 2, 4:
        walk.answer(choice)
    assert walk.values == {"bag": [1, "b", 0, 11, "a"]}
    walk.undo()
    assert walk.values == {"bag": [1, "b", 0, 11]}


def test_a_link_that_captures_nothing_sees_the_last_value():
    walk = story('<<for _i range 3>><<link "Take">><<set $n to _i>><</link>><</for>>').walk()
    walk.answer(1)
    assert (walk.values, len(walk.choices)) == ({"n": 2}, 3)


def test_visits_are_counted_and_taken_back():
    walk = story(
        '<<= visited()>> <<= hasVisited("B")>> <<= visited("Start", "B")>>\n[[B]]\n<<back>>\n:: B\n[[Start]]'
    ).walk()
    texts = [walk.text]
    for choice in 1, 1, 2, 1:
        walk.answer(choice)
        texts.append(walk.text)
    assert texts[::2] == ["1 false 0", "2 true 1", "2 true 1"]


def test_a_count_of_visits_is_followed_only_as_far_as_it_matters():
    flow = flow_of(":: Start\n<<= visited()>> [[Start]] <<if visited() gt 3>>[[Door]]<</if>>\n:: Door\n:: Out [end]")
    assert (flow.check().complete, sorted(found(flow))) == (True, [("dead-end", 3), ("unreachable", 4)])
    assert flow.check().findings[0].witness.path == ["Start"] * 4 + ["Door"]


def test_questions_wait_inside_loops_and_widgets():
    flow = flow_of("""
        :: Start
        <<set $party to [{hp: 2}, {hp: 3}]>><<for _c range $party>><<strike _c>><</for>>
        <<if $party[0].hp lte 0 and $party[1].hp lte 0>>[[Both]]<<else>>[[Not both]]<</if>>
        :: Widgets [widget]
        <<widget "strike">><<roll "_hit" "1d4" "Hit">><<set _args[0].hp -= _hit>><</widget>>
        :: Both [end]
        :: Not both [end]
    """)
    assert flow.check().verdict == "clean"
    assert flow.odds()[0].outcomes["Both"] == Fraction(3, 4) * Fraction(2, 4)
    walk = flow.walk()
    walk.answer(1)
    walk.answer(4)
    assert walk.values == {"party": [{"hp": 1}, {"hp": -1}]}


def test_yes_or_no():
    flow = flow_of(
        ':: Start\n<<yesno "$crit" "Critical?">><<if $crit>>[[A]]<<else>>[[B]]<</if>>\n:: A [end]\n:: B [end]'
    )
    for typed, value in ("y", True), ("No", False), (1, True), (2, False):
        walk = flow.walk()
        walk.answer(typed)
        assert walk.values == {"crit": value}
    with pytest.raises(FlowError, match="Give yes or no"):
        flow.walk().answer("perhaps")
    assert [row.outcomes for row in flow.odds({"crit": ["yes", False]})] == [{"A": 1}, {"B": 1}]


def test_else_in_a_oneof_closes_the_gaps_and_leaves_the_overlaps():
    rules = ':: Start [end]\n<<roll "$r" "1d6" "R">><<oneof>><<when $r lt 3>>a<<when $r {}>>b<<else>>c<</oneof>>'
    assert found(flow_of(rules.format("gt 4"))) == []
    assert found(flow_of(rules.format("is 2"))) == [("overlap", 2)]


def test_an_answer_may_go_into_a_member_and_a_pick_may_offer_a_list():
    flow = flow_of("""
        :: Start [end]
        <<set $pc to {kit: ["axe", "bow"]}>><<roll "$pc.hp" "1d8" "HP" once>><<roll "$pc.hp" "1d8" "HP" once>>
        <<pick "$pc.held" "Weapon" $pc.kit "fists">>
    """)
    walk = flow.walk({"pc.hp": 7})
    assert walk.prompt.options == ("axe", "bow", "fists")
    walk.answer(2)
    assert walk.values == {"pc": {"kit": ["axe", "bow"], "hp": 7, "held": "bow"}}


def test_dice_take_variables_and_give_faces():
    flow = flow_of(
        ':: Start [end]\n<<set $pc to {str: -2}, _n to 3>><<roll "$a" "1d20+$pc.str" "A">><<roll "$b" "(_n)d6" "B" faces>>'
    )
    walk = flow.walk()
    assert walk.prompt.options == range(-1, 19)
    walk.answer(18)
    walk.answer("2 6 2")
    assert (walk.values["a"], walk.values["b"]) == (18, [6, 2, 2])


@pytest.mark.parametrize(("value", "dice", "totals"), [('"1d4+1"', "10-$x", range(5, 9)), ("66", "1d$x", range(1, 67))])
def test_a_variable_in_dice_is_one_term(value, dice, totals):
    assert flow_of(f':: Start [end]\n<<set $x to {value}>><<roll "$r" "{dice}" "R">>').walk().prompt.options == totals


def test_a_modules_widget_replaces_the_cores(write):
    core = write(
        ':: W [widget]\n<<widget "a">>core\n<</widget>><<widget "b">>kept<</widget>>\n:: Start [end]\n<<a>> <<b>>'
    )
    flow = flowrun.load(core, [write(':: House [widget]\n<<widget "a">>house<</widget>>', "house.twee")])
    assert (flow.walk().text, flow.check().verdict, flow.program.widgets["b"].at.line) == ("house kept", "clean", 3)
    assert b"core" not in flow.render("twee")  # SugarCube would keep the first of the two.


def test_a_widget_defined_twice_and_a_visit_to_nowhere_are_reported():
    flow = flow_of(
        ':: Start [end]\n<<= visited("Strat")>>\n:: W [widget]\n<<widget "a">><</widget>>\n<<widget "a">><</widget>>'
    )
    assert found(flow) == [("broken-link", 2), ("syntax", 5)]


def test_a_walk_file_holds_every_kind_of_value():
    flow = flow_of(
        ':: Start [end]\n<<roll "$f" "2d6" "F" faces>><<set $r to {a: [null, "x"]}, $d to 1.5, $n to null, $t to "[1]">>'
    )
    walk = flow.walk()
    walk.answer("1 5")
    text = write_record(walk)
    assert flow.replay(read_record(text, "w"))[1] is None
    for right, wrong in ("= 5, 1", "= 5, 2"), ("1.5", "2.5"), ('"x"', '"y"'), ("n = null", "n = 0"):
        assert isinstance(flow.replay(read_record(text.replace(right, wrong), "w"))[1], RuleError)


def test_a_roll_that_is_never_made_needs_no_die():
    flow = flow_of("""
        :: Start
        [[Arm->Fight][$die to 6]] [[Fight]]
        :: Fight
        <<set $d to def $die ? random(1, $die) : 1>><<if $d gt 3>>[[Live]]<<else>>[[Dead]]<</if>>
        :: Live [end]
        :: Dead [end]
    """)
    assert found(flow) == []
    assert flow.odds(choose={"Start": "Arm"})[0].outcomes["Live"] == Fraction(1, 2)


def test_a_walk_from_when_such_a_roll_was_made_all_the_same_still_replays():
    flow = flow_of(":: Start\n<<set $n to 6>><<set $a to false ? random(1, $n) : 0, $b to random(1, 6)>>")
    walk, problem = flow.replay(read_record("flowrun walk 2\ndraw 5\ndraw 2\nexpect a = 0\nexpect b = 2", "w"))
    assert (problem, walk.ended) == (None, True)


def test_tagging_an_ending_does_not_change_how_a_story_plays():
    flow = flow_of(":: Start\n<<if $sword>>[[Won]]<<else>>[[Lost]]<</if>>\n:: Won [end]\n:: Lost [end]")
    assert (flow.walk().choices, flow.odds()[0].outcomes) == (["Lost"], {"Lost": 1})
    (finding,) = flow.check().findings
    assert finding.code == "unset-variable"
    assert flow.replay(read_record(finding.witness.walk, "w"))[1] is None


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("<<set $pc to {hp: 1}>><<if $pc.hpp gt 0>><</if>>", "unset-variable"),
        ("<<set $a to 1>><<run $a.push(1)>>", "wrong-type"),
    ],
)
def test_rules_break_down_where_twine_would_go_wrong(text, code):
    flow = flow_of(f":: Start [end]\n<<assert true>>{text}")
    assert (found(flow), flow.walk().prompt.code) == ([(code, 2)], code)


def test_a_list_used_as_a_record_is_not_guessed_at():
    flow = flow_of(":: Start\n<<set $a to []>><<set $a.key to 1>><<if $a.key>>[[A]]<<else>>[[B]]<</if>>\n:: A\n:: B")
    assert (flow.check().complete, flow.check().passed()) == (False, True)
    with pytest.raises(FlowError, match="could depend"):
        flow.odds()


@pytest.mark.parametrize("name", ["roll", "table", "ask", "heading"])
def test_a_storys_own_widget_wins_over_an_added_macro(name):
    flow = flow_of(
        f':: Start [end]\n<<{name} 2>><<if $unset>><</if>>\n:: W [widget]\n<<widget "{name}">>own _args[0]<</widget>>'
    )
    assert (flow.walk().text, flow.walk().ended) == ("own 2", True)
    assert b"flowrun macros" not in flow.render("twee")


def test_a_widget_in_a_comment_is_not_one():
    assert found(flow_of(':: Start [end]\n<<w>>\n/* <<widget "w">><</widget>> */')) == [("syntax", 2)]


def test_a_modules_start_values_win_also_in_the_exported_twee(write):
    core = write(
        ':: StoryInit\nCore.<<set $dc to 11>>\n:: Start\n<<roll "$r" "1d20" "R">><<if $r gte $dc>>[[Live]]<<else>>[[Dead]]<</if>>\n:: Live [end]\n:: Dead [end]'
    )
    module = write(':: Easier "rule" [init]\nKinder.<<set $dc to 6>>', "easier.twee")
    before, after = flowrun.load(core).compare(module)
    assert (before[0].outcomes["Live"], after[0].outcomes["Live"]) == (Fraction(1, 2), Fraction(3, 4))
    flowrun.load(core, [module]).export("both.twee")
    both = flowrun.load("both.twee")
    assert "init" not in both.story.passages['Easier "rule"'].tags  # SugarCube would run it before StoryInit.
    assert both.odds()[0].outcomes["Live"] == Fraction(3, 4)
    assert ([block.text for block in both.notes], both.check().passages) == (["Core.", 'Easier "rule"', "Kinder."], 3)


def test_passages_tagged_init_run_in_the_order_written():
    assert flow_of(":: Z [init]\n<<set $a to 1>>\n:: A [init]\n<<set $a to 2>>\n:: Start\n$a").walk().text == "2"


def test_odds_that_an_exploding_die_touches_are_not_called_exact(write):
    path = write(
        ':: Start\n<<roll "$r" "1d6!" "R">><<if $r gte 1000>>[[Huge]]<<elseif $r gte 8>>[[Hit]]<<else>>[[Miss]]<</if>>\n:: Hit [end]\n:: Miss [end]\n:: Huge [end]'
    )
    (odds,) = flowrun.load(path).odds()
    assert not odds.exact
    assert abs(odds.outcomes["Hit"] - Fraction(5, 36)) < 1e-12
    assert odds.percent("Huge") == "<0.01%"
    assert "exactly" not in run("odds", path).stdout
    assert '"Hit": "0.1388888888889"' in (data := run("odds", path, "--json").stdout)
    assert '"exact": false' in data


def test_the_terminal_says_dice_in_words_and_heads_a_passage_as_its_author_does(write):
    twee = ':: Start, internal\n<<heading "Attack">><<roll "$r" "2d20kl1" "To hit">><<yesno "$y" "Again?">>[[Is it over now?]]\n:: Is it over now? [end]\nIs it over now? Yes.'
    said = run("play", write(twee), "--from", "Start, internal", input="14 7\nn\n\n").stdout
    assert "Roll two d20 and keep the lower" in said
    assert "To hit (2d20kl1): 7" in said
    assert ("Attack ─" in said, "internal" in said, "Is it over now? ─" in said) == (True, False, False)


def test_a_step_changes_no_earlier_state():
    for seed, flow in programs.flows(0, 30):
        walk = flow.walk(seed=seed)
        history = [
            (each.state, deepcopy(each.state.values), [*each.state.choices]) for each in wander(walk, Random(seed), 8)
        ]
        assert [repr((state.values, [*state.choices])) for state, *_ in history] == [
            repr(tuple(rest)) for _, *rest in history
        ]


def test_nodes_have_ids_that_edits_elsewhere_leave_alone_and_spans_with_columns():
    passage = ":: Start\n\n  <<if true>>x [[Start]]\n<<set $a to\n 1>><</if>>"
    nodes, moved = (
        list(logic_in(flow_of(text).program.body("Start"))) for text in (passage, f":: New\n[[Start]] $b\n{passage}")
    )
    assert [node.id for node in nodes] == [node.id for node in moved]
    assert len({node.id for node in nodes}) == 3
    spans = [(node.at.line, node.at.column, node.at.end_line, node.at.end_column) for node in nodes]
    assert spans == [(3, 3, 3, 14), (3, 16, 3, 25), (4, 1, 5, 5)]
    assert isinstance(nodes[1], Link)


def test_a_program_is_frozen_and_its_expressions_are_told_apart():
    with pytest.raises(FrozenInstanceError):
        flow_of(":: Start").program.start = "Other"
    assert len({Const("a"), Var("a"), Const(1), Const(True)}) == 4


def test_every_operator_has_words_that_fit_its_operands():
    for operator in op.BY_NAME.values():
        assert operator.words.format(*["x"] * operator.least, all="x", rest="x") or operator.effect == "chance"


def test_a_page_that_keeps_growing_counts_against_a_searchs_limit():
    walk = flow_of(':: Start\n(link-repeat: "Ring")[Ding. (if: true)[Dong.]]', "Harlowe").walk()
    for _ in range(200):
        walk.answer(1)
    assert walk.state.work > 10 * walk.steps[0].after.work
