"""A shortest play that shows a fault, told in plain words."""

from flowrun.analysis.checks.search import Point, Search
from flowrun.engine.answers import worded
from flowrun.engine.machine import Machine
from flowrun.engine.record import expectation, write_record
from flowrun.engine.state import Query
from flowrun.engine.walk import Walk
from flowrun.findings import Witness
from flowrun.program.expressions import variables
from flowrun.program.nodes import Assert, If, expressions_of
from flowrun.program.values import Answer, exported, shown, within_limits
from flowrun.text import excerpt


def witness(search: Search, machine: Machine, goal: Point, combinations: int) -> Witness:
    combination = combinations & -combinations
    walk = Walk(machine, manual=True)
    for state, answer in search.answers_to(goal, combination):
        asked = state.prompt.question if isinstance(state.prompt, Query) else None
        if asked and asked.variable in search.guards:
            if not (isinstance(walk.prompt, Query) and walk.prompt.question.id == asked.id):
                continue  # The search had forgotten this parameter; the walk has not.
            answer = next(value for value, guard in search.guards[asked.variable].items() if guard & combination)
        walk.take(answer)
    return Witness(walk.path, walk.values, _in_words(walk), write_record(walk))


def _in_words(walk: Walk) -> str:
    """The player's answers by their prompts, and then the values that the failing rule read."""
    facts: dict[str, tuple[str, str]] = {}
    answers: dict[str, Answer] = {}
    for step in walk.steps:
        if isinstance(query := step.before.prompt, Query) and query.question.kind != "draw":
            facts[query.question.variable] = query.question.prompt.rstrip("?:. "), worded(step.answer, query)
            answers[query.question.variable] = step.answer
    at, values = getattr(walk.prompt, "at", None), walk.state.values
    for node in walk.machine.program.logic:
        if isinstance(node, If | Assert) and node.at == at:
            for name in variables(*expressions_of(node)):
                called, answer = facts.get(name, (name.replace("_", " ").strip(), None))
                value = values.get(name)
                as_answered = answers.get(name) == (tuple(value) if isinstance(value, list) else value)
                if value is not None and "#" not in name and not as_answered and within_limits(value):
                    words = shown(value) if isinstance(value, str) else excerpt(expectation(exported(value)))
                    facts[f"{name} now"] = f"{called} {'is' if answer is None else 'now'}", words
    return ", ".join(f"{name} {value}" for name, value in facts.values())
