"""Comparisons of an answer with something that it can never be."""

from flowrun.errors import suggestion
from flowrun.program import operators as op
from flowrun.program.arithmetic import equal
from flowrun.program.expressions import FALSE, TRUE, Const, Expr, Op, Var, possible_values, spelled
from flowrun.program.model import Program
from flowrun.program.nodes import Logic, Question, Set, Unsupported, assigned_by
from flowrun.program.values import NULL, Scalar, same, shown
from flowrun.text import listed, quoted

_MATCHES = {op.IS: same, op.IS_NOT: same, op.AMONG: same, op.EQUAL: equal, op.UNEQUAL: equal}


class Options:
    """All that each variable of a <<pick>> or a <<yesno>> can hold, where that can be read off the flow."""

    def __init__(self, program: Program) -> None:
        self._has_modules = bool(program.modules)
        is_plain = not (program.strictness.forgiving or program.strictness.scripted or program.every(Unsupported))
        self._held: dict[str, list[Scalar | None]] = {
            node.variable: [] for node in program.every(Question) if is_plain and node.kind in ("pick", "yesno")
        }
        for node in program.assignments if self._held else ():
            for name in self._held.keys() & assigned_by(node):
                self._held[name] += _given_by(node)

    def mistake(self, test: Op) -> str | None:
        if not self._held or not (matches := _MATCHES.get(test.operator)):
            return None
        subject, *others = sorted(test.operands, key=lambda operand: isinstance(operand, Const))
        if not isinstance(subject, Var) or None in (held := self._held.get(subject.name, [None])):
            return None
        name, is_flag = spelled(subject.name), all(isinstance(value, bool) for value in held)
        for value in (other.value for other in others if isinstance(other, Const)):
            if value is NULL or value == "" or any(matches(value, each) for each in held):
                continue
            if is_flag:
                return f'{name} is true or false, and never {_written(value)}. Test {name} alone, or "not {name}".'
            nearest = suggestion(shown(value), list(map(shown, held))) if type(held[0]) is type(value) else ""
            if nearest or not self._has_modules:  # A module may take away an option that the flow still tests for.
                options = listed(dict.fromkeys(map(_written, held)), "or")
                return f"{name} is never {_written(value)}.{nearest or f' It is {options}.'}"
        return None


def _given_by(node: Logic) -> list[Scalar | None]:
    """None stands for a value that only play knows."""
    exprs: tuple[Expr, ...]
    match node:
        case Question(kind="pick"):
            exprs = node.arguments
        case Question(kind="yesno"):
            exprs = TRUE, FALSE
        case Set():
            exprs = (node.expr,) if node.expr else ()
        case _:
            return [None]
    return [value for expr in exprs for value in possible_values(expr)]


def _written(value: Scalar | None) -> str:
    return quoted(value) if isinstance(value, str) else shown(value)
