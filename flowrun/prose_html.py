"""Prose as HTML."""

from collections.abc import Callable, Iterable
from typing import TypeAlias, assert_never

from markupsafe import Markup, escape

from flowrun.program.prose import PICTURE, Block, Cell, Text

# It may change the spans, or put a picture in the place of one.
Dress: TypeAlias = Callable[[Cell], Iterable[Text | Markup]]
# In the order of the style bits.
_STYLE_TAGS = ("strong", "em", "u", "s", "code", "b", "mark", "i")


def prose_html(text: Iterable[Block], heading: str = "h3", dress: Dress = iter) -> Markup:
    return Markup("".join([_block(block, heading, dress) for block in text]))


def cell_html(cell: Cell, dress: Dress) -> str:
    return "".join(map(_span, dress(cell)))


def _block(block: Block, heading: str, dress: Dress) -> str:
    lines = [[cell_html(cell, dress) for cell in line] for line in block.lines]
    match kind := block.kind:
        case "paragraph" | "quote" | "heading":
            tag = "p" if kind == "paragraph" else "blockquote" if kind == "quote" else heading
            return f"<{tag}>{'<br>'.join(map(' '.join, lines))}</{tag}>"
        case "bullet" | "number":
            return _inside("ul" if kind == "bullet" else "ol", [_inside("li", map(" ".join, lines))])
        case "table":
            rows = _inside("tr", [_inside("td", cells) for cells in lines])
            return f'<div class="table" tabindex="0"><table>{rows}</table></div>'
        case "rule":
            return "<hr>"
    assert_never(kind)


def _inside(tag: str, parts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{part}</{tag}>" for part in parts)


def _span(span: Text | Markup) -> str:
    if isinstance(span, Markup):
        return span
    text, style, href = span
    html: str = escape(text)
    for bit, tag in enumerate(_STYLE_TAGS if style else ()):
        html = f"<{tag}>{html}</{tag}>" if style >> bit & 1 else html
    return f'<a href="{escape(href)}" rel="noreferrer">{html}</a>' if href and not style & PICTURE else html
