"""Names for passages and tags, made from a chart's words."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from flowrun.story.drawings.words import Words, text_of

_LONGEST = 60
_SHORTEST_LINE = 8
_SENTENCE_END = re.compile(r"(?<=\w{3}[.?!])\s(?![a-z])|(?<=[。？！])")
# What would end or divide a link, or start a macro, becomes its nearest harmless likeness.
_LIKENESSES = {"->": "→", "<-": "←", "<<": "«", ">>": "»", "[": "(", "]": ")", "{": "(", "}": ")", "|": "/", "\\": "/"}
_UNSAFE = re.compile("|".join(map(re.escape, _LIKENESSES)))
_SPECIAL_PASSAGE = re.compile(r"(?:Story|Passage|Menu)[A-Z]\w+")
_SPECIAL_TAG = re.compile(r"end|nobr|init|widget|script|stylesheet|startup|header|footer|twee2|outcome-.*")


def gist(words: Words) -> str:
    """The first sentence or line, or as much of it as makes a short name."""
    text = words.text
    if len(text) > _LONGEST or () in words.lines:
        first_paragraph = Words(tuple(takewhile(bool, words.lines)))
        text = _SENTENCE_END.split(first_paragraph.text[: 4 * _LONGEST], maxsplit=1)[0]
    if len(text) <= _LONGEST:
        return re.sub(r"(?<=[^.\s])\.$", "", text)
    cut = text[:_LONGEST]
    return (cut.rpartition(" ")[0] if " " in cut[_LONGEST // 2 :] else cut[:-1]).rstrip(",;:( ") + "…"


def name_for(words: Words) -> str:
    """The gist, or just the first line where that can stand alone."""
    first = Words(words.lines[:1])
    runs_on = _is_wrapped(words) or (words.text.endswith("?") and not first.text.endswith(tuple(".?!:")))
    return gist(first if len(first.text) >= _SHORTEST_LINE and not runs_on else words)


def passage_names(wishes: Iterable[str]) -> list[str]:
    """A different name for each, that can stand in a link. Repeats are numbered in order."""
    wanted = list(map(_linkable, wishes))
    taken, names = set(wanted), []
    uses: Counter[str] = Counter()
    for base in wanted:
        name = base
        uses[base] += 1
        while uses[base] > 1 and (name := f"{base} ({uses[base]})") in taken:
            uses[base] += 1
        names.append(name)
    return names


def tag_for(title: str) -> str:
    """A hyphen stands for a space, unless the title has hyphens of its own."""
    tag = title.replace(" ", "_" if "-" in title else "-").replace("Twine.", "Twine_")
    return tag.capitalize() if _SPECIAL_TAG.fullmatch(tag) else tag


def _is_wrapped(words: Words) -> bool:
    return any(text_of(line)[:1].islower() for line in takewhile(bool, words.lines[1:]))


def _linkable(text: str) -> str:
    name = _UNSAFE.sub(lambda found: _LIKENESSES[found[0]], text)
    name = re.sub(r"(&#?\w+);", r"\1", name)  # SugarCube would decode an entity in a name, and not in a link to it.
    name = re.sub(r'(?<![^\s(])"', "“", name).replace('"', "”").lstrip("~ ") or "Step"
    return f"{name} box" if _SPECIAL_PASSAGE.fullmatch(name) else name
