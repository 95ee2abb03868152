"""Harlowe's common core."""

from flowrun.compiler.harlowe.macros import Harlowe

__all__ = ["Harlowe"]
