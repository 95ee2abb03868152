"""A chart as its own tool shows it: boxes, arrows and groups."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from flowrun import limits
from flowrun.errors import FlowError, Location
from flowrun.findings import Finding
from flowrun.story.drawings.geometry import NOWHERE, Point, Rect
from flowrun.story.drawings.words import Words

# A terminal is a pill, which may be a start or an end. Text has no outline, and a note looks like a slip of paper.
Shape = Literal["step", "question", "terminal", "start", "end", "text", "note"]
_STEERING = re.compile(r"(?<![\w-])chart-[\w-]+")


class Box(NamedTuple):
    id: str
    words: Words
    line: int
    shape: Shape = "step"
    group: str = ""
    rect: Rect = NOWHERE


class Group(NamedTuple):
    id: str
    words: Words
    line: int
    group: str = ""
    rect: Rect = NOWHERE


class Arrow(NamedTuple):
    """Each end is the id of a box, a group or another arrow, or "" if it is loose. `path` is its route, if known."""

    source: str
    target: str
    label: str
    line: int
    heads: int = 1
    dashed: bool = False
    path: tuple[Point, ...] = ()
    id: str = ""

    def reversed(self) -> "Arrow":
        return self._replace(source=self.target, target=self.source, path=self.path[::-1])

    def with_heads(self, *, at_source: bool, at_target: bool) -> "Arrow":
        """An arrow with one head runs towards it, whichever way it was drawn."""
        return (self.reversed() if at_source and not at_target else self)._replace(heads=at_source + at_target)


@dataclass
class Drawing:
    """`notes` are words that are no step of the chart. `fault` says why one chart of several could not be read.

    `tags` are those that classes give, by the id of a box or a group.
    """

    at: Location
    title: str = ""
    boxes: dict[str, Box] = field(default_factory=dict)
    groups: dict[str, Group] = field(default_factory=dict)
    arrows: list[Arrow] = field(default_factory=list)
    notes: list[Words] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    fault: FlowError | None = None
    tags: dict[str, list[str]] = field(default_factory=dict)

    def place(self, line: int) -> Location:
        return Location(self.at.file, line)

    def has_shape(self, id: str) -> bool:
        return id in self.boxes or id in self.groups

    def shape(self, id: str) -> Box | Group:
        return self.boxes.get(id) or self.groups[id]

    def joined(self) -> set[str]:
        """Whatever an arrow touches."""
        return {end for arrow in self.arrows for end in (arrow.source, arrow.target)}

    def add_box(self, box: Box) -> None:
        self.boxes[box.id] = box
        if len(self.boxes) > limits.PASSAGES:
            raise FlowError(f"The chart has more than the limit of {limits.PASSAGES:,} boxes.", self.place(box.line))

    def add_arrow(self, arrow: Arrow) -> None:
        self.arrows.append(arrow)
        refuse_too_many_arrows(len(self.arrows), self.place(arrow.line))

    def add_classes(self, id: str, classes: str) -> None:
        """A class that steers the flowchart is a tag. Any other is only styling."""
        if tags := _STEERING.findall(classes):
            self.tags.setdefault(id, []).extend(tags)

    def groups_around(self, item: Box | Group) -> Iterator[Group]:
        """From the innermost outwards."""
        outer = item.group
        for _ in range(limits.NESTING + 1):
            if outer not in self.groups:
                return
            yield self.groups[outer]
            outer = self.groups[outer].group
        raise too_deep(self.place(item.line))


def refuse_too_many_arrows(count: int, at: Location) -> None:
    if count > limits.ARROWS:
        raise FlowError(f"The chart has more than the limit of {limits.ARROWS:,} arrows.", at)


def too_deep(at: Location) -> FlowError:
    return FlowError(f"Groups are nested past the limit of {limits.NESTING} levels.", at)


class OtherDiagram(FlowError):
    """A sound diagram, of a kind that has no steps to follow."""
