"""Faults that the arrows alone can show."""

from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import filterfalse

from flowrun.analysis.checks.misspellings import never_read
from flowrun.analysis.graph import closed_groups, reached, reversed_edges, unreached
from flowrun.errors import nearest, suggestion
from flowrun.findings import Finding, Severity
from flowrun.program.expressions import LAST, PREVIOUS, Var, spelled, variables
from flowrun.program.model import Program
from flowrun.program.nodes import If, Link, Print, Unsupported, expressions_of, logic_in
from flowrun.text import listed, quoted

# Finding the nearest name compares it with every other, so a flood of broken links goes without.
_MOST_COMPARISONS = 5_000_000
_SLIPS_FOR_END = ("end", "ends", "ending")


class Structure:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.passages = program.story.passages
        self.targets = program.targets
        self._meant: dict[str, str | None] = {}

    def findings(self) -> list[Finding]:
        if self.program.start not in self.passages:
            return [self.program.no_start, *self.broken_links(), *self.dead_ends()]
        return [
            *self.broken_links(),
            *self.unreachable(),
            *self.dead_ends(),
            *(finding for _, finding in self.loops),
            *self.never_set(),
            *never_read(self.program),
        ]

    def broken_links(self) -> Iterator[Finding]:

        @cache
        def hint(target: str) -> str | None:
            meant = self.meant_by(target)
            return self.program.story.slip_in(target) or (meant and f' Did you mean "{meant}"?')

        ways = (way for name in self.program.bodies for way in self.program.exits(name) if way.target is not None)
        for target, at in dict.fromkeys((way.target, way.at) for way in ways if way.target not in self.passages):
            affordable = hint.cache_info().currsize * len(self.passages) < _MOST_COMPARISONS
            mend = (affordable and hint(target)) or " Add that passage, or change the link."
            yield Finding("broken-link", "error", at, f'There is no passage "{target}".{mend}')

    @cached_property
    def lost(self) -> Collection[str]:
        """The passages that no path leads to."""
        program = self.program
        return unreached([program.start, *program.frame.special, *program.strictness.script_targets], self.targets)

    def unreachable(self) -> Iterator[Finding]:
        if not self.lost:
            return
        lost = [name for name in self.passages if name in self.lost]
        doubt = self.program.strictness.scripted or any(self.leaps(name) for name in self.program.bodies)
        if self.program.strictness.scripted and len(lost) > 1:
            names = f"{len(lost):,} passages, {listed(map(quoted, lost), most=5)}"
            message = f'No path from "{self.program.start}" leads to {names}, unless a script does.'
            yield Finding("unreachable", "warning", self.passages[lost[0]].at, message)
            return
        caveat = ", unless a script or a computed link does" if doubt else ""
        implied = () if self.program.modules else self.program.story.followers
        explained = self.behind_broken_links()
        for name in (name for name in lost if name not in implied and name not in explained):
            message = f'No path from "{self.program.start}" leads to "{name}"{caveat}. Link to it, or remove it.'
            yield Finding("unreachable", "warning" if doubt else "error", self.passages[name].at, message)

    def meant_by(self, target: str) -> str | None:
        if target not in self._meant and len(self._meant) * len(self.passages) < _MOST_COMPARISONS:
            self._meant[target] = nearest(target, self.passages)
        return self._meant.get(target)

    def behind_broken_links(self) -> Collection[str]:
        """What would be reached if each broken link went where it seems meant to. That is one fault, not many."""
        targets = (target for name in self.program.bodies if name not in self.lost for target in self.targets[name])
        meant = (self.meant_by(target) for target in targets if target not in self.passages)
        return reached(filter(None, meant), self.targets.get)

    def leaps(self, name: str) -> bool:
        """Whether the passage has a computed target, other than the way back."""
        nodes = self.program.with_calls(self.program.body(name))
        back = {node.at for node in nodes if isinstance(node, Link) and node.target in (Var(PREVIOUS), Var(LAST))}
        return any(way.target is None and way.at not in back for way in self.program.exits(name))

    @cached_property
    def open_ended(self) -> set[str]:
        """Passages that might lead anywhere: by a computed, broken or backward link, or by a script."""
        program = self.program
        leaps = {link.id for link in program.every(Link) if link.action == "back"}
        leaps |= {mark.id for mark in program.every(Unsupported) if mark.cause != "foreign"}
        return {
            name
            for name, body in program.bodies.items()
            if any(way.target not in self.passages for way in program.exits(name))
            or (leaps and any(node.id in leaps for node in program.with_calls(body)))
        }

    @cached_property
    def stops(self) -> list[str]:
        """Passages that play can be sent to, and that have no way on, even through what they include."""
        program = self.program
        if program.frame_exits:
            return []
        still = [name for name in filterfalse(program.plain.get, self.passages) if name not in program.frame.special]
        includes = {
            name: [way.target or "" for way in program.exits(name) if way.kind == "include"] for name in program.bodies
        }
        includers = reversed_edges(includes.items())
        leaving = (name for name in [*program.bodies, *includers] if name in self.passages and self.leaves(name))
        moving = reached(leaving, includers.get)
        fragments = includers.keys() - self.destinations() if includers else set()
        return [name for name in still if name not in moving and name not in fragments]

    def leaves(self, name: str) -> bool:
        return name in self.open_ended or any(way.kind != "include" for way in self.program.exits(name))

    def destinations(self) -> set[str | None]:
        """The passages that play is sent to, as opposed to those that are only included."""
        program = self.program
        sent = (way.target for name in program.bodies for way in program.exits(name) if way.kind != "include")
        return {program.start, *sent}.union(*program.plain.values())

    def dead_ends(self) -> Iterator[Finding]:
        return (self.dead_end(name, "") for name in self.stops if name not in self.program.endings)

    def dead_end(self, name: str, condition: str) -> Finding:
        mend = "Add a link, or tag it [end] if it is an ending."
        if tag := next((tag for tag in self.passages[name].tags if tag.casefold() in _SLIPS_FOR_END), None):
            mend = f"Its tag [{tag}] does not make it an ending. Write exactly [end], in small letters."
        message = f'"{name}" has no way on{condition}. {mend}'
        return Finding("dead-end", self.severity(bool(self.program.endings)), self.passages[name].at, message)

    @cached_property
    def loops(self) -> list[tuple[set[str], Finding]]:
        """Each group of passages that never leads out. A dead end is its own finding, and counts as a way out."""
        program = self.program
        stuck = self.unable_to_reach([*program.endings, *self.stops, *self.open_ended]) - program.frame.special
        groups = closed_groups({name: self.targets[name] for name in stuck})
        circular = (group for group in groups if len(group) > 1 or any(name in self.targets[name] for name in group))
        visited = self.destinations() if groups else set()
        return [(group, self.loop_finding(group)) for group in circular if not group.isdisjoint(visited)]

    def unable_to_reach(self, goals: list[str]) -> set[str]:
        # Most links point forward, so one sweep from the far end settles nearly all, with no reversed graph to build.
        able, unsure = set(goals), {}
        for name, targets in reversed(self.targets.items()):
            if not able.isdisjoint(targets):
                able.add(name)
            elif name not in self.lost and name not in able:
                unsure[name] = targets
        near = [name for name, targets in unsure.items() if not able.isdisjoint(targets)]
        return unsure.keys() - reached(near, reversed_edges(unsure.items()).get)

    def loop_finding(self, group: set[str]) -> Finding:
        names = self.in_order(group)
        first = self.passages[names[0]]
        if not any(
            isinstance(node, Link) for name in names for node in self.program.with_calls(self.program.body(name))
        ):
            way = next(way for way in self.program.exits(first.name) if way.target in group)
            message = f"{listed(map(quoted, names))} can only loop, never offering a choice. Give the loop a way out."
            return Finding("endless", "error", way.at, message)
        return self.trap(group, "")

    def trap(self, group: Collection[str], condition: str) -> Finding:
        names = self.in_order(group)
        message = f"No ending can be reached from {listed(map(quoted, names), 'or', 6)}{condition}. Add a way out."
        return Finding("trap", self.severity(self.has_ending), self.passages[names[0]].at, message)

    @cached_property
    def has_ending(self) -> bool:
        return bool(self.program.endings) or any(name not in self.lost for name in self.stops)

    def in_order(self, names: Collection[str]) -> list[str]:
        return sorted(names, key=lambda name: (self.passages[name].at[:2], name))

    def severity(self, has_ending: bool) -> Severity:
        """A script may show a passage as a pop-up, or move on from it."""
        return (
            "note"
            if not has_ending
            else "warning"
            if self.program.strictness.scripted and not self.program.strictness.rules
            else "error"
        )

    def never_set(self) -> Iterator[Finding]:
        """A search finds early reads in rules. It never runs the status line, and a story may rely on them."""
        program, known = self.program, set(self.program.written)
        caption = program.body(program.frame.caption) if program.frame.caption else ()
        unsearched = (
            (node for node in logic_in(caption) if isinstance(node, Print | If))
            if program.strictness.rules
            else program.logic
        )
        for node in () if program.strictness.scripted else unsearched:
            for name in variables(*expressions_of(node)):
                if name not in known and name[0] != "#" and not program.dialect.insists(name):
                    known.add(name)
                    hint = suggestion(name, self.program.written, "${}") or " Give it a value first."
                    yield Finding(
                        "unset-variable", "warning", node.at, f"{spelled(name)} is read, but never set.{hint}"
                    )


def stands_alone(program: Program) -> bool:
    """Whether a story is whole, where a module leans on its flow for a start, a passage, a widget or a variable."""
    return (
        program.start in program.story.passages
        and program.read <= program.written
        and not any(finding.stops_search for finding in program.findings)
        and not any(Structure(program).broken_links())
    )
