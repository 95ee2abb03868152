"""What people type, read as answers."""

import re
import unicodedata
from collections.abc import Sequence

from flowrun.engine.state import Menu, Query
from flowrun.errors import FlowError
from flowrun.program.expressions import Value, shown
from flowrun.text import excerpt, listed


def whole_number(text: str) -> int | None:
    plain = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    return int(plain) if re.fullmatch(r"[-+]?\d{1,16}", plain) else None


def literal(text: str) -> Value:
    """A value for a variable that no question describes."""
    number = whole_number(text)
    return {"true": True, "false": False}.get(text, text) if number is None else number


def described(options: Sequence[Value]) -> str:
    if isinstance(options, range):
        return f"a whole number from {options[0]} to {options[-1]}"
    return listed(map(shown, options), "or")


def matching(text: str, options: Sequence[Value]) -> Value | None:
    """The option that the text spells, in any letter case."""
    if isinstance(options, range):
        number = whole_number(text)
        return number if number is not None and number in options else None
    exact = [option for option in options if shown(option) == text.strip()]
    return next(
        iter(exact or [option for option in options if shown(option).casefold() == text.strip().casefold()]), None
    )


def read_answer(text: str, prompt: Menu | Query) -> Value:
    """A choice is given by its number, and a word by itself or by its number."""
    if isinstance(prompt, Menu):
        if (number := matching(text, range(1, len(prompt.choices) + 1))) is not None:
            return int(number) - 1
        wanted = f"a number from 1 to {len(prompt.choices)}" if len(prompt.choices) > 1 else "1"
        raise _refusal(text, wanted) if prompt.choices else FlowError("There is no way on from here.")
    if prompt.question.kind == "write":
        return text.strip()
    if (value := matching(text, prompt.options)) is not None:
        return value
    if prompt.question.kind == "pick" and (number := matching(text, range(1, len(prompt.options) + 1))):
        return prompt.options[int(number) - 1]
    raise _refusal(text, described(prompt.options))


def _refusal(text: str, wanted: str) -> FlowError:
    return FlowError(
        f'"{excerpt(text, 20)}" is not an answer here. Give {wanted}.' if text.strip() else f"Give {wanted}."
    )
