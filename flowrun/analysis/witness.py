"""A shortest play that shows a fault, told in plain words."""

from flowrun.analysis.search import Point, Search
from flowrun.engine.machine import Machine
from flowrun.engine.record import write_record
from flowrun.engine.state import Query
from flowrun.engine.walk import Walk
from flowrun.findings import Witness
from flowrun.program.expressions import Value, shown, variables
from flowrun.program.nodes import Assert, If, expressions_of


def witness(search: Search, machine: Machine, goal: Point, combinations: int) -> Witness:
    combination = combinations & -combinations
    walk = Walk(machine, manual=True)
    for state, answer in search.answers_to(goal, combination):
        asked = state.prompt.question if isinstance(state.prompt, Query) else None
        if asked and asked.variable in search.guards:
            if not (isinstance(walk.prompt, Query) and walk.prompt.question is asked):
                continue  # The search had forgotten this parameter; the walk has not.
            answer = next(value for value, guard in search.guards[asked.variable].items() if guard & combination)
        walk.take(answer)
    return Witness(walk.path, walk.values, _in_words(walk), write_record(walk))


def _in_words(walk: Walk) -> str:
    """The player's answers by their prompts, and then the values that the failing rule read."""
    facts: dict[str, tuple[str, Value]] = {}
    for step in walk.steps:
        if isinstance(query := step.before.prompt, Query) and query.question.kind != "draw":
            facts[query.question.variable] = query.question.prompt.rstrip("?:. "), step.answer
    at, values = getattr(walk.prompt, "at", None), walk.state.values
    for node in walk.machine.program.logic:
        if isinstance(node, If | Assert) and node.at == at:
            for name in variables(*expressions_of(node)):
                called, answer = facts.get(name, (name.replace("_", " ").strip(), None))
                if name in values and "#" not in name and answer != values[name]:
                    facts[f"{name} now"] = f"{called} {'is' if answer is None else 'now'}", values[name]
    return ", ".join(f"{name} {shown(value)}" for name, value in facts.values())
