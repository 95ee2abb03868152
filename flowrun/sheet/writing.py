"""A whole sheet put into words."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise

from flowrun.analysis.graph import reached
from flowrun.program.expressions import Const
from flowrun.program.model import Program
from flowrun.program.nodes import Question, Set
from flowrun.program.prose import BOLD, Block, Text, blocks
from flowrun.program.values import Answer
from flowrun.progress import checkpoint
from flowrun.sheet.blanks import NO_BLANKS, blanks_of
from flowrun.sheet.building import sheet_of
from flowrun.sheet.copy import TICK_BOX, Copy, Section, respelled
from flowrun.sheet.fractions import Fractions
from flowrun.sheet.groups import groups_of
from flowrun.sheet.instructions import options_of
from flowrun.sheet.model import Gap, Items, Sheet, Unsaid, read_by, things_in, things_of, within
from flowrun.sheet.phrases import ENGLISH, Phrases
from flowrun.sheet.sections import StepWriter
from flowrun.sheet.telling import Teller
from flowrun.sheet.wording import Wording
from flowrun.text import capitalised, listed


def copy_of(
    program: Program, settings: Mapping[str, Answer] = {}, phrases: Phrases = ENGLISH, *, quietly: bool = False
) -> Copy:
    """What paper cannot say is marked in the copy, and unless `quietly` there is a warning too."""
    sheet, groups = sheet_of(program, settings), groups_of(program)
    words = Wording(program.questions, blanks_of(sheet) if program.mentioned else NO_BLANKS, Fractions(sheet), phrases)
    sections: dict[str, Section] = {}
    bearers = Counter(filter(None, program.headings.values()))  # A heading that steps share cannot tell them apart.
    for name, part in sheet.steps.items():
        checkpoint()
        headed = bearers[program.headings.get(name, "")] == 1
        heading = program.heading(name) if headed or name not in program.headings else ""
        tags = program.story.passages[name].tags
        bare = Section(name, heading or name, [], [], headed=headed, group=groups.get(name, ""), tags=tags)
        sections |= StepWriter(program, sheet, words, bare, part).sections()
    sections = _possible(program, sections) if settings else sections
    told = () if quietly else things_of(sheet, unsaid=False)
    if gaps := [f"{item.at}: {item.words}" for item in told if isinstance(item, Gap)]:
        warnings.warn(
            f"Paper cannot say everything, and marks where. {listed(dict.fromkeys(gaps), most=5)}.", stacklevel=1
        )
    notes, first = program.note_blocks(), _first_values(sheet, words)
    preparation = [
        *_led(phrases("Before you start:"), () if first else sheet.opening, sheet, words),
        *_led(phrases("At every step:"), sheet.refrain, sheet, words),
    ]
    summary = [block for block in notes[:1] if block.kind != "heading"]
    title = program.story.title or capitalised(re.sub(r"[-_]", " ", program.name))
    blanks = list(_blanks(sheet, words, first))
    copy = Copy(title, summary, blanks, preparation, sheet.start, sections, _source(notes), phrases)
    return respelled(copy, phrases.media_in) if phrases.renames_media else copy


def _possible(program: Program, sections: dict[str, Section]) -> dict[str, Section]:
    """Without the steps that play could reach, but this character cannot."""
    onward = {key: [line.target for line in section.lines if line.target] for key, section in sections.items()}
    in_play = reached([program.start], program.targets.get)
    kept = reached([program.start, *(key for key in sections if sections[key].passage not in in_play)], onward.get)
    return {key: section for key, section in sections.items() if key in kept}


def _source(notes: list[Block]) -> list[Block]:
    """The paragraph under a heading "Source": it may be a credit that every copy must carry."""
    pairs = pairwise(notes)
    return [block for heading, block in pairs if heading.kind == "heading" and heading.text.casefold() == "source"]


def _led(lead: str, items: Items, sheet: Sheet, words: Wording) -> list[Block]:
    pieces = Teller(words, sheet.given, Counter(read_by(*within(items))), {}).pieces(items)
    return blocks([Text(f"{lead} ", BOLD), *pieces]) if blocks(pieces) else []


def _first_values(sheet: Sheet, words: Wording) -> Mapping[str, Answer]:
    """An opening that only gives blanks their first values is told beside those blanks."""
    told = [item for item in sheet.opening if not isinstance(item, Unsaid)]
    first = {item.variable: item.expr.value for item in told if isinstance(item, Set) and isinstance(item.expr, Const)}
    return first if len(first) == len(told) and first.keys() <= set(words.blanks.carried) else {}


def _blanks(sheet: Sheet, words: Wording, first: Mapping[str, Answer]) -> Iterator[tuple[str, str]]:
    """What is given once, what follows from that, and what must be carried from one step to another."""
    words.local = {}
    steps = sheet.steps.values() if sheet.given else ()
    asked = {item.variable for step in steps for item in things_in(step) if isinstance(item, Question)}
    yield from ((words.name(name), words.figure(value)) for name, value in sheet.given.items() if name not in asked)
    for name, question in sheet.inputs.items():
        yield words.name(name), " ".join(f"{TICK_BOX}\xa0{option}" for option in options_of(question, words))
    yield from ((f"{words.name(name)} ({words.value(expr)})", "") for name, expr in sheet.formulas.items())
    for name in words.blanks.carried:
        if tally := words.blanks.tallies.get(name):
            yield words.name(name), "\xa0".join(TICK_BOX * tally.boxes)
        elif name in words.blanks.flags:
            yield words.name(name), "☑" if first.get(name) else TICK_BOX
        elif name in first:
            yield words.say("{name} (at first {value})", name=words.name(name), value=words.figure(first[name])), ""
        elif name not in (*sheet.inputs, *sheet.formulas):
            yield words.name(name), ""
