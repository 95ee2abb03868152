"""What the flow language asks of rules beyond their grammar: sound types, and questions where SugarCube can wait."""

from collections import defaultdict
from collections.abc import Iterator

from flowrun.errors import Location
from flowrun.program.expressions import (
    COMPARISONS,
    NUMERIC,
    Const,
    Expr,
    Op,
    Var,
    parts,
    possible_values,
    shown,
    spelled,
)
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Body,
    Goto,
    Group,
    If,
    Include,
    Link,
    Node,
    Question,
    Set,
    every_node,
    expressions_of,
    is_blank,
)

Mistake = tuple[Location, str]
_KINDS = {int: "a number", str: "text", bool: "true or false"}


def type_mistakes(program: Program) -> Iterator[Mistake]:
    types = _Types(program)
    for node in program.logic:
        tests = [(arm.test, arm.at) for arm in node.arms if arm.test] if isinstance(node, If) else []
        for expr, at in tests or [(expr, node.at) for expr in expressions_of(node)]:
            for part in parts(expr):
                if isinstance(part, Op) and (mistake := types.mistake(part)):
                    yield at, mistake
                    break


class _Types:
    """The types that each variable is ever given. Only what is wrong for all of them is called a mistake."""

    def __init__(self, program: Program) -> None:
        self.known: defaultdict[str, set[type]] = defaultdict(set)
        writers = [node for node in program.logic if isinstance(node, Set | Question)]
        readers = defaultdict(list)
        for node in writers:
            for part in (part for expr in expressions_of(node) for part in parts(expr) if isinstance(part, Var)):
                readers[part.name].append(node)
        for node in writers:
            if fresh := self.written(node) - self.known[node.variable]:
                self.known[node.variable] |= fresh
                writers += readers[node.variable]

    def written(self, node: Set | Question) -> set[type]:
        if isinstance(node, Set) or node.kind == "pick":
            return set().union(*map(self.of, expressions_of(node)))
        return {str if node.kind == "write" else int}

    def of(self, expr: Expr) -> set[type]:
        if not isinstance(expr, Op):
            return {type(expr.value)} if isinstance(expr, Const) else self.known[expr.name]
        if expr.operator in ("and", "or", "?", "choose"):
            return set().union(*map(self.of, expr.operands[expr.operator in ("?", "choose") :]))
        if expr.operator == "+":
            left, right = map(self.of, expr.operands)
            return {str if str in (first, second) else int for first in left for second in right}
        return {int if expr.operator in NUMERIC else str if expr.operator == "join" else bool}

    def mistake(self, expr: Op) -> str | None:
        if (
            expr.operator in ("and", "or")
            and self.of(expr.operands[0]) == {bool}
            and isinstance(expr.operands[1], Const)
        ):
            value = expr.operands[1].value
            return (
                None
                if isinstance(value, bool)
                else f'Each side of "{expr.operator}" needs its own comparison: $x is 1 or $x is 2.'
            )
        ordering = expr.operator in COMPARISONS[4:]
        if not (ordering or expr.operator == "+" or expr.operator in NUMERIC):
            return None
        types = [self.of(operand) for operand in expr.operands]
        if (expr.operator == "+" and any(str in kinds for kinds in types)) or (ordering and str in types[0] & types[1]):
            return None
        for operand, kinds in zip(expr.operands, types, strict=True):
            if kinds and int not in kinds:
                name = spelled(operand.name) if isinstance(operand, Var) else "One value"
                name = f'"{shown(operand.value)}"' if isinstance(operand, Const) else name
                mend = (
                    'Write the number without quotes, or compare with "is".' if str in kinds else "Use (test ? 1 : 0)."
                )
                return f"{name} is {_KINDS[min(kinds, key=str)]}, where a number is needed. {mend}"
        return None


def placement_mistakes(program: Program) -> Iterator[Mistake]:
    """In SugarCube a question holds back only its own block, so nothing may follow that block."""
    waiting = {name for name, body in program.bodies.items() if any(map(_waits, every_node(body)))}
    for body in program.bodies.values():
        yield from _misplaced(body, waiting, last=True)
    for node in program.with_includes(program.opening):
        if isinstance(node, Goto) or (isinstance(node, Question) and _waits(node)):
            yield node.at, "This runs before play starts, so it can neither ask nor jump. Move it to the first passage."


def _waits(node: Node) -> bool:
    return isinstance(node, Question) and node.kind in ("ask", "pick", "roll")


def _misplaced(body: Body, waiting: set[str], last: bool) -> Iterator[Mistake]:
    final = max((index for index, node in enumerate(body) if not is_blank((node,))), default=0)
    for index, node in enumerate(body):
        ends = last and index == final
        if isinstance(node, If):
            for arm in node.arms:
                yield from _misplaced(arm.body, waiting, ends)
        elif isinstance(node, Group):
            yield from _misplaced(node.body, waiting, ends)
        elif isinstance(node, Link):
            yield from (
                (inner.at, "A link cannot hold a question. Move it to the link's passage.")
                for inner in every_node(node.body)
                if isinstance(inner, Question) and _waits(inner)
            )
        elif isinstance(node, Question | Goto) and not last and (isinstance(node, Goto) or _waits(node)):
            yield (
                node.at,
                "The text after its block would still run. Move that text into the branches, or above the block.",
            )
        elif isinstance(node, Include) and not ends and waiting.intersection(possible_values(node.target)):
            yield node.at, "That passage asks a question, so the include must come last in its passage."
