"""Expressions and instructions in words, with the flow's own prompts as the names of things."""

import re
from collections.abc import Iterable
from itertools import groupby

from flowrun.engine.queries import fixed_query
from flowrun.program import operators as op
from flowrun.program.expressions import PASSAGE, PREVIOUS, Const, Expr, Op, Var, conjuncts
from flowrun.program.model import Program
from flowrun.program.nodes import Question, Set
from flowrun.program.values import Answer, shown
from flowrun.text import capitalised, listed

_MIRRORED = {op.BELOW: op.ABOVE, op.AT_MOST: op.AT_LEAST, op.ABOVE: op.BELOW, op.AT_LEAST: op.AT_MOST}
_BOUNDS = {op.BELOW: "below {}", op.AT_MOST: "{} or less", op.ABOVE: "above {}", op.AT_LEAST: "{} or more"}


class Wording:
    def __init__(self, program: Program) -> None:
        self.names = {name: questions[0].prompt.rstrip(":. ") for name, questions in program.questions.items()}
        self.names |= {PASSAGE: "this step", PREVIOUS: "the step before"}

    def name(self, variable: str) -> str:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", variable).strip(" $").replace("#", "note ")
        name = self.names.get(variable) or (spaced.upper() if len(spaced) == 2 else capitalised(spaced))
        return f"“{name}”" if name.endswith("?") else name

    def value(self, expr: Expr) -> str:
        match expr:
            case Const(value):
                return figure(value)
            case Var(name):
                return self.name(name)
            case Op(op.ADD | op.TEXT, operands) if expr.operator == op.TEXT or any(map(_is_text, operands)):
                return "".join(self.value(part) if _is_text(part) else f"({self.value(part)})" for part in operands)
            case Op(op.ADD | op.SUBTRACT | op.MULTIPLY as sign, (left, right)):
                loose = (op.ADD, op.MULTIPLY) if sign is not op.MULTIPLY else (op.MULTIPLY,)
                return sign.words.format(self.part(left, loose), self.part(right, loose[sign is op.SUBTRACT :]))
            case Op(op.FLOOR | op.CEIL | op.TRUNC | op.ROUND | op.CLAMP as name, (inner, *bounds)):
                return name.words.format(self.value(inner), *map(self.part, bounds))
            case Op(op.DIVIDE, (left, right)):
                return op.DIVIDE.words.format(self.part(left, (op.MULTIPLY,)), self.part(right))
            case Op(op.MIN | op.MAX as name, (inner, Const(bound))):
                return f"{self.value(inner)}, but at {'most' if name is op.MIN else 'least'} {figure(bound)}"
            case Op(op.WHETHER, (test, when_true, when_false)):
                return op.WHETHER.words.format(self.condition(test), self.part(when_true), self.part(when_false))
            case Op(op.CHOSEN, (_, *options)):
                return f"{listed(map(self.part, options), 'or', len(options))}, at random"
        if isinstance(expr, Op) and expr.operator.gives is not bool and expr.operator not in (op.AND, op.OR):
            return self.phrase(expr)
        return f"whether {self.condition(expr)}"

    def phrase(self, expr: Op) -> str:
        """An operation in the words of its row."""
        parts = list(map(self.part, expr.operands))
        every, rest = listed(parts, most=len(parts)) or "nothing", listed(parts[1:], most=len(parts)) or "0"
        return expr.operator.words.format(*parts, all=every, rest=rest)

    def part(self, expr: Expr, unbracketed: tuple[op.Operator, ...] = ()) -> str:
        bare = not isinstance(expr, Op) or expr.operator in unbracketed
        return self.value(expr) if bare else f"({self.value(expr)})"

    def condition(self, test: Expr) -> str:
        """A full clause, such as "Hit points is 0 or less"."""
        match test:
            case Op(op.AND, _):
                groups = groupby(conjuncts(test), key=lambda part: repr(subject_of(part) or id(part)))
                return " and ".join(self.clause(list(group)) for _, group in groups)
            case Op(op.OR, operands):
                return ", or ".join(map(self.condition, operands))
            case Op(op.NOT, (Op(op.DEFINED, (inner,)),)):
                return f"{self.value(inner)} is not noted"
            case Op(op.DEFINED, (inner,)):
                return f"{self.value(inner)} is noted"
            case Op(op.NOT, (Op(name, operands),)) if name in op.NEGATIONS:
                return self.condition(Op(op.NEGATIONS[name], operands))
            case Op(op.NOT, (Var() as inner,)):
                return f"{self.value(inner)} is not marked"
            case Op(op.NOT, (inner,)):
                return f"it is false that ({self.condition(inner)})"
            case Var():
                return f"{self.value(test)} is marked"
            case Const(value):
                return "always" if value else "never"
            case Op(operator, _) if operator.gives is bool and not subject_of(test):
                return self.phrase(test)
        return self.clause([test]) if subject_of(test) else f"{self.value(test)} is not 0"

    def clause(self, parts: list[Expr]) -> str:
        if subject := subject_of(parts[0]):
            return f"{self.value(subject)} is {self.span(parts)}"
        either = isinstance(parts[0], Op) and parts[0].operator == op.OR
        return f"({self.condition(parts[0])})" if either else self.condition(parts[0])

    def case(self, test: Expr) -> str:
        """A test on a subject that is named elsewhere, such as "3 to 4"."""
        if isinstance(test, Op) and test.operator == op.OR:
            return "; or ".join(map(self.case, test.operands))
        return self.span(conjuncts(test))

    def span(self, tests: list[Expr]) -> str:
        bounds: list[tuple[op.Operator, str]] = []
        excluded: list[str] = []
        for test in tests:
            assert isinstance(test, Op)
            operator, limits = _inclusive(test)
            words = listed(map(self.value, limits), "or")
            excluded.append(words) if operator in (op.IS_NOT, op.UNEQUAL) else bounds.append((operator, words))
        phrases = [_BOUNDS.get(operator, "{}").format(words) for operator, words in bounds]
        if len(bounds) > 1:
            phrases = [
                phrase if operator in _BOUNDS else f"exactly {phrase}"
                for phrase, (operator, _) in zip(phrases, bounds, strict=True)
            ]
        if len(bounds) == 2 and {operator for operator, _ in bounds} == {op.AT_LEAST, op.AT_MOST}:
            phrases = [
                " to ".join(
                    dict.fromkeys(words for _, words in sorted(bounds, key=lambda bound: bound[0] is op.AT_MOST))
                )
            ]
        return ", ".join(filter(None, [" and ".join(phrases), f"not {listed(excluded, 'or')}" * bool(excluded)]))

    def assignment(self, node: Set) -> str:
        name = self.name(node.variable)
        match node.expr:
            case None:
                return f"Forget {name}."
            case Const(bool(value)):
                return f"{'Mark' if value else 'Unmark'} {name}."
            case Op(op.ADD | op.INCREASE | op.SUBTRACT as sign, (Var(variable), amount)) if variable == node.variable:
                return (
                    f"Add {self.value(amount)} to {name}."
                    if sign is not op.SUBTRACT
                    else f"Take {self.value(amount)} from {name}."
                )
        return f"Set {name} to {self.value(node.expr)}."

    def name_draw(self, node: Question) -> None:
        """A hidden roll is used once, so it is named where it is used."""
        low, high = map(self.part, node.arguments)
        self.names[node.variable] = f"d{high}" if low == "1" else f"a random number from {low} to {high}"

    def question(self, node: Question) -> str:
        values = list(map(self.value, node.arguments))
        name = node.prompt.rstrip(":. ") or self.name(node.variable)
        if node.kind == "roll":
            query = fixed_query(node)
            words = query.dice.words if query and query.dice else f"Roll {values[0]}"
            return f"{name}: r{words[1:]}{', one time only' * node.once}."
        values = ["yes", "no"] if node.kind == "yesno" else values
        options = f": {listed(values, 'or', len(values))}" if node.kind in ("pick", "yesno") else ""
        return f"Note {self.name(node.variable) if name.endswith('?') else name}{options}."


