"""Values fixed from outside, as by --set."""

from collections.abc import Mapping, Sequence

from flowrun.engine.answers import described, literal, matching
from flowrun.engine.lowering import answers_to
from flowrun.engine.state import Broken, Query
from flowrun.errors import FlowError, suggestion
from flowrun.program.expressions import Const, Value, shown
from flowrun.program.model import Program
from flowrun.program.nodes import Question, Set
from flowrun.text import excerpt, listed


def fixed_options(question: Question) -> Sequence[Value] | None:
    """The answers that a question takes, unless they depend on play or are free text."""
    constants = [argument.value for argument in question.arguments if isinstance(argument, Const)]
    known = len(constants) == len(question.arguments) and question.kind != "write"
    try:
        return answers_to(question, constants)[0] if known else None
    except Broken:
        return None


def checked(program: Program, settings: Mapping[str, Value]) -> dict[str, Value]:
    """The settings as the flow's own values. A name or a value that the flow cannot take is refused."""
    known = settable(program) if settings else []
    result = {}
    for written, value in settings.items():
        name = written.strip().removeprefix("$")
        if name not in known:
            offer = f"It takes {listed(known, most=30)}." if known else "It takes none."
            raise FlowError(f'This flow has no input "{name}".{suggestion(name, known)} {offer}')
        result[name] = _checked_value(program, name, value)
    return result


def starting_values(program: Program, settings: Mapping[str, Value]) -> dict[str, Value]:
    """The settings that hold from the start: the opening sets them, or no question may come to deliver them."""
    asked_first = {node.variable for node in program.opening if isinstance(node, Question)}
    early = program.written - asked_first if program.starts_midway else _set_by_opening(program)
    return {name: value for name, value in settings.items() if name in early}


def setting_for(query: Query, value: Value) -> Value:
    """The value as an answer to this query."""
    answer = shown(value) if query.question.kind == "write" else matching(shown(value), query.options)
    if answer is None:
        raise _bad_value(query.question.variable, value, [query.options])
    return answer


def _set_by_opening(program: Program) -> set[str]:
    return {node.variable for node in program.with_includes(program.opening) if isinstance(node, Set)}


def settable(program: Program) -> list[str]:
    initial = program.written if program.starts_midway else _set_by_opening(program)
    return [
        name
        for name in dict.fromkeys([*program.questions, *sorted(initial)])
        if name[0] != "_" or name in program.questions
    ]


def _checked_value(program: Program, name: str, value: Value) -> Value:
    domains = [fixed_options(question) for question in program.questions.get(name, [])]
    fixed = [options for options in domains if options is not None]
    for options in fixed:
        if (answer := matching(shown(value), options)) is not None:
            return answer
    if fixed and len(fixed) == len(domains):
        raise _bad_value(name, value, fixed)
    given = literal(value) if isinstance(value, str) else value
    sets = (node.expr for node in program.logic if isinstance(node, Set) and node.variable == name)
    kinds = {type(expr.value) for expr in sets if isinstance(expr, Const)}
    if kinds and str not in kinds and type(given) not in kinds and not domains:
        raise FlowError(
            f'{name} cannot be "{excerpt(shown(value))}". Give {"a whole number" if int in kinds else "true or false"}.'
        )
    return given


def _bad_value(name: str, value: Value, domains: list[Sequence[Value]]) -> FlowError:
    wanted = listed(dict.fromkeys(map(described, domains)), "or")
    return FlowError(f'{name} cannot be "{excerpt(shown(value))}". Give {wanted}.')
