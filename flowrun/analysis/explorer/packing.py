"""Which variables can be packed, which of them are calculated together, and how many bits they get."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile

from flowrun.analysis.graph import reached
from flowrun.analysis.liveness import PAUSE
from flowrun.engine.queries import fixed_query
from flowrun.program import operators as op
from flowrun.program.expressions import FORK, Const, Expr, Op, Var, parts
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Assert,
    Body,
    Call,
    Capture,
    Change,
    Each,
    Goto,
    If,
    Include,
    Link,
    Loop,
    Print,
    Question,
    Set,
    assigned_by,
    bodies_of,
    expressions_of,
)
from flowrun.program.prose import Layout, Text
from flowrun.program.values import Answer

WIDEST = 30
_NARROWEST = 7
_MOST_POOLED_RESULTS = 300_000
# The kinds of node that are known to read variables only in ways that a trace can follow.
_TRACED = (Set, If, Assert, Print, Question, Link, Goto, Include, Change, Call, Loop, Each)


class Packing:
    """`groups` are the variables, with the size of the largest number that is written beside any of them.

    `pools` has, for a hidden roll, those that are sure to follow it. They can all be thrown at once.
    """

    def __init__(self, program: Program, settings: Iterable[Mapping[str, Answer]]) -> None:
        self._beside: dict[str, set[str]] = {name: set() for name in sorted(program.written)}
        self._largest = dict.fromkeys(self._beside, 0)
        barred: set[str] = set()
        for node in program.logic:
            exprs = list(expressions_of(node))
            if not isinstance(node, _TRACED):
                barred.update(node.variables if isinstance(node, Capture) else assigned_by(node))
                barred.update(part.name for part in parts(*exprs) if isinstance(part, Var))
            if isinstance(node, Question) and (query := fixed_query(node)) and query.dice:
                exprs = [Const(query.dice.lowest), Const(query.dice.highest)]
            if isinstance(node, Set | Question):
                self._join([Var(node.variable), *exprs])
            for part in parts(*exprs):
                if isinstance(part, Op) and part.operator.gives is bool:
                    self._join(part.operands)
        for name, value in {(name, value) for row in settings for name, value in row.items()}:
            self._join([Var(name), Const(value)] if isinstance(value, int) else [])
        self.groups = [(names, max(map(self._largest.__getitem__, names))) for names in self._grouped(barred)]
        bodies = [*program.bodies.values(), *(body for node in program.logic for body in bodies_of(node))]
        self.pools = {first.id: rest for body in bodies for first, rest in _pools(body)}

    def widths(self, spare_bits: int) -> list[tuple[list[str], int]]:
        return [
            (names, min(WIDEST, max(_NARROWEST, largest.bit_length() + 2) + spare_bits))
            for names, largest in self.groups
        ]

    def _join(self, exprs: Iterable[Expr]) -> None:
        leaves = [leaf for expr in exprs for leaf in _numbers_in(expr)]
        names = [leaf.name for leaf in leaves if isinstance(leaf, Var) and leaf.name in self._beside]
        sizes = [abs(leaf.value) for leaf in leaves if isinstance(leaf, Const) and isinstance(leaf.value, int)]
        for name in names:
            self._beside[name].add(names[0])
            self._beside[names[0]].add(name)
            self._largest[name] = max([self._largest[name], *sizes])

    def _grouped(self, barred: set[str]) -> Iterator[list[str]]:
        for name in self._beside:
            if name not in barred:
                group = [
                    each for each in reached([name], lambda each: sorted(self._beside[each])) if each not in barred
                ]
                barred.update(group)
                yield group


def _numbers_in(expr: Expr) -> Iterator[Var | Const]:
    """What goes into the expression's value. A test inside it only decides."""
    if not isinstance(expr, Op):
        yield expr
    elif expr.operator.gives is not bool and expr.operator not in (op.AND, op.OR):
        for operand in expr.operands[expr.operator.passes or slice(None)]:
            yield from _numbers_in(operand)


def _pools(body: Body) -> Iterator[tuple[Question, list[tuple[Question, range]]]]:
    for index, first in enumerate(body):
        if results := len(_faces(first)):
            assert isinstance(first, Question)
            rest = []
            onward = map(body.__getitem__, range(index + 1, len(body)))
            for node in takewhile(lambda node: isinstance(node, Text | Layout | Set) or _faces(node), onward):
                if isinstance(node, Question):
                    if (results := results * len(_faces(node))) > _MOST_POOLED_RESULTS:
                        break
                    rest.append((node, _faces(node)))
            yield first, rest


def _faces(node: object) -> range:
    """The results of a hidden roll that is always made, between fixed bounds."""
    query = (
        isinstance(node, Question)
        and node.kind == "draw"
        and node.variable not in (FORK, PAUSE)
        and not node.guard
        and fixed_query(node)
    )
    return query.listed if query and isinstance(query.listed, range) else range(0)
