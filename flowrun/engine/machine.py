"""The step function, which the player, the checker and the odds solver all consume."""

from collections.abc import Mapping
from functools import cached_property

from flowrun.engine.lowering import Lowering
from flowrun.engine.state import Broken, Instruction, Menu, Query, Scene, State, Visit
from flowrun.program.expressions import PASSAGE, PREVIOUS, Value
from flowrun.program.model import Program
from flowrun.program.prose import blocks

_HOPS_BEFORE_WATCHING = 16


class Machine:
    """Runs a program. `start` and `step` are pure: they return a new state, and change nothing."""

    def __init__(self, program: Program, *, quiet: bool = False) -> None:
        self.program, self._quiet = program, quiet
        self._lowering = Lowering(program, self._settle, quiet=quiet)
        self._entries: dict[str, Instruction] = {}
        self._seen: set[object] = set()
        self._endings, self._reads_trail = program.endings, program.reads_trail
        self._keeps_visits = program.goes_back and not quiet
        self._has_temporaries = any(name[0] == "_" for name in program.written)

    def start(self, given: Mapping[str, Value] = {}) -> State:
        """The first state. `given` values replace those that the opening sets."""
        self.program.require_start()
        lowering = Lowering(self.program, self._begin, quiet=self._quiet)
        lowering.given = given
        return self._run(State("", dict(given)), lowering.chain(self.program.opening, self._begin))

    def step(self, state: State, answer: Value) -> State:
        """The state after an answer: the index of a choice, or one of a query's options."""
        prompt = state.prompt
        after = State(state.passage, state.values.copy(), (), state.jump, state.visit)
        if isinstance(prompt, Query):
            after.choices += state.choices
            after.values[prompt.question.variable] = answer
            return self._run(after, prompt.resume)
        assert isinstance(prompt, Menu)
        choice = prompt.choices[int(answer)]
        after.fired.append(id(choice.link))
        if choice.target is not None:
            after.jump = choice.target, choice.link.at
            return self._run(after, choice.resume)
        after.choices += (other for other in state.choices if other is not choice or choice.link.action != "once")
        return self._run(after, self._go_back if choice.link.action == "back" else choice.resume)

    def status(self, state: State) -> str:
        """The status line. It shows a dash for a value that is not set yet, and never faults."""
        shown = self._run(State(state.passage, state.values.copy()), self._caption)
        return " ".join(" ".join(block.text for block in blocks(shown.scenes[0].pieces)).split())

    @cached_property
    def _caption(self) -> Instruction:
        lowering = Lowering(self.program, _stop, quiet=False, status=True)
        return lowering.chain(self.program.body(self.program.caption) if self.program.caption else (), _stop)

    def _run(self, state: State, first: Instruction) -> State:
        if not self._quiet:
            state.scenes.append(Scene(state.passage, False, []))
        instruction: Instruction | None = first
        try:
            while instruction:
                instruction = instruction(state)
        except Broken as broken:
            state.prompt = broken.fault
        if self._seen:
            self._seen.clear()
        return state

    def _begin(self, state: State) -> Instruction:
        return self._enter(state, self.program.start)

    def _settle(self, state: State) -> Instruction | None:
        """A passage or a link has run to its end: jump if it asked to, and otherwise wait for a choice."""
        if state.jump is None:
            if not state.entered:  # A link that can be taken again may have offered the same choices again.
                state.choices = list({(id(choice.link), choice.target): choice for choice in state.choices}.values())
            state.prompt = Menu(state.choices, not state.choices or state.passage in self._endings)
            return None
        name, at = state.jump
        self._lowering.hop(state, name, at)
        if state.hops > _HOPS_BEFORE_WATCHING:
            position = name, state.passage, repr(state.values)
            if position in self._seen:
                raise Broken(
                    "endless", f'This jump to "{name}" loops for ever. Give the loop a choice or a way out.', at
                )
            self._seen.add(position)
        return self._enter(state, name)

    def _go_back(self, state: State) -> Instruction:
        if not (state.visit and state.visit.earlier):
            return self._settle
        name, values, state.visit = state.visit.earlier
        state.passage, state.values = name, values.copy()
        return self._enter(state, name)

    def _enter(self, state: State, name: str) -> Instruction:
        if self._has_temporaries:
            state.values = {key: value for key, value in state.values.items() if key[0] != "_"}
        if self._reads_trail and name != state.passage:
            state.values.update({PREVIOUS: state.passage, PASSAGE: name})
        if self._keeps_visits:
            state.visit = Visit(name, state.values.copy(), state.visit)
        if not self._quiet:
            state.scenes.append(Scene(name, True, []))
        state.passage, state.choices, state.jump = name, [], None
        state.entered.append(name)
        if name not in self._entries:
            self._entries[name] = self._lowering.chain(self.program.framed(self._lowering.passage(name)), self._settle)
        return self._entries[name]


def _stop(state: State) -> None:
    return None
