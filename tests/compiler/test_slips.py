"""Slips that a newcomer makes, which are refused as the flow is loaded."""

import pytest
from support import flow_of

from flowrun import FlowError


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
