"""The macros that wait for an answer."""

import re

from flowrun.compiler.code import Refused
from flowrun.compiler.effects import has_effects
from flowrun.compiler.sugarcube.arguments import Arguments, Macro, backquoting
from flowrun.errors import FlowError
from flowrun.patterns import pattern
from flowrun.program import operators as op
from flowrun.program.dice import check_written
from flowrun.program.expressions import Const, Expr, Op, Var, applied, is_op, spelled
from flowrun.program.nodes import Link, Question, QuestionKind
from flowrun.program.values import shown

_FORMS: dict[QuestionKind, tuple[range, str]] = {
    "ask": (range(2, 3), '<<ask "$hp" 0 20 "Hit points">>'),
    "pick": (range(1, op.MANY), '<<pick "$armour" "Armour" "light" "heavy">>'),
    "yesno": (range(1), '<<yesno "$critical" "Was it a critical hit?">>'),
    "roll": (range(1, 2), '<<roll "$check" "1d20" "Saving throw">>'),
}
_VARIABLE_IN_DICE = pattern(r"((?:\$|(?<![^\Wd])_)[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+|\[[^\[\]]*+\])*+)")
# Dice with variables in them are well written if they can be rolled with one of these in each place.
_TRIAL_VALUES = ("2", "6", "1", "20", "100")


class Questions(Arguments):
    def macro_ask(self, macro: Macro) -> None:
        self.question("ask", macro)

    def macro_pick(self, macro: Macro) -> None:
        self.question("pick", macro)

    def macro_yesno(self, macro: Macro) -> None:
        self.question("yesno", macro)

    def macro_roll(self, macro: Macro) -> None:
        self.question("roll", macro)

    def question(self, kind: QuestionKind, macro: Macro) -> None:
        given, words, flags = self.arguments(macro), macro.source.split(), set()
        while words and words[-1] in ("once", "faces" if kind == "roll" else "once") and words[-1] not in flags:
            flags.add(words.pop())
        values = [value for value in given[1 : len(given) - len(flags)] if not isinstance(value, Link)]
        prompt = values.pop(0 if kind == "pick" else -1) if values else None
        counts, form = _FORMS[kind]
        if not (len(values) in counts and isinstance(prompt, Const) and isinstance(prompt.value, str)):
            raise Refused(backquoting(macro) or f"Write it like {form}.")
        if kind == "ask":
            _check_bounds(values)
        if kind == "roll":
            if isinstance(values[0], Const):
                _check_dice(shown(values[0].value), "faces" in flags)
            values = [self.with_variables(values[0])]
        self.ask(
            self.receiver(given[0]),
            name_in(given[0]),
            Question(kind, "", tuple(values), prompt.value, "once" in flags, macro.at, "faces" in flags),
        )

    def with_variables(self, dice: Expr) -> Expr:
        """Dice, with the value of each variable that their text names in its place."""
        if isinstance(dice, Op):
            return Op(dice.operator, tuple(map(self.with_variables, dice.operands)))
        pieces = _VARIABLE_IN_DICE.split(dice.value) if isinstance(dice, Const) and isinstance(dice.value, str) else []
        exprs = (
            applied(op.IN_DICE, self.path(piece)) if index % 2 else Const(piece)
            for index, piece in enumerate(pieces)
            if piece
        )
        return applied(op.TEXT, *exprs) if len(pieces) > 1 else dice

    def receiver(self, argument: Expr | Link) -> Var | Op:
        """What a quoted name such as "$hp" or "$pc.hp" stands for."""
        if isinstance(argument, Var):
            raise Refused(f'Put the variable in quotes: "{spelled(argument.name)}".')
        if not (isinstance(argument, Const) and self.PARSER.VARIABLE.match(shown(argument.value).strip())):
            raise Refused('The first argument must be a variable in quotes, such as "$hp".')
        return self.path(shown(argument.value))

    def path(self, source: str) -> Var | Op:
        expr = self.code(source).whole_expression()
        if isinstance(expr, Const) or has_effects(expr) or not (isinstance(expr, Var) or is_op(expr, op.MEMBER)):
            raise Refused(f'"{source}" must be a variable, such as "$hp", or a member of one, such as "$pc.hp".')
        return expr


def name_in(argument: Expr | Link) -> str:
    """The name that an answer goes by, given its variable in quotes."""
    return re.sub(r"[\s=]", "", shown(argument.value)).removeprefix("$") if isinstance(argument, Const) else ""


def _check_bounds(bounds: list[Expr]) -> None:
    known = [bound.value for bound in bounds if isinstance(bound, Const)]
    whole = [bound for bound in known if type(bound) is int]
    if len(whole) < len(known):
        raise Refused(f"The bounds must be whole numbers, as in {_FORMS['ask'][1]}.")
    if whole != sorted(whole):
        raise Refused(f"No number lies from {whole[0]} up to {whole[1]}. Put the lower bound first.")


def _check_dice(text: str, faces: bool) -> None:
    problem = ""
    for trial in dict.fromkeys(_VARIABLE_IN_DICE.sub(value, text) for value in _TRIAL_VALUES):
        try:
            check_written(trial, faces)
        except FlowError as error:
            problem = problem or error.message.replace(trial, text, 1)
        else:
            return
    if glued := re.search(r"(\$\w+?)(d(?:[0-9]+|[F%]))", text):
        problem = f"The name {glued[1]} runs into the dice. Write ({glued[1]}){glued[2]}."
    raise Refused(problem)
