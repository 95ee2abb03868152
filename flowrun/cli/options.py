"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from flowrun import Flow, bundled
from flowrun.errors import FlowError
from flowrun.files import refuse_unwritable
from flowrun.findings import Finding
from flowrun.story.loader import SUFFIXES
from flowrun.terminal.output import say


def complete_flow(incomplete: str) -> list[str]:
    folder = Path(incomplete + "_").parent
    files = [str(path) for path in sorted(folder.glob("[!.]*"))]
    return [name for name in [*bundled.flows(), *files] if name.startswith(incomplete)]


def complete_module(incomplete: str) -> list[str]:
    names = {name for flow in bundled.flows().values() for name in bundled.modules_of(flow)}
    return sorted(name for name in names if name.startswith(incomplete))


FLOW_HELP = "A bundled flow's name, a Twine or flowchart file, or a folder of Twee files."
Source = Annotated[str, typer.Argument(metavar="FLOW", help=FLOW_HELP, autocompletion=complete_flow)]
OptionalSource = Annotated[str | None, typer.Argument(metavar="[FLOW]", help=FLOW_HELP, autocompletion=complete_flow)]
Modules = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="MODULE", help="Lay a module over the flow.", autocompletion=complete_module),
]
Start = Annotated[str | None, typer.Option("--from", metavar="PASSAGE", help="Start at this passage.")]
StoryName = Annotated[
    str | None, typer.Option("--story", metavar="NAME", help="One story of an archive, or one chart of several.")
]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Give an input its value.")]
Json = Annotated[bool, typer.Option("--json", help="Write JSON.")]
MaxSteps = Annotated[int | None, typer.Option(metavar="N", min=1, help="Stop a search after this many steps.")]


def mention_guessed_start(flow: Flow) -> None:
    if guess := flow.story.guessed_start:
        say(f"{guess.at}: {guess.message}", dim=True)


def evident_faults(flow: Flow) -> list[Finding]:
    """Those that need no search. Where a link is computed, only a search can tell what is out of reach."""
    from flowrun.analysis.checks.structure import Structure

    found = (*flow.program.findings, *Structure(flow.program).findings())
    return [each for each in found if each.severity != "note" and each[:2] != ("unreachable", "warning")]


def refuse_overwriting_a_flow(path: Path, flow: Flow) -> None:
    """For a file that is written on the side, where a slip of the keys could name any flow or module."""
    refuse_unwritable(path, flow.story.sources)
    if path.is_file() and path.suffix.lower() in SUFFIXES:
        raise FlowError(f"{path} may be a flow or a module. Write to another name.")


def pairs(given: list[str] | None, option: str = "--set", form: str = "NAME=VALUE") -> dict[str, str]:
    split = [text.partition("=") for text in given or ()]
    for name, equals, value in split:
        if not (name.strip() and equals):
            raise FlowError(f'{option} takes {form}, not "{name}{equals}{value}".')
    return {name.strip(): value.strip() for name, _, value in split}
