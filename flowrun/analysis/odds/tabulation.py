"""The chain of a search in bulk. Each move's terms are worked out for all the states of a point at once, in numpy."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, repeat
from math import lcm, prod
from operator import mul
from random import Random
from typing import Any, NamedTuple, TypeAlias, assert_never

import numpy as np
from numpy.typing import NDArray
from oxidd.bdd import BDDFunction

from flowrun.analysis.budget import Exhausted
from flowrun.analysis.explorer.bulk import BulkStepper
from flowrun.analysis.explorer.points import Effect, Move, Point
from flowrun.analysis.explorer.search import Search, is_pause
from flowrun.analysis.explorer.terms import Term
from flowrun.analysis.odds.chain import Block, Chain, is_open, is_rolled, ways_of

# A number for each state, or one for them all.
Column: TypeAlias = Any
_MOVES_FOR_A_STATE = 6
_SPARSEST_TABLE = 8


class Throw(NamedTuple):
    """Answers that all have the same effect: one of them, the chance of any, and the moves that they can make."""

    answers: Mapping[str, int]
    chance: Fraction
    moves: list[Move]


class Values:
    """Works out terms, each once."""

    def __init__(self, variables: Mapping[str, Column]) -> None:
        self.variables = variables
        self._known: dict[Term, Column] = {}

    def __getitem__(self, term: Term) -> Column:
        if term not in self._known:
            self._known[term] = self._worked_out(term, [self[operand] for operand in term.operands])
        return self._known[term]

    def after(self, move: Move) -> dict[str, Column]:
        return {name: self[term] for name, term in _effect(move).values.items()}

    def allow(self, conditions: Mapping[Term, bool]) -> Column:
        allowed: Column = True
        for test, holds in conditions.items():
            allowed = allowed & ((self[test] != 0) if holds else (self[test] == 0))
        return allowed

    def _worked_out(self, term: Term, operands: list[Column]) -> Column:
        match term.kind:
            case "variable":
                return self.variables[min(term.reads)]
            case "sum":  # What is the same for all states is added up first.
                parts = sorted(zip(term.numbers, operands, strict=False), key=lambda part: np.ndim(part[1]))
                return sum(
                    (part if factor == 1 else factor * part for factor, part in parts), np.int64(term.numbers[-1])
                )
            case "negative":
                return operands[0] < 0
            case "zero":
                return operands[0] == 0
            case "either":
                return np.where(*operands)
            case "quotient":
                return operands[0] // term.numbers[0]
        assert_never(term.kind)


class Index:
    """The states of a point, and the number that each has in the chain."""

    def __init__(self, values: Mapping[str, NDArray[np.int64]], states: range) -> None:
        self.values, self.states = values, states
        spans = [int(np.ptp(column)) + 1 for column in values.values()]
        self._factors = list(accumulate(spans, mul, initial=1))
        self._is_dense, random = prod(spans) <= _SPARSEST_TABLE * len(states), Random(0)
        while not self._is_dense:  # Any keys will do that tell these states apart, as no other is ever looked up.
            self._factors = [random.getrandbits(62) for _ in spans]
            self._keys, order = np.unique(self._key(values), return_index=True)
            if len(order) == len(states):
                self._numbers = (order + states.start).astype(np.int32)
                return
        self._lowest = np.min(keys := self._key(values))
        self._numbers = np.zeros(np.ptp(keys) + 1, np.int32)
        self._numbers[keys - self._lowest] = np.arange(states.start, states.stop)

    def numbers(self, values: Mapping[str, Column]) -> Column:
        key = self._key(values)
        return self._numbers.take(key - self._lowest if self._is_dense else self._keys.searchsorted(key), mode="clip")

    def _key(self, values: Mapping[str, Column]) -> Column:
        parts = (
            np.multiply(values[name], by, dtype=np.int64) for name, by in zip(self.values, self._factors, strict=False)
        )
        return sum(parts, np.zeros(1, np.int64))


class Tabulation:
    """A roll that only follows one other, as damage follows a hit, is folded into it and needs no states of its own."""

    def __init__(self, search: Search) -> None:
        assert isinstance(search.stepper, BulkStepper)
        self.search, self.diagrams = search, search.stepper.diagrams
        self.count, self.throws = cache(search.stepper.count), cache(_throws)
        self.indexes: dict[Point, Index] = {}
        self.queue: list[Point] = []
        self.size = self.work = 0

    def chain(self) -> Chain:
        roots = ((point, self.diagrams.sample(marks, point.slots)) for point, marks in self.search.roots)
        starts = [int(self._index(point).numbers(values)[0]) for point, values in roots]
        return Chain([self._block(point) for point in self.queue], starts)

    def _index(self, point: Point) -> Index:
        if point not in self.indexes:
            self._charge(self.count(point) * (_MOVES_FOR_A_STATE + len(point.slots)))
            states = range(self.size, self.size + self.count(point))
            self.indexes[point], self.size = Index(self._listed(point), states), states.stop
            self.queue.append(point)
        return self.indexes[point]

    def _block(self, point: Point) -> Block:
        index, rolls = self.indexes[point], Fraction(is_rolled(point))
        columns: dict[tuple[bytes, int], Fraction] = {}
        routes = Counter(move.target for throw in self.throws(point) for move in throw.moves)
        for place, throw in enumerate(self.throws(point)):
            values, ways = Values({**index.values, **throw.answers}), [(throw, index.values)]
            if len(throw.moves) == 1 and self._folds(throw.moves[0], routes):
                target, after = throw.moves[0].target, values.after(throw.moves[0])
                ways = [(inner._replace(chance=inner.chance * throw.chance), after) for inner in self.throws(target)]
                rolls += throw.chance * is_rolled(target)
            for way, variables in ways:
                self._charge(len(index.states))
                targets = np.broadcast_to(self._targets(way, variables), len(index.states))
                key = targets.astype(np.int32).tobytes(), place if is_open(point) else 0
                columns[key] = columns.get(key, 0) + way.chance
        table = np.frombuffer(b"".join(key[0] for key in columns), np.int32).reshape(len(columns), len(index.states))
        whole = lcm(rolls.denominator, *(chance.denominator for chance in columns.values()))
        weights = () if is_open(point) else [int(chance * whole) for chance in columns.values()]
        return Block(point, index.states, table.T, weights, int(rolls * whole), index.values)

    def _folds(self, move: Move, routes: Counter[Point]) -> bool:
        point, target = move.source, move.target
        return (
            not any(is_open(each) or is_pause(each) for each in (point, target))
            and target.stop is None
            and target is not point
            and routes[target] == 1
            and all(other.source is point for other in self.search.sources[target])
            and self.count(point) <= 2 * self.count(target)
        )

    def _targets(self, throw: Throw, variables: Mapping[str, Column]) -> Column:
        """Every state meets the conditions of just one move, so those of the move that has the most go untested."""
        values = Values({**variables, **throw.answers})
        last, *others = sorted(throw.moves, key=lambda move: -len(_effect(move).conditions))
        targets = self._index(last.target).numbers(values.after(last))
        for move in others:
            if np.any(allowed := values.allow(_effect(move).conditions)):
                targets = np.where(allowed, self._index(move.target).numbers(values.after(move)), targets)
        return targets

    def _listed(self, point: Point) -> dict[str, NDArray[np.int64]]:
        """The values of the point's packed variables, in each state."""
        bits = sorted(
            (level, row, 1 << place if place + 1 < width or width == 1 else -1 << place)
            for row, (name, width) in enumerate(point.slots.items())
            for place, level in enumerate(self.diagrams.levels[name][:width])
        )
        paths = {point.reach: np.zeros((len(point.slots), 1), np.int64)}
        for level, row, worth in bits:
            onward: dict[BDDFunction, list[NDArray[np.int64]]] = {}
            for node, values in paths.items():
                high, low = node.cofactors() if node.node_level() == level else (node, node)
                if low.satisfiable():
                    onward.setdefault(low, []).append(values)
                if high.satisfiable():
                    onward.setdefault(high, []).append(raised := values.copy())
                    raised[row] += worth
            paths = {node: np.concatenate(parts, axis=1) for node, parts in onward.items()}
        return dict(zip(point.slots, paths[self.diagrams.true], strict=True))

    def _charge(self, moves: int) -> None:
        self.work += moves
        if self.work > self.search.budget.most_moves:
            raise Exhausted
        self.search.budget.report(f"{self.size:,} states listed", len(self.indexes) / len(self.search.points))


