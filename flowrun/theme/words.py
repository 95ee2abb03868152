"""flowrun's own words on cards, in a book, on a map and on the page. A theme may replace these, and the sheet's."""

import re
from collections.abc import Mapping
from typing import Literal, TypeAlias, get_args

from flowrun.errors import suggestion
from flowrun.sheet.phrases import all_phrases
from flowrun.text import excerpt, listed, visible
from flowrun.theme.entries import Entry

Printed: TypeAlias = Literal[
    "End",
    "Start at card 1. Take the line that applies, and go to the card that it points to.",
    "Start at 1. Take the line that applies, and go to its number.",
    "Start at 1. Read the section, take the line that applies, and turn to its number.",
    "turn to {number}",
    "Map",
    "Boxes {first} to {last}",
    "start",
    "ending",
    "finding",
    "choice",
    "jump",
    "include",
    "go on at box {number}",
    "and more",
]
# In the page's HTML and CSS.
Shown: TypeAlias = Literal[
    "Undo",
    "Log",
    "Party",
    "Diagram",
    "Notes",
    "Restart",
    "Close",
    "Walk",
    "1–9 choose · Enter usual · U undo · L log · C party",
    "M diagram",
    "New character's name",
    "New name",
    "Add",
    "Open file",
    "Zoom out",
    "Zoom in",
    "The flow, with your path marked. Arrow keys pan.",
    "Passage to jump to",
    "Tap or find",
    "Jump here",
    "Nothing yet.",
    "more",
    "The end",
    "turn to {number}",
]
# In its scripts.
SPOKEN = (
    "Continue",
    "Yes",
    "No",
    "OK",
    "Type it",
    "Change sign",
    "Next die",
    "Roll {dice}",
    "Roll for me",
    "{roll}. Give {what}.",
    "{low} to {high}",
    "each face",
    "how many",
    "the total",
    "the total kept",
    "the number rolled",
    "the number kept",
    "Type {what}, or tap Roll.",
    "That is not a result of {dice}. Give {what}.",
    "Give a whole number from {low} to {high}.",
    "The rules break down here. {fault}",
    "The end",
    "The end: {outcome}",
    "Before this",
    "Saved",
    "Walk {number}: {status}",
    "Go back to this walk",
    "Jump to {passage}",
    "Jumped to {passage}",
    "Nothing matches.",
    "Character 1",
    "New name",
    "Type a name first.",
    "Edit {name}",
    "Rename",
    "Save file",
    "Remove",
    "Remove {name}? This cannot be undone.",
    "Cannot be read",
    "That file is not a character of this flow.",
    "{name} could not be read, and is left as it is.",
    "Another tab has changed {name}, so this one goes on as {other}.",
    "This browser will not save. Use Party to keep a file.",
    "The rules have changed. {result}",
    "What has happened stands.",
    '"{passage}" no longer comes to where you were in it.',
    'There is no "{passage}" any more.',
    "This save holds only its steps, and they no longer fit.",
    'The story does not offer your next step, "{step}". All your steps are kept as walk 1.',
    "Take this step again",
    "Go on from the start",
)
# Between the figures that tell a player why a roll came out as it did.
_REASONS = ("is", "is not", "is below", "is at most", "is above", "is at least", "You rolled exactly", "and")
_FIELD = re.compile(r"{([^{}]*)}")
_LONGEST = 300


def page_phrases() -> list[str]:
    return [*get_args(Shown), *SPOKEN]


def replaceable() -> list[str]:
    phrases = dict.fromkeys([*all_phrases(), *get_args(Printed), *page_phrases(), *_REASONS])
    return [phrase for phrase in phrases if re.search("[A-Za-z:?]", _FIELD.sub("", phrase))]


def replacements(table: Entry) -> dict[str, str]:
    """Each keeps just the fields of its phrase, so that no figure of a rule is lost, and nothing else is reached."""
    known, result = replaceable(), {}
    for phrase, entry in table.table().items():
        if phrase not in known:
            hint = suggestion(phrase, known) or ' "flowrun theme" lists the phrases.'
            raise entry.error(f'flowrun never says "{excerpt(phrase)}".{hint}')
        words = visible(re.sub(r"[\t\n]", " ", entry.text()))
        wanted, given = _FIELD.findall(phrase), _FIELD.findall(words)
        fields = listed(f"{{{field}}}" for field in wanted)
        if not words.strip() or len(words) > _LONGEST:
            raise entry.error(f'"{excerpt(phrase)}" takes from 1 to {_LONGEST} characters.')
        if re.search("[{}]", _FIELD.sub("", words)):
            raise entry.error("A brace here has no partner. Braces go only round the name of a field.")
        for field in given:
            if field not in wanted:
                hint = suggestion(field, wanted, "{{{}}}") or f" It has {fields or 'none'}."
                raise entry.error(f'"{excerpt(phrase)}" has no field {{{excerpt(field)}}}.{hint}')
        if set(wanted) - set(given):
            raise entry.error(f'What replaces "{excerpt(phrase)}" must keep {fields}.')
        result[phrase] = words
    return result


def reworded(reason: str, words: Mapping[str, str]) -> str:
    """A piece of such an explanation."""
    phrase = reason.strip(" ,")
    return reason.replace(phrase, words.get(phrase, phrase)) if phrase in _REASONS else reason


def for_scripts(words: Mapping[str, str]) -> dict[str, str]:
    """As templates/page/words.js takes them, with fields by their places."""

    def numbered(phrase: str) -> str:
        return words[phrase].format_map({field: f"{{{at}}}" for at, field in enumerate(_FIELD.findall(phrase))})

    return {_FIELD.sub("{}", phrase): numbered(phrase) for phrase in SPOKEN if phrase in words}
