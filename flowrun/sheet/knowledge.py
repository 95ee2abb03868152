"""What can be worked out before printing: one character's numbers, values that never change, and what nobody reads."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from flowrun.analysis.graph import reached
from flowrun.engine.evaluation import Rigour, evaluator
from flowrun.engine.state import Broken
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, is_op, parts, variables
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Assert,
    Body,
    Group,
    If,
    Link,
    Logic,
    Print,
    Question,
    Set,
    assigned_by,
    bodies_of,
    expressions_of,
    logic_in,
    only_shows,
)
from flowrun.program.prose import Layout, Text
from flowrun.program.values import Answer, Scalar, truthy
from flowrun.sheet.model import NOWHERE


class Knowledge:
    """`known` values are filled in. `inputs` and `formulas` are written down once, and only the `read` are kept up."""

    def __init__(self, program: Program, settings: Mapping[str, Answer]) -> None:
        on_paper = (body for name, body in program.bodies.items() if name != program.frame.caption)
        logic = [node for body in (program.frame.opening, *on_paper) for node in _followed(body)]
        logic = [node._replace(usual=None) if isinstance(node, Link) else node for node in logic]
        logic = [node for node in logic if not isinstance(node, Assert)]
        writers: defaultdict[str, list[Logic]] = defaultdict(list)
        for node in logic:
            for name in assigned_by(node):
                writers[name].append(node)
        steering = [node for node in logic if not (isinstance(node, If) and _only_words(node))]
        used = parts(*(expr for node in steering for expr in expressions_of(node)))
        # Whether such a variable has a value yet is itself part of the rules.
        probed = {name for part in used if is_op(part, op.DEFINED, op.OR_ELSE) for name in variables(part)}
        lasting = {
            name: nodes for name, nodes in writers.items() if name[0] != "_" and "#" not in name and name not in probed
        }
        self._foreign = program.dialect.applies
        self.inputs: dict[str, Question] = {}
        self.known: dict[str, Expr] = {}
        self.formulas: dict[str, Expr] = {}
        # The known values that come from the settings.
        self.personal: set[str] = set()
        self._find_inputs(program, lasting, settings)
        if program.strictness.rules and not program.strictness.forgiving:
            self._find_formulas({name: nodes for name, nodes in lasting.items() if name not in settings})
        self.read = self._read(logic)

    def _find_inputs(
        self, program: Program, writers: Mapping[str, list[Logic]], settings: Mapping[str, Answer]
    ) -> None:
        opening = program.frame.opening
        elsewhere = (
            {
                name
                for place in program.places
                for node in program.with_includes(program.framed(program.bodies.get(place, ())))
                for name in assigned_by(node)
            }
            if settings
            else set()
        )
        set_first = {node.variable for node in program.with_includes(opening) if isinstance(node, Set)}
        for name, nodes in writers.items():
            asked = [node for node in nodes if isinstance(node, Question) and node.once and not node.faces]
            given = settings.get(name)
            if isinstance(given, Scalar) and (
                len(asked) == len(nodes) or (name in set_first and name not in elsewhere)
            ):
                self.known[name] = Const(given)
                self.personal.add(name)
            elif len(asked) == len(nodes) and all(
                node.kind != "roll" and not variables(*node.arguments) for node in asked
            ):
                self.inputs[name] = asked[0]

    def _find_formulas(self, writers: Mapping[str, list[Logic]]) -> None:
        """In rules, nothing is read before it is set. So a variable that is only ever set one way has that value."""
        for name, nodes in writers.items():
            exprs = {node.expr if isinstance(node, Set) else None for node in nodes}
            if len(exprs) == 1 and (written := exprs.pop()) is not None:
                expr = self.folded(written)
                numeric = all(
                    part.operator.takes in ("numbers", "ordered") for part in parts(expr) if isinstance(part, Op)
                )
                if isinstance(expr, Const):
                    self.known[name] = expr
                    self.personal.update([name] * any(each in self.personal for each in variables(written)))
                elif numeric and set(variables(expr)) <= {*self.inputs, *self.formulas}:
                    self.formulas[name] = expr

    def _read(self, logic: list[Logic]) -> set[str]:
        """One that only feeds the status line, a default or an assertion is not among them."""
        read: set[str] = set()
        feeds: defaultdict[str, set[str]] = defaultdict(set)
        for node in logic:
            names = variables(*map(self.folded, expressions_of(node)))
            (feeds[node.variable] if isinstance(node, Set) else read).update(names)
        return set(reached(read, feeds.get))

    def folded(self, expr: Expr, bound: Mapping[str, Expr] = {}) -> Expr:
        if not isinstance(expr, Op):
            return (bound.get(expr.name) or self.known.get(expr.name, expr)) if isinstance(expr, Var) else expr
        expr = Op(expr.operator, tuple(self.folded(operand, bound) for operand in expr.operands))
        if expr.operator in self._foreign:
            return expr
        if expr.operands and not expr.operator.effect and all(isinstance(operand, Const) for operand in expr.operands):
            value = value_of(expr, {})
            return Const(value) if isinstance(value, Scalar) else expr
        match expr:
            case Op(op.DEFINED, (Var(name),)) if name in self.inputs:
                return Const(False)  # Words that help with an input are for a reader who has yet to write it down.
            case Op(op.AND | op.OR, (Const(value) as first, other)):
                return other if truthy(value) == (expr.operator is op.AND) else first
            case Op(op.AND | op.OR, (Op(test) as other, Const(bool(value)) as last)) if test.gives is bool:
                return other if value == (expr.operator is op.AND) else last
            case Op(op.WHETHER, (Const(value), when_true, when_false)):
                return when_true if truthy(value) else when_false
            case Op(op.MEMBER, (Op(op.LIST, items), Const(key))) if key == "length" or type(key) is int:
                return (
                    Const(len(items))
                    if isinstance(key, str)
                    else items[key]
                    if key in range(len(items))
                    else Op(op.UNDEFINED, ())
                )
        return expr


def _followed(body: Body, *, printed: bool = True) -> Iterator[Logic]:
    """The logic that a reader of the sheet meets. What only makes words for the screen is not among it."""
    for node in body:
        if isinstance(node, Text | Layout) or (not printed and isinstance(node, Print | If) and only_shows((node,))):
            continue
        yield node
        reworded = isinstance(node, Group) and (node.screen or node.paper is not None)
        if isinstance(node, Group) and node.paper:
            yield from _followed(node.paper, printed=printed)
        for inner in bodies_of(node):
            yield from _followed(inner, printed=printed and not reworded)


def _only_words(node: If) -> bool:
    return not any(True for arm in node.arms for _ in logic_in(arm.body))


def value_of(expr: Expr, values: Mapping[str, Any]) -> Any:
    """None if it cannot be worked out."""
    try:
        return None if is_op(expr, op.UNKNOWN) else evaluator(expr, NOWHERE, Rigour.INFINITY)(values)
    except Broken:
        return None
