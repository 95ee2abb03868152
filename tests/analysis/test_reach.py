"""Checks of flows that are large, that are too large, and that hold logic which flowrun cannot run."""

import os
import sys

import pytest
from support import flow_of, run

from flowrun.analysis.coverage import Coverage
from flowrun.engine.record import read_record

FLAGS = range(25)
UNSET = ":: StoryInit\n" + "".join(f"<<set $f{n} to false>>" for n in FLAGS)
END = "\n:: End [end]"


def replays(flow, finding):
    walk, problem = flow.replay(read_record(finding.witness.walk, "witness"))
    return problem is None and walk.path == finding.witness.path


def only_finding(twee):
    flow = flow_of(twee + END)
    report = flow.check()
    (finding,) = report.findings
    assert report.complete
    assert replays(flow, finding)
    return finding


def test_a_gap_among_seven_inputs():
    asks = "".join(f'<<ask "${name}" 1 60 "{name}">>' for name in "abcdefg")
    left, right = "$a + $b * 2 + Math.floor($c / 3)", "$d + $e + Math.max($f, $g) + 150"
    finding = only_finding(
        f":: Start\n{asks}<<oneof>><<when {left} lt {right}>>[[End]]<<when {left} gt {right}>>[[End]]<</oneof>>"
    )
    a, b, c, d, e, f, g = map(finding.witness.values.get, "abcdefg")
    assert (finding.code, a + b * 2 + c // 3) == ("gap", d + e + max(f, g) + 150)


def test_a_fault_that_takes_every_flag():
    rooms = "".join(f"\n:: R{n}\n<<if $f{n}>>Again.<</if>><<set $f{n} to true>>[[Start]]" for n in FLAGS)
    everything, ways = " and ".join(f"$f{n}" for n in FLAGS), "".join(f"[[R{n}]]" for n in FLAGS)
    finding = only_finding(f"{UNSET}\n:: Start\n<<assert not ({everything})>>{ways}[[End]]{rooms}")
    assert len(finding.witness.path) == 2 * len(FLAGS) + 1


def test_a_score_over_many_flags():
    rooms = "".join(f"\n:: R{n}\n[[yes->R{n + 1}][$f{n} to true]] [[no->R{n + 1}]]" for n in FLAGS)
    score = "<<set $score to 0>>" + "".join(f"<<if $f{n}>><<set $score++>><</if>>" for n in FLAGS)
    finding = only_finding(f"{UNSET}\n:: Start\n[[R0]]{rooms}\n:: R25\n{score}<<if $score isnot 24>>[[End]]<</if>>")
    assert (finding.code, finding.witness.values["score"]) == ("dead-end", 24)


def test_a_trap_deep_in_a_large_fight():
    finding = only_finding("""
:: Start
<<ask "$a" 1 200 "A">><<ask "$b" 1 200 "B">><<goto "Fight">>
:: Fight
<<roll "_d" "1d6" "D">><<if $a + $b isnot 333>><<set $a -= _d>><</if>><<if $a lte 0>>[[End]]<<else>>[[Fight]]<</if>>""")
    assert (finding.code, finding.witness.values["a"] + finding.witness.values["b"]) == ("trap", 333)


@pytest.mark.parametrize(
    ("rule", "least"),
    [
        ("$n lt 40", 40),
        ("$n - $d lt 40", 41),
        ("Math.floor(Math.max($n, 3) / 4) isnot 9", 36),
        ("$n + ($d - 9) lt 30", 37),
        ("$half lte 20 or $d is 1", 42),
    ],
)
def test_a_count_that_has_no_end_is_followed_as_far_as_it_matters(rule, least, stepping):
    grow = "<<set $d to random(1, 2)>><<set $n += $d>><<set $half to Math.floor($n / 2)>>[[Test]] [[Start]]"
    finding = only_finding(f":: StoryInit\n<<set $n to 0>>\n:: Start\n{grow}\n:: Test\n<<assert {rule}>>[[End]]")
    assert least <= finding.witness.values["n"] <= least + 1


@pytest.mark.parametrize(("fall", "codes"), [('<<goto "Pit">>', ["trap"]), ("[[Pit]] [[End]]", [])])
def test_going_back_is_no_way_out_if_it_jumps_forward_again(fall, codes, stepping):
    twee = f":: Start\n[[End]] [[Fall]]\n:: Fall\n{fall}\n:: Pit\n<<back>>{END}"
    assert [finding.code for finding in flow_of(twee).check().findings] == codes


def test_a_loop_of_jumps_through_an_ending_is_endless(stepping):
    twee = ':: Start\n<<ask "$n" 1 3 "N">><<goto "A">>\n:: A [end]\n<<set $n++>><<if $n gt 0>><<goto "A">><</if>>'
    assert [finding.code for finding in flow_of(twee).check().findings] == ["endless"]


@pytest.mark.parametrize("rolls", [50, 51])
def test_check_and_play_agree_on_too_many_hidden_rolls(rolls, stepping, monkeypatch):
    monkeypatch.setattr("flowrun.limits.JUMPS", 50)
    loop = f'<<set $i += random(1, 1)>><<if $i lt {rolls}>><<goto "Start">><<else>>[[End]]<</if>>'
    flow = flow_of(f":: StoryInit\n<<set $i to 0>>\n:: Start\n{loop}{END}")
    fault = getattr(flow.walk().prompt, "code", None)
    assert [finding.code for finding in flow.check().findings] == [fault] * (rolls == 51)


def test_past_its_limit_a_check_walks_on_and_names_the_cause(write):
    words = "".join(f'<<pick "$w{n}" "W" "a" "b">>' for n in range(20))
    tests = " or ".join(f'$w{n} is "a"' for n in range(20))
    path = write(f":: Start\n{words}<<assert {tests}>>[[End]]{END}")
    result = run("check", path, "--max-steps", 3000)
    assert "too many combinations of $w0 (2 values), $w1 (2 values)" in result.stdout
    assert "error assertion" in result.stdout

    result = run("check", write(f":: Start\n{words}<<assert {tests} or true>>[[End]]{END}"), "--max-steps", 3000)
    assert (result.returncode, "error" in result.stdout, "came to 2 of 2 passages" in result.stdout) == (1, False, True)


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("<<if $k>>[[End]]<</if>>", [("dead-end", "error")]),
        ("<<if $t>>[[End]]<</if>>", [("dead-end", "warning")]),
        ("<<if $t>>[[End]]<<else>>[[Away->End]]<</if>>", []),
        ("<<if $t and $k>>[[End]]<</if>>", [("dead-end", "error")]),
        ("<<if $t>>[[End]]<</if>> [[Next]]", [("dead-end", "error")]),
        ("<<if $t>>[[Next]]<</if>> [[End]]", [("dead-end", "warning")]),
        ("<<if $t>>[[Next]]<<else>>[[Anyway->Next]]<</if>>", [("dead-end", "error")]),
        ('<<if $t>><<goto "End">><</if>> [[Next]]', [("dead-end", "warning")]),
        ("<<if $t>><<set $k to 1>><</if>> [[Next]]", [("dead-end", "warning")]),
        ("<<set $k to 1>><<if $t>><<set $k to 2>><</if>> [[Next]]", []),
        ("<<if $k>>[[End]]<<else>>[[Again->Here]]<</if>>", [("trap", "error")]),
    ],
)
def test_a_fault_is_an_error_if_it_is_certain_whatever_is_unknown(start, expected, stepping):
    rest = "\n:: Next\n<<if $k>>[[End]]<</if>>" * ("Next" in start)
    flow = flow_of(
        f":: Start\n<<set $t to Date.now() % 2>><<set $k to random(1)>>[[Here]]\n:: Here\n{start}{rest}{END}"
    )
    report = flow.check()
    findings = [finding for finding in report.findings if finding.code != "unsupported"]
    assert ([(finding.code, finding.severity) for finding in findings], report.complete) == (expected, False)
    assert all(replays(flow, finding) for finding in findings if finding.witness or finding.severity == "error")


