"""The flowchart for draw.io: the same boxes in the same places, with words that can be edited and arrows attached.

Keys of a style that start with "flowrun" mean nothing to draw.io. They let flowrun read the chart back as it was meant.
"""

from collections.abc import Mapping, Sequence
from itertools import starmap

from flowrun.chart.arrows import colours_of
from flowrun.chart.drawing import outline_weight
from flowrun.chart.figure import ENDINGS, Box, Way
from flowrun.chart.frames import Frame, Panel
from flowrun.chart.geometry import TYPE, Rect
from flowrun.chart.lettering import DISPLAY, Galley
from flowrun.chart.pages import pages_of
from flowrun.chart.pen import Canvas, Pen
from flowrun.chart.svg import Page, ids_of, size_of
from flowrun.export import Job
from flowrun.export.drawio_cells import PIXELS, TYPE_SHARE, Cells, Style, family
from flowrun.export.drawio_map import map_for_drawio
from flowrun.export.printed import look_within_limits
from flowrun.program.prose import BOLD, ITALIC, Block, Text
from flowrun.sheet.copy import closed, paragraph, respelled, stop_among
from flowrun.text import visible

_DECOR = {"flowrun": "decor", "connectable": 0}
_BARE = {"shape": "text", "strokeColor": "none", "fillColor": "none", "spacing": 0}
_SIGNS = {"good": "✓", "bad": "✕", "plain": "■"}
_PADDING = 5


def to_drawio(job: Job) -> str:
    look = look_within_limits(job)
    if job.layout == "map":
        return map_for_drawio(job, look)
    copy = respelled(job.copy(), visible)
    pages, top = pages_of(copy, look, job.size, job.progress), 0.0
    cells, ids = Cells(copy.title, look, size_of(pages[:1])), ids_of(pages)
    start = next(key for page in pages if not page.is_overview for key in page.layout.drawing.figure.boxes)
    for page in pages:
        _Drawer(cells, page, top, ids, start).draw()
        top += page.surround.paper.height
    return cells.written()


