"""Findings and errors, each with its line of source, and the walk that shows one."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

from flowrun.engine.record import read_record
from flowrun.errors import FlowError, Location
from flowrun.files import read_text
from flowrun.findings import Finding, Severity
from flowrun.flow import Flow
from flowrun.preview.project import heedful
from flowrun.saves.character import Character
from flowrun.saves.format import VERSION, Save
from flowrun.saves.traits import identity
from flowrun.site.pages import folder_of
from flowrun.templating import rendered

_MOST_SHOWN, _MOST_LINES = 100, 5
# In characters: how much of a long line is shown before the fault, and from its start.
_BEFORE, _ONWARD = 60, 160


class Quote(NamedTuple):
    """A line of source, in three parts, of which the middle one is at fault."""

    place: str
    before: str = ""
    marked: str = ""
    after: str = ""


class Source:
    """Quotes from these files, and from no other."""

    def __init__(self, files: Collection[Path]) -> None:
        self._files, self._lines = set(files), cache(lambda path: read_text(path).split("\n"))

    def quote(self, at: Location) -> Quote:
        path, line = Path(at.file), ""
        with suppress(FlowError, IndexError):
            line = self._lines(path)[at.line - 1] if path in self._files else ""
        start = max(0, at.column - 1)
        end = start if not at.column else at.end_column - 1 if at.end_line == at.line else len(line)
        first, last = max(0, start - _BEFORE), start + _ONWARD
        before, after = "…" * (first > 0) + line[first:start], line[end:last] + "…" * (len(line) > last)
        return Quote(f"{path.name}:{at.line}", before, line[start : min(end, last)], after)


def findings_data(flow: Flow) -> dict[str, Any]:
    """`Findings` in templates/preview/types.d.ts."""
    report, shown, quote = flow.check(progress=heedful), _shown(flow), Source(flow.story.sources).quote
    return {
        "html": rendered(
            "preview/findings.html",
            report=report,
            shown=shown,
            quote=quote,
            quotes=lambda places: list(map(quote, places[:_MOST_LINES])),
            directory=folder_of(flow.path),
        ),
        "marks": [
            {"severity": each.severity, "passages": _passages(each), "playable": bool(each.witness)} for each in shown
        ],
    }


def error_data(error: FlowError, files: Collection[Path]) -> dict[str, Any]:
    """Of several mistakes, the message has the first on its first line."""
    quote = error.at and Source(files).quote(error.at)
    return {"html": rendered("preview/error.html", lines=error.message.split("\n")[:_MOST_LINES], quote=quote)}


def witness_save(flow: Flow, index: int) -> Save | None:
    """That of the finding which is shown in that place, as a character for the page."""
    if not (witness := next((each.witness for each in _shown(flow)[index:][:1]), None)):
        return None
    walk, _ = flow.replay(read_record(witness.walk, "witness"))
    walks = [Character(walk).saved()]
    return Save(version=VERSION, flow=identity(flow.program), name="Witness", modules=[], start=flow.start, walks=walks)


def _shown(flow: Flow) -> list[Finding]:
    findings = flow.check(progress=heedful).findings
    return sorted(findings, key=lambda each: get_args(Severity).index(each.severity))[:_MOST_SHOWN]


def _passages(finding: Finding) -> list[str]:
    """Where to mark it, best first: its own passage may be only included in one that is on the chart."""
    return [finding.at.passage, *(finding.witness.path[-1:] if finding.witness else ())]
