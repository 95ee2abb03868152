"""The command line: a few lines for each command, over the public API."""

from flowrun.cli.app import main

__all__ = ["main"]
