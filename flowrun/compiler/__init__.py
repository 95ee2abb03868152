"""From a Story to a Program. Only this package knows the syntax of a story format."""

from flowrun.compiler.linker import compile_story

__all__ = ["compile_story"]
