"""Groups of states that play can enter, and from which it can reach no ending."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from flowrun.analysis.explorer.points import Marks, Point, Region
from flowrun.analysis.explorer.search import BOUNCED, Search
from flowrun.engine.state import Fault, Menu, State


def traps(search: Search, exits: Collection[str]) -> Iterator[Region]:
    """States that only lead to each other. The passages that are `exits` count as ways out.

    So does a trap once it is found: what leads to it is not another.
    """
    stepper, nothing = search.stepper, search.stepper.nothing
    in_passage: defaultdict[str, list[Point]] = defaultdict(list)
    ways_out, free = Region(), Region()
    for point in search.points.values():
        in_passage[point.state.passage].append(point)
        if _is_way_out(point.state) or point.state.passage in exits:
            ways_out.add(point, point.reach)
            continue
        for move in point.moves:
            if move.ends:
                ways_out.add(point, stepper.preimage(move, move.target.reach))
    search.spread(free, ways_out, backward=True)
    for point in search.points.values():
        while (trapped := free.outside(point, point.reach)) != nothing:
            yield (trap := _trap_from(search, point, trapped))
            names = {each.state.passage for each in trap}
            search.spread(
                free, Region({each: each.reach for name in names for each in in_passage[name]}), backward=True
            )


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