def subject_of(test: Expr) -> Expr | None:
    """What a comparison is about."""
    if not (isinstance(test, Op) and (test.operator in op.NEGATIONS or test.operator == op.AMONG)):
        return None
    return test.operands[1] if _is_mirrored(test) else test.operands[0]


def common_subject(tests: Iterable[Expr]) -> Expr | None:
    """The one thing that all the tests compare, if there is one."""
    pending, subjects = list(tests), dict[str, Expr | None]()
    for test in pending:
        if isinstance(test, Op) and test.operator == op.OR:
            pending += test.operands
        else:
            subjects |= {repr(subject): subject for subject in map(subject_of, conjuncts(test))}
    return next(iter(subjects.values())) if len(subjects) == 1 else None


def runs(numbers: Iterable[int]) -> str:
    """Whole numbers as ranges: "1, 3 to 9"."""
    groups = (
        [number for _, number in group] for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    return ", ".join(" to ".join(dict.fromkeys(map(figure, (group[0], group[-1])))) for group in groups)


def figure(value: Answer) -> str:
    return f"−{-value}" if isinstance(value, int) and value < 0 else shown(value)


def _is_text(expr: Expr) -> bool:
    return (
        isinstance(expr.value, str)
        if isinstance(expr, Const)
        else isinstance(expr, Op) and expr.operator in (op.ADD, op.TEXT) and any(map(_is_text, expr.operands))
    )


def _is_mirrored(test: Op) -> bool:
    return test.operator != op.AMONG and isinstance(test.operands[0], Const)


def _inclusive(test: Op) -> tuple[op.Operator, tuple[Expr, ...]]:
    """The comparison with its subject on the left, and "over 9" turned into "10 or more"."""
    operator, limits = test.operator, test.operands[1:]
    if _is_mirrored(test):
        operator, limits = _MIRRORED.get(operator, operator), test.operands[:1]
    if operator in (op.BELOW, op.ABOVE) and isinstance(limits[0], Const) and type(bound := limits[0].value) is int:
        return op.AT_LEAST if operator is op.ABOVE else op.AT_MOST, (
            Const(bound + (1 if operator == op.ABOVE else -1)),
        )
    return operator, limits
