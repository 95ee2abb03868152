"""The cards and the book, as data for their Typst templates."""

import re
from collections.abc import Iterator
from typing import Any

from flowrun.paper.backdrop import backdrop, drawing
from flowrun.paper.headings import cued, headed
from flowrun.paper.look import Look
from flowrun.paper.sizes import Paper
from flowrun.paper.steps import Branch, Step, arranged, length_of, size_of
from flowrun.pictures import Picture
from flowrun.program.prose import PICTURE, Block, Cell, Text, plain
from flowrun.sheet.copy import Copy, closed, has_ended, is_filler, run_in, stop_among
from flowrun.text import capitalised, excerpt, visible
from flowrun.theme.model import Margins
from flowrun.theme.words import Printed

_LONG_WORD = re.compile(r"[^\s\u2e80-\U0010ffff]{21,}")
_NUMBERED_NAME = re.compile(r"\b([A-Z]\w{0,11}) (?=\d{1,3}\b)")
# In characters: a step with more may not fit on one page, and is allowed to run on to the next.
_ALWAYS_FITS = 1500
_ALWAYS_ONE_LINE = 24
# The width that a column aims at, in points, and that of a character of a table, in ems.
_COLUMN, _CHARACTER = 265, 0.505
# Sizes of type for a flow that has room to spare on one page.
_LARGER = (12, 11, 10.5, 10, 9.5)
_SHAPES = ("step", "question", "roll", "good", "bad", "plain")
_HINTS: dict[str, Printed] = {
    "cards": "Start at card 1. Take the line that applies, and go to the card that it points to.",
    "deck": "Start at 1. Take the line that applies, and go to its number.",
    "book": "Start at 1. Read the section, take the line that applies, and turn to its number.",
}


def document(copy: Copy, notes: list[Block], look: Look, layout: str, paper: Paper) -> dict[str, Any]:
    """For the "deck" layout, the paper is one card."""
    steps = arranged(copy.sections, copy.start, folding=layout != "book")
    width = paper.width - look.theme.margins.left - look.theme.margins.right
    columns = 1 if layout == "deck" else max(1, round(width / _COLUMN))
    least = 10 if layout == "book" else 9
    numbers = {step.key: number for number, step in enumerate(steps, 1)}
    setter = _Setter(look, numbers, width / columns / (_CHARACTER * 9), 9 / 7 if layout == "deck" else 1)
    return {
        **front_matter(copy.title, look, paper),
        "columns": columns,
        "summary": setter.blocks(copy.summary),
        "hint": setter.words(look.theme.say(_HINTS[layout])),
        "end": setter.words(look.theme.say("End")),
        "more": look.theme.say("more"),
        "inputs": [[setter.words(name), setter.words(value)] for name, value in copy.blanks],
        "preparation": setter.blocks(copy.preparation),
        "steps": list(map(setter.step, steps)),
        "notes": setter.blocks(notes),
        "sizes": [
            *(size for size in _LARGER if least < size <= 0.85 * width / columns / _CHARACTER / setter.widest),
            least,
        ],
        "pictures": {each.id: _picture(each) for each in look.gallery.pictures.values()},
    }


def front_matter(title: str, look: Look, paper: Paper) -> dict[str, Any]:
    theme, colours = look.theme, look.theme.colours
    return {
        "title": _breakable(excerpt(title, 200)),
        "header": look.line(theme.header),
        "footer": look.line(theme.footer or visible(excerpt(title, 40))),
        "credited": bool(theme.footer),
        "logo": theme.logo and _picture(theme.logo),
        "ornate": theme.border == "ornate",
        "language": look.tongue,
        "backwards": look.backwards,
        "colours": colours._asdict() | {"accent": colours.emphasis},
        "paints": {shape: colours.paint(shape)._asdict() for shape in _SHAPES},
        "page": {"width": paper.width, "height": paper.height, "margins": theme.margins._asdict()},
        "bare": theme.border == "none" and colours.paper == "#ffffff",
        "backdrops": [_backdrop(look, *sides, theme.margins) for sides in (paper[1:3], paper[2:0:-1])],
    }


def _backdrop(look: Look, width: float, height: float, margins: Margins) -> str:
    return drawing(backdrop(look.theme, width, height, margins), width, height)


def _picture(picture: Picture) -> dict[str, Any]:
    """Typst reads no file: the picture goes to it inside an SVG."""
    svg = drawing(f'{picture.symbol()}<use href="#{picture.id}"/>', picture.width, picture.height)
    return {"svg": svg, "width": picture.width, "height": picture.height, "icon": picture.is_icon}


