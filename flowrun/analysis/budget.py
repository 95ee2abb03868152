"""How much work a search may do."""

from flowrun import limits
from flowrun.engine.memory import fingerprint
from flowrun.engine.state import State
from flowrun.program.model import Program
from flowrun.program.values import COLLECTIONS
from flowrun.progress import Progress

_STEPS_FOR_A_STATE = 4
_BYTES_FOR_A_STEP = 200
_BYTES_FOR_AN_ITEM = 12
_JUMPS_FOR_A_STEP = 4
_CHOICES_FOR_A_STEP = 20
_REPORT_EVERY = 20_000


class Budget:
    """Counts steps. A state that is kept counts as several, so that the one limit bounds memory as well as time."""

    def __init__(self, program: Program, most_steps: int | None, progress: Progress | None) -> None:
        self.most = most_steps or max(limits.SEARCH_STEPS, limits.STEPS_FOR_A_PASSAGE * len(program.story.passages))
        self._spent, self._next_report, self._progress = 0, _REPORT_EVERY, progress

    def allows_step(self) -> bool:
        self._spent += 1
        if self._spent >= self._next_report and self._progress:
            self._next_report = self._spent + _REPORT_EVERY
            self._progress(f"{self._spent:,} steps searched")
        return self._spent <= self.most

    def count_work(self, state: State) -> None:
        """A step that jumps on and on, or offers a great many choices, counts as several."""
        self._spent += state.work // _JUMPS_FOR_A_STEP + len(state.choices) // _CHOICES_FOR_A_STEP

    def keep(self, state: State, extra_bytes: int = 0) -> None:
        values = state.values.values()
        text = sum([len(value) for value in values if isinstance(value, str)])
        if not COLLECTIONS.isdisjoint(map(type, values)):
            text += _BYTES_FOR_AN_ITEM * sum(len(part) for part in fingerprint(values) if isinstance(part, tuple))
        self._spent += _STEPS_FOR_A_STATE + len(state.values) // 4 + (text + extra_bytes) // _BYTES_FOR_A_STEP

    def spent_on(self, cause: str) -> str:
        return f"its limit of {self.most:,} steps{cause}. Keep it within bounds, or raise --max-steps."
