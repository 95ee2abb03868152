"""Findings and test results at a terminal. Lines are never wrapped, so that editors can follow them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flowrun.findings import Finding, Report
from flowrun.terminal.output import echo, styled
from flowrun.text import counted, listed, quoted

if TYPE_CHECKING:
    from flowrun.analysis.coverage import Coverage

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_PATH_ENDS = 6


def show_report(report: Report) -> None:
    for finding in report.findings:
        show_finding(finding)
    size = f"{counted(report.passages, 'passage')}, {counted(report.links, 'link')}"
    colour = "red" if not report.passed() else "green" if report.passed(strict=True) else "yellow"
    echo(styled(f"{report.name}: {size}: "), styled(report.verdict, fg=colour, bold=True))


def show_finding(finding: Finding) -> None:
    label = styled(f"{finding.severity} {finding.code}:", fg=_COLOURS[finding.severity], bold=True)
    echo(styled(f"{finding.at}: "), label, styled(f" {finding.message}"))
    if witness := finding.witness:
        path = witness.path
        if len(path) > 2 * _PATH_ENDS + 1:
            path = [*path[:_PATH_ENDS], f"({len(path) - 2 * _PATH_ENDS:,} more)", *path[-_PATH_ENDS:]]
        if witness.words:
            echo(styled(f"    when: {witness.words}"))
        echo(styled(f"    path: {' > '.join(path)}", dim=True))


def show_coverage(coverage: Coverage) -> None:
    passages, links = coverage.missed_passages, coverage.missed_links
    for noun, missed, total in ("passages", passages, coverage.passages), ("links", links, coverage.links):
        echo(styled(f"Covered {len(total) - len(missed)} of {len(total)} {noun}."))
    if passages:
        echo(styled(f"Not visited: {listed(map(quoted, passages), most=30)}", dim=True))
    for way in links[:30]:
        echo(styled(f"{way.at}: not taken: {way.at.source}", dim=True))
