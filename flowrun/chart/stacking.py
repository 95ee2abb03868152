"""The tightest placement: columns of boxes with no rows, for a figure that would not otherwise fit its page."""

from bisect import bisect
from collections.abc import Sequence
from math import log
from random import Random

from flowrun.chart.figure import Figure
from flowrun.chart.placement import Cell, Placement

STACK_GAP = 18
# In points: the height that counts as much as a step to the next column, and the overflow that does.
_STEP, _OVERFLOW = 75, 7
_HOT, _COLD = 2.2, 0.15


def stacked(figure: Figure, heights: Sequence[float], columns: int, most: float, moves: int, seed: int) -> Placement:
    """No column should be taller than `most`. Each box of the result has a row of its own."""
    stacks = _Stacks(figure, [height + STACK_GAP for height in heights], columns, most + STACK_GAP)
    cost = stacks.anneal(moves, Random(seed))
    keys, used = list(figure.boxes), [column for column in stacks.columns if column]
    order = [(index, box) for index, column in enumerate(used) for box in column]
    cells = {keys[box]: Cell(index, row, 1) for row, (index, box) in enumerate(order)}
    return Placement(cells, {}, cost, 0, stacked=True)


class _Stacks:
    def __init__(self, figure: Figure, heights: list[float], columns: int, most: float) -> None:
        number = {key: index for index, key in enumerate(figure.boxes)}
        self.links = sorted({(number[one], number[other]) for one, _, other in figure.arrows() if one != other})
        # The arrow from the start counts several times over, so that there is no doubt where to begin.
        self.links += [link for link in self.links if not link[0]] * 3
        self.heights, self.most = heights, most
        self.columns: list[list[int]] = [[] for _ in range(columns)]
        self.across, self.tops, self.ends = [0] * len(heights), [0.0] * len(heights), [0.0] * columns
        for box in range(len(heights)):
            shortest = self.ends.index(min(self.ends))
            self._set(shortest, [*self.columns[shortest], box])

    def _set(self, index: int, column: list[int]) -> None:
        self.columns[index], top = column, 0.0
        for box in column:
            self.across[box], self.tops[box] = index, top
            top += self.heights[box]
        self.ends[index] = top

    def _arrow_cost(self) -> float:
        across, tops, heights, cost = self.across, self.tops, self.heights, 0.0
        for box, to in self.links:
            sideways, down = abs(across[to] - across[box]), tops[to] - tops[box]
            past = down - heights[box] if down > 0 else -down
            price = sideways * (sideways + 2) / 3 + (past / _STEP + 0.5 * (not sideways) if past > 1 else 0)
            cost += 0.6 * price if to < box else price + (1.5 - down / _STEP if down < -25 else 0)
        return cost

    def _overflow(self) -> float:
        return sum(end - self.most for end in self.ends if end > self.most) / _OVERFLOW

    def anneal(self, moves: int, random: Random) -> float:
        """A box moves to about where a neighbour is, or changes places with what is there. The start stays first."""
        cost = self._arrow_cost() + self._overflow()
        least, best = cost, self.columns.copy()
        for turn in range(moves if self.links else 0):
            box, near = random.choice(self.links)[:: random.choice((1, -1))]
            near = box if turn % 3 == 0 else near
            source, goal = self.across[box], self.across[near] + random.randrange(-1, 2)
            if not box or not 0 <= goal < len(self.columns):
                continue
            before = {source: self.columns[source], goal: self.columns[goal]}
            after = {index: column.copy() for index, column in before.items()}
            level = self.tops[near] + random.gauss(0, _STEP)
            at = max(goal == 0, bisect(before[goal], level, key=self.tops.__getitem__) - turn % 2)
            if turn % 2 and at < len(before[goal]):
                after[source][before[source].index(box)], after[goal][at] = before[goal][at], box
            else:
                after[source].remove(box)
                after[goal].insert(at, box)
            for index, column in after.items():
                self._set(index, column)
            allowed = cost - _HOT * (_COLD / _HOT) ** (turn / moves) * log(1 - random.random())
            if (new := self._overflow() + self._arrow_cost()) <= allowed:
                cost = new
                if cost < least:
                    least, best = cost, self.columns.copy()
            else:
                for index, column in before.items():
                    self._set(index, column)
        for index, column in enumerate(best):
            self._set(index, column)
        return self._arrow_cost()
