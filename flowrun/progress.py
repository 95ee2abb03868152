"""How long work tells of its progress."""

from collections.abc import Callable
from typing import TypeAlias

# Called now and then with a few words, such as "40,000 steps searched".
Progress: TypeAlias = Callable[[str], None]
