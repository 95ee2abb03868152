"""Play, check and print tabletop rule procedures and Twine stories."""

from flowrun.errors import FlowError, RuleError
from flowrun.findings import Finding, Report
from flowrun.flow import Flow, load, load_all

__all__ = ["Finding", "Flow", "FlowError", "Report", "RuleError", "load", "load_all"]
