"""Harlowe's operations. Unlike JavaScript's they never turn one kind of value into another, and they count from 1."""

import re
from collections.abc import Callable
from typing import Any

from flowrun import limits
from flowrun.patterns import pattern
from flowrun.program import arithmetic, lists
from flowrun.program.values import List, Misuse, Record, Value, bounded, cloned, joined, number, shown, too_many_items

NUMBER, TEXT, BOOLEAN, ARRAY, DATAMAP = "a number", "text", "true or false", "an array", "a datamap"
_KINDS = {int: NUMBER, float: NUMBER, str: TEXT, bool: BOOLEAN, list: ARRAY, dict: DATAMAP}
_PLACE = pattern(r"(?i)(?:([0-9]{1,9})(?:st|nd|rd|th))?(last)?")


def kind_of(value: object) -> str:
    return _KINDS.get(type(value), "nothing")


def checked(value: Any, *kinds: str) -> Any:
    if kind_of(value) not in kinds:
        hint = " A variable is 0 until it is set." if value == 0 and type(value) is int else ""
        raise Misuse("wrong-type", f"needs {' or '.join(kinds)}, but is given {_described(value)}.{hint}")
    return value


def only(kind: str, apply: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *given: apply(*[checked(value, kind) for value in given])


def add(left: Any, right: Any) -> Value:
    checked(right, kind_of(left))
    if isinstance(left, dict):
        return left | dict(right)
    return lists.flattened(left, right) if isinstance(left, list) else arithmetic.add(left, right)


def subtract(left: Any, right: Any) -> Value:
    checked(right, kind_of(checked(left, NUMBER, TEXT, ARRAY)))
    if isinstance(left, list):
        return [item for item in left if not contains(right, item)]
    return left.replace(right, "") if isinstance(left, str) else arithmetic.add(left, -right)


def dividing(apply: Callable[..., Any]) -> Callable[..., Any]:
    def divide(dividend: Any, divisor: Any) -> Any:
        if divisor == 0:
            raise Misuse("arithmetic", "divides by zero. Test the divisor first.")
        return apply(dividend, divisor)

    return only(NUMBER, divide)


def alike(first: Any, second: Any) -> bool:
    if kind_of(first) != kind_of(second):
        return False
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(alike(item, second[key]) for key, item in first.items())
    return (
        len(first) == len(second) and all(map(alike, first, second)) if type(first) is list else bool(first == second)
    )


def contains(owner: Any, wanted: Any) -> bool:
    if isinstance(checked(owner, TEXT, ARRAY, DATAMAP), list):
        return any(alike(item, wanted) for item in owner)
    if isinstance(owner, dict):
        return kind_of(wanted) in (TEXT, NUMBER) and shown(wanted) in owner
    return checked(wanted, TEXT) in owner


def count(owner: Any, wanted: Any) -> int:
    if isinstance(checked(owner, TEXT, ARRAY), list):
        return sum(alike(item, wanted) for item in owner)
    return lists.count(owner, checked(wanted, TEXT))


def record(*keys_and_values: Any) -> Record:
    made = lists.record(*keys_and_values)
    if len({shown(checked(key, TEXT, NUMBER)) for key in keys_and_values[::2]}) * 2 < len(keys_and_values):
        raise Misuse("wrong-type", "gives one name two values.")
    return made


def member(owner: Any, key: Any) -> Any:
    if isinstance(checked(owner, TEXT, ARRAY, DATAMAP), dict):
        if not contains(owner, _single(key)):
            raise Misuse("wrong-type", f'looks for "{shown(key)}" in a datamap that has no such name.')
        return owner[shown(key)]
    return len(owner) if key == "length" else owner[_index(owner, key, "wrong-type")]


def put(owner: Any, key: Any, value: Any) -> None:
    if isinstance(checked(owner, TEXT, ARRAY, DATAMAP), str):
        raise Misuse("unsupported", "changes part of a text, which flowrun does not run.")
    key = checked(_single(key), TEXT, NUMBER) if isinstance(owner, dict) else _index(owner, key, "unsupported")
    lists.put(owner, key, cloned(value))


def names(owner: Any) -> List:
    if any(number(key) == number(key) for key in checked(owner, DATAMAP)):
        raise Misuse("unsupported", "lists names that are numbers, which flowrun does not run.")
    return in_order(list(owner))


def spread(owner: Any) -> List:
    return list(checked(owner, TEXT, ARRAY))


def whole_numbers(first: Any, last: Any) -> List:
    if type(checked(first, NUMBER)) is not int or type(checked(last, NUMBER)) is not int:
        raise Misuse("wrong-type", "needs whole numbers.")
    if abs(last - first) >= limits.ITEMS:
        raise too_many_items()
    return list(range(min(first, last), max(first, last) + 1))


def in_order(items: List) -> List:
    if all(kind_of(item) == NUMBER for item in items):
        return sorted(items, key=number)
    if not all(isinstance(item, str) and item.isascii() for item in items):
        raise Misuse("unsupported", "sorts what is neither all numbers nor all plain text, which flowrun does not run.")
    return sorted(items, key=lambda item: natural(shown(item)))


def natural(text: str) -> str:
    """Sorts as people do: 2 before 10, and with no regard to capitals."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text.lower())


def number_in(text: Any) -> Value:
    if (value := number(checked(text, TEXT))) != value:
        raise Misuse("wrong-type", f"cannot make a number of {_described(text)}.")
    return value


def printed(value: Any) -> str:
    if isinstance(value, dict):
        return bounded("\n", [f"{key} {printed(item)}" for key, item in cloned(value).items()])
    return joined(list(map(printed, cloned(value))), ",") if isinstance(value, list) else shown(value)


def _single(key: Any) -> Any:
    if isinstance(key, list):
        raise Misuse("unsupported", "takes several members at once, which flowrun does not run.")
    return key


def _index(owner: Any, key: Any, beyond: str) -> int:
    place = _PLACE.fullmatch(key) if isinstance(key, str) and key else None
    position = int(place[1] or 1) * (-1 if place[2] else 1) if place else _single(key)
    if type(position) is not int or not position:
        raise Misuse("wrong-type", f'asks {kind_of(owner)} for "{shown(key)}", which is no place in it.')
    if abs(position) > len(owner):
        raise Misuse(beyond, f"asks for place {position} of {kind_of(owner)} that has only {len(owner)}.")
    return position - 1 if position > 0 else len(owner) + position


def _described(value: Any) -> str:
    if isinstance(value, str):
        return f'the text "{value[:30]}"'
    return (
        f"the number {shown(value)}"
        if kind_of(value) == NUMBER
        else shown(value)
        if type(value) is bool
        else kind_of(value)
    )
