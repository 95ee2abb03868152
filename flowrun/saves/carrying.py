"""Going on from a saved state under rules that have changed. What has happened is never judged again.

The passage is run once more from its top, only to find the place in it. The saved values then stand.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from flowrun.engine.machine import Machine
from flowrun.engine.state import Choice, Instruction, Menu, Query, Run, Scene, State, Variables
from flowrun.engine.walk import Walk
from flowrun.program.prose import BREAK, Text
from flowrun.saves.format import Move, Offer, Position
from flowrun.saves.moves import answer_to, choice_of, jump_to
from flowrun.saves.positions import differing, offer_of, unpacked_values
from flowrun.saves.traits import judges


class Carried(NamedTuple):
    """With an `obstacle`, the state only offers ways to go on from elsewhere."""

    state: State
    obstacle: str = ""


def carried(position: Position, fresh: Walk) -> Carried:
    """`fresh` is a new walk of the new rules, which gives their constants and the start values of new variables."""
    machine, passage, program = fresh.machine, position["passage"], fresh.machine.program
    if not (passage or position.get("lost")):
        return Carried(fresh.first)  # Play had yet to reach its first passage.
    opening = {name: value for name, value in _opening_values(fresh).items() if name not in position["own"]}

    def merged(saved: Mapping[str, Any]) -> Variables:
        return opening | unpacked_values(saved) | {name: value for name, value in opening.items() if name[0] != "#"}

    is_there, values, entry = passage in program.story.passages, merged(position["values"]), position["entry"]
    held = _as_saved(fresh.first._replace(passage=passage if is_there else "", values=values, visit=None), position)

    def offering(*choices: Choice) -> State:
        return held._replace(prompt=Menu(choices, not choices), choices=choices)

    def detour(label: str, target: str, saved: Mapping[str, Any] = position["values"]) -> Choice:
        def leave(run: Run) -> Instruction:
            run.values = merged(saved)
            return machine.asking(())

        return choice_of(machine, label, target, leave)

    if is_there and entry is None:
        return Carried(machine.step(offering(jump_to(machine, passage)), 0))
    if is_there and entry is not None:
        again = choice_of(machine, "", passage, machine.entering(passage))
        entered = machine.step(offering(again)._replace(values=merged(entry)), 0)
        if found := _place_in_passage(entered, position, machine):
            return Carried(found)
    offers = position.get("choices")
    if offers is not None and all(not each["acts"] and each["to"] in program.story.passages for each in offers):
        return Carried(offering(*(detour(each["label"], each["to"] or "") for each in offers)))
    if is_there and entry is not None:
        retake = detour("Take this step again", passage, entry)
        return Carried(offering(retake), f'"{passage}" no longer comes to where you were in it.')
    restart = detour("Go on from the start", program.start)
    lost = "This save holds only its steps, and they no longer fit."
    return Carried(offering(restart), lost if position.get("lost") else f'There is no "{passage}" any more.')


def _opening_values(fresh: Walk) -> Mapping[str, Any]:
    visit = fresh.state.visit
    while visit and visit.earlier:
        visit = visit.earlier
    return visit.values if visit else fresh.state.values


def _place_in_passage(state: State, position: Position, machine: Machine) -> State | None:
    """Where the saved answers lead, if that is where they led before, with the saved values."""
    passage, entered = position["passage"], list(state.entered)
    for move in position["since"]:
        if (answer := answer_to(state, move)) is not None:
            state = machine.step(state, answer)
            entered += state.entered
        elif not _is_no_longer_asked(move, state):
            return None
    if "question" not in position and "choices" not in position:
        return state  # The rules had broken down here, so there was no verdict to keep.
    changed, saved = differing(state.values, position), unpacked_values(position["values"])
    only_the_future_differs = "question" in position and not changed
    if entered != [passage] or not (only_the_future_differs or _waits_alike(state, position, machine)):
        return None
    if isinstance(state.prompt, Query) and any(isinstance(saved.get(name), list | dict) for name in changed):
        return None  # A loop or a widget that is under way may share it.
    values = {name: value for name, value in state.values.items() if name not in changed}
    state = state._replace(values=values | {name: saved[name] for name in changed if name in saved})
    return _as_saved(state, position) if changed or position["since"] else state


def _is_no_longer_asked(move: Move, state: State) -> bool:
    asked = state.prompt.question.variable if isinstance(state.prompt, Query) else None
    return move.get("answer", asked) != asked


def _waits_alike(state: State, position: Position, machine: Machine) -> bool:
    """Choices may have been added, or taken away. Where one has given place to another, that may be a new verdict."""
    prompt = state.prompt
    if isinstance(prompt, Query):
        return prompt.question.variable == position.get("question")
    if not isinstance(prompt, Menu) or "choices" not in position:
        return False
    old, new = set(map(_key, position["choices"])), {_key(offer_of(choice)) for choice in prompt.choices}
    return old == new or bool(old and new and (old < new or new < old)) or not judges(machine.program, state.passage)


def _key(offer: Offer) -> tuple[str | None, str]:
    return offer["to"], offer["label"] if offer["acts"] else ""


def _as_saved(state: State, position: Position) -> State:
    """Showing what the player read, which the new rules might word as another result."""
    pieces = [piece for line in position["text"].split("\n") for piece in (Text(line), BREAK)]
    scenes = [Scene(state.passage, False, []), Scene(state.passage, True, pieces)]
    return state._replace(scenes=scenes, entered=[state.passage])
