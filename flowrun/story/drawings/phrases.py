"""The words that mean something in a chart."""

import re

from flowrun.story.drawings.words import Words
from flowrun.text import excerpt

_YES_AND_NO = (
    "yes|no|y|n|true|false|else|otherwise|oui|non|ja|nein|nee|nej|s[iíì]|sim|n[aã]o|tak|nie|ya|tidak|evet|hayır"
    "|да|нет|так|ні|是|否|はい|いいえ|예|네|아니오|아니요"
)
_START = "start|begin|début|inicio|início|inizio|anfang|mulai|начало|старт|开始|開始|スタート|시작"
_PLAY = "(?:turn|round|phase|day|game|play|session|combat|encounter)"

ANSWER = re.compile(rf"(?:if )?(?:{_YES_AND_NO})[.!:]?", re.IGNORECASE)
START = re.compile(rf"\W*+(?:{_START})(?: here)?(?:\W*+|:.*)", re.IGNORECASE)
# "Start of round" is where a chart starts. "Start a fire" is a step like any other.
STARTS_PLAY = re.compile(
    rf"\W*+(?:(?:{_START}|beginning) (?:of\b|(?:the |your |a |new )*+{_PLAY}\b)|{_PLAY} (?:{_START})s?\W*+$)",
    re.IGNORECASE,
)
LEGEND_TITLE = re.compile(r"(?:legend|key|notes?|glossary|symbols)\W*+", re.IGNORECASE)
LEGEND_ENTRY = re.compile(r"(?:legend|key|notes?)(?::|$)|[^\W\d]{1,3} = [^\W\d]{3}", re.IGNORECASE)
QUESTION = re.compile(r"[?？؟]\W*+$")


def described(words: Words) -> str:
    return f'"{excerpt(words.text)}"' if words else "a box with no words"
