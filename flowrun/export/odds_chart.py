"""Odds as a chart: stacked bars for the outcomes, and under them a histogram for each distribution."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from colorsys import hls_to_rgb
from functools import partial
from itertools import count
from textwrap import wrap
from typing import Any

from flowrun.analysis.odds.chance import Bounds, bounds
from flowrun.analysis.odds.histogram import Bin, Series, bins_for, series_in
from flowrun.analysis.odds.results import Odds, outcome_names, varying_inputs
from flowrun.numbers import mean_text, percent
from flowrun.program.model import Program
from flowrun.program.values import shown
from flowrun.sheet.phrases import ENGLISH, Phrases
from flowrun.templating import rendered
from flowrun.text import excerpt
from flowrun.theme.palette import contrast

# Neighbours are told apart by the colour-blind and in grey.
_COLOURS = ("#8ecae6", "#2a6f97", "#f2c14e", "#b7d8a9", "#7b5ea7", "#f0905a", "#27694a", "#f3c4dc", "#6b4a2b")
_FIXED_COLOURS = {"dead": "#8c2f39", "never": "#5c5f66"}
_GOLDEN_TURN = 0.381966
_MOST_BINS = 30
# In letters: a line of the chart, and a row's label.
_LINE, _LONGEST_LABEL = 54, 200


def input_names(programs: Iterable[Program]) -> dict[str, str]:
    """Each input by the words that ask for it, unless another has the same."""
    names = {name: asked[0].prompt.strip().rstrip("?:") for each in programs for name, asked in each.questions.items()}
    uses = Counter(names.values())
    return {name: words if uses[words] == 1 else f"{words} ({name})" for name, words in names.items() if words}


def odds_chart(
    title: str,
    variants: Mapping[str, Sequence[Odds]],
    inputs: Mapping[str, str],
    outcomes: Sequence[str] = (),
    say: Phrases = ENGLISH,
) -> str:
    """A panel for each variant of the rule, and in it a bar for each row. A lone row has a bar for each outcome.

    So has every row where a chance hangs on an open choice, since spans overlap and cannot be stacked.
    `inputs` gives their names in words, and `outcomes` fixes the order of the colours.
    """
    everything = [row for rows in variants.values() for row in rows]
    ordinary = [name for name in outcomes or outcome_names(everything) if name not in _FIXED_COLOURS]
    colours = dict(zip(ordinary, _colours(), strict=False)) | _FIXED_COLOURS
    varying = varying_inputs(everything)
    axes = [inputs.get(name, name) for name in varying]
    used = {name: colour for name, colour in colours.items() if any(name in row.outcomes for row in everything)}
    is_open = any(isinstance(chance, Bounds) for row in everything for chance in row.outcomes.values())
    panels = {
        variant: [_bar(row, varying, used, say, whole=is_open and bool(varying)) for row in rows]
        for variant, rows in variants.items()
    }
    legend = _legend(used) if varying and not is_open else []
    figures = {excerpt(heading, 25): _figure(series, axes) for heading, series in series_in(variants).items()}
    parts = {"axis": wrap(", ".join(axes), _LINE), "panels": panels, "legend": legend, "figures": figures}
    return rendered("odds.svg", title=excerpt(title, 44), is_open=is_open, say=say, **parts) + "\n"


def percent_of(row: Odds, outcome: str, say: Phrases) -> str:
    low, high = (percent(each, row.exact) for each in bounds(row.chance(outcome)))
    return low if low == high else say("{low} to {high}", low=low, high=high)


def _colours() -> Iterator[str]:
    """Past those that were picked, hues go round the wheel and never meet, light and dark by turns."""
    yield from _COLOURS
    for index in count():
        parts = hls_to_rgb(index * _GOLDEN_TURN % 1, (0.72, 0.3, 0.55)[index % 3], 0.6)
        yield "#" + bytes(round(255 * part) for part in parts).hex()


def _legend(colours: Mapping[str, str]) -> list[list[tuple[int, str, str]]]:
    """Lines of whole names, each with how many letters along it starts. A long one runs on, with no colour."""
    lines: list[list[tuple[int, str, str]]] = []
    along = _LINE
    for name, colour in colours.items():
        for index, words in enumerate(wrap(name, _LINE - 3)):
            if index or along + len(words) + 3 > _LINE:
                lines.append([])
                along = 0
            lines[-1].append((along, words, "" if index else colour))
            along += len(words) + 5
    return lines


def _figure(series: Sequence[Series], axes: list[str]) -> dict[str, Any]:
    """Its histograms share their bins and their scale, so that they can be compared by eye."""
    bins = bins_for(series, _MOST_BINS)
    ticks = [each.label if isinstance(each.results[0], str) else _tick(each) for each in bins]
    strips = [_strip(each, bins, axes) for each in series]
    return {
        "ticks": [excerpt(tick, 12) for tick in ticks],
        "strips": strips,
        "top": max((bar["share"] for strip in strips for bar in strip["bars"]), default=1),
    }


def _tick(each: Bin) -> str:
    if each.tail == "low":
        return f"≤{shown(each.results[-1])}"
    return shown(each.results[0]) + "+" * (each.tail == "high")


def _strip(series: Series, bins: Sequence[Bin], axes: list[str]) -> dict[str, Any]:
    labels, distribution, exact = series
    bars = []
    for each in bins:
        share, at_least = each.share(distribution), each.at_least(distribution)
        words = f"{each.label}: {percent(share, exact)}"
        words += "" if at_least is None else f"; at least {shown(each.results[0])}: {percent(at_least, exact)}"
        bars.append({"share": float(share), "at_least": None if at_least is None else float(at_least), "words": words})
    names = [*(f"{name} {value}" for name, value in zip(axes, labels, strict=False)), *labels[len(axes) :]]
    has_middle = distribution.median is not None
    middle = f"mean {mean_text(distribution.mean)}, median {shown(distribution.median)}" if has_middle else ""
    return {"label": excerpt(", ".join(names), _LONGEST_LABEL), "middle": middle, "bars": bars}


def _bar(row: Odds, varying: list[str], colours: Mapping[str, str], say: Phrases, *, whole: bool) -> dict[str, Any]:
    """One that is `whole` has a piece even for an outcome that the row cannot come to."""
    pieces, start = [], 0.0
    for name in (name for name in colours if whole or name in row.outcomes):
        share, most = bounds(row.chance(name))
        pieces.append(
            {
                "name": name,
                "lines": wrap(name, _LINE - 20),
                "start": start,
                "share": float(share),
                "most": float(most),
                "percent": percent_of(row, name, say),
                "fill": colours[name],
                "ink": max("#111111", "#ffffff", key=partial(contrast, colours[name])),
            }
        )
        start += float(share)
    return {"label": excerpt(", ".join(shown(row.inputs[name]) for name in varying), _LONGEST_LABEL), "pieces": pieces}
