"""A drawing as SVG: its bands, its boxes and its arrows."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import dist

from flowrun.chart.figure import ENDINGS, Box, Shape
from flowrun.chart.frames import ICON, Frame, Panel, Tag
from flowrun.chart.geometry import Point, Rect, bounds
from flowrun.chart.pen import Pen, towards
from flowrun.chart.spacing import Drawing

_HOP, _CORNER, _HEAD = 2.5, 3.2, 5.4
_BUSY_FROM, _LONG = 3, 125


def draw(pen: Pen, drawing: Drawing, ids: Mapping[str, str]) -> None:
    colours = pen.colours
    for band in drawing.bands:
        if colours.band == colours.paper:
            pen.path(pen.rectangle(band, 5), "none", colours.line, 0.6, ' class="band" stroke-dasharray="1 2"')
        else:
            pen.path(pen.rectangle(band, 5), colours.band, more=' class="band"')
    for rect, words in drawing.titles.values():
        pen.words(words, rect.left, rect.top, colours.faint)
    for key, box in drawing.figure.boxes.items():
        pen.out.append(f'<g class="box" id="{ids[key]}">')
        _box(pen, box, drawing.frames[key], drawing.rects[key], ids)
        pen.out.append("</g>")
    _arrows(pen, drawing, ids)
    for rect, words in drawing.labels.values():
        pen.out.append('<g class="label">')
        pen.words(words, rect.left, rect.top)
        pen.out.append("</g>")


def _outline(pen: Pen, shape: Shape, rect: Rect, listed: bool, cut_off: bool = False) -> str:
    """A listed box has its shape at the top alone. Its head, which is `cut_off`, has a straight lower edge."""
    left, top, right, bottom = rect
    middle, foot = (top + bottom) / 2, 0 if cut_off else 2
    if shape == "question" and not listed:
        point = min(11, rect.height / 2)
        return pen.polygon(
            [
                (left + point, top),
                (right - point, top),
                (right, middle),
                (right - point, bottom),
                (left + point, bottom),
                (left, middle),
            ],
            1,
        )
    if shape in ("question", "bad"):
        cut = 5.5
        upper = [(left, top + cut), (left + cut, top), (right - cut, top), (right, top + cut)]
        if listed:
            return pen.polygon([*upper, (right, bottom), (left, bottom)], [0, 0, 0, 0, foot, foot])
        return pen.polygon(
            [*upper, (right, bottom - cut), (right - cut, bottom), (left + cut, bottom), (left, bottom - cut)]
        )
    radius = 0 if shape == "step" else 6 if shape == "roll" else 9 if listed else min(17, rect.height / 2)
    return pen.rectangle(rect, [radius, radius, min(foot, radius), min(foot, radius)] if listed else radius)


def _box(pen: Pen, box: Box, frame: Frame, rect: Rect, ids: Mapping[str, str]) -> None:
    paint, ending = pen.colours.paint(box.shape), box.shape in ENDINGS
    outline, weight = _outline(pen, box.shape, rect, box.listed), 1.6 if ending else 0.9
    pen.path(outline, pen.colours.box if box.listed else paint.fill, paint.line, weight)
    if box.listed:
        head = rect._replace(bottom=rect.top + frame.rows[0].top)
        pen.path(_outline(pen, box.shape, head, True, cut_off=True), paint.fill)
        for way, row in zip(box.ways, frame.rows, strict=True):
            top = rect.top + row.top
            if way.ending:
                bottom = rect.bottom if row is frame.rows[-1] else top + row.height
                pen.path(pen.rectangle(Rect(rect.left, top, rect.right, bottom), 1), pen.colours.paint(way.ending).row)
            line = paint.line if row is frame.rows[0] else pen.colours.line
            pen.path(pen.through((rect.left, top), (rect.right, top)), stroke=line, weight=0.5)
        if box.is_paired:
            middle, top = rect.centre[0], rect.top + frame.rows[-1].top
            pen.path(pen.through((middle, top), (middle, rect.bottom)), stroke=pen.colours.line, weight=0.5)
        pen.path(outline, stroke=paint.line, weight=weight)
    for tag in frame.head.tags:
        if tag.kind == "icon":
            _icon(pen, box.shape, (rect.left + tag.rect.left + 4.6, rect.top + tag.rect.centre[1]))
    _panel(pen, frame.head, rect, paint.ink, "", frame.centred_in)
    for way, row in zip(box.ways, frame.rows, strict=False):
        _panel(pen, row, rect, pen.colours.ink, ids.get(way.target or "", ""))


def _panel(pen: Pen, panel: Panel, rect: Rect, ink: str, target: str, centred_in: float | None = None) -> None:
    for left, top, words in panel.words:
        pen.words(words, rect.left + left, rect.top + top, ink, centred_in)
    for tag in panel.tags:
        _tag(pen, tag, rect, target)


def _tag(pen: Pen, tag: Tag, box: Rect, target: str) -> None:
    left, top, right, bottom = rect = tag.rect.moved(box.left, box.top)
    middle, accent, ground = (top + bottom) / 2, pen.colours.emphasis, pen.colours.box
    if tag.kind == "mark":
        pen.path(pen.rectangle(rect, 2), accent, ground, 0.5)
        pen.words(tag.words, left + 4, top, ground)
    elif tag.kind == "connector":
        pen.out.append(f'<g class="jump" data-to="{target}">')
        upper, lower = top + 0.7, bottom - 0.2
        points = [(left, upper), (right - 6, upper), (right, middle), (right - 6, lower), (left, lower)]
        pen.path(pen.polygon(points, [2, 0, 0, 0, 2]), ground, accent, 0.7)
        pen.words(tag.words, left + 4, top, accent)
        pen.out.append("</g>")
    elif tag.kind != "icon":
        _icon(pen, tag.kind, (left + 6, middle), on_light=True)
        pen.words(tag.words, left + ICON, top, pen.colours.paint(tag.kind).sign)


def _icon(pen: Pen, shape: Shape, centre: Point, on_light: bool = False) -> None:
    """A die, a tick in a disc, a cross in an octagon, or a square in a disc."""
    x, y = centre
    square, paint, blank = Rect(x, y, x, y).grown(4.6), pen.colours.paint(shape), pen.colours.box

    def stroke(*points: Point, ink: str = blank) -> None:
        pen.path(pen.through(*((x + across * pen.across, y + down) for across, down in points)), stroke=ink, weight=1.3)

    if shape == "roll":
        pen.path(pen.rectangle(square.grown(-0.3), 1.8), blank, paint.line, 0.8)
        for step in (-2.1, 0, 2.1):
            pen.path(pen.rectangle(Rect(x, y, x, y).grown(0.85).moved(step, -step), 0.85), paint.line)
    elif shape == "bad":
        ground, ink = (paint.sign, blank) if on_light or paint.ink != blank else (blank, paint.sign)
        corners = [(-2, -4.7), (2, -4.7), (4.7, -2), (4.7, 2), (2, 4.7), (-2, 4.7), (-4.7, 2), (-4.7, -2)]
        pen.path(pen.polygon([(x + across, y + down) for across, down in corners]), ground)
        stroke((-2, -2), (2, 2), ink=ink)
        stroke((-2, 2), (2, -2), ink=ink)
    else:
        pen.path(pen.rectangle(square, 4.6), paint.line)
        if shape == "good":
            stroke((-2.3, 0.1), (-0.7, 1.8), (2.3, -1.7))
        else:
            pen.path(pen.rectangle(square.grown(-2.8)), blank)


def colours_of(drawing: Drawing) -> dict[str, str]:
    """For the boxes that most lead to. Blocks, whose arrows share narrow gutters, are coloured sooner."""
    links = dict.fromkeys((arrow.source, arrow.target) for arrow in drawing.paths if arrow.source != arrow.target)
    least = _BUSY_FROM - (not drawing.figure.classic and len(links) > 16)
    busy = drawing.figure.look.theme.colours.arrows
    arrivals = Counter(target for _, target in links).most_common(len(busy))
    return dict(zip((key for key, count in arrivals if count >= least), busy, strict=False))


def _arrows(pen: Pen, drawing: Drawing, ids: Mapping[str, str]) -> None:
    colours = colours_of(drawing)
    posts = {
        (one[0], min(one[1], other[1]), max(one[1], other[1]), arrow.target)
        for arrow, path in drawing.paths.items()
        for one, other in pairwise(path)
        if abs(one[0] - other[0]) < 1e-6
    }
    heads: dict[tuple[Point, Point], str] = {}
    for arrow, path in drawing.paths.items():
        colour = colours.get(arrow.target, pen.colours.arrow)
        data = _course(pen, path, [post[:3] for post in posts if post[3] != arrow.target])
        pen.path(data, stroke=colour, weight=1, more=f' class="arrow" data-to="{ids[arrow.target]}"')
        heads[path[-1], towards(path[-1], path[-2], _HEAD)] = colour
        if drawing.figure.boxes[arrow.source].listed:
            pen.path(pen.rectangle(Rect(*path[0], *path[0]).grown(1.9), 1.9), colour)
    for tip, back, target in _pointers(drawing):
        heads[tip, back] = colours.get(target, pen.colours.arrow)
    for ((x, y), (back_x, back_y)), colour in heads.items():
        across, down = (back_y - y) * 0.48, (back_x - x) * 0.48
        tip = towards((x, y), (back_x, back_y), -0.5)
        pen.path(pen.polygon([tip, (back_x + across, back_y + down), (back_x - across, back_y - down)]), colour)


def _pointers(drawing: Drawing) -> Iterator[tuple[Point, Point, str]]:
    """Small heads that show the way along long stretches, clear of all that meets them."""
    stretches = [(arrow.target, *pair) for arrow, path in drawing.paths.items() for pair in pairwise(path)]
    rects = [bounds([Rect(*one, *one), Rect(*other, *other)]) for _, one, other in stretches]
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


def _course(pen: Pen, path: list[Point], posts: list[tuple[float, float, float]]) -> str:
    """Corners are round, which shows the way at a junction. Going across, an arrow hops over each that it meets."""
    parts = [f"M{pen.at(*path[0])}"]
    for index, (one, other) in enumerate(pairwise(path), 1):
        (start, y), end = one, other[0]
        way = 1 if end > start else -1
        met = {round(x, 3) for x, top, bottom in posts if top < y < bottom and way * start < way * x < way * end}
        for x in sorted(met, reverse=way < 0):
            near, far, crest = x - way * _HOP, x + way * _HOP, y - 1.4 * _HOP
            parts.append(f"L{pen.at(near, y)}C{pen.at(near, crest)} {pen.at(far, crest)} {pen.at(far, y)}")
        if index + 1 < len(path):
            after = path[index + 1]
            parts.append(pen.corner(one, other, after, min(_CORNER, dist(one, other) / 2, dist(other, after) / 2)))
    return "".join(parts) + f"L{pen.at(*path[-1])}"
