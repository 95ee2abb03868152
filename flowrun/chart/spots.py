"""Where each step stands in a drawing."""

from collections.abc import Iterator
from itertools import pairwise

from flowrun.chart.geometry import Rect
from flowrun.chart.spacing import Drawing


def spots_of(drawing: Drawing) -> Iterator[tuple[str, Rect, tuple[str, ...]]]:
    """A step that is folded into a row may stand in several, so it comes with the step before it."""
    for key, box in drawing.figure.boxes.items():
        rect = drawing.rects[key]
        yield from ((step, rect, ()) for step in box.holds)
        for way, row in zip(box.ways, drawing.frames[key].rows, strict=False):
            strip = rect._replace(top=rect.top + row.top, bottom=rect.top + row.top + row.height)
            yield from ((step, strip, (before,)) for before, step in pairwise((*box.holds[-1:], *way.holds)))
