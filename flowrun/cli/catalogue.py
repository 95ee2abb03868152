"""flowrun list, flowrun theme and flowrun new."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from flowrun import bundled, load
from flowrun.errors import FlowError
from flowrun.files import write_whole
from flowrun.terminal.output import echo, say, styled, width_of
from flowrun.text import quoted


def list_flows() -> None:
    """List the bundled flows and their modules."""
    rows = [(name, load(path).title, bundled.modules_of(path)) for name, path in bundled.flows().items()]
    name_width, title_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    for name, title, modules in rows:
        gap, extras = " " * (title_width - len(title) + 2), f"--with {', '.join(modules)}"
        if sys.stdout.isatty() and name_width + title_width + len(extras) + 4 > width_of(sys.stdout):
            gap = "\n" + " " * (name_width + 4)
        rest = styled(gap + extras, dim=True) if modules else ""
        echo(styled(name.ljust(name_width), bold=True), styled(f"  {title}"), rest)


def theme(
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="default, ink or fantasy.")] = "default",
) -> None:
    """Print a theme to start from, with every key and every phrase that it can replace."""
    from flowrun.theme.starter import starter

    sys.stdout.buffer.write(starter(name).encode())


def new(name: Annotated[str, typer.Argument(metavar="NAME", help="The new flow's name or file.")]) -> None:
    """Write a small commented flow to start from."""
    from flowrun.story.starter import starter

    if not name.strip(" ./\\"):
        raise FlowError("The new flow needs a name.")
    path = Path(name if name.lower().endswith((".twee", ".tw")) else f"{name}.twee")
    if path.exists():
        raise FlowError(f"{path} already exists. Give another name.")
    write_whole(path, starter(path.stem))
    say(f"Wrote {path}. Try: flowrun play {quoted(str(path)) if ' ' in str(path) else path}")
