"""Harlowe's macros. `(link-goto:)` is compiled by the method `macro_linkgoto`."""

import re
from typing import ClassVar

from flowrun.compiler.code import Assignment, Refused
from flowrun.compiler.harlowe import functions
from flowrun.compiler.harlowe.arguments import Macro
from flowrun.compiler.harlowe.code import HarloweCode, is_place, no_macro
from flowrun.compiler.harlowe.hooks import Changer, has_later_logic
from flowrun.compiler.harlowe.inputs import Inputs
from flowrun.compiler.harlowe.names import CHANGERS, STYLING
from flowrun.compiler.harlowe.revisions import Revisions
from flowrun.compiler.harlowe.text import HarloweText
from flowrun.compiler.markup import WEB_ADDRESS
from flowrun.compiler.scanner import Match
from flowrun.compiler.scripts import written_by
from flowrun.compiler.vocabulary import plain_name
from flowrun.program import operators as op
from flowrun.program.expressions import Const, applied, variables
from flowrun.program.nodes import Arm, Body, Capture, Each, Goto, Include, Link, Node
from flowrun.program.prose import Text

_LOOP_VARIABLE = re.compile(r"(?i)(?:each\s+)?(_\w+)")


class Harlowe(Revisions, Inputs):
    RULES: ClassVar = {"macro": r"\(\$?[A-Za-z][\w-]*+:(?!/)", **HarloweText.RULES}

    def on_macro(self, found: Match) -> None:
        arguments = self.read_arguments(found)
        if arguments is None:
            return self.write(found[0])
        call = Macro(plain_name(found[0]), arguments, self.at(found))
        if CHANGERS.fullmatch(call.name):
            return self.attach(Changer(lambda body: self.out.extend(body), call.at))
        if STYLING.fullmatch(call.name):
            self.changers = []
            return None
        if call.name in functions.NAMES:
            self.detach()
            call = Macro("print", [self.text[found.start() : self.position]], call.at)
        if mistake := no_macro(call.name, self.vocabulary):
            raise mistake
        method = "macro_click" if call.name.startswith(("click", "mouse")) else f"macro_{call.name}"
        getattr(self, method, self.foreign)(call)
        return None

    # Variables

    def macro_set(self, call: Macro) -> None:
        """Harlowe works out every value before it sets any, but looks up a lone variable only in its turn."""
        self.detach()
        assignments = [each for source in call.arguments if (each := self.assignment(source, call))]
        changed: set[str] = set()
        for index, (target, value, operator) in enumerate(assignments):
            assert value
            value = applied(operator, target, value) if operator else value
            if not is_place(value) and not changed.isdisjoint(variables(value)):
                self.run([Assignment(noted := self.new_flag(call.at), value)], call.at)
                assignments[index] = Assignment(target, noted)
            changed.add(name := variables(target)[0])
            self.declare(name)
        self.run(assignments, call.at)

    macro_put = macro_set

    def assignment(self, source: str, call: Macro) -> Assignment | None:
        try:
            return self.understood(source, HarloweCode.assignment).result
        except Refused as refusal:
            if refusal.cause == "mistake":
                raise
            self.refuse(refusal, call.at, written_by(source))
            return None

    def macro_print(self, call: Macro) -> None:
        with self.changed():
            self.printed(self.argument(call), call.source, call.at)

    def macro_display(self, call: Macro) -> None:
        with self.changed():
            self.out.append(Include(self.argument(call), call.at))

    # Moving

    def macro_goto(self, call: Macro) -> None:
        """It takes no notice of a test before it."""
        for test in (changer for changer in self.changers if changer.kind == "test"):
            self.warnings[test.at] = "Harlowe jumps whatever this test gives. Put the jump in a hook: [(go-to: …)]."
        self.changers = []
        self.out.append(Goto(self.argument(call), call.at, now=True))

    macro_redirect = macro_goto

    def macro_undo(self, call: Macro) -> None:
        self.changers = []
        self.unasked("back" if call.name == "undo" else "restart", call.at)

    macro_restart = macro_reload = macro_undo

    def macro_gotourl(self, call: Macro) -> None:
        with self.changed():
            address = self.argument(call)
            text = str(address.value) if isinstance(address, Const) else ""
            self.out.append(Text(text, self.style, text if WEB_ADDRESS.match(text) else ""))

    macro_openurl = macro_gotourl

    def passage_link(self, call: Macro) -> Link:
        self.check_name(call.words() or "", call.words(len(call.arguments) > 1) or "")
        return Link(self.link_words(call), self.argument(call, len(call.arguments) > 1), call.at)

    def macro_linkgoto(self, call: Macro) -> None:
        self.refuse_transition()
        with self.changed():
            self.offer(self.passage_link(call))

    def macro_linkrevealgoto(self, call: Macro) -> None:
        link = self.passage_link(call)
        self.attach(Changer(lambda body: self.offer(link._replace(body=body)), call.at, is_later=True))

    def macro_linkundo(self, call: Macro) -> None:
        with self.changed():
            self.offer(Link(self.link_words(call), None, call.at, action="back"))

    # Tests and loops

    def macro_if(self, call: Macro) -> None:
        test = self.argument(call)
        test = applied(op.NOT, test) if call.name == "unless" else test
        self.attach(Changer(lambda body: self.add_test(Arm(test, body, call.at), at=call.at), call.at, "test"))

    macro_unless = macro_if

    def macro_else(self, call: Macro) -> None:
        with self.aside() as needed_first:
            test = self.argument(call) if call.name == "elseif" else None
        self.attach(Changer(lambda body: self.add_else(Arm(test, body, call.at), tuple(needed_first)), call.at, "test"))

    macro_elseif = macro_else

    def macro_hidden(self, call: Macro) -> None:
        self.attach(Changer(lambda body: self.out.extend(body), call.at, "hides"))

    def macro_for(self, call: Macro) -> None:
        each = _LOOP_VARIABLE.fullmatch("".join(call.arguments[:1]))
        if not each:
            return self.foreign(call)
        items = self.expression(f"(a: {', '.join(call.arguments[1:])})", call.at)
        shadows = any(each[1] in scope.temporaries for scope in self.scopes)

        def add(body: Body) -> None:
            inside = (Capture((each[1],), body, call.at),) if has_later_logic(body) else body
            loop: Node = Each(None, each[1], items, inside, call.at)
            self.out.append(Capture((each[1],), (loop,), call.at) if shadows else loop)

        return self.attach(Changer(add, call.at))

    macro_loop = macro_for
