"""Prose broken into lines of a given width."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from math import ceil
from typing import NamedTuple

from flowrun.chart.geometry import LEADING, PITCH, TYPE, Rect
from flowrun.paper.fonts import width_of
from flowrun.paper.look import Look
from flowrun.pictures import Picture
from flowrun.program.prose import BOLD, ITALIC, PICTURE, Block, Cell, Text
from flowrun.sheet.copy import TICK_BOX, paragraph
from flowrun.theme.typefaces import Fonts

# A style beyond those of prose: in the theme's typeface for headings.
DISPLAY = 1 << 15
# A line may break after a space, and between the characters of scripts that have none. "Dying 2" stays together.
_WORD = re.compile(r"[\u2e80-\ud7ff]|[A-Z]\w{0,11} [-−+]?\d{1,3}\b[^ ]* *|[^ \u2e80-\ud7ff]+ *| +")
_MARKER = re.compile(r"(?:•|\d\d?[.)]) ")
_LONGEST_WORD, _SHORT_PHRASE = 96, 13
_CELL_PADDING, _INDENT = 3, 10
_BLANK, _TICK_BOX, _BESIDE_A_CELL = 26, 10.5, 5
# A column of a table that is no wider holds figures or single words, which are centred.
_FIGURES = 66
_PICTURE_ROOM, _POINTS_TO_A_PIXEL = (124, 96), 0.75


class Word(NamedTuple):
    """`width` counts the space that follows, and `ink` does not."""

    spans: tuple[Text, ...]
    width: float
    ink: float
    picture: Picture | None = None
    height: float = LEADING


class Run(NamedTuple):
    """One line of words. `y` is its top."""

    x: float
    y: float
    words: Sequence[Word]
    width: float

    @property
    def spans(self) -> list[Text]:
        spans: list[Text] = []
        for span in (span for word in self.words for span in word.spans):
            joins = spans and spans[-1][1:] == span[1:]
            spans.append(span._replace(text=spans.pop().text + span.text) if joins else span)
        return spans

    @property
    def height(self) -> float:
        return self.words[0].height

    def pieces(self) -> Iterator["Run"]:
        """Each picture, and each stretch of words between them."""
        x = self.x
        for picture, group in groupby(self.words, lambda word: word.picture):
            for words in ([word] for word in group) if picture else [list(group)]:
                if len(words) > 1 and not words[0].ink:  # SVG would drop a space that starts a piece.
                    x += words.pop(0).width
                advance = sum(word.width for word in words)
                if width := advance - words[-1].width + words[-1].ink:
                    yield Run(x, self.y, words, width)
                x += advance


class Galley(NamedTuple):
    """Set text, with the `cells` of its tables. It is `flowing` if it is only paragraphs, which may be centred."""

    runs: list[Run]
    cells: list[Rect]
    width: float
    height: float
    flowing: bool


class Prose:
    """Blocks, measured once and then set at any width. The first line leaves a `lead` free."""

    def __init__(self, blocks: Sequence[Block], look: Look, lead: float = 0) -> None:
        self._look, self._lead = look, lead
        self._blocks = [
            (kind, [[_words(cell, look) for cell in line] for line in lines]) for kind, lines in _styled(blocks)
        ]
        self._galleys: dict[float, Galley] = {}
        cells = [cell for _, lines in self._blocks for line in lines for cell in line]
        self.length = sum(word.width for cell in cells for word in cell)
        self.narrowest = max((word.ink for cell in cells for word in cell), default=0)
        for kind, lines in self._blocks:
            if kind == "table":
                least, most = (sum(_column_widths(lines, least=least)) for least in (True, False))
                # Where little would be saved by breaking the lines of its cells, none is broken.
                self.narrowest = max(self.narrowest, min(most if most < 1.3 * least else least, 3 * _LONGEST_WORD))
        self._items = [
            [_item(kind, number, line, look) for number, line in enumerate(lines, 1) if kind != "table"]
            for kind, lines in self._blocks
        ]
        markers = (word.ink for items in self._items for marker, _ in items for word in marker)
        self._indent = max((max(_INDENT, ink + 3) for ink in markers), default=0)
        self.narrowest += lead + self._indent

    def set(self, width: float) -> Galley:
        if width not in self._galleys:
            self._galleys[width] = self._set(max(width, self.narrowest))
        return self._galleys[width]

    def balanced(self, width: float) -> Galley:
        """Set in as many lines as the width needs, but as even as they can be."""
        best = self.set(width)
        while best.flowing and best.width - 4 > self.narrowest and self.set(best.width - 4).height == best.height:
            best = self.set(best.width - 4)
        return best

    def _set(self, width: float) -> Galley:
        runs: list[Run] = []
        cells: list[Rect] = []
        y = 0.0
        for (kind, lines), items in zip(self._blocks, self._items, strict=True):
            if kind != "paragraph" and kind != "heading" and self._lead and not y:
                y = LEADING
            if kind == "table":
                y = _table(lines, width, y, runs, cells)
            for marker, words in items:
                left, lead = self._indent * bool(marker), 0 if y else self._lead
                runs += _wrapped(marker, width, lead, y)
                more = _wrapped(words, width - left, left, y, lead)
                runs += more
                y += sum(run.height for run in more)
        right = max([run.x + run.width for run in runs] + [cell.right for cell in cells], default=0)
        return Galley(runs, cells, right, y, not (cells or self._indent))


def blanks_set(blanks: Sequence[tuple[str, str]], look: Look, width: float) -> Galley:
    """Each name with its value, with a cell to write in, or with boxes to tick."""
    runs: list[Run] = []
    cells: list[Rect] = []
    x = y = right = 0.0
    for name, value in blanks:
        pieces = list(_blank(name, value, look, width))
        # A box is nearer to its own option, which follows it, than to the one before.
        gap = _BESIDE_A_CELL * (2 if pieces[1:] and pieces[-1][0].width else 1)
        if x and x + sum(words.width + cell + gap for words, cell in pieces) > width:
            x, y = 0, y + LEADING + 3
        for words, cell in pieces:
            if x and (x + words.width + cell > width or words.height > LEADING):
                x, y = 0, y + LEADING + 3
            runs += (run._replace(x=x + run.x, y=y + run.y) for run in words.runs)
            x, y = x + words.width + gap * bool(words.width and cell), y + max(0, words.height - LEADING)
            inset = (LEADING - cell) / 2 if cell == _TICK_BOX else -0.5
            cells += [Rect(x, y + inset, x + cell, y + LEADING - inset)] if cell else []
            x, right = x + cell + 3, max(right, x + cell)
        x += 4 + gap
    return Galley(runs, cells, right, y + LEADING, flowing=False)


def _blank(name: str, value: str, look: Look, width: float) -> Iterator[tuple[Galley, float]]:
    """Words, each with the width of the cell that follows them."""
    room = width - _BLANK - _BESIDE_A_CELL
    if value.startswith(TICK_BOX):
        *led, last = name, *value.split(TICK_BOX)[1:]
        yield from ((words_of(words.strip(), 0, look).set(room), _TICK_BOX) for words in led)
        yield words_of(last.strip(), 0, look).set(room), 0
    else:
        words = Prose([paragraph(Text(f"{name}: " if value else name), Text(value, BOLD))], look)
        yield words.set(room), 0 if value else _BLANK


def picture_size(picture: Picture) -> tuple[float, float]:
    room = (4 * TYPE, TYPE) if picture.is_icon else _PICTURE_ROOM
    return picture.within(min(room[0], picture.width * _POINTS_TO_A_PIXEL), room[1])


def words_of(text: str, style: int, look: Look) -> Prose:
    return Prose([paragraph(Text(text, style))], look)


def _item(kind: str, number: int, line: list[list[Word]], look: Look) -> tuple[list[Word], list[Word]]:
    """The marker of a line in a list, even of one that was only typed as such, and the line's words."""
    words = [word for cell in line for word in cell]
    if kind in ("bullet", "number"):
        return _words([Text("•" if kind == "bullet" else f"{number}.")], look), words
    is_typed = len(words) > 1 and _MARKER.fullmatch("".join(span.text for span in words[0].spans))
    return (words[:1], words[1:]) if is_typed else ([], words)


