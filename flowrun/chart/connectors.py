"""Connectors: words that stand in for an arrow, and the mark by which they are matched with its box."""

from collections.abc import Collection

from flowrun.chart.figure import ENDINGS, Arrow, Box, Figure, Way
from flowrun.chart.routing import Router
from flowrun.sheet.phrases import Phrases
from flowrun.text import abridged

# Within a page, at most one arrow in this many is replaced.
ONE_IN = 8
_SUSPECTS, _LONG_ARROW = 12, 125
_NAME_IN_A_ROW, _NAME_ALONE = 30, 60
_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"


def with_jumps(figure: Figure, arrows: Collection[Arrow]) -> Figure:
    boxes = dict(figure.boxes)
    for source, index, target in arrows:
        ways = list(boxes[source].ways)
        # No connector leads to another.
        onward = boxes[target].ways[0] if boxes[target].shape == "connector" else ways[index]
        ways[index] = ways[index]._replace(jumps=True, target=onward.target, connector=onward.connector)
        boxes[source] = boxes[source]._replace(ways=tuple(ways), listed=True)
    return figure._replace(boxes=boxes)


def restarts(figure: Figure) -> list[Arrow]:
    """The arrows from endings back to the beginning, if connectors may stand in for them all."""
    boxes = figure.boxes
    found = [
        each for each in figure.arrows() if _starts_again(figure, boxes[each.source], boxes[each.source].ways[each.way])
    ]
    return found if len(found) <= allowance(figure) else []


def troublesome(figure: Figure, router: Router, *, long_too: bool) -> list[Arrow]:
    """Those that cost most, for as long as the page is tangled. If `long_too`, so are any that go very far."""
    worst: list[Arrow] = []

    def relief(arrow: Arrow) -> float:
        """Connectors to one box are one thing to learn. On a row of several lines, one seems to belong to the last."""
        is_usual = any(arrow.target == other.target for other in worst)
        has_lines = len(figure.boxes[arrow.source].ways[arrow.way].text) > 1
        return (cost - router.without([arrow]).cost()) * (1 + 0.3 * is_usual) / (1 + 3 * has_lines)

    for _ in range(allowance(figure)):
        is_tangled, cost = router.crossings() > max(3, len(router.routes) / 6), router.cost()
        dearest = router.dearest()[:_SUSPECTS] if is_tangled or long_too else []
        if not (suspects := [arrow for arrow in dearest if figure.boxes[arrow.target].shape != "connector"]):
            break
        if relief(arrow := max(suspects, key=relief)) < _LONG_ARROW and not is_tangled:
            break
        worst.append(arrow)
        router = router.without([arrow])
    return worst


def _starts_again(figure: Figure, box: Box, way: Way) -> bool:
    first, start = next(iter(figure.boxes.items()))
    beginning = (
        [first, *(each.target for each in start.ways)] if start.shape == "start" else [first] * bool(start.banner)
    )
    return way.target in beginning and bool(way.ending or box.shape in ENDINGS)


def allowance(figure: Figure) -> int:
    """How many more arrows may be replaced."""
    replaced = sum(way.jumps and way.target in figure.boxes for box in figure.boxes.values() for way in box.ways)
    return (replaced + figure.arrow_count()) // ONE_IN - replaced


def lettered(figure: Figure) -> Figure:
    """Give words to the connectors that have none yet, and a letter to each box that they lead to."""
    boxes = dict(figure.boxes)
    wanted = {way.target for box in boxes.values() for way in box.ways if way.jumps and not way.connector}
    used = figure.marks_before + sum(bool(box.mark) for box in boxes.values())
    for index, key in enumerate([key for key in boxes if key in wanted and not boxes[key].mark], used):
        boxes[key] = boxes[key]._replace(mark=mark_for(index))
    for key, box in boxes.items():
        ways = (
            way._replace(
                connector=connector_to(boxes[way.target], way, figure.look.say, afresh=_starts_again(figure, box, way))
            )
            if way.jumps and way.target and not way.connector
            else way
            for way in box.ways
        )
        boxes[key] = box._replace(ways=tuple(ways))
    return figure._replace(boxes=boxes)


def mark_for(index: int) -> str:
    rounds, letter = divmod(index, len(_LETTERS))
    return _LETTERS[letter] + str(rounds or "")


def connector_to(box: Box, way: Way, say: Phrases, page: int = 0, *, afresh: bool = False) -> str:
    """The box's mark, its name unless the row has just said it, and its page."""
    name = say("Start again") if afresh else abridged(box.name, _NAME_IN_A_ROW if way.cue or way.text else _NAME_ALONE)
    is_said = page and not way.text and way.cue.casefold().startswith(name.rstrip("…").casefold())
    where = [name] * (not is_said) + [say("p. {page}", page=page).replace(" ", "\xa0")] * bool(page)
    return "\xa0·\xa0".join(filter(None, (box.mark, ", ".join(where))))


def connector_box(way: Way, group: str) -> Box:
    return Box("", "connector", "", [], (way,), group=group)
