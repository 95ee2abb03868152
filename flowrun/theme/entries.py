"""The values of a TOML file, each able to say which line it is on."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from flowrun import limits
from flowrun.errors import FlowError, Location, suggestion
from flowrun.files import read_text
from flowrun.text import excerpt, listed
from flowrun.theme.outline import excess_in, statement_ends

_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
_SLIPS = {
    r"=\s*#": "Put a colour in quotes.",
    r"=\s*[“”‘’„«]": "Use straight quotes.",
    r"^[^\"']*\xa0": "This line has a no-break space. Type a plain one.",
    "^```": "Remove the lines of backquotes.",
}


class Entry(NamedTuple):
    """The `value` under those `keys`, of which a number is a place in a list."""

    file: Path
    source: str
    keys: tuple[str | int, ...]
    value: Any

    @property
    def name(self) -> str:
        return excerpt([key for key in self.keys if isinstance(key, str)][-1])

    def error(self, message: str) -> FlowError:
        return FlowError(message, Location(str(self.file), self._line()))

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.error(f'"{self.name}" takes text, in quotes.')
        return self.value

    def items(self) -> list["Entry"]:
        """Those of a list. Any other value is a list of one."""
        return [self._replace(value=each) for each in self.value] if isinstance(self.value, list) else [self]

    def table(self) -> dict[str, "Entry"]:
        if not isinstance(self.value, dict):
            raise self.error(f'"{self.name}" is a table. Write [{self.name}] on a line, with its keys below it.')
        return {key: self._replace(keys=(*self.keys, key), value=value) for key, value in self.value.items()}

    def table_of(self, known: Collection[str], elsewhere: Mapping[str, Collection[str]] = {}) -> dict[str, "Entry"]:
        """With no other keys than those `known`. `elsewhere` has the keys that belong in other places."""
        for key, each in (entries := self.table()).items():
            if key not in known:
                moved = next((f" It belongs {home}." for home, keys in elsewhere.items() if key in keys), "")
                raise each.error(f'{self._place} has no key "{each.name}".{moved or offer(key, known)}')
        return entries

    def whole_table_of(self, needed: Collection[str]) -> dict[str, "Entry"]:
        entries = self.table_of(needed)
        if missing := [key for key in needed if key not in entries]:
            raise self.error(f'{self._place} needs "{missing[0]}".')
        return entries

    def tables(self) -> list["Entry"]:
        if not (isinstance(self.value, list) and all(isinstance(each, dict) for each in self.value)):
            raise self.error(f'"{self.name}" is a list of tables. Start each with its name in double brackets.')
        return [self._replace(keys=(*self.keys, index), value=each) for index, each in enumerate(self.value)]

    def one_of(self, known: Collection[str], what: str) -> str:
        if (word := self.text().strip().lower()) not in known:
            raise self.error(f'There is no {what} "{excerpt(word)}".{offer(word, known)}')
        return word

    @property
    def _place(self) -> str:
        return f"[{self.name}]" if self.keys else self.file.name

    def _line(self) -> int:
        """tomllib tells no lines. So find how many statements must be read to meet the key."""
        lines, ends = self.source.split("\n"), [0, *statement_ends(self.source)]

        def is_met(end: int) -> bool:
            found: Any = tomllib.loads("\n".join(lines[:end]))
            for key in self.keys:
                found = dict(enumerate(found)) if isinstance(found, list) else found
                found = found.get(key) if isinstance(found, dict) else None
            return found is not None

        return ends[bisect_left(ends, True, lo=1, key=is_met) - 1] + 1


def offer(word: str, known: Collection[str]) -> str:
    return suggestion(word, known) or f" Use {listed(known, 'or', most=16)}."


def read_entries(path: Path) -> Entry:
    if path.stat().st_size > limits.THEME_BYTES:
        raise FlowError(f"{path} is larger than the limit of {limits.THEME_BYTES:,} bytes for settings.")
    source = read_text(path)
    if excess := excess_in(source):
        raise FlowError(excess[1], Location(str(path), excess[0]))
    try:
        return Entry(path, source, (), tomllib.loads(source))
    except tomllib.TOMLDecodeError as error:
        place = _PLACE.search(str(error))
        line = int(place[1]) if place and place[1] else source.rstrip().count("\n") + 1
        written = source.split("\n")[line - 1]
        hint = next((f" {advice}" for slip, advice in _SLIPS.items() if re.search(slip, written)), "")
        cause = _PLACE.sub("", str(error))
        raise FlowError(f"This is not valid TOML: {cause}.{hint}", Location(str(path), line)) from None
