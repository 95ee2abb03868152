"""flowrun at a real terminal, and its saves."""

import os
import signal
from contextlib import closing
from io import StringIO
from pathlib import Path

import pexpect
import pytest
from edits import CHAIN
from support import FLOWRUN, run


def terminal(*arguments, **variables):
    environment = os.environ | {"TERM": "xterm", **variables}
    return closing(
        pexpect.spawn(FLOWRUN[0], [*FLOWRUN[1:], *map(str, arguments)], encoding="utf-8", timeout=60, env=environment)
    )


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
