"""Text that runs from right to left, and what must still read from left to right inside it."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

_LETTERS = "\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u0710-\u08c9\ufb1d-\ufdfb\ufe70-\ufefc"
_BACKWARDS = re.compile(f"[{_LETTERS}]")
_FORWARDS_WORD = re.compile(rf"(?<![0-9])[^\W\d_{_LETTERS}]{{2,}}")
_MARKUP = re.compile(r"<[^<>]*>>?|\([\w-]{1,30}:[^()]*|[$_]\w+|(?:->|\|)[^\[\]|]*\]\]")
# Dice with their sums, or a number with its sign.
_FIGURES = re.compile(
    r"(?<![A-Za-z0-9])[0-9]*[dD](?:[0-9]+|F|%)(?:[A-Za-z0-9!]|[<>]=?(?=[0-9])| ?[-+−×*] ?(?=[0-9]))*|(?<!\w)[-+−][0-9]+"
)
# Such as "8 to 13", whose first number would else be taken for part of the text round it.
_PHRASE = re.compile(rf"(?<!\w)[-+−]?[^\W{_LETTERS}](?:[-+−×,'’ \xa0]{{0,3}}[^\W{_LETTERS}])*+")
_LANGUAGES = ("ar", "ckb", "dv", "fa", "he", "ps", "sd", "syr", "ug", "ur", "yi")
# Unicode's isolates. What lies between one of the first two and the last is ordered by itself.
FORWARDS, BACKWARDS, END = "\u2066", "\u2067", "\u2069"


def runs_backwards(language: str, sources: Iterable[str]) -> bool:
    """By the language if that is known, or else by whether a third of the letters outside markup do."""
    if language:
        return language.lower().partition("-")[0] in _LANGUAGES
    text = "\n".join(sources)
    if not _BACKWARDS.search(text):
        return False
    words = _MARKUP.sub(" ", text)
    return 2 * len(_BACKWARDS.findall(words)) > sum(map(len, _FORWARDS_WORD.findall(words)))


def directed(texts: Sequence[str], backwards: bool) -> list[str]:
    """The spans of one line, marked so that dice stay whole, and so that an English sentence keeps its full stop."""

    def isolated(phrase: re.Match[str]) -> str:
        is_sentence = backwards and " " in phrase[0] and _FORWARDS_WORD.search(phrase[0])
        return FORWARDS + phrase[0] + END if is_sentence else phrase[0]

    result: list[str] = []
    for has_own_letters, group in groupby(texts, lambda text: bool(_BACKWARDS.search(text))):
        spans = list(group)
        if backwards and not has_own_letters and any(map(_FORWARDS_WORD.search, spans)):
            spans[0] = re.sub("^ *", rf"\g<0>{FORWARDS}", spans[0])
            words = spans[-1].rstrip(" ")
            spans[-1] = words + END + spans[-1][len(words) :]
        elif backwards or has_own_letters:
            spans = [_FIGURES.sub(rf"{FORWARDS}\g<0>{END}", _PHRASE.sub(isolated, span)) for span in spans]
        result += spans
    return result
