"""The statements that a passage's body is made of.

Each ends in an `id`, given in linking: its passage's name and a count, so that no edit elsewhere moves it.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from typing import Final, Literal, NamedTuple, TypeAlias, assert_never

from flowrun.errors import Location
from flowrun.program.expressions import ARGUMENTS, Expr, Op, Var
from flowrun.program.prose import Layout, Text

EdgeKind = Literal["link", "goto", "include"]
Cause = Literal["mistake", "refusal", "stray", "foreign", "script"]
Action = Literal["stay", "once", "soon", "back", "restart"]
Revision = Literal["append", "prepend", "replace", "remove"]
QuestionKind = Literal["ask", "pick", "yesno", "roll", "draw", "write"]


class Print(NamedTuple):
    """Shows a value. A variable that stands bare in the text shows as it is `written` while it has none.

    Markup in the value is run, by nodes that the compiler puts around this one, unless it is to be shown `verbatim`.
    """

    expr: Expr
    style: int
    at: Location
    written: str = ""
    verbatim: bool = False
    id: str = ""


class Set(NamedTuple):
    """An assignment, or with no `expr` the removal of a value."""

    variable: str
    expr: Expr | None
    at: Location
    id: str = ""


class Change(NamedTuple):
    """Changes a list or a record, the first operand of `expr`, for every variable that shares it.

    What the change gives, such as the card that it drew, goes into `variable` if there is one.
    """

    variable: str | None
    expr: Op
    at: Location
    id: str = ""


class Arm(NamedTuple):
    """One branch. With no `test` it applies when no other does. A `label` says the test in the author's words."""

    test: Expr | None
    body: "Body"
    at: Location
    label: str = ""
    id: str = ""


class If(NamedTuple):
    """Takes the `first` arm that applies. Of a `oneof`, or a table's rows or columns, exactly one must.

    An `implied` one takes the first too. No author wrote its arms, so it is no fault if play never takes one.
    """

    arms: tuple[Arm, ...]
    kind: Literal["first", "implied", "oneof", "row", "column"]
    at: Location
    id: str = ""

    @property
    def exclusive(self) -> bool:
        return self.kind not in ("first", "implied")


class Assert(NamedTuple):
    test: Expr
    at: Location
    id: str = ""


class Question(NamedTuple):
    """Waits for a value.

    The arguments are the bounds of an `ask` or of a `draw` (a hidden roll), the words of a `pick`, the dice of a
    `roll`, or the default of a `write` (free text). A draw whose `guard` fails is in a part of its expression that is
    not worked out: it gives 0, and its bounds are never read.
    """

    kind: QuestionKind
    variable: str
    arguments: tuple[Expr, ...]
    prompt: str
    once: bool
    at: Location
    faces: bool = False
    guard: Expr | None = None
    id: str = ""


class Link(NamedTuple):
    """A choice. Taking it runs `body`, and then moves to `target` if it has one.

    With no target it does as `action` says: `stay` on offer, be used up (`once`), be taken unasked as `soon` as the
    passage is shown, or `restart` the story. One that goes `back` in time does so by one passage, or to its target.
    The body `shows` beside the link's words or instead of them. A link `over` a region has that for its words.
    One that only `amends` an answer is listed after the others.
    `kind` is not "link" for a jump that is offered as a choice because it is timed, or may not happen.
    """

    label: Expr
    target: Expr | None
    at: Location
    body: "Body" = ()
    usual: Expr | None = None
    action: Action = "stay"
    kind: EdgeKind = "link"
    shows: Literal["after", "before", "instead"] = "after"
    over: str = ""
    amends: bool = False
    id: str = ""


class Goto(NamedTuple):
    """Moves on when the rest of the passage has run, or at once when `now`."""

    target: Expr
    at: Location
    now: bool = False
    id: str = ""


class Include(NamedTuple):
    target: Expr
    at: Location
    id: str = ""


