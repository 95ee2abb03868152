"""flowrun at a real terminal, and its saves."""

import os
import signal
from contextlib import closing
from io import StringIO
from pathlib import Path
from time import sleep

import pexpect
import pytest
from edits import CHAIN
from support import FLOWRUN, heed_ctrl_c, run

import flowrun
from flowrun.terminal.saves import Shelf


def terminal(*arguments, **variables):
    options = {"encoding": "utf-8", "timeout": 60, "env": os.environ | {"TERM": "xterm", **variables}}
    return closing(pexpect.spawn(FLOWRUN[0], [*FLOWRUN[1:], *map(str, arguments)], preexec_fn=heed_ctrl_c, **options))


def converse(child, *turns):
    for keys, reply in turns:
        child.send(keys)
        child.expect_exact(reply)


def status_of(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


def saves():
    return sorted(path.name for path in Path("state").rglob("*.json"))


def test_forge_to_death_with_one_key_for_each_choice():
    with terminal("play", "forge-dying") as child:
        converse(
            child, ("", "At 0 hit points"), ("1", "twice"), ("2", "turn order"), ("1", "nonlethal"), ("2", "critical")
        )
        converse(
            child, ("1", "Dying 2"), ("1", "first that is true"), ("4", "Constitution modifier"), ("11\r", "-5 to 10")
        )
        converse(
            child,
            ("29\x7f\r", "DC 8"),
            ("o", "Odds from here"),
            ("1\r", "1 against DC 8"),
            ("", "You are dead"),
            ("\r", ""),
        )
        assert status_of(child) == 0


def test_forge_to_recovery_with_undo_log_and_restart():
    with terminal("play", "forge-dying", "--set", "con_mod=0", NO_COLOR="1") as child:
        child.logfile_read = screen = StringIO()
        converse(
            child,
            ("", "> "),
            ("\r" * 7, "Flat check"),
            ("3\r", "failure"),
            ("u", "Flat check"),
            ("20\r", "critical success"),
        )
        converse(
            child, ("", "You wake"), ("l", "Flat check (1d20): 20"), ("n", "Source"), ("r", "Start here"), ("q", "")
        )
        assert status_of(child) == 0
    assert "\x1b" not in screen.getvalue()


def test_the_odds_from_here_ask_for_what_they_need():
    with terminal("play", "forge-dying") as child:
        converse(child, ("", "> "), ("o", "For the odds: Constitution modifier"), ("0\r", "11.45%"), ("\x03", ""))
        assert status_of(child) == 2


def test_a_killed_walk_resumes(write):
    path = write(CHAIN)
    with terminal("play", path, "--as", "Mira") as child:
        converse(child, ("", "> "), ("1", "Two"), ("1", "Three"))
        child.kill(signal.SIGKILL)
    assert 'ended at "Two"' in run("play", path, "--resume", "--as", "mira").stderr
    assert '"mira"' in run("play", path, "--resume").stderr


def test_a_resumed_walk_keeps_its_modules_and_settings():
    run("play", "forge-dying", "--with", "degrees-of-success", "--set", "con_mod=5", input="\n\n")
    assert "15 against DC 5: critical success" in run("play", "forge-dying", "--resume", input="\n" * 5 + "15\n").stdout


def test_a_new_walk_sets_an_unfinished_one_aside(write):
    path = write(CHAIN)
    run("play", path, input="1\n1\n")
    assert '--as "unnamed-1"' in run("play", path, input="1\n1\n1\n").stderr
    assert 'ended at "Two"' in run("play", path, "--resume", "--as", "unnamed-1").stderr
    run("play", path, input="1\n")
    assert saves() == ["unnamed-1.json", "unnamed.json"]


@pytest.mark.parametrize("damage", [b"", b"\xff\xfe", b'{"version": 2, "wa'])
def test_a_damaged_save_is_reported_and_kept(write, damage):
    path = write(CHAIN)
    run("play", path, input="1\n")
    (save,) = Path("state").rglob("*.json")
    save.write_bytes(damage)
    result = run("play", path, "--resume")
    assert (result.returncode, "damaged" in result.stderr) == (2, True)
    run("play", path, input="1\n")
    assert save.with_name("unnamed-1.json").read_bytes() == damage


def test_play_goes_on_where_it_cannot_save(write):
    write("in the way", "state")
    result = run("play", write(CHAIN), input="1\n1\n1\n")
    assert (result.returncode, result.stderr.count("not being saved")) == (0, 1)


def test_watch_checks_again_on_save(write):
    path = write(CHAIN)
    with terminal("check", path, "--watch") as child:
        child.expect("(?s)clean.*Watching")
        write(CHAIN + "[[Nowhere]]", "draft").replace(path)
        child.expect("(?s)broken-link.*Watching")
        child.sendintr()
        assert status_of(child) == 1


def test_a_save_outlasts_a_new_title_and_a_setting_that_no_longer_fits(write):
    asking = CHAIN.replace("[[Three]]", '<<ask "$n" 1 9 "N">>[[Three]]')
    run("play", write(asking), "--set", "n=9", input="1\n")
    said = run("play", write(f":: StoryTitle\nNew\n{asking.replace('1 9', '1 8')}"), "--resume").stderr
    assert ("setting is dropped" in said, 'ended at "One"' in said) == (True, True)


def test_a_walk_with_no_steps_does_not_replace_a_record(write):
    kept = write("precious", "kept.walk")
    run("play", write(CHAIN), "--record", kept)
    assert kept.read_text() == "precious"


def log_of(flow, name="unnamed"):
    return [entry["words"] for entry in Shelf(flowrun.load(flow), None).read(name)["walks"][-1]["log"]]


def type_slowly(child, keys, gap):
    for key in keys:
        child.send(key)
        sleep(gap)


@pytest.mark.parametrize(("before", "gap"), [("", 0), ("\r", 0), ("\r", 0.6)])
def test_a_roll_typed_early_takes_no_choice(before, gap):
    with terminal("play", "srd-death-saves") as child:
        converse(child, ("", "> "), (before, "a number, then Enter" * len(before)))
        type_slowly(child, "15\r", gap)
        converse(child, ("", '"15" is not an answer'), ("\r" * (2 - len(before)), "Enter to roll"), ("q", "Saved."))
    assert log_of("srd-death-saves") == ["No", "Nothing: make a death save"]


@pytest.mark.parametrize("gap", [0, 0.6])
def test_a_key_and_then_enter_is_one_step(gap):
    with terminal("play", "srd-death-saves") as child:
        child.expect("> ")
        type_slowly(child, "2\r3\ru\r4\rq", gap)
        assert status_of(child) == 0
    assert log_of("srd-death-saves") == ["No", "Nothing: make a death save"]


def test_a_second_enter_is_a_step(write):
    with terminal("play", path := write(CHAIN)) as child:
        converse(child, ("", "> "), ("1", "> "), ("\r", "took no step"), ("\r", "Three"), ("q", "Saved."))
    assert log_of(path) == ["One", "Two"]


def test_yes_and_no_answer_choices_of_those_names():
    with terminal("play", "forge-dying") as child:
        converse(child, ("", "> "), ("\r", "twice"), ("n", "turn order"), ("y\r", "Give 1, or press Enter"))
        converse(child, ("\r", "nonlethal"), ("notes\r", "Source"), ("no\r", "critical"), ("Y", "Dying 2"))
        converse(child, ("yq", "Saved. To go on: flowrun play forge-dying --resume"))
    assert log_of("forge-dying")[1:] == ["No", "Continue", "No", "Yes"]


def test_coming_back_offers_the_saved_character_and_renames_nobody(write):
    run("play", path := write(CHAIN), "--as", "Fay", input="1\n")
    with terminal("play", path, "--as", "fay") as child:
        converse(child, ("", "Go on with Fay?"), ("15\r", "> "), ("\r", "Two"), ("1", "Three"), ("q", "--as Fay"))
    assert log_of(path, "Fay") == ["One", "Two"]
    with terminal("play", path, "--as", "Fay") as child:
        converse(child, ("", "Go on with Fay?"), ("n", "u goes back"), ("1", "Two"), ("q", "Saved."))
    assert saves() == ["fay.json"]
    assert [len(walk["log"]) for walk in Shelf(flowrun.load(path), None).read("Fay")["walks"]] == [2, 1]


def test_a_new_walk_under_other_rules_says_first_where_the_old_one_goes():
    run("play", "forge-dying", "--as", "Fay", input="\n")
    with terminal("play", "forge-dying", "--as", "Fay", "--with", "errata") as child:
        converse(child, ("", 'keep that one as "Fay-1"'), ("2\r", "Start"), ("\r", "twice"), ("q", "Saved."))
    assert [line.split()[0] for line in run("saves", "forge-dying").stdout.splitlines()] == ["Fay", "Fay-1"]


def test_a_finished_walk_is_kept(write):
    run("play", path := write(CHAIN), input="1\n1\n1\n")
    with terminal("play", path) as child:
        converse(child, ("", "u goes back"), ("1", "Two"), ("u", "One"), ("u", "The end."))
    run("play", path, "--as", "Bo", input="1\n1\n1\n")
    assert '--as "Bo-1"' in run("play", path, "--as", "Bo", input="1\n").stderr


def test_a_restart_offers_the_last_answer_again():
    run("play", "forge-dying", input="\n" * 7 + "3\nr\n")
    assert "(-5 to 10; Enter for 3)" in run("play", "forge-dying", "--resume", input="\n" * 7).stdout
    assert "DC 7" in run("play", "forge-dying", "--resume", input="\n").stdout


def test_a_message_is_wrapped_between_words():
    with terminal("play", "forge") as child:
        lines = child.read().splitlines()
    assert (max(map(len, lines)) <= 80, '"forge-dying"' in lines[-1]) == (True, True)


def test_with_no_flow_play_lists_flows_and_saves_lists_characters():
    listing = run("play")
    assert (listing.returncode, "srd-death-saves" in listing.stdout) == (2, True)
    run("play", "srd-death-saves", "--as", "Bo", input="1\n")
    assert run("saves").stdout == "srd-death-saves\n  Bo  Dead (the end)\n"
