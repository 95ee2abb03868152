"""The macros that change a passage after it is shown."""

from typing import Literal

from flowrun.compiler.sugarcube.arguments import Arguments, Macro, destination
from flowrun.compiler.sugarcube.loops import DETACHED
from flowrun.compiler.timers import timed
from flowrun.patterns import pattern
from flowrun.program.expressions import Const
from flowrun.program.nodes import (
    Body,
    Call,
    Group,
    Include,
    Link,
    Logic,
    Node,
    Print,
    Region,
    Revise,
    Revision,
    Unsupported,
    only_shows,
    with_bodies,
)
from flowrun.program.prose import Layout, Text
from flowrun.program.values import shown

_SHOWS: dict[str, Literal["after", "before", "instead"]] = {
    "linkappend": "after",
    "linkprepend": "before",
    "linkreplace": "instead",
}
_REVISIONS: dict[str, Revision] = {"append": "append", "prepend": "prepend", "replace": "replace", "remove": "remove"}
_SIDEBAR = pattern(r"Story(?:Author|Banner|Caption|DisplayTitle|Interface|Menu|Subtitle|Share)")
_BUILT_IN = pattern(r"[#.](?:passages?|story|menu|ui|link|macro)\b")


class Revisions(Arguments):
    def macro_linkreplace(self, macro: Macro) -> None:
        label = self.label(destination(self.arguments(macro, "a label")[0]), macro.at)
        link = Link(label, None, macro.at, action="once", shows=_SHOWS[macro.name])
        self.open(macro.name, macro.at, lambda body: self.offer(link._replace(body=body)))

    macro_linkappend = macro_linkprepend = macro_linkreplace

    def macro_replace(self, macro: Macro) -> None:
        selector = destination(self.arguments(macro, "a selector")[0])
        name = shown(selector.value) if isinstance(selector, Const) else ""
        if macro.name == "remove":
            self.out += self.revision(macro, name, ())
        else:
            self.open(macro.name, macro.at, lambda body: self.out.extend(self.revision(macro, name, body)))

    macro_append = macro_prepend = macro_remove = macro_replace

    def revision(self, macro: Macro, name: str, body: Body) -> Body:
        """The status line is always up to date, so text that is sent to the sidebar is not needed."""
        vocabulary = self.vocabulary
        holders = vocabulary.elements.get(name, set())
        in_sidebar = any(map(_SIDEBAR.fullmatch, holders)) or name.startswith(("#story-", "#ui-", "#menu"))
        if in_sidebar and self.only_words(body):
            return ()
        made_in_play = vocabulary.script or vocabulary.finds(r"@id\b|@class\b|<<(?:add|toggle)class")
        # A macro of the story's script may hold this back, as a link does.
        unknown = (made_in_play and not holders) or (vocabulary.script and self.runs_too_soon())
        if in_sidebar or name not in vocabulary.sought or _BUILT_IN.match(name) or unknown:
            return (Unsupported("flowrun cannot tell what it changes.", macro.at, (Group(body, False, macro.at),)),)
        if self.runs_too_soon():
            self.errors[macro.at] = "The passage is not on the page yet. Put this in <<done>>, or in a link."
            return ()
        return (Revise(_REVISIONS[macro.name], name, body, macro.at, needed=not vocabulary.script),)

    def only_words(self, body: Body) -> bool:
        """An included passage counts as words if it is one of the sidebar's."""
        return all(
            (
                isinstance(node, Include)
                and isinstance(node.target, Const)
                and _SIDEBAR.fullmatch(shown(node.target.value))
            )
            or only_shows((node,))
            for node in body
        )

    def runs_too_soon(self) -> bool:
        name = self.passage.name
        later = self.quoted or name == "PassageDone" or self.vocabulary.may_be_included(name)
        return not (later or any(DETACHED.fullmatch(block.name) for block in self.blocks))

    def macro_done(self, macro: Macro) -> None:
        self.block(macro, lambda body: Link(Const(""), None, macro.at, silenced(body), action="soon"))

    def macro_timed(self, macro: Macro) -> None:
        self.block(macro, lambda body: self.sole_timer(body, macro.at) or timed(body, macro.at))


def silenced(body: Body) -> Body:
    """A link's body prints nothing, apart from what it puts elsewhere on the page."""
    heard = (node for node in body if not isinstance(node, Text | Layout | Print))
    return tuple(_silent(node) for node in heard if not isinstance(node, Link) or node.action == "soon")


def _silent(node: Logic) -> Node:
    if isinstance(node, Include | Call | Region | Link) or (isinstance(node, Group) and node.muted is None):
        return Group((node,), True, node.at)
    return node if isinstance(node, Group | Revise | Unsupported) else with_bodies(node, silenced)
