"""The state that a walk has reached, as a save holds it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from flowrun.engine.state import CAPTURED, FRAMES, Choice, Menu, Query, Variables, scenes_of
from flowrun.engine.walk import Walk
from flowrun.program.expressions import VISITS
from flowrun.program.prose import blocks
from flowrun.program.values import within_limits
from flowrun.saves.format import Offer, Position, packed, unpacked
from flowrun.saves.moves import move_of


def position_of(walk: Walk, own: Sequence[str], origin: Position | None) -> Position:
    state, prompt = walk.state, walk.prompt
    scenes = [scene for scene in scenes_of(walk.states_in_passage()) if scene.passage == state.passage]
    position = Position(
        passage=state.passage,
        status=walk.status,
        text="\n".join(block.text for scene in scenes for block in blocks(scene.pieces)),
        values=packed_values(state.values),
        own=sorted({*own, *walk.settings}),
        entry=packed_values(state.visit.values) if state.visit else None,
        since=[],
    )
    for step in reversed(walk.steps):
        if step.after.entered:
            break
        position["since"].insert(0, move_of(step))
        if step.choice and step.choice.target and isinstance(step.after.prompt, Query):  # A jump has yet to arrive.
            position["entry"], position["since"] = None, []
            break
    else:
        position["since"][:0] = origin["since"] if origin else []
    if isinstance(prompt, Query):
        position["question"], position["prompt"] = prompt.question.variable, prompt.question.prompt
    elif isinstance(prompt, Menu):
        position["choices"] = list(map(offer_of, prompt.choices))
    return position


def offer_of(choice: Choice) -> Offer:
    return Offer(label=choice.label, to=choice.target, acts=bool(choice.link.body) or choice.target is None)


def packed_values(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: packed(values[name]) for name in filter(_is_saved, values) if within_limits(values[name])}


def unpacked_values(data: Mapping[str, Any]) -> Variables:
    values = {name: value for name in filter(_is_saved, data) if (value := unpacked(data[name])) is not None}
    return values | ({VISITS: Counter(values[VISITS])} if isinstance(values.get(VISITS), dict) else {})


def differing(values: Mapping[str, Any], position: Position) -> list[str]:
    """The character's variables that are not as the position has them."""
    now, then = packed_values(values), position["values"]
    return [name for name in position["own"] if _typed(now.get(name, ...)) != _typed(then.get(name, ...))]


def _is_saved(name: str) -> bool:
    """What loops and hidden rolls keep is not: the moves since the entry bring it back."""
    return "#" not in name[1:] and name not in ("", FRAMES, CAPTURED)


def _typed(data: object) -> tuple[bool, object]:
    return isinstance(data, bool), data
