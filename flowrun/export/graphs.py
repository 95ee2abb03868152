"""The graph in other tools' languages: DOT, Mermaid and GraphML."""

import re
from textwrap import wrap

from flowrun.export import Job
from flowrun.program.exits import Exit
from flowrun.program.model import Program
from flowrun.text import visible

_LINE_WIDTH = 44
_DOT_STYLES = {"link": None, "goto": "dashed", "include": "dotted"}
_MERMAID_ARROWS = {"link": "-->", "goto": "-.->", "include": "-.-o"}


def to_dot(job: Job) -> str:
    """Node ids are generated: in a name, a colon would read as a port."""
    from graphviz import Digraph, nohtml

    from flowrun.paper.diagram import groups_of
    from flowrun.paper.sections import Sheet

    program = job.compiled()
    program.require_start()
    sections = Sheet(program, job.settings).sections if job.layout == "chart" or job.settings else {}
    ids = {name: f"n{index}" for index, name in enumerate(program.places) if name in sections or not job.settings}
    font = {"fontname": "Helvetica", "fontsize": "11"}
    dot = Digraph(
        graph_attr={"label": _dot_text(program.title), "labelloc": "t", "ordering": "out", **font},
        node_attr={"shape": "box", "style": "rounded", **font},
        edge_attr=font,
    )
    for name, node in ids.items():
        section = sections.get(name) if job.layout == "chart" else None
        lines = [line for block in (section.text if section else ()) for line in block.text.split("\n")]
        body = "".join(_dot_text(part) + r"\l" for line in lines for part in wrap(line, _LINE_WIDTH))
        weight = "2.5" if name == program.start else None
        dot.node(
            node,
            nohtml(_dot_text(name) + (body and r"\n\n" + body)),
            penwidth=weight,
            peripheries="2" if name in program.endings else None,
        )
    members: dict[str, list[str]] = {}
    for name, group in groups_of(program).items() if job.layout == "map" else ():
        members.setdefault(group, []).extend([ids[name]] if name in ids else [])
    for index, (group, nodes) in enumerate(members.items()):
        with dot.subgraph(name=f"cluster{index}", graph_attr={"label": _dot_text(group), "color": "gray"}) as cluster:
            for node in nodes:
                cluster.node(node)
    for name, node in ids.items():
        conditions = [way for way in sections[name].ways if way.when] if name in sections else []
        for way in _edges(program, name, ids):
            when = next((each for each in conditions if each.target == way.target), None)
            conditions = [each for each in conditions if each is not when]
            label = ": ".join(filter(None, (when and when.condition, way.label))) if job.layout == "chart" else ""
            dot.edge(node, ids[way.target or ""], _dot_text(label) if label else None, style=_DOT_STYLES[way.kind])
    return str(dot.source)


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
