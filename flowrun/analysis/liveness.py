"""Which variables still matter at each point. States that differ only in the others are one state.

A variable *steers* while its value can still change what happens. It is *needed* while it may yet be read at all:
then only whether it has a value matters. Both are kept in one integer, two bits to a variable.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache, reduce
from operator import or_

from flowrun import limits
from flowrun.analysis.graph import reversed_edges
from flowrun.analysis.risks import Risks
from flowrun.engine.state import Menu, Query, State
from flowrun.program.expressions import (
    PREVIOUS,
    Const,
    Expr,
    possible_values,
    shown,
    spelled,
    variables,
)
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Assert,
    Body,
    Goto,
    Group,
    If,
    Include,
    Link,
    Node,
    Print,
    Question,
    Set,
    Unsupported,
    every_node,
    expressions_of,
    only_shows,
)

_NEEDED, _STEERS = 1, 3
_MOST_INCLUDES_TRACED = 2000


class Liveness:
    """`forgettable` variables are asked for again, not remembered, where their next use is a `once` question.

    With `text_matters` false only outcomes do: a branch that changes just the text steers nothing, nor does
    anything past an outcome.
    """

    def __init__(self, program: Program, forgettable: Collection[str] = (), *, text_matters: bool) -> None:
        self.program, self.forgettable, self.text_matters = program, forgettable, text_matters
        self.shift = {name: 2 * index for index, name in enumerate([*sorted(program.written), PREVIOUS])}
        self.everything = self.bits(self.shift, _STEERS)
        self.lasting = self.bits([name for name in self.shift if name[0] != "_"], _STEERS)
        self.risks = Risks(program)
        self.at_entry: dict[str, int] = {}
        self.at_node: dict[int, int] = {}
        self.names = cache(self._names)
        self._gave_up = False
        self._including: list[str] = []
        self._included: dict[tuple[str, int, int], int] = {}
        if program.written or program.reads_trail:
            self._solve()

    def key(self, state: State) -> tuple[object, ...]:
        """Equal for states from which every play goes alike."""
        steering, needed = self.names(self.live(state))
        values, prompt = state.values, state.prompt
        held = tuple(map(values.get, steering))
        place = (prompt.resume, prompt.options, prompt.dice) if isinstance(prompt, Query) else None
        offered = tuple([(id(choice.link), choice.target, choice.usual) for choice in state.choices])
        has = tuple([name in values for name in needed]) if needed else ()
        # The types tell true from 1, which Python does not.
        return state.passage, place, offered, state.jump, held, tuple(map(type, held)), has

    def live(self, state: State) -> int:
        prompt = state.prompt
        if isinstance(prompt, Query):
            return self._without(self.at_node.get(id(prompt.question), 0), prompt.question.variable)
        live = 0
        for choice in prompt.choices if isinstance(prompt, Menu) else ():
            live |= (
                self.at_node.get(id(choice.link), 0) if choice.link.body else self.at_entry.get(choice.target or "", 0)
            )
        return live

    def answer_steers(self, question: Question) -> bool:
        return self._level(self.at_node.get(id(question), 0), question.variable) == _STEERS

    def widest_variable(self, states: Iterable[State]) -> str:
        """The variable with the most values among the states, in words."""
        seen: defaultdict[str, set[object]] = defaultdict(set)
        counts: Counter[str] = Counter()
        for state in states:
            for name in self.names(self.live(state))[0]:
                seen[name].add(state.values.get(name))
            if isinstance(query := state.prompt, Query) and self.answer_steers(query.question):
                counts[query.question.variable] = len(query.options)
        counts |= Counter({name: len(values) for name, values in seen.items() if name != PREVIOUS})
        widest = [("a hidden roll" if "#" in name else spelled(name), count) for name, count in counts.most_common(1)]
        return "".join(f": {name} takes {count:,} values" for name, count in widest)

    def bits(self, names: Collection[str], level: int) -> int:
        # A forgettable variable that is kept must be kept exactly, since the question that would renew it is skipped.
        levels = (
            (_STEERS if name in self.forgettable else level) << self.shift[name] for name in names if name in self.shift
        )
        return reduce(or_, levels, 0)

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
        targets = program.plain | {
            name: [shown(value) for node in nodes for value in _targets(node)] for name, nodes in moves.items()
        }
        sources = reversed_edges(targets.items())
        pending = dict.fromkeys(program.story.passages)
        while pending:
            name, _ = pending.popitem()
            live = (
                self._passage(name, moves[name])
                if name in moves
                else reduce(or_, (self.at_entry.get(t, 0) for t in targets[name]), 0)
            )
            if not self.text_matters and program.outcome(name):
                live = 0
            if live != self.at_entry.get(name, 0):
                self.at_entry[name] = live
                pending.update(dict.fromkeys(sources.get(name, ())))
        if self._gave_up:
            self.at_entry = dict.fromkeys(program.story.passages, self.lasting)
        self._before(program.opening, self.at_entry.get(program.start, 0))

    def _moves(self, name: str) -> list[Link | Goto]:
        nodes = self.program.with_includes(self.program.framed(self.program.skeleton(name)), self.program.skeleton)
        return [node for node in nodes if isinstance(node, Link | Goto)]

    def _passage(self, name: str, moves: list[Link | Goto]) -> int:
        """A link's setter runs after the whole passage, and one with no target leads back to the same choices."""
        self._included.clear()
        at_end, earlier = reduce(or_, (self._entries(node) for node in moves if isinstance(node, Goto)), 0), -1
        links = [node for node in moves if isinstance(node, Link)]
        while at_end != earlier:
            earlier = at_end
            for link in links:
                jumps = (self._entries(node) for node in every_node(link.body) if isinstance(node, Goto))
                live = self._before(link.body, reduce(or_, jumps, self._entries(link) if link.target else at_end))
                self.at_node[id(link)] = self.at_node.get(id(link), 0) | live
                at_end |= live
        return self._before(self.program.framed(self.program.skeleton(name)), at_end, at_end) & self.lasting

    def _entries(self, node: Link | Goto) -> int:
        lives = (self.lasting if value is None else self.at_entry.get(shown(value), 0) for value in _targets(node))
        return reduce(or_, lives, 0)

    def _before(self, body: Body, live: int, at_end: int = 0) -> int:
        for node in reversed(body):
            live = self._before_node(node, live, at_end)
        return live

    def _before_node(self, node: Node, live: int, at_end: int) -> int:
        match node:
            case Set(name, expr):
                return self._without(live, name) | (self._uses(expr, self._level(live, name) == _STEERS) if expr else 0)
            case Question(variable=name):
                self.at_node[id(node)] = self.at_node.get(id(node), 0) | live
                skippable = node.once and name not in self.forgettable
                kept = live | self.bits([name], _NEEDED) if skippable else self._without(live, name)
                return reduce(or_, (self._uses(argument, True) for argument in node.arguments), kept)
            case If(arms):
                steers = self.text_matters or not only_shows((node,))
                lives = (
                    self._before(arm.body, live, at_end) | self._uses(arm.test or Const(True), steers) for arm in arms
                )
                return reduce(or_, lives, 0 if node.exclusive or (arms and arms[-1].test is None) else live)
            case Link():
                return reduce(
                    or_,
                    (self._uses(expr, expr is not node.label or expr is node.target) for expr in expressions_of(node)),
                    live,
                )
            case Goto():
                return (at_end | self._entries(node) if node.now else live) | self._uses(node.target, True)
            case Include():
                lives = (self._before_include(value, live, at_end) for value in possible_values(node.target))
                return reduce(or_, lives, self._uses(node.target, True))
            case Print(expr) | Assert(expr):
                return live | self._uses(expr, isinstance(node, Assert))
            case Group() | Unsupported():
                return self._before(node.body, live, at_end)
        return live

    def _before_include(self, target: object, live: int, at_end: int) -> int:
        tangled = len(self._including) > limits.NESTING or len(self._included) > _MOST_INCLUDES_TRACED
        if target is None or target in self._including or tangled:
            self._assume_the_worst()
            return self.everything
        name = str(target)
        if name in self.program.bodies and (name, live, at_end) not in self._included:
            self._including.append(name)
            self._included[name, live, at_end] = self._before(self.program.body(name), live, at_end)
            self._including.pop()
        return self._included.get((name, live, at_end), live)

    def _assume_the_worst(self) -> None:
        """A computed, recursive or tangled include might run any question or link, with anything after it."""
        if not self._gave_up:
            self._gave_up = True
            self.at_node = dict.fromkeys(map(id, self.program.logic), self.everything)

    def _uses(self, expr: Expr, steers: bool) -> int:
        return self.bits(variables(expr), _STEERS if steers or self.risks.can_fault(expr) else _NEEDED)


def _targets(node: Link | Goto) -> list[int | str | None]:
    return possible_values(node.target) if node.target else []
