"""The states of a play as a Markov chain, in which some choices may be left open."""

from collections.abc import Mapping
from typing import NamedTuple

from flowrun.analysis.budget import Budget
from flowrun.analysis.liveness import Liveness
from flowrun.analysis.odds.elimination import Row
from flowrun.analysis.odds.policy import Policy
from flowrun.engine.answers import described
from flowrun.engine.machine import Machine
from flowrun.engine.queries import any_answer
from flowrun.engine.settings import setting_for
from flowrun.engine.state import Fault, Menu, Query, State
from flowrun.errors import FlowError, RuleError
from flowrun.program.dice import weights
from flowrun.program.nodes import Unsupported, only_shows
from flowrun.program.values import Answer, shown
from flowrun.progress import Progress
from flowrun.text import listed

ROLLS, NEVER = -1, -2
_MOST_SHORTCUTS = 50


class MissingInputs(FlowError):
    """The odds depend on answers that were not given."""

    def __init__(self, queries: list[Query]) -> None:
        wanted = (f"{query.question.variable} ({query.question.prompt}: {described(query)})" for query in queries)
        example = " ".join(f"--set {query.question.variable}={shown(_middle(query))}" for query in queries)
        super().__init__(f"The odds depend on {listed(wanted)}. Try {example}")
        self.queries = queries


class Rules(NamedTuple):
    """What stays the same for every row of a table of odds."""

    machine: Machine
    liveness: Liveness
    policy: Policy
    most_steps: int | None
    progress: Progress | None


class Chain:
    """States are numbered from 0. A chance state has `ways`: the number of ways to each state or outcome.
    An open state has `options`. Outcomes are negative, after ROLLS and NEVER.

    It is not `exact` if it holds a roll whose exploding dice were cut off.
    """

    def __init__(self, rules: Rules, settings: Mapping[str, Answer], first: State) -> None:
        self.rules, self.settings = rules, settings
        self.program, self.step = rules.machine.program, rules.machine.step
        self.outcomes = {"never": NEVER}
        self.ways: dict[int, Row] = {}
        self.options: dict[int, list[int]] = {}
        self.rolled: set[int] = set()
        self.exact = True
        self.states: list[State] = []
        self.budget = Budget(self.program, rules.most_steps, rules.progress)
        self._numbers: dict[object, int] = {}
        self._outcome_at: dict[str, int] = {}
        self._missing: dict[str, Query] = {}
        try:
            self.start = self._number(first)
            for number, state in enumerate(self.states):
                self._expand(number, state)
        except FlowError:
            if not self._missing:  # Otherwise it may be the guess at a missing input that went wrong.
                raise
        if self._missing:
            raise MissingInputs(list(self._missing.values()))

    def _expand(self, number: int, state: State) -> None:
        prompt = state.prompt
        if isinstance(prompt, Menu):
            self.options[number] = list(
                dict.fromkeys(self._after(state, index) for index in self.rules.policy.followed(state.passage, prompt))
            )
            return
        assert isinstance(prompt, Query)
        if prompt.dice:
            self.rolled.add(number)
        if (answer := self._only_answer(prompt)) is not None:
            self.ways[number] = {self._after(state, answer): 1}
            return
        ways = self.ways[number] = {}
        try:
            counts = weights(prompt.dice) if prompt.dice else None
        except FlowError as error:
            raise FlowError(error.message, prompt.question.at) from None
        self.exact &= not prompt.dice or prompt.dice.exact
        for index, option in enumerate(prompt.options):
            target = self._after(state, option)
            ways[target] = ways.get(target, 0) + (counts[index] if counts else 1)

    def _after(self, state: State, answer: Answer) -> int:
        if not self.budget.allows_step():
            cause = self.rules.liveness.widest_variable(self.states)
            raise FlowError(f"The search for the odds stopped at {self.budget.spent_on(cause)}")
        return self._number(self.step(state, answer))

    def _number(self, state: State) -> int:
        """The outcome or the state that play comes to, going straight through a few forced choices."""
        for shortcuts in range(_MOST_SHORTCUTS + 1):
            self.budget.count_work(state)
            if state.skipped:
                raise RuleError(f"{state.skipped.message} The odds could depend on it.", state.skipped.at)
            for name in state.entered:
                if outcome := self._outcome_at[name] if name in self._outcome_at else self._admit(name):
                    return outcome
            prompt = state.prompt
            if isinstance(prompt, Fault):
                raise RuleError(f"{prompt.message} Run flowrun check to see how play gets there.", prompt.at)
            if isinstance(prompt, Query):
                break
            if not prompt.choices or prompt.ending:
                return self._outcome(self.program.outcome(state.passage) or state.passage)
            if len(choices := self.rules.policy.followed(state.passage, prompt)) > 1 or shortcuts == _MOST_SHORTCUTS:
                break
            state = self.step(state, choices[0])
        number = self._numbers.setdefault(self.rules.liveness.key(state), len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self.budget.keep(state)
        return number

    def _admit(self, name: str) -> int:
        """Note what a passage counts as, and refuse one whose unsupported logic could change the odds."""
        outcome = self.program.outcome(name)
        if outcome is None and (mark := self._doubtful_mark(name)):
            raise FlowError(
                f"The odds could depend on {mark.at.source}, which flowrun does not run. {mark.reason}", mark.at
            )
        self._outcome_at[name] = 0 if outcome is None else self._outcome(outcome)
        return self._outcome_at[name]

    def _doubtful_mark(self, name: str) -> Unsupported | None:
        program = self.program
        nodes = program.with_includes(program.frame.opening + program.framed(program.skeleton(name)), program.skeleton)
        marks = (node for node in nodes if isinstance(node, Unsupported))
        return next((mark for mark in marks if not only_shows((mark,))), None)

    def _outcome(self, name: str) -> int:
        return self.outcomes.setdefault(name, NEVER - len(self.outcomes))

    def _only_answer(self, query: Query) -> Answer | None:
        question = query.question
        if question.variable in self.settings:
            return setting_for(query, self.settings[question.variable])
        if not self.rules.liveness.answer_steers(question) or (len(query.listed) == 1 and question.kind != "write"):
            return any_answer(query)
        if question.kind in ("roll", "draw"):
            return None
        self._missing.setdefault(question.variable, query)
        return _middle(query)  # Go on, to name the other missing inputs too.


def _middle(query: Query) -> Answer:
    return query.listed[len(query.listed) // 2]
