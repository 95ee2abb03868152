"""The Jinja environment. Everything is escaped, and control characters are made visible."""

from functools import cache
from io import BytesIO
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from flowrun.bundled import TEMPLATES, template_text
from flowrun.prose_html import prose_html
from flowrun.text import capitalised, visible


def rendered(template: str, **values: Any) -> str:
    return visible(_environment().get_template(template).render(values))


def rendered_bytes(template: str, **values: Any) -> bytes:
    """For what may be vast. Piece by piece, since one wide letter would double the size of the whole as text."""
    content = BytesIO()
    content.writelines(visible(piece).encode() for piece in _environment().get_template(template).generate(values))
    return content.getvalue()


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
    environment.globals.update(stylesheet=stylesheet, script=script, prose=prose_html)
    environment.filters.update(sentence=capitalised)
    return environment
