"""What the story formats make differently of the same expression."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from flowrun.program import operators as op
from flowrun.program import typed
from flowrun.program.values import bounded, printed, shown


class Dialect(NamedTuple):
    """`applies` overrides what operators do, and such an operator always works out all of its operands.

    It is a fault to read a variable that has no value, if the dialect `insists` on its name. In a `typed` one a test
    must give true or false, and no two variables share a list. Play shows the faults that it `skips`, and goes on.
    Going back `undoes` one passage; otherwise it goes to the last one that was not this.
    """

    name: str = "sugarcube"
    applies: Mapping[op.Operator, Callable[..., Any]] = {}
    printed: Callable[[Any], str] = printed
    insists: Callable[[str], bool] = lambda name: False
    typed: bool = False
    skips: tuple[str, ...] = ("wrong-type", "unsupported", "format-error")
    undoes: bool = False


def _text(worded: Callable[[Any], str]) -> Callable[..., str]:
    return lambda *pieces: bounded("", list(map(worded, pieces)))


PLAIN = Dialect()
CHAPBOOK = Dialect("chapbook", {op.TEXT: _text(shown)}, shown, lambda name: "#" not in name)


@cache
def harlowe() -> Dialect:
    applies = {
        each: typed.only(typed.NUMBER, each.apply)
        for each in op.BY_NAME.values()
        if each.takes in ("numbers", "ordered")
    }
    applies |= {each: typed.dividing(each.apply) for each in (op.DIVIDE, op.REMAINDER)}
    applies |= {each: typed.only(typed.TEXT, each.apply) for each in (op.UPPER, op.LOWER, op.UPPER_FIRST)}
    applies |= {
        op.ADD: typed.add,
        op.SUBTRACT: typed.subtract,
        op.IS: typed.alike,
        op.IS_NOT: lambda first, second: not typed.alike(first, second),
        op.NOT: typed.only(typed.BOOLEAN, op.NOT.apply),
        op.AND: typed.only(typed.BOOLEAN, min),
        op.OR: typed.only(typed.BOOLEAN, max),
        op.TEXT: _text(typed.printed),
        op.NUMBER: typed.number_in,
        op.RECORD: typed.record,
        op.MEMBER: typed.member,
        op.PUT: typed.put,
        op.INCLUDES: typed.contains,
        op.ANY_OF: lambda owner, items: any(typed.contains(owner, item) for item in typed.spread(items)),
        op.ALL_OF: lambda owner, items: all(typed.contains(owner, item) for item in typed.spread(items)),
        op.COUNT: typed.count,
        op.KEYS: typed.names,
        op.VALUES: lambda owner: [owner[name] for name in typed.names(owner)],
    }
    skips = (*PLAIN.skips, "arithmetic", "unset-variable")
    return Dialect(
        "harlowe", applies, typed.printed, lambda name: name[0] == "_" and "#" not in name, True, skips, True
    )
