"""Words and choices as SugarCube text that shows just those words, with no more escaping than that takes."""

import re

from flowrun.story.drawings.words import Line, Span, Words
from flowrun.text import repeats_opening

_MARKUP = re.compile(
    r"""''|//|__|==|\^\^|~~|--|@@|\{\{\{|"{3}|/[*%]|\[\[|(?i:img)\[|\$[$A-Za-z_]|(?<!\w)_[A-Za-z_$]|<[</!?A-Za-z]"""
    r"""|&#?\w+;|^\\|\\$|(?:file|https?|mailto|ftp|javascript|irc|news|data):\S"""
)
_MARKUP_AT_LINE_START = ("!", "*", "#", ">", "|", "::")
_WORD = re.compile(r"\S+")
_PUNCTUATION = re.compile(r"""[!"#$&'*/:<=>@\[\\^_{|~-]""")
_NAMED_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;"}

_BREAKS_LINK = re.compile(r'[\[\]|"\\]|->|<-|<<|^[$_\']|(?:previous|passage|either)\(|^(?:setup|State)\.')
_KEYWORD = (
    "to|is|isnot|not|and|or|n?eq|[gl]te?|n?def|in|instanceof|new|typeof|void|delete|var|let|const|throw|do|class"
    "|function|async|await"
)
# SugarCube runs a label as code if it can: 1-3 would show as -2. None of these can be code with a value.
_NEVER_CODE = re.compile(
    rf"(?!(?:{_KEYWORD})\b)[\w'’]++ (?!(?:{_KEYWORD})\b)[^\W_]"
    r"|(?i:yes|no), "
    r"|(?:(?![a-z])[^\W\d][\w'’ ]*+|yes|no|true|false|else|0|[1-9][0-9]{0,8})[.?!+]?$"
)


def prose(words: Words) -> str:
    return "\n".join(map(_line, words.lines))


def link(label: str, target: str) -> str:
    if label == target and not _BREAKS_LINK.search(label):
        return f"[[{target}]]"
    if _BREAKS_LINK.search(label) or not _NEVER_CODE.match(label):
        label = '"' + label.replace("\\", "\\\\").replace('"', r"\u0022").replace("<<", r"<\u003c") + '"'
    return f"[[{label}->{target}]]"


def heading(name: str, text: str, words: str) -> str:
    """Play leaves out a name that repeats how the text opens. Any other must be told."""
    return "" if name == words or repeats_opening(name, text) else f'<<heading "{words}">>'


def _line(line: Line) -> str:
    return "".join([_span(span, first=not index, styled=len(line) > 1) for index, span in enumerate(line)])


def _span(span: Span, *, first: bool, styled: bool) -> str:
    marks = "''" * span.bold + "//" * span.italic
    text = span.text.strip()

    def escaped(word: re.Match[str]) -> str:
        opens_line = first and not marks and not word.start() and word[0].startswith(_MARKUP_AT_LINE_START)
        at_edge = (styled or marks) and not (word.start() and word.end() < len(text))
        joins_marks = at_edge and (word[0][0] in "'/*%" or word[0][-1] in "'/")
        return _verbatim(word[0]) if opens_line or joins_marks or _MARKUP.search(word[0]) else word[0]

    return span.text.replace(text, marks + _WORD.sub(escaped, text) + marks[::-1], 1) if text else span.text


def _verbatim(word: str) -> str:
    if '"' not in word and "<" not in word:
        return f'"""{word}"""'
    return _PUNCTUATION.sub(lambda sign: _NAMED_ENTITIES.get(sign[0], f"&#{ord(sign[0])};"), word)
