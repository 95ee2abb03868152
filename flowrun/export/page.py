"""The page: one HTML file that plays the flow, and reads as a gamebook when it cannot."""

import json
from typing import Any

from markupsafe import Markup

from flowrun.engine.settings import checked
from flowrun.export import Job
from flowrun.export.grid import grid
from flowrun.export.page_program import needs_full_engine, needs_story_engine
from flowrun.export.page_saves import page_data
from flowrun.paper.diagram import MOST_ARROWS, MOST_BOXES, arrows_of, box_for, laid_out, reading_order
from flowrun.paper.steps import arranged
from flowrun.program.model import Program
from flowrun.sheet.groups import groups_of
from flowrun.sheet.writing import copy_of
from flowrun.templating import rendered
from flowrun.text import visible

_FEWEST_FOR_A_DIAGRAM = 4
_CELL_WIDTH, _CELL_HEIGHT = 124, 64
_BOX_WIDTH, _BOX_HEIGHT = 104, 22


def to_html(job: Job, home: str = "", manifest: str = "") -> str:
    """`home` is a page to link back to. With a `manifest` the page can be installed, and needs a site's files."""
    program = job.compiled()
    copy, settings = copy_of(program, job.settings, quietly=True), checked(program, job.settings)
    data = {
        **page_data(job, program, settings),
        "diagram": _diagram(program) if len(program.places) >= _FEWEST_FOR_A_DIAGRAM else None,
    }
    steps = arranged(copy.sections, program.start, folding=False)
    return rendered(
        "page/page.html",
        title=program.title,
        home=home,
        manifest=manifest,
        player=_player(program, data),
        has_diagram=bool(data["diagram"]),
        notes=program.note_blocks(),
        inputs=copy.blanks,
        preparation=copy.preparation,
        steps=steps,
        numbers={step.key: number for number, step in enumerate(steps, 1)},
        data=_as_script(data),
    )


def _player(program: Program, data: dict[str, Any]) -> str:
    """The smallest bundle that will do."""
    if needs_story_engine(program):
        return "story-player"
    return "player" if data["diagram"] or data["former"] or needs_full_engine(program) else "small-player"


def _diagram(program: Program) -> dict[str, Any]:
    """Boxes as [passage, x, y, width, height, lines], and arrows as [box, box, path]. A big flow has no paths."""
    by_source = arrows_of(program)
    arrows = [arrow for each in by_source.values() for arrow in each]
    index = {name: position for position, name in enumerate(reading_order(program, by_source))}
    passage = {name: position for position, name in enumerate(program.story.passages)}
    if len(index) > MOST_BOXES or len(arrows) > MOST_ARROWS:
        cells = grid(program, program.places)
        return {
            "boxes": [
                [passage[name], cells[name][0] * _CELL_WIDTH, cells[name][1] * _CELL_HEIGHT, _BOX_WIDTH, _BOX_HEIGHT]
                for name in index
            ],
            "arrows": [[index[arrow.source], index[arrow.target]] for arrow in arrows],
        }
    diagram = laid_out([box_for(name, name) for name in index], arrows, groups_of(program))
    return {
        "boxes": [[passage[box.name], box.x, box.y, box.width, box.height, box.lines] for box in diagram.boxes],
        "arrows": [[index[arrow.source], index[arrow.target], arrow.path] for arrow in diagram.arrows],
    }


def _as_script(data: object) -> Markup:
    """JSON that no text can break out of."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return Markup(visible(text.replace("<", "\\u003c")))
