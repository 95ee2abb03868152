"""What a story shows after a wait."""

from flowrun.errors import Location
from flowrun.patterns import pattern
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
    is_blank,
    logic_at_once,
)

NOT_RUN = "flowrun does not run timers."
TIMER = pattern(r"<<(?:timed|next|repeat)\b|\((?i:live|after|event):")


def timed(body: Body, at: Location) -> Node:
    """Text is shown without the wait. Anything more races with the player's choices, which `waiting` alone settles."""
    if acts(body):
        return Unsupported(NOT_RUN, at, body)
    if any(isinstance(node, Revise) for node in logic_at_once(body)):
        return Link(Const(""), None, at, body, action="soon")
    return Group(body, None, at)


def waiting(body: Body, at: Location) -> Link | None:
    """A timer that only jumps leaves the player one more thing to do: to take no link."""
    match [node for node in body if not is_blank((node,))]:
        case [Goto(target=Const() as target)]:
            return Link(Const("Wait"), target, at, kind="goto")
    return None


def acts(body: Body) -> bool:
    """Whether running it may do more than show text and links."""
    return any(isinstance(node, Goto | Set | Change | Include | Call) for node in logic_at_once(body))
