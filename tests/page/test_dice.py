"""templates/dice, held to flowrun.program.dice."""

import json
from random import Random

import pytest

from flowrun import FlowError
from flowrun.program.dice import LIMITS, parse_dice
from flowrun.templating import script

AT_AND_PAST_THE_LIMITS = [
    *"100d1000 101d6 50d6+51d6 1d1001 100d10k3 91d11k3 100d10! 1d1000!+1d2! 100d2! 10d10!k5 11d10!k5 4d666k1 5d666k1".split(),
    *"{d1000,d1000}k {d1000,0}k d100*d100 d100*d101 d2*1000000 d2*1000001 1000000000000 1000000000001 1d2ro1!".split(),
    *"1d1*1000000000000+1 0d6*1000000*1000000 0d6*1000000*1000001 50d1000*10+50d1000*10 1d1! 1d6r<7 1d6r<6! 2x6".split(),
    *("{" + ",".join(["d6"] * rolls) + "}k5" for rolls in (10, 11)),
    *("(" * depth + "d6" + ")" * depth for depth in (40, 41)),
    *("d6" + "+1" * ones for ones in (499, 500)),
    *["", " ", "\ufeff2\x85d\xa06\x1f", "2d6\u212a1", "٣d6", "9" * 400, "1d(66)", "1d066", "d6666", "-0d6*3"],
]


def notation(random, depth=0):
    pick = random.choice

    def number(*options):
        return pick(["{}", "{}", "{}", "({})"]).format(pick(options))

    def test():
        return pick([">=", ">", "<", "<=", "=", "≥"]) + number(-1, 0, 1, 2, 3, 5, 6)

    form = random.randrange(10) if depth < 2 else 0
    if form < 5:
        modifiers = ["!", pick(["r", "ro"]) + pick([test(), "1"]), pick(["", "cs"]) + test()]
        modifiers.append(pick(["k", "kh", "kl", "dl", "dh"]) + pick(["", number(0, 1, 2, 3)]))
        sides = pick([number(1, 2, 4, 6, 6, 10, 20, 66), number(6, 8), "F", "%", "666"])
        return pick(["", number(0, 1, 2, 3, 4, 12)]) + pick("dD") + sides + "".join(random.sample(modifiers, pick([0, 1, 1, 2, 3])))  # fmt: skip
    parts = [pick([notation(random, depth + 1)] * 3 + [number(-2, 0, 1, 3, 10)]) for _ in range(pick([2, 2, 3]))]
    if form < 7:
        return "{" + ",".join(parts) + "}" + pick(["kh1", "kl", "k2", "dl1", "dh1"])
    return pick(["{}", "({})", "-({})"]).format(pick(["+", " - ", "+-", "−", "*", "x", "×"]).join(parts))


def near_miss(random, text):
    at = random.randrange(len(text))
    return text[:at] + random.choice(["", *"dkhlrocsfx!%<>=(){},+-*016 "]) + text[at + random.randrange(2) :]


def typings(random):
    marks = ["1", "1", "2", "2", "3", "4", "6", "6", "0", "10", "-1", "+", "-", "٣", "４", "𝟚", "x"]
    return [
        random.choice([" ", ", ", ""]).join(random.choices(marks[: random.choice([4, 8, 17])], k=count))
        for count in [*range(7)] * 3
    ]


def or_none(work, *arguments):
    try:
        return work(*arguments)
    except FlowError:
        return None


def as_json(result):
    return list(result) if isinstance(result, tuple) else result


@pytest.fixture
def page(new_context):
    page = new_context().new_page()
    page.add_script_tag(content=str(script("dice")))
    return page


def test_the_script_reads_dice_as_python_does(page):
    random = Random(11)
    texts = [notation(random) for _ in range(500)]
    texts += [near_miss(random, text) for text in texts] + AT_AND_PAST_THE_LIMITS
    cases = [(text, faces, typings(random)) for text in texts for faces in (False, True)]
    said = page.evaluate(
        """([cases, limits]) => JSON.stringify(JSON.parse(cases).map(([text, faces, typings]) => {
          const dice = readDice(text, faces, limits);
          if (!dice) return null;
          const { words, asks, low, high } = dice;
          const near = Array.from({ length: 150 }, (_, step) => [low - 2 + step, high + 2 - step]).flat();
          return [[words, asks, low, high, near.filter(dice.allows), typings.map(dice.read)], [1, 2, 3].map(dice.roll)];
        }))""",
        [json.dumps(cases), LIMITS],
    )
    understood = 0
    for (text, faces, typed), there in zip(cases, json.loads(said), strict=True):
        dice = or_none(parse_dice, text, faces)
        assert (dice is None) == (there is None), text
        if dice:
            understood += 1
            near = [total for step in range(150) for total in (dice.lowest - 2 + step, dice.highest + 2 - step)]
            read = [as_json(or_none(dice.read, each)) for each in typed]
            here = [dice.words, dice.asks, dice.lowest, dice.highest, list(filter(dice.allows, near)), read]
            assert there[0] == here, (text, typed)
            assert all(dice.allows(tuple(roll) if faces else roll) for roll in there[1]), text
    assert 400 < understood < len(cases) - 400


@pytest.mark.parametrize(
    ("text", "mean"), [("1d6!", 4.2), ("4dF", 0), ("2d6ro<=2", 25 / 3), ("2d6r1", 8), ("6d10>=8", 1.8), ("2d6kl1", 91 / 36)]
)  # fmt: skip
def test_the_script_rolls_fairly(page, text, mean):
    rolled = page.evaluate(
        "([text, limits]) => Array.from({ length: 40000 }, readDice(text, false, limits).roll).reduce((a, b) => a + b)",
        [text, LIMITS],
    )
    assert rolled / 40000 == pytest.approx(mean, abs=0.1)
