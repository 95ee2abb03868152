"""The search for every state, and the ways through what it found."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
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
_FEW_POINTS = 4
# After so long, and each time that that doubles, packing must have done the work of so many single steps.
_TRIAL_TRACES, _STEPS_FOR_A_TRACE = 2000, 8
_TRIAL_SECONDS, _STEPS_IN_A_SECOND = 3, 20_000


class Search:
    def __init__(self, stepper: Stepper) -> None:
        self.stepper, self.plan, self.budget = stepper, stepper.plan, stepper.budget
        self.program = self.plan.liveness.program
        self.points: dict[object, Point] = {}
        self.fired: set[str] = set()
        self.entered: set[str] = set()
        self.included: set[str] = set()
        self.moves = 0
        self.finished = False
        self.roots: list[tuple[Point, Marks]] = []
        self._fresh, self._queue, self._serials = Region(), list[tuple[int, int, Point]](), count()
        self._most_hidden_rolls, self._near = 0, list[Region]()
        self._steps = self._expand()

    def advance(self) -> bool:
        """Go on a little, if there is anywhere left to go."""
        self.finished = not next(self._steps, False)
        return not self.finished

    @property
    def steps_in_sight(self) -> int:
        """Those that are taken, and about as many as the points that are waiting will take."""
        return self.budget.spent + len(self._queue) * self.moves // (len(self.points) - len(self._queue) + _FEW_POINTS)

    @cached_property
    def sources(self) -> dict[Point, list[Move]]:
        sources = defaultdict(list)
        for point in self.points.values():
            for move in point.moves:
                sources[move.target].append(move)
        return sources

    def waves(self, found: Region, fresh: Region, *, backward: bool, within: Region | None = None) -> Iterator[Region]:
        """Add to what is `found` the `fresh` marks, and then, a move at a time, all that they lead to or come from."""
        follow, nothing = self.stepper.preimage if backward else self.stepper.image, self.stepper.nothing
        for point, marks in fresh.items():
            found.add(point, marks)
        while fresh:
            yield fresh
            wave, fresh = {point: self.stepper.simpler(new, found[point]) for point, new in fresh.items()}, Region()
            for point, marks in wave.items():
                for move in self.sources[point] if backward else point.moves:
                    other = move.source if backward else move.target
                    room = found.outside(other, other.reach if within is None else within.get(other, nothing))
                    if room != nothing and (new := follow(move, marks) & room) != nothing:
                        found.add(other, new)
                        fresh.add(other, new)

    def spread(self, found: Region, fresh: Region, *, backward: bool, within: Region | None = None) -> Region:
        """Go through all the waves, and give the last."""
        last = fresh
        for wave in self.waves(found, fresh, backward=backward, within=within):
            last = wave
        return last

    def answers_to(self, goal: Region) -> list[Answer]:
        """A shortest list of answers that leads from a root into the goal."""
        (marks, way), answers = self._way_to(goal), list[Answer]()
        for move, aim in way:
            given, marks = self.stepper.taken(move, marks, aim)
            answers += () if is_pause(move.source) else given
        return answers

    def overlong(self) -> Fault | None:
        """Play gives up on a long enough row of hidden rolls, where a search would go on."""
        if self._most_hidden_rolls <= limits.JUMPS:
            return None
        rolls = 0
        for move, _ in self._way_to([*self._layers()][-1])[1]:
            rolls = _hidden_rolls_after(move, rolls)
            if rolls > limits.JUMPS and isinstance(query := move.source.state.prompt, Query):
                message = f"Play makes more than {limits.JUMPS:,} hidden rolls without waiting for the player."
                return Fault("endless", message, query.question.at)
        return None

    def _layers(self) -> Iterator[Region]:
        """The states that each number of moves first comes to. They are worked out once, as far as they are wanted."""
        yield from self._near
        for layer in self._further:
            self._near.append(layer)
            yield layer

    @cached_property
    def _further(self) -> Iterator[Region]:
        roots = Region()
        for root in self.roots:
            roots.add(*root)
        return self.waves(Region(), roots, backward=False)

    def _way_to(self, goal: Region) -> tuple[Marks, list[tuple[Move, Marks]]]:
        """The marks of a root, and a shortest row of moves from them, each with the marks that it must come to."""
        stepper, nothing, passed = self.stepper, self.stepper.nothing, list[Region]()
        for layer in self._layers():
            shared = (point for point in min(goal, layer, key=len) if point in goal and point in layer)
            met = ((point, goal[point] & layer[point]) for point in shared)
            if end := next((each for each in met if each[1] != nothing), None):
                break
            passed.append(layer)
        else:
            raise Exhausted  # An earlier call was cut short, and the layers end there.
        (point, marks), way = end, list[tuple[Move, Marks]]()
        for layer in reversed(passed):
            moves = (move for move in self.sources[point] if move.source in layer)
            starts = ((move, stepper.preimage(move, marks) & layer[move.source]) for move in moves)
            move, start = next(each for each in starts if each[1] != nothing)
            way.append((move, marks))
            point, marks = move.source, start
        return marks, way[::-1]

    def _expand(self) -> Iterator[bool]:
        stepper, endings = self.stepper, self.program.endings
        for state in self.plan.roots(stepper.machine):
            arrival, marks = stepper.root(state)
            self.roots.append((self._point(arrival), marks))
            self._reach(*self.roots[-1], 0, 0)
        while self._queue:
            now, _, point = heappop(self._queue)
            marks, rolls = stepper.simpler(self._fresh.pop(point), point.reach), point.hidden_rolls
            for move in point.moves:
                self._reach(move.target, stepper.image(move, marks), now, _hidden_rolls_after(move, rolls))
            for answer, arrival in stepper.arrivals(point, marks):
                ends = not endings.isdisjoint(arrival.state.entered)
                silent = point.state.awaits_hidden_roll and not arrival.forced
                point.moves.append(move := Move(point, answer, self._point(arrival), ends, silent, arrival.effect))
                self._reach(move.target, stepper.image(move, marks), now, _hidden_rolls_after(move, rolls))
                self.moves += 1
                yield True
            yield True

    def _reach(self, point: Point, marks: Marks, now: int, hidden_rolls: int) -> None:
        """A point waits for as long as its marks are intricate. By then more have come, and they are often simpler."""
        if (new := marks & ~point.reach) == self.stepper.nothing:
            return
        point.reach |= new
        if hidden_rolls > point.hidden_rolls:
            point.hidden_rolls, self._most_hidden_rolls = hidden_rolls, max(hidden_rolls, self._most_hidden_rolls)
        if point.stop is None:
            if point not in self._fresh:
                wait = min(self.stepper.size(new), self.stepper.size(point.reach))
                heappush(self._queue, (now + wait, next(self._serials), point))
            self._fresh.add(point, new)

    def _point(self, arrival: Arrival) -> Point:
        state, stop, _, slots, _ = arrival
        self.fired.update(state.fired)
        self.entered.update(state.entered)
        self.included.update(state.included)
        key: Any = self.plan.merging.key(state) if stop is None else (stop, self.plan.merging.kept(state))
        if self.program.goes_back and stop is None:
            state = _noting_bounce(state)
            key = key, state.values.get(BOUNCED)
        if (point := self.points.get(key)) is None:
            self.budget.keep(state)
            point = self.points[key] = Point(
                state.as_start() if stop is None else state, slots, stop, self.stepper.nothing
            )
        return point


def is_pause(point: Point, *, at_entry: bool = False) -> bool:
    """Whether only the search waits here. With `at_entry`, whether it does so at the top of a passage."""
    query = point.state.prompt
    return isinstance(query, Query) and query.question.variable == PAUSE and not (at_entry and query.question.id)


def _hidden_rolls_after(move: Move, before: int) -> int:
    return before + (len(move.source.pool or ()) or not is_pause(move.source)) if move.silent else 0


def _noting_bounce(state: State) -> State:
    return state._replace(values={**state.values, BOUNCED: len(state.entered) > 1}) if state.entered else state


def explore(plan: Plan, budget: Budget, spare_bits: int = 0, *, cuts: bool = False) -> Search:
    """Search state by state while that is quick, and then in bulk, unless that turns out to gain nothing."""
    search = singly = Search(Stepper(plan, budget))
    with suppress(Exhausted):
        while singly.advance():
            places = len(singly.entered) + len(singly.roots)
            if singly.steps_in_sight > _STEPS_BEFORE_PACKING + _STEPS_FOR_A_PLACE * places and not plan.own_machine:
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
