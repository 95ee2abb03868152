"""Every state that a play can reach.

An input that is asked for once and never changed is a *parameter*. Carrying parameters in each state would multiply
the states by every combination of them, so a state forgets them between uses, and is marked with the combinations
under which it can be reached: one bit each, in one integer. Asking again narrows the mark, which keeps it exact.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from flowrun.analysis.budget import Budget
from flowrun.analysis.liveness import Liveness
from flowrun.engine.machine import Machine
from flowrun.engine.queries import any_answer, fixed_options
from flowrun.engine.state import Fault, Menu, Query, State
from flowrun.errors import FlowError
from flowrun.program.model import Program
from flowrun.program.nodes import Capture, Question, assigned_by
from flowrun.program.values import Answer

_MOST_COMBINATIONS = 8192


class Edge(NamedTuple):
    answer: Answer
    guard: int
    target: "Point"


class Point:
    """One merged state. `reach` has a bit for each combination of parameters under which play gets here."""

    __slots__ = ("edges", "ends", "first", "reach", "state", "untried")

    def __init__(self, state: State) -> None:
        self.state = state
        self.edges: list[Edge] = []
        self.untried: Iterator[tuple[Answer, int]] | list[tuple[Answer, int]] | None = None
        self.reach = self.first = self.ends = 0


class Search:
    def __init__(self, program: Program, budget: Budget) -> None:
        self.program, self.machine = program, Machine(program, quiet=True, exacting=True)
        self.everyone, self.guards = _parameters(program)
        self.liveness = Liveness(program, self.guards, text_matters=True)
        self.points: dict[object, Point] = {}
        self.fired: set[str] = set()
        self.entered: set[str] = set()
        self.included: set[str] = set()
        self.free_text: list[Query] = []
        self.too_many: list[tuple[Query, str]] = []
        self.budget = budget
        self.start = self._point(self.machine.start())
        self.finished = self._explore()

    @property
    def saw_everything(self) -> bool:
        faults = (point.state.prompt for point in self.points.values())
        unrun = any(isinstance(fault, Fault) and fault.code == "unsupported" for fault in faults)
        return self.finished and not (self.free_text or self.too_many or unrun)

    def answers_to(self, goal: Point, combination: int) -> list[tuple[State, Answer]]:
        """A shortest list of answers that leads to the goal under one combination of parameters."""
        came: dict[Point, tuple[Point, Answer] | None] = {self.start: None}
        queue = [self.start]
        for point in queue:
            if goal in came:
                break
            for answer, guard, target in point.edges:
                if guard & combination and target not in came:
                    came[target] = point, answer
                    queue.append(target)
        answers = []
        while link := came[goal]:
            goal = link[0]
            answers.append((goal.state, link[1]))
        return answers[::-1]

    def _explore(self) -> bool:
        """Breadth first, so that each point's `first` combinations are those with the shortest way to it."""
        frontier = {self.start: self.everyone}
        self.start.reach = self.start.first = self.everyone
        while frontier:
            arrivals, frontier = frontier, {}
            for point, fresh in arrivals.items():
                within_limit = point.untried == [] or self._expand(point, fresh)
                for _, guard, target in point.edges:
                    if new := fresh & guard & ~target.reach:
                        target.first = target.first or new
                        target.reach |= new
                        frontier[target] = frontier.get(target, 0) | new
                if not within_limit:
                    return False
        return True

    def _expand(self, point: Point, combinations: int) -> bool:
        waiting = []
        for answer, guard in self._answers(point) if point.untried is None else point.untried:
            if not guard & combinations:
                waiting.append((answer, guard))
                continue
            if not self.budget.allows_step():
                return False
            after = self.machine.step(point.state, answer)
            point.edges.append(Edge(answer, guard, self._point(after)))
            if after.entered and not self.program.endings.isdisjoint(after.entered):
                point.ends |= guard
        point.untried = waiting
        return True

    def _answers(self, point: Point) -> Iterator[tuple[Answer, int]]:
        prompt = point.state.prompt
        options: Iterable[Answer] = ()
        if isinstance(prompt, Menu):
            options = range(len(prompt.choices))
        elif isinstance(prompt, Query):
            if prompt.question.variable in self.guards:
                return iter(self.guards[prompt.question.variable].items())
            steers = self.liveness.answer_steers(prompt.question)
            if steers and prompt.question.kind == "write":
                self.free_text.append(prompt)
            try:
                options = _plainest_first(prompt.options) if steers else [any_answer(prompt)]
            except FlowError as error:
                self.too_many.append((prompt, error.message))
        return ((option, self.everyone) for option in options)

    def _point(self, state: State) -> Point:
        self.fired.update(state.fired)
        self.entered.update(state.entered)
        self.included.update(state.included)
        self.budget.count_work(state)
        prompt = state.prompt
        key = (prompt.code, prompt.at) if isinstance(prompt, Fault) else self.liveness.key(state)
        point = self.points.get(key)
        if point is None:
            self.budget.keep(state, self.everyone.bit_length() // 4)
            point = self.points[key] = Point(state if isinstance(prompt, Fault) else self._forgetting(state))
        return point

    def _forgetting(self, state: State) -> State:
        steering, needed = self.liveness.names(self.liveness.live(state)) if self.guards else ((), ())
        if unwanted := self.guards.keys() - steering - set(needed):
            return state._replace(values={name: value for name, value in state.values.items() if name not in unwanted})
        return state


def _plainest_first(options: Sequence[Answer]) -> Iterable[Answer]:
    """Witnesses read better with small numbers."""
    if isinstance(options, range) and 0 in options:
        return chain(range(options.stop), range(-1, options.start - 1, -1))
    return options


def _parameters(program: Program) -> tuple[int, dict[str, dict[Answer, int]]]:
    """The mark of all combinations, and for each value of each parameter the mark of those that have it."""
    changed = {name for node in program.logic if not isinstance(node, Question) for name in assigned_by(node)}
    changed.update(*(node.variables for node in program.logic if isinstance(node, Capture)))
    size, guards = 1, dict[str, dict[Answer, int]]()
    for name, questions in program.questions.items():
        options = fixed_options(questions[0])
        constant = all(question.once and fixed_options(question) == options for question in questions)
        if (
            options
            and constant
            and name not in changed
            and name[0] != "_"
            and size * len(options) <= _MOST_COMBINATIONS
        ):
            copies = sum(1 << size * index for index in range(len(options)))
            guards = {known: {value: mark * copies for value, mark in marks.items()} for known, marks in guards.items()}
            guards[name] = {
                value: (1 << size) - 1 << size * index for index, value in enumerate(_plainest_first(options))
            }
            size *= len(options)
    return (1 << size) - 1, guards
