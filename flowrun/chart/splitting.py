"""Splitting a box that no page could hold."""

from flowrun.chart.figure import Box, Figure, Way
from flowrun.chart.frames import Framer
from flowrun.chart.geometry import LEADING, Point
from flowrun.program.prose import Block, Text
from flowrun.sheet.copy import paragraph
from flowrun.sheet.phrases import Phrases

_WIDEST = 420
# Generous guesses, to pass over most boxes unmeasured: the room for a character, and a row's worth of characters.
_CHARACTER, _ROW = 400, 60


def within_size(figure: Figure, room: Point) -> Figure:
    """Such a box goes on in further boxes."""
    say = figure.look.say
    width, height = min(room[0] - 60, _WIDEST), room[1] - 110

    def is_too_tall(box: Box) -> bool:
        small = _length(box.text) + _length_of_ways(box) < height * width / _CHARACTER
        return not small and Framer(box, figure).at(width).height + LEADING * len(box.ways) > height

    boxes: dict[str, Box] = {}
    for key, whole in figure.boxes.items():
        pending, count = [whole], 0
        while pending:
            box = pending.pop()
            if is_too_tall(box) and (halves := _halves(box, say("{name}, continued", name=whole.name), say)):
                pending += halves[::-1]
                continue
            onward = (Way(say("More choices") * box.listed, [], f"{key}\0{count + 1}"),) if pending else ()
            boxes[f"{key}\0{count}" if count else key] = box._replace(ways=box.ways + onward)
            count += 1
    return figure._replace(boxes=boxes)


def _length(text: list[Block]) -> int:
    return sum(len(block.text) for block in text)


def _length_of_ways(box: Box) -> int:
    return sum(_ROW + len(way.cue) + _length(way.text) for way in box.ways)


def _halves(box: Box, name: str, say: Phrases) -> list[Box]:
    later = box._replace(title="", name=name, starts=None, banner=())
    if len(box.ways) > 1 and _length(box.text) < _length_of_ways(box):
        middle, more = len(box.ways) // 2, [paragraph(Text(say("More choices")))]
        return [
            box._replace(ways=box.ways[:middle], listed=True),
            later._replace(text=more, ways=box.ways[middle:], listed=True),
        ]
    if not (halves := _halved(box.text)):
        return []
    return [box._replace(text=halves[0], ways=(), listed=False, shape="step"), later._replace(text=halves[1])]


def _halved(text: list[Block]) -> list[list[Block]]:
    """Between blocks, or else lines, cells, spans or words."""
    if len(text) != 1:
        return [text[: len(text) // 2], text[len(text) // 2 :]] if text else []
    kind, lines = text[0]
    if len(lines) > 1:
        return [[Block(kind, half)] for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :])]
    if len(cells := lines[0]) > 1:
        return [[Block(kind, [half])] for half in (cells[: len(cells) // 2], cells[len(cells) // 2 :])]
    if len(spans := cells[0]) == 1 and len(words := spans[0].text) > 20:
        middle = words.rfind(" ", len(words) // 4, len(words) // 2) + 1 or len(words) // 2
        spans = [spans[0]._replace(text=half) for half in (words[:middle], words[middle:])]
    return (
        [[Block(kind, [[half]])] for half in (spans[: len(spans) // 2], spans[len(spans) // 2 :])] if spans[1:] else []
    )
