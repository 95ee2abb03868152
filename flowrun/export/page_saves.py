"""What the page needs to keep characters: where to file them, and the rules that older saves were played under."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from flowrun.engine.settings import starting_values
from flowrun.export import Job
from flowrun.export.page_packing import packed_text
from flowrun.export.page_program import program_data
from flowrun.program.model import Program
from flowrun.program.values import Answer
from flowrun.saves.format import packed
from flowrun.saves.format1 import edition_in_format_1
from flowrun.saves.traits import identity, judges, own_variables


def page_data(job: Job, program: Program, settings: Mapping[str, Answer]) -> dict[str, Any]:
    """`Flow` in templates/page/types.d.ts."""
    story, former = program.story, job.former()
    key = _key(job, identity(program), "" if story.ifid else story.title)
    stories = [each.story for each in (program, *former)]
    # In format 1 the title was part of the key, and the IFID was as its author wrote it.
    names = [(name, each.title) for each in stories for name in _spellings(each.ifid) or [job.name]]
    editions = [_edition(each) for each in former if each.edition != program.edition]
    return {
        **_edition(program, job.theme.words),
        "id": key,
        "formerIds": sorted({_key(job, *each) for each in names} - {key}),
        "heading": {"flow": identity(program), "modules": _modules(job), "start": job.start},
        "settings": packed(settings),
        "former": packed_text(json.dumps(editions, separators=(",", ":"), default=list)) if editions else "",
    }


def _edition(program: Program, words: Mapping[str, str] = {}) -> dict[str, Any]:
    return {
        **program_data(program, words),
        "edition": program.edition,
        "editionInFormat1": edition_in_format_1(program),
        "own": own_variables(program),
        "early": sorted(starting_values(program, dict.fromkeys(program.written, 0))),
        "judges": [name for name in program.bodies if judges(program, name)],
    }


def _key(job: Job, flow: str, title: str | None) -> str:
    """It outlasts edits, and differs between flows and their variants."""
    parts = flow, title, _modules(job), job.start, job.settings
    return sha256(json.dumps(parts, default=dict).encode()).hexdigest()[:16]


def _modules(job: Job) -> list[str]:
    return [Path(each).stem for each in job.modules]


def _spellings(ifid: str | None) -> list[str]:
    return [ifid, ifid.lower()] if ifid else []
