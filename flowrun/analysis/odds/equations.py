"""Exact linear equations, solved one strongly connected group at a time.

Adding fractions would cost a greatest common divisor at each move. So all values are whole numbers over one `scale`,
which grows whenever a division would leave a remainder.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from math import gcd, lcm
from operator import mul
from typing import Any, NamedTuple, TypeAlias

from flowrun.analysis.budget import Budget, Exhausted
from flowrun.analysis.odds.elimination import Row, solve

Lists: TypeAlias = list[Sequence[int]]
# For each state of a group, its total and then its moves within the group, as (place in the group, weight).
Shape: TypeAlias = tuple[tuple[int, tuple[tuple[int, int], ...]], ...]

LARGEST_INVERTED = 12
_GROUPS_BETWEEN_REPORTS = 256


class Scaled(NamedTuple):
    """Values that came out of a large group are fractions, since unrelated groups would bloat a common scale."""

    values: list[Any]
    scale: int

    def at(self, state: int) -> Fraction:
        return Fraction(self.values[state], self.scale)


class Equations:
    """For each state,  total * x[state] = constant + sum(weight * x[target]).  `groups` come after all they lead to."""

    def __init__(self, targets: Lists, weights: Lists, totals: list[int], groups: Lists, budget: Budget) -> None:
        self.targets, self.weights, self.totals, self.groups, self.budget = targets, weights, totals, groups, budget

    def transposed(self) -> "Equations":
        sources, weights = [list[int]() for _ in self.totals], [list[int]() for _ in self.totals]
        for state, targets in enumerate(self.targets):
            for target, weight in zip(targets, self.weights[state], strict=True):
                sources[target].append(state)
                weights[target].append(weight)
        return Equations([*sources], [*weights], self.totals, self.groups[::-1], self.budget)

    def solved(self, constants: Sequence[Sequence[Any]], wanted: Collection[int] | None = None) -> list[Scaled]:
        """A solution for each list of constants. It may lack the states that are not `wanted`."""
        solutions: list[list[Any]] = [[0] * len(self.totals) for _ in constants]
        scale, growths, targets, weights = 1, 0, self.targets, self.weights
        for index, group in enumerate(self.groups):
            if not index % _GROUPS_BETWEEN_REPORTS:
                self.budget.report("solving exactly", index / len(self.groups))
            sums = [
                [given[s] * scale + sum(map(mul, weights[s], map(x.__getitem__, targets[s]))) for s in group]
                for given, x in zip(constants, solutions, strict=True)
            ]
            if not any(map(any, sums)):
                continue
            if len(group) > LARGEST_INVERTED:
                self._eliminate(index, sums, solutions, wanted)
                continue
            inverse, divisor = _inverted(self._shapes[index])
            tops = [sum(map(mul, row, each)) for each in sums for row in inverse]
            if (lack := divisor // gcd(divisor, *[top % divisor for top in tops if type(top) is int])) > 1:
                growths += 1
                factor = lack ** (1 + growths // 8)  # More than is needed now, so that it is needed less often.
                scale, tops = scale * factor, [top * factor for top in tops]
                if scale.bit_length() * len(self.totals) * len(constants) > self.budget.most_bits:
                    raise Exhausted
                solutions = [[value * factor for value in x] for x in solutions]
            for place, top in enumerate(tops):
                column, member = divmod(place, len(group))
                solutions[column][group[member]] = top // divisor if type(top) is int else top / divisor
        return [Scaled(x, scale) for x in solutions]

    @cached_property
    def _shapes(self) -> list[Shape]:
        return list(map(self._shape, self.groups))

    def _shape(self, group: Sequence[int]) -> Shape:
        places = {state: place for place, state in enumerate(group)}
        moves = (zip(self.targets[state], self.weights[state], strict=True) for state in group)
        inner = (tuple([(places[target], weight) for target, weight in each if target in places]) for each in moves)
        return tuple(zip(map(self.totals.__getitem__, group), inner, strict=True))

    @cached_property
    def _entries(self) -> set[int]:
        """The states that are led to from outside their group."""
        entries: set[int] = set()
        for group in self.groups:
            entries |= set().union(*map(self.targets.__getitem__, group)).difference(group)
        return entries

    def _eliminate(
        self, index: int, sums: list[list[Any]], solutions: list[list[Any]], wanted: Collection[int] | None
    ) -> None:
        group, common = self.groups[index], lcm(*[value.denominator for each in sums for value in each])
        rows = _rows(self._shapes[index])
        for column, each in enumerate(sums):
            for place, value in enumerate(each):
                rows[place] |= {~column: int(value * common)} if value else {}
        places = [at for at, state in enumerate(group) if wanted is None or state in wanted or state in self._entries]
        solved = solve(rows, places, self.budget)
        for place in places:
            for column, value in solved[place].items():
                solutions[~column][group[place]] = value / common


def _rows(shape: Shape) -> dict[int, Row]:
    rows = {place: {place: total} for place, (total, _) in enumerate(shape)}
    for place, (_, moves) in enumerate(shape):
        for target, weight in moves:
            rows[place][target] = rows[place].get(target, 0) + (-weight if target == place else weight)
    return rows


@lru_cache(maxsize=4096)
def _inverted(shape: Shape) -> tuple[list[list[int]], int]:
    """The inverse of a small group's equations, as whole numbers and their divisor. A game has few such shapes."""
    places = range(len(shape))
    solved = solve({place: row | {~place: 1} for place, row in _rows(shape).items()}, places)
    divisor = lcm(*[value.denominator for place in places for value in solved[place].values()])
    return [[int(solved[place].get(~other, 0) * divisor) for other in places] for place in places], divisor
