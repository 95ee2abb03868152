"""Values and conditions in words, with the flow's own prompts as the names of things."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from flowrun.program import operators as op
from flowrun.program.expressions import HISTORY, LAST, PASSAGE, PREVIOUS, Const, Expr, Op, Var, conjuncts, is_op
from flowrun.program.nodes import Question
from flowrun.program.values import NULL, Answer, shown, truthy
from flowrun.sheet.blanks import Blanks
from flowrun.sheet.comparisons import common_subject, inclusive, simplified, subject_of
from flowrun.sheet.fractions import Fractions
from flowrun.sheet.model import NEXT
from flowrun.sheet.phrases import Phrases
from flowrun.text import capitalised

_PLURAL = re.compile(r"(?:\w+ )?\w+[^\Wsuia]s")
_ANY, _NONE = (op.AT_LEAST, (Const(1),)), (op.IS, (Const(0),))


class Wording:
    def __init__(
        self, questions: Mapping[str, Sequence[Question]], blanks: Blanks, fractions: Fractions, say: Phrases
    ) -> None:
        """No two variables share a name. One that several questions fill is called by the latest, within its step."""
        self.say, self.blanks, self._fractions = say, blanks, fractions
        prompts = {name: say.listed(dict.fromkeys(map(prompt_of, asked)), "or") for name, asked in questions.items()}
        self._shared = {prompt for prompt, count in Counter(prompts.values()).items() if count > 1}
        self.names = {name: self._distinct(name, prompt) for name, prompt in prompts.items() if prompt}
        self.names |= {PASSAGE: say("this step"), PREVIOUS: say("the step before"), NEXT: say("the next step")}
        self.names |= {LAST: say("the step just left"), HISTORY: say("the steps so far")}
        self.local: dict[str, str] = {}

    def _distinct(self, variable: str, prompt: str) -> str:
        return f"{prompt} ({_spelled_out(variable)})" if prompt in self._shared else prompt

    def asked(self, question: Question) -> str:
        """The name that the question gives its variable from here on."""
        if prompt := prompt_of(question):
            self.local[question.variable] = self._distinct(question.variable, prompt)
        return self.name(question.variable)

    def name(self, variable: str) -> str:
        if "#" in variable and variable not in self.names:
            self.local.setdefault(variable, self.say("Note {number}", number=1 + sum("#" in n for n in self.local)))
        whole, _, member = variable.rpartition(".")
        if whole and variable not in self.names and "#" not in variable:
            return self.member(Var(whole), Const(member))
        name = self.local.get(variable) or self.names.get(variable) or _spelled_out(variable)
        return f"“{name}”" if name.endswith("?") else name

    def figure(self, value: Answer) -> str:
        if isinstance(value, bool) or value is NULL:
            return self.say("nothing" if value is NULL else "yes" if value else "no")
        return shown(value).replace("-", "−") if isinstance(value, int | float) else shown(value)

    def runs(self, ends: Iterable[tuple[int, int]]) -> str:
        """Ranges, such as "1, 3 to 9"."""
        return ", ".join(self._range(self.figure(low), self.figure(high)) for low, high in ends)

    def _range(self, low: str, high: str) -> str:
        return low if low == high else self.say("{low} to {high}", low=low, high=high)

    def value(self, expr: Expr) -> str:
        if not isinstance(expr, Op):
            return self.figure(expr.value) if isinstance(expr, Const) else self.name(expr.name)
        say = self.say
        match expr:
            case Op(op.ADD | op.TEXT, operands) if is_text(expr):
                return "".join(self.value(part) if is_text(part) else f"({self.value(part)})" for part in operands)
            case Op(op.ADD | op.SUBTRACT, (left, right)):
                return self.part(left, op.ADD, op.SUBTRACT, op.MULTIPLY) + self.modifier(expr.operator, right)
            case Op(op.MULTIPLY | op.DIVIDE, (left, right)):
                return say.applied(expr.operator, self.part(left, op.MULTIPLY), self.part(right))
            case Op(operator, (inner,)) if operator in op.ROUNDINGS:
                return say.applied(operator, self.part(inner, op.DIVIDE, op.MULTIPLY))
            case Op(op.MIN | op.MAX, (inner, Const() as bound) | (Const() as bound, inner)):
                return say(
                    "{value}, but at most {limit}" if expr.operator is op.MIN else "{value}, but at least {limit}",
                    value=self.value(inner),
                    limit=self.value(bound),
                )
            case Op(op.MIN | op.MAX, (one, other)):
                return say(
                    "the lower of {one} and {other}" if expr.operator is op.MIN else "the higher of {one} and {other}",
                    one=self.part(one),
                    other=self.part(other),
                )
            case Op(op.WHETHER, (test, one, other)):
                return say.applied(op.WHETHER, self.condition(test), self.part(one), self.part(other, op.WHETHER))
            case Op(op.CHOSEN, (_, *options)):
                words = say.listed(map(self.part, options), "or")
                return say("{options}, at random", options=words if options[1:] else say("one of {list}", list=words))
            case Op(op.MEMBER, (owner, key)):
                return self.member(owner, key)
            case Op(op.COUNT, (owner, Const(int(face)))):
                return say.applied(op.COUNT, self.part(owner), say("{number}s", number=self.figure(face)))
            case Op(op.LIST | op.RECORD, ()):
                return say("empty")
            case Op(op.RECORD, operands):
                pairs = zip(operands[::2], operands[1::2], strict=True)
                return "; ".join(f"{self.value(key)} {self.part(value)}" for key, value in pairs)
            case Op(operator) if operator.gives is bool or operator in (op.AND, op.OR):
                return say("whether {condition}", condition=self.condition(expr))
        return self.filled(expr)

    def modifier(self, sign: op.Operator, amount: Expr) -> str:
        """What goes after a number to add the amount, or to subtract it."""
        match amount:
            case Const(int(number)) if number <= 0:
                return f" {'−' if sign is op.ADD else '+'} {-number}" * (number < 0)
        if sign is op.ADD:
            return f" + {self.part(amount, op.ADD, op.MULTIPLY)}"
        return f" − {self.part(amount, op.MULTIPLY)}"

    def filled(self, expr: Op) -> str:
        return self.say.applied(expr.operator, *map(self.part, expr.operands))

    def member(self, owner: Expr, key: Expr) -> str:
        match key:
            case Const("length"):
                return self.say("the size of {list}", list=self.part(owner))
            case Const(int(place)):
                return self.say("item {number} of {list}", number=place + 1, list=self.part(owner))
            case Const(str(name)):
                return self.say("{part} of {whole}", part=_spelled_out(name), whole=self.part(owner, op.MEMBER))
        return self.say("entry {key} of {list} (the first is 0)", key=self.part(key), list=self.part(owner))

    def part(self, expr: Expr, *unbracketed: op.Operator) -> str:
        bare = not isinstance(expr, Op) or expr.operator in (*unbracketed, op.NEGATE)
        return self.value(expr) if bare else f"({self.value(expr)})"

    def condition(self, test: Expr) -> str:
        """A full clause, such as "Hit points are 0 or less"."""
        say = self.say
        match test:
            case Op(op.AND, _):
                tests = list(map(simplified, conjuncts(test)))
                groups = groupby(enumerate(tests), lambda pair: subject_of(pair[1]) or pair[0])
                # "Not A and B" could deny both.
                comma = "," * any(is_op(each, op.NOT) for each in tests[:-1])
                return f"{comma} {say('and')} ".join(self._clause([part for _, part in group]) for _, group in groups)
            case Op(op.OR) if all(map(subject_of, _alternatives(test))) and (subject := common_subject([test])):
                return self.being(subject, self.case(test))
            case Op(op.OR, operands):
                clauses = (f"({self.condition(o)})" if is_op(o, op.AND) else self.condition(o) for o in operands)
                return f", {say('or')} ".join(clauses)
            case Op(op.WHETHER, (first, one, other)):
                one_way, other_way = (f"({self.condition(each)})" for each in (one, other))
                return say.applied(op.WHETHER, self.condition(first), one_way, other_way)
            case Op(op.NOT, (Op(op.DEFINED, (inner,)),)):
                return say("{name} is not noted", name=self.value(inner))
            case Op(op.NOT, (Var(name),)) if name in self.blanks.flags:
                return say("{name} is not ticked", name=self.name(name))
            case Op(op.NOT, (Var() | Op(op.MEMBER) as inner,)):
                return say("not {value}", value=self.value(inner))
            case Op(op.NOT, (inner,)) if simplified(test) == test:
                return say.applied(op.NOT, f"({self.condition(inner)})")
            case Op(op.NOT):
                return self.condition(simplified(test))
            case Var(name) if name in self.blanks.flags:
                return say("{name} is ticked", name=self.name(name))
            case Var() | Op(op.MEMBER):
                return self.value(test)
            case Const(value):
                return say("always" if truthy(value) else "never")
            case Op(operator) if operator.gives is bool:
                return self._clause([test]) if subject_of(test) else self.filled(test)
        return self.being(test, say("not {value}", value=0))

    def being(self, subject: Expr, span: str) -> str:
        words = self.value(subject)
        if isinstance(subject, Var) and _PLURAL.fullmatch(words):
            return self.say("{subjects} are {range}", subjects=words, range=span)
        return self.say("{subject} is {range}", subject=words, range=span)

    def _clause(self, parts: list[Expr]) -> str:
        subject = subject_of(parts[0])
        match subject, subject and self._limits(parts):
            case Op(op.COUNT, (owner, item)), [bound] if bound in (_ANY, _NONE):
                return self.say(
                    "there is at least one {item} in {list}" if bound == _ANY else "there is no {item} in {list}",
                    item=self.part(item),
                    list=self.part(owner),
                )
        if subject:
            return self.being(subject, self._span(parts))
        return f"({self.condition(parts[0])})" if is_op(parts[0], op.OR) else self.condition(parts[0])

    def case(self, test: Expr) -> str:
        """A test on a subject that is named elsewhere, such as "3 to 4"."""
        if isinstance(test, Op) and test.operator is op.OR:
            spans = list(map(self.case, _alternatives(test)))
            return f", {self.say('or')} ".join(spans) if " " in "".join(spans) else self.say.listed(spans, "or")
        return self._span(conjuncts(test))

    def _limits(self, tests: list[Expr]) -> list[tuple[op.Operator, tuple[Expr, ...]]]:
        return [inclusive(test, self._fractions) for test in tests]

    def _span(self, tests: list[Expr]) -> str:
        say, limits = self.say, self._limits(tests)
        excluded = [each for operator, exprs in limits if operator in (op.IS_NOT, op.UNEQUAL) for each in exprs]
        bounds = [(operator, exprs) for operator, exprs in limits if operator not in (op.IS_NOT, op.UNEQUAL)]
        if len(bounds) == 2 and (ends := dict(bounds)).keys() == {op.AT_LEAST, op.AT_MOST}:
            within = self._range(self.value(ends[op.AT_LEAST][0]), self.value(ends[op.AT_MOST][0]))
        else:
            within = f" {say('and')} ".join(self._bound(*bound, alone=not bounds[1:]) for bound in bounds)
        if not excluded:
            return within
        others = say("not {value}", value=say.listed(map(self.value, excluded), "or"))
        return f"{within} ({others})" if within else others

    def _bound(self, operator: op.Operator, limits: tuple[Expr, ...], *, alone: bool) -> str:
        """A name of several words would run into an "or more" that came after it."""
        words = self.say.listed(map(self.value, limits), "or")
        match operator:
            case op.BELOW | op.ABOVE:
                return self.say("below {value}" if operator is op.BELOW else "above {value}", value=words)
            case op.AT_MOST | op.AT_LEAST if " " in words:
                return self.say("at most {value}" if operator is op.AT_MOST else "at least {value}", value=words)
            case op.AT_MOST | op.AT_LEAST:
                return self.say("{number} or less" if operator is op.AT_MOST else "{number} or more", number=words)
        return words if alone else self.say("exactly {value}", value=words)


def prompt_of(question: Question) -> str:
    return question.prompt.rstrip(":. ")


def _alternatives(test: Expr) -> list[Expr]:
    if isinstance(test, Op) and test.operator is op.OR:
        return [each for operand in test.operands for each in _alternatives(operand)]
    return [test]


def _spelled_out(variable: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", variable).strip(" $")
    return spaced.upper() if len(spaced) == 2 else capitalised(spaced)


def is_text(expr: Expr) -> bool:
    if isinstance(expr, Op):
        return expr.operator is op.TEXT or (expr.operator is op.ADD and any(map(is_text, expr.operands)))
    return isinstance(expr, Const) and isinstance(expr.value, str)
