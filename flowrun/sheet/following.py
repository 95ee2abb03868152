"""Following a sheet as a reader would, so that it can be held to the engine."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, assert_never

from flowrun.engine.evaluation import Rigour, evaluator
from flowrun.engine.memory import copied, unshared
from flowrun.program import lists
from flowrun.program.expressions import HISTORY, LAST, PASSAGE, PREVIOUS, VISITS, Expr
from flowrun.program.nodes import Change, Print, Question, Set, Skip
from flowrun.program.prose import Layout, Text
from flowrun.program.values import Answer, shown, truthy
from flowrun.sheet.model import (
    NOWHERE,
    Back,
    Branch,
    Case,
    Cell,
    Choose,
    Every,
    Gap,
    Go,
    Items,
    Jump,
    Offer,
    Part,
    Repeat,
    Sheet,
    Test,
    Unsaid,
    Way,
    When,
)


class Halt(NamedTuple):
    """A point at which the reader must choose, or has come to the end."""

    step: str
    labels: list[str]
    values: dict[str, Any]


class Follower:
    """`answer` replies to a question whose arguments have been worked out. `choose` picks one of some labels."""

    def __init__(
        self, sheet: Sheet, answer: Callable[[Question, list[Any]], Answer], choose: Callable[[list[str]], int]
    ) -> None:
        self.sheet, self._answer, self._choose = sheet, answer, choose
        self._given = dict(sheet.given)
        self.values: dict[str, Any] = {}

    def halts(self) -> Iterator[Halt]:
        sheet, trail = self.sheet, self._open()
        part, ways = sheet.steps[sheet.start], list[tuple[str, Way]]()
        while True:
            self._follow(part.items)
            match fork := part.fork:
                case Test():
                    part = next(branch for branch in fork.branches if self._applies(branch)).part
                case Choose():
                    offered = [(shown(self._value(way.label)), way) for way in fork.ways if self._is_open(way)]
                    ways = ways * fork.stays
                    ways += [new for new in offered if not any(new[1] is old for _, old in ways)]
                    yield Halt(trail[-1][0], [label for label, _ in ways], self.values)
                    if not ways:
                        return
                    _, way = ways[index := self._choose([label for label, _ in ways])]
                    part = way.part
                    if way.once:
                        del ways[index]
                case Go():
                    trail.append(self._enter(shown(self._value(fork.target))))
                    part = sheet.steps[trail[-1][0]]
                case Back(_, True):
                    trail, part = self._open(), sheet.steps[sheet.start]
                case Back(target):
                    goal, here = target and shown(self._value(target)), trail[-1][0]
                    visits = [at for at, (name, _) in enumerate(trail[:-1]) if (name == goal if goal else name != here)]
                    part = sheet.steps[trail[visits[-1]][0]] if visits else Part((), Choose((), stays=True))
                    if visits:
                        del trail[visits[-1] + 1 :]
                        self.values = copied(trail[-1][1])
                case _:
                    assert_never(fork)

    def _open(self) -> list[tuple[str, dict[str, Any]]]:
        """Returns the trail of steps, each with the values as it was entered."""
        sheet, self.values = self.sheet, {VISITS: Counter(), HISTORY: []}
        self._follow(tuple(sheet.inputs.values()))
        self._follow(tuple(Set(name, expr, NOWHERE) for name, expr in sheet.formulas.items()))
        self._follow(sheet.opening)
        return [self._enter(sheet.start)]

    def _enter(self, name: str) -> tuple[str, dict[str, Any]]:
        values = self.values = unshared({key: value for key, value in self.values.items() if key[0] != "_"}, NOWHERE)
        if PASSAGE in values:
            values |= {LAST: values[PASSAGE], HISTORY: [*values[HISTORY], values[PASSAGE]]}
        if name != values.get(PASSAGE):
            values |= {PREVIOUS: values.get(PASSAGE, ""), PASSAGE: name}
        values[VISITS] = values[VISITS] + Counter([name])
        return name, copied(values)

    def _value(self, expr: Expr) -> Any:
        return evaluator(expr, NOWHERE, Rigour.NOTHING)(self.values)

    def _holds(self, test: Expr | None) -> bool:
        return test is None or truthy(self._value(test))

    def _is_open(self, way: Way) -> bool:
        return all(self._holds(term.condition) for term in way.terms)

    def _applies(self, case: Case | Branch) -> bool:
        return self._holds(case.test)

    def _store(self, name: str | None, value: Any) -> None:
        if name and value is None:
            self.values.pop(name, None)
        elif name:
            self.values[name] = list(value) if isinstance(value, tuple) else value

    def _follow(self, items: Items) -> Skip | None:
        """Returns the skip that cut the items short, if one did."""
        for item in items:
            match item:
                case Set() | Change():
                    self._store(item.variable, item.expr and self._value(item.expr))
                case Question():
                    self._ask(item)
                case When():
                    if skip := self._follow(next((case.items for case in item.cases if self._applies(case)), ())):
                        return skip
                case Unsaid():
                    if skip := self._follow(item.items):
                        return skip
                case Cell():
                    self._follow(item.stores)
                case Repeat():
                    while not self._follow(item.before) and self._holds(item.test) and not self._leaves(item.items):
                        self._follow(item.step)
                case Every():
                    self._every(item)
                case Skip():
                    return item
                case Text() | Layout() | Print() | Gap() | Offer() | Jump():
                    pass
                case _:
                    assert_never(item)
        return None

    def _leaves(self, items: Items) -> bool:
        skip = self._follow(items)
        return skip is not None and skip.leaves

    def _every(self, loop: Every) -> None:
        whole = self._value(loop.collection)
        keys: Sequence[Any] = (
            lists.keys(whole) if isinstance(whole, dict) else range(whole if isinstance(whole, int) else len(whole))
        )
        for key in keys:
            self._store(loop.key, key)
            self._store(loop.item, key if isinstance(whole, int) else lists.member(whole, key))
            if self._leaves(loop.items):
                break

    def _ask(self, question: Question) -> None:
        name = question.variable
        if not self._holds(question.guard):
            self._store(name, 0)
        elif not (question.once and name in self.values):
            given = self._given.pop(name, None)
            self._store(
                name, self._answer(question, list(map(self._value, question.arguments))) if given is None else given
            )
