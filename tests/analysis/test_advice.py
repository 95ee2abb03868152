"""What findings and refusals say, where a first try at some rules goes wrong."""

import pytest
from support import flow_of, run

from flowrun import FlowError

ROLL = ':: Start [end]\n<<ask "$mod" -2 2 "Modifier">><<roll "$r" "2d6" "Roll">>'
CHASE = """
    :: Start
    <<set $lead to 2>>[[Run]]
    :: Run
    <<roll "$r" "1d3" "Roll">><<set $lead += $r * 2 - 3>>
    <<if $lead gte 4>>[[Escaped]]<<elseif $lead lte 0>>[[Caught]]<<else>>[[Run]]<</if>>
    :: Escaped [end]
    :: Caught [end]
"""


def messages(twee, **options):
    return [finding.message for finding in flow_of(twee).check(**options).findings]


def table(key, *rows):
    return f"<<table {key}>>\n" + "".join(f"|{row}|x|\n" for row in rows) + "<</table>>"


@pytest.mark.parametrize(
    ("text", "gaps"),
    [
        (table("`$r + $mod`", "2-8", "10-12"), "No row of this table fits 1 or less, 9, or 13 or more."),
        # The dice alone never go below 2 or above 12.
        (table("$r", "2-4", "8", "10-12"), "No row of this table fits 5 to 7 or 9."),
        (table("`$r / 2`", "1", "2", "4+"), "No row of this table fits 3, among others."),
        ('<<pick "$k" "Kind" "a" "b" "c">>' + table("$k", "B"), 'No row of this table fits "a" or "c".'),
        (
            "<<table $r $mod>>\n|!R|!0|!1+|\n|3+|x|y|\n<</table>>",
            "No column of this table fits -1 or less. No row of this table fits 2 or less.",
        ),
        ("<<oneof>><<when $r lt 7>>a<<when 7 lt $r>>b<</oneof>>", "No rule of this <<oneof>> applies to 7."),
        ("<<oneof>><<when $r lt 7>>a<<when $mod lt 0 and $r gt 6>>b<</oneof>>", "No rule of this <<oneof>> applies."),
    ],
)
def test_a_gap_names_every_value_that_play_brings_to_it(text, gaps):
    assert messages(ROLL + text) == [f"{gaps} Widen one, or add another."]


def test_a_witness_works_out_the_key():
    [gap] = flow_of(ROLL + table("`$r + $mod`", "13 or less")).check().findings
    assert gap.witness.words == "Modifier 2, Roll 12, giving 14"


@pytest.mark.parametrize(
    ("read", "written", "warned"),
    [
        ("$stress", "$stres", True),
        ("$stress", "$sterss", True),
        ("$hit_points", "$hitPoints", True),
        ("$hp", "$HP", True),
        ("$total", "_total", True),
        ("$stress", "$pushes", False),
        ("$hp", "$xp", False),
        ("$damage1", "$damage2", False),
        ("$score_a", "$score_b", False),
    ],
)
def test_a_variable_that_is_never_read(read, written, warned):
    story = f":: Start [end]\n<<set {read} to 1>><<set {written} to {read} + 1>>"
    assert messages(story) == [f"{written} is set, but never read. Did you mean {read}?"] * warned
    assert "never read" not in "".join(messages(story.replace(" [end]", "")))


def test_one_slip_is_one_finding_that_names_it():
    assert messages(CHASE.replace("2>>[[Run]]", "2>>[[run]]")) == ['There is no passage "run". Did you mean "Run"?']
    [message] = messages(CHASE.replace("Caught [end]", "Caught [End]"))
    assert "Its tag [End] does not make it an ending" in message


def test_a_counter_that_steps_over_its_test():
    message = messages(CHASE.replace("gte 4", "is 4"), max_steps=3000)[0]
    assert "$lead seems to run on without limit" in message
    assert "step over <<if $lead is 4>>, on line 5" in message


def test_a_counter_that_runs_down_from_far_is_not_said_to_have_no_limit():
    twee = ':: Start\n<<set $hp to 5000>><<goto "Hit">>\n:: Hit\n<<roll "$d" "1d4" "Damage">><<set $hp -= $d>><<if $hp lte 0>>[[Out]]<<else>>[[Hit]]<</if>>\n:: Out [end]\nOut.'
    message = messages(twee, max_steps=3000)[0]
    assert ("$hp takes" in message, "without limit" in message) == (True, False)


def test_a_variable_that_play_sets_is_no_input():
    with pytest.raises(FlowError, match=r"test.twee:2: .* to a passage named StoryInit"):
        flow_of(CHASE).odds({"lead": 3})


def test_best_play_takes_any_letter_case_and_says_no_more_than_can_happen():
    flow = flow_of("""
        :: Start
        <<roll "$hits" "2d2>=2" "Hits">>[[Keep]] [[Gamble]]
        :: Keep
        <<if $hits gt 0>>[[Won]]<<else>>[[Lost]]<</if>>
        :: Gamble
        <<if random(1) is 0>>[[Won]]<<else>>[[Lost]]<</if>>
        :: Won [end]
        :: Lost [end]
    """)
    assert flow.odds(best="won")[0].strategy.rules == ["At Start: Gamble when Hits is 0; otherwise Keep."]


def test_odds_and_export_point_out_what_check_would_find(tmp_path):
    (path := tmp_path / "a.twee").write_text(":: Start [end]\n<<set $stress to 0>><<set $stres to $stress + 1>>")
    assert f"{path}:2: $stres is set, but never read" in run("odds", path).stderr
    path.write_text(":: Start\n\n[[Nowhere]]")
    result = run("export", path, "-o", tmp_path / "a.dot")
    assert (result.returncode, f'{path}:3: There is no passage "Nowhere".' in result.stderr) == (0, True)
