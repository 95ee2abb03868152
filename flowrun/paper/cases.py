"""A branch's conditions in words, and text that depends on them."""

from collections.abc import Iterator, Mapping, Sequence

from flowrun.paper.folding import Folding, value_of
from flowrun.paper.wording import Wording, common_subject, runs
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, variables
from flowrun.program.nodes import Arm, If
from flowrun.program.prose import BOLD, CHOICE, REASON, Layout, Piece, Text, blocks
from flowrun.program.values import Answer, truthy
from flowrun.text import capitalised


def cases_of(
    node: If, words: Wording, folding: Folding, totals: Mapping[str, Sequence[Answer]]
) -> tuple[str, list[tuple[str, Arm]]]:
    """The arms that can apply, each with its condition, under one subject if they share one.

    `totals` holds what each roll that was just made can come to.
    """
    arms = list(_possible_arms(node, folding))
    tests = [arm.test for arm in arms if arm.test]
    names = set(variables(*tests))
    if len(names) == 1 and (name := min(names)) in totals:
        return words.name(name), list(_by_total(arms, name, totals[name]))
    apart = node.exclusive or (
        all(isinstance(test, Op) and test.operator in (op.IS, op.AMONG) for test in tests)
        and bool(common_subject(tests))
    )
    if len(arms) == 2 and len(tests) == 1 and (opposite := _opposite(tests[0])):
        arms[1], apart = arms[1]._replace(test=opposite), True
    subject = common_subject(tests) if len(arms) > 1 else None
    cases = []
    for index, arm in enumerate(arms):
        when = arm.test and (words.case(arm.test) if subject else f"if {words.condition(arm.test)}")
        follows = index > 0 and not (apart and when)
        cases.append((", ".join(filter(None, ("otherwise" if follows else "", when))), arm))
    return words.value(subject) if subject else "", cases


def with_subject(when: str, subject: str) -> str:
    _, otherwise, case = when.rpartition("otherwise, ")
    return f"{otherwise}if {subject} is {case}" if subject and when != "otherwise" else when


def alternatives(subject: str, rows: list[tuple[str, list[Piece]]]) -> Iterator[Piece]:
    """As a table of ranges, or each in brackets after its condition. An "otherwise" needs the rows before it."""
    needed = max(
        (index for index, (when, text) in enumerate(rows) if when.startswith("otherwise") and blocks(text)), default=0
    )
    rows = [
        (when, text if blocks(text) else [Text("–")])
        for index, (when, text) in enumerate(rows)
        if index < needed or blocks(text)
    ]
    if subject and len(rows) > 1 and all([block.kind for block in blocks(text)] == ["paragraph"] for _, text in rows):
        yield from (Layout("table"), Text(subject, BOLD), Layout("cell"), Text("Result", BOLD))
        for when, text in rows:
            yield from (Layout("table"), Text(capitalised(when)), Layout("cell"))
            yield from (piece if isinstance(piece, Text) else Text(" ") for piece in text)
        yield Layout("paragraph")
        return
    for when, text in rows:
        yield from _bracketed(capitalised(with_subject(when, subject)), text) if when else text


def _bracketed(condition: str, text: list[Piece]) -> list[Piece]:
    solid = [
        index
        for index, piece in enumerate(text)
        if isinstance(piece, Text) and piece.text.strip() and not piece.style & CHOICE
    ]
    first, end = min(solid, default=0), max(solid, default=0) + 1
    return [*text[:first], Text(f" [{condition}: ", REASON), *text[first:end], Text("]", REASON), *text[end:]]


def _possible_arms(node: If, folding: Folding) -> Iterator[Arm]:
    for arm in node.arms:
        test = arm.test and folding.folded(arm.test)
        if not isinstance(test, Const | None):
            yield arm._replace(test=test)
        elif test is None or test.value:
            yield arm._replace(test=None)
            return


def _opposite(test: Expr) -> Expr | None:
    if isinstance(test, Op) and test.operator in op.NEGATIONS:
        return Op(op.NEGATIONS[test.operator], test.operands)
    return Op(op.NOT, (test,)) if isinstance(test, Var) else None


def _by_total(arms: list[Arm], name: str, totals: Sequence[Answer]) -> Iterator[tuple[str, Arm]]:
    """Where only the dice decide, the totals that lead to each arm are simply listed."""
    left = dict.fromkeys(totals)
    for arm in arms:
        taken = [total for total in left if arm.test is None or truthy(value_of(arm.test, {name: total}))]
        for total in taken:
            del left[total]
        if taken:
            yield runs(total for total in taken if isinstance(total, int)), arm
