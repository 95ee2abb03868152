"""Whatever depends on code that flowrun cannot run is in doubt too. This pass marks it, so that nothing is guessed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from flowrun.program.expressions import OPAQUE, Const, Expr, parts, possible_values, shown, spelled, variables
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Assert,
    Body,
    Goto,
    Group,
    If,
    Include,
    Link,
    Node,
    Print,
    Question,
    Set,
    Unsupported,
    expressions_of,
    only_shows,
    with_bodies,
)
from flowrun.program.prose import CHOICE, Layout

_UNKNOWN = "#unknown"


def mark_doubt(program: Program, scripted: Iterable[str], held_links: Mapping[str, Body], *, outsiders: bool) -> None:
    """Rewrite the program so that no expression reads a variable whose value flowrun cannot know.

    Those include the `scripted` ones and, where `outsiders` may be at work, any that the story is not seen to set.
    `held_links` are those in markup that a variable may hold: they are offered where it is printed.
    """
    if outsiders:
        written = {node.variable for node in program.nodes() if isinstance(node, Set | Question)}
        read = {name for node in program.nodes() for name in variables(*expressions_of(node)) if name[0] != "#"}
        scripted = {*scripted, *(read - written)}
    doubt = _Doubt(program, scripted, held_links)
    program.opening = doubt.rewritten(program.opening)
    program.bodies = {name: doubt.rewritten(body) for name, body in program.bodies.items()}


class _Doubt:
    def __init__(self, program: Program, scripted: Iterable[str], held_links: Mapping[str, Body]) -> None:
        self.program, self.held_links = program, held_links
        self.feeds: defaultdict[str, set[str]] = defaultdict(set, {_UNKNOWN: set(scripted)})
        for body in program.bodies.values():
            self.trace(body, frozenset())
        self.doubtful = {_UNKNOWN}
        pending = [_UNKNOWN]
        for name in pending:
            pending += (fresh := self.feeds[name] - self.doubtful)
            self.doubtful |= fresh

    def trace(self, body: Body, conditions: frozenset[str]) -> None:
        for node in body:
            if isinstance(node, Set | Question):
                for source in conditions | _sources(*expressions_of(node)):
                    self.feeds[source].add(node.variable)
            elif isinstance(node, If):
                inner = conditions | _sources(*expressions_of(node))
                for arm in node.arms:
                    self.trace(arm.body, inner)
            elif isinstance(node, Unsupported):
                self.feeds[_UNKNOWN].update(node.writes)
                self.trace(node.body, frozenset([_UNKNOWN]))
            elif isinstance(node, Link):
                self.trace(node.body, frozenset())  # Whether it runs is the player's choice, which is certain.
            elif isinstance(node, Group):
                self.trace(node.body, conditions)

    def doubts(self, *exprs: Expr) -> set[str]:
        return _sources(*exprs) & self.doubtful

    def rewritten(self, body: Body, certain: bool = True) -> Body:
        return tuple(new for node in body for new in self.replacement(node, certain))

    def replacement(self, node: Node, certain: bool) -> Body:
        if isinstance(node, Set | Question) and node.variable in self.doubtful:
            return ()
        if isinstance(node, Unsupported):
            return (node._replace(body=self.rewritten(node.body, certain=False)),)
        if isinstance(node, Link):
            return self.link(node._replace(body=self.rewritten(node.body)))
        doubts = self.doubts(*expressions_of(node))
        if isinstance(node, Goto | Include) and (doubts or not certain):
            return self.offered(node)
        if isinstance(node, If) and doubts:
            arms = (piece for arm in node.arms for piece in (*self.rewritten(arm.body, False), Layout("paragraph")))
            return self.marked(node, doubts, tuple(arms)[:-1])
        if isinstance(node, Print) and doubts:
            links = tuple(link for name in sorted(doubts) for link in self.held_links.get(name, ()))
            return () if node.style & CHOICE else self.marked(node, doubts, links)
        if isinstance(node, Assert) and (doubts or not certain):
            return self.marked(node, doubts, ())
        return (with_bodies(node, lambda body: self.rewritten(body, certain)),)

    def marked(self, node: If | Print | Assert | Link, doubts: set[str], body: Body) -> Body:
        """Code that did not parse already carries a mark of its own."""
        if _UNKNOWN in doubts or not doubts:
            return (Unsupported("", node.at, body),) if body else ()
        reason = f"It reads {spelled(min(doubts))}, which is set by something that flowrun does not run."
        return (Unsupported(reason, node.at, body),)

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


def _sources(*exprs: Expr) -> set[str]:
    unknown = any(part is OPAQUE for expr in exprs for part in parts(expr))
    return {*variables(*exprs), _UNKNOWN} if unknown else set(variables(*exprs))
