"""Tests brought into the form in which a rulebook states them."""

from collections.abc import Iterable

from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, conjuncts, is_op
from flowrun.sheet.fractions import Fractions

_MIRRORED = {op.BELOW: op.ABOVE, op.AT_MOST: op.AT_LEAST, op.ABOVE: op.BELOW, op.AT_LEAST: op.AT_MOST}
_SUBJECTIVE = (*op.COMPARISONS, op.AMONG, op.CALLED)


def simplified(test: Expr) -> Expr:
    """With a negation worked into what it denies."""
    match test:
        case Op(op.NOT, (Op(operator, operands),)) if operator in op.NEGATIONS:
            return Op(op.NEGATIONS[operator], operands)
        case Op(op.NOT, (Op(op.NOT, (inner,)),)):
            return simplified(inner)
        case Op(op.NOT, (Op(op.AND | op.OR as operator, operands),)):
            return Op(op.OR if operator is op.AND else op.AND, tuple(simplified(Op(op.NOT, (o,))) for o in operands))
    return test


def subject_of(test: Expr) -> Expr | None:
    """What a comparison is about."""
    if not (isinstance(test, Op) and test.operator in _SUBJECTIVE):
        return None
    return test.operands[_is_mirrored(test)]


def common_subject(tests: Iterable[Expr]) -> Expr | None:
    """The one thing that all the tests compare, if there is one."""
    pending, subjects = list(tests), set[Expr | None]()
    for test in pending:
        if isinstance(test, Op) and test.operator is op.OR:
            pending += test.operands
        else:
            subjects.update(map(subject_of, conjuncts(test)))
    return subjects.pop() if len(subjects) == 1 else None


def inclusive(test: Expr, fractions: Fractions) -> tuple[op.Operator, tuple[Expr, ...]]:
    """A comparison's operator and limits, with its subject on the left, and "over 9" turned into "10 or more".

    That is not done for a subject among the `fractions`, which could fall between the two.
    """
    assert isinstance(test, Op)
    operator, limits = test.operator, test.operands[1:]
    if _is_mirrored(test):
        operator, limits = _MIRRORED.get(operator, operator), test.operands[:1]
    none = (operator, *limits) in ((op.BELOW, Const(1)), (op.AT_MOST, Const(0)), (op.EQUAL, Const(0)))
    if none and is_op(subject_of(test), op.COUNT):
        return op.IS, (Const(0),)
    if (
        operator in (op.BELOW, op.ABOVE)
        and isinstance(limits[0], Const)
        and type(bound := limits[0].value) is int
        and test.operands[_is_mirrored(test)] not in fractions
    ):
        return (op.AT_MOST, (Const(bound - 1),)) if operator is op.BELOW else (op.AT_LEAST, (Const(bound + 1),))
    return operator, limits


def _is_mirrored(test: Op) -> bool:
    return test.operator in op.COMPARISONS and isinstance(test.operands[0], Const)
