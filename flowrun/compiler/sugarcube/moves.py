"""The macros that lead to another passage, or bring one in."""

from flowrun.compiler.code import Refused
from flowrun.compiler.sugarcube.arguments import Arguments, Macro, destination
from flowrun.compiler.sugarcube.revisions import silenced
from flowrun.program import operators as op
from flowrun.program.expressions import PREVIOUS, TRUE, Const, Expr, Op, Var, applied
from flowrun.program.nodes import Arm, Body, Goto, If, Include, Link, Set, logic_in, with_bodies
from flowrun.program.prose import Layout
from flowrun.program.values import shown


class Moves(Arguments):
    def macro_goto(self, macro: Macro) -> None:
        self.out.append(Goto(destination(self.arguments(macro, "a passage")[0]), macro.at))

    def macro_include(self, macro: Macro) -> None:
        if macro.name == "display" and self.vocabulary.story.format_version and not self.vocabulary.is_before(2, 37):
            self.errors[macro.at] = "SugarCube has had no <<display>> since 2.37. Write <<include>>."
            return
        self.out.append(Include(destination(self.arguments(macro, "a passage")[0]), macro.at))

    def macro_link(self, macro: Macro) -> None:
        first, *rest = self.arguments(macro, "a label")
        target = destination(rest[0]) if rest else None
        link = first if isinstance(first, Link) else Link(self.label(first, macro.at), target, macro.at)
        offer = self.offer if isinstance(first, Link) else self.offer_wherever_it_leads
        self.open(macro.name, macro.at, lambda body: offer(link._replace(body=silenced(body))))

    def offer_wherever_it_leads(self, link: Link) -> None:
        """With no value for its passage, a link stays where it is. In a flow that is a mistake, which play reports."""
        nested = any(isinstance(node, Link) for node in logic_in(link.body))  # Each level would double the body.
        if link.target is None or not _may_have_no_value(link.target) or self.vocabulary.labels_are_words or nested:
            return self.offer(link)
        with self.aside() as staying:
            self.offer(link._replace(target=None))
        with self.aside() as leading:
            self.offer(link)
        is_nothing = applied(op.EQUAL, link.target, applied(op.UNDEFINED))
        arms = Arm(is_nothing, tuple(staying), link.at), Arm(None, tuple(leading), link.at)
        return self.out.append(If(arms, "implied", link.at))

    def macro_back(self, macro: Macro) -> None:
        first, *rest = self.arguments(macro) or [Const(macro.name.title())]
        goal = destination(rest[0]) if rest else None
        link = (
            Link(first.label, first.target, macro.at)
            if isinstance(first, Link)
            else Link(self.label(first, macro.at), goal, macro.at)
        )
        self.offer(
            link._replace(action="back") if macro.name == "back" else link._replace(target=link.target or Var(PREVIOUS))
        )

    macro_return = macro_back

    def macro_choice(self, macro: Macro) -> None:
        """Once any choice of a passage is taken, all of them are only words."""
        first, *rest = self.arguments(macro, "a passage")
        link = first if isinstance(first, Link) else Link(destination(rest[0]) if rest else first, first, macro.at)
        with self.aside() as words:
            self.show(link.label, macro.at)
        self.offer_until(f"#chose at {self.passage.name}", link, tuple(words))

    def macro_actions(self, macro: Macro) -> None:
        """An action that has been taken is never offered again, in any passage."""
        for argument in self.arguments(macro, "a passage"):
            link = argument if isinstance(argument, Link) else Link(argument, argument, macro.at)
            if not isinstance(link.target, Const):
                raise Refused("flowrun runs actions only where their passages are named.", "foreign")
            self.out.append(Layout("bullet"))
            self.offer_until(f"#took {shown(link.target.value)}", link, ())
        self.out.append(Layout("paragraph"))

    def offer_until(self, taken: str, link: Link, instead: Body) -> None:
        with self.aside() as offered:
            self.offer(link._replace(body=(Set(taken, TRUE, link.at), *link.body)))
        self.out.append(If((Arm(Var(taken), instead, link.at), Arm(None, tuple(offered), link.at)), "implied", link.at))

    def macro_usual(self, macro: Macro) -> None:
        when = self.expression(macro.source, macro.at) if macro.source else TRUE

        def marked(body: Body) -> Body:
            return tuple(n._replace(usual=when) if isinstance(n, Link) else with_bodies(n, marked) for n in body)

        self.open(macro.name, macro.at, lambda body: self.out.extend(marked(body)))


def _may_have_no_value(expr: Expr) -> bool:
    return (isinstance(expr, Var) and expr != Var(PREVIOUS)) or (isinstance(expr, Op) and expr.operator is op.MEMBER)
