"""Saved characters: nothing is lost, and the past is never judged again."""

import json
import subprocess
from pathlib import Path
from random import Random

import pytest
from edits import CHAIN, CHECK, EDITS, HARDER, PARTY, RELEASED, SRD, TALLY
from support import BUNDLED, FLOWRUN, flow_of, run, wander

import flowrun
from flowrun import FlowError
from flowrun.saves.character import Character
from flowrun.saves.format import packed, read_save, save_text, unpacked
from flowrun.terminal.saves import Shelf, save_of

THREE_SAVES = "\n\n11\n\n\n5\n\n\n4\n\n"


def reopened(character, flow):
    text = save_text(save_of(flow, "Mira", [*character.earlier, character.saved()]))
    return Character.restored(flow.walk(), read_save(text, "mira.json")["walks"])


def waits_for(walk):
    return walk.choices or walk.prompt.question.prompt


def words(character):
    return [entry["words"] for entry in character.log]


@pytest.mark.parametrize("edit", EDITS)
def test_after_an_edit_a_character_goes_on_from_its_state(edit):
    twee, typed, change, status, waiting, obstacle = EDITS[edit]
    before, edited = Character(flow_of(twee).walk()), flow_of(twee.replace(*change))
    for answer in typed:
        before.walk.answer(answer)
    after = reopened(before, edited)
    for character in after, reopened(after, edited):
        assert (character.status, waits_for(character.walk), character.log) == (status, waiting, before.log)
    assert (obstacle in after.notices[-1], len(after.notices)) == (True, 1 + bool(obstacle))
    after.walk.answer("1")
    assert reopened(after, edited).walk.values == after.walk.values
    after.undo()
    assert after.status == status


def test_a_verdict_that_is_kept_leads_on_with_its_roll():
    character = Character(flow_of(CHECK).walk())
    character.walk.answer("11")
    walk = reopened(character, flow_of(CHECK.replace("$dc to 10", "$dc to 13"))).walk
    walk.answer("1")
    assert walk.text == "With 11. Start"


def test_a_step_taken_again_starts_from_the_values_that_it_began_with():
    character = Character(flow_of(PARTY).walk())
    character.walk.answer("2")
    character = reopened(character, flow_of(PARTY.replace("-= _damage", "-= 2 * _damage")))
    for answer in "1", "1":
        character.walk.answer(answer)
    assert character.status == "5.5 3 9"


def test_values_that_json_lacks_come_back():
    walk = flow_of(':: Start\n<<set $v to [0 / 0, 1 / 0, [][1], null, 0.5, true, {"#": 1, "##a": {}}]>>').walk()
    value = walk.state.values["v"]
    assert repr(unpacked(json.loads(json.dumps(packed(value), allow_nan=False)))) == repr(value)


def test_a_higher_dc_does_not_kill_in_hindsight(write):
    run("play", write(SRD), input=THREE_SAVES)
    result = run("play", write(HARDER), "--resume", input="l\nu\n\n11\n")
    assert "What has happened stands" in result.stderr
    assert "nothing to undo since the flow changed" in result.stderr
    for shown in "successes 1, failures 2", "Death save (1d20): 11", "11 against DC 13: a failure":
        assert shown in result.stdout


def test_a_restart_and_an_ending_with_a_way_on_are_kept(write):
    camp = write(":: StoryInit\n<<set $xp to 0>>\n:: StoryCaption\nXP $xp\n:: Start\n[[Fight->Rest][$xp++]]\n:: Rest [end]\n[[Start]]")  # fmt: skip
    run("play", camp, "--as", "Mira", input="1\n" * 5)
    run("play", camp, "--as", "Mira", input="1\nr\n")
    assert run("saves", camp).stdout.splitlines() == ["Mira    XP 0 (Start)", "Mira-1  XP 3 (Rest)"]
    assert "[XP 1]" in run("play", camp, "--as", "mira", "--resume", input="u\n").stdout


