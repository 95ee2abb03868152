"""What tomllib does not tell of a TOML text: where its statements are, and whether it can be read in good time."""

import re
from collections.abc import Iterator
from itertools import accumulate

from flowrun import limits

_WORDS = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?|'{3}(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+''',
    re.DOTALL,
)
_DEEP_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{limits.NESTING}}}")
_LONG_NUMBER = re.compile(r"\b[0-9]\w{100}")


def statement_ends(source: str) -> list[int]:
    """The lines after which no text or list is left open."""
    return [number for number, _, depth in _lines(source) if not depth]


def excess_in(source: str) -> tuple[int, str] | None:
    """A line and its fault. tomllib takes gigabytes over a key of many parts, and breaks down on the others."""
    for number, line, depth in _lines(source):
        if _DEEP_KEY.search(line) or _deepest(line, depth) > limits.NESTING:
            return number, f"This is nested past the limit of {limits.NESTING} levels."
        if _LONG_NUMBER.search(line):
            return number, "This number is too long."
    return None


def _lines(source: str) -> Iterator[tuple[int, str, int]]:
    """Each line without its words, and how many brackets are open at its end. An open text counts as one."""
    depth = 0
    for number, line in enumerate(_WORDS.sub(_blanked, source).split("\n"), 1):
        depth += sum(map(_change, line))
        yield number, line, depth


def _blanked(words: re.Match[str]) -> str:
    breaks = "\n" * words[0].count("\n")
    return f"[{breaks}]" if breaks else " "


def _deepest(line: str, depth_at_end: int) -> int:
    return max(accumulate((-_change(sign) for sign in reversed(line)), initial=depth_at_end))


def _change(sign: str) -> int:
    return (sign in "[{") - (sign in "]}")
