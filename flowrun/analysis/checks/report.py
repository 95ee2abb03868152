"""All checks of one program, as one report."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from flowrun.analysis.checks.structure import Structure
from flowrun.findings import Finding, Report
from flowrun.program.expressions import Const
from flowrun.program.model import Program
from flowrun.program.nodes import Link, expressions_of
from flowrun.progress import Progress

_MOST_SEARCHED_FOR_WITNESSES = 5000
_reports: WeakKeyDictionary[Program, dict[int | None, Report]] = WeakKeyDictionary()


def check(program: Program, most_steps: int | None = None, progress: Progress | None = None) -> Report:
    """A program is searched once, however often it is asked about: the map and the site both mark its findings."""
    known = _reports.setdefault(program, {})
    if most_steps not in known:
        known[most_steps] = _check(program, most_steps, progress)
    return known[most_steps]


def _check(program: Program, most_steps: int | None, progress: Progress | None) -> Report:
    structure = Structure(program)
    findings = [*program.findings, *structure.findings()]
    sound = not any(finding.stops_search for finding in findings)
    if sound and (_has_state(program) or _wants_witnesses(program, findings)):
        from flowrun.analysis.budget import Budget
        from flowrun.analysis.checks.consistency import SPARE_BITS, Consistency
        from flowrun.analysis.checks.gaps import with_gaps_named

        budget = Budget(program, most_steps, progress)
        plays = Consistency(structure, budget)
        with budget.lifted():
            seen_in_play = list(plays.findings())
        if plays.search.finished and any(finding.code == "gap" for finding in seen_in_play):
            seen_in_play = with_gaps_named(
                plays.searched, seen_in_play, Budget(program, most_steps, progress), SPARE_BITS
            )
        findings = _merged([finding for finding in findings if not plays.refutes(finding)], seen_in_play)
    findings.sort(key=lambda finding: (finding.at.file, finding.at.line))
    links = sum(map(len, program.targets.values())) - sum(
        len(program.targets[name]) for name in program.frame.placeless
    )
    return Report(program.name, len(program.places), links, findings, program.strictness.rules)


def _has_state(program: Program) -> bool:
    """With nothing but plain links, the arrows already show every play."""
    return not all(
        isinstance(node, Link) and not node.usual and all(isinstance(expr, Const) for expr in expressions_of(node))
        for node in program.logic
    )


def _wants_witnesses(program: Program, findings: list[Finding]) -> bool:
    reachable = any(each.severity == "error" and each.code in ("broken-link", "dead-end", "trap") for each in findings)
    return reachable and len(program.places) <= _MOST_SEARCHED_FOR_WITNESSES


def _merged(seen_in_arrows: list[Finding], seen_in_play: Iterable[Finding]) -> list[Finding]:
    """One fault is one finding. Where both kinds of check see it, the play supplies the witness."""
    in_play: dict[object, Finding] = {}
    for finding in seen_in_play:
        in_play.setdefault((finding.code, finding.at), finding)
    shown = [each._replace(witness=in_play.pop((each.code, each.at), each).witness) for each in seen_in_arrows]
    return shown + list(in_play.values())
