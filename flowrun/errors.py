"""The one exception that flowrun raises, and what goes into a helpful one."""

from collections.abc import Collection
from typing import NamedTuple


class Location(NamedTuple):
    """A place in a source file, with the passage and the markup found there when they are known.

    Markup runs from `column` of `line` to just before `end_column` of `end_line`. All count from 1, and 0 is unknown.
    """

    file: str
    line: int
    passage: str = ""
    source: str = ""
    column: int = 0
    end_line: int = 0
    end_column: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class FlowError(Exception):
    """flowrun could not do what was asked. The message is meant for the user."""

    def __init__(self, message: str, at: Location | None = None) -> None:
        super().__init__(f"{at}: {message}" if at else message)
        self.message = message
        self.at = at

    @property
    def for_user(self) -> str:
        """The message after its place, or after the program's name when it has none."""
        return f"{self.at or 'flowrun'}: {self.message}"


class RuleError(FlowError):
    """The flow was readable, but its rules broke down in play."""


def nearest(name: str, known: Collection[str]) -> str | None:
    from rapidfuzz import fuzz, process

    found = process.extractOne(name[:200], list(known), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=60)
    return found[0] if found else None


def suggestion(name: str, known: Collection[str], form: str = '"{}"') -> str:
    """A sentence to append that offers the nearest known name, or nothing when none is near."""
    return f" Did you mean {form.format(meant)}?" if (meant := nearest(name, known)) else ""
