"""Small helpers for wording and for showing any text safely."""

import re
from collections.abc import Iterable

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_CONTROL_PICTURES = 0x2400
_WORD = re.compile(r"[^\W_]+")
_COPY_NUMBER = re.compile(r" \(\d+\)$")


def visible(text: str) -> str:
    """Swap control characters for their pictures: a terminal would obey them, and XML cannot hold them."""
    return _UNPRINTABLE.sub(lambda found: chr(_CONTROL_PICTURES + ord(found[0])) if found[0] < " " else "\ufffd", text)


def excerpt(text: str, width: int = 60) -> str:
    line = " ".join(text[: width * 4].split())
    return line if len(line) <= width else line[: width - 1] + "…"


def abridged(text: str, width: int) -> str:
    """An excerpt for print, which ends with a whole word if that leaves at least half of it."""
    short = excerpt(text, width)
    whole = short.rpartition(" ")[0].rstrip(",;:")
    return f"{whole}…" if short != excerpt(text, width + 1) and len(whole) >= width / 2 else short


def quoted(text: str) -> str:
    return f'"{text}"'


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], word: str = "and", most: int = 12) -> str:
    """Join as prose does: "a, b and c"."""
    parts = list(items)
    if len(parts) > most:
        parts[most - 1 :] = [f"{len(parts) - most + 1:,} more"]
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.casefold()).strip("-")[:60] or "flow"


def without_copy_number(name: str) -> str:
    return _COPY_NUMBER.sub("", name)


def repeats_opening(name: str, text: str) -> bool:
    """Whether a name is just the text's first line, or three or more of its first words, and perhaps "(2)"."""
    words, first = _WORD.findall(without_copy_number(name)), _WORD.search(text, 0, 1000)
    if not (first and words[:1] == [first[0]]):
        return False
    first_line, opening = (_WORD.findall(part) for part in (text[:1000].partition("\n")[0], text[:1000]))
    return words == (opening[: len(words)] if len(words) > 2 else first_line)
