"""Counts that can grow without end, but that play only ever holds against a bound.

Such a count has a *ceiling*: from there on, all its values have one effect, and a search need not tell them apart.
"""

from collections.abc import Collection, Iterable, Iterator
from math import ceil, inf

from flowrun.analysis.magnitudes import Magnitudes
from flowrun.engine.queries import fixed_query
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, variables
from flowrun.program.nodes import Assert, If, Logic, Loop, Print, Question, Set, assigned_by, distinct, expressions_of

# A ceiling that is still rising after so many rounds is taken to have no end.
_ROUNDS, _HIGHEST = 8, 2**30
_RISING = (op.MIN, op.MAX, *op.ROUNDINGS)


class Ceilings:
    """The values of `watched` variables all matter."""

    def __init__(self, logic: Iterable[Logic], magnitudes: Magnitudes, watched: Collection[str]) -> None:
        self.magnitudes, self._heights = magnitudes, dict.fromkeys(watched, inf)
        self._nodes = distinct(logic)
        self._signed: set[str] = set()
        while (
            signed := {name for node in self._nodes if self._may_lower(node) for name in assigned_by(node)}
            - self._signed
        ):
            self._signed |= signed
        rounds = 0
        while raised := self._raised():
            rounds += 1
            self._heights |= raised if rounds < _ROUNDS else dict.fromkeys(raised, inf)

    def by_variable(self) -> dict[str, int]:
        return {
            name: ceil(height)
            for name, height in self._heights.items()
            if name in self.magnitudes.growing and height < _HIGHEST
        }

    def _raised(self) -> dict[str, float]:
        raised: dict[str, float] = {}
        for node in self._nodes:
            for expr in expressions_of(node):
                for name, height in self._needs(expr, self._height_of(node, expr)):
                    if height > raised.get(name, self._heights.get(name, 0)):
                        raised[name] = height
        return raised

    def _height_of(self, node: Logic, expr: Expr) -> float:
        if isinstance(node, If | Assert | Loop):
            return 1
        if isinstance(node, Set | Print) and not self.magnitudes.can_fault(expr):
            return self._heights.get(node.variable, 0) if isinstance(node, Set) else 0
        return inf

    def _needs(self, expr: Expr, height: float) -> Iterator[tuple[str, float]]:
        """A height for each variable, given that the expression's values from `height` up have one effect."""
        if isinstance(expr, Var):
            yield expr.name, height
        elif isinstance(expr, Op):
            for index, operand in enumerate(expr.operands):
                yield from self._needs(operand, self._passed_to(expr, index, height))

    def _passed_to(self, expr: Op, index: int, height: float) -> float:
        operator, other = expr.operator, expr.operands[-1 - index]
        if operator.lazy or operator is op.NOT:
            return 1 if operator is op.NOT else max(height, 1)
        if self.magnitudes.can_fault(expr) or any(map(self.magnitudes.is_text, expr.operands)):
            return inf
        if operator in op.COMPARISONS:
            return self._bound(other) + 1
        if operator in (op.ADD, op.INCREASE):
            return height + self._bound(other) if self._may_be_negative(other) else height
        if operator is op.SUBTRACT and not index:
            return height + self._bound(other)
        if operator is op.DIVIDE and not index and isinstance(other, Const) and not self._may_be_negative(other):
            return height * self._bound(other)
        return ceil(height) if operator in _RISING and height < inf else inf

    def _bound(self, expr: Expr) -> float:
        return self.magnitudes.size(expr) if self.magnitudes.growing.isdisjoint(variables(expr)) else inf

    def _may_lower(self, node: Logic) -> bool:
        """Whether the node may give its variable a value below 0."""
        if isinstance(node, Question) and (query := fixed_query(node)) and query.dice:
            return query.dice.lowest < 0
        return not isinstance(node, Set | Question) or any(map(self._may_be_negative, expressions_of(node)))

    def _may_be_negative(self, expr: Expr) -> bool:
        """Of text, whether it could be so as dice."""
        if isinstance(expr, Const):
            value = expr.value
            return (
                bool(value.strip("d0123456789+ "))
                if isinstance(value, str)
                else isinstance(value, int | float) and value < 0
            )
        if isinstance(expr, Var):
            return expr.name in self._signed
        keeps_sign = expr.operator in (*_RISING, op.ADD, op.INCREASE, op.MULTIPLY, op.DIVIDE, op.TEXT, op.IN_DICE)
        return not keeps_sign or any(map(self._may_be_negative, expr.operands))
