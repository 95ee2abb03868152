"""The console, and prose set for it. A flow's text is never read as markup or as escapes."""

import os
import sys
from collections.abc import Iterable
from functools import cache
from itertools import zip_longest
from typing import Literal

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.segment import Segments
from rich.text import Text

from flowrun.program import prose
from flowrun.text import visible

WIDEST = 84
_STYLES = {
    prose.BOLD: "bold",
    prose.ITALIC: "italic",
    prose.UNDERLINE: "underline",
    prose.STRIKE: "strike",
    prose.CODE: "green",
    prose.CHOICE: "cyan",
    prose.NOTICE: "yellow",
    prose.REASON: "italic",
}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


@cache
def console() -> Console:
    colours: Literal["auto"] | None = None if os.environ.get("NO_COLOR") or not sys.stdout.isatty() else "auto"
    return _Console(markup=False, emoji=False, highlight=False, color_system=colours)


def text(words: str, style: str = "") -> Text:
    return Text(visible(words), style)


def show(*renderables: RenderableType) -> None:
    for renderable in renderables:
        console().print(renderable, width=min(console().width, WIDEST))


def symbol(fancy: str, plain: str) -> str:
    """Legacy code pages lack most symbols."""
    return fancy if console().encoding.startswith("utf") else plain


def show_hanging(items: Iterable[tuple[Text, Text]]) -> None:
    """Wrap each body beside its marker."""
    room, lines = min(console().width, WIDEST), []
    for marker, body in items:
        width = max(8, room - marker.cell_len)
        for index, line in enumerate([body] if body.cell_len <= width else body.wrap(console(), width)):
            line.rstrip()
            lines.append(Text.assemble(" " * marker.cell_len if index else marker, line, "\n"))
    console().print(Segments(segment for line in lines for segment in line.render(console())), crop=False)


def show_blocks(blocks: Iterable[prose.Block]) -> None:
    for block in blocks:
        if block.kind == "table":
            _show_table([[_styled(cell) for cell in line] for line in block.lines])
        elif block.kind == "rule":
            show(text("* * *", "dim"))
        else:
            bodies = (Text(" ", "bold" * (block.kind == "heading")).join(map(_styled, line)) for line in block.lines)
            show_hanging((_marker(block.kind, number), body) for number, body in enumerate(bodies, 1))
        if block.kind != "heading":
            show("")


def _marker(kind: str, number: int) -> Text:
    return text({"bullet": f" {symbol('•', '*')} ", "number": f"{number:2}. ", "quote": " > "}.get(kind, ""), "dim")


def _styled(cell: prose.Cell) -> Text:
    line = Text()
    for span in cell:
        line.append(visible(span.text), " ".join(name for bit, name in _STYLES.items() if span.style & bit))
        if span.href and span.href != span.text and not span.style & prose.PICTURE:
            line.append(visible(f" ({span.href})"), "dim")
    return line


def _show_table(rows: list[list[Text]]) -> None:
    from rich import box
    from rich.table import Table

    columns = [list(column) for column in zip_longest(*rows, fillvalue=Text())]
    width = sum(max(cell_len(cell.plain) for cell in column) + 3 for column in columns) + 1
    if width > min(console().width, WIDEST) and len(columns) > len(rows):
        rows, columns = columns, rows  # A wide, short table fits a narrow terminal on its side.
    table = Table(box=box.ROUNDED, show_header=False, border_style="dim")
    for column in columns:
        numeric = all(cell.plain.lstrip("+-−").isdigit() for cell in column[1:])
        table.add_column(justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    show(table)
