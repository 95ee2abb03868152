"""The statements of a Mermaid state diagram."""

import re

from flowrun import limits
from flowrun.errors import FlowError
from flowrun.story.drawings.formats.mermaid.scanner import Scanner, label
from flowrun.story.drawings.model import Arrow, Box, Drawing, Group, Shape, too_deep
from flowrun.story.drawings.words import Words, from_text

_NAME = r"""(?:[^\s:;{}"<\[%-]|-(?![->]))++"""
_STATE = re.compile(rf"[ \t]*+(\[\*\]|{_NAME})(:::(?:\w|-(?!-))++)?")
_TRANSITION = re.compile(r"[ \t]*+-->")
_DESCRIPTION = re.compile(r"[ \t]*+:(.*)")
_DECLARATION = re.compile(
    rf"""state[ \t]++(?:"([^"]*+)"[ \t]*+as[ \t]++)?({_NAME})(:::[\w-]++)?"""
    r"""[ \t]*+(?:(?:<<|\[\[)(choice|fork|join)(?:>>|\]\]))?""",
    re.IGNORECASE,
)
_OPEN, _CLOSE = re.compile(r"\s*+\{"), re.compile(r"\}")
_NOTE = re.compile(rf"note[ \t]++(?:left|right) of[ \t]++({_NAME})", re.IGNORECASE)
_NOTE_LINES = re.compile(r"(.*?)^[ \t]*+end note\b", re.DOTALL | re.MULTILINE | re.IGNORECASE)
_LOOSE_NOTE = re.compile(r'note[ \t]++"([^"]*+)".*', re.IGNORECASE)
_LAYOUT = re.compile(r"hide empty description|scale[ \t]++\d.*|--(?![->])|#.*")


class StateDiagram:
    def __init__(self, scanner: Scanner, drawing: Drawing) -> None:
        self.scanner, self.drawing = scanner, drawing
        self.open_groups: list[Box] = []
        self.composites: list[str] = []
        self.descriptions: dict[str, list[Words]] = {}

    def read(self) -> None:
        scanner, drawing = self.scanner, self.drawing
        while scanner.skip_to_statement():
            self.statement()
        if self.open_groups:
            raise FlowError(
                "Mermaid syntax error: this state has no closing }.", drawing.place(self.open_groups[-1].line)
            )
        for id, parts in self.descriptions.items():
            drawing.add_box(drawing.boxes[id]._replace(words=Words.joined(parts)))
        for id in dict.fromkeys(self.composites):
            box = drawing.boxes.pop(id)
            drawing.groups[id] = Group(id, box.words, box.line, box.group)

    def statement(self) -> None:
        scanner = self.scanner
        if declaration := scanner.take(_DECLARATION):
            self.declare(*declaration.groups(""))
        elif note := scanner.take(_NOTE):
            self.note(note[1])
        elif note := scanner.take(_LOOSE_NOTE):
            self.drawing.notes.append(label(note[1]))
        elif scanner.take(_CLOSE):
            if not self.open_groups:
                raise FlowError("Mermaid syntax error: this } closes no state.", scanner.at)
            self.open_groups.pop()
        elif not (scanner.take_styling(self.drawing) or scanner.take(_LAYOUT)):
            self.state_or_transition()

    def declare(self, description: str, id: str, classes: str, kind: str) -> None:
        self.drawing.add_classes(id, classes)
        box = self.state(id)._replace(line=self.scanner.line)
        if kind:
            self.drawing.add_box(box._replace(words=Words(), shape="question" if kind.lower() == "choice" else "step"))
        for text in filter(None, (description, self.description())):
            self.describe(id, text)
        if self.scanner.take(_OPEN):
            self.open_groups.append(box)
            self.composites.append(id)
            if len(self.open_groups) > limits.NESTING:
                raise too_deep(self.scanner.at)
        else:
            self.scanner.end_statement("{ or the end of the line")

    def state_or_transition(self) -> None:
        scanner, line = self.scanner, self.scanner.line
        source = self.named_state("a state", "start")
        if scanner.take(_TRANSITION):
            target = self.named_state("a state after the arrow", "end")
            self.drawing.add_arrow(Arrow(source, target, label(self.description()).text, line))
        elif description := self.description():
            self.describe(source, description)
        if not scanner.rest_of_line.startswith("}"):
            scanner.end_statement("--> or : or the end of the line")

    def named_state(self, expected: str, star: Shape) -> str:
        """[*] is the start or the end of the state that it stands in."""
        if not (name := self.scanner.take(_STATE)):
            raise self.scanner.expected(expected)
        if name[1] != "[*]":
            self.drawing.add_classes(name[1], name[2] or "")
            return self.state(name[1]).id
        id = f"{star} of {self.group or 'the diagram'}"
        if id not in self.drawing.boxes:
            self.drawing.add_box(Box(id, Words(), self.scanner.line, star, self.group))
        return id

    @property
    def group(self) -> str:
        return self.open_groups[-1].id if self.open_groups else ""

    def state(self, id: str) -> Box:
        """A state belongs to the last composite state that mentions it."""
        box = self.drawing.boxes.get(id) or Box(id, from_text(id), self.scanner.line)
        if self.group and all(outer.id != id for outer in self.open_groups):
            box = box._replace(group=self.group)
        self.drawing.add_box(box)
        return box

    def description(self) -> str:
        found = self.scanner.take(_DESCRIPTION)
        return found[1].strip() if found else ""

    def describe(self, id: str, text: str) -> None:
        self.descriptions.setdefault(id, []).append(label(text))

    def note(self, id: str) -> None:
        scanner, at = self.scanner, self.scanner.at
        if not (text := scanner.take(_DESCRIPTION) or scanner.take(_NOTE_LINES)):
            raise FlowError('Mermaid syntax error: this note has no "end note".', at)
        note = Box(f"note at {scanner.position}", label(text[1]), at.line, "note")
        self.drawing.add_arrow(Arrow(self.state(id).id, note.id, "", at.line, heads=0, dashed=True))
        self.drawing.add_box(note)
