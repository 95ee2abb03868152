"""Expressions and instructions in words, with the flow's own prompts as the names of things."""

import re
from collections.abc import Iterable
from itertools import groupby

from flowrun.program.expressions import (
    DIVISIONS,
    NEGATIONS,
    PASSAGE,
    PREVIOUS,
    Const,
    Expr,
    Op,
    Value,
    Var,
    conjuncts,
    shown,
)
from flowrun.program.model import Program
from flowrun.program.nodes import Question, Set
from flowrun.text import capitalised, listed

_SIGNS = {"+": "+", "-": "minus", "*": "×"}
_ROUNDED = {"floor": "rounded down", "ceil": "rounded up", "trunc": "dropping fractions"}
_MIRRORED = {"lt": "gt", "lte": "gte", "gt": "lt", "gte": "lte"}
_BOUNDS = {"lt": "below {}", "lte": "{} or less", "gt": "above {}", "gte": "{} or more"}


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
            case Op("+" | "join", operands) if expr.operator == "join" or any(map(_is_text, operands)):
                return "".join(self.value(part) if _is_text(part) else f"({self.value(part)})" for part in operands)
            case Op("+" | "-" | "*" as sign, (left, right)):
                loose = ("+", "*") if sign != "*" else ("*",)
                return f"{self.part(left, loose)} {_SIGNS[sign]} {self.part(right, ('*',) if sign == '-' else loose)}"
            case Op("neg", (inner,)):
                return f"−{self.part(inner)}"
            case Op(name, (left, right)) if name in DIVISIONS:
                return f"{self.part(left, ('*',))} ÷ {self.part(right)}, {_ROUNDED[name]}"
            case Op("%", (left, right)):
                return f"the remainder of {self.part(left)} ÷ {self.part(right)}"
            case Op("min" | "max" as name, (inner, Const(bound))):
                return f"{self.value(inner)}, but at {'most' if name == 'min' else 'least'} {figure(bound)}"
            case Op("min" | "max" as name, operands):
                return f"the {'lowest' if name == 'min' else 'highest'} of {listed(map(self.part, operands))}"
            case Op("abs", (inner,)):
                return f"{self.part(inner)} without its sign"
            case Op("clamp", (inner, low, high)):
                return f"{self.value(inner)}, but at least {self.part(low)} and at most {self.part(high)}"
            case Op("?", (test, when_true, when_false)):
                return f"{self.part(when_true)} if {self.condition(test)}, otherwise {self.part(when_false)}"
            case Op("choose", (_, *options)):
                return f"{listed(map(self.part, options), 'or', len(options))}, at random"
            case Op("opaque", _):
                return "what the story works out"
        return f"whether {self.condition(expr)}"

    def part(self, expr: Expr, unbracketed: tuple[str, ...] = ()) -> str:
        bare = not isinstance(expr, Op) or expr.operator in unbracketed
        return self.value(expr) if bare else f"({self.value(expr)})"

    def condition(self, test: Expr) -> str:
        """A full clause, such as "Hit points is 0 or less"."""
        match test:
            case Op("and", _):
                groups = groupby(conjuncts(test), key=lambda part: repr(subject_of(part) or id(part)))
                return " and ".join(self.clause(list(group)) for _, group in groups)
            case Op("or", operands):
                return ", or ".join(map(self.condition, operands))
            case Op("not", (Op("def", (inner,)),)):
                return f"{self.value(inner)} is not noted"
            case Op("def", (inner,)):
                return f"{self.value(inner)} is noted"
            case Op("not", (Op(name, operands),)) if name in NEGATIONS:
                return self.condition(Op(NEGATIONS[name], operands))
            case Op("not", (Var() as inner,)):
                return f"{self.value(inner)} is not marked"
            case Op("not", (inner,)):
                return f"it is false that ({self.condition(inner)})"
            case Var():
                return f"{self.value(test)} is marked"
            case Const(value):
                return "always" if value else "never"
        return self.clause([test]) if subject_of(test) else f"{self.value(test)} is not 0"

    def clause(self, parts: list[Expr]) -> str:
        if subject := subject_of(parts[0]):
            return f"{self.value(subject)} is {self.span(parts)}"
        either = isinstance(parts[0], Op) and parts[0].operator == "or"
        return f"({self.condition(parts[0])})" if either else self.condition(parts[0])

    def case(self, test: Expr) -> str:
        """A test on a subject that is named elsewhere, such as "3 to 4"."""
        if isinstance(test, Op) and test.operator == "or":
            return "; or ".join(map(self.case, test.operands))
        return self.span(conjuncts(test))

    def span(self, tests: list[Expr]) -> str:
        bounds: list[tuple[str, str]] = []
        excluded: list[str] = []
        for test in tests:
            assert isinstance(test, Op)
            operator, limits = _inclusive(test)
            words = listed(map(self.value, limits), "or")
            excluded.append(words) if operator in ("isnot", "neq") else bounds.append((operator, words))
        phrases = [_BOUNDS.get(operator, "{}").format(words) for operator, words in bounds]
        if len(bounds) > 1:
            phrases = [
                phrase if operator in _BOUNDS else f"exactly {phrase}"
                for phrase, (operator, _) in zip(phrases, bounds, strict=True)
            ]
        if sorted(operator for operator, _ in bounds) == ["gte", "lte"]:
            phrases = [" to ".join(dict.fromkeys(words for _, words in sorted(bounds)))]
        return ", ".join(filter(None, [" and ".join(phrases), f"not {listed(excluded, 'or')}" * bool(excluded)]))

    def assignment(self, node: Set) -> str:
        name = self.name(node.variable)
        match node.expr:
            case None:
                return f"Forget {name}."
            case Const(bool(value)):
                return f"{'Mark' if value else 'Unmark'} {name}."
            case Op("+" | "-" as sign, (Var(variable), amount)) if variable == node.variable:
                return (
                    f"Add {self.value(amount)} to {name}." if sign == "+" else f"Take {self.value(amount)} from {name}."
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
            return f"{name}: roll {_dice(values[0])}{', one time only' * node.once}."
        options = f": {listed(values, 'or', len(values))}" if node.kind == "pick" else ""
        return f"Note {self.name(node.variable) if name.endswith('?') else name}{options}."


def subject_of(test: Expr) -> Expr | None:
    """What a comparison is about."""
    if not (isinstance(test, Op) and (test.operator in NEGATIONS or test.operator == "in")):
        return None
    return test.operands[1] if _is_mirrored(test) else test.operands[0]


def common_subject(tests: Iterable[Expr]) -> Expr | None:
    """The one thing that all the tests compare, if there is one."""
    pending, subjects = list(tests), dict[str, Expr | None]()
    for test in pending:
        if isinstance(test, Op) and test.operator == "or":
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


def figure(value: Value) -> str:
    return f"−{-value}" if isinstance(value, int) and value < 0 else shown(value)


def _dice(text: str) -> str:
    def kept(found: re.Match[str]) -> str:
        return f" (keep the {'lowest' if found[1] == 'l' else 'highest'} {found[2] or 1})"

    return re.sub(r"(?<=[\d%])k([hl]?)(\d*)", kept, re.sub(r"^1(?=d\d+$)", "", text))


def _is_text(expr: Expr) -> bool:
    return (
        isinstance(expr.value, str)
        if isinstance(expr, Const)
        else isinstance(expr, Op) and expr.operator in ("+", "join") and any(map(_is_text, expr.operands))
    )


def _is_mirrored(test: Op) -> bool:
    return test.operator != "in" and isinstance(test.operands[0], Const)


def _inclusive(test: Op) -> tuple[str, tuple[Expr, ...]]:
    """The comparison with its subject on the left, and "over 9" turned into "10 or more"."""
    operator, limits = test.operator, test.operands[1:]
    if _is_mirrored(test):
        operator, limits = _MIRRORED.get(operator, operator), test.operands[:1]
    if operator in ("lt", "gt") and isinstance(limits[0], Const) and type(bound := limits[0].value) is int:
        return operator + "e", (Const(bound + (1 if operator == "gt" else -1)),)
    return operator, limits
