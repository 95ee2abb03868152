"""Entering a flow midway, by --from or by the game master's jump."""

from dataclasses import replace

from flowrun.analysis.liveness import Liveness
from flowrun.engine.queries import fixed_query
from flowrun.program import operators as op
from flowrun.program.expressions import Op, Var, parts
from flowrun.program.model import Program
from flowrun.program.nodes import Question, expressions_of, logic_in, numbered


def with_skipped_questions(program: Program) -> Program:
    """The program, asking first what its start would otherwise skip."""
    skipped = numbered(tuple(Entries(program).skipped_by(program.start)), "#skipped")
    return replace(program, frame=program.frame._replace(opening=program.frame.opening + skipped))


class Entries:
    """Finds the questions that an entry skips, but whose answers play would go on to read."""

    def __init__(self, program: Program) -> None:
        bodies = (body for name, body in program.bodies.items() if name != program.frame.caption)
        exprs = (expr for body in bodies for node in logic_in(body) for expr in expressions_of(node))
        # A flow that tests whether a variable is set has its own way of doing without it.
        tests = (part for part in parts(*exprs) if isinstance(part, Op) and part.operator in (op.DEFINED, op.OR_ELSE))
        optional = {test.operands[0] for test in tests}
        firsts = (questions[0] for name, questions in program.questions.items() if Var(name) not in optional)
        self.questions = [question._replace(once=True) for question in firsts if fixed_query(question)]
        self._liveness = Liveness(program, program.questions, text_matters=True) if self.questions else None

    def skipped_by(self, passage: str) -> list[Question]:
        if not self._liveness:
            return []
        steering, needed = self._liveness.names(self._liveness.at_entry.get(passage, 0))
        return [question for question in self.questions if question.variable in steering + needed]
