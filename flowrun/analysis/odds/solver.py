"""The chance of each outcome of a chain, and the choices that make one likeliest or least likely."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from flowrun.analysis.odds.arithmetic import Arithmetic, Imprecise, Reward, System
from flowrun.analysis.odds.chain import Picks
from flowrun.analysis.odds.chance import Bounds, Chance
from flowrun.numbers import ALL_BUT_SURE, Number

NEVER = "never"
_MOST_IMPROVEMENTS = 1000


class Ends(NamedTuple):
    """How play ends from one start. `rolls` is how many to expect, unless it may go on for ever."""

    chances: dict[Hashable, Number]
    rolls: Number | None


class Solver:
    """A quicker `guide` finds the best choices first, so that the arithmetic has only to confirm them."""

    def __init__(self, arithmetic: Arithmetic, guide: "Solver | None" = None) -> None:
        self.arithmetic, self.chain, self.guide = arithmetic, arithmetic.chain, guide

    def ends(self, system: System) -> list[Ends]:
        chain = self.chain
        rewards: dict[Hashable, Reward] = {stop: dict.fromkeys(blocks, 1) for stop, blocks in chain.stops.items()}
        if system.lingers:
            rewards[None] = {None: 1}
        rolling: Reward = {block: Fraction(block.rolls, sum(block.weights)) for block in chain.blocks if block.rolls}
        ends = []
        for *totals, rolls in zip(*system.expected([*rewards.values(), rolling]), strict=True):
            chances = {stop: chance for stop, chance in zip(rewards, totals, strict=True) if chance}
            if endless := chances.pop(None, 0):
                chances[NEVER] = chances.get(NEVER, 0) + endless
            ends.append(Ends(_told_apart(chances), None if endless else rolls))
        return ends

    def spans(self) -> list[dict[Hashable, Chance]]:
        """For each start, the least and the greatest chance of each outcome over all ways of choosing."""
        stops = list(self.chain.stops)
        goals = [[stop] for stop in stops] + [stops] * self._can_linger
        # Of two outcomes, where play must end, the one is least likely when the other is likeliest.
        signs = (1,) if len(stops) <= 2 and not self._can_linger else (1, -1)
        plays = [self.ends(self.best(goal, sign)[1]) for goal in goals for sign in signs]
        return [_spanned([ends.chances for ends in row]) for row in zip(*plays, strict=True)]

    def best(self, stops: Iterable[Hashable], sign: int = 1) -> tuple[Picks, System]:
        """Improve the choices until they give the greatest chance of these stops, or with `sign` -1 the least."""
        stops = list(stops)
        picks, goals = self._first_picks(stops, sign), self.chain.stopping_at(stops)
        for _ in range(_MOST_IMPROVEMENTS + self.chain.size):
            system = self.arithmetic.system(picks)
            if not picks or (better := self.arithmetic.improved(picks, system.worth(goals), sign)) is picks:
                return picks, system
            picks = better
            del system  # Before the next is built, as each can be most of the memory.
        raise Imprecise

    def _first_picks(self, stops: list[Hashable], sign: int) -> Picks:
        """Where play can go on for ever, improvement alone would neither find such a loop nor be sure to leave one."""
        if self.guide:
            try:
                return self.guide.best(stops, sign)[0]
            except Imprecise:
                self.guide = None
        picks: Picks = {block: [0] * len(block.states) for block in self.chain.open}
        if not (picks and self._can_linger):
            return picks
        goals = self.chain.stopping_at(self.chain.stops if sign > 0 else stops)
        return self.arithmetic.improved(picks, self.arithmetic.distances(goals, evading=sign < 0), -sign)

    @cached_property
    def _can_linger(self) -> bool:
        if self.guide:
            return self.guide._can_linger
        return self.chain.size in self.arithmetic.distances(self.chain.stopping_at(self.chain.stops), evading=True)


def _told_apart(chances: dict[Hashable, Number]) -> dict[Hashable, Number]:
    """In floating point too, a chance is 1 just when there is no other."""
    return {
        stop: chance if isinstance(chance, Fraction) else min(chance, ALL_BUT_SURE) if len(chances) > 1 else 1.0
        for stop, chance in chances.items()
    }


def _spanned(plays: list[dict[Hashable, Number]]) -> dict[Hashable, Chance]:
    spans: dict[Hashable, Chance] = {}
    for stop, chance in {stop: chance for play in plays for stop, chance in play.items()}.items():
        least, *_, greatest = sorted([chance, *(play.get(stop, 0 * chance) for play in plays)])
        rounded_apart = isinstance(least, float) and 0 < least <= greatest < 1 and greatest - least < 1e-13 * greatest
        spans[stop] = least if least == greatest or rounded_apart else Bounds(least, greatest)
    return spans
