"""The parts of a chart that are only there to be read: asides, titles and legends."""

from collections import Counter, defaultdict

from flowrun.findings import Finding
from flowrun.story.drawings.model import Arrow, Box, Drawing
from flowrun.story.drawings.phrases import LEGEND_ENTRY, LEGEND_TITLE, described
from flowrun.story.drawings.ways import Ways, islands
from flowrun.story.drawings.words import Words, from_text

_LONGEST_ENTRY = 3  # In boxes. A longer chain that opens with "HP = max" is a procedure.


def fold_attached_notes(drawing: Drawing) -> None:
    """A note that hangs from a box by its one line is an aside in that box."""
    leaving = Counter(arrow.source for arrow in drawing.arrows)
    entering = Counter(arrow.target for arrow in drawing.arrows)

    def hangs(id: str, arrow: Arrow) -> bool:
        box = drawing.boxes.get(id)
        if not box or arrow.label or leaving[id] + entering[id] > 1:
            return False
        if box.shape == "note":
            return arrow.dashed or not arrow.heads or id == arrow.source
        is_spare = leaving[arrow.source] > 1 if id == arrow.target else entering[arrow.target] > 1
        return is_spare and not arrow.heads and (arrow.dashed or box.shape == "text")

    asides: defaultdict[str, list[Words]] = defaultdict(list)
    arrows, drawing.arrows = drawing.arrows, []
    for arrow in arrows:
        if hangs(arrow.target, arrow):
            asides[arrow.source].append(drawing.boxes.pop(arrow.target).words)
        elif hangs(arrow.source, arrow):
            asides[arrow.target].append(drawing.boxes.pop(arrow.source).words)
        else:
            drawing.arrows.append(arrow)
    for id, notes in asides.items():
        if box := drawing.boxes.get(id):
            drawing.add_box(box._replace(words=box.words.with_asides(notes)))
        else:
            drawing.notes += notes


def set_aside_notes(drawing: Drawing, ways: Ways) -> None:
    """Legends, boxes that no arrow touches and the titles of groups with no steps become the chart's notes."""
    parts = [[drawing.boxes[id] for id in island] for island in islands(ways)]
    main = max(parts, key=lambda part: (not _is_caption(drawing, part), len(part)), default=[])
    for part in parts:
        first, is_caption = part[0], _is_caption(drawing, part)
        if part is main or not (is_caption or (len(part) == 1 and not ways[first.id])):
            continue
        if first.words and not is_caption:
            message = f"No arrow touches {described(first.words)}, so it was read as a note. If it is a step, join it."
            drawing.findings.append(Finding("loose-box", "note", drawing.place(first.line), message))
        for box in part:
            del drawing.boxes[box.id]
            drawing.notes += filter(None, [box.words, *(from_text(way.label) for way in ways.pop(box.id))])
    in_use = {group.id for box in drawing.boxes.values() for group in drawing.groups_around(box)}
    drawing.notes[:0] = [group.words for group in drawing.groups.values() if group.words and group.id not in in_use]


def _is_caption(drawing: Drawing, part: list[Box]) -> bool:
    """Whether these boxes look like a legend or a remark, rather than steps."""
    if len(part) == 1 and part[0].shape in ("text", "note"):
        return True
    if len(part) <= _LONGEST_ENTRY and LEGEND_ENTRY.match(part[0].words.text):
        return True
    return all(any(LEGEND_TITLE.fullmatch(group.words.text) for group in drawing.groups_around(box)) for box in part)