@pytest.mark.parametrize(("test", "severity"), [("$t", "warning"), ("$t and $k", "error"), ("$t or $k", "warning")])
def test_an_assertion_about_what_is_unknown_may_fail(test, severity):
    twee = f":: Start\n<<set $t to Date.now() % 2>><<set $k to random(1)>><<assert {test}>>[[End]]{END}"
    assert [each.severity for each in flow_of(twee).check().findings if each.code == "assertion"] == [severity]


@pytest.mark.parametrize(
    ("test", "moves"),
    [
        ('not $bag.includesAll("a", "b", "c")', 3),
        ("$bag.length lt 7", 7),
        ('$bag.count("b") isnot 4 or $bag.includes("a")', 4),
    ],
)
def test_an_inventory_can_grow_without_end_and_in_any_order(test, moves, stepping):
    takes = "".join(f'<<link "{item}" "Start">><<run $bag.push("{item}")>><</link>>' for item in "abc")
    finding = only_finding(f":: StoryInit\n<<set $bag to []>>\n:: Start\n$bag <<assert {test}>>{takes}[[End]]")
    assert len(finding.witness.values["bag"]) == moves


@pytest.mark.parametrize(
    "test",
    [
        '<<assert $bag[0] isnot "b">>',
        '<<assert $bag.join("") isnot "ba">>',
        '<<set _same to $bag>><<assert _same.last() isnot "a">>',
        '<<assert $bag + "" isnot "b,a">>',
    ],
)
def test_the_order_of_a_list_is_kept_where_it_matters(test):
    takes = "".join(f'<<link "{item}" "Start">><<run $bag.pushUnique("{item}")>><</link>>' for item in "ab")
    start = f":: Start\n<<if $bag.length is 2>>{test}<</if>>{takes}[[End]]"
    assert only_finding(f":: StoryInit\n<<set $bag to []>>\n{start}").witness.values["bag"] == ["b", "a"]


