"""Lists, records and text: their members, and the methods that JavaScript and SugarCube give them."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

from flowrun import limits
from flowrun.patterns import pattern
from flowrun.program.arithmetic import whole
from flowrun.program.values import (
    NULL,
    List,
    Misuse,
    Record,
    Value,
    bounded,
    joined,
    length_of,
    same,
    shown,
    too_many_items,
)

Item: TypeAlias = Value | None
_POSITION = pattern(r"0|[1-9][0-9]{0,8}")


def record(*keys_and_values: Item) -> Record:
    return dict(zip(map(shown, keys_and_values[::2]), keys_and_values[1::2], strict=True))


def member(owner: Item, key: Item) -> Item:
    if isinstance(owner, dict):
        return owner.get(shown(key))
    if owner is None or owner is NULL:
        raise Misuse("wrong-type", f'looks for "{shown(key)}" in {shown(owner)}. Make the list or record first.')
    if not isinstance(owner, list | str):
        return None
    size, position = length_of(owner) if isinstance(owner, str) else len(owner), _position(key)
    if position is None or position >= size:
        return size if shown(key) == "length" else None
    return owner[position] if isinstance(owner, list) else section(owner, position, position + 1)


def put(owner: Item, key: Item, value: Item) -> None:
    if isinstance(owner, dict):
        _make_room(len(owner) + (shown(key) not in owner))
        owner[shown(key)] = value
    elif not isinstance(owner, list):
        raise Misuse("wrong-type", f'sets "{shown(key)}" in what is neither a list nor a record. Make one first.')
    elif (position := _position(value if shown(key) == "length" else key)) is None:
        raise Misuse("unsupported", f'keeps "{shown(key)}" in a list, which flowrun does not run. Use a record: {{}}.')
    else:
        _make_room(position + 1)
        owner += [None] * (position + 1 - len(owner))
        owner[position : None if shown(key) == "length" else position + 1] = [value] * (shown(key) != "length")


def remove(owner: Item, key: Item) -> None:
    if isinstance(owner, dict):
        owner.pop(shown(key), None)
    elif (position := _position(key)) is not None and position < len(items := _list(owner)):
        items[position] = None


def keys(owner: Item) -> List:
    """JavaScript puts the keys that are whole numbers first, in order."""
    if isinstance(owner, dict):
        return [*sorted(filter(_POSITION.fullmatch, owner), key=int), *(key for key in owner if _position(key) is None)]
    return list(map(str, range(len(_list(owner)))))


def values(owner: Item) -> List:
    return [member(owner, key) for key in keys(owner)]


def options(owner: Item) -> List:
    if isinstance(owner, dict):
        raise Misuse("unsupported", "takes its options from a record, which flowrun does not run.")
    return _list(owner)


def last_position(items: Item) -> int:
    """Where a draw from the list may fall at most. From an empty list it finds nothing, at position 0."""
    return max(0, len(_list(items)) - 1)


def flattened(*given: Item) -> List:
    items = [item for each in given for item in (each if isinstance(each, list) else [each])]
    _make_room(len(items))
    return items


def includes(owner: Item, wanted: Item) -> bool:
    return shown(wanted) in owner if isinstance(owner, str) else _identity(wanted) in map(_identity, _list(owner))


def includes_each(owner: Item, wanted: tuple[Item, ...]) -> Iterable[bool]:
    present = set(map(_identity, _list(owner)))
    return (_identity(each) in present for each in (flattened(*wanted) if len(wanted) == 1 else wanted))


def count(owner: Item, wanted: Item) -> int:
    if isinstance(owner, str):
        return owner.count(shown(wanted)) if shown(wanted) else 0
    return sum(same(item, wanted) for item in _list(owner))


def index_of(owner: Item, wanted: Item) -> int:
    if isinstance(owner, str):
        found = owner.find(shown(wanted))
        return found if found < 0 else length_of(owner[:found])
    return next((index for index, item in enumerate(_list(owner)) if same(item, wanted)), -1)


def end(owner: Item, position: int) -> Item:
    if isinstance(owner, str):
        return owner and owner[position]
    return items[position] if (items := _list(owner)) else None


def join(owner: Item, joint: Item = None) -> str:
    return joined(_list(owner), "," if joint is None else shown(joint))


def section(owner: Item, start: Item = 0, stop: Item = None) -> Value:
    first, last = whole(start), None if stop is None else whole(stop)
    if not isinstance(owner, str):
        return _list(owner)[first:last]
    units = memoryview(owner.encode("utf-16-le", "surrogatepass")).cast("H")
    return units[first:last].tobytes().decode("utf-16-le", "surrogatepass")


def concat(owner: Item, *more: Item) -> Value:
    if isinstance(owner, str):
        return bounded("", [owner, *map(shown, more)])
    return flattened(_list(owner), *more)


def text(owner: Item) -> str:
    if not isinstance(owner, str):
        raise Misuse("wrong-type", "needs text.")
    return owner


def insert(owner: Item, position: int, more: Iterable[Item]) -> int:
    items, added = _list(owner), list(more)
    _make_room(len(items) + len(added))
    items[position:position] = added
    return len(items)


def push(owner: Item, *more: Item) -> int:
    return insert(owner, limits.ITEMS, more)


def push_unique(owner: Item, *more: Item) -> int:
    items = _list(owner)
    for item in more:
        if index_of(items, item) < 0:
            push(items, item)
    return len(items)


def take(owner: Item, position: Item) -> Item:
    return items.pop(whole(position)) if (items := _list(owner)) else None


def delete(owner: Item, *unwanted: Item) -> List:
    items, needles = _list(owner), set(map(_identity, flattened(*unwanted)))
    return _take_out(items, [index for index, item in enumerate(items) if _identity(item) in needles])


def delete_first(owner: Item, *unwanted: Item) -> List:
    items, needles, places = _list(owner), Counter(map(_identity, flattened(*unwanted))), []
    for index, identity in enumerate(map(_identity, items)):
        needles[identity] -= 1
        places += [index] if needles[identity] >= 0 else []
    return _take_out(items, places)


def delete_at(owner: Item, *positions: Item) -> List:
    items = _list(owner)
    places = (max(0, len(items) + place) if place < 0 else place for place in map(whole, positions))
    return _take_out(items, list(dict.fromkeys(places))) if items else []


def _take_out(items: List, places: list[int]) -> List:
    taken, gone = [member(items, place) for place in places], set(places)
    items[:] = [item for index, item in enumerate(items) if index not in gone]
    return taken


def _identity(item: Item) -> object:
    """Equal for items that a search takes for the same. There, unlike anywhere else, NaN is equal to itself."""
    return type(item), id(item) if isinstance(item, list | dict) else repr(item) if isinstance(item, float) else item


def _list(owner: Item) -> List:
    if not isinstance(owner, list):
        raise Misuse("wrong-type", "needs a list. Make one first, as in $bag to [].")
    return owner


def _position(key: Item) -> int | None:
    return int(written) if _POSITION.fullmatch(written := shown(key)) else None


def _make_room(size: int) -> None:
    if size > limits.ITEMS:
        raise too_many_items()
