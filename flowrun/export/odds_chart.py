"""Odds as a chart of stacked bars."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from flowrun.analysis.odds.chance import Chance, bounds
from flowrun.analysis.odds.table import Odds, outcome_names, varying_inputs
from flowrun.numbers import percent
from flowrun.program.values import shown
from flowrun.templating import rendered
from flowrun.text import excerpt

# Told apart by the colour-blind and in grey, each with the ink that reads on it.
_COLOURS = [("#8ecae6", "#111"), ("#2a6f97", "#fff"), ("#f2c14e", "#111"), ("#b7d8a9", "#111"), ("#7b5ea7", "#fff")]
_FIXED_COLOURS = {"dead": ("#8c2f39", "#fff"), "never": ("#5c5f66", "#fff"), "open choice": ("#e4e4e4", "#111")}


def odds_chart(title: str, variants: Mapping[str, Sequence[Odds]], names: Sequence[str] = ()) -> str:
    """A panel for each variant of the rule, and in it a bar for each row. `names` fixes the order of the colours."""
    everything = [row for rows in variants.values() for row in rows]
    ordinary = [name for name in names or outcome_names(everything) if name not in _FIXED_COLOURS]
    colours = {name: _COLOURS[index % len(_COLOURS)] for index, name in enumerate(ordinary)} | _FIXED_COLOURS
    varying = varying_inputs(everything)
    panels = {variant: [_bar(row, varying, colours) for row in rows] for variant, rows in variants.items()}
    used = {piece["name"] for bars in panels.values() for bar in bars for piece in bar["pieces"]}
    legend = [(excerpt(name, 14), colour) for name, (colour, _) in colours.items() if name in used]
    return rendered("odds.svg", title=excerpt(title, 44), axis=", ".join(varying), panels=panels, legend=legend) + "\n"


def _bar(row: Odds, varying: list[str], colours: Mapping[str, tuple[str, str]]) -> dict[str, Any]:
    shares: dict[str, Chance] = {name: row.outcomes[name] for name in colours if name in row.outcomes}
    if undecided := 1 - sum(bounds(chance).least for chance in shares.values()):
        shares["open choice"] = Fraction(undecided)
    pieces, start = [], 0.0
    for name, chance in shares.items():
        share = bounds(chance).least
        fill, ink = colours[name]
        pieces.append(
            {
                "name": name,
                "start": start,
                "share": float(share),
                "percent": percent(share, row.exact),
                "fill": fill,
                "ink": ink,
            }
        )
        start += float(share)
    return {"label": excerpt(", ".join(shown(row.inputs[name]) for name in varying), 16), "pieces": pieces}
