"""Each bundled flow against a formula written from its rules, with no use of the engine."""

from collections import Counter
from fractions import Fraction as F
from functools import cache

import pytest
from support import flow_of

import flowrun
from flowrun import FlowError, RuleError
from flowrun.numbers import fraction_text, percent

D20 = range(1, 21)


def assert_odds(flow, ranges, formula):
    for row in flow.odds(ranges):
        assert row.outcomes == {name: chance for name, chance in formula(**row.inputs).items() if chance}, row.inputs


def forge(con_mod, dying=1, degrees=False):
    if dying > 3:
        return Counter(dead=1)
    odds, dc = Counter(), 10 - con_mod
    for die in D20:
        if die == 20 or (degrees and die >= dc + 10 and die != 1):
            odds["awake" if dying == 1 else "stable"] += F(1, 20)
        elif die >= dc and die != 1:
            odds["stable"] += F(1, 20)
        else:
            worse = 2 if die == 1 or (degrees and die <= dc - 10) else 1
            odds.update({name: chance * F(1, 20) for name, chance in forge(con_mod, dying + worse, degrees).items()})
    return odds


@pytest.mark.parametrize("degrees", [False, True])
@pytest.mark.parametrize("dying", [1, 2, 3])
def test_forge(dying, degrees):
    flow = flowrun.load("forge-dying", ["degrees-of-success"] * degrees, f"Dying {dying}" if dying > 1 else None)
    assert_odds(flow, {"con_mod": range(-5, 11)}, lambda con_mod: forge(con_mod, dying, degrees))


def test_million_hit_points():
    def formula(hp, damage, con, level, save_bonus):
        left, saves = hp - damage, F(sum(die + save_bonus >= 10 for die in D20), 20)
        if left > -con:
            return {"unharmed" if left > 0 else "wounded": 1}
        return (
            {"dead": 1}
            if left <= -con - level
            else {"never": 1}
            if saves == 1
            else {"stable": saves, "dead": 1 - saves}
        )

    flow = flowrun.load("million-hit-points")
    assert_odds(
        flow,
        {"hp": [-40, 4, 200], "damage": [*range(1, 46), 200], "con": [3, 12, 20], "level": [1, 8, 20], "save_bonus": 1},
        formula,
    )
    assert_odds(flow, {"hp": 4, "damage": 23, "con": 12, "level": 8, "save_bonus": range(-5, 13)}, formula)


