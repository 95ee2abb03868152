"""The walk file: one text format for recorded tests and witnesses. docs/walks.md describes it."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from flowrun.engine.answers import literal
from flowrun.engine.state import Choice, Fault, Menu, Query
from flowrun.engine.walk import Step, Walk
from flowrun.errors import FlowError, Location, suggestion
from flowrun.program.values import Answer, shown

VERSION = 2
_HEADING = re.compile(r"flowrun\s+walk\s+(\d{1,9})")
_SETUP = ("with", "from", "set", "edition")
_MOVES = ("choose", "answer", "roll", "draw", "at", "expect", "fault")
_WITH_VALUE = ("set", "answer", "roll", "expect")


class Line(NamedTuple):
    """`subject` is a variable, a passage, a choice, a module or a fault's code."""

    verb: str
    subject: str
    value: Answer
    at: Location


class Record(NamedTuple):
    lines: list[Line]
    version: int = VERSION

    def subjects(self, verb: str) -> list[str]:
        return [line.subject for line in self.lines if line.verb == verb]

    @property
    def settings(self) -> dict[str, Answer]:
        return {line.subject: line.value for line in self.lines if line.verb == "set"}

    @property
    def moves(self) -> list[Line]:
        return [line for line in self.lines if line.verb in _MOVES]


def read_record(text: str, file: str) -> Record:
    numbered = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    content = [(Location(file, number), line) for number, line in numbered if line and line[0] != "#"]
    at, first = content[0] if content else (Location(file, 1), "")
    if not (heading := _HEADING.fullmatch(first)):
        raise FlowError(f'This is not a walk: its first line must be "flowrun walk {VERSION}".', at)
    if not 1 <= int(heading[1]) <= VERSION:
        raise FlowError(f"This walk is in format {heading[1]}, which needs a newer flowrun.", at)
    return Record([_read_line(line, at) for at, line in content[1:]], int(heading[1]))


def heading(walk: Walk, modules: Sequence[str]) -> list[str]:
    program = walk.machine.program
    return [
        f"flowrun walk {VERSION}",
        *(f"with {_written(module)}" for module in modules),
        *([f"from {_written(program.start)}"] if program.starts_midway else []),
        *(f"set {name} = {_written(value)}" for name, value in walk.settings.items()),
    ]


def moves(steps: Sequence[Step]) -> Iterator[str]:
    for step in steps:
        prompt = step.before.prompt
        if isinstance(prompt, Menu) and isinstance(step.answer, int):
            yield f"choose {choice_names(prompt.choices)[step.answer]}"
        elif isinstance(prompt, Query) and prompt.question.kind == "draw":
            yield f"draw {step.answer}"
        elif isinstance(prompt, Query) and not step.by_setting:
            yield f"{'roll' if prompt.dice else 'answer'} {prompt.question.variable} = {_written(step.answer)}"


def write_record(walk: Walk) -> str:
    """The walk, with what holds at its end as expectations."""
    ending = [
        f"at {_written(walk.passage)}",
        *(f"expect {name} = {expectation(value)}" for name, value in walk.values.items()),
    ]
    if isinstance(walk.prompt, Fault):
        ending = [f"fault {walk.prompt.code}"]
    return "\n".join([*heading(walk, walk.machine.program.modules), "", *moves(walk.steps), "", *ending]) + "\n"


def choice_names(choices: Sequence[Choice]) -> list[str]:
    """Each choice as "label -> target", with a count after any that repeats an earlier one."""
    names: dict[str, None] = {}
    for number, choice in enumerate(choices, 1):
        name = " ".join(
            (choice.label if choice.target in (None, choice.label) else f"{choice.label} -> {choice.target}").split()
        )
        names[f"{name} ({number})".strip() if name in names or not name else name] = None
    return list(names)


def _read_line(line: str, at: Location) -> Line:
    verb, rest = [*line.split(None, 1), ""][:2]
    if verb not in _SETUP + _MOVES:
        raise FlowError(f'A line of a walk cannot start with "{verb[:40]}".{suggestion(verb, _SETUP + _MOVES)}', at)
    name, equals, value = rest.partition("=")
    if not rest or (verb in _WITH_VALUE and not (equals and name.strip())):
        raise FlowError(f'Write this line like "{verb} {"hp = 3" if verb in _WITH_VALUE else "..."}".', at)
    if verb in _WITH_VALUE:
        return Line(verb, name.strip().removeprefix("$"), _read_value(value.strip(), at), at)
    if verb == "choose":
        return Line(verb, " ".join(rest.split()), "", at)
    return Line(verb, shown(_read_value(rest, at)) if rest[0] == '"' else rest, literal(rest), at)


def _read_value(text: str, at: Location) -> Answer:
    try:
        return str(json.loads(text)) if text.startswith('"') else literal(text)
    except ValueError:
        raise FlowError("This quoted text is not closed, or has a bad \\ escape.", at) from None


def _written(value: Answer) -> str:
    """Text is quoted only where it would otherwise be read as something else."""
    if isinstance(value, str) and (
        literal(value) != value or not value.isprintable() or value[:1] in '" ' or value[-1] == " "
    ):
        return json.dumps(value, ensure_ascii=False)
    return shown(value)


def expectation(value: Any) -> str:
    """One of a walk's values, as its `expect` line has it."""
    return _written(value) if isinstance(value, int | str) else json.dumps(value, ensure_ascii=False)
