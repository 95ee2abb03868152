"""Cutting a figure that is too large for one page into parts that are each a flowchart."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from flowrun.chart.connectors import connector_to
from flowrun.chart.figure import Box, Figure
from flowrun.chart.frames import Framer
from flowrun.chart.geometry import LEADING, LEAST_TYPE, TYPE, TYPICAL_WIDTH, Point
from flowrun.chart.layout import Layout, laid_out
from flowrun.chart.lettering import words_of
from flowrun.chart.splitting import within_size
from flowrun.program.prose import BOLD
from flowrun.progress import Progress

_GUTTER, _MOST_ON_A_PAGE = 22, 40
# The share of a page that a part first aims to fill.
_FULL = 0.85
# What a cut costs, in arrows, if it is half a page early, and if it splits a group.
_EARLY, _SPLIT_GROUP = 4, 15
_HASTE = 0.02


class Part(NamedTuple):
    keys: list[str]
    layout: Layout


class Sketches:
    """Parts that are laid out in haste. One that is just as it was among the `earlier` is not laid out again."""

    def __init__(self, earlier: "Sketches | None" = None) -> None:
        self._made: dict[str, Layout] = {}
        self._known: dict[str, Layout] = earlier._made if earlier else {}

    def of(self, figure: Figure, room: Point) -> Layout:
        key = repr((figure.boxes, figure.classic, room))
        self._made[key] = self._known.get(key) or laid_out([figure], [room], _HASTE)
        return self._made[key]


def area_of(box: Box, figure: Figure) -> float:
    """With its share of the gutters."""
    frame = Framer(box, figure).at(TYPICAL_WIDTH)
    return (max(frame.width, 0.7 * TYPICAL_WIDTH) + _GUTTER) * (frame.height + _GUTTER + LEADING * len(box.ways) / 2)


class Cutter:
    def __init__(self, figure: Figure, room: Point, areas: Mapping[str, float] = {}) -> None:
        """`areas` are those that are already known."""
        self._room, at_least_type = room, (room[0] * TYPE / LEAST_TYPE, room[1] * TYPE / LEAST_TYPE)
        self.figure = within_size(figure, at_least_type)
        boxes = self.figure.boxes
        self._keys = keys = _in_groups(self.figure)
        self._position = position = {key: index for index, key in enumerate(keys)}
        areas = areas if len(boxes) == len(figure.boxes) else {}
        self._totals = [0, *accumulate(areas.get(key) or area_of(boxes[key], figure) for key in keys)]
        self._page = at_least_type[0] * at_least_type[1]
        self._sources: defaultdict[str, set[int]] = defaultdict(set)
        change = Counter[int]()
        for key in keys:
            for way in boxes[key].ways:
                if way.target:
                    # One that the author made a connector comes from nowhere on any page.
                    self._sources[way.target].add(-1 if way.jumps else position[key])
                    low, high = sorted((position[key], position[way.target]))
                    change.update({low + 1: 1, high + 1: -1} if low < high <= low + _MOST_ON_A_PAGE else {})
        self._passing = list(accumulate(change[at] for at in range(len(keys) + 1)))

    def parts(self, progress: Progress | None = None, sketches: Sketches | None = None) -> list[Part]:
        """Each is laid out as it is cut, which shows how much the next can hold. The more pages, the less care."""
        totals, parts, first, most = self._totals, list[Part](), 0, _FULL * self._page
        guess = totals[-1] / most
        effort = 0.5 if guess <= 3 else 0.2 if guess <= 12 else _HASTE
        while first < len(self._keys):
            if progress:
                progress(f"page {len(parts) + 1:,}: {first:,} of {len(self._keys):,} boxes placed")
            last = self._end(first, most)
            figure, area = self._figure(first, last), totals[last] - totals[first]
            layout = sketches.of(figure, self._room) if sketches else laid_out([figure], [self._room], effort)
            if layout.fits or last == first + 1:
                parts.append(Part(self._keys[first:last], layout))
                first, most = last, min(_FULL * self._page, most * (1.06 if layout.type_size > 10 else 1))
            else:
                most = area * min(0.9, (layout.type_size / LEAST_TYPE) ** 2)
        return parts

    def paged(self, parts: list[Part], first_page: int) -> list[Layout]:
        """With the true pages in their connectors, which were measured with room for any."""
        pages = {key: page for page, part in enumerate(parts, first_page) for key in part.keys}

        def renumbered(layout: Layout) -> Layout:
            frames = dict(layout.drawing.frames)
            for key, box in layout.drawing.figure.boxes.items():
                rows = list(frames[key].rows)
                for index, way in enumerate(box.ways):
                    if way.target and pages[way.target] != pages[key]:
                        *others, tag = rows[index].tags
                        connector = self._connector(way.target, pages[way.target])
                        words = words_of(connector, BOLD, self.figure.look).set(tag.words.width)
                        rows[index] = rows[index]._replace(tags=[*others, tag._replace(words=words)])
                frames[key] = frames[key]._replace(rows=rows)
            return layout._replace(drawing=layout.drawing._replace(frames=frames))

        return [renumbered(part.layout) for part in parts]

    def _end(self, first: int, most: float) -> int:
        """Of a run of at most that area: between groups if it can be, and where the fewest arrows pass."""
        keys, boxes, totals, last = self._keys, self.figure.boxes, self._totals, first + 1
        while last < len(keys) and boxes[keys[last]].starts != "page":
            if last - first == _MOST_ON_A_PAGE or totals[last + 1] - totals[first] > most:
                # The last two pages share what is left.
                aim = (first + len(keys) + 1) // 2 if totals[-1] - totals[first] < 1.6 * most else last
                return min(range(first + 1 + (last - first) // 3, last + 1), key=partial(self._cost, aim, last - first))
            last += 1
        return last

    def _cost(self, aim: int, size: int, at: int) -> float:
        before, after = (self.figure.boxes[key] for key in self._keys[at - 1 : at + 1])
        return (
            self._passing[at] + 2 * _EARLY * abs(at - aim) / size + _SPLIT_GROUP * ("" != before.group == after.group)
        )

    def _figure(self, first: int, last: int) -> Figure:
        """Ways that leave the run become connectors. A box that connectors lead to shows its number."""
        boxes, inside, any_page = {}, range(first, last), 10 ** len(str(len(self._keys) // 2 + 4)) - 1
        for key in self._keys[first:last]:
            box, ways = self.figure.boxes[key], []
            for way in box.ways:
                away = way.target is not None and self._position[way.target] not in inside
                words = self._connector(way.target, any_page * away) if way.target and (away or way.jumps) else ""
                ways.append(way._replace(jumps=bool(words), connector=words))
            entered = any(source not in inside for source in self._sources[key])
            listed = box.listed or any(way.jumps for way in ways)
            boxes[key] = box._replace(ways=tuple(ways), listed=listed, mark=str(self._position[key] + 1) * entered)
        return self.figure._replace(boxes=boxes)

    def _connector(self, key: str, page: int) -> str:
        return connector_to(
            self.figure.boxes[key]._replace(mark=str(self._position[key] + 1)), self.figure.look.say, page
        )


def _in_groups(figure: Figure) -> list[str]:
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
