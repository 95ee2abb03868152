"""The overview of a chart of several pages."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from flowrun.chart.figure import UNTITLED, Box, Figure, Way
from flowrun.program.prose import ITALIC, Block, Text
from flowrun.sheet.copy import paragraph
from flowrun.text import abridged

_MOST_LINKED, _MOST_ARROWS_FROM_ONE = 16, 4


def overview_of(figure: Figure, runs: Sequence[Sequence[str]], first_page: int, notes: list[Block]) -> Figure:
    """A box for each page, with arrows between them if they are few enough to follow."""
    say = figure.look.say
    pages = {key: page for page, keys in enumerate(runs, first_page) for key in keys}
    onward = [
        sorted({pages[way.target] for key in keys for way in figure.boxes[key].ways if way.target} - {page})
        for page, keys in enumerate(runs, first_page)
    ]
    counts = list(map(len, onward))
    linked = len(runs) <= _MOST_LINKED and sum(counts) <= 2.2 * len(runs) and max(counts) <= _MOST_ARROWS_FROM_ONE
    boxes = {"\0notes": Box(say("Notes"), "step", "", notes, ())} if notes else {}
    if linked:
        boxes["\0pages"] = Box(say("Start"), "start", say("Start"), [], (Way("", [], f"\0page {first_page}"),))
    for page, (name, others) in enumerate(zip(names_of(figure, runs), onward, strict=True), first_page):
        text = [paragraph(Text(name))]
        title = say("Page {page}: start here" if page == first_page and not linked else "Page {page}", page=page)
        if others and not linked:
            text.append(
                paragraph(
                    Text(say("Leads to {pages}", pages=say("p. {page}", page=_some(map(str, others), 6))), ITALIC)
                )
            )
        ways = tuple(Way("", [], f"\0page {other}") for other in others if linked)
        boxes[f"\0page {page}"] = Box(title, "step", title, text, ways)
    return figure._replace(boxes=boxes, classic=True)


def names_of(figure: Figure, runs: Sequence[Sequence[str]]) -> list[str]:
    """What each page holds: its groups, or else its first box and those that other pages most often lead to."""
    pages = {key: page for page, keys in enumerate(runs) for key in keys}
    ways = ((key, way.target) for key, box in figure.boxes.items() for way in box.ways if way.target)
    arrivals = Counter(target for source, target in ways if pages[source] != pages[target])
    names = []
    for keys in runs:
        steps = [key for key in keys if figure.boxes[key].shape != "start"] or keys
        groups = [group for key in steps if (group := figure.boxes[key].group) and not group.startswith(UNTITLED)]
        busiest = sorted(filter(arrivals.get, steps), key=lambda key: -arrivals[key])
        entries = (abridged(figure.boxes[key].name, 48) for key in dict.fromkeys([steps[0], *busiest]))
        names.append(
            _some(dict.fromkeys(groups), 5) if len(groups) > len(steps) / 2 else " · ".join(islice(entries, 3))
        )
    return names


def _some(names: Iterable[str], most: int) -> str:
    every = list(names)
    return ", ".join(every[:most]) + ", …" * (len(every) > most)
