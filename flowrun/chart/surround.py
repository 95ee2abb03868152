"""What stands round the chart on a page: the title, what the reader writes down, shared tables, and the credit."""

from collections import Counter
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from flowrun.chart.geometry import LEAST_TYPE, TYPE, Rect
from flowrun.chart.lettering import Galley, Prose, blanks_set
from flowrun.chart.palette import FAINT, INK
from flowrun.paper.sizes import Paper
from flowrun.program.prose import BOLD, ITALIC, REASON, Block, Text
from flowrun.sheet.copy import Copy, paragraph
from flowrun.text import excerpt

MARGIN = 28.35
_TITLE, _CREDIT = 18, 7
_GAP = 7


class Notice(NamedTuple):
    words: Galley
    x: float
    y: float
    size: float
    ink: str = INK

    @property
    def rect(self) -> Rect:
        scale = self.size / TYPE
        return Rect(self.x, self.y, self.x + self.words.width * scale, self.y + self.words.height * scale)


class Surround(NamedTuple):
    """`room` is what is left for the chart."""

    paper: Paper
    notices: list[Notice]
    room: Rect


def hoisted(copy: Copy) -> tuple[Copy, list[Block]]:
    """A table that several steps repeat is printed once, at the top, and they point to it."""
    counts = Counter(
        block.text for section in copy.sections.values() for block in section.text if block.kind == "table"
    )
    shared = [text for text, count in counts.items() if count > 1][:1]
    tables: list[Block] = []

    def pointed(block: Block) -> Block:
        if block.kind != "table" or block.text not in shared:
            return block
        tables[:] = [block]
        return paragraph(Text("See the table.", REASON))

    if not shared or len(shared[0]) > 240:
        return copy, []
    sections = {key: section._replace(text=list(map(pointed, section.text))) for key, section in copy.sections.items()}
    return copy._replace(sections=sections), tables


class Matter(NamedTuple):
    """The words round a chart."""

    title: str
    notes: Sequence[Block] = ()
    blanks: Sequence[tuple[str, str]] = ()
    preparation: Sequence[Block] = ()
    tables: Sequence[Block] = ()
    credit: Sequence[Block] = ()


def matter_of(copy: Copy, tables: list[Block]) -> Matter:
    return Matter(copy.title, copy.summary, copy.blanks, copy.preparation, tables, copy.source)


def surround(matter: Matter, paper: Paper, folio: str = "", size: float = LEAST_TYPE) -> Surround:
    """Tables stand beside the title where there is room. `size` is that of the notes."""
    width, bottom = paper.width - 2 * MARGIN, paper.height - MARGIN

    def notice(text: Sequence[Block], size: float, y: float, within: float, ink: str = INK) -> Notice:
        return Notice(Prose(text).set(within * TYPE / size), MARGIN, y, size, ink)

    def to_the_right(each: Notice) -> Notice:
        return each._replace(x=paper.width - MARGIN - each.rect.width)

    corner = [to_the_right(notice([paragraph(Text(folio))], size, MARGIN + 4, width, FAINT))] if folio else []
    table = notice(matter.tables, size, MARGIN - 2.5 + 20 * bool(folio), width)
    beside = bool(matter.tables) and table.rect.width < 0.55 * width
    corner += [to_the_right(table)] * beside
    within = width - max((each.rect.width + _GAP for each in corner), default=0)
    top = [
        notice([paragraph(Text(excerpt(matter.title, 90), BOLD))], _TITLE if width > 330 else 13, MARGIN - 4, within)
    ]
    if matter.notes:
        top.append(notice(matter.notes, size, top[-1].rect.bottom - 0.5, within, FAINT))
    texts = filter(None, (matter.preparation, () if beside else matter.tables))
    galleys = [blanks_set(matter.blanks, width * TYPE / size)] * bool(matter.blanks)
    for words in (*galleys, *(notice(text, size, 0, width).words for text in texts)):
        top.append(Notice(words, MARGIN, max(each.rect.bottom for each in (top[-1], *corner)) + 3, size))
    foot = [notice(matter.credit, _CREDIT, 0, width, FAINT)] if matter.credit else []
    foot = [each._replace(y=bottom + 1 - each.rect.height) for each in foot]
    gap = 6 if size == LEAST_TYPE else 12
    upper, lower = max(each.rect.bottom for each in [*top, *corner]) + gap, foot[0].y + 2 - gap if foot else bottom
    return Surround(paper, [*top, *corner, *foot], Rect(MARGIN, upper, MARGIN + width, lower))


def with_key(around: Surround, key: str, size: float) -> Surround:
    """With a line on how to read the chart, if the top of the page has room for it."""
    words, right = Prose([paragraph(Text(key, ITALIC))]).set(inf), around.room.right
    top = [notice for notice in around.notices if notice.y < around.room.top]
    for y in (MARGIN + 4, *(notice.y for notice in top[1:])):
        notice = Notice(words, right - words.width * size / TYPE, y, size, FAINT)
        left, _, _, bottom = notice.rect
        clear = all(each.rect.right < left - 12 or each.rect.bottom < y + 0.1 or each.y > bottom for each in top)
        if clear and left > MARGIN and bottom < around.room.top:
            return around._replace(notices=[*around.notices, notice])
    return around
