"""Variables that only count, as one for the rounds does. Kept in the states, such a count would multiply them.

So the program is changed to pause where it would have counted, and the odds count the pauses, as they do visits.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from flowrun.analysis.liveness import PAUSE
from flowrun.analysis.magnitudes import Magnitudes
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Op, Var, possible_values, variables
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Body,
    Call,
    Capture,
    Goto,
    If,
    Include,
    Logic,
    Node,
    Print,
    Question,
    Set,
    assigned_by,
    expressions_of,
    logic_at_once,
    only_shows,
    with_bodies,
)


def tallied(program: Program, names: Iterable[str]) -> tuple[Program, list[str]]:
    """The changed program, and those of the variables that it no longer counts in. Each keeps its first value."""
    tallies = [name for name in names if _is_tally(name, program)]

    def paused(node: Node) -> Node:
        if isinstance(node, Set) and node.variable in tallies and _adds_one(node):
            return Question("draw", PAUSE, (Const(0), Const(0)), node.variable, False, node.at, id=node.id)
        return with_bodies(node, changed)

    def changed(body: Body) -> Body:
        return tuple(map(paused, body))

    bodies = {name: changed(body) for name, body in program.bodies.items()} if tallies else None
    return replace(program, bodies=bodies) if bodies else program, tallies


def _is_tally(name: str, program: Program) -> bool:
    """It starts from one whole number, only ever goes up by one, and steers nothing."""
    writers = [node for node in program.logic if name in assigned_by(node)]
    firsts = [node for node in writers if not (isinstance(node, Set) and _adds_one(node))]
    if len(firsts) != 1 or len(writers) == 1:
        return False
    earliest = next((node for node in _at_the_start(program) if name in assigned_by(node)), None)
    readers = [node for node in program.logic if name in variables(*expressions_of(node)) and node not in writers]
    return (
        earliest is firsts[0]
        and isinstance(earliest, Set)
        and isinstance(earliest.expr, Const)
        and type(earliest.expr.value) is int
        and all(isinstance(node, Print | If) and only_shows((node,)) for node in readers)
        and not any(map(Magnitudes(program.logic).can_fault, (e for node in readers for e in expressions_of(node))))
        and not any(name in node.variables for node in program.every(Capture))
        and not program.restarts
    )


def _at_the_start(program: Program) -> Iterator[Logic]:
    """Logic that is sure to run first, and only once, in order. It ends where that is no longer plain."""
    targets = [way.target for name in program.bodies for way in program.exits(name)]
    if None in targets or program.starts_midway:
        return
    includes = (node for node in logic_at_once(program.frame.opening) if isinstance(node, Include))
    included = [name for node in includes for name in possible_values(node.target)]
    for name in [*included, *[program.start] * (not program.frame.before)]:
        if not isinstance(name, str) or any(name in each for each in program.targets.values()):
            return
        for node in program.skeleton(name):
            if isinstance(node, Set | Question):
                yield node
            elif any(isinstance(each, Set | Include | Call | Goto) for each in logic_at_once((node,))):
                return


def _adds_one(node: Set) -> bool:
    operands = Var(node.variable), Const(1)
    return node.expr in (Op(op.ADD, operands), Op(op.ADD, operands[::-1]), Op(op.INCREASE, operands))
