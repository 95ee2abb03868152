"""The live preview: one page that follows a flow's files."""

from flowrun.preview.project import Project
from flowrun.preview.server import serve

__all__ = ["Project", "serve"]
