"""What people mean by what they draw: which boxes are steps, and which are only part of an arrow."""

from collections import Counter
from collections.abc import Iterable

from flowrun.story.drawings.groups import redirect_from_groups
from flowrun.story.drawings.model import Box, Drawing
from flowrun.story.drawings.notes import fold_attached_notes, set_aside_notes
from flowrun.story.drawings.phrases import ANSWER, QUESTION
from flowrun.story.drawings.ways import Way, Ways, arrivals


def read_conventions(drawing: Drawing) -> Ways:
    """The ways out of each box that is a step. The drawing is left with only those boxes."""
    fold_attached_notes(drawing)
    redirect_from_groups(drawing)
    ways: Ways = {id: [] for id in drawing.boxes}
    for arrow in drawing.arrows:
        for each in (arrow, arrow.reversed()) if arrow.heads == 2 else (arrow,):
            ways[each.source].append(Way(each.source, each.target, each.label, each.line))
    set_aside_notes(drawing, ways)
    _pass_through(drawing, ways)
    _hoist_forks(drawing, ways)
    return {id: list({way[:3]: way for way in ways[id]}.values()) for id in drawing.boxes}


def _pass_through(drawing: Drawing, ways: Ways) -> None:
    """A box that only says Yes or No, or nothing at all, and that has one way on, is part of the arrows into it."""
    entered = arrivals(ways)
    forks = (out for id, out in ways.items() if len(out) > 1 and drawing.boxes[id].shape != "text")
    from_forks = Counter(way.target for out in forks for way in out if not way.label)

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
