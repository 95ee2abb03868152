"""The Mermaid and DOT blocks of a Markdown page."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from flowrun.errors import FlowError, Location
from flowrun.story.drawings.model import Drawing, OtherDiagram
from flowrun.story.drawings.words import from_markdown

_LANGUAGE = re.compile(r"[\s{.]*+(mermaid|mmd|dot|graphviz|gv)\b", re.IGNORECASE)
_FENCE = re.compile(r"((?:[ \t>]|[-*+] |\d++[.)] )*+)(`{3,}+(?!.*`)|~{3,}+)(.*)")
_HEADING = re.compile(r" {0,3}#{1,6}[ \t](.*)")


class _Block(NamedTuple):
    language: str
    text: str
    at: Location
    heading: str


def read(text: str, file: str) -> list[Drawing]:
    """Other kinds of diagram are passed over, and a mistake in one chart does not hold back the rest."""
    drawings: list[Drawing] = []
    others: list[OtherDiagram] = []
    for block in _blocks(text, file):
        try:
            found = _reader(block.language)(block.text, block.at)
        except OtherDiagram as other:
            others.append(other)
            continue
        except FlowError as fault:
            found = [Drawing(block.at, fault=fault)]
        for drawing in found:
            drawing.title = drawing.title or block.heading
        drawings += found
    if drawings:
        return drawings
    message = "This Markdown has no chart. flowrun reads the blocks that open with ```mermaid or ```dot."
    raise others[0] if others else FlowError(message, Location(file, 1))


def _blocks(text: str, file: str) -> Iterator[_Block]:
    """A fence counts wherever it stands: in a list, a callout or <details>."""
    lines, heading = enumerate(text.split("\n"), 1), ""
    for number, line in lines:
        if fence := _FENCE.fullmatch(line):
            content = "\n".join(_fenced((line for _, line in lines), fence[2], fence[1].count(">")))
            if language := _LANGUAGE.match(fence[3]):
                yield _Block(language[1].lower(), content, Location(file, number + 1), heading)
        elif title := _HEADING.match(line):
            heading = from_markdown(title[1].rstrip("# \t")).text


def _fenced(lines: Iterator[str], fence: str, quote_depth: int) -> Iterator[str]:
    for line in lines:
        content = line.replace(">", " ", quote_depth)
        if content.strip().startswith(fence) and not content.strip().strip(fence[0]):
            return
        yield content


def _reader(language: str) -> Callable[[str, Location], list[Drawing]]:
    if language in ("mermaid", "mmd"):
        from flowrun.story.drawings.formats.mermaid import read_block
    else:
        from flowrun.story.drawings.formats.dot import read_block
    return read_block
