import json
import os
import re
import signal
import subprocess
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import AWKWARD_NAMES, BUNDLED, FLOWRUN, awkward_twee, run

SMALL = ":: Start\nChoose.\n[[Left]] [[Right]]\n:: Left [end]\nGone left.\n:: Right\n[[Start]]\n"


def test_list_has_a_line_for_each_flow_with_its_modules():
    lines = run("list").stdout.splitlines()
    assert [line.split()[0] for line in lines] == BUNDLED
    assert "degrees-of-success" in lines[0]


@pytest.mark.parametrize("command", ["list", "play", "check", "odds", "export", "test", "site", "new", "preview"])
def test_help_has_an_example(command):
    assert f"Example:\n    flowrun {command}" in run(command, "--help").stdout


def test_completion_knows_the_bundled_flows():
    asking = {"_FLOWRUN_COMPLETE": "complete_bash", "COMP_WORDS": "flowrun play for", "COMP_CWORD": "2"}
    assert run(env=os.environ | asking).stdout.split() == ["forge-dying"]


@pytest.mark.parametrize(
    ("answers", "status", "said"),
    [
        ("1\n", 0, ""),
        ("\ufeff2\r\n\r\n 1 \r\n", 0, ""),
        ("9\nleft\n1\n", 0, "Give a number from 1 to 2"),
        ("2\nundo\nrestart\n1", 0, ""),
        ("quit\n", 0, ""),
        ("2\n", 2, 'input ended at "Right"'),
        ("", 2, 'input ended at "Start"'),
    ],
)
def test_piped_play(write, answers, status, said):
    result = run("play", write(SMALL), input=answers)
    assert (result.returncode, said in result.stderr, "\x1b" in result.stdout) == (status, True, False)
    assert ("Gone left." in result.stdout) == ("1" in answers)


@pytest.mark.parametrize(
    ("arguments", "answers", "shown"),
    [
        (
            "forge-dying --set con_mod=1",
            "\n" * 7 + "7\n\n\n\n1\n\n",
            ["7 against DC 9: failure", "Dying 2, not stable, DC 9", "You are dead"],
        ),
        ("forge-dying --set con_mod=1", "\n" * 7 + "9\n\n3\n\n1\n", ["Dying 1, stable, DC 9", "You wake"]),
        (
            "million-hit-points",
            "\n4\n3\n1\n5\n12\n1\n10\n8\n1\n1\n20\n",
            ["unharmed", "wounded", "You are stable", "You are dead"],
        ),
        ("life-points", "\n9\n9\n1\n\n9\n8\n0\n12\n\n", ["You are alive", "You are dead"]),
        (
            "negative-hit-points",
            "levelled\n-1\n1\n3\n14\n9\n\n1\n9\n",
            ["You are conscious", "You are unconscious", "You are dead"],
        ),
        ("negative-hit-points", "1\n0\n", ["your scores are whole"]),
        ("srd-death-saves", "\n2\n1\n\n", ["You are stable", "You wake"]),
        ("srd-death-saves", "1\n", ["You are dead"]),
    ],
)
def test_the_bundled_flows_play_to_each_outcome(arguments, answers, shown):
    result = run("play", *arguments.split(), input=answers)
    assert (result.returncode, result.stderr) == (0, "")
    assert [words for words in shown if words not in result.stdout] == []


def test_a_fault_in_play_is_reported_with_its_line(write):
    result = run("play", write(":: Start [end]\n\n<<assert 1 is 2>>"))
    assert (result.returncode, "flow.twee:3: " in result.stderr) == (1, True)


def test_awkward_text_stays_text_at_the_terminal(write):
    path = write(awkward_twee())
    for number, name in enumerate(AWKWARD_NAMES, 1):
        assert f"Text {name.replace(chr(27), '␛')}" in run("play", path, input=f"{number}\n").stdout
    assert "\x1b" not in run("check", write(":: Start\n[[a\x1b]0;x\x07]]")).stdout


