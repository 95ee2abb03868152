"""The page: one HTML file that plays the flow, and reads as a gamebook when it cannot."""

import json
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from flowrun.engine.settings import checked
from flowrun.export import Job
from flowrun.export.page_book import book_sections
from flowrun.export.page_diagram import diagram_data
from flowrun.export.page_look import page_look
from flowrun.export.page_program import needs_full_engine, needs_story_engine
from flowrun.export.page_saves import page_data
from flowrun.paper.look import Look, look_of
from flowrun.program.model import Program
from flowrun.templating import rendered_bytes

_JSON = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))


def to_html(job: Job, home: str = "", manifest: str = "", title: str = "", shelf: str = "") -> bytes:
    """`home` is a page to link back to. With a `manifest` the page can be installed, and needs a site's files.

    Characters are filed under `shelf`, if that is given, whatever becomes of the flow's title and modules.
    """
    program = job.compiled()
    copy, settings = job.copy(quietly=True), checked(program, job.settings)
    look = look_of(job.story, job.theme)
    dressing = page_look(program, look)
    data = page_data(job, program, settings) | {
        "diagram": diagram_data(program, copy, look),
        "words": dressing["words"],
    }
    data |= {"id": shelf, "formerIds": []} if shelf else {}
    return rendered_bytes(
        "page/page.html",
        title=title or program.title,
        home=home,
        manifest=manifest,
        player=_player(program, data, look),
        has_status=bool(program.frame.caption),
        has_diagram=bool(data["diagram"]),
        notes=job.notes(),
        inputs=copy.blanks,
        preparation=copy.preparation,
        sections=book_sections(copy, dressing["theme"], dressing["dress"]),
        data=_as_script(data),
        **dressing,
    )


def _player(program: Program, data: dict[str, Any], look: Look) -> str:
    """The smallest bundle that will do."""
    if needs_story_engine(program):
        return "story-player"
    is_full = look.gallery.pictures or look.backwards or data["diagram"] or data["former"] or needs_full_engine(program)
    return "player" if is_full or program.frame.caption else "small-player"


def _as_script(data: dict[str, Any]) -> Iterator[Markup]:
    """JSON that no text can break out of. Its passages come one by one, so that it is never held whole."""

    def as_json(value: object) -> str:
        return _JSON.encode(value).replace("<", "\\u003c")

    rest = as_json({key: value for key, value in data.items() if key != "passages"})
    yield Markup('{"passages":[')
    for number, passage in enumerate(data["passages"]):
        yield Markup("," * bool(number) + as_json(passage))
    yield Markup("]," + rest.removeprefix("{"))
