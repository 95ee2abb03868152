"""Arrows that are not attached to a box."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import dist

from flowrun.findings import Finding
from flowrun.story.drawings.geometry import Grid, Point, Rect, Segment
from flowrun.story.drawings.model import Arrow, Drawing
from flowrun.story.drawings.phrases import described

# In pixels: how far short of a box or a line an arrow may stop, and how much nearer a line must be to win.
_TOUCHING = 15
_BOX_ADVANTAGE = 8
# The lowest rank wins. The other part is a shape's id or an arrow's index.
_Candidate = tuple[tuple[bool, float, float], str | int]


def attach_ends(drawing: Drawing) -> None:
    """Afterwards every arrow has a box or a group at both ends."""
    if not all(map(drawing.has_shape, drawing.joined())):
        _Ends(drawing).settle()


def segments(arrows: Iterable[tuple[int, Arrow]], margin: float) -> Grid[tuple[int, Segment]]:
    """Each stretch of the numbered arrows' routes, with its arrow's number."""
    stretches = ((index, Segment(*ends)) for index, arrow in arrows for ends in pairwise(arrow.path))
    return Grid((Rect.spanning(*segment).grown(margin), (index, segment)) for index, segment in stretches)


class _Ends:
    """Finds where each arrow starts and stops. One that runs into another arrow goes where that one goes."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.arrows = drawing, drawing.arrows
        self.by_id = {arrow.id: index for index, arrow in enumerate(self.arrows) if arrow.id}
        self.boxes = Grid((box.rect.grown(_TOUCHING), box) for box in drawing.boxes.values())
        self.lines = segments(enumerate(self.arrows), _TOUCHING)
        self.known: dict[tuple[int, bool], str] = {}

    def settle(self) -> None:
        self.drawing.arrows = []
        for index, arrow in enumerate(self.arrows):
            if self.drawing.has_shape(arrow.source) and self.drawing.has_shape(arrow.target):
                self.drawing.arrows.append(arrow)
                continue
            found = arrow._replace(source=self.end(index, forward=False), target=self.end(index, forward=True))
            # A plain line that is attached to nothing is an underline or a divider, unless it joins two boxes.
            is_ornament = not (arrow.heads or arrow.source or arrow.target)
            if found.source and found.target and not (found.source == found.target and not found.heads):
                self.drawing.arrows.append(found)
                if not all(end in self.by_id or self.drawing.has_shape(end) for end in (arrow.source, arrow.target)):
                    self.drawing.findings.append(self.attached(found))
            elif not is_ornament:
                self.drawing.findings.append(self.dangling(found))

    def end(self, index: int, *, forward: bool) -> str:
        passed: dict[tuple[int, bool], None] = {}
        end: str | int = index
        while isinstance(end, int):
            if (key := (end, forward)) in self.known or key in passed:
                end = self.known.get(key, "")
            else:
                passed[key] = None
                end = self.touched(end, forward=forward)
        self.known.update(dict.fromkeys(passed, end))
        return end

    def touched(self, index: int, *, forward: bool) -> str | int:
        """The id of a shape, or the index of another arrow."""
        arrow = self.arrows[index] if forward else self.arrows[index].reversed()
        if self.drawing.has_shape(arrow.target):
            return arrow.target
        if arrow.target in self.by_id:
            return self.by_id[arrow.target]
        if not arrow.path:
            return ""
        point = arrow.path[-1]
        near = [*self.boxes_near(point, arrow.source), *self.lines_near(point, index)]
        return min(near, key=lambda each: each[0])[1] if near else ""

    def boxes_near(self, point: Point, other_end: str) -> Iterator[_Candidate]:
        for box in self.boxes.around(point):
            if box.id != other_end and (distance := box.rect.distance_to(point)) <= _TOUCHING:
                yield (box.shape == "text", distance - _BOX_ADVANTAGE, box.rect.area), box.id

    def lines_near(self, point: Point, own: int) -> Iterator[_Candidate]:
        """Where two loose arrows meet head to head on a third, it is the third that both of them join."""
        for index, segment in self.lines.around(point):
            if index != own and (distance := dist(point, segment.nearest_to(point))) <= _TOUCHING:
                other = self.arrows[index]
                stops_here = not other.target and dist(point, other.path[-1]) <= _TOUCHING
                yield (stops_here, distance, 0), index

    def named(self, id: str) -> str:
        return described(self.drawing.shape(id).words)

    def attached(self, arrow: Arrow) -> Finding:
        message = f"This arrow is not attached. It was read as leading from {self.named(arrow.source)}"
        message += f" to {self.named(arrow.target)}, which is where it lies."
        return Finding("loose-arrow", "note", self.drawing.place(arrow.line), message)

    def dangling(self, arrow: Arrow) -> Finding:
        label = f' "{arrow.label}"' if arrow.label else ""
        if arrow.source:
            fault = f"The arrow{label} from {self.named(arrow.source)} ends nowhere"
        elif arrow.target:
            fault = f"The arrow{label} to {self.named(arrow.target)} starts nowhere"
        else:
            fault = f"The arrow{label} here starts and ends nowhere"
        message = f"{fault}, so it was left out. Attach it to a box, or remove it."
        return Finding("dangling-arrow", "warning", self.drawing.place(arrow.line), message)
