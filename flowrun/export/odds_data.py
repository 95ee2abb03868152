"""Odds as JSON and as CSV."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from flowrun.analysis.odds.chance import Bounds, Chance, bounds
from flowrun.analysis.odds.table import Odds, outcome_names
from flowrun.numbers import decimal_text, fraction_text
from flowrun.program.values import shown
from flowrun.text import visible


def odds_json(rows: Sequence[Odds], varied: Sequence[Odds] | None = None, module: str = "") -> dict[str, Any]:
    data = [{"inputs": row.inputs, **_results(row)} for row in rows]
    for entry, core, other in zip(data, rows, varied or (), strict=False):
        changes = {name: other.change_from(core, name) for name in outcome_names([core, other])}
        difference = {name: _chance(change, core.exact and other.exact) for name, change in changes.items()}
        entry["compare"] = {"module": module, **_results(other), "difference": difference}
    return {"rows": data}


def odds_csv(rows: Sequence[Odds], varied: Sequence[Odds] | None = None, module: str = "") -> str:
    """Chances are decimals, since a spreadsheet takes 1/20 for a date."""
    names = outcome_names([*rows, *(varied or ())])
    groups = {"": [[row.chance(name) for name in names] for row in rows]}
    if varied:
        groups[f" with {module}"] = [[row.chance(name) for name in names] for row in varied]
        groups[" change"] = [
            [other.change_from(core, name) for name in names] for core, other in zip(rows, varied, strict=True)
        ]
    is_open = any(isinstance(chance, Bounds) for group in groups.values() for line in group for chance in line)
    ends = (" min", " max") if is_open else ("",)
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(
        [*rows[0].inputs, *(_cell(name + group + end) for group in groups for name in names for end in ends), "rolls"]
    )
    for index, row in enumerate(rows):
        chances = [end for group in groups.values() for chance in group[index] for end in bounds(chance)[: len(ends)]]
        inputs = [_cell(value) if isinstance(value, str) else shown(value) for value in row.inputs.values()]
        table.writerow([*inputs, *map(float, chances), "" if row.rolls is None else float(row.rolls)])
    return text.getvalue()


def _cell(text: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return "'" * text.startswith(("=", "+", "-", "@")) + visible(text)


def _results(odds: Odds) -> dict[str, Any]:
    outcomes = {name: _chance(chance, odds.exact) for name, chance in odds.outcomes.items()}
    rolls = None if odds.rolls is None else _chance(odds.rolls, odds.exact)
    return {"outcomes": outcomes, "rolls": rolls, **({} if odds.exact else {"exact": False})}


def _chance(chance: Chance, exact: bool) -> str | dict[str, str]:
    written = fraction_text if exact else decimal_text
    if isinstance(chance, Bounds):
        return {"min": written(chance.least), "max": written(chance.greatest)}
    return written(chance)
