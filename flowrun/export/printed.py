"""PDF, SVG and PNG."""

import re
from math import sqrt
from typing import Any

from flowrun import limits
from flowrun.errors import FlowError
from flowrun.export import Job
from flowrun.export.maps import map_document, map_svg
from flowrun.paper.document import document
from flowrun.paper.sections import Sheet
from flowrun.paper.steps import arranged
from flowrun.paper.typesetting import Typesetter
from flowrun.templating import rendered

_PPI, _LEAST_PPI = 144, 60
_MOST_STEPS_SET_WHOLE = 200
_MOST_PIXELS = 64_000_000


def to_pdf(job: Job) -> bytes:
    _refuse_past(limits.PRINTED_PASSAGES, job)
    if job.layout == "map":
        return Typesetter("map.typ", map_document(job), job.progress).compile("pdf")
    content = document(Sheet(job.compiled(), job.settings), job.layout, job.paper)
    if len(content["steps"]) > _MOST_STEPS_SET_WHOLE:
        from flowrun.paper.binding import bound

        return bound(f"{job.layout}.typ", content, job.progress)
    return Typesetter(f"{job.layout}.typ", content, job.progress).compile("pdf")


def to_svg(job: Job) -> str:
    """Typst draws letters as shapes, so the chart's words are laid over them, unseen, to be searched and read out."""
    _refuse_past(limits.PRINTED_PASSAGES if job.layout == "map" else limits.PICTURED_PASSAGES, job)
    if job.layout == "map":
        return map_svg(job, typeset=False)[0]
    sheet = Sheet(job.compiled(), job.settings)
    typesetter = _one_long_chart(sheet, job)
    steps = arranged(sheet.sections, sheet.program.start, folding=True)
    words = rendered(
        "print/words.svg", title=sheet.program.title, steps=zip(steps, typesetter.marks("top"), strict=False)
    )
    return re.sub(r"<svg[^>]*>", lambda tag: tag[0] + words, typesetter.compile("svg").decode(), count=1)


def to_png(job: Job) -> bytes:
    _refuse_past(limits.PICTURED_PASSAGES, job)
    if job.layout == "map":
        svg, width, height = map_svg(job, typeset=True)
        typesetter = Typesetter("picture.typ", {"svg": svg, "width": width}, job.progress)
    else:
        typesetter = _one_long_chart(Sheet(job.compiled(), job.settings), job)
        width, height = 612, typesetter.marks("top")[-1]
    return typesetter.compile("png", _resolution(width, height))


def _refuse_past(limit: int, job: Job) -> None:
    if len(job.story.passages) > limit:
        other = "Use pdf or html." if limit < limits.PRINTED_PASSAGES else "Use html, which can be printed too."
        raise FlowError(f"This format and layout have a limit of {limit:,} passages. {other}")


def _one_long_chart(sheet: Sheet, job: Job) -> Typesetter:
    content: dict[str, Any] = document(sheet, "chart", job.paper)
    content["page"]["height"] = None
    return Typesetter("chart.typ", content, job.progress)


def _resolution(width: float, height: float) -> float:
    ppi = min(_PPI, 72 * sqrt(_MOST_PIXELS / (width * height)))
    if ppi < _LEAST_PPI:
        raise FlowError(f"A legible PNG of this flow would pass the limit of {_MOST_PIXELS:,} pixels. Use pdf or svg.")
    return ppi
