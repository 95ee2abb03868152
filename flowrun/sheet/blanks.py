"""What the reader keeps on the sheet: the values that are carried between steps, and which of them are counts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, parts, variables
from flowrun.program.nodes import Print, Question, Set
from flowrun.program.values import shown
from flowrun.sheet.model import (
    Cell,
    Fork,
    Go,
    Item,
    Items,
    Part,
    Sheet,
    Unsaid,
    When,
    branches_of,
    evaluated_by,
    logic_of,
    read_by,
    things_of,
    within,
    written_by,
)

_MOST_BOXES = 12


class Tally(NamedTuple):
    """A count that is kept as ticks. It starts at 0 and rises, or is `falling` as its boxes are crossed off."""

    boxes: int
    falling: bool = False


class Blanks(NamedTuple):
    """A `standing` value is carried and never rubbed out. A flag is a single box."""

    carried: tuple[str, ...]
    standing: frozenset[str]
    tallies: Mapping[str, Tally]
    flags: frozenset[str]

    def is_ticked(self, name: str) -> bool:
        return name in self.flags or name in self.tallies


NO_BLANKS = Blanks((), frozenset(), {}, frozenset())


def blanks_of(sheet: Sheet) -> Blanks:
    if not (kept := list(_carried(sheet))):
        return NO_BLANKS
    told = things_of(sheet, unsaid=False)
    on_show = {name for thing in told for name in (*read_by(thing), *written_by(thing))}
    carried = tuple(name for name in kept if name in on_show and name[0] not in "_#")
    writers: defaultdict[str, list[Item | Fork]] = defaultdict(list)
    readers: defaultdict[str, list[Expr]] = defaultdict(list)
    for thing in things_of(sheet):
        for name in (written := written_by(thing)):
            writers[name].append(thing)
        for expr in () if isinstance(thing, Print) else evaluated_by(thing):
            for name in set(variables(expr)).difference(written):
                readers[name].append(expr)
    first = {item.variable: item.expr for item in _flat(sheet.opening) if isinstance(item, Set)}
    tallies = {name: _tally(name, first.get(name), writers[name], readers[name]) for name in carried}
    return Blanks(
        carried,
        frozenset(name for name in carried if not any(isinstance(w, Set) and not w.expr for w in writers[name])),
        {name: tally for name, tally in tallies.items() if tally},
        frozenset(name for name in carried if writers[name] and all(map(_sets_a_flag, writers[name]))),
    )


def step_of(node: Item | Fork) -> int | None:
    """How much an assignment adds to its own variable, if that is a fixed number. A count may stop at 0."""
    match node:
        case Set(name, Op(op.ADD | op.INCREASE | op.SUBTRACT as sign, (Var(same), Const(int(amount))))) if same == name:
            return -amount if sign is op.SUBTRACT else amount
        case Set(_, Op(op.MAX, (Op() as change, Const(0)) | (Const(0), Op() as change))):
            return step_of(node._replace(expr=change))
    return None


def _carried(sheet: Sheet) -> Iterator[str]:
    """A value that the step just before has always just found is still in the reader's head."""
    needs: dict[str, dict[str, None]] = {}
    handed: dict[str, frozenset[str]] = {sheet.start: frozenset()}
    anywhere = False
    for name, step in sheet.steps.items():
        needs[name] = {}
        for target, fresh in _followed(step, frozenset(), needs[name]):
            anywhere |= not isinstance(target, Const)
            goal = shown(target.value) if isinstance(target, Const) else name
            handed[goal] = handed.get(goal, fresh) & fresh
    lasting = (each for name, its in needs.items() for each in its if anywhere or each not in handed.get(name, ()))
    return iter(dict.fromkeys(lasting))


def _followed(part: Part, fresh: frozenset[str], needs: dict[str, None]) -> Iterator[tuple[Expr, frozenset[str]]]:
    """Where the part leads, with what it has found by then. Adds to `needs` what it reads without having found it."""
    for item in _flat(logic_of(part.items)) if part.items else ():
        inside = list(within((item,)))
        own = fresh.union(written_by(item) if inside[1:] else ())
        needs |= dict.fromkeys(name for each in inside for name in variables(*evaluated_by(each)) if name not in own)
        fresh |= _surely_written((item,))
    for name in variables(*evaluated_by(part.fork)):
        if name not in fresh:
            needs[name] = None
    if isinstance(part.fork, Go):
        yield part.fork.target, fresh
    for branch in branches_of(part):
        yield from _followed(branch, fresh, needs)


def _surely_written(items: Items) -> set[str]:
    names: set[str] = set()
    for item in _flat(items):
        if isinstance(item, When) and (item.exclusive or item.cases[-1].test is None):
            names |= set.intersection(*(_surely_written(case.items) for case in item.cases))
        elif isinstance(item, Cell):
            names |= _surely_written(item.stores)
        elif not (isinstance(item, Question) and item.once):
            names.update(written_by(item))
    return names


def _flat(items: Items) -> Iterator[Item]:
    for item in items:
        yield from _flat(item.items) if isinstance(item, Unsaid) else (item,)


def _sets_a_flag(item: Item | Fork) -> bool:
    if isinstance(item, Question):
        return item.kind == "yesno" and not item.once
    return isinstance(item, Set) and isinstance(item.expr, Const) and isinstance(item.expr.value, bool)


def _tally(name: str, first: Expr | None, writers: list[Item | Fork], readers: list[Expr]) -> Tally | None:
    """It must move one way, and no test may tell a full row from one that has run over."""
    if not (isinstance(first, Const) and type(start := first.value) is int and start >= 0):
        return None
    steps = [step_of(item) for item in writers if not (isinstance(item, Set) and item.expr == first)]
    if not steps or not all(step and (step < 0) == (start > 0) for step in steps):
        return None
    edges = [edges for part in parts(*readers) if (edges := _edges(name, part))]
    if not edges or len(edges) < variables(*readers).count(name):
        return None
    lowest, highest = min(map(min, edges)), max(map(max, edges))
    boxes = start or highest
    return Tally(boxes, start > 0) if 0 < boxes <= _MOST_BOXES and (lowest > 0 or not start) else None


def _edges(name: str, test: Expr) -> tuple[int, ...]:
    """The values that a comparison with a fixed number tells apart from the one below."""
    match test:
        case Op(operator, (Var(subject), Const(int(number)))) if subject == name and operator in op.COMPARISONS:
            if operator in (op.AT_LEAST, op.BELOW):
                return (number,)
            return (number + 1,) if operator in (op.AT_MOST, op.ABOVE) else (number, number + 1)
    return ()
