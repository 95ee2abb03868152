"""Each kind of value in a theme: a colour, a size, a typeface, a picture."""

import re
from pathlib import Path

from flowrun import limits
from flowrun.errors import FlowError, suggestion
from flowrun.files import file_inside
from flowrun.pictures import Picture, read_picture
from flowrun.text import excerpt, listed
from flowrun.theme import typefaces
from flowrun.theme.entries import Entry
from flowrun.theme.palette import with_lightness
from flowrun.theme.typefaces import Typeface
from flowrun.theme.units import POINTS

_SIZE = re.compile(r"(-?[0-9]{0,9}[.,]?[0-9]{1,9}) *([^\W\d]*)")
_FONT_FILE = re.compile(r"\.(?:[ot]t[fc]|woff2?)$|[/\\]", re.IGNORECASE)


def colour(entry: Entry) -> str:
    """As #rrggbb, which is safe to write into any format."""
    written = entry.text().strip().lower()
    if re.fullmatch("#[0-9a-f]{6}", written):
        return written
    from PIL import ImageColor

    if re.fullmatch("#[0-9a-f]{3}", written) or written in ImageColor.colormap:
        return "#" + bytes(ImageColor.getrgb(written)).hex()
    figures = re.sub("[^0-9a-f]", "0", written.removeprefix("#"))
    if written.startswith("#") or figures == written:
        hint = f' Did you mean "#{figures if len(figures) == 3 else figures.ljust(6, "0")[:6]}"?'
    else:
        hint = suggestion(written, ImageColor.colormap)
    raise entry.error(f'There is no colour "{excerpt(written)}".{hint} Use #rrggbb, #rgb or a name from CSS.')


def fill_and_outline(entry: Entry) -> tuple[str, str]:
    match [colour(each) for each in entry.items()]:
        case [fill]:
            return fill, with_lightness(fill, 0.28, 0.55)
        case [fill, outline]:
            return fill, outline
    raise entry.error(f'"{entry.name}" takes a colour, or a list of two: the fill and the outline.')


def margin(entry: Entry) -> float:
    written = str(entry.value).strip().lower()
    if not (size := _SIZE.fullmatch(written)):
        raise entry.error(f'There is no size "{excerpt(written)}". Write one as "12mm", in {listed(POINTS, "or")}.')
    figure, unit = size[1].replace(",", "."), size[2]
    if unit not in POINTS:
        nearest = max(POINTS, key=lambda known: (known[0] == unit[:1], known[-1] == unit[-1:]))
        raise entry.error(f'There is no size "{excerpt(written)}". Did you mean "{figure}{nearest}"?')
    points = float(figure) * POINTS[unit]
    if not 0 <= points <= limits.MOST_MARGIN_MM * POINTS["mm"] + 0.01:
        nearest = f"{limits.MOST_MARGIN_MM * (points > 0)}mm"
        raise entry.error(
            f'A margin is from 0 to {limits.MOST_MARGIN_MM} mm. The nearest to "{written}" is "{nearest}".'
        )
    return round(points, 2)


def typeface(entry: Entry) -> Typeface:
    if isinstance(entry.value, str) and not _FONT_FILE.search(entry.value.strip()):
        return _family(entry)
    paths = [_font_file(each) for each in entry.items()]
    found = typefaces.in_files(paths)
    if len(found) != 1:
        held = listed(sorted(each.family for each in found)) or "none"
        raise entry.error(f'"{entry.name}" takes the files of one family. These hold {held}.')
    return found[0]


def picture(entry: Entry) -> Picture:
    path = file(entry)
    try:
        return read_picture(path)
    except FlowError as error:
        raise entry.error(error.message) from None


def file(entry: Entry, where: str = "the theme's folder") -> Path:
    name = entry.text().strip()
    try:
        return file_inside(entry.file.parent, name, where)
    except FlowError as error:
        raise entry.error(error.message) from None


def _family(entry: Entry) -> Typeface:
    name = " ".join(entry.text().split())
    if found := typefaces.packaged(name):
        return found
    for each in typefaces.installed():
        if each.family.casefold() == name.casefold():
            return each
    hint = (
        suggestion(name, typefaces.family_names()) or ' Name one that is installed, such as "Crimson Pro", or a file.'
    )
    raise entry.error(f'There is no font "{excerpt(name)}" here.{hint}')


def _font_file(entry: Entry) -> Path:
    path = file(entry)
    if path.stat().st_size > limits.FONT_BYTES:
        raise entry.error(f"{path.name} is larger than the limit of {limits.FONT_BYTES >> 20} MB for a font.")
    if not any(each.face().codes for each in typefaces.in_files([path])):
        raise entry.error(f"{path.name} is not a TrueType or OpenType font. Use a .ttf or an .otf file.")
    return path
