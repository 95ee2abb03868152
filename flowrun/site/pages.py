"""The site's pages. All are made before any is written, so a failure leaves the earlier site as it was."""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from flowrun import bundled
from flowrun.chart.geometry import Point
from flowrun.chart.pages import pages_of
from flowrun.chart.svg import ids_of, picture, size_of
from flowrun.export import Job, render
from flowrun.export.odds_chart import odds_chart, percent_of
from flowrun.export.page import to_html
from flowrun.export.printed import look_within_limits
from flowrun.findings import Report
from flowrun.flow import Flow
from flowrun.program.prose import Block
from flowrun.program.values import shown
from flowrun.progress import Progress
from flowrun.sheet.copy import respelled
from flowrun.sheet.phrases import Phrases
from flowrun.site.figures import NO_SURVEY, Survey, rivals, survey
from flowrun.site.folder import publish
from flowrun.site.installing import installing_files, manifest_of
from flowrun.site.settings import settings_for
from flowrun.templating import rendered
from flowrun.text import listed, slug, visible
from flowrun.theme.model import Theme
from flowrun.theme.reading import load_theme
from flowrun.theme.styles import embedded_faces, page_style

_LAYOUTS = {"chart": "Flowchart", "cards": "Cards", "book": "Gamebook", "map": "Map"}
_MOST_SHEETS = 4


class Entry(NamedTuple):
    """The chart has so many `pages`. The first few are `sheets`: each a file, with its size. `omit` is site.toml's."""

    folder: str
    flow: Flow
    report: Report
    pages: int
    sheets: Sequence[tuple[str, Point]]
    notes: list[Block]
    size: str
    survey: Survey
    omit: Collection[str]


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
    comparison, by_name, say = (
        settings[0].comparison,
        {flow.name: flow for flow in reversed(flows)},
        Phrases(theme.words),
    )
    cases = [(e.title, rivals(e, comparison.counts, by_name, say)) for e in comparison.cases] if comparison else []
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
        modules, size = list(_modules(flow, job)), "" if "check" in its.omit else _size(report, say)
        varied = {module.name: module.flow for module in modules}
        odds = NO_SURVEY if "odds" in its.omit else survey(flow, varied, its.charts.get(flow.name), job.say)
        entries[name] = Entry(name, flow, report, len(job.pages), sheets, job.notes(), size, odds, its.omit)
        files |= {f"{name}/{file}": content for file, content in _flow_files(entries[name], job, modules)}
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


def _flow_files(entry: Entry, job: Job, modules: Sequence[Module]) -> Iterator[tuple[str, str | bytes]]:
    flow, theme, ids = entry.flow, job.theme, ids_of(job.pages)
    for (file, _), page in zip(entry.sheets, job.pages, strict=False):
        yield file, picture(visible(flow.title), [page], ids, embedding=embedded_faces)
    if "source" not in entry.omit:
        yield f"{entry.folder}.twee", render(job, "twee")
    # The map marks the check's findings.
    layouts = {layout: words for layout, words in _LAYOUTS.items() if layout != "map" or "check" not in entry.omit}
    for layout in layouts:
        yield f"{layout}.pdf", render(job._replace(layout=layout), "pdf")

    variants = {"play.html": flow} | {module.page: module.flow for module in modules}
    titles = {file: _title(variant) for file, variant in variants.items()}
    for file, variant in variants.items():
        yield (
            file,
            to_html(job if variant is flow else variant.job(theme), "index.html", manifest_of(file), titles[file]),
        )
    yield from installing_files(titles, theme.colours)

    odds = entry.survey
    for number, (name, table) in enumerate([each for each in odds.tables.items() if each[1].rows], 1):
        title = job.say("With {module}", module=name) if name else flow.title
        yield f"odds-{number}.svg", odds_chart(title, {"": table.rows}, table.axes, odds.outcomes, job.say)
    values = {"entry": entry, "layouts": layouts, "modules": modules, "survey": odds}
    yield (
        "index.html",
        _page("flow", theme, shown=shown, percent_of=percent_of, directory=folder_of(flow.path), **values),
    )


def _size(report: Report, say: Phrases) -> str:
    passages, links = say.counted(report.passages, "passage"), say.counted(report.links, "link")
    return say("{passages} and {links}.", passages=passages, links=links)


def _title(flow: Flow) -> str:
    return f"{flow.title} ({listed(Path(each).stem for each in flow.modules)})" if flow.modules else flow.title


def _page(name: str, theme: Theme, **values: object) -> str:
    """It is set twice, since its style holds just the letters that it uses."""
    page = partial(rendered, f"site/{name}.html", theme=theme, say=Phrases(theme.words), **values)
    return page(style=Markup(page_style(theme, page(style=""))))


def _modules(flow: Flow, job: Job) -> Iterator[Module]:
    core = job.notes()
    for name in bundled.modules_of(flow.path):
        if (varied := flow.varied([name])) is not flow:
            notes = [each for each in varied.job(job.theme).notes() if each not in core and each.kind != "heading"]
            yield Module(name, varied, notes, varied.check(), f"play-{slug(name)}.html")
