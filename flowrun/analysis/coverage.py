"""Which passages and links a set of walks has been through."""

from flowrun.engine.walk import Walk
from flowrun.errors import Location
from flowrun.program.exits import Exit
from flowrun.program.model import Program
from flowrun.program.nodes import Goto, Include, Link


class Coverage:
    """Links are known by where they are written, so walks with different modules add up."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._passages: set[str] = set()
        self._links: set[Location] = set()

    def add(self, walk: Walk) -> None:
        program, states = walk.machine.program, [walk.first, *(step.after for step in walk.steps)]
        fired = {mark for state in states for mark in state.fired}
        run = {name for state in states for name in (*state.entered, *state.included)}
        self._passages |= run
        nodes = (node for name in run for node in program.with_calls(program.body(name)))
        self._links.update(node.at for node in nodes if isinstance(node, Link | Goto | Include) and node.id in fired)

    @property
    def passages(self) -> list[str]:
        return [name for name in self.program.places if name not in self.program.frame.special]

    @property
    def links(self) -> list[Exit]:
        return list(dict.fromkeys(way for name in self.program.places for way in self.program.exits(name)))

    @property
    def missed_passages(self) -> list[str]:
        return [name for name in self.passages if name not in self._passages]

    @property
    def missed_links(self) -> list[Exit]:
        return [way for way in self.links if way.at not in self._links]
