"""A layout that is chosen for stand-in words, so that rewording a box does not move it."""

from collections.abc import Sequence
from statistics import median

from flowrun.chart.figure import Box, Figure, Way
from flowrun.chart.geometry import COMFORTABLE_TYPE, Point
from flowrun.chart.layout import Layout, first_choices, reworded
from flowrun.chart.plans import is_light
from flowrun.program.prose import Block, Text
from flowrun.sheet.copy import paragraph

_IN_A_ROW = "One of the usual choices"
_FEW, _MORE = "The few words of a usual box", "Some words of the length that a box most often has"


def held_still(figures: Sequence[Figure], rooms: Sequence[Point], effort: float) -> Layout | None:
    """The first of the best few in which the true words are not cramped, nor the arrows tangled."""
    figures = figures[-1:] if is_light(figures[-1]) else figures
    usual = median(sum(len(block.text) for block in box.text) for box in figures[-1].boxes.values())
    text = [paragraph(Text(_FEW if usual < len(_MORE) else _MORE))]
    blanks = [each._replace(boxes={key: _blank(box, text) for key, box in each.boxes.items()}) for each in figures]
    for chosen in first_choices(blanks, rooms, effort):
        layout = reworded(chosen, figures, rooms[chosen.room : chosen.room + 1], effort)
        if layout and layout.type_size >= COMFORTABLE_TYPE and not layout.is_tangled:
            return layout._replace(room=chosen.room)
    return None


def _blank(box: Box, text: list[Block]) -> Box:
    def blank_way(way: Way) -> Way:
        return way._replace(
            cue=(_IN_A_ROW if box.listed else "Yes") * bool(way.cue),
            text=text * bool(way.text),
            again="Yes" * bool(way.again),
        )

    ways = tuple(map(blank_way, box.ways))
    return box._replace(name="Name", title="", text=text, ways=ways, banner=text * bool(box.banner))
