"""A whole chart: one page if the type can be legible, and otherwise an overview and then a page for each part."""

import warnings
from collections.abc import Sequence
from functools import partial
from math import inf

from flowrun import limits
from flowrun.chart.arrows import colours_of
from flowrun.chart.cutting import area_of
from flowrun.chart.folding import figure_of
from flowrun.chart.geometry import COMFORTABLE_TYPE, LEAST_TYPE, TYPE, Point
from flowrun.chart.layout import Layout, laid_out, may_fit, reworded
from flowrun.chart.overview import names_of, overview_of
from flowrun.chart.parts import Cutter, Sketches
from flowrun.chart.plans import is_light
from flowrun.chart.stillness import held_still
from flowrun.chart.surround import Matter, Surround, matter_of, surround, with_key, with_name
from flowrun.chart.svg import Page
from flowrun.paper.look import Look
from flowrun.paper.sizes import Paper, paper_named
from flowrun.program.prose import Block, Text
from flowrun.progress import Progress
from flowrun.sheet.copy import Copy, paragraph
from flowrun.sheet.hoisting import hoisted
from flowrun.text import excerpt

# Shares of a page that boxes and their gutters fill: the most to hope for, a light chart's, and one with room to spare.
_FULLEST, _AIRY, _STILL = 1.7, 0.62, 0.5
_MOST_ADVISED_WITH_CARE, _MOST_SKETCHED_WHOLE = 24, 40


def pages_of(
    copy: Copy, look: Look, paper: Paper, progress: Progress | None = None, *, advising: bool = True
) -> list[Page]:
    """Advice on which paper would hold the chart whole can take longer than the chart does."""
    return _Chart(copy, look, progress).pages(paper, advising=advising)


def sketch_of(copy: Copy, look: Look, paper: Paper, earlier: Sequence[Page], parts: Sketches) -> list[Page]:
    """Something to show while the pages are laid out. `earlier` is the chart before an edit, on the same paper."""
    return _Chart(copy, look, None).sketch(paper, earlier, parts)


