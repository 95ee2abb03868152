"""Expressions turned into functions of the variables, with JavaScript's meanings."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from flowrun import limits
from flowrun.engine.state import Broken
from flowrun.errors import Location
from flowrun.program.expressions import Const, Expr, Op, Value, Var, shown, spelled

# None is JavaScript's undefined, or NaN: only a story that is not held to the rules of a flow can meet it.
Evaluator: TypeAlias = Callable[[Mapping[str, Value]], Any]

_WHOLE_NUMBER = re.compile(r"\s*(?:[-+]?[0-9]{1,15}\s*)?")


def _truncated(dividend: int, divisor: int) -> int:
    return dividend // divisor if (dividend < 0) == (divisor < 0) else -(-dividend // divisor)


_ARITHMETIC: dict[str, Callable[..., int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "%": lambda dividend, divisor: dividend - divisor * _truncated(dividend, divisor),
    "floor": operator.floordiv,
    "ceil": lambda dividend, divisor: -(-dividend // divisor),
    "trunc": _truncated,
    "neg": operator.neg,
    "abs": abs,
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "clamp": lambda number, low, high: min(max(number, low), high),
}
_ORDERINGS = {"lt": operator.lt, "lte": operator.le, "gt": operator.gt, "gte": operator.ge, "eq": operator.eq}


def evaluator(expr: Expr, at: Location, strict: bool) -> Evaluator:
    """When `strict`, an unset variable or a calculation on text is a fault."""
    if isinstance(expr, Const):
        constant = expr.value
        return lambda values: constant
    if isinstance(expr, Var):
        return _reader(expr.name, at) if strict else operator.methodcaller("get", expr.name)
    if expr.operator in ("isnot", "neq"):
        return evaluator(Op("not", (Op("is" if expr.operator == "isnot" else "eq", expr.operands),)), at, strict)
    operands = [evaluator(operand, at, strict and expr.operator != "def") for operand in expr.operands]
    if expr.operator in _ARITHMETIC:
        return _calculation(expr.operator, operands, at, strict)
    if expr.operator in _ORDERINGS:
        return _ordering(_ORDERINGS[expr.operator], *operands)
    return _logic(expr.operator, operands, at)


def number(value: Value | None) -> int | None:
    if isinstance(value, str):
        return int(value.strip() or 0) if _WHOLE_NUMBER.fullmatch(value) else None
    return None if value is None else int(value)


def _reader(name: str, at: Location) -> Evaluator:
    def read(values: Mapping[str, Value]) -> Value:
        try:
            return values[name]
        except KeyError:
            if name[0] == "#":
                return ""
            message = f"{spelled(name)} is read before it has a value. Set it in StoryInit, or ask for it first."
            raise Broken("unset-variable", message, at) from None

    return read


def _calculation(name: str, operands: list[Evaluator], at: Location, strict: bool) -> Evaluator:
    function, largest = _ARITHMETIC[name], limits.INTEGER

    def carefully(*given: Value | None) -> Value | None:
        if name == "+" and str in map(type, given):
            return _joined(given, at)
        numbers = list(map(number, given))
        if None in numbers:
            if strict:
                raise Broken("arithmetic", f"{at.source} calculates with text that is not a number.", at)
            return None
        try:
            result = function(*numbers)
        except ZeroDivisionError:
            raise Broken("arithmetic", f"{at.source} divides by zero. Test the divisor first.", at) from None
        if abs(result) > largest:
            raise Broken("arithmetic", f"{at.source} gives a number past 2^53. Keep it within bounds.", at)
        return result

    if len(operands) != 2:
        return lambda values: carefully(*[operand(values) for operand in operands])
    left, right = operands

    def calculate(values: Mapping[str, Value]) -> Value | None:
        first, second = left(values), right(values)
        if type(first) is int is type(second) and second and -largest <= (result := function(first, second)) <= largest:
            return result
        return carefully(first, second)

    return calculate


def _ordering(compare: Callable[[Any, Any], bool], left: Evaluator, right: Evaluator) -> Evaluator:
    def order(values: Mapping[str, Value]) -> bool:
        first, second = left(values), right(values)
        if type(first) is not type(second):
            first, second = number(first), number(second)
        return first is not None and second is not None and compare(first, second)

    return order


def _logic(name: str, operands: list[Evaluator], at: Location) -> Evaluator:
    match name, operands:
        case "and", [left, right]:
            return lambda values: left(values) and right(values)
        case "or", [left, right]:
            return lambda values: left(values) or right(values)
        case "not", [inner]:
            return lambda values: not inner(values)
        case "def", [inner]:
            return lambda values: inner(values) is not None
        case "is", [left, right]:
            return lambda values: _same(left(values), right(values))
        case "in", [subject, *options]:
            return lambda values: any(_same(subject(values), option(values)) for option in options)
        case "?", [test, when_true, when_false]:
            return lambda values: when_true(values) if test(values) else when_false(values)
        case "choose", [index, *options]:
            return lambda values: options[index(values) or 0](values)
    return lambda values: _joined([operand(values) for operand in operands], at)


def _same(first: Value | None, second: Value | None) -> bool:
    return first == second and type(first) is type(second)


def _joined(pieces: Any, at: Location) -> str:
    text = "".join(map(shown, pieces))
    if len(text) > limits.TEXT_LENGTH:
        raise Broken("arithmetic", f"{at.source} gives text past the limit of {limits.TEXT_LENGTH:,} characters.", at)
    return text
