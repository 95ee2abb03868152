"""Reckoning in fractions, in plain Python."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from flowrun.analysis.budget import Budget
from flowrun.analysis.graph import groups_of, reversed_edges
from flowrun.analysis.odds.arithmetic import Reward, Vector
from flowrun.analysis.odds.chain import Block, Chain, Picks
from flowrun.analysis.odds.equations import Equations, Lists, Scaled
from flowrun.numbers import Number


class Exact:
    def __init__(self, chain: Chain, budget: Budget) -> None:
        self.chain, self.budget = chain, budget
        self.targets: Lists = [row for block in chain.blocks for row in block.rows]

    def system(self, picks: Picks) -> "ExactSystem":
        return ExactSystem(self, picks)

    def visits(self, picks: Picks, blocks: Sequence[Block]) -> Iterator[list[Number]]:
        system, scale = ExactSystem(self, picks, blocks), 1
        onward = {state: self.targets[state][0] for block in blocks for state in block.states}
        constants = system.constants(dict.fromkeys(self.chain.stopping_at(self.chain.stops), 1))
        while True:
            (solution,) = system.equations.solved([constants], {*self.chain.starts, *onward.values()})
            yield [solution.at(start) / scale for start in self.chain.starts]
            constants, scale = [0] * self.chain.size, scale * solution.scale
            for state, target in onward.items():
                constants[state] = solution.values[target]

    def distances(self, goals: Sequence[Block], *, evading: bool) -> Vector:
        distances, sources = [self.chain.size] * self.chain.size, reversed_edges(enumerate(self.targets))
        ways_out = {state: len(self.targets[state]) for block in self.chain.open if evading for state in block.states}
        queue = [(state, 0) for block in goals for state in block.states]
        for state, distance in queue:
            distances[state] = distance
            for source in sources.get(state, ()):
                ways_out[source] = ways_out.get(source, 1) - 1
                if not ways_out[source]:
                    queue.append((source, distance + 1))
        return distances

    def improved(self, picks: Picks, worth: Vector, sign: int) -> Picks:
        def best(state: int, pick: int) -> int:
            offers = [sign * worth[target] for target in self.targets[state]]
            return pick if offers[pick] == max(offers) else offers.index(max(offers))

        better = {block: list(map(best, block.states, picks[block])) for block in picks}
        return picks if all(better[block] == list(picks[block]) for block in picks) else better


class ExactSystem:
    """Play is taken to stop in the `held` blocks."""

    def __init__(self, exact: Exact, picks: Picks, held: Sequence[Block] = ()) -> None:
        self.chain, targets = exact.chain, exact.targets.copy()
        weights: Lists = [block.weights for block in self.chain.blocks for _ in block.states]
        totals = [total for block in self.chain.blocks for total in [sum(block.weights) or 1] * len(block.states)]
        for block, columns in picks.items():
            for state, column in zip(block.states, columns, strict=True):
                targets[state], weights[state] = [targets[state][column]], [1]
        for state in (state for block in held for state in block.states):
            targets[state], weights[state], totals[state] = (), (), 1
        self._groups: Lists = list(groups_of(targets))
        self._endless = {state for group in self._groups if _is_closed(group, targets) for state in group}
        for state in self._endless:
            targets[state] = weights[state] = ()
        groups: Lists = [[state] for state in self._endless]
        groups += [group for group in self._groups if group[0] not in self._endless]
        self.equations = Equations(targets, weights, totals, groups, exact.budget)

    @property
    def lingers(self) -> bool:
        return bool(self._endless)

    def constants(self, reward: Reward) -> list[int]:
        constants, totals = [0] * self.chain.size, self.equations.totals
        for block, gain in reward.items():
            if block:
                states = block.states
                constants[states.start : states.stop] = [int(gain * totals[states.start])] * len(states)
        for state in self._endless:
            constants[state] = int(reward.get(None, 0) * totals[state])
        return constants

    def expected(self, rewards: Sequence[Reward]) -> list[list[Number]]:
        solutions = self.equations.solved(list(map(self.constants, rewards)), set(self.chain.starts))
        return [list(map(solution.at, self.chain.starts)) for solution in solutions]

    def worth(self, goals: Sequence[Block]) -> Vector:
        return self.equations.solved([self.constants(dict.fromkeys(goals, 1))])[0].values

    def chances(self, goals: Sequence[Block]) -> Vector:
        (solution,) = self.equations.solved([self.constants(dict.fromkeys(goals, 1))])
        return [float(value / solution.scale) for value in solution.values]

    def arrivals(self, start: int) -> Vector:
        (solution,) = self._reversed.solved([[int(state == start) for state in range(self.chain.size)]])
        return _Arrivals(solution, self.equations.totals)

    def recurs(self, blocks: Sequence[Block]) -> bool:
        circling = {state for group in self._groups if len(group) > 1 for state in group}
        targets = self.equations.targets
        return any(state in circling or state in targets[state] for block in blocks for state in block.states)

    @cached_property
    def _reversed(self) -> Equations:
        return self.equations.transposed()


class _Arrivals:
    """Each is put in its lowest terms only if it is asked for."""

    def __init__(self, solution: Scaled, totals: list[int]) -> None:
        self._solution, self._totals = solution, totals

    def __getitem__(self, state: int) -> Fraction:
        return self._solution.at(state) * self._totals[state]


def _is_closed(group: Sequence[int], targets: Lists) -> bool:
    members = set(group)
    return bool(targets[group[0]]) and all(members.issuperset(targets[state]) for state in group)
