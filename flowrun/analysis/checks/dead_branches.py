"""Branches and links that no play takes."""

from collections.abc import Iterator
from functools import cached_property

from flowrun.analysis.explorer.search import Search
from flowrun.engine.state import Fault
from flowrun.errors import Location
from flowrun.findings import Finding
from flowrun.program.expressions import Op, possible_values, variables
from flowrun.program.nodes import (
    PROSE,
    Body,
    Call,
    Goto,
    If,
    Include,
    Link,
    Question,
    Unsupported,
    Widget,
    assigned_by,
    bodies_of,
    expressions_of,
)
from flowrun.program.values import shown


class DeadBranches:
    """What a fault may be keeping dead is left out: the rest of its passage, and tests of what the flow sets."""

    def __init__(self, search: Search) -> None:
        self.search, self.program = search, search.program
        stopped = [
            (point.state, fault) for point in search.points.values() if isinstance(fault := point.state.prompt, Fault)
        ]
        self.cut_short = {
            name
            for state, fault in stopped
            if fault.code != "broken-link"
            for name in (state.passage, fault.at.passage)
        }
        sets = (node for node in self.program.assignments if stopped and not isinstance(node, Question))
        self.unsettled = {name for node in sets for name in assigned_by(node)}
        self.run = search.entered | search.included
        calls = (node for node in self.program.every(Call) if node.id in search.fired)
        self.called = set() if self.cut_short else {node.widget for node in calls}

    def findings(self) -> Iterator[Finding]:
        for name, body in self.program.bodies.items():
            if name in self.run and name not in self.cut_short:
                yield from self.within(body)
        for name in sorted(self.called):
            yield from self.within(self.program.widgets[name].body)

    def within(self, body: Body) -> Iterator[Finding]:
        for node in body:
            if isinstance(node, (PROSE, Widget, Unsupported)):
                continue
            settled = not self.unsettled or self.unsettled.isdisjoint(variables(*expressions_of(node)))
            if isinstance(node, If):
                yield from self.arms(node, settled)
            elif isinstance(node, Link) and node.id not in self.search.fired:
                yield self.finding(node.at, f"No play is offered {node.at.source}. Move it, or remove it.")
                continue
            else:
                for inner in bodies_of(node):
                    yield from self.within(inner)
            if isinstance(node, (Link, Goto, Include)) and isinstance(node.target, Op) and settled:
                for name in map(shown, possible_values(node.target)):
                    if name in self.program.story.passages and name not in self.run:
                        yield self.finding(
                            node.at, f'No play gets to "{name}" by {node.at.source}. Mend its condition.'
                        )

    def arms(self, node: If, settled: bool) -> Iterator[Finding]:
        """A table is written whole, so one cell that no play reaches is no fault. A row or a column is."""
        for arm in node.arms:
            if arm.id in self.search.fired:
                yield from self.within(arm.body)
            elif node.kind in ("row", "column") and settled and arm.at not in self.used_ranges:
                heads = node.kind == "row" and arm is node.arms[0] and not any(map(str.isdigit, arm.label))
                mend = "Mend its range, or remove it."
                mend = f"If it is the headings, write |!{arm.label}|. Otherwise {mend.lower()}" if heads else mend
                yield self.finding(arm.at, f'No play takes the {node.kind} "{arm.label}". {mend}')
            elif node.kind in ("first", "oneof") and settled and arm.body:
                yield self.finding(arm.at, f"No play takes {arm.at.source}. Mend its condition, or remove it.")

    @cached_property
    def used_ranges(self) -> set[Location]:
        arms = (arm for node in self.program.every(If) if node.kind == "column" for arm in node.arms)
        return {arm.at for arm in arms if arm.id in self.search.fired}

    def finding(self, at: Location, message: str) -> Finding:
        return Finding("dead-branch", "error" if self.program.strictness.rules else "warning", at, message)
