"""Which totals can come up, found without counting the ways. A set of totals is the bits of one number."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import assert_never

from flowrun.program.dice.terms import Group, Pool, Product, Scaled, Sum, Term, bounds, worth


def possible(term: Term, bits: int = 1, scale: int = 1) -> int:
    """Bit n is set if the lowest total plus n can come up, when `scale` times the term is added to `bits`."""
    match term:
        case int():
            return bits
        case Pool(_, die, keep, test):
            # Whatever the kept dice show, the others can show the same as the worst of them.
            return _plus(bits, worth(die, test), scale, keep.number)
        case Group():
            return _plus(bits, _kept_totals(term), scale)
        case Sum(terms):
            for each in terms:
                bits = possible(each, bits, scale)
            return bits
        case Scaled(inner, factor):
            return possible(inner, bits, scale * factor)
        case Product(left, right):
            factors = _totals(right)
            return _plus(bits, {a * b for a in _totals(left) for b in factors}, scale)
        case _:
            assert_never(term)


def members(bits: int, lowest: int) -> Sequence[int]:
    if bits & (bits + 1) == 0:
        return range(lowest, lowest + bits.bit_length())
    return tuple(total for total, bit in enumerate(reversed(f"{bits:b}"), lowest) if bit == "1")


def _totals(term: Term) -> Sequence[int]:
    return members(possible(term), bounds(term)[0])


def _kept_totals(group: Group) -> set[int]:
    """Some rolls can be the kept ones wherever each is no worse than the worst that every other can be."""
    sign = 1 if group.keep.highest else -1
    rolls = [sorted(sign * total for total in _totals(roll)) for roll in group.rolls]
    totals: set[int] = set()
    for chosen in combinations(range(len(rolls)), group.keep.number):
        dropped = [roll[0] for index, roll in enumerate(rolls) if index not in chosen]
        floor = max(dropped, default=min(roll[0] for roll in rolls))
        parts = [[total for total in rolls[index] if total >= floor] for index in chosen]
        if all(parts):
            bits = 1
            for part in parts:
                bits = _plus(bits, part)
            totals.update(sign * total for total in members(bits, sum(part[0] for part in parts)))
    return totals


def _plus(bits: int, values: Iterable[int], scale: int = 1, times: int = 1) -> int:
    runs = list(_runs(sorted({value * scale for value in values})))
    for _ in range(times):
        before, bits = bits, 0
        for start, step, length in runs:
            run, covered = before << start, 1
            while covered < length:
                more = min(covered, length - covered)
                run |= run << more * step
                covered += more
            bits |= run
    return bits


def _runs(values: list[int]) -> Iterator[tuple[int, int, int]]:
    """Evenly spaced stretches, as (distance from the first value, step, length)."""
    first = 0
    while first < len(values):
        end = first + 1
        step = values[end] - values[first] if end < len(values) else 0
        while end < len(values) and values[end] - values[end - 1] == step:
            end += 1
        yield values[first] - values[0], step, end - first
        first = end
