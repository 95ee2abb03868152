"""Saves in format 1, which are walk files. They hold no state, so the rules of their day must give it."""

from collections.abc import Sequence

from flowrun.engine.machine import Machine
from flowrun.engine.record import Line, Record, choice_names
from flowrun.engine.replay import replay
from flowrun.engine.state import Menu
from flowrun.engine.walk import Walk
from flowrun.errors import FlowError
from flowrun.program.model import Program, fingerprint
from flowrun.program.values import shown
from flowrun.saves.character import Character
from flowrun.saves.format import Entry, Position, SavedWalk
from flowrun.story.modules import as_written


def edition_in_format_1(program: Program) -> str:
    return fingerprint(as_written(program.story))


def upgraded(record: Record, program: Program, former: Sequence[Program]) -> SavedWalk:
    """Where its own edition is not to be had, the walk stands only if each step is still there, word for word."""
    editions = (each for each in (program, *former) if [edition_in_format_1(each)] == record.subjects("edition"))
    played = next(editions, program)
    try:
        walk = Walk(Machine(played), record.settings, manual=True)
    except FlowError:
        walk = Walk(Machine(played), manual=True)
    if all(_holds(line, walk) for line in record.moves):
        return Character(walk).saved()
    lost = Position(passage="", status="", text="", values={}, own=[], entry=None, since=[], lost=True)
    log = [Entry(passage="", words=_words(line)) for line in record.moves if line.verb != "draw"]
    return SavedWalk(edition="", settings={}, origin=None, moves=[], past=0, log=log, state=lost)


def _holds(line: Line, walk: Walk) -> bool:
    if isinstance(walk.prompt, Menu) and line.subject not in choice_names(walk.prompt.choices):
        return False
    taken = len(walk.steps)
    replay(Record([line]), walk)
    return len(walk.steps) > taken


def _words(line: Line) -> str:
    return line.subject if line.verb == "choose" else f"{line.subject}: {shown(line.value)}"
