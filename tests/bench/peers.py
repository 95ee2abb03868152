"""What flowrun is timed beside. Each peer is a command, or None where it is not installed."""

import shutil
import subprocess
import sys
from importlib.util import find_spec

# The least that Python can do with a story of plain links: cut it up, and count what can be reached.
FLOOR = r"""
import re, sys
text = open(sys.argv[1], encoding="utf-8").read()
targets = re.compile(r"->([^\]]*)").findall
graph = {}
for section in text.split("\n:: "):
    name, _, body = section.partition("\n")
    graph[name] = targets(body)
seen, order = {"P0"}, ["P0"]
for name in order:
    for target in graph.get(name, ()):
        if target not in seen:
            seen.add(target)
            order.append(target)
print(len(order))
"""

ICEPOOL = """
import icepool
from icepool import d
def turn(hp):
    return hp if hp <= 0 or hp >= 500 else hp + (d(20) >= 11).if_else(d(4), -d(6))
print((icepool.Die([250]).map(turn, repeat="inf") <= 0).probability(True) > 0)
"""

EXTWEE = """
import {parseTwee, parseTwine2HTML} from "extwee";
import {readFileSync, writeFileSync} from "fs";
const text = readFileSync(process.argv[1], "utf8");
writeFileSync("extwee.out", text.startsWith("::") ? parseTwee(text).toTwine2HTML() : parseTwine2HTML(text).toTwee());
"""


def floor(path):
    return [sys.executable, "-c", FLOOR, path]


def icepool():
    return [sys.executable, "-c", ICEPOOL] if find_spec("icepool") else None


def extwee(path):
    """Installs Extwee into the working folder."""
    if (
        not shutil.which("npm")
        or subprocess.run(["npm", "install", "--prefix", ".", "extwee@2.3.18"], capture_output=True).returncode
    ):
        return None
    return ["node", "--input-type=module", "-e", EXTWEE, path]


def dot(path):
    """Plain dot, from the Graphviz that pygraphviz carries."""
    return [
        sys.executable,
        "-c",
        "import pygraphviz, sys; pygraphviz.AGraph(sys.argv[1]).draw('dot.svg', prog='dot')",
        path,
    ]
