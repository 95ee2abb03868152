"""The chart, the cards and the book, as data for their Typst templates."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from flowrun.paper.sections import Sheet
from flowrun.paper.steps import Branch, Step, arranged, is_filler, length_of, size_of
from flowrun.paper.typesetting import MARGIN, PAPER_SIZES
from flowrun.program.model import Program
from flowrun.program.prose import REASON, Block, Cell, Text, plain
from flowrun.text import capitalised, excerpt, visible

_LONG_WORD = re.compile(r"[^\s\u2e80-\U0010ffff]{21,}")
_NUMBERED_NAME = re.compile(r"\b([A-Z]\w{0,11}) (?=\d{1,3}\b)")
_MOST_SIDE_BY_SIDE = 4
# In characters: a step with more may not fit on one page, and is allowed to run on to the next.
_ALWAYS_FITS = 1500
# In characters: the width of a table in the narrowest column, each cell counting its longest word and its padding.
_TABLE_WIDTH = 58


def document(sheet: Sheet, layout: str, paper: str) -> dict[str, Any]:
    steps = arranged(sheet.sections, sheet.program.start, folding=layout != "book")
    numbers = {step.section.name: number for number, step in enumerate(steps, 1)}
    notes = sheet.program.note_blocks()
    return {
        **front_matter(sheet.program, paper),
        "inputs": [[_breakable(name), _breakable(value)] for name, value in sheet.inputs],
        "preparation": _blocks(sheet.preparation),
        "steps": [_step(step, numbers) for step in steps],
        "notes": _blocks(notes[1:] if layout == "book" else _source(notes)),
    }


def front_matter(program: Program, paper: str) -> dict[str, Any]:
    notes, (width, height) = program.note_blocks(), PAPER_SIZES[paper]
    return {
        "title": _breakable(excerpt(program.title, 200)),
        "footer": visible(excerpt(" + ".join(dict.fromkeys(Path(file).name for file in _files(program))), 60)),
        "short-title": visible(excerpt(program.title, 30)),
        "summary": _blocks(notes[:1]),
        "page": {"width": width, "height": height, "margin": MARGIN},
    }


def _files(program: Program) -> list[str]:
    story = program.story
    return [story.file, *(str(path) for path in story.sources if not path.is_relative_to(story.file))]


def _source(notes: list[Block]) -> list[Block]:
    """The paragraph under a heading "Source": it may be a credit that every copy must carry."""
    pairs = pairwise(notes)
    return [block for heading, block in pairs if heading.kind == "heading" and heading.text.casefold() == "source"]


def _step(step: Step, numbers: dict[str, int]) -> dict[str, Any]:
    section, branches = step
    sizes = list(map(_size, branches))
    subjects = {branch.way.subject for branch in branches}
    shared = subjects.pop() if len(subjects) == 1 else ""
    return {
        "number": numbers[section.name],
        "name": _breakable(section.name),
        "text": _blocks(section.text + _lookup(shared, section.text)),
        "brief": len(section.text) == 1 == len(section.text[0].lines)
        and section.text[0].kind == "paragraph"
        and not shared
        and length_of(section.name) + size_of(section.text),
        "ending": section.ending,
        "branches": [_branch(branch, numbers, shared) for branch in branches],
        "long": length_of(section.name) + size_of(section.text) + sum(sizes) + 40 * len(branches) > _ALWAYS_FITS,
        "side-by-side": len(branches) <= _MOST_SIDE_BY_SIDE
        and max(sizes, default=0) * len(branches) <= _ALWAYS_FITS
        and all(block.kind != "table" for branch in branches for block in branch.text),
    }


def _size(branch: Branch) -> int:
    return size_of(branch.text) + length_of(branch.way.when + branch.way.label + branch.onward)


def _lookup(subject: str, text: list[Block]) -> list[Block]:
    """Head the table of ways with its subject, unless the text has just named it."""
    last_line = text[-1].text.rpartition("\n")[2] if text else ""
    if not subject or f"({subject})" in last_line:
        return []
    heading = f"Go by {subject} alone:" if f"({subject} " in last_line else f"Go by {subject}:"
    return [Block("paragraph", [[[Text(heading, REASON)]]])]


def _branch(branch: Branch, numbers: dict[str, int], subject: str) -> dict[str, Any]:
    way = branch.way
    return {
        "when": _breakable(capitalised(way.when if subject else way.condition)),
        "label": _breakable(way.label),
        "size": _size(branch),
        "filler": is_filler(way.label),
        "text": _blocks(branch.text),
        "ending": branch.ending,
        "onward": "" if is_filler(branch.onward) else _breakable(branch.onward),
        "to": numbers.get(branch.target or "", 0),
    }


def _blocks(text: list[Block]) -> list[Any]:
    parts = [part for block in text for part in (_narrowed(block) if block.kind == "table" else [block])]
    return [[block.kind, [[_spans(cell) for cell in line] for line in block.lines]] for block in parts]


def _narrowed(table: Block) -> Iterator[Block]:
    """Square the table off, and set columns that would not fit as a further table below."""
    count = max(map(len, table.lines))
    rows = [line + [[]] * (count - len(line)) for line in table.lines]
    first = used = 0
    for column in range(count):
        width = 2 + min(20, max((length_of(word) for row in rows for word in plain(row[column]).split()), default=0))
        if used + width > _TABLE_WIDTH:
            yield Block("table", [row[first:column] for row in rows])
            first, used = column, 0
        used += width
    yield Block("table", [row[first:] for row in rows])


def _spans(cell: Cell) -> list[Any]:
    return [[_breakable(span.text), span.style, span.href[:2000]] for span in cell]


def _breakable(text: str) -> str:
    """Let a very long word break, and keep "Dying 2" together."""
    text = _LONG_WORD.sub(lambda word: "\u200b".join(re.findall(".{1,10}", word[0])), visible(text))
    return _NUMBERED_NAME.sub("\\1\xa0", text)
