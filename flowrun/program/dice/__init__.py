"""Dice: what they can roll, how likely each result is, a roll of them, and a player's report of one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from math import comb
from random import Random
from typing import TypeAlias

from flowrun import limits
from flowrun.errors import FlowError
from flowrun.program.dice.notation import NotDice, Unrollable, parse
from flowrun.program.dice.terms import Pool, Term, bounds, pools, worth
from flowrun.program.dice.throwing import Misread, as_typed, kept, number_in, real_dice, thrown, total, typed_words
from flowrun.program.dice.totals import members, possible
from flowrun.program.dice.words import instruction, wanted
from flowrun.text import counted, excerpt

__all__ = ["LIMITS", "Dice", "Result", "check_written", "parse_dice", "weights"]

Result: TypeAlias = int | tuple[int, ...]
"""A total, or the faces of the kept dice, highest first."""

LIMITS = limits.for_dice()
"""What `readDice` in templates/dice takes as its limits."""


@dataclass(frozen=True)
class Dice:
    """With `faces`, a result is the kept dice themselves. `lowest` and `highest` are always those of the total."""

    text: str
    faces: bool
    term: Term = field(compare=False, repr=False)

    @property
    def exact(self) -> bool:
        """False if an exploding die is cut off."""
        return not any(pool.die.explodes and pool.size for pool in pools(self.term))

    @property
    def words(self) -> str:
        return instruction(self.term)

    @property
    def asks(self) -> str:
        return "each face" if self.faces else wanted(self.term)

    @cached_property
    def lowest(self) -> int:
        return bounds(self.term)[0]

    @cached_property
    def highest(self) -> int:
        return bounds(self.term)[1]

    @cached_property
    def results(self) -> Sequence[Result]:
        """All that can come up, in ascending order."""
        if pool := self._hand:
            faces = list(reversed(worth(pool.die)))
            self._refuse_too_many(comb(len(faces) + pool.keep.number - 1, pool.keep.number))
            return tuple(combinations_with_replacement(faces, pool.keep.number))[::-1]
        self._refuse_too_many(self._possible.bit_count())
        return members(self._possible, self.lowest)

    def roll(self, random: Random) -> Result:
        return self._result(thrown(self.term, lambda die: random.randint(die.marks[0], die.marks[-1])))

    def allows(self, result: object) -> bool:
        if pool := self._hand:
            return (
                isinstance(result, tuple)
                and len(result) == pool.keep.number
                and all(type(face) is int and face in worth(pool.die) for face in result)
                and list(result) == sorted(result, reverse=True)
            )
        return type(result) is int and result >= self.lowest and bool(self._possible >> result - self.lowest & 1)

    def read(self, typed: str) -> Result:
        """One number is the result itself. Several are what the real dice show, in the order thrown."""
        words = typed_words(self.term, typed)
        numbers = [number for number in map(number_in, words) if number is not None]
        if len(numbers) == len(words):
            if self.faces and self.allows(faces := tuple(sorted(numbers, reverse=True))):
                return faces
            if not self.faces and len(numbers) == 1:
                if self.allows(numbers[0]):
                    return numbers[0]
                inside = self.lowest < numbers[0] < self.highest
                raise self._refusal(typed, f"{excerpt(self.text)} never comes to that." if inside else "")
        try:
            return self._result(as_typed(self.term, words))
        except Misread as misread:
            raise self._refusal(typed, str(misread)) from None

    @property
    def _hand(self) -> Pool | None:
        return self.term if self.faces and isinstance(self.term, Pool) else None

    @cached_property
    def _possible(self) -> int:
        return possible(self.term)

    def _result(self, dice: Iterator[list[int]]) -> Result:
        if pool := self._hand:
            return tuple(sorted(map(sum, kept(pool, dice)), reverse=True))
        return total(self.term, dice)

    def _refuse_too_many(self, results: int) -> None:
        if results > limits.DICE_RESULTS:
            raise FlowError(
                f"{excerpt(self.text)}{' with faces' * self.faces} is past the limit of {limits.DICE_RESULTS:,}"
                " different results. It can be played, but not checked or reckoned."
            )

    def _refusal(self, typed: str, reason: str) -> FlowError:
        dice = real_dice(self.term)
        each = f"the {counted(dice, 'face')}" if self.exact else "every face, in the order thrown"
        reach = f"from {self.lowest} to {self.highest}" if self.exact else f"of {self.lowest} or more"
        number = f"a whole number {reach if self.exact or self.lowest >= 0 else ''}".strip()
        give = each if self.faces else f"{number}, or {each}" if dice > 1 or not self.exact else number
        said = f'"{excerpt(typed, 20)}" is not an answer here. {reason}'.strip() + " " if typed.strip() else ""
        return FlowError(f"{said}Give {give}.")


@lru_cache(maxsize=1024)
def parse_dice(text: str, faces: bool = False) -> Dice:
    try:
        term = parse(text)
    except Unrollable as reason:
        raise FlowError(f"{excerpt(text)} {reason}") from None
    except NotDice:
        from flowrun.program.dice.advice import advice

        raise FlowError(f'"{excerpt(text)}" is not dice. {advice(text)}') from None
    if faces and (not isinstance(term, Pool) or term.test):
        raise FlowError(
            f"{excerpt(text)} gives one number, so it has no faces to list. With faces, roll one pool such as 5d6 or"
            " 4d6dl1, and add or count afterwards."
        )
    return Dice(text.strip(), faces, term)


def check_written(text: str, faces: bool) -> None:
    """Refuse what an author cannot have meant. In play, a variable may well put a target out of reach."""
    term = parse_dice(text, faces).term
    if any(pool.test or pool.die.reroll for pool in pools(term)):
        from flowrun.program.dice.advice import idle_test

        if reason := idle_test(term):
            raise FlowError(f"{excerpt(text)} {reason}")


@lru_cache(maxsize=256)
def weights(dice: Dice) -> list[int]:
    """The number of ways to roll each of `dice.results`."""
    from flowrun.program.dice.counting import ways_of, ways_of_faces

    results = dice.results
    ways = ways_of_faces(dice._hand) if dice._hand else ways_of(dice.term)
    by_result: dict[Result, int] = dict(ways.items())
    return [by_result[result] for result in results]
