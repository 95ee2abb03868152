from fractions import Fraction
from itertools import product
from math import comb
from random import Random

import icepool
import pytest
from icepool import Die, Pool, d

from flowrun import FlowError
from flowrun.program.dice import parse_dice, weights

FUDGE = Die([-1, 0, 1])
D66 = 10 * d(6) + d(6)


def exploding(die, worth=lambda face: face):
    """Cut off after the first throw by which the chance of nothing but top faces is under 1e-18."""
    top = die.max_outcome()
    depth = next(depth for depth in range(999) if die.probability(top) ** (depth + 1) < Fraction(1, 10**18))
    chain = die.map(worth)
    for _ in range(depth):
        chain = die.map({face: worth(face) + (chain if face == top else 0) for face in die})
    return chain


def hits(test):
    return lambda face: int(test(face))


TOTALS = {
    "7": lambda: Die([7]),
    "d20": lambda: d(20),
    "0d6": lambda: Die([0]),
    "2d4+9": lambda: 2 @ d(4) + 9,
    "d%": lambda: d(100),
    "3 D6": lambda: 3 @ d(6),
    "(3)d(2*3)": lambda: 3 @ d(6),
    "1d20+-2": lambda: d(20) - 2,
    "1d20--2": lambda: d(20) + 2,
    "1d4+2*-1": lambda: d(4) - 2,
    "2d20kl1": lambda: d(20).lowest(2),
    "2D20 KH": lambda: d(20).highest(2),
    "2d20kh-1": lambda: d(20).highest(2) - 1,
    "4d6k3": lambda: d(6).highest(4, 3),
    "3d6k0": lambda: Die([0]),
    "1d8 − 3d4kl2 - 1": lambda: d(8) - d(4).lowest(3, 2) - 1,
    "4d6dl1": lambda: d(6).highest(4, 3),
    "4d6dh1": lambda: d(6).lowest(4, 3),
    "30d10kh12": lambda: d(10).highest(30, 12),
    "16d100": lambda: 16 @ d(100),
    "20d100-20d50*2": lambda: 20 @ d(100) - (20 @ d(50)) * 2,
    "1d6!": lambda: d(6).explode(depth=23),
    "3d2!": lambda: 3 @ exploding(d(2)),
    "2dF!": lambda: 2 @ exploding(FUDGE),
    "1d6ro1!": lambda: exploding(d(6).reroll([1], depth=1)),
    "1d4!ro4": lambda: exploding(d(4).reroll([4], depth=1)),
    "1d4!r2": lambda: exploding(Die([1, 3, 4])),
    "2d6!kh1": lambda: exploding(d(6)).highest(2),
    "4d10!kh2": lambda: exploding(d(10)).highest(4, 2),
    "6d10>=8": lambda: 6 @ d(10).map(hits(lambda face: face >= 8)),
    "6d10cs≥8": lambda: 6 @ d(10).map(hits(lambda face: face >= 8)),
    "6d10>8+1": lambda: 6 @ d(10).map(hits(lambda face: face > 8)) + 1,
    "5d6<3": lambda: 5 @ d(6).map(hits(lambda face: face < 3)),
    "5d6<=3": lambda: 5 @ d(6).map(hits(lambda face: face <= 3)),
    "5d6=3": lambda: 5 @ d(6).map(hits(lambda face: face == 3)),
    "3d6>=7": lambda: Die([0]),
    "4dF>-1": lambda: 4 @ FUDGE.map(hits(lambda face: face > -1)),
    "30d6>=5": lambda: 30 @ d(6).map(hits(lambda face: face >= 5)),
    "6d10!>=8": lambda: 6 @ exploding(d(10), hits(lambda face: face >= 8)),
    "4d6kh3=4": lambda: d(6).pool(4).highest(3).expand().map(lambda faces: faces.count(4), star=False),
    "2d6ro<=2": lambda: 2 @ d(6).reroll([1, 2], depth=1),
    "2d6r1": lambda: 2 @ d(6).reroll([1], depth="inf"),
    "3d6r3": lambda: 3 @ d(6).reroll([3], depth="inf"),
    "4d6r1dl1": lambda: d(6).reroll([1], depth="inf").highest(4, 3),
    "4d6dl1ro1": lambda: d(6).reroll([1], depth=1).highest(4, 3),
    "4dF": lambda: 4 @ FUDGE,
    "d66": lambda: D66,
    "1d66": lambda: D66,
    "2d66kl1": lambda: D66.lowest(2),
    "d666": lambda: 100 * d(6) + D66,
    "1d(66)": lambda: d(66),
    "{1d8!,1d6!}kh1": lambda: icepool.highest(exploding(d(8)), exploding(d(6))),
    "{2d6,1d12}kl1": lambda: icepool.lowest(2 @ d(6), d(12)),
    "{1d6-3,1}kh1": lambda: icepool.highest(d(6) - 3, Die([1])),
    "{d8,d6*2,d10+4,d4}kh2": lambda: Pool([d(8), d(6) * 2, d(10) + 4, d(4)]).highest(2).sum(),
    "{d4*5,d4*3,d2*7}dh1": lambda: Pool([d(4) * 5, d(4) * 3, d(2) * 7]).lowest(2).sum(),
    "(2d6+6)*5": lambda: (2 @ d(6) + 6) * 5,
    "3d6x10+1d4×-3": lambda: (3 @ d(6)) * 10 - d(4) * 3,
    "(1d4-2)*1d6": lambda: (d(4) - 2) * d(6),
    "1d6*0": lambda: Die([0]),
}
FACES = {
    "5d6": lambda: d(6).pool(5),
    "0d6": lambda: d(6).pool(0),
    "12d6": lambda: d(6).pool(12),
    "4d6dl1": lambda: d(6).pool(4).highest(3),
    "5d4kl2": lambda: d(4).pool(5).lowest(2),
    "3d6ro1": lambda: d(6).reroll([1], depth=1).pool(3),
    "4dF": lambda: FUDGE.pool(4),
    "2d10!": lambda: exploding(d(10)).pool(2),
}


