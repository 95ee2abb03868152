"""A chart's steps as a plain graph."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Way(NamedTuple):
    """An arrow as play follows it, from one box to another."""

    source: str
    target: str
    label: str
    line: int


Ways = dict[str, list[Way]]


def reached(ways: Ways, firsts: Iterable[str], seen: dict[str, None]) -> dict[str, None]:
    """Add to `seen`, nearest first, all that can be reached from each of `firsts` in turn."""
    for first in firsts:
        waiting = [first]
        for id in waiting:
            if id not in seen:
                seen[id] = None
                waiting += [way.target for way in ways[id]]
    return seen


def islands(ways: Ways) -> list[list[str]]:
    """The parts of a chart that no arrow joins."""
    neighbours: dict[str, list[str]] = {id: [way.target for way in out] for id, out in ways.items()}
    for way in _every(ways):
        neighbours[way.target].append(way.source)
    found = []
    for first in ways:
        if first in neighbours:
            island, waiting = [], [first]
            for id in waiting:
                if id in neighbours:
                    island.append(id)
                    waiting += neighbours.pop(id)
            found.append(island)
    return found


def arrivals(ways: Ways) -> Counter[str]:
    return Counter(way.target for way in _every(ways))


def _every(ways: Ways) -> Iterator[Way]:
    return (way for out in ways.values() for way in out)
