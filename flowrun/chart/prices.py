"""What an arrow costs, by the side of its box that it leaves and the cell that it leads to."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import Literal, TypeAlias

from flowrun.chart.figure import Box
from flowrun.chart.geometry import Side

# The sides that labelled arrows may leave by. Read across or else down, the choices keep their order.
_SIDES: dict[int, list[tuple[Side, ...]]] = {
    1: [("bottom",), ("right",), ("left",)],
    2: [("bottom", "right"), ("left", "bottom"), ("left", "right"), ("right", "bottom")],
    3: [("left", "bottom", "right"), ("left", "right", "bottom")],
}
# An arrow is on the main path, or branches from it, or shares a line with several others, or goes back.
Role: TypeAlias = Literal["main", "branch", "shared", "back"]
WEIGHTS: dict[Role, float] = {"main": 1.5, "branch": 1, "shared": 0.45, "back": 0.55}
_BEND, _HOOK = 0.7, 2.5
# In cells of length: an arrow with a box in its way, a crossing, a label aimed at the wrong box, a box out of line.
BLOCKED, CROSSING, MISLEADING, OUT_OF_LINE = 3.0, 3.5, 3.0, 3.0
_NEAREST = 9


@dataclass(frozen=True, eq=False)
class Prices:
    """`all` go by the difference of two cells' numbers, where a negative one counts from the end.

    The `nearest` are the cheapest few of those differences.
    """

    all: list[float]
    nearest: list[int]


def sides_of(box: Box) -> list[tuple[Side, ...]]:
    """One label among bare arrows has no order to keep."""
    if len(box.ways) > 1 == sum(bool(way.cue) and not way.evident for way in box.ways):
        return list(permutations(_SIDES[3][0], len(box.ways)))
    return _SIDES[len(box.ways)]


def _price(side: str, role: Role, across: int, down: int) -> float:
    """The cost of an arrow that leaves by a side, or from a "row", or "anywhere", for a box that far away."""
    if side == "anywhere":
        return min(_price(each, role, across, down) + 0.2 * (each != "bottom") for each in ("bottom", "left", "right"))
    outward = -across if side == "left" else abs(across) if side == "row" else across
    if side == "bottom":
        bends = (0 if across == 0 else 1.6) if down > 0 else 4
    elif side == "row":
        bends = (0.6 if down == 0 else 1) if across else 1.3
    else:
        bends = (0 if down == 0 else 1) if outward > 0 else 4 if outward == 0 else 9
    against = 3.5 - down if down < 0 else 0.5 + 1.2 * (role == "main") if down == 0 and across < 0 else 0
    # A way on that sets out downwards and has to climb back is a puzzle, whatever its role.
    hook = _HOOK * (side == "bottom" and down <= 0 and role != "back")
    return WEIGHTS[role] * (abs(across) + abs(down) + _BEND * bends + against * (role != "back")) + hook


@lru_cache(1024)
def prices_of(side: str, role: Role, stride: int, rows: int, lower: int) -> Prices:
    """From a tall box, the arrow may start some rows `lower` than the box's own cell."""
    prices, acrosses = [0.0] * (2 * stride * (rows + 1)), range(1 - stride // 2, stride // 2)
    for down in range(-rows, rows + 1):
        for across in acrosses:
            sideways = 0.5 * (role == "main" and across != 0 and side != "row")
            prices[down * stride + across] = _price(side, role, across, down - lower) + sideways
    near = (down * stride + across for down in range(min(rows, lower + 4)) for across in acrosses if down or across)
    return Prices(prices, sorted(near, key=prices.__getitem__)[:_NEAREST])


@lru_cache(1024)
def least_of(*tables: Prices) -> list[float]:
    return list(map(min, zip(*(table.all for table in tables), strict=True)))
