"""Cards of a real size: set a card to a page, and then laid side by side on the paper, with marks to cut by."""

import io
from typing import Any, NamedTuple

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import ContentStream

from flowrun.errors import FlowError
from flowrun.paper.binding import finished
from flowrun.paper.sizes import Paper
from flowrun.paper.typesetting import Typesetter
from flowrun.theme.model import Margins

# In points: a card's margins, what a printer needs round the cards, and the colour beyond the cut.
MARGINS = Margins(10, 10, 10, 10)
_EDGE, _BLEED, _MARK = 17, 3, 12
_TYPE_SIZES = (9, 8.5, 8)
_MOST_STEPS_FITTED = 60


class Grid(NamedTuple):
    paper: Paper
    card: Paper
    columns: int
    rows: int

    @property
    def places(self) -> int:
        return self.columns * self.rows


def grid_of(card: Paper, paper: Paper) -> Grid:
    """On whichever way up holds more."""
    grids = [
        Grid(each, card, int((each.width - 2 * _EDGE) / card.width), int((each.height - 2 * _EDGE) / card.height))
        for each in paper.ways_up
    ]
    if not (best := max(grids, key=lambda grid: grid.places)).places:
        raise FlowError(
            f"A {card.name} card does not fit on {paper.name} paper with its cut marks. Use a larger paper."
        )
    return best


def deck(typesetter: Typesetter, document: dict[str, Any], grid: Grid) -> bytes:
    """In the largest type that takes the fewest sheets."""
    settings = []
    for size in _TYPE_SIZES if len(document["steps"]) <= _MOST_STEPS_FITTED else _TYPE_SIZES[:1]:
        content = typesetter.volume(document | {"size": size})
        cards = list(PdfReader(io.BytesIO(content)).pages)
        settings.append((-(-len(cards) // grid.places), -size, cards))
        if settings[-1][0] == 1:
            break
    sheets, (*_, cards) = PdfWriter(), min(settings)
    for first in range(0, len(cards), grid.places):
        _lay(sheets, cards[first : first + grid.places], grid, document)
    return finished(sheets, document["title"])


def _lay(sheets: PdfWriter, cards: list[PageObject], grid: Grid, document: dict[str, Any]) -> None:
    """A PDF counts upward from the bottom of the page."""
    paper, (_, width, height, _), columns, rows = grid
    sheet = sheets.add_blank_page(paper.width, paper.height)
    xs = [(paper.width - columns * width) / 2 + column * width for column in range(columns + 1)]
    ys = [(paper.height + rows * height) / 2 - row * height for row in range(rows + 1)]
    lefts = xs[-2::-1] if document["backwards"] else xs
    corners = [(lefts[index % columns], ys[index // columns + 1]) for index in range(len(cards))]
    ground = " ".join(f"{part / 255:.4f}" for part in bytes.fromhex(document["colours"]["paper"][1:]))
    drawn = [f"{ground} rg 0 G 0.3 w"]
    drawn += (
        f"{x - _BLEED:.2f} {y - _BLEED:.2f} {width + 2 * _BLEED:.2f} {height + 2 * _BLEED:.2f} re f" for x, y in corners
    )
    for x in xs:
        drawn += (f"{x:.2f} {y:.2f} m {x:.2f} {y + _MARK:.2f} l S" for y in (ys[0] + _BLEED, ys[-1] - _BLEED - _MARK))
    for y in ys:
        drawn += (f"{x:.2f} {y:.2f} m {x + _MARK:.2f} {y:.2f} l S" for x in (xs[-1] + _BLEED, xs[0] - _BLEED - _MARK))
    marks = ContentStream(None, sheets)
    marks.set_data("\n".join(["q", *drawn, "Q"]).encode())
    sheet.replace_contents(marks)
    for card, corner in zip(cards, corners, strict=True):
        sheet.merge_translated_page(card, *corner)
    sheet.compress_content_streams()
