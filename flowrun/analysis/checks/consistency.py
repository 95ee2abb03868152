"""Faults that show only in play, read off a search of every state."""

from collections.abc import Iterator

from flowrun.analysis.checks.dead_branches import DeadBranches
from flowrun.analysis.checks.search import Point, Search
from flowrun.analysis.checks.structure import Structure
from flowrun.analysis.checks.traps import Trap, traps
from flowrun.analysis.checks.witness import witness
from flowrun.engine.machine import Machine
from flowrun.engine.state import Fault, Menu, Query
from flowrun.errors import suggestion
from flowrun.findings import Finding
from flowrun.program.expressions import spelled
from flowrun.text import listed, quoted

# Each witness costs a search of its own, so a flood of findings stops carrying them.
_MOST_WITNESSES = 200


class Consistency:
    def __init__(self, search: Search, structure: Structure) -> None:
        self.search, self.structure = search, structure
        self.program = search.program
        self.machine = Machine(self.program, exacting=True)
        self.points = [point for point in search.points.values() if point.reach]
        self.witnesses = 0
        self.loops = {name: finding for group, finding in structure.loops for name in group}
        # A mark that flowrun passed over may hide a way on, or the change that opens one.
        self.certain = not any(finding.code == "unsupported" for finding in self.program.findings)

    def findings(self) -> Iterator[Finding]:
        yield from self.faults()
        yield from self.doubled_usuals()
        if self.certain:
            yield from self.dead_ends()
        if self.certain and self.search.saw_everything:
            yield from map(self.trapped, traps(self.search, set(self.structure.stops)))
            yield from () if self.program.starts_midway else DeadBranches(self.search).findings()
        yield from self.gaps_in_the_search()

    def shown_by(self, finding: Finding, point: Point, combinations: int) -> Finding:
        self.witnesses += 1
        if self.witnesses > _MOST_WITNESSES:
            return finding
        return finding._replace(witness=witness(self.search, self.machine, point, combinations))

    def faults(self) -> Iterator[Finding]:
        for point in self.points:
            if isinstance(fault := point.state.prompt, Fault):
                finding = Finding(
                    fault.code, "warning" if fault.code == "unsupported" else "error", fault.at, self.advised(fault)
                )
                if fault.code == "endless":
                    entered = point.state.entered
                    finding = self.known_loop({fault.at.passage, *entered[len(entered) * 3 // 4 + 1 :]}, finding)
                yield self.shown_by(finding, point, point.first)

    def advised(self, fault: Fault) -> str:
        """A variable that nothing sets is more likely misspelt than read too early."""
        name = fault.message.split()[0].removeprefix("$")
        misspelt = (
            fault.code == "unset-variable" and "is read before" in fault.message and name not in self.program.written
        )
        hint = misspelt and suggestion(name, self.program.written, "${}")
        return f"{spelled(name)} is never set.{hint}" if hint else fault.message

    def known_loop(self, names: set[str], finding: Finding) -> Finding:
        """A loop is one fault, wherever play enters it and however much of it play goes round."""
        known = next((self.loops[name] for name in sorted(names) if name in self.loops), finding)
        self.loops |= dict.fromkeys(names - self.loops.keys(), known)
        return known

    def dead_ends(self) -> Iterator[Finding]:
        seen, stops = set(self.program.endings), set(self.structure.stops)
        for point in self.points:
            name, prompt = point.state.passage, point.state.prompt
            if isinstance(prompt, Menu) and not prompt.choices and name not in seen:
                seen.add(name)
                finding = self.structure.dead_end(name, "" if name in stops else " in some plays")
                yield self.shown_by(finding, point, point.first) if finding.severity == "error" else finding

    def trapped(self, trap: Trap) -> Finding:
        names = {point.state.passage for point in trap.points}
        finding = self.structure.trap(names, " in some plays")
        if not any(map(self.waits_for_player, trap.points)):
            message = f"{listed(map(quoted, sorted(names)))} can loop for ever, never waiting for the player."
            finding = Finding("endless", "error", finding.at, f"{message} Give the loop a way out.")
        return self.shown_by(self.known_loop(names, finding), trap.entry, trap.combination)

    def waits_for_player(self, point: Point) -> bool:
        """In a loop, only the search asks for a parameter again."""
        prompt = point.state.prompt
        asks_again = isinstance(prompt, Query) and prompt.question.variable in self.search.guards
        return not (asks_again or point.state.awaits_hidden_roll)

    def doubled_usuals(self) -> Iterator[Finding]:
        seen = set()
        for point in self.points:
            usual = [choice for choice in point.state.choices if choice.usual]
            if isinstance(point.state.prompt, Menu) and len(usual) > 1 and point.state.passage not in seen:
                seen.add(point.state.passage)
                message = f"{listed(quoted(choice.label) for choice in usual)} are usual at once. Leave only one."
                yield self.shown_by(Finding("overlap", "warning", usual[1].link.at, message), point, point.first)

    def refutes(self, finding: Finding) -> bool:
        """Whether play shows that the arrows misled, as they do where a target is computed."""
        name, search = finding.at.passage, self.search
        if finding.code == "unreachable":
            return name in search.entered or name in search.included
        return (
            finding.code == "dead-end"
            and search.saw_everything
            and name in search.included
            and name not in search.entered
        )

    def gaps_in_the_search(self) -> Iterator[Finding]:
        search = self.search
        if not search.finished:
            cause = search.liveness.widest_variable(point.state for point in self.points)
            at = self.program.story.passages[self.points[-1].state.passage].at
            yield Finding("incomplete", "warning", at, f"The search stopped at {search.budget.spent_on(cause)}")
        for query, message in search.too_many[:1]:
            yield Finding("incomplete", "warning", query.question.at, message)
        for query in search.free_text[:1]:
            message = "What the player types here steers the story, and only the default text was tried."
            yield Finding("incomplete", "warning", query.question.at, message)
