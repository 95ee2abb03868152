"""Plain lines of output, for commands that have no need of rich and should not wait for it to load."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, TextIO

import typer

from flowrun.progress import Progress, Stage
from flowrun.text import visible

_QUIET_SECONDS = 1
_BAR = 20
_WIDTH = 80


def styled(text: str, **style: Any) -> str:
    return typer.style(visible(text), **style) if style else visible(text)


def echo(*pieces: str, message: bool = False) -> None:
    """Results go to standard output, and messages to standard error."""
    typer.echo("".join(pieces), err=message, color=False if os.environ.get("NO_COLOR") else None)


def say(text: str, **style: Any) -> None:
    echo(styled(_wrapped(text) if sys.stderr and sys.stderr.isatty() else text, **style), message=True)


def width_of(terminal: TextIO) -> int:
    return os.get_terminal_size(terminal.fileno()).columns or _WIDTH


def _wrapped(text: str) -> str:
    """A terminal would break a long line in the middle of a name."""
    from textwrap import fill

    width = width_of(sys.stderr)
    return "\n".join(fill(line, width, break_long_words=False, break_on_hyphens=False) for line in text.split("\n"))


@contextmanager
def progress() -> Iterator[Progress]:
    """Show how work is going once it has taken a while: as a bar at a terminal, and now and then in a log."""
    live = sys.stderr.isatty()
    due, width = monotonic() + _QUIET_SECONDS, 0

    def report(words: str) -> None:
        nonlocal due, width
        if monotonic() >= due:
            filled = round(min(words.share, 1) * _BAR) if live and isinstance(words, Stage) else None
            line = f"Working: {words}" if filled is None else f"Working: [{'#' * filled:-<{_BAR}}] {words}"
            due, width = monotonic() + (0.1 if live else 5), max(width, len(line))
            typer.echo(f"\r{line:{width}}" if live else line, err=True, nl=not live)

    try:
        yield report
    finally:
        if width and live:
            typer.echo(f"\r{'':{width}}\r", err=True, nl=False)
