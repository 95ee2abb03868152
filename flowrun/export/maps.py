"""The map, drawn as SVG: whole for the screen, or a part to a page for print."""

from functools import partial
from math import ceil, sqrt
from typing import Any, NamedTuple

from flowrun.export import Job
from flowrun.paper.backdrop import backdrop
from flowrun.paper.diagram import LINE_HEIGHT, TYPE_SIZE, Diagram
from flowrun.paper.document import front_matter
from flowrun.paper.fonts import width_of, wrapped
from flowrun.paper.look import Look
from flowrun.paper.tiles import Part, Tiling
from flowrun.templating import rendered
from flowrun.text import excerpt, visible
from flowrun.theme.styles import family_list, font_faces
from flowrun.theme.words import Printed

_LEAST_TYPE, _COMFORTABLE_TYPE, _MOST_TYPE = 7.05, 8.5, 16
_BORDER, _GAP, _LOGO_HEIGHT = 3, 16, 24
_HEAD_AND_FOOT = 66
_SIGNS: dict[str, Printed] = {
    "start": "start",
    "ending": "ending",
    "": "finding",
    "link": "choice",
    "goto": "jump",
    "include": "include",
}


class _Notice(NamedTuple):
    """`x` is its middle, and `y` its baseline."""

    words: str
    x: float
    y: float
    size: float
    ink: str
    is_title: bool = False


class _Legend(NamedTuple):
    signs: list[tuple[str, float, float]]
    notices: list[_Notice]
    width: float


def map_svg(job: Job, look: Look, *, typeset: bool) -> tuple[str, float, float]:
    """The drawing, with its width and height."""
    tiling, theme = Tiling(job.compiled(), look, lambda _: True, job.progress, typeset=typeset), look.theme
    margins, across, title = theme.margins, ceil(sqrt(len(tiling.parts))), visible(excerpt(tiling.program.title, 60))
    rows = [[part.diagram for part in tiling.parts[at : at + across]] for at in range(0, len(tiling.parts), across)]
    logo = theme.logo.within(100, _LOGO_HEIGHT) if theme.logo else (-_GAP / 2, 0)
    title_width = width_of(title, 16, theme.fonts.heading, bold=True)
    widths = [sum(each.width + _GAP for each in row) - _GAP for row in rows]
    inner = max(_legend(tiling, 0, 0).width, logo[0] + _GAP / 2 + title_width, *widths)
    notices, placed, top = list[_Notice](), [], margins.top

    def from_the_start(offset: float, width: float) -> float:
        return margins.left + (inner - offset - width if look.backwards else offset)

    def small_print(text: str, top: float) -> float:
        for line in filter(None, wrapped(text, 8, inner, theme.fonts.text)):
            width, top = width_of(line, 8, theme.fonts.text), top + 10
            notices.append(_Notice(line, from_the_start(0, width) + width / 2, top - 4, 8, theme.colours.faint))
        return top

    top = small_print(theme.header, top)
    ground = ""
    if theme.logo:
        place = f'x="{from_the_start(0, logo[0]):.1f}" y="{top}" width="{logo[0]:.1f}" height="{logo[1]:.1f}"'
        ground = f'{theme.logo.symbol()}<use href="#{theme.logo.id}" {place}/>'
    middle = from_the_start(logo[0] + _GAP / 2, title_width) + title_width / 2
    notices.append(_Notice(title, middle, top + 17, 16, theme.colours.emphasis, is_title=True))
    legend = _legend(tiling, from_the_start(0, _legend(tiling, 0, 0).width), top + 30)
    top += 58
    for row, width in zip(rows, widths, strict=True):
        left = margins.left + (inner - width) / 2
        for diagram in row:
            placed.append((diagram, left, top))
            left += diagram.width + _GAP
        top += max(diagram.height for diagram in row) + _GAP
    width, height = (
        ceil(margins.left + inner + margins.right),
        ceil(small_print(theme.footer, top - 8) + margins.bottom),
    )
    words = "".join([*tiling.program.places, *(each.words for each in (*notices, *legend.notices))])
    faces = "" if typeset else font_faces(theme.fonts, words)
    ground = f"<style>{faces}</style>" * bool(faces) + backdrop(theme, width, height, margins) + ground
    return (
        _drawn(tiling, placed, width, height, legend._replace(notices=notices + legend.notices), ground),
        width,
        height,
    )


