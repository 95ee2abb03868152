"""Saves in format 1, which are walk files. They hold no state, so the rules of their day must give it."""

from collections.abc import Sequence
from dataclasses import replace

from flowrun.analysis.entry import LEAD_IN, Entries
from flowrun.engine.lines import attempt
from flowrun.engine.machine import Machine
from flowrun.engine.migration import follow_format_1
from flowrun.engine.queries import fixed_query
from flowrun.engine.record import Line, Record, choice_names
from flowrun.engine.state import Menu
from flowrun.engine.walk import Walk
from flowrun.errors import FlowError
from flowrun.program.model import Program, fingerprint
from flowrun.program.nodes import Body, numbered
from flowrun.program.values import shown
from flowrun.saves.character import Character
from flowrun.saves.format import Entry, Position, SavedWalk
from flowrun.story.modules import as_written


def edition_in_format_1(program: Program) -> str:
    return fingerprint(as_written(program.story))


def skipped_in_format_1(entries: Entries, passage: str) -> Body:
    """An entry midway then asked the first question about each variable that it needed, and worked nothing out."""
    firsts = (asked[0] for name, asked in entries.program.questions.items() if name in entries.needs(passage))
    return numbered(tuple(each._replace(once=True) for each in firsts if fixed_query(each)), LEAD_IN)


def as_in_format_1(program: Program) -> Program:
    if not program.starts_midway:
        return program
    own = tuple(node for node in program.frame.opening if not getattr(node, "id", "").startswith(LEAD_IN))
    program = replace(program, frame=program.frame._replace(opening=own))
    opening = own + skipped_in_format_1(Entries(program), program.start)
    return replace(program, frame=program.frame._replace(opening=opening))


def upgraded(record: Record, program: Program, former: Sequence[Program]) -> list[SavedWalk]:
    """A save that took a step which its story never offers opens before that step, with all its steps kept as a log.

    Where its own edition is not to be had, the walk stands only if each step is still there, word for word.
    """
    editions = (each for each in (program, *former) if [edition_in_format_1(each)] == record.subjects("edition"))
    played = next(editions, None)
    machine = Machine(as_in_format_1(played or program))
    try:
        walk = Walk(machine, record.settings, manual=True)
    except FlowError:
        walk = Walk(machine, manual=True)
    if not played:
        return [Character(walk).saved() if all(_holds(line, walk) for line in record.moves) else _log_alone(record)]
    problem = follow_format_1(record.moves, walk)
    saved = Character(walk).saved()
    if not problem:
        return [saved]
    step = next(_words(line) for line in record.moves if line.at == problem.at)
    saved["state"]["notice"] = f'The story does not offer your next step, "{step}". All your steps are kept as walk 1.'
    return [_log_alone(record), saved]


def _holds(line: Line, walk: Walk) -> bool:
    is_there = not isinstance(walk.prompt, Menu) or line.subject in choice_names(walk.prompt.choices)
    return is_there and not attempt(line, walk)


def _log_alone(record: Record) -> SavedWalk:
    lost = Position(passage="", status="Steps only", text="", values={}, own=[], entry=None, since=[], lost=True)
    log = [Entry(passage="", words=_words(line)) for line in record.moves if line.verb != "draw"]
    return SavedWalk(edition="", settings={}, origin=None, moves=[], past=0, log=log, state=lost)


def _words(line: Line) -> str:
    return line.subject if line.verb in ("choose", "draw") else f"{line.subject}: {shown(line.value)}"
