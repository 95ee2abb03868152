"""Groups of states that play can enter, and from which it can reach no ending."""

from collections import Counter
from collections.abc import Collection, Iterator

from flowrun.analysis.explorer.points import Marks, Point, Region
from flowrun.analysis.explorer.search import BOUNCED, Search
from flowrun.analysis.graph import reversed_edges
from flowrun.engine.state import Fault, Menu, State


def traps(search: Search, exits: Collection[str]) -> Iterator[Region]:
    """States that only lead to each other. The passages that are `exits` count as ways out.

    So does a trap once it is found: what leads to it is not another.
    """
    stepper, nothing = search.stepper, search.stepper.nothing
    free, ways_out = Region({point: point.reach for point in _wholly_free(search, exits)}), Region()
    if not (unsure := [point for point in search.points.values() if point not in free]):
        return
    for move in (move for point in unsure for move in point.moves if move.ends or move.target in free):
        ways_out.add(move.source, stepper.preimage(move, move.target.reach))
    search.spread(free, ways_out, backward=True)
    in_passage = reversed_edges((point, [point.state.passage]) for point in search.points.values())
    for point in unsure:
        while (trapped := free.outside(point, point.reach)) != nothing:
            yield (trap := _trap_from(search, point, trapped))
            names = {each.state.passage for each in trap}
            search.spread(
                free, Region({each: each.reach for name in names for each in in_passage[name]}), backward=True
            )


def _wholly_free(search: Search, exits: Collection[str]) -> list[Point]:
    """The points with an answer that leads out whatever their packed values are. Most have one, and need no diagram."""
    points = search.points.values()
    free = dict.fromkeys(point for point in points if _is_way_out(point.state) or point.state.passage in exits)
    doubts = Counter(move[:2] for point in points for move in point.moves if not move.ends)
    free |= {point: None for point in points for move in point.moves if move.ends and not doubts[move[:2]]}
    queue = list(free)
    for point in queue:
        for move in search.sources[point]:
            if move.source not in free and not move.ends:
                doubts[move[:2]] -= 1
                if not doubts[move[:2]]:
                    free[move.source] = None
                    queue.append(move.source)
    return queue


def _trap_from(search: Search, point: Point, marks: Marks) -> Region:
    """Move to the furthest state that cannot come back, until there is none."""
    while True:
        start, onward, returning = Region({point: search.stepper.one_of(point, marks)}), Region(), Region()
        furthest = search.spread(onward, start, backward=False)
        search.spread(returning, start, backward=True, within=onward)
        lost = ((each, returning.outside(each, held)) for each, held in [*furthest.items(), *reversed(onward.items())])
        if not (found := next((each for each in lost if each[1] != search.stepper.nothing), None)):
            return onward
        point, marks = found


def _is_way_out(state: State) -> bool:
    """A fault or a dead end is a finding of its own. Going back gets out, unless it only sends play forward again."""
    if isinstance(prompt := state.prompt, Menu):
        goes_back = any(choice.link.action == "back" for choice in prompt.choices)
        return prompt.ending or (goes_back and not state.values.get(BOUNCED))
    return isinstance(prompt, Fault)
