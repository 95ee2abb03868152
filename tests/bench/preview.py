"""Times the preview from a save to the screen, in Chromium. Prints a Markdown table:  python tests/bench/preview.py

The flow is Forge, and then ten copies of it in a row. Each save is made once the page is up to date. Beside the
clock's time is the server's own on the processor, which a busy machine does not stretch. That needs Linux.
"""

import os
import re
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from playwright.sync_api import sync_playwright
from shapes import forges

sys.path.append(str(Path(__file__).parent.parent))
from previews import drawn, previewing, settled
from support import launch_chromium

RUNS = 5


def reworded(twee, word):
    return re.sub(r"Did \w+ attack", f"Did {word} attack", twee, count=1)


def with_a_new_step(twee, word):
    """Near the start, so that every later box has another number."""
    onward = re.search(r"<<usual>>\[\[No->(\w+)\]\]", twee)
    step = f"\n:: {word}\nIs {word} so?\n[[Yes->Nonlethal]]\n{onward[0]}<</usual>>\n"
    return twee.replace(onward[0], f"<<usual>>[[No->{word}]]", 1) + step


def on_processor(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def timed(page, process, path, twee, word):
    """By the clock and on the processor: until the new chart is painted, and until every part is final."""
    began = perf_counter(), on_processor(process)
    path.write_text(twee, encoding="utf-8")
    page.wait_for_function("(word) => document.getElementById('chart').textContent.includes(word)", arg=word)
    page.evaluate("new Promise(requestAnimationFrame)")
    shown = perf_counter() - began[0], on_processor(process) - began[1]
    settled(page)
    return *shown, perf_counter() - began[0], on_processor(process) - began[1]


def main():
    print("| Flow | Edit | Chart on screen | Processor | All parts final | Processor |\n" + "|---" * 6 + "|")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = launch_chromium(playwright).new_page(viewport={"width": 1440, "height": 900}, bypass_csp=True)
        page.set_default_timeout(120_000)
        for count in map(int, sys.argv[1:] or (1, 10)):
            twee, path = forges(count), Path(folder, "forge.twee")
            path.write_text(twee, encoding="utf-8")
            with previewing(path) as process:
                page.goto(process.address)
                drawn(page, "attack")
                settled(page)
                for name, edit in ("Words", reworded), ("A new step", with_a_new_step):
                    runs = []
                    for word in (f"Word{len(name)}x{run}" for run in range(RUNS)):
                        twee = edit(twee, word)
                        runs.append(timed(page, process, path, twee, word))
                    figures = " | ".join(f"{median(each):.2f} s" for each in zip(*runs, strict=True))
                    print(f"| {count} × Forge, {page.text_content('#caption')} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
