"""Whether a fault is certain, in a story with logic that flowrun cannot run.

The search tries each way that such logic could go. A fault is certain if a player can come to it whichever way it goes.
"""

from collections import deque
from collections.abc import Iterable
from functools import reduce
from operator import and_, or_

from flowrun.analysis.explorer.points import Marks, Point, Region
from flowrun.analysis.explorer.search import Search
from flowrun.engine.state import Menu, Query, State
from flowrun.program.expressions import FORK
from flowrun.program.model import Program
from flowrun.program.nodes import Link, Question, Unsupported, logic_in
from flowrun.program.values import Answer

POSSIBLE = "That depends on logic that flowrun cannot run."


class Certainty:
    """Passages are `hazy` where what flowrun cannot run may hide a way on, and `scripted` where it may do anything."""

    def __init__(self, program: Program) -> None:
        self.program = program
        marks = program.every(Unsupported)
        self.has_doubts = bool(marks) or any(node.variable == FORK for node in program.every(Question))
        self._links = {node.id for mark in marks for node in logic_in(mark.body) if isinstance(node, Link)}
        self.hazy: set[str] = set()
        self.scripted: set[str] = set()
        for name in program.story.passages if marks else ():
            for node in program.with_includes(program.framed(program.skeleton(name)), program.skeleton):
                if isinstance(node, Unsupported) and node.cause != "foreign":
                    self.scripted.add(name)
                elif node.id in self._links:
                    self.hazy.add(name)
        self.hazy |= self.scripted

    def of_region(self, search: Search, goal: Region) -> bool:
        if not self.has_doubts:
            return True
        nothing, (start, marks) = search.stepper.nothing, search.roots[0]
        won, pending = Region(goal), deque(move.source for point in goal for move in search.sources[point])
        while pending and won.outside(start, marks) != nothing:
            point = pending.popleft()
            if (new := won.outside(point, self._winning(search, point, won))) != nothing:
                won.add(point, new)
                pending += (move.source for move in search.sources[point])
        return bool(won.outside(start, marks) == nothing)

    def of_walk(self, steps: Iterable[tuple[State, Answer | None]]) -> bool:
        return all(self._is_sure(*step) and not _forks(step[0]) for step in steps if step[1] is not None)

    def _winning(self, search: Search, point: Point, won: Region) -> Marks:
        nothing, by_answer = search.stepper.nothing, dict[object, Marks]()
        for move in point.moves:
            if move.target in won and self._is_sure(point.state, move.answer):
                before = search.stepper.preimage(move, won[move.target])
                by_answer[move.answer] = by_answer.get(move.answer, nothing) | before
        if _forks(point.state):
            return reduce(and_, (by_answer.get(answer, nothing) for answer in point.answers), point.reach)
        return reduce(or_, by_answer.values(), nothing)

    def _is_sure(self, state: State, answer: Answer | None) -> bool:
        """Whether the real story is sure to offer this answer."""
        if not (isinstance(menu := state.prompt, Menu) and isinstance(answer, int)):
            return True
        may_jump = state.passage in self.scripted or any(choice.link.kind == "goto" for choice in menu.choices)
        return not may_jump and menu.choices[answer].link.id not in self._links


def _forks(state: State) -> bool:
    return isinstance(state.prompt, Query) and state.prompt.question.variable == FORK
