"""Entering a flow midway, by --from or by the game master's jump."""

from flowrun.analysis.liveness import Liveness
from flowrun.engine.settings import fixed_options
from flowrun.program.expressions import Op, parts, variables
from flowrun.program.model import Program
from flowrun.program.nodes import Question, every_node, expressions_of


class Entries:
    """Finds the questions that an entry skips, but whose answers play would go on to read."""

    def __init__(self, program: Program) -> None:
        bodies = (body for name, body in program.bodies.items() if name != program.caption)
        exprs = (expr for body in bodies for node in every_node(body) for expr in expressions_of(node))
        # A flow that tests whether a variable is set has its own way of doing without it.
        optional = variables(
            *(part for expr in exprs for part in parts(expr) if isinstance(part, Op) and part.operator == "def")
        )
        firsts = (questions[0] for name, questions in program.questions.items() if name not in optional)
        self.questions = [question._replace(once=True) for question in firsts if fixed_options(question)]
        self._liveness = Liveness(program, program.questions, text_matters=True) if self.questions else None

    def skipped_by(self, passage: str) -> list[Question]:
        if not self._liveness:
            return []
        steering, needed = self._liveness.names(self._liveness.at_entry.get(passage, 0))
        return [question for question in self.questions if question.variable in steering + needed]
