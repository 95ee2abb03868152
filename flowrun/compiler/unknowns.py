"""Whatever depends on code that flowrun cannot run is unknown too. This pass marks it, so that nothing is guessed."""

from collections.abc import Iterable
from typing import assert_never

from flowrun.compiler.taint import UNKNOWN, Taint, deciders, sources
from flowrun.program.exits import exits_of
from flowrun.program.expressions import OPAQUE, Const, Expr, possible_values, spelled
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Assert,
    Body,
    Call,
    Capture,
    Change,
    Each,
    Goto,
    Group,
    If,
    Include,
    Link,
    Logic,
    Loop,
    Node,
    Print,
    Question,
    Region,
    Revise,
    Set,
    Skip,
    Table,
    Unsupported,
    Widget,
    assigned_by,
    bodies_of,
    only_shows,
    with_bodies,
)
from flowrun.program.prose import CHOICE, Layout, Text
from flowrun.program.values import shown


class Unknowns:
    """Rewrites bodies so that no expression reads a variable whose value flowrun cannot know.

    Those include the `scripted` ones and, where `outsiders` may be at work, any that the story is not seen to set.
    """

    def __init__(self, program: Program, scripted: Iterable[str], *, outsiders: bool) -> None:
        self.program = program
        read = {name for name in program.mentioned if isinstance(name, str) and name[0] != "#"}
        self.sources = {*scripted, *(read - program.written if outsiders else ())}
        self.doubtful = Taint(program, self.sources, by_branches=True).doubtful

    def marked_in(self, body: Body, certain: bool = True) -> Body:
        """A body that is not `certain` may or may not run."""
        return tuple(new for node in body for new in self.replacement(node, certain))

    def replacement(self, node: Node, certain: bool) -> Body:
        if isinstance(node, Text | Layout):
            return (node,)
        doubts = deciders(node) & self.doubtful
        match node:
            case Set() | Question() | Change():
                return (node,) if certain and not doubts and self.doubtful.isdisjoint(assigned_by(node)) else ()
            case Skip():
                return (node,) if certain else ()
            case Link():
                return self.link(node._replace(body=self.marked_in(node.body)))
            case Goto() | Include():
                return self.offered(node) if doubts or not certain else (node,)
            case Call():
                return self.marked(node, doubts, self.ways_of(node)) if doubts or not certain else (node,)
            case Print():
                return (node,) if not doubts else () if node.style & CHOICE else self.marked(node, doubts, ())
            case Assert():
                return self.marked(node, doubts, ()) if doubts or not certain else (node,)
            case If() | Loop() | Each() if doubts or not (certain or isinstance(node, If)):
                paragraphs = ((*self.marked_in(body, False), Layout("paragraph")) for body in bodies_of(node) if body)
                return self.marked(node, doubts, tuple(piece for body in paragraphs for piece in body)[:-1])
            case Table():
                body = self.marked_in(node.body, certain)
                return (node._replace(body=body),) if body and isinstance(body[0], If) else body
            case Unsupported() | Widget():
                return (with_bodies(node, lambda body: self.marked_in(body, isinstance(node, Widget))),)
            case Revise() if not certain:
                return (Group(self.marked_in(node.body, certain), False, node.at),)
            case If() | Loop() | Each() | Group() | Capture() | Region() | Revise():
                return (with_bodies(node, lambda body: self.marked_in(body, certain)),)
        assert_never(node)

    def doubts(self, expr: Expr) -> set[str]:
        return sources(expr) & self.doubtful

    def marked(self, node: Logic, doubts: set[str], body: Body) -> Body:
        """Code that did not parse already carries a mark of its own."""
        named = sorted(name for name in doubts if "#" not in name)
        if UNKNOWN in doubts or not doubts:
            return (Unsupported("", node.at, body),) if body else ()
        what = spelled(named[0]) if named else "a value"
        return (Unsupported(f"It reads {what}, which is set by something that flowrun does not run.", node.at, body),)

    def ways_of(self, call: Call) -> Body:
        """A link to each passage that the widget can be seen to lead to."""
        ways = exits_of(tuple(self.program.with_includes((call,))))
        labels = {way.target: way.label or way.target or "" for way in ways if way.kind != "include"}
        return tuple(Link(Const(label), Const(to) if to else OPAQUE, call.at) for to, label in labels.items())

    def link(self, link: Link) -> Body:
        if self.doubts(link.label):
            link = link._replace(label=link.target if isinstance(link.target, Const) else Const("Continue"))
        if link.usual and self.doubts(link.usual):
            link = link._replace(usual=None)
        if not (link.target and (doubts := self.doubts(link.target))):
            return (link,)
        targets = (OPAQUE if value is None else Const(value) for value in possible_values(link.target))
        return self.marked(link, doubts, tuple(link._replace(target=target) for target in targets))

    def offered(self, node: Goto | Include) -> Body:
        """A move that may or may not happen is left to the player."""
        name = shown(node.target.value) if isinstance(node.target, Const) else None
        label = Const(name or "Continue")
        if isinstance(node, Goto) or self.doubts(node.target):
            return self.link(Link(label, node.target, node.at, kind="goto" if isinstance(node, Goto) else "include"))
        if name in self.program.story.passages and only_shows(self.program.body(name)):
            return (node,)
        return (Link(label, None, node.at, (node,), action="once"),)
