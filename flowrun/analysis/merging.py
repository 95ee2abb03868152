"""Which states are one to a search: those that differ only in what can no longer make a difference."""

from collections.abc import Callable

from flowrun.analysis.bags import as_bag, bags_of
from flowrun.analysis.ceilings import Ceilings
from flowrun.analysis.liveness import Liveness
from flowrun.engine.memory import fingerprint
from flowrun.engine.state import CAPTURED, FRAMES, Query, State
from flowrun.program.expressions import VISITS


class Merging:
    """It heeds only the variables that are live, and counts none of them past its ceiling or its cap."""

    def __init__(self, liveness: Liveness) -> None:
        self.liveness, self.program = liveness, liveness.program
        self.watched = liveness.names(liveness.watched)[0]
        logic, magnitudes = (*self.program.logic, *liveness.from_outside), liveness.magnitudes
        self.ceilings = Ceilings(logic, magnitudes, self.watched).by_variable() if magnitudes.growing else {}
        self.bags = {name: cap for name, cap in bags_of(self.program).items() if name not in self.watched}
        self._is_capped = bool(self.program.counted or self.ceilings or self.bags)
        self._kind: Callable[[object], object] = type if self.program.dialect.typed else lambda value: value is None

    def key(self, state: State) -> tuple[object, ...]:
        """Equal for states from which every play goes alike."""
        steering, needed = self.liveness.names(self.liveness.live(state))
        values, prompt = state.values, state.prompt
        held = tuple([self.value(state, name) for name in steering] if self._is_capped else map(values.get, steering))
        place = (prompt.resume, prompt.listed, prompt.dice) if isinstance(prompt, Query) else None
        offered: tuple[object, ...] = ()
        if state.choices:
            offered = tuple([(choice.link.id, choice.target, choice.usual, choice.slot) for choice in state.choices])
        offered += state.page.outline if state.page else ()
        has = tuple([self._kind(values.get(name)) for name in needed]) if needed else ()
        if self.program.has_collections:
            shape = fingerprint((*held, *map(values.get, (FRAMES, CAPTURED))))
            return state.passage, place, offered, state.jump, has, shape
        # The types tell true from 1, which Python does not.
        return state.passage, place, offered, state.jump, has, *held, *map(type, held)

    def kept(self, state: State) -> tuple[object, ...]:
        """Equal for states where play stops with the same values of the watched variables."""
        return fingerprint(map(state.values.get, self.watched)) if self.watched else ()

    def steering(self, state: State, *, stopped: bool) -> tuple[str, ...]:
        return self.watched if stopped else self.liveness.names(self.liveness.live(state))[0]

    def value(self, state: State, name: str) -> object:
        if not name.startswith(VISITS):
            value = state.values.get(name)
            if type(value) is list and name in self.bags:
                return as_bag(value, self.bags[name])
            return min(value, self.ceilings.get(name, value)) if type(value) is int else value
        passage = name.removeprefix(VISITS)
        return min(state.values.get(VISITS, {}).get(passage, 0), self.program.counted[passage])
