"""Answers from a keyboard, one key at a time, or from a pipe, one line at a time.

prompt_toolkit would more than double the time to the first prompt, and click's getchar drops keys typed ahead.
"""

import codecs
import io
import os
import re
import sys
from collections import deque
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Protocol

from rich.cells import cell_len

from flowrun.text import visible

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)?")
_LONGEST_LINE = 10_000


class Input(Protocol):
    interactive: bool

    @property
    def is_ahead(self) -> bool:
        """Whether the next answer has come already."""

    def read(self, instant: Container[str]) -> str | None:
        """One answer, or None at the end of input. An `instant` key needs no Enter."""


class Pipe:
    interactive = False

    def __init__(self) -> None:
        self._text, self._is_open = "", bool(sys.stdin)
        decoder = codecs.getincrementaldecoder(sys.stdin.encoding if sys.stdin else "utf-8")("replace")
        self._decode = io.IncrementalNewlineDecoder(decoder, translate=True).decode

    @property
    def is_ahead(self) -> bool:
        return "\n" in self._text

    def read(self, instant: Container[str]) -> str | None:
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

    def read(self, instant: Container[str]) -> str | None:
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
                pasted_word = key.isalpha() and self._typed and self._typed[0].isalpha()
                if line.lower() in instant and not pasted_word:
                    if self._typed and self._typed[0] == "\n":
                        self._typed.popleft()
                    break
        print()
        return line

    def _key(self) -> str:
        while not self._typed:
            self._typed.extend(_ESCAPE_SEQUENCE.sub("", self._burst()).replace("\r\n", "\n").replace("\r", "\n"))
        return self._typed.popleft()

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
