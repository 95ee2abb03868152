"""site.toml, which is checked whole before anything is built. docs/site.md describes it."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from flowrun import bundled
from flowrun.analysis.odds.solver import NEVER
from flowrun.engine.settings import checked, settable
from flowrun.errors import FlowError
from flowrun.flow import Flow
from flowrun.limits import ODDS_ROWS
from flowrun.program.values import Answer
from flowrun.story.loader import SUFFIXES
from flowrun.text import excerpt
from flowrun.theme.entries import Entry, offer, read_entries
from flowrun.theme.model import Theme
from flowrun.theme.reading import theme_named_by

_FILE = "site.toml"
_PARTS = ("check", "odds", "source")


class Case(NamedTuple):
    """For each flow, its inputs and the entry that gives them."""

    title: str
    inputs: Mapping[str, tuple[Mapping[str, Answer], Entry]]


class Comparison(NamedTuple):
    title: str
    lead: str
    assumptions: str
    counts: str
    cases: Sequence[Case]


class Settings(NamedTuple):
    """There is a `comparison` only if the site has every flow that it names."""

    theme: Theme | None = None
    charts: Mapping[str, Mapping[str, Sequence[Answer]]] = {}
    comparison: Comparison | None = None
    omit: Collection[str] = ()


def settings_for(flow: Flow, flows: Sequence[Flow]) -> Settings:
    """From the file beside a flow, or inside one that is a folder. It may name any flow beside it, or of the site."""
    files = (path for folder in (bundled.named(flow.path).parent, flow.path) for path in sorted(folder.glob("*")))
    places = (path for path in files if path.name.lower() == _FILE)
    if not (path := next(filter(Path.is_file, places), None)):
        return Settings()
    built = {each.name: each for each in reversed(flows)} | {flow.name: flow}
    beside = [each.stem for each in sorted(path.parent.glob("[!.]*")) if each.suffix.lower() in ("", *SUFFIXES)]
    names = list(dict.fromkeys([*built, *beside]))
    entries = read_entries(path).table_of(("theme", "charts", "comparison", "omit"))
    charts = _by_flow(entries["charts"], names) if "charts" in entries else {}
    return Settings(
        theme_named_by(entries["theme"]) if "theme" in entries else None,
        {name: _inputs(entry, built.get(name), modular=True) for name, entry in charts.items()},
        _comparison(entries["comparison"], names, built) if "comparison" in entries else None,
        [each.one_of(_PARTS, "part") for each in entries["omit"].items()] if "omit" in entries else (),
    )


def _comparison(entry: Entry, names: Collection[str], built: Mapping[str, Flow]) -> Comparison | None:
    entries = entry.whole_table_of(Comparison._fields)
    cases = [_case(each, names, built) for each in entries["cases"].tables()]
    title, lead, assumptions, counts = (entries[key].text() for key in Comparison._fields[:-1])
    compared = list(dict.fromkeys(name for case in cases for name in case.inputs))
    for name in compared:
        if name in built and counts not in (outcomes := _outcomes(built[name])):
            raise entries["counts"].error(f'{name} has no outcome "{excerpt(counts)}".{offer(counts, outcomes)}')
    is_whole = compared and all(name in built for name in compared)
    return Comparison(title, lead, assumptions, counts, cases) if is_whole else None


def _case(entry: Entry, names: Collection[str], built: Mapping[str, Flow]) -> Case:
    entries, inputs = entry.whole_table_of(Case._fields), {}
    for name, given in _by_flow(entries["inputs"], names).items():
        ranges = _inputs(given, built.get(name), modular=False)
        if several := [key for key, values in ranges.items() if len(values) > 1]:
            raise given.error(f'In a comparison, "{excerpt(several[0])}" takes one value. Add a case for each other.')
        inputs[name] = {key: values[0] for key, values in ranges.items()}, given
    return Case(entries["title"].text(), inputs)


def _outcomes(flow: Flow) -> list[str]:
    """Where no ending is tagged, each passage with no way on is one."""
    program = flow.program
    untagged = [] if program.endings else [name for name in program.places if not program.targets[name]]
    return list(dict.fromkeys([*filter(None, map(program.outcome, program.places)), *untagged, NEVER]))


def _inputs(entry: Entry, flow: Flow | None, *, modular: bool) -> dict[str, Sequence[Answer]]:
    """If it is `modular`, an input may be one that only a module of the flow takes."""
    inputs: dict[str, Sequence[Answer]] = {}
    for written, each in entry.table().items():
        name = written.strip().removeprefix("$")
        inputs[name] = _values(each)
        try:
            if flow:
                _check(name, inputs[name], flow, bundled.modules_of(flow.path) if modular else ())
        except FlowError as error:
            raise (error if error.at else each.error(error.message)) from None
    return inputs


def _check(name: str, values: Sequence[Answer], flow: Flow, modules: Collection[str]) -> None:
    programs = (flow.varied(module).program for module in [[], *([each] for each in modules)])
    taker = next((each for each in programs if name in settable(each)), None)
    for value in values:
        checked(taker or flow.program, {name: value})


def _values(entry: Entry) -> Sequence[Answer]:
    match entry.value:
        case [int(low), int(high)] if not isinstance(low, bool):
            if not 0 <= high - low < ODDS_ROWS:
                hint = f"Write it [{high}, {low}]." if low > high else f"The limit is {ODDS_ROWS:,} rows."
                raise entry.error(f"The range [{low}, {high}] is {'empty' if low > high else 'too long'}. {hint}")
            return range(low, high + 1)
    values = [each.value for each in entry.items()]
    if not values or not all(isinstance(value, int | float | str) for value in values):
        raise entry.error(f'"{entry.name}" takes a value, a range such as [1, 20], or a list of values.')
    return list(dict.fromkeys(value if isinstance(value, int) else str(value) for value in values))


def _by_flow(entry: Entry, names: Collection[str]) -> dict[str, Entry]:
    for name, each in (entries := entry.table()).items():
        if name not in names:
            raise each.error(f'There is no flow "{each.name}" in the site, or beside this file.{offer(name, names)}')
    return entries