def chances(dice):
    ways = weights(dice)
    every = sum(ways)
    return [(result, Fraction(count, every)) for result, count in zip(dice.results, ways, strict=True)]


def chances_in(die):
    return list(zip(die.outcomes(), die.probabilities(), strict=True))


@pytest.mark.parametrize("text", TOTALS)
def test_totals_are_as_icepool_has_them(text):
    dice, expected = parse_dice(text), TOTALS[text]()
    assert chances(dice) == chances_in(expected)
    assert (dice.lowest, dice.highest) == (expected.min_outcome(), expected.max_outcome())
    assert [total for total in range(dice.lowest - 2, dice.highest + 3) if dice.allows(total)] == list(expected)
    assert dice.exact == ("!" not in text)
    random = Random(1)
    rolls = [dice.roll(random) for _ in range(600)]
    assert set(rolls) <= set(expected)
    assert abs(sum(rolls) / 600 - expected.mean()) <= 4 * float(expected.variance() / 600) ** 0.5


@pytest.mark.parametrize("text", FACES)
def test_faces_are_as_icepool_has_them(text):
    dice = parse_dice(text, faces=True)
    assert chances(dice) == sorted((faces[::-1], chance) for faces, chance in chances_in(FACES[text]().expand()))
    assert all(map(dice.allows, dice.results))
    assert dice.roll(Random(1)) in dice.results


@pytest.mark.parametrize(
    ("text", "sides"), [("4d4dl1", [4] * 4), ("{2d3,d6}kl1*2-d2", [3, 3, 6, 2]), ("2d66kh1", [6] * 4), ("3d4kh2>2", [4] * 3)]
)  # fmt: skip
def test_every_way_to_type_the_faces_adds_up_to_the_weights(text, sides):
    dice = parse_dice(text)
    read = [dice.read(" ".join(map(str, faces))) for faces in product(*(range(1, count + 1) for count in sides))]
    assert [read.count(result) for result in dice.results] == weights(dice)


def test_a_seed_gives_one_number_to_each_die_in_the_order_written():
    random = Random(5)
    a, b, c, e = (random.randint(1, sides) for sides in (8, 20, 20, 100))
    assert parse_dice("1d8-2d20kl1+d%+3").roll(Random(5)) == a - min(b, c) + e + 3


