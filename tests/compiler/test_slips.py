"""Slips that a newcomer makes, which are refused as the flow is loaded."""

import pytest
from support import flow_of

from flowrun import FlowError, load


def flow(text):
    return flow_of(f':: Start [end]\n<<ask "$n" 1 7 "N">>{text}')


@pytest.mark.parametrize(
    ("dice", "cause"),
    [
        ("2d6>=7", "2d6>=7 always comes to the same, since no face meets its test. A test such as"),
        ("2d6<=8", "every face meets"),
        ("($n)d6>6+1", "no face meets"),
        ("2d6r1>=2", "every face meets"),
        ("2d6r<1", "rerolls nothing"),
        ("$nd6>=5", r"Write \(\$n\)d6\."),
    ],
)
def test_dice_that_cannot_be_meant(dice, cause):
    with pytest.raises(FlowError, match=cause):
        flow(f'<<roll "$x" "{dice}" "X">>').odds({"n": 3})


@pytest.mark.parametrize("dice", ["2d6>=6", "2d6>=$n", "2d$n>=30", "4dF=1", "2d6ro<2"])
def test_a_test_that_some_faces_could_meet_is_sound(dice):
    assert flow(f'<<roll "$x" "{dice}" "X">>$x').check().verdict == "clean"


PICK = '<<pick "$q" "Quality" "Green" "Veteran">><<yesno "$led" "Led?">>'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<<if $q is "green">>a<</if>>', r'test.twee:2: .*\$q is never "green". Did you mean "Green"\?'),
        ('<<set $m to "Elite" != $q ? 1 : 0>>', 'It is "Green" or "Veteran"'),
        ('<<switch $q>><<case "Green" "Vetran">>a<</switch>>', 'Did you mean "Veteran"'),
        ('<<if $led is "yes">>a<</if>>', "is true or false"),
        ("<<if $led is 1>>a<</if>>", "is true or false"),
    ],
)
def test_an_answer_is_compared_with_what_it_can_never_be(text, cause):
    with pytest.raises(FlowError, match=cause):
        flow(PICK + text).odds({"n": 3, "q": "Green", "led": True})


@pytest.mark.parametrize(
    "text",
    [
        '<<if $n is 1>><<set $q to "Routed">><</if>><<if $q is "Routed">>a<</if>>',
        '<<set $q to $q + $n>><<if $q is "Green1">>a<</if>>',
        '<<if $led == 1 and $q isnot "">>a<</if>>',
    ],
)
def test_an_answer_may_be_changed_afterwards(text):
    assert flow(PICK + text).check().verdict == "clean"


def test_a_module_may_take_an_option_away(tmp_path):
    (tmp_path / "a.twee").write_text(
        ':: Start [end]\n<<include "Ask">><<if $q is "b">>x<</if>>\n:: Ask\n<<pick "$q" "Q" "a" "b">>'
    )
    (tmp_path / "few.twee").write_text(':: Ask\n<<pick "$q" "Q" "a">>')
    assert load(tmp_path / "a.twee", [tmp_path / "few.twee"]).odds()[0].outcomes == {"Start": 1}


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('<<table $n + $n "$x">>\n|1+|a|\n<</table>>', "backquotes: `$n + $n`."),
        ('<<ask "$x" 0 $n * 2 "A + B">>', "backquotes: `$n * 2`."),
        ("<<table $n>>\n|d7|Result|\n|1+|a|\n<</table>>", "start it with !, as in |!d7|."),
        ("<<table $n>>\n|Roll|Result|\n|1+|a|\n<</table>>", "If it is the headings, write |!Roll|."),
        ('<<roll "$x" "$nd6" "X">>$x', "write ($n)d6."),
    ],
)
def test_the_advice_names_the_cause(text, advice):
    [finding] = flow(text).check().findings
    assert advice in finding.message
