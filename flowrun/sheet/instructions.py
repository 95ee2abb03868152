"""Changes, rolls and questions as sentences."""

from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, variables
from flowrun.program.nodes import Change, Question, Set
from flowrun.sheet.blanks import step_of
from flowrun.sheet.phrases import Phrases
from flowrun.sheet.rolls import roll_in_words
from flowrun.sheet.wording import Wording

_READ_AS_DIGITS = (Const(66), Const(666))


def clears(node: Set, words: Wording) -> bool:
    """Whether the reader only rubs something out."""
    if tally := words.blanks.tallies.get(node.variable):
        return not (tally.falling or step_of(node))
    return node.expr is None or (node.variable in words.blanks.flags and node.expr == Const(False))


def assignment(node: Set, words: Wording) -> str:
    say, name = words.say, words.name(node.variable)
    if node.expr is None or clears(node, words):
        return say("Clear {names}.", names=name)
    if words.blanks.is_ticked(node.variable):
        return _ticks(name, 1 if node.variable in words.blanks.flags else step_of(node), say)
    match node.expr:
        case Op(op.INCREASE, (Var(node.variable), Const(int(step)))) if step < 0:
            return say("Subtract {amount} from {name}.", amount=-step, name=name)
        case Op(op.ADD | op.INCREASE, (Var(node.variable), amount)):
            return say("Add {amount} to {name}.", amount=_amount(amount, words), name=name)
        case Op(op.SUBTRACT, (Var(node.variable), amount)):
            return say("Subtract {amount} from {name}.", amount=_amount(amount, words), name=name)
        case Op(
            op.MIN | op.MAX as end,
            (Op(op.ADD | op.SUBTRACT as sign, (Var(node.variable), amount)), Const() | Var() as limit)
            | (Const() | Var() as limit, Op(op.ADD | op.SUBTRACT as sign, (Var(node.variable), amount))),
        ) if (end is op.MIN) == (sign is op.ADD):
            return say(
                "Add {amount} to {name}, up to {limit}."
                if sign is op.ADD
                else "Subtract {amount} from {name}, down to {limit}.",
                amount=_amount(amount, words),
                name=name,
                limit=words.value(limit),
            )
    calculated = isinstance(node.expr, Op) and node.expr.operator not in (op.LIST, op.RECORD)
    scratch = calculated and node.variable not in (*words.blanks.carried, *variables(node.expr))
    return say(
        "Work out {name}: {value}." if scratch else "Set {names} to {value}.",
        name=name,
        names=name,
        value=words.value(node.expr),
    )


def _amount(amount: Expr, words: Wording) -> str:
    """An aside such as ", rounded down" is closed before the sentence goes on."""
    told = words.value(amount)
    return f"{told}," if ", " in told and not told.endswith(")") else told


def _ticks(name: str, step: int | None, say: Phrases) -> str:
    if step is None:
        return say("Restore {name}.", name=name)
    if step < 0:
        return say("Cross off {count} from {name}.", name=name, count=-step)
    return say(
        "Tick {name}." if step == 1 else "Tick {name} {count} times." if step > 2 else "Tick {name} twice.",
        name=name,
        count=step,
    )


def change(node: Change, words: Wording) -> str:
    say = words.say
    match node.expr:
        case Op(op.PUT, (owner, key, value)):
            told = say("Set {names} to {value}.", names=words.member(owner, key), value=words.value(value))
        case Op(op.REMOVE, (owner, key)):
            told = say("Clear {names}.", names=words.member(owner, key))
        case _:
            told = f"{words.filled(node.expr)}."
    return f"{told} {say('Note the result as {name}.', name=words.name(node.variable))}" if node.variable else told


def drawn(node: Question, words: Wording) -> str:
    """The die for a hidden roll."""
    low, high = map(words.part, node.arguments)
    is_a_die = node.arguments[0] == Const(1) and node.arguments[1] not in _READ_AS_DIGITS
    return f"d{high}" if is_a_die else words.say("a random number from {low} to {high}", low=low, high=high)


def question(node: Question, words: Wording) -> str:
    say, name = words.say, words.asked(node)
    if node.kind == "roll":
        return say(
            "{name}: {roll}, once." if node.once else "{name}: {roll}.", name=name, roll=roll_in_words(node, words)
        )
    if node.variable in words.blanks.flags:
        return say("Tick {name} if it is so.", name=name)
    name += f" ({say.listed(options, 'or')})" if (options := options_of(node, words)) else ""
    return say("Note {name}, if you have not yet.", name=name) if node.once else say("Note {names}.", names=name)


def options_of(node: Question, words: Wording) -> list[str]:
    if node.kind == "yesno":
        return [words.say("yes"), words.say("no")]
    return list(map(words.value, node.arguments)) if node.kind == "pick" else []
