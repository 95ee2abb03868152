"""What the odds ask of the search: every roll, the given inputs and the choices that count, as far as an outcome."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache

from flowrun.analysis.liveness import SETTING, Liveness
from flowrun.analysis.merging import Merging
from flowrun.analysis.odds.policy import Policy
from flowrun.engine.answers import described
from flowrun.engine.machine import Machine
from flowrun.engine.queries import any_answer
from flowrun.engine.settings import setting_for, starting_values
from flowrun.engine.state import Fault, Menu, Query, State
from flowrun.errors import FlowError, RuleError
from flowrun.program.model import Program
from flowrun.program.nodes import Unsupported, only_shows
from flowrun.program.values import Answer, shown
from flowrun.story.script import own_script
from flowrun.text import listed

SEE_CHECK = "Run flowrun check to see how play gets there."


class MissingInputs(FlowError):
    """The odds depend on answers that were not given."""

    def __init__(self, queries: list[Query]) -> None:
        wanted = (f"{query.question.variable} ({query.question.prompt}: {described(query)})" for query in queries)
        example = " ".join(f"--set {query.question.variable}={shown(middle(query))}" for query in queries)
        super().__init__(f"The odds depend on {listed(wanted)}. Try {example}")
        self.queries = queries


class ToAnOutcome:
    """There is a root for each row of `settings`, unless `starts` gives others, with the values `held`.

    A state carries the settings in which rows differ for as long as it may need them, and then the rows share it.
    To see the `watched` variables, an outcome's passage is run to its end. Entries to `counted` passages are states.
    """

    own_machine: Machine | None = None

    def __init__(
        self,
        program: Program,
        settings: Sequence[Mapping[str, Answer]],
        choose: Mapping[str, str] = {},
        watched: Sequence[str] = (),
        counted: Sequence[str] = (),
        starts: Callable[[Machine], list[State]] | None = None,
        held: Mapping[str, object] = {},
    ) -> None:
        program.require_runnable()
        if own_script(program.story):
            message = "The odds could depend on the story's script, which flowrun never runs."
            raise FlowError(message, program.story.script_at)
        self.program, self.settings, self.policy = program, settings, Policy(program, choose)
        self._varying = [name for name in settings[0] if len({repr(row[name]) for row in settings}) > 1]
        outside = [each for row in [*settings, held] for each in row.items()]
        self.liveness = Liveness(program, text_matters=False, watched=watched, given=self._varying, outside=outside)
        self.merging = Merging(self.liveness)
        self._halts = set(filter(program.outcome, program.story.passages)) if watched else set()
        pauses = {name for name in counted if not program.outcome(name)}
        self.machine: Mapping[str, object] = {"exacting": False, "counted": pauses, "halts": self._halts}
        self.missing: dict[str, Query] = {}
        self._starts, self._outcome_at = starts, cache(self._admitted)

    def roots(self, machine: Machine) -> list[State]:
        if self._starts:
            return self._starts(machine)
        firsts = ((row, machine.start(starting_values(self.program, row))) for row in self.settings)
        return [
            first._replace(values={**first.values, **{SETTING + name: row[name] for name in self._varying}})
            for row, first in firsts
        ]

    def answers(self, state: State) -> Sequence[Answer]:
        if isinstance(query := state.prompt, Menu):
            return self.policy.followed(state.passage, query)
        assert isinstance(query, Query)
        question = query.question
        if (name := question.variable) in self.settings[0]:
            return [setting_for(query, state.values.get(SETTING + name, self.settings[0][name]))]
        if not self.liveness.answer_steers(question) or (len(query.listed) == 1 and question.kind != "write"):
            return [any_answer(query)]
        if question.kind not in ("roll", "draw"):
            self.missing.setdefault(name, query)
            return [middle(query)]  # Go on, to name the other missing inputs too.
        try:
            return query.options
        except FlowError as error:
            raise FlowError(error.message, question.at) from None

    def forced(self, state: State) -> Answer | None:
        choices = self.policy.followed(state.passage, state.prompt) if isinstance(state.prompt, Menu) else ()
        return choices[0] if len(choices) == 1 else None

    def stop(self, state: State) -> Hashable:
        """The outcome, if play has come to one."""
        if state.skipped:
            raise RuleError(f"{state.skipped.message} The odds could depend on it.", state.skipped.at)
        for name in state.entered:
            if (outcome := self._outcome_at(name)) is not None and not self._halts:
                return outcome
        prompt, name = state.prompt, state.passage
        if isinstance(prompt, Fault):
            raise RuleError(f"{prompt.message} {SEE_CHECK}", prompt.at)
        if isinstance(prompt, Query) or not (prompt.ending or name in self._halts):
            return None
        if (outcome := self.program.outcome(name)) is None and self.program.endings:
            raise RuleError(
                f'"{name}" has no way on, and is no ending. {SEE_CHECK}', self.program.story.passages[name].at
            )
        return outcome or name

    def _admitted(self, name: str) -> str | None:
        """What a passage counts as. One whose unsupported logic could change the odds is refused."""
        program, outcome = self.program, self.program.outcome(name)
        nodes = program.with_includes(program.frame.opening + program.framed(program.skeleton(name)), program.skeleton)
        for mark in nodes if outcome is None or self._halts else ():
            if isinstance(mark, Unsupported) and not only_shows((mark,)):
                message = f"The odds could depend on {mark.at.source}, which flowrun does not run. {mark.reason}"
                raise FlowError(message, mark.at)
        return outcome


def middle(query: Query) -> Answer:
    return query.listed[len(query.listed) // 2]
