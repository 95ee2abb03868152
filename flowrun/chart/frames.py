"""A box at a given width: its size, and where its words, rows and tags go."""

from collections.abc import Iterator
from math import inf, sqrt
from typing import Literal, NamedTuple, TypeAlias

from flowrun.chart.figure import ENDINGS, Box, Figure, Way
from flowrun.chart.geometry import LEADING, PITCH, Rect
from flowrun.chart.lettering import Galley, Prose, words_of
from flowrun.paper.look import Look
from flowrun.program.prose import BOLD, ITALIC, Block, Text
from flowrun.sheet.copy import Mood, closed, paragraph, stop_among

TagKind: TypeAlias = Mood | Literal["connector", "mark", "icon"]
_PADDING, POINT = 5, 6
# How far the words keep from each end of a shape, beyond the padding.
_ENDS = {"start": 7, "question": 8, "good": 4, "bad": 4, "plain": 6}
ICON, _WITH_ICONS = 12.5, ("roll", "good", "bad")
_LABEL_WIDTH, _SHORT_TOTAL, _BESIDE_TOTALS = 66, 30, 96
_TAG_WIDTH, _WIDEST_SQUARE, _EASY_MEASURE, _SHORT_ROW = 170, 112, 160, 200


class Tag(NamedTuple):
    """A small sign: that the procedure is over, a connector, or the mark on the box that connectors lead to."""

    kind: TagKind
    words: Galley
    rect: Rect


class Panel(NamedTuple):
    """The head of a box, or one of its rows. Each of its `words` comes with its top left corner."""

    top: float
    height: float
    words: list[tuple[float, float, Galley]]
    tags: list[Tag]

    @property
    def middle(self) -> float:
        return self.top + self.height / 2

    def lowered(self, down: float) -> "Panel":
        words = [(x, y + down, galley) for x, y, galley in self.words]
        return Panel(
            self.top + down, self.height, words, [tag._replace(rect=tag.rect.moved(0, down)) for tag in self.tags]
        )


class Frame(NamedTuple):
    """`anchor` is the height at which the box lines up with its neighbours. `totals` is the width of its ranges."""

    width: float
    height: float
    anchor: float
    head: Panel
    rows: list[Panel]
    centred_in: float | None
    banner: Panel | None = None
    totals: float = 0


class _Passage(NamedTuple):
    """Words, and the tag that follows them."""

    prose: Prose
    kind: TagKind | None = None
    sign: Prose | None = None


