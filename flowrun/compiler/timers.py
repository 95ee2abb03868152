"""What a story shows after a wait."""

from flowrun.errors import Location
from flowrun.program.expressions import Const
from flowrun.program.nodes import (
    Body,
    Call,
    Change,
    Goto,
    Group,
    Include,
    Link,
    Node,
    Revise,
    Set,
    Unsupported,
    logic_at_once,
)

NOT_RUN = "flowrun does not run timers."


def timed(body: Body, at: Location) -> Node:
    """Text is shown without the wait. Anything more races with the player's choices."""
    if acts(body):
        return Unsupported(NOT_RUN, at, body)
    if any(isinstance(node, Revise) for node in logic_at_once(body)):
        return Link(Const(""), None, at, body, action="soon")
    return Group(body, None, at)


def acts(body: Body) -> bool:
    """Whether running it may do more than show text and links."""
    return any(isinstance(node, Goto | Set | Change | Include | Call) for node in logic_at_once(body))
