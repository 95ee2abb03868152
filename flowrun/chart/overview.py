"""The overview of a chart of several pages."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, pairwise

from flowrun.chart.figure import UNTITLED, Box, Figure, Way
from flowrun.program.prose import ITALIC, Block, Text
from flowrun.sheet.copy import paragraph
from flowrun.text import abridged

_MOST_LINKED, _MOST_ARROWS_FROM_ONE = 16, 4


def overview_of(figure: Figure, runs: Sequence[Sequence[str]], first_page: int, notes: list[Block]) -> Figure:
    """A box for each page. Its links are arrows, or else those that lead on are, if they are few enough to follow."""
    say = figure.look.say
    pages = {key: page for page, keys in enumerate(runs, first_page) for key in keys}
    links = {
        page: sorted({pages[way.target] for key in keys for way in figure.boxes[key].ways if way.target} - {page})
        for page, keys in enumerate(runs, first_page)
    }
    onward = {page: [other for other in others if other > page] for page, others in links.items()}
    drawn = next(filter(_are_few, (links, onward)), {})
    boxes = {"\0notes": Box(say("Notes"), "step", "", notes, ())} if notes else {}
    if drawn:
        boxes["\0pages"] = Box(say("Start"), "start", say("Start"), [], (Way("", [], f"\0page {first_page}"),))
    for page, name in enumerate(names_of(figure, runs), first_page):
        title = say("Page {page}: start here" if page == first_page and not drawn else "Page {page}", page=page)
        text = [paragraph(Text(name))]
        if links[page] != drawn.get(page, []):
            others = say("p. {page}", page=_some(map(str, links[page]), 6))
            text.append(paragraph(Text(say("Leads to {pages}", pages=others), ITALIC)))
        ways = tuple(Way("", [], f"\0page {other}") for other in drawn.get(page, ()))
        boxes[f"\0page {page}"] = Box(title, "step", title, text, ways)
    return figure._replace(boxes=boxes, classic=True)


def _are_few(links: Mapping[int, list[int]]) -> bool:
    counts = list(map(len, links.values()))
    return len(links) <= _MOST_LINKED and sum(counts) <= 1.5 * len(links) and max(counts) <= _MOST_ARROWS_FROM_ONE


def names_of(figure: Figure, runs: Sequence[Sequence[str]]) -> list[str]:
    """What each page holds: its groups, or else its first box and those that other pages most often lead to."""
    pages = {key: page for page, keys in enumerate(runs) for key in keys}
    ways = ((key, way.target) for key, box in figure.boxes.items() for way in box.ways if way.target)
    arrivals = Counter(target for source, target in ways if pages[source] != pages[target])
    names: list[str] = []
    for keys in runs:
        steps = [key for key in keys if figure.boxes[key].shape != "start"] or keys
        groups = [group for key in steps if (group := figure.boxes[key].group) and not group.startswith(UNTITLED)]
        busiest = sorted(filter(arrivals.get, steps), key=lambda key: -arrivals[key])
        entries = (abridged(figure.boxes[key].name, 48) for key in dict.fromkeys([steps[0], *busiest]))
        names.append(
            _some(dict.fromkeys(groups), 5) if len(groups) > len(steps) / 2 else "\xa0· ".join(islice(entries, 3))
        )
    return [
        figure.look.say("{name}, continued", name=name) if name == before else name
        for before, name in pairwise(["", *names])
    ]


def _some(names: Iterable[str], most: int) -> str:
    every = list(names)
    return ", ".join(every[:most]) + ", …" * (len(every) > most)
