"""What dice notation is parsed into."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple, TypeAlias, assert_never

from flowrun import limits

Ways: TypeAlias = dict[int, int]
"""Each value that can come up, with the number of equally likely ways that it does."""


class Test(NamedTuple):
    relation: str
    number: int

    def met_by(self, face: int) -> bool:
        return ("<" if face < self.number else ">" if face > self.number else "=") in self.relation


class Die(NamedTuple):
    """`sides` is as written: 66 for d66, and 3 for a Fudge die. `once` keeps whatever a reroll shows."""

    kind: Literal["plain", "fudge", "digits"]
    sides: int
    reroll: Test | None = None
    once: bool = False
    explodes: bool = False

    @property
    def top(self) -> int:
        return 1 if self.kind == "fudge" else self.sides

    @property
    def pieces(self) -> int:
        """How many real dice make one throw of it."""
        return len(str(self.sides)) if self.kind == "digits" else 1

    @property
    def marks(self) -> range:
        """What each of those real dice can show."""
        return range(-1, 2) if self.kind == "fudge" else range(1, 7 if self.kind == "digits" else self.sides + 1)

    def rerolls(self, face: int) -> bool:
        return self.reroll is not None and self.reroll.met_by(face)


class Keep(NamedTuple):
    number: int
    highest: bool

    def of(self, values: Iterable[int]) -> list[int]:
        return sorted(values, reverse=self.highest)[: self.number]


class Pool(NamedTuple):
    """Like dice. Those that are kept are added up, or counted if they meet `test`."""

    size: int
    die: Die
    keep: Keep
    test: Test | None = None


class Group(NamedTuple):
    """Whole rolls, of which the kept ones are added up."""

    rolls: tuple["Term", ...]
    keep: Keep


class Sum(NamedTuple):
    terms: tuple["Term", ...]
    bonus: int


class Scaled(NamedTuple):
    term: "Term"
    factor: int


class Product(NamedTuple):
    """Dice times dice."""

    left: "Term"
    right: "Term"


Term: TypeAlias = int | Pool | Group | Sum | Scaled | Product


def pools(term: Term) -> Iterator[Pool]:
    """In the order written."""
    match term:
        case int():
            pass
        case Pool():
            yield term
        case Group(parts) | Sum(parts):
            for part in parts:
                yield from pools(part)
        case Scaled(inner):
            yield from pools(inner)
        case Product(left, right):
            yield from pools(left)
            yield from pools(right)
        case _:
            assert_never(term)


def bounds(term: Term) -> tuple[int, int]:
    """The lowest and the highest total."""
    match term:
        case int():
            return term, term
        case Pool(_, die, keep, test):
            values = worth(die, test)
            return keep.number * next(iter(values)), keep.number * next(reversed(values))
        case Group(rolls, keep):
            lows, highs = zip(*map(bounds, rolls), strict=True)
            return sum(keep.of(lows)), sum(keep.of(highs))
        case Sum(terms, bonus):
            lows, highs = zip(*map(bounds, terms), strict=True)
            return sum(lows, bonus), sum(highs, bonus)
        case Scaled(left, right) | Product(left, right):
            corners = [a * b for a, b in product(bounds(left), bounds(right))]
            return min(corners), max(corners)
        case _:
            assert_never(term)


def score(face: int, test: Test | None) -> int:
    return int(test.met_by(face)) if test else face


def number_from(digits: Iterable[int]) -> int:
    return int("".join(map(str, digits)))


@lru_cache(maxsize=256)
def showing(die: Die) -> Ways:
    """One throw, after any rerolls."""
    faces: Sequence[int] = die.marks
    if die.kind == "digits":
        faces = [number_from(digits) for digits in product(die.marks, repeat=die.pieces)]
    if not die.once:
        return {face: 1 for face in faces if not die.rerolls(face)}
    rerolled = sum(map(die.rerolls, faces))
    return {face: rerolled + (0 if die.rerolls(face) else len(faces)) for face in faces}


@lru_cache(maxsize=256)
def most_throws(die: Die) -> int:
    """Where an exploding die is cut off: the last of these throws stands, whatever it shows."""
    throws = 1
    if die.explodes:
        again, ways = showing(die)[die.top], sum(showing(die).values())
        while again**throws * 10**limits.CUT_OFF_DIGITS >= ways**throws:
            throws += 1
    return throws


@lru_cache(maxsize=256)
def worth(die: Die, test: Test | None = None) -> Ways:
    """What one die adds to its pool, explosions and all, from the least to the most."""
    faces, last = showing(die), most_throws(die) - 1
    every = sum(faces.values())
    ways: Counter[int] = Counter()
    for explosions in range(last + 1):
        share = faces.get(die.top, 0) ** explosions * every ** (last - explosions)
        for face, count in faces.items():
            if face != die.top or explosions == last:
                ways[explosions * score(die.top, test) + score(face, test)] += share * count
    return dict(sorted(ways.items()))
