"""A story as a check searches it: where a branch depends on what flowrun cannot know, play forks and goes each way."""

from dataclasses import replace
from functools import partial, reduce

from flowrun.compiler.taint import Taint
from flowrun.compiler.unknowns import Unknowns
from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program.expressions import FORK, Const, Expr, Var, applied, conjuncts
from flowrun.program.model import Program
from flowrun.program.nodes import Assert, Body, If, Node, Question, numbered, only_shows


def forked(unknowns: Unknowns) -> Program:
    forks, program = Forks(unknowns), unknowns.program
    return replace(program, bodies={name: numbered(forks.marked_in(b), name) for name, b in program.bodies.items()})


class Forks(Unknowns):
    """Since each way is followed, a variable that is only set under such a branch is still known."""

    def __init__(self, unknowns: Unknowns) -> None:
        self.program = unknowns.program
        self.doubtful = Taint(self.program, unknowns.sources, by_branches=False).doubtful

    def replacement(self, node: Node, certain: bool) -> Body:
        if certain and isinstance(node, Assert) and self.doubts(node.test):
            return _fork(1, node.at), node._replace(test=self.going(0, node.test))
        if not (certain and isinstance(node, If)):
            return super().replacement(node, certain)
        arms = [arm._replace(body=self.marked_in(arm.body)) for arm in node.arms]
        unknown = [index for index, arm in enumerate(arms) if arm.test and self.doubts(arm.test)]
        if not unknown:
            return (node._replace(arms=tuple(arms)),)
        if all(only_shows(arm.body) for arm in arms):
            return ()
        for way, index in enumerate(unknown):
            arms[index] = arms[index]._replace(test=self.going(way, arms[index].test or Const(True)))
        # One more way takes none of them, unless the author has said that one must apply.
        last = len(unknown) - (node.exclusive and len(unknown) == len(arms))
        return _fork(last, node.at), If(tuple(arms), "implied", node.at)

    def going(self, way: int, test: Expr) -> Expr:
        """The test, with what is unknown in it holding only if the fork goes that way."""
        known = [part for part in conjuncts(test) if not self.doubts(part)]
        chosen: Expr = applied(op.IS, Var(FORK), Const(way))
        return reduce(partial(applied, op.AND), known, chosen)


def _fork(last: int, at: Location) -> Question:
    return Question("draw", FORK, (Const(0), Const(last)), "", False, at)
