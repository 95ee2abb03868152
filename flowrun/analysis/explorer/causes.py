"""Why a search grew too large, in words."""

from collections import defaultdict
from math import log

from flowrun.analysis.explorer.search import Search
from flowrun.engine.memory import fingerprint
from flowrun.engine.state import Query
from flowrun.program.expressions import PREVIOUS, VISITS, spelled
from flowrun.text import listed

_MOST_NAMED = 4


def stopped_at(search: Search) -> str:
    """The limit that was met, the variables that are to blame, and what to do."""
    counts = sorted(_counts(search).items(), key=lambda each: -each[1])
    if not counts:
        return f"{search.budget.limit}. Raise --max-steps."
    name, most = counts[0]
    if 2 * log(most) > sum(log(count) for _, count in counts):
        return f"{search.budget.limit}: {name} takes {most:,} values. Keep it within bounds, or raise --max-steps."
    names = listed((f"{name} ({count:,} values)" for name, count in counts), most=_MOST_NAMED)
    return f"{search.budget.limit}: there are too many combinations of {names}. Drop some, or raise --max-steps."


def _counts(search: Search) -> dict[str, int]:
    """At least how many values each variable takes, of those that take several."""
    merging, counts = search.plan.merging, defaultdict[str, int](int)
    seen: defaultdict[str, set[object]] = defaultdict(set)
    for point in search.points.values():
        for name in merging.steering(point.state, stopped=point.stop is not None):
            if name not in point.slots:
                seen[name].add(fingerprint([merging.value(point.state, name)]))
            elif counts[name] < 1 << point.slots[name]:
                counts[name] = max(counts[name], search.stepper.count(point, name))
        if isinstance(query := point.state.prompt, Query):
            counts[query.question.variable] = max(counts[query.question.variable], len(point.answers))
    totals = {name: max(counts[name], len(seen[name])) for name in sorted({*counts, *seen} - {PREVIOUS})}
    return {_called(name): count for name, count in totals.items() if count > 1}


def _called(name: str) -> str:
    if name.startswith(VISITS):
        return f'visited("{name.removeprefix(VISITS)}")'
    return "a hidden roll" if name.startswith("_#") else spelled(name.split()[-1])
