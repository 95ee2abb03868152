"""The exact solution of an absorbing Markov chain, by eliminating one state at a time."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from heapq import heapify, heappop, heappush
from math import gcd
from typing import TypeAlias

from flowrun.analysis.budget import Budget

# A state's equation is  weight * x = sum(row[j] * x[j]).  States are numbered from 0, and the constant columns
# (outcomes, and rewards) from -1 down. The weight is kept in the row, under the state's own number.
Row: TypeAlias = dict[int, int]
Solution: TypeAlias = dict[int, Fraction]

_BITS_FOR_FREE = 30
# When even the cheapest state has more ways in and out than this, a dense solver is faster.
_FILLED_IN = 28
_MOST_DENSE = 3000


def solve(rows: dict[int, Row], wanted: Iterable[int], budget: Budget | None = None) -> dict[int, Solution]:
    """The value of each constant column from each wanted state. Every state must lead to a constant column.

    The rows are used up.
    """

    def report(share: float) -> None:
        if budget:
            budget.report("solving exactly", share)

    def waited(seconds: float) -> None:
        if budget:
            budget.wait(seconds)
            report(budget.elapsed / budget.seconds)

    wanted = list(wanted)
    eliminated = _eliminate(rows, keep=set(wanted) if len(wanted) == 1 else set(), report=report)
    if len(rows) <= 1:
        solved = {state: _substituted(state, row, {}) for state, row in rows.items()}
    else:
        from flowrun.analysis.odds.dense import solve_dense

        solved = solve_dense(rows, wanted if len(wanted) == 1 else list(rows), waited)
    if len(wanted) > 1:
        for state, row in reversed(eliminated):
            report(len(solved) / (len(eliminated) + len(rows)))
            solved[state] = _substituted(state, row, solved)
    return solved


def _eliminate(rows: dict[int, Row], keep: set[int], report: Callable[[float], None]) -> list[tuple[int, Row]]:
    """Always take the cheapest state: few ways in and out keep the rows short, and few digits keep the numbers so."""
    users: dict[int, set[int]] = {state: set() for state in rows}
    for state, row in rows.items():
        for column in row:
            if column >= 0 and column != state:
                users[column].add(state)

    def cost_of(state: int) -> int:
        return len(users[state]) * len(rows[state]) * (rows[state][state].bit_length() + _BITS_FOR_FREE)

    queue = [(cost_of(state), state) for state in rows if state not in keep]
    heapify(queue)
    eliminated = []
    while queue:
        cost, state = heappop(queue)
        row = rows[state]
        if (current := cost_of(state)) > cost:
            heappush(queue, (current, state))
            continue
        if min(len(row), len(users[state])) > _FILLED_IN and len(rows) <= _MOST_DENSE:
            break
        del rows[state]
        report(1 - len(rows) / len(users))
        onward = [column for column in row if column >= 0 and column != state]
        for user in users[state]:
            rows[user] = _combined(rows[user], user, row, state)
        for column in onward:
            users[column] |= users[state]
            users[column] -= {state, column}
        if not keep:
            eliminated.append((state, row))
    return eliminated


def _combined(outer: Row, user: int, inner: Row, state: int) -> Row:
    """The user's row with the state's row put in place of the state."""
    share = outer.pop(state)
    common = gcd(share, inner[state])
    scale, share = inner[state] // common, share // common
    row = {column: weight * scale for column, weight in outer.items()} if scale != 1 else outer
    for column, weight in inner.items():
        if column == user:
            row[user] -= weight * share
        elif column != state:
            row[column] = row.get(column, 0) + weight * share
    common = gcd(*row.values())
    return {column: weight // common for column, weight in row.items()} if common != 1 else row


def _substituted(state: int, row: Row, solved: Mapping[int, Solution]) -> Solution:
    total: Solution = {}
    for column, weight in row.items():
        if column != state:
            for constant, value in solved[column].items() if column >= 0 else [(column, Fraction(1))]:
                total[constant] = total.get(constant, 0) + value * weight
    return {constant: value / row[state] for constant, value in total.items()}
