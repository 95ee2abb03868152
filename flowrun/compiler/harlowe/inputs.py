"""Harlowe's text boxes, check boxes and lists."""

import re

from flowrun.compiler.code import Refused
from flowrun.compiler.harlowe.arguments import Arguments, Macro
from flowrun.program import operators as op
from flowrun.program.expressions import FALSE, TRUE, Const, Expr, Var, applied

_BOUND = re.compile(r"(2?)bind\s+([$_]\w+)")
_WIDTH = re.compile(r"=*[^=]+=*")


class Inputs(Arguments):
    def macro_dropdown(self, call: Macro) -> None:
        """Also (cycling-link:), (input:), (input-box:) and (checkbox:). With 2bind, a field starts as it was left."""
        bound = _BOUND.fullmatch("".join(call.arguments[:1]))
        words = [call.words(index) for index in range(1, len(call.arguments))]
        if (
            not bound
            or (None in words and not call.name.startswith("input"))
            or (bound[1] and call.name.startswith("input"))
        ):
            return self.foreign(call)
        target = self.code("").variable(bound[2])
        self.declare(target.name)
        with self.changed():
            if call.name.startswith("input"):
                return self.text_box(target, target.name, self.first_text(call), call.at)
            if not (options := [each for each in words if each]):
                raise Refused(f"({call.name}:) needs some words.")
            if call.name == "checkbox":
                self.write(options[0])
                ticked = applied(op.IS, target, TRUE) if bound[1] else FALSE
                return self.check_box(target, target.name, (FALSE, TRUE), ticked, options[0], call.at)
            return self.choose(target, list(map(Const, options)), bool(bound[1]), call)

    macro_cyclinglink = macro_input = macro_inputbox = macro_checkbox = macro_dropdown

    def first_text(self, call: Macro) -> Expr:
        """It comes last, after the box's width and height."""
        last = len(call.arguments) - 1
        words = call.words(last) or ""
        is_width = (
            last == 1
            and _WIDTH.fullmatch(words)
            and len(set(words) - {"="}) == 1
            and ("=" in words or call.name == "inputbox")
        )
        return Const("") if not last or is_width or call.arguments[last].isdigit() else self.argument(call, last)

    def choose(self, target: Var, options: list[Const], remembers: bool, call: Macro) -> None:
        first = (
            applied(op.WHETHER, applied(op.AMONG, target, *options), target, options[0]) if remembers else options[0]
        )
        self.list_box(
            target, target.name, [(each, each) for each in options], first, self.words_before() or "Choose one", call.at
        )
