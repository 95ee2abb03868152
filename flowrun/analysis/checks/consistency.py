"""Faults that show only in play, read off a search of every state."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from flowrun.analysis.budget import Budget, Exhausted
from flowrun.analysis.checks.certainty import POSSIBLE, Certainty
from flowrun.analysis.checks.dead_branches import DeadBranches
from flowrun.analysis.checks.plan import EveryPlay
from flowrun.analysis.checks.structure import Structure
from flowrun.analysis.checks.traps import traps
from flowrun.analysis.checks.walks import DeepWalks
from flowrun.analysis.checks.witness import Witnesses
from flowrun.analysis.explorer.causes import stopped_at
from flowrun.analysis.explorer.points import Region
from flowrun.analysis.explorer.search import explore
from flowrun.engine.state import Fault, Menu, State
from flowrun.errors import suggestion
from flowrun.findings import Finding, Severity
from flowrun.program.expressions import spelled
from flowrun.program.values import Answer
from flowrun.text import counted, listed, quoted

# Each witness costs a search of its own, so a flood of findings stops carrying them.
_MOST_WITNESSES = 200
SPARE_BITS = 3


class Sighting(NamedTuple):
    """How play comes to a fault. Both answers are costly, and so are worked out only if they are wanted."""

    answers: Callable[[], list[Answer]]
    is_certain: Callable[[], bool]


class Consistency:
    def __init__(self, structure: Structure, budget: Budget) -> None:
        self.structure, self.program = structure, structure.program
        self.searched = replace(forked(), frame=self.program.frame) if (forked := self.program.forked) else self.program
        self.plan, self.certainty = EveryPlay(self.searched), Certainty(self.searched)
        self.search = explore(self.plan, budget, SPARE_BITS)
        self.points = [point for point in self.search.points.values() if point.reach != self.search.stepper.nothing]
        self.witnesses = Witnesses(self.program, self.searched)
        self.stops = set(structure.stops)
        self.loops = {name: finding for group, finding in structure.loops for name in group}
        faults = (point.state.prompt for point in self.points)
        unrun = any(isinstance(fault, Fault) and fault.code == "unsupported" for fault in faults)
        self.saw_everything = self.search.finished and not (self.plan.untried or unrun)

    def findings(self) -> Iterator[Finding]:
        search, regions = self.search, defaultdict[object, Region](Region)
        for point in self.points:
            if key := self.flaw(point.state):
                regions[key][point] = point.reach
        for region in regions.values():
            yield self.shown(self.finding(next(iter(region)).state), self.sighting(region))
        try:
            if overlong := search.overlong():
                yield Finding(overlong.code, "error", overlong.at, overlong.message)
            if self.saw_everything:
                yield from map(self.trapped, traps(search, self.stops | self.certainty.hazy))
        except (Exhausted, MemoryError):
            message = f"The search for loops with no way out stopped at {stopped_at(search)}"
            yield Finding("incomplete", "warning", self.program.story.top, message)
        if self.saw_everything and not (self.program.starts_midway or self.program.forked):
            yield from DeadBranches(search).findings()
        if not search.finished:
            yield from self.walked(set(regions))
        for message, at in self.plan.untried.items():
            yield Finding("incomplete", "warning", at, message)

    def flaw(self, state: State) -> object:
        """What is wrong where play stands, if anything is. Equal for states that show one fault."""
        if isinstance(prompt := state.prompt, Fault):
            return prompt.code, prompt.at
        if not isinstance(prompt, Menu):
            return None
        if not prompt.choices:
            hidden = state.passage in self.certainty.hazy and state.passage not in self.stops
            return None if hidden or state.passage in self.program.endings else ("dead-end", state.passage)
        return ("usual", state.passage) if sum(choice.usual for choice in prompt.choices) > 1 else None

    def finding(self, state: State) -> Finding:
        if isinstance(fault := state.prompt, Fault):
            severity: Severity = "warning" if fault.code == "unsupported" else "error"
            finding = Finding(fault.code, severity, fault.at, self.advised(fault), related=fault.related)
            last = state.entered[len(state.entered) * 3 // 4 + 1 :]
            return self.known_loop({fault.at.passage, *last}, finding) if fault.code == "endless" else finding
        if usual := [choice for choice in state.choices if choice.usual]:
            message = f"{listed(quoted(choice.label) for choice in usual)} are usual at once. Leave only one."
            return Finding("overlap", "warning", usual[1].link.at, message)
        return self.structure.dead_end(state.passage, "" if state.passage in self.stops else " in some plays")

    def sighting(self, region: Region) -> Sighting:
        return Sighting(partial(self.search.answers_to, region), partial(self.certainty.of_region, self.search, region))

    def shown(self, finding: Finding, sighting: Sighting) -> Finding:
        """The finding with a witness, and as a warning if it is only possible."""
        wants_witness = finding.code != "dead-end" or finding.severity == "error"
        with suppress(Exhausted, MemoryError):
            if finding.severity == "error" and not sighting.is_certain():
                finding = finding._replace(severity="warning", message=f"{finding.message} {POSSIBLE}")
            if wants_witness and self.witnesses.count < _MOST_WITNESSES:
                return finding._replace(witness=self.witnesses.of(sighting.answers()))
        return finding

    def advised(self, fault: Fault) -> str:
        """A variable that nothing sets is more likely misspelt than read too early."""
        if not (name := fault.unset) or name in self.program.written:
            return fault.message
        if (glued := re.fullmatch(r"(.+)(d[0-9]+)", name)) and glued[1] in self.program.written:
            return f"{spelled(name)} is never set. For that many dice, write ({spelled(glued[1])}){glued[2]}."
        hint = suggestion(name, self.program.written, "${}")
        return f"{spelled(name)} is never set.{hint}" if hint else fault.message

    def known_loop(self, names: set[str], finding: Finding) -> Finding:
        """A loop is one fault, wherever play enters it and however much of it play goes round."""
        known = next((self.loops[name] for name in sorted(names) if name in self.loops), finding)
        self.loops |= dict.fromkeys(names - self.loops.keys(), known)
        return known

    def trapped(self, trap: Region) -> Finding:
        names = {point.state.passage for point in trap}
        finding = self.structure.trap(names, " in some plays")
        if all(point.state.awaits_hidden_roll for point in trap):
            message = f"{listed(map(quoted, sorted(names)))} can loop for ever, never waiting for the player."
            finding = Finding("endless", "error", finding.at, f"{message} Give the loop a way out.")
        return self.shown(self.known_loop(names, finding), self.sighting(trap))

    def walked(self, known: set[object]) -> Iterator[Finding]:
        """What deep walks find past the limit of the search, and then how much the two have covered."""
        search, limit = self.search, stopped_at(self.search)
        walks, shortest = DeepWalks(self.plan, search.budget), dict[object, list[tuple[State, Answer | None]]]()
        for steps in walks:
            key = self.flaw(steps[-1][0])
            if key and key not in known and len(steps) <= len(shortest.get(key, steps)):
                shortest[key] = steps
        for steps in shortest.values():
            sighting = Sighting(partial(_answers, steps), partial(self.certainty.of_walk, steps))
            yield self.shown(self.finding(steps[-1][0]), sighting)
        search.entered |= walks.entered
        states = sum(map(search.stepper.count, self.points))
        places = set(self.program.places) - self.program.frame.special
        covered = (
            f"It saw {counted(states, 'state')}, and then made {counted(walks.count, 'walk')} of up to"
            f" {counted(walks.longest, 'answer')}. Between them they came to"
            f" {len(places & (search.entered | search.included)):,} of {counted(len(places), 'passage')}."
        )
        at = self.program.story.passages[self.points[-1].state.passage or self.program.start].at
        yield Finding("incomplete", "warning", at, f"The search stopped at {limit} {covered}")

    def refutes(self, finding: Finding) -> bool:
        """Whether play shows that the arrows misled, as they do where a target is computed."""
        name, search = finding.at.passage, self.search
        if finding.code == "unreachable":
            return name in search.entered or name in search.included
        return (
            finding.code == "dead-end"
            and self.saw_everything
            and name in search.included
            and name not in search.entered
        )


def _answers(steps: Iterable[tuple[State, Answer | None]]) -> list[Answer]:
    return [answer for _, answer in steps if answer is not None]
