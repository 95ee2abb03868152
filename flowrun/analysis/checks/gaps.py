"""All the values that fall through a table or a <<oneof>>, where a search shows only the first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from math import floor, inf, isfinite

from flowrun.analysis.budget import Budget
from flowrun.analysis.checks.certainty import POSSIBLE
from flowrun.analysis.checks.plan import EveryPlay
from flowrun.analysis.explorer.search import explore
from flowrun.engine.evaluation import Rigour, evaluator
from flowrun.engine.instructions import MEND_A_GAP
from flowrun.engine.state import Broken, Fault
from flowrun.errors import Location
from flowrun.findings import Finding
from flowrun.program import operators as op
from flowrun.program.expressions import FALSE, Const, Expr, Op, Var, applied, is_op
from flowrun.program.model import Program
from flowrun.program.nodes import Arm, Assert, Body, If, numbered, with_bodies
from flowrun.program.values import Scalar, shown, truthy
from flowrun.text import listed, quoted

_KEY, _OTHERS = Var("key"), "others"
_MOST_NAMED = 12


def key_of(node: If) -> Expr | None:
    """The one thing that all its arms compare with fixed values, if there is one."""
    tests = _comparisons(*(arm.test for arm in node.arms if arm.test))
    sides = [[each for each in test.operands if not isinstance(each, Const)] for test in tests if isinstance(test, Op)]
    alike = all(is_op(test, *op.COMPARISONS, op.CALLED) for test in tests) and all(each == sides[0] for each in sides)
    return sides[0][0] if sides and alike and len(sides[0]) == 1 else None


def with_gaps_named(program: Program, findings: list[Finding], budget: Budget, spare_bits: int) -> list[Finding]:
    """Each stretch of values that no arm covers is made a fault of its own, and the search is run again."""
    traps = _Traps(program, {finding.at for finding in findings if finding.code == "gap"})
    if not traps.laid:
        return findings
    search = explore(EveryPlay(traps.program), budget, spare_bits)
    prompts = (point.state.prompt for point in search.points.values() if point.reach != search.stepper.nothing)
    sprung = {prompt.at for prompt in prompts if isinstance(prompt, Fault) and search.finished}

    def named(finding: Finding) -> Finding:
        gaps = defaultdict(list)
        for trap, (at, kind, words) in traps.laid.items():
            if trap in sprung and at == finding.at and finding.code == "gap":
                gaps[kind].append(words)
        told = [_sentence(kind, spans) for kind, spans in gaps.items() if spans != [_OTHERS]]
        doubt = [POSSIBLE] * (finding.severity == "warning")
        return finding._replace(message=" ".join([*told, MEND_A_GAP, *doubt])) if told else finding

    return list(map(named, findings))


class _Traps:
    """The `program` with an assertion that fails in each gap. Those that are `laid` are known by their places."""

    def __init__(self, program: Program, places: set[Location]) -> None:
        self.program, self._places = program, places
        self.laid: dict[Location, tuple[Location, str, str]] = {}
        names = {at.passage for at in places} & program.bodies.keys()
        bodies = {name: numbered(self._laid_in(program.bodies[name]), name) for name in names}
        self.program = replace(program, bodies={**program.bodies, **bodies})

    def _laid_in(self, body: Body) -> Body:
        nodes = (with_bodies(node, self._laid_in) for node in body)
        return tuple(self._closed(node) if isinstance(node, If) and node.at in self._places else node for node in nodes)

    def _closed(self, node: If) -> If:
        if not (node.exclusive and node.arms[-1].test and (key := key_of(node))):
            return node
        arms = []
        for words, test in [*self._uncovered(node, key), (_OTHERS, None)]:
            trap = node.at._replace(source=f"{node.kind} {words}")
            self.laid[trap] = node.at, node.kind, words
            arms.append(Arm(test, (Assert(FALSE, trap),), trap))
        return node._replace(arms=(*node.arms, Arm(None, (If(tuple(arms), "implied", node.at),), node.at)))

    def _uncovered(self, node: If, key: Expr) -> Iterator[tuple[str, Expr]]:
        tests = [arm.test for arm in node.arms if arm.test]
        rules = [evaluator(_keyed(test, key), node.at, Rigour.INFINITY) for test in tests]

        def is_covered(value: Scalar) -> bool:
            with suppress(Broken):
                return any(truthy(rule({_KEY.name: value})) for rule in rules)
            return True

        picks = self.program.questions.get(key.name, ()) if isinstance(key, Var) else ()
        options = (each for question in picks if question.kind == "pick" for each in question.arguments)
        for word in dict.fromkeys(each.value for each in options if isinstance(each, Const)):
            if isinstance(word, str) and not is_covered(word):
                yield quoted(word), applied(op.IS, key, Const(word))
        sides = (side for test in _comparisons(*tests) if isinstance(test, Op) for side in test.operands)
        limits = [side.value for side in sides if isinstance(side, Const)]
        numbers = [floor(limit) for limit in limits if isinstance(limit, int | float) and isfinite(limit)]
        if len(numbers) == len(limits):
            for covered, (*run,) in groupby(_stretches(numbers), lambda ends: is_covered(min(ends, key=abs))):
                if not covered:
                    low, high = run[0][0], run[-1][1]
                    ends = (applied(op.AT_LEAST, key, Const(low)), applied(op.AT_MOST, key, Const(high)))
                    yield _span(low, high), ends[1] if low == -inf else ends[0] if high == inf else Op(op.AND, ends)


def _comparisons(*tests: Expr) -> list[Expr]:
    found = []
    for test in tests:
        found += _comparisons(*test.operands) if isinstance(test, Op) and is_op(test, op.AND, op.OR, op.NOT) else [test]
    return found


def _keyed(expr: Expr, key: Expr) -> Expr:
    if expr == key:
        return _KEY
    return Op(expr.operator, tuple(_keyed(each, key) for each in expr.operands)) if isinstance(expr, Op) else expr


def _stretches(limits: Sequence[int]) -> list[tuple[float, float]]:
    """The whole numbers, cut so that no comparison with one of the limits can tell two of a stretch apart."""
    cuts = sorted({cut for limit in limits for cut in (limit, limit + 1)})
    return list(zip([-inf, *cuts], [*(cut - 1 for cut in cuts), inf], strict=True))


def _span(low: float, high: float) -> str:
    if low == -inf or high == inf:
        return f"{shown(high)} or less" if low == -inf else f"{shown(low)} or more"
    return shown(low) if low == high else f"{shown(low)} to {shown(high)}"


def _sentence(kind: str, spans: list[str]) -> str:
    *first, last = named = [span for span in spans if span != _OTHERS][:_MOST_NAMED]
    values = f"{', '.join(first)}, or {last}" if first and " or " in "".join(named) else listed(named, "or")
    values += ", among others" * (len(named) < len(spans))
    fails = "rule of this <<oneof>> applies to" if kind == "oneof" else f"{kind} of this table fits"
    return f"No {fails} {values}."
