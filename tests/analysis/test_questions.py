"""Distributions, best play, comparisons and precision, against icepool and against formulas."""

import csv
import io
import json
from fractions import Fraction as F
from functools import cache

import icepool
import pytest
from support import flow_of, run

import flowrun
from flowrun import FlowError, RuleError
from flowrun.analysis.odds import dense, sparse
from flowrun.analysis.odds.table import odds_from

DUEL = """
:: Start
<<ask "$full" 1 300 "Hit points" once>><<set $hero to $full, $ogre to $full>><<goto "Round">>
:: Round
<<roll "$hit" "1d20" "Attack">><<if $hit gte 9>><<roll "$damage" "1d6+1" "Damage">><<set $ogre -= $damage>><</if>>
<<if $ogre lte 0>>[[Won]]<<else>>[[Ogre]]<</if>>
:: Ogre
<<set $hero -= Math.max(random(1, 4), random(1, 4)) + 1>><<if $hero lte 0>>[[Lost]]<<else>>[[Round]]<</if>>
:: Won [end]
:: Lost [end]
"""
POTION = """
:: Start
<<ask "$hp" 1 12 "Hit points" once>><<set $left to 4, $potion to true>><<goto "Turn">>
:: Turn
[[Run]] <<if $potion>>[[Drink]]<</if>> [[Wait->Turn]]
:: Drink
<<set $hp to Math.min($hp + 6, 12), $potion to false>><<goto "Run">>
:: Run
<<set $hp -= random(1, 6), $left-->><<goto `$hp lte 0 ? "Dead" : $left ? "Turn" : "Safe"`>>
:: Safe [end]
:: Dead [end]
"""
COIN = """
:: StoryInit
<<set $tosses to 0>>
:: Start
<<set $tosses++>><<if random(0, 1)>>[[Heads]]<<else>>[[Start]]<</if>>
:: Heads [end]
"""


@cache
def duel_by_icepool(full):
    def turn(hero, ogre, rounds):
        if hero <= 0 or ogre <= 0:
            return hero, ogre, rounds
        blow = (icepool.d20 >= 9).if_else(icepool.d6 + 1, 0)
        reply = icepool.d4.highest(2) + 1
        return icepool.map(lambda a, b: (hero - b * (ogre > a), ogre - a, rounds + 1), blow, reply)

    ends = icepool.Die([(full, full, 0)]).map(turn, repeat=full)
    hero, rounds = (ends.marginals[index] for index in (0, 2))
    return [{value: die.probability(value) for value in die.outcomes()} for die in (hero, rounds)]


@pytest.mark.parametrize("decimal", [False, True])
def test_a_duel_agrees_with_icepool(stepping, decimal):
    for row in flow_of(DUEL).odds({"full": [3, 9, 14]}, of=["$hero"], visits=["Round"], decimal=decimal):
        hero, rounds = duel_by_icepool(row.inputs["full"])
        same = (lambda value: pytest.approx(value, abs=1e-9)) if decimal else (lambda value: value)
        assert row.outcomes["Won"] == same(sum(chance for left, chance in hero.items() if left > 0))
        for found, expected in (row.of["hero"], hero), (row.visits["Round"], rounds):
            at_least = {low: sum(chance for value, chance in expected.items() if value >= low) for low in expected}
            assert (found.values, found.at_least, found.beyond) == (same(expected), same(at_least), 0)
            assert found.mean == same(sum(value * chance for value, chance in expected.items()))
            assert found.median == max(value for value, chance in at_least.items() if chance > F(1, 2))


def test_a_large_game_is_the_same_in_fractions_and_in_floating_point():
    exact, quick = (flow_of(DUEL).odds({"full": 90}, decimal=decimal)[0] for decimal in (False, None))
    assert (type(exact.outcomes["Won"]), type(quick.outcomes["Won"])) == (F, float)
    assert (quick.outcomes, quick.rolls) == (pytest.approx(exact.outcomes, abs=1e-12), pytest.approx(exact.rolls))


