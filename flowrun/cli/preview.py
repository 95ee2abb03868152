"""flowrun preview."""

import os
from typing import Annotated

import typer

from flowrun.cli.export import THEME_HELP, Paper
from flowrun.cli.options import Modules, Source, Start, StoryName
from flowrun.terminal.output import echo, say


def preview(
    source: Source,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="By default 8484, or else any that is free.")
    ] = None,
    open_browser: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in your browser.")] = True,
    paper: Paper = "a4",
    theme: Annotated[str, typer.Option(metavar="NAME_OR_FILE", help=THEME_HELP)] = "default",
    modules: Modules = None,
    start: Start = None,
    story: StoryName = None,
) -> None:
    """Show the chart, the play, the findings and the odds in a page that follows each save."""
    import webbrowser
    from threading import Thread

    from flowrun.preview import Project, serve

    def announce(address: str) -> None:
        echo(address)
        say(f"Previewing {source}. Ctrl-C stops.", dim=True)
        if open_browser:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(Project(source, modules or (), start, story, paper, theme), port, announce)
    os._exit(0)  # Python would free its libraries under a search that is still running in them, and crash.
