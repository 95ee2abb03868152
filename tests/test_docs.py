"""The manual's examples. A block with `file=NAME` is saved; a console block is run and its output compared,
with ... standing for any text; a Python block is run. A page's blocks share one folder.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

from flowrun import limits

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_session(session):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for example in re.split(r"(?m)^\$ ", session)[1:]:
        command, _, expected = example.partition("\n")
        result = subprocess.run(command, shell=True, env=environment, input="", capture_output=True, encoding="utf-8")
        said = re.sub(r"(?m)^Working: .*\n| +$", "", result.stdout + result.stderr).strip()
        assert re.fullmatch(".*".join(map(re.escape, expected.strip().split("..."))), said, re.DOTALL), (
            f"{command}\n{said}"
        )
        assert result.returncode == 0 or expected.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page):
    text = page.read_text(encoding="utf-8")
    for language, name, content in BLOCK.findall(text):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content, encoding="utf-8")
        elif language == "console":
            run_session(content)
        elif language == "python":
            exec(content, {})
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)", re.sub(r"`[^`]*`", "", BLOCK.sub("", text)))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_finding_has_an_entry_that_shows_it():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "flowrun").rglob("*.py"))
    codes = set(re.findall(r'(?:Finding|Broken|Fault|Misuse)\(\s*"([a-z-]+)"', source))
    entries = dict(
        re.findall(r"(?ms)^## ([a-z-]+)$(.*?)(?=^## |\Z)", (ROOT / "docs/findings.md").read_text(encoding="utf-8"))
    )
    assert entries.keys() == codes
    assert all(f" {code}: " in entry for code, entry in entries.items())


# Words from the row of docs/limits.md that states each limit.
LIMIT_ROWS = dict(
    pair.split(": ")
    for pair in """FILE_BYTES: A file, the files; PASSAGES: Passages, or boxes; ARROWS: Arrows of; HEAPED_SHAPES: heaped on;
OPEN_TAGS: Tags left; NESTING: Depth of; OPERATORS: Operators in; INTEGER: number in rules; TEXT_LENGTH: computed text;
DICE: Dice in one; SIDES: Sides of; KEPT_POOL_FACES: Dice times sides; RANKED_TOTALS: Totals to choose;
ROLLS_IN_BRACES: pair of braces; MULTIPLIED_PAIRS: multiplied by; DICE_CHARACTERS: Characters in dice;
DICE_NUMBER: number in dice; DICE_SPREAD: From the lowest; DICE_RESULTS: Different results; CUT_OFF_DIGITS: exploding die;
JUMPS: Jumps, includes; TRIES_OF_AN_OLD_WALK: Tries at; ITEMS: Items in; ROUNDS_OF_A_LOOP: one other loop;
ROUNDS: all loops; SEARCH_STEPS: Steps of the search; SEARCH_SECONDS: Seconds of; DIAGRAM_NODES: Nodes of;
RECKONED_MOVES: Moves between; FRACTION_BYTES: Bytes of the fractions; ODDS_ERROR: Error of; NEGLIGIBLE: Chance of going;
PRINTED_PASSAGES: in a PDF; PICTURED_PASSAGES: in a PNG; WRITTEN_OUT: written out; DIAGRAMMED: whole flowchart;
BOXES_ON_A_PAGE: Boxes on one; LEAST_PAPER_MM: side of a paper; MOST_PAPER_MM: The longest; LEAST_CARD_MM: side of a card;
LEAST_WITHIN_MARGINS_MM: margins may leave; MOST_MARGIN_MM: A margin,; THEME_BYTES: a theme's file; FONT_BYTES: A font file;
PICTURE_BYTES: A picture's file; ALL_PICTURES_BYTES: pictures together; PICTURE_PIXELS: Pixels of;
PICTURE_SIDE: Pixels along; STEPS_FOR_A_PASSAGE: Steps for each; ODDS_ROWS: Rows of""".replace("\n", " ").split("; ")
)


def figure_in(cell):
    if cell.endswith(" MB"):
        return int(cell.removesuffix(" MB")) << 20
    return pow(*map(int, cell.split("^"))) if "^" in cell else float(cell.replace(",", ""))


def test_every_limit_is_stated_in_its_own_row():
    rows = re.findall(r"(?m)^\| (.*) \| (\d.*) \|$", (ROOT / "docs/limits.md").read_text(encoding="utf-8"))
    stated = {name: [figure_in(cell) for what, cell in rows if words in what] for name, words in LIMIT_ROWS.items()}
    assert stated == {name: [value] for name, value in vars(limits).items() if name.isupper()}
    assert len(rows) == len(stated)
