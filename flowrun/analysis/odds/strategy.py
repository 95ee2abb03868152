"""The best choices, boiled down to a few rules that a person can follow.

Each state that the best play comes to counts by how often it does, and each choice in it by the chance that it loses.
Rules are added one at a time, each the one that wins back the most.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import inf
from operator import eq, ge, le
from typing import Any, NamedTuple

from flowrun.analysis.merging import Merging
from flowrun.analysis.odds.arithmetic import Vector
from flowrun.analysis.odds.chain import Block, Picks
from flowrun.program.exits import exits_of
from flowrun.program.model import Program
from flowrun.program.values import shown
from flowrun.text import listed

_MOST_RULES = 3
# A rule, or a second test in one, must win back this much chance to be worth remembering.
_WORTH_A_RULE = 1e-3
# Where choices tie, that of the best play is still the one to take: another may lead round in a circle.
_LOST_BY_A_TIE = 2e-3
_MOST_FIRST_TESTS = 4
_REACHES = {le: " or less", ge: " or more", eq: ""}


class Test(NamedTuple):
    variable: str
    value: Any
    holds: Callable[[Any, Any], Any]

    def passes(self, values: Mapping[str, Any]) -> bool:
        held: Any = values.get(self.variable)
        return type(held) is type(self.value) and self.holds(held, self.value)


class Rule(NamedTuple):
    choice: int
    tests: tuple[Test, ...] = ()

    def applies(self, values: Mapping[str, Any]) -> bool:
        return all(test.passes(values) for test in self.tests)


class Case(NamedTuple):
    """A state that play comes to so `often`, with what each choice there loses in all."""

    values: Mapping[str, Any]
    often: float
    losses: Sequence[float]
    best: int


class ShortForms:
    """Blocks that offer the same choices in the same passage share their rules."""

    def __init__(self, merging: Merging, picks: Picks, worth: Vector) -> None:
        self.program, self.picks, self.worth = merging.program, picks, worth
        self.menus: defaultdict[tuple[str, tuple[str, ...]], list[Block]] = defaultdict(list)
        self.values: dict[Block, list[dict[str, Any]]] = {}
        for block in picks:
            self.menus[block.point.state.passage, _labels(self.program, block)].append(block)
            steering = merging.steering(block.point.state, stopped=False)
            names = [name for name in steering if "#" not in name and merging.bags.get(name, inf) == inf]
            rows = zip(block.states, *map(block.column, names), strict=True)
            self.values[block] = [dict(_features(zip(names, row, strict=True))) for _, *row in rows]

    def for_play(self, arrivals: Vector) -> tuple[list[str], Picks]:
        """The rules in words, and the choices that they make."""
        lines, picks, told = [], dict(self.picks), set()
        for (passage, labels), blocks in self.menus.items():
            if cases := [case for block in blocks for case in self._cases(block, arrivals)]:
                rules = _learnt(cases, len(labels))
                place = f"{passage}, between {listed(labels)}" if passage in told else passage
                states = [values for block in blocks for values in self.values[block]]
                lines.append(f"At {place}: {self._worded([_narrowed(rule, states) for rule in rules], labels)}.")
                told.add(passage)
                for block in blocks:
                    picks[block] = [next(r.choice for r in rules if r.applies(each)) for each in self.values[block]]
        return lines, picks

    def _cases(self, block: Block, arrivals: Vector) -> Iterator[Case]:
        for state, values, targets, best in zip(
            block.states, self.values[block], block.rows, self.picks[block], strict=True
        ):
            if often := float(arrivals[state]):
                gaps = [float(self.worth[targets[best]] - self.worth[target]) for target in targets]
                ties = [gap < 1e-12 and target != targets[best] for gap, target in zip(gaps, targets, strict=True)]
                losses = [often * (_LOST_BY_A_TIE if tie else gap) for gap, tie in zip(gaps, ties, strict=True)]
                yield Case(values, often, losses, best)

    def _worded(self, rules: list[Rule], labels: Sequence[str]) -> str:
        *exceptions, usual = rules
        clauses = [f"{labels[rule.choice]} when {listed(map(self._said, rule.tests))}" for rule in exceptions]
        return "; ".join([*clauses, f"{'otherwise' if clauses else 'always'} {labels[usual.choice]}"])

    def _said(self, test: Test) -> str:
        prompts = {question.prompt.rstrip("?:. ") for question in self.program.questions.get(test.variable, ())}
        name = prompts.pop() if len(prompts) == 1 else test.variable.replace("_", " ").strip()
        return f"{name} is {shown(test.value)}{_REACHES[test.holds]}"


def _narrowed(rule: Rule, states: Sequence[Mapping[str, Any]]) -> Rule:
    """A count is not "0 or less": a test that only its own value passes says just that."""

    def narrowed(test: Test) -> Test:
        beyond = any(test.passes(values) and values[test.variable] != test.value for values in states)
        return test if beyond else test._replace(holds=eq)

    return rule._replace(tests=tuple(map(narrowed, rule.tests)))


def _labels(program: Program, block: Block) -> tuple[str, ...]:
    """A search knows the links of a plain passage only by their targets."""
    labels = []
    for choice in (block.point.state.choices[int(str(index))] for index in block.point.answers):
        owner = choice.link.at.passage
        ways = exits_of(program.body(owner)) if owner in program.plain else ()
        labels.append(next((way.label for way in ways if way.target == choice.target), "") or choice.label)
    return tuple(labels)


def _features(values: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """What a rule can test: plain values, the members of records, and the lengths of lists."""
    for name, value in values:
        if isinstance(value, dict):
            yield from _features(value.items(), f"{prefix}{name}.")
        elif isinstance(value, list):
            yield f"{prefix}{name}.length", len(value)
        elif isinstance(value, int | float | str):
            yield prefix + name, value


def _learnt(cases: list[Case], choices: int) -> list[Rule]:
    """The rules in order. The last has no test."""
    usual = max(range(choices), key=lambda choice: sum(case.often for case in cases if case.best == choice))
    rules: list[Rule] = []
    while cases and len(rules) < _MOST_RULES:
        gain, rule = max((_best_rule(cases, each, usual) for each in range(choices) if each != usual), key=_gain)
        if gain < _WORTH_A_RULE:
            break
        if not rule.tests:
            usual = rule.choice
            continue
        rules.append(rule)
        cases = [case for case in cases if not rule.applies(case.values)]
    return [*rules, Rule(usual)]


def _best_rule(cases: list[Case], choice: int, usual: int) -> tuple[float, Rule]:
    """When to take the choice in place of the usual one, by up to two tests, and what that wins back."""
    gains = [(case.values, case.losses[usual] - case.losses[choice]) for case in cases]
    firsts = sorted(_best_tests(gains), key=_gain, reverse=True)
    found = [(sum(gain for _, gain in gains), Rule(choice))]
    for gain, first in firsts[:_MOST_FIRST_TESTS]:
        found.append((gain, Rule(choice, (first,))))
        for gain, second in _best_tests([each for each in gains if first.passes(each[0])]):
            refits = _best_tests([each for each in gains if second.passes(each[0])])
            gain, refit = max([(gain, first), *refits], key=_gain)
            found.append((gain, Rule(choice, tuple(dict.fromkeys((refit, second))))))
    return max(found, key=lambda each: each[0] - _WORTH_A_RULE * len(each[1].tests))


def _best_tests(gains: Sequence[tuple[Mapping[str, Any], float]]) -> Iterator[tuple[float, Test]]:
    """For each variable and each kind of test, the one whose cases gain the most."""
    totals: defaultdict[tuple[str, type], defaultdict[Any, float]] = defaultdict(lambda: defaultdict(float))
    for values, gain in gains:
        for name, value in values.items():
            totals[name, type(value)][value] += gain
    for (name, kind), by_value in totals.items():
        for holds in (le, ge) if kind in (int, float) else (eq,):
            found, total = [], 0.0
            for value in sorted(by_value, reverse=holds is ge):
                total = by_value[value] + (0 if holds is eq else total)
                found.append((total, Test(name, value, holds)))
            yield max(found, key=_gain)


def _gain(found: tuple[float, object]) -> float:
    return found[0]
