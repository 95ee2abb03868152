"""The two ways to take steps: from one state at a time, or from all that a trace stands for."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from flowrun.analysis.budget import Budget
from flowrun.analysis.explorer.machines import SearchMachine
from flowrun.analysis.explorer.points import Effect, Marks, Move, Plan, Point
from flowrun.engine.machine import Machine
from flowrun.engine.state import State
from flowrun.program.values import Answer

_MOST_FORCED = 50
_NO_SLOTS: Mapping[str, int] = {}


class Arrival(NamedTuple):
    """Where a step comes to, after so many `forced` choices."""

    state: State
    stop: Hashable
    forced: int
    slots: Mapping[str, int] = _NO_SLOTS
    effect: Effect | None = None


class Stepper:
    """Packs nothing, so each point is one state."""

    packs = False
    everything: Marks = -1
    nothing: Marks = 0

    def __init__(self, plan: Plan, budget: Budget, machine: Machine | None = None) -> None:
        self.plan, self.budget = plan, budget
        self.machine = machine or plan.own_machine or SearchMachine(plan.liveness, **plan.machine)

    def root(self, state: State) -> tuple[Arrival, Marks]:
        return self.settled(state), self.everything

    def arrivals(self, point: Point, marks: Marks) -> Iterator[tuple[Answer | None, Arrival]]:
        """The steps from these marks that have not been taken before."""
        point.answers = self.plan.answers(point.state)
        for answer in plainest_first(point.answers):
            self.budget.spend(1)
            yield answer, self.settled(self.machine.step(point.state, answer))

    def settled(self, state: State) -> Arrival:
        """Where play comes to, going straight through a few forced choices."""
        for forced in range(_MOST_FORCED + 1):
            self.budget.count_work(state)
            stop = self.plan.stop(state)
            if stop is not None or forced == _MOST_FORCED or (answer := self.plan.forced(state)) is None:
                break
            state = self.machine.step(state, answer)
        return Arrival(state, stop, forced)

    def size(self, marks: Marks) -> int:
        """How much work it is to go on from the marks."""
        return 1

    def simpler(self, fresh: Marks, all_so_far: Marks) -> Marks:
        """Marks to go on from. Nothing new comes of the older ones, but with them the diagram may be smaller."""
        return fresh

    def image(self, move: Move, marks: Marks) -> Marks:
        return marks

    def preimage(self, move: Move, marks: Marks) -> Marks:
        return marks

    def one_of(self, point: Point, marks: Marks) -> Marks:
        return marks

    def count(self, point: Point, name: str | None = None) -> int:
        """How many states of the point play reaches, or how many values one of its packed variables has in them."""
        return 1

    def taken(self, move: Move, marks: Marks, goal: Marks) -> tuple[Sequence[Any], Marks]:
        """The plainest answers by which a move leads from one state into the goal, and the state that it comes to."""
        return [move.answer], goal


def plainest_first(options: Sequence[Any]) -> Iterator[Any]:
    """Witnesses read better with small numbers."""
    if isinstance(options, range) and 0 in options:
        yield from range(options.stop)
        options = range(-1, options.start - 1, -1)
    yield from options
