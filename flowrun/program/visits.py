"""Which passages' visits a story counts, and how high a count can make a difference."""

from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING

from flowrun.program import operators as op
from flowrun.program.expressions import PASSAGE, VISITS, Const, Expr, Op, Var, possible_values
from flowrun.program.nodes import Assert, If, Include, Logic, Loop, Print, expressions_of
from flowrun.program.values import number, shown

if TYPE_CHECKING:
    from flowrun.program.model import Program


def counted_passages(program: "Program") -> dict[str, float]:
    if VISITS not in program.mentioned:
        return {}
    passages, caption = program.story.passages, program.frame.caption
    if any(None in possible_values(node.target) for node in program.every(Include)):
        asked = [each for node in program.logic for each in asked_by(node, None)]
    else:
        frame = program.framed(program.skeleton(caption) if caption else ())
        nodes = (
            (node, name)
            for name in (passages if frame else program.bodies)
            for node in program.with_includes(program.skeleton(name) + frame, program.skeleton)
        )
        asked = [each for node, name in nodes for each in asked_by(node, name)]
    highest: dict[str | None, float] = {}
    for name, count in asked:
        highest[name] = max(count, highest.get(name, 0))
    names = passages if None in highest else filter(None, highest)
    return {name: max(highest.get(name, 0), highest.get(None, 0)) for name in names}


def asked_by(node: Logic, here: str | None) -> Iterator[tuple[str | None, float]]:
    """The passages whose visits the node reads when it runs `here`, with None for any that is computed."""
    for expr in expressions_of(node):
        yield from _asked(expr, matters_in(node), here)


def matters_in(node: Logic) -> float:
    """How far a count matters as an expression of the node: its values from there up all have one effect."""
    return 0 if isinstance(node, Print) else 1 if isinstance(node, If | Assert | Loop) else inf


def matters_within(expr: Op, matters: float) -> float:
    """How far a count matters as an operand, in an expression that matters so far."""
    operator, operands = expr
    bounds = [number(operand.value) for operand in operands if isinstance(operand, Const)]
    if (operator in op.COMPARISONS or operator is op.AMONG) and len(bounds) == len(operands) - 1:
        return max(0, *bounds) + 1
    return 1 if operator is op.NOT else max(matters, 1) if operator.lazy else inf


def _asked(expr: Expr, matters: float, here: str | None) -> Iterator[tuple[str | None, float]]:
    if not isinstance(expr, Op):
        return
    operator, operands = expr
    for name in operands[1:] if operator in (op.VISITED, op.HAS_VISITED) else ():
        for value in [here] if name == Var(PASSAGE) else possible_values(name):
            yield None if value is None else shown(value), matters if operator is op.VISITED else 1
    for operand in operands:
        yield from _asked(operand, matters_within(expr, matters), here)
