"""The copy: a sheet in its final words, which every printed form and every graph with rules in it is set from."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from flowrun.program.prose import BOLD, Block, Cell, Text, plain
from flowrun.sheet.phrases import ENGLISH, Phrases

_STOPS = tuple(".!?:…。？！؟")
TICK_BOX = "☐"
Mood: TypeAlias = Literal["good", "bad", "plain"]


class Line(NamedTuple):
    """A way on: open `when` that holds, chosen by its `label`, with `text` to follow before leaving.

    `when` may lean on the section's text, as "3 to 4" does, and `condition` says the same by itself.
    With no `target`, the text says what happens.
    """

    label: str
    target: str | None
    text: list[Block]
    when: str = ""
    condition: str = ""

    @property
    def cue(self) -> str:
        return ": ".join(filter(None, (self.when, "" if is_filler(self.label) and self.when else self.label)))


class Section(NamedTuple):
    """One step. It is `headed` if its title is the author's own heading, and not just the name of its `passage`."""

    passage: str
    title: str
    text: list[Block]
    lines: list[Line]
    ending: Mood | None = None
    rolls: bool = False
    headed: bool = False
    group: str = ""
    tags: tuple[str, ...] = ()

    @property
    def shape(self) -> str:
        """Which of a theme's colours it takes."""
        return self.ending or ("roll" if self.rolls else "question" if len(self.lines) > 1 else "step")

    @property
    def told(self) -> list[Block]:
        """Its text for the inside of another step. The title goes with it if it is a heading, or all there is."""
        if self.text and not self.headed:
            return self.text
        title = Text(self.title + "." * bool(self.text and self.title[-1:].isalnum()), BOLD)
        return joined([paragraph(title)], self.text)


class Copy(NamedTuple):
    """`blanks` are what the reader writes down, each with its value where that is known, or with boxes to tick."""

    title: str
    summary: list[Block]
    blanks: list[tuple[str, str]]
    preparation: list[Block]
    start: str
    sections: Mapping[str, Section]
    source: list[Block]
    say: Phrases = ENGLISH


def is_filler(label: str) -> bool:
    return label.strip(" .…>").casefold() in ("", "continue", "next", "ok", "go on")


def paragraph(*spans: Text) -> Block:
    return Block("paragraph", [[list(spans)]])


def joined(*texts: list[Block]) -> list[Block]:
    """Each text runs on from the one before, where both are paragraphs and the first has ended its sentence."""
    result: list[Block] = []
    for text in filter(None, texts):
        if result and result[-1].kind == text[0].kind == "paragraph" and has_ended(plain(result[-1].lines[-1][-1])):
            *earlier, [*cells, last] = result.pop().lines
            [first, *more], *later = text[0].lines
            text = [Block("paragraph", [*earlier, [*cells, [*last, Text(" "), *first], *more], *later]), *text[1:]]
        result += text
    return result


def run_in(text: list[Block]) -> list[Block]:
    """Paragraphs as one, in as few lines as keep apart what no full stop does. Any other text is left as it is."""
    if not text or any(block.kind != "paragraph" for block in text):
        return text
    lines: list[Cell] = []
    for line in (cell for block in text for cells in block.lines for cell in cells):
        if lines and has_ended(plain(lines[-1])):
            lines[-1] += [Text(" "), *line]
        else:
            lines.append(list(line))
    return [Block("paragraph", [[line] for line in lines])]


def has_ended(words: str) -> bool:
    return words.rstrip(' )”"').endswith(_STOPS)


def stop_among(cues: Iterable[str]) -> str:
    """What parts each cue of a step from its text. "1." and "2." would read as a list, and not as results."""
    return ":" if any(cue[-1:].isdigit() and not any(map(str.isalpha, cue)) for cue in cues) else "."


def closed(cue: str, stop: str) -> str:
    return cue + stop if cue and not cue.endswith(_STOPS) else cue


def respelled_text(change: Callable[[str], str], text: list[Block]) -> list[Block]:
    def cell(spans: Cell) -> Cell:
        return [Text(change(words), style, href) for words, style, href in spans]

    return [Block(kind, [list(map(cell, line)) for line in lines]) for kind, lines in text]


def respelled(copy: Copy, change: Callable[[str], str]) -> Copy:
    """With `change` applied to all the words that are printed."""
    prose = partial(respelled_text, change)

    def section(old: Section) -> Section:
        lines = [
            Line(change(line.label), line.target, prose(line.text), change(line.when), change(line.condition))
            for line in old.lines
        ]
        return old._replace(title=change(old.title), text=prose(old.text), lines=lines, group=change(old.group))

    sections = {key: section(old) for key, old in copy.sections.items()}
    blanks = [(change(name), change(value)) for name, value in copy.blanks]
    return Copy(
        change(copy.title),
        prose(copy.summary),
        blanks,
        prose(copy.preparation),
        copy.start,
        sections,
        prose(copy.source),
        Phrases({english: change(words) for english, words in copy.say.replacements.items()}),
    )
