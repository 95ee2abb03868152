"""Sets of values of the packed variables, as binary decision diagrams. A term becomes a circuit over their bits."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, reduce
from operator import and_, or_
from typing import NamedTuple, TypeAlias, assert_never

from oxidd.bdd import BDDFunction, BDDManager, BDDSubstitution
from oxidd.util import BooleanOperator

from flowrun.analysis.explorer import terms
from flowrun.analysis.explorer.terms import Term

# In two's complement, lowest first. The last is the sign, and stands for all further bits.
Bits: TypeAlias = list[BDDFunction]
_CACHED_RESULTS = 1 << 19
# Otherwise oxidd reserves a gigabyte for its thread's stack, and aborts the process where memory is capped.
os.environ.setdefault("OXIDD_STACK_SIZE", str(128 << 20))


class Relation(NamedTuple):
    """A move. `pairs` holds between the values before it and those after, of the variables that it changes."""

    guard: BDDFunction
    pairs: BDDFunction
    before: BDDFunction
    after: BDDFunction
    to_before: BDDSubstitution
    to_after: BDDSubstitution


class Diagrams:
    """Variables that are calculated together form a group. Their bits alternate, which keeps sums small."""

    def __init__(self, groups: Iterable[tuple[Sequence[str], int]], most_nodes: int) -> None:
        self.manager = BDDManager(most_nodes, _CACHED_RESULTS, 1)
        self.true, self.false = self.manager.true(), self.manager.false()
        # For each bit, lowest first. Its value after a move is on the next level.
        self.levels: dict[str, range] = {}
        self.depth = 0
        for names, width in groups:
            stride = 2 * len(names)
            for index, name in enumerate(names):
                self.levels[name] = range(self.depth + 2 * index, self.depth + stride * width, stride)[::-1]
            self.depth += stride * width
        self.manager.add_vars(self.depth)
        self.bits, self.among, self._renaming = cache(self._bits), cache(self._among), cache(self._renamed)

    def holds(self, term: Term) -> BDDFunction:
        return reduce(or_, self.bits(term))

    def having(self, slots: Mapping[str, int], values: Mapping[str, int]) -> BDDFunction:
        """Where the variables, each of so many bits, have these values."""
        bits = (
            (self.manager.var if values[name] >> place & 1 else self.manager.not_var)(level)
            for name, width in slots.items()
            for place, level in enumerate(self.levels[name][:width])
        )
        return reduce(and_, bits, self.true)

    def sample(self, members: BDDFunction, slots: Mapping[str, int]) -> dict[str, int]:
        picked, found = members.pick_cube() or [], {}
        for name, width in slots.items():
            value = sum(1 << place for place, level in enumerate(self.levels[name][:width]) if picked[level])
            found[name] = bool(value) if width == 1 else value - (value >> width - 1 << width)
        return found

    def count(self, members: BDDFunction, slots: Mapping[str, int]) -> int:
        return members.sat_count(self.depth) >> self.depth - sum(slots.values())

    def without(self, members: BDDFunction, names: Iterable[str]) -> BDDFunction:
        return members.exists(self._renaming(tuple(names))[0])

    def relation(
        self, guard: BDDFunction, changes: Mapping[str, Term], slots: Mapping[str, int], forgotten: Iterable[str]
    ) -> Relation:
        pairs = guard
        for name, term in changes.items():
            for level, bit in zip(self.levels[name], _resized(self.bits(term), slots[name]), strict=False):
                pairs &= self.manager.var(level + 1).equiv(bit)
        before = self._renaming(tuple({*changes, *forgotten}))[0]
        return Relation(guard, pairs, before, *self._renaming(tuple(changes))[1:])

    def image(self, relation: Relation, members: BDDFunction) -> BDDFunction:
        return members.apply_exists(BooleanOperator.AND, relation.pairs, relation.before).substitute(relation.to_before)

    def preimage(self, relation: Relation, members: BDDFunction) -> BDDFunction:
        return members.substitute(relation.to_after).apply_exists(BooleanOperator.AND, relation.pairs, relation.after)

    def _renamed(self, names: tuple[str, ...]) -> tuple[BDDFunction, BDDFunction, BDDSubstitution, BDDSubstitution]:
        levels, var = sorted((level for name in names for level in self.levels[name]), reverse=True), self.manager.var
        return (
            reduce(and_, map(var, levels), self.true),
            reduce(and_, (var(level + 1) for level in levels), self.true),
            BDDFunction.make_substitution((level + 1, var(level)) for level in levels),
            BDDFunction.make_substitution((level, var(level + 1)) for level in levels),
        )

    def _among(self, name: str, options: Sequence[int]) -> BDDFunction:
        width = len(self.levels[name])
        if not isinstance(options, range):
            return reduce(or_, (self.having({name: width}, {name: option}) for option in options))
        low, high, term = terms.constant(options[0]), terms.constant(options[-1]), terms.variable(name, width)
        return ~(self.holds(terms.below(term, low)) | self.holds(terms.below(high, term)))

    def _bits(self, term: Term) -> Bits:
        operands, width = list(map(self.bits, term.operands)), term.size.bit_length() + 1
        match term.kind:
            case "variable":
                bits = list(map(self.manager.var, self.levels[min(term.reads)][: term.numbers[0]]))
                return bits if len(bits) > 1 else [*bits, self.false]
            case "sum":
                bits = self._constant(term.numbers[-1], width)
                for factor, operand in zip(term.numbers, operands, strict=False):
                    for shift in range(abs(factor).bit_length()):
                        if abs(factor) >> shift & 1:
                            bits = self._added(bits, [self.false] * shift + operand, subtract=factor < 0)
                return bits
            case "negative":
                return [operands[0][-1], self.false]
            case "zero":
                return [~reduce(or_, operands[0]), self.false]
            case "either":
                return list(map(operands[0][0].ite, *(_resized(bits, width) for bits in operands[1:])))
            case "quotient":
                return _resized(self._divided(operands[0], term.numbers[0]), width)
        assert_never(term.kind)

    def _constant(self, value: int, width: int) -> Bits:
        return [self.true if value >> place & 1 else self.false for place in range(width)]

    def _added(self, first: Bits, second: Bits, *, subtract: bool) -> Bits:
        carry, bits = self.true if subtract else self.false, []
        for left, right in zip(first, _resized(second, len(first)), strict=True):
            differ = left.equiv(right) if subtract else left ^ right
            bits.append(differ ^ carry)
            carry = differ.ite(carry, left)
        return bits

    def _divided(self, bits: Bits, divisor: int) -> Bits:
        """Long division. Rounding down, the quotient of a negative x is the complement of that of its complement."""
        sign, width = bits[-1], divisor.bit_length() + 2
        rest, quotient = self._constant(0, width), []
        for bit in reversed(bits):
            rest = [bit ^ sign, *rest[:-1]]
            less = self._added(rest, self._constant(divisor, width), subtract=True)
            quotient.append(less[-1].equiv(sign))
            rest = list(map(less[-1].ite, rest, less))
        return quotient[::-1]


def _resized(bits: Bits, width: int) -> Bits:
    return bits[:width] + bits[-1:] * (width - len(bits))
