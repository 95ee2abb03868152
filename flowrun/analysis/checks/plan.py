"""What a check asks of the search: every answer, as far as the first fault."""

from collections.abc import Hashable, Mapping, Sequence

from flowrun.analysis.liveness import Liveness
from flowrun.analysis.merging import Merging
from flowrun.engine.machine import Machine
from flowrun.engine.queries import any_answer
from flowrun.engine.state import Fault, Menu, Query, State
from flowrun.errors import FlowError, Location
from flowrun.program.model import Program
from flowrun.program.values import Answer

_FREE_TEXT = "What the player types here steers the story, and only the default text was tried."


class EveryPlay:
    """`untried` has the reason, for each question whose answers could not all be tried."""

    machine: Mapping[str, object] = {"exacting": True}
    own_machine: Machine | None = None
    settings: Sequence[Mapping[str, Answer]] = ()

    def __init__(self, program: Program) -> None:
        self.liveness = Liveness(program, text_matters=True)
        self.merging = Merging(self.liveness)
        self.untried: dict[str, Location] = {}

    def roots(self, machine: Machine) -> list[State]:
        return [machine.start()]

    def answers(self, state: State) -> Sequence[Answer]:
        prompt = state.prompt
        if not isinstance(prompt, Query):
            return range(len(prompt.choices)) if isinstance(prompt, Menu) else ()
        try:
            if not self.liveness.answer_steers(prompt.question):
                return [any_answer(prompt)]
            if prompt.question.kind == "write":
                self.untried.setdefault(_FREE_TEXT, prompt.question.at)
            return prompt.options
        except FlowError as error:
            self.untried.setdefault(error.message, prompt.question.at)
            return ()

    def forced(self, state: State) -> None:
        return None

    def stop(self, state: State) -> Hashable:
        return (state.prompt.code, state.prompt.at) if isinstance(state.prompt, Fault) else None
