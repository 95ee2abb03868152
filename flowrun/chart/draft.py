"""A roomy first drawing: the boxes in their cells, with wide gutters for the router to work in."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from math import ceil, floor

from flowrun.chart.figure import Arrow, Figure, Way
from flowrun.chart.frames import Frame, Framer, Panel
from flowrun.chart.geometry import ACROSS, ALONG, CLEARANCE, LEADING, PITCH, Point, Rect, bounds
from flowrun.chart.placement import Placement
from flowrun.chart.routing import Lattice, Route
from flowrun.chart.wave import Port

# The lattice is coarser across than down, where it has to meet every row.
_ACROSS = 2 * PITCH
_ENTERED, _INSIDE_LOOP = 4.6 * LEADING, 40
TITLE_ROOM = 2 * LEADING + 4


class Draft:
    def __init__(
        self,
        figure: Figure,
        placement: Placement,
        framers: Mapping[str, Framer],
        widths: tuple[float, ...],
        tracks: int,
    ) -> None:
        """Each gutter has room for that many `tracks`."""
        self.figure, self.placement, self.framers = figure, placement, framers
        self.frames = {key: framers[key].filling(widths[cell.column]) for key, cell in placement.cells.items()}
        self.groups: dict[str, list[str]] = {}
        for key, box in figure.boxes.items():
            if box.group:
                self.groups.setdefault(box.group, []).append(key)
        # Until the boxes have their places, each is measured from its own anchor.
        self.rects = {key: _about_anchor(frame) for key, frame in self.frames.items()}
        self.labels = dict(self._labels())
        (columns, self._stride), (rows, self._height) = self._lines(ACROSS, tracks), self._lines(ALONG, tracks)
        at = {key: (columns[cell.column] * _ACROSS, rows[cell.row] * PITCH) for key, cell in placement.cells.items()}
        self.rects = {key: rect.moved(*at[key]) for key, rect in self.rects.items()}
        self.labels = {arrow: rect.moved(*at[arrow.source]) for arrow, rect in self.labels.items()}

    def lattice(self) -> Lattice:
        free = self._covered(Rect(_ACROSS, PITCH, (self._stride - 2) * _ACROSS, (self._height - 2) * PITCH).grown(1))
        for rect in self.rects.values():
            free &= ~self._covered(rect.grown(CLEARANCE))
        for arrow in self.labels:
            free &= ~self._covered(self.stub(arrow).grown(3))
        titles = 0
        for members in self.groups.values():
            band = bounds([self.rects[key] for key in members])
            titles |= self._covered(band._replace(top=band.top - TITLE_ROOM - 3, bottom=band.top))
        arrows = list(self.figure.arrows())
        exits = {arrow: list(self._exits(arrow)) for arrow in arrows}
        entries = {key: list(self._entries(key)) for key in dict.fromkeys(arrow.target for arrow in arrows)}
        first, box = next(iter(self.figure.boxes.items()))
        opening = next((arrow for arrow in arrows if arrow.source == first and len(box.ways) == 1), None)
        return Lattice(self._stride, (free & ~titles, free), exits, entries, opening)

    def points(self, route: Route) -> list[Point]:
        """The ends and the corners."""
        turns = route.masks[0] & route.masks[1]
        corners = [
            (spot % self._stride * _ACROSS, spot // self._stride * PITCH) for spot in route.spots if turns >> spot & 1
        ]
        return [route.start.point, *corners, route.end.point]

    def stub(self, arrow: Arrow) -> Rect:
        """A label, with the stretch of its arrow that runs beside it."""
        x, y = self._labelled_exit(arrow)
        # Above a level one there is a margin, or it would seem to belong to another arrow that passed there.
        return bounds([self.labels[arrow], Rect(x, min(y, self.labels[arrow].top - 2), x, y)])

    def _labelled_exit(self, arrow: Arrow) -> Point:
        rect, side = self.rects[arrow.source], self.placement.sides[arrow]
        x, y = rect.centre
        return (x, rect.bottom) if side == "bottom" else (rect.left if side == "left" else rect.right, y)

    def _labels(self) -> Iterator[tuple[Arrow, Rect]]:
        for arrow, side in self.placement.sides.items():
            if label := self.framers[arrow.source].labels[arrow.way]:
                x, y = self._labelled_exit(arrow)
                left = x + 4 if side == "bottom" else x + 3 if side == "right" else x - 3 - label.width
                top = y + 2 if side == "bottom" else y - 1.5 - label.height
                yield arrow, Rect(left, top, left + label.width, top + label.height)

    def _lines(self, axis: int, tracks: int) -> tuple[list[int], int]:
        """The lattice line of each column or row, and how many lines there are in all."""
        placement, unit = self.placement, (_ACROSS, PITCH)[axis]
        count = (placement.columns, placement.rows)[axis]
        before, after, tall = [0] * count, [0] * count, []
        for key, rect in [*self.rects.items(), *((arrow.source, rect) for arrow, rect in self.labels.items())]:
            cell = placement.cells[key]
            title = TITLE_ROOM * (axis == ALONG and bool(self.figure.boxes[key].group))
            before[cell[axis]] = max(before[cell[axis]], ceil((CLEARANCE + title - rect[axis]) / unit))
            reach = ceil((CLEARANCE + rect[axis + 2]) / unit)
            if axis == ALONG and cell.rows > 1:
                tall.append((cell.row, cell.row + cell.rows - 1, reach))
            else:
                after[cell[axis]] = max(after[cell[axis]], reach)
        for first, last, reach in sorted(tall, key=lambda each: each[1]):
            passed = sum(after[at] + tracks + before[at + 1] for at in range(first, last))
            after[last] = max(after[last], reach - passed)
        if axis == ALONG and placement.stacked:
            # Close to the final heights, since closing up keeps whatever lies side by side in its order.
            lines, ends = [], [tracks] * placement.columns
            for column, row, _ in placement.cells.values():
                lines.append(ends[column] + before[row])
                ends[column] = lines[-1] + after[row] + tracks // 6
            return lines, max(ends) + tracks
        *lines, end = accumulate(one + tracks + other for one, other in zip([0, *after], [*before, 0], strict=True))
        return lines, end + 1

    def _covered(self, rect: Rect) -> int:
        left, right = floor(rect.left / _ACROSS) + 1, ceil(rect.right / _ACROSS)
        top, bottom = floor(rect.top / PITCH) + 1, ceil(rect.bottom / PITCH)
        row, mask = (1 << right) - (1 << left), 0
        for _ in range(top, bottom):
            mask = mask << self._stride | row
        return mask << top * self._stride

    def _port(self, point: Point, side: str, clear: Rect, toll: int) -> Port:
        """At the first lattice point on that side of `clear`."""
        column, row = round(point[0] / _ACROSS), round(point[1] / PITCH)
        if side in ("left", "right"):
            column = floor(clear.left / _ACROSS) if side == "left" else ceil(clear.right / _ACROSS)
            return Port(row * self._stride + column, ACROSS, (point[0], row * PITCH), toll)
        row = floor(clear.top / PITCH) if side == "top" else ceil(clear.bottom / PITCH)
        return Port(row * self._stride + column, ALONG, (column * _ACROSS, point[1]), toll)

    def _sides(self, key: str, down: float, toll: int) -> Iterator[Port]:
        rect = self.rects[key]
        yield self._port((rect.right, rect.top + down), "right", rect.grown(CLEARANCE), toll)
        yield self._port((rect.left, rect.top + down), "left", rect.grown(CLEARANCE), toll)

    def _along(self, key: str, side: str, toll: int, beside: int = 14) -> Iterator[Port]:
        """The middle of the top or the bottom, and at a price some points beside it."""
        rect = self.rects[key]
        for step in (0, -2, 2, -4, 4):
            if step == 0 or abs(step) * _ACROSS < rect.width / 2 - 14:
                point = rect.centre[0] + step * _ACROSS, rect.top if side == "top" else rect.bottom
                yield self._port(point, side, rect.grown(CLEARANCE), toll + (step and beside + abs(step)))

    def _exits(self, arrow: Arrow) -> Iterator[Port]:
        key, frame = arrow.source, self.frames[arrow.source]
        if arrow in self.placement.sides:
            clear = [self.rects[key].grown(CLEARANCE), *([self.stub(arrow).grown(3)] if arrow in self.labels else [])]
            yield self._port(self._labelled_exit(arrow), self.placement.sides[arrow], bounds(clear), 0)
        elif self.figure.boxes[key].is_paired and arrow.way >= len(frame.rows) - 2:
            (middle, _), on_the_right = self.rects[key].centre, arrow.way == len(frame.rows) - 1
            ports = (*self._sides(key, frame.rows[-1].middle, 0), *self._along(key, "bottom", 2, beside=0))
            yield from (port for port in ports if (port.point[0] - middle) * (on_the_right - 0.5) > 1)
        elif frame.rows:
            right, left = self._sides(
                key, _exit_height(frame.rows[arrow.way], self.figure.boxes[key].ways[arrow.way]), 0
            )
            # In the last column a loop goes round the outside, where it joins nothing else.
            loops = arrow.target == key and self.placement.cells[key].column == self.placement.columns - 1
            yield from (right, left._replace(toll=_INSIDE_LOOP * loops))
            if arrow.way == len(frame.rows) - 1:
                yield from self._along(key, "bottom", 2)
        else:
            yield from self._along(key, "bottom", 0)
            yield from self._sides(key, frame.head.middle, 3)
            if frame.head.height > _ENTERED and not self.figure.classic:
                yield from self._sides(key, frame.head.top + 1.5 * PITCH, 5)

    def _entries(self, key: str) -> Iterator[Port]:
        head, box = self.frames[key].head, self.figure.boxes[key]
        if not box.banner:
            yield from self._along(key, "top", 0)
        if not (box.listed or box.shape in ("step", "roll")):
            yield from self._sides(key, head.middle, 4)
            return
        # Far down a long text, an arrow would seem to point at one line of it.
        half = min(head.height, _ENTERED) / 2
        yield from self._sides(key, head.top + half, 4)
        for step in range(1, int((half - 7) / PITCH) + 1):
            for down in (half - step * PITCH, half + step * PITCH):
                yield from self._sides(key, head.top + down, 7 + step)


def _exit_height(row: Panel, way: Way) -> float:
    """After an ending, the arrow starts beside the words that go on from it."""
    return row.top + row.height - 1.5 * PITCH if way.again else row.middle


def _about_anchor(frame: Frame) -> Rect:
    return Rect(-frame.width / 2, -frame.anchor, frame.width / 2, frame.height - frame.anchor)
