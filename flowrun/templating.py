"""The Jinja environment. Everything is escaped, and control characters are made visible."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from flowrun.bundled import TEMPLATES, template_text
from flowrun.program.prose import PICTURE, Cell, Text
from flowrun.text import capitalised, visible

# In the order of the style bits.
_STYLE_TAGS = ("strong", "em", "u", "s", "code", "b", "mark", "i")


def rendered(template: str, **values: Any) -> str:
    return visible(_environment().get_template(template).render(values))


@cache
def stylesheet(*names: str) -> Markup:
    from rcssmin import cssmin

    return Markup(cssmin("\n".join(map(template_text, names))))


@cache
def script(name: str) -> Markup:
    """One of the bundles that tests/js/build.js makes."""
    return Markup(template_text(f"built/{name}.js"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(stylesheet=stylesheet, script=script)
    environment.filters.update(spans=_spans, sentence=capitalised)
    return environment


def _spans(cell: Cell, dress: Callable[[Cell], Iterable[Text | Markup]] | None = None) -> Markup:
    """`dress` may change the spans, or put a picture in the place of one."""
    parts: list[str] = []
    for span in dress(cell) if dress else cell:
        if isinstance(span, Markup):
            parts.append(span)
            continue
        text, style, href = span
        html = str(escape(text))
        for bit, tag in enumerate(_STYLE_TAGS if style else ()):
            html = f"<{tag}>{html}</{tag}>" if style >> bit & 1 else html
        parts.append(f'<a href="{escape(href)}" rel="noreferrer">{html}</a>' if href and not style & PICTURE else html)
    return Markup("".join(parts))
