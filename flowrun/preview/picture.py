"""The flowchart, with where each passage stands in it. `Chart` in templates/preview/types.d.ts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from flowrun.chart.geometry import Rect
from flowrun.chart.pages import pages_of, sketch_of
from flowrun.chart.parts import Sketches
from flowrun.chart.spots import spots_of
from flowrun.chart.svg import Page, ids_of, picture, size_of
from flowrun.export import Job
from flowrun.export.printed import look_within_limits
from flowrun.sheet.copy import respelled
from flowrun.text import counted, visible
from flowrun.theme.styles import font_faces


class Picture:
    """It is sketched at once, and then finished as it would be exported."""

    pages: Sequence[Page]

    def __init__(self, job: Job, earlier: "Picture | None") -> None:
        self._job, self._look, self._copy = job, look_within_limits(job), respelled(job.copy(), visible)
        alike = earlier if earlier and earlier._setting == self._setting else None
        self._parts: Sketches = Sketches(alike._parts if alike else None)
        self.pages = sketch_of(self._copy, self._look, job.size, alike.pages if alike else (), self._parts)
        self.is_finished = False

    def finish(self) -> None:
        self.pages = pages_of(self._copy, self._look, self._job.size, self._job.progress, advising=False)
        self.is_finished = True

    @property
    def _setting(self) -> object:
        return self._job.size, self._job.theme, self._look.backwards

    @property
    def files(self) -> set[Path]:
        return self._look.gallery.files

    @property
    def heads(self) -> list[str]:
        """The passages that a box starts with."""
        return [name for page in self.pages for name, _ in self._heads(page)]

    def data(self) -> dict[str, Any]:
        pages, sections, ids = self.pages, self._copy.sections, ids_of(self.pages)
        sheets, spots, heads, top = [], [], [], 0.0
        for page in pages:
            pen = page.pen(top=top)
            for key, rect, after in spots_of(page.layout.drawing):
                spots.append([sections[key].passage, _frame(pen.on_page(rect)), *(sections[k].passage for k in after)])
            heads += [[name, _frame(pen.on_page(rect))] for name, rect in self._heads(page)]
            sheets.append(picture(self._copy.title, [page], ids, embedding=lambda fonts, text: ""))
            top += page.surround.paper.height
        return {
            "sheets": sheets,
            "size": size_of(pages[:1]),
            "fonts": font_faces(self._job.theme.fonts, "".join(sheets)),
            "spots": spots,
            "heads": heads,
            "caption": _caption(pages) if self.is_finished else "",
        }

    def _heads(self, page: Page) -> list[tuple[str, Rect]]:
        """A step that is only a later part of its passage is not one: play may enter the passage and miss it."""
        drawing = page.layout.drawing
        firsts = ((box.holds[0], drawing.rects[key]) for key, box in drawing.figure.boxes.items() if box.holds)
        return [(key, rect) for key, rect in firsts if self._copy.sections[key].passage == key]


def _frame(rect: Rect) -> list[float]:
    return [round(each, 1) for each in (rect.left, rect.top, rect.width, rect.height)]


def _caption(pages: Sequence[Page]) -> str:
    return f"{counted(len(pages), 'page')}, {min(page.layout.type_size for page in pages):g} pt type"
