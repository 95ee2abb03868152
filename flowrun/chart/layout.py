"""Several layouts of one page are tried and scored, and the best is kept."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from flowrun.chart.connectors import lettered, with_jumps
from flowrun.chart.figure import Arrow, Figure
from flowrun.chart.frames import Framer
from flowrun.chart.geometry import LEAST_TYPE, TYPE, Point
from flowrun.chart.placement import Placement
from flowrun.chart.plans import planned, plans_for, stacked_plans
from flowrun.chart.spacing import Drawing, Spacer
from flowrun.chart.trials import (
    MANY_ARROWS,
    SCORE,
    Trial,
    best_of,
    most_crossings,
    rivals_among,
    tried,
    type_size_in,
    untangled,
)

_MOST_STACKINGS, _TYPE_KEPT = 5, 0.95
# The trouble for each arrow at which a page of many is not worth routing.
_TANGLED = 2


class Layout(NamedTuple):
    """A drawing, and the size of its type in the room of that index."""

    drawing: Drawing
    type_size: float
    room: int
    placement: Placement
    crossings: int

    @property
    def fits(self) -> bool:
        return self.type_size >= LEAST_TYPE

    @property
    def is_tangled(self) -> bool:
        return self.crossings > most_crossings(len(self.drawing.paths))


def laid_out(
    figures: Sequence[Figure], rooms: Sequence[Point], effort: float, tight: Callable[[], Figure] | None = None
) -> Layout:
    """The best of some figures of one flow, in the best of some rooms.

    The first room is preferred, and the first figure is the densest. `tight` gives a last resort.
    """
    best = best_of(plans_for(figures, rooms, effort, by_size=False), rooms, effort)
    # Fitting the page matters more than keeping still when words change, and then more than rows do.
    if 0.88 * LEAST_TYPE < best.type_size < LEAST_TYPE and effort >= 0.3:
        best = max(best, best_of(plans_for(figures, rooms, effort, by_size=True), rooms, effort), key=SCORE)
    best = untangled(best, rooms, effort)
    tangled = best.type_size < LEAST_TYPE + 0.5 and _layout(best).is_tangled
    if (tangled or best.type_size < LEAST_TYPE) and best.type_size > 0.62 * LEAST_TYPE and effort >= 0.3 and tight:
        figure = figures[0] if best.type_size > 0.88 * LEAST_TYPE else tight()
        for seed in range(_MOST_STACKINGS):
            stack = best_of(stacked_plans(figure, rooms, effort, seed), rooms, effort)
            best = max(best, untangled(stack, rooms, effort), key=SCORE)
            if best.type_size >= LEAST_TYPE or max(best.type_size, stack.type_size) <= 0.89 * LEAST_TYPE:
                break
    for _ in range(2 * (effort >= 0.3)):
        if 0.93 * LEAST_TYPE < best.type_size < LEAST_TYPE:
            best = max(tried(best.plan, rooms, effort / 3, best.gutters), best, key=SCORE)
    return _aired(best, rooms[best.plan.room])


def first_choices(figures: Sequence[Figure], rooms: Sequence[Point], effort: float) -> Iterator[Layout]:
    """The best and its near rivals, with no second attempts, and their arrows routed in haste."""
    return map(_layout, rivals_among(plans_for(figures, rooms, effort, by_size=False), rooms, effort))


def reworded(earlier: Layout, figures: Sequence[Figure], rooms: Sequence[Point], effort: float = 0.1) -> Layout | None:
    """With each box where it stood, if one of the figures differs from the earlier one in its words alone."""

    def links(figure: Figure) -> object:
        return figure.classic, [(key, [way.target for way in box.ways]) for key, box in figure.boxes.items()]

    def build(figure: Figure) -> object:
        return [*figure.arrows()], [(box.listed, box.is_labelled, box.group) for box in figure.boxes.values()]

    old = earlier.drawing.figure
    ways = ((key, index, way) for key, box in old.boxes.items() for index, way in enumerate(box.ways))
    jumps = [Arrow(key, index, way.target) for key, index, way in ways if way.jumps and way.target]
    for whole in figures:
        if links(whole) == links(old) and build(figure := lettered(with_jumps(whole, jumps))) == build(old):
            framers = {key: Framer(box, figure) for key, box in figure.boxes.items()}
            plan = planned(figure, framers, earlier.placement, rooms)
            trial = tried(plan, rooms, min(effort, 0.1))
            if effort > 0.1:
                trial = max(trial, tried(plan, rooms, effort, trial.gutters), key=SCORE)
            return _aired(trial, rooms[plan.room])
    return None


def may_fit(figure: Figure, rooms: Sequence[Point], least: float) -> bool:
    """A guess from a hasty placement alone, which spares the routing of one whose type would be under the `least`,
    or whose many arrows would be too tangled to follow.
    """
    arrows = figure.arrow_count()
    return any(
        plan.type_size >= least and (arrows < MANY_ARROWS or plan.placement.trouble < _TANGLED * arrows)
        for plan in plans_for([figure], rooms, 0.1, by_size=False)
    )


def _aired(trial: Trial, room: Point) -> Layout:
    """Spare room goes between the arrows and the boxes. Blocks in ample type give some of it up for that."""
    comfortable = trial.plan.figure.comfortable
    enough = comfortable if trial.type_size >= comfortable else LEAST_TYPE + 0.3
    kept = 1 if trial.plan.figure.classic else _TYPE_KEPT
    size = min(trial.type_size, max(enough, round(trial.type_size * kept, 1)))
    extent = trial.drawing.extent
    slack = room[0] * TYPE / size - extent.width, room[1] * TYPE / size - extent.height
    for share in (0.98, 0.75, 0.5):
        spread = Spacer(trial.draft, trial.router.routes).closed_up((slack[0] * share, slack[1] * share))
        if (reached := type_size_in(spread, room)) >= size:
            return _layout(trial)._replace(drawing=spread, type_size=reached)
    return _layout(trial)


def _layout(trial: Trial) -> Layout:
    return Layout(trial.drawing, trial.type_size, trial.plan.room, trial.plan.placement, trial.router.crossings())
