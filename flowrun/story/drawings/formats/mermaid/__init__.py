"""Mermaid: what comes before a diagram, and which kind it is."""

import re

from flowrun.errors import FlowError, Location
from flowrun.story.drawings.formats.mermaid.flowchart import Flowchart
from flowrun.story.drawings.formats.mermaid.scanner import Scanner
from flowrun.story.drawings.formats.mermaid.states import StateDiagram
from flowrun.story.drawings.model import Drawing, OtherDiagram
from flowrun.text import excerpt

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*+\n(.*?)^[ \t]*+---[ \t]*+$", re.DOTALL | re.MULTILINE)
_TITLE = re.compile(r"^([ \t]*+)title:[ \t]*+(.*)", re.MULTILINE)
_COMMENT = re.compile(r"%%\{(?:[^%]++|%(?!%))*+(?<=\})%%|^[ \t]*+%%.*", re.MULTILINE)
_FLOWCHART = re.compile(r"(?:flowchart(?:-elk)?|graph)(?![\w-])(?:[ \t]++(?:T[BD]|B[TR]|LR|RL|[<>^v])(?!\w))?", re.I)
_STATES = re.compile(r"stateDiagram(?:-v2)?(?![\w-])", re.I)
_OTHER_KIND = re.compile(
    r"(\w+(?=Diagram|Chart|Graph)|gantt|pie|journey|mindmap|timeline|kanban|zenuml|C4|sankey|xychart|block|packet"
    r"|architecture|radar|treemap|\w+(?=-beta))[\w-]*+"
)


def read(text: str, file: str) -> list[Drawing]:
    if text.lstrip().startswith(("```", "~~~")):
        from flowrun.story.drawings.formats import markdown

        return markdown.read(text, file)
    return read_block(text, Location(file, 1))


def read_block(text: str, at: Location) -> list[Drawing]:
    """`at` is where the text's first line is."""
    front = _FRONT_MATTER.match(text)
    if front:
        text = _line_breaks(front) + text[front.end() :]
    scanner = Scanner(_COMMENT.sub(_line_breaks, text), at)
    scanner.skip_to_statement()
    drawing = Drawing(scanner.at, _title(front[1]) if front else "")
    if scanner.take(_FLOWCHART):
        Flowchart(scanner, drawing).read()
    elif scanner.take(_STATES):
        StateDiagram(scanner, drawing).read()
    elif kind := scanner.take(_OTHER_KIND):
        message = f"This is a Mermaid {kind[1]} diagram ({kind[0]}). flowrun reads flowcharts and state diagrams."
        raise OtherDiagram(message, drawing.at)
    else:
        scanner.refuse_stray_title()
        found = f'not "{excerpt(scanner.rest_of_line, 30)}"' if scanner.rest_of_line else "and this one is empty"
        raise FlowError(f'A Mermaid chart starts with "flowchart TD" or "stateDiagram-v2", {found}.', drawing.at)
    return [drawing]


def _line_breaks(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _title(front_matter: str) -> str:
    """A setting deeper in may be called title too."""
    margin = re.match(r"(?:[ \t]*+\n)*+([ \t]*)", front_matter)
    title = next((text.strip() for indent, text in _TITLE.findall(front_matter) if margin and indent == margin[1]), "")
    return title[1:-1] if title[:1] in "\"'" and title[-1:] == title[:1] else title
