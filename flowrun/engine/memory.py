"""Variables that hold lists and records. As in JavaScript, two of them can hold the very same one."""

from collections.abc import Iterable, Mapping
from typing import Any

from flowrun.engine.state import Broken, Variables
from flowrun.errors import Location
from flowrun.program.expressions import spelled
from flowrun.program.values import COLLECTIONS, Misuse, cloned, items_of, measure


def copied(values: Mapping[str, Any]) -> Variables:
    """A copy in which the same things are shared, and which shares nothing with the original."""
    copies: dict[int, Any] = {}
    pending: list[Any] = [dict(values)]
    for holder in pending:
        if COLLECTIONS.isdisjoint(map(type, items_of(holder))):
            continue
        for key, item in holder.items() if isinstance(holder, dict) else enumerate(holder):
            if type(item) in COLLECTIONS:
                if id(item) not in copies:
                    copies[id(item)] = item.copy()
                    pending.append(copies[id(item)])
                holder[key] = copies[id(item)]
    return pending[0]  # type: ignore[no-any-return]


def unshared(values: Variables, at: Location) -> Variables:
    """SugarCube copies each variable by itself on leaving a passage, after which no two share anything."""
    refuse_oversize(values, at)
    return {name: cloned(value) for name, value in values.items()}


def refuse_oversize(values: Variables, at: Location) -> None:
    for name, value in values.items():
        if type(value) in COLLECTIONS and name[0] != "#":
            try:
                measure(value)
            except Misuse as misuse:
                raise Broken(misuse.code, f"{'A value' if '#' in name else spelled(name)} {misuse.cause}", at) from None


def fingerprint(held: Iterable[Any]) -> tuple[object, ...]:
    """Equal for values that are alike, down to what is shared between them. Types tell true from 1."""
    numbers: dict[int, int] = {}
    pending: list[Any] = [list(held)]
    marks: list[object] = []
    for holder in pending:
        items = tuple(items_of(holder))
        kinds = tuple(map(type, items))
        if not COLLECTIONS.isdisjoint(kinds):
            for item in items:
                if type(item) in COLLECTIONS and numbers.setdefault(id(item), len(pending)) == len(pending):
                    pending.append(item)
            items = tuple([numbers[id(item)] if type(item) in COLLECTIONS else item for item in items])
        marks += items, kinds, tuple(holder) if isinstance(holder, dict) else None
    return tuple(marks)
