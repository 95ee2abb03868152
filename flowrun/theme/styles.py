"""A theme as CSS."""

import io
import logging
from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache

from flowrun.theme.model import Theme
from flowrun.theme.palette import READABLE, Palette, contrast, mixed, with_lightness
from flowrun.theme.typefaces import STANDARD, Face, Fonts, Typeface

# What a player may type, or play may work out, beside the characters of the flow.
_ALWAYS = "".join(map(chr, [*range(0x20, 0x7F), *range(0xA0, 0x100)])) + "−–—‘’“”…•"


def page_style(theme: Theme, text: str) -> str:
    """The variables that templates/theme.css uses. With flowrun's own typeface, a page takes the reader's.

    `text` has every character that the page may show.
    """
    text_family, heading = (
        "system-ui,sans-serif" if theme.fonts == STANDARD else family_list(each) for each in theme.fonts
    )
    colours = theme.colours
    edge = {"none": "1px solid var(--line)", "line": "2px solid var(--accent)", "ornate": "4px double var(--accent)"}
    variables = f"{_variables(screen_colours(colours))};--text:{text_family};--edge:{edge[theme.border]}"
    if theme.fonts != STANDARD:
        variables += f";--heading:{heading};--adjust:.49"
    return (
        f"{font_faces(theme.fonts, text + theme.header + theme.footer)}:root{{{variables}}}"
        f"@media screen and (prefers-color-scheme:dark){{:root{{{_variables(_dark(colours))}}}}}"
    )


def diagram_style(theme: Theme) -> str:
    """The chart is drawn for paper, so it keeps the paper's colour in the dark."""
    return f"#diagram{{background:{theme.colours.paper};font-family:{family_list(theme.fonts.text)}}}"


def family_list(typeface: Typeface) -> str:
    return f"{css_string(typeface.family)},sans-serif"


def font_faces(fonts: Fonts, text: str) -> str:
    """The theme's own typefaces, if it has any."""
    return "" if fonts == STANDARD else embedded_faces(fonts, text)


def embedded_faces(fonts: Fonts, text: str) -> str:
    """Cut down to the characters in use."""
    letters, rules = "".join(sorted({*text, *_ALWAYS})), []
    wanted = [(fonts.text, face) for face in fonts.text.faces] + [(fonts.heading, fonts.heading.face(bold=True))]
    for typeface, face in dict.fromkeys(wanted):
        if typeface.portable:
            rules.append(
                f"@font-face{{font-family:{css_string(typeface.family)};font-weight:{_weights(typeface, face)};"
                f"font-style:{'italic' if face.italic else 'normal'};"
                f"src:url(data:font/woff;base64,{_woff(face, letters)})}}"
            )
    return "".join(rules)


def _weights(typeface: Typeface, face: Face) -> str:
    if typeface.face(False, face.italic) is typeface.face(True, face.italic):
        return "400 700"
    return "600 700" if face is typeface.face(True, face.italic) else "400 500"


@lru_cache(maxsize=16)
def _woff(face: Face, letters: str) -> str:
    from fontTools.ttLib import TTFont

    logging.getLogger("fontTools").setLevel(logging.ERROR)
    font, packed = TTFont(io.BytesIO(face.subset(letters)), recalcTimestamp=False), io.BytesIO()
    font.flavor = "woff"
    font.save(packed)
    return b64encode(packed.getvalue()).decode()


def css_string(text: str) -> str:
    """One that can end neither itself, nor an attribute or an element round it."""
    return "'" + "".join(each if each.isalnum() or each == " " else f"\\{ord(each):x} " for each in text) + "'"


def _variables(colours: Iterable[str]) -> str:
    names = ("paper", "card", "ink", "soft", "line", "accent", "on-accent", "tint", "alert")
    return ";".join(f"--{name}:{colour}" for name, colour in zip(names, colours, strict=True))


def screen_colours(colours: Palette) -> list[str]:
    paper, box = mixed(colours.band, colours.paper, 0.4), colours.box
    accent, alert = (colours.readable(each, paper) for each in (colours.accent, "#a12622"))
    line, tint = mixed(colours.line, box, 0.65), mixed(accent, paper, 0.1)
    return [paper, box, colours.ink, colours.faint, line, accent, colours.ink_on(accent), tint, alert]


def _dark(colours: Palette) -> list[str]:
    """Greys in the hue of the theme's lines. A theme that is dark already stays as it is."""
    if contrast(colours.paper, "#000000") < READABLE:
        return screen_colours(colours)
    paper, box, ink, soft, line = (with_lightness(colours.line, each, 0.15) for each in (0.09, 0.14, 0.92, 0.7, 0.29))
    accent = with_lightness(colours.night or colours.accent, 0.68 if colours.night else 0.76, 0.62)
    return [paper, box, ink, soft, line, accent, paper, mixed(accent, paper, 0.16), "#ffa59e"]
