"""Which values may be fractions. "Above 9" is the same as "10 or more" only for the others."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from flowrun.analysis.graph import reached
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, shared_by
from flowrun.program.nodes import Change, Question
from flowrun.sheet.model import Sheet, evaluated_by, things_of, written_by

# It stands among the variables, as what every fraction comes from.
_FRACTION = "#fraction"
_BREAKING = (op.DIVIDE, op.SQRT, op.POWER, op.NUMBER)
_WHOLE = (*op.ROUNDINGS, op.WHOLE_PART, op.COUNT, op.INDEX_OF, op.VISITED)


class Fractions:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet

    def __contains__(self, expr: Expr) -> bool:
        return any(source in self._holders for source in _sources(expr))

    @cached_property
    def _holders(self) -> dict[str, None]:
        """The variables that may hold one, alone or in a list or a record."""
        sheet, feeds = self._sheet, defaultdict[str, list[str]](list)
        made = [([name], [expr]) for name, expr in sheet.formulas.items()]
        for thing in (*sheet.inputs.values(), *things_of(sheet)):
            if isinstance(thing, Change):
                made.append(([*written_by(thing), *shared_by(thing.expr.operands[0])], [thing.expr]))
            elif (names := written_by(thing)) and not (isinstance(thing, Question) and thing.kind != "pick"):
                made.append((names, evaluated_by(thing)))
        for names, exprs in made:
            for source in (source for expr in exprs for source in _sources(expr)):
                feeds[source] += names
        return reached([_FRACTION], feeds.get)


def _sources(expr: Expr) -> Iterator[str]:
    """What a fraction in the value could come from."""
    match expr:
        case Var(name):
            yield name
        case Op(op.MEMBER, (_, Const("length"))):
            pass
        case Const(float()):
            yield _FRACTION
        case Op(operator) if operator in _BREAKING:
            yield _FRACTION
        case Op(operator, operands) if operator not in _WHOLE and operator.gives is not bool:
            for operand in operands[operator.passes or slice(None)]:
                yield from _sources(operand)
