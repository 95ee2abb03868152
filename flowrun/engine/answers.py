"""What people type, read as answers."""

import re
import unicodedata
from collections.abc import Sequence

from flowrun.engine.state import Menu, Query
from flowrun.errors import FlowError
from flowrun.program.values import Answer, Scalar, shown
from flowrun.text import excerpt, listed

_YES_OR_NO = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


def whole_number(text: str) -> int | None:
    plain = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    return int(plain) if re.fullmatch(r"[-+]?\d{1,16}", plain) else None


def literal(text: str) -> Scalar:
    """A value for a variable that no question describes."""
    number = whole_number(text)
    return {"true": True, "false": False}.get(text, text) if number is None else number


def worded(answer: Answer, query: Query) -> str:
    """An answer as a player would say it."""
    return ("Yes" if answer else "No") if query.question.kind == "yesno" else shown(answer)


def described(query: Query) -> str:
    """What the query takes, to follow "Give"."""
    if dice := query.dice:
        if dice.faces:
            return f"each face of {dice.text}"
        reach = f"from {dice.lowest} to {dice.highest}" if dice.exact else f"that {dice.text} can come to"
        return f"a whole number {reach}"
    if isinstance(options := query.listed, range):
        return f"a whole number from {options[0]} to {options[-1]}"
    return "yes or no" if query.question.kind == "yesno" else listed(map(shown, options), "or")


def answer_in(given: Answer, query: Query) -> Answer | None:
    """The answer that a value is, or that its text spells in any letter case."""
    text = shown(given)
    if query.dice:
        try:
            return query.dice.read(text)
        except FlowError:
            return None
    if query.question.kind in ("write", "yesno"):
        return text if query.question.kind == "write" else _YES_OR_NO.get(text.strip().casefold())
    exact = isinstance(query.listed, tuple) and repr(given) in map(repr, query.listed)
    return given if exact else _matching(text, query.listed)


def yes_and_no(menu: Menu) -> dict[str, int]:
    """The words for a menu's choices, where one of them is a Yes and one a No."""
    openings = [re.split(r"[,.:;!]", choice.label)[0].strip().casefold() for choice in menu.choices]
    if openings.count("yes") != 1 or openings.count("no") != 1:
        return {}
    return {word: openings.index("yes" if is_yes else "no") for word, is_yes in _YES_OR_NO.items()}


def read_answer(text: str, prompt: Menu | Query) -> Answer:
    """A choice is given by its number, and a word by itself or by its number."""
    if isinstance(prompt, Menu):
        if (index := _index(text, len(prompt.choices))) is not None:
            return index
        if (index := yes_and_no(prompt).get(text.strip().casefold())) is not None:
            return index
        wanted = f"a number from 1 to {len(prompt.choices)}" if len(prompt.choices) > 1 else "1, or press Enter"
        raise _refusal(text, wanted) if prompt.choices else FlowError("There is no way on from here.")
    if prompt.dice:
        return prompt.dice.read(text)
    if (answer := answer_in(text.strip(), prompt)) is not None:
        return answer
    if prompt.is_list and (index := _index(text, len(prompt.listed))) is not None:
        return prompt.listed[index]
    raise _refusal(text, described(prompt))


def _matching(text: str, options: Sequence[Scalar]) -> Scalar | None:
    if isinstance(options, range):
        number = whole_number(text)
        return number if number is not None and number in options else None
    exact = [option for option in options if shown(option) == text.strip()]
    return next(
        iter(exact or [option for option in options if shown(option).casefold() == text.strip().casefold()]), None
    )


def _index(text: str, count: int) -> int | None:
    number = whole_number(text)
    return number - 1 if number is not None and 1 <= number <= count else None


def _refusal(text: str, wanted: str) -> FlowError:
    return FlowError(
        f'"{excerpt(text, 20)}" is not an answer here. Give {wanted}.' if text.strip() else f"Give {wanted}."
    )
