"""Odds, set as tables with bars."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from rich.table import Table
from rich.text import Text

from flowrun.analysis.odds.chance import Bounds, bounds, spanned
from flowrun.analysis.odds.table import Odds, outcome_names, varying_inputs
from flowrun.numbers import fraction_text, points
from flowrun.program.values import shown
from flowrun.terminal.screen import console, show, symbol, text

_COLOURS = ("cyan", "magenta", "yellow", "green", "blue", "red")
_LONGEST_FRACTION = 36


def show_odds(rows: Sequence[Odds], title: str, *, exact: bool = True) -> None:
    show(_title(rows, title))
    if len(rows) > 1:
        _show_range(rows)
    else:
        _show_one(rows[0], exact and rows[0].exact)
    if any(isinstance(chance, Bounds) for row in rows for chance in row.outcomes.values()):
        show(text("A span runs from the least to the greatest chance over the choices left open.", "dim"))
    if not all(row.exact for row in rows):
        show(text("Exploding dice are cut off where it makes no difference that shows here.", "dim"))


def show_comparison(core: Sequence[Odds], varied: Sequence[Odds], title: str, module: str) -> None:
    show(_title(core, title))
    varying = varying_inputs(core)
    table = _table(*varying, "outcome", "core", module, "change", left=len(varying))
    for before, after in zip(core, varied, strict=True):
        for index, name in enumerate(outcome_names([before, after])):
            old, new = before.chance(name), after.chance(name)
            change = spanned(
                after.change_from(before, name), partial(points, exact=before.exact and after.exact), " / "
            )
            inputs = [text("" if index else shown(before.inputs[key])) for key in varying]
            table.add_row(
                *inputs,
                text(name),
                _percent(before, name),
                _percent(after, name),
                text(change, "dim" if old == new else "bold"),
            )
    console().print(table)
    show(text("Changes are in percentage points.", "dim"))


def _title(rows: Sequence[Odds], title: str) -> Text:
    fixed = [f"{name}={shown(value)}" for name, value in rows[0].inputs.items() if name not in varying_inputs(rows)]
    return Text.assemble(text(title, "bold"), text(f"  {' '.join(fixed)}" if fixed else "", "dim"))


def _show_one(odds: Odds, exact: bool) -> None:
    table = _table("outcome", "chance", "", *["exactly"] * exact, left=0)
    width = max(5, min(24, console().width - 50))
    for (name, chance), colour in zip(odds.outcomes.items(), _COLOURS * len(odds.outcomes), strict=False):
        least, greatest = (round(end * width) for end in bounds(chance))
        bar = text((symbol("█", "#") * least + symbol("░", ".") * (greatest - least)), colour)
        fraction = spanned(chance, fraction_text)
        fraction = fraction if len(fraction) <= _LONGEST_FRACTION else "long: see --json"
        table.add_row(text(name), _percent(odds, name), bar, *[text(fraction, "dim")] * exact)
    console().print(table)
    if odds.rolls:
        show(text(f"Expected rolls: {_rolls(odds)}", "dim"))


def _show_range(rows: Sequence[Odds]) -> None:
    varying, names = varying_inputs(rows), outcome_names(rows)
    shades = symbol("█▒▓░", "#=+.")
    marks = [text(shades[index % len(shades)], _COLOURS[index % len(_COLOURS)]) for index in range(len(names))]
    width = min(30, console().width - 11 * (len(varying) + len(names)) - 9)
    keys = (Text.assemble(mark, " ", text(name)) for mark, name in zip(marks, names, strict=True))
    table = _table(*varying, *(keys if width > 0 else names), "rolls", "")
    for row in rows:
        bar, total = Text(), Fraction(0)
        for mark, name in zip(marks, names, strict=True):
            total += bounds(row.chance(name)).least
            bar.append(mark.plain * (round(total * width) - len(bar)), mark.style)
        cells = [_percent(row, name) for name in names]
        table.add_row(*(text(shown(row.inputs[key])) for key in varying), *cells, _rolls(row), bar)
    console().print(table)


def _table(*headers: str | Text, left: int = -1) -> Table:
    table = Table(box=None, header_style="dim", pad_edge=False)
    for index, header in enumerate(headers):
        table.add_column(
            text(header) if isinstance(header, str) else header,
            justify="left" if index == left or not header else "right",
            overflow="fold",
        )
    return table


def _percent(odds: Odds, outcome: str) -> Text:
    return text(odds.percent(outcome), "" if odds.chance(outcome) else "dim")


def _rolls(odds: Odds) -> str:
    if odds.rolls is None:
        return "-"
    hundredths = round(odds.rolls * 100)
    return f"{hundredths // 100:,}.{hundredths % 100:02}"
