"""What flowrun is timed beside. Each peer is a command, or None where it is not installed."""

import shutil
import subprocess
import sys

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

EXTWEE = """
import {parseTwee, parseTwine2HTML} from "extwee";
import {readFileSync, writeFileSync} from "fs";
const text = readFileSync(process.argv[1], "utf8");
writeFileSync("extwee.out", text.startsWith("::") ? parseTwee(text).toTwine2HTML() : parseTwine2HTML(text).toTwee());
"""


def floor(path):
    return [sys.executable, "-c", FLOOR, path]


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
