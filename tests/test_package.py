import os
import subprocess
import sys
from pathlib import Path

from support import ROOT


def test_the_wheel_works_away_from_the_checkout_with_no_graphviz():
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", "installed", ROOT], check=True
    )
    alone = os.environ | {"PYTHONPATH": str(Path("installed").resolve()), "PATH": ""}

    def python(*arguments, answers=""):
        return subprocess.run(
            [sys.executable, *arguments], env=alone, input=answers, capture_output=True, text=True, check=True
        ).stdout

    assert "installed" in python("-c", "from flowrun import bundled; print(bundled.FLOWS)")
    assert "You are dead" in python("-m", "flowrun", "play", "forge-dying", answers="1\n1\n")
    assert "0 failed" in python("-m", "flowrun", "test", "forge-dying")
    python("-m", "flowrun", "site", "forge-dying", "-o", "out")
    assert Path("out/forge-dying/map.pdf").read_bytes().startswith(b"%PDF")
    assert Path("installed/flowrun/py.typed").exists()


def test_play_starts_without_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "flowrun", "play", "forge-dying"]
    imported = {
        line.split()[-1]
        for line in subprocess.run(command, input="", capture_output=True, text=True).stderr.splitlines()
    }
    assert "typer" in imported
    assert imported.isdisjoint({"networkx", "jinja2", "typst", "pygraphviz", "flint", "pydantic", "selectolax"})
