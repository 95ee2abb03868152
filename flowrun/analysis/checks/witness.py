"""A play that shows a fault, told in plain words."""

from collections.abc import Iterable
from contextlib import suppress

from flowrun.analysis.checks.gaps import key_of
from flowrun.engine.answers import worded
from flowrun.engine.evaluation import Rigour, evaluator
from flowrun.engine.machine import Machine
from flowrun.engine.record import expectation, write_record
from flowrun.engine.state import Broken, Fault, Menu, Query
from flowrun.engine.walk import Walk
from flowrun.findings import Witness
from flowrun.program.expressions import Op, variables
from flowrun.program.model import Program
from flowrun.program.nodes import Assert, If, expressions_of
from flowrun.program.values import Answer, exported, shown, within_limits
from flowrun.text import excerpt


class Witnesses:
    """The `searched` program is the one that is played, unless it forks at logic that flowrun cannot run."""

    def __init__(self, played: Program, searched: Program) -> None:
        self._machines = [Machine(program, exacting=True) for program in dict.fromkeys((searched, played))]
        self.count = 0

    def of(self, answers: Iterable[Answer]) -> Witness | None:
        self.count += 1
        walk = found = Walk(self._machines[0], manual=True)
        for answer in answers:
            if not isinstance(found.prompt, Fault):  # A fault can come before the last die of a pool.
                found.take(answer)
        if len(self._machines) > 1:
            walk = _retraced(found, Walk(self._machines[1], manual=True))
            if (walk.passage, type(walk.prompt)) != (found.passage, type(found.prompt)):
                return None
        return Witness(walk.path, walk.values, _in_words(walk), write_record(walk))


def _retraced(found: Walk, walk: Walk) -> Walk:
    """Give the same answers where the same things are asked. Play offers what a fork decides as a choice."""
    for step in found.steps:
        asked, prompt = step.before.prompt, walk.prompt
        if isinstance(asked, Query) and isinstance(prompt, Query):
            if (asked.question.at, asked.question.variable) == (prompt.question.at, prompt.question.variable):
                walk.take(step.answer)
        elif isinstance(prompt, Menu) and step.choice:
            places = [choice.link.at for choice in prompt.choices]
            if step.choice.link.at in places:
                walk.take(places.index(step.choice.link.at))
        if isinstance(prompt := walk.prompt, Menu) and walk.passage != step.after.passage:
            jumps = [choice.link.kind == "goto" and choice.target in step.after.entered for choice in prompt.choices]
            if any(jumps):
                walk.take(jumps.index(True))
    return walk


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
            if isinstance(node, If) and node.exclusive and isinstance(key := key_of(node), Op):
                with suppress(Broken):
                    total = evaluator(key, node.at, Rigour.INFINITY)(values)
                    if total is not None and within_limits(total):
                        facts[f"{node.kind} key"] = "giving", excerpt(shown(total))
    return ", ".join(f"{name} {value}" for name, value in facts.values())
