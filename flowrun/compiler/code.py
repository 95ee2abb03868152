"""Code inside macros, parsed into expression trees. This is SugarCube's JavaScript; other formats adjust it."""

import re
from typing import ClassVar

from flowrun import limits
from flowrun.errors import Location, suggestion
from flowrun.program.expressions import COMPARISONS, DIVISIONS, PASSAGE, PREVIOUS, Const, Expr, Op, Var, parts
from flowrun.program.nodes import Cause, Node, Question, Set

STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'"""
# A string that is never closed runs to the end, so that no later quote starts the same vain search again.
ANY_STRING = STRING.replace('*+"', '*+"?').replace("*+'", "*+'?")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
CURLY_QUOTES = 'Curly quotes do not work in code. Use straight ones: ".'
_UNARY = 9
_ARITY = {"abs": 1, "clamp": 3, "random": 2, **dict.fromkeys(DIVISIONS, 1)}


class Refused(Exception):
    """The code cannot be compiled. `cause` says whose fault that is."""

    def __init__(self, reason: str, cause: Cause = "mistake") -> None:
        self.reason, self.cause = reason, cause


def unquoted(literal: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else {"n": "\n", "t": "\t"}.get(escape[2], escape[2])

    text = literal[1:-1]
    if "\\" not in text:
        return text
    return _ESCAPE.sub(unescaped, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def operators(*levels: str) -> dict[str, tuple[int, str]]:
    """Precedence and operator by spelling, given levels of `spelling:operator` from loosest to tightest."""
    entries = [(level, entry.rpartition(":")) for level, words in enumerate(levels, 1) for entry in words.split()]
    return {(spelling or name).replace("_", " "): (level, name) for level, (spelling, _, name) in entries}


class Code:
    """A precedence-climbing parser. Hidden rolls are moved into `nodes`, so that expressions stay pure."""

    TOKEN: ClassVar = re.compile(
        rf"(?s)/\*.*?(?:\*/|$)|({ANY_STRING}|[0-9][\w.]*|(?:Math\.)?[\w$]+|[=!]==?|[-+*/%<>]=|&&|\|\||\+\+|--|\*\*|=>|\S)"
    )
    BINARY: ClassVar = operators(
        "or ||:or",
        "and &&:and",
        "is ===:is isnot !==:isnot eq ==:eq neq !=:neq",
        "lt <:lt lte <=:lte gt >:gt gte >=:gte",
        "+ -",
        "* / %",
    )
    VARIABLE: ClassVar = re.compile(r"\$(?!\d)[\w$]+|_[A-Za-z$_][\w$]*")
    FUNCTIONS: ClassVar = {
        **{f"Math.{name}": name for name in (*DIVISIONS, "min", "max", "abs", "clamp")},
        **{name: name for name in ("random", "either", "passage", "previous")},
    }

    def __init__(self, source: str, at: Location, first_draw: int = 0) -> None:
        self.tokens = ["", *filter(None, reversed(self.TOKEN.findall(source)))]
        self.at, self.first_draw = at, first_draw
        self.nodes: list[Node] = []
        self.bracketed: set[int] = set()
        self.depth = self.size = 0
        self.divides = False

    def whole_expression(self) -> Expr:
        expr = self.value()
        self.expect("")
        return expr

    def assignments(self) -> None:
        """Parse `$a to 1, $b += 2` into `nodes`."""
        while True:
            self.assignment()
            if not (self.accept(",") or self.accept(";")) or not self.peek:
                return self.expect("")

    def assignment(self) -> None:
        step = self.take() if self.peek in ("++", "--") else ""
        variable = self.variable(self.take())
        step = step or self.take()
        if step in ("to", "="):
            expr = self.value()
        elif step in ("++", "--"):
            expr = Op(step[0], (variable, Const(1)))
        elif step in ("+=", "-=", "*=", "%=", "/="):
            expr = self.whole_numbers(self.binary(step[0], variable, self.value()))
        elif step in (".", "[", "'s"):
            raise self.unexpected(step)
        else:
            raise Refused('Give the variable a value with "to", as in $hp to 3.')
        self.nodes.append(Set(variable.name, expr, self.at))

    def value(self) -> Expr:
        return self.whole_numbers(self.expression())

    def whole_numbers(self, expr: Expr) -> Expr:
        if self.divides and any(isinstance(part, Op) and part.operator == "/" for part in parts(expr)):
            raise Refused("Division can give a fraction. Round it directly, as in Math.floor($a / 2).", "refusal")
        return expr

    def expression(self, loosest: int = 0) -> Expr:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise Refused(f"This is nested past the limit of {limits.NESTING} levels.")
        left = self.operand()
        while self.peek in self.BINARY and self.BINARY[self.peek][0] > loosest:
            level, operator = self.BINARY[self.take()]
            left = self.infix(operator, left, level)
        if not loosest and self.accept("?"):
            when_true = self.expression()
            self.expect(":")
            left = Op("?", (left, when_true, self.expression()))
        self.depth -= 1
        return left

    def infix(self, operator: str, left: Expr, level: int) -> Expr:
        return self.binary(operator, left, self.expression(level))

    def binary(self, operator: str, left: Expr, right: Expr) -> Expr:
        self.size += 1
        self.divides |= operator == "/"
        if self.size > limits.OPERATORS:
            raise Refused(f"This has more than the limit of {limits.OPERATORS} operators. Split it up.")
        if operator in COMPARISONS:
            if self.is_bare(left, ("not",)):
                raise Refused('"not" applies before the comparison. Add parentheses: not ($x is 3).')
            if self.is_bare(left, COMPARISONS) or self.is_bare(right, COMPARISONS):
                raise Refused('Comparisons cannot be chained. Join them with "and": 1 lt $x and $x lt 5.')
        return Op(operator, (left, right))

    def is_bare(self, expr: Expr, names: tuple[str, ...]) -> bool:
        return isinstance(expr, Op) and expr.operator in names and id(expr) not in self.bracketed

    def operand(self) -> Expr:
        token = self.take()
        if token == "(":
            inner = self.expression()
            self.expect(")")
            self.bracketed.add(id(inner))
            return inner
        if token in ("not", "!"):
            return Op("not", (self.expression(_UNARY),))
        if token in ("-", "+"):
            inner = self.expression(_UNARY)
            if isinstance(inner, Const) and type(inner.value) is int:
                return Const(int(token + "1") * inner.value)
            return Op("neg", (inner,)) if token == "-" else Op("-", (inner, Const(0)))
        if token in ("def", "ndef"):
            defined = Op("def", (self.variable(self.take()),))
            return defined if token == "def" else Op("not", (defined,))
        if token in ("true", "false"):
            return Const(token == "true")
        if token[:1] in "\"'" and re.fullmatch(STRING, token, re.DOTALL):
            return Const(unquoted(token))
        if token[:1].isdigit():
            return self.number(token)
        if token in self.FUNCTIONS and self.accept("("):
            return self.call(self.FUNCTIONS[token], self.arguments())
        return self.variable(token)

    def number(self, token: str) -> Expr:
        if not (token.isascii() and token.isdigit()):
            hint = ' Dice are rolled with <<roll "$x" "1d6" "Prompt">>.' if re.fullmatch(r"\d+d\d+", token) else ""
            raise Refused(f"{token} is not a whole number.{hint}", "refusal")
        if len(token) > 20 or int(token) > limits.INTEGER:
            raise Refused("This number is past the limit of 2^53.", "refusal")
        return Const(int(token))

    def variable(self, token: str) -> Var:
        if not self.VARIABLE.fullmatch(token):
            raise self.unexpected(token)
        return Var(token if token.startswith(("$_", "$$")) else token.removeprefix("$") or token)

    def arguments(self) -> list[Expr]:
        found = []
        while not self.accept(")"):
            found.append(self.expression())
            if self.peek != ")":
                self.expect(",")
        return found

    def call(self, name: str, arguments: list[Expr]) -> Expr:
        if name in ("passage", "previous") and not arguments:
            return Var(PASSAGE if name == "passage" else PREVIOUS)
        if name == "random" and len(arguments) == 1:
            arguments = [Const(0), *arguments]
        if not arguments or len(arguments) != _ARITY.get(name, len(arguments)) or name in ("passage", "previous"):
            raise Refused(f"{name} cannot take {len(arguments)} values.")
        first = arguments[0]
        if name in DIVISIONS:
            return Op(name, first.operands) if isinstance(first, Op) and first.operator == "/" else first
        if name == "random":
            return self.draw(first, arguments[1])
        if name == "either":
            return Op("choose", (self.draw(Const(0), Const(len(arguments) - 1)), *arguments))
        return Op(name, tuple(arguments))

    def draw(self, low: Expr, high: Expr) -> Var:
        name = f"_#{self.first_draw + len(self.nodes)}"
        bounds = (self.whole_numbers(low), self.whole_numbers(high))
        self.nodes.append(Question("draw", name, bounds, "", False, self.at))
        return Var(name)

    @property
    def peek(self) -> str:
        return self.tokens[-1]

    def take(self) -> str:
        return self.tokens.pop() if self.peek else ""

    def accept(self, token: str) -> bool:
        return self.peek == token and bool(self.take())

    def expect(self, token: str) -> None:
        if (found := self.take()) != token:
            raise Refused(f'A "{token}" is missing.') if not found else self.unexpected(found)

    def unexpected(self, token: str) -> Refused:
        if not token:
            return Refused("A value is missing at the end.")
        if token == "=>":
            return Refused('"=>" is out of place. Did you mean ">="?', "refusal" if self.peek[:1] != "{" else "foreign")
        if token in "“”‘’":
            return Refused(CURLY_QUOTES)
        if token in ("=", "to"):
            return Refused(
                f'"{token}" assigns a value. To compare, write "is".', "refusal" if self.nodes else "mistake"
            )
        if token[0] in "\"'" and not re.fullmatch(STRING, token, re.DOTALL):
            return Refused(f"A {token[0]} is not closed.")
        if token in self.BINARY or token in (")", "]", "}") or token[0].isdigit():
            return Refused(f'"{token}" is out of place.')
        if re.fullmatch(r"[\w$]+", token) and self.peek not in ("(", ".", "["):
            words = [word for word in self.BINARY if word.isalpha()]
            hint = (
                suggestion(token, words) or f' A variable starts with $, and text needs quotes: ${token} or "{token}".'
            )
            return Refused(f'"{token}" is out of place.{"" if token[0] in "$_" else hint}', "refusal")
        return Refused("flowrun works out whole numbers, text and true or false, but not other code.", "foreign")
