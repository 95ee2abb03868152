"""The Sheet of a Program."""

from collections.abc import Iterator, Mapping
from itertools import filterfalse
from types import UnionType

from flowrun.analysis.graph import reached
from flowrun.engine.settings import checked, starting_values
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, applied
from flowrun.program.model import Program
from flowrun.program.nodes import Print, Set
from flowrun.program.prose import REASON, Layout, Text
from flowrun.program.values import Answer, shown
from flowrun.progress import checkpoint
from flowrun.sheet.forking import part_of
from flowrun.sheet.knowledge import Knowledge
from flowrun.sheet.model import NOWHERE, Go, Item, Items, Jump, Offer, Part, Sheet, When, parts_of, with_items, within
from flowrun.sheet.reading import Reader

_Shown = Text | Layout | Print


def sheet_of(program: Program, settings: Mapping[str, Answer] = {}) -> Sheet:
    """With `settings` it is one character's: their numbers filled in, and what cannot apply to them left out."""
    program.require_runnable()
    settings = checked(program, settings)
    knowledge, frame = Knowledge(program, settings), program.frame
    reader = Reader(program, knowledge)
    starting = {
        name: value for name, value in starting_values(program, settings).items() if name not in knowledge.known
    }
    opening = _without(reader.items(frame.opening), _Shown | Offer | Jump, starting)
    opening = (*(Set(name, _constant(value), NOWHERE) for name, value in starting.items()), *opening)
    before, after = reader.items(frame.before), reader.items(frame.after)
    # What headers and footers only show is printed once. If they do anything, they are a part of every step.
    idle = all(isinstance(item, _Shown | When | Offer) for item in within(before + after))
    refrain = _without(before + after, Offer) if idle else ()
    if idle:
        before, after = _without(before, _Shown), _without(after, _Shown)
    code = {name for name in frame.special if "widget" in program.story.passages[name].tags}
    steps, empty = dict[str, Part](), set[str]()
    for name in filterfalse(code.__contains__, program.places):
        checkpoint()
        items = reader.items(program.body(name), name)
        steps[name] = part_of(before + items + after)
        if not items:
            empty.add(name)
    dropped = (reader.included | (frame.special & empty)) - {program.start}
    if dropped:
        dropped.difference_update(*map(_targets_of, steps.values()))
    dropped |= _only_from(reader.withheld, steps, program.start)
    formulas = {name: expr for name, expr in knowledge.formulas.items() if name in knowledge.read}
    given = {name: value for name, value in settings.items() if name not in starting}
    kept = {name: part for name, part in steps.items() if name not in dropped}
    return Sheet(knowledge.inputs, formulas, given, opening, refrain, program.start, kept)


def _only_from(withheld: set[str], steps: Mapping[str, Part], start: str) -> set[str]:
    """The steps that only links for the screen lead to."""
    if not withheld:
        return set()
    onward = {name: list(_targets_of(part)) for name, part in steps.items()}
    beyond = set(reached(withheld, onward.get))
    return beyond.difference(reached([start, *steps.keys() - beyond], onward.get))


def _targets_of(part: Part) -> Iterator[str]:
    for each in parts_of(part):
        if isinstance(each.fork, Go) and isinstance(each.fork.target, Const):
            yield shown(each.fork.target.value)


def _constant(value: Answer) -> Expr:
    return applied(op.LIST, *map(Const, value)) if isinstance(value, tuple) else Const(value)


def _without(items: Items, kinds: type | UnionType, unset: Mapping[str, Answer] = {}) -> Items:
    """Without the items of some kinds, nor the assignments to some variables. An instruction's words stay."""

    def stays(item: Item) -> bool:
        if isinstance(item, Text | Print) and item.style & REASON:
            return True
        return not isinstance(item, kinds) and not (isinstance(item, Set) and item.variable in unset)

    return tuple(with_items(item, lambda inner: _without(inner, kinds, unset)) for item in filter(stays, items))
