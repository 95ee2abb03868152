"""The four story formats: how to tell them apart, and the passages that each treats specially."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from flowrun.compiler.markup import Markup
from flowrun.patterns import pattern
from flowrun.program.typed import natural
from flowrun.story.model import Story
from flowrun.story.modules import LATE_INIT

_SUGARCUBE_SPECIAL = pattern(
    r"Story(Init|Author|Banner|Caption|DisplayTitle|Interface|Menu|Subtitle|Share|Settings|Includes)"
    r"|Passage(Ready|Done|Header|Footer)|Menu(Options|Share|Story)"
)
_SUGARCUBE_CODE_TAG = rf"init|{LATE_INIT}|widget|twee2|Twine\.\w+|script|stylesheet"
_HARLOWE_TAG = r"(debug-)?(startup|header|footer)|twee2|Twine\.\w+|script|stylesheet"
_SIGNS = {
    "sugarcube": r"<<[A-Za-z=]",
    "harlowe": (
        r"\((?:set|put|if|unless|for|link[\w-]*|click[\w-]*|go-?to|display|print|either|random|live|enchant"
        r"|[\w-]+-(?:link|colou?r|style|game)|history|alert|dropdown|storylet):"
    ),
    "chapbook": (
        r"\A\w[\w.]*: .*\n(?:.+\n){0,50}--$|\{(?:embed \w+|link to|\w+ link|text input)\b|^\[(?:if |JavaScript\])"
    ),
    "snowman": r"<%[=-]?\s",
}


class Roles(NamedTuple):
    """Passages that run without a link to them: `first` once, and `before` and `after` around every passage.

    The `late` ones are those of modules, which StoryInit includes.
    """

    special: set[str]
    first: list[str]
    before: list[str]
    after: list[str]
    late: Sequence[str] = ()
    silent: frozenset[str] = frozenset()
    caption: str | None = None


def format_of(story: Story) -> str:
    """The format that the story names, or else the one that its markup shows."""
    named = story.format.casefold()
    if known := next((name for name in _SIGNS if name in named), None):
        return known
    texts = [passage.text for passage in story.passages.values()]
    for name, sign in _SIGNS.items():
        if any(map(re.compile(sign, re.MULTILINE).search, texts)):
            return name
    framed = any(tag in ("startup", "header", "footer") for passage in story.passages.values() for tag in passage.tags)
    return "harlowe" if framed else "sugarcube"


def markup_of(name: str) -> type[Markup]:
    if name == "sugarcube":
        from flowrun.compiler.sugarcube import SugarCube

        return SugarCube
    if name == "harlowe":
        from flowrun.compiler.harlowe import Harlowe

        return Harlowe
    from flowrun.compiler.chapbook import Chapbook
    from flowrun.compiler.markdown import Snowman

    return Chapbook if name == "chapbook" else Snowman


def roles_in(story: Story, name: str) -> Roles:
    as_written = [(passage.name, passage.tags) for passage in story.passages.values() if passage.tags]
    tagged = sorted(as_written, key=lambda each: natural(each[0]))

    def with_tag(wanted: str) -> list[str]:
        return [name for name, tags in tagged if any(re.fullmatch(wanted, tag) for tag in tags)]

    def present(*names: str) -> list[str]:
        return [name for name in names if name in story.passages]

    # Stories in other formats often keep these from a template, or from Twine 1.
    named = set(filter(_SUGARCUBE_SPECIAL.fullmatch, story.passages))
    if name == "harlowe":
        return Roles({*with_tag(_HARLOWE_TAG), *named}, with_tag("startup"), with_tag("header"), with_tag("footer"))
    if name != "sugarcube":
        return Roles(named, [], [], [])
    return Roles(
        special={*with_tag(_SUGARCUBE_CODE_TAG), *named},
        first=[name for name, tags in as_written if "init" in tags] + present("StoryInit"),
        late=[name for name, tags in as_written if LATE_INIT in tags],
        before=present("PassageReady", "PassageHeader"),
        after=present("PassageFooter", "PassageDone", "StoryMenu"),
        silent=frozenset(("PassageReady", "PassageDone")),
        caption="StoryCaption" if present("StoryCaption") else None,
    )
