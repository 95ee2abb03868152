"""A figure that is too large for one page, as parts that are each a flowchart, with connectors between them."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from itertools import count
from typing import NamedTuple

from flowrun.chart.connectors import connector_box, connector_to, mark_for
from flowrun.chart.cutting import FULL, Cuts
from flowrun.chart.figure import Box, Figure, Way, without_lone_groups
from flowrun.chart.frames import reworded_tag
from flowrun.chart.geometry import LEAST_TYPE, TYPE, Point
from flowrun.chart.layout import Layout, laid_out
from flowrun.chart.splitting import within_size
from flowrun.progress import Progress

_HASTE, _MOST_CROSSINGS, _MOST_REPEATED, _MOST_ROUTED_WITH_CARE = 0.02, 5, 2, 38
_MOST_CLASSIC_BOXES = 28
# A reader who turns pages gains more from plain ones than from large type, and none should shout beside the others.
_COMFORTABLE, _LARGEST = 9.5, 12
# The greatest load that a part may have, if it is laid out with care and saves connectors by it.
_FULLEST = 1.45


class Part(NamedTuple):
    keys: list[str]
    layout: Layout


class Sketches:
    """Parts that are laid out in haste. One that is just as it was among the `earlier` is not laid out again."""

    def __init__(self, earlier: "Sketches | None" = None) -> None:
        self._made: dict[str, Layout] = {}
        self._known: dict[str, Layout] = earlier._made if earlier else {}

    def of(self, figure: Figure, room: Point) -> Layout:
        key = repr((figure.boxes, figure.classic, room))
        self._made[key] = self._known.get(key) or laid_out([figure], [room], _HASTE)
        return self._made[key]


class Cutter:
    def __init__(self, figure: Figure, room: Point, areas: Mapping[str, float] = {}) -> None:
        """`areas` are those that are already known."""
        self._room, (width, height) = room, (side * TYPE / LEAST_TYPE for side in room)
        self.figure = within_size(figure, (width, height))
        self._cuts = Cuts(self.figure, width * height, areas if len(self.figure.boxes) == len(figure.boxes) else {})
        self._pinned = {way.target for box in self.figure.boxes.values() for way in box.ways if way.jumps}

    def parts(self, progress: Progress | None = None, sketches: Sketches | None = None) -> list[Part]:
        """Each is laid out as it is cut, which shows how much the next can hold. The more pages, the less care."""
        cuts, parts, first, marks = self._cuts, list[Part](), 0, 0
        pages = cuts.load(range(len(cuts.keys))) / FULL
        effort = _HASTE if sketches or pages > 20 else 0.8 if pages <= 8 else 0.3
        lay_out = sketches.of if sketches else partial(_laid_out, effort=effort)
        most = fullest = FULL if effort == _HASTE else 1.1 if self.figure.classic else _FULLEST
        while first < len(cuts.keys):
            if progress:
                progress(f"page {len(parts) + 1:,}: {first:,} of {len(cuts.keys):,} boxes placed")
            run = cuts.run_from(first, most)
            layout = lay_out(self._figure(run, marks), self._room)
            is_a_tangle = layout.is_tangled and layout.crossings > 2 * _MOST_CROSSINGS
            if (is_a_tangle or not layout.fits) and len(run) > 1:
                most = cuts.load(run) * min(0.6 if is_a_tangle else 0.9, (layout.type_size / LEAST_TYPE) ** 2)
                continue
            is_crowded = self.figure.classic and len(layout.drawing.rects) > _MOST_CLASSIC_BOXES
            if effort > _HASTE and (is_crowded or layout.crossings > _MOST_CROSSINGS):
                shorter = cuts.run_from(first, (0.65 if is_crowded else 0.8) * cuts.load(run))
                if (plainer := lay_out(self._figure(shorter, marks), self._room)).fits:
                    run, layout = shorter, plainer
            keys, boxes = cuts.keys[run.start : run.stop], layout.drawing.figure.boxes
            parts.append(Part(keys, layout))
            first, marks = run.stop, marks + sum(bool(boxes[key].mark) for key in keys)
            most = min(fullest, most * (1.06 if layout.type_size > _COMFORTABLE else 1))
        return parts

    def paged(self, parts: list[Part], first_page: int) -> list[Layout]:
        """With the true marks and pages in their connectors, which were measured with room for any."""
        pages = {key: page for page, part in enumerate(parts, first_page) for key in part.keys}
        boxes = {key: part.layout.drawing.figure.boxes[key] for part in parts for key in part.keys}
        look = self.figure.look

        def renumbered(layout: Layout, page: int) -> Layout:
            frames = dict(layout.drawing.frames)
            for key, box in layout.drawing.figure.boxes.items():
                for index, way in enumerate(box.ways):
                    if way.jumps and way.target in pages and pages[way.target] != page:
                        words = connector_to(boxes[way.target], way, look.say, pages[way.target])
                        frames[key] = reworded_tag(frames[key], index, words, look)
            return layout._replace(drawing=layout.drawing._replace(frames=frames))

        return [renumbered(part.layout, page) for page, part in enumerate(parts, first_page)]

    def _figure(self, run: range, marks: int) -> Figure:
        """A box that connectors lead to has a mark, counting on from the `marks` of earlier parts."""
        boxes, fresh = dict[str, Box](), map(mark_for, count(marks))
        for index in run:
            key = self._cuts.keys[index]
            entered = self._cuts.is_entered(index, run) or key in self._pinned
            boxes[key] = self.figure.boxes[key]._replace(mark=next(fresh) if entered else "")
        boxes = without_lone_groups(self._with_connectors(boxes))
        return self.figure._replace(boxes=boxes, comfortable=_COMFORTABLE, largest=_LARGEST, marks_before=marks)

    def _with_connectors(self, own: Mapping[str, Box]) -> dict[str, Box]:
        """A row holds its connector. On a classic page with few, an arrow leads to one that stands alone."""
        leaving = [(box, way) for box in own.values() for way in box.ways if way.target and way.target not in own]
        counts = Counter(way.target for _, way in leaving)
        shared = {target for target, times in counts.items() if times > _MOST_REPEATED}
        alone = sum(not box.listed and way.target not in shared for box, way in leaving) + len(shared)
        are_few = self.figure.classic and alone <= 4 + len(own) / 4
        boxes: dict[str, Box] = {}
        for key, box in own.items():
            ways, connectors = [], {}
            for way in box.ways:
                if way.target is None or way.target in own:
                    ways.append(way)
                elif are_few and not way.jumps and (way.target in shared or not box.listed):
                    stand_in = f"\0to {way.target} from {next(iter(own)) if way.target in shared else key}"
                    connectors[stand_in] = connector_box(self._away(Way("", [], way.target)), box.group)
                    ways.append(way._replace(target=stand_in))
                else:
                    ways.append(self._away(way))
            # One that several share comes after the last of them.
            boxes = {other: its for other, its in boxes.items() if other not in connectors}
            boxes[key] = box._replace(ways=tuple(ways), listed=box.listed or any(way.jumps for way in ways))
            boxes |= connectors
        return boxes

    def _away(self, way: Way) -> Way:
        """With room for any mark and any page."""
        most = len(self.figure.boxes)
        target = self.figure.boxes[way.target or ""]._replace(mark="W" + "9" * len(mark_for(most)[1:]))
        page = int("9" * len(str(most // 2 + 4)))
        return way._replace(jumps=True, connector=connector_to(target, way, self.figure.look.say, page))


def _laid_out(figure: Figure, room: Point, effort: float) -> Layout:
    """Routing takes time as the square of the arrows."""
    arrows = max(_MOST_ROUTED_WITH_CARE, figure.arrow_count())
    return laid_out([figure], [room], max(_HASTE, effort * (_MOST_ROUTED_WITH_CARE / arrows) ** 2))