@pytest.mark.parametrize(
    ("odd", "code", "roll"), [("|80|x|", "gap", 79), ("|79-81|x|", "overlap", 81), ("|79-80, 3|x|", "overlap", 3)]
)
def test_one_slip_in_a_long_table(odd, code, roll, stepping):
    rows = "\n".join(odd if low == 79 else f"|{low}-{low + 1}|x|" for low in range(1, 200, 2))
    finding = only_finding(f':: Start\n<<ask "$r" 1 200 "R">><<table $r>>\n{rows}\n<</table>>[[End]]')
    assert (finding.code, finding.witness.values["r"]) == (code, roll)


def test_each_value_takes_its_own_row_of_a_long_table():
    rows = "\n".join(f"|{3 * n}-{3 * n + 1}|{n}|" for n in range(1, 50))
    table = f'<<table $r "$n">>\n|1 or less|0|\n{rows}\n|150+|50|\n|else|-1|\n<</table>>'
    rule = "$r gte 150 ? 50 : $r lte 1 ? 0 : $r % 3 is 2 ? -1 : Math.floor($r / 3)"
    report = flow_of(f':: Start\n<<ask "$r" -5 160 "R">>{table}<<assert $n is ({rule})>>[[End]]{END}').check()
    assert (report.findings, report.complete) == ([], True)


def test_coverage_tells_apart_two_links_on_one_line():
    flow = flow_of(f":: Start\n[[End]] [[End]]{END}")
    walk, coverage = flow.walk(), Coverage(flow.program)
    walk.answer(2)
    coverage.add(walk)
    assert (len(coverage.links), [way.at.column for way in coverage.missed_links]) == (2, [1])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to this cap")
def test_a_search_in_bulk_runs_where_memory_is_capped(write):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    asks = "".join(f'<<ask "${name}" 1 100 "{name}">>' for name in "abc")
    path = write(f":: Start [end]\n{asks}<<if $a + $b gt $c>>More<</if>>")
    unset = {name: value for name, value in os.environ.items() if name != "OXIDD_STACK_SIZE"}
    assert run("check", path, preexec_fn=cap, env=unset).stdout.endswith("clean\n")
