"""How much work a search, and the reckoning after it, may do."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time

from flowrun import limits
from flowrun.engine.memory import fingerprint
from flowrun.engine.state import State
from flowrun.program.model import Program
from flowrun.program.values import COLLECTIONS
from flowrun.progress import Progress, Stage

_STEPS_FOR_A_STATE = 4
_BYTES_FOR_A_STEP = 200
_BYTES_FOR_AN_ITEM = 12
JUMPS_FOR_A_STEP = 4
_CHOICES_FOR_A_STEP = 20
_STEPS_BETWEEN_GLANCES = 50
_HEADROOM = 33 << 20  # So large that it is only mapped, and never filled.


class Exhausted(Exception):
    """The budget is spent."""


class Budget:
    """Counts steps, and watches the clock. A state that is kept counts as several, so steps bound memory too.

    The other limits grow with the number of steps that is allowed.
    """

    def __init__(self, program: Program, most_steps: int | None, progress: Progress | None, rows: int = 1) -> None:
        places = len(program.story.passages) + rows
        self.most = most_steps or max(limits.SEARCH_STEPS, limits.STEPS_FOR_A_PASSAGE * places)
        scale = self.most / limits.SEARCH_STEPS
        self.most_moves = int(limits.RECKONED_MOVES * scale)
        self.most_bits = 8 * limits.FRACTION_BYTES * max(scale, 1)
        self.most_nodes = min(int(limits.DIAGRAM_NODES * max(scale, 1)), 1 << 30)
        self.seconds = limits.SEARCH_SECONDS * max(scale, 1)
        self.spent, self._next_glance, self._progress = 0, 0, progress
        self._began, self._is_lifted = process_time(), False

    def spend(self, steps: int) -> None:
        if self._is_lifted:
            self.report("looking for the way to each fault", self.elapsed / self.seconds)
            return
        self.spent += steps
        if self.spent >= self._next_glance:
            if self.spent > self.most:
                raise Exhausted
            bytes(_HEADROOM)  # With its very last byte gone, Python may abort before a MemoryError can be caught.
            self._next_glance = min(self.spent + _STEPS_BETWEEN_GLANCES, self.most + 1)
            self.report(f"{self.spent:,} steps searched", max(self.spent / self.most, self.elapsed / self.seconds))

    def report(self, words: str, share: float) -> None:
        """Tell how far the work has come, and stop it if its time is up."""
        if self.elapsed > self.seconds * (1 + self._is_lifted):
            raise Exhausted
        if self._progress:
            self._progress(Stage(words, share))

    def count_work(self, state: State) -> None:
        """A step that jumps on and on, or offers a great many choices, counts as several."""
        self.spent += state.work // JUMPS_FOR_A_STEP + len(state.choices) // _CHOICES_FOR_A_STEP

    def keep(self, state: State) -> None:
        values = state.values.values()
        kinds = set(map(type, values))
        text = sum([len(value) for value in values if isinstance(value, str)]) if str in kinds else 0
        if not COLLECTIONS.isdisjoint(kinds):
            text += _BYTES_FOR_AN_ITEM * sum(len(part) for part in fingerprint(values) if isinstance(part, tuple))
        self.spent += _STEPS_FOR_A_STATE + len(state.values) // 4 + text // _BYTES_FOR_A_STEP

    def wait(self, seconds: float) -> None:
        """Count time that another process has spent."""
        self._began -= seconds

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """For going back over what a search has found, which takes no steps, and may take as long again."""
        self._is_lifted = True
        try:
            yield
        finally:
            self._is_lifted = False

    @property
    def limit(self) -> str:
        """The limit that was met, in words."""
        if self.spent > self.most:
            return f"its limit of {self.most:,} steps"
        return f"its limit of {self.seconds:,.0f} seconds" if self.elapsed > self.seconds else "its limit of memory"

    @property
    def elapsed(self) -> float:
        return process_time() - self._began
