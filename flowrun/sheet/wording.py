"""Expressions and instructions in words, with the flow's own prompts as the names of things."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import groupby

from flowrun.errors import FlowError
from flowrun.program import operators as op
from flowrun.program.dice import parse_dice
from flowrun.program.expressions import HISTORY, LAST, PASSAGE, PREVIOUS, Const, Expr, Op, Var, conjuncts, is_op
from flowrun.program.nodes import Change, Question, Set
from flowrun.program.values import NULL, Answer, shown
from flowrun.sheet.model import NEXT
from flowrun.text import capitalised, listed

_MIRRORED = {op.BELOW: op.ABOVE, op.AT_MOST: op.AT_LEAST, op.ABOVE: op.BELOW, op.AT_LEAST: op.AT_MOST}
_BOUNDS = {op.BELOW: "below {}", op.AT_MOST: "{} or less", op.ABOVE: "above {}", op.AT_LEAST: "{} or more"}
# Every player reads these as they are written. Other dice are told in words.
_PLAIN_DICE = re.compile(r"[0-9]*d(?!666?\b)[0-9]+(?: ?[-+] ?[0-9]+)?")
_SUBJECTIVE = (*op.COMPARISONS, op.AMONG, op.CALLED)


class Wording:
    def __init__(self, questions: Mapping[str, Sequence[Question]]) -> None:
        """No two variables share a name. One that several questions fill is called by the latest, within its step."""
        prompts = {name: listed(dict.fromkeys(map(prompt_of, asked)), "or") for name, asked in questions.items()}
        self._shared = {prompt for prompt, count in Counter(prompts.values()).items() if count > 1}
        self.names = {name: self._distinct(name, prompt) for name, prompt in prompts.items() if prompt}
        self.names |= {PASSAGE: "this step", PREVIOUS: "the step before", NEXT: "the next step"}
        self.names |= {LAST: "the step just left", HISTORY: "the steps so far"}
        self.local: dict[str, str] = {}
        # Variables whose blanks, once filled, are never rubbed out.
        self.standing: Container[str] = ()

    def _distinct(self, variable: str, prompt: str) -> str:
        return f"{prompt} ({_spelled_out(variable)})" if prompt in self._shared else prompt

    def name(self, variable: str) -> str:
        if "#" in variable and variable not in self.names:
            self.local.setdefault(variable, f"Note {1 + sum(name.startswith('Note ') for name in self.local.values())}")
        name = self.local.get(variable) or self.names.get(variable) or _spelled_out(variable)
        return f"“{name}”" if name.endswith("?") else name

    def value(self, expr: Expr) -> str:
        if not isinstance(expr, Op):
            return figure(expr.value) if isinstance(expr, Const) else self.name(expr.name)
        match expr:
            case Op(op.ADD | op.TEXT, operands) if _is_text(expr):
                return "".join(self.value(part) if _is_text(part) else f"({self.value(part)})" for part in operands)
            case Op(op.ADD | op.SUBTRACT, (left, Const(int(amount)))) if amount <= 0:
                sign = "−" if expr.operator is op.ADD else "+"
                return self.part(left, op.ADD, op.SUBTRACT, op.MULTIPLY) + f" {sign} {-amount}" * (amount < 0)
            case Op(op.ADD, (left, right)):
                return f"{self.part(left, op.ADD, op.SUBTRACT, op.MULTIPLY)} + {self.part(right, op.ADD, op.MULTIPLY)}"
            case Op(op.SUBTRACT, (left, right)):
                return f"{self.part(left, op.ADD, op.SUBTRACT, op.MULTIPLY)} − {self.part(right, op.MULTIPLY)}"
            case Op(op.MULTIPLY | op.DIVIDE, (left, right)):
                return expr.operator.words.format(self.part(left, op.MULTIPLY), self.part(right))
            case Op(operator, (inner,)) if operator in op.ROUNDINGS:
                return operator.words.format(self.part(inner, op.DIVIDE, op.MULTIPLY))
            case Op(op.MIN | op.MAX, (inner, Const() as bound) | (Const() as bound, inner)):
                return (
                    f"{self.value(inner)}, but at {'most' if expr.operator is op.MIN else 'least'} {self.value(bound)}"
                )
            case Op(op.MIN | op.MAX, (one, other)):
                return (
                    f"the {'lower' if expr.operator is op.MIN else 'higher'} of {self.part(one)} and {self.part(other)}"
                )
            case Op(op.WHETHER, (test, one, other)):
                return f"{self.part(one)} if {self.condition(test)}, otherwise {self.part(other, op.WHETHER)}"
            case Op(op.CHOSEN, (_, *options)):
                return (
                    f"{'one of ' * (len(options) == 1)}{listed(map(self.part, options), 'or', len(options))}, at random"
                )
            case Op(op.MEMBER, (owner, key)):
                return self._member(owner, key)
            case Op(op.LIST | op.RECORD, ()):
                return "empty"
            case Op(op.RECORD, operands):
                pairs = zip(operands[::2], operands[1::2], strict=True)
                return "; ".join(f"{self.value(key)} {self.part(value)}" for key, value in pairs)
            case Op(operator) if operator.gives is bool or operator in (op.AND, op.OR):
                return f"whether {self.condition(expr)}"
        return self._filled(expr)

    def _filled(self, expr: Op) -> str:
        words = list(map(self.part, expr.operands))
        most = max(1, len(words))
        return expr.operator.words.format(*words, all=listed(words, most=most), rest=listed(words[1:], most=most))

    def _member(self, owner: Expr, key: Expr) -> str:
        match key:
            case Const("length"):
                return f"the size of {self.part(owner)}"
            case Const(int(place)):
                return f"item {place + 1} of {self.part(owner)}"
            case Const(str(name)):
                return f"{_spelled_out(name)} of {self.part(owner, op.MEMBER)}"
        return f"entry {self.part(key)} of {self.part(owner)} (the first is 0)"

    def part(self, expr: Expr, *unbracketed: op.Operator) -> str:
        bare = not isinstance(expr, Op) or expr.operator in (*unbracketed, op.NEGATE)
        return self.value(expr) if bare else f"({self.value(expr)})"

    def condition(self, test: Expr) -> str:
        """A full clause, such as "Hit points is 0 or less"."""
        match test:
            case Op(op.AND, _):
                groups = groupby(
                    enumerate(map(simplified, conjuncts(test))), lambda pair: subject_of(pair[1]) or pair[0]
                )
                clauses = [self._clause([part for _, part in group]) for _, group in groups]
                return (", and " if any(each.startswith("not ") for each in clauses[:-1]) else " and ").join(clauses)
            case Op(op.OR, operands):
                return ", or ".join(
                    f"({self.condition(o)})" if is_op(o, op.AND) else self.condition(o) for o in operands
                )
            case Op(op.NOT, (Op(op.DEFINED, (inner,)),)):
                return f"{self.value(inner)} is not noted"
            case Op(op.NOT, (Var() | Op(op.MEMBER) as inner,)):
                return f"not {self.value(inner)}"
            case Op(op.NOT, (inner,)):
                return (
                    f"it is false that ({self.condition(inner)})"
                    if simplified(test) == test
                    else self.condition(simplified(test))
                )
            case Var() | Op(op.MEMBER):
                return self.value(test)
            case Const(value):
                return "always" if value else "never"
            case Op(operator) if operator.gives is bool:
                return self._clause([test]) if subject_of(test) else self._filled(test)
        return f"{self.value(test)} is not 0"

    def being(self, subject: Expr) -> str:
        """The subject with its verb, as in "Hit points are"."""
        words = self.value(subject)
        plural = isinstance(subject, Var) and re.fullmatch(r"(?:\w+ )?\w+[^\Wsuia]s", words)
        return f"{words} {'are' if plural else 'is'}"

    def _clause(self, parts: list[Expr]) -> str:
        if subject := subject_of(parts[0]):
            return f"{self.being(subject)} {self._span(parts)}"
        return f"({self.condition(parts[0])})" if is_op(parts[0], op.OR) else self.condition(parts[0])

    def case(self, test: Expr) -> str:
        """A test on a subject that is named elsewhere, such as "3 to 4"."""
        if isinstance(test, Op) and test.operator is op.OR:
            return "; or ".join(map(self.case, test.operands))
        return self._span(conjuncts(test))

    def _span(self, tests: list[Expr]) -> str:
        bounds: list[tuple[op.Operator, str]] = []
        excluded: list[str] = []
        for test in tests:
            assert isinstance(test, Op)
            operator, limits = _inclusive(test)
            words = listed(map(self.value, limits), "or", len(limits))
            excluded.append(words) if operator in (op.IS_NOT, op.UNEQUAL) else bounds.append((operator, words))
        phrases = [
            _BOUNDS.get(operator, "exactly {}" if bounds[1:] else "{}").format(words) for operator, words in bounds
        ]
        if len(bounds) == 2 and (ends := dict(bounds)).keys() == {op.AT_LEAST, op.AT_MOST}:
            phrases = [" to ".join(dict.fromkeys((ends[op.AT_LEAST], ends[op.AT_MOST])))]
        others = f"not {listed(excluded, 'or', len(excluded))}" if excluded else ""
        return ", ".join(filter(None, [" and ".join(phrases), others]))

    def assignment(self, node: Set) -> str:
        name = self.name(node.variable)
        match node.expr:
            case None:
                return f"Forget {name}."
            case Const(bool(value)):
                return f"{'Mark' if value else 'Unmark'} {name}."
            case Op(op.ADD, (Var(node.variable), amount)):
                return f"Add {self.value(amount)} to {name}."
            case Op(op.SUBTRACT, (Var(node.variable), amount)):
                return f"Subtract {self.value(amount)} from {name}."
            case Op(
                op.MIN | op.MAX as limit,
                (Op(op.ADD | op.SUBTRACT, (Var(node.variable), _)) as sum_, (Const() | Var()) as end),
            ):
                change = self.assignment(node._replace(expr=sum_))[:-1]
                return f"{change}, but not {'above' if limit is op.MIN else 'below'} {self.value(end)}."
        return f"Set {name} to {self.value(node.expr)}."

    def change(self, node: Change) -> str:
        match node.expr:
            case Op(op.PUT, (owner, key, value)):
                words = f"Set {self._member(owner, key)} to {self.value(value)}"
            case Op(op.REMOVE, (owner, key)):
                words = f"Forget {self._member(owner, key)}"
            case _:
                words = self._filled(node.expr)
        return f"{words}, and note it as {self.name(node.variable)}." if node.variable else f"{words}."

    def draw(self, node: Question) -> str:
        low, high = map(self.part, node.arguments)
        return f"d{high}" if low == "1" else f"a random number from {low} to {high}"

    def question(self, node: Question) -> str:
        """Without its full stop, since the text may go on from it."""
        if prompt := prompt_of(node):
            self.local[node.variable] = self._distinct(node.variable, prompt)
        name = self.name(node.variable)
        if node.kind == "roll":
            dice = self._dice(node)
            return f"{name}: {dice}{', once' * node.once}"
        again = ", if you have not yet" * node.once
        if node.kind == "yesno":
            return f"Mark {name} if it is so{again}"
        return f"Note {name}{self.options(node)}{again}"

    def options(self, node: Question) -> str:
        words = listed(map(self.value, node.arguments), "or", len(node.arguments))
        return f" ({words})" if node.kind == "pick" else " (yes or no)" if node.kind == "yesno" else ""

    def _dice(self, node: Question) -> str:
        match node.arguments[0]:
            case Const(value) if _PLAIN_DICE.fullmatch(shown(value)) and not node.faces:
                return f"roll {re.sub(r'^1(?=d[0-9]+$)', '', shown(value)).replace('-', '−')}"
            case Const(value):
                try:
                    words = parse_dice(shown(value), node.faces).words
                except FlowError:
                    words = f"roll {shown(value)}"
                return words[:1].lower() + words[1:].rstrip(".")
        return f"roll {self.value(node.arguments[0])}{', and note each die' * node.faces}"


def prompt_of(question: Question) -> str:
    return question.prompt.rstrip(":. ")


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


def runs(numbers: Iterable[int]) -> str:
    """Whole numbers as ranges: "1, 3 to 9"."""
    groups = ([n for _, n in group] for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(" to ".join(dict.fromkeys(map(figure, (group[0], group[-1])))) for group in groups)


def figure(value: Answer) -> str:
    if isinstance(value, bool) or value is NULL:
        return "nothing" if value is NULL else "yes" if value else "no"
    return shown(value).replace("-", "−") if isinstance(value, int | float) else shown(value)


def _spelled_out(variable: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", variable).strip(" $")
    return spaced.upper() if len(spaced) == 2 else capitalised(spaced)


def _is_text(expr: Expr) -> bool:
    if isinstance(expr, Op):
        return expr.operator is op.TEXT or (expr.operator is op.ADD and any(map(_is_text, expr.operands)))
    return isinstance(expr, Const) and isinstance(expr.value, str)


def _is_mirrored(test: Op) -> bool:
    return test.operator in op.COMPARISONS and isinstance(test.operands[0], Const)


def _inclusive(test: Op) -> tuple[op.Operator, tuple[Expr, ...]]:
    """The comparison with its subject on the left, and "over 9" turned into "10 or more"."""
    operator, limits = test.operator, test.operands[1:]
    if _is_mirrored(test):
        operator, limits = _MIRRORED.get(operator, operator), test.operands[:1]
    fractional = any(is_op(part, op.DIVIDE) for part in test.operands)
    if (
        operator in (op.BELOW, op.ABOVE)
        and isinstance(limits[0], Const)
        and type(bound := limits[0].value) is int
        and not fractional
    ):
        return (op.AT_MOST, (Const(bound - 1),)) if operator is op.BELOW else (op.AT_LEAST, (Const(bound + 1),))
    return operator, limits
