"""Where the flow language lets a question or a jump stand."""

from collections.abc import Iterator

from flowrun.errors import Location
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Body,
    Call,
    Capture,
    Goto,
    Group,
    If,
    Link,
    Logic,
    Question,
    Table,
    bodies_of,
    is_blank,
    logic_in,
)


def placement_mistakes(program: Program) -> Iterator[tuple[Location, str]]:
    for body in program.bodies.values():
        for jump in _followed_jumps(body, last=True):
            yield jump.at, "The text after its block would still run. Move that text into the branches, or above it."
    for link in program.every(Link):
        for node in logic_in(link.body):
            if any(map(_waits, program.with_calls((node,)) if isinstance(node, Call) else [node])):
                yield node.at, "A link cannot hold a question. Move it to the link's passage."
    for node in program.with_includes(program.frame.opening):
        if isinstance(node, Goto) or _waits(node):
            yield node.at, "This runs before play starts, so it can neither ask nor jump. Move it to the first passage."


def _waits(node: Logic) -> bool:
    return isinstance(node, Question) and node.kind not in ("draw", "write")


def _followed_jumps(body: Body, last: bool) -> Iterator[Logic]:
    """A jump does not stop its passage, as its author may think. So the block that it is in must come last."""
    final = next((node for node in reversed(body) if not is_blank((node,))), None)
    for node in body:
        ends = last and node is final
        if isinstance(node, If | Group | Capture):
            for inner in bodies_of(node):
                yield from _followed_jumps(inner, ends)
        elif isinstance(node, Table) and not ends:
            yield from _followed_jumps(node.body, False)
        elif isinstance(node, Goto) and not last:
            yield node
