"""SugarCube's text boxes, check boxes, radio buttons and lists."""

import re
from typing import NamedTuple

from flowrun.compiler.code import Refused
from flowrun.compiler.fields import Option, matched
from flowrun.compiler.scripts import written_by
from flowrun.compiler.sugarcube.arguments import Macro, destination
from flowrun.compiler.sugarcube.questions import Questions, name_in
from flowrun.compiler.vocabulary import Vocabulary
from flowrun.errors import Location
from flowrun.limits import NESTING
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, applied
from flowrun.program.nodes import Body, Group, Link, Node, Unsupported
from flowrun.story.model import Passage

_UNCHOSEN = Const("None of these")


class Radios(NamedTuple):
    """The buttons for one variable. They are one question, which is the group at `place` in `out`."""

    out: list[Node]
    place: int
    options: list[Option]
    first: Expr


class Inputs(Questions):
    def __init__(self, passage: Passage, vocabulary: Vocabulary, *, quoted: bool = False) -> None:
        super().__init__(passage, vocabulary, quoted=quoted)
        self.radios: dict[str, Radios] = {}
        self.options: list[Macro] = []

    def bound(self, macro: Macro, least: int) -> tuple[Var | Op, str, list[Expr]] | None:
        """The variable that a field sets, its name, and the other arguments; or None, after a note of why not."""
        first, *rest = self.arguments(macro, "a variable")
        if isinstance(first, Op) or (
            isinstance(first, Var) and (first.name[0] == "_" or "widget" in self.passage.tags)
        ):
            named = tuple(re.findall(r"""["']\$(\w+)""", self.vocabulary.text))
            self.out.append(Unsupported("Only play can tell which variable it sets.", macro.at, writes=named))
            return None
        if len(rest) < least:
            raise Refused(f"<<{macro.name}>> needs a variable and {'a value' if least == 1 else 'two values'}.")
        return self.receiver(first), name_in(first), list(map(destination, rest))

    def macro_textbox(self, macro: Macro) -> None:
        if bound := self.bound(macro, 0):
            target, name, (default, *rest) = *bound[:2], bound[2] or [Const("")]
            numeric = macro.name == "numberbox"
            default = applied(op.NUMBER, default) if numeric and not _is_number(default) else default
            self.text_box(target, name, default, macro.at, numeric=numeric)
            self.out += [Link(Const("Continue"), goal, macro.at) for goal in rest[:1] if goal != Const("autofocus")]

    macro_numberbox = macro_textarea = macro_textbox

    def macro_checkbox(self, macro: Macro) -> None:
        if bound := self.bound(macro, 2):
            target, name, (off, on, *rest) = bound
            ticked = _holds(target, on) if Const("autocheck") in rest else Const(Const("checked") in rest)
            self.check_box(target, name, (off, on), ticked, self.words_after() or self.words_before(), macro.at)

    def macro_radiobutton(self, macro: Macro) -> None:
        if not (bound := self.bound(macro, 1)):
            return
        target, name, (value, *rest) = bound
        words = self.words_after()
        label = Const(words) if words else value
        group = self.radios.setdefault(name, Radios(self.out, len(self.out), [], _UNCHOSEN))
        looped = any(block.name == "for" for block in self.blocks)
        if group.out is not self.out or looped or len(group.options) >= NESTING or label in dict(group.options):
            reason = "flowrun runs radio buttons only where they stand together, each with its own words."
            self.out.append(Unsupported(reason, macro.at, writes=written_by(macro.source)))
            return
        options = [*group.options, (label, value)]
        self.radios[name] = group = group._replace(
            options=options, first=label if Const("checked") in rest else group.first
        )
        with self.aside() as nodes:
            if group.first is _UNCHOSEN:
                kept = applied(op.OR_ELSE, target, applied(op.UNDEFINED))
                first = matched(kept, [(value, label) for label, value in options], _UNCHOSEN)
                self.list_box(target, name, [*options, (_UNCHOSEN, kept)], first, "Choose one", macro.at)
            else:
                self.list_box(target, name, options, group.first, "Choose one", macro.at)
        self.out[group.place : group.place + 1] = [Group(tuple(nodes), None, macro.at)]

    def macro_listbox(self, macro: Macro) -> None:
        bound, prompt = self.bound(macro, 0), self.words_before() or "Choose one"

        def close(_: Body) -> None:
            tags, self.options = self.options, []
            try:
                if bound:
                    self.listed(*bound, tags, prompt, macro.at)
            except Refused as refusal:
                self.refuse(refusal, macro.at, written_by(macro.source))

        self.open(macro.name, macro.at, close)

    macro_cycle = macro_listbox

    def macro_option(self, macro: Macro) -> None:
        self.options.append(macro)

    macro_optionsfrom = macro_option

    def listed(
        self, target: Var | Op, name: str, flags: list[Expr], tags: list[Macro], prompt: str, at: Location
    ) -> None:
        kept = applied(op.OR_ELSE, target, applied(op.UNDEFINED))
        remembers = Const("autoselect") in flags
        if [tag.name for tag in tags] == ["optionsfrom"] and not tags[0].source.startswith("{"):
            items = applied(op.LISTED, self.expression(tags[0].source, at))
            first: Expr = applied(op.FIRST, items)
            first = applied(op.WHETHER, applied(op.INCLUDES, items, kept), kept, first) if remembers else first
            return self.list_box(target, name, [(items, items)], first, prompt, at)
        if not 0 < len(tags) <= NESTING or any(tag.name == "optionsfrom" for tag in tags):
            raise Refused("flowrun runs a list with a few <<option>>, or with one <<optionsfrom>> a list.", "foreign")
        rows = [list(map(destination, self.arguments(tag, "a label"))) for tag in tags]
        first = next((row[0] for row in rows if row[1:] and row[-1] == Const("selected")), rows[0][0])
        options = [
            (label, next((each for each in rest[:1] if rest != [Const("selected")]), label)) for label, *rest in rows
        ]
        first = matched(kept, [(value, label) for label, value in options], first) if remembers else first
        return self.list_box(target, name, options, first, prompt, at)


def _holds(target: Var | Op, value: Expr) -> Expr:
    return applied(op.IS, applied(op.OR_ELSE, target, applied(op.UNDEFINED)), value)


def _is_number(expr: Expr) -> bool:
    return isinstance(expr, Const) and type(expr.value) in (int, float)
