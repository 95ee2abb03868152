"""Writing SVG. Every measure is worked out to the page's own points, so that the file needs no transforms."""

from collections.abc import Sequence
from html import escape
from math import hypot
from typing import NamedTuple

from flowrun.chart.geometry import BASELINE, TYPE, Point, Rect
from flowrun.chart.lettering import DISPLAY, Galley, Run
from flowrun.paper.look import Look
from flowrun.pictures import Picture
from flowrun.program.prose import BOLD, ITALIC, NOTICE, STRIKE, UNDERLINE, Text
from flowrun.theme.styles import family_list
from flowrun.theme.typefaces import HEAVY


class SetLine(NamedTuple):
    """A line of text, from where it starts on the page, with the ink of each span."""

    x: float
    baseline: float
    size: float
    spans: list[tuple[str, int, str, str]]


class Canvas:
    """What pens write on. Given a list for its `lines`, it leaves text out of the SVG, for Typst to set."""

    def __init__(self, look: Look, lines: list[SetLine] | None = None) -> None:
        self.look, self.lines = look, lines
        self.out: list[str] = []
        self.pictures: dict[Picture, None] = {}


class Pen:
    """For a flow that runs from right to left, it mirrors all that it draws within the page's `width`."""

    def __init__(self, canvas: Canvas, scale: float, origin: Point, width: float) -> None:
        self._canvas, self.out, self.colours = canvas, canvas.out, canvas.look.theme.colours
        self.scale, self.across = scale, -1 if canvas.look.backwards else 1
        self._origin = width - origin[0] if canvas.look.backwards else origin[0], origin[1]

    def point(self, x: float, y: float) -> Point:
        return self._origin[0] + x * self.scale * self.across, self._origin[1] + y * self.scale

    def at(self, x: float, y: float) -> str:
        return "{:.2f} {:.2f}".format(*self.point(x, y))

    def on_page(self, rect: Rect) -> Rect:
        (one, top), (other, bottom) = self.point(rect.left, rect.top), self.point(rect.right, rect.bottom)
        return Rect(min(one, other), top, max(one, other), bottom)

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

    def picture(self, picture: Picture, rect: Rect) -> None:
        self._canvas.pictures[picture] = None
        rect = self.on_page(rect)
        place = f'x="{rect.left:.2f}" y="{rect.top:.2f}" width="{rect.width:.2f}" height="{rect.height:.2f}"'
        self.out.append(f'<use href="#{picture.id}" {place}/>')

    def words(self, galley: Galley, x: float, y: float, ink: str = "", centred_in: float | None = None) -> None:
        for cell in galley.cells:
            self.path(
                self.rectangle(cell.moved(x, y)),
                self.colours.box if ink != self.colours.box else "none",
                self.colours.line,
                0.5,
            )
        for whole in galley.runs:
            shift = x if centred_in is None else x + (centred_in - whole.width) / 2 - whole.x
            for run in whole.pieces():
                if picture := run.words[0].picture:
                    height = run.width * picture.height / picture.width
                    rect = Rect(0, 0, run.width, height).moved(shift + run.x, y + run.y + (run.height - height) / 2)
                    self.picture(picture, rect)
                else:
                    self._line(run, shift + run.x, y + run.y, ink or self.colours.ink)

    def _line(self, run: Run, x: float, y: float, ink: str) -> None:
        look, spans = self._canvas.look, run.spans
        spans = look.directed([*spans[:-1], spans[-1]._replace(text=spans[-1].text.rstrip(" "))])
        size = f"{TYPE * self.scale:.4g}"
        if self._canvas.lines is not None:
            start, baseline = map(float, self.at(x, y + BASELINE).split())
            inked = [(*span, self._ink_of(span, ink)) for span in spans]
            self._canvas.lines.append(SetLine(start, baseline, float(size), inked))
            return
        # Viewers disagree on which end of a right-to-left line is its start, but not on its middle.
        left, base = self.at(x + run.width / 2 * look.backwards, y + BASELINE).split()
        marks = f'x="{left}" y="{base}" font-size="{size}" fill="{ink}"'
        marks += ' direction="rtl" text-anchor="middle"' * look.backwards
        if spans[0].style & DISPLAY and look.theme.fonts.heading != look.theme.fonts.text:
            marks += f' font-family="{family_list(look.theme.fonts.heading)}"'
        # A viewer that lacks the typeface sets the line to the same length.
        marks += f' textLength="{run.width * self.scale:.1f}" lengthAdjust="spacingAndGlyphs"'
        self.out.append(f"<text {marks}>{''.join(self._span(span, ink) for span in spans)}</text>")

    def _ink_of(self, span: Text, ink: str) -> str:
        colours = self.colours
        if ink == colours.box:
            return ink
        return colours.faint if span.style & NOTICE else ink

    def _span(self, span: Text, ink: str) -> str:
        text, style, href = span
        marks = [f'font-weight="{HEAVY}"'] * bool(style & BOLD) + ['font-style="italic"'] * bool(style & ITALIC)
        if style & (UNDERLINE | STRIKE) or href:
            marks.append(f'text-decoration="{"line-through" if style & STRIKE else "underline"}"')
        if self._ink_of(span, ink) != ink:
            marks.append(f'fill="{self._ink_of(span, ink)}"')
        words = escape(text, quote=False)
        return f"<tspan {' '.join(marks)}>{words}</tspan>" if marks else words


def towards(origin: Point, goal: Point, distance: float) -> Point:
    share = distance / (hypot(goal[0] - origin[0], goal[1] - origin[1]) or 1)
    return origin[0] + (goal[0] - origin[0]) * share, origin[1] + (goal[1] - origin[1]) * share
