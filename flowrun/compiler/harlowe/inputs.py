"""Harlowe's text boxes, check boxes and lists."""

import re

from flowrun.compiler.fields import Field
from flowrun.compiler.harlowe.arguments import Arguments, Macro
from flowrun.program import operators as op
from flowrun.program.expressions import FALSE, TRUE, Const, applied

_BOUND = re.compile(r"(2?)bind\s+([$_]\w+)")
# How wide a box is, such as "==XX==".
_WIDTH = re.compile(r"=*+([^=])\1*+=*+")


class Inputs(Arguments):
    """With 2bind, a field starts as it was left."""

    def bound(self, call: Macro) -> Field | None:
        if not (found := _BOUND.fullmatch("".join(call.arguments[:1]))):
            return None
        target = self.code("").variable(found[2])
        self.declare(target.name)
        return Field(target, target.name, self.words_before(), call.at, call.name == "cyclinglink")

    def macro_input(self, call: Macro) -> None:
        """Its first text comes last, after the box's width and height."""
        field, last = self.bound(call), len(call.arguments) - 1
        if not field or _remembers(call):
            return self.foreign(call)
        words = call.words(last) or ""
        is_width = last == 1 and _WIDTH.fullmatch(words) and ("=" in words or call.name == "inputbox")
        is_empty = not last or is_width or call.arguments[last].isdigit()
        with self.changed():
            return self.text_box(field, Const("") if is_empty else self.argument(call, last))

    macro_inputbox = macro_input

    def macro_checkbox(self, call: Macro) -> None:
        field, words = self.bound(call), call.words(1)
        if not (field and words):
            return self.foreign(call)
        ticked = applied(op.IS, field.target, TRUE) if _remembers(call) else FALSE
        with self.changed():
            self.write(words)
            return self.check_box(field._replace(prompt=words), FALSE, TRUE, ticked)

    def macro_dropdown(self, call: Macro) -> None:
        field, words = self.bound(call), [call.words(index) for index in range(1, len(call.arguments))]
        options = [Const(each) for each in words if each]
        if not (field and options) or None in words:
            return self.foreign(call)
        kept = applied(op.WHETHER, applied(op.AMONG, field.target, *options), field.target, options[0])
        with self.changed():
            return self.list_box(field, [(each, each) for each in options], kept if _remembers(call) else options[0])

    macro_cyclinglink = macro_dropdown


def _remembers(call: Macro) -> bool:
    return call.arguments[0].startswith("2")
