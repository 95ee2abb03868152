"""What many tests share."""

import shutil
import signal
import subprocess
import sys
from html import escape
from pathlib import Path
from textwrap import dedent

import pytest

from flowrun import Flow, bundled
from flowrun.engine.state import Menu, Query
from flowrun.story.model import Story
from flowrun.story.twee import read_twee

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
BUNDLED = list(bundled.flows())
FLOWRUN = [sys.executable, "-m", "flowrun"]
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public stories are not beside this checkout")

AWKWARD_NAMES = ['Say "yes": a\\b', "</script><b>&amp;", "Bør Щит Ωμέγα", "#set $x *y* @z", "red\x1b[31m"]
# A table's key, a row's range and its cell, and what is stored. A row that does not fit stores "missed".
AS_BOOKS_PRINT_THEM = [
    ("-1", "–3 to –1", "–1", -1),
    ("1500", "1,000–1,999", "12,000", 12000),
    ("1500", "2,000+", "1", "missed"),
    ("-2", "6-", "''30%''", 30),
    ("5", "4/5", "//Good//", "Good"),
    ("100", "10, 100", "$n", 3),
    ('"Sword, long"', "Sword, long", "$n days", "3 days"),
]
THREE_PASSAGES = ':: Start\n<<roll "$r" "1d6" "Luck">><<if $r gt 3>>[[Won]]<<else>>[[Lost]]<</if>>\n:: Won [end]\nYes.\n:: Lost [end]\nNo.'
# "Climbing. Roll 1d20 and add your strength." After a fall: "Your penalty is -2."
HEBREW = """
    :: StoryTitle
    טיפוס
    :: Start
    הטילו 1d20 והוסיפו את הכוח שלכם.
    [[הצלחתי->למעלה]] [[נכשלתי->נזק 2d6+1]]
    :: נזק 2d6+1 [end]
    הקנס שלכם הוא −2.
    :: למעלה [end]
    הגעתם לראש החומה.
"""


def heed_ctrl_c():
    """Tests that were started in the background would pass on to a child that it is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def flow_of(twee, format="SugarCube", start=None):
    story = Story("test.twee", format=format)
    read_twee(dedent(twee).lstrip("\n"), "test.twee", story)
    return Flow(Path("test.twee"), story, start=start)


def awkward_twee():
    """Names and text that would be markup in one format or another. In the text they are escaped as entities."""

    def header(name):
        return name.replace("\\", "\\\\").replace("[", "\\[")

    def entities(text):
        return "".join(f"&#{ord(letter)};" if letter in "$*#" else escape(letter) for letter in text)

    def argument(text):
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'

    links = "".join(f'<<link "Way {index}" {argument(name)}>><</link>>\n' for index, name in enumerate(AWKWARD_NAMES))
    rest = "".join(f":: {header(name)} [end]\nText {entities(name)}\n" for name in AWKWARD_NAMES)
    return f":: StoryTitle\n</title><i>T\n:: Start\n{links}{rest}"


def run(*arguments, input="", **options):
    command = [*FLOWRUN, *map(str, arguments)]
    result = subprocess.run(command, input=input, capture_output=True, encoding="utf-8", timeout=300, **options)
    assert "Traceback" not in result.stderr, result.stderr
    return result


def found(flow, **options):
    """The findings as (code, line)."""
    return [(finding.code, finding.at.line) for finding in flow.check(**options).findings]


def wander(walk, random, steps):
    """Answer at random, and yield the walk after each answer."""
    for _ in range(steps):
        prompt = walk.prompt
        if isinstance(prompt, Query):
            walk.take(prompt.dice.roll(random) if prompt.dice and prompt.dice.faces else random.choice(prompt.options))
        elif isinstance(prompt, Menu) and prompt.choices:
            walk.take(random.randrange(len(prompt.choices)))
        else:
            return
        yield walk


def launch_chromium(playwright):
    """The machine's own Chromium, or else the one that "playwright install" fetched."""
    return playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser"))
