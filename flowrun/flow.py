"""The public API. Each method imports what it needs when it runs, so that play starts at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from flowrun import bundled
from flowrun.errors import FlowError, suggestion
from flowrun.files import read_text, refuse_unwritable, write_whole
from flowrun.story.loader import choose_story, read_stories, would_read
from flowrun.story.modules import with_modules

if TYPE_CHECKING:
    import networkx as nx

    from flowrun.analysis.odds.results import Odds
    from flowrun.engine.machine import Machine
    from flowrun.engine.record import Record
    from flowrun.engine.walk import Walk
    from flowrun.errors import RuleError
    from flowrun.export import Job
    from flowrun.findings import Report
    from flowrun.program.model import Program
    from flowrun.program.prose import Block
    from flowrun.program.values import Answer
    from flowrun.progress import Progress
    from flowrun.story.model import Story
    from flowrun.theme.model import Theme


def load(
    source: str | Path, modules: Sequence[str | Path] = (), start: str | None = None, story: str | None = None
) -> Flow:
    """Load a bundled flow by name, a file, or a folder of Twee files. `story` picks one out of an archive."""
    path = bundled.find_flow(source)
    return Flow(path, choose_story(read_stories(path), story), modules, start)


def load_all(source: str | Path, modules: Sequence[str | Path] = (), start: str | None = None) -> list[Flow]:
    """Load every story of an archive."""
    path = bundled.find_flow(source)
    stories = read_stories(path)
    return [Flow(path, story, modules, start, name=story.title if len(stories) > 1 else "") for story in stories]


class Flow:
    """A story with its modules laid over it, ready to be played, checked, reckoned and exported."""

    def __init__(
        self, path: Path, story: Story, modules: Sequence[str | Path] = (), start: str | None = None, name: str = ""
    ) -> None:
        self.path, self.modules, self.start = path, [str(module) for module in modules], start
        self.name = name or (path.resolve().name if path.is_dir() else path.stem)
        self._core = story
        story = with_modules(story, [choose_story(read_stories(bundled.find_module(m, path)), None) for m in modules])
        if start is not None and start not in story.passages:
            raise FlowError(f'There is no passage "{start}" to start from.{suggestion(start, story.passages)}')
        self.story = story if start is None else story.started_elsewhere()

    def varied(self, modules: Sequence[str | Path] = (), start: str | None = None) -> Flow:
        """The same flow with more modules, or another start."""
        present = [bundled.find_module(module, self.path).resolve() for module in self.modules]
        more = [module for module in modules if bundled.find_module(module, self.path).resolve() not in present]
        if not more and start in (None, self.start):
            return self
        return Flow(self.path, self._core, [*self.modules, *more], start or self.start, self.name)

    def as_recorded(self, record: Record) -> Flow:
        """The flow with the modules and the start that a walk was recorded with."""
        return self.varied(record.subjects("with"), next(iter(record.subjects("from")), None))

    def former_programs(self) -> list[Program]:
        """The earlier editions that are kept beside the flow, and that take its modules and its start."""
        programs = []
        for path in bundled.editions_of(self.path):
            with suppress(FlowError):
                programs.append(load(path, self.modules, self.start).program)
        return programs

    @property
    def title(self) -> str:
        return self.story.title or self.name

    @cached_property
    def program(self) -> Program:
        from flowrun.compiler import compile_story

        program = compile_story(self.story, self.start, self.name, self.modules)
        if program.starts_midway and not any(each.stops_search for each in program.findings):
            from flowrun.analysis.entry import with_lead_in

            return with_lead_in(program)
        return program

    @property
    def notes(self) -> list[Block]:
        """What the flow and its modules say of themselves: a summary first, then sources and readings."""
        return self.program.note_blocks()

    @cached_property
    def graph(self) -> nx.MultiDiGraph[str]:
        from flowrun.analysis.graph import passage_graph

        return passage_graph(self.program)

    def walk(self, settings: Mapping[str, Answer] = {}, seed: int | None = None) -> Walk:
        """Start playing. Each setting answers the first question about its variable."""
        from flowrun.engine.walk import Walk

        return Walk(self._machine, settings, seed)

    def replay(self, record: Record | str | Path, seed: int | None = None) -> tuple[Walk, RuleError | None]:
        """Follow a recorded walk as far as it holds, and return it with what stopped it, if anything did."""
        from flowrun.engine.record import read_record
        from flowrun.engine.replay import replayed

        if isinstance(record, str | Path):
            record = read_record(read_text(Path(record)), str(record))
        for program in self._programs_for_format_1(record) if record.version == 1 else ():
            with suppress(FlowError):
                walk, problem = replayed(record, program, seed)
                if not problem:
                    return walk, None
        return replayed(record, self.as_recorded(record).program, seed)

    def check(self, max_steps: int | None = None, progress: Progress | None = None) -> Report:
        """Look for faults in the links, and in every state that a play can reach."""
        from flowrun.analysis.checks.report import check

        return check(self.program, max_steps, progress)

    def odds(
        self,
        settings: Mapping[str, Answer | Sequence[Answer]] = {},
        choose: Mapping[str, str] = {},
        max_steps: int | None = None,
        progress: Progress | None = None,
        *,
        of: Sequence[str] = (),
        visits: Sequence[str] = (),
        best: str | None = None,
        decimal: bool | None = False,
    ) -> list[Odds]:
        """The odds, a row for each combination of settings. A setting may be a range or a list of values.

        They are fractions; with `decimal`, floats; and if that is None, whichever is quicker.
        """
        return self.compare(
            [], settings, choose, max_steps, progress, of=of, visits=visits, best=best, decimal=decimal
        )[0]

    def compare(
        self,
        module: str | Path | Sequence[str | Path],
        settings: Mapping[str, Answer | Sequence[Answer]] = {},
        choose: Mapping[str, str] = {},
        max_steps: int | None = None,
        progress: Progress | None = None,
        *,
        of: Sequence[str] = (),
        visits: Sequence[str] = (),
        best: str | None = None,
        decimal: bool | None = False,
    ) -> tuple[list[Odds], ...]:
        """The odds as they are, and then with each module or in each other version of the flow, row for row."""
        from flowrun.analysis.odds.reckoning import Wants
        from flowrun.analysis.odds.table import compared, in_decimals

        flows = [self, *map(self.changed_by, [module] if isinstance(module, str | Path) else module)]
        of, visits = ([names] if isinstance(names, str) else names for names in (of, visits))
        wants = Wants(choose, of, visits, best, decimal, max_steps, progress)
        tables = compared([flow.program for flow in flows], settings, wants)
        return tuple(in_decimals(tables) if decimal else tables)

    def changed_by(self, source: str | Path) -> Flow:
        """Another version of the flow, if the source can stand alone. Otherwise this one, with it as a module."""
        from flowrun.analysis.checks.structure import stands_alone

        is_bundled = str(source) in bundled.flows() and str(source) not in bundled.modules_of(self.path)
        path = bundled.find_flow(source) if is_bundled else bundled.find_module(source, self.path)
        other = Flow(path, choose_story(read_stories(path), None))
        if not stands_alone(other.program):
            return self.varied([source])
        return other.varied([bundled.find_module(module, self.path) for module in self.modules], self.start)

    def render(
        self,
        format: str,
        layout: str = "chart",
        paper: str = "a4",
        settings: Mapping[str, Answer] = {},
        progress: Progress | None = None,
        orientation: str | None = None,
        *,
        theme: str | Path | Theme = "default",
        card: str | None = None,
    ) -> bytes:
        """The flow in one of the export formats. With `settings`, paper is one character's sheet."""
        from flowrun.export import render

        job = self.job(theme)._replace(layout=layout, paper=paper, orientation=orientation, card=card)
        compiled = cache(lambda: self._program_taking(settings))
        return render(job._replace(compiled=compiled, settings=settings, progress=progress), format)

    def job(self, theme: str | Path | Theme = "default") -> Job:
        """The flow as the exporters take it."""
        from flowrun.export import Job
        from flowrun.theme.reading import load_theme

        return Job(
            self.name,
            self.story,
            self.start,
            self.modules,
            lambda: self.program,
            load_theme(theme),
            self.former_programs,
        )

    def export(
        self,
        path: str | Path,
        format: str | None = None,
        layout: str = "chart",
        paper: str = "a4",
        settings: Mapping[str, Answer] = {},
        progress: Progress | None = None,
        orientation: str | None = None,
        *,
        theme: str | Path | Theme = "default",
        card: str | None = None,
    ) -> None:
        """Write the file whole, or not at all. Its suffix picks the format, unless one is given."""
        from flowrun.export import format_for
        from flowrun.theme.reading import load_theme

        theme = load_theme(theme)
        refuse_unwritable(Path(path), [*self.story.sources, *theme.sources])
        for folder in self.path, *(bundled.find_module(module, self.path) for module in self.modules):
            if would_read(folder, Path(path)):
                raise FlowError(f"{path} would be read as part of the flow from then on. Write it outside {folder}.")
        format = format or format_for(Path(path))
        content = self.render(format, layout, paper, settings, progress, orientation, theme=theme, card=card)
        write_whole(Path(path), content)

    def published(self, story_format: str | Path) -> bytes:
        """The story as one page, inside the real Twine story format whose format.js is given."""
        from flowrun.export.published import published

        return published(self.job(), Path(story_format))

    def _program_taking(self, settings: Mapping[str, Answer]) -> Program:
        from flowrun.engine.members import with_member_inputs

        return with_member_inputs(self.program, settings)

    def _programs_for_format_1(self, record: Record) -> Iterator[Program]:
        """A bundled flow changes under its users, so their walks may hold to the edition that they were made on."""
        from flowrun.saves.format1 import as_in_format_1

        is_bundled = self.path.resolve().parent == bundled.FLOWS.resolve()
        for path in (self.path, *(bundled.editions_of(self.path) if is_bundled else ())):
            with suppress(FlowError):
                flow = self if path == self.path else load(path, self.modules, self.start)
                yield as_in_format_1(flow.as_recorded(record).program)

    @cached_property
    def _machine(self) -> Machine:
        from flowrun.engine.machine import Machine

        self.program.require_runnable()
        return Machine(self.program)
