"""Walks in format 1, which flowrun wrote when it ran less of a Twine story. templates/page/saves/format1.js is alike.

Such a walk has no line for a field, a hidden roll or a click that was not run then, and answers a text box sooner than
it is now asked. So this looks for a play that takes all of its steps, with as little added as will do.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from flowrun import limits
from flowrun.engine.lines import attempt
from flowrun.engine.record import Line
from flowrun.engine.state import Menu, Query
from flowrun.engine.walk import Step, Walk
from flowrun.errors import RuleError
from flowrun.program.expressions import Var, parts
from flowrun.program.nodes import If, logic_in
from flowrun.program.values import Answer, shown

_COUNT = re.compile(r" \(\d+\)$")
_MOST_GUESSES, _MOST_CLICKS = 20, 2
_WHY = "A walk in format 1 may date from when flowrun offered every link that it was unsure of, or that was replaced."


class _Try(NamedTuple):
    """A play to go on with: these steps, a guess, and the line at `place`. `typed` is for text boxes to come."""

    place: int
    steps: Sequence[Step]
    guess: Answer | None = None
    typed: Mapping[str, Answer] = {}
    clicks: int = 0


class _Stop(NamedTuple):
    place: int
    is_past_questions: bool
    steps: Sequence[Step]
    problem: RuleError


def follow_format_1(lines: Sequence[Line], walk: Walk) -> RuleError | None:
    """Take all the lines, or else as many as any play does. The walk must be a manual one."""
    pending, stops = [_Try(0, tuple(walk.steps))], list[_Stop]()
    while pending and len(stops) < len(lines) + limits.TRIES_OF_AN_OLD_WALK:
        place, steps, guess, typed, clicks = pending.pop()
        walk.rewind(steps)
        if guess is not None:
            walk.take(guess)
        for line in lines[place:]:
            if problem := _take(line, walk):
                break
            place, clicks = place + 1, 0
        else:
            while name := _text_box_in(typed, walk):
                walk.take(typed[name])
                typed = _without(typed, name)
            return None
        steps = tuple(walk.steps)
        stops.append(_Stop(place, not isinstance(walk.prompt, Query), steps, problem))
        pending += reversed(list(_ways_round(line, _Try(place, steps, None, typed, clicks), walk)))
    furthest = max(stops, key=lambda stop: (stop.place, stop.is_past_questions))
    walk.rewind(furthest.steps)
    if lines[furthest.place].verb == "choose" and walk.machine.program.strictness.forgiving:
        return RuleError(f"{furthest.problem.message} {_WHY}", furthest.problem.at)
    return furthest.problem


def _take(line: Line, walk: Walk) -> RuleError | None:
    """Where every branch was offered, a link could be counted as the second of its name."""
    problem = attempt(line, walk)
    is_counted = problem and line.verb == "choose" and _COUNT.search(line.subject)
    return None if is_counted and not attempt(line._replace(subject=_COUNT.sub("", line.subject)), walk) else problem


def _ways_round(line: Line, here: _Try, walk: Walk) -> Iterator[_Try]:
    """The likeliest comes first."""
    prompt, program = walk.prompt, walk.machine.program
    if line.verb == "answer" and any(each.kind == "write" for each in program.questions.get(line.subject, ())):
        yield here._replace(place=here.place + 1, typed={**here.typed, line.subject: shown(line.value)})
    elif name := _text_box_in(here.typed, walk):
        yield here._replace(guess=here.typed[name], typed=_without(here.typed, name))
    elif isinstance(prompt, Query) and _was_not_run(prompt, walk):
        first = () if walk.default is None else (walk.default,)
        others = _texts_tested(line, walk) if prompt.question.kind == "write" else prompt.listed
        for guess in dict.fromkeys((*first, *islice(others, _MOST_GUESSES))):
            yield here._replace(guess=guess)
    elif line.verb == "draw" and program.strictness.forgiving:
        yield here._replace(place=here.place + 1)
    elif line.verb == "choose" and isinstance(prompt, Menu) and here.clicks < _MOST_CLICKS:
        for index, choice in enumerate(prompt.choices):
            if choice.target is None and choice.link.action in ("once", "stay") and not choice.link.amends:
                yield here._replace(guess=index, clicks=here.clicks + 1)


def _was_not_run(query: Query, walk: Walk) -> bool:
    """A question of flowrun's own was always asked, so a walk that lacks it is wrong."""
    is_in_a_field = bool(walk.state.page and walk.state.page.depth)
    return is_in_a_field or query.question.kind in ("write", "draw") or "#" in query.question.variable


def _texts_tested(line: Line, walk: Walk) -> Iterator[str]:
    """A password is among the texts that this passage or the next one tests, outright or in a variable."""
    program = walk.machine.program
    for name in walk.passage, line.subject.rpartition(" -> ")[2]:
        arms = (arm for node in logic_in(program.bodies.get(name, ())) if isinstance(node, If) for arm in node.arms)
        for part in parts(*(arm.test for arm in arms if arm.test)):
            value = walk.state.values.get(part.name) if isinstance(part, Var) else getattr(part, "value", None)
            yield from (value,) if isinstance(value, str) else ()


def _text_box_in(typed: Mapping[str, Answer], walk: Walk) -> str | None:
    question = walk.prompt.question if isinstance(walk.prompt, Query) else None
    return question.variable if question and question.kind == "write" and question.variable in typed else None


def _without(typed: Mapping[str, Answer], name: str) -> dict[str, Answer]:
    return {key: value for key, value in typed.items() if key != name}
