"""From items in the order written to a step in the order followed.

In play, a choice is offered where it is written and a jump waits for the end of the passage. On paper both stand last.
So a test that decides them either forks the step, or guards a way, or has its result noted until it is needed.
"""

from collections.abc import Iterator
from itertools import count
from types import UnionType

from flowrun.program import operators as op
from flowrun.program.expressions import TRUE, Const, Expr, Op, Var, applied, variables
from flowrun.program.nodes import PROSE, Change, Set
from flowrun.sheet.model import (
    NEXT,
    NOWHERE,
    OPEN,
    Back,
    Branch,
    Case,
    Choose,
    Every,
    Fork,
    Go,
    Item,
    Items,
    Jump,
    Offer,
    Part,
    Repeat,
    Term,
    Test,
    Way,
    When,
    all_of,
    with_items,
    within,
    written_by,
)

# Each fork repeats what follows it, so past this many in a row the next step is noted instead.
_MOST_FORKS = 3
_END, _STAY = Choose(()), Choose((), stays=True)


def part_of(items: Items) -> Part:
    return _Forker().part(items, [], None, _END)


class _Forker:
    def __init__(self) -> None:
        self._notes = count(1)

    def part(self, items: Items, ways: list[Way], jump: Expr | None, rest: Choose) -> Part:
        """`ways` have been offered and `jump` is waiting. `rest` is the kind of choice that ends the part."""
        done: list[Item] = []
        ways = ways.copy()
        for index, item in enumerate(items):
            if isinstance(item, PROSE):
                done.append(item)
            elif isinstance(item, Jump):
                jump = self._kept(item.target, () if item.now else items[index + 1 :], done)
                if item.now:
                    break
            elif isinstance(item, Offer):
                # Only an offer that reads a value cares what follows it, and a hub may have thousands.
                is_fixed = isinstance(item.label, Const) and isinstance(item.target, Const)
                ways.append(self._way(item, () if is_fixed else items[index + 1 :], done))
            elif not isinstance(item, When | Repeat | Every) or not has((item,), Jump | Offer):
                done.append(item)
            elif isinstance(item, When) and _forks(item, later := items[index + 1 :], ways):
                whole = item.exclusive or item.cases[-1].test is None
                cases = item.cases if whole else (*item.cases, Case(None, ()))
                branches = (
                    Branch(test, self.part(inner + later, ways, jump, rest), label) for test, inner, label in cases
                )
                return Part(tuple(done), Test(tuple(branches), item.exclusive, item.lookup))
            elif has((item,), Jump):
                after = self.part(_with_jumps_noted(items[index:]), ways, jump, rest)
                return after._replace(items=(*done, *after.items))
            else:
                ways += self._guarded(item, items[index + 1 :], done)
        return Part(tuple(done), _towards(jump) if jump else Choose(tuple(ways), rest.stays))

    def _way(self, offer: Offer, later: Items, done: list[Item]) -> Way:
        label = self._kept(offer.label, later, done)
        if offer.action in ("back", "restart"):
            return Way(label, Part((), Back(offer.target, restarts=offer.action == "restart")))
        target = offer.target and self._kept(offer.target, later + offer.items, done)
        part = self.part(offer.items, [], target, _STAY)
        return Way(label, part, once=offer.action == "once" and not target)

    def _kept(self, expr: Expr, later: Items, done: list[Item]) -> Expr:
        """The expression, or a note of its value if that could change before it is used."""
        if isinstance(expr, Const) or not _changes(later, variables(expr)):
            return expr
        done.append(Set(name := f"_#note{next(self._notes)}", expr, NOWHERE))
        return Var(name)

    def _guarded(self, block: When | Repeat | Every, later: Items, done: list[Item]) -> tuple[Way, ...]:
        """Takes the choices out of a block, each with the condition on which the block offers it."""
        ways: list[Way] = []
        flags: dict[object, str] = {}
        # A table may show one choice in many cells. That is one way, unless it could upset the order of others.
        merging = _most_offers((block,)) == 1

        def taken_out(offer: Offer, guard: tuple[Term, ...], noting: bool, looped: bool) -> Iterator[Item]:
            notes: list[Item] = []
            way = self._way(offer, () if looped else (block, *later), notes)._replace(repeated=looped)
            yield from notes
            if looped or not noting:
                ways.append(way._replace(terms=guard))
                return
            same = offer if merging and not offer.items and not notes else len(flags)
            if same not in flags:
                flags[same] = f"{OPEN}{next(self._notes)}"
                ways.append(way._replace(terms=(Term(Var(flags[same])),)))
            yield Set(flags[same], TRUE, NOWHERE)

        def without(items: Items, guard: tuple[Term, ...], noting: bool, looped: bool) -> Items:
            kept: list[Item] = []
            for item in items:
                if isinstance(item, Offer):
                    kept += taken_out(item, guard, noting, looped)
                elif isinstance(item, When):
                    tests = [case.test for case in item.cases if case.test]
                    unsteady = noting or bool(item.lookup) or _changes((block, *later), variables(*tests))
                    cases = [
                        case._replace(items=without(case.items, (*guard, *_reaching(item, at)), unsteady, looped))
                        for at, case in enumerate(item.cases)
                    ]
                    kept.append(item._replace(cases=tuple(cases)))
                elif isinstance(item, Repeat | Every):
                    kept.append(with_items(item, lambda inner: without(inner, guard, noting, True)))
                else:
                    kept.append(item)
            return tuple(kept)

        done += without((block,), (), False, False)
        return tuple(ways)


