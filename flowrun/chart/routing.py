"""A way for every arrow.

Arrows to one box may join. No others share a stretch or a corner, and they cross only straight over each other.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from itertools import count, pairwise
from random import Random
from typing import NamedTuple

from flowrun.chart.figure import Arrow
from flowrun.chart.geometry import ACROSS, ALONG
from flowrun.chart.wave import BEND, Detours, Port, Wave, union
from flowrun.progress import checkpoint

_NECK = 14
# In steps: a corner as drawn, and a junction where one is not wanted. A shared step counts as one in `_SHARED`.
_CORNER, _INTRUSION, _SHARED = 9, 20, 3


class Route(NamedTuple):
    """`masks` are the spots that it covers on each axis. `junction` is where it joins another, if it does.

    `beyond` are the spots straight ahead of its corners. An arrow that joined from there would seem to run on.
    `neck` is the last of its final stretch after a bend, where a crossing would blur into its head.
    """

    start: Port
    end: Port
    spots: list[int]
    masks: tuple[int, int]
    bends: int
    junction: int
    beyond: tuple[int, int]
    neck: int

    @property
    def mask(self) -> int:
        return self.masks[ACROSS] | self.masks[ALONG]

    @property
    def bends_alone(self) -> int:
        """Up to its junction, and at it."""
        turns = self.masks[ACROSS] & self.masks[ALONG]
        return sum(turns >> spot & 1 for spot in self.spots[: self.spots.index(self.junction) + 1])

    @property
    def price(self) -> int:
        return len(self.spots) + BEND * self.bends


class Lattice(NamedTuple):
    """`free` are the spots that arrows may use on each axis. The `opening` is the start's only arrow."""

    stride: int
    free: tuple[int, int]
    exits: Mapping[Arrow, Sequence[Port]]
    entries: Mapping[str, Sequence[Port]]
    opening: Arrow | None


