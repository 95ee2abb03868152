"""How long work tells of its progress, and learns that it is no longer wanted."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeAlias

# Called now and then with a few words, such as "40,000 steps searched".
Progress: TypeAlias = Callable[[str], None]
# Set for work that may be called off, which it does by raising.
heed: ContextVar[Callable[[], None]] = ContextVar("heed")


def checkpoint() -> None:
    """For a loop that has no progress to tell, but can be long."""
    if ask := heed.get(None):
        ask()


class Stage(str):
    """Such words, with the `share` of the work that is done, or of its limit that is used."""

    share: float

    def __new__(cls, words: str, share: float) -> "Stage":
        stage = super().__new__(cls, words)
        stage.share = share
        return stage
