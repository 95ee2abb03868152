"""Steps from many states at once. One of them is traced, and the trace is applied to all that meet its conditions."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import and_
from typing import Any

from flowrun.analysis.budget import Budget
from flowrun.analysis.explorer import terms
from flowrun.analysis.explorer.diagrams import Diagrams
from flowrun.analysis.explorer.machines import TracingMachine
from flowrun.analysis.explorer.packing import WIDEST, Packing
from flowrun.analysis.explorer.points import BEYOND, Effect, Marks, Move, Plan, Point
from flowrun.analysis.explorer.steppers import Arrival, Stepper, plainest_first
from flowrun.analysis.explorer.terms import Term
from flowrun.analysis.explorer.tracing import Traced, Untraceable
from flowrun.engine.memory import fingerprint
from flowrun.engine.state import CAPTURED, FRAMES, Query, State
from flowrun.program.expressions import FORK
from flowrun.program.values import Answer

_STEPS_FOR_A_TRACE = 20


class BulkStepper(Stepper):
    """A number that outgrows its bits is no longer packed. If it `cuts`, the search goes no further from there."""

    packs = True

    def __init__(self, plan: Plan, budget: Budget, packing: Packing, spare_bits: int, *, cuts: bool) -> None:
        machine = TracingMachine(plan.liveness, **plan.machine)
        super().__init__(plan, budget, machine)
        self.trace = machine.trace
        groups = packing.widths(spare_bits)
        self.diagrams = Diagrams(groups, budget.most_nodes)
        self.widths = {name: width for names, width in groups for name in names}
        self.everything, self.nothing = self.diagrams.true, self.diagrams.false
        self.pools, self.cuts = packing.pools, cuts

    def root(self, state: State) -> tuple[Arrival, Marks]:
        self.trace.begin()
        arrival, values = self._packed(self.settled(state))
        return arrival, self.diagrams.having(arrival.slots, {name: term.numbers[0] for name, term in values.items()})

    def arrivals(self, point: Point, marks: Marks) -> Iterator[tuple[Answer | None, Arrival]]:
        if point.untried is None:
            point.answers = self.plan.answers(point.state)
            point.pool = self._pool(point)
            throws = (self.diagrams.among(*each) for each in (point.pool or {}).items())
            answers = [None] if point.pool else plainest_first(point.answers)
            # True and 1 are different answers, so they are told apart by their places.
            point.untried = dict.fromkeys(enumerate(answers), reduce(and_, throws, self.everything))
        for key, untried in point.untried.items():
            while (waiting := marks & untried) != self.nothing:
                self.budget.spend(_STEPS_FOR_A_TRACE)
                arrival = self._traced(point, key[1], waiting, untried)
                assert arrival.effect
                point.untried[key] = untried = untried & ~arrival.effect.relation.guard
                yield key[1], arrival

    def size(self, marks: Marks) -> int:
        return int(marks.node_count())

    def simpler(self, fresh: Marks, all_so_far: Marks) -> Marks:
        return min(fresh, all_so_far, key=self.size)

    def image(self, move: Move, marks: Marks) -> Marks:
        assert move.effect
        self.budget.spend(1)
        return self.diagrams.image(move.effect.relation, marks)

    def preimage(self, move: Move, marks: Marks) -> Marks:
        assert move.effect
        self.budget.spend(1)
        before = self.diagrams.preimage(move.effect.relation, marks)
        return self.diagrams.without(before, move.source.pool or ()) & move.source.reach

    def one_of(self, point: Point, marks: Marks) -> Marks:
        return self.diagrams.having(point.slots, self.diagrams.sample(marks, point.slots))

    def count(self, point: Point, name: str | None = None) -> int:
        if name is None:
            return self.diagrams.count(point.reach, point.slots)
        marks = self.diagrams.without(point.reach, point.slots.keys() - {name})
        return self.diagrams.count(marks, {name: point.slots[name]})

    def taken(self, move: Move, marks: Marks, goal: Marks) -> tuple[Sequence[Any], Marks]:
        assert move.effect
        ways, answers = marks & self.diagrams.preimage(move.effect.relation, goal), []
        for name, options in (move.source.pool or {}).items():
            throws = (
                ways & self.diagrams.having({name: self.widths[name]}, {name: n}) for n in plainest_first(options)
            )
            ways = next(throw for throw in throws if throw != self.nothing)
            answers.append(self.diagrams.sample(ways, {name: self.widths[name]})[name])
        return answers or [move.answer], self.diagrams.image(move.effect.relation, ways)

    def _pool(self, point: Point) -> dict[str, Sequence[int]] | None:
        prompt, pool = point.state.prompt, {}
        if (
            isinstance(prompt, Query)
            and not prompt.is_list
            and prompt.question.variable != FORK
            and len(point.answers) > 1
        ):
            throws: list[tuple[Any, Any]] = [(prompt.question, point.answers), *self.pools.get(prompt.question.id, ())]
            for question, options in throws:
                name = question.variable
                if name in pool or not (self._fits(name, options[0]) and self._fits(name, options[-1])):
                    break
                pool[name] = options
        return pool or None

    def _fits(self, name: str, value: object) -> bool:
        if name not in self.widths or not isinstance(value, int):
            return False
        return -(half := 1 << self.widths[name] - 1) <= value < half

    def _traced(self, point: Point, answer: Answer | None, waiting: Marks, untried: Marks) -> Arrival:
        given = {**point.slots, **{name: self.widths[name] for name in point.pool or ()}}
        samples = self.diagrams.sample(waiting, given)
        held = {name: Traced(samples[name], terms.variable(name, width)) for name, width in given.items()}
        (trace := self.trace).begin()
        try:
            arrival, values = self._stepped(point, answer, held)
        except Untraceable:
            trace.begin()
            arrival, values = self._stepped(point, answer, {n: trace.pinned(it) for n, it in held.items()})
        met = (
            self.diagrams.holds(test) if holds else ~self.diagrams.holds(test)
            for test, holds in trace.conditions.items()
        )
        changes = {name: term for name, term in values.items() if name not in held or term is not held[name].term}
        relation = self.diagrams.relation(
            reduce(and_, met, untried), changes, arrival.slots, given.keys() - arrival.slots
        )
        return arrival._replace(effect=Effect(trace.conditions, values, relation))

    def _stepped(self, point: Point, answer: Answer | None, held: Mapping[str, Any]) -> tuple[Arrival, dict[str, Term]]:
        state = point.state._replace(values={**point.state.values, **{name: held[name] for name in point.slots}})
        answers: list[Any] = [held[name] for name in point.pool] if point.pool else [answer]
        for index, each in enumerate(answers):
            if index and self.plan.stop(state) is not None:
                break
            state = self.machine.step(state, each)
        return self._packed(self.settled(state))

    def _packed(self, arrival: Arrival) -> tuple[Arrival, dict[str, Term]]:
        """The state with a type in place of each value that steers and fits, and the term of each."""
        state = arrival.state
        hash(fingerprint(map(state.values.get, (FRAMES, CAPTURED))))  # Nothing that is traced may be set aside.
        values, slots, packed = dict(state.values), {}, {}
        for name in self.plan.merging.steering(state, stopped=arrival.stop is not None):
            value: Any = values.get(name)
            sample = value.sample if type(value) is Traced else value
            term = value.term if type(value) is Traced else terms.constant(value) if isinstance(value, int) else None
            if term and name in self.widths:
                if type(sample) is int and (ceiling := self.plan.merging.ceilings.get(name)):
                    term, sample = terms.least(term, terms.constant(ceiling)), min(sample, ceiling)
                width = 1 if type(sample) is bool else self.widths[name]
                if width == 1 or self._note_fit(name, term, sample):
                    values[name], slots[name], packed[name] = type(sample), width, term
                    continue
                if self.cuts and width < WIDEST:
                    return arrival._replace(state=state._replace(values={}), stop=BEYOND), {}
            if term:
                values[name] = self.trace.pinned(value)
        values |= {name: value.sample for name, value in values.items() if type(value) is Traced}
        return arrival._replace(state=state._replace(values=values), slots=slots), packed

    def _note_fit(self, name: str, term: Term, sample: int) -> bool:
        half = 1 << self.widths[name] - 1
        if term.size >= half and term is not terms.variable(name, self.widths[name]):
            self.trace.note(terms.below(term, terms.constant(-half)), sample < -half)
            self.trace.note(terms.below(term, terms.constant(half)), sample < half)
        return -half <= sample < half
