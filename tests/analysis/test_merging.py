"""The search merges states that cannot differ in what follows. Here it is held to one that merges only equal states."""

import programs
import pytest

from flowrun import limits
from flowrun.analysis.budget import Budget
from flowrun.analysis.checks.search import Search
from flowrun.engine.machine import Machine
from flowrun.engine.memory import fingerprint
from flowrun.engine.state import Fault, Menu
from flowrun.program.expressions import VISITS

MOST_STATES = 400


def everything_about(state):
    prompt, values = state.prompt, {**state.values, VISITS: dict(state.values.get(VISITS, {}))}
    offered = [(choice.link.id, choice.target, choice.slot) for choice in state.choices]
    place = None if isinstance(prompt, Menu) else (prompt.resume, prompt.listed, prompt.dice)
    return state.passage, place, tuple(offered), state.jump, fingerprint([dict(sorted(values.items()))])


def plain_search(program):
    """The faults and the branches of the first states, breadth first, and whether there are no more."""
    machine = Machine(program, quiet=True, exacting=True)
    states, seen, faults, fired = [machine.start()], set(), set(), set()
    for state in states:
        fired.update(state.fired)
        if isinstance(prompt := state.prompt, Fault):
            faults.add((prompt.code, prompt.at))
        elif (key := everything_about(state)) not in seen:
            seen.add(key)
            if len(seen) > MOST_STATES:
                return faults, fired, False
            answers = range(len(prompt.choices)) if isinstance(prompt, Menu) else prompt.options
            states += [machine.step(state, answer) for answer in answers]
    return faults, fired, True


@pytest.mark.parametrize("batch", range(3))
def test_no_fault_or_branch_is_missed_or_made_up(batch, monkeypatch):
    monkeypatch.setattr(limits, "JUMPS", 50)
    compared = 0
    for seed, flow in programs.flows(batch * 100, 40):
        search = Search(flow.program, Budget(flow.program, 15_000, None))
        if not search.finished:
            continue
        faults, fired, whole = plain_search(flow.program)
        prompts = (point.state.prompt for point in search.points.values())
        found = {(prompt.code, prompt.at) for prompt in prompts if isinstance(prompt, Fault)}
        assert found == faults if whole else found >= faults, seed
        assert search.fired == fired if whole else search.fired >= fired, seed
        compared += 1
    assert compared > 15
