"""Which variables still matter at each point.

A variable *steers* while its value can still change what happens. It is *needed* while it may yet be read at all:
then only whether it has a value matters. Both are kept in one integer, two bits to a variable.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, reduce
from operator import or_
from typing import NamedTuple, assert_never

from flowrun import limits
from flowrun.analysis.graph import reversed_edges
from flowrun.analysis.magnitudes import Magnitudes
from flowrun.engine.state import Menu, Query, State
from flowrun.program.expressions import (
    ARGUMENTS,
    HISTORY,
    LAST,
    PREVIOUS,
    VISITS,
    Const,
    Expr,
    possible_values,
    variables,
)
from flowrun.program.model import Program
from flowrun.program.nodes import (
    PROSE,
    Assert,
    Body,
    Call,
    Capture,
    Change,
    Each,
    Goto,
    Group,
    If,
    Include,
    Link,
    Logic,
    Loop,
    Print,
    Question,
    Region,
    Revise,
    Set,
    Skip,
    Table,
    Unsupported,
    Widget,
    assigned_by,
    bodies_of,
    expressions_of,
    only_shows,
)
from flowrun.program.values import Scalar, shown
from flowrun.program.visits import asked_by

# The variable of a hidden roll that only a search makes, to take stock before a branch or at the top of a passage.
PAUSE = "_#pause"
# Before a variable's name, the setting that is to answer its questions.
SETTING = "#given "
_NEEDED, _STEERS = 1, 3
_MOST_INCLUDES_TRACED = 2000


class Onward(NamedTuple):
    """What is live where play can leave a body early: at its passage's end, and after <<continue>> and <<break>>."""

    at_end: int = 0
    skips: tuple[int, ...] = ()


