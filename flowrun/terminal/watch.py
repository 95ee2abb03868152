"""Waiting for files to be saved."""

from collections.abc import Iterator
from pathlib import Path

from watchfiles import watch

from flowrun.terminal.output import say


def changes(paths: list[Path]) -> Iterator[None]:
    """Yield after each save, until Ctrl-C. Editors often save by replacing a file, so its folder is what is watched."""
    wanted = {path.resolve() for path in paths}
    folders = {path if path.is_dir() else path.parent for path in wanted}

    def matters(change: object, name: str) -> bool:
        return not wanted.isdisjoint([Path(name), *Path(name).parents]) and not Path(name).name.startswith(".")

    deep = any(path.is_dir() for path in wanted)
    # Timeouts show when the watcher is in place, so that no save can slip in after the message.
    events = watch(
        *folders, watch_filter=matters, recursive=deep, rust_timeout=100, yield_on_timeout=True, raise_interrupt=False
    )
    announced = False
    for event in events:
        if event:
            yield
        if event or not announced:
            announced = True
            say("Watching for changes. Ctrl-C stops.", dim=True)
