"""The part of a passage that bears on some variables, with no text and no ways out."""

from typing import NamedTuple

from flowrun.program.expressions import possible_values, variables
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Body,
    Change,
    Goto,
    Group,
    If,
    Link,
    Node,
    Question,
    Set,
    Table,
    assigned_by,
    expressions_of,
    logic_in,
)
from flowrun.program.prose import Layout, Text


class Slice(NamedTuple):
    """`reads` are all the variables that it reads or sets."""

    body: Body
    reads: set[str]


class _Unclear(Exception):
    """The rules alone do not tell: it is up to a choice, or to logic that cannot be taken out of its place."""


def sliced(program: Program, passage: str, names: set[str], onward: tuple[str, Body] | None = None) -> Slice | None:
    """With `onward`, the way to that passage is kept too, as the body that is given for it."""
    try:
        while True:
            kept = _kept(program, program.body(passage), names, onward)
            read = names.union(*(variables(*expressions_of(node)) for node in logic_in(kept)))
            if read == names:
                return Slice(kept, names) if kept else None
            names = read
    except _Unclear:
        return None


def _kept(program: Program, body: Body, names: set[str], onward: tuple[str, Body] | None) -> Body:
    kept: list[Node] = []
    is_choice = sum(isinstance(node, Link) for node in body) > 1
    for node in body:
        if isinstance(node, Text | Layout):
            continue
        if isinstance(node, Set | Question):
            kept += [node] * (node.variable in names)
        elif isinstance(node, Group | Table):
            kept += _kept(program, node.body, names, onward)
        elif isinstance(node, If):
            arms = tuple(arm._replace(body=_kept(program, arm.body, names, onward)) for arm in node.arms)
            kept += [node._replace(arms=arms, kind="implied")] * any(arm.body for arm in arms)
        elif isinstance(node, Link | Goto):
            taken = _kept(program, node.body, names, onward) if isinstance(node, Link) else ()
            targets = possible_values(node.target) if node.target else []
            taken += onward[1] if onward and onward[0] in targets else ()
            if taken and (is_choice or len(targets) > 1):
                raise _Unclear
            kept += taken
        elif any(_sets(each, names) for each in program.with_includes((node,))):
            raise _Unclear
    return tuple(kept)


def _sets(node: Node, names: set[str]) -> bool:
    if isinstance(node, Change):
        return not names.isdisjoint([*assigned_by(node), *variables(node.expr.operands[0])])
    return not isinstance(node, Text | Layout) and not names.isdisjoint(assigned_by(node))
