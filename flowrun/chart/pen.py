"""Writing SVG. Every measure is worked out to the page's own points, so that the file needs no transforms."""

from collections.abc import Sequence
from html import escape
from math import hypot
from typing import NamedTuple

from flowrun.chart.geometry import LEADING, TYPE, Point, Rect
from flowrun.chart.lettering import HEAVY, Galley, Run
from flowrun.chart.palette import ACCENT, FAINT, INK, RULE, WHITE
from flowrun.program.prose import BOLD, ITALIC, NOTICE, REASON, STRIKE, UNDERLINE, Text

_BASELINE = 0.5 * LEADING + 0.32 * TYPE


class SetLine(NamedTuple):
    """A line of text where it falls on the page, with the ink of each span."""

    x: float
    baseline: float
    size: float
    spans: list[tuple[str, int, str, str]]


class Pen:
    """Given a list for its `lines`, it leaves text out of the SVG and puts it there, for Typst to set."""

    def __init__(self, out: list[str], scale: float, origin: Point, lines: list[SetLine] | None = None) -> None:
        self.out, self.scale, self.origin, self.lines = out, scale, origin, lines

    def at(self, x: float, y: float) -> str:
        return f"{self.origin[0] + x * self.scale:.2f} {self.origin[1] + y * self.scale:.2f}"

    def on_page(self, rect: Rect) -> Rect:
        return Rect(*(side * self.scale for side in rect)).moved(*self.origin)

    def path(self, data: str, fill: str = "none", stroke: str = "", weight: float = 0.8, more: str = "") -> None:
        line = f' stroke="{stroke}" stroke-width="{weight * self.scale:.2f}"' if stroke else ""
        self.out.append(f'<path{more} d="{data}" fill="{fill}"{line}/>')

    def through(self, *points: Point) -> str:
        return "M" + "L".join(self.at(*point) for point in points)

    def polygon(self, points: Sequence[Point], radii: Sequence[float] | float = 0) -> str:
        """Closed, with its corners rounded."""
        parts = []
        for index, corner in enumerate(points):
            radius = radii if isinstance(radii, int | float) else radii[index]
            parts.append(self.corner(points[index - 1], corner, points[(index + 1) % len(points)], radius))
        return "M" + "".join(parts)[1:] + "Z"

    def rectangle(self, rect: Rect, radii: Sequence[float] | float = 0) -> str:
        left, top, right, bottom = rect
        return self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], radii)

    def corner(self, before: Point, corner: Point, after: Point, radius: float) -> str:
        if not radius:
            return f"L{self.at(*corner)}"
        ends = [(before, 1), (before, 0.45), (after, 0.45), (after, 1)]
        first, *curve = (self.at(*towards(corner, other, radius * share)) for other, share in ends)
        return f"L{first}C{' '.join(curve)}"

    def words(self, galley: Galley, x: float, y: float, ink: str = INK, centred_in: float | None = None) -> None:
        for cell in galley.cells:
            self.path(self.rectangle(cell.moved(x, y)), stroke=RULE, weight=0.5)
        for run in galley.runs:
            self._line(run, x + (run.x if centred_in is None else (centred_in - run.width) / 2), y + run.y, ink)

    def _line(self, run: Run, x: float, y: float, ink: str) -> None:
        spans = run.spans
        spans[-1] = spans[-1]._replace(text=spans[-1].text.rstrip(" "))
        left, baseline = self.at(x, y + _BASELINE).split()
        size = f"{TYPE * self.scale:.4g}"
        if self.lines is not None:
            inked = [(*span, _ink_of(span, ink)) for span in spans]
            self.lines.append(SetLine(float(left), float(baseline), float(size), inked))
            return
        # A viewer that lacks the typeface sets the line to the same length.
        length = f' textLength="{run.width * self.scale:.1f}" lengthAdjust="spacingAndGlyphs"'
        content = "".join(_span(span, ink) for span in spans)
        self.out.append(f'<text x="{left}" y="{baseline}" font-size="{size}" fill="{ink}"{length}>{content}</text>')


def towards(origin: Point, goal: Point, distance: float) -> Point:
    share = distance / (hypot(goal[0] - origin[0], goal[1] - origin[1]) or 1)
    return origin[0] + (goal[0] - origin[0]) * share, origin[1] + (goal[1] - origin[1]) * share


def _ink_of(span: Text, ink: str) -> str:
    return ink if ink == WHITE else ACCENT if span.style & REASON else FAINT if span.style & NOTICE else ink


def _span(span: Text, ink: str) -> str:
    text, style, href = span
    marks = [f'font-weight="{HEAVY}"'] * bool(style & BOLD) + ['font-style="italic"'] * bool(style & ITALIC)
    if style & (UNDERLINE | STRIKE) or href:
        marks.append(f'text-decoration="{"line-through" if style & STRIKE else "underline"}"')
    if _ink_of(span, ink) != ink:
        marks.append(f'fill="{_ink_of(span, ink)}"')
    words = escape(text, quote=False)
    return f"<tspan {' '.join(marks)}>{words}</tspan>" if marks else words
