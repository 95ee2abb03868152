"""What to tell an author whose dice are not in the notation."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from flowrun.program.dice.notation import NotDice, Unrollable, compact, parse

_LONGEST_TO_MEND = 80
_COUNTS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
_DIE = r"(d(?:\d+|f|%))"

# The habits of other dice rollers, of other languages and of prose. Each works on what those before it leave.
_HABITS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"^(/?roll|/r|output|!r)|\[[a-z]+\]|#.*|['\"]|\.$", ""),
    (r"\[\[(.*)\]\]", r"\1"),
    (r"^an?(?=d)", "1"),
    ("|".join(_COUNTS), lambda found: _COUNTS[found[0]]),
    (r",?(and|then|with|the)|,(?=[a-z]{3})", ""),
    ("plus", "+"),
    ("minus", "-"),
    ("times", "*"),
    (r"d?(fudge|fate)(dice|die)?|df\.\d|d\{-1,0,1\}", "df"),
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
    (r"explod(ing|es?)|aces?|![!p]|!\d+|(?<=\d)(e\d*|xo?(?![\d(d]))", "!"),
    (r"reroll(\d+)s?once", r"ro\1"),
    ("reroll|rr", "r"),
    (r"r1r2r3|r1r2", lambda found: f"r<={found[0][-1]}"),
    (r"(ro?)(?![o\d<>=(-])", r"\g<1>1"),
    (r"=([<>])", r"\1="),
    ("==", "="),
    (r"(?:count|hits?|success(?:es)?|tn?|target|vs)(?:on)?(?:>=)?(\d+)\+?$", r">=\1"),
    (r"(?<=\d)s(?![a-z])|successes|hits", ""),
    (r"^\{([^,]*)\}", r"\1"),
    (r"\}$", "}kh1"),
]


def advice(text: str) -> str:
    written = compact(unicodedata.normalize("NFKC", text[: 4 * _LONGEST_TO_MEND]))
    if re.search(r"[\d)][/÷]\d", written):
        return "Dice do not divide. Roll first, and then use Math.floor($x / 2) or the like."
    if re.search(r"([-+*]\d+|[)}]|\}k[hl]?\d*)[<>=]+\d+$", written):
        return "A test such as >=8 counts single dice. To test a total, roll first, and then use <<if>>."
    if name := re.search(r"[-+*]\s*(?!(?i:low|high))([A-Za-z][A-Za-z_]{2,30})\s*$", text[-_LONGEST_TO_MEND:]):
        return f"If {name[1]} is a variable, write ${name[1]}."
    nearest = next(filter(_is_dice, _mended(written)), None) if len(written) <= _LONGEST_TO_MEND else None
    return f'Did you mean "{nearest}"?' if nearest else "Write them like 1d20+3, 4d6dl1, 1d6!, 6d10>=8 or d%."


def _kept(found: re.Match[str], word: str) -> str:
    """In "2d20 lowest" the digit before the word is the die's; in "keep 2 lowest" it is how many to keep."""
    if found[0].startswith(("keep", "take")):
        return f"{word}{found[1] or found[2] or 1}"
    return f"{found[1]}{word}{found[2] or 1}"


def _mended(text: str) -> Iterator[str]:
    """Guesses, the likeliest first."""
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    for habit, form in _HABITS:
        text = re.sub(habit, form, text)
    text = text.replace("df", "dF")
    yield text
    yield text + ")" * (text.count("(") - text.count(")"))
    yield text + "}kh1"
    yield re.sub(r"(?<=[\d)])\(", "*(", text)
    yield from (text[:at] + text[at + 1 :] for at in reversed(range(len(text))) if not text[at].isalnum())
    yield from (text[:end] for end in reversed(range(len(text))) if not text[end].isdigit())


def _is_dice(text: str) -> bool:
    try:
        return not isinstance(parse(text), int)
    except (NotDice, Unrollable):
        return False
