"""Measuring words, and finding fonts for the characters that a theme's typefaces lack."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from flowrun.theme.typefaces import Fonts, Typeface, installed, standard


def width_of(text: str, size: float, typeface: Typeface, bold: bool = False, italic: bool = False) -> float:
    ems = 0.0
    for holder, letters in groupby(text, lambda letter: _holder(letter, typeface)):
        if holder:
            ems += holder.face(bold, italic).width_of("".join(letters), bold)
        else:  # A viewer may have a font for it, so it gets the room of the widest.
            ems += sum(1.25 if unicodedata.category(letter) == "So" else _is_drawn(letter) for letter in letters)
    return size * ems


def wrapped(text: str, size: float, width: float, typeface: Typeface) -> list[str]:
    """Lines no wider than `width` in bold. A number stays with the word before it, and too long a word is broken."""
    lines = [""]
    for word in _words(text):
        if width_of(joined := f"{lines[-1]} {word}".lstrip(), size, typeface, bold=True) <= width:
            lines[-1] = joined
            continue
        if lines[-1]:
            lines.append("")
        for letter in word:
            if width_of(lines[-1] + letter, size, typeface, bold=True) > width:
                lines.append("")
            lines[-1] += letter
    return lines


class Fallbacks(NamedTuple):
    """The typefaces to fall back on, the characters that no font on this machine has, and what stands in for them."""

    typefaces: list[Typeface]
    missing: list[str]
    stand_ins: dict[int, str]


def fallbacks(characters: Iterable[str], fonts: Fonts) -> Fallbacks:
    wanted = {letter for letter in characters if letter > "~" and _is_drawn(letter)}
    holders = {letter: _holder(letter, fonts.text) for letter in wanted}
    lacking = sorted(letter for letter in wanted if not holders[letter])
    used = {*holders.values(), *(_holder(letter, fonts.heading) for letter in wanted)} - {None, standard(), *fonts}
    return Fallbacks(
        [standard(), *(each for each in (installed() if used else ()) if each in used)],
        [letter for letter in lacking if not _shows_a_control(letter)],
        {ord(letter): f"[U+{ord(letter) - ord('␀') * _shows_a_control(letter):04X}]" for letter in lacking},
    )


@lru_cache(maxsize=50_000)
def _holder(letter: str, typeface: Typeface) -> Typeface | None:
    """The first typeface that has it, in the order that Typst is given them."""
    for each in (typeface, standard()):
        if ord(letter) in each.face().codes:
            return each
    others = installed() if letter > "~" and _is_drawn(letter) and not _shows_a_control(letter) else ()
    return next((each for each in others if ord(letter) in each.face().codes), None)


def _words(text: str) -> list[str]:
    words: list[str] = []
    for word in text.split():
        words.append(
            f"{words.pop()} {word}" if words and word.rstrip(",.").isdigit() and " " not in words[-1] else word
        )
    return words


def _shows_a_control(letter: str) -> bool:
    return "␀" <= letter <= "␟"


def _is_drawn(letter: str) -> bool:
    selector = "\ufe00" <= letter <= "\ufe0f"
    return unicodedata.category(letter) not in ("Cf", "Zs", "Zl", "Zp") and not selector
