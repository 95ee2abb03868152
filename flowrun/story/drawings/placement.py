"""What only positions tell: which box a loose arrow touches, which arrow a word labels, and what a frame holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import dist

from flowrun.findings import Finding
from flowrun.story.drawings.geometry import Grid, Point, Rect, Segment
from flowrun.story.drawings.model import Arrow, Box, Drawing, Group
from flowrun.story.drawings.phrases import ANSWER, described
from flowrun.story.drawings.words import Words

# In pixels: how far from a box or a line an arrow may stop, and how far from an arrow its label may stand.
_TOUCHING = 15
_BESIDE = 25
_WIDEST_LABEL = 300
_LONGEST_LABEL = 80


def read_positions(drawing: Drawing) -> None:
    """Afterwards the boxes are in reading order, and every arrow has a box or a group at both ends."""
    placed = any(box.rect for box in drawing.boxes.values())
    if placed:
        drawing.boxes = {box.id: box for box in sorted(drawing.boxes.values(), key=_reading_order)}
        _find_frames(drawing)
        _fill_groups(drawing)
    _Ends(drawing).settle()
    if placed:
        _give_words_to_boxes(drawing, wordless_only=True)
        _give_words_to_arrows(drawing)
        _give_words_to_boxes(drawing, wordless_only=False)
        _find_title(drawing)


def _rect(item: Box | Group) -> Rect:
    assert item.rect, "A format places all of its shapes, or none."
    return item.rect


def _reading_order(box: Box) -> tuple[float, float]:
    return _rect(box).top, _rect(box).left


def _find_frames(drawing: Drawing) -> None:
    """A box that is drawn round steps of the chart is their group."""
    joined, grid = drawing.joined(), Grid((_rect(box), box) for box in drawing.boxes.values())
    for inner in [box for box in drawing.boxes.values() if box.id in joined or box.words]:
        for outer in grid.around(_rect(inner).centre):
            roomy = _rect(outer).area > 2 * _rect(inner).area and _rect(outer).holds(_rect(inner))
            is_step = inner.id in joined or (inner.shape != "text" and outer.id not in joined)
            if roomy and is_step and outer.id in drawing.boxes:
                del drawing.boxes[outer.id]
                drawing.groups[outer.id] = Group(outer.id, outer.words, outer.line, outer.group, outer.rect)


def _fill_groups(drawing: Drawing) -> None:
    """A shape belongs to the smallest group that it lies in, or else to the one that its file names."""
    grid = Grid((_rect(group), group) for group in drawing.groups.values())

    def home(item: Box | Group) -> str:
        rect = _rect(item)
        around = (group for group in grid.around(rect.centre) if not _rect(group).distance_to(rect.centre))
        larger = [group for group in around if _rect(group).area > rect.area]
        if larger:
            return min(larger, key=lambda group: _rect(group).area).id
        named = drawing.groups.get(item.group)
        return item.group if named and (isinstance(item, Box) or _rect(named).area > rect.area) else ""

    drawing.boxes = {id: box._replace(group=home(box)) for id, box in drawing.boxes.items()}
    drawing.groups = {id: group._replace(group=home(group)) for id, group in drawing.groups.items()}


def _segments(arrows: list[Arrow], margin: float) -> Iterator[tuple[Rect, tuple[int, Segment]]]:
    for index, arrow in enumerate(arrows):
        for ends in pairwise(arrow.path):
            yield Rect.spanning(*ends).grown(margin), (index, Segment(*ends))


class _Ends:
    """Finds where each arrow starts and stops. One that runs into another arrow goes where that one goes."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.arrows = drawing, drawing.arrows
        self.by_id = {arrow.id: index for index, arrow in enumerate(self.arrows) if arrow.id}
        any_loose = not all(self.is_shape(end) for end in drawing.joined())
        boxes = [box for box in drawing.boxes.values() if box.rect and any_loose]
        self.boxes = Grid((_rect(box).grown(_TOUCHING), box) for box in boxes)
        self.lines = Grid(_segments(self.arrows if any_loose else [], _TOUCHING))
        self.known: dict[tuple[int, bool], str] = {}

    def is_shape(self, id: str) -> bool:
        return id in self.drawing.boxes or id in self.drawing.groups

    def settle(self) -> None:
        self.drawing.arrows = []
        for index, arrow in enumerate(self.arrows):
            if self.is_shape(arrow.source) and self.is_shape(arrow.target):
                self.drawing.arrows.append(arrow)
                continue
            found = arrow._replace(source=self.end(index, forward=False), target=self.end(index, forward=True))
            # A plain line that is attached to nothing is an underline or a divider, unless it joins two boxes.
            is_ornament = not (arrow.heads or arrow.source or arrow.target)
            if found.source and found.target and not (found.source == found.target and not found.heads):
                self.drawing.arrows.append(found)
                if not (arrow.source and arrow.target):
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
        if self.is_shape(arrow.target):
            return arrow.target
        if arrow.target in self.by_id:
            return self.by_id[arrow.target]
        if not arrow.path:
            return ""
        point = arrow.path[-1]
        return self.box_at(point, arrow.source, text=False) or self.line_or_text_at(point, index, arrow.source)

    def box_at(self, point: Point, other_end: str, *, text: bool) -> str:
        near = [
            (_rect(box).distance_to(point), _rect(box).area, box.id)
            for box in self.boxes.around(point)
            if box.id != other_end and (box.shape == "text") == text
        ]
        return min(near)[2] if near and min(near)[0] <= _TOUCHING else ""

    def line_or_text_at(self, point: Point, index: int, other_end: str) -> str | int:
        near = [(dist(point, part.nearest_to(point)), line) for line, part in self.lines.around(point) if line != index]
        return min(near)[1] if near and min(near)[0] <= _TOUCHING else self.box_at(point, other_end, text=True)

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


