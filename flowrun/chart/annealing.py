"""Moving boxes about a grid at random, and ever less readily to where they cost more."""

from math import log
from random import Random

from flowrun.chart.grid import Grid

# It starts hotter, the more moves there are for each box.
_WARM, _HOT, _AMPLE_MOVES = 1.5, 4, 600
_POLISH, _COOLING = 0.6, 0.12


def anneal(grid: Grid, moves: int, random: Random) -> None:
    """The best that a long cooling meets is then polished at a low heat."""
    heat = _WARM + (_HOT - _WARM) * min(1, moves / len(grid.at) / _AMPLE_MOVES)
    _cool(grid, heat, moves - moves // 5, random)
    _cool(grid, _POLISH, moves // 5, random)


def _cool(grid: Grid, heat: float, moves: int, random: Random) -> None:
    """The grid is left in the cheapest arrangement that was met."""
    at, shapes, stride = grid.at, grid.shapes, grid.stride
    last = (grid.rows - max(grid.spans)) * stride + grid.columns
    taken = sum(shape << cell for shape, cell in zip(shapes, at, strict=True))
    occupant = {cell: box for box, cell in enumerate(at)}
    own, aims = map(list, zip(*map(grid.own_cost, range(len(at))), strict=True))
    shared = grid.shared_cost(taken, aims)
    best, best_at = sum(own) + shared, at.copy()
    for turn in range(moves if grid.links else 0):
        move = _move(grid, random, occupant)
        if grid.twins and turn % 2:
            move = {twin: at[twin] + cell - at[box] for box, cell in move.items() for twin in grid.alike[box]} | move
        after = taken
        for box in move:
            after ^= shapes[box] << at[box]
        for box, cell in move.items():
            if not 0 <= cell < last or cell % stride >= grid.columns or after & shapes[box] << cell:
                break
            after |= shapes[box] << cell
        else:
            allowed = -heat * _COOLING ** (turn / moves) * log(1 - random.random())
            before = {box: at[box] for box in move}
            for box, cell in move.items():
                at[box] = cell
            costs, new_aims = {each: 0.0 for box in move for each in grid.affected[box]}, aims.copy()
            for box in costs:
                costs[box], new_aims[box] = grid.own_cost(box)
                allowed -= costs[box] - own[box]
            # The shared cost is slow to find, and seldom falls by much.
            if allowed > -3 - 6 * grid.thrift and (cost := grid.shared_cost(after, new_aims)) - shared <= allowed:
                taken, shared, aims, occupant = after, cost, new_aims, {cell: box for box, cell in enumerate(at)}
                for box, cost in costs.items():
                    own[box] = cost
                if sum(own) + shared < best - 1e-6 and not grid.breaches(taken):
                    best, best_at = sum(own) + shared, at.copy()
            else:
                for box, cell in before.items():
                    at[box] = cell
    grid.at = best_at


def _move(grid: Grid, random: Random, occupant: dict[int, int]) -> dict[int, int]:
    """New cells for some boxes."""
    at, stride, chance = grid.at, grid.stride, random.random()
    box = int(random.random() * len(at))
    step = (1, -1, stride, -stride, stride + 1, stride - 1, 1 - stride, -1 - stride)[int(random.random() * 8)]
    if chance < 0.06:
        shift = stride if chance < 0.02 else -stride
        return {each: cell + shift for each, cell in enumerate(at) if cell >= at[box] - at[box] % stride}
    if chance < 0.12 and (group := grid.boxes[box].group):
        return {each: at[each] + step for each in grid.groups[group]}
    if chance > 0.94:
        return _mirrored(grid, at[box], int(random.random() * grid.columns), int(random.random() * 10) + 1)
    if chance < 0.22:
        return {each: at[each] + step for each in grid.below[box]}
    neighbours = grid.sources[box] + grid.targets[box]
    cell = at[neighbours[int(random.random() * len(neighbours))] if neighbours and chance < 0.7 else box] + step
    if chance < 0.32:
        return {each: at[each] + cell - at[box] for each in grid.below[box]}
    if (other := occupant.get(cell, box)) == box:
        return {box: cell}
    if chance % 0.1 < 0.03:
        return {box: cell} | {each: at[each] + step for each in grid.below[other] if each != box}
    return {box: cell, other: at[box]}


def _mirrored(grid: Grid, corner: int, column: int, rows: int) -> dict[int, int]:
    """Some rows from a corner to a column, or if they are many then all the rest, turned from left to right."""
    stride = grid.stride
    (left, right), top = sorted((corner % stride, column)), corner - corner % stride
    bottom = top + stride * (rows if rows <= 5 else grid.rows)
    inside = ((box, cell) for box, cell in enumerate(grid.at) if top <= cell < bottom)
    return {box: cell + left + right - 2 * (cell % stride) for box, cell in inside if left <= cell % stride <= right}
