"""Where a play stands, and what it waits for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from flowrun.errors import Location
from flowrun.program.dice import Dice
from flowrun.program.nodes import Link, Question
from flowrun.program.prose import Piece
from flowrun.program.values import Answer, Scalar

if TYPE_CHECKING:
    from flowrun.engine.revision import Draft

# Does one thing to a run, and returns the instruction to run next, or None on reaching a prompt.
Instruction: TypeAlias = Callable[["Run"], "Instruction | None"]
# A flow's variables, and under names with # in them the engine's own.
Variables: TypeAlias = dict[str, Any]
# What loops, widgets and captures that are under way must remember; and what each captured link has kept.
FRAMES, CAPTURED = "#frames", "#captured"
GIVEN = "#given"  # The settings that a restart begins with.


class Choice(NamedTuple):
    """`slot` is where the link's captured values are, if it has any. One that `repeats` may be added many times."""

    label: str
    target: str | None
    usual: bool
    link: Link
    resume: Instruction
    slot: int | None = None
    repeats: bool = False


class Edge(NamedTuple):
    """The start of a region, or with no names the end of one."""

    names: tuple[str, ...]


class Cursor(NamedTuple):
    depth: int


Item: TypeAlias = Piece | Choice | Edge | Cursor


class Page(NamedTuple):
    """The passage as it stands, in a flow where that can change. Play goes alike from pages with one `outline`.

    It is `touched` once a link has been taken in it, and `stale` while it has changes that no scene has shown.
    """

    items: Sequence[Item] = ()
    outline: tuple[object, ...] = ()
    depth: int = 0
    touched: bool = False
    stale: bool = False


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
    """A question, with the answers that it has `listed`, or a roll of some `dice`."""

    question: Question
    listed: Sequence[Scalar]
    dice: Dice | None
    resume: Instruction

    @property
    def is_list(self) -> bool:
        """Whether its answers are shown as a list to choose from."""
        return self.question.kind in ("pick", "yesno")

    @property
    def options(self) -> Sequence[Answer]:
        """Every answer. Play never needs those of dice, which can be very many."""
        return self.dice.results if self.dice else self.listed


class Fault(NamedTuple):
    """The rules broke down. `code` is the finding that a check would report.

    The rules that overlap are `related`, and the variable that was read with no value is `unset`.
    """

    code: str
    message: str
    at: Location
    related: tuple[Location, ...] = ()
    unset: str = ""


Prompt: TypeAlias = Menu | Query | Fault


class Broken(Exception):
    """Carries a fault out of a running instruction."""

    def __init__(
        self, code: str, message: str, at: Location, related: tuple[Location, ...] = (), unset: str = ""
    ) -> None:
        self.fault = Fault(code, message, at, related, unset)


class Scene(NamedTuple):
    """Text shown in one passage. It `opens` the passage, or goes on after an answer.

    A `whole` one is all of a passage that has changed, and stands in place of what was shown of it before.
    """

    passage: str
    opens: bool
    pieces: list[Piece]
    whole: bool = False


class Visit(NamedTuple):
    """A passage as it was entered, for links that go back in time."""

    passage: str
    values: Variables
    earlier: "Visit | None"


class State(NamedTuple):
    """A point of play. Nothing in it changes, however many steps are taken from it.

    The fields from `entered` on tell what the step that led here did: the passages it entered and included, the id of
    each branch, link, jump and call that it took, what it showed, how much `work` that was, and the first piece of
    logic that it `skipped`, as a forgiving story does.
    """

    passage: str
    values: Mapping[str, Any]
    prompt: Prompt
    choices: Sequence[Choice]
    jump: tuple[str, Location] | None
    visit: Visit | None
    page: Page | None = None
    entered: Sequence[str] = ()
    included: Sequence[str] = ()
    fired: Sequence[str] = ()
    scenes: Sequence[Scene] = ()
    work: int = 0
    skipped: Fault | None = None

    def as_start(self) -> "State":
        """The same position, with no account of how play came to it."""
        return State(self.passage, self.values, self.prompt, self.choices, self.jump, self.visit, self.page)

    @property
    def awaits_hidden_roll(self) -> bool:
        return isinstance(self.prompt, Query) and self.prompt.question.kind == "draw"


class Run:
    """A step that is under way: the only thing that instructions change."""

    __slots__ = (*State._fields, "hops", "rounds", "seen", "draft", "failed_at")
    prompt: Prompt
    draft: "Draft"
    failed_at: Location

    def __init__(
        self,
        passage: str,
        values: Variables,
        jump: tuple[str, Location] | None = None,
        visit: Visit | None = None,
    ) -> None:
        self.passage, self.values, self.jump, self.visit = passage, values, jump, visit
        self.page: Page | None = None
        self.choices: list[Choice] = []
        self.entered: list[str] = []
        self.included: tuple[str, ...] = ()
        self.fired: list[str] = []
        self.scenes: list[Scene] = []
        self.hops = self.work = 0
        self.rounds: dict[Instruction, int] | None = None
        self.seen: set[object] | None = None
        self.skipped: Fault | None = None

    def finished(self) -> State:
        position = self.passage, self.values, self.prompt, self.choices, self.jump, self.visit, self.page
        account = self.entered, self.included, self.fired, self.scenes, self.hops + self.work, self.skipped
        return tuple.__new__(State, position + account)


def scenes_of(states: Iterable[State]) -> list[Scene]:
    """What a run of states shows. A hidden roll can fall in the middle of a sentence, so it makes no break."""
    scenes: list[Scene] = []
    runs_on = False
    for state in states:
        first, *rest = state.scenes
        if runs_on and first.whole:
            scenes[-1] = first._replace(pieces=first.pieces.copy())
        elif runs_on:
            scenes[-1].pieces.extend(first.pieces)
        scenes += [scene._replace(pieces=scene.pieces.copy()) for scene in (rest if runs_on else state.scenes)]
        runs_on = state.awaits_hidden_roll
    return scenes
