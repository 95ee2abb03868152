"""How long work tells of its progress."""

from collections.abc import Callable
from typing import TypeAlias

# Called now and then with a few words, such as "40,000 steps searched".
Progress: TypeAlias = Callable[[str], None]


class Stage(str):
    """Such words, with the `share` of the work that is done, or of its limit that is used."""

    share: float

    def __new__(cls, words: str, share: float) -> "Stage":
        stage = super().__new__(cls, words)
        stage.share = share
        return stage
