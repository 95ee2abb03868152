"""PDF, SVG and PNG."""

from math import sqrt
from typing import Any

from flowrun import limits
from flowrun.errors import FlowError
from flowrun.export import Job
from flowrun.export.charts import chart_document, chart_svg
from flowrun.paper.document import document
from flowrun.paper.look import Look, look_of
from flowrun.paper.sizes import Paper, card_named
from flowrun.paper.typesetting import Typesetter
from flowrun.sheet.copy import Copy, Section
from flowrun.sheet.hoisting import hoisted
from flowrun.theme.units import POINTS

_PPI, _LEAST_PPI = 144, 60
_MOST_STEPS_SET_WHOLE = 200
_MOST_PIXELS = 64_000_000


def to_pdf(job: Job) -> bytes:
    look = look_within_limits(job)
    if job.layout == "chart":
        return _typesetter("chart", chart_document(job, look, as_one_picture=False), job).compile("pdf")
    if job.layout == "map":
        from flowrun.export.maps import map_document

        return _typesetter("map", map_document(job, look), job).compile("pdf")
    if job.card:
        return _deck(job, look, card_named(job.card))
    copy = _for_cards(job) if job.layout == "cards" else job.copy()
    notes = job.notes()[1:] if job.layout == "book" else copy.source
    content = document(copy, notes, look, job.layout, job.size)
    if len(content["steps"]) > _MOST_STEPS_SET_WHOLE:
        from flowrun.paper.binding import bound

        return bound(_typesetter(job.layout, content, job), content, job.progress)
    return _typesetter(job.layout, content, job).compile("pdf")


def to_svg(job: Job) -> str:
    look = look_within_limits(job)
    if job.layout == "chart":
        return chart_svg(job, look)
    from flowrun.export.maps import map_svg

    return map_svg(job, look, typeset=False)[0]


def to_png(job: Job) -> bytes:
    look = look_within_limits(job, limits.PICTURED_PASSAGES)
    if job.layout == "chart":
        content = chart_document(job, look, as_one_picture=True)
        return _typesetter("chart", content, job).compile("png", _resolution(*content["pages"][0]["size"]))
    from flowrun.export.maps import map_svg

    svg, width, height = map_svg(job, look, typeset=True)
    return _typesetter("picture", {"svg": svg, "width": width}, job).compile("png", _resolution(width, height))


def _for_cards(job: Job) -> Copy:
    """A table that several steps repeat comes first. Cards have numbers, so they can share a heading."""
    (copy, tables), headings = hoisted(job.copy()), job.compiled().headings

    def titled(section: Section) -> Section:
        if section.headed or not (heading := headings.get(section.passage)):
            return section
        return section._replace(title=": ".join(filter(None, (section.group, heading))))

    sections = {key: titled(section) for key, section in copy.sections.items()}
    return copy._replace(preparation=copy.preparation + tables, sections=sections)


def _deck(job: Job, look: Look, card: Paper) -> bytes:
    from flowrun.paper.deck import MARGINS, deck, grid_of

    if len(job.story.passages) > limits.PICTURED_PASSAGES:
        raise FlowError(f"Cards to cut out have a limit of {limits.PICTURED_PASSAGES:,} passages. Leave out --card.")
    grid, copy = grid_of(card, job.size), _for_cards(job)
    look = look._replace(theme=look.theme._replace(margins=MARGINS))
    content = document(copy, copy.source, look, "deck", card)
    return deck(_typesetter("deck", content, job), content, grid)


def _typesetter(template: str, content: dict[str, Any], job: Job) -> Typesetter:
    return Typesetter(f"{template}.typ", content, job.theme.fonts, job.progress)


def look_within_limits(job: Job, limit: int = limits.PRINTED_PASSAGES) -> Look:
    if len(job.story.passages) > limit:
        other = "Use pdf, svg or html." if limit < limits.PRINTED_PASSAGES else "Use html, which can be printed too."
        raise FlowError(f"This format and layout have a limit of {limit:,} passages. {other}")
    (top, right, bottom, left), least = job.theme.margins, limits.LEAST_WITHIN_MARGINS_MM
    if not job.card and min(job.size[1:3]) - max(left + right, top + bottom) < least * POINTS["mm"]:
        raise FlowError(
            f"The margins in {job.theme.sources[0]} leave less than {least} mm of {job.size.name} paper."
            " Narrow them, or use a larger paper."
        )
    return look_of(job.story, job.theme)


def _resolution(width: float, height: float) -> float:
    ppi = min(_PPI, 72 * sqrt(_MOST_PIXELS / (width * height)))
    if ppi < _LEAST_PPI:
        raise FlowError(f"A legible PNG of this flow would pass the limit of {_MOST_PIXELS:,} pixels. Use pdf or svg.")
    return ppi
