"""Save format 2, as JSON. docs/saves.md describes it."""

import json
from collections.abc import Mapping
from math import isfinite
from types import UnionType
from typing import Any, NotRequired, TypedDict, Union, get_args, get_origin, get_type_hints, is_typeddict

from flowrun import limits
from flowrun.engine.state import GIVEN
from flowrun.errors import FlowError, Location
from flowrun.program.expressions import HISTORY, LAST, PASSAGE, PREVIOUS, VISITS
from flowrun.program.values import NULL, items_of, settled, shown

VERSION = 2
# The one key of an object that stands for a value which JSON lacks. A record's own keys are kept clear of it.
_SPECIAL = "#"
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
        data = json.loads(text, parse_int=lambda digits: settled(float(digits)))
    except (ValueError, RecursionError) as error:
        raise FlowError("This is not a saved character.", Location(file, getattr(error, "lineno", 1))) from None
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise FlowError(f"This character is in format {version}, which needs a newer flowrun.", Location(file, 1))
    if version != VERSION or not _fits(data, Save) or not data["walks"]:
        raise FlowError("This is not a saved character, or a part of it is missing.", Location(file, 1))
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


def _fits(data: object, shape: Any) -> bool:
    origin, parts = get_origin(shape), get_args(shape)
    if is_typeddict(shape):
        fields = _FIELDS[shape]
        return (
            isinstance(data, dict)
            and shape.__required_keys__ <= data.keys()
            and all(_fits(data[name], fields[name]) for name in fields.keys() & data.keys())
        )
    if origin in (Union, UnionType):
        return any(_fits(data, part) for part in parts)
    if origin is list:
        return isinstance(data, list) and all(_fits(item, parts[0]) for item in data)
    if origin is tuple:
        return isinstance(data, list) and len(data) == len(parts) and all(map(_fits, data, parts))
    if origin is dict:
        return isinstance(data, dict) and all(_fits(item, _KEPT.get(name, parts[1])) for name, item in data.items())
    return _is_shallow(data, limits.NESTING + 1) if shape is Any else isinstance(data, shape)


def _is_shallow(data: object, depth: int) -> bool:
    if not isinstance(data, list | dict):
        return True
    return depth > 0 and all(_is_shallow(item, depth - 1) for item in items_of(data))


_FIELDS = {shape: get_type_hints(shape) for shape in (Move, Entry, Offer, Position, SavedWalk, Save)}
