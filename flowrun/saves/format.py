"""Save format 2, as JSON. docs/saves.md describes it."""

import json
from collections.abc import Iterator, Mapping
from itertools import cycle
from math import isfinite
from types import UnionType
from typing import Any, NotRequired, TypedDict, Union, get_args, get_origin, get_type_hints, is_typeddict

from flowrun import limits
from flowrun.engine.state import GIVEN
from flowrun.errors import FlowError, Location
from flowrun.program.expressions import HISTORY, LAST, PASSAGE, PREVIOUS, VISITS
from flowrun.program.values import NULL, Number, items_of, settled, shown
from flowrun.text import excerpt

VERSION = 2
# The one key of an object that stands for a value which JSON lacks. A record's own keys are kept clear of it.
_SPECIAL = "#"
_PLAIN = (str, int, bool)
# The shapes of the values that the engine keeps for itself, and trusts.
_KEPT = {
    **dict.fromkeys((PASSAGE, PREVIOUS, LAST), str),
    VISITS: dict[str, int],
    HISTORY: list[str],
    GIVEN: list[tuple[str, Any]],
}


class Move(TypedDict, total=False):
    """One of `choose` (with `to` and `index`), `answer` (with `value`), `draw` and `jump`."""

    choose: str
    to: str | None
    index: int
    answer: str
    value: Any
    draw: int
    jump: str
    led: bool


class Entry(TypedDict):
    """The `status` is that before the step."""

    passage: str
    words: str
    status: NotRequired[str]


class Offer(TypedDict):
    """A choice. One that `acts` does more than lead on."""

    label: str
    to: str | None
    acts: bool


class Position(TypedDict):
    """The state reached. Its `entry` values and the moves `since` find the place within the passage."""

    passage: str
    status: str
    text: str
    values: dict[str, Any]
    own: list[str]
    entry: dict[str, Any] | None
    since: list[Move]
    question: NotRequired[str]
    prompt: NotRequired[str]
    choices: NotRequired[list[Offer]]
    lost: NotRequired[bool]
    notice: NotRequired[str]


class SavedWalk(TypedDict):
    """`moves` lead from the `origin`, or else the start. The first `past` entries of the log came before them."""

    edition: str
    settings: dict[str, Any]
    origin: Position | None
    moves: list[Move]
    past: int
    log: list[Entry]
    state: Position


class Save(TypedDict):
    """The last walk is the present one, and each before it was left by a restart."""

    version: int
    flow: str
    name: str
    modules: list[str]
    start: str | None
    walks: list[SavedWalk]


def read_save(text: str, file: str) -> Save:
    try:
        data = json.loads(text, parse_int=_number, parse_float=_number)
    except (ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", "It is nested too deeply"), getattr(error, "lineno", 1)
        raise FlowError(f"This is not a saved character, nor valid JSON: {cause}.", Location(file, line)) from None
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise FlowError(f"This character is in format {version}, which needs a newer flowrun.", Location(file, 1))
    part = "version" if version != VERSION else next(_misfits(data, Save, ""), None if data.get("walks") else "walks")
    if part:
        raise FlowError(f'This is not a saved character: its "{excerpt(part)}" is missing or wrong.', Location(file, 1))
    save: Save = data
    return save


def save_text(save: Save) -> str:
    return json.dumps(save, separators=(",", ":")) + "\n"


def packed(value: Any) -> Any:
    """A value of play as JSON can hold it."""
    if isinstance(value, list | tuple):
        return [packed(item) for item in value]
    if isinstance(value, Mapping):
        return {_SPECIAL * key.startswith(_SPECIAL) + key: packed(item) for key, item in value.items()}
    if value is None or (isinstance(value, float) and not isfinite(value)):
        return {_SPECIAL: shown(value)}
    return None if value is NULL else value


def unpacked(data: Any) -> Any:
    if isinstance(data, list):
        return [unpacked(item) for item in data]
    if isinstance(data, dict) and _SPECIAL in data:
        return float(data[_SPECIAL]) if data[_SPECIAL] in ("NaN", "Infinity", "-Infinity") else None
    if isinstance(data, dict):
        return {key.removeprefix(_SPECIAL): unpacked(item) for key, item in data.items()}
    return NULL if data is None else settled(data) if isinstance(data, float) else data


def _number(written: str) -> Number:
    """As JavaScript reads it."""
    return settled(float(written))


def _misfits(data: Any, shape: Any, name: str) -> Iterator[str]:
    """The names of the parts that lack their shapes."""
    origin, parts = get_origin(shape), get_args(shape)
    if is_typeddict(shape) and isinstance(data, dict):
        yield from sorted(shape.__required_keys__ - data.keys())
        for key, field in _FIELDS[shape].items():
            yield from _misfits(data[key], field, key) if key in data else ()
    elif origin in (Union, UnionType):  # Each is of one shape and None.
        yield from () if data is None else _misfits(data, parts[0], name)
    elif origin is dict and isinstance(data, dict):
        for key, item in data.items():
            yield from _misfits(item, _KEPT.get(key, parts[1]), key or name)
    elif isinstance(data, list) and (origin is list or (origin is tuple and len(data) == len(parts))):
        for item, part in zip(data, cycle(parts)):
            yield from _misfits(item, part, name)
    elif not (_is_shallow(data, limits.NESTING + 1) if shape is Any else shape in _PLAIN and isinstance(data, shape)):
        yield name


def _is_shallow(data: object, depth: int) -> bool:
    if not isinstance(data, list | dict):
        return True
    return depth > 0 and all(_is_shallow(item, depth - 1) for item in items_of(data))


_FIELDS = {shape: get_type_hints(shape) for shape in (Move, Entry, Offer, Position, SavedWalk, Save)}
