"""A theme to start from."""

import json

from flowrun import bundled
from flowrun.errors import FlowError
from flowrun.theme.entries import offer
from flowrun.theme.words import replaceable

_FURNITURE = """\
# logo = "logo.svg"
# header = "A line at the top of each page"
# footer = "A line at the foot of each page"
# language = "en"
"""


def starter(name: str) -> str:
    if name not in (known := bundled.themes()):
        raise FlowError(f'There is no bundled theme "{name}".{offer(name, known)}')
    remark, _, keys = known[name].read_text(encoding="utf-8").partition("\n")
    phrases = (json.dumps(phrase, ensure_ascii=False) for phrase in replaceable())
    words = "".join(f"# {phrase} = {phrase}\n" for phrase in phrases)
    return f"{remark}\n{_FURNITURE}{keys}\n[words]\n{words}"
