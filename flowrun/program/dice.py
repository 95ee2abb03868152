"""Dice notation: what it can roll, how likely each total is, and a roll of it."""

import re
from collections import Counter
from functools import lru_cache
from itertools import accumulate
from math import comb
from random import Random
from typing import NamedTuple

from flowrun import limits
from flowrun.errors import FlowError
from flowrun.text import excerpt

_TERM = re.compile(r"([+-])(?:([0-9]{0,9})d([0-9]{1,9}|%)(?:k([hl]?)([0-9]{0,9}))?|([0-9]{1,9}))(?=[+-]|$)")


class Pool(NamedTuple):
    """`size` like dice, of which the `kept` highest or lowest are added (`sign` 1) or taken away (-1)."""

    sign: int
    size: int
    sides: int
    kept: int
    highest: bool


class Dice(NamedTuple):
    text: str
    pools: tuple[Pool, ...]
    bonus: int

    @property
    def totals(self) -> range:
        ends = [sorted((pool.sign * pool.kept, pool.sign * pool.kept * pool.sides)) for pool in self.pools]
        return range(self.bonus + sum(low for low, _ in ends), self.bonus + sum(high for _, high in ends) + 1)

    def roll(self, random: Random) -> int:
        total = self.bonus
        for pool in self.pools:
            faces = sorted((random.randint(1, pool.sides) for _ in range(pool.size)), reverse=pool.highest)
            total += pool.sign * sum(faces[: pool.kept])
        return total


@lru_cache(maxsize=1024)
def parse_dice(text: str) -> Dice:
    compact = "".join(text.lower().split()).replace("−", "-").replace("+-", "-")
    compact = compact if compact.startswith(("+", "-")) else "+" + compact
    pools, bonus, position = [], 0, 0
    while position < len(compact):
        term = _TERM.match(compact, position)
        if not term:
            raise FlowError(f'"{excerpt(text)}" is not dice. Write them like 1d20, 2d4+9, 2d20kl1 or d%.')
        position = term.end()
        sign, size, sides, end, kept, constant = term.groups()
        if constant:
            bonus += int(sign + constant)
        else:
            count = int(size or 1)
            keep = count if kept is None else int(kept or 1)
            pools.append(Pool(int(sign + "1"), count, 100 if sides == "%" else int(sides), keep, end != "l"))
    _refuse_unrollable(pools, excerpt(text))
    return Dice(text.strip(), tuple(pools), bonus)


@lru_cache(maxsize=1024)
def weights(dice: Dice) -> list[int]:
    """The number of ways to roll each of `dice.totals`."""
    ways = [1]
    for pool in dice.pools:
        if pool.kept == pool.size:
            for _ in range(pool.size):
                sums = [0] * pool.sides + list(accumulate(ways + [0] * (pool.sides - 1)))
                ways = [after - before for before, after in zip(sums, sums[pool.sides :], strict=False)]
        else:
            ways = _convolved(ways, _kept_weights(pool)[:: pool.sign])
    return ways


def _refuse_unrollable(pools: list[Pool], text: str) -> None:
    if sum(pool.size or 1 for pool in pools) > limits.DICE or any(pool.sides > limits.SIDES for pool in pools):
        raise FlowError(f"{text} is past the limit of {limits.DICE} dice of {limits.SIDES:,} sides.")
    if any(pool.sides < 1 or pool.kept > pool.size for pool in pools):
        raise FlowError(f"{text} cannot be rolled: a die needs a side, and you cannot keep more dice than you roll.")
    if sum(pool.size * pool.sides for pool in pools if pool.kept < pool.size) > limits.KEPT_POOL_FACES:
        raise FlowError(f"{text} is past the limit of {limits.KEPT_POOL_FACES:,} faces in all for dice with k.")


def _kept_weights(pool: Pool) -> list[int]:
    """Deal out the faces from best to worst, counting ways by the dice placed so far and the total kept."""
    ways = Counter({(0, 0): 1})
    totals: Counter[int] = Counter()
    for face in range(pool.sides, 0, -1):
        dealt: Counter[tuple[int, int]] = Counter()
        for (placed, total), count in ways.items():
            left, wanted = pool.size - placed, pool.kept - placed
            unfinished = 0
            for showing in range(wanted):
                dealt[placed + showing, total + showing * face] += count * comb(left, showing)
                unfinished += comb(left, showing) * (face - 1) ** (left - showing)
            totals[total + wanted * face] += count * (face**left - unfinished)
        ways = dealt
    highest = [totals[total] for total in range(pool.kept, pool.kept * pool.sides + 1)]
    return highest if pool.highest else highest[::-1]


def _convolved(first: list[int], second: list[int]) -> list[int]:
    ways = [0] * (len(first) + len(second) - 1)
    for offset, factor in enumerate(second):
        for index, count in enumerate(first, offset):
            ways[index] += count * factor
    return ways
