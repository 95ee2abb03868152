"""A chance: one number, or a span where it depends on an open choice."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from flowrun.numbers import Number


class Bounds(NamedTuple):
    """The least and the greatest chance, where it depends on an open choice."""

    least: Number
    greatest: Number


Chance: TypeAlias = Number | Bounds


def bounds(chance: Chance) -> Bounds:
    return chance if isinstance(chance, Bounds) else Bounds(chance, chance)


def spanned(chance: Chance, written: Callable[[Number], str], joint: str = " to ") -> str:
    """Both ends of a chance, or just one where they read the same."""
    return joint.join(dict.fromkeys(map(written, bounds(chance))))
