"""The map: the graph at a glance, cut into as many parts as legible type needs."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from flowrun.analysis.checks.report import check
from flowrun.paper.diagram import (
    MOST_ARROWS,
    MOST_BOXES,
    Box,
    Diagram,
    arrows_of,
    box_for,
    laid_out,
    reading_order,
)
from flowrun.paper.fonts import fallbacks
from flowrun.paper.look import Look
from flowrun.program.model import Program
from flowrun.progress import Progress
from flowrun.sheet.groups import groups_of
from flowrun.text import visible

_PART_SIZE = 22
_JUMPS_TO_A_LINE = 2
_MOST_JUMPS = 40


class Part(NamedTuple):
    """`jumps` holds, for each box and each line of its remarks, the numbers of the boxes elsewhere that it leads to."""

    diagram: Diagram
    jumps: dict[str, list[list[int]]]


class Tiling:
    def __init__(
        self, program: Program, look: Look, fits: Callable[[Diagram], bool], progress: Progress | None, *, typeset: bool
    ) -> None:
        """A map that is `typeset` here needs room for what stands in for the characters that no font has."""
        self.look, self._typeface = look, look.theme.fonts.text
        self.pointer = "→" if ord("→") in self._typeface.face().codes else "»"
        self._stand_ins = (
            fallbacks(set(visible("".join(program.places))), look.theme.fonts).stand_ins if typeset else {}
        )
        program.require_start()
        self.program, self._fits, self._progress = program, fits, progress
        self.faults: dict[str, dict[str, None]] = {}
        for finding in check(program, progress=progress).findings:
            if finding.severity != "note" and finding.code not in ("unsupported", "incomplete"):
                self.faults.setdefault(finding.at.passage, {})[finding.code] = None
        self._arrows, self._groups = arrows_of(program), groups_of(program)
        names = reading_order(program, self._arrows)
        self.numbers = {name: number for number, name in enumerate(names, 1)}
        size = _PART_SIZE if len(names) > MOST_BOXES else len(names)
        self.parts = [part for first in range(0, len(names), size) for part in self._cut(names[first : first + size])]

    def role(self, name: str) -> str:
        program = self.program
        return (
            "start"
            if name == program.start
            else "ending"
            if name in program.endings or not program.targets[name]
            else ""
        )

    def _cut(self, names: list[str]) -> Iterator[Part]:
        if self._progress:
            self._progress(f"{self.numbers[names[0]]:,} of {len(self.numbers):,} passages placed")
        inside = set(names)
        arrows = [arrow for name in names for arrow in self._arrows[name] if arrow.target in inside]
        if len(arrows) <= MOST_ARROWS:
            jumps = {name: self._jumps(name, inside) for name in names}
            boxes = [self._box(name, jumps[name], numbered=len(names) < len(self.numbers)) for name in names]
            for groups in [self._groups, {}][: 2 if inside & self._groups.keys() else 1]:
                diagram = laid_out(boxes, arrows, groups, self._typeface)
                if self._fits(diagram) or len(names) == 1:
                    yield Part(diagram, jumps)
                    return
                if len(names) > _PART_SIZE:
                    break
        middle = min(range(1, len(names)), key=lambda cut: self._cost(names, cut))
        yield from self._cut(names[:middle])
        yield from self._cut(names[middle:])

    def _cost(self, names: list[str], cut: int) -> float:
        """Cut near the middle, and between groups if one ends near it."""
        splits_group = self._groups.get(names[cut - 1], 0) == self._groups.get(names[cut], 1)
        return abs(cut - len(names) / 2) + splits_group * len(names) / 4

    def _jumps(self, name: str, inside: set[str]) -> list[list[int]]:
        numbers = [self.numbers[arrow.target] for arrow in self._arrows[name] if arrow.target not in inside]
        return [numbers[first : first + _JUMPS_TO_A_LINE] for first in range(0, len(numbers), _JUMPS_TO_A_LINE)][
            :_MOST_JUMPS
        ]

    def _box(self, name: str, jumps: list[list[int]], numbered: bool) -> Box:
        remarks = [f"{self.pointer} " + ", ".join(map(str, line)) for line in jumps]
        remarks += [self.look.theme.say("and more")] * (len(jumps) == _MOST_JUMPS) + [
            f"! {code}" for code in self.faults.get(name, ())
        ]
        label = visible(name).translate(self._stand_ins)
        return box_for(name, f"{self.numbers[name]} · {label}" if numbered else label, remarks, self._typeface)
