"""The result of one roll, from flowrun's dice or from a player's."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator
from typing import assert_never

from flowrun.program.dice.terms import (
    Die,
    Group,
    Pool,
    Product,
    Scaled,
    Sum,
    Term,
    most_throws,
    number_from,
    pools,
    score,
)

_FUDGE_MARKS = {"+": 1, "-": -1}


class Misread(Exception):
    """What was typed cannot be the faces of these dice. The message says why, if that is not plain."""


def thrown(term: Term, throw: Callable[[Die], int], rerolled: bool = False) -> Iterator[list[int]]:
    """For each die, the faces that count. As at the table, all are thrown before any is thrown again.

    `throw` gives what one real die shows. With `rerolled`, the dice that are rerolled once already have been.
    """
    dice: list[tuple[Die, list[int]]] = [(pool.die, []) for pool in pools(term) for _ in range(pool.size)]
    waiting = deque((die, faces, rerolled) for die, faces in dice)
    while waiting:
        die, faces, again = waiting.popleft()
        face = number_from(throw(die) for _ in range(die.pieces)) if die.kind == "digits" else throw(die)
        if die.rerolls(face) and not (die.once and again):
            waiting.append((die, faces, True))
            continue
        faces.append(face)
        if face == die.top and len(faces) < most_throws(die):
            waiting.append((die, faces, False))
    return (faces for _, faces in dice)


def total(term: Term, dice: Iterator[list[int]]) -> int:
    match term:
        case int():
            return term
        case Pool():
            return sum(score(face, term.test) for faces in kept(term, dice) for face in faces)
        case Group(rolls, keep):
            return sum(keep.of(total(roll, dice) for roll in rolls))
        case Sum(terms, bonus):
            return sum(total(each, dice) for each in terms) + bonus
        case Scaled(left, right) | Product(left, right):
            return total(left, dice) * total(right, dice)
        case _:
            assert_never(term)


def kept(pool: Pool, dice: Iterator[list[int]]) -> list[list[int]]:
    return sorted((next(dice) for _ in range(pool.size)), key=sum, reverse=pool.keep.highest)[: pool.keep.number]


def typed_words(term: Term, typed: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", typed).replace("−", "-").replace("–", "-")
    words = re.findall(r"[^\s,、،[\]]+", plain)
    marks = "".join(words)
    fudge = sum(pool.size for pool in pools(term) if pool.die.kind == "fudge")
    return list(marks) if len(marks) == fudge and re.fullmatch("[-+0]+", marks) else words


def number_in(word: str) -> int | None:
    return int(word) if re.fullmatch(r"[-+]?\d{1,15}", word) else None


def as_typed(term: Term, words: list[str]) -> Iterator[list[int]]:
    """The dice, as `thrown` gives them, that showed these faces in this order."""
    left = deque(words)

    def throw(die: Die) -> int:
        if not left:
            raise Misread("There is more to throw.")
        word = left.popleft()
        mark = _FUDGE_MARKS.get(word, number_in(word)) if die.kind == "fudge" else number_in(word)
        mark = 10 if mark == 0 and die.sides == 10 else mark  # Most d10 are marked 0 to 9.
        if mark is None or mark not in die.marks:
            raise Misread("" if mark is None else f"That die has no {mark}.")
        return mark

    dice = thrown(term, throw, rerolled=len(words) == real_dice(term))
    if left:
        raise Misread("That is more than was thrown.")
    return dice


def real_dice(term: Term) -> int:
    return sum(pool.size * pool.die.pieces for pool in pools(term))
