"""The cases of one test in words, under one subject if they share one."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, is_op, negated, variables
from flowrun.program.values import Answer, shown, truthy
from flowrun.sheet.comparisons import common_subject, simplified, subject_of
from flowrun.sheet.knowledge import value_of
from flowrun.sheet.model import NEXT, Branch, Case
from flowrun.sheet.wording import Wording


class Heading(NamedTuple):
    """`short` leans on the subject, and `full` does not. `bare` is for a list in which the first that is true counts.

    One that `follows` is right only after the cases before it. A case that cannot arise has no words.
    """

    short: str
    full: str
    bare: str
    follows: bool = False


def headings_of(
    cases: Sequence[Case | Branch], exclusive: bool, words: Wording, totals: Mapping[str, Sequence[Answer]]
) -> tuple[Expr | None, list[Heading]]:
    """The subject, and a heading for each case. `totals` holds what each roll that was just made can come to."""
    say, tests = words.say, [case.test and simplified(case.test) for case in cases]
    names = set(variables(*filter(None, tests)))
    if any(case.label for case in cases):
        return None, [
            _alike(case.label, follows=not exclusive) if case.label else _heading(test, None, index, exclusive, words)
            for index, (case, test) in enumerate(zip(cases, tests, strict=True))
        ]
    if names == {NEXT}:
        return None, [_alike(_noted_step(test, words)) for test in tests]
    if len(names) == 1 and (name := min(names)) in totals:
        return Var(name), [
            Heading(span, span and say("if {condition}", condition=words.being(Var(name), span)), span)
            for span in map(words.runs, _by_total(tests, name, totals[name]))
        ]
    if len(cases) == 3 and tests[0] and tests[1:] == [simplified(negated(tests[0])), None]:
        subject, headings = headings_of(cases[:2], exclusive, words, totals)
        return subject, [*headings, _alike("")]
    if len(cases) == 2 and tests[0] and tests[1] in (None, opposite := simplified(negated(tests[0]))):
        flag = next((test for test in (tests[0], opposite) if isinstance(test, Var)), None)
        if flag or is_op(tests[0], *op.COMPARISONS):
            tests[1], exclusive = opposite, True
        if flag:
            answers = ((say("yes" if test == flag else "no"), words.condition(test)) for test in (tests[0], opposite))
            return flag, [Heading(word, say("if {condition}", condition=clause), word) for word, clause in answers]
    given = list(filter(None, tests))
    subject = common_subject(given) if len(cases) > 1 else None
    if exclusive and not subject and len(cases) > 1 and is_op(given[-1], op.AND, op.OR):
        tests[-1] = None  # Exactly one applies, so the last need not be spelled out.
    exclusive |= bool(subject) and _are_apart(given)
    return subject, [_heading(test, subject, index, exclusive, words) for index, test in enumerate(tests)]


def _are_apart(tests: list[Expr]) -> bool:
    """Whether each test names fixed values of the subject, and no two name the same one."""
    if not all(is_op(test, op.IS, op.AMONG) for test in tests):
        return False
    values = [each for test in tests if isinstance(test, Op) for each in test.operands if each != subject_of(test)]
    return all(isinstance(each, Const) for each in values) and len(set(values)) == len(values)


def _heading(test: Expr | None, subject: Expr | None, index: int, exclusive: bool, words: Wording) -> Heading:
    otherwise = words.say("otherwise")
    if test is None:
        return Heading(otherwise, otherwise, otherwise, follows=True)
    follows, clause = index > 0 and not exclusive, words.condition(test)
    lead = f"{otherwise}, " * follows
    full = lead + words.say("if {condition}", condition=clause)
    return Heading(lead + words.case(test) if subject else full, full, clause, follows)


def _alike(words: str, *, follows: bool = False) -> Heading:
    return Heading(words, words, words, follows)


def _noted_step(test: Expr | None, words: Wording) -> str:
    match test:
        case Op(op.IS, (_, Const(name))):
            return f"→ {shown(name)}"
        case None | Op(op.NOT):
            return words.say("if no → came up")
    return words.say("any other →")


def _by_total(tests: list[Expr | None], name: str, totals: Sequence[Answer]) -> list[list[tuple[int, int]]]:
    """Where only the dice decide, the ranges that lead to each case. One may span totals that never come up."""
    left, cases = [total for total in totals if isinstance(total, int)], dict[int, int]()
    for index, test in enumerate(tests):
        cases |= {total: index for total in left if test is None or truthy(value_of(test, {name: total}))}
        left = [total for total in left if total not in cases]
    ranges: list[list[tuple[int, int]]] = [[] for _ in tests]
    for case, (*run,) in groupby(sorted([*cases, *left]), cases.get):
        if case is not None:
            ranges[case].append((run[0], run[-1]))
    return ranges
