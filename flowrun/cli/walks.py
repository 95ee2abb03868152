"""flowrun test."""

from pathlib import Path
from typing import Annotated

import typer

from flowrun import bundled, load
from flowrun.cli.options import Modules, Source, Start, StoryName
from flowrun.errors import FlowError
from flowrun.terminal.output import echo, styled
from flowrun.terminal.reports import show_coverage
from flowrun.text import counted


def replay_walks(
    source: Source,
    walks: Annotated[
        list[Path] | None, typer.Argument(metavar="[WALK...]", help="Walk files or folders. By default, walks/FLOW/.")
    ] = None,
    modules: Modules = None,
    start: Start = None,
    story: StoryName = None,
) -> None:
    """Replay recorded walks, and report what they cover."""
    from flowrun.analysis.coverage import Coverage

    flow = load(source, modules or (), start, story)
    places = walks or [bundled.walks_folder(flow.path)]
    files = [file for place in places for file in (bundled.walks_in(place) if place.is_dir() or not walks else [place])]
    if not files:
        raise FlowError(f"There are no walks in {places[0]}. Record one there with flowrun play --record FILE.walk")
    coverage, failures = Coverage(flow.program), 0
    for file in files:
        walk, problem = flow.replay(file)
        played = Path(walk.machine.program.story.top.file)
        if played in bundled.editions_of(flow.path):
            remark = f", on edition {played.parent.name}"
        else:
            remark = ""
            coverage.add(walk)
        failures += problem is not None
        verdict = styled("FAIL", fg="red", bold=True) if problem else styled("pass", fg="green")
        echo(verdict, styled(f"  {file.stem}{remark}"))
        if problem:
            echo(styled(str(problem)))
    echo(styled(f"{counted(len(files), 'walk')}, {failures} failed.", bold=True))
    show_coverage(coverage)
    raise typer.Exit(bool(failures))
