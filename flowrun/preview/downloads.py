"""Each export, as the command would write it."""

from threading import Lock
from typing import NamedTuple

from flowrun.export import render
from flowrun.preview.project import Project, View
from flowrun.progress import checkpoint
from flowrun.text import slug

# Graphviz can lay out only one map at a time, and work that is called off goes on to its next checkpoint.
_turn = Lock()


class Download(NamedTuple):
    """`ending` follows the flow's name in that of the file."""

    words: str
    kind: str
    ending: str
    format: str
    layout: str = "chart"


DOWNLOADS = {
    "pdf": Download("Flowchart", "PDF", ".pdf", "pdf"),
    "svg": Download("Flowchart", "SVG", ".svg", "svg"),
    "png": Download("Flowchart", "PNG", ".png", "png"),
    "cards": Download("Cards", "PDF", "-cards.pdf", "pdf", "cards"),
    "book": Download("Gamebook", "PDF", "-book.pdf", "pdf", "book"),
    "map": Download("Map", "PDF", "-map.pdf", "pdf", "map"),
    "html": Download("Page to play", "HTML", ".html", "html"),
    "drawio": Download("draw.io", "", ".drawio", "drawio"),
    "mermaid": Download("Mermaid", "", ".mmd", "mermaid"),
    "dot": Download("Graphviz", "DOT", ".dot", "dot"),
    "graphml": Download("GraphML", "", ".graphml", "graphml"),
    "twee": Download("Twee", "", ".twee", "twee"),
    "json": Download("Twine", "JSON", ".json", "json"),
    "archive": Download("Twine archive", "HTML", "-archive.html", "archive"),
}


def exported(project: Project, view: View, download: Download) -> tuple[str, bytes]:
    """The file's name, and its content."""
    with _turn:
        checkpoint()
        flow = project.flow(view)
        job = project.job(flow, view)._replace(layout=download.layout)
        return slug(flow.name) + download.ending, render(job, download.format)
