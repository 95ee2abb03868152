"""Several layouts of one page are tried and scored, and the best is kept."""

from collections.abc import Callable, Sequence
from functools import partial
from math import floor, sqrt
from operator import attrgetter
from typing import NamedTuple

from flowrun.chart.connectors import allowance, lettered, restarts, with_jumps
from flowrun.chart.draft import Draft
from flowrun.chart.figure import UNTITLED, Arrow, Figure
from flowrun.chart.frames import Framer
from flowrun.chart.geometry import COMFORTABLE_TYPE, LEADING, LEAST_TYPE, MOST_TYPE, TYPE, TYPICAL_WIDTH, Point
from flowrun.chart.placement import Placement, bulk_of, placed
from flowrun.chart.routing import Router
from flowrun.chart.sizing import gutters_guessed, sized
from flowrun.chart.spacing import Drawing, Spacer
from flowrun.chart.stacking import STACK_GAP, stacked
from flowrun.progress import checkpoint

# In points of text: a figure whose boxes hold less on average is light, and is expected to look classic.
_LIGHT = 480
# In all: a longer figure is not worth cramping for the sake of comfortable type.
_SHORT = 7000
_MOVES_FOR_A_BOX, _MOST_STACKINGS = 320, 3
_TYPE_KEPT, _EMPTINESS = 0.95, 12
_NEARLY = 2
_SCORE = attrgetter("score")


class Layout(NamedTuple):
    """A drawing, and the size of its type in the room of that index."""

    drawing: Drawing
    type_size: float
    room: int
    placement: Placement

    @property
    def fits(self) -> bool:
        return self.type_size >= LEAST_TYPE


class _Plan(NamedTuple):
    figure: Figure
    framers: dict[str, Framer]
    placement: Placement
    room: int
    type_size: float
    widths: tuple[float, ...]

    @property
    def promise(self) -> float:
        links = max(1, sum(len(box.ways) for box in self.figure.boxes.values()))
        # Rows of prose read badly in narrow columns, and very wide ones make a list of a chart.
        cramp = 0.2 * max(0, 170 - min(self.widths), min(self.widths) - 250)
        cramp *= not self.figure.classic and self.type_size >= LEAST_TYPE
        return _merit(self, self.type_size) - 5 * self.placement.cost / links - 3 * self.placement.disorder - cramp


class _Trial(NamedTuple):
    plan: _Plan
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
    best = _best(_plans(figures, rooms, effort, by_size=False), rooms, effort)
    # Fitting the page matters more than keeping still when words change, and then more than rows do.
    if 0.88 * LEAST_TYPE < best.type_size < LEAST_TYPE and effort >= 0.3:
        best = max(best, _best(_plans(figures, rooms, effort, by_size=True), rooms, effort), key=_SCORE)
    best = _untangled(best, rooms, effort)
    tangled = best.type_size < LEAST_TYPE + 0.5 and best.router.crossings() > len(best.router.routes) / 4
    if (tangled or best.type_size < LEAST_TYPE) and best.type_size > 0.62 * LEAST_TYPE and effort >= 0.3 and tight:
        figure = figures[0] if best.type_size > 0.88 * LEAST_TYPE else tight()
        for seed in range(_MOST_STACKINGS):
            stack = _best(_stacked_plans(figure, rooms, effort, seed), rooms, effort)
            best = max(best, _untangled(stack, rooms, effort), key=_SCORE)
            if not 0.95 * LEAST_TYPE < best.type_size < LEAST_TYPE:
                break
    for _ in range(2 * (effort >= 0.3)):
        if 0.93 * LEAST_TYPE < best.type_size < LEAST_TYPE:
            best = max(_tried(best.plan, rooms, effort / 3, best.gutters), best, key=_SCORE)
    return _aired(best, rooms[best.plan.room])


