"""Names that linking shows to be wrong, though play goes on."""

from collections.abc import Iterator

from flowrun.errors import suggestion
from flowrun.findings import Finding
from flowrun.program.expressions import VISITS
from flowrun.program.model import Program
from flowrun.program.nodes import Widget
from flowrun.program.visits import asked_by


def misnamings(program: Program) -> Iterator[Finding]:
    for widget in program.every(Widget):
        if (first := program.widgets[widget.name]) is not widget:
            message = f"<<{widget.name}>> is already defined at {first.at}, and that one is used. Rename one of them."
            yield Finding("syntax", "warning", widget.at, message)
    for node in program.logic if VISITS in program.mentioned else ():
        for name, _ in asked_by(node, None):
            if name and name not in program.story.passages:
                message = f'There is no passage "{name}" to have visited.{suggestion(name, program.places)}'
                yield Finding("broken-link", "warning", node.at, message)
