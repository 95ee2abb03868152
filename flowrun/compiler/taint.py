"""The variables whose values flowrun cannot know, because they come from code that it does not run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from flowrun.program import operators as op
from flowrun.program.expressions import Expr, is_op, parts, shared_by, variables
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Body,
    Call,
    Change,
    Each,
    If,
    Link,
    Logic,
    Loop,
    Question,
    Set,
    Skip,
    Unsupported,
    assigned_by,
    bodies_of,
    expressions_of,
)
from flowrun.program.prose import Layout, Text

UNKNOWN = "#unknown"


def sources(*exprs: Expr) -> set[str]:
    """What the expressions read, with UNKNOWN for code that did not parse."""
    unknown = any(is_op(part, op.UNKNOWN) for part in parts(*exprs))
    return {*variables(*exprs), UNKNOWN} if unknown else set(variables(*exprs))


class Taint:
    """Follows values from the `scripted` variables and from unsupported code, through all that they feed.

    With `by_branches`, that includes whatever is set under a branch that they decide.
    """

    def __init__(self, program: Program, scripted: Iterable[str], *, by_branches: bool) -> None:
        self.program, self.by_branches = program, by_branches
        self.sharers = _sharers(program)
        self.feeds: defaultdict[str, set[str]] = defaultdict(set, {UNKNOWN: set(self.with_sharers(scripted))})
        for body in program.bodies.values():
            self.trace(body, frozenset())
        self.doubtful = {UNKNOWN}
        pending = [UNKNOWN]
        for name in pending:
            pending += (fresh := self.feeds[name] - self.doubtful)
            self.doubtful |= fresh

    def trace(self, body: Body, conditions: frozenset[str]) -> None:
        for node in body:
            if isinstance(node, Text | Layout):
                continue
            if isinstance(node, Link):
                self.trace(node.body, frozenset())  # Whether it runs is the player's choice, which is certain.
                continue
            deciding = conditions | deciders(node)
            if isinstance(node, Call | Each | Set | Question | Change | Unsupported):
                reach = self.program.with_includes((node,)) if isinstance(node, Call) else [node]
                changed = {name for each in reach for name in self.changed_by(each)}
                if isinstance(node, Call):  # A call that is in doubt is not made, so the others keep their arguments.
                    changed -= {*assigned_by(node)}
                for source in deciding:
                    self.feeds[source] |= changed
            for inner in bodies_of(node):
                self.trace(inner, deciding if self.by_branches or not isinstance(node, If) else conditions)

    def changed_by(self, node: Logic) -> Iterator[str]:
        yield from assigned_by(node)
        if isinstance(node, Change | Unsupported):
            yield from self.with_sharers(shared_by(node.expr.operands[0]) if isinstance(node, Change) else node.writes)

    def with_sharers(self, names: Iterable[str]) -> Iterator[str]:
        groups = {id(group): group for name in names for group in [self.sharers.get(name) or {name}]}
        return (name for group in groups.values() for name in group)


def deciders(node: Logic) -> set[str]:
    """What decides how the node runs. For a loop, that includes whatever may end it or a round of it early."""
    found = sources(*expressions_of(node)) | ({UNKNOWN} if isinstance(node, Unsupported) else set())
    return found.union(*_skip_conditions(node.body, set())) if isinstance(node, Loop | Each) else found


def _skip_conditions(body: Body, conditions: set[str]) -> Iterator[set[str]]:
    for node in body:
        if isinstance(node, Skip):
            yield conditions
        elif not isinstance(node, Text | Layout | Loop | Each | Link):
            inner = conditions | deciders(node) if isinstance(node, If | Unsupported) else conditions
            for each in bodies_of(node):
                yield from _skip_conditions(each, inner)


def _sharers(program: Program) -> dict[str, set[str]]:
    """Groups of variables that may hold one list or record between them, so that a change to one changes all."""
    groups: dict[str, set[str]] = {}
    for node in program.logic if program.has_collections else ():
        if isinstance(node, Set | Change | Each | Call):
            names = [*assigned_by(node), *(name for expr in expressions_of(node) for name in shared_by(expr))]
            joined = sorted(
                {id(group): group for n in names for group in [groups.setdefault(n, {n})]}.values(), key=len
            )
            for smaller in joined[:-1]:
                joined[-1] |= smaller
                groups |= dict.fromkeys(smaller, joined[-1])
    return groups
