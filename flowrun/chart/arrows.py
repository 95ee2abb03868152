"""The arrows of a drawing as SVG: their colours, their heads, and a hop wherever two cross."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, starmap
from math import dist

from flowrun.chart.geometry import ACROSS, ALONG, Point, Rect, between
from flowrun.chart.pen import Pen, towards
from flowrun.chart.spacing import Drawing

_HOP, _CORNER, _HEAD = 2.5, 4.5, 5.4
_BUSY_FROM, _LONG, _FAR = 3, 125, 300
# A hop nearer than this to a corner or a head would blur into it.
_ROOM_TO_HOP = 10


def colours_of(drawing: Drawing) -> dict[str, str]:
    """For the boxes that most lead to, and then to tell long arrows apart. Blocks, whose arrows share narrow gutters,
    are coloured sooner.
    """
    links = dict.fromkeys(
        (arrow.source, arrow.target) for arrow in drawing.figure.arrows() if arrow.source != arrow.target
    )
    least = _BUSY_FROM - (not drawing.figure.classic)
    colours = drawing.figure.look.theme.colours
    targets = [key for key, count in Counter(target for _, target in links).most_common() if count >= least]
    far = {arrow.target: None for arrow, path in drawing.paths.items() if _length(path) > _FAR}
    chosen = dict(zip(dict.fromkeys([*targets, *(far if len(far) > 1 else ())]), colours.arrows, strict=False))
    # A green line should not lead to death.
    doom = [key for key in chosen if drawing.figure.boxes[key].shape == "bad"][:1]
    return chosen | dict.fromkeys(doom, colours.paint("bad").sign)


def _length(path: list[Point]) -> float:
    return sum(starmap(dist, pairwise(path)))


def draw_arrows(pen: Pen, drawing: Drawing, ids: Mapping[str, str]) -> None:
    colours = colours_of(drawing)
    hops = _hops(drawing)
    heads: dict[tuple[Point, Point], str] = {}
    drawn = defaultdict[str, list[list[Point]]](list)
    for arrow, path in drawing.paths.items():
        colour, its_hops = colours.get(arrow.target, pen.colours.arrow), hops[arrow.target]
        marks = f' class="arrow" data-to="{ids[arrow.target]}"'
        # A line that is inked twice looks heavier, so the ink stops where it has joined another.
        if shared := max((_shared_end(path, other) for other in drawn[arrow.target]), default=0):
            own = _length(path) - shared + _CORNER + 2 * _HOP * len(its_hops)
            marks += f' stroke-dasharray="{own * pen.scale:.0f} {(own + shared) * pen.scale:.0f}"'
        drawn[arrow.target].append(path)
        pen.path(_course(pen, path, its_hops), stroke=colour, weight=1, more=marks)
        heads[path[-1], towards(path[-1], path[-2], _HEAD)] = colour
        if drawing.figure.boxes[arrow.source].listed:
            pen.path(pen.rectangle(Rect(*path[0], *path[0]).grown(1.9), 1.9), colour)
    for tip, back, target in _pointers(drawing):
        heads[tip, back] = colours.get(target, pen.colours.arrow)
    for ((x, y), (back_x, back_y)), colour in heads.items():
        across, down = (back_y - y) * 0.48, (back_x - x) * 0.48
        tip = towards((x, y), (back_x, back_y), -0.5)
        pen.path(pen.polygon([tip, (back_x + across, back_y + down), (back_x - across, back_y - down)]), colour)


def _shared_end(path: list[Point], other: list[Point]) -> float:
    """The length of the way that two arrows go together."""
    length = 0.0
    for (end, start), (its_end, its_start) in zip(pairwise(path[::-1]), pairwise(other[::-1]), strict=False):
        if dist(end, its_end) > 0.01:
            break
        length += (
            max(0, dist(end, start) + dist(end, its_start) - dist(start, its_start)) / 2 * _in_line(start, its_start)
        )
    return length


def _in_line(one: Point, other: Point) -> bool:
    return min(abs(one[0] - other[0]), abs(one[1] - other[1])) < 0.01


def _pointers(drawing: Drawing) -> Iterator[tuple[Point, Point, str]]:
    """Small heads that show the way along long stretches, clear of all that meets them."""
    stretches = [(arrow.target, *pair) for arrow, path in drawing.paths.items() for pair in pairwise(path)]
    rects = [between(one, other) for _, one, other in stretches]
    placed: list[tuple[Point, str]] = []
    for (target, one, other), own in zip(stretches, rects, strict=True):
        if (length := dist(one, other)) < _LONG:
            continue
        square = [rect.grown(9) for rect in rects if (rect.width > rect.height) != (own.width > own.height)]
        for x, y in (towards(one, other, length * share) for share in (0.5, 0.35, 0.65)):
            if any(to == target and dist((x, y), at) < 0.7 * _LONG for at, to in placed):
                break
            if not any(rect.left < x < rect.right and rect.top < y < rect.bottom for rect in square):
                placed.append(((x, y), target))
                yield (x, y), towards((x, y), one, 0.8 * _HEAD), target
                break


def _hops(drawing: Drawing) -> defaultdict[str, list[Point]]:
    """Where the arrows to each box hop. The one that goes across does, unless the other has more room for it."""
    stretches: tuple[set[tuple[str, Point, Point]], ...] = set(), set()
    for arrow, path in drawing.paths.items():
        for one, other in pairwise(path):
            stretches[abs(one[0] - other[0]) < 1e-6].add((arrow.target, min(one, other), max(one, other)))
    rooms: dict[tuple[str, str, Point], list[float]] = {}
    for across, (left, y), (right, _) in sorted(stretches[ACROSS]):
        for along, (x, start), (_, end) in stretches[ALONG]:
            top, bottom = sorted((start, end))
            if across != along and left < x < right and top < y < bottom:
                room = rooms.setdefault((across, along, (round(x, 3), round(y, 3))), [_ROOM_TO_HOP] * 2)
                room[:] = min(room[ACROSS], x - left, right - x), min(room[ALONG], y - top, bottom - y)
    hops = defaultdict(list)
    for (across, along, point), room in rooms.items():
        hops[along if room[ALONG] > room[ACROSS] + 1 else across].append(point)
    return hops


def _course(pen: Pen, path: list[Point], hops: Sequence[Point]) -> str:
    """Corners are round, which shows the way at a junction."""
    parts = [f"M{pen.at(*path[0])}"]
    for index, (one, other) in enumerate(pairwise(path), 1):
        length, aside = dist(one, other), (1.4 * _HOP, 0) if abs(one[0] - other[0]) < 1e-6 else (0, -1.4 * _HOP)
        for far in sorted(dist(one, hop) for hop in hops if dist(one, hop) + dist(hop, other) < length + 0.002):
            near_foot, far_foot = towards(one, other, far - _HOP), towards(one, other, far + _HOP)
            crest = " ".join(pen.at(x + aside[0], y + aside[1]) for x, y in (near_foot, far_foot))
            parts.append(f"L{pen.at(*near_foot)}C{crest} {pen.at(*far_foot)}")
        if index + 1 < len(path):
            after = path[index + 1]
            radius = min(_CORNER, length / 2, dist(other, after) / 2, *(dist(other, hop) - _HOP for hop in hops))
            parts.append(pen.corner(one, other, after, radius))
    return "".join(parts) + f"L{pen.at(*path[-1])}"