def _loose_words(drawing: Drawing) -> list[Box]:
    joined = drawing.joined()
    return [box for box in drawing.boxes.values() if box.words and box.id not in joined]


def _give_words_to_boxes(drawing: Drawing, *, wordless_only: bool) -> None:
    """Words that lie on a box are its own."""
    joined = drawing.joined()
    takers = (box for box in drawing.boxes.values() if box.id in joined and not (wordless_only and box.words))
    grid = Grid((_rect(box), box) for box in takers)
    gained: defaultdict[str, list[Words]] = defaultdict(list)
    for loose in _loose_words(drawing):
        centre = _rect(loose).centre
        if under := [box for box in grid.around(centre) if not _rect(box).distance_to(centre)]:
            gained[min(under, key=lambda box: _rect(box).area).id].append(drawing.boxes.pop(loose.id).words)
    for id, parts in gained.items():
        drawing.add_box(drawing.boxes[id]._replace(words=Words.joined([drawing.boxes[id].words, *parts])))


def _give_words_to_arrows(drawing: Drawing) -> None:
    """Loose text labels the nearest arrow that has no label. The arrows of a fork, which need one, come first."""
    texts = [box for box in _loose_words(drawing) if box.shape == "text" or ANSWER.fullmatch(box.words.text)]
    if not texts:
        return
    arrows, ways_out = drawing.arrows, Counter(arrow.source for arrow in drawing.arrows)
    grid = Grid(_segments(arrows, _BESIDE + _WIDEST_LABEL / 2))
    pairs = []
    for text in (text for text in texts if len(text.words.text) <= _LONGEST_LABEL):
        rect = _rect(text)
        for index, segment in grid.around(rect.centre):
            nearest = segment.nearest_to(rect.centre)
            if not arrows[index].label and rect.distance_to(nearest) <= _BESIDE:
                pairs.append((ways_out[arrows[index].source] < 2, dist(nearest, rect.centre), index, text.id))
    for *_, index, id in sorted(pairs):
        if id in drawing.boxes and not arrows[index].label:
            arrows[index] = arrows[index]._replace(label=drawing.boxes.pop(id).words.text)


def _find_title(drawing: Drawing) -> None:
    """A line of loose text above everything else."""
    top = next((box for box in drawing.boxes.values() if box.words), None)
    if drawing.title or not top or top.shape != "text" or top.id in drawing.joined():
        return
    if len(top.words.lines) == 1 and len(top.words.text) <= _LONGEST_LABEL:
        drawing.title = drawing.boxes.pop(top.id).words.text
