"""<<if>>, <<switch>> and <<oneof>>."""

from collections.abc import Sequence
from typing import NamedTuple

from flowrun.compiler.code import Refused
from flowrun.compiler.sugarcube.arguments import Arguments, Macro, destination
from flowrun.compiler.vocabulary import Vocabulary
from flowrun.program import operators as op
from flowrun.program.expressions import Expr, applied, variables
from flowrun.program.nodes import Arm, Body, Change, If, Node, Question, Unsupported, is_blank, logic_in
from flowrun.story.model import Passage

PARENTS = {"elseif": ("if",), "else": ("if", "oneof"), "case": ("switch",), "default": ("switch",), "when": ("oneof",)}


class Branch(NamedTuple):
    """An arm, and the hidden rolls and changes that its test `needs`."""

    arm: Arm
    needs: Body = ()


class Branching(NamedTuple):
    """A block whose branches are being read."""

    branches: list[Branch]
    subject: Expr | None


class Branches(Arguments):
    def __init__(self, passage: Passage, vocabulary: Vocabulary, *, quoted: bool = False) -> None:
        super().__init__(passage, vocabulary, quoted=quoted)
        self.branchings: list[Branching] = []

    def macro_if(self, macro: Macro) -> None:
        self.open_branches(macro, Branch(Arm(self.expression(macro.source, macro.at), (), macro.at)))

    def macro_switch(self, macro: Macro) -> None:
        self.open_branches(macro, subject=self.expression(macro.source, macro.at))

    def macro_oneof(self, macro: Macro) -> None:
        self.open_branches(macro)

    def open_branches(self, macro: Macro, *branches: Branch, subject: Expr | None = None) -> None:
        def close(body: Body) -> None:
            self.finish_branch(body, macro, self.out)
            self.out += _assembled(self.branchings.pop().branches, macro)

        self.open(macro.name, macro.at, close)
        self.branchings.append(Branching(list(branches), subject))

    def finish_branch(self, body: Body, macro: Macro, outer: list[Node]) -> None:
        if branches := self.branchings[-1].branches:
            branches[-1] = Branch(branches[-1].arm._replace(body=body), branches[-1].needs)
        elif not is_blank(body):
            outer.append(
                Unsupported("Text before the first branch is never shown. Move it above.", macro.at, (), "refusal")
            )

    def branch(self, macro: Macro) -> None:
        parents = PARENTS[macro.name]
        self.end_contents()
        if not self.blocks or self.blocks[-1].name not in parents:
            inside = self.blocks[-1].name if self.blocks else ""
            mend = " In a <<oneof>>, give every rule its own <<when>>." if inside == "oneof" else ""
            raise Refused(f"<<{macro.name}>> must be directly inside <<{parents[0]}>>.{mend}")
        block, (branches, subject) = self.blocks[-1], self.branchings[-1]
        if branches and branches[-1].arm.test is None:
            raise Refused(f"Nothing can follow {branches[-1].arm.at.source}. Move it to the end.")
        if macro.name in ("else", "default") and macro.source:
            other = "when" if block.name == "oneof" else "elseif"
            raise Refused(f"<<{macro.name}>> takes no condition. Did you mean <<{other}>>?")
        with self.aside() as needs:
            test = self.test(macro, subject)
        self.finish_branch(tuple(self.out), macro, block.outer)
        self.out, self.style = [], block.style
        branches.append(Branch(Arm(test, (), macro.at), tuple(needs)))

    def test(self, macro: Macro, subject: Expr | None) -> Expr | None:
        if macro.name in ("else", "default"):
            return None
        if subject is None:
            return self.expression(macro.source, macro.at)
        return applied(op.AMONG, subject, *map(destination, self.arguments(macro, "a value")))


def _assembled(branches: Sequence[Branch], macro: Macro) -> Body:
    """What the tests need goes before the whole block. A roll with computed bounds is made only if its turn comes."""
    nodes: list[Node] = []
    arms = tuple(branch.arm for branch in branches)
    for index, (arm, needs) in enumerate(branches):
        if not needs:
            continue
        if any(isinstance(node, Change) for node in logic_in(needs)):
            reason = "Only the first test of an <<if>> may change a list or a record. Make the change before this."
            nodes += [Unsupported(reason, arm.at, needs, "refusal")]
        elif macro.name != "oneof" and any(isinstance(node, Question) and variables(*node.arguments) for node in needs):
            skipped = (earlier._replace(body=()) for earlier in arms[:index])
            nodes.append(If((*skipped, Arm(None, needs, arm.at)), "first", arm.at))
        else:
            nodes += needs
    return (*nodes, If(arms, "oneof" if macro.name == "oneof" else "first", macro.at))
