"""Says why a roll came out as it did, in passages whose own text does not."""

from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, applied, conjuncts, variables
from flowrun.program.nodes import Arm, Body, If, Node, Print, Question, assigned_by, logic_in, with_bodies
from flowrun.program.prose import REASON, Layout

_WORDS = {op.BELOW: "is below", op.AT_MOST: "is at most", op.ABOVE: "is above", op.AT_LEAST: "is at least"}
_WORDS |= {op.IS: "is", op.EQUAL: "is", op.IS_NOT: "is not", op.UNEQUAL: "is not"}


def with_explanations(body: Body) -> Body:
    nodes = list(logic_in(body))
    rolled = {node.variable for node in nodes if isinstance(node, Question) and node.kind == "roll" and not node.faces}
    rolled.difference_update(*(variables(node.expr) for node in nodes if isinstance(node, Print)))

    altered = {name for node in nodes if rolled and not isinstance(node, Question) for name in assigned_by(node)}

    def explained(inner: Body) -> Body:
        return tuple(_explained(with_bodies(node, explained), rolled, altered) for node in inner)

    return explained(body) if rolled else body


def _explained(node: Node, rolled: set[str], altered: set[str]) -> Node:
    if not isinstance(node, If) or node.kind in ("row", "column"):
        return node
    arms: list[Arm] = []
    failed: list[Expr] = []
    for arm in node.arms:
        facts = [fact for fact in (conjuncts(arm.test) if arm.test else failed) if _about_roll(fact, rolled)]
        if isinstance(arm.test, Op) and arm.test.operator in op.NEGATIONS:
            failed.append(Op(op.NEGATIONS[arm.test.operator], arm.test.operands))
        spoken = (_spoken(fact, rolled - altered) for fact in facts if isinstance(fact, Op))
        words = [piece for pieces in spoken for piece in (Const(", and "), *pieces)]
        reason = (Print(applied(op.TEXT, *words[1:], Const(".")), REASON, arm.at), Layout("paragraph")) if words else ()
        arms.append(arm._replace(body=reason + arm.body))
    return node._replace(arms=tuple(arms))


def _about_roll(fact: Expr, rolled: set[str]) -> bool:
    return isinstance(fact, Op) and fact.operator in _WORDS and not rolled.isdisjoint(variables(fact))


def _spoken(fact: Op, as_rolled: set[str]) -> tuple[Expr, ...]:
    left, right = fact.operands
    if fact.operator in (op.IS, op.EQUAL) and isinstance(left, Var) and left.name in as_rolled:
        return Const("You rolled exactly "), right
    return left, Const(f" {_WORDS[fact.operator]} "), right
