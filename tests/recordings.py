"""Holds a walk in flowrun to one that was recorded in a real story format."""

import re
from math import isfinite

from flowrun.engine.revision import pieces_of
from flowrun.engine.state import Fault, Query, scenes_of
from flowrun.program.expressions import Const
from flowrun.program.prose import NOTICE, Text

_PICTURE = re.compile(r"\[(?:image|sound|video|embedded page|media)\b.*\]")


def follow(flow, steps, seed=0):
    """Yield the walk at each recorded step, for as long as the recorded link is on offer. Fields are left as they are."""
    walk = flow.walk(seed=seed)
    for step in steps:
        if step["clicked"] is not None:
            alike = [index for index, label in enumerate(_labels(walk)) if label == step["clicked"]]
            if not alike:
                return
            walk.take(
                next((index for index in alike if walk.prompt.choices[index].target == step["passage"]), alike[0])
            )
        while isinstance(walk.prompt, Query):
            walk.answer("")
        yield walk, step


def differences(walk, step):
    """What flowrun shows otherwise than the recording, by name. Blank space is layout, which flowrun does its own way."""
    if isinstance(walk.prompt, Fault):
        return {} if step["errors"] else {"fault": (walk.prompt.message, None)}
    words = (piece.text for piece in _standing(walk) if not (piece.style & NOTICE or _PICTURE.fullmatch(piece.text)))
    pairs = {
        "links": (_without_errors(_labels(walk), step), step["links"]),
        "passage": (walk.passage, step["passage"] or walk.passage),
    }
    if not step["errors"]:
        pairs["text"] = "".join("".join(words).split()), "".join(step["text"].split())
    if step["variables"] is not None:
        unset = 0 if walk.machine.program.format == "harlowe" else None
        real = {name: value for name, value in step["variables"].items() if name[0] != "#" and value != "#undefined"}
        # A Harlowe datamap or changer is recorded as nothing that can be compared.
        opaque = {name for name, value in real.items() if unset == 0 and "{" in repr(value)}
        names = {*real, *walk.values} - opaque
        pairs["variables"] = (
            _as_recorded({n: walk.values.get(n) for n in names}),
            {n: real.get(n, unset) for n in names},
        )
    return {what: pair for what, pair in pairs.items() if pair[0] != pair[1]}


def is_marked(walk):
    return any(piece.style & NOTICE for piece in _standing(walk))


def _labels(walk):
    choices = getattr(walk.prompt, "choices", ())
    return [" ".join(choice.label.split()) for choice in choices if not _is_no_link(choice.link)]


def _is_no_link(link):
    """It stands for the keyboard, or for the clock."""
    return link.amends or (link.kind == "goto" and link.label == Const("Wait"))


def _without_errors(labels, step):
    """Where a label holds the format's own words for an error, flowrun's has the markup at fault in their place."""
    errors = "|".join(map(re.escape, step["errors"])) or "$^"
    forms = (".+".join(map(re.escape, re.split(errors, real))) for real in step["links"])
    return step["links"] if len(labels) == len(step["links"]) and all(map(re.fullmatch, forms, labels)) else labels


def _standing(walk):
    """The text of the passage as it stands. Harlowe's startup passages are part of the first."""
    scenes = scenes_of([walk.first, *(step.after for step in walk.steps)])
    first = max(index for index, scene in enumerate(scenes) if scene.opens)
    page = walk.state.page
    pieces = pieces_of(page.items) if page else [piece for scene in scenes[first:] for piece in scene.pieces]
    opening = scenes[0].pieces if len(walk.path) == 1 else []
    return [piece for piece in opening + pieces if isinstance(piece, Text)]


def _as_recorded(value):
    if isinstance(value, float) and not isfinite(value):
        return "#NaN" if value != value else f"#{'-' * (value < 0)}Infinity"
    if isinstance(value, dict):
        return {key: _as_recorded(item) for key, item in value.items()}
    return list(map(_as_recorded, value)) if isinstance(value, list) else value