class Framer:
    """Measures one box."""

    def __init__(self, box: Box, figure: Figure) -> None:
        classic, look = figure.classic, figure.look
        self.box, self._classic = box, classic
        stop = stop_among(way.cue for way in box.ways)
        self._rows = [list(_passages(way, stop, look)) for way in box.ways] if box.listed else []
        self._totals = _totals(box, look)
        self._indent = max((total.width + 2 * _PADDING for total in self._totals), default=0)
        self._banner = Prose(box.banner, look) if box.banner else None
        self._mark = words_of(box.mark, BOLD, look).set(_TAG_WIDTH) if box.mark else None
        self.labels = [
            _label(way.cue, look) if way.cue and box.is_labelled and not way.evident else None for way in box.ways
        ]
        self._end = _PADDING + (0 if box.listed else _ENDS.get(box.shape, 0) + 2 * classic)
        self._signs = ICON * (box.shape in _WITH_ICONS) + (self._mark.width + 10 if self._mark else 0)
        text = [paragraph(Text(box.title, BOLD)), *box.text] if box.title else box.text
        runs_round = box.listed or (box.shape == "step" and not classic)
        self._head = Prose(text, look, self._signs * runs_round)
        self._left = self._end + self._signs * (not runs_round)
        self._margins = self._left + self._end
        # Arrows with no labels leave side by side from the bottom.
        self._least: float = (
            44 if box.listed or len(box.ways) < 2 or any(self.labels) else 80 if len(box.ways) < 4 else 126
        )
        if box.is_paired:
            self._least = max(80, *(2 * (row[0].prose.length + 2 * _PADDING) for row in self._rows[-2:]))
        self._sign = words_of(box.ways[0].connector, BOLD, look) if box.shape == "connector" else None
        passages = [passage for row in self._rows for passage in row]
        needs = [
            self._indent + max(each.prose.narrowest + 2 * _PADDING, each.sign.narrowest + 2 * ICON if each.sign else 0)
            for each in passages
        ]
        needs += [self._indent + _BESIDE_TOTALS] * bool(self._totals)
        needs += [self._banner.narrowest + ICON + 2 * _PADDING] if self._banner else []
        needs += [min(self._sign.length, _LABEL_WIDTH + ICON) + 2 * ICON] if self._sign else []
        # Long text is never set as a sliver.
        self.length = self._head.length + sum(each.prose.length for each in passages)
        area = (self.length if classic else self._head.length) * LEADING
        square = min(_WIDEST_SQUARE, sqrt((2 if box.shape == "start" else 1.2) * area))
        # Nor is a list of short lines broken.
        if len(text) > 2 and (unbroken := self._head.set(inf).width) < _WIDEST_SQUARE:
            square = unbroken
        self.narrowest = max(max(self._head.narrowest, square) + self._margins, self._least, *needs)
        easy = min(_WIDEST_SQUARE, sqrt(2.4 * area)) if classic and not box.listed else min(_EASY_MEASURE, self.length)
        # A short row is the better for having its tag beside it.
        tagged = (each.prose.length + each.sign.length + ICON + 3 * _PADDING for each in passages if each.sign)
        self.shapely = max(self.narrowest, easy + self._margins, *(each for each in tagged if each < _SHORT_ROW))
        self._frames: dict[float, Frame] = {}

    def at(self, width: float) -> Frame:
        """As wide as it needs to be, up to `width`."""
        if width not in self._frames:
            self._frames[width] = self._framed(max(width, self.narrowest), filled=False)
        return self._frames[width]

    def filling(self, width: float) -> Frame:
        """As wide as its column. Only a start or an ending of few words keeps to their width."""
        is_a_pill = self.box.shape in ("start", *ENDINGS) and not self.box.listed and self._head.length < 1.4 * width
        return self._framed(width, filled=not is_a_pill, final=True)

    def _framed(self, width: float, *, filled: bool, final: bool = False) -> Frame:
        if self._sign:
            return _signpost(self._sign.set(min(_TAG_WIDTH, width - 2 * ICON)), width * filled)
        box, words = self.box, self._head.set(width - self._margins)
        centred = words.flowing and not box.listed and (self._classic or box.shape == "start")
        centred &= box.shape != "step" or words.height <= 6 * LEADING
        if centred and final:
            words = self._head.balanced(width - self._margins)
        air = 4.8 if self._classic and not box.listed else PITCH / 2 + 0.8
        height, marks = words.height + 2 * air, []
        if self._mark:
            top = (height - LEADING) / 2 if centred else air
            marks = [Tag("mark", self._mark, Rect(self._end - 1, top, self._end + self._mark.width + 7, top + LEADING))]
        if box.shape in _WITH_ICONS:
            left, top = self._end + self._signs - ICON, (height - LEADING) / 2 if centred else air
            marks.append(Tag("icon", words, Rect(left, top, left + ICON, top + LEADING)))
        head = Panel(0, height, [(self._left, air, words)], marks)
        # The head of a listed box has its extra air above, to keep the rows in step with the tracks.
        top, rows, needed = height - (air - PITCH / 2), [], max(words.width + self._margins, self._least)
        for index, passages in enumerate(self._rows[: len(self._rows) - box.is_paired]):
            row, its_need = _row(passages, top, self._indent, width)
            for total in self._totals[index : index + 1]:
                row.words.append(((self._indent - total.width) / 2, top + PITCH / 2, total))
                row = row._replace(height=max(row.height, total.height + PITCH))
            rows.append(row)
            top, needed = top + row.height, max(needed, its_need)
        if box.is_paired:
            words = self._rows[-1][0].prose.set(width)
            rows.append(rows[-1]._replace(words=[(width / 2 + _PADDING, rows[-1].top + PITCH / 2, words)]))
        banner = self._banner and self._banner.set(width - ICON - 2 * _PADDING)
        needed = max(needed, banner.width + ICON + 2 * _PADDING if banner else 0)
        if not filled and needed + 0.1 < width:
            width = needed + 0.1
        anchor = head.middle if self._classic else air + PITCH
        centred_in = width - self._margins if centred else None
        frame = Frame(width, top + 0.6 if rows else height, anchor, head, rows, centred_in, totals=self._indent)
        return _under(banner, frame) if banner else frame


