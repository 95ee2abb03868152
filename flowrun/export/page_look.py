"""How a page looks: what its template needs of the theme, and the flow's pictures."""

import re
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from flowrun.direction import END, FORWARDS
from flowrun.paper.look import Look
from flowrun.pictures import Picture
from flowrun.program.model import Program
from flowrun.program.nodes import Body, Logic, bodies_of
from flowrun.program.prose import Cell, Text
from flowrun.theme.model import Theme
from flowrun.theme.styles import css_string, diagram_style, page_style
from flowrun.theme.typefaces import STANDARD
from flowrun.theme.words import for_scripts, page_phrases

# Most passages need never be parsed to see that they have none.
_SIGNS_OF_PICTURES = ("img", "image", "![")
_FIGURES_IN_ORDER = ".keys button,[inputmode=numeric]{direction:ltr}#text i{unicode-bidi:plaintext}"


def page_look(program: Program, look: Look) -> dict[str, Any]:
    theme = _with_english_kept_in_order(look)
    for name, passage in program.story.passages.items():
        if any(map(passage.text.lower().__contains__, _SIGNS_OF_PICTURES)):
            for span in _spans(program.body(name)):
                look.gallery.of(span)

    def dress(cell: Cell) -> Iterator[Text | Markup]:
        for span in look.directed(cell):
            found = look.gallery.of(span)
            yield _picture(found, found.kind, span.text) if found else span

    has_own_type = theme.fonts != STANDARD
    passages = program.story.passages.values() if has_own_type else ()
    text = "".join([program.title, *theme.words.values(), *(each.name + each.text for each in passages)])
    return {
        "look": look,
        "theme": theme,
        "say": theme.say,
        "words": for_scripts(theme.words),
        "style": Markup(page_style(theme, text) + _words_in_css(theme) + _FIGURES_IN_ORDER * look.backwards),
        "diagram_style": Markup(diagram_style(theme)),
        "is_furnished": any([has_own_type, theme.logo, theme.header, theme.footer, look.gallery.pictures]),
        "pictures": look.gallery.pictures,
        "picture": _picture,
        "dress": dress,
    }


def _with_english_kept_in_order(look: Look) -> Theme:
    """On a page that runs from right to left, a phrase that is still English would have its full stop at its head."""
    phrases = (each for each in page_phrases() if look.backwards and re.search("[.?]|^{low}", each))
    marked = {each: FORWARDS + each + END for each in phrases}
    return look.theme._replace(words={**marked, **look.theme.words})


def _words_in_css(theme: Theme) -> str:
    rules = {
        "more": f".more.more::after{{content:{css_string('▾ ' + theme.say('more'))}/''}}",
        "Nothing yet.": f"ol#entries:empty::before{{content:{css_string(theme.say('Nothing yet.'))}}}",
    }
    return "".join(rule for phrase, rule in rules.items() if phrase in theme.words)


def _picture(picture: Picture, kind: str, words: str = "") -> Markup:
    label = Markup('role="img" aria-label="{}"').format(words) if words else Markup('aria-hidden="true"')
    markup = Markup(
        '<svg class="{0}" {1} width="{2:g}" height="{3:g}" viewBox="0 0 {2:g} {3:g}"><use href="#{4}"/></svg>'
    )
    return markup.format(kind, label, picture.width, picture.height, picture.id)


def _spans(body: Body) -> Iterator[Text]:
    for node in body:
        if isinstance(node, Text):
            yield node
        elif isinstance(node, Logic):
            for inner in bodies_of(node):
                yield from _spans(inner)
