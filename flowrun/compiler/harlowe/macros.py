"""Harlowe's macros. `(link-goto:)` is compiled by the method `macro_linkgoto`."""

import re
from contextlib import nullcontext
from itertools import pairwise
from typing import ClassVar, NamedTuple

from flowrun import limits
from flowrun.compiler.code import STRING, Refused, unquoted
from flowrun.compiler.harlowe.code import STYLING, HarloweCode, macro_name
from flowrun.compiler.harlowe.text import TO_HOOK, HarloweText
from flowrun.compiler.markup import WEB_ADDRESS
from flowrun.compiler.scanner import Match
from flowrun.compiler.scripts import written_by
from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program.expressions import OPAQUE, PREVIOUS, Const, Expr, Var, applied
from flowrun.program.nodes import Arm, Body, Goto, If, Include, Link, Node, Set, Unsupported, is_blank
from flowrun.program.prose import Text

_PUNCTUATION = re.compile(rf"(?s)(?<=[\w)])'s\b|{STRING}|\\.|[(),]")
_LAST_VISITED = re.compile(r"\(history:\s*\)'s last")
_FARTHEST_ELSE = 200
_COMMANDS = ("set", "put", "print", "display", "goto", "redirect", "gotourl", "openurl", "linkgoto", "linkundo")
_ALIASES = {
    "put": "set",
    "redirect": "goto",
    "openurl": "gotourl",
    "linkrevealgoto": "linkgoto",
    **dict.fromkeys(("linkreplace", "linkreveal", "linkappend", "linkrepeat", "linkrerun"), "link"),
    **dict.fromkeys(("append", "prepend"), "replace"),
}


class Macro(NamedTuple):
    name: str
    arguments: list[str]
    at: Location

    @property
    def source(self) -> str:
        return ", ".join(self.arguments)


