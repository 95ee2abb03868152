"""Takes hidden rolls and changes out of expressions, as statements to run first, so that what is left is pure."""

from collections.abc import Sequence

from flowrun.compiler.code import Assignment
from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, applied, parts, possible_values
from flowrun.program.nodes import Arm, Change, If, Node, Question, QuestionKind, Set

_ZERO = Const(0)


class Effects:
    """A `guard` is the condition under which JavaScript would come to a part of an expression at all."""

    def __init__(self, at: Location, first_name: int) -> None:
        self.at, self.next_name = at, first_name
        self.nodes: list[Node] = []

    def statement(self, statement: Assignment | Expr) -> None:
        if isinstance(statement, Assignment):
            self.assignment(*statement)
        elif isinstance(statement, Op) and statement.operator.effect == "change":
            self.nodes.append(Change(None, Op(statement.operator, self.in_order(statement.operands)), self.at))
        else:
            self.pure(statement)

    def assignment(self, target: Var | Op, value: Expr | None, operator: op.Operator | None) -> None:
        if isinstance(target, Op) and operator and has_effects(target):  # It is read and then set, but found once.
            target = Op(op.MEMBER, tuple(map(self.noted, self.in_order(target.operands))))
        value = applied(operator, target, value) if operator and value else value
        if isinstance(target, Var):
            self.nodes.append(Set(target.name, value and self.pure(value), self.at))
        else:
            self.statement(applied(op.PUT, *target.operands, value) if value else applied(op.REMOVE, *target.operands))

    def in_order(self, exprs: Sequence[Expr], guard: Expr | None = None) -> tuple[Expr, ...]:
        """A value that a later change could alter is noted before that change is made."""
        if not any(map(has_effects, exprs)):
            return tuple(exprs)
        last_change = max((index for index, expr in enumerate(exprs) if _changes(expr)), default=0)
        return tuple(
            self.noted(self.pure(expr, guard), guard) if index < last_change else self.pure(expr, guard)
            for index, expr in enumerate(exprs)
        )

    def pure(self, expr: Expr, guard: Expr | None = None) -> Expr:
        if not (isinstance(expr, Op) and has_effects(expr)):
            return expr
        if expr.operator.lazy:
            return self.branching(expr, guard)
        operands = self.in_order(expr.operands, guard)
        if expr.operator.effect == "chance":
            return self.chance(expr.operator, operands, guard)
        if expr.operator.effect == "change":
            return self.change(Op(expr.operator, operands), guard)
        return Op(expr.operator, operands)

    def branching(self, expr: Op, guard: Expr | None) -> Expr:
        first, *rest = expr.operands
        test = self.pure(first, guard)
        test = self.noted(test, guard) if any(map(_changes, rest)) else test
        failed = applied(op.NOT, test)
        unset = applied(op.EQUAL, test, applied(op.UNDEFINED)) if expr.operator is op.OR_ELSE else failed
        if isinstance(test, Var) and expr.operator is op.OR_ELSE:
            unset = applied(op.OR, applied(op.NOT, applied(op.DEFINED, test)), unset)
        conditions = [test, failed] if expr.operator in (op.AND, op.WHETHER) else [unset]
        guards = (applied(op.AND, guard, condition) if guard else condition for condition in conditions)
        return applied(expr.operator, test, *map(self.pure, rest, guards))

    def chance(self, operator: op.Operator, operands: Sequence[Expr], guard: Expr | None) -> Expr:
        if operator in (op.PROMPT, op.CONFIRM):
            return self.asked(operator, operands, guard)
        if operator is op.RANDOM:
            return self.draw(_ZERO if len(operands) == 1 else operands[0], operands[-1], guard)
        if operator is op.EITHER and all(map(is_single, operands)):
            return applied(op.CHOSEN, self.draw(_ZERO, Const(len(operands) - 1), guard), *operands)
        # These are read twice: for how many there are, and for the one that is drawn.
        operands = [self.noted(operand, guard) if isinstance(operand, Op) else operand for operand in operands]
        items = applied(op.FLATTENED, *operands) if operator is op.EITHER else operands[0]
        position = self.draw(_ZERO, applied(op.LAST_POSITION, items), guard)
        if operator is op.PLUCK:
            return self.change(applied(op.TAKE, items, position), guard)
        return applied(op.CHOSEN, position, *operands)

    def asked(self, operator: op.Operator, operands: Sequence[Expr], guard: Expr | None) -> Var:
        result, (words, *default) = self.new_variable(), operands
        prompt = " ".join(str(part.value).strip() for part in parts(words) if isinstance(part, Const)) or "Your answer"
        kind: QuestionKind = "write" if operator is op.PROMPT else "yesno"
        self.run(Question(kind, result.name, tuple(default), prompt, False, self.at), guard)
        return result

    def draw(self, low: Expr, high: Expr, guard: Expr | None) -> Var:
        """A roll between fixed bounds can do no harm, and is always made."""
        fixed = isinstance(low, Const) and isinstance(high, Const)
        result = self.new_variable()
        self.nodes.append(
            Question("draw", result.name, (low, high), "", False, self.at, guard=None if fixed else guard)
        )
        return result

    def change(self, expr: Op, guard: Expr | None) -> Var:
        result = self.new_variable()
        self.run(Change(result.name, expr, self.at), guard)
        return result

    def noted(self, expr: Expr, guard: Expr | None = None) -> Expr:
        """The value that a pure expression has now. A variable stands for the same list, however that changes."""
        if not isinstance(expr, Op):
            return expr
        result = self.new_variable()
        self.run(Set(result.name, expr, self.at), guard)
        return result

    def run(self, node: Node, guard: Expr | None) -> None:
        self.nodes.append(If((Arm(guard, (node,), self.at),), "first", self.at) if guard else node)

    def new_variable(self) -> Var:
        self.next_name += 1
        return Var(f"_#{self.next_name - 1}")


def has_effects(expr: Expr) -> bool:
    return isinstance(expr, Op) and (expr.operator.effect is not None or any(map(has_effects, expr.operands)))


def _changes(expr: Expr) -> bool:
    return isinstance(expr, Op) and (
        expr.operator.effect == "change" or expr.operator is op.PLUCK or any(map(_changes, expr.operands))
    )


def is_single(expr: Expr) -> bool:
    """Whether the value is seen not to be a list, whose items `either` would draw from."""
    plain = isinstance(expr, Op) and (expr.operator.gives in (int, str, bool) or expr.operator is op.ADD)
    return plain or None not in possible_values(expr)
