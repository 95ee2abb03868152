"""Tries each limit from both sides, with 1 GB of memory:  python tests/bench/limits.py [--slow] [WORDS ...]

It runs the cases of limit_cases.py whose limit or title has one of the WORDS, or else all. The side of a case that
takes minutes runs only with --slow, and is otherwise listed as not run.

The cap is RLIMIT_DATA, which counts all that a process could write to, touched or not. So peak resident memory is
given too.
"""

import os
import re
import resource
import signal
import subprocess
import sys
from collections import deque
from contextlib import chdir
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from limit_cases import CASES

from flowrun import limits

CAP = 1 << 30
MOST_SECONDS = 900
NO_MEMORY = "There is not enough memory"


class Run(NamedTuple):
    status: int
    said: str
    seconds: float
    megabytes: float
    written: set[Path]


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.alarm(MOST_SECONDS)


def write(case, size):
    made = case.files(size)
    for name, content in (made if isinstance(made, dict) else {"a.twee": made}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def run(case, size):
    """Another process makes the files, since a child's peak memory starts at its parent's."""
    with TemporaryDirectory() as folder, TemporaryDirectory() as state, chdir(folder):
        (writer := get_context("fork").Process(target=write, args=(case, size))).start()
        writer.join()
        assert writer.exitcode == 0
        given = set(Path().iterdir())
        process = subprocess.Popen(
            [sys.executable, "-m", "flowrun", *case.command.format(size).split()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"XDG_STATE_HOME": state, "TMPDIR": state, "RUST_BACKTRACE": "0"},
            preexec_fn=capped,
        )
        said = "".join(line.decode(errors="replace") for line in deque(process.stdout, maxlen=200))
        _, status, usage = os.wait4(process.pid, 0)
        seconds, written = usage.ru_utime + usage.ru_stime, set(Path().iterdir()) - given
        return Run(os.waitstatus_to_exitcode(status), " ".join(said.split()), seconds, usage.ru_maxrss / 1024, written)


def verdict(case, result, side):
    """In capitals if it is a failure."""
    if case.too_big == side and result.status == -signal.SIGABRT and "memory allocation" in result.said:
        return "LEFT A FILE" if result.written else "needs more memory, and a library aborts"
    if result.status not in (0, 1, 2) or "Traceback" in result.said:
        return "CRASHED"
    if result.status and result.written:
        return "LEFT A FILE"
    if NO_MEMORY in result.said:
        return "needs more memory, and says so" if case.too_big == side else "OUT OF MEMORY"
    if side == "past" and case.says:
        if not re.search(case.says, result.said):
            return "WRONG MESSAGE"
        return "stops, and says so" if result.seconds < case.seconds else "STOPS LATE"
    is_done = result.status == 0 and ("-o" in case.command.split()) == bool(result.written)
    return "works" if is_done and not (case.says and re.search(case.says, result.said)) else "DOES NOT WORK"


def main(*arguments):
    words, failures = [each.lower() for each in arguments if each != "--slow"], 0
    for name in sorted(set(filter(str.isupper, vars(limits))) - {case.limit for case in CASES}):
        print(f"{name} HAS NO CASE")
        failures += 1
    print("| Limit | Case | Size | Result | Time | Memory |\n|---|---|---|---|---|---|")
    for case in CASES:
        if words and not any(word in f"{case.limit} {case.title}".lower() for word in words):
            continue
        for side, size in zip(("within", "past"), case.sizes, strict=False):
            row = f"| {case.limit} | {case.title} | {size:,} |"
            if case.slow == side and "--slow" not in arguments:
                print(f"{row} not run without --slow | | |")
                continue
            result = run(case, size)
            outcome = verdict(case, result, side)
            print(f"{row} {outcome} | {result.seconds:.1f} s | {result.megabytes:.0f} MB |", flush=True)
            if outcome.isupper():
                print(f"    Exit status {result.status}: {result.said[:150]} … {result.said[150:][-250:]}")
                failures += 1
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