class _Drawer:
    def __init__(self, cells: Cells, page: Page, top: float, ids: Mapping[str, str], start: str) -> None:
        self.cells, self.page, self.top, self.ids, self.start = cells, page, top, ids, start
        self.drawing, self.size, self.pen = page.layout.drawing, page.layout.type_size, page.pen(top=top)
        self.look, self.colours = page.look, page.look.theme.colours
        self.first_side, self.last_side = ("Right", "Left") if self.look.backwards else ("Left", "Right")
        self.type: Style = {"fontSize": self._length(TYPE * TYPE_SHARE)}
        # An overview only repeats what the pages say.
        self.role: Style = _DECOR if page.is_overview else {}

    def draw(self) -> None:
        self._surround()
        for band in self.drawing.bands:
            self._band(band)
        for key, box in self.drawing.figure.boxes.items():
            draw = self._connector if box.shape == "connector" else self._box
            draw(key, box, self.drawing.frames[key], self.drawing.rects[key])
        self._arrows()

    def _surround(self) -> None:
        around, logo, width = self.page.surround, self.look.theme.logo, self.page.surround.paper.width
        if logo and around.logo:
            style = {"shape": "image", "image": logo.address.replace(";base64", ""), **_DECOR}
            self.cells.shape(Pen(Canvas(self.look), 1, (0, self.top), width).on_page(around.logo), "", style)
        for words, x, y, size, ink, is_furniture in around.notices:
            pen = Pen(Canvas(self.look), size / TYPE, (x, self.top + y), width)
            style = {**_BARE, "fontSize": round(size * TYPE_SHARE * PIXELS, 1), "fontColor": ink or self.colours.ink}
            style |= {"align": self.first_side.lower(), "whiteSpace": "nowrap", "connectable": 0, "flowrun": "note"}
            for cell in words.cells:
                self.cells.shape(
                    pen.on_page(cell), "", {"fillColor": self.colours.box, "strokeColor": self.colours.line, **_DECOR}
                )
            # Furniture would print twice if it were read back.
            style |= _DECOR if is_furniture else {}
            for run in words.runs:
                if run.spans and run.spans[0].style & DISPLAY:
                    style |= {**family(self.look.theme.fonts.heading), **_DECOR}
                rect = pen.on_page(Rect(run.x, run.y, run.x + run.width, run.y + run.height))
                self.cells.shape(rect, self.cells.line(run.spans, size), style)

    def _band(self, band: Rect) -> None:
        is_bare = self.colours.band == self.colours.paper
        style = {**self.type, **self._corners(5), "fillColor": self.colours.band, "fontColor": self.colours.faint}
        style |= {"strokeColor": self.colours.line if is_bare else "none", "dashed": 1, "connectable": 0}
        label = ""
        for group, (rect, _) in self.drawing.titles.items():
            if band.left <= rect.left < band.right and band.top <= rect.top < band.bottom:
                label = self._prose([paragraph(Text(group, BOLD))])
                style |= {"verticalAlign": "top", "spacingTop": -3, **self._flush(rect.left - band.left, 0)}
        self.cells.shape(self.pen.on_page(band), label, style)

    def _box(self, key: str, box: Box, frame: Frame, rect: Rect) -> None:
        paint, id = self.colours.paint(box.shape), self.ids[key]
        text = [paragraph(Text(box.title, BOLD))] * bool(box.title) + box.text
        style = {**self.type, "fillColor": paint.fill, "strokeColor": paint.line, "fontColor": paint.ink}
        style |= {"strokeWidth": self._length(outline_weight(box)), **self._outline(box, frame, rect)}
        mark = next((tag.rect.width + 2 for tag in frame.head.tags if tag.kind == "mark"), 0)
        inset = _PADDING if box.listed or box.shape in ("step", "roll") else 2.4 * _PADDING
        style |= self._flush(inset + mark, inset) | ({"align": "center"} if frame.centred_in else {})
        style |= {"spacingTop": self._length(frame.head.top)}
        if key == self.start or box.shape in ENDINGS:
            style["flowrunShape"] = "start" if key == self.start else "end"
        label = self._prose(text)
        self.cells.shape(self.pen.on_page(rect), label, {**style, **self.role}, id=id)
        for index, (way, row) in enumerate(zip(box.ways, frame.rows, strict=False)):
            strip = rect._replace(top=rect.top + row.top, bottom=rect.top + row.top + row.height)
            if box.is_paired and index >= len(box.ways) - 2:
                strip = strip._replace(**{"left" if index == len(box.ways) - 1 else "right": rect.centre[0]})
            self._row(id, index, way, strip)
            self._tags(row, rect, f"{id}-{index}")
        if frame.banner:
            start = self.colours.paint("start")
            style = {**self.type, "fillColor": start.fill, "strokeColor": start.line, "fontColor": start.ink, **_DECOR}
            strip = self.pen.on_page(rect._replace(bottom=rect.top + frame.banner.height))
            label = self._prose(box.banner)
            self.cells.shape(strip, label, style | self._flush(_PADDING, 0) | {"flowrun": "banner"}, id)
        self._tags(frame.head, rect, id)

    def _connector(self, key: str, box: Box, frame: Frame, rect: Rect) -> None:
        style = {**self.type, **self._connector_style(), "flowrun": "connector"}
        style |= {"flowrunTo": self.ids[box.ways[0].target or key]}
        self.cells.shape(self.pen.on_page(rect), self._words(frame.rows[0].tags[0].words), style, id=self.ids[key])

    def _connector_style(self) -> Style:
        accent = self.colours.emphasis
        return {"fillColor": self.colours.box, "strokeColor": accent, "fontColor": accent, **self._corners(4)}

    def _outline(self, box: Box, frame: Frame, rect: Rect) -> Style:
        if box.listed:
            head = {"startSize": self._length(frame.rows[0].top), "swimlaneFillColor": self.colours.box}
            return {"shape": "swimlane", "container": 1, "collapsible": 0, "fontStyle": 0, "flowrun": "list", **head}
        if box.shape == "question":
            return {"shape": "hexagon", "perimeter": "hexagonPerimeter2", "fixedSize": 1, "size": self._length(11)}
        return self._corners({"step": 0, "roll": 6}.get(box.shape, min(17, rect.height / 2)))

    def _row(self, box: str, index: int, way: Way, strip: Rect) -> None:
        cue, text = ": ".join(filter(None, (way.total, way.cue))), way.text
        lead = [Text(closed(cue, stop_among([cue])) if text else cue, BOLD), Text(" ")] if cue else []
        if text and text[0].kind == "paragraph":
            (first, *others), *rest = text[0].lines
            text = [Block("paragraph", [[[*lead, *first], *others], *rest]), *text[1:]]
        else:
            text = [paragraph(*lead), *text] if lead else text
        text = text + [paragraph(Text(way.again, ITALIC))] * bool(way.again)
        style = {**self.type, "shape": "partialRectangle", "left": 0, "right": 0, "bottom": 0, "top": int(index > 0)}
        style |= {"fillColor": "none", "strokeColor": self.colours.line, "verticalAlign": "top", "spacingTop": -1}
        style |= {**self._flush(_PADDING, _PADDING), "flowrun": "choice" if cue else "step"}
        if way.ending:
            style |= {"fillColor": self.colours.paint(way.ending).row, "flowrunShape": "end"}
            strip = strip._replace(left=strip.left + 0.5, right=strip.right - 0.5)
        if way.jumps and way.target:
            style["flowrunTo"] = self.ids[way.target]
        self.cells.shape(self.pen.on_page(strip), self._prose(text), {**style, **self.role}, box, f"{box}-{index}")

    def _tags(self, panel: Panel, box: Rect, parent: str) -> None:
        accent, ground = self.colours.emphasis, self.colours.box
        for kind, words, rect in panel.tags:
            label = self._words(words)
            style: Style
            if kind == "mark":
                style = {"fillColor": accent, "strokeColor": "none", "fontColor": ground}
            elif kind == "connector":
                style = self._connector_style()
            elif kind != "icon":
                label, style = f"{_SIGNS[kind]} {label}", {**_BARE, "fontColor": self.colours.paint(kind).sign}
            else:
                continue
            place = self.pen.on_page(rect.moved(box.left, box.top))
            self.cells.shape(place, label, {**self.type, **style, "whiteSpace": "nowrap", **_DECOR}, parent)

    def _arrows(self) -> None:
        busy = colours_of(self.drawing)
        line = {"edgeStyle": "orthogonalEdgeStyle", "rounded": 1, "arcSize": 8, "jumpStyle": "arc", "jumpSize": 6}
        line |= {"endArrow": "block", "endSize": 4, "strokeWidth": self._length(1), "labelBackgroundColor": "none"}
        # The order of a box's arrows in the file is that of its choices, when it is read back.
        for arrow, path in sorted(self.drawing.paths.items()):
            box, source = self.drawing.figure.boxes[arrow.source], self.ids[arrow.source]
            caption, course = self.drawing.labels.get(arrow), list(starmap(self.pen.point, path))
            label, at = (
                (self._words(caption.words), self.pen.point(*caption.rect.centre)) if caption else ("", course[0])
            )
            style = {**self.type, **line, "strokeColor": busy.get(arrow.target, self.colours.arrow), **self.role}
            if box.listed:
                source, style = f"{source}-{arrow.way}", style | {"startArrow": "oval", "startSize": 4}
            self.cells.arrow((source, self.ids[arrow.target]), course, label, at, style)

    def _prose(self, text: Sequence[Block]) -> str:
        return self.cells.prose(text, self.size)

    def _words(self, words: Galley) -> str:
        return "<br>".join(self.cells.line(run.spans, self.size) for run in words.runs)

    def _flush(self, before: float, after: float) -> dict[str, object]:
        sides = {f"spacing{self.first_side}": self._length(before), f"spacing{self.last_side}": self._length(after)}
        return {"align": self.first_side.lower(), "spacing": 0, **sides}

    def _corners(self, radius: float) -> dict[str, object]:
        return {"rounded": int(radius > 0), "absoluteArcSize": 1, "arcSize": self._length(2 * radius)}

    def _length(self, length: float) -> float:
        return round(length * self.pen.scale * PIXELS, 1)
