"""The author's last word on what is printed: <<paper>>, <<screen>>, <<compute>> and <<means>>."""

from flowrun.compiler.code import Refused
from flowrun.compiler.sugarcube.arguments import Macro
from flowrun.compiler.sugarcube.branches import Branches
from flowrun.program.expressions import Const
from flowrun.program.nodes import Body, Group, If, Print, Unsupported, logic_in


class Paper(Branches):
    def macro_paper(self, macro: Macro) -> None:
        self.open(macro.name, macro.at, lambda words: self.print_instead((), words, macro))
        if macro.source:
            raise Refused("The words go between <<paper>> and <</paper>>.")

    def macro_screen(self, macro: Macro) -> None:
        self.block(macro, lambda body: Group(body, None, macro.at, screen=True))
        if macro.source:
            raise Refused("The words go between <<screen>> and <</screen>>.")

    def macro_compute(self, macro: Macro) -> None:
        words: Body = ()
        self.open(macro.name, macro.at, lambda body: self.print_instead(body, words, macro))
        if macro.source:
            text = self.fixed_words(macro, "Take the damage off your hit points.")
            words = self.inner(text, macro.at, quoted=True).parse().body

    def macro_means(self, macro: Macro) -> None:
        branches = self.blocks and self.blocks[-1].name in ("if", "oneof", "switch") and self.branchings[-1].branches
        if not branches or branches[-1].arm.label:
            raise Refused("Give a branch one <<means>>, directly inside its <<if>>, <<when>>, <<case>> or <<else>>.")
        label = " ".join(self.fixed_words(macro, "Three failures").split())
        branches[-1] = branches[-1]._replace(arm=branches[-1].arm._replace(label=label))

    def fixed_words(self, macro: Macro, example: str) -> str:
        match self.arguments(macro):
            case [Const(str(words))] if words.strip():
                return words
        raise Refused(f'<<{macro.name}>> takes its words in quotes, as in <<{macro.name} "{example}">>.')

    def print_instead(self, body: Body, words: Body, macro: Macro) -> None:
        """Words that did anything would make paper and play disagree."""
        for node in logic_in(words):
            if isinstance(node, Unsupported):
                self.out.append(node._replace(body=()))
            elif not isinstance(node, Print | If):
                reason = "Words for paper hold only text, values and <<if>>. Move this outside them."
                self.out.append(Unsupported(reason, node.at, (), "refusal"))
        self.out.append(Group(body, None, macro.at, paper=words))