def reworded(earlier: Layout, figures: Sequence[Figure], rooms: Sequence[Point]) -> Layout | None:
    """In haste, with each box where it stood, if one of the figures differs from the earlier one in its words alone."""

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
            plan = _planned(figure, framers, earlier.placement, rooms)
            return _aired(_tried(plan, rooms, 0.1), rooms[plan.room])
    return None


def may_fit(figure: Figure, rooms: Sequence[Point]) -> bool:
    """A guess from a hasty placement alone, which spares the routing of a hopeless one."""
    return max(plan.type_size for plan in _plans([figure], rooms, 0.1, by_size=False)) >= 0.9 * LEAST_TYPE


def _aired(trial: _Trial, room: Point) -> Layout:
    """Spare room goes between the arrows and the boxes. Blocks in ample type give some of it up for that."""
    enough = COMFORTABLE_TYPE if trial.type_size >= COMFORTABLE_TYPE else LEAST_TYPE + 0.3
    kept = 1 if trial.plan.figure.classic else _TYPE_KEPT
    size = min(trial.type_size, max(enough, round(trial.type_size * kept, 1)))
    extent = trial.drawing.extent
    slack = room[0] * TYPE / size - extent.width, room[1] * TYPE / size - extent.height
    for share in (0.98, 0.75, 0.5):
        spread = Spacer(trial.draft, trial.router.routes).closed_up((slack[0] * share, slack[1] * share))
        if (reached := _type_size(spread, room)) >= size:
            return Layout(spread, reached, trial.plan.room, trial.plan.placement)
    return Layout(trial.drawing, trial.type_size, trial.plan.room, trial.plan.placement)


def _best(plans: list[_Plan], rooms: Sequence[Point], effort: float) -> _Trial:
    """Among those that are nearly as good as any, the size of type has no say, so a few words seldom tip the choice."""
    different: list[_Plan] = []
    for plan in sorted(plans, key=_hope, reverse=True):
        if plan.promise > plans[0].promise - 45 and all(
            plan.placement.cells != each.placement.cells for each in different
        ):
            different.append(plan)
    trials = [_tried(plan, rooms, effort / 6) for plan in different[: max(1, round(4 * effort))]]
    good = (trial for trial in trials if trial.score > max(map(_SCORE, trials)) - _NEARLY)
    best = min(good, key=lambda trial: (trial.router.crossings(), trial.plan.placement.cost))
    if best.type_size > LEAST_TYPE - 0.6 and (effort >= 0.3 or best.type_size < LEAST_TYPE):
        best = max(best, _tried(best.plan, rooms, effort, best.gutters), key=_SCORE)
    return best


def _plans(figures: Sequence[Figure], rooms: Sequence[Point], effort: float, *, by_size: bool) -> list[_Plan]:
    """Each figure is placed in haste on grids of several widths, and then with care on those that promise most."""
    plans: dict[tuple[int, int], list[_Plan]] = {}
    annealers = []
    for index, whole in enumerate(figures):
        figure = lettered(with_jumps(whole, restarts(whole)))
        framers = {key: Framer(box, figure) for key, box in figure.boxes.items()}
        frames = [framer.at(TYPICAL_WIDTH) for framer in framers.values()]
        bulks = [frame.height / LEADING for frame in frames] if by_size else list(map(bulk_of, figure.boxes.values()))
        annealers.append(partial(_annealed, figure, framers, bulks, rooms))
        area = sum((frame.width + 24) * (frame.height + 24) for frame in frames)
        if index and area * (LEAST_TYPE / TYPE) ** 2 > 0.8 * rooms[0][0] * rooms[0][1]:
            continue
        ratios = (0.55, 0.72, 0.9, 1.15, 1.5) if effort >= 0.3 else (0.65, 0.85) if effort >= 0.1 else (0.85,)
        for columns in sorted({max(1, round(sqrt(len(framers)) * ratio)) for ratio in ratios}):
            plans[index, columns] = [annealers[index](columns, 0.45 if effort >= 0.1 else 1.5, min(effort, 0.25), 0)]
    if effort >= 0.3:
        for index, columns in sorted(plans, key=lambda key: -_hope(plans[key][0]))[: 3 - by_size]:
            hasty = plans[index, columns][0]
            roomy = (0.1, 0.3 if hasty.figure.classic else 0.6)
            for seed, thrift in enumerate(roomy if hasty.type_size > COMFORTABLE_TYPE else (0.9, 0.35), 1):
                plans[index, columns].append(annealers[index](columns, thrift, effort, seed))
    return sorted((plan for some in plans.values() for plan in some), key=lambda plan: -plan.promise)


