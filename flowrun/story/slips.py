"""Slips in typing a Twee header, which the format itself lets pass."""

from collections.abc import Iterator
from itertools import islice

from flowrun.errors import Location
from flowrun.findings import Finding
from flowrun.patterns import pattern
from flowrun.text import excerpt

_NEAR_HEADER = pattern(r"\n(?::(?!:)|[ \t]++::?)([^\n\[{]*+)")
_COMMA = pattern(r"(?<!\d),|,(?!\d)")
_MOST_NOTED = 10_000
# Nothing links to these, so no broken link would show that one is lost.
_UNLINKED = ("StoryInit", "StoryTitle", "StoryData", "StoryCaption")


def near_headers(text: str, file: str) -> Iterator[Location]:
    """The lines that would start a passage, but for a missing colon or a space before them."""
    line, counted, text = 0, 0, "\n" + text
    for found in islice(_NEAR_HEADER.finditer(text), _MOST_NOTED):
        line, counted = line + text.count("\n", counted, found.start() + 1), found.start() + 1
        yield Location(file, line, found[1].strip())


def header_advice(at: Location) -> str:
    return f'A header starts its line with two colons: write ":: {excerpt(at.passage)}" at {at}.'


def lost_passage(at: Location) -> Iterator[Finding]:
    if at.passage in _UNLINKED:
        yield Finding("syntax", "warning", at, f"This line starts no passage. {header_advice(at)}")


def commas_in(tags: str, at: Location) -> Iterator[Finding]:
    if _COMMA.search(tags):
        mended = excerpt(_COMMA.sub(" ", tags))
        yield Finding("syntax", "warning", at, f"A comma is read as part of a tag. Use spaces alone: [{mended}].")
