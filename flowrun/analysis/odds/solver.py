"""The chance of each outcome of a chain: exact, or its least and greatest over the open choices."""

from collections.abc import Collection
from fractions import Fraction
from typing import TypeAlias

from flowrun.analysis.graph import reached, reversed_edges
from flowrun.analysis.odds.chance import Bounds, Chance
from flowrun.analysis.odds.elimination import Row, Solution, solve
from flowrun.analysis.odds.markov import NEVER, ROLLS, Chain

Moves: TypeAlias = dict[int, int]
_ZERO = Fraction(0)


def chances(chain: Chain) -> tuple[dict[str, Chance], Fraction | None]:
    """Each possible outcome's chance, and the expected number of rolls where that is one finite number."""
    policy = {state: options[0] for state, options in chain.options.items()}
    if chain.start < 0 or all(len(options) == 1 for options in chain.options.values()):
        solution = (
            {chain.start: Fraction(1)} if chain.start < 0 else _evaluate(chain, policy, [chain.start])[chain.start]
        )
        exact: dict[str, Chance] = {
            name: solution[column] for name, column in chain.outcomes.items() if solution.get(column)
        }
        return exact, None if solution.get(NEVER) else solution.get(ROLLS, _ZERO)
    found: dict[str, Chance] = {}
    for name, column in chain.outcomes.items():
        goals = {column} if column != NEVER else set(chain.outcomes.values()) - {NEVER}
        least, greatest = _extreme(chain, goals, -1), _extreme(chain, goals, 1)
        if column == NEVER:
            least, greatest = 1 - greatest, 1 - least
        if greatest:
            found[name] = least if least == greatest else Bounds(least, greatest)
    return found, None


def _evaluate(chain: Chain, policy: Moves, wanted: Collection[int]) -> dict[int, Solution]:
    ways = chain.ways | {state: {target: 1} for state, target in policy.items()}
    ending = reached(chain.outcomes.values(), reversed_edges(ways.items()).get)
    rows: dict[int, Row] = {}
    for state, targets in ways.items():
        total = sum(targets.values())
        if state in ending:
            rows[state] = {**targets, state: total - targets.get(state, 0)}
            if state in chain.rolled:
                rows[state][ROLLS] = total
        else:
            rows[state] = {state: 1, NEVER: 1}
    return solve(rows, wanted)


def _extreme(chain: Chain, goals: set[int], sign: int) -> Fraction:
    """The greatest (`sign` 1) or least (-1) chance of reaching a goal, by improving a policy until it is best."""
    policy = _nearest(chain, goals) if sign > 0 else _avoiding(chain, goals)
    while True:
        solved = _evaluate(chain, policy, range(len(chain.states)))
        worth = {state: sum((values.get(goal, _ZERO) for goal in goals), _ZERO) for state, values in solved.items()}
        worth |= {column: Fraction(column in goals) for column in chain.outcomes.values()}
        best = {
            state: (max if sign > 0 else min)(options, key=worth.__getitem__)
            for state, options in chain.options.items()
        }
        better = {state: target for state, target in best.items() if worth[target] != worth[policy[state]]}
        if not better:
            return worth[chain.start]
        policy |= better


def _nearest(chain: Chain, goals: set[int]) -> Moves:
    """Head for a goal by the shortest way: a start from which few improvements are needed."""
    sources = reversed_edges([*chain.ways.items(), *chain.options.items()])
    rank = {state: position for position, state in enumerate(reached(goals, sources.get))}
    return {
        state: min(options, key=lambda target: rank.get(target, len(rank))) for state, options in chain.options.items()
    }


def _avoiding(chain: Chain, goals: set[int]) -> Moves:
    """Keep clear of the goals wherever that can be done for ever. Improvement alone would never find such a loop."""
    sources = reversed_edges([*chain.ways.items(), *chain.options.items()])
    escapes = {state: len(options) for state, options in chain.options.items()}
    exposed = list(goals)
    for state in exposed:
        for source in sources.get(state, ()):
            escapes[source] = escapes.get(source, 1) - 1
            if not escapes[source]:
                exposed.append(source)
    unsafe = set(exposed)
    return {state: min(options, key=unsafe.__contains__) for state, options in chain.options.items()}
