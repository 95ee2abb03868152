"""The server. It answers this machine alone, and has no route that reads a path from a request."""

import asyncio
import errno
import json
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from time import thread_time
from typing import Any
from urllib.parse import quote

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler
from markupsafe import Markup

from flowrun.errors import FlowError
from flowrun.preview.downloads import DOWNLOADS, exported
from flowrun.preview.project import Project
from flowrun.preview.session import Session
from flowrun.preview.threads import in_thread, warnings_as_notes
from flowrun.templating import rendered
from flowrun.theme.reading import load_theme
from flowrun.theme.styles import embedded_faces, page_style

_ADDRESS, _USUAL_PORT = "127.0.0.1", 8484
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline';"
    " img-src data:; font-src data:; connect-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
# In seconds: between looks at the files, and for which they must keep still before a save is taken as whole.
_GLANCE, _SETTLING = 0.04, 0.02
_IDLE_FOR_EACH_SECOND_OF_LOOKING = 20


def serve(project: Project, port: int | None, announce: Callable[[str], None]) -> None:
    """Until it is interrupted."""
    with _listening(port) as listener, warnings_as_notes(), suppress(KeyboardInterrupt):
        asyncio.run(_Server(project, listener).run(announce))


def _listening(port: int | None) -> socket.socket:
    """A browser keeps a walk by its port, so the usual one is tried first. Port 0 is any that is free."""
    try:
        return socket.create_server((_ADDRESS, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise FlowError(f"Cannot listen on port {port}: {cause.lower()}. Give another with --port.") from None


class _Server:
    def __init__(self, project: Project, listener: socket.socket) -> None:
        self._project, self._listener, self._port = project, listener, listener.getsockname()[1]
        self._sessions: set[Session] = set()
        self._downloads: set[asyncio.Task[tuple[str, bytes]]] = set()

    async def run(self, announce: Callable[[str], None]) -> None:
        app = web.Application(middlewares=[self._guard])
        app.add_routes([web.get("/", self._page), web.get("/live", self._live), web.get("/export/{key}", self._export)])
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.SockSite(runner, self._listener).start()
            announce(f"http://{_ADDRESS}:{self._port}/")
            await self._watch()
        finally:
            await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Or another site could read the flow through the browser, as by pointing a name of its own here."""
        hosts = [name + f":{self._port}" * (self._port != 80) for name in (_ADDRESS, "localhost")]
        host = request.headers.get("Host", "").lower()
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and request.path != "/"
        if host not in hosts or request.headers.get("Origin", f"http://{host}") != f"http://{host}" or is_foreign:
            raise web.HTTPForbidden(text=f"The preview answers only its own page, at http://{hosts[0]}/")
        return await handler(request)

    async def _page(self, request: web.Request) -> web.Response:
        def page() -> str:
            theme = load_theme()
            style = Markup(embedded_faces(theme.fonts, "") + page_style(theme, ""))
            return rendered("preview/page.html", project=self._project, style=style, downloads=DOWNLOADS)

        return web.Response(text=await in_thread(page), content_type="text/html", headers=_HEADERS)

    async def _live(self, request: web.Request) -> web.WebSocketResponse:
        channel, session = web.WebSocketResponse(compress=False), None
        await channel.prepare(request)

        async def send(message: dict[str, Any]) -> None:
            with suppress(ConnectionError):
                await channel.send_json(message)

        try:
            async for message in channel:
                match json.loads(message.data) if message.type is WSMsgType.TEXT else None, session:
                    case {"view": asked}, _:
                        view = self._project.view(asked)
                        self._sessions.add(session := session or Session(self._project, send, view))
                        await session.change(view)
                    case {"witness": int(number)}, Session() as session:
                        session.play_witness(number)
        except ValueError as error:
            await channel.close(code=1008, message=str(error).encode()[:120])
        finally:
            if session:
                self._sessions.discard(session)
                session.stop()
        return channel

    async def _export(self, request: web.Request) -> web.Response:
        if not (download := DOWNLOADS.get(request.match_info["key"])):
            raise web.HTTPNotFound
        try:
            asked = request.query.get("view")
            view = self._project.view(json.loads(asked)) if asked else self._project.first
        except ValueError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        try:
            name, content = await self._of_the_last_save(lambda: exported(self._project, view, download))
        except FlowError as error:
            raise web.HTTPUnprocessableEntity(text=error.message) from None
        disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
        return web.Response(body=content, content_type="application/octet-stream", headers=_HEADERS | disposition)

    async def _of_the_last_save(self, export: Callable[[], tuple[str, bytes]]) -> tuple[str, bytes]:
        """A newer save stops the work, and it starts again."""
        while True:
            self._downloads.add(task := asyncio.create_task(in_thread(export)))
            try:
                await asyncio.wait([task])
            finally:
                self._downloads.discard(task)
                task.cancel()
            if not task.cancelled():
                return task.result()

    async def _watch(self) -> None:
        """It looks, and is not told: which files matter changes with each edit, and their folder may be a vast one."""
        project = self._project
        known = project.stamps()
        while True:
            began, stamps = thread_time(), project.stamps()
            pause = max(_GLANCE, _IDLE_FOR_EACH_SECOND_OF_LOOKING * (thread_time() - began))
            # A picture or a theme that has only now been read is not a change.
            if stamps != {file: stamps[file] for file in project.furnishings & stamps.keys()} | known:
                await asyncio.sleep(_SETTLING)
                if project.stamps() != stamps:
                    continue
                for session in self._sessions:
                    session.reload()
                for download in self._downloads:
                    download.cancel()
            known = stamps
            await asyncio.sleep(pause)
