"""What only positions tell: what a frame holds, and whose words loose text is."""

from collections import Counter, defaultdict
from collections.abc import Callable
from math import dist

from flowrun.story.drawings.ends import attach_ends, segments
from flowrun.story.drawings.geometry import NOWHERE, Grid
from flowrun.story.drawings.model import Arrow, Box, Drawing, Group
from flowrun.story.drawings.phrases import ANSWER
from flowrun.story.drawings.words import Words

# In pixels: how far from an arrow or a frame its words may stand, and how wide they may be.
_BESIDE = 25
_WIDEST_LABEL = 300
_LONGEST_LABEL = 80


def read_positions(drawing: Drawing) -> None:
    """Afterwards the boxes are in reading order, and every arrow has a box or a group at both ends."""
    if all(box.rect == NOWHERE for box in drawing.boxes.values()):
        attach_ends(drawing)
        return
    drawing.boxes = {box.id: box for box in sorted(drawing.boxes.values(), key=_reading_order)}
    _find_frames(drawing)
    _fill_groups(drawing)
    attach_ends(drawing)
    _give_words_to_boxes(drawing, _is_plainly_on)
    _give_words_to_groups(drawing)
    _give_words_to_arrows(drawing)
    _give_words_to_boxes(drawing, lambda *_: True)
    _drop_hidden_arrows(drawing)
    _find_title(drawing)


def _reading_order(box: Box) -> tuple[float, float]:
    return box.rect.top, box.rect.left


def _find_frames(drawing: Drawing) -> None:
    """A box that is drawn round steps of the chart is their group."""
    joined, grid = drawing.joined(), Grid({box.rect: box for box in drawing.boxes.values()}.items())
    for inner in [box for box in drawing.boxes.values() if box.id in joined or box.words]:
        for outer in grid.around(inner.rect.centre):
            roomy = outer.rect.area > 2 * inner.rect.area and outer.rect.holds(inner.rect)
            is_step = inner.id in joined or (inner.shape != "text" and outer.id not in joined)
            if roomy and is_step and outer.id in drawing.boxes:
                del drawing.boxes[outer.id]
                drawing.groups[outer.id] = Group(outer.id, outer.words, outer.line, outer.group, outer.rect)


def _fill_groups(drawing: Drawing) -> None:
    """A shape belongs to the smallest group that it lies in, or else to the one that its file names."""
    grid = Grid((group.rect, group) for group in drawing.groups.values())

    def home(item: Box | Group) -> str:
        rect = item.rect
        around = (group for group in grid.around(rect.centre) if not group.rect.distance_to(rect.centre))
        larger = [group for group in around if group.rect.area > rect.area]
        if larger:
            return min(larger, key=lambda group: group.rect.area).id
        named = drawing.groups.get(item.group)
        return item.group if named and (isinstance(item, Box) or named.rect.area > rect.area) else ""

    drawing.boxes = {id: box._replace(group=home(box)) for id, box in drawing.boxes.items()}
    drawing.groups = {id: group._replace(group=home(group)) for id, group in drawing.groups.items()}


def _loose_words(drawing: Drawing) -> list[Box]:
    joined = drawing.joined()
    return [box for box in drawing.boxes.values() if box.words and box.id not in joined]


def _is_plainly_on(loose: Box, box: Box) -> bool:
    """An answer often lies within the square round a diamond, and yet belongs to an arrow."""
    return not box.words or not (box.shape == "question" or ANSWER.fullmatch(loose.words.text))


def _give_words_to_boxes(drawing: Drawing, belongs: Callable[[Box, Box], bool]) -> None:
    """Words that lie on a box are its own."""
    joined = drawing.joined()
    grid = Grid((box.rect, box) for box in drawing.boxes.values() if box.id in joined)
    gained: defaultdict[str, list[Words]] = defaultdict(list)
    for loose in _loose_words(drawing):
        centre = loose.rect.centre
        if under := [box for box in grid.around(centre) if not box.rect.distance_to(centre) and belongs(loose, box)]:
            gained[min(under, key=lambda box: box.rect.area).id].append(drawing.boxes.pop(loose.id).words)
    for id, parts in gained.items():
        drawing.add_box(drawing.boxes[id]._replace(words=Words.joined([drawing.boxes[id].words, *parts])))


def _give_words_to_groups(drawing: Drawing) -> None:
    """Loose text at the top edge of a frame with no title, and above all that it holds, is its title."""
    highest: dict[str, float] = {}
    for box in map(drawing.shape, drawing.joined()):
        highest[box.group] = min(box.rect.top, highest.get(box.group, box.rect.top))
    frames = (group for group in drawing.groups.values() if not group.words and group.id in highest)
    grid = Grid((group.rect._replace(bottom=group.rect.top).grown(2 * _BESIDE), group) for group in frames)
    for text in _loose_words(drawing):
        x, y = text.rect.centre
        for group in grid.around(text.rect.centre) if text.shape == "text" else ():
            at_top = group.rect.left < x < group.rect.right and abs(y - group.rect.top) <= 2 * _BESIDE
            is_free = not drawing.groups[group.id].words and not ANSWER.fullmatch(text.words.text)
            if at_top and is_free and y < highest[group.id]:
                drawing.groups[group.id] = group._replace(words=drawing.boxes.pop(text.id).words)
                break


def _give_words_to_arrows(drawing: Drawing) -> None:
    """Loose text labels the nearest arrow that has no label. The arrows of a fork, which need one, come first."""
    short = (box for box in _loose_words(drawing) if len(box.words.text) <= _LONGEST_LABEL)
    texts = [box for box in short if box.shape == "text" or ANSWER.fullmatch(box.words.text)]
    if not texts:
        return
    arrows, ways_out = drawing.arrows, Counter(arrow.source for arrow in drawing.arrows)
    reach = max(dist(text.rect.centre, text.rect[:2]) for text in texts)
    grid = segments((each for each in enumerate(arrows) if not each[1].label), _BESIDE + min(reach, _WIDEST_LABEL / 2))
    pairs = []
    for text in texts:
        for index, segment in grid.around(centre := text.rect.centre):
            nearest = segment.nearest_to(centre)
            if text.rect.distance_to(nearest) <= _BESIDE:
                pairs.append((ways_out[arrows[index].source] < 2, dist(nearest, centre), index, text.id))
    for *_, index, id in sorted(pairs):
        if id in drawing.boxes and not arrows[index].label:
            arrows[index] = arrows[index]._replace(label=drawing.boxes.pop(id).words.text)


def _drop_hidden_arrows(drawing: Drawing) -> None:
    """An arrow with no label that lies under one with a label cannot be seen."""
    routes = {(arrow.source, arrow.target): arrow.path for arrow in drawing.arrows if arrow.label}

    def is_hidden(arrow: Arrow) -> bool:
        other = routes.get((arrow.source, arrow.target))
        return bool(other and arrow.path and max(dist(other[end], arrow.path[end]) for end in (0, -1)) <= _BESIDE)

    drawing.arrows = [arrow for arrow in drawing.arrows if arrow.label or not is_hidden(arrow)]


def _find_title(drawing: Drawing) -> None:
    """A line of loose text above everything else."""
    match [box for box in drawing.boxes.values() if box.words][:2]:
        case [top, below] if top.shape == "text" and top.rect.centre.y < below.rect.top and not drawing.title:
            if top.id not in drawing.joined() and len(top.words.lines) == 1 and len(top.words.text) <= _LONGEST_LABEL:
                drawing.title = drawing.boxes.pop(top.id).words.text
