"""The names that a passage's markup needs from the rest of its story, found without parsing any of it."""

import re
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from flowrun.story.model import Story
from flowrun.story.script import own_script, scripted_macros, widgets_in

_TEMPORARY = re.compile(
    r"""_(?<!\w_)(?:(?<=into _)|(?<=each _)|(?=\w++\s*+(?:to\b|=|(?:,\s*+[$_]\w++\s++)?range\b|["'])))[A-Za-z]\w*+"""
)


class Vocabulary(NamedTuple):
    """`widgets` tells of each whether it is a container. `temporaries` are those that some passage sets."""

    passages: Container[str]
    start: str
    script: str = ""
    scripted_macros: Container[str] = ()
    widgets: Mapping[str, bool] = {}
    temporaries: Container[str] = ()


def vocabulary_of(story: Story, texts: Iterable[str]) -> Vocabulary:
    """`texts` are those of the passages that may hold logic."""
    everything, script = "\n".join(texts), own_script(story)
    widgets = widgets_in(everything)
    temporaries = {*_TEMPORARY.findall(everything), *(["_args"] if widgets else [])}
    return Vocabulary(story.passages, story.start or "Start", script, scripted_macros(script), widgets, temporaries)
