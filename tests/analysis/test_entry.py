"""Entering midway. The jump is the same lead-in that the page runs."""

from fractions import Fraction as F

import pytest
from support import BUNDLED, flow_of

import flowrun
from flowrun import FlowError
from flowrun.engine.state import Fault, Query
from flowrun.saves.moves import follow

TWO_DICE = """
    :: StoryInit
    <<set $r to 0>>
    :: Start
    <<roll "$r" "1d6" "Omen">>$r [[Fight]]
    :: Fight
    <<roll "$r" "1d20" "Attack">>[[Judge]]
    :: Judge
    <<if $r gte 11>>[[Live]]<<else>>[[Dead]]<</if>>
    :: Live [end]
    :: Dead [end]
"""
CAMP = """
    :: StoryInit
    <<set $gold to 5, $pace to 0, $hp to 0>>
    :: Start
    <<ask "$full" 1 9 "Full">><<set $hp to $full * 2>>[[Walk->Road][$pace to 1]] [[Ride->Road][$pace to 3]]
    :: Road
    <<set $hp -= $pace, $gold++>>[[Camp]]
    :: Camp [end]
    $hp $gold $pace [[Road]]
"""


def jumped(walk, passage):
    assert follow(walk, {"jump": passage})
    return walk


def test_a_skipped_roll_is_the_one_that_would_reach_the_passage():
    assert flow_of(TWO_DICE, start="Judge").odds()[0].outcomes == {"Live": F(1, 2), "Dead": F(1, 2)}
    walk = flow_of(TWO_DICE).walk({"r": 4})
    assert jumped(walk, "Judge").prompt.question.prompt == "Attack"


def test_a_result_of_the_skipped_passages_is_worked_out_by_their_rules():
    flow = flowrun.load("negative-hit-points", start="Wisdom check")
    assert flow.odds({"kind": "levelled", "hp": -8, "wisdom": 20})[0].outcomes["conscious"] == F(4, 20)
    assert flow.odds({"percent_lost": 50, "wisdom": 20})[0].outcomes["conscious"] == F(10, 20)
    with pytest.raises(FlowError, match="depend on kind"):
        flow.odds({"wisdom": 20})


def test_what_a_widget_does_to_a_result_is_not_passed_over():
    twee = """:: Widgets [widget]
<<widget "curse">><<set $luck to 0>><</widget>>
:: Start
<<set $luck to 6>><<curse>><<goto "Judge">>
:: Judge
<<oneof>><<when $luck gt 0>><<goto "Live">><<when $luck lte 0>><<goto "Dead">><</oneof>>
:: Live [end]
:: Dead [end]"""
    assert flow_of(twee, start="Judge").walk().prompt.options == (6, 0)  # It asks, and does not take 6 for granted.
    assert flow_of(twee, start="Judge").walk({"luck": 0}).passage == "Dead"


def test_a_jump_keeps_what_play_has_made_and_supplies_what_it_has_not():
    walk = flow_of(CAMP).walk({"full": 4})
    walk.answer(2)
    assert jumped(walk, "Camp").values == {"gold": 6, "pace": 3, "hp": 5, "full": 4}

    walk = flow_of(CAMP, start="Camp").walk({"full": 4})
    assert walk.prompt.listed == (1, 3)
    walk.answer(3)
    assert walk.values == {"gold": 5, "pace": 3, "hp": 8, "full": 4}


@pytest.mark.parametrize("name", BUNDLED)
def test_no_passage_of_a_bundled_flow_breaks_down_on_being_entered(name):
    flow = flowrun.load(name)
    for passage in set(flow.program.places) - flow.program.frame.special:
        for walk in jumped(flow.walk(seed=1), passage), flow.varied(start=passage).walk(seed=1):
            while isinstance(query := walk.prompt, Query):
                walk.take(query.options[len(query.options) // 2])
            assert not (isinstance(walk.prompt, Fault) and walk.prompt.code == "unset-variable"), (passage, walk.prompt)
