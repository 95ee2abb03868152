"""Every operator and function, a row each. The parser, the evaluator, the checks and paper all read this table.

A new function or method needs only a row that is named as its call is spelled, like "Math.abs", "clone" or ".push".
The page runs JavaScript's own of that name, unless templates/engine has one. No flow can call a name that
has a space in it.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from flowrun.program import arithmetic, lists, typed
from flowrun.program.arithmetic import on_numbers, ordering, rounding
from flowrun.program.prose import unmarked
from flowrun.program.values import NULL, bounded, cloned, number, printed, same, shown, truthy

MANY = 1_000_000
BY_NAME: dict[str, "Operator"] = {}


@dataclass(frozen=True, eq=False, repr=False)
class Operator:
    """`words` say it on paper: {0} is the first operand, {all} every one, and {rest} those after the first.

    It `takes` numbers, values that have an order or can be added, or anything. With "kind" it can be given the
    wrong kind of value. It `gives` one type, or `object` for any; or it passes on one of the operands in `passes`.
    A `lazy` one is given the variables and its operands' evaluators. One with an `effect` never stays in an
    expression: the compiler makes a statement of it.
    """

    name: str
    words: str
    apply: Callable[..., Any]
    least: int = 1
    most: int = 0
    takes: Literal["numbers", "ordered", "kind", "anything"] = "anything"
    gives: type = object
    passes: slice | None = None
    lazy: bool = False
    effect: Literal["change", "chance"] | None = None

    def __post_init__(self) -> None:
        BY_NAME[self.name] = self

    def __repr__(self) -> str:
        return self.name

    def accepts(self, count: int) -> bool:
        return self.least <= count <= max(self.least, self.most)


def _calculation(name: str, words: str, apply: Callable[..., Any], least: int = 1, most: int = 0) -> Operator:
    return Operator(name, words, apply, least, most, "numbers", int)


def _test(name: str, words: str, apply: Callable[..., bool], *, ordered: bool = False) -> Operator:
    return Operator(name, words, apply, 2, takes="ordered" if ordered else "anything", gives=bool)


def _choice(name: str, words: str, apply: Callable[..., Any], operands: int, first: int) -> Operator:
    return Operator(name, words, apply, operands, passes=slice(first, None), lazy=True)


def _method(name: str, words: str, apply: Callable[..., Any], gives: type, least: int = 1, most: int = 0) -> Operator:
    return Operator(name, words, apply, least, most, "kind", gives)


def _change(name: str, words: str, apply: Callable[..., Any], gives: type, least: int = 1, most: int = 0) -> Operator:
    return Operator(name, words, apply, least, most, "kind", gives, effect="change")


def _chance(name: str, least: int = 1, most: int = 0) -> Operator:
    return Operator(name, "", _compiled_away, least, most, effect="chance")


def _compiled_away(*_: object) -> None:
    raise AssertionError("The compiler should have replaced this.")


def _and(values: Any, left: Any, right: Any) -> Any:
    first = left(values)
    return right(values) if first is True or (first is not False and truthy(first)) else first


def _or(values: Any, left: Any, right: Any) -> Any:
    first = left(values)
    return first if first is True or (first is not False and truthy(first)) else right(values)


def _or_else(values: Any, left: Any, right: Any) -> Any:
    first = left(values)
    return right(values) if first is None or first is NULL else first


def _in_dice(value: Any) -> str:
    """A value stays one term of the dice that name it, and a die of 66 sides does not become a d66."""
    text = shown(value)
    return text if text.isascii() and text.isalnum() and text not in ("66", "666") else f"({text})"


def _visits(counts: Any, *names: Any) -> int:
    return min((counts.get(shown(name), 0) for name in lists.flattened(*names)), default=0)


ADD = Operator("+", "{0} + {1}", arithmetic.add, 2, takes="ordered")
SUBTRACT = _calculation("-", "{0} minus {1}", on_numbers(operator.sub), 2)
INCREASE = _calculation("++", "{0} + {1}", on_numbers(operator.add), 2)  # Unlike +, it makes a number of text.
MULTIPLY = _calculation("*", "{0} × {1}", on_numbers(operator.mul), 2)
DIVIDE = _calculation("/", "{0} ÷ {1}", on_numbers(arithmetic.divide), 2)
REMAINDER = _calculation("%", "the remainder of {0} ÷ {1}", on_numbers(arithmetic.remainder), 2)
NEGATE = _calculation("minus sign", "−{0}", on_numbers(operator.neg))
FLOOR = _calculation("Math.floor", "{0}, rounded down", rounding(math.floor))
CEIL = _calculation("Math.ceil", "{0}, rounded up", rounding(math.ceil))
TRUNC = _calculation("Math.trunc", "{0}, dropping fractions", rounding(math.trunc))
ROUND = _calculation("Math.round", "{0}, rounded to the nearest", rounding(arithmetic.nearest))
ABS = _calculation("Math.abs", "{0} without its sign", on_numbers(abs))
SQRT = _calculation("Math.sqrt", "the square root of {0}", on_numbers(arithmetic.square_root))
POWER = _calculation("Math.pow", "{0} to the power of {1}", on_numbers(arithmetic.power), 2)
MIN = _calculation("Math.min", "the lowest of {all}", on_numbers(lambda *numbers: min(numbers)), 1, MANY)
MAX = _calculation("Math.max", "the highest of {all}", on_numbers(lambda *numbers: max(numbers)), 1, MANY)
CLAMP = _calculation("Math.clamp", "{0}, but at least {1} and at most {2}", on_numbers(arithmetic.clamp), 3)

IS = _test("===", "{0} is {1}", same)
IS_NOT = _test("!==", "{0} is not {1}", lambda first, second: not same(first, second))
EQUAL = _test("==", "{0} is {1}", arithmetic.equal)
UNEQUAL = _test("!=", "{0} is not {1}", lambda first, second: not arithmetic.equal(first, second))
BELOW = _test("<", "{0} is below {1}", ordering(operator.lt), ordered=True)
AT_MOST = _test("<=", "{0} is {1} or less", ordering(operator.le), ordered=True)
ABOVE = _test(">", "{0} is above {1}", ordering(operator.gt), ordered=True)
AT_LEAST = _test(">=", "{0} is {1} or more", ordering(operator.ge), ordered=True)
CALLED = _test("is called", "{0} is {1}", arithmetic.is_called)
AMONG = Operator("is among", "{0} is {rest}", lambda it, *cases: lists.index_of([*cases], it) >= 0, 2, MANY, gives=bool)
NOT = Operator("!", "it is false that {0}", lambda value: not truthy(value), gives=bool)
DEFINED = Operator("is defined", "{0} is noted", lambda value: value is not None, gives=bool)
IS_BOOLEAN = Operator("is true or false", "{0} is true or false", lambda value: type(value) is bool, gives=bool)

AND = _choice("&&", "{0} and {1}", _and, 2, 0)
OR = _choice("||", "{0}, or {1}", _or, 2, 0)
OR_ELSE = _choice("??", "{0}, or failing that {1}", _or_else, 2, 0)
WHETHER = _choice(
    "?", "{1} if {0}, otherwise {2}", lambda on, test, yes, no: (yes if truthy(test(on)) else no)(on), 3, 1
)

UNDEFINED = Operator("no value", "nothing", lambda: None, 0)
TEXT = Operator("as text", "{all}", lambda *pieces: bounded("", list(map(printed, pieces))), 0, MANY, gives=str)
IN_DICE = Operator("in dice", "{0}", _in_dice, gives=str)
LIST = Operator("a list", "{all}", lambda *items: list(items), 0, MANY, gives=list)
RECORD = Operator("a record", "{all}", lists.record, 0, MANY, gives=dict)
MEMBER = _method("a member", "{1} of {0}", lists.member, object, 2)
CLONE = _method("clone", "a copy of {0}", cloned, object)
KEYS = _method("Object.keys", "the names in {0}", lists.keys, list)
VALUES = _method("Object.values", "the values in {0}", lists.values, list)
INCLUDES = _method(".includes", "{0} has {1}", lists.includes, bool, 2)
ANY_OF = _method(
    ".includesAny", "{0} has any of {rest}", lambda it, *these: any(lists.includes_each(it, these)), bool, 2, MANY
)
ALL_OF = _method(
    ".includesAll", "{0} has all of {rest}", lambda it, *these: all(lists.includes_each(it, these)), bool, 2, MANY
)
COUNT = _method(".count", "the number of {1} in {0}", lists.count, int, 2)
INDEX_OF = _method(".indexOf", "the place of {1} in {0}, counting from 0", lists.index_of, int, 2)
FIRST = _method(".first", "the first of {0}", lambda owner: lists.end(owner, 0), object)
LAST = _method(".last", "the last of {0}", lambda owner: lists.end(owner, -1), object)
JOIN = _method(".join", "{0}", lists.join, str, 1, 2)
SLICE = _method(".slice", "the part of {0} between places {rest}, counting from 0", lists.section, object, 1, 3)
CONCAT = _method(".concat", "{0} followed by {rest}", lists.concat, object, 1, MANY)
UPPER = _method(".toUpperCase", "{0} in capitals", lambda owner: lists.text(owner).upper(), str)
LOWER = _method(".toLowerCase", "{0} in small letters", lambda owner: lists.text(owner).lower(), str)
UPPER_FIRST = _method(".toUpperFirst", "{0} with a capital", lambda it: lists.text(it)[:1].upper() + it[1:], str)
TRIM = _method(".trim", "{0}", lambda owner: lists.text(owner).strip(), str)
NUMBER = _method("Number", "{0} as a number", number, int)
UNMARKED = _method("without markup", "{0}", lambda value: unmarked(value) if type(value) is str else value, object)
LISTED = _method("only a list", "{0}", lists.options, list)
WHOLE_PART = _method("parseInt", "the whole number in {0}", arithmetic.leading_number, int)
SPREAD = _method("each item", "{0}", typed.spread, list)
RANGE = _method("whole numbers", "the numbers from {0} to {1}", typed.whole_numbers, list, 2)
SORTED = _method("in order", "{0}, in order", typed.in_order, list)
REVERSED = _method("in reverse", "{0}, in reverse", lambda items: items[::-1], list)
FIXED = _method(".toFixed", "{0}, rounded to {rest} places", arithmetic.fixed, str, 1, 2)

PUT = _change("set member", "Set {1} of {0} to {2}", lists.put, object, 3)
REMOVE = _change("unset member", "Forget {1} of {0}", lists.remove, object, 2)
TAKE = _change("take out", "Take one out of {0} at random", lists.take, object, 2)
PUSH = _change(".push", "Add {rest} to {0}", lists.push, int, 2, MANY)
PUSH_UNIQUE = _change(".pushUnique", "Add {rest} to {0}, unless already there", lists.push_unique, int, 2, MANY)
UNSHIFT = _change(".unshift", "Put {rest} first in {0}", lambda it, *more: lists.insert(it, 0, more), int, 2, MANY)
POP = _change(".pop", "Take the last out of {0}", lambda owner: lists.take(owner, -1), object)
SHIFT = _change(".shift", "Take the first out of {0}", lambda owner: lists.take(owner, 0), object)
DELETE = _change(".delete", "Take every {rest} out of {0}", lists.delete, list, 2, MANY)
DELETE_ALL = _change(".deleteAll", "Take every {rest} out of {0}", lists.delete, list, 2, MANY)
DELETE_FIRST = _change(".deleteFirst", "Take one {rest} out of {0}", lists.delete_first, list, 2, MANY)
DELETE_AT = _change(".deleteAt", "Take out of {0} what is at {rest}, counting from 0", lists.delete_at, list, 2, MANY)

RANDOM = _chance("random", 1, 2)
EITHER = _chance("either", 1, MANY)
ONE_OF = _chance(".random")
PLUCK = _chance(".pluck")
# These ask the player, and are given the words of the question.
PROMPT, CONFIRM = _chance("ask for text", 2), _chance("ask yes or no")
# What the hidden rolls become, beside a hidden roll. The first operand of CHOSEN is the roll.
LAST_POSITION = _method("last position", "the last place in {0}, counting from 0", lists.last_position, int)
FLATTENED = _method("all items", "{all}", lists.flattened, list, 1, MANY)
CHOSEN = Operator("one chosen", "{rest}, at random", lambda at, *all: lists.member(lists.flattened(*all), at), 2, MANY)

# The first operand is the counts that the engine keeps.
VISITED = Operator("times visited", "the number of visits to {rest}", _visits, 2, MANY, gives=int)
HAS_VISITED = Operator(
    "has visited", "you have been to {rest}", lambda *given: _visits(*given) > 0, 2, MANY, gives=bool
)
# Stands for code that flowrun cannot work out. It never leaves the compiler, except as a link's unknown target.
UNKNOWN = Operator("unknown code", "what the story works out", _compiled_away, 0)

NEGATIONS = {IS: IS_NOT, EQUAL: UNEQUAL, BELOW: AT_LEAST, AT_MOST: ABOVE}
NEGATIONS |= {opposite: comparison for comparison, opposite in NEGATIONS.items()}
COMPARISONS = frozenset(NEGATIONS)
FUNCTIONS = {name: each for name, each in BY_NAME.items() if name[0].isalpha() and " " not in name}
ROUNDINGS = (FLOOR, CEIL, TRUNC, ROUND)
