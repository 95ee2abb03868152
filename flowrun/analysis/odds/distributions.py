"""What a variable holds at the outcome, and how often play enters a passage on the way."""

from collections.abc import Sequence
from itertools import count

from flowrun import limits
from flowrun.analysis.budget import Budget
from flowrun.analysis.explorer.points import BEYOND
from flowrun.analysis.explorer.search import is_pause
from flowrun.analysis.odds.arithmetic import Arithmetic, System, Vector
from flowrun.analysis.odds.chain import Block, Chain, Picks
from flowrun.analysis.odds.results import Distribution, Result
from flowrun.engine.state import Query
from flowrun.numbers import Number
from flowrun.program import lists
from flowrun.program.values import Misuse, Value, printed

_UNSET = "unset"


def values_of(name: str, chain: Chain, arrivals: Vector, endless: Number) -> Distribution:
    """`name` is a variable, or a member such as pc.hp. `endless` is the chance that play comes to no outcome."""
    variable, *path = name.split(".")
    chances: dict[Result, Number] = {}
    for block in chain.stopping_at(chain.stops.keys() - {BEYOND}):
        for state, value in zip(block.states, block.column(variable), strict=True):
            if chance := arrivals[state]:
                result = _result(value, path)
                chances[result] = chances.get(result, 0) + (float(chance) if isinstance(chance, float) else chance)
    ordered = dict(sorted(chances.items(), key=lambda each: (isinstance(each[0], str), each[0])))
    numbers = [type(chance)(value) * chance for value, chance in ordered.items() if not isinstance(value, str)]
    return Distribution(ordered, sum(numbers) if len(numbers) == len(ordered) and not endless else None, endless)


def entries_to(passage: str, chain: Chain) -> list[Block]:
    entries = (block for block in chain.blocks if is_pause(block.point, at_entry=True))
    return [block for block in entries if block.point.state.passage == passage]


def pauses_for(tally: str, chain: Chain) -> list[Block]:
    pauses = ((block, block.point.state.prompt) for block in chain.blocks if is_pause(block.point))
    return [block for block, query in pauses if isinstance(query, Query) and query.question.prompt == tally]


def added(first: Distribution, counts: Distribution) -> Distribution:
    """A tally, from its first value, which is certain, and from how often it is raised."""
    start = next((value for value in first.values if isinstance(value, int)), 0)
    values: dict[Result, Number] = {start + int(times): chance for times, chance in counts.values.items()}
    return Distribution(values, None if counts.mean is None else start + counts.mean, counts.beyond)


def times_in(
    arithmetic: Arithmetic, picks: Picks, system: System, endless: Sequence[Number], budget: Budget, blocks: list[Block]
) -> list[Distribution]:
    """One for each start. Where there is no most, it goes on until what is left over is negligible."""
    negligible = limits.ODDS_ERROR / 2 if system.recurs(blocks) else 0
    rows: list[dict[Result, Number]] = [{} for _ in endless]
    left = [1 - chance for chance in endless]
    for visits, chances in zip(count(), arithmetic.visits(picks, blocks)):
        for row, chance in enumerate(chances):
            if chance and left[row] > negligible:
                rows[row][visits] = chance
                left[row] -= chance
        if max(left) <= negligible:
            break
        budget.report(f"{visits:,} visits counted", 1 - float(max(left)))
    (means,) = system.expected([dict.fromkeys(blocks, 1)])
    rests = (0.0 if isinstance(rest, float) and rest < limits.NEGLIGIBLE else rest for rest in left)  # Only rounding.
    return [
        Distribution(row, None if never else mean, never + rest)
        for row, mean, never, rest in zip(rows, means, endless, rests, strict=True)
    ]


def _result(value: Value | None, path: Sequence[str]) -> Result:
    try:
        for key in path:
            value = lists.member(value, key)
    except Misuse:
        return _UNSET
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < limits.INTEGER:
        return value
    return _UNSET if value is None else printed(value)
