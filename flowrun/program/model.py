"""The Program: a whole story, compiled. It never changes; what it works out about itself, it keeps."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

from flowrun import limits
from flowrun.errors import FlowError, suggestion
from flowrun.findings import Finding
from flowrun.program import operators as op
from flowrun.program.dialects import PLAIN, Dialect
from flowrun.program.exits import Exit, exits_of
from flowrun.program.expressions import (
    HISTORY,
    LAST,
    PASSAGE,
    PREVIOUS,
    Const,
    Expr,
    Var,
    applied,
    parts,
    possible_values,
)
from flowrun.program.nodes import (
    Body,
    Call,
    Capture,
    Each,
    Include,
    Link,
    Logic,
    Question,
    Revise,
    Widget,
    assigned_by,
    distinct,
    expressions_of,
    is_blank,
    logic_in,
)
from flowrun.program.prose import Block, Layout, Piece, Text, blocks
from flowrun.program.values import shown
from flowrun.program.visits import counted_passages
from flowrun.story.model import Passage, Story
from flowrun.text import repeats_opening

Kind = TypeVar("Kind", bound=Logic)


class Frame(NamedTuple):
    """What runs with no link to it: `opening` once, `before` and `after` round every passage, and the status line.

    All such passages are `special`. Those that play can never be in are `placeless`, and some of them hold `notes`.
    """

    opening: Body = ()
    before: Body = ()
    after: Body = ()
    caption: str | None = None
    notes: Sequence[str] = ()
    special: frozenset[str] = frozenset()
    placeless: frozenset[str] = frozenset()


class Strictness(NamedTuple):
    """A check holds a story to the flow language if it has `rules`.

    Play of a `forgiving` one goes on as it would in Twine, past a value that is not set or makes no sense.
    A `scripted` one has code that flowrun cannot see into, and that is seen to lead to the `script_targets`.
    """

    rules: bool
    forgiving: bool
    scripted: bool
    script_targets: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Program:
    """Passages with logic are compiled into `bodies`. Those with only text and sound links are in `plain`, as
    their links' targets, and `parse` compiles one when it is first shown: most of a large story never needs it.
    """

    story: Story
    name: str
    modules: Sequence[str]
    start: str
    format: str
    bodies: Mapping[str, Body]
    plain: Mapping[str, Sequence[str]]
    parse: Callable[[str], Body]
    headings: Mapping[str, str]
    frame: Frame
    strictness: Strictness
    findings: Sequence[Finding]
    dialect: Dialect = PLAIN
    # For a story with logic that flowrun cannot run: the program that a check searches, which forks there.
    forked: "Callable[[], Program] | None" = None

    def with_findings(self, findings: Iterable[Finding]) -> "Program":
        """Unlike `replace`, this keeps what the program has worked out about itself, which finding them needed."""
        program = copy(self)
        vars(program)["findings"] = tuple(findings)
        return program

    def body(self, name: str) -> Body:
        return self.bodies[name] if name in self.bodies else self.parse(name)

    def heading(self, name: str) -> str:
        """What heads the passage: the author's words, or else its name, unless that only repeats how it begins."""
        return self.headings.get(name, "" if repeats_opening(name, self.story.passages[name].text) else name)

    @cached_property
    def skeleton(self) -> Callable[[str], Body]:
        """A body, or for a plain passage just its links: all that a search needs, with no parsing."""

        @cache
        def skeleton(name: str) -> Body:
            if name in self.bodies:
                return self.bodies[name]
            at, goals = self.story.passages[name].at, map(Const, self.plain[name])
            return tuple([Link(goal, goal, at, id=f"{name}#{index}") for index, goal in enumerate(goals)])

        return skeleton

    def with_calls(self, body: Body) -> Iterator[Logic]:
        """The logic of the body, and of each widget that it calls."""
        return self.with_includes(body, lambda name: ())

    def with_includes(self, body: Body, of: Callable[[str], Body] | None = None) -> Iterator[Logic]:
        """The logic of the body, of each widget that it calls, and of each passage that it is seen to include."""
        bodies, included, called = [body], set(), set()
        for each in bodies:
            for node in logic_in(each):
                yield node
                if isinstance(node, Call) and node.widget not in called:
                    called.add(node.widget)
                    bodies.append(self.widgets[node.widget].body)
                for name in map(shown, possible_values(node.target)) if isinstance(node, Include) else ():
                    if name in self.story.passages and name not in included:
                        included.add(name)
                        bodies.append((of or self.body)(name))

    def framed(self, body: Body) -> Body:
        """The body as it is shown: between the headers and the footers."""
        return self.frame.before + body + self.frame.after

    @cached_property
    def exits(self) -> Callable[[str], list[Exit]]:
        return cache(lambda name: list(exits_of(self.body(name), self.widgets)))

    @cached_property
    def frame_exits(self) -> list[Exit]:
        """The headers and footers that hold links: every ordinary passage includes them."""
        return [way for way in exits_of(self.framed(())) if way.target and self.exits(way.target)]

    def edges(self, name: str) -> list[Exit]:
        """The passage's own exits, and then those that it has by way of headers and footers."""
        return self.exits(name) + ([] if name in self.frame.special else self.frame_exits)

    @cached_property
    def targets(self) -> dict[str, Sequence[str]]:
        """For each passage, where its exits are seen to lead, in order, whether or not those passages exist."""
        names = self.story.passages if self.frame_exits else self.bodies
        compiled = {name: [way.target for way in self.edges(name) if way.target is not None] for name in names}
        return {**self.plain, **compiled}

    @cached_property
    def places(self) -> list[str]:
        return [name for name in self.story.passages if name not in self.frame.placeless]

    @cached_property
    def logic(self) -> list[Logic]:
        """The logic of the opening and of every passage."""
        return [node for body in (self.frame.opening, *self.bodies.values()) for node in logic_in(body)]

    def every(self, kind: type[Kind]) -> Sequence[Kind]:
        """The logic of one kind."""
        return self._by_kind.get(kind, ())

    @cached_property
    def _by_kind(self) -> dict[type, list[Any]]:
        found = defaultdict(list)
        for node in self.logic:
            found[type(node)].append(node)
        return found

    @cached_property
    def assignments(self) -> list[Logic]:
        """The logic that gives a variable a value, with no repeats."""
        return distinct(filter(assigned_by, self.logic))

    @cached_property
    def expressions(self) -> set[Expr]:
        """Those of the logic and of the frame, but for constants."""
        nodes = *self.logic, *logic_in(self.framed(()))
        return {expr for node in nodes for expr in expressions_of(node) if not isinstance(expr, Const)}

    @cached_property
    def widgets(self) -> dict[str, Widget]:
        """Of two with one name, SugarCube keeps the first."""
        return {node.name: node for node in reversed(self.every(Widget))}

    @cached_property
    def questions(self) -> dict[str, list[Question]]:
        """The questions and rolls that a player meets, by variable."""
        found: dict[str, list[Question]] = {}
        for node in self.every(Question):
            if node.kind != "draw":
                found.setdefault(node.variable, []).append(node)
        return found

    @cached_property
    def looked_for(self) -> set[str]:
        """The inputs that are only asked for once, by a passage that also tests whether they are known."""
        firsts = {name: asked[0] for name, asked in self.questions.items() if all(each.once for each in asked)}
        found: set[str] = set()
        for logic in (list(logic_in(body)) for body in self.bodies.values() if firsts):
            questions = (node for node in logic if isinstance(node, Question))
            asked = [node.variable for node in questions if node == firsts.get(node.variable)]
            used = set(parts(*[expr for node in logic for expr in expressions_of(node)])) if asked else set()
            found.update(name for name in asked if applied(op.DEFINED, Var(name)) in used)
        return found

    @cached_property
    def written(self) -> set[str]:
        return {name for node in self.assignments for name in assigned_by(node)}

    @cached_property
    def mentioned(self) -> set[str | op.Operator]:
        """The variables and the operators of all its expressions."""
        used = (part for part in parts(*self.expressions) if not isinstance(part, Const))
        return {part.name if isinstance(part, Var) else part.operator for part in used}

    @cached_property
    def read(self) -> set[str]:
        """The variables that its expressions read, less the engine's and the compiler's own."""
        return {name for name in self.mentioned if isinstance(name, str) and "#" not in name}

    @property
    def title(self) -> str:
        return self.story.title or self.name

    @property
    def most_hops(self) -> int:
        """How many jumps, includes and calls one step may take: enough to pass through every passage with its frame."""
        return limits.JUMPS + (1 + len(self.framed(()))) * len(self.story.passages)

    @property
    def starts_midway(self) -> bool:
        return self.start != (self.story.start or "Start")

    @property
    def reads_trail(self) -> bool:
        """Whether any expression asks for the name of this passage or of those before."""
        return not self.mentioned.isdisjoint((PASSAGE, PREVIOUS, LAST, HISTORY))

    @cached_property
    def counted(self) -> dict[str, float]:
        """The passages whose visits are read, each with the count from which on play goes alike."""
        return counted_passages(self)

    @cached_property
    def has_collections(self) -> bool:
        """Whether play can come to hold a list or a record, of the flow's or of the engine's own."""
        gives = {each.gives for each in self.mentioned if isinstance(each, op.Operator)}
        return (
            HISTORY in self.mentioned
            or not gives.isdisjoint((list, dict))
            or bool(self.every(Each) or self.every(Call) or self.every(Capture))
            or any(node.faces for node in self.every(Question))
        )

    @cached_property
    def goes_back(self) -> bool:
        return any(link.action == "back" for link in self.every(Link))

    @cached_property
    def restarts(self) -> bool:
        return any(link.action == "restart" for link in self.every(Link))

    @cached_property
    def changes_in_place(self) -> bool:
        """Whether a passage can change after it is shown."""
        stays = (not link.target and link.action in ("stay", "once", "soon") for link in self.every(Link))
        return any(stays) or bool(self.every(Revise))

    @cached_property
    def endings(self) -> set[str]:
        return {passage.name for passage in self.story.passages.values() if "end" in passage.tags}

    @cached_property
    def edition(self) -> str:
        """A fingerprint of the passages, by which a saved walk can tell that the flow has changed."""
        return fingerprint(self.story.passages.values())

    def note_blocks(self) -> list[Block]:
        """The prose of the passages that run first, which play never shows. A module's comes under its name."""
        pieces: list[Piece] = []
        for name in self.frame.notes if self.strictness.rules else ():
            heading: list[Piece] = (
                [] if name == "StoryInit" else [Layout("heading"), Text(self.headings.get(name, name))]
            )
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
        if mistakes and (self.strictness.rules or self.start not in self.story.passages):
            more = "".join(f"\n{finding.at}: {finding.message}" for finding in mistakes[1:20])
            raise FlowError(mistakes[0].message + more, mistakes[0].at)
        self.require_start()

    @property
    def no_start(self) -> Finding:
        mend = self.story.slip_in(self.start) or suggestion(self.start, self.places)
        mend = mend or ' Name one "Start", set "start" in StoryData, or use --from.'
        return Finding("no-start", "error", self.story.top, f'There is no passage "{self.start}" to start from.{mend}')


def fingerprint(passages: Iterable[Passage]) -> str:
    content = "\0".join([f"{passage.name}\0{passage.tags}\0{passage.text}" for passage in passages])
    return f"{crc32(content.encode(errors='replace')):08x}"
