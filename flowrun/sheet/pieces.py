"""Prose as it is put together for a sheet: instructions, tables, and text under a condition."""

import re
from collections.abc import Iterator

from flowrun.program.prose import BREAK, CHOICE, REASON, Layout, Piece, Text, blocks
from flowrun.sheet.model import Item, Items

_ONE_SENTENCE = re.compile(r"[^\W\d_a-z][^.!?\n\[]*[.!?]")


def instruction(words: str) -> Text:
    return Text(f" {words} ", REASON)


def without_listed_choices(items: Items) -> Items:
    """Choices that only stand after the last sentence of a line are listed anyway."""
    kept: list[Item] = []
    for item in (*items, BREAK):
        if isinstance(item, Layout):
            end = len(kept)
            while end and isinstance(last := kept[end - 1], Text) and (last.style & CHOICE or is_space(last)):
                end -= 1
            if end and isinstance(last := kept[end - 1], Text) and last.text.rstrip().endswith((".", "!", "?")):
                del kept[end:]
        kept.append(item)
    return tuple(kept[:-1])


def is_space(item: Item) -> bool:
    return isinstance(item, Layout) or (isinstance(item, Text) and not item.text.strip())


def is_solid(piece: Piece) -> bool:
    return isinstance(piece, Text) and bool(piece.text.strip())


def grid_of(rows: list[list[list[Piece]]]) -> Iterator[Piece]:
    yield Layout("paragraph")
    for row in rows:
        for index, cell in enumerate(row):
            yield Layout("cell" if index else "table")
            yield from (piece if isinstance(piece, Text) else Text(" ") for piece in cell)
    yield Layout("paragraph")


def under(condition: str, text: list[Piece]) -> list[Piece]:
    """Brackets show how far the condition reaches, unless that is one whole sentence."""
    sentence = _ONE_SENTENCE.fullmatch("\n".join(block.text for block in blocks(text)))
    opening, closing = (" ", " ") if sentence else (" [", "] ")
    solid = [
        at for at, piece in enumerate(text) if isinstance(piece, Text) and is_solid(piece) and not piece.style & CHOICE
    ]
    first, end = min(solid, default=0), max(solid, default=0) + 1
    last = [Text(piece.text.rstrip(), *piece[1:]) for piece in text[end - 1 : end] if isinstance(piece, Text)]
    return [
        *text[:first],
        Text(f"{opening}{condition}: ", REASON),
        *text[first : end - 1],
        *last,
        Text(closing, REASON),
        *text[end:],
    ]