def test_check_as_text_and_as_json(write):
    path = write(SMALL + "[[Lft]]")
    text, data = run("check", path, "srd-death-saves"), run("check", path, "--json")
    assert (text.returncode, data.returncode) == (1, 1)
    assert text.stdout.startswith(f'{path}:8: error broken-link: There is no passage "Lft". Did you mean "Left"?')
    (report,) = json.loads(data.stdout)["flows"]
    assert (report["name"], report["passages"], report["links"], report["complete"]) == ("flow", 3, 4, True)
    assert [(each["code"], each["line"], each["passage"]) for each in report["findings"]] == [
        ("broken-link", 8, "Right")
    ]


def test_strict_fails_on_warnings_and_one_unreadable_flow_does_not_hide_the_rest(write):
    path = write(SMALL + "<<script>>go()<</script>>")
    assert (run("check", path).returncode, run("check", path, "--strict").returncode) == (0, 1)
    result = run("check", "missing.twee", path)
    assert (result.returncode, "3 passages" in result.stdout) == (2, True)


def test_a_witness_is_saved_and_replayed():
    assert run("check", "forge-dying", "--with", "audit", "--witnesses", "seen").returncode == 1
    assert "1 walk, 0 failed" in run("test", "forge-dying", "seen").stdout
    assert run("test", "forge-dying", "--with", "errata", "seen").returncode == 1


def test_a_recorded_walk_passes_until_the_flow_changes(write):
    path = write(SMALL)
    run("play", path, "--record", "left.walk", input="1\n")
    passed = run("test", path, "left.walk")
    assert (passed.returncode, "2 of 3 passages" in passed.stdout, "1 of 3 links" in passed.stdout) == (0, True, True)
    failed = run("test", write(SMALL.replace("[[Left]]", "[[Left->Right]]")), "left.walk")
    assert (failed.returncode, "left.walk:" in failed.stdout) == (1, True)


def test_odds_as_json_csv_and_chart():
    arguments = "odds", "forge-dying", "--set", "con_mod=-3..0"
    rows = json.loads(run(*arguments, "--json", "--compare", "degrees-of-success", "--chart", "odds.svg").stdout)[
        "rows"
    ]
    assert (rows[3]["inputs"], rows[3]["outcomes"]["dead"]) == ({"con_mod": 0}, "229/2000")
    assert rows[0]["compare"]["difference"]["dead"] == "1/25"
    assert "27.90%" in "".join(ElementTree.parse("odds.svg").getroot().itertext())
    lines = run(*arguments, "--csv").stdout.splitlines()
    assert (lines[0], lines[4].rpartition(",")[0]) == ("con_mod,dead,awake,stable,rolls", "0,0.1145,0.05,0.8355")
    assert "11.45%" in run(*arguments).stdout
    assert "+4.00" in run(*arguments, "--compare", "degrees-of-success").stdout


def test_new_checks_clean_and_never_overwrites():
    assert run("new", "mön rule").returncode == 0
    assert run("check", "mön rule.twee", "--strict").stdout.endswith("clean\n")
    assert run("new", "mön rule").returncode == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("play forge-dieing", 'Did you mean "forge-dying"'),
        ("play missing/flow.twee", "no flow, file or folder"),
        ("play forge-dying --with erata", 'Did you mean "errata"'),
        ("play forge-dying --from Dyng", "no passage"),
        ("play forge-dying --set con=1", "con_mod"),
        ("play forge-dying --set con_mod", "NAME=VALUE"),
        ("play forge-dying --resume", "No walk"),
        ("play flow.twee --record flow.twee", "own files"),
        ("odds forge-dying --set con_mod=4..1", "1..4"),
        ("odds forge-dying --set con_mod=0..999999999", "limit"),
        ("export flow.twee -o flow.twee", "own files"),
        ("export flow.twee -o nowhere/a.html", "no folder"),
        ("export flow.twee -o a.docx", "--format"),
        ("export flow.twee -o -", "--format"),
        ("export flow.twee -o a.pdf --layout crds", '"cards"'),
        ("export flow.twee -o a.svg --layout book", "pdf only"),
        ("site flow.twee -o flow.twee", "Cannot"),
        ("test flow.twee", "no walks"),
    ],
)
def test_what_cannot_run_says_why_and_writes_nothing(write, arguments, message):
    path = write(SMALL)
    result = run(*arguments.split())
    assert (result.returncode, result.stdout, message in result.stderr) == (2, "", True), result.stderr
    assert (list(Path().iterdir()), path.read_text()) == ([Path("flow.twee")], SMALL)


