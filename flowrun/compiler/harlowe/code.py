"""Harlowe's expressions. What its operators do with each kind of value is in program/typed.py."""

import re
from collections.abc import Mapping
from functools import reduce
from typing import ClassVar, NamedTuple

from flowrun.compiler.code import (
    ANY_STRING,
    CURLY_QUOTES,
    PRODUCTS,
    STRING,
    SUMS,
    Assignment,
    Code,
    Refused,
    precedence,
    turns,
)
from flowrun.compiler.effects import has_effects
from flowrun.compiler.harlowe import functions
from flowrun.compiler.harlowe.functions import BEYOND
from flowrun.compiler.harlowe.names import KNOWN, STYLING
from flowrun.compiler.vocabulary import Vocabulary, plain_name
from flowrun.program import operators as op
from flowrun.program.expressions import HISTORY, LAST, PASSAGE, Const, Expr, Op, Var, applied, is_op

# A changer that only styles is kept as this. It prints nothing, and hides no hook.
STYLE = Const("")
_NAME = r"[A-Za-z0-9_À-ÿ]*[A-Za-zÀ-ÿ][A-Za-z0-9_À-ÿ]*+"
_MEMBERSHIPS = ("contains", "does not contain", "is in", "is not in")
_UNRUN_MEMBER = re.compile(r"(?i)any|some|all|start|end|(?:\d+\w\w)?(?:last)?to(?:\d+\w\w(?:last)?|last)")
_UNRUN_WORD = re.compile(
    r"is (?:not )?an?|matches|does|where|when|via|making|each|2?bind|time|exits?|pos|type|\?.+|#.*|\[|\d[\d.]*m?s"
    r"|red|orange|yellow|lime|green|cyan|aqua|blue|navy|purple|fuchsia|magenta|white|gr[ae]y|black|transparent"
    r"|alnum|alphanumeric|any(?:case)?|array|bool(?:ean)?|changer|codehook|colou?r|const|command|d[ms]|data\w+|digit"
    r"|gradient|empty|even|odd|int(?:eger)?|lambda|(?:low|upp)ercase|macro|linebreak|newline|num(?:ber)?|str(?:ing)?|whitespace"
)
_MENDS = {
    "=": "is",
    "!": "not",
    "gte": ">=",
    "lte": "<=",
    "gt": ">",
    "lt": "<",
    "eq": "is",
    "isnot": "is not",
    "&": "and",
    "|": "or",
}


class Comparison(NamedTuple):
    word: str
    left: Expr
    right: Expr


