"""The values of play, and JavaScript's ways of turning one kind into another.

Python's None is JavaScript's undefined. A number is an int wherever it is whole and exact, so equal numbers are alike.
"""

from enum import Enum
from math import inf, isfinite, isnan, nan
from typing import Any, TypeAlias

from flowrun import limits
from flowrun.patterns import pattern


class Null(Enum):
    NULL = "null"


NULL = Null.NULL
Number: TypeAlias = int | float
Scalar: TypeAlias = int | float | bool | str | Null
List: TypeAlias = list["Value | None"]
Record: TypeAlias = dict[str, "Value | None"]
Value: TypeAlias = Scalar | List | Record
# What a question is answered with. A tuple is the faces of some dice.
Answer: TypeAlias = Scalar | tuple[int, ...]

COLLECTIONS = frozenset((list, dict))
_DECIMAL = pattern(r"[-+]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?|Infinity)")
_OTHER_BASE = pattern(r"0(?:[xX][0-9a-fA-F]{1,200}|[oO][0-7]{1,200}|[bB][01]{1,200})")


class Misuse(Exception):
    """An operation that cannot be done. `cause` goes on a sentence that starts with the code that tried it."""

    def __init__(self, code: str, cause: str) -> None:
        self.code, self.cause = code, cause


def settled(result: Number) -> Number:
    """The result of a calculation as JavaScript would hold it."""
    return int(result) if abs(result) < limits.INTEGER and result == int(result) else float(result)


def number(value: Value | None) -> Number:
    if isinstance(value, int | float):
        return +value
    if value is None or value is NULL:
        return 0 if value is NULL else nan
    text = shown(value).strip()
    if _OTHER_BASE.fullmatch(text):
        return settled(int(text, 0))
    return settled(float(text)) if _DECIMAL.fullmatch(text) else nan if text else 0


def truthy(value: Value | None) -> bool:
    if value is True or value is False:
        return value
    return type(value) in COLLECTIONS or bool(value and value is not NULL and value == value)


def same(first: Value | None, second: Value | None) -> bool:
    """Strict equality, under which a list or a record equals only itself."""
    return type(first) is type(second) and (first is second if type(first) in COLLECTIONS else first == second)


def primitive(value: Value | None) -> Value | None:
    return shown(value) if type(value) in COLLECTIONS else value


def shown(value: Value | Answer | None) -> str:
    """A value as JavaScript joins it to text."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return str(value) if isinstance(value, int) else _decimal(value)
    if isinstance(value, list):
        return joined(value, ",")
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return "[object Object]" if isinstance(value, dict) else "null" if value is NULL else "undefined"


def joined(items: List, joint: str) -> str:
    measure(items)
    return bounded(joint, ["" if item is None or item is NULL else shown(item) for item in items])


def printed(value: Value | None) -> str:
    """A value as SugarCube shows it in a passage."""
    if isinstance(value, list):
        measure(value)
        return bounded(", ", list(map(printed, value)))
    if isinstance(value, float) and isnan(value):
        return "[number NaN]"
    return f"[{shown(value)}]" if value is None or value is NULL else shown(value)


def bounded(joint: str, pieces: list[str]) -> str:
    """The pieces as one text, unless that would be too long."""
    if sum(map(length_of, pieces)) + length_of(joint) * (len(pieces) - 1) > limits.TEXT_LENGTH:
        raise Misuse("arithmetic", f"gives text past the limit of {limits.TEXT_LENGTH:,} characters.")
    return joint.join(pieces)


def length_of(text: str) -> int:
    """JavaScript counts a character outside the basic plane as two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def items_of(collection: List | Record) -> Any:
    return collection.values() if isinstance(collection, dict) else collection


def measure(collection: List | Record) -> None:
    """Refuse a list or a record that is too large or too deep, as one that holds itself is."""
    level, size = [collection], 0
    for _ in range(limits.NESTING):
        size += sum(map(len, level))
        if size > limits.ITEMS:
            raise too_many_items()
        nested = (items for items in map(items_of, level) if not COLLECTIONS.isdisjoint(map(type, items)))
        if not (level := [item for items in nested for item in items if type(item) in COLLECTIONS]):
            return
    raise Misuse("arithmetic", f"nests lists or records past the limit of {limits.NESTING} levels.")


def within_limits(value: Any) -> bool:
    try:
        measure(value if type(value) in COLLECTIONS else [])
    except Misuse:
        return False
    return True


def too_many_items() -> Misuse:
    return Misuse("arithmetic", f"goes past the limit of {limits.ITEMS:,} items in a list or record.")


def cloned(value: Any) -> Any:
    """A copy that shares nothing, within itself or with the original."""
    if type(value) not in COLLECTIONS:
        return value
    measure(value)
    return _rebuilt(value, NULL)


def exported(value: Value) -> Any:
    """A copy in Python's own terms, where null is None."""
    return _rebuilt(value, None)


def _rebuilt(value: Any, null: object) -> Any:
    if type(value) is list:
        return [_rebuilt(item, null) for item in value]
    if type(value) is dict:
        return {key: _rebuilt(item, null) for key, item in value.items()}
    return null if value is NULL else value


def _decimal(value: float) -> str:
    """Python finds the same shortest digits as JavaScript, but turns to an exponent sooner."""
    if not isfinite(value):
        return {inf: "Infinity", -inf: "-Infinity"}.get(value, "NaN")
    digits, _, power = repr(value).partition("e")
    if not power:
        return digits.removesuffix(".0")
    if not -7 < int(power) < 21:
        return f"{digits}e{int(power):+}"
    sign, figures = "-" * (value < 0), digits.lstrip("-").replace(".", "")
    return sign + (figures.ljust(int(power) + 1, "0") if int(power) > 0 else f"0.{'0' * (-int(power) - 1)}{figures}")
