"""Which passages and links a set of walks has been through."""

from flowrun.engine.walk import Walk
from flowrun.errors import Location
from flowrun.program.model import Exit, Program
from flowrun.program.nodes import Goto, Include, Link


class Coverage:
    """Links are known by where they are written, so walks with different modules add up."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._passages: set[str] = set()
        self._links: set[Location] = set()

    def add(self, walk: Walk) -> None:
        program = walk.machine.program
        fired = {mark for state in (walk.first, *(step.after for step in walk.steps)) for mark in state.fired}
        self._passages.update(walk.path)
        for name in set(walk.path):
            for node in program.with_includes(program.opening + program.framed(program.body(name))):
                if isinstance(node, Link | Goto | Include) and id(node) in fired:
                    self._links.add(node.at)
                    if isinstance(node, Include):
                        self._passages.add(str(node.target[0]))

    @property
    def passages(self) -> list[str]:
        return [name for name in self.program.places if name not in self.program.special]

    @property
    def links(self) -> list[Exit]:
        return [way for name in self.program.places for way in self.program.exits(name)]

    @property
    def missed_passages(self) -> list[str]:
        return [name for name in self.passages if name not in self._passages]

    @property
    def missed_links(self) -> list[Exit]:
        return [way for way in self.links if way.at not in self._links]
