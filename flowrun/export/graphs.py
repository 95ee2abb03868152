"""The graph in other tools' languages: DOT, Mermaid and GraphML."""

import re
from textwrap import wrap

from flowrun.export import Job
from flowrun.program.exits import Exit
from flowrun.program.model import Program
from flowrun.program.prose import Block
from flowrun.sheet.copy import Line
from flowrun.text import visible

_LINE_WIDTH = 44
_DOT_STYLES = {"link": None, "goto": "dashed", "include": "dotted"}
_MERMAID_ARROWS = {"link": "-->", "goto": "-.->", "include": "-.-o"}


def to_dot(job: Job) -> str:
    """Node ids are generated: in a name, a colon would read as a port."""
    from graphviz import Digraph, nohtml

    from flowrun.sheet.groups import groups_of
    from flowrun.sheet.writing import copy_of

    program, with_rules = job.compiled(), job.layout == "chart"
    program.require_start()
    copy = copy_of(program, job.settings) if with_rules or job.settings else None
    places = [name for name in program.places if not (copy and job.settings) or name in copy.sections]
    sections = copy.sections if copy and with_rules else {}
    ids = {name: f"n{index}" for index, name in enumerate(dict.fromkeys([*places, *sections]))}
    font = {"fontname": "Helvetica", "fontsize": "11"}
    front = (
        [*(f"{name}: {value or '____'}" for name, value in copy.blanks), *_lines(copy.preparation)]
        if copy and with_rules
        else []
    )
    dot = Digraph(
        graph_attr={
            "label": r"\n".join(map(_dot_text, [program.title, *front])),
            "labelloc": "t",
            "ordering": "out",
            **font,
        },
        node_attr={"shape": "box", "style": "rounded", **font},
        edge_attr=font,
    )
    for name, node in ids.items():
        section = sections.get(name)
        lines = [*_lines(section.text), *(_told(line) for line in section.lines if not line.target)] if section else []
        body = "".join(_dot_text(part) + r"\l" for line in lines for part in wrap(line, _LINE_WIDTH))
        dot.node(
            node,
            nohtml(_dot_text(section.title if section else name) + (body and r"\n\n" + body)),
            penwidth="2.5" if name == program.start else None,
            peripheries="2" if name in program.endings else None,
        )
    members: dict[str, list[str]] = {}
    for name, group in () if with_rules else groups_of(program).items():
        members.setdefault(group, []).extend([ids[name]] if name in ids else [])
    for index, (group, nodes) in enumerate(members.items()):
        with dot.subgraph(name=f"cluster{index}", graph_attr={"label": _dot_text(group), "color": "gray"}) as cluster:
            for node in nodes:
                cluster.node(node)
    for name, node in ids.items():
        for line in sections[name].lines if name in sections else ():
            if line.target:
                dot.edge(
                    node,
                    ids[line.target],
                    _dot_text(_told(line)) or None,
                    style=_DOT_STYLES["link" if line.label else "goto"],
                )
        for way in _edges(program, name, ids) if name in program.story.passages else ():
            if name not in sections or way.kind == "include":
                dot.edge(node, ids[way.target or ""], style=_DOT_STYLES[way.kind])
    return str(dot.source)


def _lines(text: list[Block]) -> list[str]:
    return [line for block in text for line in block.text.split("\n")]


def _told(line: Line) -> str:
    cue, text = ": ".join(filter(None, (line.condition, line.label))), " ".join(_lines(line.text))
    return f"{cue}. {text}" if cue and text else cue or text


def to_mermaid(job: Job) -> str:
    program = job.compiled()
    ids = {name: f"n{index}" for index, name in enumerate(program.places)}
    lines = ["flowchart TD"]
    for name, node in ids.items():
        opening, closing = ("([", "])") if name in program.endings or name == program.start else ("[", "]")
        lines.append(f"    {node}{opening}{_mermaid_text(name)}{closing}")
    for name, node in ids.items():
        for way in _edges(program, name, ids):
            label = f"|{_mermaid_text(way.label)}|" if way.label.strip() and job.layout == "chart" else ""
            lines.append(f"    {node} {_MERMAID_ARROWS[way.kind]}{label} {ids[way.target or '']}")
    return "\n".join(lines) + "\n"


def to_graphml(job: Job) -> str:
    """networkx would write a passage's edges grouped by target, and their order is part of the rules."""
    from flowrun.templating import rendered

    program = job.compiled()
    places = dict.fromkeys(program.places, "")
    edges = ((name, way) for name in places for way in _edges(program, name, places))
    return rendered("graph.graphml", program=program, edges=edges) + "\n"


def _edges(program: Program, name: str, known: dict[str, str]) -> list[Exit]:
    return [way for way in program.edges(name) if way.target in known]


def _dot_text(text: str) -> str:
    from graphviz import escape

    return str(escape(visible(text).replace("&", "&amp;")))


def _mermaid_text(text: str) -> str:
    """Mermaid reads HTML and Markdown in a label, but leaves numeric entities as text."""
    return '"' + re.sub(r"""["#&<>`\\*_$%|\n\t]|:(?=\S)""", lambda found: f"#{ord(found[0])};", visible(text)) + '"'