class HarloweCode(Code):
    TOKEN: ClassVar = re.compile(
        rf"""(?si)(?<=[\w)"])'s(?=\s)|\([$\w-]++:|{ANY_STRING}|is(?:\s++not)?(?:\s++(?:in|an?))?\b|does\s++not\s++contain\b"""
        r"|\.\.\.|[0-9]*+\.[0-9]\w*+|[$?#]?\w++|[-+*/%<>]=|\S"
    )
    BINARY: ClassVar = precedence(
        {"and": op.AND, "or": op.OR},
        {"is": op.IS, "is not": op.IS_NOT},
        {",".join(_MEMBERSHIPS): op.INCLUDES},
        {"<": op.BELOW, "<=": op.AT_MOST, ">": op.ABOVE, ">=": op.AT_LEAST},
        SUMS,
        PRODUCTS,
    )
    VARIABLE: ClassVar = re.compile(rf"[$_]{_NAME}")
    FUNCTIONS: ClassVar = {}
    HAS_TERNARY: ClassVar = False

    def __init__(self, source: str, vocabulary: Vocabulary, aliases: Mapping[str, str] = {}) -> None:
        super().__init__(source, vocabulary, aliases)
        self.written = self.tokens
        self.tokens = [" ".join(token.lower().split()) if token[:1].isalpha() else token for token in self.written]
        self.it: Expr | None = None
        # Each is kept with its expression, whose id could otherwise pass to another.
        self.comparisons: dict[int, tuple[Expr, Comparison]] = {}
        self.groups_from_the_right = vocabulary.is_before(3)  # In Harlowe 2, 10 - 2 - 3 is 11.

    def assignment(self) -> Assignment:
        if "into" in self.tokens:
            value = self.expression()
            self.expect("into")
            return Assignment(self.place(self.whole_expression()), value)
        self.it = target = self.place(self.expression())
        step = self.take()
        if step[1:] == "=" and step[0] in SUMS | PRODUCTS:
            if not self.vocabulary.is_before(3, 3):
                raise Refused(f'Harlowe has had no {step} since 3.3. Write "to it {step[0]}".')
            return Assignment(target, self.whole_expression(), (SUMS | PRODUCTS)[step[0]])
        if step not in ("to", "="):
            raise self.unexpected(step) if step else Refused('Give the variable a value with "to", as in $hp to 3.')
        return Assignment(target, self.whole_expression())

    def place(self, expr: Expr) -> Var | Op:
        if not is_place(expr):
            raise Refused(BEYOND, "foreign")
        assert not isinstance(expr, Const)
        return expr

    def infix(self, word: str, left: Expr) -> Expr:
        level, operator = self.BINARY[word]
        if operator in (op.AND, op.OR):
            return self.joined(operator, left, level)
        if operator.gives is not bool:
            if self.vocabulary.is_before(2) and isinstance(left, Op) and self.size:
                raise Refused("Harlowe 1 orders a calculation in a way of its own.", "foreign")
            return self.chained(operator, left, self.expression(level - self.groups_from_the_right))
        if word in ("is", "is not") and self.peek in ("<", "<=", ">", ">="):
            level, operator = self.BINARY[self.take()]
            operator = op.NEGATIONS[operator] if word == "is not" else operator
            word = operator.name
        expr: Expr
        if word == "contains" and self.peek in ("any", "some", "all") and self.tokens[-2] == "of":
            operator, _ = op.ALL_OF if self.take() == "all" else op.ANY_OF, self.take()
            comparison, expr = Comparison("", left, left), self.chained(operator, left, self.expression(level))
        else:
            comparison = Comparison(word, left, self.expression(level))
            expr = self.compared(*comparison)
        self.it, self.comparisons[id(expr)] = left, (expr, comparison)
        return expr

    def compared(self, word: str, left: Expr, right: Expr) -> Expr:
        if not word:
            raise Refused(BEYOND, "foreign")
        if word not in _MEMBERSHIPS:
            return self.chained(self.BINARY[word][1], left, right)
        owner, item = (right, left) if word.startswith("is") else (left, right)
        if owner == applied(op.MEMBER, Var(PASSAGE), Const("tags")):
            found = self.has_tag(item)
        elif owner == Var(HISTORY) and not has_effects(item):
            found = functions.in_history(item)
        else:
            found = self.chained(op.INCLUDES, owner, item)
        return applied(op.NOT, found) if "not" in word else found

    def joined(self, operator: op.Operator, left: Expr, level: int) -> Expr:
        """Where only one side of "and" or "or" is a comparison, Harlowe lends it to the other: $x is 1 or 2."""
        subject, right = self.it, self.expression(level)
        if self.groups_from_the_right and self.peek == ("or" if operator is op.AND else "and"):
            while self.peek in ("and", "or"):
                right = self.infix(self.take(), right)
        lefts = self.operands_of(left, operator)
        first = next(filter(None, (self.comparison(each) for each in lefts)), None)
        second = self.comparison(right)
        lent = first or second
        if not lent or (first and second):
            return self.chained(operator, left, right)
        if lent.word == "is not":
            raise Refused('Beside "is not", each side of "and" or "or" needs a comparison of its own.')
        if any(map(has_effects, (*lent[1:], right, *lefts))):
            raise Refused(BEYOND, "foreign")
        if first:
            if len(lefts) > 1 and not isinstance(right, Const):
                self.needs_latest()
            return self.chained(
                operator, left, _unless_boolean(right, self.compared(lent.word, subject or lent.left, right))
            )
        if len(lefts) > 1:
            self.needs_latest()
            if not all(isinstance(each, Const) for each in lefts):
                self.warning = (
                    "Of the values before a comparison, Harlowe heeds only the last. Put the comparison first."
                )

        def lend(so_far: Expr | None, each: Expr) -> Expr:
            compared = self.compared(lent.word, each, lent.right)
            return _unless_boolean(each, applied(operator, so_far, compared) if so_far else compared)

        joined = self.chained(operator, reduce(lend, lefts[1:], lend(None, lefts[0])), right)
        self.it = lent.right
        return joined

    def needs_latest(self) -> None:
        if self.vocabulary.is_before(3, 3):
            raise Refused(
                "Before 3.3, Harlowe reads such a mix of values and comparisons in ways of its own.", "foreign"
            )

    def operands_of(self, expr: Expr, operator: op.Operator) -> list[Expr]:
        if isinstance(expr, Op) and self.is_bare(expr, (operator,)):
            return [*self.operands_of(expr.operands[0], operator), expr.operands[1]]
        return [expr]

    def comparison(self, expr: Expr) -> Comparison | None:
        known = None if id(expr) in self.bracketed else self.comparisons.get(id(expr))
        return known and known[1]

    def operand(self) -> Expr:
        token = self.peek
        if self.tokens[-2:-1] == ["of"] and re.fullmatch(_NAME, token) and token[0] != "_":
            key, _ = self.key(), self.take()
            return self.member(self.expression(len(self.BINARY)), key)
        if self.it and (token in ("it", "its") or self.BINARY.get(token, (0, op.ADD))[1].gives is bool):
            self.accept("it")
            return self.member(self.it, self.key()) if self.accept("its") else self.it
        if token in ("visit", "visits"):
            self.take()
            return functions.visits_to(Var(PASSAGE))
        if token in ("turn", "turns") and not self.vocabulary.finds(r"\(redirect:"):
            self.take()
            return turns()
        if token in ("null", "undefined", "!", "def", "ndef", "[", "{"):
            raise self.unexpected(token)
        return self.macro(plain_name(self.take())) if token[:1] == "(" and token[-1] == ":" else super().operand()

    def named(self, token: str) -> Expr:
        return self.variable(token)

    def number(self, token: str) -> Expr:
        if not re.fullmatch(r"[\d.]+(?:e\d+)?", token):
            raise self.unexpected(token)
        return super().number(token)

    def macro(self, name: str) -> Expr:
        if name == "passage" and self.tokens[-3:] in (["name", "'s", ")"], ["tags", "'s", ")"]):
            member = self.tokens[-3]
            del self.tokens[-3:]
            if member == "tags" and self.peek not in _MEMBERSHIPS[:2]:
                raise Refused(BEYOND, "foreign")
            return Var(PASSAGE) if member == "name" else applied(op.MEMBER, Var(PASSAGE), Const(member))
        if name in functions.NAMES:
            expr = functions.call(name, self.sequence(self.item, ")"))
            self.has_effects |= has_effects(expr)
            return expr
        if not STYLING.fullmatch(name):
            raise no_macro(name, self.vocabulary) or Refused(BEYOND, "foreign")
        depth = 1
        while depth and self.peek:
            token = self.take()
            depth += token.startswith("(") - (token == ")")
        return STYLE

    def item(self) -> Expr:
        return applied(op.SPREAD, self.expression()) if self.accept("...") else self.expression()

    def members(self, owner: Expr) -> Expr:
        while self.accept("'s"):
            owner = self.member(owner, self.key())
        if self.vocabulary.is_before(3, 3) and self.tokens[-3:] == ["(", "join", "."]:
            del self.tokens[-3:]
            owner = self.chained(op.JOIN, owner, *self.arguments()[:1])
        return self.member(self.expression(len(self.BINARY)), owner) if self.accept("of") else owner

    def key(self) -> Expr:
        name = self.written[len(self.tokens) - 1]
        if not re.fullmatch(_NAME, name) or name[0] == "_":
            return self.operand()
        if _UNRUN_MEMBER.fullmatch(self.take()):
            raise Refused(BEYOND, "foreign")
        return Const(name)

    def member(self, owner: Expr, key: Expr) -> Expr:
        if key == Const("random"):
            return self.chained(op.EITHER, applied(op.SPREAD, owner))
        return Var(LAST) if (owner, key) == (Var(HISTORY), Const("last")) else self.chained(op.MEMBER, owner, key)

    def unexpected(self, token: str) -> Refused:
        """Before 3.3, Harlowe passed on to JavaScript whatever it did not know."""
        unrun = any(_UNRUN_WORD.fullmatch(each) for each in (token, *self.tokens)) or token in (
            "it",
            "its",
            "turn",
            "turns",
        )
        if token and token in "“”‘’":
            return Refused(CURLY_QUOTES)
        if (
            unrun
            or self.vocabulary.is_before(3, 3)
            or not token.isascii()
            or re.fullmatch(rf"(?s){STRING}|[.]|e", token)
        ):
            return Refused(BEYOND, "foreign")
        if token in ("to", "into") or (token == "=" and self.peek != "="):
            return Refused(f'"{token}" assigns a value. To compare, write "is"; to set two variables, use a comma.')
        mend = f' Write "{_MENDS[token]}".' if token in _MENDS else " Text needs quotes." * token.isalpha()
        return Refused(f'"{token}" is out of place.{mend}' if token else "A value is missing at the end.")


def no_macro(name: str, vocabulary: Vocabulary) -> Refused | None:
    """The mistake, if neither Harlowe nor the story's script can have a macro of that name."""
    if KNOWN.fullmatch(name) or name[:1] in "$" or vocabulary.script or vocabulary.story.format_version >= "4":
        return None
    return Refused(f"There is no macro ({name}:). If this is text, put it between backticks.")


def is_place(expr: Expr) -> bool:
    if isinstance(expr, Op):
        return is_op(expr, op.MEMBER) and is_place(expr.operands[0])
    return isinstance(expr, Var) and expr.name[0] != "#"


def _unless_boolean(value: Expr, otherwise: Expr) -> Expr:
    if isinstance(value, Const):
        return value if type(value.value) is bool else otherwise
    if isinstance(value, Op) and (value.operator.gives is not object or value.operator in (op.AND, op.OR)):
        return value if value.operator.gives in (bool, object) else otherwise
    return applied(op.WHETHER, applied(op.IS_BOOLEAN, value), value, otherwise)