def _stacked_plans(whole: Figure, rooms: Sequence[Point], effort: float, seed: int) -> list[_Plan]:
    """The two numbers of columns that need least height. There can be no bands, so a group titles its first box."""
    firsts = {box.group: key for key, box in reversed(list(whole.boxes.items())) if not box.group.startswith(UNTITLED)}
    titles = {key: group for group, key in firsts.items()}
    boxes = {key: box._replace(group="", title=box.title or titles.get(key, "")) for key, box in whole.boxes.items()}
    figure = lettered(with_jumps(whole._replace(boxes=boxes, classic=False), restarts(whole)))
    framers = {key: Framer(box, figure) for key, box in figure.boxes.items()}
    width, height = (side * TYPE / LEAST_TYPE for side in rooms[0])
    options: list[tuple[float, int, list[float]]] = []
    narrowest = max(100, *(framer.narrowest for framer in framers.values()))
    for columns in range(max(1, int(width / 260)), int(width / 100) + 2):
        if (each := ((width - 12) / columns - 24) // 6 * 6) >= narrowest - 6 or not options:
            heights = [framer.at(each).height for framer in framers.values()]
            options.append(((sum(heights) + STACK_GAP * len(heights)) / columns, columns, heights))
    # Of those that leave room to spare, the fewest columns have the fewest gutters to cross.
    options.sort(key=lambda option: (max(option[0], 0.86 * height), option[1]))
    moves = round(_MOVES_FOR_A_BOX * len(boxes) * effort)
    plans = [
        _planned(
            figure,
            framers,
            stacked(figure, heights, columns, max(least, min(1.1 * least, 0.92 * height)), moves, seed),
            rooms[:1],
        )
        for least, columns, heights in options[:2]
    ]
    return sorted(plans, key=lambda plan: -plan.promise)


def _hope(plan: _Plan) -> float:
    """Care usually gains a little type."""
    return plan._replace(type_size=min(MOST_TYPE, 1.07 * plan.type_size)).promise


def _annealed(
    figure: Figure,
    framers: dict[str, Framer],
    bulks: list[float],
    rooms: Sequence[Point],
    columns: int,
    thrift: float,
    effort: float,
    seed: int,
) -> _Plan:
    moves = round(_MOVES_FOR_A_BOX * len(framers) * effort)
    return _planned(figure, framers, placed(figure, bulks, columns, thrift, moves, seed), rooms)


def _planned(figure: Figure, framers: dict[str, Framer], placement: Placement, rooms: Sequence[Point]) -> _Plan:
    checkpoint()
    gutters = gutters_guessed(placement, framers)
    sizes = [sized(placement, framers, gutters, room, finely=False) for room in rooms]
    plans = (_Plan(figure, framers, placement, at, each.scale * TYPE, each.widths) for at, each in enumerate(sizes))
    return max(plans, key=lambda plan: plan.promise)


def _merit(plan: _Plan, type_size: float) -> float:
    """Legible type comes first, then comfortable type, then the look that suits the flow."""
    merit = 0.7 * type_size + 5 * min(type_size, COMFORTABLE_TYPE) + 40 * min(type_size, LEAST_TYPE)
    length = sum(framer.length for framer in plan.framers.values())
    merit += 8 * (type_size >= COMFORTABLE_TYPE and length < _SHORT) + 30 * (type_size >= LEAST_TYPE) - 1.5 * plan.room
    if plan.figure.classic:
        boxes = plan.figure.boxes.values()
        light = length < _LIGHT * len(boxes)
        merit += (
            (18 if type_size >= COMFORTABLE_TYPE else 6)
            * light
            * (1 - 2.5 * sum(box.listed for box in boxes) / len(boxes))
        )
    return merit


def _tried(plan: _Plan, rooms: Sequence[Point], effort: float, gutters: Point | None = None) -> _Trial:
    figure, framers, placement, room, *_ = plan
    sizes = sized(placement, framers, gutters or gutters_guessed(placement, framers), rooms[room], finely=effort > 0.05)
    for tracks in (6, 14, 40):
        draft = Draft(figure, placement, framers, sizes.widths, tracks)
        router = Router(draft.lattice(), _detour(figure, placement))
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
    tangle = 30 * crossings / max(arrows, 20) + 8 * max(0, crossings - arrows // 4) + 5 * bends / arrows
    tangle += router.length() / (4 * max(arrows, 20))
    if not figure.classic:
        covered = sum(rect.width * rect.height for rect in drawing.rects.values())
        tangle += _EMPTINESS * (1 - covered / (drawing.extent.width * drawing.extent.height))
    score = plan._replace(type_size=type_size, widths=sizes.widths).promise - tangle
    gutters = drawing.extent.width - sizes.boxes[0], drawing.extent.height - sizes.boxes[1]
    return _Trial(plan, draft, router, drawing, gutters, type_size, score)


def _detour(figure: Figure, placement: Placement) -> int:
    """How far an arrow goes to avoid a crossing: further on a dense page, unless there is no room for that."""
    boxes = figure.boxes.values()
    dense = not figure.classic and (placement.stacked or any(box.group for box in boxes))
    return 60 if dense and not any(box.tight for box in boxes) else 44


def _untangled(trial: _Trial, rooms: Sequence[Point], effort: float) -> _Trial:
    """Connectors take the place of the arrows that cross most, if the page is the better for it."""
    figure, router = trial.plan.figure, trial.router
    worst: list[Arrow] = []
    routes = router.routes

    def nuisance(arrow: Arrow) -> tuple[float, int]:
        """On a row of several lines, a connector would seem to belong to the last alone."""
        lines = len(figure.boxes[arrow.source].ways[arrow.way].text)
        return router.crossings_of(arrow) / (1 + 3 * (lines > 1)), len(routes[arrow].spots)

    while (
        trial.type_size >= 0.93 * LEAST_TYPE
        and len(worst) < allowance(figure)
        and router.crossings() > max(3, len(router.routes) / 6)
    ):
        worst.append(max(router.routes, key=nuisance))
        router.routes = {arrow: route for arrow, route in routes.items() if arrow not in worst}
    router.routes = routes
    if not worst:
        return trial
    other = _tried(_with_connectors(trial.plan, worst), rooms, effort, trial.gutters)
    return other if other.score > trial.score + 0.5 * len(worst) else trial


def _with_connectors(plan: _Plan, arrows: list[Arrow]) -> _Plan:
    figure = lettered(with_jumps(plan.figure, arrows))
    framers = {key: Framer(box, figure) for key, box in figure.boxes.items()}
    sides = {arrow: side for arrow, side in plan.placement.sides.items() if not figure.boxes[arrow.source].listed}
    return plan._replace(figure=figure, framers=framers, placement=plan.placement._replace(sides=sides))


def _type_size(drawing: Drawing, room: Point) -> float:
    scale = min(room[0] / drawing.extent.width, room[1] / drawing.extent.height)
    return min(MOST_TYPE, floor(TYPE * scale * 10 + 1e-6) / 10)
