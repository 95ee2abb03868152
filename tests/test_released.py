"""Files as version 0.1.0 wrote them."""

import shutil

import pytest
from edits import OPENS, STORIES
from support import ROOT, flow_of, run

import flowrun
from flowrun import bundled
from flowrun.saves.character import Character
from flowrun.story.script import macro_script
from flowrun.terminal.saves import Shelf


@pytest.mark.parametrize("name", ["starter", "exported"])
def test_a_flow_with_the_old_script_inside_checks_clean_and_is_exported_with_the_new(name):
    flow = flowrun.load(ROOT / f"tests/released/{name}.twee")
    assert "function readDice(text)" in flow.story.script
    assert flow.check().verdict == "clean"
    flow.export("again.twee")
    assert flowrun.load("again.twee").story.script == macro_script()


def test_walks_of_a_bundled_flow_hold_to_the_edition_that_they_were_made_on():
    result = run("test", "life-points", ROOT / "tests/released/life-points")
    assert (result.returncode, result.stdout.count("pass ")) == (0, 5)
    assert "pass  dying, on edition 0.1.0" in result.stdout


def test_an_edition_excuses_no_walk_in_format_2_and_none_of_another_flow(write):
    old = (ROOT / "tests/released/life-points/dying.walk").read_text(encoding="utf-8")
    assert flowrun.load("life-points").replay(write(old.replace("walk 1", "walk 2"), "new.walk"))[1]
    shutil.copytree(bundled.FLOWS, "mine")
    assert flowrun.load("mine/life-points.twee").replay(write(old, "old.walk"))[1]


@pytest.mark.parametrize("old", [each for each in STORIES if "walk" in each], ids=lambda old: old["name"])
def test_a_walk_and_a_save_of_a_story_open_as_far_as_the_story_goes(write, old):
    flow, (passage, values, missing) = flowrun.load(write(old["twee"])), OPENS[old["name"]]
    walk, problem = flow.replay(write(old["walk"], "old.walk"))
    assert (walk.passage, walk.values.items() >= values.items(), bool(problem)) == (passage, True, bool(missing))
    assert not problem or f'Cannot choose "{missing}"' in problem.message
    assert not problem or "every link that it was unsure of" in problem.message

    shelf = Shelf(flow, None)
    shelf.folder.mkdir(parents=True)
    shelf.path_of("mira", ".walk").write_text(old["terminal"], encoding="utf-8")
    save = shelf.read("mira")
    character = Character.restored(flow.varied(start=save["start"]).walk(), save["walks"])
    assert (character.walk.passage, character.walk.values.items() >= values.items()) == (passage, True)
    assert any(f'next step, "{missing}"' in each for each in character.notices) == bool(missing)
    assert [each["log"][-1]["words"] for each in character.earlier] == ["Out"] * bool(missing)


def test_a_walk_in_format_1_is_not_excused_a_question_that_was_always_asked(write):
    flow = flow_of(':: Start\n<<ask "$hp" 1 9 "Hit points">>[[Out]]\n:: Out')
    assert "waits for hp" in flow.replay(write("flowrun walk 1\nchoose Out", "old.walk"))[1].message


def test_the_search_for_what_a_walk_leaves_out_has_an_end(write):
    flow = flow_of(":: Start\n<<for _i to 0; _i lt 50; _i++>><<set $n to random(1, 9)>><</for>>[[Out]]\n:: Out")
    assert 'which offers "Out"' in flow.replay(write("flowrun walk 1\nchoose In", "old.walk"))[1].message
