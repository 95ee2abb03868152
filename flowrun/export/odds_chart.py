"""Odds as a chart: stacked bars for the outcomes, and under them a histogram for each distribution."""

from collections.abc import Mapping, Sequence
from typing import Any

from flowrun.analysis.odds.chance import Bounds, Chance, bounds
from flowrun.analysis.odds.histogram import Bin, Series, bins_for, series_in
from flowrun.analysis.odds.results import Odds, outcome_names, varying_inputs
from flowrun.numbers import mean_text, percent
from flowrun.program.values import shown
from flowrun.templating import rendered
from flowrun.text import excerpt

# Told apart by the colour-blind and in grey, each with the ink that reads on it.
_COLOURS = [("#8ecae6", "#111"), ("#2a6f97", "#fff"), ("#f2c14e", "#111"), ("#b7d8a9", "#111"), ("#7b5ea7", "#fff")]
_MOST_BINS = 30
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
    figures = {excerpt(heading, 25): _figure(series, varying) for heading, series in series_in(variants).items()}
    parts = {"axis": ", ".join(varying), "panels": panels, "legend": legend, "figures": figures}
    return rendered("odds.svg", title=excerpt(title, 44), **parts) + "\n"


def _figure(series: Sequence[Series], varying: list[str]) -> dict[str, Any]:
    """Its histograms share their bins and their scale, so that they can be compared by eye."""
    bins = bins_for(series, _MOST_BINS)
    ticks = [each.label if isinstance(each.results[0], str) else _tick(each) for each in bins]
    strips = [_strip(each, bins, varying) for each in series]
    return {
        "ticks": [excerpt(tick, 12) for tick in ticks],
        "strips": strips,
        "top": max((bar["share"] for strip in strips for bar in strip["bars"]), default=1),
    }


def _tick(each: Bin) -> str:
    first = each.label.split()[0]
    return f"≤{first}" if each.label.endswith("less") else f"{first}+" if each.label.endswith("more") else first


def _strip(series: Series, bins: Sequence[Bin], varying: list[str]) -> dict[str, Any]:
    labels, distribution, exact = series
    bars = []
    for each in bins:
        share, at_least = each.share(distribution), each.at_least(distribution)
        words = f"{each.label}: {percent(share, exact)}"
        words += "" if at_least is None else f"; at least {shown(each.results[0])}: {percent(at_least, exact)}"
        bars.append({"share": float(share), "at_least": None if at_least is None else float(at_least), "words": words})
    names = [*(f"{name} {value}" for name, value in zip(varying, labels, strict=False)), *labels[len(varying) :]]
    has_middle = distribution.median is not None
    middle = f"mean {mean_text(distribution.mean)}, median {shown(distribution.median)}" if has_middle else ""
    return {"label": excerpt(", ".join(names), 30), "middle": middle, "bars": bars}


def _bar(row: Odds, varying: list[str], colours: Mapping[str, tuple[str, str]]) -> dict[str, Any]:
    shares: dict[str, Chance] = {name: row.outcomes[name] for name in colours if name in row.outcomes}
    if any(isinstance(chance, Bounds) for chance in shares.values()):
        shares["open choice"] = 1 - sum(bounds(chance).least for chance in shares.values())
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
