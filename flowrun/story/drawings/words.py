"""The words of a label, from plain text, HTML or Markdown. Of their looks, only lines, bold and italics are kept."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from html import unescape
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BOLD = {"b", "strong", *_HEADINGS}
_ITALIC = {"i", "em"}
_BLOCKS = {"div", "p", "tr", "li", "ul", "ol", "table", "hr", "pre", "blockquote", "center", *_HEADINGS}
_CELLS = {"td", "th", "vr"}
_OTHER = (
    "a|abbr|article|big|body|br|caption|cite|code|col|colgroup|del|font|html|img|ins|kbd|label|mark|meta|o|o:p|s|section"
    "|small|span|strike|su[bp]|tbody|tfoot|thead|tt|u|wbr"
)
# Anything else in angle brackets is text, such as <your name>.
_TAG = re.compile(
    rf"""<(/?)({"|".join(sorted(_BOLD | _ITALIC | _BLOCKS | _CELLS))}|{_OTHER})"""
    r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++))*+[\s/]*+>|<!--[^<>]*+>|<style\b[^<]*+</style>""",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{1,30};")
_BLANKS = re.compile(r"\s+")
_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\ufeff\u2066\u2067\u2069"))
_LETTERED = re.compile(r"\(?[a-z][.)] ")
_QUANTITY = re.compile(r"\d+ [a-z]")
_MARKDOWN_SIGN = re.compile(r"[*_`#\[<>&\\~]|^[ \t]*+(?:[-+=]|\d++[.)])", re.MULTILINE)


class Span(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False


Line = tuple[Span, ...]


@dataclass(frozen=True)
class Words:
    """An empty line parts paragraphs, and is never the first or the last."""

    lines: tuple[Line, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.lines)

    @classmethod
    def joined(cls, parts: Iterable["Words"]) -> "Words":
        present = [part for part in parts if part]
        return present[0] if len(present) == 1 else _tidied(line for part in present for line in part.lines)

    @cached_property
    def text(self) -> str:
        """All of it on one line."""
        return " ".join([text_of(line) for line in self.lines if line])

    def unwrapped(self) -> "Words":
        """Without the breaks that only made a sentence fit its box."""
        if len(self.lines) < 2:
            return self
        lines: list[list[Span]] = []
        for _, group in groupby(self.lines, bool):
            paragraph = list(group)
            texts = list(map(text_of, paragraph))
            # With no stop, one capital and several words to a line tell a sentence from a list.
            is_one_phrase = texts[0][:1].isupper() and all(text.count(" ") > 1 for text in texts[1:])
            is_sentence = texts[-1].endswith((".", "?", "!")) or is_one_phrase
            lines.append(list(paragraph[0]))
            for before, line in pairwise(paragraph):
                if is_sentence and _runs_on(text_of(before), text_of(line)):
                    lines[-1] += [Span(" "), *line]
                else:
                    lines.append(list(line))
        return _tidied(lines)

    def without_first_span(self) -> "Words":
        return _tidied([self.lines[0][1:], *self.lines[1:]])

    def with_asides(self, asides: Iterable["Words"]) -> "Words":
        """Each follows as a paragraph in italics."""
        lines = (line for aside in asides for line in ((), *aside.lines))
        return _tidied([*self.lines, *([span._replace(italic=True) for span in line] for line in lines)])


def run_together(notes: Iterable[Words]) -> Words:
    """As one paragraph, in which notes of one line share a line."""
    lines: list[list[Span]] = []
    for are_short, some in groupby(map(Words.unwrapped, notes), lambda note: len(note.lines) == 1):
        parts = [line for note in some for line in note.lines if line]
        lines += [[span for line in parts for span in (Span(" · "), *line)][1:]] if are_short else map(list, parts)
    return _tidied(lines)


def text_of(line: Line) -> str:
    return "".join([span.text for span in line])


def _runs_on(before: str, line: str) -> bool:
    is_open = line.lstrip("*_(\"'")[:1].islower() or (_QUANTITY.match(line) and before[-1:].islower())
    return not before.endswith(tuple(".?!:;")) and bool(is_open) and not _LETTERED.match(line)


def decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def from_text(text: str) -> Words:
    if "\n" not in text:
        line = _one_spaced(text).strip()
        return Words(((Span(line),),) if line else ())
    return _tidied([Span(line)] for line in text.split("\n"))


def from_html(html: str) -> Words:
    return _tidied(_html_lines(html)) if "<" in html else from_text(decoded(html).replace("\n", " "))


def from_markdown(markdown: str) -> Words:
    if not _MARKDOWN_SIGN.search(markdown):
        return from_text(markdown)
    return from_html(_markdown().render(markdown).replace("</p>\n<p>", "<br><br>"))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"breaks": True}).enable("table").disable(["code", "reference"])


def _html_lines(html: str) -> Iterator[list[Span]]:
    line: list[Span] = []
    bold = italic = position = 0
    list_counts: list[int | None] = []
    has_words = False
    for tag in _TAG.finditer(html):
        line.append(Span(decoded(html[position : tag.start()]), bold > 0, italic > 0))
        has_words = has_words or bool(line[-1].text.strip())
        name, step, position = (tag[2] or "").lower(), -1 if tag[1] else 1, tag.end()
        if name == "br" or (name in _BLOCKS and has_words):
            yield line
            line, has_words = [], False
        if name in _BOLD:
            bold = max(0, bold + step)
        elif name in _ITALIC:
            italic = max(0, italic + step)
        elif name in _CELLS:
            line.append(Span(" "))
        elif name == "sup" and step > 0:
            line.append(Span("^"))
        elif name in ("ul", "ol"):
            if step > 0:
                list_counts.append(_first_number(tag[0]) if name == "ol" else None)
            else:
                del list_counts[-1:]
        elif name == "li" and step > 0:
            line = [Span(_next_marker(list_counts))]
    yield [*line, Span(decoded(html[position:]), bold > 0, italic > 0)]


def _first_number(list_tag: str) -> int:
    start = re.search(r"""start=["']?([0-9]{1,9})""", list_tag)
    return int(start[1]) if start else 1


def _next_marker(list_counts: list[int | None]) -> str:
    if not list_counts or (number := list_counts[-1]) is None:
        return "• "
    list_counts[-1] = number + 1
    return f"{number}. "


def _tidied(lines: Iterable[Iterable[Span]]) -> Words:
    kept: list[Line] = []
    for line in map(_collapsed, lines):
        if line or (kept and kept[-1]):
            kept.append(line)
    return Words(tuple(kept if kept and kept[-1] else kept[:-1]))


def _one_spaced(text: str) -> str:
    return _BLANKS.sub(" ", text if text.isascii() else text.translate(_ZERO_WIDTH))


def _collapsed(line: Iterable[Span]) -> Line:
    """Blanks as a browser shows them, and neighbours of one style as one span."""
    spans: list[Span] = []
    for style, run in groupby((span for span in line if span.text), lambda span: span[1:]):
        text = _one_spaced("".join([span.text for span in run]))
        if not spans or spans[-1].text.endswith(" "):
            text = text.lstrip()
        if text:
            spans.append(Span(text, *style))
    if spans and spans[-1].text.endswith(" "):
        last = spans.pop()
        if last.text != " ":
            spans.append(last._replace(text=last.text[:-1]))
    return tuple(spans)
