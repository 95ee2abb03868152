"""A flow as plain nodes and edges, with their words in short lines, for tools that do their own layout."""

import re
from collections.abc import Iterable
from textwrap import wrap
from typing import NamedTuple

from flowrun.export import Job
from flowrun.paper.headings import repeats_title
from flowrun.paper.look import Look, look_of
from flowrun.program.prose import Block
from flowrun.sheet.copy import Copy, Line, Section, closed, run_in, stop_among
from flowrun.sheet.groups import groups_of
from flowrun.text import visible

# In characters.
_NODE_WIDTH, _NOTE_WIDTH = 40, 64
_RANGE = re.compile(r"\d \w{1,2} [−-]?\d")


class Node(NamedTuple):
    """`shape` is as a chart has it."""

    id: str
    title: list[str]
    lines: list[str]
    shape: str
    is_start: bool
    group: str = ""

    @property
    def is_ending(self) -> bool:
        return self.shape in ("good", "bad", "plain")


class Edge(NamedTuple):
    source: str
    target: str
    label: list[str]
    kind: str


class Outline(NamedTuple):
    """`notes` are what the reader writes down and does first, and whom the rules are by."""

    title: str
    notes: list[str]
    nodes: list[Node]
    edges: list[Edge]
    look: Look


def outline_of(job: Job, edge_width: int) -> Outline:
    """Ids are generated: a name could read as a port or a keyword."""
    look = look_of(job.story, job.theme)
    return _with_rules(job.copy(), look, edge_width) if job.layout == "chart" else _of_names(job, look)


def _of_names(job: Job, look: Look) -> Outline:
    program = job.compiled()
    possible, groups = job.copy().sections if job.settings else program.story.passages, groups_of(program)
    ids = {name: f"n{index}" for index, name in enumerate(name for name in program.places if name in possible)}
    nodes = [
        Node(
            id,
            _wrapped([name], _NODE_WIDTH, look),
            [],
            "plain" if name in program.endings else "step",
            name == program.start,
            visible(groups.get(name, "")),
        )
        for name, id in ids.items()
    ]
    edges = [
        Edge(id, ids[way.target], [], way.kind)
        for name, id in ids.items()
        for way in program.edges(name)
        if way.target is not None and way.target in ids
    ]
    return Outline(visible(program.title), [], nodes, edges, look)


def _with_rules(copy: Copy, look: Look, edge_width: int) -> Outline:
    ids = {key: f"n{index}" for index, key in enumerate(copy.sections)}
    nodes = [_node(ids[key], section, key == copy.start, look) for key, section in copy.sections.items()]
    edges = [
        Edge(ids[key], ids[line.target], _wrapped(_told(line), edge_width, look), "link" if line.label else "goto")
        for key, section in copy.sections.items()
        for line in section.lines
        if line.target
    ]
    blanks = (f"{name}: {value or '____'}" for name, value in copy.blanks)
    notes = [*blanks, *_lines(copy.preparation), *_lines(copy.source), look.theme.footer]
    return Outline(visible(copy.title), _wrapped(notes, _NOTE_WIDTH, look), nodes, edges, look)


def _node(id: str, section: Section, is_start: bool, look: Look) -> Node:
    lines = [*_lines(section.text), *(told for line in section.lines if not line.target for told in _told(line))]
    title = [] if repeats_title(section) else [section.title]
    return Node(id, _wrapped(title, _NODE_WIDTH, look), _wrapped(lines, _NODE_WIDTH, look), section.shape, is_start)


def _lines(text: list[Block]) -> list[str]:
    return [
        {"bullet": "• ", "number": f"{number}. "}.get(block.kind, "") + line
        for block in text
        for number, line in enumerate(block.text.split("\n"), 1)
    ]


def _told(line: Line) -> list[str]:
    cue, text = ": ".join(filter(None, (line.condition, line.label))), _lines(run_in(line.text))
    return [f"{closed(cue, stop_among([cue]))} {text[0]}".strip(), *text[1:]] if text else [cue]


def _wrapped(lines: Iterable[str], width: int, look: Look) -> list[str]:
    """A range such as "8 to 19" stays on one line."""
    tied = (_RANGE.sub(lambda found: found[0].replace(" ", "\0"), visible(line)) for line in lines)
    return [look.line(part.replace("\0", " ")) for line in tied for part in wrap(line, width, break_on_hyphens=False)]