def _most_offers(items: Items) -> int:
    """On any one way through the items."""
    blocks = (item for item in items if isinstance(item, When))
    inner = sum(max(_most_offers(case.items) for case in block.cases) for block in blocks)
    return inner + sum(isinstance(item, Offer) for item in items)


def has(items: Items, kinds: type | UnionType) -> bool:
    return any(isinstance(item, kinds) for item in within(items))


def _forks(block: When, later: Items, ways: list[Way]) -> bool:
    """A test forks the step if it decides a jump, or all of the choices. A table does only if each row leads on."""
    if block.lookup and (len(block.lookup.keys) > 1 or not all(has(case.items, Jump | Offer) for case in block.cases)):
        return False
    if not has((block,), Jump):
        return not ways and not has(later, Jump | Offer)
    return sum(not isinstance(item, Jump) and has((item,), Jump) for item in later) < _MOST_FORKS


def _changes(items: Items, names: list[str]) -> bool:
    """Whether the items could change any of the variables before a way is taken. A list may have several names."""
    if not names:
        return False
    return any(
        isinstance(item, Change)
        or not set(written_by(item)).isdisjoint(names)
        or (isinstance(item, Offer) and not item.target and _changes(item.items, names))
        for item in within(items)
    )


def _reaching(block: When, index: int) -> list[Term]:
    """The conditions under which a case is the one that is followed. Words for an "otherwise" stand for them all."""
    test, _, label = block.cases[index]
    earlier = [] if block.exclusive and test else block.cases[:index]
    terms = [Term(case.test, case.label, denied=True) for case in earlier if case.test]
    if test:
        return [*terms, Term(test, label)]
    return [Term(all_of(terms), label)] if label and terms else terms


def _with_jumps_noted(items: Items) -> Items:
    """Each jump notes its target, and one test at the end acts on the note. What a jump cuts short looks at it too."""
    jumps = [item for item in within(items) if isinstance(item, Jump)]
    unnoted = applied(op.NOT, applied(op.DEFINED, Var(NEXT)))

    def noted(inner: Items) -> Items:
        result: list[Item] = []
        for index, item in enumerate(inner):
            result.append(Set(NEXT, item.target, NOWHERE) if isinstance(item, Jump) else with_items(item, noted))
            if any(isinstance(each, Jump) and each.now for each in within((item,))) and inner[index + 1 :]:
                return (*result, When((Case(unnoted, noted(inner[index + 1 :])),)))
        return tuple(result)

    names = dict.fromkeys(jump.target for jump in jumps if isinstance(jump.target, Const))
    cases = [Case(applied(op.IS, Var(NEXT), name), (Jump(name),)) for name in names]
    if any(not isinstance(jump.target, Const) for jump in jumps):
        cases.append(Case(applied(op.DEFINED, Var(NEXT)), (Jump(Var(NEXT)),)))
    return (*noted(items), When(tuple(cases), exclusive=any(map(_always_jumps, items))))


def _always_jumps(item: Item) -> bool:
    whole = isinstance(item, When) and (item.exclusive or item.cases[-1].test is None)
    return isinstance(item, Jump) or (
        isinstance(item, When) and whole and all(any(map(_always_jumps, case.items)) for case in item.cases)
    )


def _towards(target: Expr) -> Fork:
    match target:
        case Op(op.WHETHER, (test, one, other)):
            return Test((Branch(test, Part((), _towards(one))), Branch(None, Part((), _towards(other)))))
        case Op(op.CHOSEN, (roll, *options)) if all(isinstance(option, Const) for option in options):
            branches = (
                Branch(applied(op.IS, roll, Const(index)), Part((), Go(option)), f"d{len(options)}: {index + 1}")
                for index, option in enumerate(options)
            )
            return Test(tuple(branches), exclusive=True)
    return Go(target)
