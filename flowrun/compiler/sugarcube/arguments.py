"""The arguments of a SugarCube macro, and those of flowrun's three questions."""

import re

from flowrun.compiler.code import CURLY_QUOTES, STRING, Code, Refused, unquoted
from flowrun.compiler.sugarcube.text import LINK, SugarCubeText
from flowrun.errors import FlowError, Location
from flowrun.program.dice import parse_dice
from flowrun.program.expressions import Const, Expr, Var
from flowrun.program.nodes import Link, Question, QuestionKind

_ARGUMENT = re.compile(rf"(?s)(`[^`]*+`)|({STRING})|({LINK})|(\S+)")
_EVALUATED = re.compile(r"[$_][A-Za-z_$]|-?\d+$|true$|false$|setup\.|settings\.")
_FORMS = {
    "ask": '<<ask "$hp" 0 20 "Hit points">>',
    "pick": '<<pick "$armour" "Armour" "light" "heavy">>',
    "roll": '<<roll "$check" "1d20" "Saving throw">>',
}


def arguments(markup: SugarCubeText, source: str, at: Location) -> list[Expr | Link]:
    found: list[Expr | Link] = []
    for code, string, link, word in _ARGUMENT.findall(source):
        if link:
            found.append(markup.link_from(link, at))
        elif code or _EVALUATED.match(word):
            found.append(markup.expression(code[1:-1] or word, at))
        elif word[:1] in ("'", '"', "`"):
            raise Refused(f"A {word[0]} is not closed.")
        elif word[:1] in ("“", "‘"):
            raise Refused(CURLY_QUOTES, "refusal")
        else:
            found.append(Const(unquoted(string) if string else word))
    return found


def receiver(argument: Expr | Link, at: Location) -> str:
    """The variable that a quoted name such as "$hp" stands for."""
    if isinstance(argument, Var):
        raise Refused(f'Put the variable in quotes: "${argument.name}".')
    if not (isinstance(argument, Const) and Code.VARIABLE.fullmatch(name := str(argument.value).strip())):
        raise Refused('The first argument must be a variable in quotes, such as "$hp".')
    return Code("", at).variable(name).name


def question(kind: QuestionKind, given: list[Expr | Link], source: str, at: Location) -> Question:
    once = source.split()[-1:] == ["once"]
    values = [value for value in given[1 : len(given) - once] if not isinstance(value, Link)]
    prompt = values.pop(0 if kind == "pick" else -1) if values else None
    fits = len(values) >= 1 if kind == "pick" else len(values) == (2 if kind == "ask" else 1)
    if not (fits and isinstance(prompt, Const) and isinstance(prompt.value, str)):
        raise Refused(f"Write it like {_FORMS[kind]}.")
    known = [value.value for value in values if isinstance(value, Const)]
    if kind == "ask" and any(type(bound) is not int for bound in known):
        raise Refused(f"The bounds must be whole numbers, as in {_FORMS[kind]}.")
    if kind == "ask" and len(known) == 2 and int(known[0]) > int(known[1]):
        raise Refused(f"No number lies from {known[0]} up to {known[1]}. Put the lower bound first.")
    if kind == "roll" and known:
        try:
            parse_dice(str(known[0]))
        except FlowError as error:
            mend = ' To add a variable, write `"1d20+" + $bonus` in backquotes.' if "$" in str(known[0]) else ""
            raise Refused(error.message + mend) from None
    return Question(kind, receiver(given[0], at), tuple(values), prompt.value, once, at)
