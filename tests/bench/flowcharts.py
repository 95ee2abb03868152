"""Sets the flowchart beside dot's, and times it. Prints Markdown tables:  python tests/bench/flowcharts.py [PART...]

The parts are "looks", "limit" and "speed". dot gets flowrun's DOT export of each chart, with the names that would
repeat a box's words taken out, tight spacing, and the better of two directions and two ways up.
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from itertools import combinations, pairwise
from pathlib import Path
from random import Random
from statistics import median

import peers
import pygraphviz
from run import heading, row
from shapes import story

sys.path.append(str(Path(__file__).parent.parent))
from drawn import Drawn
from procedures import procedure
from support import BUNDLED, FLOWRUN, ROOT, SHARED, flow_of

import flowrun

ROOM = 595.28 - 56.7, 841.89 - 56.7
PATIENCE = 60


def ours(flow, paper):
    with warnings.catch_warnings(action="ignore"):
        chart = Drawn(flow.render("svg", paper=paper))
    return chart, max(1, round(chart.page.bottom / {"a4": 841.89, "letter": 792}[paper]))


def by_dot(flow):
    """The type size at which dot's drawing fits one A4 page, and its crossings."""
    results = []
    for direction in "TB", "LR":
        graph = pygraphviz.AGraph(string=flow.render("dot").decode())
        graph.graph_attr.update(label="", rankdir=direction, nodesep=0.15, ranksep=0.25)
        for node in graph.nodes():
            node.attr.update(label=node.attr["label"].split(r"\n\n", 1)[-1], margin="0.06,0.04", height=0.1)
        graph.layout("dot")
        size = list(map(float, graph.graph_attr["bb"].split(",")))[2:]
        scale = max(min(room[0] / size[0], room[1] / size[1]) for room in (ROOM, ROOM[::-1]))
        results.append((11 * scale, crossings([(edge[1], curve(edge.attr["pos"])) for edge in graph.edges()])))
    return max(results)


def curve(spline):
    points = [complex(*map(float, pair.split(","))) for pair in spline.split() if pair[0] not in "es"]
    pieces = (points[at : at + 4] for at in range(0, len(points) - 1, 3))
    shares = [step / 6 for step in range(6)]
    along = [
        a * (1 - t) ** 3 + 3 * b * t * (1 - t) ** 2 + 3 * c * t * t * (1 - t) + d * t**3
        for a, b, c, d in pieces
        for t in shares
    ]
    return list(pairwise([*along, points[-1]]))


def crossings(curves):
    """As for flowrun, arrows to one box may meet."""

    def parts(one, other):
        (start, end), turn = one, lambda point: ((point - one[0]) * (one[1] - one[0]).conjugate()).imag
        return start != end and turn(other[0]) * turn(other[1]) < 0

    pairs = ((one, other) for (to, one), (other_to, other) in combinations(curves, 2) if to != other_to)
    return sum(parts(a, b) and parts(b, a) for one, other in pairs for a in one for b in other)


def looks():
    heading("Chart", "Arrows", "A4", "Crossings", "Letter", "Crossings", "`dot` on A4", "Crossings")
    for source in [*BUNDLED, *sorted(path for path in SHARED.glob("charts/*") if path.suffix != ".tsv")]:
        flow, cells = flowrun.load(source), []
        for paper in "letter", "a4":
            chart, pages = ours(flow, paper)
            cells[:0] = f"{chart.type_size:g} pt" + f", {pages} pages" * (pages > 1), len(chart.crossings)
        size, crossed = by_dot(flow)
        row(flow.name, len(chart.arrows), *cells, f"{size:.1f} pt", crossed)


def limit():
    heading("Random charts", "Links a box", "On one A4 page", "On one Letter page")
    for boxes, characters, rejoining in (40, 2800, 1), (50, 3500, 0.25), (50, 3500, 1):
        flows = [flow_of(procedure(seed, boxes, characters, rejoining=rejoining)) for seed in range(100, 106)]
        whole = [f"{sum(ours(flow, paper)[1] == 1 for flow in flows)} of {len(flows)}" for paper in ("a4", "letter")]
        links = median(flow.graph.number_of_edges() / boxes for flow in flows)
        row(f"{boxes} boxes, {characters:,} characters", f"{links:.1f}", *whole)


def stillness():
    """Three words are put into one box. A box has moved if it is no longer left of, or above, the same others."""
    heading("Flows", "Rewordings", "That moved a box")
    sizes = (8, 400), (10, 500), (12, 700), (16, 1800), (18, 1000), (20, 900), (25, 1500)
    kinds = {
        "Bundled": [(ROOT / f"flows/{name}.twee").read_text(encoding="utf-8") for name in BUNDLED],
        "Random, of 8 to 25 boxes": [procedure(seed, *size) for seed, size in enumerate(sizes, 200)],
    }
    for kind, sources in kinds.items():
        moved = []
        for twee in sources:
            before = ours(flow_of(twee), "a4")[0].arrangement
            spots = [
                each.end() for each in re.finditer(r"(?<![\[\w])(?:You are|Your|Box\d+x) (?=[a-z])(?![^<>]*>>)", twee)
            ]
            edits = (f"{twee[:at]}now quite plainly {twee[at:]}" for at in Random(0).sample(spots, min(4, len(spots))))
            moved += (ours(flow_of(edit), "a4")[0].arrangement != before for edit in edits)
        row(kind, len(moved), sum(moved))


def timed(command, runs):
    """The medians of the time on the clock and on the processor."""
    times = []
    for _ in range(runs):
        start, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        try:
            subprocess.run(
                command, check=True, capture_output=True, timeout=PATIENCE * (1 + 9 * (command[:3] == FLOWRUN))
            )
        except subprocess.TimeoutExpired:
            return f"stopped at {PATIENCE} s, with {sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before:.3g} s of CPU"
        times.append((time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before))
    return "{:.3g} s, with {:.3g} s of CPU".format(*map(median, zip(*times, strict=True)))


def speed():
    heading("Chart as PDF", "flowrun", "`dot`, to SVG")
    for size in 500, 10_000:
        Path(f"{size}.twee").write_text(story("mixed", size, 1))
    for name, source, runs in (
        ("Forge", "forge-dying", 3),
        ("500 passages", "500.twee", 3),
        ("10,000 passages", "10000.twee", 1),
    ):
        Path("graph.dot").write_bytes(flowrun.load(source).render("dot"))
        row(
            name,
            timed([*FLOWRUN, "export", source, "-o", "out.pdf"], runs),
            timed(peers.dot("graph.dot"), 1) if runs > 1 else "",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in sys.argv[1:] or ("looks", "limit", "stillness", "speed"):
            {"looks": looks, "limit": limit, "stillness": stillness, "speed": speed}[part]()
