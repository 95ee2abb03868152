"""The cards and the book, as data for their Typst templates."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flowrun.paper.sizes import Paper
from flowrun.paper.steps import Branch, Step, arranged, length_of, size_of
from flowrun.paper.typesetting import MARGIN
from flowrun.program.model import Program
from flowrun.program.prose import Block, Cell, plain
from flowrun.sheet.copy import Copy, is_filler
from flowrun.text import capitalised, excerpt, visible

_LONG_WORD = re.compile(r"[^\s\u2e80-\U0010ffff]{21,}")
_NUMBERED_NAME = re.compile(r"\b([A-Z]\w{0,11}) (?=\d{1,3}\b)")
# In characters: a step with more may not fit on one page, and is allowed to run on to the next.
_ALWAYS_FITS = 1500
# In characters: the width of a table in the narrowest column, each cell counting its longest word and its padding.
_TABLE_WIDTH = 58


def document(program: Program, copy: Copy, layout: str, paper: Paper) -> dict[str, Any]:
    steps = arranged(copy.sections, copy.start, folding=layout != "book")
    numbers = {step.key: number for number, step in enumerate(steps, 1)}
    return {
        **front_matter(program, paper),
        "inputs": [[_breakable(name), _breakable(value)] for name, value in copy.blanks],
        "preparation": _blocks(copy.preparation),
        "steps": [_step(step, numbers) for step in steps],
        "notes": _blocks(program.note_blocks()[1:] if layout == "book" else copy.source),
    }


def front_matter(program: Program, paper: Paper) -> dict[str, Any]:
    return {
        "title": _breakable(excerpt(program.title, 200)),
        "footer": visible(excerpt(" + ".join(dict.fromkeys(Path(file).name for file in _files(program))), 60)),
        "short-title": visible(excerpt(program.title, 30)),
        "summary": _blocks(program.note_blocks()[:1]),
        "page": {"width": paper.width, "height": paper.height, "margin": MARGIN},
    }


def _files(program: Program) -> list[str]:
    story = program.story
    return [story.file, *(str(path) for path in story.sources if not path.is_relative_to(story.file))]


def _step(step: Step, numbers: dict[str, int]) -> dict[str, Any]:
    key, section, branches = step
    size = length_of(section.title) + size_of(section.text)
    return {
        "number": numbers[key],
        "name": _breakable(section.title),
        "text": _blocks(section.text),
        "brief": len(section.text) == 1 == len(section.text[0].lines) and section.text[0].kind == "paragraph" and size,
        "ending": bool(section.ending),
        "branches": [_branch(branch, numbers) for branch in branches],
        "long": size + sum(map(_size, branches)) + 40 * len(branches) > _ALWAYS_FITS,
    }


def _size(branch: Branch) -> int:
    return size_of(branch.text) + length_of(branch.way.when + branch.way.label + branch.onward)


def _branch(branch: Branch, numbers: dict[str, int]) -> dict[str, Any]:
    way = branch.way
    return {
        "when": _breakable(capitalised(way.when)),
        "label": _breakable(way.label),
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
