"""Following a walk file."""

from flowrun.engine.lines import attempt
from flowrun.engine.machine import Machine
from flowrun.engine.migration import follow_format_1
from flowrun.engine.record import Record
from flowrun.engine.state import Fault
from flowrun.engine.walk import Walk
from flowrun.errors import RuleError
from flowrun.program.model import Program


def replayed(record: Record, program: Program, seed: int | None) -> tuple[Walk, RuleError | None]:
    """The walk for as long as the record holds, and what stopped it, if anything did.

    A fault may be one that play met, or one that a check found where play would go on.
    """
    program.require_runnable()
    for exacting in (False, True) if record.subjects("fault") else (False,):
        walk = Walk(Machine(program, exacting=exacting), record.settings, seed, manual=True)
        if not (problem := _follow(record, walk)):
            break
    walk.manual = False
    walk.advance()
    return walk, problem


def _follow(record: Record, walk: Walk) -> RuleError | None:
    if record.version == 1:
        problem = follow_format_1(record.moves, walk)
    else:
        problem = next(filter(None, (attempt(line, walk) for line in record.moves)), None)
    if not problem and isinstance(walk.prompt, Fault) and not record.subjects("fault"):
        return RuleError(f"The walk ends in a fault: {walk.prompt.message}", walk.prompt.at)
    return problem
