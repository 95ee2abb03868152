"""The odds that a site shows: a survey of each flow, and a comparison between flows."""

import tomllib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from flowrun.analysis.odds.chance import bounds
from flowrun.analysis.odds.results import Odds, outcome_names, varying_inputs
from flowrun.engine.queries import fixed_options
from flowrun.errors import FlowError
from flowrun.files import read_text
from flowrun.flow import Flow
from flowrun.program.values import Answer, shown
from flowrun.text import listed
from flowrun.theme.entries import read_entries
from flowrun.theme.model import Theme
from flowrun.theme.reading import load_theme, theme_named_by

_MOST_BARS = 20
_MOST_STEPS = 200_000


class Survey(NamedTuple):
    """A flow's odds over its main input, `axis`: for the core rule, and for each module that can be reckoned."""

    variants: Mapping[str, list[Odds]]
    axis: str = ""
    outcomes: Sequence[str] = ()
    assumptions: str = ""
    problem: str = ""


def settings_beside(flow: Flow) -> dict[str, Any]:
    path = flow.path.parent / "site.toml"
    try:
        return tomllib.loads(read_text(path)) if path.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise FlowError(f"{path} is not valid TOML: {error}.") from None


def theme_beside(flow: Flow) -> Theme:
    if "theme" not in settings_beside(flow):
        return load_theme()
    return theme_named_by(read_entries(flow.path.parent / "site.toml").table()["theme"])


def survey(flow: Flow, modules: Mapping[str, Flow]) -> Survey:
    match settings_beside(flow):
        case {"charts": dict(charts)} if isinstance(charts.get(flow.name), dict):
            inputs = {name: _values(value) for name, value in charts[flow.name].items()}
        case _:
            inputs = _guessed_inputs(flow)
    try:
        variants = {"": flow.odds(inputs, max_steps=_MOST_STEPS)}
    except FlowError as error:
        return Survey({}, problem=f"No odds are given. {error.message}")
    for name, varied in modules.items():
        try:
            variants[name] = varied.odds(inputs, max_steps=_MOST_STEPS)
        except FlowError:
            continue  # It may need other inputs than the core rule's, and then gets no chart.
    rows = variants[""]
    axis = next(iter(varying_inputs(rows)), "")
    fixed = _named(flow, {name: value for name, value in rows[0].inputs.items() if name != axis})
    by = f", by {_prompt(flow, axis)}" if axis else ""
    assumptions = f"The chance of each outcome{by}, taking the usual choices{fixed and f', with {fixed}'}."
    return Survey(variants, axis, outcome_names([row for each in variants.values() for row in each]), assumptions)


def comparison(flows: Mapping[str, Flow]) -> dict[str, Any] | None:
    """The comparison that is described beside the flows, if the site has every flow that it names."""
    by_name = {flow.name: (folder, flow) for folder, flow in flows.items()}
    first = next(iter(flows.values()))
    try:
        described = settings_beside(first).get("comparison")
        if not described or any(name not in by_name for case in described["cases"] for name in case["inputs"]):
            return None
        cases = [
            {
                "title": case["title"],
                "rows": [_row(*by_name[name], inputs, described["counts"]) for name, inputs in case["inputs"].items()],
            }
            for case in described["cases"]
        ]
        return {"cases": cases, **{key: described[key] for key in ("title", "lead", "assumptions")}}
    except (KeyError, TypeError, AttributeError) as error:
        raise FlowError(
            f"The comparison in {first.path.parent / 'site.toml'} lacks a part, or has it wrong: {error}."
        ) from None


def _row(folder: str, flow: Flow, inputs: Mapping[str, Answer], counted: str) -> dict[str, Any]:
    odds = flow.odds(inputs)[0]
    return {
        "folder": folder,
        "title": flow.title,
        "death": odds.percent(counted),
        "width": round(float(bounds(odds.chance(counted)).greatest) * 100, 2),
        "outcomes": ", ".join(f"{name} {odds.percent(name)}" for name in odds.outcomes),
        "inputs": _named(flow, odds.inputs),
    }


def _values(given: Any) -> Sequence[Answer]:
    match given:
        case [int(low), int(high)] if low <= high:
            return range(low, high + 1)
    return [given if isinstance(given, int) else str(given)]


def _guessed_inputs(flow: Flow) -> dict[str, Sequence[Answer]]:
    """The first input runs over its range, and each of the others stands at its middle."""
    inputs: dict[str, Sequence[Answer]] = {}
    for name, (question, *_) in flow.program.questions.items():
        if question.kind != "roll" and (options := fixed_options(question)):
            inputs[name] = [options[len(options) // 2]] if inputs else options[:: -(-len(options) // _MOST_BARS)]
    return inputs


def _prompt(flow: Flow, name: str) -> str:
    return flow.program.questions[name][0].prompt if name in flow.program.questions else name


def _named(flow: Flow, inputs: Mapping[str, Answer]) -> str:
    return listed(f"{_prompt(flow, name)} {shown(value)}" for name, value in inputs.items())
