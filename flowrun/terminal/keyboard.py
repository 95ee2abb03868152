"""Answers from a keyboard, one key at a time, or from a pipe, one line at a time.

prompt_toolkit would more than double the time to the first prompt, and click's getchar drops keys typed ahead.
"""

import codecs
import io
import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic, sleep
from typing import Protocol

from rich.cells import cell_len

from flowrun.text import visible

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)?")
_LONGEST_LINE = 10_000
# In seconds: longer than the gap between two keys of one number, and than that before an Enter pressed by habit.
PAUSE, _HABIT = 0.4, 2

Wait = Callable[[str], float | None]
"""How many seconds a line waits for another key before it is an answer. With None, it waits for Enter."""


def for_enter(line: str) -> None:
    return None


class Input(Protocol):
    interactive: bool

    @property
    def is_ahead(self) -> bool:
        """Whether the next answer has come already."""

    def read(self, wait: Wait = for_enter) -> str | None:
        """One answer, or None at the end of input."""


class Pipe:
    interactive = False

    def __init__(self) -> None:
        self._text, self._is_open = "", bool(sys.stdin)
        decoder = codecs.getincrementaldecoder(sys.stdin.encoding if sys.stdin else "utf-8")("replace")
        self._decode = io.IncrementalNewlineDecoder(decoder, translate=True).decode

    @property
    def is_ahead(self) -> bool:
        return "\n" in self._text

    def read(self, wait: Wait = for_enter) -> str | None:
        while self._is_open and not self.is_ahead and len(self._text) < _LONGEST_LINE:
            sys.stdout.flush()
            self._is_open = bool(data := os.read(sys.stdin.fileno(), _LONGEST_LINE))
            self._text += self._decode(data, not data)
        line, ending, self._text = self._text.partition("\n")
        answer = line.strip().lstrip("\ufeff")
        print(visible(answer))
        return answer if line or ending else None


class Keyboard:
    interactive, is_ahead = True, False

    def __init__(self) -> None:
        self._typed: deque[str] = deque()
        self._decode = codecs.getincrementaldecoder(sys.stdin.encoding)("replace").decode
        self._enter_is_spare_until = 0.0
        self._has_explained = False

    def read(self, wait: Wait = for_enter) -> str | None:
        self._drop_spare_enter()
        line = ""
        while (key := self._key()) != "\n":
            if key == "\x03":
                raise KeyboardInterrupt
            if key in ("\x04", "\x1a"):
                print()
                return None
            if key in ("\x7f", "\b"):
                print("\b \b" * cell_len(line[-1:]), end="", flush=True)
                line = line[:-1]
            elif key.isprintable():
                line += key
                print(key, end="", flush=True)
                if (seconds := wait(line.lower())) is not None and not self._goes_on(key, seconds):
                    self._enter_is_spare_until = monotonic() + _HABIT
                    break
        print()
        return line

    def _goes_on(self, key: str, seconds: float) -> bool:
        """Whether more of the same answer comes in time, or was pasted with it."""
        if seconds and not self._typed and self._comes_within(seconds):
            self._receive()
        following = self._typed[0] if self._typed else ""
        return bool(following) and (seconds > 0 or following == "\n" or (key + following).isalpha())

    def _drop_spare_enter(self) -> None:
        """An Enter soon after a key that needed none belongs to that key, and not to the next step."""
        key = self._key()
        if key != "\n" or monotonic() > self._enter_is_spare_until:
            self._typed.appendleft(key)
        elif not self._has_explained:
            self._has_explained = True
            print("(that Enter took no step) ", end="", flush=True)
        self._enter_is_spare_until = 0.0

    def _key(self) -> str:
        while not self._typed:
            self._receive()
        return self._typed.popleft()

    def _receive(self) -> None:
        self._typed.extend(_ESCAPE_SEQUENCE.sub("", self._burst()).replace("\r\n", "\n").replace("\r", "\n"))

    def _comes_within(self, seconds: float) -> bool:
        if sys.platform == "win32":
            import msvcrt

            sleep(seconds)
            return msvcrt.kbhit()
        from select import select

        return bool(select([sys.stdin], [], [], seconds)[0])

    def _burst(self) -> str:
        if sys.platform == "win32":
            import msvcrt

            key = msvcrt.getwch()
            return msvcrt.getwch()[:0] if key in "\x00\xe0" else key  # Arrow keys come in two parts.
        return self._decode(os.read(sys.stdin.fileno(), 1024) or b"\x04")


@contextmanager
def opened() -> Iterator[Input]:
    if not (sys.stdin and sys.stdin.isatty()):
        yield Pipe()
    elif sys.platform == "win32":
        yield Keyboard()
    else:
        import termios
        import tty

        settings = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        try:
            yield Keyboard()
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSADRAIN, settings)
