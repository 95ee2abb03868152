"""Why a search grew too large, in words."""

from collections import defaultdict
from math import inf, log

from flowrun.analysis.explorer.search import Search
from flowrun.engine.memory import fingerprint
from flowrun.engine.state import Query
from flowrun.program import operators as op
from flowrun.program.expressions import PREVIOUS, VISITS, Const, Op, Var, parts, spelled, variables
from flowrun.program.model import Program
from flowrun.program.nodes import If, Set
from flowrun.text import listed

_MOST_NAMED = 4
_FAR = 10


def stopped_at(search: Search, more_advice: str = "") -> str:
    """The limit that was met, the variables that are to blame, and what to do."""
    return f"{search.budget.limit}{_cause(search)}{more_advice}."


def _cause(search: Search) -> str:
    counts = sorted(_counts(search).items(), key=lambda each: -each[1])
    if not counts:
        return ". Raise --max-steps"
    variable, most = counts[0]
    name = _called(variable)
    if advice := _runaway(search.program, variable, most):
        return f": {name} seems to run on without limit, and has taken {most:,} values. {advice}"
    if 2 * log(most) > sum(log(count) for _, count in counts):
        return f": {name} takes {most:,} values. Keep it within bounds, or raise --max-steps"
    names = listed((f"{_called(name)} ({count:,} values)" for name, count in counts), most=_MOST_NAMED)
    return f": there are too many combinations of {names}. Drop some, or raise --max-steps"


def _runaway(program: Program, name: str, count: int) -> str | None:
    """What to do about a counter that has gone far beyond every number that it starts at or is compared with."""
    sets = [node.expr for node in program.every(Set) if node.variable == name and node.expr]
    tests = [
        (arm, test)
        for node in program.every(If)
        for arm in node.arms
        for test in (parts(arm.test) if arm.test else ())
        if isinstance(test, Op) and test.operator in op.COMPARISONS and Var(name) in test.operands
    ]
    sides = [side for _, test in tests for side in test.operands if side != Var(name)]
    sides += [each for each in sets if sides and name not in variables(each)]
    bounds = [abs(side.value) if isinstance(side, Const) and isinstance(side.value, int) else inf for side in sides]
    if not bounds or count < _FAR * max(_FAR, *bounds) or name in program.questions or name not in variables(*sets):
        return None
    exact = next((arm.at for arm, test in tests if test.operator in (op.IS, op.EQUAL, op.IS_NOT, op.UNEQUAL)), None)
    if exact:
        return f"If it can step over {exact.source}, on line {exact.line}, test with >= or <= there"
    return "Keep it within bounds"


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
    by_words = {_called(name): (name, count) for name, count in totals.items() if count > 1}
    return dict(by_words.values())  # All hidden rolls are called alike, and are named once.


def _called(name: str) -> str:
    if name.startswith(VISITS):
        return f'visited("{name.removeprefix(VISITS)}")'
    return "a hidden roll" if name.startswith("_#") else spelled(name.split()[-1])
