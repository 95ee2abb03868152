from collections import Counter
from itertools import product
from random import Random

import pytest

from flowrun import FlowError
from flowrun.program.dice import parse_dice, weights


@pytest.mark.parametrize(
    ("text", "sides", "total"),
    [
        ("2d4+9", [4, 4], lambda a, b: a + b + 9),
        ("d%", [100], lambda a: a),
        ("2d20kl1", [20, 20], min),
        ("2D20 KH", [20, 20], max),
        ("4d6k3", [6] * 4, lambda *faces: sum(faces) - min(faces)),
        ("1d8 - 3d4kl2 - 1", [8, 4, 4, 4], lambda a, *faces: a - sum(faces) + max(faces) - 1),
    ],
)
def test_weights_and_rolls_match_every_way_that_the_dice_can_fall(text, sides, total):
    ways = Counter(total(*faces) for faces in product(*(range(1, count + 1) for count in sides)))
    dice, random = parse_dice(text), Random(1)
    assert dict(zip(dice.totals, weights(dice), strict=True)) == ways
    rolls = [dice.roll(random) for _ in range(4000)]
    mean = sum(value * count for value, count in ways.items()) / ways.total()
    assert set(rolls) <= set(ways)
    assert sum(rolls) / len(rolls) == pytest.approx(mean, abs=len(ways) / 50)


@pytest.mark.parametrize("text", ["", "d", "1d0", "2d6k3", "1d6+", "1d6*2", "101d6", "1d1001", "100d100k3", "٣d6"])
def test_bad_dice_are_refused(text):
    with pytest.raises(FlowError):
        parse_dice(text)
