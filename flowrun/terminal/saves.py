"""The walk that is saved after every step, one for each character of each flow."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote
from zlib import crc32

from platformdirs import user_state_path

from flowrun import bundled
from flowrun.engine.record import Line, Record, heading, moves, read_record
from flowrun.engine.settings import checked
from flowrun.engine.walk import Step, Walk
from flowrun.errors import FlowError
from flowrun.files import make_folder, read_text, write_whole
from flowrun.flow import Flow
from flowrun.program.values import Answer
from flowrun.terminal.output import say
from flowrun.text import counted, listed, quoted, slug

_FINISHED = "# finished"
_UNNAMED = "unnamed"


class Save:
    def __init__(self, flow: Flow, character: str | None, story: str | None) -> None:
        self.flow = flow
        place = "" if flow.path.parent == bundled.FLOWS else f"{flow.path.resolve()}\n{story or ''}"
        folder = slug(flow.name) + (f"-{crc32(place.encode(errors='replace')):08x}" if place else "")
        self.folder = user_state_path("flowrun", appauthor=False) / folder
        self.character = (character or _UNNAMED).strip().casefold()
        self.path = self._path_of(self.character)
        self._ours: str | None = None
        self._lines: list[tuple[Step, str]] = []

    @property
    def unfinished(self) -> bool:
        return self.path.is_file() and not self.path.read_bytes().rstrip().endswith(_FINISHED.encode())

    def read(self) -> Record:
        if not self.path.is_file():
            others = listed(quoted(unquote(path.stem)) for path in sorted(self.folder.glob("*.walk")))
            whose = "" if self.character == _UNNAMED else f' for "{self.character}"'
            raise FlowError(
                f"No walk of {self.flow.name} is saved{whose}.{others and f' With --as there are {others}.'}"
            )
        try:
            return read_record(read_text(self.path), str(self.path))
        except FlowError as error:
            raise FlowError(f"The saved walk is damaged, and was left as it is. {error}") from None

    def resume(self, settings: Mapping[str, Answer], seed: int | None) -> Walk:
        """The saved walk, replayed as far as it still holds. If that is not to its end, the original is kept."""
        record = self.read()
        if self.flow.start and [self.flow.start] != record.subjects("from"):
            raise FlowError("A saved walk has its own start. Leave out --from, or --resume.")
        self.flow = self.flow.as_recorded(record)
        changed = record.subjects("edition") != [self.flow.program.edition]
        record = Record([line for line in record.lines if line.verb != "set" or self._still_fits(line)])
        walk, problem = self.flow.replay(record, seed)
        stop = problem.at if problem else None
        if stop and stop.file == str(self.path):
            held = sum(line.at.line < stop.line for line in record.moves)
            cause = "The flow has changed" if changed else "The saved walk is damaged"
            say(
                f"{cause}: only {held} of {counted(len(record.moves), 'step')} could be replayed. {problem}",
                fg="yellow",
            )
        else:
            self._ours = read_text(self.path)
            if changed:
                say("The flow has changed since this walk was saved. Every step still holds.", fg="yellow")
        walk.add_settings(settings)
        return walk

    def write(self, walk: Walk) -> str | None:
        """Save the walk. An unfinished one that is not its own past is moved to another name, which is returned."""
        make_folder(self.folder)
        foreign = self.unfinished and (not self._ours or self.path.read_bytes() != self._ours.encode())
        kept_as = self._set_aside() if foreign else None
        modules = [str(Path(module).resolve()) if Path(module).is_file() else module for module in self.flow.modules]
        lines = [*heading(walk, modules), f"edition {self.flow.program.edition}", *self._moves(walk.steps)]
        self._ours = "\n".join([*lines, _FINISHED] if walk.ended else lines) + "\n"
        write_whole(self.path, self._ours)
        return kept_as

    def _still_fits(self, setting: Line) -> bool:
        try:
            return bool(checked(self.flow.program, {setting.subject: setting.value}))
        except FlowError as error:
            say(f"A saved setting is dropped. {error}", fg="yellow")
            return False

    def _moves(self, steps: list[Step]) -> list[str]:
        """Only new steps are put into words, so a long walk saves as fast as a short one."""
        while self._lines and (len(self._lines) > len(steps) or self._lines[-1][0] is not steps[len(self._lines) - 1]):
            self._lines.pop()
        self._lines += [(step, "".join(moves([step]))) for step in steps[len(self._lines) :]]
        return [line for _, line in self._lines if line]

    def _set_aside(self) -> str:
        name = next(name for number in count(1) if not self._path_of(name := f"{self.character}-{number}").exists())
        self.path.rename(self._path_of(name))
        return name

    def _path_of(self, character: str) -> Path:
        return self.folder / f"{quote(character, safe=' ', errors='replace')}.walk"
