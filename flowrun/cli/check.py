"""flowrun check."""

import json
from pathlib import Path
from typing import Annotated

import typer

from flowrun import Report, bundled, load, load_all
from flowrun.cli.options import FLOW_HELP, Json, MaxSteps, Modules, Start, StoryName, complete_flow
from flowrun.errors import FlowError
from flowrun.files import make_folder, write_whole
from flowrun.terminal.output import progress, say
from flowrun.terminal.reports import show_report
from flowrun.text import slug


def check(
    sources: Annotated[list[str], typer.Argument(metavar="FLOW...", help=FLOW_HELP, autocompletion=complete_flow)],
    as_json: Json = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file is saved.")] = False,
    witnesses: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each witness here as a walk.")] = None,
    max_steps: MaxSteps = None,
    modules: Modules = None,
    start: Start = None,
    story: StoryName = None,
) -> None:
    """Find dead ends, gaps and contradictions, in every possible play."""

    def check_all() -> int:
        reports: list[Report] = []
        unreadable = False
        for source in sources:
            try:
                flows = [load(source, modules or (), start, story)] if story else load_all(source, modules or (), start)
            except FlowError as error:
                unreadable = True
                say(error.for_user)
                continue
            for flow in flows:
                with progress() as report_progress:
                    reports.append(flow.check(max_steps, report_progress))
                if not as_json:
                    show_report(reports[-1])
        if as_json and reports:
            typer.echo(json.dumps({"flows": [report.as_json() for report in reports]}, indent=2))
        if witnesses:
            _save_witnesses(reports, witnesses)
        return 2 if unreadable else int(not all(report.passed(strict=strict) for report in reports))

    status = check_all()
    if watch:
        from flowrun.terminal.watch import changes

        flows = [bundled.find_flow(source) for source in sources]
        for _ in changes([*flows, *(bundled.find_module(name, flow) for flow in flows for name in modules or ())]):
            status = check_all()
    raise typer.Exit(status)


def _save_witnesses(reports: list[Report], folder: Path) -> None:
    make_folder(folder)
    shown = [
        (report, finding.code, finding.witness) for report in reports for finding in report.findings if finding.witness
    ]
    for number, (report, code, witness) in enumerate(shown, 1):
        path = folder / f"{slug(report.name)}-{number}-{code}.walk"
        write_whole(path, witness.walk)
        say(f"Wrote {path}")
