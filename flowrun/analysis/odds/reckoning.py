"""One search and all that is reckoned from it, in fractions or in floating point."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple

from flowrun import limits
from flowrun.analysis.budget import Budget, Exhausted
from flowrun.analysis.explorer.points import BEYOND
from flowrun.analysis.explorer.search import Search, explore
from flowrun.analysis.graph import groups_of
from flowrun.analysis.odds.arithmetic import Imprecise, System
from flowrun.analysis.odds.chain import Picks, chain_of, is_cut_off
from flowrun.analysis.odds.chance import Chance
from flowrun.analysis.odds.distributions import added, entries_to, pauses_for, times_in, values_of
from flowrun.analysis.odds.equations import LARGEST_INVERTED
from flowrun.analysis.odds.exact import Exact
from flowrun.analysis.odds.plan import MissingInputs, ToAnOutcome
from flowrun.analysis.odds.results import Odds, Strategy, difference
from flowrun.analysis.odds.solver import NEVER, Solver
from flowrun.errors import FlowError, RuleError
from flowrun.progress import Progress

# Up to so many moves, fractions are quicker than loading the libraries for floating point. A chain is thin if
# it has no choices and only short loops.
_FEW_MOVES, _FEW_THIN_MOVES = 3000, 60_000
_FEW_MOVES_TO_COUNT_VISITS = 300
_MOVES_FOR_AN_EXACT_ONE = 5
_SPARE_BITS = (0, 1, 2, 4, 8, 16, 24)
_BITS_TO_PROVE_ENDLESS = 2
_MOST_CHECKED_FOR_SHORT_FRACTIONS, _SHORT_DENOMINATOR = 500_000, 100_000


class Wants(NamedTuple):
    """What is asked beyond the chances. All is in fractions, unless `decimal`, or None for whatever is quick.

    The `tallies` are those variables among `of` that the program counts by pausing.
    """

    choose: Mapping[str, str] = {}
    of: Sequence[str] = ()
    visits: Sequence[str] = ()
    best: str | None = None
    decimal: bool | None = False
    most_steps: int | None = None
    progress: Progress | None = None
    tallies: Sequence[str] = ()

    @property
    def exact(self) -> bool:
        return self.decimal is False

    @property
    def counts(self) -> bool:
        return bool(self.visits or self.tallies)


def reckoned(plan: ToAnOutcome, wants: Wants) -> list[Odds]:
    """The odds from each root. A count that has no end is followed until the chance of more is negligible."""
    budget = Budget(plan.program, wants.most_steps, wants.progress, len(plan.settings))
    for spare_bits in _SPARE_BITS:
        search = _searched(plan, budget, spare_bits)
        if wants.exact and _is_cut(search) and not spare_bits:
            wider = _searched(plan, budget, _BITS_TO_PROVE_ENDLESS)
            search = search if _is_cut(wider) else wider
        try:
            reckoning = Reckoning(plan, wants, search)
            if not _is_cut(search) or reckoning.loses_nothing():
                return reckoning.rows()
        except Exhausted:
            raise _too_large(search, "Reckoning the odds", ", or ask for --decimal" * wants.exact) from None
    raise AssertionError("At their widest, numbers are never cut off.")


class Reckoning:
    def __init__(self, plan: ToAnOutcome, wants: Wants, search: Search) -> None:
        self.plan, self.wants, self.budget, self.chain = plan, wants, search.budget, chain_of(search)
        self.is_exact = not (_is_cut(search) or any(map(is_cut_off, search.points.values())))
        names = (plan.program.outcome(name) or name for name in plan.program.story.passages)
        self.order = tuple(name for name in dict.fromkeys([*names, NEVER]) if name in self.chain.stops or name == NEVER)
        if self.chain.open and (wants.of or wants.visits) and wants.best is None:
            name = self.chain.open[0].point.state.passage
            message = f'That depends on the choice at "{name}". Settle it with --choose, or use --best.'
            raise FlowError(message, plan.program.story.passages[name].at)

    def loses_nothing(self) -> bool:
        def loss(solver: Solver) -> bool:
            system = solver.best([BEYOND])[1]
            return max(system.expected([dict.fromkeys(self.chain.stops[BEYOND], 1)])[0]) < limits.NEGLIGIBLE

        with suppress(Imprecise):
            return loss(self._quickest)
        return loss(self._exact)

    def rows(self) -> list[Odds]:
        if not (self.wants.exact and self.is_exact):
            with suppress(Imprecise):
                rows = self._rows(self._quickest)
                if not self._may_be_short(rows):
                    return rows
        return self._rows(self._exact)

    @cached_property
    def _exact(self) -> Solver:
        if self.chain.moves * _MOVES_FOR_AN_EXACT_ONE > self.budget.most_moves:
            raise Exhausted
        guide = self._floating if self.chain.open and self.chain.moves > _FEW_MOVES else None
        return Solver(Exact(self.chain, self.budget), guide)

    @cached_property
    def _floating(self) -> Solver:
        from flowrun.analysis.odds.floating import Floating

        return Solver(Floating(self.chain, self.budget))

    @property
    def _quickest(self) -> Solver:
        moves = self.chain.moves
        if self.wants.counts:
            return self._exact if moves <= _FEW_MOVES_TO_COUNT_VISITS else self._floating
        return self._exact if moves <= _FEW_MOVES or (moves <= _FEW_THIN_MOVES and self._is_thin) else self._floating

    @cached_property
    def _is_thin(self) -> bool:
        groups = groups_of([row for block in self.chain.blocks for row in block.rows])
        return not self.chain.open and all(len(group) <= LARGEST_INVERTED for group in groups)

    def _may_be_short(self, rows: list[Odds]) -> bool:
        """Whether the chances look like fractions that would be worth showing, and would not take long to prove."""
        is_shown = self.wants.decimal is None and self.is_exact and len(rows) == 1 and not self.wants.counts
        is_small = self.chain.moves <= _MOST_CHECKED_FOR_SHORT_FRACTIONS
        return is_shown and is_small and all(map(_looks_short, rows[0].outcomes.values())) and self._is_thin

    def _rows(self, solver: Solver) -> list[Odds]:
        wants, chain = self.wants, self.chain
        if chain.open and wants.best is None:
            return [self._odds(chances) for chances in solver.spans()]
        picks, system = solver.best([] if wants.best is None else [wants.best])
        ends = solver.ends(system)
        rows = [self._odds(each.chances)._replace(rolls=each.rolls) for each in ends]
        endless = system.expected([{None: 1}])[0] if wants.of or wants.visits else []
        counted = partial(times_in, solver.arithmetic, picks, system, endless, self.budget)
        for name in wants.visits:
            counts = counted(entries_to(name, chain))
            rows = [row._replace(visits={**row.visits, name: each}) for row, each in zip(rows, counts, strict=True)]
        tallies = {name: counted(pauses_for(name, chain)) for name in wants.tallies}
        for index, start in enumerate(chain.starts if wants.of else ()):
            arrivals = system.arrivals(start)
            of = {name: values_of(name, chain, arrivals, endless[index]) for name in wants.of}
            of |= {name: added(of[name], counts[index]) for name, counts in tallies.items()}
            rows[index] = rows[index]._replace(of=of)
        return rows if wants.best is None else self._with_strategies(rows, wants.best, solver, picks, system)

    def _with_strategies(self, rows: list[Odds], goal: str, solver: Solver, picks: Picks, system: System) -> list[Odds]:
        from flowrun.analysis.odds.strategy import ShortForms

        goals, tried = self.chain.stopping_at([goal]), dict[tuple[str, ...], list[Any]]()
        rough = solver.guide.arithmetic.system(picks) if solver.guide else system
        forms = ShortForms(self.plan.merging, picks, rough.chances(goals))
        for index, start in enumerate(self.chain.starts):
            lines, short = forms.for_play(rough.arrivals(start))
            if tuple(lines) not in tried:
                tried[tuple(lines)] = solver.ends(solver.arithmetic.system(short))
            best = rows[index].chance(goal)
            chance = tried[tuple(lines)][index].chances.get(goal, Fraction(0))
            assert not isinstance(best, tuple)
            rows[index] = rows[index]._replace(strategy=Strategy(goal, lines, chance, difference(best, chance)))
        return rows

    def _odds(self, chances: Mapping[Hashable, Chance]) -> Odds:
        outcomes = {name: chances[name] for name in self.order if name in chances}
        return Odds({}, outcomes, None, self.is_exact, order=self.order)


def _searched(plan: ToAnOutcome, budget: Budget, spare_bits: int) -> Search:
    try:
        search = explore(plan, budget, spare_bits, cuts=True)
    except FlowError:
        if not plan.missing:  # Otherwise it may be the guess at a missing input that went wrong.
            raise
    if plan.missing:
        raise MissingInputs(list(plan.missing.values()))
    if not search.finished:
        raise _too_large(search, "The search for the odds")
    try:
        with budget.lifted():
            if fault := search.overlong():
                raise RuleError(fault.message, fault.at)
    except Exhausted:
        raise _too_large(search, "The search for the odds") from None
    plan.policy.confirm()
    return search


def _looks_short(chance: Chance) -> bool:
    if not isinstance(chance, float):
        return False
    short = Fraction(chance).limit_denominator(_SHORT_DENOMINATOR)
    return 0 < short < 1 and abs(float(short) - chance) < 1e-13


def _is_cut(search: Search) -> bool:
    return any(point.stop == BEYOND for point in search.points.values())


def _too_large(search: Search, what: str, advice: str = "") -> FlowError:
    from flowrun.analysis.explorer.causes import stopped_at

    return FlowError(f"{what} stopped at {stopped_at(search, advice)}")
