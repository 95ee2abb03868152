"""The flow that is previewed, and what a page may ask of it. A page picks from names, and never gives a path."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from flowrun import bundled
from flowrun.errors import FlowError
from flowrun.export import Job
from flowrun.flow import Flow, load
from flowrun.paper.sizes import NAMED, ORIENTATIONS, paper_named
from flowrun.program.values import Answer
from flowrun.progress import checkpoint
from flowrun.story.loader import files_of


class View(NamedTuple):
    """How one page has set its controls. `View` in templates/preview/types.d.ts."""

    modules: Sequence[str]
    paper: str
    orientation: str
    theme: str
    inputs: Mapping[str, Answer] = {}
    reach: bool = False


class Project:
    def __init__(
        self, source: str, modules: Sequence[str], start: str | None, story: str | None, paper: str, theme: str
    ) -> None:
        self.path, self._start, self._story = bundled.find_flow(source), start, story
        self._given = {name: bundled.find_module(name, self.path) for name in modules}
        self.first = View(list(self._given), paper_named(paper).name, "", theme)
        self.papers = list(dict.fromkeys([*NAMED, self.first.paper]))
        self.themes = list(dict.fromkeys([*bundled.themes(), theme]))
        # The other files that the chart has been drawn from: a theme's, and pictures.
        self.furnishings = {bundled.find_theme(theme)}
        # For a page that is opened while the flow is broken.
        self.last_chart: dict[str, Any] | None = None

    @property
    def modules(self) -> dict[str, Path]:
        given = {path.resolve() for path in self._given.values()}
        beside = {name: path for name, path in bundled.modules_of(self.path).items() if path.resolve() not in given}
        return self._given | beside

    def view(self, asked: object) -> View:
        """Raises ValueError at anything that the page does not offer."""
        match asked:
            case {
                "modules": list(modules),
                "paper": paper,
                "orientation": orientation,
                "theme": theme,
                "inputs": dict(inputs),
                "reach": bool(reach),
            } if paper in self.papers and theme in self.themes and orientation in ("", *ORIENTATIONS):
                answers = {name: value for name, value in inputs.items() if isinstance(value, int | float | str)}
                chosen = [name for name in self.modules if name in modules]
                return View(chosen, paper, orientation, theme, answers, reach)
        raise ValueError("This is not a view that the preview offers.")

    def flow(self, view: View) -> Flow:
        modules = [path for name, path in self.modules.items() if name in view.modules]
        return load(self.path, modules, self._start, self._story)

    def job(self, flow: Flow, view: View) -> Job:
        job = flow.job(view.theme)
        self.furnishings |= set(job.theme.sources[:1] if view.theme in bundled.themes() else job.theme.sources)
        return job._replace(paper=view.paper, orientation=view.orientation or None, progress=heedful)

    def stamps(self) -> dict[Path, tuple[int, ...] | None]:
        """They differ after a save, however the editor goes about it. A file that is not there has none."""
        files = [self.path, *self.furnishings.copy()]
        with suppress(FlowError, OSError):
            files = [*files[1:], *(each for path in (self.path, *self.modules.values()) for each in files_of(path))]
        return {file: _stamp(file) for file in files}


def heedful(words: str) -> None:
    """Progress that nobody is told of, but at which work can be called off."""
    checkpoint()


def _stamp(file: Path) -> tuple[int, ...] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
