"""Deep walks, for where a search has met its limit. They go far past it, along a few of the ways."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from flowrun.analysis.budget import JUMPS_FOR_A_STEP, Budget, Exhausted
from flowrun.analysis.checks.plan import EveryPlay
from flowrun.engine.machine import Machine
from flowrun.engine.state import Query, State
from flowrun.program.values import Answer

_SHARE_OF_THE_LIMIT = 5
_FEWEST_WALKS = 12
_FEWEST_STEPS = 12_000


class DeepWalks:
    """They take turns at three manners: by chance; by habit, which drives counters far; and by what is least tried."""

    def __init__(self, plan: EveryPlay, budget: Budget) -> None:
        self.plan, self.machine = plan, Machine(plan.liveness.program, quiet=True, exacting=True)
        self.entered: set[str] = set()
        self.count = self.longest = 0
        self._budget = budget
        self._steps = self._steps_left = max(_FEWEST_STEPS, budget.most // _SHARE_OF_THE_LIMIT)
        self._length = self._steps_left // _FEWEST_WALKS
        self._random, self._tried = Random(0), Counter[object]()

    def __iter__(self) -> Iterator[list[tuple[State, Answer | None]]]:
        """Each walk as its states, with the answer that was given in each."""
        while self._steps_left > 0:
            self.count += 1
            state, steps, habits = self.machine.start(), list[tuple[State, Answer | None]](), dict[object, float]()
            while len(steps) < self._length and self._steps_left > 0 and (answers := self.plan.answers(state)):
                steps.append((state, answer := self._answer(state, answers, habits)))
                state = self.machine.step(state, answer)
                self.entered.update(state.entered)
                self._steps_left -= 1 + state.work // JUMPS_FOR_A_STEP
                try:
                    self._budget.report("making deep walks", 1 - self._steps_left / self._steps)
                except Exhausted:
                    self._steps_left = 0
            self._steps_left -= 1
            self.longest = max(self.longest, len(steps))
            yield [*steps, (state, None)]

    def _answer(self, state: State, answers: Sequence[Answer], habits: dict[object, float]) -> Answer:
        place = state.prompt.question.id if isinstance(state.prompt, Query) else state.passage
        random = self._random
        if self.count % 3 == 0:
            return random.choice(answers)
        if self.count % 3 == 1:
            # The first two always take the first answer, and always the last.
            leaning = habits.setdefault(
                place, self.count // 3 if self.count < 6 else random.choice([0, 1, random.random()])
            )
            return answers[round(leaning * (len(answers) - 1))]
        index = min((random.randrange(len(answers)) for _ in range(4)), key=lambda index: self._tried[place, index])
        self._tried[place, index] += 1
        return answers[index]
