from random import Random
from unittest.mock import Mock

import pytest
from support import BUNDLED, flow_of, wander

import flowrun
from flowrun import FlowError, RuleError, bundled
from flowrun.analysis.coverage import Coverage
from flowrun.engine.machine import Machine
from flowrun.engine.record import read_record, write_record

FIGHT = """
    :: StoryInit
    <<set $round to 0>>
    :: StoryCaption
    Round $round, hp $hp
    :: Start
    <<set $round += 1>><<ask "$hp" 1 9 "Hit points">><<pick "$side" "Side" "left" "right" once>><<roll "$r" "1d6" "R">>
    <<set $luck to random(1, 1000)>>[[Stop->End]] <<usual>>[[Again->Start]]<</usual>>
    :: End [end]
"""


def played(*answers, twee=FIGHT, **options):
    walk = flow_of(twee).walk(**options)
    for answer in answers:
        walk.answer(answer)
    return walk


def test_the_status_line_shows_a_dash_for_what_is_not_set():
    assert (played().status, played(5).status) == ("Round 1, hp –", "Round 1, hp 5")


def test_empty_answers_take_the_usual_choice_and_the_earlier_value():
    walk = played(5, "RIGHT", 3, "", "")
    assert (walk.values["hp"], walk.values["side"], walk.prompt.question.variable) == (5, "right", "r")


@pytest.mark.parametrize("answer", ["0", "10", "five", "", "1.5", "1_0"])
def test_a_bad_answer_is_refused_and_changes_nothing(answer):
    walk = played()
    with pytest.raises(FlowError, match="from 1 to 9"):
        walk.answer(answer)
    assert walk.steps == []


def test_a_setting_answers_only_the_first_question():
    walk = played("left", 2, "", settings={"$hp": "7", "round": "4"})
    assert (walk.values["hp"], walk.values["round"], walk.prompt.question.variable) == (7, 6, "hp")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hpp": 1}, 'Did you mean "hp".*hp, side, r and round'),
        ({"hp": 10}, "1 to 9"),
        ({"side": "up"}, "left or right"),
        ({"round": "x"}, "whole number"),
    ],
)
def test_a_bad_setting_is_refused_with_the_valid_ones(settings, message):
    with pytest.raises(FlowError, match=message):
        played(settings=settings)


def test_undo_goes_back_over_rolls_hidden_rolls_and_a_restart():
    walk = played(5, 1, 3, 1)
    before = walk.values
    walk.restart()
    walk.undo()
    assert (walk.passage, walk.values) == ("End", before)
    walk.undo()
    walk.undo()
    assert (walk.prompt.question.variable, "luck" in walk.values) == ("r", False)


def test_a_seed_repeats_the_rolls():
    rolls = [played(5, 1, "", seed=seed).values["luck"] for seed in (1, 1, 2)]
    assert rolls[0] == rolls[1] != rolls[2]


def test_a_step_leaves_the_state_before_it_as_it_was():
    walk = played(5, 1)
    state, values = walk.state, dict(walk.state.values)
    assert [walk.machine.step(state, roll).values["r"] for roll in (1, 6)] == [1, 6]
    assert state.values == values


@pytest.mark.parametrize(
    "text",
    [
        '<<goto "Start">>',
        '<<include "Start">>',
        '<<include "Start">><<include "Start">>',
        '<<set $n to def $n ? $n + 1 : 0>><<goto "Start">>',
        '<<set $n to random(1, 6)>><<goto "Start">>',
    ],
)
def test_a_loop_that_never_waits_is_stopped(text):
    walk = played(twee=f":: Start\n{text}")
    assert (walk.prompt.code, walk.prompt.at.line) == ("endless", 2)
    with pytest.raises(RuleError):
        walk.answer()


def test_a_long_chain_of_jumps_is_no_loop():
    chain = "".join(f':: {number}\n<<goto "{number + 1}">>\n' for number in range(12_000))
    assert played(twee=f':: Start\n<<goto "0">>\n{chain}:: 12000').passage == "12000"


@pytest.mark.parametrize("name", BUNDLED)
def test_a_record_replays_to_the_same_place(name):
    flow = flowrun.load(name)
    for seed in range(10):
        walk = flow.walk()
        list(wander(walk, Random(seed), 40))
        again, problem = flow.replay(read_record(write_record(walk), "a.walk"))
        assert (problem, again.path, again.values) == (None, walk.path, walk.values)


