"""Reckoning in floating point, with numpy and scipy. Every result comes with a proof that it is close enough.

If the equations  A x = b  are met to within r, then x is out by at most r times the expected number of moves. That
number solves the same equations with all of b at 1, and is bounded by its own residue.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from flowrun import limits
from flowrun.analysis.budget import Budget
from flowrun.analysis.odds.arithmetic import Imprecise, Reward, Vector
from flowrun.analysis.odds.chain import Block, Chain, Picks
from flowrun.analysis.odds.exact import Exact
from flowrun.analysis.odds.sparse import Stretches
from flowrun.numbers import Number

_CLEARLY_BETTER = 1e-14
# Where blocks are smaller than this, plain Python is quicker than a call of numpy for each.
_MOVES_WORTH_A_CALL = 2000


class Floating:
    def __init__(self, chain: Chain, budget: Budget) -> None:
        self.chain, self.budget = chain, budget

    def system(self, picks: Picks) -> "FloatingSystem":
        return FloatingSystem(self, picks)

    def visits(self, picks: Picks, blocks: Sequence[Block]) -> Iterator[list[Number]]:
        system = FloatingSystem(self, picks, blocks)
        constants = system.constants(dict.fromkeys(self.chain.stopping_at(self.chain.stops), 1))
        while True:
            chances = system.solved(constants)
            yield chances[self.chain.starts].tolist()
            constants = np.zeros_like(constants)
            for block in blocks:
                constants[_span(block)] = chances[_targets(block)[:, 0]]

    def distances(self, goals: Sequence[Block], *, evading: bool) -> Vector:
        if self.chain.moves < _MOVES_WORTH_A_CALL * len(self.chain.blocks):
            return np.array(Exact(self.chain, self.budget).distances(goals, evading=evading))
        far, choices = self.chain.size, set(self.chain.open if evading else ())
        distances = np.full(far, far, np.int32)
        for block in goals:
            distances[_span(block)] = 0
        pending = {block: np.arange(len(block.states)) for block in self.chain.blocks if block.point.stop is None}
        for distance in range(1, far):
            self.budget.report("weighing the choices", float((near := distances < far).mean()))
            for block, rows in pending.items():
                found = (np.all if block in choices else np.any)(near[_targets(block)[rows]], axis=1)
                distances[block.states.start + rows[found]], pending[block] = distance, rows[~found]
            if distance not in distances:
                break
        return distances

    def improved(self, picks: Picks, worth: Vector, sign: int) -> Picks:
        better = {}
        for block, columns in picks.items():
            offers = sign * worth[_targets(block)]
            gains = offers.max(axis=1) - offers[np.arange(len(offers)), columns]
            better[block] = np.where(gains > _CLEARLY_BETTER, offers.argmax(axis=1), columns)
        return picks if all(np.array_equal(better[block], picks[block]) for block in picks) else better


class FloatingSystem:
    """Play is taken to stop in the `held` blocks."""

    def __init__(self, floating: Floating, picks: Picks, held: Sequence[Block] = ()) -> None:
        self.chain, self._budget = floating.chain, floating.budget
        stopped = set(held)
        self._moves = {
            block: (np.take_along_axis(_targets(block), np.array(picks[block])[:, None], 1), [1])
            if block in picks
            else (_targets(block), block.weights)
            for block in self.chain.blocks
            if block.point.stop is None and block not in stopped
        }
        self._endless = np.zeros(self.chain.size, bool)
        matrix = self._matrix()
        _, groups = connected_components(matrix, connection="strong")
        self._endless = self._closed(groups)[groups]
        self._stretches = Stretches(self._matrix() if self.lingers else matrix, groups, self._budget)
        self._rounding = (4 + int(np.diff(matrix.indptr).max())) * 2.0**-53
        self._most_moves: float | None = None

    @property
    def lingers(self) -> bool:
        return bool(self._endless.any())

    def constants(self, reward: Reward) -> Vector:
        constants = np.zeros(self.chain.size)
        for block, gain in reward.items():
            if block:
                constants[_span(block)] = gain
        constants[self._endless] = reward.get(None, 0)
        return constants

    def solved(self, constants: Vector) -> Vector:
        if self._most_moves is None:
            both, (residue, missed) = self._stretches.solved(np.column_stack([constants, np.ones(self.chain.size)]))
            solution, moves = both.T
            slack = missed + self._rounding * moves.max()
            self._most_moves = float(moves.max() / (1 - slack)) if slack < 1 and moves.min() > 0 else np.inf
        else:
            solution, residue = self._stretches.solved(constants)
        size = max(1, np.abs(solution).max())
        if not (residue + self._rounding * size) * self._most_moves <= limits.ODDS_ERROR * size:
            raise Imprecise
        return solution.clip(0)

    def expected(self, rewards: Sequence[Reward]) -> list[list[Number]]:
        results = []
        for constants in map(self.constants, rewards):
            arrivals = self._arrivals_from_only_start
            totals = (
                self.solved(constants)[self.chain.starts].tolist()
                if arrivals is None
                else [float(arrivals @ constants)]
            )
            for row, start in enumerate(self.chain.starts):
                if totals[row] < limits.ODDS_ERROR:
                    possible = constants[breadth_first_order(self._graph, start, return_predecessors=False)].any()
                    totals[row] = max(totals[row], 5e-324) if possible else 0.0
            results.append(totals)
        return results

    def worth(self, goals: Sequence[Block]) -> Vector:
        return self.solved(self.constants(dict.fromkeys(goals, 1)))

    chances = worth

    def arrivals(self, start: int) -> Vector:
        """What these leave unaccounted for can move a total by no more than itself times the greatest total."""
        arrivals, residue = self._stretches.solved_transposed(np.eye(1, self.chain.size, start)[0])
        if not residue + self._rounding * np.abs(arrivals).sum() <= limits.ODDS_ERROR:
            raise Imprecise
        return arrivals.clip(0)

    def recurs(self, blocks: Sequence[Block]) -> bool:
        return True  # As far as floating point can tell, which never sees the last of a chance go.

    @cached_property
    def _arrivals_from_only_start(self) -> Vector | None:
        """One solve forward then serves for every reward."""
        with suppress(Imprecise):
            return self.arrivals(self.chain.starts[0]) if len(self.chain.starts) == 1 else None
        return None

    @cached_property
    def _graph(self) -> Any:
        return self._matrix()

    def _closed(self, groups: Vector) -> Vector:
        """For each group, whether no move leads out of it. The first columns settle nearly all."""
        closed = np.zeros(groups.max() + 1, bool)
        for block in self._moves:
            closed[groups[_span(block)]] = True
        for block, (targets, _) in self._moves.items():
            rows, own = np.arange(len(targets)), groups[_span(block)]
            for column in targets.T:
                rows = rows[closed[own[rows]]]
                closed[own[rows[groups[column[rows]] != own[rows]]]] = False
        return closed

    def _matrix(self) -> Any:
        """The identity, less the chance of each move."""
        widths = [1 + len(self._moves[block][1]) if block in self._moves else 1 for block in self.chain.blocks]
        ends = np.r_[0, np.repeat(widths, [len(block.states) for block in self.chain.blocks]).cumsum()].astype(np.int32)
        columns, entries = np.empty(ends[-1], np.int32), np.empty(ends[-1])
        for block, width in zip(self.chain.blocks, widths, strict=True):
            part = slice(ends[block.states.start], ends[block.states.stop])
            targets, chances = columns[part].reshape(-1, width), entries[part].reshape(-1, width)
            targets[:, 0], chances[:, 0] = np.arange(block.states.start, block.states.stop), 1
            if block in self._moves:
                targets[:, 1:], weights = self._moves[block]
                total = sum(weights)
                chances[:, 1:] = [-weight / total for weight in weights]
                chances[self._endless[_span(block)], 1:] = 0
        matrix = csr_array((entries, columns, ends), shape=(self.chain.size, self.chain.size))
        matrix.sum_duplicates()
        return matrix


def _span(block: Block) -> slice:
    return slice(block.states.start, block.states.stop)


def _targets(block: Block) -> Any:
    return np.asarray(block.targets, np.int32)
