"""Sparse equations in floating point, solved in the order of their strongly connected groups.

A row of small groups is all but triangular, and factors with next to no fill. A large group is a stretch by itself.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import bicgstab, splu

from flowrun.analysis.budget import Budget
from flowrun.analysis.odds.arithmetic import Imprecise, Vector

_LARGEST_SMALL_GROUP = 48
_STATES_IN_A_STRETCH = 4096
# Factoring a group costs about its size times the square of its bandwidth. Past this, iterating is quicker.
_MOST_FACTORING = 2e9
_MOST_ITERATIONS, _RESTARTS, _CLOSE = 5000, 4, 4e-15


class Stretches:
    """scipy numbers each of the `groups` after all that it leads to. If it did not, the residues would tell."""

    def __init__(self, matrix: Any, groups: Vector, budget: Budget) -> None:
        self._order, self._budget = np.argsort(groups, kind="stable"), budget
        self._rank = np.empty(len(groups), np.int32)
        self._rank[self._order] = np.arange(len(groups))
        self._parts: list[tuple[slice, Any, bool]] = []
        self._solvers: dict[int, Any] = {}
        self._is_reused = False
        for span, is_large in _spans(np.bincount(groups)):
            rows = matrix[self._order[span]]
            rows = csr_array((rows.data, self._rank.take(rows.indices), rows.indptr), shape=rows.shape)
            self._parts.append((span, rows, is_large))

    def solved(self, constants: Vector) -> tuple[Vector, Vector]:
        """For each column of constants, the solution and the most by which it misses an equation."""
        constants, solution = constants[self._order], np.zeros(constants.shape)
        for span, rows, solver in self._factored(self._parts):
            solution[span] = solver.solve(constants[span] - rows @ solution, "T")
        residues = [np.abs(constants[span] - rows @ solution).max(axis=0) for span, rows, _ in self._parts]
        return solution[self._rank], np.max(residues, axis=0)

    def solved_transposed(self, constants: Vector) -> tuple[Vector, float]:
        """The solution, and the sum of all by which it misses the equations."""
        left, solution = constants[self._order], np.zeros(len(constants))
        for span, rows, solver in self._factored(self._parts[::-1]):
            solution[span] = solver.solve(left[span], "N")
            np.subtract.at(left, rows.indices, rows.data * solution[span].repeat(np.diff(rows.indptr)))
        return solution[self._rank], float(np.abs(left).sum())

    def _factored(self, parts: list[tuple[slice, Any, bool]]) -> Iterator[tuple[slice, Any, Any]]:
        """SuperLU takes far more room than it uses, so cheap factors are kept only from the second solve on."""
        for index, (span, rows, is_large) in enumerate(parts):
            self._budget.report("solving", index / len(parts))
            solver = self._solvers.get(span.start) or _solver(rows[:, span], is_large, self._budget)
            if is_large or self._is_reused:
                self._solvers[span.start] = solver
            yield span, rows, solver
        self._is_reused = True


def _spans(sizes: Vector) -> Iterator[tuple[slice, bool]]:
    ends, large = np.r_[0, sizes.cumsum()], np.flatnonzero(sizes > _LARGEST_SMALL_GROUP)
    even = ends.searchsorted(np.arange(0, ends[-1], _STATES_IN_A_STRETCH))
    for first, last in pairwise(sorted({*even.tolist(), *large.tolist(), *(large + 1).tolist(), len(sizes)})):
        yield slice(int(ends[first]), int(ends[last])), sizes[first] > _LARGEST_SMALL_GROUP


def _solver(square: Any, is_large: bool, budget: Budget) -> Any:
    """It solves the transpose, which is how the rows read as columns with no copying."""
    if is_large and square.shape[0] ** 3 > _MOST_FACTORING:
        rank, entries = np.argsort(reverse_cuthill_mckee(square)), square.tocoo()
        if square.shape[0] * float(np.abs(rank[entries.row] - rank[entries.col]).max()) ** 2 > _MOST_FACTORING:
            return _Iteration(square, budget)
    options: dict[str, Any] = {} if is_large else {"permc_spec": "NATURAL", "relax": 1, "panel_size": 1}
    try:
        return splu(square.T, diag_pivot_thresh=0, **options)
    except RuntimeError:  # A way out is so unlikely that it has been rounded away.
        raise Imprecise from None


class _Iteration:
    def __init__(self, square: Any, budget: Budget) -> None:
        self._square, self._budget = square, budget

    def solve(self, constants: Vector, transposed: str) -> Vector:
        """Each restart mends what rounding, or a breakdown of the method, has left."""
        if constants.ndim > 1:
            return np.column_stack([self.solve(column, transposed) for column in constants.T])
        matrix, solution = self._square if transposed == "T" else self._square.T, np.zeros(len(constants))
        for restart in range(_RESTARTS):
            residue = constants - matrix @ solution
            if (size := np.abs(residue).max()) <= _CLOSE * np.abs(solution).max():
                break
            with np.errstate(all="ignore"):
                solution += size * self._attempt(matrix, residue / size, restart / _RESTARTS)
        return solution

    def _attempt(self, matrix: Any, constants: Vector, share: float) -> Vector:
        guess = np.random.default_rng(0).random(len(constants))  # From 0, sparse constants break the method down.
        return bicgstab(
            matrix,
            constants,
            x0=guess,
            rtol=1e-9,
            maxiter=_MOST_ITERATIONS,
            callback=lambda _: self._budget.report("solving", share),
        )[0]
