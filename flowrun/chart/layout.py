"""Several layouts of one page are tried and scored, and the best is kept."""

from collections.abc import Callable, Iterator, Sequence
from math import floor
from operator import attrgetter
from typing import NamedTuple

from flowrun.chart.connectors import lettered, troublesome, with_jumps
from flowrun.chart.draft import Draft
from flowrun.chart.figure import Arrow, Figure
from flowrun.chart.frames import Framer
from flowrun.chart.geometry import LEAST_TYPE, TYPE, Point
from flowrun.chart.placement import Placement
from flowrun.chart.plans import Plan, by_hope, hope, planned, plans_for, stacked_plans
from flowrun.chart.routing import Detours, Router
from flowrun.chart.sizing import gutters_guessed, sized
from flowrun.chart.spacing import Drawing, Spacer

_TRIALS, _RIVALS, _NEAR, _MOST_STACKINGS = 7, 3, 5, 5
_TYPE_KEPT = 0.95
_FEW_ARROWS, _MANY_ARROWS, _TANGLED = 26, 120, 2
_SCORE = attrgetter("score")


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
        return self.crossings > _most_crossings(len(self.drawing.paths))


class _Trial(NamedTuple):
    plan: Plan
    draft: Draft
    router: Router
    drawing: Drawing
    gutters: Point
    type_size: float
    score: float


def laid_out(
    figures: Sequence[Figure], rooms: Sequence[Point], effort: float, tight: Callable[[], Figure] | None = None
) -> Layout:
    """The best of some figures of one flow, in the best of some rooms.

    The first room is preferred, and the first figure is the densest. `tight` gives a last resort.
    """
    best = _best(plans_for(figures, rooms, effort, by_size=False), rooms, effort)
    # Fitting the page matters more than keeping still when words change, and then more than rows do.
    if 0.88 * LEAST_TYPE < best.type_size < LEAST_TYPE and effort >= 0.3:
        best = max(best, _best(plans_for(figures, rooms, effort, by_size=True), rooms, effort), key=_SCORE)
    best = _untangled(best, rooms, effort)
    tangled = best.type_size < LEAST_TYPE + 0.5 and _layout(best).is_tangled
    if (tangled or best.type_size < LEAST_TYPE) and best.type_size > 0.62 * LEAST_TYPE and effort >= 0.3 and tight:
        figure = figures[0] if best.type_size > 0.88 * LEAST_TYPE else tight()
        for seed in range(_MOST_STACKINGS):
            stack = _best(stacked_plans(figure, rooms, effort, seed), rooms, effort)
            best = max(best, _untangled(stack, rooms, effort), key=_SCORE)
            if best.type_size >= LEAST_TYPE or max(best.type_size, stack.type_size) <= 0.89 * LEAST_TYPE:
                break
    for _ in range(2 * (effort >= 0.3)):
        if 0.93 * LEAST_TYPE < best.type_size < LEAST_TYPE:
            best = max(_tried(best.plan, rooms, effort / 3, best.gutters), best, key=_SCORE)
    return _aired(best, rooms[best.plan.room])


def first_choices(figures: Sequence[Figure], rooms: Sequence[Point], effort: float) -> Iterator[Layout]:
    """The best and its near rivals, with no second attempts, and their arrows routed in haste."""
    return map(_layout, _rivals(plans_for(figures, rooms, effort, by_size=False), rooms, effort))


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
            trial = _tried(plan, rooms, min(effort, 0.1))
            if effort > 0.1:
                trial = max(trial, _tried(plan, rooms, effort, trial.gutters), key=_SCORE)
            return _aired(trial, rooms[plan.room])
    return None


def may_fit(figure: Figure, rooms: Sequence[Point], least: float) -> bool:
    """A guess from a hasty placement alone, which spares the routing of one whose type would be under the `least`,
    or whose many arrows would be too tangled to follow.
    """
    arrows = sum(1 for _ in figure.arrows())
    return any(
        plan.type_size >= least and (arrows < _MANY_ARROWS or plan.placement.trouble < _TANGLED * arrows)
        for plan in plans_for([figure], rooms, 0.1, by_size=False)
    )


def _aired(trial: _Trial, room: Point) -> Layout:
    """Spare room goes between the arrows and the boxes. Blocks in ample type give some of it up for that."""
    comfortable = trial.plan.figure.comfortable
    enough = comfortable if trial.type_size >= comfortable else LEAST_TYPE + 0.3
    kept = 1 if trial.plan.figure.classic else _TYPE_KEPT
    size = min(trial.type_size, max(enough, round(trial.type_size * kept, 1)))
    extent = trial.drawing.extent
    slack = room[0] * TYPE / size - extent.width, room[1] * TYPE / size - extent.height
    for share in (0.98, 0.75, 0.5):
        spread = Spacer(trial.draft, trial.router.routes).closed_up((slack[0] * share, slack[1] * share))
        if (reached := _type_size(spread, room)) >= size:
            return _layout(trial)._replace(drawing=spread, type_size=reached)
    return _layout(trial)


def _layout(trial: _Trial) -> Layout:
    return Layout(trial.drawing, trial.type_size, trial.plan.room, trial.plan.placement, trial.router.crossings())


