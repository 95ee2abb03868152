"""Distributions cut into the same few bins, to be shown together."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count, pairwise
from math import inf
from typing import Literal, NamedTuple

from flowrun.analysis.odds.results import Distribution, Odds, Result, varying_inputs
from flowrun.numbers import ALL_BUT_SURE, Number
from flowrun.program.values import shown

# A tail that holds less than this is gathered into one bin.
_TAIL = 0.002


class Bin(NamedTuple):
    """The `results` that it gathers are in order. They are numbers, or else words.

    One that is a `tail` stands for all that is lower, or higher, too.
    """

    label: str
    results: Sequence[Result]
    is_last: bool = False
    tail: Literal["low", "high"] | None = None

    def share(self, distribution: Distribution) -> Number:
        held = sum((distribution.values.get(result, 0) for result in self.results), Fraction(0))
        if self.is_last and distribution.mean is not None:
            held += distribution.beyond
        return min(held, ALL_BUT_SURE) if isinstance(held, float) and len(distribution.values) > 1 else held

    def at_least(self, distribution: Distribution) -> Number | None:
        if isinstance(low := self.results[0], str):
            return None
        chances = (
            chance for value, chance in distribution.at_least.items() if not isinstance(value, str) and value >= low
        )
        return next(chances, Fraction(0))


class Series(NamedTuple):
    """One row's distribution. Its `labels` are the inputs that vary, and then the version of the rule."""

    labels: list[str]
    distribution: Distribution
    exact: bool


def series_in(variants: Mapping[str, Sequence[Odds]]) -> dict[str, list[Series]]:
    """Under each heading, the distributions of all rows and versions."""
    found: dict[str, list[Series]] = {}
    varying = varying_inputs(next(iter(variants.values())))
    for rows in zip(*variants.values(), strict=True):
        for version, row in zip(variants, rows, strict=True):
            labels = [*(shown(row.inputs[name]) for name in varying), *[version] * (len(variants) > 1)]
            for heading, distribution in row.distributions.items():
                found.setdefault(heading, []).append(Series(labels, distribution, row.exact))
    return found


def bins_for(series: Sequence[Series], most: int) -> list[Bin]:
    distributions = [each.distribution for each in series]
    results = {result for each in distributions for result in each.values}
    words = sorted(result for result in results if isinstance(result, str))
    numbers = sorted(result for result in results if not isinstance(result, str))
    bins = list(_numeric(numbers, distributions, most)) if numbers else []
    rest = [Bin(f"{len(words) - most:,} others", words[most:])] if words[most:] else []
    return bins + [Bin(word, [word]) for word in words[:most]] + rest


def _numeric(numbers: list[float], distributions: Sequence[Distribution], most: int) -> Iterator[Bin]:
    endless = any(each.beyond and each.mean is not None for each in distributions)
    low, high = numbers[0], numbers[-1]
    if len(numbers) > most or endless:
        cores = [core for each in distributions if (core := _core(each))] or [numbers]
        low, high = min(core[0] for core in cores), max(core[-1] for core in cores)
    edges = [number for number in numbers if low < number <= high]
    if len(edges) >= most:
        steps = (
            step * 10.0**power
            for power in count(0 if all(type(n) is int for n in numbers) else -6)
            for step in (1, 2, 5)
        )
        width = next(step for step in steps if (high - low) / step < most)
        edges = [
            min(n for n in edges if n // width == place)
            for place in sorted({n // width for n in edges} - {low // width})
        ]
    for start, stop in pairwise([-inf, *edges, inf]):
        inside = [number for number in numbers if start <= number < stop]
        first, last = shown(inside[0]), shown(inside[-1])
        if stop == inf and (endless or inside[-1] > high):
            yield Bin(f"{first} or more", inside, True, "high")
        elif inside[0] < low:
            yield Bin(f"{last} or less", inside, stop == inf, "low")
        else:
            yield Bin(first if first == last else f"{first} to {last}", inside, stop == inf)


def _core(distribution: Distribution) -> list[float]:
    """The results that are in neither tail."""
    core, total = [], 0.0
    for value, chance in distribution.values.items():
        if not isinstance(value, str) and total < 1 - _TAIL and total + chance > _TAIL:
            core.append(value)
        total += float(chance)
    return core