class Liveness:
    """`forgettable` variables are asked for again, not remembered, where their next use is a `once` question.

    With `text_matters` false only outcomes do: a branch that changes just the text steers nothing, nor does
    anything past an outcome. `watched` variables are wanted wherever play ends. States carry the `given` settings.
    `outside` are the values that variables may have from elsewhere than the flow.
    """

    def __init__(
        self,
        program: Program,
        forgettable: Collection[str] = (),
        *,
        text_matters: bool,
        watched: Collection[str] = (),
        given: Collection[str] = (),
        outside: Iterable[tuple[str, object]] = (),
    ) -> None:
        self.program, self.forgettable, self.text_matters = program, forgettable, text_matters
        self.counted = program.counted
        names = [*sorted(program.written), PREVIOUS, LAST, HISTORY, *(f"{VISITS}{name}" for name in self.counted)]
        names += [SETTING + name for name in given]
        self.shift = {name: 2 * index for index, name in enumerate(names)}
        captures = (node.variables for node in program.every(Capture))
        self.capturable = self.bits({ARGUMENTS}.union(*captures), _STEERS)
        self.everything = self.bits(self.shift, _STEERS)
        self.lasting = self.bits([name for name in self.shift if name[0] != "_"], _STEERS)
        self.watched = self.bits(watched, _STEERS)
        scalars = dict.fromkeys((name, Const(value)) for name, value in outside if isinstance(value, int | float | str))
        self.from_outside = [Set(name, value, program.story.top) for name, value in scalars]
        self.magnitudes = Magnitudes([*program.assignments, *self.from_outside])
        self.at_entry: dict[str, int] = {}
        self.at_node: dict[str, int] = {}
        self.names, self._read_by = cache(self._names), cache(self._bits_read)
        self._gave_up = False
        self._including: list[str] = []
        self._included: dict[tuple[str, int, int], int] = {}
        self._here: str | None = None
        self._last: set[str] = set()
        if program.written or program.reads_trail or self.counted:
            self._solve()

    def live(self, state: State) -> int:
        prompt = state.prompt
        if isinstance(prompt, Query):
            name, place = prompt.question.variable, prompt.question.id
            if name == PAUSE:
                return self.at_node.get(place, 0) if place else self.at_entry.get(state.passage, 0)
            return self._without(self.at_node.get(place, 0), name) | self.bits([SETTING + name], _STEERS)
        live = 0
        for choice in prompt.choices if isinstance(prompt, Menu) else ():
            live |= (
                self.at_node.get(choice.link.id, 0) if choice.link.body else self.at_entry.get(choice.target or "", 0)
            )
        return live

    def answer_steers(self, question: Question) -> bool:
        return (
            question.variable != PAUSE and self._level(self.at_node.get(question.id, 0), question.variable) == _STEERS
        )

    def bits(self, names: Collection[str], level: int) -> int:
        # A forgettable variable that is kept must be kept exactly, since the question that would renew it is skipped.
        live = 0
        for name in names:
            if name in self.shift:
                live |= (_STEERS if name in self.forgettable else level) << self.shift[name]
        return live

    def _level(self, live: int, name: str) -> int:
        return (live >> self.shift[name]) & _STEERS

    def _without(self, live: int, name: str) -> int:
        return live & ~(_STEERS << self.shift[name])

    def _names(self, live: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        levels = [(name, self._level(live, name)) for name in self.shift]
        return tuple(n for n, level in levels if level == _STEERS), tuple(n for n, level in levels if level == _NEEDED)

    def _solve(self) -> None:
        program = self.program
        moves = {name: self._moves(name) for name in (program.story.passages if program.framed(()) else program.bodies)}
        targets = {
            **program.plain,
            **{name: [shown(value) for node in nodes for value in _targets(node)] for name, nodes in moves.items()},
        }
        sources = reversed_edges(targets.items())
        pending = dict.fromkeys(program.story.passages)
        while pending:
            name, _ = pending.popitem()
            if not self.text_matters and program.outcome(name):
                live = self._passage(name, []) if self.watched else 0
            elif name in moves:
                live = self._passage(name, moves[name])
            else:
                live = reduce(or_, (self.at_entry.get(target, 0) for target in targets[name]), self.watched)
            if live != self.at_entry.get(name, 0):
                self.at_entry[name] = live
                pending.update(dict.fromkeys(sources.get(name, ())))
        if self._gave_up:
            self.at_entry = dict.fromkeys(program.story.passages, self.lasting)
        self._before(program.frame.opening, self.at_entry.get(program.start, 0), Onward())

    def _moves(self, name: str) -> list[Link | Goto]:
        nodes = self.program.with_includes(self.program.framed(self.program.skeleton(name)), self.program.skeleton)
        return [node for node in nodes if isinstance(node, Link | Goto)]

    def _passage(self, name: str, moves: list[Link | Goto]) -> int:
        """A link's setter runs after the whole passage, and one with no target leads back to the same choices."""
        self._included.clear()
        self._here = name
        self._last = set() if self.program.frame.after else set(_last_jumps(self.program.skeleton(name)))
        links, at_end, earlier = [], self.watched, -1
        for move in moves:
            if isinstance(move, Link) and move.body:
                links.append(move)
            elif move.id not in self._last:
                at_end |= self._entries(move)
        while at_end != earlier:
            earlier = at_end
            for link in links:
                inside = self.program.with_includes(link.body, self.program.skeleton)
                jumps = (self._entries(node) for node in inside if isinstance(node, Goto))
                after = reduce(or_, jumps, self._entries(link) if link.target else at_end)
                live = self._before(link.body, after, Onward()) | after & self.capturable
                self.at_node[link.id] = self.at_node.get(link.id, 0) | live
                at_end |= live
        return self._before(self.program.framed(self.program.skeleton(name)), at_end, Onward(at_end)) & self.lasting

    def _entries(self, node: Link | Goto) -> int:
        live = 0
        for value in _targets(node):
            live |= self.lasting if value is None else self.at_entry.get(shown(value), 0)
        return live

    def _before(self, body: Body, live: int, onward: Onward) -> int:
        for node in reversed(body):
            if not isinstance(node, PROSE):
                live = self._before_node(node, live, onward)
                for name, _ in asked_by(node, self._here) if self.counted else ():
                    live |= self.bits([f"{VISITS}{each}" for each in ([name] if name else self.counted)], _STEERS)
                if live and isinstance(node, If):
                    self.at_node[node.id] = self.at_node.get(node.id, 0) | live
        return live

    def _before_node(self, node: Logic, live: int, onward: Onward) -> int:
        match node:
            case Link():
                uses = self._uses(node.label, False) | self._uses(node.target, True) | self._uses(node.usual, True)
                return live | uses | (self.at_node.get(node.id, 0) & self.capturable if node.body else 0)
            case Set(name, expr):
                return self._without(live, name) | self._uses(expr, self._level(live, name) == _STEERS)
            case Change(name):  # Any other variable may hold what it changes.
                return (self._without(live, name) if name else live) | self._steered_by(node)
            case Question(variable=name):
                self.at_node[node.id] = self.at_node.get(node.id, 0) | live
                skippable = node.once and name not in self.forgettable
                kept = live | self.bits([name], _NEEDED) if skippable else self._without(live, name)
                only_offers = node.kind == "write" and self._level(live, name) != _STEERS
                read = self._uses(node.arguments[0], False) if only_offers else self._steered_by(node)
                return kept | read | self.bits([SETTING + name], _STEERS)
            case If(arms):
                steers = self.text_matters or not only_shows((node,))
                passed = 0 if node.exclusive or (arms and arms[-1].test is None) else live
                ways = [self._uses(arm.test, steers) | self._before(arm.body, live, onward) for arm in arms]
                return reduce(or_, ways, passed)
            case Goto():
                ahead = self._entries(node) if node.now or node.id in self._last else 0
                return (onward.at_end if node.now else live) | ahead | self._steered_by(node)
            case Include():
                names = (None if value is None else shown(value) for value in possible_values(node.target))
                bodies = ((name, self.program.bodies.get(name or "", ())) for name in names)
                return reduce(or_, (self._before_copy(*each, live, onward) for each in bodies), self._steered_by(node))
            case Call(name):
                inside = self._before_copy(f"<<{name}", self.program.widgets[name].body, live, onward)
                steers = self._level(inside, ARGUMENTS) == _STEERS
                outer = self._without(inside, ARGUMENTS) | live & self.bits([ARGUMENTS], _STEERS)
                return reduce(or_, (self._uses(argument, steers) for argument in node.arguments), outer)
            case Capture(names):
                later = reduce(or_, onward.skips, live)
                return self._before(node.body, live, onward) | later & self.bits(names, _STEERS)
            case Loop() | Each():
                return self._before_loop(node, live, onward)
            case Skip():
                return onward.skips[node.leaves]
            case Print(expr) | Assert(expr):
                return live | self._uses(expr, isinstance(node, Assert))
            case Revise():
                return live | self._before(node.body, live, onward)
            case Group() | Region() | Table() | Unsupported():
                return self._before(node.body, live, onward)
            case Widget():
                return live
        assert_never(node)

    def _before_loop(self, node: Loop | Each, live: int, onward: Onward) -> int:
        """It goes on from what was found before, without which nested loops would take exponential time."""
        top, earlier = self.at_node.get(node.id, 0), -1
        while top != earlier:
            earlier = top
            if isinstance(node, Loop):
                step = self._before(node.step, top, onward)
                round_ = self._before(node.body, step, Onward(onward.at_end, (step, live)))
                top |= self._before(node.before, live | round_ | self._steered_by(node), onward)
            else:
                round_ = self._before(node.body, top, Onward(onward.at_end, (top, live)))
                top |= live | reduce(self._without, assigned_by(node), round_)
        self.at_node[node.id] = top
        return top | (self._steered_by(node) if isinstance(node, Each) else 0)

    def _before_copy(self, name: str | None, body: Body, live: int, onward: Onward) -> int:
        """Before a passage that is included, or a widget that is called."""
        tangled = len(self._including) > limits.NESTING or len(self._included) > _MOST_INCLUDES_TRACED
        if name is None or name in self._including or tangled:
            self._assume_the_worst()
            return self.everything
        if (key := (name, live, onward.at_end)) not in self._included:
            self._including.append(name)
            self._included[key] = self._before(body, live, Onward(onward.at_end))
            self._including.pop()
        return self._included[key]

    def _steered_by(self, node: Logic) -> int:
        return self.bits(variables(*expressions_of(node)), _STEERS)

    def _assume_the_worst(self) -> None:
        """A computed, recursive or tangled include might run any question or link, with anything after it."""
        if not self._gave_up:
            self._gave_up = True
            self.at_node = dict.fromkeys((node.id for node in self.program.logic), self.everything)

    def _uses(self, expr: Expr | None, steers: bool) -> int:
        return 0 if expr is None or isinstance(expr, Const) else self._read_by(expr, steers)

    def _bits_read(self, expr: Expr, steers: bool) -> int:
        return self.bits(variables(expr), _STEERS if steers or self.magnitudes.can_fault(expr) else _NEEDED)


def _last_jumps(body: Body) -> Iterator[str]:
    """The ids of the jumps after which nothing runs. What lies beyond one matters only on the way to it."""
    last = next((node for node in reversed(body) if not isinstance(node, PROSE)), None)
    if isinstance(last, Goto):
        yield last.id
    for inner in bodies_of(last) if isinstance(last, If | Group | Table) else ():
        yield from _last_jumps(inner)


def _targets(node: Link | Goto) -> list[Scalar | None]:
    return possible_values(node.target) if node.target else []
