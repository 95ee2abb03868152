"""Twee 3, read and written."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from flowrun import limits
from flowrun.errors import FlowError, Location
from flowrun.findings import Finding, Severity
from flowrun.patterns import pattern
from flowrun.story.model import Passage, Story, sound_metadata, too_many
from flowrun.story.slips import commas_in, lost_passage, near_headers

_HEADER = pattern(r"((?:[^\\\[{]++|\\.?)*+)(?:\[((?:[^\\\]]++|\\.)*+)\])?\s*(.*)")
_SPECIAL = pattern(r"[\\\[\]{}]")
_ESCAPED = pattern(r"\\(.)")
_GUARDED_LINE = pattern(r"^\\(?=\\*:)", re.MULTILINE)
_LINE_TO_GUARD = pattern(r"^(?=::|\\+:)", re.MULTILINE)
_HEADER_FORM = 'A header reads :: Name [tags] {"position":"100,100"}; in a name, put \\ before [ ] { }.'


def read_twee(text: str, file: str, story: Story) -> None:
    """Add one file's passages to `story`. Faults that leave the rest readable become findings."""
    for at in near_headers(text, file):
        story.near_headers.setdefault(at.passage, at)
        story.findings += lost_passage(at)
    preamble, *sections = ("\n" + text).split("\n::", limits.PASSAGES + 1)
    if len(sections) + len(story.passages) > limits.PASSAGES:
        raise too_many(text, r"(?:\A|\n)::", file, len(story.passages))
    line = preamble.count("\n") + 1
    for section in sections:
        header, _, rest = section.partition("\n")
        body = rest.strip()
        text_line, text_column = line + 1, 1
        if body and rest[0] != body[0]:
            blank = rest[: rest.index(body[0])]
            text_line, text_column = text_line + blank.count("\n"), len(blank) - blank.rfind("\n")
        if "\\" in body:
            body = _GUARDED_LINE.sub("", body)
        if _SPECIAL.search(header):
            name, tags, metadata = _read_header(header, Location(file, line), story)
        else:
            name, tags, metadata = header.strip(), (), {}
        _file_passage(Passage(name, body, tags, metadata, file, line, text_line, text_column), story)
        line += section.count("\n") + 1


def write_twee(story: Story) -> str:
    return "\n\n".join(_sections(story)) + "\n"


def _read_header(header: str, at: Location, story: Story) -> tuple[str, tuple[str, ...], Mapping[str, Any]]:
    parts = _HEADER.match(header)
    assert parts  # Every part is optional.
    padded, tags, rest = parts[1].lstrip(), parts[2] or "", parts[3].rstrip()
    name = padded.rstrip()
    if (len(name) - len(name.rstrip("\\"))) % 2:
        name = padded[: len(name) + 1]  # The last blank was escaped.
    name = _ESCAPED.sub(r"\1", name)
    at = at._replace(passage=name)
    if "," in tags:
        story.findings += commas_in(tags, at)
    metadata = {}
    if rest.startswith("{") and not rest.endswith("]"):
        metadata = _read_object(rest, "The passage's metadata", "warning", at, story)
    elif rest:
        cause = "Its tags have no closing ]" if "]" not in rest and rest[0] == "[" else f"It cannot end with {rest}"
        story.findings.append(Finding("syntax", "error", at, f"Bad passage header. {cause}. {_HEADER_FORM}"))
    return name, tuple(_ESCAPED.sub(r"\1", tag) for tag in tags.split()), sound_metadata(metadata)


def _read_object(text: str, what: str, severity: Severity, at: Location, story: Story) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        data, cause, at = None, error.msg.removesuffix(" at"), at._replace(line=at.line + error.lineno - 1)
    except (RecursionError, ValueError):
        data, cause = None, "it is nested too deeply or holds too long a number"
    else:
        cause = "it must be an object in braces"
    if isinstance(data, dict):
        return data
    story.findings.append(Finding("syntax", severity, at, f"{what} is not valid JSON ({cause}), so it was ignored."))
    return {}


def _file_passage(passage: Passage, story: Story) -> None:
    name, tags = passage.name, passage.tags
    if not name:
        story.findings.append(Finding("syntax", "error", passage.at, f"This passage has no name. {_HEADER_FORM}"))
    elif name == "StoryTitle":
        story.title = passage.text
    elif name == "StoryData":
        story.data_at = passage.at
        text_at = passage.at._replace(line=passage.text_line)
        story.set_details(_read_object(passage.text or "{}", "StoryData", "error", text_at, story))
    elif ("script" in tags) == ("stylesheet" in tags):
        story.add(passage)
    elif "script" in tags:
        story.add_script(passage.text, passage.at)
    else:
        story.add_stylesheet(passage.text)


def _sections(story: Story) -> Iterator[str]:
    yield _section(Passage("StoryTitle", story.title))
    yield _section(Passage("StoryData", json.dumps(story.details(), indent=2, ensure_ascii=False)))
    for passage in story.passages.values():
        if "\n" in passage.name or passage.name in ("StoryTitle", "StoryData"):
            raise FlowError(f"Twee cannot hold a passage named {passage.name!r}. Rename it.", passage.at)
        yield _section(passage)
    for tag, code in ("script", story.script), ("stylesheet", story.stylesheet):
        name = f"Story{tag.title()}"
        while name in story.passages:
            name += "_"
        if code:
            yield _section(Passage(name, code, (tag,)))


def _section(passage: Passage) -> str:
    header = _escaped(passage.name)
    if header != header.strip():
        header = re.sub(r"^\s|\s$", r"\\\g<0>", header)
    if passage.tags:
        header += f" [{' '.join(map(_escaped, passage.tags))}]"
    if passage.metadata:
        header += " " + _compact_json(passage.metadata)
    text = passage.text.strip()
    if "::" in text or "\\:" in text:
        text = _LINE_TO_GUARD.sub(r"\\", text)
    return f":: {header}\n{text}"


def _escaped(name: str) -> str:
    return _SPECIAL.sub(lambda special: "\\" + special[0], name)


_compact_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
