"""Cards of a real size: set a card to a page, and then laid side by side on the paper, with marks to cut by."""

import io
from typing import Any, NamedTuple

import pikepdf

from flowrun.errors import FlowError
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
        with pikepdf.open(io.BytesIO(content)) as cards:
            settings.append((-(-len(cards.pages) // grid.places), -size, content))
        if settings[-1][0] == 1:
            break
    with pikepdf.open(io.BytesIO(min(settings)[2])) as cards, pikepdf.new() as sheets:
        for first in range(0, len(cards.pages), grid.places):
            _lay(sheets, cards.pages[first : first + grid.places], grid, document)
        sheets.docinfo["/Title"] = document["title"]
        output = io.BytesIO()
        sheets.save(output, deterministic_id=True, object_stream_mode=pikepdf.ObjectStreamMode.generate)
    return output.getvalue()


def _lay(sheets: pikepdf.Pdf, cards: list[pikepdf.Page], grid: Grid, document: dict[str, Any]) -> None:
    """A PDF counts upward from the bottom of the page."""
    paper, (_, width, height, _), columns, rows = grid
    sheet = sheets.add_blank_page(page_size=(paper.width, paper.height))
    xs = [(paper.width - columns * width) / 2 + column * width for column in range(columns + 1)]
    ys = [(paper.height + rows * height) / 2 - row * height for row in range(rows + 1)]
    lefts = xs[-2::-1] if document["backwards"] else xs
    corners = [(lefts[index % columns], ys[index // columns + 1]) for index in range(len(cards))]
    ground = " ".join(f"{part / 255:.4f}" for part in bytes.fromhex(document["colours"]["paper"][1:]))
    drawn = [f"{ground} rg 0 G 0.3 w"]
    drawn += (
        f"{x - _BLEED:.2f} {y - _BLEED:.2f} {width + 2 * _BLEED:.2f} {height + 2 * _BLEED:.2f} re f" for x, y in corners
    )
    for index, (card, (x, y)) in enumerate(zip(cards, corners, strict=True)):
        name = sheet.add_resource(
            sheets.copy_foreign(card.as_form_xobject()), pikepdf.Name.XObject, pikepdf.Name(f"/C{index}")
        )
        drawn.append(f"q 0 g 1 w 1 0 0 1 {x:.2f} {y:.2f} cm {name} Do Q")
    for x in xs:
        drawn += (f"{x:.2f} {y:.2f} m {x:.2f} {y + _MARK:.2f} l S" for y in (ys[0] + _BLEED, ys[-1] - _BLEED - _MARK))
    for y in ys:
        drawn += (f"{x:.2f} {y:.2f} m {x + _MARK:.2f} {y:.2f} l S" for x in (xs[-1] + _BLEED, xs[0] - _BLEED - _MARK))
    sheet.contents_add("\n".join(drawn).encode())
