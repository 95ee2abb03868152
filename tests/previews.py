"""Running a preview, and waiting for its page."""

import signal
import subprocess
from contextlib import contextmanager

from support import FLOWRUN, heed_ctrl_c


@contextmanager
def previewing(*arguments):
    """Yields the process, with its `address`. Ctrl-C must then stop the command quietly."""
    command = [*FLOWRUN, "preview", *map(str, arguments), "--port", "0", "--no-open"]
    process = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=heed_ctrl_c,
    )
    try:
        process.address = process.stdout.readline().strip()
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        try:
            messages = process.communicate(timeout=20)[1]
        finally:
            process.kill()
    assert (process.returncode, messages.splitlines()[1:]) == (0, []), (process.returncode, messages)


def settled(page):
    page.wait_for_selector("#state:text-is('Up to date')")


def drawn(page, words):
    page.wait_for_selector(f"#chart text:has-text('{words}')", state="attached")
