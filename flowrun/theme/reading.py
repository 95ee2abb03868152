"""A theme from its TOML file. Each key changes one thing in the theme that is its base."""

import re
from functools import cache
from pathlib import Path
from typing import Any, cast, get_args

from flowrun import bundled
from flowrun.text import excerpt, visible
from flowrun.theme import values
from flowrun.theme.entries import Entry, read_entries
from flowrun.theme.model import Border, Margins, Theme
from flowrun.theme.palette import LEGIBLE, Palette, contrast
from flowrun.theme.typefaces import STANDARD, Fonts
from flowrun.theme.words import replacements

_KEYS = ("base", "logo", "header", "footer", "margins", "border", "language", "fonts", "colours", "words")
# A chart calls an ending that is neither good nor bad "plain".
_SHAPES = {shape: shape for shape in ("start", "step", "question", "roll", "good", "bad")} | {"ending": "plain"}
_COLOURS = (*(field for field in Palette._fields if field != "shapes"), *_SHAPES)
_HOMES = {
    "above the first table": _KEYS,
    "under [fonts]": Fonts._fields,
    "under [colours]": _COLOURS,
    'in the flow: as StoryTitle, or in Mermaid between two lines of "---" at the top': ("title",),
}
_BLANK = Theme(STANDARD, Palette("", "", "", "", "", "", "", "", (), {}), Margins(0, 0, 0, 0))


def load_theme(source: str | Path | Theme = "default") -> Theme:
    """One of flowrun's own by name, or a TOML file."""
    if isinstance(source, Theme):
        return source
    path = bundled.find_theme(source)
    return _bundled(path.stem) if path in bundled.themes().values() else _read(path, _bundled("default"))


def theme_named_by(entry: Entry) -> Theme:
    """From another TOML file, which may name one of flowrun's own, or a file in its own folder."""
    if entry.text().strip().lower().endswith(".toml"):
        return load_theme(values.file(entry, f"the folder of {entry.file.name}"))
    return _bundled(entry.one_of(bundled.themes(), "bundled theme"))


@cache
def _bundled(name: str) -> Theme:
    return _read(bundled.themes()[name], _BLANK if name == "default" else _bundled("default"))


def _read(path: Path, theme: Theme) -> Theme:
    entries = read_entries(path).table_of(_KEYS, _HOMES)
    if "base" in entries:
        theme = _bundled(entries.pop("base").one_of(bundled.themes(), "bundled theme"))
    for key, entry in entries.items():
        theme = _changed(theme, key, entry)
    fonts = (face.path for typeface in theme.fonts for face in typeface.faces)
    logo = [values.file(entries["logo"])] if "logo" in entries else []
    return theme._replace(sources=tuple(dict.fromkeys([path, *logo, *fonts])))


def _changed(theme: Theme, key: str, entry: Entry) -> Theme:
    match key:
        case "logo":
            return theme._replace(logo=values.picture(entry))
        case "header":
            return theme._replace(header=_line(entry))
        case "footer":
            return theme._replace(footer=_line(entry))
        case "border":
            return theme._replace(border=cast(Border, entry.one_of(get_args(Border), "border")))
        case "language":
            return theme._replace(language=_language(entry))
        case "margins":
            return theme._replace(margins=_margins(theme.margins, entry))
        case "words":
            return theme._replace(words=replacements(entry))
        case "fonts":
            return theme._replace(fonts=_fonts(theme.fonts, entry.table_of(Fonts._fields, _HOMES)))
    return theme._replace(colours=_palette(theme.colours, entry.table_of(_COLOURS, _HOMES)))


def _line(entry: Entry) -> str:
    if len(words := " ".join(entry.text().split())) > 300:
        raise entry.error(f'"{entry.name}" takes at most 300 characters.')
    return visible(words)


def _language(entry: Entry) -> str:
    if not re.fullmatch("[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}", code := entry.text().strip()):
        raise entry.error(f'"{excerpt(code)}" is not the code of a language, such as "fr" or "pt-BR".')
    return code


def _margins(margins: Margins, entry: Entry) -> Margins:
    if not isinstance(entry.value, dict):
        return Margins(*[values.margin(entry)] * 4)
    sides = entry.table_of(Margins._fields, _HOMES)
    return margins._replace(**{side: values.margin(each) for side, each in sides.items()})


def _fonts(fonts: Fonts, entries: dict[str, Entry]) -> Fonts:
    """Headings follow the text, unless they have a typeface of their own."""
    text = values.typeface(entries["text"]) if "text" in entries else fonts.text
    if "heading" in entries:
        return Fonts(text, values.typeface(entries["heading"]))
    return Fonts(text, text if fonts.heading == fonts.text else fonts.heading)


def _palette(palette: Palette, entries: dict[str, Entry]) -> Palette:
    for key, entry in entries.items():
        if key in _SHAPES:
            palette = palette._replace(shapes={**palette.shapes, _SHAPES[key]: values.fill_and_outline(entry)})
        else:
            value: Any = tuple(map(values.colour, entry.items())) if key == "arrows" else values.colour(entry)
            palette = palette._replace(**{key: value})
    for ground in ("paper", "box", "band"):
        for ink in ("ink", "faint", "arrow"):
            if contrast(getattr(palette, ink), getattr(palette, ground)) < LEGIBLE:
                message = f'"{ink}" could not be read on "{ground}". Make one of them darker, or the other lighter.'
                raise (entries.get(ink) or entries[ground]).error(message)
    return palette