def test_characters_are_renamed_moved_revived_and_removed(write):
    path = write(TALLY)
    run("play", path, "--as", "Mira", input="1\nr\n2\n")
    run("saves", path, "--as", "mira", "--rename", "Tobin")
    run("saves", path, "--as", "Tobin", "--export", "t.json")
    assert '"Tobin-1"' in run("saves", path, "--import", "t.json").stderr
    assert "already a character" in run("saves", path, "--as", "Tobin-1", "--rename", "tobin").stderr
    assert "Critical hit" in run("saves", path, "--as", "Tobin").stdout
    run("saves", path, "--as", "Tobin-1", "--walk", "1")
    assert "not this character" in run("saves", path, "--as", "Tobin", "--export", path).stderr
    assert "another flow" in run("saves", "forge-dying", "--import", "t.json").stderr
    run("saves", path, "--as", "Tobin", "--remove")
    assert run("saves", path).stdout == "Tobin-1  F 2 (Tally)\n"


def test_a_resumed_walk_can_jump(write):
    run("play", write(TALLY), input="1\n")
    assert "[F 3]" in run("play", write(TALLY), "--resume", "--from", "Start", input="2\n").stdout
    assert "no test could replay" in run("play", write(TALLY), "--resume", "--record", "a.walk").stderr


@pytest.mark.parametrize("command", [["play", "--resume", "--record"], ["odds", "--compare", "m.twee", "--chart"]])
@pytest.mark.parametrize("target", ["m.twee", "other.twee"])
def test_no_flow_or_module_is_written_over(write, command, target):
    path, text = write(CHAIN), ":: Three [end]\nOther."
    write(text, "m.twee"), write(text, "other.twee")
    run("play", path, "--with", "m.twee", input="1\n")
    result = run(command[0], path, *command[1:], target, input="1\n")
    assert (result.returncode, "another name" in result.stderr, Path(target).read_text()) == (2, True, text)


def test_saves_in_format_1_open_whole():
    for old in RELEASED:
        shelf = Shelf(flowrun.load(old["flow"]), None)
        shelf.folder.mkdir(parents=True, exist_ok=True)
        shelf.path_of("mira", ".walk").write_text(old["terminal"], encoding="utf-8")
        save = shelf.read("mira")
        character = Character.restored(shelf.flow.varied(save["modules"]).walk(), save["walks"])
        assert (character.walk.passage, character.notices[1:]) == (old["passage"], []), old
        assert character.walk.values.items() >= old["values"].items()
        assert [each for each in words(character) if each in old["log"]] == old["log"]


def test_a_save_in_format_1_of_rules_that_are_gone_is_not_judged_again(write):
    shelf = Shelf(flowrun.load(write(HARDER)), None)
    shelf.folder.mkdir(parents=True)
    moves = (
        "choose No -> Dying\nchoose Nothing: make a death save -> Death save\nroll save = 11\nchoose a success -> Tally"
    )
    shelf.path_of("unnamed", ".walk").write_text(f"flowrun walk 1\nedition 0\n{moves}\n")
    result = run("play", shelf.flow.path, "--resume", input="l\n")
    assert ("holds only its steps" in result.stderr, "save: 11" in result.stdout) == (True, True)


def test_a_save_with_any_part_missing_or_of_the_wrong_kind_is_refused_or_opens():
    flow = flow_of(PARTY)
    character = Character(flow.walk())
    character.walk.answer("2")
    text = save_text(save_of(flow, "Mira", [reopened(character, flow_of(PARTY + " ")).saved(), character.saved()]))

    def holders(data):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield data, key
            yield from holders(item) if isinstance(item, dict | list) else ()

    refused = 0
    for index in range(len(list(holders(json.loads(text))))):
        for junk in None, "x", 7, [[]], {"#": []}:
            holder, key = list(holders(data := json.loads(text)))[index]
            holder[key] = junk
            try:
                Character.restored(flow.walk(), read_save(json.dumps(data), "mira.json")["walks"]).saved()
            except FlowError:
                refused += 1
    assert refused > 100


