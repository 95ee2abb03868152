"""What the two kinds of arithmetic, exact and floating, each offer. The questions are put once, in terms of this."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, Protocol, TypeAlias

from flowrun.analysis.odds.chain import Block, Chain, Picks
from flowrun.numbers import Number

# What play gains each time that it is in a state of a block. Under None, what it gains once if it never stops.
Reward: TypeAlias = Mapping[Block | None, Fraction | int]
# A number for each state.
Vector: TypeAlias = Any


class Imprecise(Exception):
    """Floating point cannot be proved close enough here."""


class System(Protocol):
    """A chain whose choices have all been made."""

    @property
    def lingers(self) -> bool:
        """Whether it has states from which play never stops."""

    def expected(self, rewards: Sequence[Reward]) -> list[list[Number]]:
        """For each reward, its expected total from each start. It is 0 only if it truly is."""

    def worth(self, goals: Sequence[Block]) -> Vector:
        """The chance of stopping at a goal from each state, on some scale."""

    def chances(self, goals: Sequence[Block]) -> Vector:
        """The same, as true chances."""

    def arrivals(self, start: int) -> Vector:
        """How often play from the start is expected in each state, short of those from which it never stops."""

    def recurs(self, blocks: Sequence[Block]) -> bool:
        """Whether play may be in these blocks any number of times."""


class Arithmetic(Protocol):
    chain: Chain

    def system(self, picks: Picks) -> System: ...

    def visits(self, picks: Picks, blocks: Sequence[Block]) -> Iterator[list[Number]]:
        """From each start, the chance of stopping after no time in these blocks, after one, and so on."""

    def distances(self, goals: Sequence[Block], *, evading: bool) -> Vector:
        """How soon play could be at a goal, with choices made for that or against it. Out of reach is `chain.size`."""

    def improved(self, picks: Picks, worth: Vector, sign: int) -> Picks:
        """The choices of most worth, or with `sign` -1 of least. If none is clearly better, the very `picks`."""
