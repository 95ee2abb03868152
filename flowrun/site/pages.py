"""The site's pages. All are made before any is written, so a failure leaves the earlier site as it was."""

import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from flowrun import bundled
from flowrun.export.odds_chart import odds_chart
from flowrun.export.page import to_html
from flowrun.findings import Report
from flowrun.flow import Flow
from flowrun.program.prose import Block
from flowrun.progress import Progress
from flowrun.site.figures import comparison, survey, theme_beside
from flowrun.site.folder import publish
from flowrun.site.installing import installing_files, manifest_of
from flowrun.templating import rendered
from flowrun.text import counted, slug
from flowrun.theme.model import Theme
from flowrun.theme.reading import load_theme
from flowrun.theme.styles import page_style

_LAYOUTS = {"chart": "Flowchart", "cards": "Cards", "book": "Gamebook", "map": "Map"}


class Entry(NamedTuple):
    folder: str
    flow: Flow
    report: Report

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
    theme = theme_beside(flows[0]) if theme is None else load_theme(theme)
    files: dict[str, str | bytes] = {".nojekyll": ""}
    entries: dict[str, Entry] = {}
    for flow in flows:
        if progress:
            progress(f"{flow.name}, flow {len(entries) + 1} of {len(flows)}")
        names = (slug(flow.name) + f"-{number}" * (number > 1) for number in count(1))
        name = next(name for name in names if name not in entries)
        entries[name] = Entry(name, flow, flow.check(progress=progress))
        files |= {f"{name}/{file}": content for file, content in _flow_files(entries[name], paper, theme)}
    compared = comparison({name: entry.flow for name, entry in entries.items()})
    if compared:
        files["compare.html"] = _page("compare", theme, comparison=compared)
    files["index.html"] = _page("index", theme, entries=entries.values(), comparison=compared)
    publish(
        {
            name: content.encode(errors="replace") if isinstance(content, str) else content
            for name, content in files.items()
        },
        folder,
    )


def _flow_files(entry: Entry, paper: str, theme: Theme) -> Iterator[tuple[str, str | bytes]]:
    flow = entry.flow
    yield "play.html", to_html(flow.job(theme), "index.html", manifest_of("play.html"))
    yield "map.svg", flow.render("svg", "map", theme=theme)
    yield f"{entry.folder}.twee", flow.render("twee")
    for layout in _LAYOUTS:
        yield f"{layout}.pdf", flow.render("pdf", layout, paper, theme=theme)

    modules = list(_modules(flow))
    for module in modules:
        yield module.page, to_html(module.flow.job(theme), "index.html", manifest_of(module.page))
    variants = {module.page: f"{flow.title} ({module.name})" for module in modules}
    yield from installing_files({"play.html": flow.title} | variants, theme.colours)
    odds = survey(flow, {module.name: module.flow for module in modules if module.report.passed()})
    for number, (name, rows) in enumerate(odds.variants.items(), 1):
        yield f"odds-{number}.svg", odds_chart(f"With {name}" if name else flow.title, {"": rows}, odds.outcomes)
    directory = f"{flow.path.parent}{os.sep}" if flow.path.parent.name else "\0"
    values = {"entry": entry, "layouts": _LAYOUTS, "modules": modules, "survey": odds, "directory": directory}
    yield "index.html", _page("flow", theme, **values)


def _page(name: str, theme: Theme, **values: object) -> str:
    """It is set twice, since its style holds just the letters that it uses."""
    text = rendered(f"site/{name}.html", theme=theme, style="", **values)
    return rendered(f"site/{name}.html", theme=theme, style=Markup(page_style(theme, text)), **values)


def _modules(flow: Flow) -> Iterator[Module]:
    for name in bundled.modules_of(flow.path):
        if (varied := flow.varied([name])) is not flow:
            notes = [block for block in varied.notes if block not in flow.notes and block.kind != "heading"]
            yield Module(name, varied, notes, varied.check(), f"play-{slug(name)}.html")
