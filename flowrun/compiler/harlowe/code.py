"""Harlowe's expressions."""

import re
from typing import ClassVar

from flowrun.compiler.code import ANY_STRING, Code, Refused, operators
from flowrun.program.expressions import COMPARISONS, Const, Expr, Op, Var
from flowrun.program.nodes import Set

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
    BINARY: ClassVar = operators("and or", "is is_not:isnot", "<:lt <=:lte >:gt >=:gte", "+ -", "* / %")
    FUNCTIONS: ClassVar = {name: name for name in ("floor", "ceil", "trunc", "min", "max", "abs", "random", "either")}

    it: Expr | None = None

    def assignment(self) -> None:
        if "into" in self.tokens:
            expr = self.value()
            self.expect("into")
            self.nodes.append(Set(self.variable(self.take()).name, expr, self.at))
        else:
            self.it = self.variable(self.peek)
            super().assignment()

    def infix(self, operator: str, left: Expr, level: int) -> Expr:
        if operator in COMPARISONS:
            self.it = left
        if operator == "is" and self.peek in ("<", "<=", ">", ">="):
            level, operator = self.BINARY[self.take()]
        right = self.expression(level)
        last = left
        while isinstance(last, Op) and last.operator in ("and", "or"):
            last = last.operands[-1]
        if operator in ("and", "or") and isinstance(right, Const) and type(right.value) is not bool:
            if not (isinstance(last, Op) and last.operator in COMPARISONS):
                raise self.unexpected(operator)
            right = Op(last.operator, (last.operands[0], right))  # "$x is 1 or 2"
        return self.binary(operator, left, right)

    def operand(self) -> Expr:
        if self.it and (self.accept("it") or self.BINARY.get(self.peek, (0, ""))[1] in COMPARISONS):
            return self.it
        if not (self.peek.startswith("(") and self.peek.endswith(":")):
            return super().operand()
        name = macro_name(self.take())
        if name in self.FUNCTIONS:
            return self.call(name, self.arguments())
        if name in ("str", "string", "text"):
            return Op("join", tuple(self.arguments()))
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

    def binary(self, operator: str, left: Expr, right: Expr) -> Expr:
        if operator in COMPARISONS and (self.is_bare(left, (*COMPARISONS, "not")) or self.is_bare(right, COMPARISONS)):
            raise self.unexpected(operator)
        return super().binary(operator, left, right)

    def unexpected(self, token: str) -> Refused:
        """Harlowe's grammar is far wider than this one, so what does not parse is not called a mistake."""
        return Refused("flowrun works out whole numbers, text and true or false, but not other values.", "foreign")
