"""A static site that presents flows."""

from flowrun.site.pages import build_site

__all__ = ["build_site"]
