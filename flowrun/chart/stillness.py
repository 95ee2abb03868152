"""A layout that is chosen for stand-in words, so that rewording a box does not move it."""

from collections.abc import Iterable, Sequence
from math import log2
from statistics import median

from flowrun.chart.figure import Box, Figure, Way
from flowrun.chart.folding import length_of
from flowrun.chart.geometry import COMFORTABLE_TYPE, Point
from flowrun.chart.layout import Layout, first_choices, reworded
from flowrun.chart.plans import is_light
from flowrun.program.prose import Text
from flowrun.sheet.copy import paragraph


def held_still(figures: Sequence[Figure], rooms: Sequence[Point], effort: float) -> Layout | None:
    """The first of the best few in which the true words are not cramped, nor the arrows tangled."""
    figure = figures[-1 if is_light(figures[-1]) else 0]
    for chosen in first_choices([_blank(figure)], rooms, effort):
        layout = reworded(chosen, [figure], rooms[chosen.room : chosen.room + 1], effort)
        if layout and layout.type_size >= COMFORTABLE_TYPE and not layout.is_tangled:
            return layout._replace(room=chosen.room)
    return None


def _blank(figure: Figure) -> Figure:
    """Every box says the same, and so does every row."""
    rows = [way for box in figure.boxes.values() if box.listed for way in box.ways]
    head = [paragraph(Text(_usual(len(box.title) + length_of(box.text) for box in figure.boxes.values())))]
    text, cue = [paragraph(Text(_usual(length_of(way.text) for way in rows)))], _usual(len(way.cue) for way in rows)

    def blank_way(way: Way, its_cue: str) -> Way:
        return way._replace(cue=its_cue * bool(way.cue), text=text * bool(way.text), again="Yes" * bool(way.again))

    def blank_box(box: Box) -> Box:
        ways = tuple(blank_way(way, cue if box.listed else "Yes") for way in box.ways)
        return box._replace(name="Name", title="", text=head, ways=ways, banner=head * bool(box.banner))

    return figure._replace(boxes={key: blank_box(box) for key, box in figure.boxes.items()})


def _usual(lengths: Iterable[int]) -> str:
    """Words of about the median length, rounded so coarsely that an edit seldom changes it."""
    words = median([length for length in lengths if length] or [0]) / 5
    return " ".join(["word"] * (1 << round(log2(max(1, words)))))
