"""Every word that flowrun itself puts on a sheet or a site, so that a theme can say each in another language."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, TypeAlias, get_args

from flowrun.program.operators import BY_NAME, Operator
from flowrun.text import listed

Sign: TypeAlias = Literal[
    "Start",
    "Start again",
    "End",
    "Continue",
    "Overview",
    "Notes",
    "Page {page}",
    "Page {page} of {pages}",
    "Page {page}: start here",
    "p. {page}",
    "Leads to {pages}",
    "{name}, continued",
    "More choices",
    "See the table.",
    "Coloured lines: each colour leads to one box.",
    "Before you start:",
    "At every step:",
    "Result",
    "Not on paper: {reason}.",
]
Instruction: TypeAlias = Literal[
    "Set {names} to {value}.",
    "Work out {name}: {value}.",
    "Add {amount} to {name}.",
    "Subtract {amount} from {name}.",
    "Add {amount} to {name}, up to {limit}.",
    "Subtract {amount} from {name}, down to {limit}.",
    "Tick {name}.",
    "Tick {name} twice.",
    "Tick {name} {count} times.",
    "Tick {name} if it is so.",
    "Cross off {count} from {name}.",
    "Restore {name}.",
    "Clear {names}.",
    "Note {names}.",
    "Note {name}, if you have not yet.",
    "Note the result as {name}.",
    "{name}: {roll}.",
    "{name}: {roll}, once.",
    "roll {dice}",
    "roll {dice}, and note each die",
    "Roll {dice}.",
    "Roll {dice} as {name}.",
    "The first time, it is {value}.",
    "Look up {keys}:",
    "Look up {keys}, and note {names}:",
    "While {condition}",
    "For each {item} in {list}",
    "For each {item} in {list}, with its place or name as {key}",
    "Stop repeating.",
    "Go on to the next round.",
    "“{choice}” is open.",
    "Take the first that is true.",
    "No effect.",
    "Then: {step}.",
    "Then choose again.",
    "Or take one of the earlier choices.",
    "Rub out all notes, and begin afresh.",
    "Go back to {step}.",
    "Go back to {step}, as things were then.",
    "Go to the step named by {name}.",
    "“{step}” is missing from the story.",
]
Condition: TypeAlias = Literal[
    "if {condition}",
    "otherwise",
    "{subject} is {range}",
    "{subjects} are {range}",
    "{subject}?",
    "{low} to {high}",
    "{number} or less",
    "{number} or more",
    "at most {value}",
    "at least {value}",
    "below {value}",
    "above {value}",
    "exactly {value}",
    "not {value}",
    "{name} is ticked",
    "{name} is not ticked",
    "{name} is not noted",
    "there is at least one {item} in {list}",
    "there is no {item} in {list}",
    "once only",
    "each time that it comes up",
    "if it came up",
    "if no → came up",
    "any other →",
    "always",
    "never",
    "and",
    "or",
    "yes",
    "no",
]
Value: TypeAlias = Literal[
    "{name} (at first {value})",
    "{value}, but at most {limit}",
    "{value}, but at least {limit}",
    "the lower of {one} and {other}",
    "the higher of {one} and {other}",
    "one of {list}",
    "{options}, at random",
    "a random number from {low} to {high}",
    "whether {condition}",
    "the size of {list}",
    "item {number} of {list}",
    "entry {key} of {list} (the first is 0)",
    "{part} of {whole}",
    "{number}s",
    "Note {number}",
    "the roll",
    "this step",
    "the next step",
    "the step before",
    "the step just left",
    "the steps so far",
    "one",
    "empty",
    "nothing",
]
# What stands in brackets for something that cannot be shown.
Medium: TypeAlias = Literal["image", "sound", "video", "embedded page", "media"]
OnSite: TypeAlias = Literal[
    "Rules to play",
    "Walk a procedure step by step at the table, print it, or see its odds.",
    "Walk a procedure step by step at the table, or print it.",
    "Compare them: {title}",
    "Made with flowrun. Every figure is computed from the rules that you can play here.",
    "All flows",
    "Play",
    "Play {title}",
    "Play with {module}",
    "Details",
    "Details of {title}",
    "Print",
    "Download",
    "Flowchart",
    "Flowchart of {title}",
    "Flowchart of {title}, page {page}",
    "The PDF has all {pages} pages.",
    "Cards",
    "Gamebook",
    "Source",
    "Modules",
    "Odds",
    "The chance of each outcome{by}, taking the usual choices{with}.",
    ", by {inputs}",
    ", with {inputs}",
    "{title}: the chance of each outcome",
    "With {module}",
    "Chart of the odds. Its figures follow.",
    "Chart of the odds with {module}. Its figures follow.",
    "Figures",
    "Figures with {module}",
    "No odds are given.",
    "No odds are given with {module}.",
    "Its check does not pass.",
    "Inputs: {inputs}.",
    "Check",
    "{passages} and {links}.",
    "{count} passage",
    "{count} passages",
    "{count} link",
    "{count} links",
    "{count} error",
    "{count} errors",
    "{count} warning",
    "{count} warnings",
    "{count} note",
    "{count} notes",
    "clean",
    "{verdict}; not every play was checked",
    "Every possible play was searched.",
    "And {count} more.",
]
Phrase: TypeAlias = Sign | Instruction | Condition | Value | Medium | OnSite
_MEDIUM = re.compile(rf"(?<=\[)(?:{'|'.join(get_args(Medium))})(?=\]|: )")


class Phrases(NamedTuple):
    """`replacements` maps an English phrase to what stands for it. Each {field} is filled in."""

    replacements: Mapping[str, str] = {}

    def __call__(self, phrase: Phrase, /, **fields: object) -> str:
        return self.replacements.get(phrase, phrase).format(**fields)

    def listed(self, items: Iterable[str], word: Literal["and", "or"] = "and") -> str:
        parts = list(items)
        return listed(parts, self(word), len(parts))

    def counted(self, count: int, noun: str) -> str:
        phrase = f"{{count}} {noun}{'s' * (count != 1)}"
        return self.replacements.get(phrase, phrase).format(count=f"{count:,}")

    @property
    def renames_media(self) -> bool:
        return not self.replacements.keys().isdisjoint(get_args(Medium))

    def media_in(self, text: str) -> str:
        """With each stand-in, such as "[video]", in these words."""
        return _MEDIUM.sub(lambda found: self.replacements.get(found[0], found[0]), text) if "[" in text else text

    def applied(self, operator: Operator, *operands: str) -> str:
        pattern = self.replacements.get(operator.words, operator.words)
        return pattern.format(*operands, all=self.listed(operands), rest=self.listed(operands[1:]))


ENGLISH = Phrases()


def all_phrases() -> list[str]:
    own = [phrase for kind in get_args(Phrase) for phrase in get_args(kind)]
    return list(dict.fromkeys([*own, *filter(None, (operator.words for operator in BY_NAME.values()))]))