class Group(NamedTuple):
    """A block with no condition. If `muted` it shows no text and offers no choices; None leaves that as it was.

    Play ignores the rest. `paper` is printed in place of the body. The text and links of one for the `screen` are not.
    """

    body: "Body"
    muted: bool | None
    at: Location
    paper: "Body | None" = None
    screen: bool = False
    id: str = ""


class Region(NamedTuple):
    """A part of the passage that can be changed later, under any of its `names`."""

    names: tuple[str, ...]
    body: "Body"
    at: Location
    id: str = ""


class Revise(NamedTuple):
    """Shows `body` in each region of that name: after what is there, before it, instead of it, or instead of the
    region itself. Text shows even from where it is muted, and links that are replaced are no longer on offer.

    With no such region the body does not run, and if one is `needed` that is a fault. So it is if the body is to run
    for `each` region, and there are several.
    """

    how: Revision
    region: str
    body: "Body"
    at: Location
    needed: bool = False
    each: bool = False
    id: str = ""


class Table(NamedTuple):
    """A table that is looked up. Its `body` is one If over its rows.

    With one key, a row holds a Group for each further cell. With two, it holds an If over the columns, whose arms each
    hold one such Group. Before its Group, a cell's value is put into one of the `stores`.
    """

    keys: tuple[Expr, ...]
    stores: tuple[Var | Op, ...]
    headings: tuple[str, ...]
    body: "Body"
    at: Location
    id: str = ""


class Loop(NamedTuple):
    """Runs `body` and then `step` for as long as `test` holds. `before` runs ahead of each test."""

    before: "Body"
    test: Expr
    body: "Body"
    step: "Body"
    at: Location
    id: str = ""


class Each(NamedTuple):
    """Runs `body` for each item of a list, a record or a text, or for each whole number below a given one."""

    key: str | None
    item: str | None
    collection: Expr
    body: "Body"
    at: Location
    id: str = ""


class Skip(NamedTuple):
    """Ends a round of the loop that it is in, and with `leaves` the loop too."""

    leaves: bool
    at: Location
    id: str = ""


class Widget(NamedTuple):
    """A definition. Its body runs only where it is called."""

    name: str
    body: "Body"
    at: Location
    id: str = ""


class Call(NamedTuple):
    widget: str
    arguments: tuple[Expr, ...]
    at: Location
    id: str = ""


class Capture(NamedTuple):
    """Links in `body` keep the values that the variables have when they are offered. Afterwards those are restored."""

    variables: tuple[str, ...]
    body: "Body"
    at: Location
    id: str = ""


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
    id: str = ""

    @property
    def notice(self) -> str:
        return not_run(self.at) if self.reason else ""


def not_run(at: Location) -> str:
    return f"[not run: {at.source}]"


Leaf: TypeAlias = Print | Set | Change | Assert | Question | Goto | Include | Skip | Call
Wrapper: TypeAlias = Link | Group | Region | Revise | Table | Each | Widget | Capture | Unsupported
Logic: TypeAlias = Leaf | Wrapper | If | Loop
Node: TypeAlias = Text | Layout | Logic
Body: TypeAlias = tuple[Node, ...]
# The walks that meet every node test it against tuples of types, commonest first. Text | Layout would build that
# union each time, and a class pattern takes twice as long.
PROSE: Final = (Text, Layout)


def bodies_of(node: Logic) -> tuple[Body, ...]:
    """The bodies directly inside the node, in the order written."""
    if isinstance(node, Link):
        return (node.body,)
    if isinstance(node, If):
        return tuple([arm.body for arm in node.arms])
    if isinstance(node, Leaf):
        return ()
    if isinstance(node, Wrapper):
        return (node.body,)
    if isinstance(node, Loop):
        return node.before, node.body, node.step
    assert_never(node)


def with_bodies(node: Node, change: Callable[[Body], Body]) -> Node:
    """The node with `change` applied to each body directly inside it."""
    if isinstance(node, (PROSE, Leaf)):
        return node
    if isinstance(node, Wrapper):
        return node._replace(body=change(node.body)) if node.body else node
    if isinstance(node, If):
        return node._replace(arms=tuple([arm._replace(body=change(arm.body)) for arm in node.arms]))
    if isinstance(node, Loop):
        return node._replace(before=change(node.before), body=change(node.body), step=change(node.step))
    assert_never(node)


