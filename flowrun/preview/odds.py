"""The odds for the inputs as a page has set them, and the chance of reaching each box."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from flowrun.analysis.odds.chance import Bounds, spanned
from flowrun.analysis.odds.plan import SEE_CHECK, MissingInputs, middle
from flowrun.analysis.odds.reckoning import Wants
from flowrun.analysis.odds.results import Odds
from flowrun.analysis.odds.table import odds_table
from flowrun.engine.answers import answer_in, worded
from flowrun.engine.queries import fixed_query
from flowrun.engine.settings import settable
from flowrun.engine.state import Query
from flowrun.errors import FlowError
from flowrun.export.odds_chart import input_names
from flowrun.numbers import Number, mean_text, percent
from flowrun.preview.project import heedful
from flowrun.program.expressions import Const
from flowrun.program.model import Program
from flowrun.program.nodes import Set
from flowrun.program.values import Answer
from flowrun.progress import checkpoint
from flowrun.saves.traits import own_variables
from flowrun.site.figures import share_of
from flowrun.templating import rendered

_WANTS = Wants(decimal=None, progress=heedful)
_REACHED = "\0reached"
_LEAST_REACH_OF_A_SLIDER = 10


class Input(NamedTuple):
    """It is a slider if its `options` are a range. One that is not a range has `words` for each."""

    value: Answer
    options: Sequence[Answer]
    words: Sequence[str] = ()


class Reckoned(NamedTuple):
    """The inputs that matter, and the odds, or else the reason why there are none."""

    program: Program
    inputs: Mapping[str, Input]
    odds: Odds | FlowError

    def data(self) -> dict[str, Any]:
        """`Odds` in templates/preview/types.d.ts."""
        names, odds = input_names([self.program]), self.odds
        order = [name for name in settable(self.program) if name in self.inputs]
        if isinstance(odds, FlowError):
            problem = odds.message.replace(SEE_CHECK, "The findings show how play gets there.")
            html = rendered("preview/odds.html", problem=problem)
        else:
            shares = {outcome: share_of(odds, outcome) for outcome in odds.outcomes}
            is_open = any(isinstance(chance, Bounds) for chance in odds.outcomes.values())
            rolls = mean_text(odds.rolls) if odds.rolls else ""
            html = rendered("preview/odds.html", problem="", shares=shares, is_open=is_open, rolls=rolls)
        return {"html": html, "inputs": [_control(name, names.get(name, name), self.inputs[name]) for name in order]}

    def reach(self, passages: Iterable[str]) -> dict[str, str]:
        """Before the first outcome. Each passage in turn is made an outcome, so the chance is found as any other is."""
        chances, story = {}, self.program.story
        for name in passages if isinstance(self.odds, Odds) else ():
            checkpoint()
            passage = story.passages[name]
            tagged = story.passages | {name: passage._replace(tags=(f"outcome-{_REACHED}", *passage.tags))}
            odds = _odds(replace(self.program, story=replace(story, passages=tagged)), self.inputs)
            chances[name] = _briefly(odds)
        return chances


def reckoned(program: Program, wanted: Mapping[str, Answer]) -> Reckoned:
    """The odds say which inputs they lack. Each is then as `wanted`, if it can be, or else at its middle."""
    inputs = dict(_constants(program, wanted))
    for name in wanted.keys() & program.questions.keys():
        if query := fixed_query(program.questions[name][0]):
            inputs[name] = _asked(query, wanted)
    while True:
        try:
            return Reckoned(program, inputs, _odds(program, inputs))
        except MissingInputs as error:
            # What a later question allows may hang on the answer to the first, which was only guessed.
            first, *later = error.queries
            sure = [first, *(query for query in later if fixed_query(query.question))]
            inputs |= {query.question.variable: _asked(query, wanted) for query in sure}
        except FlowError as error:
            return Reckoned(program, inputs, error)


def _odds(program: Program, inputs: Mapping[str, Input]) -> Odds:
    gc.collect(1)  # Or a slider that is dragged would heap up the memory of each search.
    return odds_table(program, {name: [each.value] for name, each in inputs.items()}, _WANTS)[0]


def _asked(query: Query, wanted: Mapping[str, Answer]) -> Input:
    name, options = query.question.variable, query.listed
    value = answer_in(wanted[name], query) if name in wanted else None
    words = () if isinstance(options, range) else [worded(each, query) for each in options]
    return Input(middle(query) if value is None else value, options, words)


def _constants(program: Program, wanted: Mapping[str, Answer]) -> Iterator[tuple[str, Input]]:
    """The numbers and flags that the rules start with, and that play never changes."""
    fixed = set(settable(program)) - set(own_variables(program))
    sets = (node for node in program.with_includes(program.frame.opening) if isinstance(node, Set))
    for name, expr in {node.variable: node.expr for node in sets if node.variable in fixed}.items():
        if isinstance(expr, Const) and isinstance(written := expr.value, int):
            most = max(_LEAST_REACH_OF_A_SLIDER, 2 * abs(written))
            slider = Input(written, range(-most * (written < 0), most + 1))
            each = Input(written, (True, False), ("Yes", "No")) if isinstance(written, bool) else slider
            is_set = type(wanted.get(name)) is type(written) and wanted[name] in each.options
            yield name, each._replace(value=wanted[name]) if is_set else each


def _control(name: str, label: str, given: Input) -> dict[str, Any]:
    options = given.options
    ends = [options[0], options[-1]] if isinstance(options, range) else None
    listed = [] if ends else list(zip(options, given.words, strict=True))
    return {"name": name, "label": label, "value": given.value, "ends": ends, "options": listed}


def _briefly(odds: Odds) -> str:
    def rounded(chance: Number) -> str:
        return f"{float(chance):.0%}" if 0.01 <= chance <= 0.99 else percent(chance, odds.exact)

    return spanned(odds.chance(_REACHED), rounded)
