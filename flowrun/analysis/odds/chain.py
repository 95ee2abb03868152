"""What a search found, numbered as a Markov chain in which some choices may be left open."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from flowrun.analysis.explorer.points import Point
from flowrun.analysis.explorer.search import Search
from flowrun.engine.state import Menu, Query
from flowrun.program.dice import weights

# For each block of open choices, the column that each of its states takes.
Picks: TypeAlias = Mapping["Block", Any]


@dataclass(frozen=True, eq=False)
class Block:
    """The states of one point, with the `values` of its packed variables. `targets` has a row of states for each.

    A column is a choice if the point is open, and otherwise has one of the `weights`. Over the sum of those, `rolls` is
    how many rolls a player expects to make on the way. A point where play stops has no columns.
    """

    point: Point
    states: range
    targets: Any
    weights: Sequence[int] = ()
    rolls: int = 0
    values: Mapping[str, Any] = field(default_factory=dict)

    @property
    def rows(self) -> list[list[int]]:
        rows: list[list[int]] = self.targets if isinstance(self.targets, list) else self.targets.tolist()
        return rows

    def column(self, name: str) -> list[Any]:
        """The value of a variable in each state."""
        held = self.point.state.values.get(name)
        return list(map(held, self.values[name].tolist())) if isinstance(held, type) else [held] * len(self.states)


@dataclass(frozen=True, eq=False)
class Chain:
    """It has a start for each root of the search."""

    blocks: Sequence[Block]
    starts: Sequence[int]

    @property
    def size(self) -> int:
        return self.blocks[-1].states.stop

    @cached_property
    def moves(self) -> int:
        return sum(len(block.states) * len(block.targets[0]) for block in self.blocks)

    @cached_property
    def open(self) -> list[Block]:
        return [block for block in self.blocks if is_open(block.point)]

    @cached_property
    def stops(self) -> dict[Hashable, list[Block]]:
        stops: dict[Hashable, list[Block]] = {}
        for block in self.blocks:
            if block.point.stop is not None:
                stops.setdefault(block.point.stop, []).append(block)
        return stops

    def stopping_at(self, reasons: Iterable[Hashable]) -> list[Block]:
        return [block for reason in reasons for block in self.stops.get(reason, ())]


def chain_of(search: Search) -> Chain:
    if search.stepper.packs:
        from flowrun.analysis.odds.tabulation import Tabulation

        return Tabulation(search).chain()
    numbers = {point: number for number, point in enumerate(search.points.values())}
    return Chain([_block(point, numbers) for point in numbers], [numbers[point] for point, _ in search.roots])


def is_open(point: Point) -> bool:
    return isinstance(point.state.prompt, Menu) and len(point.answers) > 1


def is_rolled(point: Point) -> bool:
    return point.stop is None and isinstance(query := point.state.prompt, Query) and query.dice is not None


def is_cut_off(point: Point) -> bool:
    """Whether the point rolls exploding dice whose result matters."""
    query = point.state.prompt
    return isinstance(query, Query) and query.dice is not None and not query.dice.exact and len(point.answers) > 1


def ways_of(point: Point) -> Sequence[int]:
    """The number of ways to each of the point's answers."""
    query = point.state.prompt
    dice = query.dice if isinstance(query, Query) and len(point.answers) > 1 else None
    return weights(dice) if dice else [1] * len(point.answers)


def _block(point: Point, numbers: Mapping[Point, int]) -> Block:
    states, targets = range(numbers[point], numbers[point] + 1), {move.answer: move.target for move in point.moves}
    if is_open(point):
        return Block(point, states, [[numbers[targets[answer]] for answer in point.answers]])
    merged: dict[int, int] = {}
    for answer, ways in zip(point.answers, ways_of(point), strict=True):
        target = numbers[targets[answer]]
        merged[target] = merged.get(target, 0) + ways
    return Block(point, states, [list(merged)], list(merged.values()), sum(merged.values()) * is_rolled(point))
