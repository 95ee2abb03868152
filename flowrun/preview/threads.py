"""Work that runs beside the server, and stops when nobody waits for it any more."""

import asyncio
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, Thread
from typing import TypeVar

from flowrun.progress import heed

_Result = TypeVar("_Result")
_notes: ContextVar[list[str]] = ContextVar("notes")


class _CalledOff(BaseException):
    """Like an interrupt, it is not for the work itself to catch."""


async def in_thread(work: Callable[[], _Result], notes: list[str] | None = None) -> _Result:
    """Cancelling stops the work at its next checkpoint. Its warnings go to `notes`. It never delays an exit."""
    outcome, unwanted = Future[_Result](), Event()

    def ask() -> None:
        if unwanted.is_set():
            raise _CalledOff

    def run() -> None:
        heed.set(ask)
        _notes.set([] if notes is None else notes)
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)
        except _CalledOff:
            pass

    outcome.set_running_or_notify_cancel()
    Thread(target=run, daemon=True).start()
    try:
        return await asyncio.wrap_future(outcome)
    finally:
        unwanted.set()


@contextmanager
def warnings_as_notes() -> Iterator[None]:
    """Python's own way to collect warnings is for one thread alone."""
    with warnings.catch_warnings(action="always", category=UserWarning):
        warnings.showwarning = lambda message, *_: _notes.get([]).append(str(message))
        yield
