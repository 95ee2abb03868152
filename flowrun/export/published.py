"""A story inside its own story format, as Twine and Tweego publish it."""

import json
import re
from html import escape
from pathlib import Path

from flowrun.errors import FlowError, Location
from flowrun.export import Job
from flowrun.export.twine import completed
from flowrun.files import read_text
from flowrun.story.archive import write_archive

_PLACEHOLDER = re.compile(r"\{\{STORY_(NAME|DATA)\}\}")


def published(job: Job, story_format: Path) -> bytes:
    """`story_format` is a format.js. It is read as data, and never run."""
    text, at = read_text(story_format), Location(str(story_format), 1)
    name, version, source = (_field(text, key) for key in ("name", "version", "source"))
    if "{{STORY_DATA}}" not in source:
        raise FlowError("This is not a Twine 2 story format. Give the format.js of one.", at)
    story = completed(job)
    if story.start not in story.passages:
        raise FlowError(job.compiled().no_start.message, story.top)
    if job.story.format and name and _family(name) != _family(story.format):
        raise FlowError(f"This is {name}, but the story is written for {story.format}.", at)
    story.format, story.format_version = name or story.format, version or story.format_version
    story.passages = {key: each for key, each in story.passages.items() if "Twine.private" not in each.tags}
    fillings = {"NAME": escape(story.title), "DATA": write_archive(story).rstrip("\n")}
    return _PLACEHOLDER.sub(lambda found: fillings[found[1]], source).encode(errors="replace")


def _field(text: str, key: str) -> str:
    """The file is a call, whose argument is not always JSON. Its strings are."""
    found = re.search(rf"""[{{,]\s*"?{key}"?\s*:\s*(?=")""", text)
    try:
        return str(json.JSONDecoder(strict=False).raw_decode(text, found.end())[0]) if found else ""
    except ValueError:
        return ""


def _family(name: str) -> str:
    return re.split(r"[^a-z]", name.lower())[0]