class Harlowe(HarloweText):
    RULES: ClassVar = {"macro": r"\(\$?[A-Za-z][\w-]*+:(?!//)", **HarloweText.RULES}

    unclosed = 0

    def on_macro(self, found: Match) -> None:
        arguments = self.read_arguments(found)
        if arguments is None:
            return self.write(found[0])
        call = Macro(macro_name(found[0]), arguments, self.at(found))
        if STYLING.fullmatch(call.name):
            self.attach(None)
            return None
        if call.name in HarloweCode.FUNCTIONS:
            call = Macro("print", [self.text[found.start() : self.position]], call.at)
        with self.changed() if call.name in _COMMANDS else nullcontext():
            getattr(self, f"macro_{_ALIASES.get(call.name, call.name)}", self.foreign)(call)
        return None

    def read_arguments(self, found: Match) -> list[str] | None:
        depth, cuts = 1, [found.end() - 1]
        for mark in _PUNCTUATION.finditer(self.text, found.end()):
            if mark[0] in ",)" and depth == 1:
                cuts.append(mark.start())
            depth += (mark[0] == "(") - (mark[0] == ")")
            if not depth:
                self.position = mark.end()
                return list(filter(None, (self.text[start + 1 : end].strip() for start, end in pairwise(cuts))))
        self.unclosed += 1
        if self.unclosed > limits.NESTING:
            self.position = len(self.text)
            raise Refused(f"More than the limit of {limits.NESTING} macros are never closed.")
        return None

    def argument(self, call: Macro, index: int = 0) -> Expr:
        if not call.arguments:
            raise Refused(f"({call.name}:) needs a value.")
        source = call.arguments[index]
        return Var(PREVIOUS) if _LAST_VISITED.fullmatch(source) else self.expression(source, call.at)

    def foreign(self, call: Macro) -> None:
        """What the player sets off is offered as a choice; any other hook is shown for what it might hold."""
        reason, links = f"flowrun does not run {call.at.source.partition(':')[0]}:).", self.named_links(call)
        bound = re.findall(r"bind\s+\$?(\w+)|(?<!\w)(_\w+)", call.source)
        writes = written_by(call.source) + tuple(map("".join, bound))
        cause = "script" if re.search(r"storylet|loadgame|restart|reload|^\$", call.name) else "foreign"

        def add(body: Body) -> None:
            if body and call.name.startswith(("click", "mouse")):
                body = (Link(self.trigger(call), None, call.at, body, action="once"),)
            self.out.append(
                Unsupported(reason, call.at, body + links, "script" if cause == "script" else "foreign", writes)
            )

        if not self.attach(add, TO_HOOK):
            add(())

    def named_links(self, call: Macro) -> Body:
        if not (call.name.endswith("goto") and len(call.arguments) > 1):
            return ()
        return (Link(self.trigger(call), self.argument(call, -1), call.at),)

    def trigger(self, call: Macro) -> Expr:
        first = call.arguments[0] if call.arguments else ""
        words = unquoted(first) if re.fullmatch(STRING, first) else self.hook_words.get(first[1:])
        return Const(words or first.lstrip("?") or "Continue")

    def macro_set(self, call: Macro) -> None:
        for assignment in call.arguments:
            self.assign(assignment, call.at)

    def macro_print(self, call: Macro) -> None:
        self.printed(self.argument(call), call.source, call.at)

    def macro_display(self, call: Macro) -> None:
        self.out.append(Include(self.argument(call), call.at))

    def macro_goto(self, call: Macro) -> None:
        self.out.append(Goto(self.argument(call), call.at, now=True))

    def macro_gotourl(self, call: Macro) -> None:
        address = self.argument(call)
        text = str(address.value) if isinstance(address, Const) else ""
        self.out.append(Text(text, self.style, text if WEB_ADDRESS.match(text) else ""))

    def macro_replace(self, call: Macro) -> None:
        self.attach(None)

    def macro_link(self, call: Macro) -> None:
        link = Link(
            self.label(self.argument(call), call.at),
            None,
            call.at,
            shows="instead" if call.name in ("link", "linkreplace") else "after",
        )
        once = call.name not in ("linkrepeat", "linkrerun")
        self.attach(lambda body: self.offer(link._replace(body=body, action="once" if once else "stay")))

    def macro_linkgoto(self, call: Macro) -> None:
        label = self.argument(call)
        target = self.argument(call, 1) if len(call.arguments) > 1 else label
        link = Link(Const("Continue") if label is OPAQUE else self.label(label, call.at), target, call.at)
        if call.name == "linkgoto" or not self.attach(lambda body: self.offer(link._replace(body=body))):
            self.offer(link)

    def macro_linkundo(self, call: Macro) -> None:
        self.offer(Link(self.label(self.argument(call), call.at), None, call.at, action="back"))

    def macro_if(self, call: Macro) -> None:
        test = self.argument(call)
        test = applied(op.NOT, test) if call.name == "unless" else test
        self.attach(lambda body: self.out.append(If((Arm(test, body, call.at),), "first", call.at)))

    macro_unless = macro_if

    def macro_else(self, call: Macro) -> None:
        size = len(self.out)
        test = self.argument(call) if call.name == "elseif" else None
        needed_first, self.out[size:] = self.out[size:], []
        self.attach(lambda body: self.add_arm(Arm(test, body, call.at), needed_first))

    macro_elseif = macro_else

    def add_arm(self, arm: Arm, needed_first: list[Node]) -> None:
        """(else:) answers the last conditional hook, even with other content in between."""
        index = next((i for i in range(len(self.out))[:-_FARTHEST_ELSE:-1] if isinstance(self.out[i], If)), None)
        earlier = None if index is None else self.out[index]
        if index is None or not isinstance(earlier, If):
            self.out.append(Unsupported("No condition that flowrun runs comes before it.", arm.at, arm.body))
        elif earlier.arms[-1].test is not None and is_blank(tuple(self.out[index + 1 :])):
            self.out[index:] = [*needed_first, earlier._replace(arms=(*earlier.arms, arm))]
        else:
            self.hidden_variables += 1
            shown = Var(f"_#{self.hidden_variables - 1}")
            noted = tuple(a._replace(body=(Set(shown.name, Const(True), a.at), *a.body)) for a in earlier.arms)
            self.out[index : index + 1] = [Set(shown.name, Const(False), arm.at), earlier._replace(arms=noted)]
            self.out += [*needed_first, If((Arm(shown, (), arm.at), arm), "first", arm.at)]
