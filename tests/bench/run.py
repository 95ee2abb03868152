"""Times flowrun, and prints Markdown tables:  python tests/bench/run.py [targets] [archives] [scaling] [steps]

"targets" is the table beside peers, less Extwee's two slow runs at 100,000 passages, which are "archives".
Every run makes its stories from a fresh seed. Whole processes are timed on the processor, as the median of a few runs.
"""

import compileall
import os
import resource
import secrets
import signal
import subprocess
import sys
import tempfile
from contextlib import chdir, contextmanager
from math import inf
from pathlib import Path
from statistics import median
from time import perf_counter

import peers
import pexpect
from playwright.sync_api import sync_playwright
from shapes import SHAPES

import flowrun

sys.path.append(str(Path(__file__).parent.parent))
from support import FLOWRUN, THREE_PASSAGES, launch_chromium

SEED = secrets.randbelow(10**6)
SIZES = 50, 1000, 10_000, 100_000
PATIENCE = 240
API = "import flowrun, sys; flow = flowrun.load(sys.argv[1]); flow.graph; flow.walk().answer(1); flow.check()"
COMMANDS = {
    "check": "check {}",
    "play": "play {}",
    "odds": "odds {} --from P{last}",
    "test": "test {} one.walk",
    **{
        name: f"export {{}} -o out --format {name}" for name in ("archive", "json", "graphml", "mermaid", "dot", "html")
    },
    "pdf map": "export {} -o out.pdf --layout map",
    "site": "site {} -o site-{last}",
}
# Typesetting more than this is past flowrun's limit.
MOST_PRINTED = 10_000


def once(command, patience=PATIENCE):
    """Seconds of processor time, which are infinite past the patience, and peak megabytes."""
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    resource.prlimit(process.pid, resource.RLIMIT_CPU, (patience, patience + 1))
    messages = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    if os.waitstatus_to_exitcode(status) == -signal.SIGXCPU:
        seconds = inf
    elif status and "The input ended" not in messages:
        sys.exit(f"{command} failed: {messages}")
    return seconds, usage.ru_maxrss / 1024


def timed(command):
    if isinstance(command, str):
        command = [*FLOWRUN, *command.split()]
    first = once(command)
    runs = [first, *(once(command) for _ in range(6 if first[0] < 0.5 else 2 if first[0] < 3 else 0))]
    return median(seconds for seconds, _ in runs), max(memory for _, memory in runs)


def cell(seconds, memory):
    return f"stopped at {PATIENCE} s" if seconds == inf else f"{seconds:.3g} s, {memory:.0f} MB"


def made(shape, size):
    path = Path(f"{shape}-{size}.twee")
    if not path.exists():
        # In a process of its own: a child's peak memory starts from that of its parent.
        script = f"from shapes import story; print(story({shape!r}, {size}, {SEED}))"
        with path.open("w") as file:
            subprocess.run([sys.executable, "-c", script], stdout=file, cwd=Path(__file__).parent, check=True)
    return str(path)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def beside(work, ours, peer="", theirs=None):
    mine, other = timed(ours), theirs and timed(theirs)
    row(work, cell(*mine), f"{peer}: {cell(*other)}" if other else "", f"{mine[0] / other[0]:.3g}" if other else "")


def targets():
    heading("Work", "flowrun", "Beside", "Ratio")
    bare = [sys.executable, "-c", "import typer"]
    beside("`list`", "list", "importing typer", bare)
    beside("`play forge-dying`, to its first prompt and out", "play forge-dying", "importing typer", bare)
    beside(
        "`check`, 100,000 passages", f"check {made('mixed', 100_000)}", "the floor", peers.floor(made("mixed", 100_000))
    )
    plain = [*FLOWRUN, "play", made("mixed", 10_000)]
    beside("`play`, 10,000 passages with logic in each", f"play {made('sugarcube', 10_000)}", "plain links", plain)
    beside("`check`, 100,000 passages with logic in each", f"check {made('sugarcube', 100_000)}")
    beside("`export` to `html`, 100,000 passages", f"export {made('mixed', 100_000)} -o page.html")
    beside_extwee(10_000)
    Path("three.twee").write_text(THREE_PASSAGES)
    sizes = (f"{len(flowrun.load(source).render('html')) / 1000:.2f} kB" for source in ("three.twee", "forge-dying"))
    row("A page for three passages; for Forge", "; ".join(sizes), "", "")


def archives():
    heading("Work", "flowrun", "Beside", "Ratio")
    beside_extwee(100_000)


def beside_extwee(size):
    source = made("mixed", size)
    beside(f"Twee to archive, {size:,}", f"export {source} -o a.html --format archive", "Extwee", peers.extwee(source))
    beside(f"Archive to Twee, {size:,}", "export a.html -o a.twee", "Extwee", peers.extwee("a.html"))


def scaling():
    Path("one.walk").write_text("flowrun walk 2\nat P0\n")
    heading("Command", *(f"{size:,} passages" for size in SIZES))
    for name, command in COMMANDS.items():
        sizes = [size for size in SIZES if size <= MOST_PRINTED or name not in ("pdf map", "site")]
        row(name, *(cell(*timed(command.format(made("mixed", size), last=size - 1))) for size in sizes))
    row(
        "API: load, graph, walk, check",
        *(cell(*timed([sys.executable, "-c", API, made("mixed", size)])) for size in SIZES),
    )
    heading("Shape", *(f"{size:,} passages" for size in SIZES))
    for shape in list(SHAPES)[1:]:
        for name in "check", "play", "html":
            row(f"{shape}: {name}", *(cell(*timed(COMMANDS[name].format(made(shape, size)))) for size in SIZES))


def steps():
    heading("A step of play, 10,000 passages", "Median", "Slowest of 200")
    for shape in "mixed", "sugarcube":
        source = made(shape, 10_000)
        for place, times in ("terminal", terminal_steps(source)), ("page", page_steps(source)):
            row(f"{shape}, {place}", f"{median(times):.1f} ms", f"{max(times):.1f} ms")


def terminal_steps(source):
    child = pexpect.spawn(FLOWRUN[0], [*FLOWRUN[1:], "play", source], env=os.environ | {"NO_COLOR": "1"})
    child.delaybeforesend = None
    child.expect_exact("\n> ")
    times = []
    for _ in range(200):
        started = perf_counter()
        child.send("1")
        child.expect_exact("\n> ")
        times.append((perf_counter() - started) * 1000)
    child.close()
    return times


def page_steps(source):
    flowrun.load(source).export("page.html")
    step = "() => { const t = performance.now(); document.querySelector('.choice').click(); document.body.offsetTop; return performance.now() - t }"
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        page.goto(Path("page.html").resolve().as_uri())
        return [page.evaluate(step) for _ in range(200)]


@contextmanager
def scratch():
    """An empty folder to work and to save in, with flowrun's bytecode compiled."""
    compileall.compile_dir(Path(flowrun.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["XDG_STATE_HOME"] = folder
        print(f"Seed {SEED}")
        yield


if __name__ == "__main__":
    parts = {part.__name__: part for part in (targets, archives, scaling, steps)}
    with scratch():
        for name in sys.argv[1:] or parts:
            parts[name]()
