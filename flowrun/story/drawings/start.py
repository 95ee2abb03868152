"""Where a chart starts."""

from flowrun.story.drawings.model import Box, Drawing
from flowrun.story.drawings.phrases import START, STARTS_PLAY
from flowrun.story.drawings.ways import Ways, arrivals, islands, reached


def likely_starts(drawing: Drawing, ways: Ways) -> tuple[list[str], bool]:
    """The boxes that may be the start, the likeliest first, and whether that one is clearly so."""
    boxes, entered = drawing.boxes, arrivals(ways)
    for says_so in _is_marked, _says_start:
        if said := [id for id, box in boxes.items() if says_so(box) and ways[id]]:
            said = [id for id in said if not entered[id]] or said
            return said, len(said) == 1
    hinted = {id for id, box in boxes.items() if STARTS_PLAY.match(box.words.text) or START.fullmatch(id)}
    sizes = {id: len(island) for island in islands(ways) for id in island}
    heads = _heads(ways, sorted(boxes, key=lambda id: (entered[id] > 0, id not in hinted)))
    heads.sort(key=lambda id: (id not in hinted, -sizes[id], entered[id] > 0))
    if len(heads) == 1:
        return heads, not entered[heads[0]] or heads[0] in hinted
    return heads, heads[0] in hinted and heads[1] not in hinted


def without_marker(drawing: Drawing, ways: Ways, start: str) -> str:
    """A start that is only a dot and an arrow gives way to the box that it points at."""
    if drawing.boxes[start].words or len(ways[start]) != 1 or ways[start][0].label or arrivals(ways)[start]:
        return start
    del drawing.boxes[start]
    return ways.pop(start)[0].target


def followers(ways: Ways, start: str) -> set[str]:
    """Every box but the first of each part of the chart."""
    entered = arrivals(ways)
    return ways.keys() - _heads(ways, sorted(ways, key=lambda id: (id != start, entered[id] > 0)))


def _is_marked(box: Box) -> bool:
    return box.shape == "start" and not box.group


def _says_start(box: Box) -> bool:
    return bool(START.fullmatch(box.words.text))


def _heads(ways: Ways, ids: list[str]) -> list[str]:
    """The fewest boxes that lead to all the rest, preferring the earlier of a loop."""
    for _ in "forwards", "backwards":
        seen: dict[str, None] = {}
        ids = [id for id in ids if id not in seen and reached(ways, [id], seen)][::-1]
    return ids
