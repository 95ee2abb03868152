"""What a search finds: points, and the moves between them.

A point stands for all the states that differ only in its packed variables. *Marks* are a set of values of those: a
decision diagram, or where nothing is packed just a number, with every bit set or none.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from flowrun.analysis.explorer.terms import Term
from flowrun.analysis.liveness import Liveness
from flowrun.analysis.merging import Merging
from flowrun.engine.machine import Machine
from flowrun.engine.state import State
from flowrun.program.values import Answer

Marks: TypeAlias = Any
# Why a search goes no further from a state in which a number has outgrown its bits.
BEYOND = ("beyond",)


class Plan(Protocol):
    """What the checks, or the odds, want of a search. `machine` is the options of a SearchMachine.

    A state belongs to the machine that made it. Roots that cannot be made anew bring their `own_machine`, and then
    nothing is packed.
    """

    liveness: Liveness
    merging: Merging
    machine: Mapping[str, Any]
    own_machine: Machine | None
    settings: Sequence[Mapping[str, Answer]]

    def roots(self, machine: Machine) -> list[State]:
        """The states to search from."""

    def answers(self, state: State) -> Sequence[Answer]:
        """The answers to try."""

    def forced(self, state: State) -> Answer | None:
        """An answer to give at once, so that the state need not be kept."""

    def stop(self, state: State) -> Hashable:
        """Why to go no further, or None. It is shown every state. Those that stop for one reason are one point."""


class Effect(NamedTuple):
    """When a move is made, and what the packed variables are after it, in terms of those before and of the answers."""

    conditions: Mapping[Term, bool]
    values: Mapping[str, Term]
    relation: Any


class Move(NamedTuple):
    """It has no `answer` where that is one of its source's `pool`. It `ends` if it passes through an ending.

    It is `silent` if the player has no part in it.
    """

    source: "Point"
    answer: Answer | None
    target: "Point"
    ends: bool
    silent: bool
    effect: Effect | None


class Point:
    """`slots` are the packed variables, with their bits; in `state` each has its type in place of a value.

    `reach` is the marks that play comes to, by ways that end in at most so many `hidden_rolls`. `answers` are tried one
    by one, unless they are packed too: then the `pool` has them by variable, with those of hidden rolls that follow.
    """

    __slots__ = ("answers", "hidden_rolls", "moves", "pool", "reach", "slots", "state", "stop", "untried")

    def __init__(self, state: State, slots: Mapping[str, int], stop: Hashable, nothing: Marks) -> None:
        self.state, self.slots, self.stop, self.reach = state, slots, stop, nothing
        self.hidden_rolls = 0
        self.moves: list[Move] = []
        self.answers: Sequence[Answer] = ()
        self.pool: Mapping[str, Sequence[int]] | None = None
        self.untried: dict[Any, Marks] | None = None


class Region(dict[Point, Marks]):
    """Some states, as the marks of each point that has any."""

    def outside(self, point: Point, marks: Marks) -> Marks:
        """Those of a point's marks that are not in the region."""
        return marks & ~self[point] if point in self else marks

    def add(self, point: Point, marks: Marks) -> None:
        self[point] = self[point] | marks if point in self else marks
