"""What only the whole of a Harlowe story can tell: its variables' first values, and which of them are true or false."""

from collections.abc import Iterator
from dataclasses import replace

from flowrun.compiler.formats import roles_in
from flowrun.compiler.types import Types
from flowrun.program import operators as op
from flowrun.program.dialects import harlowe
from flowrun.program.expressions import FALSE, Const, Expr, Op, Var, variables
from flowrun.program.model import Program
from flowrun.program.nodes import Body, Goto, If, Node, Set, expressions_of, numbered, with_bodies


def linked(program: Program) -> Program:
    """In Harlowe a variable is 0 until it is set."""
    read = {name for name in program.read if name[0] != "_"}
    zeroes = (Set(name, Const(0), program.story.top) for name in sorted(read - set(_set_first(program))))
    frame = program.frame._replace(opening=numbered((*zeroes, *program.frame.opening), "#opening"))
    is_plain = program.mentioned.isdisjoint((op.IS_BOOLEAN, op.IS_NOT))
    program = replace(program, frame=frame, dialect=harlowe())
    if is_plain:
        return program
    types = Types(program)
    return replace(program, bodies={name: _simplified(body, types) for name, body in program.bodies.items()})


def _set_first(program: Program) -> Iterator[str]:
    """The variables that are sure to be set before anything reads them."""
    read: set[str] = set()
    for node in (node for name in roles_in(program.story, program.format).first for node in program.skeleton(name)):
        logic = list(program.with_includes((node,)))
        if any(isinstance(each, Goto) for each in logic):
            return
        read.update(name for each in logic for name in variables(*expressions_of(each)))
        if isinstance(node, Set) and node.variable not in read:
            yield node.variable


def _simplified(body: Body, types: Types) -> Body:
    """A shortened comparison asks in play whether a value is true or false. Mostly the story has settled that."""

    def plain(expr: Expr) -> Expr:
        match expr:
            case Op(op.WHETHER, (Op(op.IS_BOOLEAN, (value,)), _, compared)) if object not in (kinds := types.of(value)):
                return plain(compared) if bool not in kinds else value if kinds == {bool} else expr
            case Op(op.IS_NOT, (Var() as value, other)) if other == FALSE and types.of(value) == {bool}:
                return value
            case Op(operator, operands):
                return Op(operator, tuple(map(plain, operands)))
        return expr

    def new(node: Node) -> Node:
        if isinstance(node, If):
            node = node._replace(arms=tuple(arm._replace(test=arm.test and plain(arm.test)) for arm in node.arms))
        return with_bodies(node, lambda inner: _simplified(inner, types))

    return tuple(map(new, body))
