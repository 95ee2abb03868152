"""The story script that teaches SugarCube the macros that flowrun adds."""

import json
import re
from dataclasses import replace

from flowrun import limits
from flowrun.bundled import template_text
from flowrun.patterns import pattern
from flowrun.story import ranges
from flowrun.story.model import Story

_FOR_PAPER = ("paper", "screen", "compute", "means")
ADDED_MACROS = ("ask", "pick", "yesno", "roll", "oneof", "table", "assert", "usual", "heading", *_FOR_PAPER)
_ADDED = pattern(rf"<<({'|'.join(ADDED_MACROS)})(?![\w-])")
_WIDGET = pattern(r"""<<widget\s+["']?([\w-]+)["']?(\s+["']?container)?""")
_SCRIPTED_MACROS = pattern(r"""Macro\.add\(\s*+(\[[^\[\]]*+|["'][\w-]++)""")
# A label that SugarCube takes for a calculation, and shows the result of.
SUM = r"(?![^\]|]*?(?<![\d.])0\d)[-+(.\d][-+*/%(),.\d ]*?(?: or (?:[A-Za-z]+|\d+))?"
_SUM_AS_LABEL = pattern(rf"(?<=\[\[)(?!\d+ *(?:->|\|)) *({SUM}) *(?=->|\|)|(?<=<-)(?! *\d+ *\]) *({SUM}) *(?=\])")
_OPENING, _CLOSING = "/* flowrun macros", "/* end of flowrun macros */"


def own_script(story: Story) -> str:
    """The story's JavaScript, less the part that flowrun put there."""
    before, _, rest = story.script.partition(_OPENING)
    _, closed, after = rest.partition(_CLOSING)
    return (before + after if closed else story.script).strip()


def widgets_in(text: str) -> dict[str, bool]:
    """The widgets that the text seems to define, and of each whether it is a container."""
    return {name: bool(container) for name, container in _WIDGET.findall(text)}


def scripted_macros(script: str) -> set[str]:
    return {name for names in _SCRIPTED_MACROS.findall(script) for name in re.findall(r"[\w-]+", names)}


def script_constants() -> str:
    """What the script shares with the compiler."""
    return f"const DICE_LIMITS = {json.dumps(limits.for_dice())}, RANGES = {json.dumps(ranges.FOR_SCRIPT)};"


def macro_script() -> str:
    """Minified, because it stands in the author's own file."""
    from rjsmin import jsmin

    parts = ("markup", "replay", "questions", "tables", "macros")
    code = "\n".join(jsmin(template_text(f"twine/{part}.js")) for part in parts)
    code = f"{script_constants()}\n{template_text('built/dice.js')}{code}\n"
    note = "Twine needs this to play the flow. flowrun writes it afresh on export."
    return f"{_OPENING}: {note} */\n(() => {{\n{code}}})();\n{_CLOSING}"


def uses_added_macros(story: Story) -> bool:
    text = "\n".join([passage.text for passage in story.passages.values() if "<<" in passage.text])
    return bool(set(_ADDED.findall(text)) - widgets_in(text).keys() - scripted_macros(own_script(story)))


def labels_are_words(story: Story) -> bool:
    """SugarCube shows the label 1-3 as -2. A flow that was not written for it keeps its words, and is exported so."""
    return not story.format or uses_added_macros(story)


def with_quoted_sums(text: str) -> str:
    return _SUM_AS_LABEL.sub(lambda label: f'"{label[1] or label[2]}"', text)


def with_macros(story: Story) -> Story:
    if not uses_added_macros(story):
        return story
    return replace(story, script=f"{macro_script()}\n\n{own_script(story)}".strip())
