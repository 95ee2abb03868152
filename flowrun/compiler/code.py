"""Code inside macros, parsed into expression trees. This is SugarCube's JavaScript; other formats adjust it."""

import re
from collections.abc import Callable, Container, Mapping
from typing import TYPE_CHECKING, ClassVar, Generic, NamedTuple, TypeVar

from flowrun import limits
from flowrun.errors import Location, suggestion
from flowrun.patterns import pattern
from flowrun.program import operators as op
from flowrun.program.expressions import ARGUMENTS, HISTORY, PASSAGE, PREVIOUS, VISITS, Const, Expr, Op, Var, applied
from flowrun.program.nodes import Cause
from flowrun.program.values import NULL, number

if TYPE_CHECKING:
    from flowrun.compiler.vocabulary import Vocabulary

Part = TypeVar("Part")

STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'"""
# A string that is never closed runs to the end, so that no later quote starts the same vain search again.
ANY_STRING = STRING.replace('*+"', '*+"?').replace("*+'", "*+'?")
CURLY_QUOTES = 'Curly quotes do not work in code. Use straight ones: ".'
_ESCAPE = pattern(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_UNARY = 9
_WORDS: dict[str, Expr] = {"true": Const(True), "false": Const(False), "null": Const(NULL)}
_WORDS["undefined"] = applied(op.UNDEFINED)
_JAVASCRIPT = frozenset("/ new typeof instanceof in void function this var let const if NaN Infinity".split())  # noqa: SIM905
_BEYOND = "flowrun works out numbers, text, lists and records, but not other code."


class Refused(Exception):
    """The code cannot be compiled. `cause` says whose fault that is, and `at` where, if not at the whole macro."""

    def __init__(self, reason: str, cause: Cause = "mistake", at: Location | None = None) -> None:
        self.reason, self.cause, self.at = reason, cause, at


class PastLimit(Refused):
    """The story's own format might run this. flowrun will not."""


def unquoted(literal: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else {"n": "\n", "t": "\t"}.get(escape[2], escape[2])

    text = literal[1:-1]
    if "\\" not in text:
        return text
    return _ESCAPE.sub(unescaped, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class Assignment(NamedTuple):
    """Gives a variable or a member a `value`, or with none removes it. An `operator` applies it to the old value."""

    target: Var | Op
    value: Expr | None
    operator: op.Operator | None = None


class Understood(NamedTuple, Generic[Part]):
    """What some code was parsed into, and anything that its author should be told of it."""

    result: Part
    warning: str


def precedence(*levels: Mapping[str, op.Operator]) -> dict[str, tuple[int, op.Operator]]:
    """Level and operator by spelling, given levels from loosest to tightest. Commas part an operator's spellings."""
    rows = ((level, *row) for level, operators in enumerate(levels, 1) for row in operators.items())
    return {spelling: (level, operator) for level, spellings, operator in rows for spelling in spellings.split(",")}


SUMS, PRODUCTS = {"+": op.ADD, "-": op.SUBTRACT}, {"*": op.MULTIPLY, "/": op.DIVIDE, "%": op.REMAINDER}


class Code:
    """A precedence-climbing parser. `aliases` are other spellings of variables."""

    TOKEN: ClassVar = re.compile(
        rf"(?s)/\*.*?(?:\*/|$)|//[^\n]*|({ANY_STRING}|\.?[0-9](?:[eE][-+]|[\w.])*|(?:Math\.|Object\.)?[\w$]+"
        r"|[=!]==?|[-+*/%<>]=|&&|\|\||\?\?|\+\+|--|\*\*|=>|\S)"
    )
    BINARY: ClassVar = precedence(
        {"or,||": op.OR, "??": op.OR_ELSE},
        {"and,&&": op.AND},
        {"is,===": op.IS, "isnot,!==": op.IS_NOT, "eq,==": op.EQUAL, "neq,!=": op.UNEQUAL},
        {"lt,<": op.BELOW, "lte,<=": op.AT_MOST, "gt,>": op.ABOVE, "gte,>=": op.AT_LEAST},
        SUMS,
        PRODUCTS,
        {"**": op.POWER},
    )
    VARIABLE: ClassVar = re.compile(r"\$(?!\d)[\w$]+|_[A-Za-z$_][\w$]*")
    FUNCTIONS: ClassVar[Mapping[str, op.Operator]] = op.FUNCTIONS
    HAS_TERNARY: ClassVar = True

    def __init__(self, source: str, vocabulary: "Vocabulary", aliases: Mapping[str, str] = {}) -> None:
        self.vocabulary = vocabulary
        self.tokens = ["", *filter(None, reversed(self.TOKEN.findall(source)))]
        self.aliases, self.has_lines = aliases, "\n" in source
        self.statements: list[Assignment | Expr] = []
        self.bracketed: dict[int, Expr] = {}
        self.depth = self.size = 0
        self.has_effects, self.warning = False, ""

    def whole_expression(self) -> Expr:
        expr = self.expression()
        self.accept(";")
        self.expect("")
        return expr

    def all_statements(self) -> list[Assignment | Expr]:
        """Parse `$a to 1, $b += 2; $bag.push("rope")`."""
        while True:
            self.statements.append(self.statement())
            parted = self.accept(",") or self.accept(";") or (self.has_lines and self.VARIABLE.fullmatch(self.peek))
            if not (parted and self.peek):
                self.expect("")
                return self.statements

    def statement(self) -> Assignment | Expr:
        step = self.take() if self.peek in ("++", "--", "delete") else ""
        subject = self.members(self.variable(self.take()))
        if not (isinstance(subject, Var) or (isinstance(subject, Op) and subject.operator is op.MEMBER)):
            if self.has_effects and not step:
                return subject
            raise Refused('This changes nothing. Give a variable its value with "to", as in $hp to 3.', "refusal")
        step = step or self.take()
        if step in ("to", "=", "delete"):
            return Assignment(subject, None if step == "delete" else self.assigned())
        if step in ("++", "--"):
            return Assignment(subject, Const(1), op.INCREASE if step == "++" else op.SUBTRACT)
        if step in ("+=", "-=", "*=", "%=", "/="):
            return Assignment(subject, self.expression(), (SUMS | PRODUCTS)[step[0]])
        if step in (".", "[", "'s", "(") or not isinstance(subject, Var):
            raise Refused(_BEYOND, "foreign")
        raise Refused('Give the variable a value with "to", as in $hp to 3.')

    def assigned(self) -> Expr:
        """A value, which may be given to other variables on its way, as in `$a to $b to 0`."""
        names = []
        while self.VARIABLE.fullmatch(self.peek) and self.tokens[-2] in ("to", "="):
            names.append(self.variable(self.take()))
            self.take()
        value = self.expression()
        if self.peek in ("to", "=") and self.is_bare(value, (op.AND, op.OR)):
            raise Refused('Part two assignments with a comma, not with "and".')
        for name in reversed(names):
            self.statements.append(Assignment(name, value))
            value = name
        return value

    def expression(self, loosest: int = 0) -> Expr:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise PastLimit(f"This is nested past the limit of {limits.NESTING} levels.")
        left = self.members(self.operand())
        while self.peek in self.BINARY and self.BINARY[self.peek][0] > loosest:
            left = self.infix(self.take(), left)
        if not loosest and self.HAS_TERNARY and self.accept("?"):
            when_true = self.expression()
            self.expect(":")
            left = applied(op.WHETHER, left, when_true, self.expression())
        self.depth -= 1
        return left

    def infix(self, word: str, left: Expr) -> Expr:
        level, operator = self.BINARY[word]
        return self.binary(operator, left, self.expression(level - (operator is op.POWER)))

    def binary(self, operator: op.Operator, left: Expr, right: Expr) -> Expr:
        if operator in op.COMPARISONS:
            if self.is_bare(left, (op.NOT,)):
                raise Refused('"not" applies before the comparison. Add parentheses: not ($x is 3).', "refusal")
            if self.is_bare(left, op.COMPARISONS) or self.is_bare(right, op.COMPARISONS):
                raise Refused('Comparisons cannot be chained. Join them with "and": 1 lt $x and $x lt 5.', "refusal")
        return self.chained(operator, left, right)

    def chained(self, operator: op.Operator, *operands: Expr) -> Op:
        """An operation that makes the tree deeper with no brackets to show it."""
        self.size += 1
        if self.size > limits.OPERATORS:
            raise PastLimit(f"This has more than the limit of {limits.OPERATORS} operators. Split it up.")
        self.has_effects |= operator.effect is not None
        return Op(operator, operands)

    def is_bare(self, expr: Expr, operators: Container[op.Operator]) -> bool:
        return isinstance(expr, Op) and expr.operator in operators and id(expr) not in self.bracketed

    def operand(self) -> Expr:
        token = self.take()
        if token == "(":
            inner = self.expression()
            self.bracketed[id(inner)] = inner
            self.expect(")")
            return inner
        if token in ("not", "!", "def", "ndef"):
            inner = self.expression(_UNARY)
            inner = applied(op.DEFINED, inner) if "def" in token else inner
            return inner if token == "def" else applied(op.NOT, inner)
        if token in ("-", "+"):
            inner = self.expression(_UNARY)
            if isinstance(inner, Const) and type(inner.value) in (int, float):
                return Const(-number(inner.value)) if token == "-" else inner
            return applied(op.NEGATE, inner) if token == "-" else applied(op.SUBTRACT, inner, Const(0))
        if token in _WORDS:
            return _WORDS[token]
        if token[:1] in "\"'" and re.fullmatch(STRING, token, re.DOTALL):
            return Const(unquoted(token))
        if token.lstrip(".")[:1].isdigit():
            return self.number(token)
        if token in self.FUNCTIONS and self.accept("("):
            return self.call(self.FUNCTIONS[token], self.arguments())
        return self.literal_or_name(token)

    def literal_or_name(self, token: str) -> Expr:
        if token == "[":
            return applied(op.LIST, *self.sequence(self.expression, "]"))
        if token == "{":
            return applied(op.RECORD, *(part for entry in self.sequence(self.entry, "}") for part in entry))
        return self.named(token)

    def named(self, token: str) -> Expr:
        if token in ("passage", "previous", "visited", "hasVisited", "turns") and self.accept("("):
            return _history(token, self.arguments())
        if token == "tags" and self.tokens[-5:] == ["(", "includes", ".", ")", "("]:
            del self.tokens[-5:]
            return self.has_tag(*self.arguments())
        return self.variable(token)

    def has_tag(self, *tags: Expr) -> Expr:
        if len(tags) != 1 or not isinstance(tags[0], Const):
            raise Refused(_BEYOND, "foreign")
        names = self.vocabulary.tagged(str(tags[0].value))
        return applied(op.AMONG, Var(PASSAGE), *map(Const, names)) if names else Const(False)

    def members(self, owner: Expr) -> Expr:
        """Any run of `.name`, `[key]` and `.method(…)` after a value."""
        while self.peek in (".", "["):
            if self.take() == "[":
                owner = self.chained(op.MEMBER, owner, self.expression())
                self.expect("]")
            elif not (name := self.take()).replace("$", "_").isidentifier():
                raise self.unexpected(name)
            elif self.accept("("):
                owner = self.method(owner, name)
            elif owner == Var(ARGUMENTS) and name != "length":
                raise Refused(f"flowrun does not keep {ARGUMENTS}.{name}.", "foreign")
            else:
                owner = self.chained(op.MEMBER, owner, Const(name))
        return owner

    def method(self, owner: Expr, name: str) -> Expr:
        if not (operator := op.BY_NAME.get(f".{name}")):
            raise Refused(f"flowrun does not run .{name}().", "foreign")
        arguments = self.arguments()
        if not operator.accepts(1 + len(arguments)):
            raise Refused(f"flowrun does not run .{name}() with {len(arguments)} values.", "foreign")
        return self.chained(operator, owner, *arguments)

    def entry(self) -> tuple[Expr, Expr]:
        key = self.take()
        if not (self.accept(":") and re.fullmatch(rf"(?s)[\w$]+|{STRING}", key)):
            raise Refused(_BEYOND, "foreign") if self.peek else self.unexpected("")
        return Const(unquoted(key) if key[0] in "\"'" else key), self.expression()

    def number(self, token: str) -> Expr:
        value = number(token)
        if value != value:
            hint = ' Dice are rolled with <<roll "$x" "1d6" "Prompt">>.' if re.fullmatch(r"\d+d\d+", token) else ""
            raise Refused(f"{token} is not a number.{hint}", "refusal")
        if value >= limits.INTEGER:
            raise Refused("This number is past the limit of 2^53.", "refusal")
        return Const(value)

    def variable(self, token: str) -> Var:
        if not self.VARIABLE.fullmatch(token):
            raise self.unexpected(token)
        token = self.aliases.get(token, token)
        return Var(token if token.startswith(("$_", "$$")) else token.removeprefix("$") or token)

    def arguments(self) -> list[Expr]:
        return self.sequence(self.expression, ")")

    def sequence(self, part: Callable[[], Part], closer: str) -> list[Part]:
        found: list[Part] = []
        while not self.accept(closer):
            if len(found) == limits.ITEMS:
                raise PastLimit(f"This has more than the limit of {limits.ITEMS:,} items.")
            found.append(part())
            if self.peek != closer:
                self.expect("," if self.peek else closer)
        return found

    def call(self, operator: op.Operator, arguments: list[Expr]) -> Expr:
        if not operator.accepts(len(arguments)):
            cause: Cause = "foreign" if operator is op.WHOLE_PART else "mistake"
            raise Refused(f"{operator.name} cannot take {len(arguments)} values.", cause)
        self.has_effects |= operator.effect is not None
        return applied(operator, *arguments)

    @property
    def peek(self) -> str:
        return self.tokens[-1]

    def take(self) -> str:
        return self.tokens[-1] and self.tokens.pop()

    def accept(self, token: str) -> bool:
        return self.tokens[-1] == token and bool(self.take())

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
                f'"{token}" assigns a value. To compare, write "is".', "refusal" if self.statements else "mistake"
            )
        if token[0] in "\"'" and not re.fullmatch(STRING, token, re.DOTALL):
            return Refused(f"A {token[0]} is not closed.")
        if token in _JAVASCRIPT:
            return Refused(_BEYOND, "foreign")
        if token in self.BINARY or token in (")", "]", "}") or token[0].isdigit():
            return Refused(f'"{token}" is out of place.')
        if re.fullmatch(r"[\w$]+", token) and self.peek not in ("(", ".", "["):
            words = [word for word in self.BINARY if word.isalpha()]
            hint = (
                suggestion(token, words) or f' A variable starts with $, and text needs quotes: ${token} or "{token}".'
            )
            return Refused(f'"{token}" is out of place.{"" if token[0] in "$_" else hint}', "refusal")
        return Refused(_BEYOND, "foreign")


def turns() -> Expr:
    return applied(op.ADD, applied(op.MEMBER, Var(HISTORY), Const("length")), Const(1))


def _history(function: str, arguments: list[Expr]) -> Expr:
    if function == "turns":
        return turns()
    if function in ("passage", "previous") and not arguments:
        return Var(PASSAGE if function == "passage" else PREVIOUS)
    if function in ("passage", "previous") or (function == "hasVisited" and not arguments):
        raise Refused(f"{function} cannot take {len(arguments)} values.")
    visits = applied(op.VISITED, Var(VISITS), *arguments or [Var(PASSAGE)])
    return visits if function == "visited" else applied(op.HAS_VISITED, *visits.operands)
