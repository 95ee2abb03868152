"""Where the terminal keeps its characters: a folder for each flow, and a file for each character."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote
from zlib import crc32

from platformdirs import user_state_path

from flowrun import bundled
from flowrun.engine.record import read_record
from flowrun.errors import FlowError
from flowrun.files import make_folder, read_text, write_whole
from flowrun.flow import Flow
from flowrun.saves.format import VERSION, Save, SavedWalk, read_save, save_text
from flowrun.saves.traits import identity
from flowrun.text import listed, quoted, slug

UNNAMED = "unnamed"
_SUFFIX, _FORMAT_1 = ".json", ".walk"


class Shelf:
    """One flow's characters. Names that differ only in case are the same."""

    def __init__(self, flow: Flow, story: str | None) -> None:
        self.flow = flow
        place = "" if flow.path.parent == bundled.FLOWS else f"{flow.path.resolve()}\n{story or ''}"
        folder = slug(flow.name) + (f"-{crc32(place.encode(errors='replace')):08x}" if place else "")
        self.folder = user_state_path("flowrun", appauthor=False) / folder

    def names(self) -> list[str]:
        return sorted({unquote(path.stem) for path in self.folder.glob("*") if path.suffix in (_SUFFIX, _FORMAT_1)})

    def path_of(self, name: str, suffix: str = _SUFFIX) -> Path:
        return self.folder / (quote(name.strip().casefold(), safe=" ", errors="replace") + suffix)

    def file_of(self, name: str) -> Path | None:
        return next(filter(Path.is_file, (self.path_of(name), self.path_of(name, _FORMAT_1))), None)

    def read(self, name: str) -> Save:
        path = self._existing(name)
        try:
            if path.suffix == _FORMAT_1:
                return self._upgraded(path, name)
            save = read_save(read_text(path), str(path))
        except FlowError as error:
            raise FlowError(f"The saved walk is damaged, and was left as it is. {error}") from None
        return save if self.path_of(save["name"]) == path else save | {"name": name}

    def readable(self, name: str) -> Save | None:
        try:
            return self.read(name)
        except FlowError:
            return None

    def write(self, save: Save) -> str:
        make_folder(self.folder)
        write_whole(self.path_of(save["name"]), text := save_text(save))
        self.path_of(save["name"], _FORMAT_1).unlink(missing_ok=True)
        return text

    def rename(self, name: str, new: str) -> None:
        save = self.read(name)
        is_another = self.path_of(new) != self.path_of(name)
        if is_another and self.file_of(new):
            raise FlowError(f'There is already a character called "{new}".')
        self.write(save | {"name": new.strip()})
        if is_another:
            self.remove(name)

    def remove(self, name: str) -> None:
        self._existing(name).unlink()

    def set_aside(self, name: str) -> str:
        """Give the character a number after its name, whatever its file holds."""
        path, new = self._existing(name), self.free_name(name)
        path.rename(self.path_of(new, path.suffix))
        if path.suffix == _SUFFIX and (save := self.readable(new)):
            self.write(save)  # The file's name alone would lose the capitals.
        return new

    def free_name(self, name: str) -> str:
        return next(new for number in count(1) if not self.file_of(new := f"{name}-{number}"))

    def _existing(self, name: str) -> Path:
        if path := self.file_of(name):
            return path
        others, whose = listed(map(quoted, self.names()), "or"), "" if name == UNNAMED else f' for "{name}"'
        raise FlowError(
            f"No walk of {self.flow.name} is saved{whose}.{others and f' For a named one, add --as {others}.'}"
        )

    def _upgraded(self, path: Path, name: str) -> Save:
        from flowrun.saves.format1 import upgraded

        record = read_record(read_text(path), str(path))
        flow = self.flow.as_recorded(record)
        return save_of(flow, name, upgraded(record, flow.program, flow.former_programs()))


class Slot:
    """Where one play is saved after every step. What it finds there, if that is not its own, is set aside."""

    def __init__(self, shelf: Shelf, name: str) -> None:
        self.shelf, self.name = shelf, name
        self._ours: bytes | None = None

    @property
    def is_written(self) -> bool:
        return self._ours is not None

    def forget_if_spent(self) -> None:
        """So that scripts do not fill the shelf, a walk with no name may be replaced once nothing can come of it."""
        save = self.shelf.readable(self.name) if self.name == UNNAMED else None
        if save and len(save["walks"]) == 1 and is_over(save["walks"][0]):
            self._ours = self._content()

    def resume(self) -> Save:
        save = self.shelf.read(self.name)
        self.name, self._ours = save["name"], self._content()
        return save

    def write(self, flow: Flow, walks: Sequence[SavedWalk]) -> str | None:
        """Returns the new name of a walk that was in the way."""
        kept_as = self.shelf.set_aside(self.name) if self._content() not in (None, self._ours) else None
        self._ours = self.shelf.write(save_of(flow, self.name, walks)).encode()
        return kept_as

    def _content(self) -> bytes | None:
        path = self.shelf.file_of(self.name)
        return path.read_bytes() if path else None


def is_over(walk: SavedWalk) -> bool:
    """An ending that has a way on is not the finish."""
    return walk["state"].get("choices") == []


def standing(walk: SavedWalk) -> str:
    state = walk["state"]
    waits = "the end" if is_over(walk) else state.get("prompt", state["passage"])
    return f"{state['status']} ({waits})" if state["status"] and waits else state["status"] or waits


def save_of(flow: Flow, name: str, walks: Sequence[SavedWalk]) -> Save:
    modules = [str(Path(module).resolve()) if Path(module).is_file() else module for module in flow.modules]
    return Save(
        version=VERSION, flow=identity(flow.program), name=name, modules=modules, start=flow.start, walks=list(walks)
    )
