"""How strictly a story is read, and the findings that follow from it."""

import re
from collections import Counter
from collections.abc import Iterator

from flowrun.compiler.markup import Context
from flowrun.compiler.validity import placement_mistakes, type_mistakes
from flowrun.findings import Finding
from flowrun.program.model import Program
from flowrun.program.nodes import Unsupported
from flowrun.story.script import ADDED_MACRO
from flowrun.text import counted, listed


class Strictness:
    """A story is held to the flow language if it `declares` so, by using an added macro, or if it tags an ending
    and has no `foreign` logic.
    """

    def __init__(self, program: Program, context: Context) -> None:
        self.program, self.context = program, context
        marks = [node for node in program.nodes() if isinstance(node, Unsupported)]
        scripts = {_kind_of(mark) for mark in marks if mark.cause == "script"}
        texts = (program.story.passages[name].text for name in program.bodies)
        sugarcube = program.format == "sugarcube"
        self.has_doubts = bool(marks or context.script)
        self.scripted = bool(scripts or context.script or context.held_links)
        self.foreign = self.scripted or any(mark.cause == "foreign" for mark in marks)
        self.declares = sugarcube and any(
            f"{macro}>>" not in scripts for text in texts for macro in ADDED_MACRO.findall(text)
        )
        self.rules = self.declares or (sugarcube and bool(program.endings) and not self.foreign)

    @property
    def has_outsiders(self) -> bool:
        """Whether code that flowrun cannot see may define macros and set variables."""
        return self.foreign and not self.declares

    def findings(self) -> Iterator[Finding]:
        program = self.program
        marks = [node for node in program.logic if isinstance(node, Unsupported) and node.reason]
        mistakes = [(mark.at, mark.reason) for mark in marks if self._is_mistake(mark)]
        if self.rules:
            mistakes += type_mistakes(program)
        if self.declares:
            mistakes += placement_mistakes(program)
        for at, reason in dict.fromkeys(mistakes):
            yield Finding("syntax", "error", at, f"In {at.source}: {reason}")
        for at, message in self.context.warnings.items():
            yield Finding("syntax", "warning", at, message)
        passed_over = [mark for mark in marks if not self._is_mistake(mark)]
        if passed_over and (self.foreign or not mistakes):
            yield _summary(passed_over)
        if self.context.script:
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
