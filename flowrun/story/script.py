"""The story script that teaches SugarCube the six added macros."""

import json
import re
from dataclasses import replace

from flowrun import limits
from flowrun.bundled import template_text
from flowrun.story.model import Story

ADDED_MACRO = re.compile(r"<<(?:ask|pick|roll|oneof|assert|usual)\b")
_OPENING, _CLOSING = "/* flowrun macros", "/* end of flowrun macros */"


def own_script(story: Story) -> str:
    """The story's JavaScript, less the part that flowrun put there."""
    before, _, rest = story.script.partition(_OPENING)
    _, closed, after = rest.partition(_CLOSING)
    return (before + after if closed else story.script).strip()


def macro_script() -> str:
    """Minified, because it stands in the author's own file."""
    from rjsmin import jsmin

    parts = ["dice", *(f"twine/{name}" for name in ("markup", "replay", "questions", "tables", "macros"))]
    code = "\n".join(jsmin(template_text(f"{part}.js")) for part in parts)
    code = f"const DICE_LIMITS = {json.dumps(limits.for_dice())};\n{code}\n"
    note = "Twine needs this to play the flow. flowrun writes it afresh on export."
    return f"{_OPENING}: {note} */\n(() => {{\n{code}}})();\n{_CLOSING}"


def with_macros(story: Story) -> Story:
    if not any(ADDED_MACRO.search(passage.text) for passage in story.passages.values()):
        return story
    return replace(story, script=f"{macro_script()}\n\n{own_script(story)}".strip())
