"""The search merges states, and in bulk it traces them. Here both ways are held to plain steps from every state."""

from fractions import Fraction
from random import Random

import programs
import pytest
from support import flow_of

from flowrun import limits
from flowrun.analysis.budget import Budget
from flowrun.analysis.checks.consistency import Consistency
from flowrun.analysis.checks.structure import Structure
from flowrun.engine.machine import Machine
from flowrun.engine.memory import fingerprint
from flowrun.engine.state import Fault, Menu
from flowrun.program.expressions import VISITS

MOST_STATES = 300


def everything_about(state):
    prompt, values = state.prompt, {**state.values, VISITS: dict(state.values.get(VISITS, {}))}
    offered = [(choice.link.id, choice.target, choice.slot) for choice in state.choices]
    place = None if isinstance(prompt, Menu) else (prompt.resume, prompt.listed, prompt.dice)
    page = state.page and state.page.outline
    return state.passage, place, tuple(offered), state.jump, page, fingerprint([dict(sorted(values.items()))])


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


@pytest.mark.parametrize("batch", range(2))
def test_no_fault_or_branch_is_missed_or_made_up(batch, stepping, monkeypatch):
    monkeypatch.setattr(limits, "JUMPS", 50)
    compared = 0
    for seed, flow in programs.flows(batch * 100, 40):
        search = Consistency(Structure(flow.program), Budget(flow.program, 10_000, None)).search
        if not search.finished or flow.program.forked:
            continue
        faults, fired, whole = plain_search(flow.program)
        found = {point.stop for point in search.points.values()} - {None}
        assert found == faults if whole else found >= faults, seed
        assert search.fired == fired if whole else search.fired >= fired, seed
        compared += 1
    assert compared > 10


NUMBERS = """$a|$b|$c|$a|$b|-3|2|7|(@N + @N)|(@N - @N)|(@N * @N)|(-(@N))|(@N % 3)|(@N % $c)|(@N % -4)|Math.abs(@N)|Math.min(@N, @N)
|Math.max(@N, @N, @N)|Math.clamp(@N, @N, @N)|Math.floor(@N / 3)|Math.ceil(@N / -2)|Math.trunc(@N / $c)|Math.round(@N / 4)
|(@B ? @N : @N)|(@N + @B)|(@N and @N)|(@N or @N)|($a ?? 1)|Math.floor(@N * 1.5)"""
TESTS = """$f|(@N lt @N)|(@N lte @N / 2)|(@N / 3 gt @N / 2)|(@N gte @N)|(@N is @N)|(@N isnot @B)|(@N eq @B)|(@N neq @N)|(not @N)
|(@B and @B)|(@B or @B)|(def $a)"""
HARLOWE = """$a|$b|$c|$a|$b|2|7|(@H + @H)|(@H - @H)|(@H * @H)|(@H % 3)|(abs: @H)|(min: @H, @H)|(floor: @H / 2)|(round: @H / $c)"""


def expression(random, letter, depth):
    forms = {"N": NUMBERS, "B": TESTS, "H": HARLOWE}[letter].replace("\n", "").split("|")
    first, *rest = random.choice([form for form in forms if ("@" in form) == (depth > 0)]).split("@")
    return first + "".join(expression(random, piece[0], random.randint(0, depth - 1)) + piece[1:] for piece in rest)


@pytest.mark.parametrize("stepping", ["in bulk"], indirect=True)
@pytest.mark.parametrize("letter", "NBH")
def test_terms_mean_what_the_operators_do(letter, stepping):
    for seed in range(40):
        code = expression(Random(seed), letter, 2)
        sugarcube = f"""<<set $a to random(-5, 4)>><<if 1>><</if>><<set $b to random(-2, 3), $c to random(1, 2), $f to $b gt 0>>
            <<set $x to {code}>>[[End]]"""
        harlowe = f"(set: $a to (random: -5, 4))(set: $b to (random: -2, 3))(set: $c to (random: 1, 2))(set: $x to 0)(if: $a > $b and not ($a is $c) or $b <= 0)[(set: $x to {code})][[End]]"
        text, format = (harlowe, "Harlowe") if letter == "H" else (sugarcube, "SugarCube")
        flow = flow_of(f":: Start\n{text}\n:: End", format)
        machine, expected = Machine(flow.program), {}
        states = [machine.start()]
        for state in states:
            if isinstance(state.prompt, Menu):
                value = state.values["x"]
                result = str(value).lower() if isinstance(value, bool) else value
                expected[result] = expected.get(result, 0) + Fraction(1, 120)
            else:
                states += [machine.step(state, answer) for answer in state.prompt.options]
        assert flow.odds(of=["x"])[0].of["x"].values == expected, code
