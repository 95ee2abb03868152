"""The number of ways to roll each result. Pools are counted, never enumerated.

Adding rolls multiplies the polynomials whose coefficients are their ways. A polynomial is held as one long number
with a slot for each coefficient, so that all of its arithmetic is that of whole numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import comb, gcd, prod
from typing import Any, assert_never

from flowrun.program.dice.terms import Group, Keep, Pool, Product, Scaled, Sum, Term, Ways, score, worth

# Past this, flint's faster multiplication repays the time that it takes to load.
_BYTES_FOR_FLINT = 12_000


def ways_of(term: Term) -> Ways:
    match term:
        case int():
            return {term: 1}
        case Pool(keep=Keep(0)) | Group(keep=Keep(0)):
            return {0: 1}
        case Pool(size, die, keep, test):
            return _repeated(worth(die, test), size) if keep.number == size else _best_dice(term)
        case Group():
            return _best_rolls(term)
        case Sum(terms, bonus):
            return {total + bonus: count for total, count in _added([ways_of(each) for each in terms]).items()}
        case Scaled(left, right) | Product(left, right):
            return _paired(ways_of(left), ways_of(right), int.__mul__)
        case _:
            assert_never(term)


def ways_of_faces(pool: Pool) -> dict[tuple[int, ...], int]:
    """Deal out the faces from best to worst. A hand is done when it holds as many dice as are kept."""
    size, die, keep, _ = pool
    if not keep.number:
        return {(): 1}
    done: dict[tuple[int, ...], int] = {}
    hands: list[tuple[tuple[int, ...], int]] = [((), 1)]
    worse = sum(worth(die).values())
    for face, weight in sorted(worth(die).items(), reverse=keep.highest):
        worse -= weight
        filling = [_at_least(keep.number - held, size - held, weight, worse) for held in range(keep.number)]
        for hand, count in hands:
            full = hand + (face,) * (keep.number - len(hand))
            done[full if keep.highest else full[::-1]] = count * filling[len(hand)]
        hands += [
            (hand + (face,) * more, count * comb(size - len(hand), more) * weight**more)
            for hand, count in (hands if worse else ())
            for more in range(1, keep.number - len(hand))
        ]
    return done


class _Slots:
    """Polynomials of up to `length` coefficients, none of them over `most`."""

    def __init__(self, length: int, most: int) -> None:
        self.length = length
        self.width = most.bit_length() // 8 + 1
        self.number: Callable[[int], Any] = int
        if length * self.width > _BYTES_FOR_FLINT:
            from flint import fmpz

            self.number = fmpz

    def moved(self, polynomial: Any, slots: int) -> Any:
        return self.number(polynomial) << 8 * self.width * slots

    def packed(self, ways: Ways, step: int = 1) -> Any:
        counts = (ways.get(value, 0) for value in range(min(ways), max(ways) + 1, step))
        return self.number(int.from_bytes(b"".join(count.to_bytes(self.width, "little") for count in counts), "little"))

    def unpacked(self, polynomial: Any, lowest: int, step: int = 1) -> Ways:
        data = int(polynomial).to_bytes(self.length * self.width, "little")
        counts = (int.from_bytes(data[at : at + self.width], "little") for at in range(0, len(data), self.width))
        return {lowest + slot * step: count for slot, count in enumerate(counts) if count}


def _paired(first: Ways, second: Ways, combine: Callable[[int, int], int]) -> Ways:
    ways: Ways = defaultdict(int)
    for a, count in first.items():
        for b, times in second.items():
            ways[combine(a, b)] += count * times
    return ways


def _repeated(ways: Ways, times: int) -> Ways:
    if times == 1:
        return ways
    slots = _Slots(times * (max(ways) - min(ways)) + 1, sum(ways.values()) ** times)
    return slots.unpacked(slots.packed(ways) ** times, times * min(ways))


def _added(parts: Sequence[Ways]) -> Ways:
    if len(parts) == 1:
        return parts[0]
    first, second = halves = _added(parts[::2]), _added(parts[1::2])
    lows = min(first), min(second)
    step = gcd(*(value - low for half, low in zip(halves, lows, strict=True) for value in half)) or 1
    length = (max(first) + max(second) - sum(lows)) // step + 1
    if len(first) * len(second) <= 4 * length:
        return _paired(first, second, int.__add__)
    slots = _Slots(length, sum(first.values()) * sum(second.values()))
    return slots.unpacked(slots.packed(first, step) * slots.packed(second, step), sum(lows), step)


def _at_least(wanted: int, dice: int, weight: int, worse: int) -> int:
    """The ways for `wanted` or more of the dice to show a face, and for the rest to show worse."""
    ways: int = sum(comb(dice, same) * weight**same * worse ** (dice - same) for same in range(wanted, dice + 1))
    return ways


def _best_dice(pool: Pool) -> Ways:
    """Sum over the worst face that is kept, and over how many dice beat it."""
    size, die, (kept, highest), test = pool
    low, high = min(worth(die, test)), max(worth(die, test))
    worse = sum(worth(die).values())
    slots = _Slots(kept * (high - low) + 1, worse**size)
    totals = better = slots.number(0)
    for face, weight in sorted(worth(die).items(), reverse=highest):
        worse -= weight
        value = score(face, test) - low
        ending_here = slots.number(0)
        for beating in reversed(range(kept)):
            count = comb(size, beating) * _at_least(kept - beating, size - beating, weight, worse)
            ending_here = ending_here * better + slots.moved(count, (kept - beating) * value)
        totals += ending_here
        better += slots.moved(weight, value)
    return slots.unpacked(totals, kept * low)


def _best_rolls(group: Group) -> Ways:
    """The same for unlike rolls, which are taken in turn: each beats the worst kept total, ties it or falls short."""
    rolls, (kept, highest) = [ways_of(roll) for roll in group.rolls], group.keep
    low, high = min(map(min, rolls)), max(map(max, rolls))
    worse = [sum(roll.values()) for roll in rolls]
    slots = _Slots(kept * (high - low) + 1, prod(worse))
    totals, better = slots.number(0), [slots.number(0) for _ in rolls]
    for total in sorted({total for roll in rolls for total in roll}, reverse=highest):
        standings: dict[tuple[int, int], Any] = {(0, 0): 1}
        for index, roll in enumerate(rolls):
            tying = roll.get(total, 0)
            worse[index] -= tying
            before, standings = standings, Counter()
            for (beating, reaching), ways in before.items():
                if reaching + len(rolls) - index > kept:  # Enough rolls are left to make up the number.
                    standings[beating, reaching] += ways * worse[index]
                standings[beating, min(reaching + 1, kept)] += ways * tying
                if beating + 1 < kept:
                    standings[beating + 1, min(reaching + 1, kept)] += ways * better[index]
            better[index] += slots.moved(tying, total - low)
        for beating in range(kept):
            totals += slots.moved(standings[beating, kept], (kept - beating) * (total - low))
    return slots.unpacked(totals, kept * low)
