"""Expressions as trees. Two are equal only if they are written alike, which plain tuples would not ensure."""

from typing import NamedTuple, TypeAlias

from flowrun.program import operators as op
from flowrun.program.values import Scalar

# Variables that the engine keeps. No flow can spell a name with # in it.
PASSAGE, PREVIOUS, VISITS = "#passage", "#previous", "#visits"
# Unlike PREVIOUS, the passage that was LAST shown may be this one. HISTORY lists all that were shown before this.
LAST, HISTORY = "#last", "#history"
ARGUMENTS = "_args"
# The hidden roll by which a check tries each way that unknown logic could go.
FORK = "_#fork"


class Const(NamedTuple):
    value: Scalar

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and type(self.value) is type(other.value) and self.value == other.value

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self[0])


class Var(NamedTuple):
    """A variable, named without its $. A temporary one keeps its _, and is forgotten on leaving a passage."""

    name: str

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Var) and self.name == other.name

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self[0])


class Op(NamedTuple):
    operator: op.Operator
    operands: tuple["Expr", ...]


Expr: TypeAlias = Const | Var | Op

TRUE, FALSE = Const(True), Const(False)
OPAQUE = Op(op.UNKNOWN, ())


def applied(operator: op.Operator, *operands: Expr) -> Op:
    return Op(operator, operands)


def is_op(expr: Expr | None, *operators: op.Operator) -> bool:
    return isinstance(expr, Op) and expr.operator in operators


def negated(test: Expr) -> Expr:
    return test.operands[0] if isinstance(test, Op) and test.operator is op.NOT else applied(op.NOT, test)


def parts(*exprs: Expr) -> list[Expr]:
    """The expressions and everything inside them, left to right."""
    found, pending = [], list(exprs[::-1])
    while pending:
        found.append(part := pending.pop())
        if isinstance(part, Op):
            pending += part.operands[::-1]
    return found


def variables(*exprs: Expr) -> list[str]:
    names = []
    for expr in exprs:
        if isinstance(expr, Op):
            names += variables(*expr.operands)
        elif isinstance(expr, Var):
            names.append(expr.name)
    return names


def conjuncts(expr: Expr) -> list[Expr]:
    """The conditions that "and" joins."""
    if isinstance(expr, Op) and expr.operator is op.AND:
        return [part for operand in expr.operands for part in conjuncts(operand)]
    return [expr]


def possible_values(expr: Expr) -> list[Scalar | None]:
    """The values that the expression can be seen to take, with None for any that depends on play."""
    match expr:
        case Const():
            return [expr.value]
        case Op(op.CHOSEN | op.WHETHER, (_, *options)):
            return [value for option in options for value in possible_values(option)]
    return [None]


def shared_by(expr: Expr) -> list[str]:
    """The variables whose lists or records could be, or be inside, what the expression gives or changes."""
    if not isinstance(expr, Op):
        return [expr.name] if isinstance(expr, Var) else []
    if not expr.operator.effect and (expr.operator.gives in (int, str, bool) or expr.operator in (op.ADD, op.CLONE)):
        return []
    operands = expr.operands[:1] if expr.operator is op.MEMBER else expr.operands[expr.operator.passes or slice(None)]
    return [name for operand in operands for name in shared_by(operand)]


def spelled(name: str) -> str:
    """A variable as an author writes it."""
    return name if name[0] in "_$" else f"${name}"
