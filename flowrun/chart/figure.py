"""What a chart holds, before anything has a size or a place."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from flowrun.chart.geometry import COMFORTABLE_TYPE, MOST_TYPE
from flowrun.paper.look import Look
from flowrun.program.prose import Block
from flowrun.sheet.copy import Mood

Shape: TypeAlias = Literal["start", "step", "question", "roll", "good", "bad", "plain", "connector"]
ENDINGS = ("good", "bad", "plain")
UNTITLED = "chart-with-"


class Way(NamedTuple):
    """A way out of a box: a row of it, or the label of an arrow. `steps` counts those that are folded into its text.

    In a table of results, `total` is the row's range. An `evident` cue only repeats the box that it leads to, and
    labels no arrow. After an `ending`, `again` labels the way to go on all the same.
    One that `jumps` has no arrow. Its `connector`, the words that stand in for one, comes once pages are known.
    """

    cue: str
    text: list[Block]
    target: str | None
    ending: Mood | None = None
    again: str = ""
    steps: int = 0
    connector: str = ""
    jumps: bool = False
    holds: tuple[str, ...] = ()
    total: str = ""
    evident: bool = False


class Box(NamedTuple):
    """The ways of a `listed` box are its rows. Connectors know it by its `mark` and its `name`.

    A box or a way `holds` the keys of the sections that it shows, in order.

    The boxes of a `group` stay together, on a band with that title unless it starts with `UNTITLED`.

    One in the shape of a "connector" is no step, but stands for a box on another page. Its only way jumps there.

    Among blocks, the start is no box of its own but a `banner` across the first.
    """

    name: str
    shape: Shape
    title: str
    text: list[Block]
    ways: tuple[Way, ...]
    listed: bool = False
    group: str = ""
    starts: Literal["row", "page"] | None = None
    mark: str = ""
    tight: bool = False
    holds: tuple[str, ...] = ()
    self_evident: bool = False
    banner: Sequence[Block] = ()

    @property
    def is_labelled(self) -> bool:
        """Arrows need no labels where those would only repeat the boxes that they lead to."""
        return not self.listed and not self.self_evident and any(way.cue for way in self.ways)

    @property
    def is_paired(self) -> bool:
        """Whether its last two rows, such as a bare Yes and No, stand side by side."""
        bare = [len(way.cue) <= 10 and not (way.text or way.ending or way.jumps or way.total) for way in self.ways[-2:]]
        return self.tight and self.listed and bare == [True, True]


class Arrow(NamedTuple):
    source: str
    way: int
    target: str


class Figure(NamedTuple):
    """Boxes in reading order. A `classic` figure has a box for each step, and labels on its arrows.

    Its type grows to the `largest`, but beyond the `comfortable` size plain arrows matter more. Its marks go
    on from those of earlier pages.
    """

    boxes: Mapping[str, Box]
    classic: bool
    look: Look
    comfortable: float = COMFORTABLE_TYPE
    largest: float = MOST_TYPE
    marks_before: int = 0

    def arrows(self) -> Iterator[Arrow]:
        for key, box in self.boxes.items():
            for index, way in enumerate(box.ways):
                if way.target is not None and not way.jumps:
                    yield Arrow(key, index, way.target)

    def arrow_count(self) -> int:
        return sum(1 for _ in self.arrows())

    def connectors(self) -> int:
        return sum(way.jumps for box in self.boxes.values() for way in box.ways)


def without_lone_groups(boxes: Mapping[str, Box]) -> dict[str, Box]:
    """A group of one box, or of them all, sets nothing apart."""
    steps = [box for box in boxes.values() if box.shape != "connector"]
    lone = {group for group, size in Counter(box.group for box in steps).items() if size in (1, len(steps))}
    return {key: box._replace(group="") if box.group in lone else box for key, box in boxes.items()}
