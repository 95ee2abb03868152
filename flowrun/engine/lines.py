"""One line of a walk file, taken or tested."""

import json

from flowrun.engine.answers import answer_in, described
from flowrun.engine.record import Line, choice_names, expectation
from flowrun.engine.state import Fault, Menu, Query
from flowrun.engine.walk import Walk
from flowrun.errors import FlowError, RuleError
from flowrun.program.values import Answer, exported, shown, within_limits
from flowrun.text import listed


def attempt(line: Line, walk: Walk) -> RuleError | None:
    """Returns what is wrong, if anything is. The walk must be a manual one, since the file holds its hidden rolls."""
    problem = _expectation(line, walk) if line.verb in ("at", "expect", "fault") else _move(line, walk)
    return RuleError(problem, line.at) if problem else None


def _expectation(line: Line, walk: Walk) -> str | None:
    if line.verb == "at":
        return None if walk.passage == line.subject else f'Expected to be at "{line.subject}", but {_position(walk)}'
    if line.verb == "fault":
        met = isinstance(walk.prompt, Fault) and walk.prompt.code == line.subject
        return None if met else f"Expected the fault {line.subject}, but {_position(walk)}"
    value = walk.state.values.get(line.subject)
    actual = None if value is None or not within_limits(value) else exported(value)
    if value is not None and _is_written_as(actual, line.value):
        return None
    found = "not set" if value is None else shown(actual) if isinstance(actual, str) else expectation(actual)
    return f"Expected {line.subject} to be {shown(line.value)}, but it is {found}."


def _is_written_as(actual: object, expected: Answer) -> bool:
    """A list, a record, a decimal or null is expected as JSON."""
    if isinstance(actual, int | str):
        return (type(actual), actual) == (type(expected), expected)
    try:
        return json.dumps(actual, sort_keys=True) == json.dumps(json.loads(shown(expected)), sort_keys=True)
    except (ValueError, RecursionError):
        return False


def _move(line: Line, walk: Walk) -> str | None:
    prompt = walk.prompt
    answer: Answer | None = None
    if isinstance(prompt, Menu) and line.verb == "choose":
        answer = _choice(line.subject, prompt)
    elif isinstance(prompt, Query) and line.verb != "choose":
        question = prompt.question
        if line.subject == question.variable or line.verb == question.kind == "draw":
            is_idle = question.kind == "draw" and len(prompt.listed) == 1  # Whatever was drawn, it decided nothing.
            answer = prompt.listed[0] if is_idle else answer_in(line.value, prompt)
    if answer is None:
        value = f" = {shown(line.value)}" if line.verb in ("answer", "roll") else ""
        return f'Cannot {line.verb} "{line.subject}{value}": {_position(walk)}'
    try:
        walk.take(answer)
    except FlowError as error:
        return error.message
    return None


def _choice(wanted: str, menu: Menu) -> int | None:
    """The choice by its full name; or the only one with that label, or with that target if the label was reworded."""
    names = choice_names(menu.choices)
    if wanted in names:
        return names.index(wanted)
    labelled = [index for index, choice in enumerate(menu.choices) if choice.label == wanted]
    found = labelled or [
        index
        for index, choice in enumerate(menu.choices)
        if choice.target == wanted
        or (
            wanted.endswith(f" -> {choice.target}")
            and not any(wanted.startswith(f"{other.label} -> ") for other in menu.choices)
        )
    ]
    return found[0] if len(found) == 1 else None


def _position(walk: Walk) -> str:
    prompt, place = walk.prompt, f'the walk is at "{walk.passage}"'
    if isinstance(prompt, Fault):
        return f"{place}, stopped by a fault at {prompt.at}: {prompt.message}"
    if isinstance(prompt, Query):
        subject = "a hidden roll" if prompt.question.kind == "draw" else prompt.question.variable
        return f"{place}, and waits for {subject}: {described(prompt)}."
    offers = listed((f'"{name}"' for name in choice_names(prompt.choices)), "or")
    return f"{place}, which offers {offers or 'no choice'}."
