"""Calculations and comparisons, with JavaScript's results."""

import math
import re
from collections.abc import Callable
from typing import Any

from flowrun import limits
from flowrun.program.values import (
    COLLECTIONS,
    NULL,
    Misuse,
    Number,
    Value,
    bounded,
    number,
    primitive,
    same,
    settled,
    shown,
)

_LARGEST = limits.INTEGER
_MOST_PLACES = 100


def on_numbers(function: Callable[..., Number]) -> Callable[..., Number]:
    """The function, given its operands as numbers. If any is no number, nor is the result."""

    def apply(*given: Any) -> Number:
        for operand in given:
            if type(operand) is not int:
                numbers = list(map(number, given))
                return math.nan if any(map(math.isnan, numbers)) else settled(function(*numbers))
        result = function(*given)
        return result if type(result) is int and -_LARGEST < result < _LARGEST else settled(result)

    return apply


def rounding(function: Callable[[Number], int]) -> Callable[..., Number]:
    return on_numbers(lambda value: function(value) if math.isfinite(value) else value)


def add(left: Any, right: Any) -> Value:
    if type(left) is int is type(right) and -_LARGEST < (total := left + right) < _LARGEST:
        return int(total)
    left, right = primitive(left), primitive(right)
    if isinstance(left, str) or isinstance(right, str):
        return bounded("", [shown(left), shown(right)])
    return settled(number(left) + number(right))


def divide(dividend: Number, divisor: Number) -> Number:
    return dividend / divisor if divisor else dividend * math.inf


def remainder(dividend: Number, divisor: Number) -> Number:
    return math.fmod(dividend, divisor) if divisor and math.isfinite(dividend) else math.nan


def nearest(value: Number) -> int:
    """A half goes up, where Python's goes to the even neighbour."""
    return math.floor(value) + (value - math.floor(value) >= 0.5)


def clamp(value: Number, first: Number, second: Number) -> Number:
    return sorted((value, first, second))[1]


def square_root(value: Number) -> Number:
    return math.sqrt(value) if value >= 0 else math.nan


def power(base: Number, exponent: Number) -> Number:
    try:
        return math.nan if abs(base) == 1 and math.isinf(exponent) else math.pow(base, exponent)
    except (OverflowError, ValueError):
        return math.nan if base < 0 and exponent % 1 else -math.inf if base < 0 and exponent % 2 else math.inf


def leading_number(value: Value | None) -> Number:
    digits = re.match(r"\s*([-+]?)(0[xX][0-9a-fA-F]+|[0-9]+)", shown(value))
    return settled(number(digits[2]) * (-1 if digits[1] == "-" else 1)) if digits else math.nan


def fixed(value: Value | None, places: Value | None = 0) -> str:
    from decimal import ROUND_HALF_UP, Context, Decimal

    count = whole(places)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= count <= _MOST_PLACES:
        raise Misuse("wrong-type", f"needs a number, and from 0 to {_MOST_PLACES} places.")
    if not abs(value) < 1e21:
        return shown(value)
    return f"{Decimal(value).quantize(Decimal(10) ** -count, ROUND_HALF_UP, Context(2 * _MOST_PLACES)):f}"


def whole(value: Value | None) -> int:
    """As JavaScript reads a position or a count: fractions are dropped, and what is no number is 0."""
    given = number(value)
    return 0 if math.isnan(given) else int(clamp(given, -_LARGEST, _LARGEST))


def equal(first: Value | None, second: Value | None) -> bool:
    """Loose equality."""
    if type(first) is type(second) or {type(first), type(second)} <= COLLECTIONS:
        return same(first, second)
    if first in (None, NULL) or second in (None, NULL):
        return first in (None, NULL) and second in (None, NULL)
    first, second = primitive(first), primitive(second)
    return first == second if type(first) is type(second) else number(first) == number(second)


def ordering(compare: Callable[[Any, Any], bool]) -> Callable[..., bool]:
    def apply(first: Any, second: Any) -> bool:
        if type(first) is int is type(second):
            return compare(first, second)
        first, second = primitive(first), primitive(second)
        return compare(first, second) if type(first) is str is type(second) else compare(number(first), number(second))

    return apply


def is_called(value: Value | None, words: str) -> bool:
    """Whether the words of a table's row or column name the value."""
    return words.lower() in (shown(value).lower(), "yes" if value is True else "no" if value is False else None)