def logic_in(body: Body) -> Iterator[Logic]:
    """All nodes but text, at any depth, in the order written."""
    for node in body:
        if not isinstance(node, PROSE):
            yield node
            for inner in bodies_of(node):
                if inner:
                    yield from logic_in(inner)


def logic_at_once(body: Body) -> Iterator[Logic]:
    """What runs with the body, and not only when one of its links is taken."""
    for node in body:
        if not isinstance(node, (PROSE, Link)):
            yield node
            for inner in bodies_of(node):
                yield from logic_at_once(inner)


def expressions_of(node: Logic) -> tuple[Expr, ...]:
    """The expressions that the node itself evaluates."""
    if isinstance(node, Link):
        return tuple(filter(None, (node.label, node.target, node.usual)))
    if isinstance(node, (Set, Print, Change)):
        return (node.expr,) if node.expr else ()
    if isinstance(node, If):
        return tuple([arm.test for arm in node.arms if arm.test])
    if isinstance(node, Question):
        return (*node.arguments, node.guard) if node.guard else node.arguments
    if isinstance(node, (Goto, Include)):
        return (node.target,)
    if isinstance(node, (Assert, Loop)):
        return (node.test,)
    if isinstance(node, Each):
        return (node.collection,)
    if isinstance(node, Call):
        return node.arguments
    if isinstance(node, (Group, Region, Revise, Table, Skip, Widget, Capture, Unsupported)):
        return ()
    assert_never(node)


def assigned_by(node: Logic) -> tuple[str, ...]:
    """The variables that the node itself gives a value."""
    if isinstance(node, (Link, Print, If)):
        return ()
    if isinstance(node, (Set, Question, Change)):
        return (node.variable,) if node.variable else ()
    if isinstance(node, Each):
        return tuple(filter(None, (node.key, node.item)))
    if isinstance(node, (Call, Widget)):
        return (ARGUMENTS,)
    if isinstance(node, (Goto, Include, Assert, Group, Table, Loop, Skip, Capture, Region, Revise, Unsupported)):
        return ()
    assert_never(node)


def distinct(logic: Iterable[Logic]) -> list[Logic]:
    """One of each set of nodes that work out the same, in the same way, for the same variables."""
    alike: dict[object, Logic] = {}
    for node in logic:
        way = (node.kind, node.faces) if isinstance(node, Question) else type(node)
        alike.setdefault((way, assigned_by(node), expressions_of(node)), node)
    return list(alike.values())


def numbered(body: Body, owner: str) -> Body:
    """The body with an id on each node and arm."""
    return _numbered(map(f"{owner}#".__add__, map(str, count())), body)


def _numbered(ids: Iterator[str], body: Body) -> Body:
    nodes: list[Node] = []
    for node in body:
        if isinstance(node, PROSE):
            nodes.append(node)
            continue
        own = next(ids)
        if isinstance(node, If):
            arms = [arm._replace(id=next(ids), body=_numbered(ids, arm.body)) for arm in node.arms]
            node = If(tuple(arms), *node[1:])
        elif any(bodies_of(node)):
            node = with_bodies(node, partial(_numbered, ids))
        nodes.append(tuple.__new__(type(node), (*node[:-1], own)))  # Three times as quick as _replace.
    return tuple(nodes)


def is_blank(body: Body) -> bool:
    return all(isinstance(node, Layout) or (isinstance(node, Text) and not node.text.strip()) for node in body)


def only_shows(body: Body) -> bool:
    """Whether running the body can change nothing but the text."""
    return all(
        isinstance(node, Print | Group)
        or (isinstance(node, If) and not node.exclusive)
        or (isinstance(node, Unsupported) and node.cause == "foreign")
        for node in logic_in(body)
    )
