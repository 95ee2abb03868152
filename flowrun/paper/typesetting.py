"""Handing a document to Typst. The flow's text travels as JSON, so it can never be read as Typst code."""

import json
import shutil
import warnings
import weakref
from collections.abc import Callable
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from threading import Thread
from typing import Any, Literal, TypeVar, cast

import typst

from flowrun.bundled import TEMPLATES
from flowrun.errors import FlowError
from flowrun.paper.fonts import fallbacks
from flowrun.progress import Progress
from flowrun.text import listed, visible
from flowrun.theme.typefaces import Fonts, gather

Result = TypeVar("Result")


def stand_ins_for(letters: set[str], fonts: Fonts) -> dict[int, str]:
    found = fallbacks(letters, fonts)
    _name(found.missing)
    return found.stand_ins


def _name(missing: list[str]) -> None:
    if missing:
        names = listed(f"{letter} (U+{ord(letter):04X})" for letter in missing)
        warnings.warn(f"No font here has {names}, so their codes stand in. Install a font that has them.", stacklevel=1)


class Typesetter:
    def __init__(self, template: str, document: dict[str, Any], fonts: Fonts, progress: Progress | None = None) -> None:
        text = json.dumps(document, ensure_ascii=False)
        others, missing, self._stand_ins = fallbacks(set(text), fonts)
        _name(missing)
        self._families = json.dumps([[each.family for each in (first, *others)] for first in fonts])
        case = Path(mkdtemp(prefix="flowrun-"))
        weakref.finalize(self, shutil.rmtree, case, ignore_errors=True)
        gather(dict.fromkeys(face.path for each in (*fonts, *others) for face in each.faces), case)
        book = typst.Fonts(include_system_fonts=False, include_embedded_fonts=False, font_paths=[case])
        folder = TEMPLATES / "print"
        self._compiler = typst.Compiler(folder / template, root=folder, font_paths=book, sys_inputs=self._inputs(text))
        self._progress = progress

    def volume(self, part: dict[str, Any]) -> bytes:
        """A PDF of a part of the document."""
        inputs = self._inputs(json.dumps(part, ensure_ascii=False))
        return self._patiently(lambda: cast(bytes, self._compiler.compile(sys_inputs=inputs, pdf_tags=False)))

    def compile(self, format: Literal["pdf", "svg", "png"], ppi: float = 144) -> bytes:
        return self._patiently(lambda: cast(bytes, self._compiler.compile(format=format, ppi=ppi)))

    def _inputs(self, document: str) -> dict[str, str]:
        return {"document": visible(document).translate(self._stand_ins), "fonts": self._families}

    def _patiently(self, work: Callable[[], Result]) -> Result:
        """Typst works in one long call. On a thread of its own it leaves this one to show progress and hear Ctrl-C."""
        results: list[Result | Exception] = []

        def run() -> None:
            try:
                results.append(work())
            except Exception as error:
                results.append(error)

        worker = Thread(target=run, daemon=True)
        worker.start()
        for seconds in count(1):
            worker.join(1)
            if not worker.is_alive():
                break
            if self._progress:
                self._progress(f"setting the pages, {seconds} s")
        if isinstance(results[0], RuntimeError):
            raise FlowError(f"The pages could not be set: {results[0]}")
        if isinstance(results[0], Exception):
            raise results[0]
        return results[0]
