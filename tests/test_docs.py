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


def test_every_limit_is_stated():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    spelled = {
        name: f"{getattr(limits, name) >> 20} MB"
        for name in ("FILE_BYTES", "FONT_BYTES", "PICTURE_BYTES", "ALL_PICTURES_BYTES")
    }
    spelled |= {"INTEGER": "2^53", "ODDS_ERROR": "1e-9"}
    stated = {name: spelled.get(name, f"{value:,}") for name, value in vars(limits).items() if name.isupper()}
    assert [name for name, value in stated.items() if f"| {value}" not in page] == []
