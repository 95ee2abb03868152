"""What a theme settles."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias, cast

from flowrun.pictures import Picture
from flowrun.sheet.phrases import Phrase, Phrases
from flowrun.theme.palette import Palette
from flowrun.theme.typefaces import Fonts
from flowrun.theme.words import Printed, Shown

Border: TypeAlias = Literal["none", "line", "ornate"]


class Margins(NamedTuple):
    """In points."""

    top: float
    right: float
    bottom: float
    left: float


class Theme(NamedTuple):
    """`words` replace flowrun's own phrases. `sources` are the files that it was read from."""

    fonts: Fonts
    colours: Palette
    margins: Margins
    border: Border = "none"
    logo: Picture | None = None
    header: str = ""
    footer: str = ""
    language: str = ""
    words: Mapping[str, str] = {}
    sources: tuple[Path, ...] = ()

    def say(self, phrase: Printed | Shown, /, **fields: object) -> str:
        return Phrases(self.words)(cast(Phrase, phrase), **fields)
