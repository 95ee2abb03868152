"""What people mean by what they draw: arrows to groups, notes, legends, junctions, and Yes and No as boxes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from flowrun.findings import Finding
from flowrun.story.drawings.groups import redirect_from_groups
from flowrun.story.drawings.model import Arrow, Box, Drawing
from flowrun.story.drawings.phrases import ANSWER, LEGEND_ENTRY, LEGEND_TITLE, QUESTION, described
from flowrun.story.drawings.words import Words


class Way(NamedTuple):
    """An arrow as play follows it, from one box to another."""

    source: str
    target: str
    label: str
    line: int


Ways = dict[str, list[Way]]


def read_conventions(drawing: Drawing) -> Ways:
    """The ways out of each box that is a step. The drawing is left with only those boxes."""
    _fold_attached_notes(drawing)
    redirect_from_groups(drawing)
    ways: Ways = {id: [] for id in drawing.boxes}
    for arrow in drawing.arrows:
        for each in (arrow, arrow.reversed()) if arrow.heads == 2 else (arrow,):
            ways[each.source].append(Way(each.source, each.target, each.label, each.line))
    _set_aside_notes(drawing, ways)
    _pass_through(drawing, ways)
    _hoist_forks(drawing, ways)
    return {id: list({way[:3]: way for way in ways[id]}.values()) for id in drawing.boxes}


def islands(ways: Ways) -> list[list[str]]:
    """The parts of a chart that no arrow joins."""
    neighbours: dict[str, list[str]] = {id: [way.target for way in out] for id, out in ways.items()}
    for way in _every(ways):
        neighbours[way.target].append(way.source)
    found = []
    for first in ways:
        if first in neighbours:
            island, waiting = [], [first]
            for id in waiting:
                if id in neighbours:
                    island.append(id)
                    waiting += neighbours.pop(id)
            found.append(island)
    return found


def arrivals(ways: Ways) -> Counter[str]:
    return Counter(way.target for way in _every(ways))


def _every(ways: Ways) -> Iterator[Way]:
    return (way for out in ways.values() for way in out)


def _fold_attached_notes(drawing: Drawing) -> None:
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


def _set_aside_notes(drawing: Drawing, ways: Ways) -> None:
    """Titles, legends and boxes that no arrow touches become the chart's notes, if it has anything else."""
    parts = islands(ways)
    largest = max(parts, key=len, default=[])
    for island in parts:
        boxes = [drawing.boxes[id] for id in island]
        alone = len(island) == 1 and not ways[island[0]]
        is_legend = LEGEND_ENTRY.match(boxes[0].words.text) or all(_in_legend(drawing, box) for box in boxes)
        if island is largest or not (alone or is_legend):
            continue
        if alone and not is_legend and boxes[0].words and boxes[0].shape not in ("text", "note"):
            message = (
                f"No arrow touches {described(boxes[0].words)}, so it was read as a note. If it is a step, join it."
            )
            drawing.findings.append(Finding("loose-box", "note", drawing.place(boxes[0].line), message))
        drawing.notes += [box.words for box in boxes if box.words]
        for id in island:
            del drawing.boxes[id], ways[id]


def _in_legend(drawing: Drawing, box: Box) -> bool:
    return any(LEGEND_TITLE.fullmatch(group.words.text) for group in drawing.groups_around(box))


def _pass_through(drawing: Drawing, ways: Ways) -> None:
    """A box that only says Yes or No, or nothing at all, and that has one way on, is part of the arrows into it."""
    entered = arrivals(ways)
    from_forks = Counter(way.target for way in _every(ways) if len(ways[way.source]) > 1 and not way.label)

    def is_label(box: Box) -> bool:
        text = box.words.text
        beside_fork = box.shape == "text" and from_forks[box.id] == entered[box.id] and not QUESTION.search(text)
        return bool(ANSWER.fullmatch(text)) or (beside_fork and len(box.words.lines) == 1)

    passed = [box for box in drawing.boxes.values() if len(ways[box.id]) == 1 and entered[box.id]]
    onward = {box.id: ways[box.id][0] for box in passed if not box.words}
    _bypass(drawing, ways, _followed(onward))
    labels = {box.id: box for box in passed if box.words and is_label(box)}
    onward = {
        id: way._replace(label=_joined([box.words.text, way.label]))
        for id, box in labels.items()
        if (way := ways[id][0]).target not in labels
    }
    _bypass(drawing, ways, onward)


def _followed(onward: dict[str, Way]) -> dict[str, Way]:
    """Each way, taken to the end of its run of junctions. A second label or a ring ends a run, and that box stays."""
    ends: dict[str, Way | None] = {}
    for first in onward:
        run, id = [], first
        while id in onward and id not in ends:
            ends[id] = None
            run.append(id)
            id = onward[id].target
        is_ring = id in run
        for junction in reversed(run[:-1] if is_ring else run):
            way = onward[junction]
            rest = ends.get(way.target)
            if not (rest and rest.label and way.label):
                ends[junction] = way._replace(target=rest.target, label=way.label or rest.label) if rest else way
    return {id: way for id, way in ends.items() if way}


def _bypass(drawing: Drawing, ways: Ways, onward: dict[str, Way]) -> None:
    for id in onward:
        del drawing.boxes[id], ways[id]
    for out in ways.values():
        for index, way in enumerate(out):
            if rest := onward.get(way.target):
                out[index] = way._replace(target=rest.target, label=_joined([way.label, rest.label]))


def _hoist_forks(drawing: Drawing, ways: Ways) -> None:
    """Where a box's only arrow leads to a fork with no words, the fork's choices are that box's own."""
    entered = arrivals(ways)
    for box in list(drawing.boxes.values()):
        if box.words and len(out := ways[box.id]) == 1 and not out[0].label:
            fork = drawing.boxes[out[0].target]
            if not fork.words and entered[fork.id] == 1 and len(ways[fork.id]) > 1:
                ways[box.id] = [way._replace(source=box.id) for way in ways.pop(fork.id)]
                del drawing.boxes[fork.id]


def _joined(labels: Iterable[str]) -> str:
    return ": ".join({label.casefold(): label for label in labels if label}.values())
