import re

import pytest
from support import BUNDLED, flow_of, found

import flowrun
from flowrun import bundled
from flowrun.engine.record import read_record

FORGE = bundled.flows()["forge-dying"].read_text(encoding="utf-8")


def codes(twee):
    return sorted((finding.code, finding.at.passage) for finding in flow_of(twee).check().findings)


def replays(flow, finding):
    walk, problem = flow.replay(read_record(finding.witness.walk, "witness.walk"))
    return problem is None and walk.prompt.code == finding.code and walk.path == finding.witness.path


@pytest.mark.parametrize(
    ("name", "modules"),
    [*((name, []) for name in BUNDLED), ("forge-dying", ["degrees-of-success"]), ("forge-dying", ["errata", "audit"])],
)
def test_the_bundled_flows_are_clean(name, modules):
    assert flowrun.load(name, modules).check().verdict == "clean"


def test_the_audit_of_million_hit_points_finds_the_boundary():
    flow = flowrun.load("million-hit-points", ["audit"])
    (finding,) = flow.check().findings
    values = finding.witness.values
    assert (finding.code, values["hp"]) == ("overlap", -(values["con"] + values["level"]))
    assert "Constitution 3, Level 1, Hit points now -4" in finding.witness.words
    assert replays(flow, finding)


def test_the_audit_of_forge_finds_a_stable_character_with_no_recovery():
    flow = flowrun.load("forge-dying", ["audit"])
    (finding,) = flow.check().findings
    assert (finding.code, finding.witness.values["stable"], "hours" in finding.witness.values) == (
        "assertion",
        True,
        False,
    )
    assert replays(flow, finding)


def test_damage_to_forge_gives_the_right_findings():
    deleted = re.sub(r":: Dying 3, Damage .*\n.*\n", "", FORGE)
    assert codes(deleted) == [("broken-link", "Dying 3")]
    assert codes(FORGE.replace("[[Yes->Instant Death Next]]", "")) == [("unreachable", "Instant Death Next")]
    assert codes(FORGE.replace("[[Next turn->Dying 3]]", "", 1)) == [("dead-end", "Dying 1, Critical Failure")]
    island = FORGE + "\n:: A\n[[B]]\n:: B\n[[A]]"
    assert codes(island) == [("unreachable", "A"), ("unreachable", "B")]
    assert codes(island.replace("[[Yes->Instant Death Next]]", "[[Yes->Instant Death Next]][[A]]")) == [("trap", "A")]


def test_one_run_reports_every_kind():
    twee = ":: Start\n[[Ned]] [[Stop]] [[Loop]] [[End]]\n:: End [end]\n:: Stop\n:: Loop\n[[Loop]]\n:: Lost [end]\n:: Lost [end]"
    report = flow_of(twee).check()
    assert {finding.code for finding in report.findings} == {
        "broken-link",
        "dead-end",
        "trap",
        "unreachable",
        "duplicate-passage",
    }
    assert 'Did you mean "End"' in report.findings[0].message


def test_a_story_with_no_endings_gets_notes():
    for twee in ":: Start\n[[A]]\n:: A", ":: Start\n[[Start]]":
        assert [finding.severity for finding in flow_of(twee).check().findings] == ["note"]


def test_an_included_passage_is_no_dead_end_and_lends_its_links():
    assert codes(':: Start\n<<include "Text">><<include "Menu">>\n:: Text\nHi\n:: Menu\n[[End]]\n:: End [end]') == []


def test_a_trap_that_holds_for_one_value_of_a_remembered_input():
    (finding,) = (
        flow_of("""
        :: Start
        <<ask "$n" 1 9 "N" once>>[[Hall]]
        :: Hall
        [[Door]]
        :: Door
        <<ask "$n" 1 9 "N" once>><<if $n is 6>>[[Hall]]<<else>>[[End]]<</if>>
        :: End [end]
    """)
        .check()
        .findings
    )
    assert (finding.code, finding.witness.values) == ("trap", {"n": 6})


def test_a_remembered_input_cannot_change_between_its_questions():
    twee = """
        :: Start
        <<ask "$n" 1 9 "N" once>><<if $n lt 5>>[[Low]]<<else>>[[End]]<</if>>
        :: Low
        <<ask "$n" 1 9 "N" once>><<assert $n lt 5>>[[End]]
        :: End [end]
    """
    assert codes(twee) == []


def test_a_witness_is_a_shortest_play():
    twee = ":: Start\n[[A]] [[B]]\n:: A\n[[B]]\n:: B [end]\n<<assert false>>"
    assert flow_of(twee).check().findings[0].witness.path == ["Start", "B"]


def test_true_and_one_are_different_states():
    twee = ":: Start\n[[a->B][$x to true]] [[b->B][$x to 1]]\n:: B\n[[C]]\n:: C [end]\n<<assert $x is true>>"
    assert codes(twee) == [("assertion", "C")]


def test_a_number_that_doubles_overflows_though_nothing_tests_it():
    assert codes(":: StoryInit\n<<set $n to 1>>\n:: Start [end]\n<<set $n *= 2>>[[Start]]") == [("arithmetic", "Start")]


def test_a_counter_that_is_only_printed_does_not_blow_up_the_search():
    assert codes(":: StoryInit\n<<set $n to 0>>\n:: Start [end]\n<<set $n += 1>>Turn $n [[Start]]") == []


