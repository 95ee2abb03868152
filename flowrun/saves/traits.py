"""What saves need to know of a program. The page is told the same."""

from collections.abc import Iterator

from flowrun.program.expressions import Const, variables
from flowrun.program.model import Program
from flowrun.program.nodes import Body, Change, Group, If, Include, Node, Set, assigned_by

_INCLUDES = 2


def identity(program: Program) -> str:
    """Which flow a save belongs to, through any edit."""
    return (program.story.ifid or program.name).upper()


def own_variables(program: Program) -> list[str]:
    """The variables that are the character's. The rest are constants of the rules, which an edit may change."""
    return sorted(name for name in program.written - _constants(program) if "#" not in name)


def judges(program: Program, passage: str) -> bool:
    """Whether what the passage offers can be a verdict on what has happened."""
    return any(isinstance(node, If) for node in program.with_includes(program.skeleton(passage)))


def _constants(program: Program) -> set[str]:
    """Those that only the opening sets, outright and from other constants. A list is one only if none can change."""
    settings = [node for node in _outright(program, program.frame.opening) if isinstance(node, Set)]
    ids = {node.id for node in settings}
    varying = {name for node in program.logic if node.id not in ids for name in assigned_by(node)}
    for node in settings:
        may_change = program.every(Change) and not isinstance(node.expr, Const)
        if may_change or not node.expr or varying.intersection(variables(node.expr)):
            varying.add(node.variable)
    return {node.variable for node in settings} - varying


def _outright(program: Program, body: Body, depth: int = 0) -> Iterator[Node]:
    """The nodes that run whatever happens. A module's start values are included from the flow's own."""
    for node in body:
        yield node
        if isinstance(node, Group):
            yield from _outright(program, node.body, depth)
        elif isinstance(node, Include) and isinstance(node.target, Const) and depth < _INCLUDES:
            yield from _outright(program, program.bodies.get(str(node.target.value), ()), depth + 1)