class Router:
    def __init__(self, lattice: Lattice, detours: Detours) -> None:
        self.lattice, self.routes, self._detours = lattice, dict[Arrow, Route](), detours
        # A box's best entry, and an arrow's only exit, are kept clear for it.
        self._kept = {target: [0, 0] for target in lattice.entries}
        for arrow, exits in lattice.exits.items():
            for port in (lattice.entries[arrow.target][0], *exits[: len(exits) == 1]):
                self._kept[arrow.target][port.axis] |= 1 << port.spot
        self._all_kept = [union(kept[axis] for kept in self._kept.values()) for axis in (ACROSS, ALONG)]

    def route_all(self) -> list[Arrow]:
        """Short arrows first. One that finds no way goes first in the next attempt. Returns any left over."""
        order = sorted(self.lattice.exits, key=self._distance)
        for _ in range(3):
            self.routes = {}
            stuck = [arrow for arrow in order if not self._route(arrow)]
            if not stuck:
                break
            order.sort(key=lambda arrow: arrow not in stuck)
        return stuck

    def improve(self, budget: int) -> None:
        """Take up arrows that cross or wind, with those in their way or some of their fellows, and lay them again.

        `budget` is how many arrows may be laid in all. At first a slightly worse result is kept too, since it may
        open the way to a better one.
        """
        random, cost, ideals = Random(0), self.cost(), self._ideals()
        least, best, left = cost, self.routes, budget
        for turn in count():
            crossed = self._crossed()
            waste = {
                arrow: max(0, route.price - ideals[arrow].price - BEND)
                + self._detours.crossing * bool(route.mask & crossed) // 2
                for arrow, route in self.routes.items()
            }
            if left <= 0 or turn >= 12 * sum(map(bool, waste.values())):
                break
            [worst] = random.choices(list(waste), list(waste.values()))
            course = ideals[worst].mask if turn % 3 else self.routes[worst].mask & crossed
            lifted = self._lifted(worst, course, random, by_nets=turn % 3 == 1)
            cost = self._relaid(lifted, cost, self._detours.crossing * left // (2 * budget))
            left -= len(lifted)
            if cost < least:
                least, best = cost, self.routes
        self.routes = best

    def _lifted(self, worst: Arrow, course: int, random: Random, *, by_nets: bool) -> list[Arrow]:
        """An arrow and some that lie on a course, in the order to lay them. A net is all the arrows to one box."""
        met = [arrow for arrow, route in self.routes.items() if route.mask & course and arrow.target != worst.target]
        met = random.sample(met, min(len(met), 2 if by_nets else 4))
        targets = list(dict.fromkeys(arrow.target for arrow in (worst, *met)))
        if by_nets:
            nets = (arrow for arrow in self.routes if arrow.target in targets)
            return sorted(
                nets, key=lambda arrow: (targets.index(arrow.target), -self._distance(arrow) * random.random())
            )
        fellows = [arrow for arrow in self.routes if arrow.source == worst.source or arrow.target in targets]
        others = met + random.sample(fellows, min(len(fellows), random.randrange(5)))
        random.shuffle(others)
        others.insert(random.randrange(len(others) + 1) * random.randrange(2), worst)
        return list(dict.fromkeys(others))

    def _ideals(self) -> dict[Arrow, Route]:
        """The way that each arrow would go if it were the only one."""
        routes, ideals = self.routes, dict[Arrow, Route]()
        for arrow in routes:
            self.routes = {}
            self._route(arrow)
            ideals |= self.routes
        self.routes = routes
        return ideals

    def straighten(self) -> None:
        """An arrow may have gone round one that has since moved, or lost its best exit to a longer one."""
        cost = self.cost()
        for target in dict.fromkeys(arrow.target for arrow, route in self.routes.items() if route.bends > 1):
            net = sorted((arrow for arrow in self.routes if arrow.target == target), key=self._distance)
            cost = self._relaid(net, cost)
            if net[1:]:
                cost = self._relaid(net[::-1], cost)
        for source in dict.fromkeys(arrow.source for arrow, route in self.routes.items() if route.start.toll > BEND):
            cost = self._relaid(
                sorted((each for each in self.routes if each.source == source), key=self._distance), cost
            )
        self._remove_jogs(cost)

    def _remove_jogs(self, cost: int) -> None:
        """An arrow steps aside to leave room for others, but by now they all have their ways."""
        snug = copy(self)
        snug._detours = self._detours._replace(beside=1)
        for arrow, route in self.routes.items():
            turns = route.masks[ACROSS] & route.masks[ALONG]
            if turns & turns << 1:
                cost = snug._relaid([arrow], cost)
        self.routes = snug.routes

    def crossings(self) -> int:
        return self._crossed().bit_count()

    def knots(self) -> int:
        """The crossings at necks, where the detours mind those."""
        return (self._crossed() & self._necks()).bit_count() if self._detours.neck else 0

    def dearest(self) -> list[Arrow]:
        crossed, toll = self._crossed(), self._detours.crossing
        costs = {arrow: route.price + toll * (crossed & route.mask).bit_count() for arrow, route in self.routes.items()}
        return sorted(costs, key=costs.__getitem__, reverse=True)

    def without(self, arrows: Collection[Arrow]) -> "Router":
        other = copy(self)
        other.routes = {arrow: route for arrow, route in self.routes.items() if arrow not in arrows}
        return other

    def length(self) -> int:
        return union(route.mask for route in self.routes.values()).bit_count()

    def cost(self) -> int:
        routes = self.routes.values()
        tolls = sum(port.toll for port in {port for route in routes for port in (route.start, route.end)})
        corners = union(route.masks[0] & route.masks[1] for route in routes).bit_count()
        # A line is drawn once, but each arrow that shares it is followed all the way.
        followed = sum(route.price for route in routes) // _SHARED
        crossings = self._detours.crossing * self.crossings() + self._detours.neck * self.knots()
        heads = [route.end for arrow, route in self.routes.items() if self._is_private(arrow)]
        intrusions = sum(route.end in heads for route in routes) - len(heads)
        return self.length() + followed + tolls + _CORNER * corners + crossings + _INTRUSION * intrusions

    def _is_private(self, arrow: Arrow) -> bool:
        """A junction would crowd an arrow that runs straight across a gutter, and obscure the one from the start."""
        return arrow == self.lattice.opening or (arrow in self.routes and not self.routes[arrow].masks[ALONG])

    def _necks(self) -> int:
        return union(route.neck for route in self.routes.values())

    def _relaid(self, arrows: list[Arrow], cost: int, slack: int = 0) -> int:
        before = self.routes
        self.routes = {arrow: route for arrow, route in before.items() if arrow not in arrows}
        if all(map(self._route, arrows)) and (after := self.cost()) <= cost + slack:
            return after
        self.routes = before
        return cost

    def _crossed(self) -> int:
        nets: defaultdict[str, int] = defaultdict(int)
        for arrow, route in self.routes.items():
            nets[arrow.target] |= route.mask
        once = twice = 0
        for net in nets.values():
            twice |= once & net
            once |= net
        return twice

    def _distance(self, arrow: Arrow) -> float:
        (x, y), (to_x, to_y) = self.lattice.exits[arrow][0].point, self.lattice.entries[arrow.target][0].point
        return abs(x - to_x) + abs(y - to_y)

    def _route(self, arrow: Arrow) -> bool:
        checkpoint()
        lattice = self.lattice
        kin = [route for other, route in self.routes.items() if other.target == arrow.target]
        strangers = [route.masks for other, route in self.routes.items() if other.target != arrow.target]
        used = [union(masks[axis] for masks in strangers) for axis in (ACROSS, ALONG)]
        trunk = union(route.mask for route in kin)
        # A second branch at one junction would look like a crossing.
        closed = trunk & (used[0] | used[1]) | union(1 << route.junction for route in kin if route.junction)
        kept = [self._all_kept[axis] ^ self._kept[arrow.target][axis] for axis in (ACROSS, ALONG)]
        head_on = [union(route.beyond[axis] for route in kin) & ~trunk for axis in (ACROSS, ALONG)]
        free = [lattice.free[axis] & ~(used[axis] | kept[axis] | head_on[axis] | closed) for axis in (ACROSS, ALONG)]
        taken = {route.start.spot for route in self.routes.values()} | {route.end.spot for route in kin}
        exits = [port for port in lattice.exits[arrow] if port.spot not in taken] or lattice.exits[arrow]
        entries = [port._replace(toll=port.toll + BEND * bool(kin)) for port in lattice.entries[arrow.target]]
        joinable = [union(route.masks[axis] for route in kin) & ~closed for axis in (ACROSS, ALONG)]
        # An arrow that joins another has the rest of that one still to follow.
        private = {route.end for other, route in self.routes.items() if self._is_private(other)}
        tolls = {
            spot: left // (_SHARED + 1) + _INTRUSION * (route.end in private or self._is_private(arrow))
            for route in kin
            for left, spot in enumerate(reversed(route.spots))
        }
        wave = Wave(lattice.stride, free, used, self._necks(), self._detours)
        found = wave.path(exits, entries, joinable, tolls)
        if not found:
            return False
        start, spots, end = found
        junction = 0
        if end is None:
            junction = spots[-1]
            joined = next(route for route in kin if junction in route.spots)
            spots, end = spots + joined.spots[joined.spots.index(junction) + 1 :], joined.end
        axes = [start.axis, *(int(abs(one - other) > 1) for one, other in pairwise(spots)), end.axis]
        masks, beyond, last = [0, 0], [0, 0], start.spot
        for spot, (before, after) in zip(spots, pairwise(axes), strict=True):
            masks[before] |= 1 << spot
            if after != before:
                masks[after] |= 1 << spot
                beyond[before] |= 1 << 2 * spot - last
            last = spot
        bends = sum(before != after for before, after in pairwise(axes))
        neck = union(1 << spot for spot in spots[-_NECK:]) & masks[end.axis] if bends else 0
        self.routes[arrow] = Route(
            start, end, spots, (masks[0], masks[1]), bends, junction, (beyond[0], beyond[1]), neck
        )
        return True
