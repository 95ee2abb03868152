"""flowrun play."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flowrun import Flow, load
from flowrun.cli.options import (
    Modules,
    Settings,
    Source,
    Start,
    StoryName,
    mention_guessed_start,
    pairs,
    refuse_overwriting_a_flow,
)
from flowrun.errors import FlowError, suggestion
from flowrun.files import make_folder, write_whole
from flowrun.terminal.output import say

if TYPE_CHECKING:
    from flowrun.saves.character import Character
    from flowrun.saves.format import Save


def play(
    source: Source,
    settings: Settings = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Make flowrun's rolls repeatable.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the saved walk.")] = False,
    name: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Whose walk to save or resume.")] = None,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the walk, for flowrun test.")] = None,
    modules: Modules = None,
    start: Start = None,
    story: StoryName = None,
) -> None:
    """Walk a flow, at the keyboard or from piped answers."""
    from flowrun.engine.record import write_record
    from flowrun.saves.character import Character
    from flowrun.terminal import keyboard
    from flowrun.terminal.player import Player
    from flowrun.terminal.saves import UNNAMED, Shelf, Slot

    flow = load(source, modules or (), None if resume else start, story)
    mention_guessed_start(flow)
    slot = Slot(Shelf(flow, story), (name or "").strip() or UNNAMED)
    if resume:
        flow, character = _resumed(flow, slot.resume(), start, seed)
        character.walk.add_settings(pairs(settings))
    else:
        character = Character(flow.walk(pairs(settings), seed))
    if record:
        make_folder(record.parent)
        refuse_overwriting_a_flow(record, flow)
        if not character.is_recordable:
            raise FlowError("This walk has jumped, or began under other rules, so no test could replay it.")
    with keyboard.opened() as keys:
        if keys.interactive and not resume and slot.unfinished:
            say("An unfinished walk is saved. To go on with it instead, quit and add --resume.", dim=True)
        try:
            Player(flow, character, slot, keys).play()
        finally:
            if record and character.is_recordable and (character.walk.steps or not record.exists()):
                write_whole(record, write_record(character.walk))


def _resumed(flow: Flow, save: Save, jump: str | None, seed: int | None) -> tuple[Flow, Character]:
    from flowrun.saves.character import Character
    from flowrun.saves.moves import follow

    flow = flow.varied(save["modules"], save["start"] if save["start"] in flow.story.passages else None)
    character = Character.restored(flow.walk(seed=seed), save["walks"])
    if jump not in (None, save["start"]) and not follow(character.walk, {"jump": jump or ""}):
        raise FlowError(f'There is no passage "{jump}" to go on from.{suggestion(jump or "", flow.program.places)}')
    return flow, character
