"""The types that rules give their variables, and the calculations that none of those would fit."""

from collections import defaultdict
from collections.abc import Iterator
from typing import assert_never

from flowrun.compiler.options import Options
from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, parts, spelled, variables
from flowrun.program.model import Program
from flowrun.program.nodes import If, Logic, Question, Set, assigned_by, expressions_of
from flowrun.program.values import Null, shown

_KINDS = {str: "text", bool: "true or false", list: "a list", dict: "a record", Null: "null"}
_MENDS = {
    str: 'Write the number without quotes, or compare with "is".',
    bool: "Use (test ? 1 : 0).",
    list: "Use its .length, or an item such as [0].",
    dict: "Use one of its members.",
    Null: "Give it a number.",
}


def type_mistakes(program: Program) -> Iterator[tuple[Location, str]]:
    types = Types(program)
    mistakes = {expr: mistake for expr in program.expressions if (mistake := types.first_mistake(expr))}
    for node in program.logic if mistakes else ():
        tests = [(arm.test, arm.at) for arm in node.arms if arm.test] if isinstance(node, If) else []
        for expr, at in tests or [(expr, node.at) for expr in expressions_of(node)]:
            if expr in mistakes:
                yield at, mistakes[expr]


class Types:
    """Only what is wrong for every type that a variable is ever given is a mistake. `object` stands for any type."""

    def __init__(self, program: Program) -> None:
        self.known: defaultdict[str, set[type]] = defaultdict(set)
        self.options = Options(program)
        writers = list(program.assignments)
        readers = defaultdict(list)
        for node in writers:
            for name in variables(*expressions_of(node)):
                readers[name].append(node)
        for node in writers:
            for name in assigned_by(node):
                if fresh := self.written(node) - self.known[name]:
                    self.known[name] |= fresh
                    writers += readers[name]

    def written(self, node: Logic) -> set[type]:
        if isinstance(node, Set) or (isinstance(node, Question) and node.kind == "pick"):
            return set().union(*map(self.of, expressions_of(node)))
        if isinstance(node, Question):
            return {list if node.faces else {"write": str, "yesno": bool}.get(node.kind, int)}
        return {object}

    def of(self, expr: Expr) -> set[type]:
        match expr:
            case Const(value):
                return {int if isinstance(value, float) else type(value)}
            case Var(name):
                return self.known[name]
            case Op(op.ADD, (left, right)):
                return {_sum_of(first, second) for first in self.of(left) for second in self.of(right)}
            case Op(op.CHOSEN, (_, *options)):
                return {object if kind is list else kind for option in options for kind in self.of(option)}
            case Op(operator, operands):
                return set().union(*map(self.of, operands[operator.passes])) if operator.passes else {operator.gives}
        assert_never(expr)

    def first_mistake(self, expr: Expr) -> str | None:
        return next(filter(None, (self.mistake(part) for part in parts(expr) if isinstance(part, Op))), None)

    def mistake(self, expr: Op) -> str | None:
        operator, operands = expr
        if operator in (op.AND, op.OR) and isinstance(operands[1], Const) and self.of(operands[0]) == {bool}:
            word = "and" if operator is op.AND else "or"
            lone = not isinstance(operands[1].value, bool)
            return f'Each side of "{word}" needs its own comparison: $x is 1 or $x is 2.' if lone else None
        if operator.takes not in ("numbers", "ordered"):
            return self.options.mistake(expr)
        types = list(map(self.of, operands))
        textual = [bool(kinds & {str, object}) for kinds in types]
        if operator.takes == "ordered" and (any(textual) if operator is op.ADD else all(textual)):
            return None
        for operand, kinds in zip(operands, types, strict=True):
            if kinds and not kinds & {int, object}:
                name = spelled(operand.name) if isinstance(operand, Var) and "#" not in operand.name else "One value"
                name = f'"{shown(operand.value)}"' if isinstance(operand, Const) else name
                kind = next(kind for kind in _KINDS if kind in kinds)
                return f"{name} is {_KINDS[kind]}, where a number is needed. {_MENDS[kind]}"
        return None


def _sum_of(first: type, second: type) -> type:
    return str if {first, second} & {str, list, dict} else object if object in (first, second) else int