def _rivals(plans: list[Plan], rooms: Sequence[Point], effort: float) -> list[_Trial]:
    """Some are routed in haste. These are the best of them, and those that come near it."""
    trials, hopeless = list[_Trial](), max(map(hope, plans)) - 45
    for plan in by_hope(plans):
        # Blocks seldom gain much in routing, so those that start too small are tried only if none fits.
        is_small = not plan.figure.classic and plan.type_size < 0.98 * LEAST_TYPE
        is_needless = is_small and any(trial.type_size >= LEAST_TYPE for trial in trials)
        is_needless |= bool(trials) and plan.type_size < 0.88 * LEAST_TYPE
        if not is_needless and hope(plan) > hopeless and len(trials) < max(1, round(_TRIALS * effort)):
            trials.append(_untangled(_tried(plan, rooms, effort / 6), rooms, effort / 6))
    trials.sort(key=_SCORE, reverse=True)
    return [trial for trial in trials[:_RIVALS] if trial.score > trials[0].score - _NEAR]


def _best(plans: list[Plan], rooms: Sequence[Point], effort: float) -> _Trial:
    rivals = _rivals(plans, rooms, effort)
    for trial in rivals[: 1 + (effort >= 0.9 and len(rivals[0].router.routes) < _FEW_ARROWS)]:
        if trial.type_size > LEAST_TYPE - 0.6 and (effort >= 0.3 or trial.type_size < LEAST_TYPE):
            rivals.append(_tried(trial.plan, rooms, effort, trial.gutters))
    return max(rivals, key=_SCORE)


def _tried(plan: Plan, rooms: Sequence[Point], effort: float, gutters: Point | None = None) -> _Trial:
    figure, framers, placement, room, *_ = plan
    sizes = sized(
        placement,
        framers,
        gutters or gutters_guessed(placement, framers),
        rooms[room],
        figure.largest,
        finely=effort > 0.05,
    )
    for tracks in (min(6, 2 + sum(1 for _ in figure.arrows()) // 6), 14, 40):
        draft = Draft(figure, placement, framers, sizes.widths, tracks)
        router = Router(draft.lattice(), _detours(figure, placement))
        if not (stuck := router.route_all()):
            break
    else:
        return _tried(_with_connectors(plan, stuck), rooms, effort, gutters)
    if effort > 0.05:
        router.improve(round(22 * len(router.routes) * effort))
        router.straighten()
    drawing = Spacer(draft, router.routes).closed_up()
    type_size, arrows, crossings = _type_size(drawing, rooms[room]), max(1, len(router.routes)), router.crossings()
    bends = sum(route.bends for route in router.routes.values())
    tangle = (
        (80 if figure.classic else 45) * (crossings + router.knots() / 2) / max(arrows, 20)
        + 8 * max(0, crossings - _most_crossings(arrows))
        + (12 if figure.classic else 5) * bends / arrows
    )
    tangle += router.length() / ((4 if figure.classic else 2) * max(arrows, 20))
    covered = sum(rect.width * rect.height for rect in drawing.rects.values())
    tangle += (6 if figure.classic else 18) * (1 - covered / (drawing.extent.width * drawing.extent.height))
    score = plan._replace(type_size=type_size, widths=sizes.widths).promise - tangle
    gutters = drawing.extent.width - sizes.boxes[0], drawing.extent.height - sizes.boxes[1]
    return _Trial(plan, draft, router, drawing, gutters, type_size, score)


def _detours(figure: Figure, placement: Placement) -> Detours:
    """Longer on a dense page, unless there is no room for that. Between bands, a crossing can keep clear of heads."""
    boxes = figure.boxes.values()
    if figure.classic or any(box.tight for box in boxes):
        return Detours(44)
    return Detours(44, 18) if any(box.group for box in boxes) else Detours(52 if placement.stacked else 44)


def _untangled(trial: _Trial, rooms: Sequence[Point], effort: float) -> _Trial:
    """Connectors take the place of the most troublesome arrows, if the page is the better for it.

    In haste, a poster is not routed twice.
    """
    figure = trial.plan.figure
    if trial.type_size < 0.93 * LEAST_TYPE or (effort <= 0.1 and len(trial.router.routes) > 2 * _MANY_ARROWS):
        return trial
    if not (worst := troublesome(figure, trial.router, long_too=effort > 0.05 and not figure.classic)):
        return trial
    other = _tried(_with_connectors(trial.plan, worst), rooms, effort, trial.gutters)
    return other if other.score > trial.score + 0.5 * len(worst) else trial


def _with_connectors(plan: Plan, arrows: list[Arrow]) -> Plan:
    figure = lettered(with_jumps(plan.figure, arrows))
    framers = {key: Framer(box, figure) for key, box in figure.boxes.items()}
    sides = {arrow: side for arrow, side in plan.placement.sides.items() if not figure.boxes[arrow.source].listed}
    return plan._replace(figure=figure, framers=framers, placement=plan.placement._replace(sides=sides))


def _most_crossings(arrows: int) -> int:
    return arrows // 4


def _type_size(drawing: Drawing, room: Point) -> float:
    scale = min(room[0] / drawing.extent.width, room[1] / drawing.extent.height)
    return min(drawing.figure.largest, floor(TYPE * scale * 10 + 1e-6) / 10)
