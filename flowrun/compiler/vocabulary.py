"""The names that a passage's markup needs from the rest of its story, found without parsing any of it."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from flowrun.compiler.code import Understood
from flowrun.compiler.scripts import is_harmless
from flowrun.patterns import pattern
from flowrun.story.model import Story
from flowrun.story.script import labels_are_words, own_script, scripted_macros, widgets_in

_TEMPORARY = pattern(
    r"""_(?<!\w_)(?:(?<=into _)|(?<=each _)|(?<=bind _)"""
    r"""|(?=\w++\s*+(?:to\b|=|(?:,\s*+[$_]\w++\s++)?range\b|["'])))[A-Za-z]\w*+"""
)
_SELECTOR = pattern(r"""<<(?:append|prepend|replace|remove)\s++["']?([#.][\w-]++)""")
_HOOK_NAME = pattern(r"[:,]\s*+\?([\w-]++)")
_NAMING = pattern(r"""(?i:\b(id|class))\s*+=\s*+\\?(?:["']([^"'\\<>]*+)|([\w-]++))|@@((?:[.#][\w-]++;?)++)""")
_INCLUDE = pattern(r"""(?i)(?:<<include|<<display|\(display:)\s*+(?:"([^"\n]*+)"|'([^'\n]*+)'|\[\[([^\]\n]*+)\])?""")


class Vocabulary:
    """`widgets` tells of each whether it is a container. `temporaries` are those that some passage sets.

    `script` is the story's own, unless that is harmless. `texts` are those of the passages that may hold logic.
    The code that has been `understood` so far is kept, since a story says the same things again and again.
    """

    def __init__(self, story: Story, texts: Iterable[str]) -> None:
        self.story, self.passages, self._text = story, story.passages, "\n".join(texts)
        self.script = script if (script := own_script(story)) and not is_harmless(script) else ""
        self.scripted_macros = scripted_macros(self.script)
        self.widgets = widgets_in(self._text)
        self._version = tuple(map(int, re.findall(r"\d{1,9}", story.format_version)))
        self.understood: dict[object, Understood[Any]] = {}
        self._found: dict[str, list[str]] = {}
        self.temporaries = {*_TEMPORARY.findall(self._text), *(["_args"] if self.widgets else [])}

    def is_before(self, *version: int) -> bool:
        """Whether the story names an earlier version of its format. One that names none is read as the latest."""
        return bool(self._version) and self._version < version

    def finds(self, pattern: str) -> list[str]:
        """The matches of a pattern in the story's logic."""
        if pattern not in self._found:
            self._found[pattern] = list(dict.fromkeys(re.findall(pattern, self._text)))
        return self._found[pattern]

    def tagged(self, tag: str) -> list[str]:
        return [name for name, passage in self.passages.items() if tag in passage.tags]

    def may_be_included(self, name: str) -> bool:
        return not self._included.isdisjoint((name, ""))

    @cached_property
    def _included(self) -> set[str]:
        """An empty name stands for one that is computed."""
        return set(map("".join, _INCLUDE.findall(self._text)))

    @cached_property
    def framing_text(self) -> str:
        """Harlowe shows these passages as one with another."""
        return "\n".join(
            self.passages[name].text for tag in ("startup", "header", "footer") for name in self.tagged(tag)
        )

    @cached_property
    def labels_are_words(self) -> bool:
        return labels_are_words(self.story)

    @cached_property
    def sought(self) -> set[str]:
        """The names of the regions that something changes: #id, .class or ?hook."""
        return {*_SELECTOR.findall(self._text), *(f"?{plain_name(name)}" for name in _HOOK_NAME.findall(self._text))}

    @cached_property
    def elements(self) -> dict[str, set[str]]:
        """For each #id and .class, the passages that give it to an element."""
        found: dict[str, set[str]] = {}
        for passage in self.passages.values():
            for name in element_names(passage.text):
                found.setdefault(name, set()).add(passage.name)
        return found


def element_names(markup: str) -> list[str]:
    names: list[str] = []
    for attribute, quoted, bare, selectors in _NAMING.findall(markup):
        names += [("#" if attribute.lower() == "id" else ".") + word for word in (quoted + bare).split()]
        names += re.findall(r"[.#][\w-]+", selectors)
    return names


@lru_cache(maxsize=1024)
def plain_name(written: str) -> str:
    """Harlowe's names are the same whatever their capitals, hyphens and underscores."""
    return re.sub(r"[-_(:]", "", written).lower()
