"""Sections arranged as numbered steps. A plain outcome is repeated under each choice that leads to it."""

from collections import Counter
from collections.abc import Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from flowrun.program.prose import ITALIC, Block, Text
from flowrun.sheet.copy import Line, Mood, Section, is_filler

# In characters: how much text may be folded under one choice, and how much repeating it may add in all.
_ROOM_UNDER_A_CHOICE = 330
_ROOM_FOR_REPEATS = 450
_MOST_FOLDED = 3
_LINE_END = 30


class Branch(NamedTuple):
    """A way on, with the plain sections that follow it. `onward` labels the last link, which leads to `target`."""

    way: Line
    text: list[Block]
    through: tuple[str, ...]
    ending: Mood | None
    onward: str
    target: str | None


class Step(NamedTuple):
    key: str
    section: Section
    branches: list[Branch]


def arranged(sections: Mapping[str, Section], start: str, *, folding: bool) -> list[Step]:
    """The start first. Each later step is the earliest written of those that the steps so far lead to."""
    if not folding:
        return _numbered(sections, start, set())
    arrivals = Counter(way.target for section in sections.values() for way in section.lines)
    plain = {name for name, section in sections.items() if name != start and _is_plain(section, arrivals[name])}
    steps = _numbered(sections, start, plain)
    # A plain section that had to be numbered after all should not also be spelled out elsewhere.
    if any(name not in plain for step in steps for branch in step.branches for name in branch.through):
        steps = _numbered(sections, start, plain)
    return steps


def _numbered(sections: Mapping[str, Section], start: str, plain: set[str]) -> list[Step]:
    """Takes out of `plain` each section that it has to number."""
    position = {name: index for index, name in enumerate(sections)}
    steps: dict[str, Step] = {}
    shown: set[str] = set()
    for root in [start, *(name for name in sections if name not in plain), *sections]:
        queue = [] if root in shown else [(0, root)]
        while queue:
            _, name = heappop(queue)
            if name in steps:
                continue
            branches = [_branch(way, sections, plain) for way in sections[name].lines]
            steps[name] = Step(name, sections[name], branches)
            shown.add(name)
            for branch in branches:
                shown.update(branch.through)
                if branch.target:
                    plain.discard(branch.target)
                    if branch.target not in steps:
                        heappush(queue, (position[branch.target], branch.target))
    return list(steps.values())


def size_of(text: list[Block]) -> int:
    """The room that text takes, in characters. Each further line leaves one part empty."""
    return max(0, sum(length_of(block.text) + _LINE_END * len(block.lines) for block in text) - _LINE_END)


def length_of(words: str) -> int:
    """A character from outside the alphabets may be printed as its code."""
    return len(words) if words.isascii() else len(words) + 7 * sum(letter > "\u2300" for letter in words)


def _is_plain(section: Section, arrivals: int) -> bool:
    if len(section.lines) > 1 or any(way.when or not way.target for way in section.lines):
        return False
    size = size_of(section.text)
    simple = all(block.kind == "paragraph" for block in section.text)
    return simple and size <= _ROOM_UNDER_A_CHOICE and size * (arrivals - 1) <= _ROOM_FOR_REPEATS


def _branch(way: Line, sections: Mapping[str, Section], plain: set[str]) -> Branch:
    text, onward, target = way.text, "", way.target
    through: tuple[str, ...] = ()
    ending: Mood | None = None
    while target in plain and target not in through and len(through) < _MOST_FOLDED and not ending:
        section = sections[target]
        if size_of(text + section.text) > _ROOM_UNDER_A_CHOICE:
            break
        through += (target,)
        following = section.lines[0] if section.lines else Line("", None, [])
        text = text + _led_by(onward, section.told) + following.text
        ending, onward, target = section.ending, following.label, following.target
    return Branch(way, text, through, ending, onward, target if target in sections else None)


def _led_by(label: str, text: list[Block]) -> list[Block]:
    """A label such as "Next turn" is an instruction too, so it stays when its link is folded away."""
    if is_filler(label):
        return text
    ((first,), *rest) = text[0].lines if text else [[[]]]
    return [Block("paragraph", [[[Text(f"{label}: ", ITALIC), *first]], *rest]), *text[1:]]
