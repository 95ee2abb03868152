"""Times the readers of drawn charts, and prints a Markdown table:  python tests/bench/drawings.py

Every run draws its charts from a fresh seed: a third of the boxes are questions, and every twenty are a group.
"""

import json
import sys
from pathlib import Path
from random import Random

from run import SEED, heading, row, scratch, timed

sys.path.append(str(Path(__file__).parent.parent))
from charts import edge, model, packed, shape, text

SIZES = 50, 1000, 10_000
WORDS = "roll the die and add your bonus then compare it with each target in reach before damage".split()
GROUP = 20


def graph(size):
    """Each box's words, and the arrows as (source, target, label)."""
    random = Random(SEED)
    boxes = ["Start", *(f"{' '.join(random.choices(WORDS, k=8))} {n}{'.?'[n % 3 == 1]}" for n in range(1, size))]
    arrows = [(n, n + 1, "Yes" if n % 3 == 1 else "") for n in range(size - 1)]
    return boxes, arrows + [(n, max(0, n - random.randrange(30)), "No") for n in range(1, size - 1, 3)]


def grouped(lines, opening, closing):
    for first in range(0, len(lines), GROUP):
        yield from (opening.format(first), *lines[first : first + GROUP], closing)


def mermaid(boxes, arrows):
    nodes = grouped([f'n{n}["{words}"]' for n, words in enumerate(boxes)], "subgraph g{}", "end")
    return "\n".join(["flowchart TD", *nodes, *(f"n{a} -->{label and f'|{label}|'} n{b}" for a, b, label in arrows)])


def states(boxes, arrows):
    nodes = grouped([f"n{n} : {words}" for n, words in enumerate(boxes)], "state g{} {{", "}")
    return "\n".join(["stateDiagram-v2", *nodes, *(f"n{a} --> n{b} : {label}" for a, b, label in arrows)])


def dot(boxes, arrows):
    nodes = grouped(
        [f'n{n} [label="{words}"]' for n, words in enumerate(boxes)], "subgraph cluster{0} {{ label=g{0}", "}"
    )
    return "\n".join(["digraph {", *nodes, *(f'n{a} -> n{b} [label="{label}"]' for a, b, label in arrows), "}"])


def drawio(boxes, arrows):
    """Each Yes is loose text beside an arrow that is not attached."""
    cells = [
        shape(f"g{n}", f"g{n}", -20, 150 * n - 20, "swimlane", size=(400, 150 * GROUP))
        for n in range(0, len(boxes), GROUP)
    ]
    cells += [shape(f"n{n}", f"<b>{words}</b>", 0, 150 * n, "html=1") for n, words in enumerate(boxes)]
    for a, b, label in arrows:
        if label == "Yes":
            cells += [edge(f"n{a}", (60, 150 * b)), text(f"t{a}", label, 65, 150 * a + 80)]
        else:
            cells.append(
                edge(f"n{a}", f"n{b}", label, "edgeStyle=orthogonalEdgeStyle", bends=[(300, 150 * a)] if label else [])
            )
    return f"<mxfile><diagram>{packed(model(*cells))}</diagram></mxfile>"


def canvas(boxes, arrows):
    card = {"type": "text", "x": 0, "width": 200, "height": 60}
    nodes = [card | {"id": f"n{n}", "text": f"*{words}*", "y": 150 * n} for n, words in enumerate(boxes)]
    frame = {"type": "group", "x": -20, "width": 400, "height": 150 * GROUP}
    nodes += [frame | {"id": f"g{n}", "label": f"g{n}", "y": 150 * n - 20} for n in range(0, len(boxes), GROUP)]
    edges = [
        {"id": f"e{n}", "fromNode": f"n{a}", "toNode": f"n{b}", "label": label}
        for n, (a, b, label) in enumerate(arrows)
    ]
    return json.dumps({"nodes": nodes, "edges": edges}, indent=1)


def graphml(boxes, arrows):
    nodes = [f'<node id="n{n}"><data key="label">{words}</data></node>' for n, words in enumerate(boxes)]
    edges = [f'<edge source="n{a}" target="n{b}"><data key="label">{label}</data></edge>' for a, b, label in arrows]
    return "\n".join(["<graphml><graph>", *nodes, *edges, "</graph></graphml>"])


FORMATS = {
    "Mermaid flowchart": ("mmd", mermaid),
    "Mermaid states": ("mmd", states),
    "Mermaid in Markdown": ("md", lambda *chart: f"# Rules\n```mermaid\n{mermaid(*chart)}\n```"),
    "DOT": ("dot", dot),
    "draw.io, compressed": ("drawio", drawio),
    "Canvas": ("canvas", canvas),
    "GraphML": ("graphml", graphml),
}


def checked(suffix, write, size):
    Path(f"chart.{suffix}").write_text(write(*graph(size)), encoding="utf-8")
    seconds, _ = timed(f"check chart.{suffix}")
    return f"{seconds:.2g} s"


if __name__ == "__main__":
    with scratch():
        heading("`check`", *(f"{size:,} boxes" for size in SIZES))
        for name, (suffix, write) in FORMATS.items():
            row(name, *(checked(suffix, write, size) for size in SIZES))
