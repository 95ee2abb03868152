"""Whole numbers that depend on the state, as terms in six primitives. A test is a term that is 0 or 1.

`RULES` says each operator in those primitives. One that has no rule is still run, by the engine, value by value.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Literal

from flowrun.program import operators as op

Kind = Literal["variable", "sum", "negative", "zero", "either", "quotient"]


@dataclass(frozen=True, eq=False)
class Term:
    """`numbers` are a variable's bits, a sum's factors and then its constant, or a quotient's divisor.

    Its value, without the sign, is at most `size`.
    """

    kind: Kind
    operands: tuple["Term", ...]
    numbers: tuple[int, ...]
    size: int
    reads: frozenset[str]
    depth: int

    @property
    def factor(self) -> int:
        """The largest number that it multiplies by."""
        return max(map(abs, self.numbers[:-1]), default=1)


@lru_cache(maxsize=1 << 16)  # Terms that are alike are one object, so that what is worked out for one can be kept.
def _term(kind: Kind, operands: tuple[Term, ...], numbers: tuple[int, ...], size: int, *name: str) -> Term:
    reads = frozenset(name).union(*(operand.reads for operand in operands))
    return Term(kind, operands, numbers, size, reads, 1 + max((operand.depth for operand in operands), default=0))


def variable(name: str, bits: int) -> Term:
    """One bit holds a flag. More hold a number with its sign."""
    return _term("variable", (), (bits,), 1 << bits - 1, name)


def constant(value: int) -> Term:
    return _term("sum", (), (+value,), abs(value))


def total(*parts: tuple[int, Term], plus: int = 0) -> Term:
    factors: dict[Term, int] = {}
    for factor, term in parts:
        *inner, offset = term.numbers if term.kind == "sum" else (1, 0)
        plus += factor * offset
        for times, operand in zip(inner, term.operands if term.kind == "sum" else (term,), strict=True):
            factors[operand] = factors.get(operand, 0) + factor * times
    factors = {term: factor for term, factor in factors.items() if factor}
    if not plus and list(factors.values()) == [1]:
        return next(iter(factors))
    size = abs(plus) + sum(abs(factor) * term.size for term, factor in factors.items())
    return _term("sum", tuple(factors), (*factors.values(), plus), size)


def below(first: Term, second: Term) -> Term:
    gap = total((1, first), (-1, second))
    return _term("negative", (gap,), (), 1) if gap.reads else constant(gap.numbers[0] < 0)


def equal(first: Term, second: Term) -> Term:
    gap = total((1, first), (-1, second))
    return _term("zero", (gap,), (), 1) if gap.reads else constant(gap.numbers[0] == 0)


def untrue(term: Term) -> Term:
    return equal(term, ZERO)


def either(test: Term, yes: Term, no: Term) -> Term:
    if not test.reads:
        return yes if test.numbers[0] else no
    return _term("either", (test, yes, no), (), max(yes.size, no.size))


def floor(term: Term, divisor: int) -> Term:
    """The quotient by a positive divisor, rounded down."""
    return term if divisor == 1 else _term("quotient", (term,), (divisor,), term.size // divisor + 1)


def _ceil(term: Term, divisor: int) -> Term:
    return _negated(floor(_negated(term), divisor))


def _trunc(term: Term, divisor: int) -> Term:
    return either(below(term, ZERO), _ceil(term, divisor), floor(term, divisor))


def remainder(term: Term, divisor: int) -> Term:
    return total((1, term), (-divisor, _trunc(term, divisor)))


def _negated(term: Term) -> Term:
    return total((-1, term))


def least(*terms: Term) -> Term:
    return reduce(lambda first, second: either(below(first, second), first, second), terms)


def _most(*terms: Term) -> Term:
    return reduce(lambda first, second: either(below(first, second), second, first), terms)


ZERO = constant(0)

# These tell true from 1, so they hold only for operands of one type.
STRICT = (op.IS, op.IS_NOT, op.AMONG)
RULES: dict[op.Operator, Callable[..., Term]] = {
    **dict.fromkeys((op.ADD, op.INCREASE), lambda a, b: total((1, a), (1, b))),
    op.SUBTRACT: lambda a, b: total((1, a), (-1, b)),
    op.NEGATE: _negated,
    op.ABS: lambda a: _most(a, _negated(a)),
    op.MIN: least,
    op.MAX: _most,
    op.CLAMP: lambda a, b, c: _most(least(b, c), least(a, _most(b, c))),
    **dict.fromkeys((op.IS, op.EQUAL), equal),
    **dict.fromkeys((op.IS_NOT, op.UNEQUAL), lambda a, b: untrue(equal(a, b))),
    op.BELOW: below,
    op.ABOVE: lambda a, b: below(b, a),
    op.AT_MOST: lambda a, b: untrue(below(b, a)),
    op.AT_LEAST: lambda a, b: untrue(below(a, b)),
    op.AMONG: lambda a, *cases: _most(*(equal(a, case) for case in cases)),
    op.NOT: untrue,
    op.AND: least,  # These two, only in a dialect where they take nothing but true and false.
    op.OR: _most,
    op.DEFINED: lambda a: constant(1),
}
# Each is given a fraction, as its numerator and its denominator.
ROUNDINGS: dict[op.Operator, Callable[[Term, int], Term]] = {
    op.FLOOR: floor,
    op.CEIL: _ceil,
    op.TRUNC: _trunc,
    op.ROUND: lambda term, divisor: floor(total((2, term), plus=divisor), 2 * divisor),
}
