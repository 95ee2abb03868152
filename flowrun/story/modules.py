"""Modules laid over a story."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from flowrun.patterns import pattern
from flowrun.story.model import Passage, Story
from flowrun.story.script import widgets_in

LATE_INIT = "after-init"
_WIDGET = pattern(r"""(?s)<<widget\s+["']?([\w-]+)(?:[^<]++|<(?!</?widget\b))*+<</widget>>""")


def with_modules(core: Story, modules: Sequence[Story]) -> Story:
    """SugarCube runs passages tagged init before StoryInit, which would undo a module's start values.

    So StoryInit is made to end by including each that a module adds. The story then plays alike in Twine.
    """
    story = reduce(_overlay, modules, core)
    if not modules or "StoryInit" not in story.passages:
        return story
    added = [each for each in story.passages.values() if "init" in each.tags and each.name not in core.passages]
    retagged = {
        each.name: each._replace(tags=tuple(LATE_INIT if tag == "init" else tag for tag in each.tags))
        for each in added
        if each.name != "StoryInit"
    }
    start, includes = story.passages["StoryInit"], _includes(retagged)
    return replace(story, passages=story.passages | retagged | {start.name: start._replace(text=start.text + includes)})


def as_written(story: Story) -> list[Passage]:
    """The passages before `with_modules` put a module's start values last."""
    late = [name for name, passage in story.passages.items() if LATE_INIT in passage.tags]
    if not late:
        return list(story.passages.values())
    return [
        passage._replace(
            tags=tuple("init" if tag == LATE_INIT else tag for tag in passage.tags),
            text=passage.text.removesuffix(_includes(late)),
        )
        for passage in story.passages.values()
    ]


def _includes(names: Iterable[str]) -> str:
    return "".join(f"\n<<include {json.dumps(name, ensure_ascii=False)}>>" for name in names)


def _overlay(story: Story, module: Story) -> Story:
    """A module's passages replace those of the same name, and add new ones. So do its widgets."""
    own = widgets_in("\n".join([passage.text for passage in module.passages.values()]))
    displaced = {
        name: passage._replace(text=_WIDGET.sub(lambda found: _unless(found, found[1] in own), passage.text))
        for name, passage in (story.passages.items() if own else ())
        if "<<widget" in passage.text
    }
    combined = replace(
        story,
        start=module.start or story.start,
        passages=story.passages | displaced | module.passages,
        sources=story.sources + module.sources,
        findings=story.findings + module.findings,
        near_headers=story.near_headers | module.near_headers,
    )
    if module.script_at and module.script not in story.script:
        combined.add_script(module.script, module.script_at)
    combined.add_stylesheet(module.stylesheet)
    return combined


def _unless(definition: re.Match[str], replaced: bool) -> str:
    """A widget that is replaced leaves its line breaks behind, so that the lines after it keep their numbers."""
    return "\n" * definition[0].count("\n") if replaced else definition[0]
