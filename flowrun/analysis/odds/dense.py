"""Exact equations that have filled in, solved as one matrix.

Nothing can interrupt python-flint. So a large matrix goes to a process of its own, which this one can end.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from tempfile import TemporaryFile

_MOST_SOLVED_HERE = 250
_SECONDS_BETWEEN_REPORTS = 0.1


def solve_dense(
    rows: dict[int, dict[int, int]], wanted: list[int], waited: Callable[[float], None]
) -> dict[int, dict[int, Fraction]]:
    """The rows are as elimination leaves them. `waited` is told of the seconds as they pass, and may raise."""
    if len(rows) <= _MOST_SOLVED_HERE:
        return _solved(rows, wanted)
    with TemporaryFile() as question, TemporaryFile() as answer:
        pickle.dump((rows, wanted), question)
        question.seek(0)
        command = [sys.executable, "-P", __file__]
        with subprocess.Popen(command, stdin=question, stdout=answer, stderr=subprocess.DEVNULL) as solver:
            try:
                while solver.returncode is None:
                    with suppress(subprocess.TimeoutExpired):
                        solver.wait(_SECONDS_BETWEEN_REPORTS)
                    waited(_SECONDS_BETWEEN_REPORTS)
            finally:
                solver.kill()
        if solver.returncode:
            raise MemoryError  # The equations always have a solution, and flint aborts when it has no room.
        answer.seek(0)
        solved: dict[int, dict[int, Fraction]] = pickle.load(answer)
        return solved


def _solved(rows: dict[int, dict[int, int]], wanted: list[int]) -> dict[int, dict[int, Fraction]]:
    from flint import fmpz_mat

    index = {state: position for position, state in enumerate(rows)}
    constants = {column: position for position, column in enumerate({c for row in rows.values() for c in row if c < 0})}
    left, right = fmpz_mat(len(index), len(index)), fmpz_mat(len(index), len(constants))
    for state, row in rows.items():
        for column, weight in row.items():
            if column < 0:
                right[index[state], constants[column]] = weight
            else:
                left[index[state], index[column]] = weight if column == state else -weight
    answer = left.solve(right)
    entries = {state: {column: answer[index[state], at] for column, at in constants.items()} for state in wanted}
    return {
        state: {column: Fraction(int(value.p), int(value.q)) for column, value in values.items() if value}
        for state, values in entries.items()
    }


if __name__ == "__main__":
    pickle.dump(_solved(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
