"""Harlowe's macros that give a value, as expressions."""

from collections.abc import Callable, Sequence

from flowrun.compiler.code import Refused
from flowrun.compiler.effects import has_effects, is_single
from flowrun.compiler.fields import matched
from flowrun.limits import NESTING
from flowrun.program import operators as op
from flowrun.program.expressions import HISTORY, PASSAGE, VISITS, Const, Expr, Op, Var, applied, is_op

BEYOND = "flowrun works out numbers, text, arrays and datamaps, but not every macro that Harlowe has for them."
_PLAIN = {
    **{
        name: op.BY_NAME[f"Math.{name}"]
        for name in ("floor", "ceil", "trunc", "round", "min", "max", "abs", "pow", "sqrt")
    },
    **dict.fromkeys(("str", "string", "text"), op.TEXT),
    **dict.fromkeys(("num", "number"), op.NUMBER),
    **dict.fromkeys(("dmnames", "datanames", "datamapnames"), op.KEYS),
    **dict.fromkeys(("dmvalues", "datavalues", "datamapvalues"), op.VALUES),
    "uppercase": op.UPPER,
    "lowercase": op.LOWER,
    "upperfirst": op.UPPER_FIRST,
    "random": op.RANDOM,
    "range": op.RANGE,
}


def call(name: str, given: Sequence[Expr]) -> Expr:
    spreads = any(is_op(each, op.SPREAD) for each in given)
    if name in _OF_ITEMS:
        return _OF_ITEMS[name](given)
    if not spreads and name in _PLAIN and _PLAIN[name].accepts(len(given)):
        return Op(_PLAIN[name], tuple(given))
    if not spreads and name in _OTHERS and (expr := _OTHERS[name](*given)):
        return expr
    raise Refused(BEYOND, "foreign")


def array(items: Sequence[Expr]) -> Expr:
    if not any(is_op(item, op.SPREAD) for item in items):
        return applied(op.LIST, *items)
    return items[0] if len(items) == 1 else applied(op.FLATTENED, *map(_kept_whole, items))


def visits_to(name: Expr) -> Expr:
    return applied(op.VISITED, Var(VISITS), name)


def in_history(name: Expr) -> Expr:
    """The history leaves out the visit that is going on. Counts, unlike the history itself, keep a search small."""
    before, at_all = (applied(op.ABOVE, visits_to(name), Const(least)) for least in (1, 0))
    return applied(op.WHETHER, applied(op.IS, Var(PASSAGE), name), before, at_all)


def _kept_whole(item: Expr) -> Expr:
    return item if is_single(item) or is_op(item, op.SPREAD) else applied(op.LIST, item)


def _either(items: Sequence[Expr]) -> Expr:
    if not items:
        raise Refused("(either:) needs a value.")
    return applied(op.EITHER, *map(_kept_whole, items))


def _joined(given: Sequence[Expr]) -> Expr:
    if not given or is_op(given[0], op.SPREAD):
        raise Refused(BEYOND, "foreign")
    texts = [each if is_op(each, op.SPREAD) else applied(op.ADD, Const(""), each) for each in given]
    return applied(op.JOIN, array(texts[1:]), texts[0])


def _datamap(*given: Expr) -> Expr:
    if len(given) % 2:
        raise Refused("The last name of this datamap has no value.")
    return applied(op.RECORD, *given)


def _cond(*given: Expr) -> Expr | None:
    if len(given) % 2 == 0 or len(given) > NESTING:
        return None
    result = given[-1]
    for test, value in reversed(list(zip(given[:-1:2], given[1::2], strict=True))):
        result = applied(op.WHETHER, test, value, result)
    return result


def _nth(*given: Expr) -> Expr | None:
    if len(given) < 2:
        return None
    place = applied(op.REMAINDER, applied(op.SUBTRACT, given[0], Const(1)), Const(len(given) - 1))
    return applied(op.MEMBER, applied(op.LIST, *given[1:]), applied(op.ADD, place, Const(1)))


def _count(*given: Expr) -> Expr | None:
    if len(given) != 2 or given[0] != Var(HISTORY) or has_effects(given[1]):
        return applied(op.COUNT, *given) if len(given) == 2 else None
    return applied(op.SUBTRACT, visits_to(given[1]), matched(Var(PASSAGE), [(given[1], Const(1))], Const(0)))


_OF_ITEMS: dict[str, Callable[[Sequence[Expr]], Expr]] = {
    "a": array,
    "array": array,
    "either": _either,
    "joined": _joined,
    "sorted": lambda items: applied(op.SORTED, array(items)),
    "reversed": lambda items: applied(op.REVERSED, array(items)),
}
_OTHERS: dict[str, Callable[..., Expr | None]] = {
    "dm": _datamap,
    "datamap": _datamap,
    "cond": _cond,
    "nth": _nth,
    "count": _count,
    "history": lambda *given: None if given else Var(HISTORY),
    "visited": lambda *given: applied(op.HAS_VISITED, Var(VISITS), *given) if len(given) == 1 else None,
    "prompt": lambda *given: applied(op.PROMPT, *given[:2]) if len(given) >= 2 else None,
    "confirm": lambda *given: applied(op.CONFIRM, given[0]) if given else None,
}
NAMES = frozenset({*_PLAIN, *_OF_ITEMS, *_OTHERS, "passage"})
