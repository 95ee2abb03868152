"""All checks of one program, as one report."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from flowrun.analysis.structure import Structure
from flowrun.findings import Finding, Report
from flowrun.program.expressions import Const
from flowrun.program.model import Program
from flowrun.program.nodes import Link, expressions_of
from flowrun.progress import Progress

_reports: WeakKeyDictionary[Program, dict[int | None, Report]] = WeakKeyDictionary()


def check(
    program: Program,
    modules: Sequence[str] = (),
    most_steps: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """A program is searched once, however often it is asked about: the map and the site both mark its findings."""
    known = _reports.setdefault(program, {})
    if most_steps not in known:
        known[most_steps] = _check(program, modules, most_steps, progress)
    return known[most_steps]


def _check(program: Program, modules: Sequence[str], most_steps: int | None, progress: Progress | None) -> Report:
    structure = Structure(program)
    findings = [*program.findings, *structure.findings()]
    # Where a story has logic that flowrun passes over, its plays are not the story's, and prove nothing.
    searchable = program.rules or not any(finding.code == "unsupported" for finding in findings)
    sound = not any(finding.stops_search for finding in findings)
    if searchable and sound and _has_state(program):
        from flowrun.analysis.budget import Budget
        from flowrun.analysis.consistency import Consistency
        from flowrun.analysis.search import Search

        search = Search(program, Budget(program, most_steps, progress))
        findings = _merged(findings, list(Consistency(search, structure, modules).findings()))
    findings.sort(key=lambda finding: (finding.at.file, finding.at.line))
    links = sum(map(len, program.targets.values())) - sum(len(program.targets[name]) for name in program.placeless)
    return Report(program.name, len(program.places), links, findings)


def _has_state(program: Program) -> bool:
    """With nothing but plain links, the arrows already show every play."""
    return not all(
        isinstance(node, Link) and all(isinstance(e, Const) for e in expressions_of(node)) for node in program.logic
    )


def _merged(seen_in_arrows: list[Finding], seen_in_play: list[Finding]) -> list[Finding]:
    """One fault is one finding. Where both kinds of check see it, the play supplies the witness."""
    in_play: dict[object, Finding] = {}
    for finding in seen_in_play:
        in_play.setdefault(_identity(finding), finding)
    loops = {
        name
        for finding in seen_in_play
        if finding.code == "endless" and finding.witness
        for name in finding.witness.path[-50:]
    }
    merged = []
    for finding in seen_in_arrows:
        twin = in_play.pop(_identity(finding), None)
        if twin or finding.code not in ("endless", "trap") or finding.at.passage not in loops:
            merged.append(finding._replace(witness=twin.witness) if twin else finding)
    return merged + list(in_play.values())


def _identity(finding: Finding) -> object:
    return finding.code, finding.at, finding.message if finding.code == "overlap" else ""
