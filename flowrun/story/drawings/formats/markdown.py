"""The Mermaid and DOT blocks of a Markdown page."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

from flowrun.errors import FlowError, Location
from flowrun.story.drawings.model import Drawing, OtherDiagram
from flowrun.story.drawings.words import from_markdown

_LANGUAGE = re.compile(r"[\s{.]*+(mermaid|mmd|dot|graphviz|gv)\b", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---[ \t]*+\n(?:[\w \t#-].*+\n)*?---[ \t]*+$", re.MULTILINE)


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
    # With these rules off, a block inside <details> or indented under a tab is found too.
    parser = MarkdownIt("commonmark").disable(["inline", "html_block", "code"])
    tokens = parser.parse(_FRONT_MATTER.sub(lambda front: "\n" * front[0].count("\n"), text))
    heading = ""
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = from_markdown(tokens[index + 1].content).text
        elif token.type == "fence" and token.map and (language := _LANGUAGE.match(token.info)):
            yield _Block(language[1].lower(), token.content, Location(file, token.map[0] + 2), heading)


def _reader(language: str) -> Callable[[str, Location], list[Drawing]]:
    if language in ("mermaid", "mmd"):
        from flowrun.story.drawings.formats.mermaid import read_block
    else:
        from flowrun.story.drawings.formats.dot import read_block
    return read_block
