"""Lists, such as an inventory, whose order makes no difference to play. A search need not tell their orders apart.

Nor need it count an item past a *cap*, if the list's length is only ever held against bounds below that.
"""

from collections import Counter
from collections.abc import Iterator
from math import ceil, inf
from typing import Any, TypeAlias

from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, is_op
from flowrun.program.model import Program
from flowrun.program.nodes import Change, Logic, Print, Set, assigned_by, expressions_of
from flowrun.program.values import COLLECTIONS
from flowrun.program.visits import matters_in, matters_within

# Variables, each with a cap that would do for one use of it, or None if its order may matter there.
Uses: TypeAlias = Iterator[tuple[str, float | None]]
_CHANGES = {**dict.fromkeys((op.PUSH, op.PUSH_UNIQUE, op.UNSHIFT, op.DELETE, op.DELETE_ALL), 1), op.DELETE_FIRST: inf}


def bags_of(program: Program) -> dict[str, float]:
    """The cap of each."""
    logic = program.logic if program.has_collections else ()
    caps = {node.variable: 1.0 for node in logic if isinstance(node, Set) and is_op(node.expr, op.LIST)}
    for name, cap in (use for node in logic if caps for use in _uses(node, program.dialect.typed)):
        if cap is None:
            caps.pop(name, None)
        elif name in caps:
            caps[name] = max(cap, caps[name])
    return caps


def as_bag(items: list[Any], cap: float) -> list[Any]:
    """Equal for lists that hold the same, counting no item past the cap."""
    if not COLLECTIONS.isdisjoint(map(type, items)):
        return items
    return [text for text, count in sorted(Counter(map(repr, items)).items()) for _ in range(ceil(min(count, cap)))]


def _uses(node: Logic, adds_lists: bool) -> Uses:
    exprs = expressions_of(node)
    match node:
        case Print(Var() | Op(op.JOIN | op.UNMARKED, (Var(),)) | Op(op.JOIN, (Var(), Const()))):
            return
        case Set(name, Op(operator, (Var(source), *more))) if source == name and (
            operator is op.CONCAT or (adds_lists and operator in (op.ADD, op.SUBTRACT))
        ):
            exprs = tuple(more)
        case Change(None, Op(operator, (Var(name), *more))) if operator in _CHANGES:
            yield name, _CHANGES[operator]
            exprs = tuple(more)
        case Set(_, None | Const() | Op(op.LIST)):
            pass
        case _:  # What it assigns may be shared with another variable.
            yield from ((name, None) for name in assigned_by(node))
    for expr in exprs:
        yield from _reads(expr, matters_in(node))


def _reads(expr: Expr, matters: float) -> Uses:
    match expr:
        case Var(name):
            yield name, None
            return
        case Op(op.INCLUDES | op.ANY_OF | op.ALL_OF | op.DEFINED, (Var(), *rest)):
            pass
        case Op(op.COUNT, (Var(name), *rest)) | Op(op.MEMBER, (Var(name), Const("length"), *rest)):
            yield name, matters
        case Op(_, [*rest]):
            pass
        case _:
            return
    for operand in rest:
        yield from _reads(operand, matters_within(expr, matters))
