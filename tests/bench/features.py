"""Times each reader, layout and option, and prints Markdown tables:  python tests/bench/features.py [WORD...]

Words pick the rows that hold them. Each is timed on a flow of Forge's size and on ten times that: as a command, through
the API once its modules are loaded, and as a page in Chromium. A whole run takes under four minutes of processor time.
"""

import gc
import subprocess
import sys
import warnings
from functools import partial
from math import inf
from pathlib import Path
from string import ascii_lowercase
from time import process_time

import drawings
from games import DUEL, SECOND_WIND
from PIL import Image
from playwright.sync_api import sync_playwright
from run import FLOWRUN, heading, launch_chromium, made, once, row, scratch
from shapes import forges

import flowrun
from flowrun.site import build_site

TIMES, BOXES, HIT_POINTS, PATIENCE = (1, 10), 50, 20, 12
HEBREW = str.maketrans(ascii_lowercase, "אבגדהוזחטיכלמנסעפצקרשתךםןף")
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
# Takes the usual answer or the first, and at an ending starts again.
WANDER = """(steps) => {
  document.querySelector("#map [value=close]").click();
  const first = (...selectors) => selectors.map((each) => document.querySelector(each)).find(Boolean);
  while (steps--) first("#controls .usual", "#controls button", "#restart").click();
}"""


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def forge(times):
    return written(f"forge-{times}.twee", forges(times))


def pictured(times):
    """Every tenth passage has a photograph of its own."""
    passages = forges(times).split("\n\n:: ")
    for number in range(9, len(passages), 10):
        Image.effect_noise((200, 150), 60).resize((800, 600)).convert("RGB").save(f"{number}.jpg")
        passages[number] += f"\n[img[{number}.jpg]]"
    return written(f"pictured-{times}.twee", "\n\n:: ".join(passages))


def drawn(suffix, write, times, letters=()):
    boxes, arrows = drawings.graph(BOXES * times)
    return written(f"drawn-{times}.{suffix}", write([words.translate(letters) for words in boxes], arrows))


hebrew = partial(drawn, "mmd", drawings.mermaid, letters=HEBREW)


# Each of these gives the command's arguments, and the same work for the API.


def reading(suffix, write, times):
    source = drawn(suffix, write, times)
    return f"check {source}", lambda: flowrun.load(source).check()


def exporting(output, times, flow=forge, **options):
    source, flags = flow(times), "".join(f" --{name} {value}" for name, value in options.items())
    return f"export {source} -o {output}{flags}", lambda: flowrun.load(source).export(output, **options)


def reckoning(game, times, flags="", rows=1, **options):
    """Both sides have hit points, so the states go as their square."""
    source, most = written("game.twee", f"{game}:: Won [end]\n:: Lost [end]\n"), round(HIT_POINTS * times**0.5)
    settings = {"n": range(most - rows + 1, most + 1)}
    command = f"odds {source} --set n={most - rows + 1}..{most} {flags}"
    return command, lambda: flowrun.load(source).odds(settings, decimal=None, **options)


def resuming(times):
    """The API has no saves, so it replays the same walk."""
    source, name = made("mixed", BOXES * times), f"Walker{times}"
    play = [*FLOWRUN, "play", source, "--as", name, "--record", "saved.walk"]
    subprocess.run(play, input=b"1\n" * (BOXES * times - 2), capture_output=True)
    return f"play {source} --resume --as {name}", lambda: flowrun.load(source).replay("saved.walk")


def publishing(times):
    source = forge(times)
    return f"site {source} -o site", lambda: build_site([flowrun.load(source)], Path("site"))


FEATURES = {
    **{f"Read {name}": partial(reading, *format) for name, format in drawings.FORMATS.items()},
    "Chart, PDF": partial(exporting, "out.pdf"),
    "Chart, PNG": partial(exporting, "out.png"),
    "Chart, SVG on A2": partial(exporting, "out.svg", paper="a2"),
    "Chart, PDF with a theme and pictures": partial(exporting, "out.pdf", flow=pictured, theme="fantasy"),
    "Chart, PDF from right to left": partial(exporting, "out.pdf", flow=hebrew),
    **{layout.title(): partial(exporting, "out.pdf", layout=layout) for layout in ("cards", "book", "map")},
    **{
        f"Cards, {card}": partial(exporting, "out.pdf", layout="cards", card=card)
        for card in ("poker", "tarot", "index")
    },
    **{f"Write {suffix}": partial(exporting, f"out.{suffix}") for suffix in ("drawio", "mmd", "dot", "html")},
    "Odds, a range of 20": partial(reckoning, DUEL, rows=20),
    "Odds, `--of`": partial(reckoning, DUEL, flags="--of hero", of=["hero"]),
    "Odds, `--visits`": partial(reckoning, DUEL, flags="--visits Hero", visits=["Hero"]),
    "Odds, `--best`": partial(reckoning, SECOND_WIND, flags="--best Won", best="Won"),
    "Resume a save": resuming,
    "Site": publishing,
}
PAGES = {
    "Page": lambda times: flowrun.load(forge(times)).export("page.html"),
    "Page with a theme and pictures": lambda times: flowrun.load(pictured(times)).export("page.html", theme="fantasy"),
    "Page from right to left": lambda times: flowrun.load(hebrew(times)).export("page.html"),
}


def when_loaded(work):
    """Its seconds on the processor, in the first run that imports nothing."""
    gc.collect()
    began, modules = process_time(), len(sys.modules)
    work()
    return process_time() - began if len(sys.modules) == modules else when_loaded(work)


def by_command_and_api(feature):
    commands, calls = [], []
    for times in TIMES:
        command, call = feature(times)
        commands.append(once([*FLOWRUN, *command.split()], PATIENCE)[0])
        calls.append(when_loaded(call) if commands[-1] < inf else inf)
    return *commands, *calls


def in_browser(browser, export):
    """For each size: to the first step, to the diagram, and to the step where a long walk stood."""
    for times in TIMES:
        export(times)
        with browser.new_context() as context:
            page = context.new_page()
            busy = stopwatch(page)
            page.goto(Path("page.html").resolve().as_uri())
            first = busy("#passage")
            page.evaluate("document.querySelector('[value=map]').click()")
            diagram = busy("#picture text") - first
            page.evaluate(WANDER, BOXES * times)
            page.reload()
            yield first, diagram, busy("#passage")


def stopwatch(page):
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy(selector):
        """The seconds that the page's own thread has worked, from its loading until that is painted."""
        page.wait_for_selector(selector, state="attached")
        page.evaluate(PAINTED)
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    return busy


def cell(seconds):
    return f"{seconds:.2f} s" if seconds < inf else f"over {PATIENCE} s"


def main(*words):
    def wanted(table):
        return [(name, each) for name, each in table.items() if not words or any(word in name for word in words)]

    warnings.simplefilter("ignore")
    heading("Work", "Command", "Ten times", "API", "Ten times")
    for name, feature in wanted(FEATURES):
        row(name, *map(cell, by_command_and_api(feature)))
    heading("In Chromium", "First step", "Ten times", "Diagram", "Ten times", "Resume", "Ten times")
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for name, export in wanted(PAGES):
            pairs = zip(*in_browser(browser, export), strict=True)
            row(name, *(cell(seconds) for pair in pairs for seconds in pair))


if __name__ == "__main__":
    with scratch():
        main(*sys.argv[1:])
