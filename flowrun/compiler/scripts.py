"""What can be guessed of code that flowrun does not run: where it might lead, and what it might change."""

import re

from flowrun.compiler.code import ANY_STRING, unquoted
from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program.expressions import Const
from flowrun.program.nodes import Body, Link

_MARKUP = pattern(r"\[\[|<<\w|.\((?:link|go-?to|display)[\w-]*:")
_MOVE = pattern(r"""(?:Engine\.play|[sS]tory\.show|Story\.get|State\.display)\(\s*(["'])([^\n"']{1,200})\1""")
_WRITTEN = pattern(
    r"""(?<![\w$])(?:\$(\w+)|(_\w+))(?=\s*(?:to\b|[-+*/%]?=(?!=)|\+\+|--|[.\['"]))"""
    r"""|(?:into\s+|\+\+|--)(?:\$(\w+)|(_\w+))|[vV]ariables(?:\(\))?(?:\.|\[["'])(\w+)"""
)
_STATE_OR_NAVIGATION = pattern(
    r"\b(?:[sS]tate|[vV]ariables|[tT]emporary|[eE]ngine|[sS]tory|[pP]assages?|Macro|macros|Template|Save|Scripting|SugarCube"
    r"|Harlowe|Dialog|UI|Setting|[wW]iki\w*|eval|Function|import\w*|require|fetch|ajax|getScript|location|click|trigger"
    r"|dispatchEvent|prototype|(?:pre|post)(?:history|display|render)|tw-(?:link|hook|expression|enchantment)|link-internal)\b"
    r"|\bConfig\b(?!\.(?:ui|history|saves|audio|debug|addVisitedLinkClass)\b)|(?<!Config\.)\bhistory\b|Math\.random\s*="
    r"|\$[A-Za-z]|[\"'<]script\b|\[\[|<<|\bs\.\w|\b(?:window|this|globalThis)\["
)
_FREE_CALL = pattern(r"(?<![\w$.])([A-Za-z_][\w$]*+)\s*+\(")
_BROWSERS_OWN = pattern(
    r"if|for|while|switch|catch|function|return|typeof|jQuery|alert|(?:set|clear)(?:Timeout|Interval)|requestAnimationFrame"
    r"|parse(?:Int|Float)|Audio|Image|Date|Number|String|Array|rgba?|url|calc|scale|rotate|translate[XY]?"
)


def is_harmless(script: str) -> bool:
    """Whether it names nothing of a story's state or navigation, and calls only its own and a browser's code."""
    code = _without_comments(script)
    defined = set(re.findall(r"function\s+([\w$]+)", code)) | set(re.findall(r"(?<![\w$])([\w$]++)\s*+=(?!=)", code))
    strange = (name for name in _FREE_CALL.findall(code) if name not in defined and not _BROWSERS_OWN.fullmatch(name))
    return not (_STATE_OR_NAVIGATION.search(code) or any(strange))


def _without_comments(code: str) -> str:
    return re.sub(rf"(?s)({ANY_STRING})|/\*.*?(?:\*/|$)|(?<![:\\])//[^\n]*", r"\1", code)


def restarts(code: str) -> bool:
    return bool(re.fullmatch(r"\s*(?:Engine|UI)\.restart\(\)[\s;]*", code))


def moves_in(code: str) -> list[str]:
    """The passages that the code is seen to lead to."""
    return list(dict.fromkeys(move[2] for move in _MOVE.finditer(_without_comments(code)))) if code else []


def scripted_links(code: str, at: Location) -> Body:
    return tuple(Link(Const(target), Const(target), at) for target in moves_in(code))


def calls_out(code: str) -> bool:
    """Whether a statement moves play on, or calls a function that might do anything."""
    return bool(_MOVE.search(code) or re.match(r"(?![$_]\w)[\w$.]+\(", code))


def written_by(code: str) -> tuple[str, ...]:
    """The variables that the code seems to change."""
    return tuple("".join(names) for names in _WRITTEN.findall(code))


def names_in(script: str) -> tuple[str, ...]:
    """Every word of a script that touches the story's state: any of them might be a variable that it changes."""
    touches_state = re.search(r"State\.|[vV]ariables|[wW]iki|\bstate\b", script)
    return tuple(sorted(set(re.findall(r"\w+", script)))) if touches_state else ()


def markup_in(code: str) -> list[str]:
    """The code's strings, if they hold markup, which the story format would run on printing them."""
    strings = re.findall(ANY_STRING, code) if _MARKUP.search(code) else []
    return list(map(unquoted, strings)) if any(map(_MARKUP.search, strings)) else []
