"""The chart's colours. Nothing is told by colour alone."""

from typing import NamedTuple

from flowrun.chart.figure import Shape

WHITE, INK, FAINT, RULE = "#fff", "#1b2129", "#59636f", "#aab2bc"
ACCENT, BAND, ARROW = "#17497a", "#eef1f5", "#39434f"
# For the arrows to boxes that many lead to.
BUSY = ("#1668b8", "#8a3fb0", "#0b8585", "#9a6416", "#c0398a", "#6f7a12", "#5560d6", "#7d4a3a")


class Paint(NamedTuple):
    fill: str
    line: str
    ink: str = INK


PAINTS: dict[Shape, Paint] = {
    "start": Paint("#1f3d5c", "#1f3d5c", WHITE),
    "step": Paint(WHITE, "#4b5663"),
    "question": Paint("#fdefc3", "#8c6d1c"),
    "roll": Paint("#dbeafa", "#2b5f94"),
    "good": Paint("#ddf1dc", "#246b38"),
    "bad": Paint("#6e1f24", "#45100f", WHITE),
    "plain": Paint("#e6e9ed", "#39434f"),
}
ROW_FILLS = {"good": "#e6f5e4", "bad": "#f9e2df", "plain": "#edeff2"}