@pytest.mark.parametrize("most_factoring", [0, 2e9])
def test_a_game_that_is_all_one_loop(most_factoring, monkeypatch):
    """A gambler's ruin, made two-dimensional by a count that has no bearing on it."""
    monkeypatch.setattr(sparse, "_MOST_FACTORING", most_factoring)
    (odds,) = flow_of("""
        :: StoryInit
        <<set $x to 10, $y to 0>>
        :: Start
        <<set $x += random(-1, 1), $y to ($y + random(0, 2)) % 50>><<assert $y gte 0>>
        <<if $x is 0>>[[Ruin]]<<elseif $x is 40>>[[Riches]]<<else>>[[Start]]<</if>>
        :: Ruin [end]
        :: Riches [end]
    """).odds(of=["x"], decimal=True)
    assert odds.outcomes == pytest.approx({"Ruin": 0.75, "Riches": 0.25}, abs=1e-9)
    assert odds.of["x"].mean == pytest.approx(10)


@pytest.mark.parametrize("decimal", [False, True, None])
def test_only_a_true_0_or_1_reads_as_one(stepping, decimal):
    twee = """
        :: Start
        <<ask "$need" 0 300 "Sixes">><<goto "Roll">>
        :: Roll
        <<if $need is 0>><<goto "Made">><<else>><<set $need-->><<goto `random(1, 20) is 1 ? "Roll" : "Failed"`>><</if>>
        :: Made [end]
        :: Failed [end]
    """
    rows = flow_of(twee).odds({"need": [0, 300]}, decimal=decimal)
    assert [[row.percent("Made"), row.percent("Failed")] for row in rows] == [["100%", "0%"], ["<0.01%", ">99.99%"]]


def test_a_way_out_too_unlikely_for_floating_point_is_reckoned_in_fractions(stepping):
    twee = (
        ':: Start\n<<roll "$r" "30d6" "R">><<if $r is 30>>[[Low]]<<elseif $r is 180>>[[High]]<<else>>[[Start]]<</if>>'
    )
    (odds,) = flow_of(f"{twee}\n:: Low [end]\n:: High [end]").odds(decimal=True)
    assert (odds.outcomes, odds.rolls) == ({"Low": 0.5, "High": 0.5}, 6**30 / 2)


def test_counts_that_have_no_end(stepping):
    (odds,) = flow_of(COIN).odds(visits=["Start"])
    visits = odds.visits["Start"]
    assert visits.values == {n: F(1, 2**n) for n in range(1, len(visits.values) + 1)}
    assert (visits.mean, visits.beyond, odds.exact) == (2, F(1, 2 ** len(visits.values)), True)
    assert visits.beyond < 1e-9
    (odds,) = flow_of(COIN).odds(of=["tosses"])
    assert (odds.of["tosses"], odds.exact) == (visits, True)
    (odds,) = flow_of(COIN.replace("++", " += 2")).odds(of=["tosses"])
    assert (odds.of["tosses"].mean, odds.of["tosses"].values[6], odds.exact) == (pytest.approx(4), 1 / 8, False)


def test_dice_that_explode_by_a_loop(stepping):
    (odds,) = flow_of("""
        :: Start
        <<set $a to 0, $b to 0>><<goto "A">>
        :: A
        <<roll "_d" "1d4" "A">><<set $a += _d>><<goto `_d is 4 ? "A" : "B"`>>
        :: B
        <<roll "_d" "1d6" "B">><<set $b += _d>><<goto `_d is 6 ? "B" : Math.max($a, $b) gte 6 ? "Made" : "Failed"`>>
        :: Made [end]
        :: Failed [end]
    """).odds()
    assert odds.outcomes["Made"] == 1 - F(13, 16) * F(5, 6)


def test_a_setting_can_raise_the_bound_that_a_count_is_held_against(stepping):
    loop = '<<set $n += 1>><<goto `random(1) ? "Start" : $n gte $goal ? "Long" : "Short"`>>'
    flow = flow_of(f":: StoryInit\n<<set $n to 0, $goal to 2>>\n:: Start\n{loop}\n:: Long [end]\n:: Short [end]")
    assert [row.outcomes["Long"] for row in flow.odds({"goal": [2, 9]})] == [F(1, 2), F(1, 256)]


