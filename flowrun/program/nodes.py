"""The statements that a passage's body is made of."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from flowrun.errors import Location
from flowrun.program.expressions import Expr
from flowrun.program.prose import Layout, Text

EdgeKind = Literal["link", "goto", "include"]
Cause = Literal["mistake", "refusal", "stray", "foreign", "script"]
QuestionKind = Literal["ask", "pick", "roll", "draw", "write"]


class Print(NamedTuple):
    expr: Expr
    style: int
    at: Location


class Set(NamedTuple):
    """An assignment, or with no `expr` the removal of a value."""

    variable: str
    expr: Expr | None
    at: Location


class Arm(NamedTuple):
    test: Expr | None
    body: "Body"
    at: Location


class If(NamedTuple):
    """Takes the first arm that applies. When `exclusive`, it is a fault unless exactly one does."""

    arms: tuple[Arm, ...]
    exclusive: bool
    at: Location


class Assert(NamedTuple):
    test: Expr
    at: Location


class Question(NamedTuple):
    """Waits for a value.

    The arguments are the bounds of an `ask` or of a `draw` (a hidden roll), the words of a `pick`,
    the dice of a `roll`, or the default of a `write` (free text).
    """

    kind: QuestionKind
    variable: str
    arguments: tuple[Expr, ...]
    prompt: str
    once: bool
    at: Location


class Link(NamedTuple):
    """A choice. Taking it runs `body`, and then moves to `target` if it has one.

    With no target it does as `action` says: `stay` on offer, be used up (`once`), or go `back` one passage in time.
    `kind` is not "link" for a jump that is offered as a choice because flowrun cannot tell whether it happens.
    """

    label: Expr
    target: Expr | None
    at: Location
    body: "Body" = ()
    usual: Expr | None = None
    action: Literal["stay", "once", "back"] = "stay"
    kind: EdgeKind = "link"


class Goto(NamedTuple):
    """Moves on when the rest of the passage has run, or at once when `now`."""

    target: Expr
    at: Location
    now: bool = False


class Include(NamedTuple):
    target: Expr
    at: Location


class Group(NamedTuple):
    """A block with no condition. A `muted` one shows no text and offers no choices."""

    body: "Body"
    muted: bool
    at: Location


class Unsupported(NamedTuple):
    """Markup that flowrun does not run. `body` is the text and the links that it might show.

    With no `reason`, it only holds what depends on the mark just before it.

    `cause` is a `mistake` in any story, a `refusal` that is a mistake only in rules, a `stray` macro that some
    script might define, `foreign` logic that is valid in its own story format, or a `script`, which might do anything.
    """

    reason: str
    at: Location
    body: "Body" = ()
    cause: Cause = "foreign"
    writes: tuple[str, ...] = ()

    @property
    def notice(self) -> str:
        return f"[not run: {self.at.source}]" if self.reason else ""


Logic: TypeAlias = Print | Set | If | Assert | Question | Link | Goto | Include | Group | Unsupported
Node: TypeAlias = Text | Layout | Logic
Body: TypeAlias = tuple[Node, ...]


def every_node(body: Body) -> Iterator[Node]:
    """All nodes at any depth, in the order written."""
    for node in body:
        yield node
        if isinstance(node, If):
            for arm in node.arms:
                yield from every_node(arm.body)
        elif isinstance(node, Link | Group | Unsupported) and node.body:
            yield from every_node(node.body)


def with_bodies(node: Node, change: Callable[[Body], Body]) -> Node:
    """The node with `change` applied to each body directly inside it."""
    if isinstance(node, If):
        return node._replace(arms=tuple(arm._replace(body=change(arm.body)) for arm in node.arms))
    if isinstance(node, Link | Group | Unsupported) and node.body:
        return node._replace(body=change(node.body))
    return node


def expressions_of(node: Node) -> tuple[Expr, ...]:
    """The expressions that the node itself evaluates."""
    found: tuple[Expr | None, ...] = ()
    if isinstance(node, Print | Set):
        found = (node.expr,)
    elif isinstance(node, Link):
        found = (node.label, node.target, node.usual)
    elif isinstance(node, If):
        found = tuple(arm.test for arm in node.arms)
    elif isinstance(node, Assert):
        found = (node.test,)
    elif isinstance(node, Question):
        found = node.arguments
    elif isinstance(node, Goto | Include):
        found = (node.target,)
    return tuple([expr for expr in found if expr is not None])


def is_blank(body: Body) -> bool:
    return all(isinstance(node, Layout) or (isinstance(node, Text) and not node.text.strip()) for node in body)


def only_shows(body: Body) -> bool:
    """Whether running the body can change nothing but the text."""
    return not any(
        isinstance(node, Set | Assert | Question | Link | Goto | Include)
        or (isinstance(node, If) and node.exclusive)
        or (isinstance(node, Unsupported) and node.cause != "foreign")
        for node in every_node(body)
    )