def _throws(point: Point) -> list[Throw]:
    ways = ways_of(point)
    if not point.pool:
        moves: dict[object, list[Move]] = {}
        for move in point.moves:
            moves.setdefault(move.answer, []).append(move)
        total = sum(ways)
        return [Throw({}, Fraction(n, total), moves[answer]) for answer, n in zip(point.answers, ways, strict=True)]
    grids = np.meshgrid(*(np.array(options, np.int64) for options in point.pool.values()))
    values = Values({name: grid.ravel() for name, grid in zip(point.pool, grids, strict=True)})
    terms = [term for move in point.moves for term in (*_effect(move).conditions, *_effect(move).values.values())]
    telling = [values[term].tolist() for term in _parts_within(terms, set(point.pool))]
    alike: dict[tuple[int, ...], list[int]] = {}
    ways = ways if len(point.pool) == 1 else [1] * grids[0].size
    for index, (count, effect) in enumerate(zip(ways, zip(*telling, repeat(0), strict=False), strict=False)):
        alike.setdefault(effect, [index, 0])[1] += count
    fits = [np.broadcast_to(values.allow(_on_answers(move)), len(ways)) for move in point.moves]
    total = sum(ways)
    return [
        Throw(
            {name: column[index] for name, column in values.variables.items()},
            Fraction(count, total),
            [move for move, fit in zip(point.moves, fits, strict=True) if fit[index]],
        )
        for index, count in alike.values()
    ]


def _parts_within(terms: Sequence[Term], names: set[str]) -> Iterator[Term]:
    """The largest parts of the terms that read only these variables."""
    pending, seen = list(terms), set()
    for term in pending:
        if term not in seen and not names.isdisjoint(term.reads):
            seen.add(term)
            if term.reads <= names:
                yield term
            else:
                pending += term.operands


def _on_answers(move: Move) -> dict[Term, bool]:
    conditions = _effect(move).conditions.items()
    return {test: holds for test, holds in conditions if test.reads.issubset(move.source.pool or ())}


def _effect(move: Move) -> Effect:
    assert move.effect
    return move.effect
