"""Twine 2 JSON, read and written."""

import json
from typing import Any

from flowrun import limits
from flowrun.errors import FlowError, Location
from flowrun.patterns import pattern
from flowrun.story.model import Passage, Story, sound_metadata, too_many

_TEXT_KEY = pattern(r'"text"\s*:')
_LONE_SURROGATE = pattern("[\ud800-\udfff]")


def parse_json(text: str, file: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise FlowError(f"This is not valid JSON: {error.msg}.", Location(file, error.lineno)) from None
    except (RecursionError, ValueError):
        raise FlowError("This JSON is nested too deeply, or holds too long a number.", Location(file, 1)) from None


def read_json(text: str, file: str) -> Story:
    if text.count('"text"') > limits.PASSAGES:
        raise too_many(text, '"text"', file)
    top = Location(file, 1)
    data = parse_json(text, file)
    if not isinstance(data, dict) or not isinstance(data.get("passages"), list):
        raise FlowError('This JSON is not a Twine story: it has no "passages" list.', top)
    story = Story(file, title=str(data.get("name") or ""), data_at=top)
    story.set_details(data)
    story.add_script(str(data.get("script") or ""), top)
    story.add_stylesheet(str(data.get("style") or ""))
    line, position = 1, 0
    for entry in data["passages"]:
        if key := _TEXT_KEY.search(text, position):
            line += text.count("\n", position, key.end())
        position = key.end() if key else len(text)
        story.add(_read_passage(entry, Location(file, line)))
    if story.start not in story.passages:
        pids = {str(entry.get("pid", pid)): entry["name"] for pid, entry in enumerate(data["passages"], 1)}
        story.start = pids.get(story.start, story.start)
    return story


def write_json(story: Story) -> str:
    """One passage a line, so that findings and diffs have lines to point at."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    head = {
        "name": story.title,
        **story.details(),
        "creator": "flowrun",
        "style": story.stylesheet,
        "script": story.script,
    }
    fields = "".join(f"  {encode(key)}: {encode(value)},\n" for key, value in head.items())
    passages = ",\n".join(
        "    "
        + encode({"name": passage.name, "tags": passage.tags, "metadata": passage.metadata, "text": passage.text})
        for passage in story.passages.values()
    )
    return f'{{\n{fields}  "passages": [\n{passages}\n  ]\n}}\n'


def _read_passage(entry: Any, at: Location) -> Passage:
    match entry:
        case {"name": str(name), "text": str(text)} if name:
            tags, metadata = entry.get("tags") or [], entry.get("metadata") or {}
        case _:
            raise FlowError('Each passage needs a "name" and a "text", both strings.', at)
    if not isinstance(tags, list | str) or not isinstance(metadata, dict):
        raise FlowError(f'In the passage "{name}", "tags" must be a list and "metadata" an object.', at)
    if _LONE_SURROGATE.search(name + text):
        raise FlowError(f'The passage "{name}" holds half of a character: an unpaired \\u escape.', at)
    words = (tags if isinstance(tags, str) else " ".join(map(str, tags))).split()
    return Passage(name, text.replace("\r\n", "\n"), tuple(words), sound_metadata(metadata), at.file, at.line, at.line)
