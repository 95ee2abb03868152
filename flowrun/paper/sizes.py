"""Sizes of paper, in points."""

from typing import NamedTuple

from flowrun import limits
from flowrun.errors import FlowError, suggestion
from flowrun.patterns import pattern
from flowrun.text import excerpt, listed
from flowrun.theme.units import POINTS

ORIENTATIONS = ("portrait", "landscape")
_SIZE = pattern(r"([0-9]{1,6}(?:\.[0-9]{1,6})?) *[x×] *([0-9]{1,6}(?:\.[0-9]{1,6})?) *(mm|cm|in|pt)")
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
CARDS = {"poker": "2.5x3.5in", "tarot": "2.75x4.75in", "index": "5x3in"}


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
    if orientation not in (None, *ORIENTATIONS):
        raise FlowError(f'There is no orientation "{orientation}". Use {listed(ORIENTATIONS, "or")}.')
    name, *sides = _measured(written, "paper", NAMED, "280x215mm", limits.LEAST_PAPER_MM)
    width, height = sorted(sides, reverse=orientation == "landscape") if orientation else sides
    return Paper(name, width, height, bool(orientation) or name not in NAMED)


def card_named(written: str) -> Paper:
    return Paper(*_measured(written, "card", CARDS, "70x70mm", limits.LEAST_CARD_MM), fixed=True)


def _measured(written: str, what: str, known: dict[str, str], example: str, least: int) -> tuple[str, float, float]:
    name = written.strip().lower()
    if not (size := _SIZE.fullmatch(known.get(name, name))):
        offer = f"Use {listed(known, 'or')}, or a size such as {example}."
        raise FlowError(f'There is no {what} "{excerpt(written)}".{suggestion(name, known)} {offer}')
    width, height = (round(float(side) * POINTS[size[3]], 2) for side in size.groups()[:2])
    most = limits.MOST_PAPER_MM
    if not all(least - 0.01 <= side / POINTS["mm"] <= most + 0.01 for side in (width, height)):
        raise FlowError(f'The {what} "{written}" is past the limits: each side must be from {least} to {most:,} mm.')
    return name, width, height