def map_document(job: Job, look: Look) -> dict[str, Any]:
    theme, margins = look.theme, look.theme.margins
    taken = margins.left + margins.right, margins.top + margins.bottom + _HEAD_AND_FOOT + 14 * bool(theme.header)

    def scales(diagram: Diagram) -> list[float]:
        """For an upright page, and for one on its side."""
        sides = [(job.size.width, job.size.height), (job.size.height, job.size.width)]
        size = diagram.width + 2 * _BORDER, diagram.height + 2 * _BORDER
        most = _MOST_TYPE / TYPE_SIZE
        return [min((across - taken[0]) / size[0], (down - taken[1]) / size[1], most) for across, down in sides]

    def page(part: Part) -> dict[str, Any]:
        diagram, (upright, sideways) = part.diagram, scales(part.diagram)
        turned = upright * TYPE_SIZE < _COMFORTABLE_TYPE and sideways > upright
        size = diagram.width + 2 * _BORDER, diagram.height + 2 * _BORDER
        first, last = (tiling.numbers[box.name] for box in (diagram.boxes[0], diagram.boxes[-1]))
        name = theme.say("Boxes {first} to {last}", first=first, last=last) if tiling.parts[1:] else theme.say("Map")
        return {
            "name": name,
            "svg": _drawn(tiling, [(diagram, _BORDER, _BORDER)], *size),
            "size": size,
            "scale": sideways if turned else upright,
            "turned": turned,
            "anchors": [[tiling.numbers[box.name], box.x, box.y] for box in diagram.boxes],
            "links": _links(part),
        }

    def fits(diagram: Diagram) -> bool:
        return max(scales(diagram)) * TYPE_SIZE >= _LEAST_TYPE

    tiling = Tiling(job.compiled(), look, fits, job.progress, typeset=True)
    legend = _legend(tiling, 1, 3)
    return {
        **front_matter(tiling.program.title, look, job.size),
        "short-title": visible(excerpt(tiling.program.title, 40)),
        "parts": list(map(page, tiling.parts)),
        "legend": {"svg": _drawn(tiling, [], legend.width + 2, 20, legend), "width": legend.width + 2},
    }


def _legend(tiling: Tiling, left: float, top: float) -> _Legend:
    theme = tiling.look.theme
    entries: list[tuple[str | None, str]] = [(sign, theme.say(words)) for sign, words in _SIGNS.items()]
    if len(tiling.parts) > 1:
        entries.append((None, f"{tiling.pointer} 12: " + theme.say("go on at box {number}", number=12)))
    signs, notices, x = [], [], left
    for sign, words in entries:
        if sign is not None:
            signs.append((sign, x, top))
            x += 25
        width = width_of(words, TYPE_SIZE, theme.fonts.text)
        notices.append(_Notice(words, x + width / 2, top + 9.5, TYPE_SIZE, theme.colours.ink))
        x += width + 13
    return _Legend(signs, notices, x - left - 12)


def _links(part: Part) -> list[list[float]]:
    """The number and the rectangle of each jump to another part."""
    links = []
    for box in part.diagram.boxes:
        for line, numbers in enumerate(part.jumps[box.name], len(box.lines)):
            share, y = box.width / len(numbers), box.y + _BORDER + 4 + line * LINE_HEIGHT
            links += [[n, box.x + _BORDER + index * share, y, share, LINE_HEIGHT] for index, n in enumerate(numbers)]
    return links


def _drawn(
    tiling: Tiling, placed: list[Any], width: float, height: float, legend: _Legend | None = None, ground: str = ""
) -> str:
    """With a `ground`, it is a whole picture."""
    fonts = tiling.look.theme.fonts
    return rendered(
        "print/map.svg",
        look=tiling.look,
        tiling=tiling,
        placed=placed,
        width=width,
        height=height,
        ground=ground,
        signs=legend.signs if legend else (),
        notices=legend.notices if legend else (),
        families={role: family_list(typeface) for role, typeface in fonts._asdict().items()},
        size=TYPE_SIZE,
        leading=LINE_HEIGHT,
        width_of=partial(width_of, size=TYPE_SIZE, typeface=fonts.text),
    )
