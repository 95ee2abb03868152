"""Values fixed from outside, as by --set."""

from collections.abc import Mapping
from math import isfinite

from flowrun.engine.answers import answer_in, described, literal
from flowrun.engine.members import with_member_inputs
from flowrun.engine.queries import fixed_query
from flowrun.engine.state import Query
from flowrun.errors import FlowError, suggestion
from flowrun.program import operators as op
from flowrun.program.expressions import Const, is_op
from flowrun.program.model import Program
from flowrun.program.nodes import Question, Set
from flowrun.program.values import Answer, Null, number, shown
from flowrun.text import excerpt, listed


def checked(program: Program, settings: Mapping[str, Answer]) -> dict[str, Answer]:
    """The settings as the flow's own values. A name or a value that the flow cannot take is refused."""
    program = with_member_inputs(program, settings)
    known = settable(program) if settings else []
    result = {}
    for written, value in settings.items():
        name = written.strip().removeprefix("$")
        if name not in known:
            if first := next((node for node in program.every(Set) if node.variable == name and name[0] != "_"), None):
                raise FlowError(
                    f'This flow has no input "{name}": play sets it here. To give it from outside, move the <<set>>'
                    " of its first value to a passage named StoryInit.",
                    first.at,
                )
            offer = f"It takes {listed(known, most=30)}." if known else "It takes none."
            raise FlowError(f'This flow has no input "{name}".{suggestion(name, known)} {offer}')
        result[name] = _checked_value(program, name, value)
    return result


def starting_values(program: Program, settings: Mapping[str, Answer]) -> dict[str, Answer]:
    """The settings that hold from the start: the opening sets them, the flow looks for them before it asks, or no
    question may come to deliver them.
    """
    if not settings:
        return {}
    asked_first = {node.variable for node in program.frame.opening if isinstance(node, Question)}
    early = program.written - asked_first if program.starts_midway else _set_by_opening(program)
    return {name: value for name, value in settings.items() if name in early or name in program.looked_for}


def setting_for(query: Query, value: Answer) -> Answer:
    """The value as an answer to this query."""
    answer = answer_in(value, query)
    if answer is None:
        raise _bad_value(query.question.variable, value, [query])
    return answer


def _set_by_opening(program: Program) -> set[str]:
    return {node.variable for node in program.with_includes(program.frame.opening) if isinstance(node, Set)}


def settable(program: Program) -> list[str]:
    initial = program.written if program.starts_midway else _set_by_opening(program)
    return [
        name
        for name in dict.fromkeys([*program.questions, *sorted(initial)])
        if name[0] != "_" or name in program.questions
    ]


def _checked_value(program: Program, name: str, value: Answer) -> Answer:
    queries = list(map(fixed_query, program.questions.get(name, [])))
    fixed = list(filter(None, queries))
    for query in fixed:
        if (answer := answer_in(value, query)) is not None:
            return answer
    if fixed and len(fixed) == len(queries):
        raise _bad_value(name, value, fixed)
    given = literal(value) if isinstance(value, str) else value
    sets = [node.expr for node in program.every(Set) if node.variable == name]
    kinds = {type(expr.value) for expr in sets if isinstance(expr, Const)} - {Null}
    if isinstance(given, str) and float in kinds and isfinite(decimal := number(given or None)):
        given = decimal
    if any(is_op(expr, op.LIST, op.RECORD) for expr in sets) and not queries:
        raise FlowError(f"{name} is a list or a record, which cannot be given from outside. Set it in a module.")
    kinds |= {int} if float in kinds else set()
    if kinds and str not in kinds and type(given) not in kinds and not queries:
        wanted = "a number" if float in kinds else "a whole number" if int in kinds else "true or false"
        raise FlowError(f'{name} cannot be "{excerpt(shown(value))}". Give {wanted}.')
    return given


def _bad_value(name: str, value: Answer, queries: list[Query]) -> FlowError:
    wanted = listed(dict.fromkeys(map(described, queries)), "or")
    return FlowError(f'{name} cannot be "{excerpt(shown(value))}". Give {wanted}.')
