"""The cheapest right-angled path on a lattice, by Lee's algorithm.

A set of lattice points is the bits of one integer, so that a whole wavefront moves on with a few shifts.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from flowrun.chart.geometry import ACROSS, ALONG, Point

BEND = 6


class Port(NamedTuple):
    """Where an arrow may meet a box: at `point`, by a straight line on that `axis` to the lattice point `spot`."""

    spot: int
    axis: int
    point: Point
    toll: int = 0


class Detours(NamedTuple):
    """How many steps an arrow will go out of its way to avoid a crossing, and how many more for one at a neck.

    A step `beside` a box or another arrow counts as more than one, which leaves room for later ones between.
    """

    crossing: int
    neck: int = 0
    beside: int = 2


class Wave:
    """One search."""

    def __init__(self, stride: int, free: list[int], used: list[int], necks: int, detours: Detours) -> None:
        self.steps, self.free, self.necks, (self.toll, self.neck_toll, self.beside) = (1, stride), free, necks, detours
        self.crossing = [used[ALONG], used[ACROSS]]
        beside = zip(free, (stride, 1), self.crossing, strict=True)
        self.roomy = [own & own << shift & own >> shift & ~crossing for own, shift, crossing in beside]
        self.reached: list[dict[int, int]] = [{}, {}]

    def path(
        self, exits: Sequence[Port], entries: Sequence[Port], kin: list[int], tolls: Mapping[int, int]
    ) -> tuple[Port, list[int], Port | None] | None:
        """The cheapest way from an exit to an entry, or to the `kin`, which are the arrows to the same box.

        To join them costs the `tolls` of that spot.
        """
        trunk = kin[ACROSS] | kin[ALONG]
        due: list[defaultdict[int, int]] = [defaultdict(int), defaultdict(int)]
        for port in exits:
            due[port.axis][port.toll + self._toll(port.spot, port.axis)] |= 1 << port.spot
        goals = [trunk | union(1 << port.spot for port in entries if port.axis == axis) for axis in (ACROSS, ALONG)]
        unseen, time = self.free.copy(), 0
        best: tuple[int, int, int, int, Port | None] | None = None
        while (due[0] or due[1]) and (best is None or time < best[0]):
            time += 1
            for axis, step in enumerate(self.steps):
                if not (front := due[axis].pop(time, 0) & unseen[axis]):
                    continue
                unseen[axis] ^= front
                self.reached[axis][time] = front
                if arrived := front & goals[axis]:
                    ends: list[tuple[int, int, Port | None]] = [
                        (BEND * (~kin[axis] >> spot & 1) + tolls[spot], spot, None) for spot in _spots(arrived & trunk)
                    ]
                    ends += [(p.toll, p.spot, p) for p in entries if p.axis == axis and arrived >> p.spot & 1]
                    toll, spot, end = min(ends, key=lambda each: each[0])
                    if best is None or time + toll < best[0]:
                        best = time + toll, time, spot, axis, end
                    front &= ~trunk
                due[1 - axis][time + BEND] |= front
                ahead = (front << step | front >> step) & unseen[axis]
                if roomy := ahead & self.roomy[axis]:
                    due[axis][time + 1] |= roomy
                    ahead ^= roomy
                if crossing := ahead & self.crossing[axis]:
                    due[axis][time + self.toll] |= crossing & ~self.necks
                    due[axis][time + self.toll + self.neck_toll] |= crossing & self.necks
                    ahead ^= crossing
                if ahead:
                    due[axis][time + self.beside] |= ahead
        return best and (*self._traced(*best[1:4], exits), best[4])

    def _toll(self, spot: int, axis: int) -> int:
        if self.crossing[axis] >> spot & 1:
            return self.toll + self.neck_toll * (self.necks >> spot & 1)
        return 1 if self.roomy[axis] >> spot & 1 else self.beside

    def _traced(self, time: int, spot: int, axis: int, exits: Sequence[Port]) -> tuple[Port, list[int]]:
        spots, starts = [spot], {(port.spot, port.axis, port.toll): port for port in exits}
        while True:
            earlier = time - self._toll(spot, axis)
            if start := starts.get((spot, axis, earlier)):
                return start, spots[::-1]
            front, step = self.reached[axis].get(earlier, 0), self.steps[axis]
            before = spot - step if front >> spot - step & 1 else spot + step if front >> spot + step & 1 else None
            if before is None:
                time, axis = time - BEND, 1 - axis
            else:
                time, spot = earlier, before
                spots.append(spot)


def union(masks: Iterable[int]) -> int:
    union = 0
    for mask in masks:
        union |= mask
    return union


def _spots(mask: int) -> list[int]:
    spots = []
    while mask:
        spots.append(mask.bit_length() - 1)
        mask ^= 1 << spots[-1]
    return spots
