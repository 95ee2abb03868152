"""Inline HTML, reduced to text and simple formatting."""

import re
from collections.abc import Mapping
from typing import ClassVar

from flowrun.compiler.blocks import Block
from flowrun.compiler.markup import WEB_ADDRESS, Markup
from flowrun.compiler.scanner import Match
from flowrun.compiler.vocabulary import Vocabulary, element_names
from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program.expressions import Const
from flowrun.program.nodes import Body, Group, Link, Node, Region, Unsupported
from flowrun.program.prose import BOLD, BREAK, CODE, ITALIC, STRIKE, UNDERLINE, Layout
from flowrun.story.model import Passage
from flowrun.story.script import own_script

_TAG = r"""</?[A-Za-z][\w-]*+(?:[\s/](?:[^<>"']++|"[^"]*+"|'[^']*+'){0,99}+)?>"""
_MEDIA = {"img": "image", "audio": "sound", "video": "video", "iframe": "embedded page", "source": "media"}
_STYLES = {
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
_BLOCK = pattern(r"p|div|[uod]l|d[dt]|table|center|section|article|header|footer|main|nav|aside|figure|details|form")
_OTHER = pattern(
    r"a|br|td|span|font|su[bp]|small|big|abbr|q|button|input|label|select|option|textarea|t(head|body|foot)|caption"
    r"|col(group)?|figcaption|summary|html|head|body|meta|link|title|map|area|svg|path|g|circle|rect|canvas|progress"
    r"|meter|time|picture|track|embed|object|marquee|ruby|rt|wbr|fieldset|legend|\w+-[\w-]+"
)
_ATTRIBUTE = pattern(r"""([^\s=/>]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]++)))?""")
_VOID = pattern(r"area|base|br|col|embed|hr|img|input|keygen|link|menuitem|meta|param|source|track|wbr")
_HIDDEN = pattern(r"(?i)display\s*:\s*none|\shidden(?=[\s=>])(?![^\"]*\"[\s>])")


class HtmlMarkup(Markup):
    RULES: ClassVar = {
        "comment": r"<!--",
        "element": r"<(?i:script|style|title)\b",
        "tag": _TAG,
        "entity": r"&#?\w{1,30};",
        **Markup.RULES,
    }

    def __init__(self, passage: Passage, vocabulary: Vocabulary, *, quoted: bool = False) -> None:
        super().__init__(passage, vocabulary, quoted=quoted)
        # The elements that are open, by name. One has a block only if it can be changed, or is hidden.
        self.elements: dict[str, list[Block | None]] = {}
        self.lists: list[str] = []

    def on_entity(self, found: Match) -> None:
        self.write(_unescaped(found[0]))

    def on_comment(self, found: Match) -> None:
        if self.read_until({"<!--": "-->", "/*": r"\*/", "/%": "%/"}[found[0]]) is None:
            self.write(found[0])

    def on_element(self, found: Match) -> None:
        name = found[0][1:].lower()
        inside = self.read_until(rf"</{name}\s*>")
        if inside is None:
            self.write(found[0])
        elif name == "script":
            self.script(inside.partition(">")[2], self.at(found))

    def on_tag(self, found: Match) -> None:
        name, closing, attributes = _read_tag(found[0])
        contains = not (closing or _VOID.fullmatch(name) or found[0].endswith("/>"))
        end = self.end_tag(name, self.at(found)) if contains else None
        if not (_is_html(name) or end or (closing and self.elements.get(name))):
            return self.write(found[0])
        if attributes.get("data-passage") and name not in _MEDIA:
            return self.passage_element(name, attributes, found)
        for attribute, code in attributes.items():
            if attribute.startswith("on"):
                self.script(code, self.at(found))
        if name == "button" and not closing and self.is_scripted(name, found[0]):
            self.out.append(Unsupported("Only the story's script can tell what it does.", self.at(found)))
        if name == "a":
            self.href = address if WEB_ADDRESS.match(address := attributes.get("href", "")) else ""
        elif name in _MEDIA and not closing:
            self.picture(attributes.get("alt", ""), _MEDIA[name], attributes.get("src", ""))
        style = _STYLES.get(name, 0)
        self.style = self.style & ~style if closing else self.style | style
        if name in ("ul", "ol"):
            self.lists[len(self.lists) - closing :] = [] if closing else [name]
        if closing:
            self.close_element(name)
        self.out += (
            [Layout("number")] if name == "li" and not closing and self.lists[-1:] == ["ol"] else _layout(name, closing)
        )
        if contains:
            self.open_element(name, found[0], self.at(found))
        return None

    def is_scripted(self, name: str, source: str) -> bool:
        """Whether a script that can touch the story names the element."""
        return any(each.lstrip("#.") in self.vocabulary.script for each in (name, *element_names(source)))

    def end_tag(self, name: str, at: Location) -> Match | None:
        return self.ahead(rf"</{re.escape(name)}\s*>")

    def open_element(self, name: str, source: str, at: Location) -> None:
        names = element_names(source)
        sought = tuple(each for each in names if each in self.vocabulary.sought)
        hidden = _HIDDEN.search(source)

        def close(body: Body) -> None:
            node: Node = Region(sought, body, at) if sought else Group(body, True, at)
            if hidden and (names or own_script(self.vocabulary.story)):
                node = Unsupported("It is hidden until a style or a script shows it.", at, (node,) if sought else body)
            self.out.append(node)

        if sought or hidden:
            self.open(f"<{name}", at, close)
        self.elements.setdefault(name, []).append(self.blocks[-1] if sought or hidden else None)

    def close_element(self, name: str) -> None:
        block = self.elements[name].pop() if self.elements.get(name) else None
        if block and self.blocks and self.blocks[-1] is block:
            self.close()

    def close_elements(self) -> None:
        """Those that are left open end with the block that they are in."""
        while self.blocks and self.blocks[-1].name[:1] == "<":
            self.close()

    def passage_element(self, name: str, attributes: Mapping[str, str], found: Match) -> None:
        inside = None if name in ("img", "area", "input") else self.read_until(rf"</{name}\s*>")
        at, target = self.at(found), attributes["data-passage"]
        label = self.label(Const((inside or "").strip() or attributes.get("alt") or target), at)
        self.offer(Link(label, self.target(target, at), at, self.setter(attributes.get("data-setter", ""), at)))


def _read_tag(source: str) -> tuple[str, bool, dict[str, str]]:
    """A tag's name, whether it closes, and its attributes."""
    (name, *_), *attributes = _ATTRIBUTE.findall(source[1:])
    return name.lower(), source[1] == "/", {key.lower(): _unescaped("".join(value)) for key, *value in attributes}


def _unescaped(text: str) -> str:
    from html import unescape  # Its table of entities takes a millisecond to load, and most flows have none.

    return unescape(text)


def _is_html(name: str) -> bool:
    """Anything else in angle brackets is taken for text, such as <your name>."""
    return name in _STYLES or name in _MEDIA or name in _LINES or bool(_BLOCK.fullmatch(name) or _OTHER.fullmatch(name))


def _layout(name: str, closing: bool) -> list[Layout]:
    if name == "br":
        return [BREAK]
    if name in ("td", "th"):
        return [Layout("cell")] if closing else []
    if name in _LINES and not closing:
        return [_LINES[name], BREAK] if name == "hr" else [_LINES[name]]
    return [Layout("paragraph")] if _BLOCK.fullmatch(name) or (name in _LINES and name not in ("li", "tr")) else []
