"""flowrun odds."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from flowrun import load
from flowrun.cli.options import (
    Json,
    MaxSteps,
    Modules,
    Source,
    Start,
    StoryName,
    mention_guessed_start,
    pairs,
    refuse_overwriting_a_flow,
)
from flowrun.errors import FlowError
from flowrun.files import write_whole
from flowrun.terminal.output import progress


def odds(
    source: Source,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="An input's value, or a range such as -2..4."),
    ] = None,
    choose: Annotated[list[str] | None, typer.Option(metavar="PASSAGE=TARGET", help="Always take this choice.")] = None,
    compare: Annotated[str | None, typer.Option(metavar="MODULE", help="Set a module beside the core rule.")] = None,
    as_json: Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Write CSV.")] = False,
    chart: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw the odds as an SVG chart.")] = None,
    max_steps: MaxSteps = None,
    modules: Modules = None,
    start: Start = None,
    story: StoryName = None,
) -> None:
    """Give the exact odds of each outcome."""
    from flowrun.export.odds_data import odds_csv, odds_json

    if as_json and as_csv:
        raise FlowError("Ask for --json or --csv, not both.")
    flow = load(source, modules or (), start, story)
    mention_guessed_start(flow)
    if chart:
        refuse_overwriting_a_flow(chart, flow.varied([compare] if compare else []))
    inputs = {name: _values(text) for name, text in pairs(settings).items()}
    choices = pairs(choose, "--choose", "PASSAGE=TARGET")
    with progress() as report:
        varied = None
        if compare:
            rows, varied = flow.compare(compare, inputs, choices, max_steps, report)
        else:
            rows = flow.odds(inputs, choices, max_steps, report)
    module = Path(compare).stem if compare else ""
    if chart:
        from flowrun.export.odds_chart import odds_chart

        write_whole(
            chart,
            odds_chart(flow.title, {"core": rows, module: varied} if varied else {"": rows}),
            inputs=flow.story.sources,
        )
    if as_json:
        typer.echo(json.dumps(odds_json(rows, varied, module), indent=2))
    elif as_csv:
        typer.echo(odds_csv(rows, varied, module), nl=False)
    else:
        from flowrun.terminal.tables import show_comparison, show_odds

        show_comparison(rows, varied, flow.title, module) if varied else show_odds(rows, flow.title)


def _values(text: str) -> Sequence[str | int]:
    from flowrun.engine.answers import whole_number

    low, dots, high = text.partition("..")
    first, last = whole_number(low), whole_number(high)
    if not dots or first is None or last is None:
        return [text]
    if first > last:
        raise FlowError(f"The range {text} is empty. Write it {last}..{first}.")
    return range(first, last + 1)
