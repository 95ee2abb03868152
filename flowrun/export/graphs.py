"""The graph in other tools' languages: DOT, Mermaid and GraphML."""

import json
import re

from flowrun.export import Job

_DOT_STYLES = {"link": None, "goto": "dashed", "include": "dotted"}
_MERMAID_ARROWS = {"link": "-->", "goto": "-.->", "include": "-.-o"}
# What Mermaid would take for HTML, Markdown, an address or an icon; the start of a list; and a keyword that it finds
# even inside quotes.
_MERMAID_MARKUP = re.compile(
    r"""["#&<>`\\*_$%|\[\]~@]|:(?! )|(?<=www)\.|^[-+=]|^[0-9](?=[0-9]*[.)])|(?<=direction)\s""", re.IGNORECASE
)


def to_dot(job: Job) -> str:
    from graphviz import Digraph, escape, nohtml

    from flowrun.export.outline import outline_of

    job.compiled().require_start()
    title, notes, nodes, edges, look = outline_of(job, edge_width=34)
    colours, flush = look.theme.colours, r"\r" if look.backwards else r"\l"

    def label(centred: list[str], lines: list[str]) -> str:
        head, body = ([str(escape(line.replace("&", "&amp;"))) for line in part] for part in (centred, lines))
        return str(nohtml(r"\n\n".join(filter(None, [r"\n".join(head), "".join(line + flush for line in body)]))))

    font = {"fontname": "Helvetica", "fontsize": "11", "fontcolor": colours.ink}
    dot = Digraph(
        graph_attr={
            "label": label([title], notes),
            "labelloc": "t",
            "ordering": "out",
            "bgcolor": colours.paper,
            **font,
        },
        node_attr={"shape": "box", "style": "rounded,filled", "margin": "0.14,0.08", **font},
        edge_attr={"color": colours.arrow, **font},
    )
    members: dict[str, list[str]] = {}
    for node in nodes:
        paint = colours.paint(node.shape)
        dot.node(
            node.id,
            nohtml(label(node.title, node.lines) if node.title else label(node.lines, [])),
            fillcolor=paint.fill,
            color=paint.line,
            fontcolor=None if paint.ink == colours.ink else paint.ink,
            penwidth="2.5" if node.is_start else None,
            peripheries="2" if node.is_ending else None,
        )
        if node.group:
            members.setdefault(node.group, []).append(node.id)
    for index, (group, ids) in enumerate(members.items()):
        style = {"label": label([group], []), "color": colours.line}
        with dot.subgraph(name=f"cluster{index}", graph_attr=style) as cluster:
            for id in ids:
                cluster.node(id)
    for source, target, lines, kind in edges:
        dot.edge(source, target, label(lines, []) if lines else None, style=_DOT_STYLES[kind])
    return str(dot.source)


def to_mermaid(job: Job) -> str:
    from flowrun.export.outline import outline_of

    title, notes, nodes, edges, look = outline_of(job, edge_width=22)
    lines = ["flowchart TD"]
    if job.layout == "chart":
        # Mermaid would wrap the lines again at 200 pixels.
        heading = json.dumps(title, ensure_ascii=False).replace("<", r"\u003c").replace("%", r"\u0025")
        lines[:0] = ["---", f"title: {heading}", "config: {flowchart: {wrappingWidth: 640}}", "---"]
    shapes: dict[str, list[str]] = {}
    for node in nodes:
        opening, closing = ("([", "])") if (node.is_ending or node.is_start) and len(node.lines) < 3 else ("[", "]")
        head = _mermaid_text(node.title)
        words = "<br>".join(
            filter(None, [f"<b>{head}</b>" if head and node.lines else head, _mermaid_text(node.lines)])
        )
        lines.append(f'    {node.id}{opening}"{words or " "}"{closing}')
        shapes.setdefault(node.shape, []).append(node.id)
    for source, target, label, kind in edges:
        words = f'|"{_mermaid_text(label)}"|' if label else ""
        lines.append(f"    {source} {_MERMAID_ARROWS[kind]}{words} {target}")
    for node in nodes:
        if node.is_start and notes:
            lines.append(f'    {node.id} -.- notes["{_mermaid_text(notes)}"]')
            shapes.setdefault("step", []).append("notes")
    for shape, ids in shapes.items():
        fill, line, ink, *_ = look.theme.colours.paint(shape)
        lines += f"    classDef {shape} fill:{fill},stroke:{line},color:{ink}", f"    class {','.join(ids)} {shape}"
    return "\n".join(lines) + "\n"


def to_graphml(job: Job) -> str:
    """networkx would write a passage's edges grouped by target, and their order is part of the rules."""
    from flowrun.templating import rendered

    program = job.compiled()
    places = set(program.places)
    edges = ((name, way) for name in program.places for way in program.edges(name) if way.target in places)
    return rendered("graph.graphml", program=program, edges=edges) + "\n"


def _mermaid_text(lines: list[str]) -> str:
    """Numeric entities are left as text, but for two dollar signs, which start a formula unless parted."""
    text = "<br>".join(_MERMAID_MARKUP.sub(lambda found: f"#{ord(found[0])};", line) for line in lines)
    return re.sub("(?<=#36;)(?=#36;)", "#8203;", text)
