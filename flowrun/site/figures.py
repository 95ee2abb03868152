"""The odds that a site shows: a survey of each flow, and a comparison between flows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flowrun.analysis.odds.chance import bounds
from flowrun.analysis.odds.plan import MissingInputs, middle
from flowrun.analysis.odds.results import Odds, outcome_names, varying_inputs
from flowrun.engine.queries import fixed_options
from flowrun.engine.settings import settable
from flowrun.errors import FlowError
from flowrun.export.odds_chart import input_names, percent_of
from flowrun.flow import Flow
from flowrun.program.values import Answer, shown
from flowrun.sheet.phrases import ENGLISH, Phrases
from flowrun.site.settings import Case
from flowrun.text import listed

_MOST_BARS = 20
_MOST_STEPS = 200_000


class Table(NamedTuple):
    """The odds of the core rule or of one module, or else the `problem`. `axes` has the inputs that vary, in words."""

    rows: Sequence[Odds] = ()
    axes: Mapping[str, str] = {}
    assumptions: str = ""
    problem: str = ""


class Survey(NamedTuple):
    """A table for each module, after the core rule's, which has no name."""

    tables: Mapping[str, Table]
    outcomes: Sequence[str]


NO_SURVEY = Survey({}, ())


class Share(NamedTuple):
    """A chance as a bar, which is solid up to `least` and pale from there to `greatest`, of 100."""

    percent: str
    least: float
    greatest: float


class Rival(NamedTuple):
    name: str
    share: Share
    outcomes: str
    inputs: str


def survey(
    flow: Flow, modules: Mapping[str, Flow], inputs: Mapping[str, Sequence[Answer]] | None, say: Phrases = ENGLISH
) -> Survey:
    given = _guessed_inputs(flow) if inputs is None else inputs
    tables = {"": _table(flow, given, say)}
    for name, varied in modules.items():
        passed = varied.check().passed()
        tables[name] = _table(varied, given, say) if passed else Table(problem=say("Its check does not pass."))
    rows = [row for table in tables.values() for row in table.rows]
    is_left_to_choice = not any(map(_tells_odds, tables.values())) if rows else not flow.program.questions
    return NO_SURVEY if is_left_to_choice else Survey(tables, outcome_names(rows))


def rivals(case: Case, counts: str, flows: Mapping[str, Flow], say: Phrases = ENGLISH) -> list[Rival]:
    found = []
    for name, (inputs, entry) in case.inputs.items():
        try:
            (odds,) = flows[name].odds(inputs)
        except MissingInputs as error:
            wanted = listed(query.question.variable for query in error.queries)
            raise entry.error(f"The odds of {name} depend on {wanted}. Give that here too.") from None
        outcomes = ", ".join(f"{outcome} {percent_of(odds, outcome, say)}" for outcome in odds.outcomes)
        found.append(Rival(name, share_of(odds, counts, say), outcomes, _named(flows[name], odds.inputs, say)))
    return found


def share_of(odds: Odds, outcome: str, say: Phrases = ENGLISH) -> Share:
    least, greatest = (round(float(each) * 100, 2) for each in bounds(odds.chance(outcome)))
    return Share(percent_of(odds, outcome, say), least, greatest)


def _table(flow: Flow, given: Mapping[str, Sequence[Answer]], say: Phrases) -> Table:
    """An input that only another module takes is left out, and one that is not given stands at its middle."""
    takes = settable(flow.program)
    inputs = {name: values for name, values in given.items() if name.partition(".")[0] in takes or name in takes}
    while True:
        try:
            rows = flow.odds(inputs, max_steps=_MOST_STEPS)
            break
        except MissingInputs as error:
            inputs |= {query.question.variable: [middle(query)] for query in error.queries}
        except FlowError as error:
            return Table(problem=error.message)
    names = input_names([flow.program])
    axes = {name: names.get(name, name) for name in varying_inputs(rows)}
    fixed = _named(flow, {name: value for name, value in rows[0].inputs.items() if name not in axes}, say)
    clauses = {
        "by": say(", by {inputs}", inputs=say.listed(axes.values())) if axes else "",
        "with": fixed and say(", with {inputs}", inputs=fixed),
    }
    return Table(rows, axes, say("The chance of each outcome{by}, taking the usual choices{with}.", **clauses))


def _tells_odds(table: Table) -> bool:
    """With no dice and no input that matters, each outcome is only "0%", "100%" or "0% to 100%", in every row."""
    by_chance = any(end not in (0, 1) for row in table.rows for each in row.outcomes.values() for end in bounds(each))
    return by_chance or any(row.outcomes != table.rows[0].outcomes for row in table.rows)


def _guessed_inputs(flow: Flow) -> dict[str, Sequence[Answer]]:
    """The first input runs over its range, and each of the others stands at its middle."""
    inputs: dict[str, Sequence[Answer]] = {}
    for name, (question, *_) in flow.program.questions.items():
        if question.kind != "roll" and (options := fixed_options(question)):
            inputs[name] = [options[len(options) // 2]] if inputs else options[:: -(-len(options) // _MOST_BARS)]
    return inputs


def _named(flow: Flow, inputs: Mapping[str, Answer], say: Phrases) -> str:
    names = input_names([flow.program])
    return say.listed(f"{names.get(name, name)} {shown(value)}" for name, value in inputs.items())
