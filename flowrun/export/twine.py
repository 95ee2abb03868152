"""Twee, Twine JSON and Twine archives, made ready for Twine's editor."""

from dataclasses import replace
from hashlib import sha256
from uuid import UUID

from flowrun.compiler.formats import format_of
from flowrun.errors import FlowError
from flowrun.export import Job
from flowrun.export.grid import grid
from flowrun.story.model import FORMAT_VERSIONS, Passage, Story
from flowrun.story.script import labels_are_words, with_macros, with_quoted_sums

_SPACING, _EDGE = 175, 100


def to_twee(job: Job) -> str:
    from flowrun.story.twee import write_twee

    return write_twee(completed(job))


def to_json(job: Job) -> str:
    from flowrun.story.twine_json import write_json

    return write_json(completed(job))


def to_archive(job: Job) -> str:
    from flowrun.story.archive import write_archive

    return write_archive(completed(job))


def completed(job: Job) -> Story:
    """The story with what the editor needs and it lacks. What it means is not changed."""
    story = job.story
    for finding in story.findings:
        if finding.severity == "error":
            raise FlowError(f"{finding.message} Written out as it is, the story would lose something.", finding.at)
    story = replace(with_macros(story), title=story.title or job.name, ifid=story.ifid.upper() or _ifid(story))
    story.start = job.start or story.start or ("Start" if "Start" in story.passages else "")
    if not story.format:
        name = job.compiled().format
        story.format, story.format_version = name.title().replace("cube", "Cube"), FORMAT_VERSIONS[name]
    if any("position" not in passage.metadata for passage in story.passages.values()):
        story.passages = _positioned(job)
    if labels_are_words(job.story) and format_of(job.story) == "sugarcube":
        story.passages = {
            name: each._replace(text=with_quoted_sums(each.text)) for name, each in story.passages.items()
        }
    return story


def _ifid(story: Story) -> str:
    """Made from the story, so that the same input gives the same output."""
    content = "\n".join([story.title, *story.passages]).encode(errors="replace")
    return str(UUID(bytes=sha256(content).digest()[:16], version=4)).upper()


def _positioned(job: Job) -> dict[str, Passage]:
    """Passages with no position go below those that have one, in the order of play."""
    passages = dict(job.story.passages)
    heights = [
        float(each.metadata["position"].split(",")[1]) for each in passages.values() if "position" in each.metadata
    ]
    top = int(min(max(heights), 1e9)) + 2 * _SPACING if heights else _EDGE
    loose = [name for name, passage in passages.items() if "position" not in passage.metadata]
    for name, (column, row) in grid(job.compiled(), loose).items():
        position = f"{_EDGE + column * _SPACING},{top + row * _SPACING}"
        passages[name] = passages[name]._replace(metadata={"position": position, **passages[name].metadata})
    return passages
