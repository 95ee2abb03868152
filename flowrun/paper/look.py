"""All that decides how one flow looks: its theme, its pictures, and which way its text runs."""

import warnings
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from flowrun import limits
from flowrun.direction import BACKWARDS, END, directed, runs_backwards
from flowrun.errors import FlowError, Location
from flowrun.files import file_inside
from flowrun.pictures import Picture, read_picture
from flowrun.program.prose import PICTURE, Text
from flowrun.sheet.phrases import Phrases
from flowrun.story.model import Story
from flowrun.theme.model import Theme

_MOST_WARNINGS, _PASSAGES_SAMPLED = 10, 500


class Gallery:
    """The pictures in a flow's folder, each read when it is first wanted. One that cannot be is left as words."""

    def __init__(self, story: Story) -> None:
        self._story, self._size = story, 0
        self._failed: set[str] = set()
        self.pictures: dict[str, Picture] = {}
        self.files: set[Path] = set()

    def of(self, span: Text) -> Picture | None:
        name = span.href
        if span.style & PICTURE and name not in self.pictures and name not in self._failed:
            self._add(name)
        return self.pictures.get(name) if span.style & PICTURE else None

    def _add(self, name: str) -> None:
        home = Path(self._story.file)
        try:
            path = file_inside(home if home.is_dir() else home.parent, unquote(name), "the flow's folder")
            self.files.add(path)
            self.pictures[name] = read_picture(path)
        except FlowError as error:
            self._failed.add(name)
            if len(self._failed) <= _MOST_WARNINGS:
                warnings.warn(f"{self._place_of(name)}: A picture is left out. {error.message}", stacklevel=1)
            return
        self._size += len(self.pictures[name].address)
        if self._size > limits.ALL_PICTURES_BYTES:
            most = limits.ALL_PICTURES_BYTES >> 20
            raise FlowError(
                f"With this picture, the flow's pictures pass the limit of {most} MB.", self._place_of(name)
            )

    def _place_of(self, name: str) -> Location:
        for passage in self._story.passages.values():
            if (at := passage.text.find(name)) >= 0:
                return Location(passage.file, passage.text_line + passage.text.count("\n", 0, at))
        return Location(self._story.file, 1)


class Look(NamedTuple):
    """In a flow that runs `backwards`, from right to left, the whole page is mirrored."""

    theme: Theme
    gallery: Gallery
    backwards: bool

    @property
    def say(self) -> Phrases:
        return Phrases(self.theme.words)

    @property
    def language(self) -> str:
        return self.theme.language or ("und" if self.backwards else "en")

    @property
    def tongue(self) -> str:
        """The language without its region, as Typst takes it."""
        return self.language.lower().partition("-")[0]

    def directed(self, spans: list[Text]) -> list[Text]:
        if not self.backwards and all(span.text.isascii() for span in spans):
            return spans
        texts = directed([span.text for span in spans], self.backwards)
        return [Text(text, span.style, span.href) for text, span in zip(texts, spans, strict=True)]

    def line(self, words: str) -> str:
        """For a place that knows nothing of the flow's direction."""
        (words,) = directed([words], self.backwards)
        return BACKWARDS + words + END if self.backwards and words else words


def look_of(story: Story, theme: Theme) -> Look:
    passages = islice(story.passages.values(), _PASSAGES_SAMPLED)
    sources = (each.text for each in passages if not {"script", "stylesheet"} & set(each.tags))
    return Look(theme, Gallery(story), runs_backwards(theme.language, [story.title, *sources]))
