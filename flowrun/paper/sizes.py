"""Sizes of paper, in points."""

import re
from typing import NamedTuple

from flowrun import limits
from flowrun.errors import FlowError, suggestion
from flowrun.text import excerpt, listed

ORIENTATIONS = ("portrait", "landscape")
_UNITS = {"mm": 72 / 25.4, "cm": 720 / 25.4, "in": 72, "pt": 1}
_SIZE = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,6})?) *[x×] *([0-9]{1,6}(?:\.[0-9]{1,6})?) *(mm|cm|in|pt)")
NAMED = {
    "a5": "148x210mm",
    "a4": "210x297mm",
    "a3": "297x420mm",
    "a2": "420x594mm",
    "a1": "594x841mm",
    "a0": "841x1189mm",
    "letter": "8.5x11in",
    "legal": "8.5x14in",
    "tabloid": "11x17in",
}


class Paper(NamedTuple):
    """A paper that is `fixed` may not be turned."""

    name: str
    width: float
    height: float
    fixed: bool = False

    @property
    def ways_up(self) -> list["Paper"]:
        return [self] if self.fixed else [self, self._replace(width=self.height, height=self.width)]


def paper_named(written: str, orientation: str | None = None) -> Paper:
    """A size that is given in figures lies as it is written, unless an orientation says otherwise."""
    name = written.strip().lower()
    if orientation not in (None, *ORIENTATIONS):
        raise FlowError(f'There is no orientation "{orientation}". Use {listed(ORIENTATIONS, "or")}.')
    if not (size := _SIZE.fullmatch(NAMED.get(name, name))):
        offer = f"Use {listed(NAMED, 'or')}, or a size such as 280x215mm."
        raise FlowError(f'There is no paper "{excerpt(written)}".{suggestion(name, NAMED)} {offer}')
    sides = [round(float(side) * _UNITS[size[3]], 2) for side in size.groups()[:2]]
    least, most = limits.LEAST_PAPER_MM, limits.MOST_PAPER_MM
    if not all(least - 0.01 <= side / _UNITS["mm"] <= most + 0.01 for side in sides):
        raise FlowError(f'The paper "{written}" is past the limits: each side must be from {least} to {most:,} mm.')
    width, height = sorted(sides, reverse=orientation == "landscape") if orientation else sides
    return Paper(name, width, height, bool(orientation) or name not in NAMED)
