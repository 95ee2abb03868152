"""The Sheet: steps that are followed from top to bottom, with nothing put off and nothing implied.

Text, changes and questions are the Program's own nodes. What differs is the order: every test stands where a reader
must make it, and every way on stands last.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, reduce
from typing import Literal, NamedTuple, TypeAlias, assert_never

from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program.expressions import Expr, applied, negated, variables
from flowrun.program.nodes import PROSE, Change, Print, Question, Set, Skip
from flowrun.program.prose import Layout, Text
from flowrun.program.values import Answer

NOWHERE = Location("", 0)
# Where a reader notes the step that comes next, when a table or a loop has picked it.
NEXT = "_#next"
# The start of the name of a note that a choice has come up.
OPEN = "_#open"


class Case(NamedTuple):
    """With no `test` it applies when no other does. A `label` says the test in the author's words."""

    test: Expr | None
    items: "Items"
    label: str = ""


class Lookup(NamedTuple):
    """The head of a table: what it is looked up by, and the variables that its cells go into."""

    keys: tuple[Expr, ...]
    headings: tuple[str, ...]
    stores: tuple[str, ...]


class When(NamedTuple):
    """The first case that applies is followed. If `exclusive`, no two can."""

    cases: tuple[Case, ...]
    exclusive: bool = False
    lookup: Lookup | None = None


class Cell(NamedTuple):
    """The start of a cell of a table, and the changes that reading its value makes."""

    heading: str
    stores: "Items"


class Repeat(NamedTuple):
    before: "Items"
    test: Expr
    items: "Items"
    step: "Items"


class Every(NamedTuple):
    key: str | None
    item: str | None
    collection: Expr
    items: "Items"


class Unsaid(NamedTuple):
    """Items that are followed but not told, since the author has put them into other words."""

    items: "Items"


class Gap(NamedTuple):
    """Something that paper cannot say. It is marked on the sheet, and reported."""

    words: str
    at: Location


class Offer(NamedTuple):
    """A choice where it is written. None is left in a finished sheet: each has become a Way."""

    label: Expr
    target: Expr | None
    items: "Items"
    action: Literal["stay", "once", "back", "restart"]


class Jump(NamedTuple):
    """A move where it is written. None is left in a finished sheet: each has become a Go."""

    target: Expr
    now: bool = False


Simple: TypeAlias = Text | Layout | Print | Set | Change | Question | Skip | Gap | Jump
# Those with items inside that are followed along with them.
Holder: TypeAlias = When | Cell | Repeat | Every | Unsaid
_Writer: TypeAlias = Set | Change | Question
Item: TypeAlias = Simple | Holder | Offer
Items: TypeAlias = tuple[Item, ...]


class Term(NamedTuple):
    """A test that must hold, or if `denied` must not. A `label` says the test in the author's words."""

    test: Expr
    label: str = ""
    denied: bool = False

    @property
    def condition(self) -> Expr:
        return negated(self.test) if self.denied else self.test


class Way(NamedTuple):
    """A choice, open if all its `terms` hold. One that a loop offers is `repeated`, and one may be open only `once`."""

    label: Expr
    part: "Part"
    terms: tuple[Term, ...] = ()
    once: bool = False
    repeated: bool = False


class Go(NamedTuple):
    target: Expr


class Choose(NamedTuple):
    """With no ways, the procedure is over. After a choice that `stays`, the earlier ways are still open."""

    ways: tuple[Way, ...]
    stays: bool = False


class Branch(NamedTuple):
    test: Expr | None
    part: "Part"
    label: str = ""


class Test(NamedTuple):
    """The reader has no say: the first branch that applies is taken."""

    branches: tuple[Branch, ...]
    exclusive: bool = False
    lookup: Lookup | None = None


class Back(NamedTuple):
    """To the step before, or to an earlier `target`, with everything as it was then; or to the opening."""

    target: Expr | None = None
    restarts: bool = False


Fork: TypeAlias = Go | Choose | Test | Back


class Part(NamedTuple):
    items: Items
    fork: Fork


