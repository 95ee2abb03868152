"""Dice in words, for a player who does not read the notation."""

from typing import assert_never

from flowrun.program.dice.terms import Group, Keep, Pool, Product, Scaled, Sum, Term, Test
from flowrun.text import listed

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RELATIONS = {"=": "{}", "<": "less than {}", ">": "more than {}", "<=": "{} or less", ">=": "{} or more"}
_DIGITS = {66: " (two d6, as tens and units)", 666: " (three d6, as hundreds, tens and units)"}


def instruction(term: Term) -> str:
    dice, *steps = _told(term)
    return _joined([f"{'Take' if isinstance(term, int) else 'Roll'} {dice}", *steps])


def wanted(term: Term) -> str:
    """What a player is to type."""
    if isinstance(term, Pool) and term.test:
        return "how many"
    if isinstance(term, Pool) and term.keep.number == 1 and not term.die.explodes:
        return "the number rolled" if term.size == 1 else "the number kept"
    return "the total kept" if isinstance(term, Pool | Group) and term.keep.number == 1 < _size(term) else "the total"


def _size(term: Pool | Group) -> int:
    return term.size if isinstance(term, Pool) else len(term.rolls)


def _told(term: Term) -> list[str]:
    """What to roll, and then each thing to do with it."""
    match term:
        case int():
            return [str(term)]
        case Pool():
            return _pool(term)
        case Group(rolls, keep):
            return [_joined([_named(roll) for roll in rolls]), *_keeping(keep, len(rolls))]
        case Sum():
            return _sum(term)
        case Scaled(left, right) | Product(left, right):
            return [*_told(left), f"multiply by {_named(right)}"]
        case _:
            assert_never(term)


def _named(term: Term) -> str:
    dice, *steps = _told(term)
    return f"{dice} ({_joined(steps)})" if steps else dice


def _joined(parts: list[str]) -> str:
    return listed(parts, most=len(parts))


def _pool(pool: Pool) -> list[str]:
    size, die, keep, test = pool
    if not size:
        return ["no dice"]
    name = f"Fudge {'die' if size == 1 else 'dice'}" if die.kind == "fudge" else f"d{die.sides}"
    if die.sides in _DIGITS:
        name = name + _DIGITS[die.sides] if die.kind == "digits" else f"{die.sides}-sided {name}"
    told = [f"{'a' if size == 1 else _spelled(size)} {name}"]
    if die.reroll:
        told.append(f"reroll any {_faces(die.reroll)} {'once' if die.once else 'until none is left'}")
    if die.explodes:
        told.append(f"{'roll another for' if test else 'add another roll to'} every {die.top}")
    return told + _keeping(keep, size) + ([f"count those that show {_faces(test)}"] if test else [])


def _keeping(keep: Keep, size: int) -> list[str]:
    if keep.number in (0, size):
        return [] if keep.number else ["keep none"]
    dropping = size - keep.number < keep.number
    number = size - keep.number if dropping else keep.number
    end = ("high" if keep.highest != dropping else "low") + ("er" if size == 2 else "est")
    return [f"{'drop' if dropping else 'keep'} the {end}{f' {_spelled(number)}' if number > 1 else ''}"]


def _sum(term: Sum) -> list[str]:
    (first, taken), *rest = map(_unsigned, term.terms)
    told = [*_told(first), *([f"subtract it from {term.bonus}"] if taken else [])]
    told += [f"{'subtract' if minus else 'add'} {_named(each)}" for each, minus in rest]
    return told if taken or not term.bonus else [*told, f"{'add' if term.bonus > 0 else 'subtract'} {abs(term.bonus)}"]


def _unsigned(term: Term) -> tuple[Term, bool]:
    if isinstance(term, Scaled) and term.factor < 0:
        return term.term if term.factor == -1 else Scaled(term.term, -term.factor), True
    return term, False


def _faces(test: Test) -> str:
    return _RELATIONS[test.relation].format(test.number)


def _spelled(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)
