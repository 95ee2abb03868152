"""The command line: a few lines for each command, over the public API."""

import atexit
import gc


def main() -> None:
    # Modules, and a big story, are a great many objects that last: collecting them, as they come or at exit, is waste.
    gc.set_threshold(2_000_000, 50)
    atexit.register(gc.freeze)
    from flowrun.cli.app import run

    run()
