"""flowrun play."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flowrun import Flow, load
from flowrun.cli.catalogue import list_flows
from flowrun.cli.options import (
    Modules,
    OptionalSource,
    Settings,
    Start,
    StoryName,
    mention_guessed_start,
    pairs,
    refuse_overwriting_a_flow,
)
from flowrun.errors import FlowError, suggestion
from flowrun.files import make_folder, write_whole
from flowrun.terminal.output import echo, styled
from flowrun.text import quoted

if TYPE_CHECKING:
    from flowrun.saves.character import Character
    from flowrun.saves.format import Save
    from flowrun.terminal.keyboard import Input
    from flowrun.terminal.saves import Slot


def play(
    source: OptionalSource = None,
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
    from flowrun.terminal.saves import UNNAMED, Shelf, Slot, is_over, standing

    if source is None:
        list_flows()
        raise FlowError("Say which flow to play: one of these, or a file of your own.")
    flow = load(source, modules or (), None if resume else start, story)
    mention_guessed_start(flow)
    slot = Slot(Shelf(flow, story), (name or "").strip() or UNNAMED)
    with keyboard.opened() as keys:
        save = slot.shelf.readable(slot.name) if keys.interactive and not resume else None
        if save and not is_over(save["walks"][-1]):
            if (goes_on := _asked_to_go_on(flow, save, slot, keys)) is None:
                return
            if resume := goes_on:
                flow = load(source, modules or (), None, story) if start else flow
        if resume:
            flow, character = _resumed(flow, slot.resume(), start, seed)
            character.walk.add_settings(pairs(settings))
        elif save and _has_same_rules(save, flow):
            character = Character(flow.walk(pairs(settings), seed), slot.resume()["walks"])
            character.notices.append(f"The last walk is kept, and u goes back to it: {standing(save['walks'][-1])}.")
        else:
            character = Character(flow.walk(pairs(settings), seed))
            if not keys.interactive:
                slot.forget_if_spent()
        if record:
            make_folder(record.parent)
            refuse_overwriting_a_flow(record, flow)
            if not character.is_recordable:
                raise FlowError("This walk has jumped, or began under other rules, so no test could replay it.")
        try:
            (player := Player(flow, character, slot, keys)).play()
        finally:
            if record and character.is_recordable and (character.walk.steps or not record.exists()):
                write_whole(record, write_record(character.walk))
    if keys.interactive and player.slot and slot.is_written and not is_over(character.saved()):
        echo(styled(f"Saved. To go on: {_command(source, story, slot)}", dim=True), message=True)


def _has_same_rules(save: Save, flow: Flow) -> bool:
    """The walks of one character share their modules and their start."""
    from flowrun.terminal.saves import save_of

    new = save_of(flow, save["name"], [])
    return (save["modules"], save["start"]) == (new["modules"], new["start"])


def _asked_to_go_on(flow: Flow, save: Save, slot: Slot, keys: Input) -> bool | None:
    """None, if the player quits."""
    from flowrun.terminal import view
    from flowrun.terminal.keyboard import PAUSE
    from flowrun.terminal.saves import UNNAMED, standing
    from flowrun.terminal.screen import show, text

    answers = {**dict.fromkeys(("", "1", "y", "yes"), True), **dict.fromkeys(("2", "n", "no"), False), "q": None}
    who = "the saved walk" if slot.name == UNNAMED else save["name"]
    kept = "" if _has_same_rules(save, flow) else f' as "{slot.shelf.free_name(slot.name)}"'
    show(text(f"Go on with {who}? ", "bold") + text(standing(save["walks"][-1])))
    view.show_options(["Yes", f"No: start a new walk, and keep that one{kept}"], 0)
    typed: str | None = "?"
    while typed is not None and (typed := typed.strip().lower()) not in answers:
        view.show_question("", "")
        typed = keys.read(lambda line: PAUSE if line in answers else None)
    show("")
    return None if typed is None else answers[typed]


def _command(source: str, story: str | None, slot: Slot) -> str:
    from flowrun.terminal.saves import UNNAMED

    words = [source, *["--story", story or ""] * bool(story), *["--as", slot.name] * (slot.name != UNNAMED)]
    return f"flowrun play {' '.join(quoted(word) if ' ' in word else word for word in words)} --resume"


def _resumed(flow: Flow, save: Save, jump: str | None, seed: int | None) -> tuple[Flow, Character]:
    from flowrun.saves.character import Character
    from flowrun.saves.moves import follow

    flow = flow.varied(save["modules"], save["start"] if save["start"] in flow.story.passages else None)
    character = Character.restored(flow.walk(seed=seed), save["walks"])
    if jump not in (None, save["start"]) and not follow(character.walk, {"jump": jump or ""}):
        raise FlowError(f'There is no passage "{jump}" to go on from.{suggestion(jump or "", flow.program.places)}')
    return flow, character
