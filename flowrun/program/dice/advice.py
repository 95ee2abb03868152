"""What to tell an author whose dice are not in the notation."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from flowrun.program.dice.notation import NotDice, Unrollable, compact, parse
from flowrun.program.dice.terms import Term, pools, showing

_LONGEST_TO_MEND = 80
_COUNTS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
_DIE = r"(d(?:\d+|f|%))"
_NAME = re.compile(r"(?i)(?<![\w$])(?!d(?:\d|f\b|\b))([^\W\d]\w*+)(?=\s*+(?:(d[\df%])|[-+*)]|$))")
_FORMS = "Write them like 1d20+3, 4d6dl1, 1d6!, 6d10>=8 or d%."
_SINGLE_DICE = "A test such as >=8 counts single dice. To test a total, roll first, and then use <<if>>."

# The habits of other dice rollers, of other languages and of prose. Each works on what those before it leave.
_HABITS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"^(/?roll|/r|output|!r)|\[[a-z]+\]|(#|named).*|['\"]|\.$", ""),
    (r"\[\[(.*)\]\]", r"\1"),
    (r"^an?(?=d)", "1"),
    (r"^1@(\d+d\d+)", r"\1kh1"),
    (r"\[?(high|low)estof(.+)and([^\]]+)\]?", lambda found: f"{{{found[2]},{found[3]}}}k{found[1][0]}1"),
    ("|".join(_COUNTS), lambda found: _COUNTS[found[0]]),
    (r",?(and|then|with|the)|,(?=[a-z]{3})", ""),
    ("plus", "+"),
    ("minus", "-"),
    ("times", "*"),
    (r"d?(fudge|fate)(dice|die)?|df\.2|d\{-1,0,1\}", "df"),
    (r"percentile(dice)?", "d%"),
    (r"^(\d*)(?:[wtдк]|dd)(?=\d)", r"\1d"),
    (r"^(\d+)k(\d+)", lambda found: f"{found[1]}d10!kh{found[2]}" if int(found[1]) > int(found[2]) else found[0]),
    (r"^(\d+)[xk](\d+)(?![\dd])", r"\1d\2"),
    (r"d(ice|ie)?(?![\da-z%(])", "d6"),
    (r"\[?(high|low)est(\d*)of([^\]]+)\]?", lambda found: f"{found[3]}k{found[1][0]}{found[2] or 1}"),
    (r"\[explode([^\]]+)\]", r"\1!"),
    (r"^(.+?),?\(?min(?:imum)?(\d+)\)?$", r"{\1,\2}kh1"),
    (r"(max|best)\((.+,.+)\)", r"{\2}kh1"),
    (r"(min|worst)\((.+,.+)\)", r"{\2}kl1"),
    (r"^[12]?(d\d+)(.*?)\(?(dis(adv(antage)?)?)\)?$", r"2\1kl1\2"),
    (r"^[12]?(d\d+)(.*?)\(?(adv(antage)?)\)?$", r"2\1kh1\2"),
    (r"(drop|discard)(\d*)(highest|high|best)(\d*)", lambda found: f"dh{found[2] or found[4] or 1}"),
    (r"(?:drop|discard)(\d*)(?:lowest|low|worst)?(\d*)", lambda found: f"dl{found[1] or found[2] or 1}"),
    (r"(?:keep|take)?(\d??)(?:lowest|lower|low|worst)(\d*)", lambda found: _kept(found, "kl")),
    (r"(?:keep|take)?(\d??)(?:highest|higher|high|best|top)(\d*)", lambda found: _kept(found, "kh")),
    ("keep|take", "kh"),
    (r"-k([lh])", r"d\1"),
    (r"-(\d*)([lh])(\d*)", lambda found: f"d{found[2]}{found[1] or found[3] or 1}"),
    (_DIE + r"[bh](\d*)", lambda found: f"{found[1]}kh{found[2] or 1}"),
    (_DIE + r"[wl](\d*)", lambda found: f"{found[1]}kl{found[2] or 1}"),
    (_DIE + r"(?:d|pl)(\d)", r"\1dl\2"),
    (_DIE + r"ph(\d)", r"\1dh\2"),
    (r"explod(ing|es?)(\d*d\d+)", r"\2!"),
    (r"explod(ing|es?)|aces?|!!|!\d+|(?<=\d)(e\d*|x(?![\d(d]))", "!"),
    (r"reroll(\d+)s?once", r"ro\1"),
    ("reroll|rr", "r"),
    (r"r1r2r3|r1r2", lambda found: f"r<={found[0][-1]}"),
    (r"(ro?)(?![ok\d<>=(-])", r"\g<1>1"),
    (r"=([<>])", r"\1="),
    ("==", "="),
    (r"(?:count|hits?|success(?:es)?|tn?|target|vs)(?:on)?(?:>=)?(\d+)\+?$", r">=\1"),
    (r"(?<=\d)s(?![a-z])|successes|hits", ""),
    (r"^\{([^,]*)\}", r"\1"),
    (r"\}$", "}kh1"),
]


# What the notation cannot say, each with the way round.
_LACKING = [
    (r"[\d)][/÷]\d", "Dice do not divide. Roll first, and then use Math.floor($x / 2) or the like."),
    (r"([-+*]\d+|[)}]|\}k[hl]?\d*)[<>=]+\d+$", _SINGLE_DICE),
    (r"d\d+.*[<>=]\d*d\d", "To compare two rolls, give each a <<roll>> of its own, and then use <<if>>."),
    (
        r"d(?!\{-1,0,1\})[{\[]",
        "Faces are numbered from 1. For others, roll a plain die and look it up in a <<table>>,"
        " or have flowrun draw from a list, as in either(0, 0, 1, 1, 2, 3).",
    ),
    (
        r"(?<!^1)@|middle",
        "To take a die by its rank, put faces after the prompt. $x[0] is then the highest, and $x[1] the next.",
    ),
    (
        r"count.*in\d*d",
        "To count dice, give them a test, as in 4d6>=5 or 4d6=6. Or put faces after the prompt, and use $x.count(6).",
    ),
    (
        r"d(\d++)(?:!p|xo|[!e](?!\1(?!\d))\d)",
        "A die explodes only as in 1d6!: each time that it shows its highest face, for its full worth."
        " For any other rule, test the roll with <<if>>, and roll again.",
    ),
]


def advice(text: str) -> str:
    """A form is offered only if it means the same dice."""
    text = unicodedata.normalize("NFKC", text[: 4 * _LONGEST_TO_MEND])
    written = compact(text)
    if way_round := next((words for form, words in _LACKING if re.search(form, written)), None):
        return way_round
    if len(written) > _LONGEST_TO_MEND:
        return _FORMS
    mended = _mended(written)
    if not _is_dice(mended) and (name := _bare_variable(text)):
        return f"If {name[1]} is a variable, write {f'(${name[1]})' if name[2] else f'${name[1]}'}."
    if nearest := next(filter(_is_dice, _repunctuated(mended)), None):
        return f'Did you mean "{nearest}"?'
    first = re.split(r"(?<=\d\s)\s*\d", text)[0]
    starts = (first[:end].strip() for end in reversed(range(len(first))) if not first[end].isdigit())
    understood = next(filter(_is_dice, starts), None)
    return f'Only "{understood}" is understood. {_FORMS}' if understood else _FORMS


def idle_test(term: Term) -> str | None:
    """What to say of a count or a reroll that can make no difference, and so is surely a slip."""
    for _, die, _, test in pools(term):
        if die.reroll and not any(map(die.rerolls, showing(die._replace(reroll=None, once=False)))):
            return "rerolls nothing, since no face meets its test. < and > are strict, unlike <= and >=."
        if test and len(met := set(map(test.met_by, showing(die)))) == 1:
            faces = "every" if True in met else "no"
            return f"always comes to the same, since {faces} face meets its test. {_SINGLE_DICE}"
    return None


def _bare_variable(text: str) -> re.Match[str] | None:
    """The first word that stands where a number could, if numbers for all such words would make dice."""
    return _NAME.search(text) if _is_dice(_NAME.sub("(2)", text)) else None


def _kept(found: re.Match[str], word: str) -> str:
    """In "2d20 lowest" the digit before the word is the die's; in "keep 2 lowest" it is how many to keep."""
    if found[0].startswith(("keep", "take")):
        return f"{word}{found[1] or found[2] or 1}"
    return f"{found[1]}{word}{found[2] or 1}"


def _mended(text: str) -> str:
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    for habit, form in _HABITS:
        text = re.sub(habit, form, text)
    return text.replace("df", "dF")


def _repunctuated(text: str) -> Iterator[str]:
    """Guesses, the likeliest first. None runs two numbers together."""
    yield text
    yield text + ")" * (text.count("(") - text.count(")"))
    yield text + "}kh1"
    yield re.sub(r"(?<=[\d)])\(", "*(", text)
    for at in reversed(range(len(text))):
        if not text[at].isalnum() and not re.fullmatch(r"\d.\d", text[at - 1 : at + 2]):
            yield text[:at] + text[at + 1 :]


def _is_dice(text: str) -> bool:
    try:
        return not isinstance(parse(text), int)
    except (NotDice, Unrollable):
        return False
