"""Faults that show only in play, read off a search of every state."""

from collections.abc import Iterator, Sequence

from flowrun.analysis.dead_branches import DeadBranches
from flowrun.analysis.graph import closed_groups, reached
from flowrun.analysis.search import Point, Search
from flowrun.analysis.structure import Structure
from flowrun.analysis.witness import witness
from flowrun.engine.machine import Machine
from flowrun.engine.state import Fault, Menu, Query
from flowrun.errors import suggestion
from flowrun.findings import Finding
from flowrun.program.expressions import spelled
from flowrun.text import listed, quoted

# Each witness costs a search of its own, so a flood of findings stops carrying them.
_MOST_WITNESSES = 200


class Consistency:
    def __init__(self, search: Search, structure: Structure, modules: Sequence[str]) -> None:
        self.search, self.structure, self.modules = search, structure, modules
        self.program = search.program
        self.machine = Machine(self.program)
        self.points = [point for point in search.points.values() if point.reach]
        self.witnesses = 0
        self.loops = list(structure.loops)
        # A mark that flowrun passed over may hide a way on, or the change that opens one.
        self.certain = not any(finding.code == "unsupported" for finding in self.program.findings)

    def findings(self) -> Iterator[Finding]:
        yield from self.faults()
        yield from self.doubled_usuals()
        if self.certain:
            yield from self.dead_ends()
        if self.certain and self.search.finished and not self.search.free_text:
            yield from self.traps()
            yield from () if self.program.starts_midway else DeadBranches(self.search).findings()
        yield from self.gaps_in_the_search()

    def shown_by(self, finding: Finding, point: Point, combinations: int) -> Finding:
        self.witnesses += 1
        if self.witnesses > _MOST_WITNESSES:
            return finding
        return finding._replace(witness=witness(self.search, self.machine, point, combinations, self.modules))

    def faults(self) -> Iterator[Finding]:
        for point in self.points:
            if isinstance(fault := point.state.prompt, Fault):
                finding = Finding(fault.code, "error", fault.at, self.advised(fault))
                if fault.code == "endless":
                    entered = point.state.entered
                    finding = self.known_loop({fault.at.passage, *entered[len(entered) * 3 // 4 + 1 :]}, finding)
                yield self.shown_by(finding, point, point.first)

    def advised(self, fault: Fault) -> str:
        """A variable that nothing sets is more likely misspelt than read too early."""
        name = fault.message.split()[0].removeprefix("$")
        misspelt = fault.code == "unset-variable" and name not in self.program.written
        hint = misspelt and suggestion(name, self.program.written, "${}")
        return f"{spelled(name)} is never set.{hint}" if hint else fault.message

    def known_loop(self, names: set[str], finding: Finding) -> Finding:
        """A loop is one fault, wherever play enters it and however much of it play goes round."""
        for group, earlier in self.loops:
            if not names.isdisjoint(group):
                return earlier
        self.loops.append((names, finding))
        return finding

    def dead_ends(self) -> Iterator[Finding]:
        seen, stops = set(self.program.endings), set(self.structure.stops)
        for point in self.points:
            name, prompt = point.state.passage, point.state.prompt
            if isinstance(prompt, Menu) and not prompt.choices and name not in seen:
                seen.add(name)
                finding = self.structure.dead_end(name, "" if name in stops else " in some plays")
                yield self.shown_by(finding, point, point.first) if finding.severity == "error" else finding

    def traps(self) -> Iterator[Finding]:
        stops = set(self.structure.stops)
        sources: dict[Point, list[tuple[Point, int]]] = {point: [] for point in self.points}
        for point in self.points:
            for _, guard, target in point.edges:
                sources[target].append((point, guard))
            if _is_way_out(point) or point.state.passage in stops:
                point.ends = self.search.everyone
        _spread_ends([point for point in self.points if point.ends], sources)
        for point in self.points:
            while trapped := point.reach & ~point.ends:
                combination = trapped & -trapped
                onward = reached([point], lambda each, mark=combination: _successors(each, mark))  # type: ignore[misc]
                group = min(closed_groups({each: _successors(each, combination) for each in onward}), key=_place)
                yield self.trap(group, next(each for each in onward if each in group), combination)
                names = {each.state.passage for each in group}
                settled = [each for each in self.points if each.state.passage in names]
                for each in settled:
                    each.ends = self.search.everyone
                _spread_ends(settled, sources)

    def trap(self, group: set[Point], entry: Point, combination: int) -> Finding:
        names = {point.state.passage for point in group}
        prompts = [point.state.prompt for point in group]
        prompts = [
            each for each in prompts if not (isinstance(each, Query) and each.question.variable in self.search.guards)
        ]
        draws = [prompt.question for prompt in prompts if isinstance(prompt, Query) and prompt.question.kind == "draw"]
        finding = self.structure.trap(names, " in some plays")
        if len(draws) == len(prompts):
            message = f"{listed(map(quoted, sorted(names)))} can loop for ever, never waiting for the player."
            finding = Finding(
                "endless",
                "error",
                min((draw.at for draw in draws), default=finding.at),
                f"{message} Give the loop a way out.",
            )
        return self.shown_by(self.known_loop(names, finding), entry, combination)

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
        return finding.code == "dead-end" and search.finished and name in search.included and name not in search.entered

    def gaps_in_the_search(self) -> Iterator[Finding]:
        search = self.search
        if not search.finished:
            cause = search.liveness.widest_variable(point.state for point in self.points)
            at = self.program.story.passages[self.points[-1].state.passage].at
            yield Finding("incomplete", "warning", at, f"The search stopped at {search.budget.spent_on(cause)}")
        for query in search.free_text[:1]:
            message = "What the player types here steers the story, and only the default text was tried."
            yield Finding("incomplete", "warning", query.question.at, message)


def _is_way_out(point: Point) -> bool:
    """A fault or a dead end is a finding of its own, and going back in time always gets out."""
    prompt = point.state.prompt
    if isinstance(prompt, Menu):
        return prompt.ending or any(choice.link.action == "back" for choice in prompt.choices)
    return isinstance(prompt, Fault)


def _spread_ends(changed: list[Point], sources: dict[Point, list[tuple[Point, int]]]) -> None:
    """Pass back, from each point to those before it, the combinations under which an ending can be reached."""
    while changed:
        wave: dict[Point, None] = {}
        for point in changed:
            for source, guard in sources[point]:
                if (ends := source.ends | point.ends & guard) != source.ends:
                    source.ends = ends
                    wave[source] = None
        changed = list(wave)


def _successors(point: Point, combination: int) -> list[Point]:
    return [target for _, guard, target in point.edges if guard & combination]


def _place(group: set[Point]) -> list[str]:
    return sorted({point.state.passage for point in group})
