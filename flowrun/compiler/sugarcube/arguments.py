"""A SugarCube macro as it is written, and its arguments."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from flowrun.compiler.code import CURLY_QUOTES, STRING, Refused, unquoted
from flowrun.compiler.sugarcube.text import LINK, SugarCubeText
from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program.expressions import OPAQUE, Const, Expr
from flowrun.program.nodes import Body, Link, Node

MACRO = pattern(
    rf"(?s)<<(/?[A-Za-z][\w-]*+|[=-])((?:[^<>\"'`\[\\]++|\\[\"']?|{STRING}|`[^`]*+`|{LINK}|<(?!<)|>(?!>)|[\"'`\[])*+)(>>)?"
)
_ARGUMENT = pattern(rf"(?s)(`[^`]*+`)|({STRING})|({LINK})|(\S+)")
_EVALUATED = pattern(r"[$_][A-Za-z_$]|[-+]?\d*\.?\d+$|(?:true|false|null|undefined)$|setup\.|settings\.")
_CALCULATION = pattern(r'(?<!\S)[^\s"]++(?:\s++[-+*/%]\s++[^\s"]++|\s++[-+*/][$_][^\s"]++)++')


class Macro(NamedTuple):
    name: str
    source: str
    at: Location


class Arguments(SugarCubeText):
    def arguments(self, macro: Macro, needed: str = "") -> list[Expr | Link]:
        """The arguments, after any hidden rolls and changes that they need."""
        found = list(self._as_written(macro))
        if needed and not found:
            raise Refused(f"<<{macro.name}>> needs {needed}.")
        exprs = [each for each in found if not isinstance(each, Link)]
        pure = iter(self.hoisted(exprs, macro.at))
        return [each if isinstance(each, Link) else next(pure) for each in found]

    def quiet_arguments(self, macro: Macro) -> list[Expr | Link]:
        """Those of a macro that is not run, for what they tell of where it leads."""
        with self.aside():
            try:
                return self.arguments(macro)
            except Refused:
                return []

    def block(self, macro: Macro, build: Callable[[Body], Node]) -> None:
        self.open(macro.name, macro.at, lambda body: self.out.append(build(body)))

    def _as_written(self, macro: Macro) -> Iterator[Expr | Link]:
        for code, string, link, word in _ARGUMENT.findall(macro.source):
            if link:
                yield self.link_from(link, macro.at)
            elif code or _EVALUATED.match(word):
                yield self.as_written(code[1:-1] or word, macro.at)
            elif word[:1] in ("'", '"', "`"):
                raise Refused(f"A {word[0]} is not closed.")
            elif word[:1] in ("“", "‘"):
                raise Refused(CURLY_QUOTES, "refusal")
            else:
                yield Const(unquoted(string) if string else word)


def backquoting(macro: Macro) -> str | None:
    """The advice for arguments that are one calculation, which its blanks have cut apart."""
    loose = _CALCULATION.search(_ARGUMENT.sub(lambda each: each[4] or '""', macro.source))
    return loose and f"Put a calculation in backquotes: `{loose[0]}`."


def destination(argument: Expr | Link) -> Expr:
    return (argument.target or OPAQUE) if isinstance(argument, Link) else argument
