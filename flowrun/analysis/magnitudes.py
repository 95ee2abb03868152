"""Which expressions could fault for some values. The variables of all others need not be tried value by value."""

from collections.abc import Sequence
from math import prod
from typing import assert_never

from flowrun import limits
from flowrun.engine.queries import fixed_query
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, parts, variables
from flowrun.program.nodes import Logic, Question, Set, assigned_by, expressions_of
from flowrun.program.values import NULL

# Whatever grows by a factor passes this within so many rounds. What grows only by addition stays far below.
_ROUNDS, _HUGE = 120, 2**50
_ANY_DICE = limits.DICE_NUMBER
_SUMS = (op.ADD, op.INCREASE, op.SUBTRACT, op.TEXT)


class Magnitudes:
    """Bounds the size of each variable, by running every assignment over and over, in any order.

    Lists, records and whatever comes out of them count as huge. Those that are still `growing` have no bound.
    """

    def __init__(self, assignments: Sequence[Logic]) -> None:
        self.sizes: dict[str, float] = {}
        self.textual: set[str] = set()
        for _ in range(_ROUNDS):
            before = dict(self.sizes), len(self.textual)
            for node in assignments:
                self._widen(node)
            if before == (self.sizes, len(self.textual)):
                break
        self.growing = {name for name, size in self.sizes.items() if size != before[0].get(name)}

    def can_fault(self, expr: Expr) -> bool:
        return any(self._part_can_fault(part) for part in parts(expr) if isinstance(part, Op))

    def _part_can_fault(self, part: Op) -> bool:
        operator, operands = part
        if operator.lazy:
            return bool(variables(*operands[1:]))  # It decides whether they are read, and they may be unset.
        if operator.takes == "kind" or operator is op.SQRT:
            return True
        if operator is op.REMAINDER and not isinstance(operands[1], Const):
            return True
        return self.size(part) >= _HUGE or (operator.takes == "numbers" and any(map(self.is_text, operands)))

    def _widen(self, node: Logic) -> None:
        exprs, size = expressions_of(node), float(_HUGE)
        if isinstance(node, Question) and node.kind == "roll":
            dice = (query := fixed_query(node)) and query.dice
            size = _HUGE if node.faces else max(abs(dice.lowest), abs(dice.highest)) if dice else _ANY_DICE
        elif isinstance(node, Set | Question):
            size = max(map(self.size, exprs), default=1)
            self.textual.update(assigned_by(node) if any(map(self.is_text, exprs)) else ())
        for name in assigned_by(node):
            self.sizes[name] = min(_HUGE, max(size, self.sizes.get(name, 0)))

    def size(self, expr: Expr) -> float:
        """An upper bound on a number without its sign, or on the length of a text."""
        match expr:
            case Const(value):
                return len(value) if isinstance(value, str) else 0 if value is NULL else abs(value)
            case Var(name):
                return self.sizes.get(name, 0)
            case Op(operator, operands):
                sizes = list(map(self.size, operands))
                if operator.takes == "kind" or operator.gives in (list, dict) or operator is op.UNDEFINED:
                    return _HUGE
                if operator is op.DIVIDE:
                    return sizes[0] / sizes[1] if isinstance(operands[1], Const) and sizes[1] else _HUGE
                if operator in (op.MULTIPLY, op.REMAINDER):
                    return min(prod(sizes), _HUGE) if operator is op.MULTIPLY else min(sizes)
                return sum(sizes) if operator in _SUMS else max([1, *sizes]) + (operator in op.ROUNDINGS)
        assert_never(expr)

    def is_text(self, expr: Expr) -> bool:
        if isinstance(expr, Op):
            passes_on = expr.operator.passes or expr.operator in (op.ADD, op.CHOSEN)
            return expr.operator.gives is str or (bool(passes_on) and any(map(self.is_text, expr.operands)))
        return isinstance(expr.value, str) if isinstance(expr, Const) else expr.name in self.textual
