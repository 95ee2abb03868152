"""Every export format, and the module that writes it. A module is imported only when its format is asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from flowrun.errors import FlowError, suggestion
from flowrun.paper.sizes import Paper, card_named, paper_named
from flowrun.text import listed

if TYPE_CHECKING:
    from flowrun.chart.svg import Page
    from flowrun.program.model import Program
    from flowrun.program.prose import Block
    from flowrun.program.values import Answer
    from flowrun.progress import Progress
    from flowrun.sheet.copy import Copy
    from flowrun.sheet.phrases import Phrases
    from flowrun.story.model import Story
    from flowrun.theme.model import Theme

LAYOUTS = ("chart", "cards", "book", "map")
FORMATS = {
    "html": "page",
    "pdf": "printed",
    "svg": "printed",
    "png": "printed",
    "drawio": "drawio",
    "dot": "graphs",
    "mermaid": "graphs",
    "graphml": "graphs",
    "twee": "twine",
    "json": "twine",
    "archive": "twine",
}
_SUFFIXES = {"htm": "html", "gv": "dot", "mmd": "mermaid", "tw": "twee"}


class Job(NamedTuple):
    """What to export. The story is compiled only if a writer asks.

    Several exports can share the copy, once it is `written`, and the chart's `pages`.
    """

    name: str
    story: Story
    start: str | None
    modules: Sequence[str]
    compiled: Callable[[], Program]
    theme: Theme
    former: Callable[[], Sequence[Program]] = tuple
    layout: str = "chart"
    paper: str = "a4"
    settings: Mapping[str, Answer] = {}
    progress: Progress | None = None
    orientation: str | None = None
    card: str | None = None
    pages: Sequence[Page] = ()
    written: Copy | None = None

    @property
    def size(self) -> Paper:
        return paper_named(self.paper, self.orientation)

    @property
    def say(self) -> Phrases:
        from flowrun.sheet.phrases import Phrases

        return Phrases(self.theme.words)

    def notes(self) -> list[Block]:
        from flowrun.sheet.copy import respelled_text

        return respelled_text(self.say.media_in, self.compiled().note_blocks())

    def copy(self, *, quietly: bool = False) -> Copy:
        from flowrun.sheet.writing import copy_of

        return self.written or copy_of(self.compiled(), self.settings, self.say, quietly=quietly)


def render(job: Job, format: str) -> bytes:
    format = _one_of(_SUFFIXES.get(format.lower(), format), tuple(FORMATS), "format")
    job = job._replace(layout=_one_of(job.layout, LAYOUTS, "layout"))
    if job.card is not None:
        card_named(job.card)
        if job.layout != "cards":
            raise FlowError("--card is the size of cards. Add --layout cards.")
    paper_named(job.paper, job.orientation)
    if job.layout in ("cards", "book") and format != "pdf":
        raise FlowError(f"The {job.layout} layout is for pdf only. Use chart or map for {format}.")
    if job.settings and (FORMATS[format] == "twine" or format == "graphml"):
        raise FlowError(f"--set has no meaning for {format}, which holds the whole flow.")
    content: str | bytes = getattr(import_module(f"{__name__}.{FORMATS[format]}"), f"to_{format}")(job)
    return content.encode(errors="replace") if isinstance(content, str) else content


def format_for(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in FORMATS and suffix not in _SUFFIXES:
        raise FlowError(f'The name "{path}" does not tell the format. Add --format with {listed(FORMATS, "or")}.')
    return suffix


def _one_of(given: str, known: tuple[str, ...], what: str) -> str:
    if given.lower() not in known:
        raise FlowError(f'There is no {what} "{given}".{suggestion(given, known)} Use {listed(known, "or")}.')
    return given.lower()
