"""The odds as they are handed out. A number is a Fraction, or a float that is proved to be within 1e-9."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from flowrun.analysis.odds.chance import Bounds, Chance, bounds, spanned
from flowrun.analysis.odds.solver import NEVER
from flowrun.numbers import ALL_BUT_SURE, Number, percent
from flowrun.program.values import Answer

# A number, or in words any other value.
Result: TypeAlias = int | float | str


class Distribution(NamedTuple):
    """The chance of each result, in order. `beyond` is what is left over where there is no last one, or no outcome.

    There is no `mean` if a result is not a number, or if play may never end.
    """

    values: dict[Result, Number]
    mean: Number | None
    beyond: Number

    @property
    def is_numeric(self) -> bool:
        return not any(isinstance(value, str) for value in self.values)

    @property
    def median(self) -> Result | None:
        """The least result that half of all plays do not pass."""
        total: Number = Fraction(0)
        for value, chance in self.values.items() if self.is_numeric else ():
            total += chance
            if total >= (0.5 - 1e-12 if isinstance(total, float) else 0.5):
                return value
        return None

    @property
    def at_least(self) -> dict[Result, Number]:
        """For each result that is a number, the chance of it or more."""
        chances, total = {}, self.beyond if self.mean is not None else Fraction(0)
        for value, chance in reversed(self.values.items()):
            if not isinstance(value, str):
                chances[value] = total = total + chance
                least = value
        if isinstance(total, float):  # Rounding must not make a chance look certain, or the reverse.
            chances = {value: min(chance, ALL_BUT_SURE) for value, chance in chances.items()}
            chances |= {least: 1.0} if self.mean is not None else {}
        return dict(reversed(chances.items()))


class Strategy(NamedTuple):
    """A few `rules` for making an outcome likely, the `chance` that they give it, and what the best would add."""

    outcome: str
    rules: list[str]
    chance: Number
    gives_up: Number


class Odds(NamedTuple):
    """`rolls` is the expected number of rolls, or None where it is endless or depends on an open choice.

    The chances are not `exact` if they depend on an exploding die or an endless count, which has to be cut off.
    `order` is that of all the flow's outcomes, as it is written.
    """

    inputs: dict[str, Answer]
    outcomes: dict[str, Chance]
    rolls: Number | None
    exact: bool = True
    of: Mapping[str, Distribution] = {}
    visits: Mapping[str, Distribution] = {}
    strategy: Strategy | None = None
    order: Sequence[str] = ()

    def chance(self, outcome: str) -> Chance:
        return self.outcomes.get(outcome, Fraction(0))

    def percent(self, outcome: str) -> str:
        return spanned(self.chance(outcome), lambda chance: percent(chance, self.exact))

    def change_from(self, core: "Odds", outcome: str) -> Chance:
        old, new = bounds(core.chance(outcome)), bounds(self.chance(outcome))
        change = Bounds(difference(new.least, old.least), difference(new.greatest, old.greatest))
        return change.least if change.least == change.greatest else change

    @property
    def distributions(self) -> dict[str, Distribution]:
        """Those of `of` and `visits` together, each under its heading."""
        at_end = {f"{name} at the end": each for name, each in self.of.items()}
        return at_end | {f"visits to {name}": each for name, each in self.visits.items()}


def difference(new: Number, old: Number) -> Number:
    """What only rounding sets apart is no difference."""
    change = new - old
    return 0.0 if isinstance(change, float) and abs(change) < 1e-13 else change


def outcome_names(rows: Sequence[Odds]) -> list[str]:
    met = {name for row in rows for name in row.outcomes}
    names = [name for order in dict.fromkeys(tuple(row.order) for row in rows) for name in order if name in met]
    return sorted(dict.fromkeys(names), key=NEVER.__eq__)


def varying_inputs(rows: Sequence[Odds]) -> list[str]:
    return [name for name, value in rows[0].inputs.items() if any(row.inputs[name] != value for row in rows)]