class _Chart:
    def __init__(self, copy: Copy, look: Look, progress: Progress | None) -> None:
        copy, tables = hoisted(copy)
        self.matter, self.progress = matter_of(copy, look, tables), progress
        self.figures = [figure_of(copy, "blocks", look)]
        if len(self.figures[0].boxes) <= limits.BOXES_ON_A_PAGE:
            self.figures.append(figure_of(copy, "classic", look))
        self.tight = partial(figure_of, copy, "tight", look)
        self.areas = [{key: area_of(box, each) for key, box in each.boxes.items()} for each in self.figures]
        steps = [box for box in self.figures[0].boxes.values() if box.shape != "start"]
        self.is_cut_by_hand = any(box.starts == "page" for box in steps[1:])

    def pages(self, paper: Paper, *, advising: bool) -> list[Page]:
        if not self.is_cut_by_hand and (page := self._whole(paper)):
            return [page]
        pages = self._parts(paper)
        if advising and not self.is_cut_by_hand:
            warnings.warn(
                f"At {LEAST_TYPE} pt this chart takes {len(pages)} pages. {self._advice(paper)}", stacklevel=1
            )
        return pages

    def sketch(self, paper: Paper, earlier: Sequence[Page], parts: Sketches) -> list[Page]:
        """On one page, its type may be too small to print."""
        fullness = self._fullness(paper)
        if len(earlier) < 2 and fullness <= _FULLEST and not self.is_cut_by_hand:
            size = COMFORTABLE_TYPE if fullness < _AIRY else LEAST_TYPE
            surrounds = [surround(self.matter, each, size=size) for each in paper.ways_up]
            rooms = list(map(_size, surrounds))
            layout = reworded(earlier[0].layout, self.figures, rooms) if earlier else None
            if not layout and len(self.areas[0]) <= _MOST_SKETCHED_WHOLE:
                layout = laid_out(self.figures, rooms, 0.1 if len(self.areas[0]) <= _MOST_ADVISED_WITH_CARE else 0.02)
            if layout:
                return [self._page(layout, surrounds[layout.room])]
        return self._parts(paper, parts)

    def _fullness(self, paper: Paper) -> float:
        width, height = (side * TYPE / LEAST_TYPE for side in _size(surround(self.matter, paper)))
        return sum(self.areas[0].values()) / (width * height) if height >= 60 else inf

    def _page(self, layout: Layout, around: Surround) -> Page:
        if len(colours_of(layout.drawing)) > 1:
            look, size = self.matter.look, min(layout.type_size, COMFORTABLE_TYPE)
            around = with_key(around, look.say("Coloured lines: each colour leads to one box."), look, size)
        return Page(excerpt(self.matter.title), around, layout)

    def _whole(self, paper: Paper, *, hastily: bool = False) -> Page | None:
        figures = [figure for figure in self.figures if len(figure.boxes) <= limits.BOXES_ON_A_PAGE]
        if not figures or (fullness := self._fullness(paper)) > _FULLEST:
            return None
        if self.progress:
            self.progress(f"laying out {len(figures[0].boxes)} boxes on {paper.name}")
        # Whatever fits in haste fits at leisure too, so that advice on paper can be trusted.
        attempts = [
            (min(1, 60 / len(figures[0].boxes)), COMFORTABLE_TYPE if fullness < _AIRY else LEAST_TYPE),
            (0.1, LEAST_TYPE),
        ]
        for effort, size in attempts[hastily:]:
            surrounds = [surround(self.matter, each, size=size) for each in paper.ways_up]
            rooms = list(map(_size, surrounds))
            is_in_doubt = effort < 0.3 or len(figures[0].boxes) > _MOST_SKETCHED_WHOLE
            if is_in_doubt and not may_fit(figures[0], rooms, 0.9 * LEAST_TYPE * (effort < 0.3)):
                return None
            still = held_still(figures, rooms, effort) if fullness < _STILL and size > LEAST_TYPE else None
            layout = still or laid_out(figures, rooms, effort, self.tight)
            if layout.fits:
                around = surrounds[layout.room]
                # Notes are never larger than the chart's own words.
                smaller = surround(self.matter, around.paper, size=min(size, layout.type_size))
                return self._page(layout, smaller._replace(room=around.room))
        return None

    def _advice(self, paper: Paper) -> str:
        american = paper.name in ("letter", "legal", "tabloid")
        for larger in map(
            paper_named, ("legal", "tabloid", "a2", "a1", "a0") if american else ("a4", "a3", "a2", "a1", "a0")
        ):
            if larger.width * larger.height > paper.width * paper.height + 1 and self._whole(
                larger, hastily=len(self.areas[0]) > _MOST_ADVISED_WITH_CARE
            ):
                return f"--paper {larger.name} would hold it whole."
        return "No paper up to a0 would hold it whole."

    def _parts(self, paper: Paper, sketches: Sketches | None = None) -> list[Page]:
        """Words that would crowd the chart off its page go into the overview as a box."""
        first, running, spilled = self.matter, self.matter._replace(notes=(), blanks=(), preparation=()), list[Block]()
        if surround(first, paper, "Page").room.height < paper.height / 2:
            first, spilled = (
                first._replace(notes=(), blanks=(), preparation=()),
                [
                    *first.notes,
                    *(paragraph(Text(f"{name}: {value}")) for name, value in first.blanks),
                    *first.preparation,
                ],
            )
        if surround(running, paper, "Page").room.height < paper.height / 2:
            spilled += [*first.tables, *first.credit]
            first = running = Matter(first.title, first.look)
        say = first.look.say
        folio = say("Page {page} of {pages}", page="0000", pages="0000")
        style = -1 if is_light(self.figures[-1]) else 0
        cutter = Cutter(self.figures[style], _size(surround(running, paper, folio)), self.areas[style])
        parts = cutter.parts(self.progress, sketches)
        runs, overview, before = [part.keys for part in parts], list[Layout](), 0
        # The overview names pages, and its own length moves them all.
        while len(overview) != before or not before:
            before = max(1, len(overview))
            summary = Cutter(
                overview_of(cutter.figure, runs, before + 1, spilled), _size(surround(first, paper, folio))
            )
            overview = summary.paged(summary.parts(None, sketches), 1)
        layouts = [*overview, *cutter.paged(parts, before + 1)]
        names = [say("Overview")] * before + names_of(cutter.figure, runs)

        def around(page: int) -> Surround:
            folio = say("Page {page} of {pages}", page=page, pages=len(layouts))
            return surround(first if page == 1 else running, paper, folio)

        return [
            Page(
                name,
                with_name(around(page), name, first.look),
                layout,
            )
            for page, (name, layout) in enumerate(zip(names, layouts, strict=True), 1)
        ]


def _size(each: Surround) -> Point:
    return each.room.width, max(1, each.room.height)
