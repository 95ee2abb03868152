"""From a path to its stories."""

import os
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import filterfalse
from pathlib import Path

from flowrun.errors import FlowError, Location, suggestion
from flowrun.files import SITE_MANIFEST, read_text, refuse_oversize, site_files
from flowrun.story.model import Story
from flowrun.story.slips import header_advice
from flowrun.story.twee import read_twee
from flowrun.story.twine_json import read_json

_TWEE_SUFFIXES = (".tw", ".twee", ".tw2", ".twee2")
_NO_PASSAGES = (
    "No passages were found. In Twee, each starts with a line like :: Start. "
    "A flowchart is one file, whose name ends .mmd, .md, .dot, .drawio, .canvas or .graphml."
)


def read_stories(path: Path) -> list[Story]:
    """Every story at `path`: one, unless it is a library archive or a file of several charts."""
    sources = files_of(path)
    stories = [_read_folder(path, sources)] if path.is_dir() else _read_file(path)
    if not any(story.passages or story.findings for story in stories):
        slip = next((at for story in stories for at in story.near_headers.values()), None)
        message = f"No passages were found. {header_advice(slip)}" if slip else _NO_PASSAGES
        raise FlowError(message, slip or Location(str(path), 1))
    for story in stories:
        story.sources = sources
    return stories


def choose_story(stories: list[Story], title: str | None) -> Story:
    """The story with that title, or at that place in the file, counting from 1."""
    if title is None and len(stories) == 1:
        return stories[0]
    chosen = [story for story in stories if story.title == title]
    chosen = chosen or [story for number, story in enumerate(stories, 1) if str(number) == title]
    if len(chosen) == 1:
        return chosen[0]
    titles = [story.title for story in stories]
    hint = f' No single story is called "{title}".{"" if chosen else suggestion(title, titles)}' if title else ""
    menu = "".join(f"\n  {number}. {name or '(untitled)'}" for number, name in enumerate(titles, 1))
    raise FlowError(f"{stories[0].file} holds these stories.{hint} Give a name or a number with --story:{menu}")


def _read_file(path: Path) -> list[Story]:
    if path.suffix.lower() == ".tws":
        from flowrun.story.archive import TWINE_1

        raise FlowError(TWINE_1, Location(str(path), 1))
    return READERS.get(path.suffix.lower(), _read_twee)(read_text(path), str(path))


def _read_twee(text: str, file: str) -> list[Story]:
    story = Story(file)
    read_twee(text, file, story)
    return [story]


def _read_html(text: str, file: str) -> list[Story]:
    from flowrun.story.archive import read_html

    return read_html(text, file)


def _read_chart(format: str, text: str, file: str) -> list[Story]:
    from flowrun.story.drawings.passages import stories_of

    reader = import_module(f"flowrun.story.drawings.formats.{format}")
    # A chart that was copied from a web page is indented with no-break spaces.
    return stories_of(reader.read(text.replace("\xa0", " "), file), file)


def _read_xml(text: str, file: str) -> list[Story]:
    return _read_chart("graphml" if "<graphml" in text else "drawio", text, file)


# By suffix. Any other file is Twee. A reader imports its parser when it is called, so that play starts at once.
READERS: dict[str, Callable[[str, str], list[Story]]] = {
    **dict.fromkeys((".html", ".htm"), _read_html),
    ".json": lambda text, file: [read_json(text, file)],
    **dict.fromkeys((".mmd", ".mermaid"), partial(_read_chart, "mermaid")),
    **dict.fromkeys((".md", ".markdown", ".mdx"), partial(_read_chart, "markdown")),
    **dict.fromkeys((".dot", ".gv"), partial(_read_chart, "dot")),
    **dict.fromkeys((".drawio", ".dio"), partial(_read_chart, "drawio")),
    ".canvas": partial(_read_chart, "canvas"),
    ".graphml": partial(_read_chart, "graphml"),
    ".xml": _read_xml,
}
SUFFIXES = (*_TWEE_SUFFIXES, *READERS)


def files_of(path: Path) -> list[Path]:
    """What is read for the flow at `path`. A site that was built inside a folder is no part of it."""
    if not path.is_dir():
        return [path]
    found, built = [], set[Path]()
    for place, folders, names in os.walk(path):
        folders[:] = filterfalse(_is_hidden, folders)
        built.update(Path(place, name) for name in (site_files(Path(place)) if SITE_MANIFEST in names else ()))
        found += [Path(place, name) for name in names if _is_source(Path(name))]
    return sorted(file for file in found if file not in built and file.is_file())


def would_read(folder: Path, file: Path) -> bool:
    """Whether a file of that name would be part of the flow in the folder."""
    place, root = file.parent.resolve() / file.name, folder.resolve()
    return root in place.parents and _is_source(place.relative_to(root))


def _is_source(name: Path) -> bool:
    return name.suffix.lower() in (*_TWEE_SUFFIXES, ".js", ".css") and not any(map(_is_hidden, name.parts))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "node_modules"


def _read_folder(folder: Path, files: list[Path]) -> Story:
    refuse_oversize(folder, sum(path.stat().st_size for path in files))
    story = Story(str(folder))
    for path in files:
        match path.suffix.lower():
            case ".js":
                story.add_script(read_text(path), Location(str(path), 1))
            case ".css":
                story.add_stylesheet(read_text(path))
            case _:
                read_twee(read_text(path), str(path), story)
    return story
