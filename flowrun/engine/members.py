"""Inputs that are members of a record, as in --set pc.str=3."""

from collections.abc import Iterable
from dataclasses import replace

from flowrun.errors import FlowError, suggestion
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, applied, is_op
from flowrun.program.model import Program
from flowrun.program.nodes import Body, Change, Node, Set, numbered, with_bodies
from flowrun.program.values import shown
from flowrun.text import listed


def with_member_inputs(program: Program, names: Iterable[str]) -> Program:
    """Where the opening gives such a member its value, it takes that from a variable of the member's whole name."""
    wanted = {name.strip().removeprefix("$") for name in names if "." in name}
    if not (wanted and (wanted := wanted - program.written)):
        return program
    opening, members = {node.id for node in program.with_includes(program.frame.opening)}, dict[str, Expr]()

    def reading(name: str, expr: Expr) -> Expr:
        if isinstance(expr, Op) and expr.operator is op.RECORD:
            pairs = zip(expr.operands[::2], expr.operands[1::2], strict=True)
            read = ((key, reading(_path(applied(op.MEMBER, Var(name), key)), value)) for key, value in pairs)
            return applied(op.RECORD, *(operand for pair in read for operand in pair))
        if "." in name and "?" not in name and not is_op(expr, op.LIST):
            members[name] = expr
        return Var(name) if name in wanted else expr

    def given(node: Node) -> Node:
        match node:
            case Set(name, Op(op.RECORD) as record) if node.id in opening:
                return node._replace(expr=reading(name, record))
            case Change(None, Op(op.PUT, (owner, key, value))) if node.id in opening:
                path = _path(applied(op.MEMBER, owner, key))
                return node._replace(expr=applied(op.PUT, owner, key, reading(path, value)))
        return with_bodies(node, changed)

    def changed(body: Body) -> Body:
        return tuple(map(given, body))

    bodies = {name: changed(body) for name, body in program.bodies.items()}
    for name in sorted(wanted - members.keys()):
        if any(known.partition(".")[0] == name.partition(".")[0] for known in members):
            offer = suggestion(name, members) or f" It takes {listed(members, most=30)}."
            raise FlowError(f'This flow has no input "{name}".{offer}')
    inputs = tuple(Set(name, value, program.story.top) for name, value in members.items() if name in wanted)
    frame = program.frame._replace(opening=numbered(inputs, "#members") + program.frame.opening)
    return replace(program, frame=frame, bodies=bodies)


def _path(expr: Expr) -> str:
    """A member as --set names it, with ? for whatever is computed."""
    match expr:
        case Op(op.MEMBER, (owner, Const(key))):
            return f"{_path(owner)}.{shown(key)}"
    return expr.name if isinstance(expr, Var) else "?"
