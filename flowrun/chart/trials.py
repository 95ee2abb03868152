"""Trials of a plan: its arrows routed, its gutters closed up, and the result scored."""

from collections.abc import Sequence
from math import floor
from operator import attrgetter
from typing import NamedTuple

from flowrun.chart.connectors import lettered, troublesome, with_jumps
from flowrun.chart.draft import Draft
from flowrun.chart.figure import Arrow, Figure
from flowrun.chart.frames import Framer
from flowrun.chart.geometry import LEAST_TYPE, TYPE, Point
from flowrun.chart.placement import Placement
from flowrun.chart.plans import Plan, by_hope, hope
from flowrun.chart.routing import Router
from flowrun.chart.sizing import gutters_guessed, sized
from flowrun.chart.spacing import Drawing, Spacer
from flowrun.chart.wave import Detours

MANY_ARROWS, _FEW_ARROWS = 120, 26
_TRIALS, _RIVALS = 7, 3
# Differences of score: one that care may make up, and one that it cannot.
_NEAR, _HOPELESS = 5, 45
SCORE = attrgetter("score")


class Trial(NamedTuple):
    plan: Plan
    draft: Draft
    router: Router
    drawing: Drawing
    gutters: Point
    type_size: float
    score: float


def rivals_among(plans: list[Plan], rooms: Sequence[Point], effort: float) -> list[Trial]:
    """Some are routed in haste. These are the best of them, and those that come near it."""
    trials, hopeless = list[Trial](), max(map(hope, plans)) - _HOPELESS
    for plan in by_hope(plans):
        # Blocks seldom gain much in routing, so those that start too small are tried only if none fits.
        is_small = not plan.figure.classic and plan.type_size < 0.98 * LEAST_TYPE
        is_needless = is_small and any(trial.type_size >= LEAST_TYPE for trial in trials)
        is_needless |= bool(trials) and plan.type_size < 0.88 * LEAST_TYPE
        if not is_needless and hope(plan) > hopeless and len(trials) < max(1, round(_TRIALS * effort)):
            trials.append(untangled(tried(plan, rooms, effort / 6), rooms, effort / 6))
    trials.sort(key=SCORE, reverse=True)
    return [trial for trial in trials[:_RIVALS] if trial.score > trials[0].score - _NEAR]


def best_of(plans: list[Plan], rooms: Sequence[Point], effort: float) -> Trial:
    rivals = rivals_among(plans, rooms, effort)
    for trial in rivals[: 1 + (effort >= 0.9 and len(rivals[0].router.routes) < _FEW_ARROWS)]:
        if trial.type_size > LEAST_TYPE - 0.6 and (effort >= 0.3 or trial.type_size < LEAST_TYPE):
            rivals.append(tried(trial.plan, rooms, effort, trial.gutters))
    return max(rivals, key=SCORE)


def tried(plan: Plan, rooms: Sequence[Point], effort: float, gutters: Point | None = None) -> Trial:
    figure, framers, placement, room, *_ = plan
    sizes = sized(
        placement,
        framers,
        gutters or gutters_guessed(placement, framers),
        rooms[room],
        figure.largest,
        finely=effort > 0.05,
    )
    for tracks in (min(6, 2 + figure.arrow_count() // 6), 14, 40):
        draft = Draft(figure, placement, framers, sizes.widths, tracks)
        router = Router(draft.lattice(), _detours(figure, placement))
        if not (stuck := router.route_all()):
            break
    else:
        return tried(_with_connectors(plan, stuck), rooms, effort, gutters)
    if effort > 0.05:
        router.improve(round(22 * len(router.routes) * effort))
        router.straighten()
    drawing = Spacer(draft, router.routes).closed_up()
    type_size, arrows, crossings = type_size_in(drawing, rooms[room]), max(1, len(router.routes)), router.crossings()
    bends = sum(route.bends for route in router.routes.values())
    tangle = (
        (80 if figure.classic else 45) * (crossings + router.knots()) / max(arrows, 20)
        + 8 * max(0, crossings - most_crossings(arrows))
        + (12 if figure.classic else 5) * bends / arrows
    )
    tangle += router.length() / ((4 if figure.classic else 2) * max(arrows, 20))
    covered = sum(rect.width * rect.height for rect in drawing.rects.values())
    tangle += (6 if figure.classic else 18) * (1 - covered / (drawing.extent.width * drawing.extent.height))
    score = plan._replace(type_size=type_size, widths=sizes.widths).promise - tangle
    gutters = drawing.extent.width - sizes.boxes[0], drawing.extent.height - sizes.boxes[1]
    return Trial(plan, draft, router, drawing, gutters, type_size, score)


def _detours(figure: Figure, placement: Placement) -> Detours:
    """Longer on a dense page, unless there is no room for that. Between bands, a crossing can keep clear of heads."""
    boxes = figure.boxes.values()
    if figure.classic or any(box.tight for box in boxes):
        return Detours(44)
    return Detours(44, 18) if any(box.group for box in boxes) else Detours(52 if placement.stacked else 44)


def untangled(trial: Trial, rooms: Sequence[Point], effort: float) -> Trial:
    """Connectors take the place of the most troublesome arrows, if the page is the better for it.

    In haste, a poster is not routed twice.
    """
    figure = trial.plan.figure
    if trial.type_size < 0.93 * LEAST_TYPE or (effort <= 0.1 and len(trial.router.routes) > 2 * MANY_ARROWS):
        return trial
    if not (worst := troublesome(figure, trial.router, long_too=effort > 0.05 and not figure.classic)):
        return trial
    other = tried(_with_connectors(trial.plan, worst), rooms, effort, trial.gutters)
    return other if other.score > trial.score + 0.5 * len(worst) else trial


def _with_connectors(plan: Plan, arrows: list[Arrow]) -> Plan:
    figure = lettered(with_jumps(plan.figure, arrows))
    framers = {key: Framer(box, figure) for key, box in figure.boxes.items()}
    sides = {arrow: side for arrow, side in plan.placement.sides.items() if not figure.boxes[arrow.source].listed}
    return plan._replace(figure=figure, framers=framers, placement=plan.placement._replace(sides=sides))


def most_crossings(arrows: int) -> int:
    return arrows // 4


def type_size_in(drawing: Drawing, room: Point) -> float:
    scale = min(room[0] / drawing.extent.width, room[1] / drawing.extent.height)
    return min(drawing.figure.largest, floor(TYPE * scale * 10 + 1e-6) / 10)
