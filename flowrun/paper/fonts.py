"""The one typeface, its measures, and fonts of the machine for the characters that it lacks."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from fontTools.ttLib import TTFont, TTLibError

FAMILY = "Source Sans 3"
FOLDER = Path(str(files("fontpkg_source_sans_3"))) / "files"
_WEIGHT = 600  # The heaviest that a measured text is set in.


def width_of(text: str, size: float, weight: int = _WEIGHT) -> float:
    return size * sum(_advance(letter, weight) for letter in text)


def wrapped(text: str, size: float, width: float) -> list[str]:
    """Lines no wider than `width`. A number stays with the word before it, and too long a word is broken."""
    lines = [""]
    for word in _words(text):
        if width_of(joined := f"{lines[-1]} {word}".lstrip(), size) <= width:
            lines[-1] = joined
            continue
        if lines[-1]:
            lines.append("")
        for letter in word:
            if width_of(lines[-1] + letter, size) > width:
                lines.append("")
            lines[-1] += letter
    return lines


class Fallbacks(NamedTuple):
    """The families to fall back on, the characters that no font on this machine has, and what stands in for them."""

    families: list[str]
    missing: list[str]
    stand_ins: dict[int, str]


def fallbacks(characters: Iterable[str]) -> Fallbacks:
    missing = {letter for letter in characters if letter > "~" and _is_drawn(letter) and ord(letter) not in _codes()}
    controls = {ord(letter): f"[U+{ord(letter) - ord('␀'):04X}]" for letter in missing if "␀" <= letter <= "␟"}
    missing -= set(map(chr, controls))
    families: list[str] = []
    if missing:
        import typst

        installed = typst.Fonts(include_system_fonts=True, include_embedded_fonts=False).fonts()
        faces = {(font.family, font.path, font.index) for font in installed if font.path}
        for family, path, index in sorted(faces, key=lambda face: ("Sans" not in face[0], "Mono" in face[0], face)):
            if missing and (found := missing & _characters_of(path, index)):
                families.append(family)
                missing -= found
    return Fallbacks(
        families, sorted(missing), controls | {ord(letter): f"[U+{ord(letter):04X}]" for letter in missing}
    )


def _words(text: str) -> list[str]:
    words: list[str] = []
    for word in text.split():
        words.append(
            f"{words.pop()} {word}" if words and word.rstrip(",.").isdigit() and " " not in words[-1] else word
        )
    return words


def _is_drawn(letter: str) -> bool:
    selector = "\ufe00" <= letter <= "\ufe0f"
    return unicodedata.category(letter) not in ("Cf", "Zs", "Zl", "Zp") and not selector


def _characters_of(path: str, index: int) -> set[str]:
    try:
        with TTFont(path, fontNumber=index, lazy=True) as font:
            return set(map(chr, font.getBestCmap() or ()))
    except (TTLibError, OSError, KeyError):
        return set()


@cache
def _font() -> Any:
    return TTFont(FOLDER / "SourceSans3[wght].ttf")


@cache
def _codes() -> dict[int, str]:
    return dict(_font().getBestCmap())


@cache
def _glyphs(weight: int) -> Any:
    return _font().getGlyphSet(location={"wght": weight})


@cache
def _advance(letter: str, weight: int) -> float:
    """In ems. A character from another font is given the room of the widest."""
    if ord(letter) not in _codes():
        return 1.25 if unicodedata.category(letter) == "So" else float(_is_drawn(letter))
    return float(_glyphs(weight)[_codes()[ord(letter)]].width / _font()["head"].unitsPerEm)
