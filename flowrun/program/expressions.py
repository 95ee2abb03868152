"""Expressions as trees."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

Value: TypeAlias = int | bool | str

COMPARISONS = ("is", "isnot", "eq", "neq", "lt", "lte", "gt", "gte")
NEGATIONS = dict(zip(COMPARISONS, ("isnot", "is", "neq", "eq", "gte", "gt", "lte", "lt"), strict=True))
DIVISIONS = ("floor", "ceil", "trunc")
NUMERIC = ("-", "*", "%", "neg", "min", "max", "abs", "clamp", *DIVISIONS)

# Variables that the engine keeps. No flow can spell a name that starts with #.
PASSAGE = "#passage"
PREVIOUS = "#previous"


class Const(NamedTuple):
    value: Value


class Var(NamedTuple):
    """A variable, named without its $. A temporary one keeps its _, and is forgotten on leaving a passage."""

    name: str


class Op(NamedTuple):
    operator: str
    operands: tuple["Expr", ...]


Expr: TypeAlias = Const | Var | Op

# Stands for code that flowrun cannot work out. It never leaves the compiler, except as a link's unknown target.
OPAQUE = Op("opaque", ())


def parts(expr: Expr) -> Iterator[Expr]:
    """The expression and everything inside it, left to right."""
    pending = [expr]
    while pending:
        yield (part := pending.pop())
        if isinstance(part, Op):
            pending.extend(reversed(part.operands))


def variables(*exprs: Expr) -> list[str]:
    return [part.name for expr in exprs for part in parts(expr) if isinstance(part, Var)]


def conjuncts(expr: Expr) -> list[Expr]:
    """The conditions that "and" joins."""
    if isinstance(expr, Op) and expr.operator == "and":
        return [part for operand in expr.operands for part in conjuncts(operand)]
    return [expr]


def possible_values(expr: Expr) -> list[Value | None]:
    """The values that the expression can be seen to take, with None for any that depends on play."""
    match expr:
        case Const(value):
            return [value]
        case Op("choose" | "?", (_, *options)):
            return [value for option in options for value in possible_values(option)]
    return [None]


def shown(value: Value | None) -> str:
    """A value as JavaScript would print it."""
    if value is None:
        return "undefined"
    return str(value).lower() if isinstance(value, bool) else str(value)


def spelled(name: str) -> str:
    """A variable as an author writes it."""
    return name if name[0] in "_$" else f"${name}"
