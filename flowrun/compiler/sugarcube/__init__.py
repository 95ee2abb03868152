"""SugarCube 2, of which the flow language is a subset."""

from flowrun.compiler.sugarcube.macros import SugarCube

__all__ = ["SugarCube"]