def test_a_search_that_meets_its_limit_names_the_variable_and_keeps_its_findings():
    flow = flow_of("""
        :: StoryInit
        <<set $gold to 0>>
        :: Start [end]
        <<set $gold += 1>><<if $gold lt 900>>[[Start]]<</if>> [[Bad]]
        :: Bad [end]
        <<assert $gold isnot 3>>
    """)
    report = flow.check(max_steps=100)
    assert [finding.code for finding in report.findings] == ["incomplete", "assertion"]
    assert "$gold" in report.findings[0].message
    assert not report.complete
    assert found(flow) == [("assertion", 6)]


def test_no_recursion_limit_is_hit_on_a_long_chain():
    chain = "".join(f":: {number}\n[[{number + 1}]]\n" for number in range(20_000))
    twee = f':: Start\n<<ask "$n" 1 2 "N">>[[0]]\n{chain}:: 20000 [end]\n<<assert $n is 1>>'
    assert len(flow_of(twee).check().findings[0].witness.path) == 20_002


@pytest.mark.parametrize(
    ("twee", "expected"),
    [
        (':: Start\n[[A]] [[End]]\n:: A\n<<goto "B">>\n:: B\n[[A]]', ["trap"]),
        (':: Start\n[[A]] [[B]] [[End]]\n:: A\n<<goto "B">>\n:: B\n<<goto "A">>', ["endless"]),
        (
            ':: Start\n<<ask "$n" 1 99 "N">><<goto "A">>\n:: A\n<<if $n gt 98>>[[End]]<<else>><<goto "A">><</if>>',
            ["endless"],
        ),
        (
            ':: Start\n<<roll "$r" "1d3" "R">>[[End]]<<oneof>><<when $r gte 1>><<when $r is 1>><<when $r is 2>><</oneof>>',
            ["overlap"],
        ),
        (':: Start\n<<pick "$x" "X" 1 "none">><<= 10 - $x>>[[End]]', ["arithmetic"]),
        (':: Start\n<<ask "$x" 0 10000 "X">><<= $x * 1000000 * 1000000>>[[End]]', ["arithmetic"]),
        (
            ":: StoryInit\n<<set $a to 1>>\n:: Start\n<<set $b to $a * 2>><<set $a to $b>>[[Start]] [[End]]",
            ["arithmetic"],
        ),
        (
            ":: StoryInit\n<<set $k to false>>\n:: Start\n[[A]] <<if $k>>Key.<</if>>\n:: A\n<<set $k to true>>[[Strat]] [[End]]",
            ["broken-link"],
        ),
        (':: Start\n<<pick "$k" "K" "A" "B">><<include $k>>[[End]]\n:: A\n:: B', []),
        (':: Start\n<<roll "$r" "1d6" "R">><<goto `$r gt 6 ? "A" : "End"`>>\n:: A [end]', ["dead-branch"]),
        (
            ':: Start\n[[End]]<<ask "$a" 0 1 "A">><<if $a>><<set $n to 6>><</if>><<if not $a>>x<<elseif random(1, $n) gt 3>>y<</if>>',
            [],
        ),
        (":: Start\n<<usual>>[[End]] [[Start]]<</usual>>", ["overlap"]),
        (":: Start\n[[End]] [[Other]", ["syntax"]),
        (":: Start\n[[End]]\n:: StoryCaption\n$typo", ["unset-variable"]),
    ],
    ids=range(14),
)
def test_one_fault_is_one_finding(twee, expected):
    assert [code for code, _ in codes(f"{twee}\n:: End [end]")] == expected


def test_a_flow_of_plain_links_gets_witnesses():
    (finding,) = flow_of(":: Start\n[[A]] [[End]]\n:: A\n:: End [end]").check().findings
    assert finding.witness.path == ["Start", "A"]


def test_long_loops_of_jumps_and_tangled_includes_count_toward_the_limit():
    counting = (
        ':: Start\n<<ask "$n" 1 5000 "N">><<goto "A">>\n:: A [end]\n<<set $n++>><<if $n gt 0>><<goto "A">><</if>>'
    )
    assert {code for code, _ in found(flow_of(counting), max_steps=10_000)} == {"endless", "incomplete"}
    parts = "".join(
        f':: I{n}\n<<set $v{n} to 1>><<if $x>><<include "I{n + 1}">>$v{n}<<else>><<include "I{n + 1}">><</if>>\n'
        for n in range(30)
    )
    assert codes(f':: Start [end]\n<<set $x to random(1)>><<include "I0">>\n{parts}:: I30') == []


def test_a_witness_names_its_modules_though_the_map_was_drawn_first():
    flow = flowrun.load("forge-dying", ["audit"])
    flow.render("svg", "map")
    assert replays(flowrun.load("forge-dying"), flow.check().findings[0])


def test_a_variable_that_is_both_a_label_and_the_test_of_a_usual_link_is_tried_in_full():
    flow = flow_of(
        ':: Start\n<<ask "$n" 0 1 "N">><<usual $n>>[[$n->End]]<</usual>><<usual>>[[End]]<</usual>>\n:: End [end]'
    )
    assert [finding.code for finding in flow.check().findings] == ["overlap"]
