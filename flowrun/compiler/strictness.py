"""How strictly a story is read, and the findings that follow from it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from flowrun.compiler.markup import Parsed
from flowrun.compiler.placement import placement_mistakes
from flowrun.compiler.scripts import moves_in
from flowrun.compiler.types import type_mistakes
from flowrun.findings import Finding
from flowrun.program.model import Program, Strictness
from flowrun.program.nodes import Logic, Unsupported
from flowrun.story.model import Story
from flowrun.text import counted, listed


class Reading:
    """A story is held to the flow language if it `declares` so, by using an added macro, or if it tags an ending
    and has no `foreign` logic. Only the first changes how it plays.
    """

    def __init__(
        self, story: Story, story_format: str, parsed: Mapping[str, Parsed], logic: Iterable[Logic], script: str
    ) -> None:
        self.flawed, self.script = [each for each in parsed.values() if each.warnings or each.errors], script
        causes = {node.cause for node in logic if isinstance(node, Unsupported)}
        self.has_unknowns = bool(causes or script)
        scripted = bool("script" in causes or script)
        self.foreign = scripted or "foreign" in causes
        self.declares = any(each.declares for each in parsed.values())
        has_ending = any("end" in passage.tags for passage in reversed(story.passages.values()))
        self.rules = self.declares or (story_format == "sugarcube" and has_ending and not self.foreign)
        self.strictness = Strictness(self.rules, not self.declares, scripted, moves_in(script))

    @property
    def has_outsiders(self) -> bool:
        """Whether code that flowrun cannot see may define macros and set variables."""
        return self.foreign and not self.declares

    def findings(self, program: Program) -> Iterator[Finding]:
        marks = [mark for mark in program.every(Unsupported) if mark.reason]
        mistakes = [(mark.at, mark.reason) for mark in marks if self._is_mistake(mark)]
        if self.rules:
            mistakes += type_mistakes(program)
        if self.declares:
            mistakes += placement_mistakes(program)
        for at, reason in dict.fromkeys(mistakes):
            yield Finding("syntax", "error", at, f"In {at.source}: {reason}")
        for each in self.flawed:
            yield from (Finding("syntax", "warning", at, message) for at, message in each.warnings.items())
            for at, reason in each.errors.items():
                yield Finding("format-error", "warning" if self.rules else "error", at, f"In {at.source}: {reason}")
        passed_over = [mark for mark in marks if not self._is_mistake(mark)]
        if passed_over and (self.foreign or not mistakes):
            yield _summary(passed_over)
        if self.script:
            message = "The story has a script of its own. flowrun never runs scripts, and cannot tell what it changes."
            yield Finding("unsupported", "warning", program.story.script_at or program.story.top, message)

    def _is_mistake(self, mark: Unsupported) -> bool:
        return {"mistake": True, "refusal": self.rules, "stray": not self.has_outsiders}.get(mark.cause, False)


def _summary(marks: list[Unsupported]) -> Finding:
    kinds = listed((f"{kind} ({count})" for kind, count in Counter(map(_kind_of, marks)).most_common()), most=8)
    message = f"flowrun cannot run {counted(len(marks), 'piece')} of logic: {kinds}."
    return Finding(
        "unsupported", "warning", marks[0].at, f"{message} The first is {marks[0].at.source}: {marks[0].reason}"
    )


def _kind_of(mark: Unsupported) -> str:
    source = mark.at.source
    if macro := re.match(r"<<[\w=-]+|\([\w$-]+:", source):
        return macro[0] + (">>" if source[0] == "<" else ")")
    return {"<": "script", "[": "link or block", "{": "insert"}.get(source[:1], "variable")
