"""What a check reports."""

import json
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, get_args

from flowrun.errors import Location
from flowrun.text import counted

Severity = Literal["error", "warning", "note"]


class Witness(NamedTuple):
    """A shortest play that shows a fault. `walk` is the text of a walk file that replays it."""

    path: list[str]
    values: dict[str, Any]
    words: str
    walk: str


class Finding(NamedTuple):
    code: str
    severity: Severity
    at: Location
    message: str
    witness: Witness | None = None
    related: tuple[Location, ...] = ()

    def __str__(self) -> str:
        return f"{self.at}: {self.severity} {self.code}: {self.message}"

    @property
    def stops_search(self) -> bool:
        return self.code in ("syntax", "no-start") and self.severity == "error"

    def as_json(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "severity": self.severity,
            "file": self.at.file,
            "line": self.at.line,
            "passage": self.at.passage or None,
            "message": self.message,
            "witness": self.witness and {"path": self.witness.path, "values": _as_json(self.witness.values)},
        }


def _as_json(values: dict[str, Any]) -> Any:
    """JSON has no infinity and no NaN, and JavaScript writes them as null."""
    return json.loads(json.dumps(values), parse_constant=lambda _: None)


class Report(NamedTuple):
    """The result of checking one flow. One that is held to the `rules` passes only if its check is complete."""

    name: str
    passages: int
    links: int
    findings: list[Finding]
    rules: bool = False

    @property
    def complete(self) -> bool:
        """Whether every possible play was seen."""
        return not any(
            finding.stops_search or finding.code in ("unsupported", "incomplete") for finding in self.findings
        )

    def passed(self, *, strict: bool = False) -> bool:
        failing = ("error", "warning") if strict else ("error",)
        return (self.complete or not self.rules) and not any(finding.severity in failing for finding in self.findings)

    @property
    def verdict(self) -> str:
        """The result in a few words, such as "clean" or "2 errors, 1 note"."""
        return self.verdict_in(str.format, counted)

    def verdict_in(self, say: Callable[..., str], counted: Callable[[int, str], str]) -> str:
        """The same in a theme's words."""
        severities = [finding.severity for finding in self.findings]
        counts = [counted(severities.count(kind), kind) for kind in get_args(Severity) if kind in severities]
        verdict = ", ".join(counts) or say("clean")
        return verdict if self.complete else say("{verdict}; not every play was checked", verdict=verdict)

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "passages": self.passages,
            "links": self.links,
            "complete": self.complete,
            "findings": [finding.as_json() for finding in self.findings],
        }