@pytest.mark.parametrize("name", BUNDLED)
def test_random_moves_reloads_restarts_and_edits_lose_no_step(name):
    text, random = flowrun.load(name).path.read_text(encoding="utf-8"), Random(name)
    flows = [flow_of(text), flow_of(text.replace(" gte ", " gte 1 + ").replace(" lt ", " lt 1 + "))]
    flow, left = flows[0], []
    character = Character(flow.walk())
    for _ in range(120):
        log, values, action = character.log, character.walk.values, random.random()
        if action < 0.6 and list(wander(character.walk, random, 1)):
            assert character.log[: len(log)] == log != character.log
        elif action < 0.65:
            left += [log] * bool(log)
            character.restart()
        else:
            flow = random.choice(flows)
            character = reopened(character, flow)
            assert (character.log, character.walk.values | values) == (log, character.walk.values)
        assert [walk["log"] for walk in character.earlier] == left


def test_piped_answers_are_all_saved_before_play_waits_for_more(write):
    path = write(":: StoryInit\n<<set $n to 0>>\n:: StoryCaption\nRound $n\n:: Start\n<<set $n++>>[[Start]]")
    with subprocess.Popen([*FLOWRUN, "play", path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as play:
        play.stdin.write("1\n" * 50)
        play.stdin.flush()
        next(line for line in play.stdout if "Round 51" in line)
        play.kill()
    assert "Round 51" in run("saves", path).stdout


def test_the_log_gives_results_and_says_nothing_twice():
    log = run("play", "forge-dying", "--set", "con_mod=0", input="\n" * 7 + "6\n\nl\n").stdout
    assert "  Flat check (1d20): 6\n  9  Flat check: failure → Dying 2, not stable, DC 10\n" in log


def test_the_log_puts_no_colon_after_a_question_mark():
    character = Character(flow_of(':: Start\n<<yesno "$a" "Advantage?">><<ask "$b" 1 2 "Bonus">>').walk())
    for answer in "y", "2":
        character.walk.answer(answer)
    assert words(character) == ["Advantage? Yes", "Bonus: 2"]


def test_a_passage_that_has_changed_in_place_resumes_only_as_it_stands(write):
    path = write(':: Start\nYou see a <<linkreplace "box">>ring<</linkreplace>>. [[Start]]')
    run("play", path, input="1\n")
    shown = run("play", path, "--resume", input="q\n").stdout
    assert (shown.count("You see"), "You see a ring." in shown) == (1, True)


def save_with(name, value):
    """With that JSON for one of its values."""
    flow = flow_of(":: Start\n<<set $a to 1>>[[A]]\n:: A\n<<= visited() + $a / 3>> [[A]]")
    save = save_of(flow, "Mira", [Character(flow.walk()).saved()])
    save["walks"][0]["state"]["values"][name] = "here"
    return save_text(save).replace('"here"', value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("#visits", "3"),
        ("#visits", '{"A": "x"}'),
        ("#history", "3"),
        ("#previous", "[]"),
        ("#given", "[[1]]"),
        ("a", "[" * 600 + "]" * 600),
    ],
    ids=range(6),
)
def test_a_value_that_no_play_could_have_saved_is_damage(name, value):
    with pytest.raises(FlowError, match=rf'not a saved character: its "({name}|A)" is'):
        read_save(save_with(name, value), "mira.json")


@pytest.mark.parametrize(
    ("digits", "number"), [("2.0", 2), ("1" + "0" * 20, 1e20), ("9" * 5000, float("inf"))], ids=range(3)
)
def test_a_number_in_a_save_is_read_as_the_page_reads_it(digits, number):
    read = read_save(save_with("a", digits), "mira.json")["walks"][0]["state"]["values"]["a"]
    assert (type(read), read) == (type(number), number)