def _styled(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.kind == "heading":
            yield block._replace(lines=[[[_bold(span) for span in cell] for cell in line] for line in block.lines])
        elif block.kind != "rule":
            yield block


def _bold(span: Text) -> Text:
    return span._replace(style=span.style | BOLD)


def _words(cell: Cell, look: Look) -> list[Word]:
    words: list[Word] = []
    for span in cell:
        if picture := look.gallery.of(span):
            words.append(_pictured(picture))
            continue
        href, fonts = "" if span.style & PICTURE else span.href, look.theme.fonts
        more = [word for text in _pieces(span) for word in _measured(text, span.style, href, fonts)]
        joins = words and more and words[-1].width == words[-1].ink and not words[-1].picture
        if joins and words[-1].ink + more[0].ink <= _LONGEST_WORD:
            last, first = words.pop(), more[0]
            more[0] = Word(last.spans + first.spans, last.width + first.width, last.width + first.ink)
        words += more
    return words


def _pieces(span: Text) -> list[str]:
    """A short phrase in italics, such as "Next turn", is not broken."""
    return [span.text] if span.style & ITALIC and len(span.text) <= _SHORT_PHRASE else _WORD.findall(span.text)


def _pictured(picture: Picture) -> Word:
    width, height = picture_size(picture)
    return Word((), width, width, picture, LEADING if picture.is_icon else PITCH * max(3, ceil(height / PITCH + 0.5)))


@lru_cache(maxsize=50_000)
def _measured(text: str, style: int, href: str, fonts: Fonts) -> tuple[Word, ...]:
    """One word, or the pieces of one that is too long for a box."""
    face = fonts.heading if style & DISPLAY else fonts.text, bool(style & BOLD), bool(style & ITALIC)
    ink = width_of(text.rstrip(" "), TYPE, *face)
    if ink <= _LONGEST_WORD or len(text) < 2:
        return (Word((Text(text, style, href),), width_of(text, TYPE, *face), ink),)
    size = min(len(text) // 2, 8)
    return tuple(
        word for at in range(0, len(text), size) for word in _measured(text[at : at + size], style, href, fonts)
    )


def _wrapped(words: list[Word], width: float, x: float, y: float, lead: float = 0) -> list[Run]:
    runs: list[Run] = []
    first, used, ink = 0, lead, 0.0
    for index, (_, advance, its_ink, _, height) in enumerate(words):
        apart = height > LEADING or words[first].height > LEADING
        if (used + its_ink > width + 0.01 or apart) and index > first:
            if apart and not its_ink:
                continue
            runs.append(Run(x + lead, y, words[first:index], ink - lead))
            first, used, lead, y = index, 0, 0, y + words[first].height
        ink = used + its_ink
        used += advance
    return [*runs, Run(x + lead, y, words[first:], ink - lead)] if words else []


def _column_widths(lines: list[list[list[Word]]], *, least: bool) -> list[float]:
    def width(cell: list[Word]) -> float:
        return max(word.ink for word in cell) if least else sum(word.width for word in cell)

    columns = ([line[at] for line in lines if line[at : at + 1] and line[at]] for at in range(max(map(len, lines))))
    return [2 * _CELL_PADDING + max(map(width, column), default=0) for column in columns]


def _table(lines: list[list[list[Word]]], width: float, y: float, runs: list[Run], cells: list[Rect]) -> float:
    """Columns that do not fit go on as a further table below. Returns where the table ends."""
    least, most = _column_widths(lines, least=True), _column_widths(lines, least=False)
    first = 0
    while first < len(least):
        last = first + max(1, sum(total <= width + 0.01 for total in accumulate(least[first:])))
        spare, wanted = width - sum(least[first:last]), sum(most[first:last]) - sum(least[first:last])
        share = max(0, min(1, spare / wanted)) if wanted else 0
        edges = [0, *accumulate(least[at] + share * (most[at] - least[at]) for at in range(first, last))]
        y += PITCH / 2
        for line in lines:
            row = [*line[first:last], *[[]] * (last - first)][: last - first]
            settings = [
                _wrapped(cell, edges[at + 1] - edges[at] - 2 * _CELL_PADDING, edges[at] + _CELL_PADDING, y + 1)
                for at, cell in enumerate(row)
            ]
            height = 2 + max(LEADING, *(sum(run.height for run in setting) for setting in settings))
            for at, setting in enumerate(settings):
                spare = (edges[at + 1] - edges[at]) / 2 - _CELL_PADDING
                runs += (
                    run._replace(x=run.x + spare - run.width / 2) if most[first + at] < _FIGURES else run
                    for run in setting
                )
            cells += (Rect(edges[at], y, edges[at + 1], y + height) for at in range(len(row)))
            y += height
        y = PITCH * ceil((y + 2) / PITCH)
        first = last
    return y
