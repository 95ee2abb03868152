"""<<for>>, and the macros that go with it."""

import re
from itertools import pairwise, takewhile

from flowrun.compiler.code import ANY_STRING, Refused
from flowrun.compiler.sugarcube.arguments import Arguments, Macro
from flowrun.patterns import pattern
from flowrun.program.expressions import TRUE
from flowrun.program.nodes import Body, Capture, Each, Loop, Node, Skip, Unsupported
from flowrun.program.prose import BREAK

_RANGE = pattern(r"(?s)(?:(?:([$_][\w$]++)\s*+,\s*+)?([$_][\w$]++)\s++)?range\s++(.+)")
_SEMICOLON = pattern(rf"(?s){ANY_STRING}|(;)")
_FORMS = "Write it like <<for _i to 0; _i lt 3; _i++>>, <<for $hp gt 0>> or <<for _item range $bag>>."
# The bodies of these run later or elsewhere, outside any loop that they are written in.
DETACHED = pattern(r"widget|button|link\w*|done|timed|repeat|type")


class Loops(Arguments):
    def macro_for(self, macro: Macro) -> None:
        if each := _RANGE.fullmatch(macro.source):
            self.each(macro, *each.groups())
            return
        cuts = [-1, *(mark.start() for mark in _SEMICOLON.finditer(macro.source) if mark[1]), len(macro.source)]
        clauses = [macro.source[start + 1 : end].strip() for start, end in pairwise(cuts)]
        if len(clauses) not in (1, 3) or re.match(r"\S+\s+(?:in|of)\s", macro.source):
            self.block(macro, lambda body: Unsupported(_FORMS, macro.at, body, "mistake"))
            return
        start, condition, advance = clauses if len(clauses) == 3 else ("", *clauses, "")
        self.out += self.setter(start, macro.at)
        with self.aside() as before:
            test = self.expression(condition, macro.at) if condition else TRUE
        step = self.setter(advance, macro.at)
        self.block(macro, lambda body: Loop(tuple(before), test, _trimmed(body), step, macro.at))

    def each(self, macro: Macro, key: str | None, item: str | None, source: str) -> None:
        names = [self.code("").variable(name).name if name else None for name in (key, item)]
        collection = self.expression(source, macro.at)
        self.block(macro, lambda body: Each(names[0], names[1], collection, _trimmed(body), macro.at))

    def macro_break(self, macro: Macro) -> None:
        around = takewhile(lambda block: not DETACHED.fullmatch(block.name), reversed(self.blocks))
        if not any(block.name == "for" for block in around):
            raise Refused(f"<<{macro.name}>> must be inside a <<for>>.", "refusal")
        self.out.append(Skip(macro.name == "break", macro.at))

    macro_continue = macro_break

    def macro_capture(self, macro: Macro) -> None:
        names = tuple(self.code("").variable(name).name for name in self.PARSER.VARIABLE.findall(macro.source))

        def build(body: Body) -> Node:
            if not names:
                return Unsupported("Name the variables to keep, as in <<capture _item>>.", macro.at, body, "mistake")
            return Capture(names, body, macro.at)

        self.block(macro, build)


def _trimmed(body: Body) -> Body:
    """SugarCube drops the line break before <</for>>, so that each round takes one line."""
    return body[:-1] if body[-1:] == (BREAK,) else body
