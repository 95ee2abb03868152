"""Where to cut a figure that is too large for one page: so that few arrows are broken, and no page is nearly empty."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from heapq import heapify, heappop, heappush
from itertools import accumulate

from flowrun.chart.figure import Box, Figure
from flowrun.chart.frames import Framer
from flowrun.chart.geometry import LEADING, TYPICAL_WIDTH

# The share of a page that a part aims to fill.
FULL = 0.92
_GUTTER, _MOST_ON_A_PAGE, _PAGES_AHEAD, _SHORT = 22, 40, 3, 4
# However few its words, a classic box takes a whole cell of the grid.
_LEAST_CELL = 20_000
# What a part costs: for each box that it leads to or is entered at, and if it is empty, twice full, or splits a group,
# which is needless where a page could hold that whole.
_EXIT, _ENTRY, _EMPTY, _CRAMMED, _SPLIT, _NEEDLESS_SPLIT = 1, 2, 10, 40, 20, 100


def area_of(box: Box, figure: Figure) -> float:
    """With its share of the gutters."""
    frame = Framer(box, figure).at(TYPICAL_WIDTH)
    return (max(frame.width, 0.7 * TYPICAL_WIDTH) + _GUTTER) * (frame.height + _GUTTER + LEADING * len(box.ways) / 2)


class Cuts:
    """The boxes stand in one line, as `keys`. A part is a run of them, and its load is its share of a page."""

    def __init__(self, figure: Figure, page: float, areas: Mapping[str, float]) -> None:
        """`areas` are those that are already known."""
        self.keys = _in_groups(figure)
        self._boxes = [figure.boxes[key] for key in self.keys]
        measured = (areas.get(key) or area_of(figure.boxes[key], figure) for key in self.keys)
        self._totals = [0, *accumulate(max(area, _LEAST_CELL * figure.classic) / page for area in measured)]
        self._group_loads = defaultdict[str, float](float)
        for index, box in enumerate(self._boxes):
            self._group_loads[box.group] += self.load(range(index, index + 1))
        position = {key: index for index, key in enumerate(self.keys)}
        self._targets = [{position[way.target] for way in box.ways if way.target} for box in self._boxes]
        sources = [[index] for index in range(len(self.keys))]
        for source, targets in enumerate(self._targets):
            for target in targets:
                sources[target].append(source)
        self._spans = [(min(each), max(each)) for each in sources]

    def load(self, run: range) -> float:
        return self._totals[run.stop] - self._totals[run.start]

    def is_entered(self, index: int, run: range) -> bool:
        """Whether a box outside the run leads to that one."""
        return not all(source in run for source in self._spans[index])

    def run_from(self, first: int, most: float) -> range:
        """The first of the cheapest series of runs that covers the next few pages, with no load above `most`."""
        ahead = bisect(self._totals, self._totals[first] + _PAGES_AHEAD * most)
        cheapest: dict[int, tuple[float, int]] = {}
        for start in reversed(range(first, min(ahead, first + _PAGES_AHEAD * _MOST_ON_A_PAGE, len(self.keys)))):
            cheapest[start] = min((cost + cheapest.get(end, (0,))[0], end) for end, cost in self._ends(start, most))
        return range(first, cheapest[first][1])

    def _ends(self, start: int, most: float) -> Iterator[tuple[int, float]]:
        """Each place where a run could end, and what the run would cost."""
        boxes, exits, entries, last_sources = self._boxes, set[int](), 0, Counter[int]()
        for index in range(start, min(start + _MOST_ON_A_PAGE, len(boxes))):
            load = self._totals[index + 1] - self._totals[start]
            if index > start and (load > most or boxes[index].starts == "page"):
                return
            exits |= {target for target in self._targets[index] if not start <= target <= index}
            exits.discard(index)
            earliest, latest = self._spans[index]
            last_sources[latest] += earliest >= start
            entries += 1 - last_sources[index]
            excess = load / min(most, FULL) - 1
            group = boxes[index].group
            splits = any(after.group == group != "" for after in boxes[index + 1 : index + 2])
            splitting = splits and (_NEEDLESS_SPLIT if self._group_loads[group] <= most else _SPLIT)
            unevenness = (_CRAMMED if excess > 0 else _EMPTY) * excess**2
            yield index + 1, _EXIT * len(exits) + _ENTRY * entries + unevenness + splitting


def _in_groups(figure: Figure) -> list[str]:
    """With each group gathered where it is first met, and each ending after what leads to it."""
    boxes = figure.boxes
    groups: dict[tuple[str, str], list[str]] = {}
    endings: dict[str, list[str]] = {key: [] for key in boxes}
    first_sources = {way.target: key for key, box in reversed(list(boxes.items())) for way in box.ways}
    for key in _by_regions(boxes):
        box = boxes[key]
        source = first_sources.get(key)
        if source and not (box.ways or box.starts) and box.group in ("", boxes[source].group):
            endings[source].append(key)
        else:
            groups.setdefault((box.group, "" if box.group else key), []).append(key)
    return [each for keys in groups.values() for key in keys for each in (key, *endings[key])]


def _by_regions(boxes: Mapping[str, Box]) -> Iterator[str]:
    """The reading order, but each box is followed by all that can be reached only through it: its dominator tree."""
    keys = list(boxes)
    position = {key: index for index, key in enumerate(keys)}
    sources: list[list[int]] = [[] for _ in keys]
    gates, regions = list[int](), defaultdict[int, list[int]](list)
    for index, box in enumerate(boxes.values()):
        # The latest of the sources gives way to its own gate, until all have met. The heap holds negatives.
        heapify(latest := sources[index].copy() if sources[index] and box.starts != "page" else [1])
        while len(latest) > 1:
            if (source := heappop(latest)) != latest[0]:
                heappush(latest, -gates[-source])
        gates.append(-latest[0])
        regions[gates[index]].append(index)
        for target in {position[way.target] for way in box.ways if way.target}:
            sources[target].append(-index)
    sizes = Counter[int]()
    for index in reversed(range(len(keys))):
        sizes[gates[index]] += 1 + sizes[index]
    pending = regions[-1][::-1]
    while pending:
        yield keys[index := pending.pop()]
        # A short branch comes before a long one, which could put a page between it and its box.
        pending += sorted(regions[index], key=lambda each: sizes[each] > _SHORT or len(sources[each]) > 1)[::-1]
