"""The flow that `flowrun new` writes."""

import re
from uuid import uuid4

from flowrun.bundled import template_text
from flowrun.story.script import macro_script
from flowrun.text import capitalised


def starter(name: str) -> str:
    title = " ".join(re.split(r"[-_\s:]+", name)).strip()
    fields = {"title": capitalised(title), "ifid": str(uuid4()).upper(), "script": macro_script()}
    return template_text("starter.twee").format_map(fields)
