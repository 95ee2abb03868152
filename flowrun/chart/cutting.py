"""Cutting a figure that is too large for one page into parts that are each a flowchart."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from flowrun.chart.connectors import worded
from flowrun.chart.figure import Box, Figure, Way
from flowrun.chart.frames import Framer
from flowrun.chart.geometry import LEADING, TYPICAL_WIDTH, Point
from flowrun.program.prose import Block, Text
from flowrun.sheet.copy import paragraph

_GUTTER = 22
_MOST_ON_A_PAGE = 40
_SPLIT_GROUP = 4


def area_of(box: Box, classic: bool) -> float:
    """With its share of the gutters."""
    frame = Framer(box, classic).at(TYPICAL_WIDTH)
    return (max(frame.width, 0.7 * TYPICAL_WIDTH) + _GUTTER) * (frame.height + _GUTTER + LEADING * len(box.ways) / 2)


def in_groups(figure: Figure) -> list[str]:
    """The reading order, with each group gathered where it is first met, and each ending after what leads to it."""
    runs: dict[tuple[str, str], list[str]] = {}
    homes: dict[str | None, tuple[str, str]] = {}
    for key, box in figure.boxes.items():
        home = (box.group, "" if box.group else key)
        home = home if box.group or box.ways or box.starts else homes.get(key, home)
        runs.setdefault(home, []).append(key)
        for way in box.ways:
            homes.setdefault(way.target, home)
    return [key for run in runs.values() for key in run]


def cut(figure: Figure, keys: Sequence[str], areas: Mapping[str, float], most: float) -> Iterator[list[str]]:
    """Runs of boxes of at most that area. Each ends between groups if it can, and where the fewest arrows pass."""
    boxes, position = figure.boxes, {key: index for index, key in enumerate(keys)}
    change = Counter[int]()
    for key in keys:
        for way in boxes[key].ways:
            if way.target in position and abs(position[way.target] - position[key]) <= _MOST_ON_A_PAGE:
                low, high = sorted((position[key], position[way.target]))
                change.update({low + 1: 1, high + 1: -1})
    passing, totals = (
        list(accumulate(change[at] for at in range(len(keys) + 1))),
        [0, *accumulate(map(areas.__getitem__, keys))],
    )
    first = 0
    while first < len(keys):
        last = first + 1
        while (
            last < len(keys)
            and last - first < _MOST_ON_A_PAGE
            and totals[last + 1] - totals[first] <= most
            and boxes[keys[last]].starts != "page"
        ):
            last += 1
        if last < len(keys) and boxes[keys[last]].starts != "page":
            # The last two pages share what is left.
            aim = first + (len(keys) - first + 1) // 2 if totals[-1] - totals[first] < 1.6 * most else last
            last = min(
                range(first + (last - first + 1) // 2, last + 1),
                key=lambda at, aim=aim, size=last - first: (
                    passing[at]  # type: ignore[misc]
                    + 8 * abs(at - aim) / size
                    + _SPLIT_GROUP * ("" != boxes[keys[at]].group == boxes[keys[at - 1]].group)
                ),
            )
        yield list(keys[first:last])
        first = last


def numbered(figure: Figure, keys: Sequence[str]) -> dict[str, Box]:
    return {key: figure.boxes[key]._replace(mark=str(number)) for number, key in enumerate(keys, 1)}


def part_of(
    figure: Figure, keys: Sequence[str], marked: Mapping[str, Box], entered: set[str], pages: Mapping[str, int]
) -> Figure:
    """Ways that leave the part become connectors. Only the boxes that are `entered` from elsewhere show their marks."""
    inside, boxes = set(keys), {}
    for key in keys:
        box = marked[key] if key in entered else figure.boxes[key]
        away = {way.target: pages[way.target] for way in box.ways if way.target and way.target not in inside}
        ways = tuple(way._replace(jumps=True) if way.target in away else way for way in box.ways)
        boxes[key] = worded(box._replace(ways=ways, listed=box.listed or bool(away)), marked, away)
    return figure._replace(boxes=boxes)


def within_size(figure: Figure, room: Point) -> Figure:
    """A box that no page could hold goes on in further boxes."""
    width, height = min(room[0] - 60, 420), room[1] - 110
    boxes: dict[str, Box] = {}
    for key, box in figure.boxes.items():
        pending, count = [box], 0
        while pending:
            box = pending.pop()
            small = (
                sum(len(block.text) for block in box.text)
                + sum(60 + len(way.cue) + sum(len(block.text) for block in way.text) for way in box.ways)
                < height * width / 400
            )
            if (
                not small
                and Framer(box, figure.classic).at(width).height + LEADING * len(box.ways) > height
                and (halves := _halves(box))
            ):
                pending += halves[::-1]
                continue
            onward = (Way("More choices" * box.listed, [], f"{key}\0{count + 1}"),) if pending else ()
            boxes[f"{key}\0{count}" if count else key] = box._replace(
                ways=box.ways + onward, starts=None if count else box.starts
            )
            count += 1
    return figure._replace(boxes=boxes)


def _halves(box: Box) -> list[Box]:
    later = box._replace(title="", name=f"{box.name}, continued".replace(", continued, continued", ", continued"))
    if len(box.ways) > 1 and sum(len(block.text) for block in box.text) < 40 * len(box.ways) + sum(
        len(b.text) for way in box.ways for b in way.text
    ):
        middle = len(box.ways) // 2
        more = [paragraph(Text("More choices:"))]
        return [
            box._replace(ways=box.ways[:middle], listed=True),
            later._replace(text=more, ways=box.ways[middle:], listed=True),
        ]
    halves = _halved(box.text)
    return halves and [
        box._replace(text=halves[0], ways=(), listed=False, shape="step"),
        later._replace(text=halves[1]),
    ]  # type: ignore[return-value]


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
