"""A character: the walk in play, what came before it, and the walks that restarts left behind."""

from collections.abc import Sequence

from flowrun.engine.settings import checked
from flowrun.engine.state import Fault
from flowrun.engine.walk import Step, Walk
from flowrun.errors import FlowError
from flowrun.program.values import Answer
from flowrun.saves.carrying import carried
from flowrun.saves.format import Entry, Move, Position, SavedWalk, packed, unpacked
from flowrun.saves.moves import entries_of, follow, move_of
from flowrun.saves.positions import differing, position_of
from flowrun.saves.traits import own_variables


class Character:
    """A walk that was carried over an edit starts from its `origin`, and has the log up to there as its `past`."""

    def __init__(self, walk: Walk, earlier: Sequence[SavedWalk] = ()) -> None:
        self.walk, self.earlier = walk, list(earlier)
        self.origin: Position | None = None
        self.past: list[Entry] = []
        self.notices: list[str] = []
        self._own = own_variables(walk.machine.program)
        self._written: list[tuple[Step, Move, list[Entry]]] = []
        self._recall()

    @classmethod
    def restored(cls, fresh: Walk, walks: Sequence[SavedWalk]) -> "Character":
        character = cls(fresh, walks[:-1])
        character._restore(walks[-1])
        return character

    @property
    def log(self) -> list[Entry]:
        return [*self.past, *(entry for _, _, entries in self._steps() for entry in entries)]

    @property
    def status(self) -> str:
        return self.walk.status if self.walk.passage or not self.origin else self.origin["status"]

    @property
    def is_recordable(self) -> bool:
        """Whether a walk file could lead from the start to here."""
        return not self.origin and not any("jump" in move for _, move, _ in self._steps())

    def saved(self) -> SavedWalk:
        walk, origin = self.walk, self.origin
        return SavedWalk(
            edition=walk.machine.program.edition,
            settings={name: packed(value) for name, value in walk.settings.items()},
            origin=origin,
            moves=[move for step, move, _ in self._steps() if not step.by_setting],
            past=len(self.past),
            log=self.log,
            state=origin if origin and not walk.steps else position_of(walk, self._own, origin),
        )

    def restart(self) -> None:
        if self.walk.can_undo or self.past:
            self.earlier.append(self.saved())
        self.walk, self.origin, self.past = self.walk.anew(self.walk.settings), None, []
        self._recall()

    def undo(self) -> None:
        """Take back the player's last answer, or the restart if there has been no answer since."""
        if self.walk.can_undo:
            self.walk.undo()
        elif self.origin:
            raise FlowError("There is nothing to undo since the flow changed.")
        elif self.earlier:
            self._restore(self.earlier.pop())
        else:
            raise FlowError("There is nothing to undo.")

    def _restore(self, saved: SavedWalk) -> None:
        """Under the same rules the moves are taken again, so that they can be undone. Otherwise the state stands."""
        settings, state = self._fitting(saved), saved["state"]
        is_current = saved["edition"] == self.walk.machine.program.edition
        if is_current:
            obstacle = self._begin(settings, saved["origin"], saved["log"][: saved["past"]])
            is_current = all(follow(self.walk, move) for move in saved["moves"]) and self._is_at(state)
        if not is_current:
            obstacle = self._begin(settings, state, saved["log"])
            self.notices.append("The flow has changed. What has happened stands, and the new rules apply from here.")
        if "notice" in state:
            self.notices.append(state["notice"])
        if obstacle and not self.walk.steps:
            self.notices.append(obstacle)
        self.walk.manual = False
        self.walk.advance()
        self._recall()

    def _recall(self) -> None:
        """What earlier walks were told is offered again."""
        moves = (move for walk in self.earlier for move in walk["moves"])
        self.walk.recalled = {move["answer"]: move.get("value") for move in moves if "answer" in move}

    def _begin(self, settings: dict[str, Answer], origin: Position | None, past: list[Entry]) -> str:
        first, obstacle = carried(origin, self.walk.anew(settings)) if origin else (None, "")
        self.walk, self.origin, self.past = self.walk.anew(settings, first, manual=True), origin, past
        return obstacle

    def _is_at(self, state: Position) -> bool:
        if self.origin and not self.walk.steps:
            return state == self.origin
        is_broken = isinstance(self.walk.prompt, Fault)
        return self.walk.passage == state["passage"] and (is_broken or not differing(self.walk.state.values, state))

    def _fitting(self, saved: SavedWalk) -> dict[str, Answer]:
        settings: dict[str, Answer] = {}
        for name, data in saved["settings"].items():
            value = unpacked(data)
            try:
                settings |= checked(self.walk.machine.program, {name: tuple(value) if type(value) is list else value})
            except FlowError as error:
                self.notices.append(f"A saved setting is dropped. {error}")
        return settings

    def _steps(self) -> list[tuple[Step, Move, list[Entry]]]:
        """Only new steps are put into words."""
        steps, written = self.walk.steps, self._written
        while written and (len(written) > len(steps) or written[-1][0] is not steps[len(written) - 1]):
            written.pop()
        written += [(step, move_of(step), entries_of(step, self.walk.machine)) for step in steps[len(written) :]]
        return written
