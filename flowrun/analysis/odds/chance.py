"""A chance: one number, or a span where it depends on an open choice."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, TypeAlias


class Bounds(NamedTuple):
    """The least and the greatest chance, where it depends on an open choice."""

    least: Fraction
    greatest: Fraction


Chance: TypeAlias = Fraction | Bounds


def bounds(chance: Chance) -> Bounds:
    return chance if isinstance(chance, Bounds) else Bounds(chance, chance)


def spanned(chance: Chance, written: Callable[[Fraction], str], joint: str = " to ") -> str:
    """Both ends of a chance, or just one where they read the same."""
    return joint.join(dict.fromkeys(map(written, bounds(chance))))
