"""What stands round the chart on a page: the title, what the reader writes down, shared tables, and the credit."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from flowrun.chart.geometry import BASELINE, LEAST_TYPE, TYPE, Rect
from flowrun.chart.lettering import DISPLAY, Galley, Prose, blanks_set, words_of
from flowrun.paper.look import Look
from flowrun.paper.sizes import Paper
from flowrun.program.prose import BOLD, ITALIC, Block, Text
from flowrun.sheet.copy import Copy, paragraph
from flowrun.text import abridged, excerpt

_TITLE, _CREDIT, _HEADER = 18, 7, 8
_LOGO_HEIGHT = 28
_GAP = 7


class Notice(NamedTuple):
    """`is_furniture` if its words are the theme's or flowrun's, and not the flow's own."""

    words: Galley
    x: float
    y: float
    size: float
    ink: str = ""
    is_furniture: bool = False

    @property
    def rect(self) -> Rect:
        scale = self.size / TYPE
        return Rect(self.x, self.y, self.x + self.words.width * scale, self.y + self.words.height * scale)


class Surround(NamedTuple):
    """`room` is what is left for the chart."""

    paper: Paper
    notices: list[Notice]
    room: Rect
    logo: Rect | None


class Matter(NamedTuple):
    """The words round a chart."""

    title: str
    look: Look
    notes: Sequence[Block] = ()
    blanks: Sequence[tuple[str, str]] = ()
    preparation: Sequence[Block] = ()
    tables: Sequence[Block] = ()
    credit: Sequence[Block] = ()


def matter_of(copy: Copy, look: Look, tables: list[Block]) -> Matter:
    return Matter(copy.title, look, copy.summary, copy.blanks, copy.preparation, tables, copy.source)


def surround(matter: Matter, paper: Paper, folio: str = "", size: float = LEAST_TYPE) -> Surround:
    """Tables stand beside the title where there is room. `size` is that of the notes."""
    look, theme, faint = matter.look, matter.look.theme, matter.look.theme.colours.faint
    upper, after, lower, before = theme.margins
    left, right = (after, paper.width - before) if look.backwards else (before, paper.width - after)
    width, bottom = right - left, paper.height - lower

    def notice(text: Sequence[Block], size: float, x: float, y: float, within: float, ink: str = "") -> Notice:
        return Notice(Prose(text, look).set(within * TYPE / size), x, y, size, ink)

    def to_the_right(each: Notice) -> Notice:
        return each._replace(x=right - each.rect.width)

    def furniture(words: str, style: int, size: float, y: float) -> list[Notice]:
        return [notice(_line(words, style), size, left, y, width, faint)._replace(is_furniture=True)] if words else []

    header = furniture(theme.header, 0, _HEADER, upper - 2)
    upper = header[0].rect.bottom + 5 if header else upper
    corner = [to_the_right(notice(_line(folio), size, left, upper + 4, width, faint))] if folio else []
    logo = Rect(0, 0, *theme.logo.within(width / 5, _LOGO_HEIGHT)).moved(left, upper - 1) if theme.logo else None
    indent = logo.right + _GAP if logo else left
    table = notice(matter.tables, size, left, upper - 2.5 + 20 * bool(folio), width)
    beside = bool(matter.tables) and table.rect.width < 0.55 * (right - indent)
    corner += [to_the_right(table)] * beside
    within = right - indent - max((each.rect.width + _GAP for each in corner), default=0)
    title = _line(excerpt(matter.title, 90), BOLD | DISPLAY)
    top = [notice(title, _TITLE if width > 330 else 13, indent, upper - 4, within, theme.colours.emphasis)]
    if matter.notes:
        top.append(notice(matter.notes, size, indent, top[-1].rect.bottom + 1, within, faint))

    def below() -> float:
        return max(logo.bottom if logo else 0, *(each.rect.bottom for each in (*top, *corner)))

    texts = filter(None, (matter.preparation, () if beside else matter.tables))
    galleys = [blanks_set(matter.blanks, look, width * TYPE / size)] * bool(matter.blanks)
    for words in (*galleys, *(notice(text, size, left, 0, width).words for text in texts)):
        top.append(Notice(words, left, below() + 3, size))
    foot = [notice(matter.credit, _CREDIT, left, 0, width, faint)] if matter.credit else []
    foot += furniture(theme.footer, BOLD, _CREDIT, foot[0].rect.bottom if foot else 0)
    foot = [each._replace(y=each.y + bottom + 1 - foot[-1].rect.bottom) for each in foot]
    gap = 12 if size > LEAST_TYPE or folio else 6 if top[1:] else 9
    room = Rect(left, below() + gap, right, foot[0].y + 2 - gap if foot else bottom)
    return Surround(paper, [*top, *header, *corner, *foot], room, logo)


def with_key(around: Surround, key: str, look: Look, size: float) -> Surround:
    """With a line on how to read the chart, if the top of the page has room for it."""
    words, right = words_of(key, ITALIC, look).set(inf), around.room.right
    title, *others = top = [notice for notice in around.notices if notice.y < around.room.top]
    size = min((notice.size for notice in others if notice.size >= LEAST_TYPE), default=size)
    for y in (title.y + 8, *(notice.y for notice in others)):
        notice = Notice(words, right - words.width * size / TYPE, y, size, look.theme.colours.faint, is_furniture=True)
        left, _, _, bottom = notice.rect
        clear = all(each.rect.right < left - 12 or each.rect.bottom < y + 0.1 or each.y > bottom for each in top)
        if clear and left > title.x and bottom < around.room.top:
            return around._replace(notices=[*around.notices, notice])
    return around


def with_name(around: Surround, name: str, look: Look) -> Surround:
    """With the page's own name after the title, or as much of it as there is room for."""
    title, *others = around.notices
    left, size = title.rect.right + 10, 0.7 * title.size
    right = min((each.x for each in others if each.x > left and each.y < title.rect.bottom), default=around.room.right)
    wholes = [name[:end] for end in range(len(name), 0, -1) if end == len(name) or name[end:].startswith("\xa0·")]
    for each in (*wholes, *(abridged(wholes[-1], length) for length in range(len(wholes[-1]), 11, -4))):
        words = words_of(each, 0, look).set(inf)
        notice = Notice(words, left, title.y + BASELINE * (title.size - size) / TYPE, size, look.theme.colours.faint)
        if notice.rect.right < right - 10:
            return around._replace(notices=[*around.notices, notice])
    return around


def _line(words: str, style: int = 0) -> list[Block]:
    return [paragraph(Text(words, style))] if words else []
