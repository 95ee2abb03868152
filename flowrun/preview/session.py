"""One open page. After a save it gets a sketch of the chart first, and then each other part as that is ready."""

import asyncio
import gc
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from flowrun.errors import FlowError
from flowrun.export import Job
from flowrun.export.page import to_html
from flowrun.flow import Flow
from flowrun.preview.findings import error_data, findings_data, witness_save
from flowrun.preview.odds import Reckoned, reckoned
from flowrun.preview.picture import Picture
from flowrun.preview.project import Project, View
from flowrun.preview.threads import in_thread
from flowrun.site.pages import folder_of


class Session:
    """Each part has one task at most, and starting another cancels it. It sends `Parts`, of types.d.ts."""

    def __init__(self, project: Project, send: Callable[[dict[str, Any]], Awaitable[None]], view: View) -> None:
        self._project, self._send, self._view = project, send, view
        self._tasks: dict[str, asyncio.Task[None]] = {}
        # The last that was good, and how many mistakes of syntax it was drawn with.
        self._flow: Flow | None = None
        self._picture: Picture | None = None
        self._mistakes: int | None = None
        self._odds: Reckoned | None = None
        self._is_current = False

    def reload(self) -> None:
        self.stop()
        self._is_current, self._odds = False, None
        self._start("chart", self._load)

    def stop(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    async def change(self, view: View) -> None:
        """The page is told which parts are now out of date. Whatever reached it before that was for an earlier view."""
        old, self._view = self._view, view
        looks_alike = (view.paper, view.orientation, view.theme) == (old.paper, old.orientation, old.theme)
        earlier = dict(self._tasks)
        if view.modules != old.modules or not (self._tasks and (self._is_current or looks_alike)):
            self.reload()
        elif self._is_current:
            if not looks_alike:
                self._start("chart", self._redraw)
            if view.theme != old.theme:
                self._start("play", self._play)
            if view.inputs != old.inputs:
                self._odds = None
                self._start("odds", self._reckon)
            self._start("reach", self._reach)
        await self._tell("heard", stale=[part for part, task in self._tasks.items() if task is not earlier.get(part)])

    def play_witness(self, index: int) -> None:
        async def play() -> None:
            flow = self._flow
            if flow and self._is_current and (save := await in_thread(lambda: witness_save(flow, index))):
                await self._tell("witness", save=save)

        self._start("witness", play)

    def _start(self, part: str, work: Callable[[], Awaitable[None]]) -> None:
        async def guarded() -> None:
            try:
                await work()
            except FlowError as error:
                await self._fail(part, error)
            except Exception as error:
                logging.getLogger(__name__).exception("flowrun: The preview's %s failed.", part)
                await self._fail(part, FlowError(f"flowrun itself failed here, with {error!r}."))

        if earlier := self._tasks.get(part):
            earlier.cancel()
        self._tasks[part] = asyncio.create_task(guarded())

    async def _tell(self, part: str, **data: Any) -> None:
        await self._send({"part": part, **data})

    async def _fail(self, part: str, error: FlowError) -> None:
        project = self._project
        if not self._picture and project.last_chart:
            await self._tell("chart", **project.last_chart)
        await self._tell("error", of=part, **await in_thread(lambda: error_data(error, project.stamps())))

    async def _load(self) -> None:
        project = self._project
        await self._tell("begun", modules=list(project.modules))
        flow = await in_thread(lambda: project.flow(self._view))
        try:
            self._mistakes = await in_thread(lambda: _mistakes_in(flow, self._mistakes))
        except FlowError:
            self._start("findings", lambda: self._check(flow))
            raise
        self._flow = flow
        await self._tell("loaded", title=flow.title)
        try:
            notes = await self._sketch()
        except FlowError as error:
            notes = None
            await self._fail("chart", error)
        self._is_current = True
        await in_thread(gc.collect)  # Earlier searches hold threads and much memory, in few objects.
        self._start("play", self._play)
        self._start("findings", lambda: self._check(flow))
        self._start("odds", self._reckon)
        if notes is not None:
            await self._finish(notes)

    async def _redraw(self) -> None:
        await self._finish(await self._sketch())

    async def _sketch(self) -> list[str]:
        notes, earlier = list[str](), self._picture
        self._picture = picture = await in_thread(lambda: Picture(self._job(), earlier), notes)
        self._project.furnishings |= picture.files
        await self._show(picture, notes)
        return notes

    async def _finish(self, notes: list[str]) -> None:
        if picture := self._picture:
            await in_thread(picture.finish, notes)
            await self._show(picture, notes)
            self._start("reach", self._reach)

    async def _show(self, picture: Picture, notes: list[str]) -> None:
        said = [note.replace(folder_of(self._project.path), "") for note in dict.fromkeys(notes)]
        self._project.last_chart = await in_thread(picture.data) | {"notes": said}
        await self._tell("chart", **self._project.last_chart)

    async def _play(self) -> None:
        shelf = f"preview of {self._project.path.resolve()}"
        page = await in_thread(lambda: to_html(self._job(), shelf=shelf))
        await self._tell("play", shelf=shelf, html=page.decode())

    async def _check(self, flow: Flow) -> None:
        await self._tell("findings", **await in_thread(lambda: findings_data(flow)))

    async def _reckon(self) -> None:
        if flow := self._flow:
            self._odds = odds = await in_thread(lambda: reckoned(flow.program, self._view.inputs))
            await self._tell("odds", **odds.data())
            self._start("reach", self._reach)

    async def _reach(self) -> None:
        odds, picture = self._odds, self._picture
        if self._view.reach and odds and picture and picture.is_finished:
            await self._tell("reach", chances=await in_thread(lambda: odds.reach(picture.heads)))

    def _job(self) -> Job:
        assert self._flow
        return self._project.job(self._flow, self._view)


def _mistakes_in(flow: Flow, before: int | None) -> int:
    """A story can be drawn in spite of its mistakes of syntax. But an edit that adds one has broken it."""
    flow.program.require_runnable()
    mistakes = [each for each in flow.program.findings if each.stops_search]
    if before is not None and len(mistakes) > before:
        raise FlowError(mistakes[0].message, mistakes[0].at)
    return len(mistakes)
