"""Distributions at a terminal: one as a histogram, and several as a line each."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from flowrun.analysis.odds.histogram import Bin, Series, bins_for, series_in
from flowrun.analysis.odds.results import Distribution, Odds, varying_inputs
from flowrun.numbers import Number, mean_text, percent
from flowrun.program.values import shown
from flowrun.terminal.columns import columns
from flowrun.terminal.screen import console, show, symbol, text

_MOST_LINES, _MOST_SPARKS, _MOST_THRESHOLDS = 20, 18, 4


def show_distributions(variants: Mapping[str, Sequence[Odds]]) -> None:
    headers = [*varying_inputs(next(iter(variants.values()))), *[""] * (len(variants) > 1)]
    for heading, series in series_in(variants).items():
        show("")
        if len(series) == 1:
            _show_histogram(heading, series[0])
        else:
            _show_lines(heading, series, headers)
        if any(each.distribution.mean is None and each.distribution.beyond for each in series):
            show(text("Plays that never end are left out.", "dim"))


def _show_histogram(heading: str, series: Series) -> None:
    distribution, bins = series.distribution, bins_for([series], _MOST_LINES)
    middle = f"  mean {mean_text(distribution.mean)}, median {_median(distribution)}" * distribution.is_numeric
    show(Text.assemble(text(heading, "bold"), text(middle)))
    shares, has_numbers = [each.share(distribution) for each in bins], bool(distribution.at_least)
    table, width = columns("value", "chance", "", *["at least"] * has_numbers), max(5, min(30, console().width - 40))
    for each, share in zip(bins, shares, strict=True):
        bar = text(symbol("█", "#") * round(share / max(shares) * width), "cyan")
        at_least = [_percent(each.at_least(distribution), series)] * has_numbers
        table.add_row(text(each.label), _percent(share, series), bar, *at_least)
    console().print(table)


def _show_lines(heading: str, series: Sequence[Series], headers: list[str]) -> None:
    show(text(heading, "bold"))
    bins = bins_for(series, _MOST_SPARKS)
    numeric = [each for each in bins if not isinstance(each.results[0], str)]
    stride = -(-len(numeric) // (_MOST_THRESHOLDS + 1)) or 1
    thresholds, words = numeric[stride::stride], bins[len(numeric) :]
    span = [shown(numeric[0].results[0]), _top(numeric[-1])] if numeric else []
    summary = ["mean", "median", " to ".join(dict.fromkeys(span))] if numeric else []
    at_least = (f"{shown(each.results[0])}+" for each in thresholds)
    table = columns(*headers, *summary, *at_least, *(each.label for each in words), left=len(headers) + 2)
    for line in series:
        distribution = line.distribution
        spark = _spark([each.share(distribution) for each in numeric])
        middle: list[str | Text] = [mean_text(distribution.mean), _median(distribution), spark] if numeric else []
        chances = [*(each.at_least(distribution) for each in thresholds), *(each.share(distribution) for each in words)]
        table.add_row(*map(text, line.labels), *middle, *(_percent(chance, line) for chance in chances))
    console().print(table)


def _top(last: Bin) -> str:
    return f"{shown(last.results[0])}+" if last.tail == "high" else shown(last.results[-1])


def _spark(shares: list[Number]) -> Text:
    blocks, top = symbol(" ▁▂▃▄▅▆▇█", " .,:-=+*#"), max(shares, default=0) or 1
    return text("".join(blocks[round(share / top * 8)] for share in shares), "cyan")


def _median(distribution: Distribution) -> str:
    return "-" if distribution.median is None else shown(distribution.median)


def _percent(chance: Number | None, series: Series) -> str:
    return "" if chance is None else percent(chance, series.exact)