def reworded_tag(frame: Frame, row: int, words: str, look: Look) -> Frame:
    """With other words, which are no longer, in the connector of that row."""
    rows = list(frame.rows)
    *others, (kind, old, rect) = rows[row].tags
    stands_alone = not rect.left
    new = words_of(words, BOLD, look).set(rect.width - 2 * ICON if stands_alone else old.width)
    rect = rect if stands_alone else rect._replace(left=rect.left + old.width - new.width)
    rows[row] = rows[row]._replace(tags=[*others, Tag(kind, new, rect)])
    return frame._replace(rows=rows)


def _totals(box: Box, look: Look) -> list[Galley]:
    """Among many that are figures, one such as "12 or more" is broken, so as not to widen their column."""
    totals = [words_of(way.total, BOLD, look) for way in box.ways if way.total]
    long = sum(total.length > _SHORT_TOTAL for total in totals)
    return [total.set(_SHORT_TOTAL if 4 * long <= len(totals) else _TAG_WIDTH) for total in totals]


def _label(cue: str, look: Look) -> Galley:
    words = words_of(cue, BOLD, look)
    return words.balanced(max(_LABEL_WIDTH, words.length / 2.5))


def _signpost(words: Galley, least: float) -> Frame:
    """A connector that stands alone."""
    rect = Rect(0, 0, max(min(least, _TAG_WIDTH - 2 * ICON), words.width + 2 * ICON), words.height + 2 * _PADDING - 2)
    row = Panel(0, rect.height, [], [Tag("connector", words, rect)])
    return Frame(rect.width, rect.height + POINT, row.middle, row._replace(tags=[]), [row], None)


def _under(banner: Galley, frame: Frame) -> Frame:
    down = banner.height + PITCH
    head, *rows = (panel.lowered(down) for panel in (frame.head, *frame.rows))
    strip = Panel(0, down, [(_PADDING + ICON, PITCH / 2, banner)], [])
    return frame._replace(height=frame.height + down, head=head, rows=rows, banner=strip)


def _passages(way: Way, stop: str, look: Look) -> Iterator[_Passage]:
    words = Prose(_run_in(way, stop), look)
    if way.ending:
        yield _Passage(words, way.ending, words_of(look.say("End"), BOLD, look))
        words = words_of(way.again, ITALIC, look)
    if way.connector:
        yield _Passage(words, "connector", words_of(way.connector, BOLD, look))
    elif way.again or not way.ending:
        yield _Passage(words)


def _run_in(way: Way, stop: str) -> list[Block]:
    """The cue in bold, and then the text on the same line, which must not look like more of it."""
    if not way.cue:
        return way.text
    if not way.text or way.text[0].kind != "paragraph":
        return [paragraph(Text(way.cue, BOLD)), *way.text]
    (first, *others), *rest = way.text[0].lines
    first = [first[0]._replace(style=first[0].style & ~BOLD), *first[1:]] if first else first
    cue = Text(closed(way.cue, stop) + " ", BOLD)
    return [Block("paragraph", [[[cue, *first], *others], *rest]), *way.text[1:]]


def _row(passages: list[_Passage], top: float, indent: float, width: float) -> tuple[Panel, float]:
    """The row, and the width that it needs. A tag stands at the right of the last line, or under it if it must."""
    y, needed, settings, tags = top + PITCH / 2, 0.0, [], []
    for prose, kind, text in passages:
        words = prose.set(width - indent - 2 * _PADDING)
        settings.append((indent + _PADDING, y, words))
        y, needed = y + words.height, max(needed, indent + words.width + 2 * _PADDING)
        if kind and text:
            sign = text.set(min(_TAG_WIDTH, width - indent - 2 * ICON))
            used = (
                indent + words.runs[-1].x + words.runs[-1].width + _PADDING + 2
                if words.runs and not words.cells
                else width
            )
            breadth = sign.width + ICON + 3.5 * (kind != "connector")
            if used + breadth > width - 2.5 or sign.height > LEADING:
                y, used = y + sign.height + PITCH * (sign.height > LEADING), indent + 2 * ICON - breadth + sign.width
            tags.append(Tag(kind, sign, Rect(width - 2.5 - breadth, y - sign.height, width - 2.5, y)))
            needed = max(needed, used + breadth + 2.5)
    return Panel(top, max(y - top, LEADING + PITCH / 2) + PITCH / 2, settings, tags), needed
