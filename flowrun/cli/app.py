"""The application, and the one place where errors become messages and exit statuses."""

import io
import os
import sys
import warnings
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Annotated, Any

import typer

from flowrun.errors import FlowError, RuleError
from flowrun.terminal.output import echo, say

# For each command, its function in this package, and an example.
_COMMANDS = {
    "list": ("catalogue.list_flows", "flowrun list"),
    "play": ("play.play", "flowrun play forge-dying --set con_mod=2 --as Mira"),
    "saves": ("saves.saves", "flowrun saves forge-dying --as Mira --export mira.json"),
    "check": ("check.check", "flowrun check forge-dying --with audit"),
    "odds": ("odds.odds", "flowrun odds forge-dying --set con_mod=-2..4"),
    "export": ("export.export", "flowrun export forge-dying -o forge.pdf --layout cards"),
    "preview": ("preview.preview", "flowrun preview forge-dying --with audit"),
    "test": ("walks.replay_walks", "flowrun test forge-dying"),
    "site": ("export.site", "flowrun site -o public"),
    "theme": ("catalogue.theme", "flowrun theme fantasy > house.toml"),
    "new": ("catalogue.new", "flowrun new last-stand"),
}


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Sparse odds gain nothing by threads, which are slow to start.
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    warnings.showwarning = lambda message, *_: say(f"flowrun: {message}")
    app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(_options)
    # Loading and building a command takes a millisecond or two, so do only the one that was asked for.
    asked = [name for name in sys.argv[1:2] if name in _COMMANDS]
    for name in asked or _COMMANDS:
        place, example = _COMMANDS[name]
        module, function = place.split(".")
        command = getattr(import_module(f"flowrun.cli.{module}"), function)
        app.command(name, epilog=f"\b\nExample:\n  {example}")(_guarded(command))
    app(prog_name="flowrun")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        echo(f"flowrun {version('flowrun')}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Play, check and print tabletop rule procedures and Twine stories."""


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def guarded(**options: Any) -> None:
        reserve = bytes(8 << 20)  # Never touched. Letting it go makes room to say that memory has run out.
        try:
            try:
                command(**options)
            finally:
                sys.stdout.flush()
        except FlowError as error:
            say(error.for_user)
            raise typer.Exit(1 if isinstance(error, RuleError) else 2) from None
        except KeyboardInterrupt:
            say("\nflowrun: Interrupted.")
            raise typer.Exit(2) from None
        except MemoryError:
            del reserve
            say("flowrun: There is not enough memory for this.")
            raise typer.Exit(2) from None
        except OSError as error:
            # What is still buffered cannot be written either, and would fail again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                say(f"flowrun: {error.strerror}{f': {error.filename}' if error.filename else ''}.")
            raise typer.Exit(2) from None

    return guarded
