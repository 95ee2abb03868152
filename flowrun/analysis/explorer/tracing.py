"""Expressions, worked out so that the result stands for every state that would go the same way.

Some variables hold a sample value together with a term. Each decision that is taken by one is noted as a condition.
Whatever has no rule for terms *pins* them: the condition is then the value itself, and the engine does the work.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import takewhile
from math import prod
from typing import Any, NoReturn

from flowrun import limits
from flowrun.analysis.explorer import terms
from flowrun.analysis.explorer.terms import Term
from flowrun.engine.evaluation import Evaluator
from flowrun.program import operators as op
from flowrun.program.dialects import Dialect
from flowrun.program.expressions import Expr, Op, variables
from flowrun.program.values import Misuse, truthy

_LARGEST = limits.INTEGER >> 8
# A diagram grows with the factors and divisors in it.
_LARGEST_FACTOR = 1000
_DEEPEST = 100
_RULED = {*terms.RULES, *terms.ROUNDINGS, op.MULTIPLY, op.DIVIDE, op.REMAINDER}


class Untraceable(Exception):
    """The engine wants a value itself, outside any expression. The step must be taken on plain values."""


class Traced:
    """The value of `term` divided by `over`, which in the state at hand is `sample`."""

    __slots__ = ("over", "sample", "term")

    def __init__(self, sample: Any, term: Term, over: int = 1) -> None:
        self.sample, self.term, self.over = sample, term, over

    def __hash__(self) -> NoReturn:
        raise Untraceable


class Trace:
    """What one step has depended on. Each condition is a term, and whether it was other than 0."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.begin()

    def begin(self) -> None:
        self.conditions: dict[Term, bool] = {}
        self.branches = 0

    def note(self, test: Term, holds: bool) -> bool:
        if test.reads:
            self.conditions[test] = holds
        return holds

    def truth(self, value: Any) -> bool:
        return self.note(value.term, bool(value.sample)) if type(value) is Traced else truthy(value)

    def pinned(self, value: Any) -> Any:
        if type(value) is not Traced:
            return value
        if type(value.sample) is bool:
            return self.truth(value)
        self.note(terms.equal(value.term, terms.constant(round(value.sample * value.over))), True)
        return value.sample

    def applied(self, operator: op.Operator, given: list[Any]) -> Any:
        """The operator's result, or None if it has no rule for these operands."""
        if operator not in _RULED or not all(type(each) in (Traced, int, bool) for each in given):
            return None
        operands = [each if type(each) is Traced else Traced(each, terms.constant(each)) for each in given]
        has_flag = any(type(each.sample) is bool for each in operands)
        if operator in self.dialect.applies and has_flag and operator.gives is not bool and not operator.lazy:
            return None
        try:
            sample = self.dialect.applies.get(operator, operator.apply)(*[each.sample for each in operands])
        except Misuse:
            return None
        found = self._by_rule(operator, operands)
        if found is None or _is_unwieldy(*found):
            return None
        return Traced(sample, *found) if found[0].reads else sample

    def _by_rule(self, operator: op.Operator, operands: list[Traced]) -> tuple[Term, int] | None:
        first, last, over = operands[0], operands[-1], prod(each.over for each in operands)
        if operator in terms.STRICT and len({type(each.sample) is bool for each in operands}) > 1:
            return None
        if operator in terms.ROUNDINGS:
            return terms.ROUNDINGS[operator](first.term, over), 1
        if operator in terms.RULES and (over == 1 or operator in op.COMPARISONS):
            return terms.RULES[operator](*[terms.total((over // each.over, each.term)) for each in operands]), 1
        if over != 1:
            return None
        if operator is op.MULTIPLY:
            factor, other = sorted(operands, key=lambda each: (bool(each.term.reads), abs(each.sample)))
            return terms.total((self.pinned(factor), other.term)), 1
        if operator in (op.DIVIDE, op.REMAINDER) and (divisor := self.pinned(last)):
            if operator is op.REMAINDER:
                return terms.remainder(first.term, abs(divisor)), 1
            return terms.total((divisor // abs(divisor), first.term)), abs(divisor)
        return None

    def evaluator(self, expr: Expr, engine: Callable[[Expr], Evaluator]) -> Evaluator:
        """It may be given traced values, and may give one. The `engine` gives an evaluator for plain values."""
        plain, names = engine(expr), variables(expr)
        if not (isinstance(expr, Op) and names):
            return plain
        operator, operands = expr.operator, [self.evaluator(operand, engine) for operand in expr.operands]
        is_lazy = operator.lazy and operator not in self.dialect.applies

        def evaluate(values: Mapping[str, Any]) -> Any:
            if not (held := held_in(values, names)):
                return plain(values)
            if is_lazy and operator is not op.OR_ELSE:
                holds = self.truth(first := operands[0](values))
                if operator is op.WHETHER:
                    return operands[2 - holds](values)
                return operands[1](values) if holds == (operator is op.AND) else first
            # The engine may fault at a missing value, before it works out the rest.
            given = [] if is_lazy else list(takewhile(lambda it: it is not None, (each(values) for each in operands)))
            if len(given) == len(operands) and (result := self.applied(operator, given)) is not None:
                return result
            for value in given if len(given) == len(operands) else held.values():
                self.pinned(value)
            return plain({**values, **samples_of(held)})

        return evaluate


def _is_unwieldy(term: Term, over: int) -> bool:
    return term.size * over >= _LARGEST or max(over, term.factor) > _LARGEST_FACTOR or term.depth > _DEEPEST


def held_in(values: Mapping[str, Any], names: Iterable[str]) -> dict[str, Traced]:
    return {name: value for name in names if type(value := values.get(name)) is Traced}


def samples_of(held: Mapping[str, Traced]) -> dict[str, Any]:
    return {name: value.sample for name, value in held.items()}
