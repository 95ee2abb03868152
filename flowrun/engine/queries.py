"""What a question can be answered with, once its arguments are worked out."""

from collections.abc import Sequence
from math import isfinite
from random import Random
from typing import Any, assert_never

from flowrun import limits
from flowrun.engine.evaluation import broken
from flowrun.engine.state import Broken, Instruction, Query
from flowrun.errors import FlowError
from flowrun.program.dice import parse_dice
from flowrun.program.expressions import Const
from flowrun.program.nodes import Question
from flowrun.program.values import Answer, Misuse, number, shown


def query_for(node: Question, arguments: list[Any], resume: Instruction) -> Query:
    """A list among the words of a pick stands for its items."""
    try:
        match node.kind:
            case "yesno":
                return Query(node, (True, False), None, resume)
            case "write":
                return Query(node, (shown(arguments[0]),), None, resume)
            case "pick":
                return Query(node, _words(arguments), None, resume)
            case "roll":
                return Query(node, (), parse_dice(shown(arguments[0]), node.faces), resume)
            case "ask" | "draw":
                return Query(node, _numbers(node, *arguments), None, resume)
    except FlowError as error:
        raise Broken("arithmetic", error.message, node.at) from None
    except Misuse as misuse:
        raise broken(misuse, node.at) from None
    assert_never(node.kind)


def fixed_query(question: Question) -> Query | None:
    """The question as it is always put, unless that depends on play or takes free text."""
    constants = [argument.value for argument in question.arguments if isinstance(argument, Const)]
    known = len(constants) == len(question.arguments) and question.kind != "write"
    try:
        return query_for(question, constants, lambda run: None) if known else None
    except Broken:
        return None


def fixed_options(question: Question) -> Sequence[Answer] | None:
    """Its answers, if they are fixed, single values, and not too many. Exploding dice have no last one."""
    query = None if question.faces else fixed_query(question)
    try:
        return query.options if query and (not query.dice or query.dice.exact) else None
    except FlowError:
        return None


def any_answer(query: Query) -> Answer:
    """An answer, for where it makes no difference which."""
    if query.dice:
        return query.dice.roll(Random(0)) if query.dice.faces else query.dice.lowest
    return 0 if isinstance(query.listed, range) and 0 in query.listed else query.listed[0]


def _words(arguments: list[Any]) -> tuple[Any, ...]:
    words = [word for each in arguments for word in (each if isinstance(each, list) else [each])]
    if not words or not all(isinstance(word, int | float | str) for word in words):
        raise Misuse("wrong-type", "needs one or more words or numbers to pick from.")
    return tuple({repr(word): word for word in words}.values())


def _numbers(node: Question, first: Any, last: Any) -> range:
    """A hidden roll, like SugarCube's, drops fractions and takes its bounds in either order."""
    low, high = number(first), number(last)
    usable = isfinite(low) and isfinite(high) and max(abs(low), abs(high)) < limits.INTEGER
    if not usable or (node.kind == "ask" and not (isinstance(low, int) and isinstance(high, int) and low <= high)):
        raise FlowError(f"No range of whole numbers runs from {shown(first)} up to {shown(last)}.")
    return range(int(min(low, high)), int(max(low, high)) + 1)
