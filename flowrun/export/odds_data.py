"""Odds as JSON and as CSV. `variants` are the rows of the core rule, and then of each that it is compared with."""

import csv
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from flowrun.analysis.odds.chance import Bounds, Chance, bounds
from flowrun.analysis.odds.results import Distribution, Odds, Result, outcome_names
from flowrun.numbers import Number, decimal_text, fraction_text
from flowrun.program.values import shown
from flowrun.text import visible

Writer = Callable[[Chance | None], Any]


def odds_json(variants: Mapping[str, Sequence[Odds]], *, decimal: bool = False) -> dict[str, Any]:
    data, modules = [], list(variants)[1:]
    for core, *others in zip(*variants.values(), strict=True):
        data.append({"inputs": core.inputs, **_results(core, decimal)})
        comparisons = []
        for module, other in zip(modules, others, strict=True):
            write = partial(_written, exact=core.exact and other.exact, decimal=decimal)
            difference = {name: write(other.change_from(core, name)) for name in outcome_names([core, other])}
            comparisons.append({"module": module, **_results(other, decimal), "difference": difference})
        if comparisons:
            data[-1]["compare"] = comparisons if len(comparisons) > 1 else comparisons[0]
    return {"rows": data}


def odds_csv(variants: Mapping[str, Sequence[Odds]]) -> str:
    """Chances are decimals, since a spreadsheet takes 1/20 for a date."""
    (_, core), *others = variants.items()
    names = outcome_names([row for rows in variants.values() for row in rows])
    chances = {name: [row.chance(name) for row in core] for name in names}
    for module, rows in others:
        chances |= {f"{name} with {module}": [row.chance(name) for row in rows] for name in names}
        change, pairs = f"change with {module}" if len(others) > 1 else "change", list(zip(core, rows, strict=True))
        chances |= {f"{name} {change}": [new.change_from(old, name) for old, new in pairs] for name in names}
    is_open = any(isinstance(chance, Bounds) for column in chances.values() for chance in column)
    columns: list[tuple[str, Sequence[Any]]] = [(name, [row.inputs[name] for row in core]) for name in core[0].inputs]
    for name, column in chances.items():
        for end, suffix in enumerate((" min", " max") if is_open else ("",)):
            columns.append((name + suffix, [float(bounds(chance)[end]) for chance in column]))
    columns.append(("rolls", [_decimal(row.rolls) for row in core]))
    for suffix, rows in [("", core), *((f" with {module}", rows) for module, rows in others)]:
        columns += [(name + suffix, column) for name, column in _further_columns(rows)]
    text = io.StringIO()
    lines = zip(*([name, *column] for name, column in columns), strict=True)
    csv.writer(text, lineterminator="\n").writerows([map(_cell, line) for line in lines])
    return text.getvalue()


def _further_columns(rows: Sequence[Odds]) -> Iterator[tuple[str, Sequence[Any]]]:
    for heading in rows[0].distributions:
        column = [row.distributions[heading] for row in rows]
        results = sorted({result for each in column for result in each.values}, key=lambda r: (isinstance(r, str), r))
        yield f"{heading}: mean", [_decimal(each.mean) for each in column]
        yield f"{heading}: median", [each.median for each in column]
        for result in results:
            yield f"{heading}: {shown(result)}", [float(each.values.get(result, 0)) for each in column]
        filled = [_at_least(each, results) for each in column]
        for result in filled[0]:
            yield f"{heading}: at least {shown(result)}", [each[result] for each in filled]
    if strategies := [row.strategy for row in rows if row.strategy]:
        yield "strategy", [" ".join(each.rules) for each in strategies]
        yield "strategy gives up", [float(each.gives_up) for each in strategies]


def _at_least(distribution: Distribution, results: Sequence[Result]) -> dict[Result, float]:
    own, chance, chances = distribution.at_least, 0.0, {}
    for result in reversed(results):
        if not isinstance(result, str):
            chances[result] = chance = float(own.get(result, chance))
    return {result: chances[result] for result in reversed(chances)}


def _decimal(number: Number | None) -> float | None:
    return None if number is None else float(number)


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, str):
        return "'" * value.startswith(("=", "+", "-", "@")) + visible(value)
    return value if value is None or isinstance(value, float) else shown(value)


def _results(odds: Odds, decimal: bool) -> dict[str, Any]:
    write = partial(_written, exact=odds.exact, decimal=decimal)
    data = {"outcomes": {name: write(chance) for name, chance in odds.outcomes.items()}, "rolls": write(odds.rolls)}
    for key, distributions in ("of", odds.of), ("visits", odds.visits):
        if distributions:
            data[key] = {name: _distribution(each, write) for name, each in distributions.items()}
    if plan := odds.strategy:
        data["strategy"] = plan._asdict() | {"chance": write(plan.chance), "gives_up": write(plan.gives_up)}
    return data if odds.exact else data | {"exact": False}


def _distribution(distribution: Distribution, write: Writer) -> dict[str, Any]:
    return {
        "mean": write(distribution.mean),
        "median": distribution.median,
        "values": {shown(value): write(chance) for value, chance in distribution.values.items()},
        "at_least": {shown(value): write(chance) for value, chance in distribution.at_least.items()},
        **({"beyond": write(distribution.beyond)} if distribution.beyond else {}),
    }


def _written(chance: Chance | None, *, exact: bool, decimal: bool) -> Any:
    if isinstance(chance, Bounds):
        least, greatest = (_written(end, exact=exact, decimal=decimal) for end in chance)
        return {"min": least, "max": greatest}
    if decimal or chance is None:
        return _decimal(chance)
    return decimal_text(chance) if isinstance(chance, float) or not exact else fraction_text(chance)
