"""Groups of states that play can enter, and from which it can reach no ending."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from flowrun.analysis.checks.search import Point, Search
from flowrun.analysis.graph import closed_groups, reached
from flowrun.engine.state import Fault, Menu

_Sources = defaultdict[Point, list[tuple[Point, int]]]


class Trap(NamedTuple):
    """Points that only lead to each other, under one `combination` of parameters. Play comes to `entry` first."""

    points: set[Point]
    entry: Point
    combination: int


def traps(search: Search, stops: Collection[str]) -> Iterator[Trap]:
    """`stops` are passages with no way on. A trap once found is a way out: what leads to it is not another."""
    sources: _Sources = defaultdict(list)
    in_passage: defaultdict[str, list[Point]] = defaultdict(list)
    for point in search.points.values():
        in_passage[point.state.passage].append(point)
        for _, guard, target in point.edges:
            sources[target].append((point, guard))
        if _is_way_out(point) or point.state.passage in stops:
            point.ends = search.everyone
    _spread_ends([point for point in search.points.values() if point.ends], sources)
    for point in search.points.values():
        while trapped := point.reach & ~point.ends:
            yield (trap := _trap_from(point, trapped & -trapped))
            settled = [each for name in _passages(trap.points) for each in in_passage[name]]
            for each in settled:
                each.ends = search.everyone
            _spread_ends(settled, sources)


def _trap_from(point: Point, combination: int) -> Trap:
    def successors(each: Point) -> list[Point]:
        return [target for _, guard, target in each.edges if guard & combination]

    onward = reached([point], successors)
    group = min(closed_groups({each: successors(each) for each in onward}), key=_passages)
    return Trap(group, next(each for each in onward if each in group), combination)


def _passages(points: set[Point]) -> list[str]:
    return sorted({point.state.passage for point in points})


def _is_way_out(point: Point) -> bool:
    """A fault or a dead end is a finding of its own, and going back in time always gets out."""
    prompt = point.state.prompt
    if isinstance(prompt, Menu):
        return prompt.ending or any(choice.link.action == "back" for choice in prompt.choices)
    return isinstance(prompt, Fault)


def _spread_ends(changed: list[Point], sources: _Sources) -> None:
    """Pass back, from each point to those before it, the combinations under which an ending can be reached."""
    while changed:
        wave: dict[Point, None] = {}
        for point in changed:
            for source, guard in sources[point]:
                if (ends := source.ends | (point.ends & guard)) != source.ends:
                    source.ends = ends
                    wave[source] = None
        changed = list(wave)
