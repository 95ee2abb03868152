"""Text as a stream of pieces, and the paragraphs, lists and tables that the stream makes."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from flowrun.patterns import pattern

BOLD, ITALIC, UNDERLINE, STRIKE, CODE, CHOICE, NOTICE, REASON, PICTURE = (1 << bit for bit in range(9))

BlockKind = Literal["paragraph", "heading", "bullet", "number", "quote", "table", "rule"]
_BLANKS = pattern(r"[ \t\n]+")
_LINE_TAG = pattern(r"<(?:br|/?(?:p|div|li))\b[^<>]*>", re.ASCII | re.IGNORECASE)
_STYLING = pattern(r"</?(?:[biusa]|em|strong|span|font|[uo]l)\b[^<>]*>|''|(?<!:)//", re.ASCII | re.IGNORECASE)


class Text(NamedTuple):
    """A run of text in one style. `href` makes it a web link, or is the file of a `PICTURE` that it stands for."""

    text: str
    style: int = 0
    href: str = ""


class Layout(NamedTuple):
    """The start of a line of some kind, the end of a table cell, or a plain line break."""

    kind: BlockKind | Literal["cell", "break"]


Piece: TypeAlias = Text | Layout
Cell: TypeAlias = list[Text]
BREAK = Layout("break")


class Block(NamedTuple):
    """Lines of one kind. Each line is a list of cells, and only a table's has more than one."""

    kind: BlockKind
    lines: list[list[Cell]]

    @property
    def text(self) -> str:
        return "\n".join(" | ".join(map(plain, line)) for line in self.lines)


def plain(cell: Cell) -> str:
    return "".join(span.text for span in cell)


def unmarked(text: str) -> str:
    """Text that was put together in play, less the commonest formatting."""
    return _STYLING.sub("", _LINE_TAG.sub("\n", text))


def lines_of(text: str, style: int) -> list[Piece]:
    return [piece for line in text.split("\n") for piece in (BREAK, Text(line, style))][1:]


def blocks(pieces: Iterable[Piece]) -> list[Block]:
    """Set the stream. A line of nothing but choices is left out, since every view lists the choices itself."""
    result: list[Block] = []
    kind: BlockKind = "paragraph"
    cells: list[Cell] = [[]]
    joins = False
    for piece in (*pieces, BREAK):
        if isinstance(piece, Text):
            cells[-1].append(piece)
        elif piece.kind == "cell":
            cells.append([])
        else:
            line = list(map(_tidied, _without_bare_choices(cells))) if any(cells) else cells
            if len(line) > 1 and not line[-1]:
                line.pop()
            if kind == "rule" or any(line):
                if not (joins and result[-1].kind == kind):
                    result.append(Block(kind, []))
                result[-1].lines.append(line)
                joins = kind != "heading"
            elif piece.kind == "break":
                joins = False
            joins = joins and piece.kind != "paragraph"
            kind, cells = "paragraph" if piece.kind == "break" else piece.kind, [[]]
    return result


def _tidied(cell: Cell) -> Cell:
    """Collapse blanks as a browser does, and join neighbours of one style."""
    spans: Cell = []
    for span in cell:
        text = span.text
        if "  " in text or "\n" in text or "\t" in text:  # Seldom so, and quicker to ask than to replace each space.
            text = _BLANKS.sub(" ", text)
        if not spans or spans[-1].text.endswith(" "):
            text = text.lstrip(" ")
        if spans and spans[-1][1:] == span[1:] and not span.style & PICTURE:
            text = spans.pop().text + text
        if text:
            spans.append(span if text is span.text else Text(text, span.style, span.href))
    if spans and spans[-1].text.endswith(" "):
        last = spans.pop()
        if last.text != " ":
            spans.append(last._replace(text=last.text[:-1]))
    return spans


def _without_bare_choices(line: list[Cell]) -> list[Cell]:
    spans = [span for cell in line for span in cell]
    has_choices = False
    for span in spans:
        if span.style & CHOICE:
            has_choices = True
        elif not span.style & REASON and any(map(str.isalnum, span.text)):
            return line
    return [_reasons_in(spans)] if has_choices else line


def _reasons_in(spans: Cell) -> Cell:
    """Paper names values in this style too, so what parts two of them stays, as in "Hit points / Maximum"."""
    kept: Cell = []
    between: Cell | None = None
    for span in spans:
        if span.style & REASON:
            kept += (*(between or ()), span)
            between = []
        elif span.style & CHOICE:
            between = None
        elif between is not None:
            between.append(span)
    return kept
