"""Inline HTML, reduced to text and simple formatting."""

import re
from html import unescape

from flowrun.program.prose import BOLD, BREAK, CODE, ITALIC, STRIKE, UNDERLINE, Layout

TAG = r"""</?[A-Za-z][\w-]*+(?:[\s/](?:[^<>"']++|"[^"]*+"|'[^']*+'){0,99}+)?>"""
URL = re.compile(r"(?i)\w+://|mailto:|tel:|www\.|\.{0,2}/|[^\s.]+\.(?:html?|pdf|png|jpe?g|gif|mp[34]|zip)$")
MEDIA = {"img": "image", "audio": "sound", "video": "video", "iframe": "embedded page", "source": "media"}
STYLES = {
    **dict.fromkeys(("b", "strong", "mark", "th"), BOLD),
    **dict.fromkeys(("i", "em", "cite"), ITALIC),
    **dict.fromkeys(("u", "ins"), UNDERLINE),
    **dict.fromkeys(("s", "del", "strike"), STRIKE),
    **dict.fromkeys(("code", "kbd", "tt", "pre"), CODE),
}
_LINES = {
    **{f"h{level}": Layout("heading") for level in range(1, 7)},
    "li": Layout("bullet"),
    "blockquote": Layout("quote"),
    "tr": Layout("table"),
    "hr": Layout("rule"),
}
_BLOCK = re.compile(r"p|div|[uod]l|d[dt]|table|center|section|article|header|footer|main|nav|aside|figure|details|form")
_OTHER = re.compile(
    r"a|br|td|span|font|su[bp]|small|big|abbr|q|button|input|label|select|option|textarea|t(head|body|foot)|caption"
    r"|col(group)?|figcaption|summary|html|head|body|meta|link|title|map|area|svg|path|g|circle|rect|canvas|progress"
    r"|meter|time|picture|track|embed|object|marquee|ruby|rt|wbr|fieldset|legend|\w+-[\w-]+"
)
_ATTRIBUTE = re.compile(r"""([^\s=/>]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]++)))?""")


def read_tag(source: str) -> tuple[str, bool, dict[str, str]]:
    """A tag's name, whether it closes, and its attributes."""
    (name, *_), *attributes = _ATTRIBUTE.findall(source[1:])
    return name.lower(), source[1] == "/", {key.lower(): unescape("".join(value)) for key, *value in attributes}


def is_html(name: str) -> bool:
    """Anything else in angle brackets is taken for text, such as <your name>."""
    return name in STYLES or name in MEDIA or name in _LINES or bool(_BLOCK.fullmatch(name) or _OTHER.fullmatch(name))


def layout(name: str, closing: bool) -> list[Layout]:
    if name == "br":
        return [BREAK]
    if name in ("td", "th"):
        return [Layout("cell")] if closing else []
    if name in _LINES and not closing:
        return [_LINES[name], BREAK] if name == "hr" else [_LINES[name]]
    return [Layout("paragraph")] if _BLOCK.fullmatch(name) or (name in _LINES and name not in ("li", "tr")) else []