def test_life_points():
    def formula(hp, life, damage, con, con_bonus, level):
        lost = min(life, max(0, damage - hp) + damage // 10)
        fatal = F(sum(die + lost - con_bonus >= 10 for die in range(1, 13)), 12) if lost else 0
        rest = "alive" if lost < life else "never" if con + con_bonus >= 20 else "dead"
        odds = Counter(dead=fatal)
        odds[rest] += 1 - fatal
        return odds

    ranges = {
        "hp": [0, 9, 200],
        "life": [1, 3, 8],
        "damage": [1, 2, 9, 10, 11, 25, 200],
        "con": [3, 15, 20],
        "con_bonus": [-4, 0, 5],
        "level": [0, 20],
    }
    assert_odds(flowrun.load("life-points"), ranges, formula)


def test_negative_hit_points():
    table = {
        "commoner": ([30, 50, 80], 2),
        "man-at-arms": ([20, 30, 50, 70, 90], 3),
        "levelled": (range(10, 91, 10), 4),
    }

    def formula(kind, hp, wisdom):
        if kind == "monster" or hp >= 0:
            return {"dead" if kind == "monster" and hp <= 0 else "unaffected": 1}
        losses, first_check = table[kind]
        if -hp > len(losses):
            return {"dead": 1}
        passes = F(wisdom * (100 - losses[-hp - 1]) // 100, 20) if -hp >= first_check else 1
        return {"conscious": passes, "unconscious": 1 - passes}

    assert_odds(
        flowrun.load("negative-hit-points"),
        {"kind": [*table, "monster"], "hp": range(-20, 21), "wisdom": range(3, 21)},
        formula,
    )


def test_death_saves():
    @cache
    def chance(outcome, successes=0, failures=0):
        if failures >= 3 or successes == 3:
            return F(outcome == ("dead" if failures >= 3 else "stable"))
        onward = 10 * chance(outcome, successes + 1, failures) + 8 * chance(outcome, successes, failures + 1)
        return (onward + chance(outcome, successes, failures + 2) + (outcome == "awake")) / 20

    (odds,) = flowrun.load("srd-death-saves").odds()
    assert odds.outcomes == {name: chance(name) for name in ("awake", "dead", "stable")}
    assert 1 - odds.outcomes["dead"] == F("0.595125")


def test_the_gamblers_ruin_with_its_expected_length():
    (odds,) = flow_of("""
        :: StoryInit
        <<set $n to 70>>
        :: Start
        <<roll "$r" "1d2" "Toss">><<set $n += 2 * $r - 3>>
        <<if $n is 0>>[[Ruin]]<<elseif $n is 300>>[[Riches]]<<else>>[[Start]]<</if>>
        :: Ruin [end]
        :: Riches [end]
    """).odds()
    assert (odds.outcomes, odds.rolls) == ({"Riches": F(70, 300), "Ruin": F(230, 300)}, 70 * 230)


def test_an_even_duel_that_fills_the_matrix_in():
    (odds,) = flow_of("""
        :: StoryInit
        <<set $a to 12, $b to 12>>
        :: Start
        <<roll "$r" "1d9-6" "Change">>
        <<if random(0, 1)>><<set $a to Math.min($a + $r, 12)>><<else>><<set $b to Math.min($b + $r, 12)>><</if>>
        <<if $a lte 0>>[[B]]<<elseif $b lte 0>>[[A]]<<else>>[[Start]]<</if>>
        :: A [end]
        :: B [end]
    """).odds()
    assert odds.outcomes == {"A": F(1, 2), "B": F(1, 2)}


CHOICE = """
    :: Start
    [[Safe]] [[Risky]] [[Wait->Start]]
    :: Safe
    <<goto `random(1, 4) is 1 ? "Lose" : "Win"`>>
    :: Risky
    <<goto `either("Win", "Lose")`>>
    :: Win [end]
    :: Lose [end]
"""


def test_choices_follow_choose_then_usual_and_are_otherwise_bounded():
    assert flow_of(CHOICE).odds()[0].outcomes == {"Lose": (0, F(1, 2)), "Win": (0, F(3, 4)), "never": (0, 1)}
    assert flow_of(CHOICE.replace("[[Wait->Start]]", "")).odds()[0].outcomes["Win"] == (F(1, 2), F(3, 4))
    usual = flow_of(CHOICE.replace("[[Risky]]", "<<usual>>[[Risky]]<</usual>>"))
    assert usual.odds()[0].outcomes["Win"] == F(1, 2)
    assert usual.odds(choose={"Start": "Safe"})[0].outcomes["Win"] == F(3, 4)
    with pytest.raises(FlowError, match='leads to "Safe", "Risky" or "Start"'):
        usual.odds(choose={"Start": "Win"})


def test_missing_inputs_are_named():
    with pytest.raises(FlowError, match=r"con_mod \(Constitution modifier: a whole number from -5 to 10\)"):
        flowrun.load("forge-dying").odds()


def test_odds_stop_at_a_fault():
    with pytest.raises(RuleError, match="No rule"):
        flow_of(':: Start\n<<roll "$r" "1d2" "R">><<oneof>><<when $r is 1>>[[End]]<</oneof>>\n:: End [end]').odds()


def test_only_certainty_reads_as_0_or_100_per_cent():
    tiny = F(1, 10**5000)
    assert [percent(chance) for chance in (F(0), tiny, F(1, 8), 1 - tiny, F(1))] == [
        "0%",
        "<0.01%",
        "12.50%",
        ">99.99%",
        "100%",
    ]
    assert fraction_text(tiny) == "1/1" + "0" * 5000


@pytest.mark.parametrize(
    ("opening", "question", "name"),
    [("$dc to 10", '<<ask "$dc" 1 20 "DC" once>>', "dc"), ("$base to 10, $dc to $base", "", "base")],
)
def test_a_setting_replaces_what_the_opening_sets(opening, question, name):
    twee = f':: StoryInit\n<<set {opening}>>\n:: Start\n{question}<<roll "$r" "1d20" "R">><<goto `$r lt $dc ? "A" : "B"`>>\n:: A [end]\n:: B [end]'
    assert [row.outcomes["A"] for row in flow_of(twee).odds({name: [18, 20]})] == [F(17, 20), F(19, 20)]


@pytest.mark.parametrize(
    ("start", "at"),
    [
        ('<<link "Fight">><<goto "Dead">><</link>>', "Start"),
        ('<<include "Menu">>', "Menu"),
        ('<<set $to to "Dead">>[[Go->$to]]', "Start"),
    ],
)
def test_choose_is_followed_however_the_choice_is_written(start, at):
    flow = flow_of(f":: Start\n<<usual>>[[Alive]]<</usual>>{start}\n:: Menu\n[[Dead]]\n:: Alive [end]\n:: Dead [end]")
    assert flow.odds(choose={at: "Dead"})[0].outcomes == {"Dead": 1}
    with pytest.raises(FlowError, match="no choice"):
        flow.odds(choose={at: "Daed"})


def test_only_inputs_that_matter_are_missed_even_if_a_guess_at_them_would_fault():
    with pytest.raises(FlowError, match="depend on n"):
        flow_of(':: Start\n<<ask "$n" -2 2 "N">><<if Math.floor(6 / $n)>>[[End]]<</if>>\n:: End [end]').odds()
    later = flow_of(':: Start\n<<ask "$n" 1 2 "N">>[[End]]\n:: End [end]\n<<if $n is 1>>[[Start]]<</if>>')
    assert later.odds()[0].outcomes == {"End": 1}


def test_a_module_may_drop_an_input(write):
    roll = '<<roll "$r" "1d20" "R">><<goto `$r lt $dc ? "A" : "B"`>>'
    flow = flowrun.load(write(f':: Start\n<<ask "$dc" 1 20 "DC">>{roll}\n:: A [end]\n:: B [end]'))
    core, varied = flow.compare(write(f":: Start\n<<set $dc to 11>>{roll}", "fixed.twee"), {"dc": [2, 3]})
    assert [row.outcomes["A"] for row in core + varied] == [F(1, 20), F(2, 20), F(1, 2), F(1, 2)]
