"""Which expressions could fault for some values. The variables of all others need not be tried value by value."""

from math import prod

from flowrun.engine.settings import fixed_options
from flowrun.program.expressions import DIVISIONS, NUMERIC, Const, Expr, Op, Var, parts, variables
from flowrun.program.model import Program
from flowrun.program.nodes import Question, Set, expressions_of

# Whatever grows by a factor passes this within so many rounds. What grows only by addition stays far below.
_ROUNDS, _HUGE = 120, 2**40
_ANY_DICE = 10**9


class Risks:
    """Bounds the size of each variable, by running every assignment over and over, in any order."""

    def __init__(self, program: Program) -> None:
        self.sizes: dict[str, int] = {}
        self.textual: set[str] = set()
        writers = (node for node in program.logic if isinstance(node, Set | Question))
        distinct = list({(node.variable, repr(expressions_of(node))): node for node in writers}.values())
        for _ in range(_ROUNDS):
            before = dict(self.sizes), len(self.textual)
            for node in distinct:
                self._widen(node)
            if before == (self.sizes, len(self.textual)):
                break

    def can_fault(self, expr: Expr) -> bool:
        return any(self._part_can_fault(part) for part in parts(expr) if isinstance(part, Op))

    def _part_can_fault(self, part: Op) -> bool:
        if part.operator in ("and", "or", "?", "choose"):
            return bool(variables(*part.operands[1:]))  # It decides whether they are read, and they may be unset.
        if part.operator in (*DIVISIONS, "%") and not isinstance(part.operands[1], Const):
            return True
        return self._size(part) >= _HUGE or (part.operator in NUMERIC and any(map(self._is_text, part.operands)))

    def _widen(self, node: Set | Question) -> None:
        exprs = expressions_of(node)
        size = max(map(self._size, exprs), default=0)
        if isinstance(node, Question) and node.kind == "roll":
            totals = fixed_options(node)
            size = max(abs(int(totals[0])), abs(int(totals[-1]))) if totals else _ANY_DICE
        elif any(map(self._is_text, exprs)):
            self.textual.add(node.variable)
        self.sizes[node.variable] = min(_HUGE, max(size, self.sizes.get(node.variable, 0)))

    def _size(self, expr: Expr) -> int:
        """An upper bound on a number without its sign, or on the length of a text."""
        if isinstance(expr, Const):
            return len(expr.value) if isinstance(expr.value, str) else abs(expr.value)
        if isinstance(expr, Var):
            return self.sizes.get(expr.name, 0)
        sizes = list(map(self._size, expr.operands))
        if expr.operator in ("+", "-", "join"):
            return sum(sizes)
        if expr.operator in DIVISIONS and isinstance(expr.operands[1], Const):
            return sizes[0] // max(sizes[1], 1) + 1
        return prod(sizes) if expr.operator == "*" else min(sizes) if expr.operator == "%" else max([1, *sizes])

    def _is_text(self, expr: Expr) -> bool:
        if isinstance(expr, Op):
            return expr.operator in ("+", "and", "or", "?", "choose", "join") and any(map(self._is_text, expr.operands))
        return isinstance(expr.value, str) if isinstance(expr, Const) else expr.name in self.textual
