"""A story and its passages, as the author wrote them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from flowrun import limits
from flowrun.errors import FlowError, Location
from flowrun.findings import Finding
from flowrun.patterns import pattern
from flowrun.story.slips import header_advice

FORMAT_VERSIONS = {"sugarcube": "2.37.3", "harlowe": "3.3.9", "chapbook": "2.3.0", "snowman": "2.0.2"}
_POINT = pattern(r" *{0} *, *{0} *".format(r"-?([0-9]{1,20}(\.[0-9]*)?|\.[0-9]+)(e-?[0-9]{1,2})?"))


class Passage(NamedTuple):
    name: str
    text: str
    tags: tuple[str, ...] = ()
    metadata: Mapping[str, Any] = {}
    file: str = ""
    line: int = 1
    text_line: int = 1
    text_column: int = 1

    @property
    def at(self) -> Location:
        return Location(self.file, self.line, self.name)


@dataclass
class Story:
    file: str = ""
    title: str = ""
    ifid: str = ""
    format: str = ""
    format_version: str = ""
    start: str = ""
    tags: str = ""
    zoom: float = 1
    tag_colors: dict[str, str] = field(default_factory=dict)
    script: str = ""
    stylesheet: str = ""
    passages: dict[str, Passage] = field(default_factory=dict)
    data_at: Location | None = None
    script_at: Location | None = None
    sources: list[Path] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # In a drawn chart, the passages that another leads to. A part that is cut off is reported at its first box alone.
    followers: frozenset[str] = frozenset()
    # Lines of text that were perhaps meant to start a passage of that name.
    near_headers: dict[str, Location] = field(default_factory=dict)

    @property
    def top(self) -> Location:
        """Where to report what concerns the whole story."""
        return self.data_at or Location(self.file, 1)

    @property
    def guessed_start(self) -> Finding | None:
        """What to tell the user, if this is a chart that could start in several places."""
        return next(
            (each for each in self.findings if (each.code, each.severity) == ("unclear-start", "warning")), None
        )

    def slip_in(self, name: str) -> str:
        """A sentence to append, if a passage is missing because of how its header was typed."""
        return f" {header_advice(self.near_headers[name])}" if name in self.near_headers else ""

    def started_elsewhere(self) -> "Story":
        """Once the user names a start, any doubt about the story's own is beside the point."""
        return replace(self, findings=[each for each in self.findings if each.code != "unclear-start"])

    def add(self, passage: Passage) -> None:
        """Add a passage. Of two with one name the later wins, as in Tweego, and the clash is a finding."""
        if earlier := self.passages.get(passage.name):
            message = f'"{passage.name}" is also the name of the passage at {earlier.at}. Rename one of them.'
            self.findings.append(Finding("duplicate-passage", "error", passage.at, message))
        self.passages[passage.name] = passage

    def add_script(self, code: str, at: Location) -> None:
        self.script = _joined(self.script, code)
        self.script_at = self.script_at or at

    def add_stylesheet(self, code: str) -> None:
        self.stylesheet = _joined(self.stylesheet, code)

    def set_details(self, data: Mapping[str, Any]) -> None:
        """Take the story's details under any of the spellings that Twine tools write."""
        details = {key.lower().replace("-", ""): value for key, value in data.items() if value is not None}
        self.ifid = str(details.get("ifid", "")).strip()
        self.format = str(details.get("format", "")).strip()
        self.format_version = str(details.get("formatversion", ""))
        self.start = str(details.get("start", ""))
        self.tags = tags if isinstance(tags := details.get("tags"), str) else ""
        zoom = str(details.get("zoom"))
        self.zoom = float(zoom) if re.fullmatch(r"\d{1,3}(\.\d+)?", zoom) else 1
        if isinstance(colors := details.get("tagcolors"), dict):
            self.tag_colors = {tag: str(color) for tag, color in colors.items()}

    def details(self) -> dict[str, Any]:
        """The details that are set, under the names of the Twine specifications."""
        details = {
            "ifid": self.ifid,
            "format": self.format,
            "format-version": self.format_version,
            "start": self.start,
            "tags": self.tags,
            "tag-colors": self.tag_colors,
            "zoom": int(self.zoom) if self.zoom == int(self.zoom) else self.zoom,
        }
        return {key: value for key, value in details.items() if value}


def sound_metadata(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Drop a position or a size that is not two numbers: it would break Twine's map."""
    return {
        key: value
        for key, value in metadata.items()
        if key not in ("position", "size") or (isinstance(value, str) and _POINT.fullmatch(value))
    }


def too_many(text: str, mark: str, file: str, earlier: int = 0) -> FlowError:
    """At the first passage past the limit. `mark` is a pattern that finds each, and so many came in `earlier` files."""
    first = next(islice(re.finditer(mark, text), limits.PASSAGES - earlier, None))
    at = Location(file, text.count("\n", 0, first.end()) + 1)
    return FlowError(f"With this passage, the story is past the limit of {limits.PASSAGES:,} passages.", at)


def _joined(earlier: str, code: str) -> str:
    return "\n\n".join(filter(None, (earlier, code.strip())))
