"""The overview of a chart of several pages."""

from collections.abc import Iterable, Sequence

from flowrun.chart.figure import UNTITLED, Box, Figure, Way
from flowrun.program.prose import ITALIC, Block, Text
from flowrun.sheet.copy import paragraph
from flowrun.text import excerpt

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
    for page, (keys, others) in enumerate(zip(runs, onward, strict=True), first_page):
        text = [paragraph(Text(name_of(figure, keys)))]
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


def name_of(figure: Figure, keys: Sequence[str]) -> str:
    """What a page holds: its groups, or else its first and last box."""
    boxes = [figure.boxes[key] for key in keys if figure.boxes[key].shape != "start"] or [figure.boxes[keys[0]]]
    groups = dict.fromkeys(box.group for box in boxes if box.group and not box.group.startswith(UNTITLED))
    if sum(box.group in groups for box in boxes) > len(boxes) / 2:
        return _some(groups, 5)
    return " … ".join(dict.fromkeys(excerpt(box.name, 40) for box in (boxes[0], boxes[-1])))


def _some(names: Iterable[str], most: int) -> str:
    every = list(names)
    return ", ".join(every[:most]) + ", …" * (len(every) > most)
