"""Findings and errors, each with its line of source, and the walk that shows one."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, get_args

from flowrun.engine.record import read_record
from flowrun.errors import FlowError, Location
from flowrun.files import read_text
from flowrun.findings import Finding, Severity
from flowrun.flow import Flow
from flowrun.preview.project import heedful
from flowrun.program.model import Program
from flowrun.program.nodes import Call, logic_in
from flowrun.saves.character import Character
from flowrun.saves.format import VERSION, Save
from flowrun.saves.traits import identity
from flowrun.sheet.phrases import ENGLISH
from flowrun.site.pages import folder_of
from flowrun.templating import rendered

_MOST_SHOWN, _MOST_LINES, _MOST_STAND_INS = 100, 5, 20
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
    sources, start = _sources(flow.program), flow.program.start
    return {
        "html": rendered(
            "preview/findings.html",
            say=ENGLISH,
            report=report,
            shown=shown,
            quote=quote,
            quotes=lambda places: list(map(quote, places[:_MOST_LINES])),
            directory=folder_of(flow.path),
        ),
        "marks": [
            {"severity": each.severity, "passages": _passages(each, sources, start), "playable": bool(each.witness)}
            for each in shown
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


def _passages(finding: Finding, sources: Mapping[str, list[str]], start: str) -> list[str]:
    """Where to mark it, best first. If the chart lacks its own passage, then where that is used or come to from."""
    own, played = finding.at.passage, finding.witness.path[-1:] if finding.witness else ()
    near = [own]
    for name in near:
        room = _MOST_STAND_INS - len(near)
        near += islice((source for source in sources.get(name, ()) if source not in near), room)
    return list(dict.fromkeys([own, *played, *near, start]))


def _sources(program: Program) -> dict[str, list[str]]:
    """For each passage, those that lead to it, include it or call a widget of it."""
    sources: dict[str, list[str]] = {}
    for name, targets in program.targets.items():
        calls = (node for node in logic_in(program.bodies.get(name, ())) if isinstance(node, Call))
        for used in dict.fromkeys([*targets, *(program.widgets[call.widget].at.passage for call in calls)]):
            sources.setdefault(used, []).append(name)
    return sources
