"""A drawing as SVG: its bands and its boxes, and then its arrows."""

from collections.abc import Mapping

from flowrun.chart.arrows import draw_arrows
from flowrun.chart.figure import ENDINGS, Box, Shape
from flowrun.chart.frames import ICON, POINT, Frame, Panel, Tag
from flowrun.chart.geometry import LEADING, PITCH, Point, Rect
from flowrun.chart.pen import Pen
from flowrun.chart.spacing import Drawing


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
    draw_arrows(pen, drawing, ids)
    for rect, words in drawing.labels.values():
        pen.out.append('<g class="label">')
        pen.words(words, rect.left, rect.top)
        pen.out.append("</g>")


def _outline(pen: Pen, shape: Shape, rect: Rect, listed: bool, cut_off: bool = False) -> str:
    """A listed box has its shape at the top alone. Its head, which is `cut_off`, has a straight lower edge."""
    left, top, right, bottom = rect
    middle, foot = (top + bottom) / 2, 0 if cut_off else 2
    if shape == "connector":
        points = [(left, top), (right, top), (right, bottom - POINT), (rect.centre[0], bottom), (left, bottom - POINT)]
        return pen.polygon(points, [2, 2, 0, 0, 0])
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


def outline_weight(box: Box) -> float:
    """A plain ending may be only a remark beside the way, and should not outshout the steps."""
    return 1.2 if box.shape == "plain" else 1.6 if box.shape in ENDINGS else 0.9


def _box(pen: Pen, box: Box, frame: Frame, rect: Rect, ids: Mapping[str, str]) -> None:
    paint = pen.colours.paint(box.shape)
    outline, weight = _outline(pen, box.shape, rect, box.listed), outline_weight(box)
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
        if frame.totals:
            x = rect.left + frame.totals
            pen.path(pen.through((x, head.bottom), (x, rect.bottom)), stroke=pen.colours.line, weight=0.5)
        if box.is_paired:
            middle, top = rect.centre[0], rect.top + frame.rows[-1].top
            pen.path(pen.through((middle, top), (middle, rect.bottom)), stroke=pen.colours.line, weight=0.5)
        pen.path(outline, stroke=paint.line, weight=weight)
    if frame.banner:
        _banner(pen, box, frame.banner, rect)
    for tag in frame.head.tags:
        if tag.kind == "icon":
            _icon(pen, box.shape, (rect.left + tag.rect.left + 4.6, rect.top + tag.rect.centre[1]))
    _panel(pen, frame.head, rect, paint.ink, "", frame.centred_in)
    for way, row in zip(box.ways, frame.rows, strict=False):
        _panel(pen, row, rect, pen.colours.ink, ids.get(way.target or "", ""))


def _banner(pen: Pen, box: Box, banner: Panel, rect: Rect) -> None:
    paint, strip = pen.colours.paint("start"), rect._replace(bottom=rect.top + banner.height)
    pen.path(_outline(pen, box.shape, strip, listed=True, cut_off=True), paint.fill, paint.line, 1.6)
    x, y = rect.left + 7, rect.top + LEADING / 2 + PITCH / 2
    pen.path(pen.polygon([(x, y - 4), (x + 6.5, y), (x, y + 4)]), paint.ink)
    _panel(pen, banner, rect, paint.ink, "")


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
        if tag.rect.left:
            upper, lower = top + 0.7, bottom - 0.2
            points = [(left, upper), (right - POINT, upper), (right, middle), (right - POINT, lower), (left, lower)]
            pen.path(pen.polygon(points, [2, 0, 0, 0, 2]), ground, accent, 0.7)
            rect = rect._replace(left=left + 1.5, right=right + 1.5 - POINT)
        pen.words(tag.words, rect.left, middle - tag.words.height / 2, accent, rect.width)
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
        ink = pen.colours.readable(paint.line, blank)
        pen.path(pen.rectangle(square.grown(-0.3), 1.8), blank, ink, 0.8)
        for step in (-2.1, 0, 2.1):
            pen.path(pen.rectangle(Rect(x, y, x, y).grown(0.85).moved(step, -step), 0.85), ink)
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
