"""A plain table of figures."""

from rich.table import Table
from rich.text import Text

from flowrun.terminal.screen import text


def columns(*headers: str | Text, left: int = -1) -> Table:
    """Set to the right, except for the column that is `left` and any with no header."""
    table = Table(box=None, header_style="dim", pad_edge=False)
    for index, header in enumerate(headers):
        table.add_column(
            text(header) if isinstance(header, str) else header,
            justify="left" if index == left or not header else "right",
            overflow="fold",
        )
    return table
