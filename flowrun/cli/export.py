"""flowrun export, and flowrun site."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from flowrun import Flow, bundled, load
from flowrun.cli.options import (
    FLOW_HELP,
    Modules,
    Settings,
    Source,
    Start,
    StoryName,
    complete_flow,
    evident_faults,
    mention_guessed_start,
    pairs,
)
from flowrun.errors import FlowError
from flowrun.export import FORMATS, LAYOUTS, format_for
from flowrun.files import refuse_unwritable, write_whole
from flowrun.terminal.output import progress, say

_MOST_MENTIONED = 5

Paper = Annotated[str, typer.Option(metavar="P", help="a5 to a0, letter, legal, tabloid, or a size such as 280x215mm.")]
THEME_HELP = "Fonts, colours, logo, footer and words: default, ink, fantasy, or a TOML file."


def export(
    source: Source,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="Where to write; - is standard output.")
    ],
    format: Annotated[
        str | None, typer.Option(metavar="F", help=f"{', '.join(FORMATS)}. By default, the suffix's.")
    ] = None,
    layout: Annotated[
        str, typer.Option(metavar="|".join(LAYOUTS), help="Cards and a book are for pdf only.")
    ] = "chart",
    paper: Paper = "a4",
    landscape: Annotated[
        bool | None, typer.Option("--landscape/--portrait", help="By default, a chart takes whichever suits it.")
    ] = None,
    theme: Annotated[str, typer.Option(metavar="NAME_OR_FILE", help=THEME_HELP)] = "default",
    card: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Cards to cut out: poker, tarot, index, or such as 70x70mm.")
    ] = None,
    settings: Settings = None,
    modules: Modules = None,
    start: Start = None,
    story: StoryName = None,
    story_format: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A Twine format.js, to publish the story inside.")
    ] = None,
) -> None:
    """Write a flow as a page, a printable PDF, a diagram or a Twine file."""
    flow = load(source, modules or (), start, story)
    mention_guessed_start(flow)
    if story_format:
        _publish(
            flow, output, story_format, plain=not (settings or card) and format in (None, "html") and theme == "default"
        )
        return
    orientation = None if landscape is None else "landscape" if landscape else "portrait"
    with progress() as report:
        if output != "-":
            flow.export(output, format, layout, paper, pairs(settings), report, orientation, theme=theme, card=card)
        elif format:
            sys.stdout.buffer.write(
                flow.render(format, layout, paper, pairs(settings), report, orientation, theme=theme, card=card)
            )
        else:
            raise FlowError(f"Standard output has no suffix to go by. Add --format with one of {', '.join(FORMATS)}.")
    if FORMATS.get((format or format_for(Path(output))).lower(), "") != "twine":
        _mention_faults(flow)


def _mention_faults(flow: Flow) -> None:
    """Each broken link, and one line for the rest."""
    faults = evident_faults(flow)
    broken = [each for each in faults if each.code == "broken-link"][:_MOST_MENTIONED]
    for finding in broken:
        say(f"{finding.at}: {finding.message}")
    told = (*broken, flow.story.guessed_start)
    if rest := [each for each in faults if each not in told]:
        first = min(rest, key=lambda each: each.at[:2])
        more = f", and {len(rest) - 1:,} more" * (len(rest) > 1)
        say(f"{first.at}: {first.severity} {first.code}{more}. Run flowrun check before you publish.")


def _publish(flow: Flow, output: str, story_format: Path, *, plain: bool) -> None:
    if not plain or (output != "-" and Path(output).suffix.lower() not in (".html", ".htm")):
        raise FlowError(
            "--story-format writes the whole story as a page. Name an .html file, with no --set, --theme or --format."
        )
    if output == "-":
        sys.stdout.buffer.write(flow.published(story_format))
    else:
        refuse_unwritable(Path(output), [*flow.story.sources, story_format])
        write_whole(Path(output), flow.published(story_format))


def site(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to build in.")],
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="[FLOW...]", help=FLOW_HELP, autocompletion=complete_flow)
    ] = None,
    paper: Paper = "a4",
    theme: Annotated[str | None, typer.Option(metavar="NAME_OR_FILE", help=THEME_HELP)] = None,
    modules: Modules = None,
    start: Start = None,
    story: StoryName = None,
) -> None:
    """Build a static site for flows: the bundled ones by default."""
    from flowrun.site import build_site

    flows = [load(source, modules or (), start, story) for source in sources or bundled.flows().values()]
    for flow in flows:
        mention_guessed_start(flow)
    with progress() as report:
        build_site(flows, output, paper, report, theme)
    say(f"Built {output / 'index.html'}")
