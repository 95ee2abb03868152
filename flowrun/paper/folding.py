"""What can be worked out before printing: one character's numbers, and values that follow from them alone."""

from collections import defaultdict
from collections.abc import Mapping

from flowrun.analysis.graph import reached
from flowrun.engine.evaluation import evaluator
from flowrun.engine.state import Broken
from flowrun.errors import Location
from flowrun.program.expressions import OPAQUE, Const, Expr, Op, Value, Var, variables
from flowrun.program.model import Program
from flowrun.program.nodes import Link, Set, every_node, expressions_of

_NOWHERE = Location("", 0)


class Folding:
    def __init__(self, program: Program, settings: Mapping[str, Value]) -> None:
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
        self.known: dict[str, Expr] = {name: Const(settings[name]) for name in constant}
        for name, (expr, *others) in ((name, exprs.values()) for name, exprs in definitions.items()):
            formula = isinstance(expr, Op) and set(variables(expr)) <= {*self.fixed, *constant}
            if expr and formula and not others and name not in asked and name not in self.known:
                self.known[name] = self.folded(expr)
        self.read = self._read_on_paper(program)

    def folded(self, expr: Expr) -> Expr:
        if not isinstance(expr, Op) or expr is OPAQUE:
            return self.known.get(expr.name, expr) if isinstance(expr, Var) else expr
        operands = tuple(map(self.folded, expr.operands))
        expr = Op(expr.operator, operands)
        if all(isinstance(operand, Const) for operand in operands):
            value = value_of(expr, {})
            return expr if value is None else Const(value)
        match expr:
            case Op("and" | "or" as name, (Const(value), other) | (other, Const(bool(value)))):
                return other if bool(value) == (name == "and") else Const(value)
            case Op("?", (Const(value), when_true, when_false)):
                return when_true if value else when_false
            case Op("+" | "-", (other, Const(int(0)))):
                return other
            case Op("+" | "-" as name, (other, Const(int(value)))) if value < 0:
                return Op("+" if name == "-" else "-", (other, Const(-value)))
        return expr

    def _read_on_paper(self, program: Program) -> set[str]:
        """The variables that a reader must keep. One that only feeds the status line or a default is not among them."""
        read: set[str] = set()
        feeds: defaultdict[str, set[str]] = defaultdict(set)
        for name in program.bodies.keys() - {program.caption}:
            for node in every_node(program.bodies[name]):
                exprs = expressions_of(node._replace(usual=None) if isinstance(node, Link) else node)
                names = variables(*map(self.folded, exprs))
                (feeds[node.variable] if isinstance(node, Set) else read).update(names)
        return set(reached(read, feeds.get))


def value_of(expr: Expr, values: Mapping[str, Value]) -> Value | None:
    try:
        value: Value | None = evaluator(expr, _NOWHERE, strict=False)(values)
    except Broken:
        return None
    return value
