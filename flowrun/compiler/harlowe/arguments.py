"""A Harlowe macro as it is written, and its arguments."""

import re
from itertools import pairwise
from typing import NamedTuple

from flowrun import limits
from flowrun.compiler.code import STRING, PastLimit, Refused, unquoted
from flowrun.compiler.harlowe.hooks import TO_HOOK, Changer
from flowrun.compiler.harlowe.text import HarloweText
from flowrun.compiler.scanner import Match
from flowrun.compiler.scripts import written_by
from flowrun.errors import Location
from flowrun.program.expressions import OPAQUE, Const, Expr
from flowrun.program.nodes import Body, Cause, Link, Unsupported

_STRING = re.compile(STRING, re.DOTALL)
_PUNCTUATION = re.compile(rf"""(?s)(?<=[\w)"])'s\b|{STRING}|\\.|[(),]""")


class Macro(NamedTuple):
    name: str
    arguments: list[str]
    at: Location

    @property
    def source(self) -> str:
        return ", ".join(self.arguments)

    def words(self, index: int = 0) -> str | None:
        """The argument, if it is a plain string."""
        source = self.arguments[index] if index < len(self.arguments) else ""
        return unquoted(source) if _STRING.fullmatch(source) else None


class Arguments(HarloweText):
    unclosed = 0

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
            raise PastLimit(f"More than the limit of {limits.NESTING} macros are never closed.")
        return None

    def argument(self, call: Macro, index: int = 0) -> Expr:
        if index >= len(call.arguments):
            raise Refused(f"({call.name}:) needs {'another' if index else 'a'} value.")
        return self.expression(call.arguments[index], call.at)

    def link_words(self, call: Macro) -> Expr:
        label = self.argument(call)
        return Const("Continue") if label is OPAQUE else self.label(label, call.at)

    def foreign(self, call: Macro) -> None:
        """What the player sets off is offered as a choice; any other hook is shown for what it might hold."""
        reason = f"flowrun does not run {call.at.source.partition(':')[0]}:)."
        label = Const(call.words() or "".join(call.arguments[:1]).lstrip("?") or "Continue")
        links = (
            (Link(label, self.argument(call, 1), call.at),) if call.name.endswith("goto") and call.arguments[1:] else ()
        )
        bound = re.findall(r"bind\s+\$?(\w+)|(?<!\w)(_\w+)", call.source)
        moved = re.findall(r"\$(\w+)", call.source) if call.name in ("move", "unpack") else []
        writes = (*written_by(call.source), *map("".join, bound), *moved)
        cause: Cause = "script" if re.search(r"storylet|loadgame|^\$", call.name) else "foreign"

        def add(body: Body) -> None:
            if body and call.name.startswith(("click", "mouse", "link")):
                body = (Link(label, None, call.at, body, action="once"),)
            self.out.append(Unsupported(reason, call.at, body + links, cause, writes))

        if TO_HOOK.match(self.text, self.position) or re.match(
            r"\s*\+\s*\(", self.text[self.position : self.position + 9]
        ):
            self.attach(Changer(add, call.at, "waits", is_later=True))
        else:
            with self.changed():
                add(())
