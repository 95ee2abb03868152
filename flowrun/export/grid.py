"""A quick layout for any number of passages: a row for each distance from the start."""

from collections.abc import Collection
from math import isqrt

from flowrun.program.model import Program


def grid(program: Program, names: Collection[str]) -> dict[str, tuple[int, int]]:
    """The column and row of each name. A crowded row wraps, so that the whole stays roughly square."""
    widest, wanted, targets = max(8, isqrt(len(names))), set(names), program.targets
    cells: dict[str, tuple[int, int]] = {}
    unseen, row = dict.fromkeys(program.story.passages, True), 0
    level = [program.start] if unseen.pop(program.start, False) else []
    while level or unseen:
        if not level:
            level, unseen = list(unseen), {}
        members = [name for name in level if name in wanted]
        for index, name in enumerate(members):
            cells[name] = index % widest, row + index // widest
        row += -(-len(members) // widest)
        level = [target for name in level for target in targets[name] if unseen.pop(target, False)]
    return cells
