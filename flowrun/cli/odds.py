"""flowrun odds."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from flowrun import Flow, load
from flowrun.cli.options import (
    Json,
    MaxSteps,
    Modules,
    Source,
    Start,
    StoryName,
    evident_faults,
    mention_guessed_start,
    pairs,
    refuse_overwriting_a_flow,
)
from flowrun.errors import FlowError
from flowrun.files import write_whole
from flowrun.limits import ODDS_ROWS
from flowrun.terminal.output import progress, say

Several = list[str] | None


def odds(
    source: Source,
    settings: Annotated[
        Several,
        typer.Option("--set", metavar="NAME=VALUE", help="An input's value, a range such as -2..4, or a list: 4,6,8."),
    ] = None,
    choose: Annotated[Several, typer.Option(metavar="PASSAGE=TARGET", help="Always take this choice.")] = None,
    best: Annotated[str | None, typer.Option(metavar="OUTCOME", help="Choose so as to make this likeliest.")] = None,
    of: Annotated[Several, typer.Option(metavar="NAME", help="What this variable holds at the outcome.")] = None,
    visits: Annotated[Several, typer.Option(metavar="PASSAGE", help="How often play enters this passage.")] = None,
    compare: Annotated[
        Several, typer.Option(metavar="MODULE", help="Set a module, or another version of the file, beside the rule.")
    ] = None,
    as_json: Json = False,
    decimal: Annotated[bool, typer.Option("--decimal", help="In JSON, numbers for fractions. It is faster.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Write CSV.")] = False,
    chart: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw the odds as an SVG chart.")] = None,
    max_steps: MaxSteps = None,
    modules: Modules = None,
    start: Start = None,
    story: StoryName = None,
) -> None:
    """Give the odds of each outcome, of how long play lasts, and of what is left at the end."""
    from flowrun.export.odds_data import odds_csv, odds_json

    if as_json and as_csv:
        raise FlowError("Ask for --json or --csv, not both.")
    flow, others = load(source, modules or (), start, story), list(dict.fromkeys(compare or ()))
    mention_guessed_start(flow)
    if chart:
        if chart.suffix.lower() in (".png", ".pdf", ".jpg", ".jpeg"):
            raise FlowError(f"--chart draws only SVG. Name the file {chart.with_suffix('.svg')}.")
        for version in [flow, *map(flow.changed_by, others)]:
            refuse_overwriting_a_flow(chart, version)
    inputs = {name: _values(text, name, flow) for name, text in pairs(settings).items()}
    choices = pairs(choose, "--choose", "PASSAGE=TARGET")
    arithmetic = decimal if as_json else None
    with progress() as report:
        tables = flow.compare(
            others, inputs, choices, max_steps, report, of=of or (), visits=visits or (), best=best, decimal=arithmetic
        )
    variants = dict(zip(_names(others), tables, strict=True))
    if chart:
        from flowrun.export.odds_chart import input_names, odds_chart

        names = input_names(version.program for version in [*map(flow.changed_by, others), flow])
        write_whole(chart, odds_chart(flow.title, variants, names))
    if as_json:
        typer.echo(json.dumps(odds_json(variants, decimal=decimal), indent=2))
    elif as_csv:
        typer.echo(odds_csv(variants), nl=False)
    else:
        from flowrun.terminal.tables import show_odds

        show_odds(variants, flow.title)
    _mention_findings(flow)


def _mention_findings(flow: Flow) -> None:
    """The odds follow the rules as written, slips included. The first that takes no search to find is pointed out."""
    if flow.program.strictness.rules and not flow.program.starts_midway:
        for finding in evident_faults(flow)[:1]:
            say(f"{finding.at}: {finding.message} Run flowrun check before you rely on these odds.")


def _names(others: Sequence[str]) -> list[str]:
    """What each version is called: by its file's stem, unless that would not tell it from another."""
    stems = ["core", *(Path(other).stem for other in others)]
    names = [Path(other).stem if stems.count(Path(other).stem) == 1 else other for other in others]
    return ["core", *("./core" if name == "core" else name for name in names)] if others else [""]


def _values(text: str, name: str, flow: Flow) -> Sequence[str | int]:
    """Commas part the values, unless they belong to one answer: the faces of a roll, or the words of a pick."""
    from flowrun.program.expressions import Const

    for question in flow.program.questions.get(name.removeprefix("$"), ()):
        if "," in text and (question.faces or question.kind == "write" or Const(text) in question.arguments):
            return [text]
    ranges = [_range(part.strip()) for part in text.split(",") if part.strip()] or [[text]]
    longest = max(ranges, key=len)  # One that is past the limit is refused later, and is never spelled out.
    return longest if len(longest) > ODDS_ROWS else [value for each in ranges for value in each]


def _range(text: str) -> Sequence[str | int]:
    from flowrun.engine.answers import whole_number

    low, dots, high = text.partition("..")
    first, last = whole_number(low), whole_number(high)
    if not dots or first is None or last is None:
        return [text]
    if first > last:
        raise FlowError(f"The range {text} is empty. Write it {last}..{first}.")
    return range(first, last + 1)