def test_what_is_left_is_read_once_the_outcomes_passage_has_run(stepping):
    (odds,) = flow_of("""
        :: Start
        <<set $pc to {hp: 1}>><<goto `either("Rest", "Gone", "Lost")`>>
        :: Rest [outcome-rested]
        <<roll "_d" "1d2" "Rest">><<set $pc.hp += _d, $mood to "glad">><<goto "Start">>
        :: Gone [end]
        :: Lost
        [[Lost]]
    """).odds(of=["pc.hp", "mood"], visits=["Lost"])
    assert odds.of["pc.hp"] == ({1: F(1, 3), 2: F(1, 6), 3: F(1, 6)}, None, F(1, 3))
    assert odds.of["mood"].values == {"glad": F(1, 3), "unset": F(1, 3)}
    assert odds.visits["Lost"] == ({0: F(2, 3)}, None, F(1, 3))
    assert list(odds.outcomes) == ["rested", "Gone", "never"]


@cache
def escape(hp, left=4, potion=True, drinks=None):
    """The chance of getting to safety: the best, or that of drinking at so many hit points or fewer."""

    def run_on(hp, potion):
        return sum(escape(hp - blow, left - 1, potion, drinks) for blow in range(1, 7)) / 6

    if hp <= 0 or not left:
        return F(hp > 0)
    ways = [run_on(hp, potion), run_on(min(hp + 6, 12), False)][: 1 + potion]
    return max(ways) if drinks is None else ways[potion and hp <= drinks]


def test_best_play_and_its_short_form(stepping):
    (odds,) = flow_of(POTION).odds({"hp": 12}, best="Safe")
    assert odds.outcomes == {"Safe": escape(12), "Dead": 1 - escape(12)}
    assert odds.strategy.rules == [
        "At Turn: Drink when Hit points is 6 or less; otherwise Run.",
        "At Turn, between Run and Wait: always Run.",
    ]
    assert (odds.strategy.chance, odds.strategy.gives_up) == (escape(12, drinks=6), escape(12) - escape(12, drinks=6))


def test_the_odds_of_each_choice_in_play(stepping, write):
    walk = flow_of(POTION).walk({"hp": 10})
    _, after = odds_from(walk)
    drunk = sum(escape(12 - blow, 3, False) for blow in range(1, 7)) / 6
    assert (after[0].chance("Safe").greatest, after[1].chance("Safe").greatest) == pytest.approx((escape(10), drunk))
    shown = run("play", write(POTION), "--set", "hp=10", input="o\nq\n").stdout
    assert f"{float(drunk):.2%}" in next(
        line for line in shown.split("if you choose")[1].splitlines() if "Drink" in line
    )


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"of": ["hq"]}, 'no variable "hq"'),
        ({"visits": ["Turnn"]}, 'Did you mean "Turn"'),
        ({"best": "Won"}, 'It has "Safe" and "Dead"'),
        ({"of": ["hp"]}, 'depends on the choice at "Turn"'),
    ],
)
def test_a_question_that_has_no_answer_is_refused(asked, message):
    with pytest.raises(FlowError, match=message):
        flow_of(POTION).odds({"hp": 5}, **asked)


def test_a_dead_end_is_an_outcome_only_where_no_ending_is_tagged():
    twee = ':: Start\n<<goto `either("Stuck", "Out")`>>\n:: Stuck\n:: Out'
    assert flow_of(twee).odds()[0].outcomes == {"Stuck": F(1, 2), "Out": F(1, 2)}
    with pytest.raises(RuleError, match='"Stuck" has no way on'):
        flow_of(f"{twee} [end]").odds()


def test_the_limit_covers_the_solve(monkeypatch):
    monkeypatch.setattr(flowrun.limits, "RECKONED_MOVES", 10_000)
    with pytest.raises(FlowError, match=r"Reckoning the odds stopped at its limit of memory.*\$(hero|ogre)"):
        flow_of(DUEL).odds({"full": 100})


