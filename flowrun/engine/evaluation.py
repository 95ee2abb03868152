"""Expressions turned into functions of the variables. What each operator does is in program/operators.py."""

from __future__ import annotations  # Or each evaluator that is made would work out, and keep, annotations of its own.

from collections import Counter
from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import lru_cache
from operator import methodcaller
from typing import Any, TypeAlias, assert_never

from flowrun import limits
from flowrun.engine.state import Broken
from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program import typed
from flowrun.program.dialects import CHAPBOOK, PLAIN, Dialect
from flowrun.program.expressions import LAST, PASSAGE, PREVIOUS, VISITS, Const, Expr, Op, Var, is_op, spelled
from flowrun.program.values import Misuse, Scalar, number

Evaluator: TypeAlias = Callable[[Mapping[str, Any]], Any]

_BEFORE_PLAY = {PASSAGE: "", PREVIOUS: "", LAST: "", VISITS: Counter[str]()}


class Rigour(IntEnum):
    """What is a fault, beyond what JavaScript cannot do at all."""

    NOTHING = 0
    INFINITY = 1  # Division by zero, and numbers too large to be exact.
    NO_VALUE = 2  # Those, and also reading what is not set and calculating with what is no number.


def evaluator(expr: Expr, at: Location, rigour: Rigour, dialect: Dialect = PLAIN) -> Evaluator:
    match expr:
        case Const():
            return _constant(expr.value)
        case Var():
            insists = "#" not in expr.name and (rigour is Rigour.NO_VALUE or dialect.insists(expr.name))
            return _reader(expr.name, at, dialect) if insists else _getter(expr.name)
        case Op(operator, operands):
            build = present if operator.takes in ("numbers", "ordered") or operator is op.TEXT else evaluator
            inner = [build(operand, at, rigour, dialect) for operand in operands]
            if operator in (op.DEFINED, op.OR_ELSE) and isinstance(operands[0], Var):
                inner[0] = evaluator(operands[0], at, Rigour.NOTHING)
            if dialect.typed and operator is op.WHETHER:
                inner[0] = condition(operands[0], at, rigour, dialect)
            if operator.lazy and operator not in dialect.applies:
                return _lazy(operator.apply, inner)
            return _eager(operator, dialect.applies.get(operator, operator.apply), inner, at, rigour)
    assert_never(expr)


def condition(expr: Expr, at: Location, rigour: Rigour, dialect: Dialect) -> Evaluator:
    evaluate = evaluator(expr, at, rigour, dialect)
    return _eager(op.NOT, typed.only(typed.BOOLEAN, bool), [evaluate], at, rigour) if dialect.typed else evaluate


def present(expr: Expr, at: Location, rigour: Rigour, dialect: Dialect = PLAIN) -> Evaluator:
    """An evaluator for where a value is needed. A member that is missing may only be tested or passed on."""
    evaluate = evaluator(expr, at, rigour, dialect)
    may_lack = expr.operator.gives is object if isinstance(expr, Op) else isinstance(expr, Var) and "#" in expr.name
    if rigour < Rigour.NO_VALUE or not may_lack or is_op(expr, op.ADD):
        return evaluate

    def insist(values: Mapping[str, Any]) -> Any:
        if (value := evaluate(values)) is None:
            in_text = at.source.startswith(("$", "_")) and "." in at.source
            mend = " If a new sentence starts there, put a space after the full stop." * in_text
            raise Broken("unset-variable", f"{at.source} needs an item or a member that is not there.{mend}", at)
        return value

    return insist


def broken(misuse: Misuse, at: Location) -> Broken:
    return Broken(misuse.code, f"{at.source} {misuse.cause}", at)


@lru_cache(maxsize=256, typed=True)
def _constant(value: Scalar) -> Evaluator:
    return lambda values: value


@lru_cache(maxsize=256)
def _getter(name: str) -> Evaluator:
    return methodcaller("get", name, _BEFORE_PLAY.get(name))


def _reader(name: str, at: Location, dialect: Dialect) -> Evaluator:
    def read(values: Mapping[str, Any]) -> Any:
        try:
            return values[name]
        except KeyError:
            mend = "Set it in StoryInit, or ask for it first." if dialect is PLAIN else "Set it first."
            written = name if dialect is CHAPBOOK else spelled(name)
            message = f"{written} is read before it has a value. {mend}"
            raise Broken("unset-variable", message, at, unset=name) from None

    return read


def _lazy(apply: Callable[..., Any], operands: list[Evaluator]) -> Evaluator:
    if len(operands) == 2:
        left, right = operands
        return lambda values: apply(values, left, right)
    return lambda values: apply(values, *operands)


def _eager(
    operator: op.Operator, apply: Callable[..., Any], operands: list[Evaluator], at: Location, rigour: Rigour
) -> Evaluator:
    calculates = operator.takes == "numbers" or operator is op.ADD
    suspect = float if calculates and rigour else None

    def of_any(values: Mapping[str, Any]) -> Any:
        given = [operand(values) for operand in operands]
        try:
            result = apply(*given)
        except Misuse as misuse:
            raise broken(misuse, at) from None
        return _sound(result, operator, given[-1], at, rigour) if type(result) is suspect else result

    if len(operands) != 2:
        return of_any
    left, right = operands

    def of_two(values: Mapping[str, Any]) -> Any:
        try:
            result = apply(left(values), second := right(values))
        except Misuse as misuse:
            raise broken(misuse, at) from None
        return _sound(result, operator, second, at, rigour) if type(result) is suspect else result

    return of_two


def _sound(result: float, operator: op.Operator, last: Any, at: Location, rigour: Rigour) -> float:
    if abs(result) < limits.INTEGER:
        return result
    if operator in (op.DIVIDE, op.REMAINDER) and number(last) == 0:
        raise Broken("arithmetic", f"{at.source} divides by zero. Test the divisor first.", at)
    if result == result:
        raise Broken("arithmetic", f"{at.source} gives a number past 2^53. Keep it within bounds.", at)
    if rigour is Rigour.NO_VALUE:
        raise Broken("arithmetic", f"{at.source} calculates with what is not a number.", at)
    return result
