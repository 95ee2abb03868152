"""A member of a record, given from outside, holds wherever a setting does."""

import pytest
from support import flow_of

from flowrun import FlowError
from flowrun.engine.record import read_record, write_record
from flowrun.saves.character import Character

FIGHT = """
    :: StoryInit
    <<set $pc to {str: 1, gear: {ac: 12}}>><<set $bonus to $pc.str * 2>>
    :: Start
    Bonus $bonus. [[Train]]
    :: Train
    <<set $pc.str += 1>>[[Rest]]
    :: Rest [end]
"""
TRAINED = {"pc": {"str": 4, "gear": {"ac": 15}}, "bonus": 6}


@pytest.fixture
def walk():
    walk = flow_of(FIGHT).walk({"$pc.str": "3", "pc.gear.ac": 15})
    walk.answer(1)
    return walk


def test_play_starts_from_it_and_can_change_it(walk):
    assert walk.values == TRAINED


def test_a_recorded_walk_keeps_it(walk):
    replayed, problem = flow_of(FIGHT).replay(read_record(write_record(walk), "one.walk"))
    assert (replayed.values, problem) == (TRAINED, None)


@pytest.mark.parametrize("edit", ["", "\n    The end."])
def test_a_save_keeps_it_through_an_edit_and_a_restart(walk, edit):
    character = Character.restored(flow_of(FIGHT + edit).walk(), [Character(walk).saved()])
    assert character.walk.values == TRAINED
    character.restart()
    assert character.walk.text == "Bonus 6. Train"


def test_it_cannot_be_given_once_play_has_begun():
    with pytest.raises(FlowError, match=r"already past the point where pc\.str is set"):
        flow_of(FIGHT).walk().add_settings({"pc.str": 3})


def test_paper_has_it_filled_in():
    dot = " ".join(flow_of(FIGHT).render("dot", settings={"pc.str": 3}).decode().split())
    assert "Str of PC: 3" in dot
    assert "Set PC to str 3" in dot


@pytest.mark.parametrize(("name", "value", "error"), [("pc.st", 3, r'mean "pc\.str"'), ("pc.str", "x", "whole number")])
def test_a_wrong_name_or_value_is_refused(name, value, error):
    with pytest.raises(FlowError, match=error):
        flow_of(FIGHT).walk({name: value})
