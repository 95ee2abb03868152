"""The macros that change a passage after it is shown: links, (replace:), (click:), (show:) and their kin."""

import re
from collections.abc import Iterator
from typing import Literal

from flowrun.compiler.fields import region_at
from flowrun.compiler.harlowe.arguments import Arguments, Macro
from flowrun.compiler.harlowe.hooks import Changer
from flowrun.compiler.timers import NOT_RUN, acts, timed
from flowrun.compiler.vocabulary import plain_name
from flowrun.program import operators as op
from flowrun.program.expressions import TRUE, Const, applied
from flowrun.program.nodes import (
    Arm,
    Body,
    Call,
    Group,
    If,
    Link,
    Node,
    Region,
    Revise,
    Revision,
    Unsupported,
    Widget,
    is_blank,
    logic_at_once,
    logic_in,
    with_bodies,
)
from flowrun.program.prose import CHOICE, Text

_REVISIONS: dict[str, Revision] = {"replace": "replace", "append": "append", "prepend": "prepend"}
_WHOLE_PAGE, _BUILT_IN = ("?page", "?passage"), ("?page", "?passage", "?sidebar", "?link")


class Revisions(Arguments):
    """A hook is the region ?name, and words that a macro looks for are the region "words."""

    seeks = False

    def read(self) -> None:
        super().read()
        if not (self.seeks or self.handled):
            return
        body = tuple(self.out)
        sought = {name for node in logic_in(body) if (name := _sought_by(node)).startswith('"')}
        if sought:
            words = sorted((re.escape(name[1:]) for name in sought), key=len, reverse=True)
            body = self.with_regions(body, re.compile(f"({'|'.join(words)})"))
        regions = {name for node in logic_in(body) if isinstance(node, Region) for name in node.names}
        widgets = {node.name for node in logic_in(body) if isinstance(node, Widget)}
        self.out = list(self.resolved(body, regions, widgets))

    def with_regions(self, body: Body, words: re.Pattern[str]) -> Body:
        def split(text: Text) -> Iterator[Node]:
            for index, part in enumerate(words.split(text.text)):
                piece = text._replace(text=part)
                yield Region((f'"{part}',), (piece,), self.passage.at) if index % 2 else piece

        def changed(node: Node) -> Iterator[Node]:
            if isinstance(node, Text) and not node.style & CHOICE:
                return split(node)
            return iter([with_bodies(node, lambda inner: self.with_regions(inner, words))])

        return tuple(new for node in body for new in changed(node))

    def resolved(self, body: Body, regions: set[str], widgets: set[str]) -> Body:
        """Now that the whole passage is read, it is known what each macro will find in it."""

        def new(node: Node) -> Node:
            node, name = with_bodies(node, lambda inner: self.resolved(inner, regions, widgets)), _sought_by(node)
            if isinstance(node, Call) and node.widget not in widgets:
                return Unsupported("The hook that it names is not in this passage.", node.at)
            if isinstance(node, Link | Revise) and name.startswith('"') and name not in regions:
                inside = node._replace(over="") if isinstance(node, Link) else Group(node.body, False, node.at)
                return Unsupported("Its words are not in the passage as written.", node.at, (inside,))
            words = self.hook_words.get(name)
            return node._replace(label=Const(" ".join(words.split()))) if isinstance(node, Link) and words else node

        return tuple(map(new, body))

    def region_named(self, call: Macro, index: int = 0) -> str | None:
        source, self.seeks = "".join(call.arguments[index : index + 1]), True
        if re.fullmatch(r"\?[\w-]+", source):
            return f"?{plain_name(source[1:])}"
        return f'"{words}' if (words := call.words(index)) else None

    def revision(self, how: str, name: str, body: Body, call: Macro) -> Node:
        """Words that are replaced are gone, and cannot be found again."""
        if name in _BUILT_IN:
            return (
                Group((), None, call.at)
                if is_blank(body) and name == "?sidebar"
                else Unsupported("It changes the whole page.", call.at, body)
            )
        kind = "remove" if how == "replace" and name[0] == '"' else _REVISIONS[how]
        return Revise(kind, name, body, call.at, each=acts(body))

    def macro_replace(self, call: Macro) -> None:
        name = self.region_named(call)
        if not name or len(call.arguments) > 1:
            return self.foreign(call)
        return self.attach(Changer(lambda body: self.out.append(self.revision(call.name, name, body, call)), call.at))

    macro_append = macro_prepend = macro_replace

    def macro_link(self, call: Macro) -> None:
        shows: Literal["instead", "after"] = "instead" if call.name in ("link", "linkreplace") else "after"
        repeats = call.name in ("linkrepeat", "linkrerun")
        link = Link(self.link_words(call), None, call.at, action="stay" if repeats else "once", shows=shows)

        def add(body: Body) -> None:
            # In a region of its own, what it adds can be replaced, and the links that it adds come after it.
            if call.name == "linkrerun" or (repeats and any(isinstance(node, Link) for node in logic_in(body))):
                how: Revision = "replace" if call.name == "linkrerun" else "append"
                self.offer(link._replace(body=(Revise(how, region_at(call.at), body, call.at, each=True),)))
                self.out.append(Region((region_at(call.at),), (), call.at))
            else:
                self.offer(link._replace(body=body))

        self.attach(Changer(add, call.at, is_later=True))

    macro_linkreplace = macro_linkreveal = macro_linkappend = macro_linkrepeat = macro_linkrerun = macro_link

    def macro_click(self, call: Macro) -> None:
        """Also (mouseover:) and (mouseout:), and each of them with -replace, -append, -prepend or -goto."""
        name, how = self.region_named(call), re.sub(r"^(?:click|mouseover|mouseout)", "", call.name)
        if not name or how not in ("", "goto", *_REVISIONS) or name in _BUILT_IN[2:]:
            return self.foreign(call)
        whole = name in _WHOLE_PAGE
        link = Link(Const("Continue" if whole else name[1:]), None, call.at, action="once", over="" if whole else name)

        def add(body: Body) -> None:
            self.offer_unseen(link._replace(body=(self.revision(how, name, body, call),) if how else body))

        if how != "goto":
            return self.attach(Changer(add, call.at, "waits", is_later=True))
        with self.changed():
            return self.offer_unseen(link._replace(target=self.argument(call, 1)))

    def offer_unseen(self, link: Link) -> None:
        """A link with no words in the text. The empty piece keeps another link's from being taken for them."""
        self.out += [Text(""), link]

    def macro_show(self, call: Macro) -> None:
        """Also (rerun:), (hide:) and (link-show:)."""
        linked = call.name == "linkshow"
        names = [self.region_named(call, index) or "" for index in range(linked, len(call.arguments))]
        hides = call.name == "hide" and not self.vocabulary.finds(r"(?i)\((?:link-?)?(?:show|rerun):")
        if not all(name[:1] == "?" and name not in _BUILT_IN and (hides or self.can_handle(name)) for name in names):
            return self.foreign(call)
        body = tuple(Revise("replace", name, (), call.at) if hides else self.showing(name, call) for name in names)
        with self.changed():
            if linked:
                return self.offer(Link(self.link_words(call), None, call.at, body, action="once"))
            return self.out.extend(body)

    macro_rerun = macro_hide = macro_linkshow = macro_show

    def showing(self, name: str, call: Macro) -> Node:
        again = Revise("replace", name, (Call(self.key(name), (), call.at),), call.at)
        unseen = applied(op.IS_NOT, self.flag(name), TRUE)
        return again if call.name == "rerun" else If((Arm(unseen, (again,), call.at),), "implied", call.at)

    def macro_after(self, call: Macro) -> None:
        """(live:) runs its hook again and again, so any logic in it could come out otherwise later."""

        def add(body: Body) -> None:
            changes = call.name == "live" and any(logic_at_once(body))
            node = Unsupported(NOT_RUN, call.at, body) if changes else timed(body, call.at)
            self.out.append(self.sole_timer(body, call.at) or node)

        self.attach(Changer(add, call.at, "waits", is_later=True))

    macro_live = macro_after


def _sought_by(node: Node) -> str:
    return node.over if isinstance(node, Link) else node.region if isinstance(node, Revise) else ""
