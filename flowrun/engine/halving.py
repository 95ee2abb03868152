"""A long table is looked up by halves, so that trying each of its rows does not test every other."""

from math import inf
from typing import NamedTuple

from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, applied
from flowrun.program.nodes import Arm, If

_LONG, _MOST_IN_A_PART = 32, 4


class Span(NamedTuple):
    """A test can hold only while its key is within these bounds."""

    key: Expr
    low: float
    high: float


def halved(node: If) -> If:
    """A branch that goes to the same arm, or has the same fault."""
    if not node.exclusive or len(node.arms) <= _LONG:
        return node
    spans = [(arm, arm.test and _span(arm.test)) for arm in node.arms]
    keys = {span and span.key for arm, span in spans if arm.test}
    return _in_halves(node, key, spans) if len(keys) == 1 and (key := keys.pop()) else node


def _in_halves(node: If, key: Expr, spans: list[tuple[Arm, Span | None]]) -> If:
    """An arm with no span takes what the others leave, and is in both."""
    if len(spans) > _MOST_IN_A_PART:
        lows = sorted(span.low for _, span in spans if span)
        middle, at = lows[len(lows) // 2], node.arms[0].at
        below = [(arm, span) for arm, span in spans if not span or span.low < middle]
        above = [(arm, span) for arm, span in spans if not span or span.high >= middle]
        if max(len(below), len(above)) <= len(spans) * 2 // 3:
            lower = Arm(applied(op.BELOW, key, Const(middle)), (_in_halves(node, key, below),), at)
            return node._replace(arms=(lower, Arm(None, (_in_halves(node, key, above),), at)), kind="implied")
    return node._replace(arms=tuple(arm for arm, _ in spans))


def _span(test: Expr) -> Span | None:
    match test:
        case Op(op.AND | op.OR as operator, (left, right)):
            first, second = _span(left), _span(right)
            if first and second and first.key == second.key:
                lowest, highest = (max, min) if operator is op.AND else (min, max)
                return Span(first.key, lowest(first.low, second.low), highest(first.high, second.high))
        case Op(op.IS | op.EQUAL, (key, Const(int(bound) | float(bound)))):
            return Span(key, bound, bound)
        case Op(op.AT_LEAST | op.ABOVE, (key, Const(int(bound) | float(bound)))):
            return Span(key, bound, inf)
        case Op(op.AT_MOST | op.BELOW, (key, Const(int(bound) | float(bound)))):
            return Span(key, -inf, bound)
    return None