def test_several_versions_lists_and_every_form(write, tmp_path):
    roll = ':: Start\n<<ask "$n" 1 9 "N">><<roll "$r" "{}" "R">><<goto `$r gte $dc + $n ? "Live" : "Dead"`>>'
    rest = "\n:: Live [end]\n:: Dead [end]\n:: StoryInit\n<<set $dc to 10>>"
    core = write(roll.format("1d20") + rest + "\n:: PassageHeader\n<<set $dc to Math.max($dc, 8)>>")
    easier = write(":: Easier [init]\n<<set $dc to 6>>", "easier.twee")
    newer = write(roll.format("1d10") + rest.replace("10", "2"), "newer.twee")
    asked = ["odds", core, "--set", "n=1,3..4", "--compare", easier, "--compare", newer, "--of", "r"]

    rows = json.loads(run(*asked, "--json").stdout)["rows"]
    assert [row["outcomes"]["Live"] for row in rows] == ["1/2", "2/5", "7/20"]
    assert [(each["module"], each["outcomes"]["Live"]) for each in rows[0]["compare"]] == [
        ("easier", "3/5"),
        ("newer", "4/5"),
    ]
    left = rows[0]["compare"][1]["of"]["r"]
    assert (left["mean"], left["median"], left["values"]["10"], left["at_least"]["9"]) == ("11/2", 5, "1/10", "1/5")
    assert json.loads(run(*asked, "--json", "--decimal").stdout)["rows"][2]["of"]["r"]["mean"] == 10.5

    first = next(csv.DictReader(io.StringIO(run(*asked, "--csv").stdout)))
    assert (first["Live with newer"], first["r at the end: at least 9 with newer"]) == ("0.8", "0.2")

    shown = run(*asked, "--chart", tmp_path / "odds.svg").stdout
    assert ["1", "newer", "5.50", "5"] in [line.split()[:4] for line in shown.splitlines()]
    assert "9: 10.00%; at least 9: 20.00%" in (tmp_path / "odds.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("start", "each_round", "expected"),
    [
        ("<<set $n to 5>>", "Round $n", {6: F(1, 2), 7: F(1, 4), 8: F(1, 4)}),
        ("<<set $n to 0>>", "<<if $left is 1>><<set $n++>><</if>>", {1: F(1, 2), 2: F(1, 4), 4: F(1, 4)}),
        ("<<set $n to 0>>", "<<if $left is 1>><<set $n to 0>><</if>>", {0: F(1, 4), 1: F(1, 2), 2: F(1, 4)}),
        ("<<set $n to 0>>", "<<if $n is 2>><<set $left to 1>><</if>>", {1: F(1, 2), 2: F(1, 2)}),
        ("<<set $n to 0>>", "<<print 6 / $n>>", {1: F(1, 2), 2: F(1, 4), 3: F(1, 4)}),
        ("<<set $n to random(0, 1)>>", "", {1: F(1, 4), 2: F(3, 8), 3: F(1, 4), 4: F(1, 8)}),
    ],
)
def test_what_a_counter_of_rounds_holds(start, each_round, expected, stepping):
    onward = "<<if random(0, 1) and $left gt 1>>[[Round]]<<else>>[[End]]<</if>>"
    flow = flow_of(
        f":: Start\n{start}<<set $left to 4>>[[Round]]\n"
        f":: Round\n<<set $n += 1, $left-->>{each_round}{onward}\n:: End [end]"
    )
    assert flow.odds(of=["n"])[0].of["n"].values == expected


@pytest.mark.parametrize(
    "making", ["<<set $pc to {str: 1, gear: {ac: 12}}>>", "<<set $pc to {gear: {}}, $pc.str to 1, $pc.gear.ac to 12>>"]
)
def test_a_member_of_a_record_is_an_input(making):
    flow = flow_of(
        f':: StoryInit\n{making}<<set $bonus to $pc.str * 2>>\n:: Start\n<<roll "$d" "1d20" "D">>'
        "<<if $d + $bonus gte $pc.gear.ac>>[[Hit]]<<else>>[[Miss]]<</if>>\n:: Hit [end]\n:: Miss [end]"
    )
    rows = flow.odds({"pc.str": [1, 3], "pc.gear.ac": 15})
    assert [row.outcomes["Hit"] for row in rows] == [F(8, 20), F(12, 20)]
    with pytest.raises(FlowError, match=r'Did you mean "pc\.str"'):
        flow.odds({"pc.st": 1})


def test_a_dense_solve_in_its_own_process_gives_the_same_and_can_be_stopped(monkeypatch):
    rows = {0: {0: 3, 1: 1, -1: 1}, 1: {1: 2, 0: 1}}  # 3x = y + 1, and 2y = x.
    monkeypatch.setattr(dense, "_MOST_SOLVED_HERE", 0)
    assert dense.solve_dense(rows, [0, 1], lambda seconds: None) == {0: {-1: F(2, 5)}, 1: {-1: F(1, 5)}}

    def interrupt(seconds):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        dense.solve_dense(rows, [0], interrupt)
