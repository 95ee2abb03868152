"""Closing up a draft, one axis at a time, so that each gutter is as wide as its traffic.

Whatever is side by side stays in that order, so no crossing is made or lost.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from itertools import pairwise
from math import copysign
from typing import Literal, NamedTuple

from flowrun.chart.bands import Caption, bands_round, title_over
from flowrun.chart.draft import Draft
from flowrun.chart.figure import UNTITLED, Arrow, Figure
from flowrun.chart.frames import Frame
from flowrun.chart.geometry import ACROSS, ALONG, CLEARANCE, PITCH, Point, Rect, between, bounds
from flowrun.chart.lettering import DISPLAY, words_of
from flowrun.chart.routing import Route
from flowrun.program.prose import BOLD

_BETWEEN_BOXES, _BETWEEN_GROUPS, _BESIDE_WORDS, _BEFORE_A_HOP = 14, 20, 3.5, 4
_MOST_STRETCH, _MOST_AIR = 26, 4.5


class Drawing(NamedTuple):
    """A figure with everything in its place."""

    figure: Figure
    frames: Mapping[str, Frame]
    rects: Mapping[str, Rect]
    paths: Mapping[Arrow, list[Point]]
    labels: Mapping[Arrow, Caption]
    titles: Mapping[str, Caption]
    bands: list[Rect]
    extent: Rect


class _Piece(NamedTuple):
    """Something that takes room. All pieces with one `owner`, such as a column or a stretch of arrow, move as one."""

    kind: Literal["box", "words", "line"]
    rect: Rect
    owner: Hashable


class Spacer:
    def __init__(self, draft: Draft, routes: Mapping[Arrow, Route]) -> None:
        self.draft, self.cells = draft, draft.placement.cells
        self.rects, self.labels = dict(draft.rects), dict(draft.labels)
        self.stubs = {arrow: draft.stub(arrow) for arrow in draft.labels}
        self.paths = {arrow: draft.points(route) for arrow, route in routes.items()}
        self.titles: dict[str, Caption] = {}
        # How many points an arrow has to itself. What it shares with another is drawn anyway, and does not pull.
        self._own = {arrow: 1 + route.bends_alone for arrow, route in routes.items() if route.junction}

    def closed_up(self, slack: Point = (0, 0)) -> Drawing:
        """`slack` is the width and height that may be shared out between the columns and the rows."""
        self._close(ACROSS, slack[0])
        self.titles = {group: self._title(group) for group in self.draft.groups if not group.startswith(UNTITLED)}
        self._close(ALONG, slack[1])
        draft = self.draft
        labels = {
            arrow: Caption(rect, words)
            for arrow, rect in self.labels.items()
            if (words := draft.framers[arrow.source].labels[arrow.way])
        }
        corners = [Rect(*point, *point).grown(1) for path in self.paths.values() for point in path]
        bands = self._bands()
        extent = bounds([*self.rects.values(), *self.labels.values(), *corners, *bands])
        return Drawing(draft.figure, draft.frames, self.rects, self.paths, labels, self.titles, bands, extent)

    def _bands(self) -> list[Rect]:
        if not self.titles:
            return []
        groups = {key: box.group for key, box in self.draft.figure.boxes.items()}
        marks = [*((arrow, rect) for axis in (ACROSS, ALONG) for arrow, _, rect in self._stretches(axis))]
        marks += self.labels.items()
        return bands_round(
            {group: bounds([title.rect, self._boxes_of(group)]) for group, title in self.titles.items()},
            {
                group: [rect for arrow, rect in marks if groups[arrow.source] == groups[arrow.target] == group]
                for group in self.titles
            },
            [rect for key, rect in self.rects.items() if groups[key] not in self.titles],
            [rect for _, rect in marks],
        )

    def _boxes_of(self, group: str) -> Rect:
        return bounds([self.rects[key] for key in self.draft.groups[group]])

    def _title(self, group: str) -> Caption:
        """With no other box in its rows, it starts at the left of the page."""
        boxes, members = self._boxes_of(group), self.draft.groups[group]
        rows = {self.cells[key].row for key in members}
        if sum(min(rows) - cell.rows < cell.row <= max(rows) for cell in self.cells.values()) == len(members):
            boxes = boxes._replace(left=min(rect.left for rect in self.rects.values()))
        lines = (rect for _, _, rect in self._stretches(ACROSS))
        return title_over(boxes, words_of(group, BOLD | DISPLAY, self.draft.figure.look), lines, self.labels.values())

    def _stretches(self, axis: int) -> Iterator[tuple[Arrow, int, Rect]]:
        """The stretches of arrow that lie square to the axis."""
        for arrow, path in self.paths.items():
            for index, (one, other) in enumerate(pairwise(path)):
                if abs(one[axis] - other[axis]) < 1e-6:
                    yield arrow, index, between(one, other)

    def _close(self, axis: int, slack: float) -> None:
        lane = {key: cell[axis] for key, cell in self.cells.items()}
        ties = _Ties()
        stretches = list(self._stretches(axis))
        trunks: dict[tuple[str, float], list[tuple[Hashable, Rect]]] = {}
        for arrow, index, rect in stretches:
            if index == 0:
                ties.join((arrow, index), lane[arrow.source])
            if index == len(self.paths[arrow]) - 2:
                ties.join((arrow, index), lane[arrow.target])
            trunk = trunks.setdefault((arrow.target, round(rect[axis], 3)), [])
            for other, its_rect in trunk:
                if rect.faces(its_rect, axis, 0.1):
                    ties.join((arrow, index), other)
            trunk.append(((arrow, index), rect))
        tops = {group: min(lane[key] for key in members) for group, members in self.draft.groups.items()}
        pieces = [_Piece("box", rect, ties[lane[key]]) for key, rect in self.rects.items()]
        pieces += (_Piece("words", rect, ties[lane[arrow.source]]) for arrow, rect in self.stubs.items())
        pieces += (_Piece("words", title.rect, ties[tops[group]]) for group, title in self.titles.items())
        pieces += dict.fromkeys(_Piece("line", rect, ties[arrow, index]) for arrow, index, rect in stretches)
        loose = axis == ALONG and self.draft.placement.stacked
        tight = any(box.tight for box in self.draft.figure.boxes.values())
        heads = () if tight else self._crossed_heads(axis, stretches)
        pieces += (_Piece("box", rect, ties[lane[key]]) for key, rect in heads)
        # Spare room goes first between arrows, and then between boxes.
        air = min(_MOST_AIR, slack / max(1, len({round(rect[axis], 1) for _, _, rect in stretches})))
        limits = _limits(pieces, axis, -1 if tight else air)
        slack -= air * len({round(rect[axis], 1) for _, _, rect in stretches}) / 2
        for first, second, least in () if loose else self._lane_limits(axis):
            limits.require(ties[first], ties[second], least)
        lanes = list(dict.fromkeys(ties[each] for each in sorted(set(lane.values()))))
        pulls: Counter[Hashable] = Counter()
        for arrow, index, rect in stretches:
            for point in self.paths[arrow][: self._own.get(arrow)][max(0, index - 1) : index + 3]:
                pulls[ties[arrow, index]] += (point[axis] > rect[axis] + 1e-6) - (point[axis] < rect[axis] - 1e-6)
        moves = limits.solved(
            pieces, axis, lanes, pulls, min(_MOST_STRETCH, slack / max(1, len(lanes) - 1)) * (not loose)
        )

        def moved(rect: Rect, owner: Hashable) -> Rect:
            return rect.moved(0, moves[ties[owner]]) if axis else rect.moved(moves[ties[owner]], 0)

        self.rects = {key: moved(rect, lane[key]) for key, rect in self.rects.items()}
        self.labels = {arrow: moved(rect, lane[arrow.source]) for arrow, rect in self.labels.items()}
        self.stubs = {arrow: moved(rect, lane[arrow.source]) for arrow, rect in self.stubs.items()}
        self.titles = {group: each._replace(rect=moved(each.rect, tops[group])) for group, each in self.titles.items()}
        for arrow, path in self.paths.items():
            # An end that meets its box head on goes with the box.
            owners: list[Hashable] = [lane[arrow.source], *[None] * (len(path) - 2), lane[arrow.target]]
            for index, (one, other) in enumerate(pairwise(path)):
                if abs(one[axis] - other[axis]) < 1e-6:
                    owners[index : index + 2] = [(arrow, index)] * 2
            self.paths[arrow] = [
                moved(Rect(*point, *point), owner)[:2] for point, owner in zip(path, owners, strict=True)
            ]

    def _crossed_heads(self, axis: int, stretches: list[tuple[Arrow, int, Rect]]) -> Iterator[tuple[str, Rect]]:
        """Room before each arrowhead that another line passes or joins, so that the two stand clear of it."""
        for target, before, tip in dict.fromkeys(
            (arrow.target, path[-2], path[-1]) for arrow, path in self.paths.items()
        ):
            last = between(before, tip)
            if any(last[axis] < rect[axis] < last[axis + 2] and rect.faces(last, axis, 0.1) for *_, rect in stretches):
                reach = copysign(_BEFORE_A_HOP, before[axis] - tip[axis])
                head = Rect(*tip, *tip)
                yield target, bounds([head, head.moved(0, reach) if axis else head.moved(reach, 0)])

    def _lane_limits(self, axis: int) -> Iterator[tuple[int, int, float]]:
        """Columns and rows keep clear of each other along their whole length, and so do bands."""
        boxes = self.draft.figure.boxes
        ends: dict[int, list[str]] = {}
        for key, cell in self.cells.items():
            ends.setdefault(cell.row + cell.rows if axis else cell.column + 1, []).append(key)
        for key, cell in self.cells.items():
            group, start = boxes[key].group, self.rects[key][axis]
            for earlier in ends.get(cell[axis], ()):
                gap, apart = float(_BETWEEN_BOXES), boxes[earlier].group != group
                # A tall box holds back only what lies below it.
                if axis and self.cells[earlier].rows > 1 and not apart:
                    continue
                if apart and axis and group in self.titles and self.titles[group].rect.bottom > start - 30:
                    gap = start - self.titles[group].rect.top + 13
                gap = max(gap, _BETWEEN_GROUPS if apart else _BETWEEN_BOXES)
                yield self.cells[earlier][axis], cell[axis], min(0, gap + self.rects[earlier][axis + 2] - start)
        lanes = sorted({(cell[axis], self.rects[key][axis]) for key, cell in self.cells.items()})
        for (first, start), (second, next_start) in pairwise(lanes):
            yield first, second, min(0, start - next_start)


class _Ties:
    """Which things must move together. A column or a row, which is a number, stands for whatever is tied to it."""

    def __init__(self) -> None:
        self._leaders: dict[Hashable, Hashable] = {}

    def __getitem__(self, thing: Hashable) -> Hashable:
        while thing in self._leaders:
            thing = self._leaders[thing]
        return thing

    def join(self, one: Hashable, other: Hashable) -> None:
        one, other = self[one], self[other]
        if one != other:
            self._leaders.update({other: one} if isinstance(one, int) else {one: other})


class _Limits:
    """For pairs of owners, the least by which the second must move more than the first."""

    def __init__(self) -> None:
        self._least: dict[tuple[Hashable, Hashable], float] = {}

    def require(self, first: Hashable, second: Hashable, least: float) -> None:
        if first != second and least > self._least.get((first, second), -1e9):
            self._least[first, second] = least

    def solved(
        self, pieces: list[_Piece], axis: int, lanes: list[Hashable], pulls: Counter[Hashable], stretch: float
    ) -> dict[Hashable, float]:
        """Lanes go as early as they can, and then apart by `stretch`. An arrow goes the way that its ends pull
        it, or else takes the middle of the room left.
        """
        lowest: dict[Hashable, float] = {}
        for piece in pieces:
            lowest[piece.owner] = max(lowest.get(piece.owner, -1e9), -piece.rect[axis])
        early = self._pushed(lowest, 1)
        if stretch > 0:
            spread = {lane: early[lane] + stretch * index for index, lane in enumerate(lanes)}
            early = self._pushed(lowest | spread, 1)
        end = max(piece.rect[axis + 2] + early[piece.owner] for piece in pieces)
        highest: dict[Hashable, float] = {}
        for piece in pieces:
            highest[piece.owner] = min(highest.get(piece.owner, 1e9), end - piece.rect[axis + 2])
        fixed = {*lanes, *(owner for owner in early if pulls[owner] < 0)}
        late = self._pushed(highest | {owner: early[owner] for owner in fixed}, -1)
        early = self._pushed(early | {owner: late[owner] for owner in early if pulls[owner] > 0}, 1)
        return {owner: (early[owner] + late[owner]) / 2 for owner in early}

    def _pushed(self, moves: dict[Hashable, float], sign: int) -> dict[Hashable, float]:
        """Bellman and Ford's relaxation. It ends, since the draft itself keeps every limit."""
        moves, changed = dict(moves), True
        limits = [(pair[sign < 0], pair[sign > 0], least) for pair, least in self._least.items()]
        while changed:
            changed = False
            for first, second, least in limits[::sign]:
                if sign * (moves[second] - moves[first]) < least - 1e-6:
                    moves[second], changed = moves[first] + sign * least, True
        return moves


