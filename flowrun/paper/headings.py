"""What heads a numbered step. A title that only repeats how the text opens gives way to that opening."""

import re
from collections.abc import Iterator

from flowrun.program.prose import Block, Cell, Text, plain
from flowrun.sheet.copy import Section
from flowrun.text import repeats_opening, without_copy_number

_LONGEST = 200  # In characters. A longer sentence is no heading.
_SENTENCE_END = re.compile(r"(?<=[.?!؟…])[”\")]*+\s++(?![a-z\d])|(?<=[。？！])|\n")
_LAST_STOP = re.compile(r"(?<!\.)\.$")
_UNSPOKEN = re.compile(r"[\W_]+")


def headed(section: Section) -> tuple[list[Cell], list[Block]]:
    """The lines of its heading, which may be none, and the text that is left to go under it."""
    if end := _end_of_repeat(section.title, section.text, is_name=True):
        return _lifted(section.text, end)
    return [[Text(section.title)]], section.text


def cued(label: str, text: list[Block]) -> tuple[str, list[Block]]:
    """The same for a choice and the text that follows it, as where an arrow is known by the box that it leads to."""
    if not (end := _end_of_repeat(label, text, is_name=False)):
        return label, text
    lines, rest = _lifted(text, end)
    return "\n".join(map(plain, lines)), rest


def repeats_title(section: Section) -> bool:
    return bool(_end_of_repeat(section.title, section.text, is_name=True))


def _end_of_repeat(title: str, blocks: list[Block], *, is_name: bool) -> int:
    """Where the sentence or line that holds the last of the title ends, if the text opens with the title."""
    if not (title and blocks and _is_running_text(blocks[0])):
        return 0
    text, letters = blocks[0].text, _letters(without_copy_number(title))
    if not _letters(text[: 2 * len(title) + _LONGEST]).startswith(letters):
        return 0
    end = next((end for end in _ends(text) if _letters(text[:end]).startswith(letters)), 0)
    opening = text[:end].strip()
    if title.endswith("…") or _squeezed(opening) in (_squeezed(title), _squeezed(without_copy_number(title))):
        return end
    return end if is_name and (_letters(opening) == letters or repeats_opening(title, text)) else 0


def _is_running_text(block: Block) -> bool:
    return block.kind in ("paragraph", "heading") and all(len(line) == 1 for line in block.lines)


def _lifted(text: list[Block], end: int) -> tuple[list[Cell], list[Block]]:
    first, *later = text
    opening = _cut(first, 0, len(_LAST_STOP.sub("", first.text[:end].rstrip())))
    rest = _cut(first, end, len(first.text))
    if end > _LONGEST or any(span.href for line in opening for span in line):
        return [], text
    return opening, [first._replace(lines=[[line] for line in rest]), *later] if rest else later


def _squeezed(text: str) -> str:
    """Signs count here: a choice of "+1" is not told by "-1"."""
    return "".join(text.split()).rstrip(".").casefold()


def _ends(text: str) -> Iterator[int]:
    yield from (found.end() for found in _SENTENCE_END.finditer(text, 0, 5 * _LONGEST))
    yield len(text)


def _letters(text: str) -> str:
    return _UNSPOKEN.sub("", text).casefold() or text.strip()


def _cut(block: Block, start: int, end: int) -> list[Cell]:
    """The lines that lie between two places in the block's text."""
    lines, at = [], 0
    for (line,) in block.lines:
        spans = []
        for span in line:
            if kept := span.text[max(0, start - at) : max(0, end - at)]:
                spans.append(span._replace(text=kept))
            at += len(span.text)
        lines.append(spans)
        at += len("\n")
    return list(filter(None, lines))
