"""The flowchart as SVG, and as a document for Typst."""

from collections.abc import Sequence
from typing import Any

from flowrun.chart.lettering import DISPLAY
from flowrun.chart.pages import pages_of
from flowrun.chart.pen import SetLine
from flowrun.chart.svg import Page, ids_of, picture, size_of
from flowrun.export import Job
from flowrun.paper.look import Look
from flowrun.paper.typesetting import stand_ins_for
from flowrun.sheet.copy import respelled
from flowrun.text import visible
from flowrun.theme.typefaces import HEAVY


def chart_svg(job: Job, look: Look) -> str:
    copy = respelled(job.copy(), visible)
    pages = job.pages or pages_of(copy, look, job.size, job.progress)
    return picture(copy.title, pages, ids_of(pages))


def chart_document(job: Job, look: Look, *, as_one_picture: bool) -> dict[str, Any]:
    """What stands in for a character that no font has must be there when the words are measured."""
    letters: set[str] = set()

    def noted(words: str) -> str:
        letters.update(words := visible(words))
        return words

    copy = respelled(job.copy(), noted)
    if stand_ins := stand_ins_for(letters, look.theme.fonts):
        copy = respelled(copy, lambda words: words.translate(stand_ins))
    pages = (not stand_ins and job.pages) or pages_of(copy, look, job.size, job.progress)
    ids = ids_of(pages)
    wanted = {key for page in pages for key, _ in page.connectors()}

    def sheet(some: Sequence[Page]) -> dict[str, Any]:
        lines: list[SetLine] = []
        svg, linked = picture("", some, ids, lines), () if as_one_picture else some
        return {
            "name": some[0].name,
            "size": size_of(some),
            "svg": svg,
            "lines": lines,
            "anchors": [[ids[key], *rect[:2]] for page in linked for key, rect in page.boxes() if key in wanted],
            "links": [
                [ids[key], *rect[:2], rect.width, rect.height] for page in linked for key, rect in page.connectors()
            ],
        }

    sheets = [sheet(pages)] if as_one_picture else [sheet([page]) for page in pages]
    return {
        "title": copy.title,
        "heavy": HEAVY,
        "display": DISPLAY,
        "language": look.tongue,
        "backwards": look.backwards,
        "pages": sheets,
    }
