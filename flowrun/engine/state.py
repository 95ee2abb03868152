"""Where a play stands, and what it waits for."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from flowrun.errors import Location
from flowrun.program.dice import Dice
from flowrun.program.expressions import Value
from flowrun.program.nodes import Link, Question
from flowrun.program.prose import Piece

# Does one thing to a state, and returns the instruction to run next, or None on reaching a prompt.
Instruction: TypeAlias = Callable[["State"], "Instruction | None"]


class Choice(NamedTuple):
    label: str
    target: str | None
    usual: bool
    link: Link
    resume: Instruction


class Menu(NamedTuple):
    """The end of a passage. It is an `ending` when tagged as one, or when there is no way on."""

    choices: Sequence[Choice]
    ending: bool

    @property
    def default(self) -> int | None:
        """The index of the usual or only choice."""
        usual = (index for index, choice in enumerate(self.choices) if choice.usual)
        return next(usual, 0 if len(self.choices) == 1 else None)


class Query(NamedTuple):
    """A question or a roll, with the answers that it can take."""

    question: Question
    options: Sequence[Value]
    dice: Dice | None
    resume: Instruction


class Fault(NamedTuple):
    """The rules broke down. `code` is the finding that a check would report."""

    code: str
    message: str
    at: Location


Prompt: TypeAlias = Menu | Query | Fault


class Broken(Exception):
    """Carries a fault out of a running instruction."""

    def __init__(self, code: str, message: str, at: Location) -> None:
        self.fault = Fault(code, message, at)


class Scene(NamedTuple):
    """Text shown in one passage. It `opens` the passage, or goes on after an answer."""

    passage: str
    opens: bool
    pieces: list[Piece]


class Visit(NamedTuple):
    """A passage as it was entered, for links that go back in time."""

    passage: str
    values: dict[str, Value]
    earlier: "Visit | None"


class State:
    """Never changes once a step has returned it.

    `entered`, `included`, `fired` and `scenes` tell what that step did: the passages it entered and included, the
    `id` of each branch, link and jump that it took, and what it showed.
    """

    __slots__ = (
        "choices",
        "entered",
        "fired",
        "hops",
        "included",
        "jump",
        "passage",
        "prompt",
        "scenes",
        "values",
        "visit",
    )
    prompt: Prompt

    def __init__(
        self,
        passage: str,
        values: dict[str, Value],
        choices: Iterable[Choice] = (),
        jump: tuple[str, Location] | None = None,
        visit: Visit | None = None,
    ) -> None:
        self.passage = passage
        self.values = values
        self.choices = list(choices)
        self.jump = jump
        self.visit = visit
        self.hops = 0
        self.entered: list[str] = []
        self.included: tuple[str, ...] = ()
        self.fired: list[int] = []
        self.scenes: list[Scene] = []

    def as_start(self) -> "State":
        """The same position, with no account of how play came to it."""
        fresh = State(self.passage, self.values, self.choices, self.jump, self.visit)
        fresh.prompt = self.prompt
        return fresh

    @property
    def awaits_hidden_roll(self) -> bool:
        return isinstance(self.prompt, Query) and self.prompt.question.kind == "draw"


def scenes_of(states: Iterable[State]) -> list[Scene]:
    """What a run of states shows. A hidden roll can fall in the middle of a sentence, so it makes no break."""
    scenes: list[Scene] = []
    runs_on = False
    for state in states:
        first, *rest = state.scenes
        if runs_on:
            scenes[-1].pieces.extend(first.pieces)
        scenes += [scene._replace(pieces=scene.pieces.copy()) for scene in (rest if runs_on else state.scenes)]
        runs_on = state.awaits_hidden_roll
    return scenes
