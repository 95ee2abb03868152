"""Installs flowrun and its tools into .venv and tests/js, then runs every check. Arguments go on to pytest."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def run(*command):
    print("+", *command, flush=True)
    if status := subprocess.run(
        [shutil.which(command[0], path=TOOLS) or shutil.which(command[0]) or command[0], *command[1:]], cwd=ROOT
    ).returncode:
        sys.exit(status)


def install_chromium():
    if shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    if Path("/etc/debian_version").exists() and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-qqy", "--no-install-recommends", "chromium")
    else:
        run("playwright", "install", "--with-deps", "chromium")


if not shutil.which("pip", path=TOOLS):
    venv.create(TOOLS.parent, with_pip=True)
run("python", "-m", "pip", "install", "--quiet", "--editable", ".[dev]")
install_chromium()
run("ruff", "check")
run("ruff", "format", "--check")
run("mypy")
run("lint-imports")
run("npm", "ci", "--prefix", "tests/js", "--ignore-scripts", "--no-audit", "--no-fund")
run("npm", "run", "check", "--prefix", "tests/js")
run("pytest", "--numprocesses", "auto", "--quiet", *sys.argv[1:])
