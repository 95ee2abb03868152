"""Slips that only a drawn chart can have. Each is a warning, since the chart can still be followed."""

from collections.abc import Iterator, Mapping

from flowrun.errors import Location
from flowrun.findings import Finding
from flowrun.story.drawings.model import Box, Drawing
from flowrun.story.drawings.phrases import ANSWER, QUESTION
from flowrun.story.drawings.ways import Way, Ways, arrivals
from flowrun.text import listed, quoted


def slips(drawing: Drawing, ways: Ways, names: Mapping[str, str]) -> Iterator[Finding]:
    for id, out in ways.items():
        box, at = drawing.boxes[id], Location(drawing.at.file, drawing.boxes[id].line, names[id])
        unlabelled = [
            way for way in out if not way.label and not ANSWER.fullmatch(drawing.boxes[way.target].words.text)
        ]
        if len(out) == 1 and _is_question(box):
            message = f'"{at.passage}" is a question with only one way out. Draw an arrow for each answer.'
            yield Finding("one-way-question", "warning", at, message)
        elif len(unlabelled) > 1 or (unlabelled and len(out) > 1 and _is_question(box)):
            which = "any" if len(unlabelled) == len(out) else f"{len(unlabelled):,} of them"
            message = f'"{at.passage}" has {len(out):,} ways out, and no label on {which}.'
            yield Finding("unlabelled-fork", "warning", at, f"{message} Say on each arrow when to take it.")
        yield from _same_labels(out, at, names)
    yield from _mistyped_ids(drawing, ways, names)


def unclear_start(at: Location, starts: list[str]) -> Finding:
    """With one candidate, the chart is a loop, which any box can begin."""
    mend = 'Label a box "Start", or name one with --from.'
    if len(starts) == 1:
        message = f'Every box has an arrow into it, so play starts at the first, "{starts[0]}". {mend}'
    else:
        choices = listed(map(quoted, starts), "or", 6)
        message = f"The chart could start at {choices}. Play starts at the first of those. {mend}"
    return Finding("unclear-start", "note" if len(starts) == 1 else "warning", at, message)


def _is_question(box: Box) -> bool:
    return bool(box.words) and (box.shape == "question" or bool(QUESTION.search(box.words.text[-20:])))


def _same_labels(out: list[Way], at: Location, names: Mapping[str, str]) -> Iterator[Finding]:
    first: dict[str, Way] = {}
    for way in out:
        earlier = first.setdefault(way.label.casefold(), way)
        if way.label and earlier.target != way.target:
            message = f'Two ways out of "{at.passage}" say "{way.label}": to "{names[earlier.target]}"'
            message += f' and to "{names[way.target]}". Change one label.'
            yield Finding("same-label", "warning", at._replace(line=way.line), message)


def _mistyped_ids(drawing: Drawing, ways: Ways, names: Mapping[str, str]) -> Iterator[Finding]:
    """A slip in an id makes a new box, which shows that id and lacks a way in or out."""
    entered = arrivals(ways)
    suspects = {id for id in ways if drawing.boxes[id].words.text == id and not (ways[id] and entered[id])}
    meant: dict[str, str] = {}
    for id in sorted(ways, key=suspects.__contains__):
        if (other := meant.setdefault(id.casefold(), id)) != id and id in suspects:
            at = Location(drawing.at.file, drawing.boxes[id].line, names[id])
            message = f'"{id}" has no label and no way {"in" if ways[id] else "out"}. Did you mean "{other}"?'
            yield Finding("mistyped-id", "warning", at, f"{message} Ids that differ in case are different boxes.")
