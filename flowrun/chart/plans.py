"""Placements of a figure on several grids, and what each promises before its arrows are routed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from flowrun.chart.connectors import lettered, restarts, with_jumps
from flowrun.chart.figure import UNTITLED, Figure
from flowrun.chart.frames import Framer
from flowrun.chart.geometry import LEADING, LEAST_TYPE, TYPE, TYPICAL_WIDTH, Point
from flowrun.chart.grid import Grid
from flowrun.chart.placement import Placement, bulk_of, placements
from flowrun.chart.sizing import gutters_guessed, is_short, sized
from flowrun.chart.stacking import STACK_GAP, stacked
from flowrun.progress import checkpoint

# A figure is light, and is expected to look classic, if its average box has fewer points of text,
# and fewer letters in its choices.
_LIGHT, _LIGHT_CUES = 480, 12
# In points of score: for trouble, for a grid of holes, for boxes squeezed flat, and for each better plan of one kind.
_TROUBLE, _HOLES, _SQUEEZE, _LIKENESS = 0.6, 12, 25, 3
_BREADTH, _MOVES_FOR_A_BOX = 50, 320
# A classic figure with a greater share of listed boxes has nothing over blocks.
_MOST_LISTED = 0.4


class Plan(NamedTuple):
    figure: Figure
    framers: dict[str, Framer]
    placement: Placement
    room: int
    type_size: float
    widths: tuple[float, ...]

    @property
    def promise(self) -> float:
        links = max(1, sum(len(box.ways) for box in self.figure.boxes.values()))
        # Words read badly in narrow boxes, and very wide blocks make a list of a chart.
        cells, wide = self.placement.cells.items(), max(0, min(self.widths) - 250) * (not self.figure.classic)
        squeeze = fmean(max(0, 1 - self.widths[cell.column] / self.framers[key].shapely) for key, cell in cells)
        cramp = (_SQUEEZE * squeeze + 0.2 * wide) * (self.type_size >= LEAST_TYPE)
        # Classic arrows are expected to be short and straight, as a typical one is if it costs about 2.
        winding = 5 * (cost := self.placement.cost / links) + 8 * (cost - 2.2) * self.figure.classic
        return _merit(self) - winding - 3 * self.placement.disorder - cramp


def plans_for(figures: Sequence[Figure], rooms: Sequence[Point], effort: float, *, by_size: bool) -> list[Plan]:
    """Each figure is placed in haste on grids of several widths, and then with care on those that promise most."""
    hasty: list[tuple[Grid, list[Plan]]] = []
    for index, whole in enumerate(figures):
        figure = lettered(with_jumps(whole, restarts(whole)))
        framers = {key: Framer(box, figure) for key, box in figure.boxes.items()}
        frames = [framer.at(TYPICAL_WIDTH) for framer in framers.values()]
        bulks = [frame.height / LEADING for frame in frames] if by_size else list(map(bulk_of, figure.boxes.values()))
        area = sum((frame.width + 24) * (frame.height + 24) for frame in frames)
        is_heavy = area * (LEAST_TYPE / TYPE) ** 2 > 0.8 * rooms[0][0] * rooms[0][1]
        if index and (is_heavy or _share_listed(figure) > _MOST_LISTED):
            continue
        ratios = (0.55, 0.72, 0.9, 1.15, 1.5) if effort >= 0.3 else (0.65, 0.85) if effort >= 0.1 else (0.85,)
        for columns in sorted({max(1, round(sqrt(len(framers)) * ratio)) for ratio in ratios}):
            grid = Grid(figure, bulks, columns)
            found = placements(grid, 0.45 if effort >= 0.1 else 3, _breadth(min(effort, 0.15)))
            heights = 3 if effort >= 0.3 else 2 if effort >= 0.1 else 1
            hasty.append((grid, [planned(figure, framers, each, rooms) for each in found[:heights]]))
    plans = [plan for _, some in hasty for plan in some]
    hasty.sort(key=lambda each: -max(map(hope, each[1])))
    for grid, some in hasty[: 3 - by_size] if effort >= 0.3 else ():
        first = max(some, key=hope)
        is_roomy = first.type_size > first.figure.comfortable
        thrifts = (0.1, 0.2 if first.figure.classic else 0.5) if is_roomy else (0.9, 0.4)
        for thrift, short_first in zip(thrifts, (True, False), strict=True):
            found = placements(grid, thrift, _breadth(effort), short_first=short_first)
            plans += (planned(first.figure, first.framers, each, rooms) for each in found)
    return plans


def _breadth(effort: float) -> int:
    return max(4, round(_BREADTH * effort))


def stacked_plans(whole: Figure, rooms: Sequence[Point], effort: float, seed: int) -> list[Plan]:
    """The two numbers of columns that need least height. There can be no bands, so a group titles its first box."""
    firsts = {box.group: key for key, box in reversed(list(whole.boxes.items())) if not box.group.startswith(UNTITLED)}
    titles = {key: group for group, key in firsts.items()}
    boxes = {key: box._replace(group="", title=box.title or titles.get(key, "")) for key, box in whole.boxes.items()}
    figure = lettered(with_jumps(whole._replace(boxes=boxes, classic=False), restarts(whole)))
    framers = {key: Framer(box, figure) for key, box in figure.boxes.items()}
    width, height = (side * TYPE / LEAST_TYPE for side in rooms[0])
    options: list[tuple[float, int, list[float]]] = []
    narrowest = max(100, *(framer.narrowest for framer in framers.values()))
    for columns in range(max(1, int(width / 260)), int(width / 100) + 2):
        if (each := ((width - 12) / columns - 24) // 6 * 6) >= narrowest - 6 or not options:
            heights = [framer.at(each).height for framer in framers.values()]
            options.append(((sum(heights) + STACK_GAP * len(heights)) / columns, columns, heights))
    # Of those that leave room to spare, the fewest columns have the fewest gutters to cross.
    options.sort(key=lambda option: (max(option[0], 0.86 * height), option[1]))
    moves = round(_MOVES_FOR_A_BOX * len(boxes) * effort)
    return [
        planned(
            figure,
            framers,
            stacked(figure, heights, columns, max(least, min(1.1 * least, 0.92 * height)), moves, seed),
            rooms[:1],
        )
        for least, columns, heights in options[:2]
    ]


def hope(plan: Plan) -> float:
    """A guess at its score. Routing usually gains a little type."""
    placement, type_size = plan.placement, min(plan.figure.largest, 1.05 * plan.type_size)
    holes = 1 - sum(cell.rows for cell in placement.cells.values()) / (placement.rows * placement.columns)
    flaws = _TROUBLE * placement.trouble + _HOLES * holes * (not plan.figure.classic)
    return plan._replace(type_size=type_size).promise - flaws


def by_hope(plans: Iterable[Plan]) -> list[Plan]:
    """Without repeats. A plan comes later for each better one with the same look and columns, which it may be like."""
    different = {(plan.figure.classic, *plan.placement.cells.values()): plan for plan in plans}
    likenesses, ranks = Counter[tuple[bool, int]](), dict[int, float]()
    for plan in sorted(different.values(), key=hope, reverse=True):
        kind = plan.figure.classic, plan.placement.columns
        ranks[id(plan)] = _LIKENESS * likenesses[kind] - hope(plan)
        likenesses[kind] += 1
    return sorted(different.values(), key=lambda plan: ranks[id(plan)])


def planned(figure: Figure, framers: dict[str, Framer], placement: Placement, rooms: Sequence[Point]) -> Plan:
    checkpoint()
    gutters = gutters_guessed(placement, framers)
    sizes = [sized(placement, framers, gutters, room, figure.largest, finely=False) for room in rooms]
    plans = (Plan(figure, framers, placement, at, each.scale * TYPE, each.widths) for at, each in enumerate(sizes))
    return max(plans, key=lambda plan: plan.promise)


def _merit(plan: Plan) -> float:
    """Legible type comes first, then comfortable type, then the look that suits the flow."""
    type_size, classic, comfortable = plan.type_size, plan.figure.classic, plan.figure.comfortable
    merit = (1.4 if classic else 0.7) * (type_size - LEAST_TYPE) + 3.5 * min(type_size, comfortable)
    merit += 40 * min(type_size, LEAST_TYPE) + 30 * (type_size >= LEAST_TYPE) - 2.5 * plan.room
    merit += 11 * (type_size >= comfortable and is_short(plan.framers))
    if _is_light(plan.figure, plan.framers.values()):
        merit += (18 if type_size >= comfortable else 10) * (1 - _share_listed(plan.figure) / _MOST_LISTED)
    return merit


def is_light(figure: Figure) -> bool:
    return _is_light(figure, (Framer(box, figure) for box in figure.boxes.values()))


def _is_light(figure: Figure, framers: Iterable[Framer]) -> bool:
    length = sum(framer.length for framer in framers)
    ways = (way for box in figure.boxes.values() if not box.self_evident for way in box.ways if not way.evident)
    is_spare = max(length / _LIGHT, sum(len(way.cue) for way in ways) / _LIGHT_CUES) < len(figure.boxes)
    return figure.classic and is_spare and _share_listed(figure) < _MOST_LISTED


def _share_listed(figure: Figure) -> float:
    return sum(box.listed for box in figure.boxes.values()) / len(figure.boxes)
