"""Branches and links that no play takes."""

from collections.abc import Iterator

from flowrun.analysis.search import Search
from flowrun.engine.state import Fault
from flowrun.errors import Location
from flowrun.findings import Finding
from flowrun.program.expressions import Op, possible_values, shown, variables
from flowrun.program.nodes import Body, Goto, Group, If, Include, Link, Set, expressions_of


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
        self.unsettled = {node.variable for node in self.program.logic if isinstance(node, Set) and stopped}
        self.run = search.entered | search.included

    def findings(self) -> Iterator[Finding]:
        for name, body in self.program.bodies.items():
            if name in self.run and name not in self.cut_short:
                yield from self.within(body)

    def within(self, body: Body) -> Iterator[Finding]:
        for node in body:
            settled = self.unsettled.isdisjoint(variables(*expressions_of(node)))
            if isinstance(node, If):
                for arm in node.arms:
                    if id(arm) in self.search.fired:
                        yield from self.within(arm.body)
                    elif arm.body and settled:
                        yield self.finding(arm.at, f"No play takes {arm.at.source}. Mend its condition, or remove it.")
            elif isinstance(node, Link) and id(node) not in self.search.fired:
                yield self.finding(node.at, f"No play is offered {node.at.source}. Move it, or remove it.")
                continue
            elif isinstance(node, Link | Group):
                yield from self.within(node.body)
            if isinstance(node, Link | Goto | Include) and isinstance(node.target, Op) and settled:
                for name in map(shown, possible_values(node.target)):
                    if name in self.program.story.passages and name not in self.run:
                        yield self.finding(
                            node.at, f'No play gets to "{name}" by {node.at.source}. Mend its condition.'
                        )

    def finding(self, at: Location, message: str) -> Finding:
        return Finding("dead-branch", "error" if self.program.rules else "warning", at, message)
