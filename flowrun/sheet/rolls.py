"""Dice on paper: as they are written where every player can read that, and otherwise in words."""

import re
from collections.abc import Sequence

from flowrun.errors import FlowError
from flowrun.program import operators as op
from flowrun.program.dice import parse_dice
from flowrun.program.expressions import Const, Expr, Op
from flowrun.program.nodes import Question
from flowrun.program.values import shown
from flowrun.sheet.wording import Wording

_PLAIN_DICE = re.compile(r"[0-9]*d(?!666?\b)[0-9]+(?: ?[-+] ?[0-9]+)?")
# Each value that play fills in is a hole. Bracketed arithmetic that has one is a single unknown number.
_HOLE = "\0"
_UNKNOWN = re.compile(r"\([^()dD]*\0[^()dD]*\)|\0")
_ONLY_ADDS = re.compile(r"(?:[0-9]*d(?!666?\b))?[0-9\0]+(?:[-+](?:[0-9]*d(?!666?\b))?[0-9\0]+)*")
_BONUS = re.compile(r" ?([-+]) ?\(([-−]?)([\w ]+)\)(?![\w(])")
# Too large to be spelled out, and small enough for any pool.
_STAND_INS = range(11, 30)


def plain_dice(node: Question) -> str:
    """As a rulebook writes them, if every player can read that."""
    match node.arguments:
        case (Const(value), *_) if node.kind == "roll":
            written = re.sub(r"\(([0-9]+)\)(?=d)", r"\1", shown(value))
            if _PLAIN_DICE.fullmatch(written):
                return re.sub(r"^1(?=d[0-9]+$)", "", written).replace("-", "−")
    return ""


def roll_in_words(node: Question, words: Wording) -> str:
    """Dice are put into words only in English. A sheet in another language keeps their notation."""
    form, names = _with_holes(node.arguments[0], words)
    is_plain = names and _ONLY_ADDS.fullmatch(form.replace(" ", ""))
    in_words = not is_plain and "roll {dice}" not in words.say.replacements
    dice = plain_dice(node) or (in_words and _told(form, names)) or _notation(form, names)
    return words.say("roll {dice}, and note each die" if node.faces else "roll {dice}", dice=dice)


def _with_holes(dice: Expr, words: Wording) -> tuple[str, list[str]]:
    """The notation with a hole for each number that only play knows, and what each of those is called."""
    pieces = dice.operands if isinstance(dice, Op) and dice.operator is op.TEXT else (dice,)
    form = "".join(shown(piece.value) if isinstance(piece, Const) else _HOLE for piece in pieces)
    names = (words.value(_unwrapped(piece)) for piece in pieces if not isinstance(piece, Const))
    called = []
    for unknown in _UNKNOWN.findall(form):
        spaced = re.sub(r"(?<=[\0\d]) *([-+*]) *", lambda sign: f" {sign[1].replace('*', '×')} ", unknown.strip("() "))
        called.append(re.sub(_HOLE, lambda _: next(names), spaced.replace("-", "−")))
    return _UNKNOWN.sub(_HOLE, form), called


def _unwrapped(piece: Expr) -> Expr:
    return piece.operands[0] if isinstance(piece, Op) and piece.operator is op.IN_DICE else piece


def _told(form: str, names: list[str]) -> str:
    """Names stand in the words where numbers would, if the words come out alike for two sets of numbers."""
    spare = [number for number in _STAND_INS if str(number) not in form]
    if len(spare) < 2 * len(names):
        return ""
    one, other = (_told_with(form, names, numbers[: len(names)]) for numbers in (spare, spare[len(names) :]))
    return one if one == other else ""


def _told_with(form: str, names: list[str], numbers: Sequence[int]) -> str:
    filling, called = iter(numbers), {str(number): name for number, name in zip(numbers, names, strict=True)}
    try:
        told = parse_dice(re.sub(_HOLE, lambda _: f"({next(filling)})", form)).words
    except FlowError:
        return ""
    if not called.keys() <= set(re.findall("[0-9]+", told)):
        return ""

    def named(number: re.Match[str]) -> str:
        name = called.get(number[2])
        bare = not number[1] and not re.search("[+−×]", name or "")
        return number[1] + (number[2] if not name else name if bare else f"({name})")

    return re.sub(r"(d?)([0-9]+)", named, told.partition(" ")[2])


def _notation(form: str, names: list[str]) -> str:
    """A value that is only added to dice, or taken from them, needs no brackets."""
    filling = iter(names)
    dice = names[0] if form == _HOLE else re.sub(_HOLE, lambda _: f"({next(filling)})", form)
    return _BONUS.sub(lambda each: f" {'+' if (each[1] == '-') == bool(each[2]) else '−'} {each[3]}", dice)
