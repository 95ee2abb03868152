"""flowrun's own words on cards, in a book and on a map, which a theme may replace."""

from typing import Literal, TypeAlias

Printed: TypeAlias = Literal[
    "End",
    "Start at card 1. Take the line that applies, and go to the card that it points to.",
    "Start at 1. Take the line that applies, and go to its number.",
    "Start at 1. Read the section, take the line that applies, and turn to its number.",
    "turn to {number}",
    "Map",
    "Boxes {first} to {last}",
    "start",
    "ending",
    "finding",
    "choice",
    "jump",
    "include",
    "go on at box {number}",
    "and more",
]
