"""The Program: a whole story, compiled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from flowrun import limits
from flowrun.errors import FlowError, Location, suggestion
from flowrun.findings import Finding
from flowrun.program.expressions import PASSAGE, PREVIOUS, Const, Expr, possible_values, shown, variables
from flowrun.program.nodes import (
    Body,
    EdgeKind,
    Goto,
    Include,
    Link,
    Logic,
    Node,
    Question,
    Set,
    every_node,
    expressions_of,
    is_blank,
)
from flowrun.program.prose import Block, Layout, Piece, Text, blocks
from flowrun.story.model import Passage, Story


class Exit(NamedTuple):
    """One way out of a passage. `target` is None where only play can tell."""

    target: str | None
    kind: EdgeKind
    label: str
    at: Location


@dataclass(eq=False)
class Program:
    """Passages with logic are compiled into `bodies`. Those with only text and sound links are in `plain`, as
    their links' targets, and are compiled when first shown: most of a large story never needs it.
    """

    story: Story
    start: str
    parse: Callable[[Passage], Body]
    bodies: dict[str, Body] = field(default_factory=dict)
    plain: dict[str, list[str]] = field(default_factory=dict)
    name: str = ""
    modules: list[str] = field(default_factory=list)
    format: str = ""
    opening: Body = ()
    before: Body = ()
    after: Body = ()
    caption: str | None = None
    notes: list[str] = field(default_factory=list)
    special: set[str] = field(default_factory=set)
    placeless: set[str] = field(default_factory=set)
    rules: bool = False
    scripted: bool = False
    script_targets: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    _parsed: dict[str, Body] = field(default_factory=dict)
    _exits: dict[str, list[Exit]] = field(default_factory=dict)
    _skeletons: dict[str, Body] = field(default_factory=dict)

    def body(self, name: str) -> Body:
        if name in self.bodies:
            return self.bodies[name]
        if name not in self._parsed:
            self._parsed[name] = self.parse(self.story.passages[name])
        return self._parsed[name]

    def skeleton(self, name: str) -> Body:
        """The body, or for a plain passage just its links: all that a search needs, with no parsing."""
        if name in self.bodies:
            return self.bodies[name]
        if name not in self._skeletons:
            at = self.story.passages[name].at
            self._skeletons[name] = tuple([Link(goal, goal, at) for goal in map(Const, self.plain[name])])
        return self._skeletons[name]

    def with_includes(self, body: Body, of: Callable[[str], Body] | None = None) -> Iterator[Node]:
        """Every node of the body, and of each passage that it is seen to include."""
        bodies, seen = [body], set()
        for each in bodies:
            for node in every_node(each):
                yield node
                for name in map(shown, possible_values(node.target)) if isinstance(node, Include) else ():
                    if name in self.story.passages and name not in seen:
                        seen.add(name)
                        bodies.append((of or self.body)(name))

    def framed(self, body: Body) -> Body:
        """The body as it is shown: between the headers and the footers."""
        return self.before + body + self.after

    def exits(self, name: str) -> list[Exit]:
        if name not in self._exits:
            self._exits[name] = list(exits_of(self.body(name)))
        return self._exits[name]

    @cached_property
    def frame_exits(self) -> list[Exit]:
        """The headers and footers that hold links: every ordinary passage includes them."""
        return [way for way in exits_of(self.before + self.after) if way.target and self.exits(way.target)]

    def edges(self, name: str) -> list[Exit]:
        """The passage's own exits, and then those that it has by way of headers and footers."""
        return self.exits(name) + ([] if name in self.special else self.frame_exits)

    @cached_property
    def targets(self) -> dict[str, list[str]]:
        """For each passage, where its exits are seen to lead, in order, whether or not those passages exist."""
        names = self.story.passages if self.frame_exits else self.bodies
        compiled = {name: [way.target for way in self.edges(name) if way.target is not None] for name in names}
        return self.plain | compiled

    @cached_property
    def places(self) -> list[str]:
        return [name for name in self.story.passages if name not in self.placeless]

    def nodes(self) -> Iterator[Logic]:
        """Every node of the opening and of each passage with logic, apart from text."""
        bodies = (self.opening, *self.bodies.values())
        return (node for body in bodies for node in every_node(body) if not isinstance(node, Text | Layout))

    @cached_property
    def logic(self) -> list[Logic]:
        """The nodes, kept once the compiler has done rewriting them."""
        return list(self.nodes())

    @cached_property
    def questions(self) -> dict[str, list[Question]]:
        """The questions and rolls that a player meets, by variable."""
        found: dict[str, list[Question]] = {}
        for node in self.logic:
            if isinstance(node, Question) and node.kind != "draw":
                found.setdefault(node.variable, []).append(node)
        return found

    @cached_property
    def written(self) -> set[str]:
        return {node.variable for node in self.logic if isinstance(node, Set | Question)}

    @property
    def title(self) -> str:
        return self.story.title or self.name

    @property
    def most_hops(self) -> int:
        """How many jumps and includes one step may take: enough to pass through every passage with its frame."""
        return limits.JUMPS + (1 + len(self.before + self.after)) * len(self.story.passages)

    @property
    def starts_midway(self) -> bool:
        return self.start != (self.story.start or "Start")

    @cached_property
    def reads_trail(self) -> bool:
        """Whether any expression asks for the name of this passage or the one before."""
        return any(name in (PASSAGE, PREVIOUS) for node in self.logic for name in variables(*expressions_of(node)))

    @cached_property
    def goes_back(self) -> bool:
        return any(isinstance(node, Link) and node.action == "back" for node in self.logic)

    @cached_property
    def endings(self) -> set[str]:
        return {passage.name for passage in self.story.passages.values() if "end" in passage.tags}

    @cached_property
    def edition(self) -> str:
        """A fingerprint of the passages, by which a saved walk can tell that the flow has changed."""
        content = "\0".join(
            [f"{passage.name}\0{passage.tags}\0{passage.text}" for passage in self.story.passages.values()]
        )
        return f"{crc32(content.encode(errors='replace')):08x}"

    def note_blocks(self) -> list[Block]:
        """The prose of the passages that run first, which play never shows. A module's comes under its name."""
        pieces: list[Piece] = []
        for name in self.notes if self.rules else ():
            heading: list[Piece] = [] if name == "StoryInit" else [Layout("heading"), Text(name)]
            prose = [node for node in self.body(name) if isinstance(node, Text | Layout)]
            if not is_blank(tuple(prose)):
                pieces += [*heading, Layout("paragraph"), *prose, Layout("paragraph")]
        return blocks(pieces)

    def outcome(self, name: str) -> str | None:
        """What odds count on reaching the passage, if anything."""
        tags = self.story.passages[name].tags
        named = (tag.removeprefix("outcome-") for tag in tags if tag.startswith("outcome-"))
        return next(named, name if "end" in tags else None)

    def require_start(self) -> None:
        if self.start not in self.story.passages:
            raise FlowError(self.no_start.message, self.no_start.at)

    def require_runnable(self) -> None:
        """Refuse to run rules that hold mistakes: any result could be wrong."""
        mistakes = [finding for finding in self.findings if finding.severity == "error"]
        if mistakes and (self.rules or self.start not in self.story.passages):
            more = "".join(f"\n{finding.at}: {finding.message}" for finding in mistakes[1:20])
            raise FlowError(mistakes[0].message + more, mistakes[0].at)
        self.require_start()

    @property
    def no_start(self) -> Finding:
        mend = suggestion(self.start, self.places) or ' Name one "Start", set "start" in StoryData, or use --from.'
        return Finding("no-start", "error", self.story.top, f'There is no passage "{self.start}" to start from.{mend}')


def exits_of(body: Body) -> Iterator[Exit]:
    """A jump inside a choice is that choice, not an automatic move."""
    inside_choice: dict[int, str] = {}
    for node in every_node(body):
        if isinstance(node, Link):
            label = shown(node.label.value) if isinstance(node.label, Const) else ""
            inside_choice.update((id(inner), label) for inner in every_node(node.body) if isinstance(inner, Goto))
            if node.target is not None:
                yield from _exits(node.target, node.kind, label, node.at)
        elif isinstance(node, Goto):
            kind: EdgeKind = "link" if id(node) in inside_choice else "goto"
            yield from _exits(node.target, kind, inside_choice.get(id(node), ""), node.at)
        elif isinstance(node, Include):
            yield from _exits(node.target, "include", "", node.at)


def _exits(target: Expr, kind: EdgeKind, label: str, at: Location) -> Iterator[Exit]:
    for value in dict.fromkeys(possible_values(target)):
        yield Exit(None if value is None else shown(value), kind, label, at)