class _Setter:
    def __init__(self, look: Look, numbers: dict[str, int], table_width: float, squeeze: float) -> None:
        """Tables are measured in characters, each cell counting its longest word and its padding.

        One that is too wide by no more than the `squeeze` is set in finer type.
        """
        self._look, self._numbers, self._table_width = look, numbers, table_width
        self._squeeze, self.widest = squeeze, 1

    def step(self, step: Step) -> dict[str, Any]:
        key, section, branches = step
        (heading, text), branches = headed(section), list(map(_told_once, branches))
        cues = [_cue(branch, alone=len(branches) == 1) for branch in branches]
        size = sum(length_of(plain(line)) for line in heading) + size_of(text)
        is_one_line = len(text) == 1 == len(text[0].lines) and text[0].kind == "paragraph"
        is_named, stop = text is section.text, stop_among(cues)
        pictured = any(map(_has_picture, [text, *(branch.text for branch in branches)]))
        return {
            "number": self._numbers[key],
            "name": list(map(self._spans, heading)),
            "wraps": len(heading) > 1 or any(length_of(plain(line)) > _ALWAYS_ONE_LINE for line in heading),
            "shape": section.shape,
            "text": self.blocks(text),
            "brief": is_one_line and is_named and not pictured and size,
            "ending": section.ending,
            "branches": [self._branch(branch, cue, stop) for branch, cue in zip(branches, cues, strict=True)],
            "passes": not (text or section.ending) and len(branches) == 1 and _only_leads_on(branches[0]),
            "long": pictured or size + sum(map(_size, branches)) + 40 * len(branches) > _ALWAYS_FITS,
        }

    def words(self, text: str) -> str:
        return self._look.directed([Text(_breakable(text))])[0].text

    def blocks(self, text: list[Block]) -> list[Any]:
        parts = [part for block in text for part in (self._narrowed(block) if block.kind == "table" else [block])]
        return [[kind, [list(map(self._spans, line)) for line in lines]] for kind, lines in parts]

    def _branch(self, branch: Branch, cue: str, stop: str) -> dict[str, Any]:
        number = self._numbers.get(branch.target or "", 0)
        onward = "" if is_filler(branch.onward) else branch.onward + "."
        runs_on = (branch.text or onward) and all(block.kind == "paragraph" for block in branch.text)
        return {
            "cue": self.words(closed(cue, stop) if runs_on else cue),
            "text": self.blocks(run_in(branch.text)),
            "stopped": not branch.text or has_ended(branch.text[-1].text),
            "ending": branch.ending,
            "onward": self.words(onward),
            "to": number,
            "turn": self.words(self._look.theme.say("turn to {number}", number=number).replace(" ", "\xa0")),
        }

    def _narrowed(self, table: Block) -> Iterator[tuple[str, list[list[Cell]]]]:
        """Square the table off. Columns that would not fit go on as a further table below, beside the first again."""
        count = max(map(len, table.lines))
        rows = [line + [[]] * (count - len(line)) for line in table.lines]
        columns = ([word for row in rows for word in re.split(r"[\s-]", plain(row[at]))] for at in range(count))
        widths = [2 + min(20, max(map(length_of, words))) for words in columns]
        self.widest = max(self.widest, sum(widths))
        if self._table_width < sum(widths) <= self._table_width * self._squeeze:
            yield "fine table", rows
            return
        first, used = 1, widths[0]
        for column, width in enumerate(widths[1:], 1):
            if column > first and used + width > self._table_width:
                yield "table", [[row[0], *row[first:column]] for row in rows]
                first, used = column, widths[0]
            used += width
        yield "table", [[row[0], *row[first:]] for row in rows]

    def _spans(self, cell: Cell) -> list[Any]:
        spans = self._look.directed([Text(_breakable(text), style, href) for text, style, href in cell])
        return list(map(self._span, spans))

    def _span(self, span: Text) -> list[Any]:
        if picture := self._look.gallery.of(span):
            return [span.text, PICTURE, picture.id]
        return [span.text, span.style & ~PICTURE, "" if span.style & PICTURE else span.href[:2000]]


def _told_once(branch: Branch) -> Branch:
    label, text = cued(branch.way.label, branch.text)
    return branch._replace(way=branch.way._replace(label=label), text=text)


def _only_leads_on(branch: Branch) -> bool:
    return bool(branch.target) and not (branch.text or branch.way.when) and is_filler(branch.way.label)


def _cue(branch: Branch, *, alone: bool) -> str:
    """A filler such as "Continue" is said only where nothing else is."""
    when, label = capitalised(branch.way.when), branch.way.label
    return ": ".join(filter(None, (when, "" if is_filler(label) and (when or (alone and branch.text)) else label)))


def _has_picture(text: list[Block]) -> bool:
    return any(span.style & PICTURE for block in text for line in block.lines for cell in line for span in cell)


def _size(branch: Branch) -> int:
    return size_of(branch.text) + length_of(branch.way.when + branch.way.label + branch.onward)


def _breakable(text: str) -> str:
    """Let a very long word break, and keep "Dying 2" together."""
    text = _LONG_WORD.sub(lambda word: "\u200b".join(re.findall(".{1,10}", word[0])), visible(text))
    return _NUMBERED_NAME.sub("\\1\xa0", text)
