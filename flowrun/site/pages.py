"""The site's pages. All are made before any is written, so a failure leaves the earlier site as it was."""

import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from flowrun import bundled
from flowrun.chart.geometry import Point
from flowrun.chart.pages import pages_of
from flowrun.chart.svg import ids_of, picture, size_of
from flowrun.export import Job, render
from flowrun.export.odds_chart import odds_chart
from flowrun.export.page import to_html
from flowrun.export.printed import look_within_limits
from flowrun.findings import Report
from flowrun.flow import Flow
from flowrun.program.prose import Block
from flowrun.program.values import shown
from flowrun.progress import Progress
from flowrun.sheet.copy import respelled
from flowrun.site.figures import rivals, survey
from flowrun.site.folder import publish
from flowrun.site.installing import installing_files, manifest_of
from flowrun.site.settings import Settings, settings_for
from flowrun.templating import rendered
from flowrun.text import counted, listed, slug, visible
from flowrun.theme.model import Theme
from flowrun.theme.reading import load_theme
from flowrun.theme.styles import embedded_faces, page_style

_LAYOUTS = {"chart": "Flowchart", "cards": "Cards", "book": "Gamebook", "map": "Map"}
_MOST_SHEETS = 4


class Entry(NamedTuple):
    """The chart has so many `pages`. The first few are `sheets`: each a file, with its size."""

    folder: str
    flow: Flow
    report: Report
    pages: int
    sheets: Sequence[tuple[str, Point]]

    @property
    def size(self) -> str:
        return f"{counted(self.report.passages, 'passage')} and {counted(self.report.links, 'link')}."


class Module(NamedTuple):
    name: str
    flow: Flow
    notes: list[Block]
    report: Report
    page: str


def build_site(
    flows: Sequence[Flow],
    folder: Path,
    paper: str = "a4",
    progress: Progress | None = None,
    theme: str | Path | Theme | None = None,
) -> None:
    """With no theme, it takes the one that site.toml names."""
    settings = [settings_for(flow, flows) for flow in flows]
    theme = load_theme(theme or settings[0].theme or "default")
    comparison, by_name = settings[0].comparison, {flow.name: flow for flow in reversed(flows)}
    cases = [(case.title, rivals(case, comparison.counts, by_name)) for case in comparison.cases] if comparison else []
    files: dict[str, str | bytes] = {".nojekyll": ""}
    entries: dict[str, Entry] = {}
    for flow, its in zip(flows, settings, strict=True):
        if progress:
            progress(f"{flow.name}, flow {len(entries) + 1} of {len(flows)}")
        names = (slug(flow.name) + f"-{number}" * (number > 1) for number in count(1))
        name = next(name for name in names if name not in entries)
        report, job = flow.check(progress=progress), flow.job(theme)._replace(paper=paper, progress=progress)
        look, copy = look_within_limits(job), job.copy()
        pages = pages_of(respelled(copy, visible), look, job.size, progress, advising=False)
        job = job._replace(written=copy, pages=pages)
        sheets = [(f"chart-{number}.svg", size_of([page])) for number, page in enumerate(job.pages[:_MOST_SHEETS], 1)]
        entries[name] = Entry(name, flow, report, len(job.pages), sheets)
        files |= {f"{name}/{file}": content for file, content in _flow_files(entries[name], job, its)}
    if comparison:
        by_flow = {entry.flow.name: entry for entry in reversed(entries.values())}
        files["compare.html"] = _page("compare", theme, comparison=comparison, cases=cases, entries=by_flow)
    files["index.html"] = _page("index", theme, entries=entries.values(), comparison=comparison)
    publish(
        {
            name: content.encode(errors="replace") if isinstance(content, str) else content
            for name, content in files.items()
        },
        folder,
    )


def folder_of(flow: Path) -> str:
    """What to leave out of a message, so that it names the flow's files as they are known beside it."""
    return f"{flow.parent}{os.sep}" if flow.parent.name else "\0"


def _flow_files(entry: Entry, job: Job, settings: Settings) -> Iterator[tuple[str, str | bytes]]:
    flow, theme, ids = entry.flow, job.theme, ids_of(job.pages)
    for (file, _), page in zip(entry.sheets, job.pages, strict=False):
        yield file, picture(visible(flow.title), [page], ids, embedding=embedded_faces)
    yield f"{entry.folder}.twee", render(job, "twee")
    for layout in _LAYOUTS:
        yield f"{layout}.pdf", render(job._replace(layout=layout), "pdf")

    modules = list(_modules(flow))
    variants = {"play.html": flow} | {module.page: module.flow for module in modules}
    titles = {file: _title(variant) for file, variant in variants.items()}
    for file, variant in variants.items():
        yield (
            file,
            to_html(job if variant is flow else variant.job(theme), "index.html", manifest_of(file), titles[file]),
        )
    yield from installing_files(titles, theme.colours)

    odds = survey(flow, {module.name: module.flow for module in modules}, settings.charts.get(flow.name))
    for number, (name, table) in enumerate([each for each in odds.tables.items() if each[1].rows], 1):
        title = f"With {name}" if name else flow.title
        yield f"odds-{number}.svg", odds_chart(title, {"": table.rows}, table.axes, odds.outcomes)
    values = {"entry": entry, "layouts": _LAYOUTS, "modules": modules, "survey": odds}
    yield "index.html", _page("flow", theme, shown=shown, directory=folder_of(flow.path), **values)


def _title(flow: Flow) -> str:
    return f"{flow.title} ({listed(Path(each).stem for each in flow.modules)})" if flow.modules else flow.title


def _page(name: str, theme: Theme, **values: object) -> str:
    """It is set twice, since its style holds just the letters that it uses."""
    text = rendered(f"site/{name}.html", theme=theme, style="", **values)
    return rendered(f"site/{name}.html", theme=theme, style=Markup(page_style(theme, text)), **values)


def _modules(flow: Flow) -> Iterator[Module]:
    for name in bundled.modules_of(flow.path):
        if (varied := flow.varied([name])) is not flow:
            notes = [block for block in varied.notes if block not in flow.notes and block.kind != "heading"]
            yield Module(name, varied, notes, varied.check(), f"play-{slug(name)}.html")