def test_play_is_cut_off_where_the_odds_are():
    class Lucky(Random):
        def randint(self, _, high):
            return high

    dice = parse_dice("100d6!")
    assert dice.roll(Lucky()) == dice.highest == dice.results[-1]
    assert 100 * Fraction(1, 6) ** (dice.highest // 600) < Fraction(1, 10**16)


def test_results_without_gaps_are_a_range():
    assert parse_dice("100d1000").results == range(100, 100_001)


def test_too_many_results_still_play():
    dice = parse_dice("100d1000", faces=True)
    assert dice.allows(dice.roll(Random(1)))
    with pytest.raises(FlowError, match="limit of 100,000"):
        weights(dice)
    assert len(parse_dice("20d6", faces=True).results) == comb(25, 5)


@pytest.mark.parametrize("result", [(1, 6), (6,), (7, 1), (6, True), 7, "6 1"])
def test_faces_allow_only_a_sorted_hand(result):
    assert not parse_dice("2d6", faces=True).allows(result)


@pytest.mark.parametrize(
    ("text", "typed", "result"),
    [
        ("1d4+2", " 6 ", 6),
        ("2d20kl1+3", "14 7", 10),
        ("2d20kl1", "１４，٧", 7),
        ("d66", "3,5", 35),
        ("1d6!", "6 6 2", 14),
        ("{1d8!,1d6!}kh1", "8 3 5", 13),
        ("2d6ro<=2", "2 4 1", 5),
        ("2d6ro<=2", "1 4", 5),
        ("2d6r1", "1 4 1 3", 7),
        ("4dF", "−2", -2),
        ("4dF+1", "+ - 0 +", 2),
        ("4dF", "-000", -1),
        ("4dF", "1 1 -1 0", 1),
        ("3d10>=8", "0 8 3", 2),
        ("2d10!>=8", "10 3 9", 2),
        ("4d6dl1", "3 6 1 4", (6, 4, 3)),
        ("4d6dl1", "[3, 6, 4]", (6, 4, 3)),
        ("2d6!", "3 6 4", (10, 3)),
        ("1d6", "4", (4,)),
        ("0d6", "", ()),
    ],
)
def test_what_a_player_types(text, typed, result):
    assert parse_dice(text, isinstance(result, tuple)).read(typed) == result


@pytest.mark.parametrize(
    ("text", "faces", "typed", "message"),
    [
        ("1d4+2", False, "2", '"2" is not an answer here. Give a whole number from 3 to 6.'),
        ("1d20", False, "", "Give a whole number from 1 to 20."),
        ("1d6!", False, "6", "1d6! never comes to that. Give a whole number of 1 or more, or every face, in the order thrown."),
        ("1d6!", False, "6 6", "There is more to throw."),
        ("d66", False, "17", "d66 never comes to that. Give a whole number from 11 to 66, or the 2 faces."),
        ("2d6", False, "3 7", "That die has no 7."),
        ("2d6", False, "3 4 5", "That is more than was thrown."),
        ("2d6", False, "three", "Give a whole number from 2 to 12, or the 2 faces."),
        ("3d6", True, "12", "Give the 3 faces."),
    ],
)  # fmt: skip
def test_a_wrong_answer_is_told_what_to_give(text, faces, typed, message):
    with pytest.raises(FlowError) as raised:
        parse_dice(text, faces).read(typed)
    assert message in raised.value.message


@pytest.mark.parametrize(
    ("text", "words", "asks"),
    [
        ("1d20", "Roll a d20", "the number rolled"),
        ("3+d20", "Roll a d20 and add 3", "the total"),
        ("2d20kl1", "Roll two d20 and keep the lower", "the number kept"),
        ("4d6r1dl1", "Roll four d6, reroll any 1 until none is left and drop the lowest", "the total"),
        ("2d6ro<=2", "Roll two d6 and reroll any 2 or less once", "the total"),
        ("6d10!>=8", "Roll six d10, roll another for every 10 and count those that show 8 or more", "how many"),
        ("d66", "Roll a d66 (two d6, as tens and units)", "the number rolled"),
        ("4dF-1d4", "Roll four Fudge dice and subtract a d4", "the total"),
        ("10-1d6", "Roll a d6 and subtract it from 10", "the total"),
        ("(2d6+6)*5", "Roll two d6, add 6 and multiply by 5", "the total"),
        ("{2d6,d12!}kl", "Roll two d6 and a d12 (add another roll to every 12) and keep the lower", "the total kept"),
    ],
)
def test_dice_in_words(text, words, asks):
    assert (parse_dice(text).words, parse_dice(text).asks) == (words, asks)


NEAREST = {
    "4d6dl1": [
        "4d6-L",
        "4d6-lowest",
        "4d6 drop lowest",
        "4d6, drop the lowest",
        "4d6d1",
        "4d6 drop 1",
        "/r 4d6dl1",
        "4d6pl1",
    ],
    "4d6kh3": ["4d6b3", "4d6 keep 3", "4d6 keep highest 3", "[highest 3 of 4d6]", "{4d6}kh3", "4d6 best 3"],
    "2d20kh1": ["2d20 adv", "d20 with advantage", "2d20h", "2d20 highest"],
    "2d20kl1+5": ["1d20+5 disadvantage", "2d20L+5"],
    "1d6!": ["1d6x", "1d6!!", "1d6e6", "1d6 exploding", "[explode 1d6]"],
    "3d6": ["3w6", "3x6", "3D", "three d6", "3к6", "[[3d6]]", "3d6+", "٣d6", 'output 3d6 named "x"'],
    "4dF": ["4dfudge", "4 Fate dice", "4dF.2"],
    "6d10>=8": ["6d10=>8", "6d10t8", "6d10 vs 8+"],
    "2d6r<=2": ["2d6r1r2", "2d6rr<=2"],
    "{1d8,1d6}kh1": ["max(1d8, 1d6)", "{1d8,1d6}", "[highest of 1d8 and 1d6]"],
    "3d6kh1": ["1@3d6"],
    "7d10!kh3": ["7k3"],
    "{1d4-1,1}kh1": ["1d4-1 (minimum 1)"],
    "(2d6+6)": ["(2d6+6"],
    "5*(2d6)": ["5(2d6)"],
}


@pytest.mark.parametrize(("text", "nearest"), [(text, form) for form, texts in NEAREST.items() for text in texts])
def test_dice_that_are_not_understood_get_the_nearest_form(text, nearest):
    with pytest.raises(FlowError) as raised:
        parse_dice(text)
    assert raised.value.message == f'"{text}" is not dice. Did you mean "{nearest}"?'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Write them like"),
        ("1d6/2", "do not divide"),
        ("1d20+5>=15", "To test a total"),
        ("1d20 + STR", r"write \$STR"),
        ("1d6+agility+2", r"write \$agility\."),
        ("agility d6>=5", r"write \(\$agility\)\."),
        ("3d{0,0,1,1,2,3}", "look it up in a <<table>>"),
        ("2@3d6", "by its rank"),
        ("[count {5,6} in 4d6]", "as in 4d6>=5"),
        ("3d6>2d6", "compare two rolls"),
        ("1d6!5", "explodes only"),
        ("1d6!p", "explodes only"),
        ("1d6^2", 'Only "1d6" is understood'),
        ("2d6 1d4", 'Only "2d6" is understood'),
        ("3d6 twice", 'Only "3d6" is understood'),
        ("2d6 reroll lowest", 'Only "2d6" is understood'),
        ("1d0", "needs a side"),
        ("(-1)d6", "no such thing as -1 dice"),
        ("(1d4)d6", "into a variable"),
        ("2d6k3", "cannot keep 3 of 2"),
        ("2d6dl3", "cannot drop 3 of 2"),
        ("1d1!", "never stop"),
        ("1d6r<7", "never stop"),
        ("1d6r6!", "cannot explode"),
        ("6d6!>=8", "roll with faces"),
        ("101d6", "limit of 100 dice"),
        ("1d1001", "limit of 1,000 sides"),
        ("100d100k3", "limit of 1,000 faces"),
        ("20d10!k3", "limit of 2,000 totals"),
        ("1d1000*1d1000", "limit of 10,000 pairs"),
        ("1d6*1000000", "limit of 1,000,000 from"),
        ("9" * 13, "for a number"),
        ("(" * 41 + "1" + ")" * 41, "limit of 40 brackets"),
        ("1+" * 5000 + "1", "limit of 1,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_dice_are_refused_with_the_cause(text, cause):
    with pytest.raises(FlowError, match=cause):
        parse_dice(text)


@pytest.mark.parametrize("text", ["2d6+1", "6d10>=8", "{d6,d8}kh1", "3"])
def test_faces_need_one_pool(text):
    with pytest.raises(FlowError, match="one pool"):
        parse_dice(text, faces=True)
