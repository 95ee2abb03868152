"""flowrun saves."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flowrun import bundled, load
from flowrun.cli.options import Modules, OptionalSource, StoryName
from flowrun.errors import FlowError
from flowrun.files import read_text, write_whole
from flowrun.terminal.output import echo, say, styled
from flowrun.text import counted

if TYPE_CHECKING:
    from flowrun.saves.format import Save
    from flowrun.terminal.saves import Shelf


def saves(
    source: OptionalSource = None,
    name: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Show this character's logs.")] = None,
    rename: Annotated[str | None, typer.Option(metavar="NAME", help="Give the character this name.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the character.")] = False,
    walk: Annotated[int | None, typer.Option(metavar="N", min=1, help="Go back to the character's Nth walk.")] = None,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the character to a file.")] = None,
    add: Annotated[Path | None, typer.Option("--import", metavar="FILE", help="Add a character from a file.")] = None,
    modules: Modules = None,
    story: StoryName = None,
) -> None:
    """List, rename, remove and move saved characters."""
    from flowrun.terminal.saves import Shelf

    actions = [each for each in (rename, remove or None, walk, export, add) if each is not None]
    if source is None:
        if actions or name:
            raise FlowError("Say which flow the character is of, as in: flowrun saves FLOW --as NAME.")
        return _list_all()
    shelf = Shelf(load(source, modules or (), None, story), story)
    if len(actions) > 1:
        raise FlowError("Give one of --rename, --remove, --walk, --export and --import.")
    if add:
        return _add(shelf, add, name)
    if not name:
        if actions:
            raise FlowError("Say which character, with --as NAME.")
        return _list(shelf)
    if rename is not None:
        if not rename.strip():
            raise FlowError("The new name is empty.")
        shelf.rename(name, rename)
        return say(f'"{name}" is now "{rename}".')
    if remove:
        shelf.remove(name)
        return say(f'Removed "{name}".')
    if export:
        return _export(shelf.read(name), export)
    return _go_back(shelf, shelf.read(name), walk) if walk else _show_logs(shelf.read(name))


def _list_all() -> None:
    from flowrun.terminal.saves import Shelf

    shelves = [shelf for path in bundled.flows().values() if (shelf := Shelf(load(path), None)).names()]
    for shelf in shelves:
        echo(styled(shelf.flow.name, underline=True))
        _list(shelf, "  ")
    say(
        f"{'No character of a bundled flow is saved. ' * (not shelves)}For a flow of your own, name its file.", dim=True
    )


def _list(shelf: Shelf, indent: str = "") -> None:
    from flowrun.terminal.saves import standing

    found = ((name, shelf.readable(name)) for name in shelf.names())
    rows = [(save["name"], standing(save["walks"][-1])) if save else (name, "Cannot be read") for name, save in found]
    if not rows:
        say(f"No character of {shelf.flow.name} is saved.")
    width = max((len(name) for name, _ in rows), default=0)
    for name, words in rows:
        echo(indent, styled(name.ljust(width), bold=True), styled(f"  {words}"))


def _show_logs(save: Save) -> None:
    from flowrun.terminal.saves import standing
    from flowrun.terminal.view import show_log

    for number, walk in enumerate(save["walks"], 1):
        echo(styled(f"Walk {number}: {standing(walk)}", bold=True))
        show_log(walk["log"], walk["state"]["status"], {})


def _go_back(shelf: Shelf, save: Save, number: int) -> None:
    from flowrun.terminal.saves import standing

    walks = save["walks"]
    if number > len(walks):
        raise FlowError(f'"{save["name"]}" has only {counted(len(walks), "walk")}.')
    walks.append(walks.pop(number - 1))
    shelf.write(save)
    say(f"--resume now goes on from {standing(walks[-1])}.")


def _export(save: Save, path: Path) -> None:
    """A module goes by its name, since its path means nothing elsewhere."""
    from flowrun.saves.format import read_save, save_text

    try:
        replaces_another = path.is_file() and read_save(read_text(path), str(path))["name"] != save["name"]
    except FlowError:
        replaces_another = True
    if replaces_another:
        raise FlowError(f"{path} exists, and is not this character. Write to another name.")
    write_whole(path, save_text(save | {"modules": [Path(module).stem for module in save["modules"]]}))
    say(f"Wrote {path}")


def _add(shelf: Shelf, path: Path, name: str | None) -> None:
    from flowrun.saves.format import read_save
    from flowrun.saves.traits import identity
    from flowrun.terminal.saves import UNNAMED, save_of

    save = read_save(read_text(path), str(path))
    if save["flow"] != identity(shelf.flow.program):
        raise FlowError(f"{path} is a character of another flow than {shelf.flow.name}.")
    given = {Path(module).stem for module in shelf.flow.modules}
    named = [Path(module).stem for module in save["modules"]]
    flow = shelf.flow.varied([module for module in named if module not in given], save["start"])
    name = (name or save["name"]).strip() or UNNAMED
    name = shelf.free_name(name) if shelf.file_of(name) else name
    shelf.write(save_of(flow, name, save["walks"]))
    say(f'Added "{name}". To go on, play with --resume --as "{name}".')
