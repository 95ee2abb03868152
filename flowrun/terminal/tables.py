"""Odds, set as tables with bars."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle

from rich.text import Text

from flowrun.analysis.odds.chance import Bounds, Chance, bounds, spanned
from flowrun.analysis.odds.results import Odds, outcome_names, varying_inputs
from flowrun.numbers import Number, fraction_text, mean_text, percent, points
from flowrun.program.values import shown
from flowrun.terminal.columns import columns
from flowrun.terminal.screen import console, show, show_hanging, symbol, text

_COLOURS = ("cyan", "magenta", "yellow", "green", "blue", "red")
_LONGEST_FRACTION = 36


def show_odds(variants: Mapping[str, Sequence[Odds]], title: str) -> None:
    """The core rule's rows, beside those of any that it is compared with."""
    rows, everything = next(iter(variants.values())), [row for rows in variants.values() for row in rows]
    show(_title(rows, title))
    if len(variants) > 1:
        _show_comparison(variants)
    elif len(rows) > 1:
        _show_range(rows)
    else:
        _show_one(rows[0], fractions=True)
    _show_notes(everything)
    if rows[0].strategy:
        _show_strategies(variants)
    if any(row.distributions for row in everything):
        from flowrun.terminal.histograms import show_distributions

        show_distributions(variants)


def show_prospects(here: Odds, choices: Mapping[str, Odds]) -> None:
    """The odds where a play stands, and after each of its choices."""
    show(_title([here], "Odds from here, taking the usual choices"))
    _show_one(here, fractions=False)
    if choices:
        names = outcome_names(list(choices.values()))
        table = columns("if you choose", *names, left=0)
        for label, odds in choices.items():
            table.add_row(text(label), *(_percent(odds, name) for name in names))
        show("")
        console().print(table)
    _show_notes([here, *choices.values()])


def _show_notes(rows: Sequence[Odds]) -> None:
    if any(isinstance(chance, Bounds) for row in rows for chance in row.outcomes.values()):
        show(text("A span runs from the least to the greatest chance over the choices left open.", "dim"))
    if not all(row.exact for row in rows):
        show(text("Exploding dice and endless counts are cut off where it makes no difference that shows here.", "dim"))


def _show_comparison(variants: Mapping[str, Sequence[Odds]]) -> None:
    core, *modules = variants
    varying = varying_inputs(variants[core])
    table = columns(
        *varying, "outcome", core, *(word for name in modules for word in (name, "change")), left=len(varying)
    )
    for before, *others in zip(*variants.values(), strict=True):
        for index, name in enumerate(outcome_names([before, *others])):
            cells = [*(text("" if index else shown(before.inputs[key])) for key in varying), text(name)]
            cells.append(_percent(before, name))
            for after in others:
                change = after.change_from(before, name)
                words = spanned(change, partial(points, exact=before.exact and after.exact), " / ")
                cells += _percent(after, name), text(words, "bold" if change else "dim")
            table.add_row(*cells)
    console().print(table)
    show(text("Changes are in percentage points.", "dim"))


def _show_strategies(variants: Mapping[str, Sequence[Odds]]) -> None:
    for version, rows in variants.items():
        varying = varying_inputs(rows)
        for row in rows:
            assert row.strategy
            outcome, rules, chance, gives_up = row.strategy
            case = " ".join([version, *(f"{name}={shown(row.inputs[name])}" for name in varying)]).strip()
            show("", Text.assemble(text(f"Best play for {outcome}", "bold"), text(case and f"  {case}", "dim")))
            show_hanging((text("  "), text(rule)) for rule in rules or ["No choice is open."])
            loss = f"{points(gives_up, row.exact).lstrip('+')} points less than the best" if gives_up else "the best"
            show(*[text(f"That gives {percent(chance, row.exact)}, which is {loss}.", "dim")] * bool(rules))


def _title(rows: Sequence[Odds], title: str) -> Text:
    fixed = [f"{name}={shown(value)}" for name, value in rows[0].inputs.items() if name not in varying_inputs(rows)]
    return Text.assemble(text(title, "bold"), text(f"  {' '.join(fixed)}" if fixed else "", "dim"))


def _show_one(odds: Odds, *, fractions: bool) -> None:
    written = [_short_fraction(chance) for chance in odds.outcomes.values()]
    fractions = fractions and odds.exact and any(written)
    table = columns("outcome", "chance", "", *["exactly"] * fractions, left=0)
    width = max(5, min(24, console().width - 50))
    for (name, chance), fraction, colour in zip(odds.outcomes.items(), written, cycle(_COLOURS), strict=False):
        least, greatest = (round(end * width) for end in bounds(chance))
        bar = text((symbol("█", "#") * least + symbol("░", ".") * (greatest - least)), colour)
        table.add_row(text(name), _percent(odds, name), bar, *[text(fraction or "long: see --json", "dim")] * fractions)
    console().print(table)
    if odds.rolls:
        show(text(f"Expected rolls: {mean_text(odds.rolls)}", "dim"))


def _short_fraction(chance: Chance) -> str:
    words = spanned(chance, lambda end: fraction_text(end) if isinstance(end, Fraction) else "?")
    return words if len(words) <= _LONGEST_FRACTION and "?" not in words else ""


def _show_range(rows: Sequence[Odds]) -> None:
    varying, names = varying_inputs(rows), outcome_names(rows)
    shades = symbol("█▒▓░", "#=+.")
    marks = [text(shades[index % len(shades)], _COLOURS[index % len(_COLOURS)]) for index in range(len(names))]
    spans = sum(max(0, *(len(_percent(row, name)) - 9 for row in rows)) for name in names)
    width = min(30, console().width - 11 * (len(varying) + len(names)) - spans - 9)
    keys = (Text.assemble(mark, " ", text(name)) for mark, name in zip(marks, names, strict=True))
    table = columns(*varying, *(keys if width > 0 else names), "rolls", "")
    for row in rows:
        bar = Text()
        total: Number = 0.0
        for mark, name in zip(marks, names, strict=True):
            total += bounds(row.chance(name)).least
            bar.append(mark.plain * (round(total * width) - len(bar)), mark.style)
        cells = [_percent(row, name) for name in names]
        table.add_row(*(text(shown(row.inputs[key])) for key in varying), *cells, mean_text(row.rolls), bar)
    console().print(table)


def _percent(odds: Odds, outcome: str) -> Text:
    return text(odds.percent(outcome), "" if odds.chance(outcome) else "dim")
