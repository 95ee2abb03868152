"""Harlowe's expressions."""

import re
from typing import ClassVar

from flowrun.compiler.code import ANY_STRING, PRODUCTS, SUMS, Assignment, Code, Refused, precedence
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, applied

# Macros that only change how things look or sound, by their names without - and _.
STYLING = re.compile(
    r"(text)?(colou?r|style|size|rotate[xyz]?|indent)|font|align|b4r.*|border.*|bg|background|css|opacity|corner.*"
    r"|(float|button)?box|button|(char|line|link|hover)style|t8n.*|transition.*|enchant(in)?|change|collapse|nobr"
    r"|animate|scroll|(master|)(track|audio)|playlist|group|new(track|playlist|group)|metadata|rgba?|hsla?|stop"
)


def macro_name(written: str) -> str:
    return re.sub(r"[-_(:]", "", written).lower()


class HarloweCode(Code):
    TOKEN: ClassVar = re.compile(
        rf"(?s)(?<=[\w)])'s\b|\([\w-]++:|{ANY_STRING}|is\s+not(?:\s+in)?\b|is\s+(?:in|an?)\b|[0-9][\w.]*|[\w$]+|[<>]=|\S"
    )
    BINARY: ClassVar = precedence(
        {"and": op.AND, "or": op.OR},
        {"is": op.IS, "is not": op.IS_NOT},
        {"<": op.BELOW, "<=": op.AT_MOST, ">": op.ABOVE, ">=": op.AT_LEAST},
        SUMS,
        PRODUCTS,
    )
    FUNCTIONS: ClassVar = {
        **{name: op.BY_NAME[f"Math.{name}"] for name in ("floor", "ceil", "trunc", "round", "min", "max", "abs")},
        **dict.fromkeys(("str", "string", "text"), op.TEXT),
        "random": op.RANDOM,
        "either": op.EITHER,
    }
    IS_SUGARCUBE = False

    it: Expr | None = None

    def statement(self) -> Assignment | Expr:
        if "into" not in self.tokens:
            self.it = self.variable(self.peek)
            return super().statement()
        expr = self.expression()
        self.expect("into")
        return Assignment(self.variable(self.take()), expr)

    def infix(self, operator: op.Operator, left: Expr, level: int) -> Expr:
        if operator in op.COMPARISONS:
            self.it = left
        if operator is op.IS and self.peek in ("<", "<=", ">", ">="):
            level, operator = self.BINARY[self.take()]
        right = self.expression(level)
        last = left
        while isinstance(last, Op) and last.operator in (op.AND, op.OR):
            last = last.operands[-1]
        if operator in (op.AND, op.OR) and isinstance(right, Const) and type(right.value) is not bool:
            if not (isinstance(last, Op) and last.operator in op.COMPARISONS):
                raise self.unexpected(operator.name)
            right = applied(last.operator, last.operands[0], right)  # "$x is 1 or 2"
        return self.binary(operator, left, right)

    def operand(self) -> Expr:
        if self.it and (self.accept("it") or self.BINARY.get(self.peek, (0, None))[1] in op.COMPARISONS):
            return self.it
        if self.peek in ("null", "undefined"):
            raise self.unexpected(self.peek)
        if not (self.peek.startswith("(") and self.peek.endswith(":")):
            return super().operand()
        name = macro_name(self.take())
        if name in self.FUNCTIONS:
            return self.call(self.FUNCTIONS[name], self.arguments())
        if not STYLING.fullmatch(name):
            raise self.unexpected(name)
        depth = 1
        while depth and self.peek:
            token = self.take()
            depth += token.startswith("(") - (token == ")")
        return Const(True)  # A style kept in a variable shows the hook that it is attached to.

    def variable(self, token: str) -> Var:
        if self.peek == "'s":
            raise self.unexpected(token)
        return super().variable(token)

    def binary(self, operator: op.Operator, left: Expr, right: Expr) -> Expr:
        if operator in op.COMPARISONS and (
            self.is_bare(left, (*op.COMPARISONS, op.NOT)) or self.is_bare(right, op.COMPARISONS)
        ):
            raise self.unexpected(operator.name)
        return super().binary(operator, left, right)

    def unexpected(self, token: str) -> Refused:
        """Harlowe's grammar is far wider than this one, so what does not parse is not called a mistake."""
        return Refused("flowrun works out numbers, text and true or false, but not other values.", "foreign")