def test_a_closed_pipe_and_an_interrupt_end_cleanly():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    for arguments in "export forge-dying -o - --format html", "play forge-dying", "list":
        with subprocess.Popen([*FLOWRUN, *arguments.split()], **pipes) as process:
            process.stdout.close()
            assert (process.stderr.read(), process.wait()) == (b"", 2)
    hearing = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A test run in the background ignores it.
    with subprocess.Popen([*FLOWRUN, "play", "forge-dying"], preexec_fn=hearing, **pipes) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (2, b"flowrun: Interrupted.")


@pytest.mark.parametrize(
    "setting",
    [
        {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"},
        {"PYTHONIOENCODING": "cp437"},
        {"PYTHONIOENCODING": "cp1252"},
        {"COLUMNS": "20"},
    ],
)
def test_old_encodings_and_narrow_terminals(setting):
    for arguments in "play forge-dying --set con_mod=0", "odds forge-dying --set con_mod=0..2", "check forge-dying":
        answers = b"\n" * 7 + b"20\n\n"
        result = subprocess.run(
            [*FLOWRUN, *arguments.split()], input=answers, capture_output=True, env=os.environ | setting
        )
        assert (result.returncode, re.sub(rb"(?m)^Working: .*\n", b"", result.stderr)) == (0, b"")


def test_an_odds_chart_is_not_written_under_another_formats_name():
    result = run("odds", "srd-death-saves", "--chart", "odds.PNG")
    assert (result.returncode, "odds.svg" in result.stderr, list(Path().glob("odds.*"))) == (2, True, [])


def test_bars_make_room_for_spans_of_odds(write):
    twee = """:: Start
<<ask "$n" 1 6 "Need">>[[Jump]] [[Climb]]
:: Jump
<<if random(1, 7) gte $n>><<goto "Over">><<else>><<goto "Down">><</if>>
:: Climb
<<if random(1, 9) gte $n>><<goto "Over">><<else>><<goto "Down">><</if>>
:: Over [end]
:: Down [end]"""
    drawn = [line for line in run("odds", write(twee), "--set", "n=2..4").stdout.splitlines()[2:] if "█" in line]
    assert [line.split()[0] for line in drawn] == ["2", "3", "4"]


def test_a_line_of_bars_is_headed_by_its_range_though_one_bar_holds_it_all(write):
    twee = ':: Start [end]\n<<ask "$n" 1 2 "N">><<set $x to random(1, 1000) gt 1 ? 50 : random(1, 30)>>'
    assert "median  1 to 50" in run("odds", write(twee), "--of", "x", "--set", "n=1,2").stdout


def test_export_says_in_one_line_that_a_check_has_warnings(write):
    slips = write("flowchart\nA{Hit?} -->|Yes| B{Hurt?} -->|Yes| b", "slips.mmd")
    said = run("export", slips, "-o", "slips.dot")
    assert (said.returncode, said.stderr) == (
        0,
        f"{slips}:2: warning one-way-question, and 2 more. Run flowrun check before you publish.\n",
    )
    assert run("export", write("flowchart\nA --> B --> Z\nB -->|Again| A", "loop.mmd"), "-o", "loop.dot").stderr == ""