def _limits(pieces: list[_Piece], axis: int, air: float) -> _Limits:
    """`air` widens the gaps beside arrows, or narrows them."""
    clearance = CLEARANCE + air * (1.7 if air < 0 else 0.7)
    gaps = {("line", "line"): PITCH + max(air, -0.6), ("box", "line"): clearance, ("line", "box"): clearance}
    gaps |= {
        ("box", "box"): _BETWEEN_BOXES + 4 * min(air, 0),
        ("words", "box"): CLEARANCE + 2,
        ("words", "words"): CLEARANCE + 6 * (axis == ACROSS),
    }
    gaps |= {("box", "words"): CLEARANCE + 2 if axis == ACROSS else _BESIDE_WORDS}
    gaps |= {("words", "line"): _BESIDE_WORDS + max(0, air) * (axis == ACROSS)}
    limits, ordered = _Limits(), sorted(pieces, key=lambda piece: piece.rect[axis])
    spans = [(rect[1 - axis], rect[3 - axis], rect[axis], kind, owner) for kind, rect, owner in ordered]
    for index, (kind, rect, owner) in enumerate(ordered):
        low, high, end = rect[1 - axis] - PITCH + 0.1, rect[3 - axis] + PITCH - 0.1, rect[axis + 2]
        for its_low, its_high, start, its_kind, its_owner in spans[index + 1 :]:
            if its_low < high and low < its_high and start > end + 1e-6:
                limits.require(owner, its_owner, min(0, gaps.get((kind, its_kind), _BESIDE_WORDS) + end - start))
    return limits