def test_a_record_keeps_hidden_rolls_settings_and_awkward_text():
    twee = ':: Start\n<<textbox "$t" "">><<ask "$n" 1 3 "N">><<set $r to random(1, 999)>>[[x->End]][[x->End][$n to 0]]\n:: End'
    for text in "true", "12", '"a" = b', "é\tz":
        walk = played(text, 2, twee=twee, settings={"n": 2})
        again, problem = flow_of(twee).replay(read_record(write_record(walk), "a.walk"))
        assert (problem, again.values) == (None, {"t": text, "n": 0, "r": walk.values["r"]})


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ("answer hp = 5\nexpect hp = 6", "a.walk:3: Expected hp to be 6, but it is 5"),
        ("at End", 'a.walk:2: Expected to be at "End"'),
        ("choose Stop", "a.walk:2: .* waits for hp"),
        ("answer hp = 50", "a.walk:2: .*1 to 9"),
        ("fault gap", "Expected the fault gap"),
    ],
)
def test_a_walk_that_no_longer_holds_says_where(lines, problem):
    with pytest.raises(RuleError, match=problem):
        raise flow_of(FIGHT).replay(read_record(f"flowrun walk 2\n{lines}", "a.walk"))[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a walk"),
        ("flowrun walk 3", "newer"),
        ("flowrun walk 2\nchose A", ':2: .*"choose"'),
        ("flowrun walk 2\nroll 3", "like"),
    ],
)
def test_an_unreadable_walk_says_why(text, message):
    with pytest.raises(FlowError, match=message):
        read_record(text, "a.walk")


@pytest.mark.parametrize("name", BUNDLED)
def test_the_bundled_walks_pass_and_cover_every_passage_and_link(name):
    flow = flowrun.load(name)
    coverage = Coverage(flow.program)
    assert coverage.missed_passages
    for path in bundled.walks_in(bundled.walks_folder(flow.path)):
        assert path.read_text(encoding="utf-8").startswith("flowrun walk 2")  # Or an earlier edition could pass it.
        walk, problem = flow.replay(path)
        assert problem is None
        coverage.add(walk)
    assert (coverage.missed_passages, coverage.missed_links) == ([], [])


def test_a_module_name_that_no_file_could_have_is_refused():
    with pytest.raises(FlowError, match="no module"):
        flow_of(FIGHT).replay(read_record(f"flowrun walk 2\nwith {'a' * 5000}", "a.walk"))


def test_a_midway_start_asks_for_what_it_skipped_and_a_setting_answers_that():
    flow = flowrun.load("million-hit-points", start="Wounded")
    assert flow.walk().prompt.question.variable == "hp"
    assert flow.walk({"hp": -3}).status == "Hit points -3, wounded"


def test_the_status_line_never_faults():
    caption = 'a <<= Math.floor(1 / 0)>> b <<= random(1, "six")>> c<<assert false>>'
    assert played(twee=f":: StoryCaption\n{caption}\n:: Start [end]").status == "a – b – c"


def test_a_setting_that_turns_out_not_to_fit_is_left_out_of_the_record():
    twee = ':: Start\n<<ask "$max" 1 9 "Max">><<ask "$hp" 0 `$max` "HP">>'
    walk = played(twee=twee, settings={"hp": 7})
    with pytest.raises(FlowError, match="0 to 3"):
        walk.answer(3)
    walk.answer(2)
    assert flow_of(twee).replay(read_record(write_record(walk), "a.walk"))[1] is None


def test_an_input_that_is_given_is_known_before_its_question():
    flow = flowrun.load("forge-dying", start="Dying 1, Other")
    assert ("Con modifier" in flow.walk().text, "Con modifier" in flow.walk({"con_mod": 2}).text) == (True, False)
    walk = flowrun.load("forge-dying").walk({"con_mod": 2})
    while walk.choices:
        walk.answer(len(walk.choices))
    assert (walk.passage, "Con modifier" in walk.text) == ("Dying 1, Other", False)


@pytest.mark.parametrize(
    ("hp", "said", "unsaid"),
    [(-2, "20% comes off every ability score.", "too deep"), (-10, "too deep a wound for your kind.", "%")],
)
def test_the_table_of_negative_hit_points_reads_as_a_sentence(hp, said, unsaid):
    walk = flowrun.load("negative-hit-points").walk({"kind": "levelled"})
    walk.answer(hp)
    assert (said in walk.text, unsaid in walk.text) == (True, False)


def test_life_points_never_shows_a_track_that_is_more_than_full():
    walk = flowrun.load("life-points", start="Totals").walk()
    for total in 69, 61, 3, 8:
        walk.answer(total)
    assert walk.status == "Hit points 69 (maximum 61), Life Points 3 of 8"


@pytest.mark.parametrize("modules", [[], ["errata"]])
def test_in_forge_a_regained_hit_point_leads_on_to_waking(modules):
    walk = flowrun.load("forge-dying", modules, "Dying 3").walk({"con_mod": 0})
    assert "only if something has stabilised you" in walk.text
    walk.answer(1)
    if modules:
        walk.answer(4)  # The errata roll for hours as well.
    assert "above 0 hit points" in walk.status
    for _ in range(4):
        walk.answer()
    assert walk.status == "Awake"
    for answer in 1, "n", 1, "n", "n", 1, "":
        walk.answer(answer)
    assert walk.passage == "Dying 1, Other"


def test_a_step_that_is_interrupted_leaves_nothing_behind(monkeypatch):
    flow = flow_of(':: Start\n<<set $n to def $n ? $n + 1 : 0>><<if $n lt 30>><<goto "Start">><</if>>')
    with monkeypatch.context() as patch:
        patch.setattr(Machine, "_wait", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            flow.walk()
    assert flow.walk().values == {"n": 30}
