"""The odds for a table of inputs, for several versions of a rule side by side, or from where a walk stands."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, TypeAlias

from flowrun import limits
from flowrun.analysis.odds.plan import ToAnOutcome
from flowrun.analysis.odds.reckoning import Wants, reckoned
from flowrun.analysis.odds.results import Odds
from flowrun.analysis.odds.tallies import tallied
from flowrun.engine.machine import Machine
from flowrun.engine.members import with_member_inputs
from flowrun.engine.settings import checked, settable, starting_values
from flowrun.engine.state import Menu, State
from flowrun.engine.walk import Walk
from flowrun.errors import FlowError, suggestion
from flowrun.numbers import ALL_BUT_SURE
from flowrun.program.model import Program
from flowrun.program.values import Answer
from flowrun.text import listed, quoted

Settings: TypeAlias = Mapping[str, Answer | Sequence[Answer]]


def odds_table(program: Program, settings: Settings, wants: Wants) -> list[Odds]:
    """A row for each combination of the settings' values."""
    ranges = _ranges(settings)
    wants = wants._replace(of=[name.strip().removeprefix("$") for name in wants.of])
    program.require_runnable()
    wants = wants._replace(best=wants.best and _outcome_called(wants.best, program))
    _refuse_unknown_names(program, wants)
    program, tallies = tallied(program, wants.of)
    wants = wants._replace(tallies=tallies)
    rows = [checked(program, dict(zip(ranges, values, strict=True))) for values in product(*ranges.values())]
    # Starting again forgets which row a state is in, so rows that can do that share nothing.
    batches = [[row] for row in rows] if program.restarts or not rows else [rows]
    watched = [name.partition(".")[0] for name in wants.of]
    plans = (ToAnOutcome(program, batch, wants.choose, watched, wants.visits) for batch in batches)
    table = [odds for plan in plans for odds in reckoned(plan, wants)]
    return [odds._replace(inputs=inputs) for odds, inputs in zip(table, rows, strict=True)]


def compared(programs: Sequence[Program], settings: Settings, wants: Wants) -> list[list[Odds]]:
    """A table for each program, row for row. An input, or a passage to choose at or count, may belong to only some."""
    programs = [with_member_inputs(each, settings) for each in programs]
    ranges, inputs = _ranges(settings), [set(settable(program)) for program in programs]

    def table(program: Program, takes: set[str]) -> list[Odds]:
        foreign = set().union(*inputs) - takes
        own = {name: values for name, values in ranges.items() if name.removeprefix("$") not in foreign}
        absent = {name for other in programs for name in other.story.passages} - program.story.passages.keys()
        choose = {name: wanted for name, wanted in wants.choose.items() if name not in absent}
        rows = odds_table(
            program, own, wants._replace(choose=choose, visits=[n for n in wants.visits if n not in absent])
        )
        by_places = dict(zip(product(*(range(len(values)) for values in own.values())), rows, strict=True))
        every = product(*(range(len(values)) for values in ranges.values()))
        return [
            by_places[tuple(at for name, at in zip(ranges, places, strict=True) if name in own)] for places in every
        ]

    tables = list(map(table, programs, inputs))
    joined = [{name: value for row in rows for name, value in row.inputs.items()} for rows in zip(*tables, strict=True)]
    return [[row._replace(inputs=each) for row, each in zip(rows, joined, strict=True)] for rows in tables]


def odds_from(walk: Walk, settings: Mapping[str, Answer] = {}) -> tuple[Odds, dict[int, Odds]]:
    """The odds of the next outcome from where a walk stands, and after each choice there, by its index."""
    program, menu = walk.machine.program, walk.prompt
    choices = menu.choices if isinstance(menu, Menu) and len(menu.choices) > 1 else ()
    onward = [index for index, choice in enumerate(choices) if choice.link.action != "back"]

    is_remade = _remade(walk, Machine(program, quiet=True)) is not None

    def starts(machine: Machine) -> list[State]:
        state = (is_remade and _remade(walk, machine)) or walk.state
        return [state.as_start(), *(machine.step(state, index) for index in onward)]

    inputs = {**walk.unspent_settings, **settings}
    plan = ToAnOutcome(program, [inputs], starts=starts, held=walk.state.values)
    plan.own_machine = None if is_remade else walk.machine
    rows = reckoned(plan, Wants(decimal=None))
    here, *after = (row._replace(inputs=inputs) for row in rows)
    return here, dict(zip(onward, after, strict=True))


def _remade(walk: Walk, machine: Machine) -> State | None:
    """Where the walk stands, by its answers on another machine. A walk that has jumped or gone back is not found."""

    def position(state: State) -> object:
        offers = state.prompt.choices if isinstance(state.prompt, Menu) else ()
        return state.passage, type(state.prompt), [each.target for each in offers], repr(sorted(state.values.items()))

    state = machine.start(starting_values(machine.program, walk.settings))
    for step in walk.steps:
        if position(state) != position(step.before):
            return None
        state = machine.step(state, step.answer)
    return state if position(state) == position(walk.state) else None


def in_decimals(part: Any) -> Any:
    """Odds, or any part of them, with a float for each fraction. Only 0 and 1 become 0.0 and 1.0."""
    if isinstance(part, Fraction):
        return min(max(float(part), 5e-324), ALL_BUT_SURE) if 0 < part < 1 else float(part)
    if isinstance(part, dict):
        return {key: in_decimals(value) for key, value in part.items()}
    if isinstance(part, list):
        return list(map(in_decimals, part))
    return part._make(map(in_decimals, part)) if hasattr(part, "_make") else part


def _ranges(settings: Settings) -> dict[str, Sequence[Answer]]:
    ranges = {
        name: [value] if isinstance(value, str) or not isinstance(value, Sequence) else value
        for name, value in settings.items()
    }
    if (count := prod(map(len, ranges.values()))) > limits.ODDS_ROWS:
        raise FlowError(f"That is {count:,} rows, past the limit of {limits.ODDS_ROWS:,}. Narrow a range.")
    return ranges


def _outcome_called(name: str, program: Program) -> str:
    """In any letter case, unless that could mean several."""
    outcomes = set(filter(None, map(program.outcome, program.places))) or program.places
    alike = [each for each in outcomes if each.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else name


def _refuse_unknown_names(program: Program, wants: Wants) -> None:
    variables = sorted(name for name in program.written if name[0] not in "_#")
    for name in (name.partition(".")[0] for name in wants.of):
        if name not in variables:
            raise FlowError(
                f'This flow sets no variable "{name}" that flowrun can follow.{suggestion(name, variables)}'
            )
    for name in wants.visits:
        if name not in program.story.passages:
            raise FlowError(f'There is no passage "{name}" to count visits to.{suggestion(name, program.places)}')
    if wants.best is not None:
        tagged = dict.fromkeys(filter(None, map(program.outcome, program.places)))
        if wants.best not in tagged and (program.endings or wants.best not in program.story.passages):
            offer = f" It has {listed(map(quoted, tagged))}." if tagged else suggestion(wants.best, program.places)
            raise FlowError(f'This flow has no outcome "{wants.best}".{offer}')