class Sheet(NamedTuple):
    """`inputs` are asked once, and `formulas` follow from them alone. `given` are the first answers to questions."""

    inputs: Mapping[str, Question]
    formulas: Mapping[str, Expr]
    given: Mapping[str, Answer]
    opening: Items
    refrain: Items
    start: str
    steps: Mapping[str, Part]


def all_of(terms: Iterable[Term]) -> Expr:
    return reduce(partial(applied, op.AND), [term.condition for term in terms])


def with_items(item: Item, change: Callable[[Items], Items]) -> Item:
    """The item with `change` applied to each run of items that is followed along with it."""
    if not isinstance(item, Holder):
        return item
    match item:
        case When():
            return item._replace(cases=tuple(case._replace(items=change(case.items)) for case in item.cases))
        case Cell():
            return item._replace(stores=change(item.stores))
        case Repeat():
            return Repeat(change(item.before), item.test, change(item.items), change(item.step))
        case Every() | Unsaid():
            return item._replace(items=change(item.items))
    assert_never(item)


def logic_of(items: Items) -> Items:
    return tuple([item for item in items if not isinstance(item, PROSE)])


def within(items: Items, *, unsaid: bool = True) -> Iterator[Item]:
    """The items at any depth, short of what follows a choice."""
    for item in items:
        yield item
        if isinstance(item, Holder) and (unsaid or not isinstance(item, Unsaid)):
            for inner in _runs_of(item):
                yield from within(inner, unsaid=unsaid)


def _runs_of(item: Holder) -> list[Items]:
    match item:
        case When():
            return [case.items for case in item.cases]
        case Cell():
            return [item.stores]
        case Repeat():
            return [item.before, item.items, item.step]
        case Every() | Unsaid():
            return [item.items]
    assert_never(item)


def branches_of(part: Part) -> list[Part]:
    if isinstance(fork := part.fork, Choose):
        return [way.part for way in fork.ways]
    if isinstance(fork, Test):
        return [branch.part for branch in fork.branches]
    if isinstance(fork, (Go, Back)):
        return []
    assert_never(fork)


def parts_of(part: Part) -> Iterator[Part]:
    pending = [part]
    while pending:
        yield (part := pending.pop())
        pending += branches_of(part)[::-1]


def things_in(step: Part, *, unsaid: bool = True) -> Iterator[Item | Fork]:
    """Some of its prose is left out."""
    for part in parts_of(step):
        if logic := part.items and logic_of(part.items):
            yield from within(logic, unsaid=unsaid)
        yield part.fork


def things_of(sheet: Sheet, *, unsaid: bool = True) -> Iterator[Item | Fork]:
    yield from within(sheet.opening + sheet.refrain, unsaid=unsaid)
    for step in sheet.steps.values():
        yield from things_in(step, unsaid=unsaid)


def written_by(thing: Item | Fork) -> list[str]:
    if isinstance(thing, _Writer):
        return [thing.variable] if thing.variable else []
    return [name for name in (thing.key, thing.item) if name] if isinstance(thing, Every) else []


def read_by(*things: Item | Fork) -> list[str]:
    """The variables that the sheet names for the things themselves, once for each time."""
    return variables(*[expr for thing in things for expr in evaluated_by(thing, labelled=False)])


def evaluated_by(thing: Item | Fork, *, labelled: bool = True) -> list[Expr]:
    """What is worked out for the thing itself, with or without the tests that are `labelled` in other words."""
    found: list[Expr | None]
    match thing:
        case Go() | Jump():
            return [thing.target]
        case Choose():
            found = [expr for way in thing.ways for expr in (way.label, *[term.test for term in way.terms])]
        case Print() | Set() | Change():
            found = [thing.expr]
        case Question():
            found = [*thing.arguments, thing.guard]
        case When() | Test():
            cases = thing.cases if isinstance(thing, When) else thing.branches
            found = [case.test for case in cases if labelled or not case.label]
            found += thing.lookup.keys if thing.lookup and not labelled else ()
        case Repeat():
            found = [thing.test]
        case Every():
            found = [thing.collection]
        case Offer():
            found = [thing.label, thing.target]
        case Text() | Layout() | Skip() | Gap() | Cell() | Unsaid() | Back():
            found = []
        case _:
            assert_never(thing)
    return list(filter(None, found))
