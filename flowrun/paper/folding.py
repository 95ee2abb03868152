"""What can be worked out before printing: one character's numbers, and values that follow from them alone."""

from collections import defaultdict
from collections.abc import Mapping

from flowrun.analysis.graph import reached
from flowrun.engine.evaluation import Rigour, evaluator
from flowrun.engine.state import Broken
from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, variables
from flowrun.program.model import Program
from flowrun.program.nodes import Link, Set, expressions_of, logic_in
from flowrun.program.values import Answer, Value

_NOWHERE = Location("", 0)


class Folding:
    def __init__(self, program: Program, settings: Mapping[str, Answer]) -> None:
        definitions: defaultdict[str, dict[str, Expr | None]] = defaultdict(dict)
        for node in program.logic:
            if isinstance(node, Set):
                definitions[node.variable][repr(node.expr)] = node.expr
        asked = program.questions
        self.fixed = [
            name
            for name in asked
            if name not in definitions and all(each.once and each.kind != "roll" for each in asked[name])
        ]
        constant = [name for name in settings if len(definitions.get(name, ())) <= (name not in asked)]
        self.known: dict[str, Expr] = {
            name: Const(value) for name in constant if not isinstance(value := settings[name], tuple)
        }
        for name, (expr, *others) in ((name, exprs.values()) for name, exprs in definitions.items()):
            formula = (
                isinstance(expr, Op)
                and not program.has_collections
                and set(variables(expr)) <= {*self.fixed, *constant}
            )
            if expr and formula and not others and name not in asked and name not in self.known:
                self.known[name] = self.folded(expr)
        self.read = self._read_on_paper(program)

    def folded(self, expr: Expr) -> Expr:
        if not isinstance(expr, Op) or not expr.operands:
            return self.known.get(expr.name, expr) if isinstance(expr, Var) else expr
        operands = tuple(map(self.folded, expr.operands))
        expr = Op(expr.operator, operands)
        if not expr.operator.effect and all(isinstance(operand, Const) for operand in operands):
            value = value_of(expr, {})
            return Const(value) if isinstance(value, int | float | str) else expr
        match expr:
            case Op(op.AND | op.OR as name, (Const(value), other) | (other, Const(bool(value)))):
                return other if bool(value) == (name == op.AND) else Const(value)
            case Op(op.WHETHER, (Const(value), when_true, when_false)):
                return when_true if value else when_false
            case Op(op.ADD | op.SUBTRACT, (other, Const(int(0)))):
                return other
            case Op(op.ADD | op.SUBTRACT as name, (other, Const(int(value)))) if value < 0:
                return Op(op.ADD if name == op.SUBTRACT else op.SUBTRACT, (other, Const(-value)))
        return expr

    def _read_on_paper(self, program: Program) -> set[str]:
        """The variables that a reader must keep. One that only feeds the status line or a default is not among them."""
        read: set[str] = set()
        feeds: defaultdict[str, set[str]] = defaultdict(set)
        for name in program.bodies.keys() - {program.frame.caption}:
            for node in logic_in(program.bodies[name]):
                exprs = expressions_of(node._replace(usual=None) if isinstance(node, Link) else node)
                names = variables(*map(self.folded, exprs))
                (feeds[node.variable] if isinstance(node, Set) else read).update(names)
        return set(reached(read, feeds.get))


def value_of(expr: Expr, values: Mapping[str, Answer]) -> Value | None:
    try:
        value: Value | None = evaluator(expr, _NOWHERE, Rigour.INFINITY)(values)
    except Broken:
        return None
    return value
