"""Exact odds for one set of inputs, or a table of them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from flowrun import limits
from flowrun.analysis.liveness import Liveness
from flowrun.analysis.odds.chance import Bounds, Chance, bounds, spanned
from flowrun.analysis.odds.markov import Chain, Rules
from flowrun.analysis.odds.policy import Policy
from flowrun.analysis.odds.solver import chances
from flowrun.engine.machine import Machine
from flowrun.engine.settings import checked, settable, starting_values
from flowrun.engine.walk import Walk
from flowrun.errors import FlowError
from flowrun.numbers import percent
from flowrun.program.model import Program
from flowrun.program.values import Answer
from flowrun.progress import Progress
from flowrun.story.script import own_script


class Odds(NamedTuple):
    """`rolls` is the expected number of rolls, or None where it is endless or depends on an open choice.

    The chances are not `exact` if they depend on an exploding die, which has to be cut off.
    """

    inputs: dict[str, Answer]
    outcomes: dict[str, Chance]
    rolls: Fraction | None
    exact: bool = True

    def chance(self, outcome: str) -> Chance:
        return self.outcomes.get(outcome, Fraction(0))

    def percent(self, outcome: str) -> str:
        return spanned(self.chance(outcome), lambda chance: percent(chance, self.exact))

    def change_from(self, core: "Odds", outcome: str) -> Chance:
        old, new = bounds(core.chance(outcome)), bounds(self.chance(outcome))
        change = Bounds(new.least - old.least, new.greatest - old.greatest)
        return change.least if change.least == change.greatest else change


def outcome_names(rows: Sequence[Odds]) -> list[str]:
    return sorted({name for row in rows for name in row.outcomes})


def varying_inputs(rows: Sequence[Odds]) -> list[str]:
    return [name for name, value in rows[0].inputs.items() if any(row.inputs[name] != value for row in rows)]


def odds_table(
    program: Program,
    settings: Mapping[str, Answer | Sequence[Answer]],
    choose: Mapping[str, str] = {},
    most_steps: int | None = None,
    progress: Progress | None = None,
) -> list[Odds]:
    """A row for each combination of the settings' values."""
    ranges = {
        name: [value] if isinstance(value, str) or not isinstance(value, Sequence) else value
        for name, value in settings.items()
    }
    if (count := prod(map(len, ranges.values()))) > limits.ODDS_ROWS:
        raise FlowError(f"That is {count:,} rows, past the limit of {limits.ODDS_ROWS:,}. Narrow a range.")
    rules = _rules(program, choose, most_steps, progress)
    rows = [checked(program, dict(zip(ranges, values, strict=True))) for values in product(*ranges.values())]
    table: list[Odds] = []
    for inputs in rows:
        if progress and count > 1:
            progress(f"row {len(table) + 1:,} of {count:,}")
        table.append(_odds(Chain(rules, inputs, rules.machine.start(starting_values(program, inputs))), inputs))
    rules.policy.confirm()
    return table


def compared(
    core: Program,
    varied: Program,
    settings: Mapping[str, Answer | Sequence[Answer]],
    choose: Mapping[str, str],
    most_steps: int | None,
    progress: Progress | None,
) -> tuple[list[Odds], list[Odds]]:
    def table(program: Program, other: Program) -> list[Odds]:
        foreign = set(settable(other)) - set(settable(program))
        own = {name: values for name, values in settings.items() if name.removeprefix("$") not in foreign}
        known = {
            name: wanted
            for name, wanted in choose.items()
            if name in program.story.passages or name not in other.story.passages
        }
        return odds_table(program, own, known, most_steps, progress)

    first, second = table(core, varied), table(varied, core)
    shared = [name for name in first[0].inputs if name in second[0].inputs]
    partners: dict[str, list[Odds]] = {}
    for row in second:
        partners.setdefault(repr([row.inputs[name] for name in shared]), []).append(row)
    pairs = [(row, other) for row in first for other in partners.get(repr([row.inputs[name] for name in shared]), ())]
    before = [row._replace(inputs=row.inputs | other.inputs) for row, other in pairs]
    return before, [other._replace(inputs=row.inputs | other.inputs) for row, other in pairs]


def odds_from(walk: Walk, settings: Mapping[str, Answer] = {}) -> Odds:
    """The odds of the next outcome, from where a walk stands."""
    rules = _rules(walk.machine.program, {}, limits.SEARCH_STEPS, None)
    inputs = {**walk.unspent_settings, **settings}
    return _odds(Chain(rules._replace(machine=walk.machine), inputs, walk.state.as_start()), inputs)


def _odds(chain: Chain, inputs: dict[str, Answer]) -> Odds:
    outcomes, rolls = chances(chain)
    return Odds(inputs, dict(sorted(outcomes.items())), rolls, chain.exact)


def _rules(program: Program, choose: Mapping[str, str], most_steps: int | None, progress: Progress | None) -> Rules:
    program.require_runnable()
    if own_script(program.story):
        raise FlowError(
            "The odds could depend on the story's script, which flowrun never runs.", program.story.script_at
        )
    return Rules(
        Machine(program, quiet=True),
        Liveness(program, text_matters=False),
        Policy(program, choose),
        most_steps,
        progress,
    )
