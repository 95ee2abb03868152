"""flowrun play."""

from pathlib import Path
from typing import Annotated

import typer

from flowrun import load
from flowrun.cli.options import Modules, Settings, Source, Start, StoryName, mention_guessed_start, pairs
from flowrun.files import make_folder, refuse_unwritable, write_whole
from flowrun.terminal.output import say


def play(
    source: Source,
    settings: Settings = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Make flowrun's rolls repeatable.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the saved walk.")] = False,
    character: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Whose walk to save or resume.")] = None,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the walk, for flowrun test.")] = None,
    modules: Modules = None,
    start: Start = None,
    story: StoryName = None,
) -> None:
    """Walk a flow, at the keyboard or from piped answers."""
    from flowrun.engine.record import write_record
    from flowrun.terminal import keyboard
    from flowrun.terminal.player import Player
    from flowrun.terminal.saves import Save

    flow = load(source, modules or (), start, story)
    mention_guessed_start(flow)
    save = Save(flow, character, story)
    if record:
        make_folder(record.parent)
        refuse_unwritable(record, flow.story.sources)
    walk = save.resume(pairs(settings), seed) if resume else flow.walk(pairs(settings), seed)
    with keyboard.opened() as keys:
        if keys.interactive and not resume and save.unfinished:
            say("An unfinished walk is saved. To go on with it instead, quit and add --resume.", dim=True)
        try:
            Player(save.flow, walk, save, keys).play()
        finally:
            if record and (walk.steps or not record.exists()):
                write_whole(record, write_record(walk))
