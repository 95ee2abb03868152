"""Which passages belong together, and how each ending feels."""

import re
from collections import Counter

from flowrun.program.model import Program
from flowrun.sheet.copy import Mood

_NOT_A_GROUP = re.compile(r"end|nobr|outcome-.*|chart-.*")
# Only the players: "The dragon is dead" is no bad ending.
_PLAYERS = (
    r"(?:(?:you|everyone|(?:(?:the|your) )?(?:party|hero(?:es)?|(?:player|character|pc)s?)) )?(?:(?:is|are|has|have) )?"
)
_MOODS: dict[Mood, re.Pattern[str]] = {
    "good": re.compile(rf"{_PLAYERS}(?:alive|awake|lives?|survives?|success|victory|wins?|won|safe|unharmed|healed)"),
    "bad": re.compile(rf"{_PLAYERS}(?:dead|death|die[sd]?|killed|defeat|loses?|loss|failure|game over)"),
    "plain": re.compile(".*"),
}


def groups_of(program: Program) -> dict[str, str]:
    """Passages belong together by a tag of the author's own, or by a name's start, as in "Dying 1, Stable"."""
    tagged, named = {}, {}
    for name in program.places:
        if tag := next((tag for tag in program.story.passages[name].tags if not _NOT_A_GROUP.fullmatch(tag)), ""):
            tagged[name] = re.sub(r"(?<=\w)[-_](?=\w)", " ", tag)
        else:
            named[name] = re.split(r"[,:./]| - ", name)[0].strip()
    groups = tagged | named
    sizes = Counter(groups.values())
    return {
        name: groups[name]
        for name in program.places
        if groups[name] and 3 - (name in tagged) <= sizes[groups[name]] < len(groups)
    }


def mood_of(program: Program, name: str) -> Mood:
    """As it is tagged, or else by what its outcome is called, where that leaves no doubt."""
    tags = program.story.passages[name].tags
    words = " ".join(re.findall(r"[^\W\d_]+", (program.outcome(name) or name).casefold()))
    tagged = [mood for mood in _MOODS if f"chart-{mood}" in tags]
    return next(iter(tagged or (mood for mood, known in _MOODS.items() if known.fullmatch(words))))
