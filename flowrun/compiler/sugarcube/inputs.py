"""SugarCube's text boxes, check boxes, radio buttons and lists."""

from typing import NamedTuple

from flowrun.compiler.code import Refused
from flowrun.compiler.fields import Field, Option, matched
from flowrun.compiler.scripts import written_by
from flowrun.compiler.sugarcube.arguments import Macro, destination
from flowrun.compiler.sugarcube.questions import Questions, name_in
from flowrun.compiler.vocabulary import Vocabulary
from flowrun.limits import NESTING
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, applied
from flowrun.program.nodes import Body, Group, Link, Node, Unsupported
from flowrun.story.model import Passage

_UNCHOSEN, _SELECTED = Const("None of these"), Const("selected")


class Radios(NamedTuple):
    """The buttons for one variable. They are one question, which is the group at `place` in `out`."""

    field: Field
    out: list[Node]
    place: int
    options: list[Option]
    first: Expr


class Inputs(Questions):
    def __init__(self, passage: Passage, vocabulary: Vocabulary, *, quoted: bool = False) -> None:
        super().__init__(passage, vocabulary, quoted=quoted)
        self.radios: dict[str, Radios] = {}
        self.options: list[Macro] = []

    def bound(self, macro: Macro, least: int) -> tuple[Field, list[Expr]] | None:
        """The field and its other arguments; or None, after a note of why it is not run."""
        first, *rest = self.arguments(macro, "a variable")
        passed_on = isinstance(first, Var) and (first.name[0] == "_" or "widget" in self.passage.tags)
        if passed_on or isinstance(first, Op):
            named = tuple(self.vocabulary.finds(r"""["']\$(\w+)"""))
            self.out.append(Unsupported("Only play can tell which variable it sets.", macro.at, writes=named))
            return None
        if len(rest) < least:
            raise Refused(f"<<{macro.name}>> needs a variable and {'a value' if least == 1 else 'two values'}.")
        field = Field(self.receiver(first), name_in(first), self.words_before(), macro.at, macro.name == "cycle")
        return field, list(map(destination, rest))

    def macro_textbox(self, macro: Macro) -> None:
        if bound := self.bound(macro, 0):
            default, *rest = bound[1] or [Const("")]
            numeric = macro.name == "numberbox"
            self.text_box(bound[0], applied(op.NUMBER, default) if numeric else default, numeric=numeric)
            self.out += [Link(Const("Continue"), goal, macro.at) for goal in rest[:1] if goal != Const("autofocus")]

    macro_numberbox = macro_textarea = macro_textbox

    def macro_checkbox(self, macro: Macro) -> None:
        if bound := self.bound(macro, 2):
            field, (off, on, *flags) = bound
            ticked = (
                applied(op.IS, _held(field), on) if Const("autocheck") in flags else Const(Const("checked") in flags)
            )
            self.check_box(field._replace(prompt=self.words_after() or field.prompt or field.name), off, on, ticked)

    def macro_radiobutton(self, macro: Macro) -> None:
        """Each button writes its group's question afresh."""
        if not (bound := self.bound(macro, 1)):
            return
        field, (value, *flags) = bound
        label = Const(words) if (words := self.words_after()) else value
        group = self.radios.setdefault(field.name, Radios(field, self.out, len(self.out), [], _UNCHOSEN))
        looped = any(block.name == "for" for block in self.blocks)
        if group.out is not self.out or looped or len(group.options) >= NESTING or label in dict(group.options):
            reason = "flowrun runs radio buttons only where they stand together, each with its own words."
            self.out.append(Unsupported(reason, macro.at, writes=written_by(macro.source)))
            return
        options, first = [*group.options, (label, value)], label if Const("checked") in flags else group.first
        self.radios[field.name] = group._replace(options=options, first=first)
        if first is _UNCHOSEN:
            options, first = [*options, (first, _held(field))], _label_of(field, options, first)
        with self.aside() as nodes:
            self.list_box(group.field, options, first)
        self.out[group.place : group.place + 1] = [Group(tuple(nodes), None, macro.at)]

    def macro_listbox(self, macro: Macro) -> None:
        bound = self.bound(macro, 0)

        def close(_: Body) -> None:
            tags, self.options = self.options, []
            try:
                if bound:
                    self.listed(bound[0], tags, remembers=Const("autoselect") in bound[1])
            except Refused as refusal:
                self.refuse(refusal, macro.at, written_by(macro.source))

        self.open(macro.name, macro.at, close)

    macro_cycle = macro_listbox

    def macro_option(self, macro: Macro) -> None:
        self.options.append(macro)

    macro_optionsfrom = macro_option

    def listed(self, field: Field, tags: list[Macro], *, remembers: bool) -> None:
        if [tag.name for tag in tags] == ["optionsfrom"] and not tags[0].source.startswith("{"):
            items = applied(op.LISTED, self.expression(tags[0].source, field.at))
            first: Expr = applied(op.FIRST, items)
            kept = applied(op.WHETHER, applied(op.INCLUDES, items, _held(field)), _held(field), first)
            self.list_box(field, [(items, items)], kept if remembers else first)
        elif 0 < len(tags) <= NESTING and all(tag.name == "option" for tag in tags):
            rows = [list(map(destination, self.arguments(tag, "a label"))) for tag in tags]
            first = next((label for label, *rest in rows if rest[-1:] == [_SELECTED]), rows[0][0])
            options = [(label, rest[0] if rest and rest != [_SELECTED] else label) for label, *rest in rows]
            self.list_box(field, options, _label_of(field, options, first) if remembers else first)
        else:
            raise Refused("flowrun runs a list with a few <<option>>, or with one <<optionsfrom>> a list.", "foreign")


def _held(field: Field) -> Expr:
    """Its variable, which may have no value yet."""
    return applied(op.OR_ELSE, field.target, applied(op.UNDEFINED))


def _label_of(field: Field, options: list[Option], otherwise: Expr) -> Expr:
    return matched(_held(field), [(value, label) for label, value in options], otherwise)
