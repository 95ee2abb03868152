"""Entering a flow midway, by --from or by the game master's jump.

Both first run a *lead-in*, which gives a value to each variable that play will read and that the skipped passages would
have set. An answer is asked for by the question nearest on the way, and a result is worked out by the flow's own rules.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial, reduce
from typing import NamedTuple

from flowrun.analysis.graph import reached, reversed_edges
from flowrun.analysis.liveness import Liveness
from flowrun.analysis.slices import sliced
from flowrun.engine.queries import fixed_query
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, applied, parts, possible_values
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Arm,
    Body,
    If,
    Logic,
    Node,
    Question,
    Set,
    assigned_by,
    expressions_of,
    logic_in,
    numbered,
)
from flowrun.text import capitalised

# What the ids of a lead-in's nodes start with.
LEAD_IN = "#skipped"
# A value that is always made within so many steps of a passage belongs to the way there, and a jump makes it afresh.
_NEAR, _MOST_NEAR = 3, 16
_DEEPEST = 3


def with_lead_in(program: Program) -> Program:
    """The program, running first the lead-in to its start. A value of the opening that is only a placeholder goes."""
    entries, at = Entries(program), program.story.passages[program.start].at
    lead_in = entries.lead_in(program.start, afresh=False)
    made = {name for node in logic_in(lead_in) for name in assigned_by(node)}
    stale = (name for name in entries.needs(program.start) if name in made and entries.is_replaced(name, program.start))
    opening = program.frame.opening + numbered((*(Set(name, None, at) for name in stale), *lead_in), LEAD_IN)
    return replace(program, frame=program.frame._replace(opening=opening))


class Life(NamedTuple):
    """Where a variable's value matters: with the nearest passage that makes it, and where the opening's may last."""

    origins: dict[str, str]
    from_opening: dict[str, None]
    is_altered: bool


class Entries:
    def __init__(self, program: Program) -> None:
        self.program = program
        bodies = (body for name, body in program.bodies.items() if name != program.frame.caption)
        exprs = (expr for body in bodies for node in logic_in(body) for expr in expressions_of(node))
        # A flow that tests whether a variable is set has its own way of doing without it.
        tests = (part for part in parts(*exprs) if isinstance(part, Op) and part.operator in (op.DEFINED, op.OR_ELSE))
        self._optional = {test.operands[0] for test in tests}
        has_rules = program.questions or (program.strictness.rules and program.written)
        self._liveness = Liveness(program, program.questions, text_matters=True) if has_rules else None
        self._life, self._logic, self._worked_out = cache(self._life_of), cache(self._logic_of), cache(self._rules_for)

    def needs(self, passage: str) -> list[str]:
        """The variables that play from the passage may read before it sets them, those that are asked first."""
        if not (self._liveness and (live := self._liveness.at_entry.get(passage))):
            return []
        steering, needed = self._liveness.names(live)
        names = [name for name in steering + needed if "#" not in name and Var(name) not in self._optional]
        return sorted(names, key=lambda name: self._places.get(name, len(self._places)))

    def is_replaced(self, name: str, passage: str) -> bool:
        """Whether every way to the passage gives the variable a new value."""
        life = self._life(name)
        return passage in life.origins and passage not in life.from_opening

    def lead_in(self, passage: str, *, afresh: bool) -> Body:
        """Unless `afresh`, it leaves alone whatever has a value."""
        return tuple(self._supplying(self.needs(passage), passage, afresh, 0))

    def _supplying(self, names: Sequence[str], passage: str, afresh: bool, depth: int) -> Iterator[Node]:
        questions: list[Node] = []
        results: dict[tuple[tuple[str, ...], bool], list[str]] = {}
        for name in names:
            life, near = self._life(name), self._made_near(name, passage)
            origin, is_replaced = life.origins.get(passage), self.is_replaced(name, passage)
            if question := self._question(name, origin):
                again = afresh and is_replaced and not question.once
                if again and near and question.kind == "roll":
                    questions.append(question)
                else:
                    questions += [self._if_lacking([name], (question,), True)] * (again and name in self._placeholders)
                    questions.append(question._replace(once=True))
            elif origin and (is_replaced or name not in self._opening):
                origins = near or tuple(dict.fromkeys(life.origins.values()))
                results.setdefault((origins, afresh and bool(near)), []).append(name)
        for (origins, again), group in results.items():
            ruled = tuple(name for name in group if self._worked_out((name,), origins, depth))
            if body := ruled and self._worked_out(ruled, origins, depth):
                yield from body if again else [self._if_lacking(ruled, body, afresh)]
            yield from (node for name in group for node in self._left_open(name, origins))
        yield from questions

    def _rules_for(self, names: tuple[str, ...], origins: tuple[str, ...], depth: int) -> Body:
        """What the origins do to these variables. Of several, each is run only where the way into it is taken."""
        nodes: list[Node] = []
        for origin in origins if len(origins) <= _MOST_NEAR else ():
            found, passage = sliced(self.program, origin, set(names)), origin
            if found and len(origins) > 1:
                passage, *others = self._sources.get(origin, [origin])
                found = None if others else sliced(self.program, passage, found.reads, (origin, found.body))
            if not found or depth == _DEEPEST:
                return ()
            inputs = [name for name in self.needs(passage) if name in found.reads]
            nodes += [node for node in self._supplying(inputs, passage, False, depth + 1) if node not in nodes]
            nodes += found.body
        return tuple(nodes)

    def _left_open(self, name: str, origins: Sequence[str]) -> Iterator[Node]:
        """Where the rules leave it open, such as to a choice, the value is picked from those that it can have.

        A flag keeps that of the opening, if it is one of them.
        """
        sets = [node for origin in origins[:_MOST_NEAR] for node in self._logic(origin) if name in assigned_by(node)]
        values = [
            v for node in sets for v in (possible_values(node.expr) if isinstance(node, Set) and node.expr else [None])
        ]
        options = tuple(dict.fromkeys(Const(value) for value in values if isinstance(value, int | float | str)))
        if (usual := self._placeholders.get(name)) and usual in options and isinstance(usual.value, bool):
            yield self._if_lacking([name], (Set(name, usual, sets[0].at),), False)
        elif len(options) == 1 and None not in values:
            yield self._if_lacking([name], (Set(name, options[0], sets[0].at),), False)
        elif options and None not in values:
            pick = Question("pick", name, options, capitalised(name.replace("_", " ")), False, sets[0].at)
            yield self._if_lacking([name], (pick,), False)

    def _question(self, name: str, origin: str | None) -> Question | None:
        """The origin's question for the variable, if it is always put alike. With no origin, the first anywhere."""
        asked = self.program.questions.get(name, [])
        nearest = [node for node in self._logic(origin) if node in asked][-1:] if origin else asked[:1]
        return next((each for each in nearest if isinstance(each, Question) and fixed_query(each)), None)

    def _made_near(self, name: str, passage: str) -> tuple[str, ...]:
        """The passages that make the variable's value, if all are near and nothing alters it on the way."""
        life, origins, level = self._life(name), dict[str, None](), [passage]
        for _ in range(_NEAR if self.is_replaced(name, passage) and not life.is_altered else 0):
            sources = dict.fromkeys(
                source for each in level for source in self._sources.get(each, ())[: _MOST_NEAR + 1]
            )
            origins |= {source: None for source in sources if not self._is_live(name, source)}
            if not (level := [source for source in sources if source not in origins]) or len(sources) > _MOST_NEAR:
                break
        return () if level else tuple(origins)

    def _if_lacking(self, names: Sequence[str], body: Body, afresh: bool) -> Node:
        tests: list[Expr] = [applied(op.NOT, applied(op.DEFINED, Var(name))) for name in names]
        for name in names if afresh else ():
            if name in self._placeholders and not self._life(name).is_altered:
                tests.append(applied(op.IS, Var(name), self._placeholders[name]))
        at = self.program.story.top
        return If((Arm(reduce(partial(applied, op.OR), tests), body, at),), "implied", at)

    def _life_of(self, name: str) -> Life:
        targets = self.program.targets

        def onward(passage: str) -> list[str]:
            return [target for target in targets.get(passage, ()) if self._is_live(name, target)]

        setters = self._setters.get(name, [])
        queue = [(passage, passage) for passage in setters if not self._is_live(name, passage)]
        origins: dict[str, str] = {}
        for passage, origin in queue:
            fresh = dict.fromkeys([target for target in onward(passage) if target not in origins], origin)
            origins |= fresh
            queue += fresh.items()
        first = self.program.story.start or "Start"
        from_opening = reached([first] * self._is_live(name, first), onward)
        return Life(origins, from_opening, any(self._is_live(name, passage) for passage in setters))

    def _is_live(self, name: str, passage: str) -> bool:
        return bool(self._liveness and self._liveness.at_entry.get(passage, 0) & self._liveness.bits([name], 1))

    def _logic_of(self, passage: str) -> list[Logic]:
        return list(self.program.with_includes(self.program.skeleton(passage), self.program.skeleton))

    @cached_property
    def _setters(self) -> dict[str, list[str]]:
        places = (name for name in self.program.bodies if name not in self.program.frame.special)
        return reversed_edges(
            (name, {each for node in self._logic(name) for each in assigned_by(node)}) for name in places
        )

    @cached_property
    def _sources(self) -> dict[str, list[str]]:
        return reversed_edges((name, dict.fromkeys(targets)) for name, targets in self.program.targets.items())

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.program.questions)}

    @cached_property
    def _opening(self) -> dict[str, Logic]:
        return {
            name: node for node in self.program.with_includes(self.program.frame.opening) for name in assigned_by(node)
        }

    @cached_property
    def _placeholders(self) -> dict[str, Const]:
        sets = (node for node in self._opening.values() if isinstance(node, Set))
        return {node.variable: node.expr for node in sets if isinstance(node.expr, Const)}
