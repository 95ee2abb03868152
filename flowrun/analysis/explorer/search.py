"""The breadth-first search, and the ways through what it found."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from flowrun import limits
from flowrun.analysis.budget import Budget, Exhausted
from flowrun.analysis.explorer.points import Marks, Move, Plan, Point, Region
from flowrun.analysis.explorer.steppers import Arrival, Stepper
from flowrun.analysis.liveness import PAUSE
from flowrun.engine.state import Fault, Query, State
from flowrun.program.values import Answer

# Among the values, for a story that can go back: whether the passage before this one sent play on at once.
BOUNCED = "#bounced"
# So many steps cost less than loading the libraries that packing needs.
_STEPS_BEFORE_PACKING = 6000
_STEPS_FOR_A_PLACE = 60
# After so long, and each time that that doubles, packing must have done the work of so many single steps.
_TRIAL_TRACES, _STEPS_FOR_A_TRACE = 2000, 8
_TRIAL_SECONDS, _STEPS_IN_A_SECOND = 3, 20_000
_MOST_IN_A_POOL = 18


class Search:
    def __init__(self, stepper: Stepper) -> None:
        self.stepper, self.plan, self.budget = stepper, stepper.plan, stepper.budget
        self.program = self.plan.liveness.program
        self.points: dict[object, Point] = {}
        self.fired: set[str] = set()
        self.entered: set[str] = set()
        self.included: set[str] = set()
        self.depth = self.moves = 0
        self.finished = False
        self._frontier = Region()
        self.roots: list[tuple[Point, Marks]] = []
        self._levels = self._expand()

    def advance(self) -> bool:
        """Go on a little, if there is anywhere left to go."""
        self.finished = not next(self._levels, False)
        return not self.finished

    @cached_property
    def sources(self) -> dict[Point, list[Move]]:
        sources = defaultdict(list)
        for point in self.points.values():
            for move in point.moves:
                sources[move.target].append(move)
        return sources

    def spread(self, found: Region, fresh: Region, *, backward: bool, within: Region | None = None) -> Region:
        """Add to what is `found` the `fresh` marks, and all that they lead to or come from. Gives the furthest."""
        follow, nothing = self.stepper.preimage if backward else self.stepper.image, self.stepper.nothing
        for point, marks in fresh.items():
            found.add(point, marks)
        furthest = fresh
        while fresh:
            furthest, fresh = fresh, Region()
            for point, marks in furthest.items():
                for move in self.sources[point] if backward else point.moves:
                    other = move.source if backward else move.target
                    room = found.outside(other, other.reach if within is None else within.get(other, nothing))
                    if room != nothing and (new := follow(move, marks) & room) != nothing:
                        found.add(other, new)
                        fresh.add(other, new)
        return furthest

    def answers_to(self, goal: Region) -> list[Answer]:
        """A shortest list of answers that leads from a root into the goal."""
        (marks, way), answers = self._way_to(goal), list[Answer]()
        for move, aim in way:
            given, marks = self.stepper.taken(move, marks, aim)
            answers += () if is_pause(move.source) else given
        return answers

    def overlong(self) -> Fault | None:
        """Play gives up on a long enough row of hidden rolls, where a search would go on."""
        if self.depth * _MOST_IN_A_POOL < limits.JUMPS:
            return None
        last, rolls = max(self.points.values(), key=lambda point: max(point.layers, default=0)), 0
        for move, _ in self._way_to(Region({last: last.layers[max(last.layers)]}))[1]:
            rolls = rolls + (len(move.source.pool or ()) or not is_pause(move.source)) if move.silent else 0
            if rolls >= limits.JUMPS and isinstance(query := move.source.state.prompt, Query):
                message = f"Play makes more than {limits.JUMPS:,} hidden rolls without waiting for the player."
                return Fault("endless", message, query.question.at)
        return None

    def _way_to(self, goal: Region) -> tuple[Marks, list[tuple[Move, Marks]]]:
        """The marks of a root, and a shortest row of moves from them, each with the marks that it must come to."""
        stepper, nothing = self.stepper, self.stepper.nothing
        met = ((depth, p, marks & layer) for p, marks in goal.items() for depth, layer in p.layers.items())
        depth, point, marks = min((each for each in met if each[2] != nothing), key=lambda each: each[0])
        way: list[tuple[Move, Marks]] = []
        for earlier in reversed(range(depth)):
            moves = (move for move in self.sources[point] if earlier in move.source.layers)
            starts = ((move, stepper.preimage(move, marks) & move.source.layers[earlier]) for move in moves)
            move, start = next(each for each in starts if each[1] != nothing)
            way.append((move, marks))
            point, marks = move.source, start
        return marks, way[::-1]

    def _expand(self) -> Iterator[bool]:
        stepper, endings = self.stepper, self.program.endings
        for state in self.plan.roots(stepper.machine):
            arrival, marks = stepper.root(state)
            self.roots.append((self._point(arrival), marks))
            self._reach(*self.roots[-1])
        while self._frontier:
            frontier = {point: stepper.covering(point, fresh) for point, fresh in self._frontier.items()}
            self._frontier = Region()
            self.depth += 1
            for point, fresh in frontier.items():
                for move in point.moves:
                    self._reach(move.target, stepper.image(move, fresh))
                for answer, arrival in stepper.arrivals(point, fresh):
                    ends = not endings.isdisjoint(arrival.state.entered)
                    silent = point.state.awaits_hidden_roll and not arrival.forced
                    point.moves.append(move := Move(point, answer, self._point(arrival), ends, silent, arrival.effect))
                    self._reach(move.target, stepper.image(move, fresh))
                    self.moves += 1
                    yield True
                yield True

    def _reach(self, point: Point, marks: Marks) -> None:
        nothing = self.stepper.nothing
        if (new := marks & ~point.reach) != nothing:
            point.reach |= new
            point.layers[self.depth] = layer = point.layers.get(self.depth, nothing) | new
            if point.stop is None:
                self._frontier[point] = layer

    def _point(self, arrival: Arrival) -> Point:
        state, stop, _, slots, _ = arrival
        self.fired.update(state.fired)
        self.entered.update(state.entered)
        self.included.update(state.included)
        key: Any = self.plan.liveness.key(state) if stop is None else (stop, self.plan.liveness.kept(state))
        if self.program.goes_back and stop is None:
            state = _noting_bounce(state)
            key = key, state.values.get(BOUNCED)
        if (point := self.points.get(key)) is None:
            self.budget.keep(state)
            point = self.points[key] = Point(state, slots, stop, self.stepper.nothing)
        return point


def is_pause(point: Point, *, at_entry: bool = False) -> bool:
    """Whether only the search waits here. With `at_entry`, whether it does so at the top of a passage."""
    query = point.state.prompt
    return isinstance(query, Query) and query.question.variable == PAUSE and not (at_entry and query.question.id)


def _noting_bounce(state: State) -> State:
    return state._replace(values={**state.values, BOUNCED: len(state.entered) > 1}) if state.entered else state


def explore(plan: Plan, budget: Budget, spare_bits: int = 0, *, cuts: bool = False) -> Search:
    """Search state by state while that is quick, and then in bulk, unless that turns out to gain nothing."""
    search = singly = Search(Stepper(plan, budget))
    with suppress(Exhausted):
        while singly.advance():
            places = len(singly.entered) + len(singly.roots)
            if budget.spent > _STEPS_BEFORE_PACKING + _STEPS_FOR_A_PLACE * places and not plan.own_machine:
                search = in_bulk(plan, budget, spare_bits, cuts=cuts)
                search = search if _pays(search) else singly
                break
        while search.advance():
            pass
    return search


def in_bulk(plan: Plan, budget: Budget, spare_bits: int, *, cuts: bool) -> Search:
    from flowrun.analysis.explorer.bulk import BulkStepper
    from flowrun.analysis.explorer.packing import Packing

    return Search(BulkStepper(plan, budget, Packing(plan.liveness.program, plan.settings), spare_bits, cuts=cuts))


def _pays(search: Search) -> bool:
    """Go on to the end, unless the diagrams outgrow their room, or single steps would be quicker."""
    budget, traces, seconds = search.budget, _TRIAL_TRACES, search.budget.elapsed + _TRIAL_SECONDS
    with suppress(MemoryError):
        while search.advance():
            if search.moves > traces or budget.elapsed > seconds:
                steps = sum(search.stepper.count(point) * len(point.answers) for point in search.points.values())
                if steps < max(_STEPS_FOR_A_TRACE * search.moves, _STEPS_IN_A_SECOND * budget.elapsed):
                    break
                traces, seconds = 2 * max(traces, search.moves), 2 * max(seconds, budget.elapsed)
    return search.finished
