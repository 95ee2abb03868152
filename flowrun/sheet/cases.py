"""The cases of one test in words, under one subject if they share one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, is_op, variables
from flowrun.program.values import Answer, shown, truthy
from flowrun.sheet.forking import negated
from flowrun.sheet.knowledge import value_of
from flowrun.sheet.model import NEXT, Branch, Case
from flowrun.sheet.wording import Wording, common_subject, runs, simplified


class Heading(NamedTuple):
    """`short` leans on the subject, and `full` does not. A case that cannot arise has neither."""

    short: str
    full: str


def headings_of(
    cases: Sequence[Case | Branch], exclusive: bool, words: Wording, totals: Mapping[str, Sequence[Answer]]
) -> tuple[Expr | None, list[Heading]]:
    """The subject, and a heading for each case. `totals` holds what each roll that was just made can come to."""
    tests = [case.test and simplified(case.test) for case in cases]
    given = list(filter(None, tests))
    names = set(variables(*given))
    if cases[0].label:
        return None, [Heading(case.label or "otherwise", case.label or "otherwise") for case in cases]
    if names == {NEXT}:
        return None, [Heading(*[_noted_step(test)] * 2) for test in tests]
    if len(names) == 1 and (name := min(names)) in totals:
        return Var(name), [
            Heading(span, span and f"if {words.being(Var(name))} {span}")
            for span in _by_total(tests, name, totals[name])
        ]
    if len(cases) == 2 and tests[0] and tests[1] in (None, opposite := simplified(negated(tests[0]))):
        flag = next((test for test in (tests[0], opposite) if isinstance(test, Var)), None)
        if flag or is_op(tests[0], *op.COMPARISONS):
            tests[1], exclusive = opposite, True
        if flag:
            return flag, [
                Heading("yes" if test == flag else "no", f"if {words.condition(test)}") for test in (tests[0], opposite)
            ]
    subject = common_subject(given) if len(cases) > 1 else None
    exclusive |= bool(subject) and all(is_op(test, op.IS, op.AMONG) for test in given)
    headings = []
    for index, test in enumerate(tests):
        lead = ["otherwise"] * (index > 0 and not (exclusive and test))
        full = ", ".join([*lead, f"if {words.condition(test)}"] if test else lead)
        headings.append(Heading(", ".join([*lead, words.case(test)]) if subject and test else full, full))
    return subject, headings


def _noted_step(test: Expr | None) -> str:
    match test:
        case Op(op.IS, (_, Const(name))):
            return f"→ {shown(name)}"
        case Op(op.NOT):
            return "if no → has come up"
    return "any other →" if test else "if no → came up"


def _by_total(tests: list[Expr | None], name: str, totals: Sequence[Answer]) -> list[str]:
    """Where only the dice decide, the totals that lead to each case are simply listed."""
    left, spans = [total for total in totals if isinstance(total, int)], []
    for test in tests:
        taken = {total: None for total in left if test is None or truthy(value_of(test, {name: total}))}
        left = [total for total in left if total not in taken]
        spans.append(runs(taken))
    return spans
