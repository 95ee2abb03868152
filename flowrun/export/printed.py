"""PDF, SVG and PNG."""

from math import sqrt

from flowrun import limits
from flowrun.errors import FlowError
from flowrun.export import Job
from flowrun.export.charts import chart_document, chart_svg
from flowrun.paper.document import document
from flowrun.paper.typesetting import Typesetter
from flowrun.sheet.writing import copy_of

_PPI, _LEAST_PPI = 144, 60
_MOST_STEPS_SET_WHOLE = 200
_MOST_PIXELS = 64_000_000


def to_pdf(job: Job) -> bytes:
    _refuse_past(limits.PRINTED_PASSAGES, job)
    if job.layout == "chart":
        return Typesetter("chart.typ", chart_document(job, as_one_picture=False), job.progress).compile("pdf")
    if job.layout == "map":
        from flowrun.export.maps import map_document

        return Typesetter("map.typ", map_document(job), job.progress).compile("pdf")
    program = job.compiled()
    content = document(program, copy_of(program, job.settings), job.layout, job.size)
    if len(content["steps"]) > _MOST_STEPS_SET_WHOLE:
        from flowrun.paper.binding import bound

        return bound(f"{job.layout}.typ", content, job.progress)
    return Typesetter(f"{job.layout}.typ", content, job.progress).compile("pdf")


def to_svg(job: Job) -> str:
    _refuse_past(limits.PRINTED_PASSAGES, job)
    if job.layout == "chart":
        return chart_svg(job)
    from flowrun.export.maps import map_svg

    return map_svg(job, typeset=False)[0]


def to_png(job: Job) -> bytes:
    _refuse_past(limits.PICTURED_PASSAGES, job)
    if job.layout == "chart":
        content = chart_document(job, as_one_picture=True)
        return Typesetter("chart.typ", content, job.progress).compile("png", _resolution(*content["pages"][0]["size"]))
    from flowrun.export.maps import map_svg

    svg, width, height = map_svg(job, typeset=True)
    return Typesetter("picture.typ", {"svg": svg, "width": width}, job.progress).compile(
        "png", _resolution(width, height)
    )


def _refuse_past(limit: int, job: Job) -> None:
    if len(job.story.passages) > limit:
        other = "Use pdf, svg or html." if limit < limits.PRINTED_PASSAGES else "Use html, which can be printed too."
        raise FlowError(f"This format and layout have a limit of {limit:,} passages. {other}")


def _resolution(width: float, height: float) -> float:
    ppi = min(_PPI, 72 * sqrt(_MOST_PIXELS / (width * height)))
    if ppi < _LEAST_PPI:
        raise FlowError(f"A legible PNG of this flow would pass the limit of {_MOST_PIXELS:,} pixels. Use pdf or svg.")
    return ppi
