"""Text that is printed is markup too. This finds the strings that hold any, wherever in the story they come from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program.exits import exits_of
from flowrun.program.expressions import Const, Expr, Op, Var, applied, shared_by
from flowrun.program.nodes import (
    Arm,
    Body,
    Cause,
    Change,
    If,
    Link,
    Logic,
    Node,
    Print,
    Unsupported,
    assigned_by,
    expressions_of,
    logic_in,
    with_bodies,
)
from flowrun.program.prose import CHOICE, Layout, Text, unmarked

_MOST_STRINGS = 30
_PRINTED = "#printed"  # Stands for a variable that is given all that is printed.
Reader = Callable[[str, Location], Body]


class Source(NamedTuple):
    """A string or a variable that a value may come from, whole or `joined` to other text."""

    origin: Const | Var
    joined: bool


def sources_of(expr: Expr, joined: bool = False) -> Iterator[Source]:
    if not isinstance(expr, Op):
        yield from [Source(expr, joined)] if isinstance(expr, Var) or isinstance(expr.value, str) else ()
    elif expr.operator.gives not in (int, bool) or expr.operator.effect:
        operator, operands = expr
        joined = operator is op.ADD or operator.gives is str or (joined and operator.gives not in (list, dict))
        kept = slice(1) if operator is op.MEMBER else slice(1, None, 2) if operator is op.RECORD else operator.passes
        for operand in operands[kept or slice(None)]:
            yield from sources_of(operand, joined)


class Held(NamedTuple):
    """What printing a value may meet: `rich` strings, which need running, and others that only need their
    formatting `stripped`. It is `loose` if the rich ones are too many to ask for in turn, or are joined to other text.
    """

    rich: dict[str, Body]
    stripped: bool
    loose: bool


class StoredMarkup:
    """Where a variable may hold markup, a print of it asks which string it holds, and runs that one."""

    def __init__(self, logic: Iterable[Logic], is_markup: Callable[[str], object], read: Reader) -> None:
        self.read, self.is_markup = read, is_markup
        self.strings: defaultdict[str, set[Source]] = defaultdict(set)
        self.known: dict[Expr, tuple[Held, Unsupported]] = {}
        readers: defaultdict[str, list[tuple[str, bool]]] = defaultdict(list)
        for names, exprs in {(names, expressions_of(node)) for node in logic if (names := _receivers(node))}:
            for source in (each for expr in exprs for each in sources_of(expr)):
                if isinstance(source.origin, Var):
                    readers[source.origin.name] += [(name, source.joined) for name in names]
                elif is_markup(str(source.origin.value)):
                    for name in names:
                        self.strings[name].add(source)
        pending = list(self.strings)
        for origin in pending:
            for name, joined in readers[origin]:
                if fresh := self.held_by(Var(origin), joined) - self.strings[name]:
                    self.strings[name] |= fresh
                    pending.append(name)

    @property
    def is_printed(self) -> bool:
        return bool(self.strings.get(_PRINTED))

    def held_by(self, origin: Const | Var, joined: bool) -> set[Source]:
        if isinstance(origin, Const):
            return {Source(origin, joined)} if self.is_markup(str(origin.value)) else set()
        return {Source(each.origin, each.joined or joined) for each in self.strings.get(origin.name, ())}

    def run_in(self, body: Body) -> Body:
        return tuple(self.printed(node) if isinstance(node, Print) else with_bodies(node, self.run_in) for node in body)

    def printed(self, node: Print) -> Node:
        if node.verbatim or node.style & CHOICE:
            return node
        if node.expr not in self.known:
            held = self.held(node)
            self.known[node.expr] = held, _not_run(held, node.at)
        held, mark = self.known[node.expr]
        plain = node._replace(expr=applied(op.UNMARKED, node.expr)) if held.stripped else node
        if held.loose:
            return mark._replace(at=node.at, body=(plain, *mark.body))
        subject = applied(op.OR_ELSE, node.expr, Const("")) if node.written else node.expr
        arms = [Arm(applied(op.IS, subject, Const(text)), self.read(text, node.at), node.at) for text in held.rich]
        return If((*arms, Arm(None, (plain,), node.at)), "implied", node.at) if arms else plain

    def held(self, node: Print) -> Held:
        sources = set().union(*(self.held_by(*source) for source in sources_of(node.expr)))
        strings = sorted((str(origin[0]), joined) for origin, joined in sources)
        bodies = {text: self.read(text, node.at) for text, _ in strings}
        rich = {text: body for text, body in bodies.items() if not _says(body, unmarked(text))}
        loose = len(rich) > _MOST_STRINGS or any(joined and text in rich for text, joined in strings)
        return Held(rich, any(unmarked(text) != text for text in bodies), loose)


def _receivers(node: Logic) -> tuple[str, ...]:
    """The variables that come to hold what the node works out."""
    if isinstance(node, Print):
        return (_PRINTED,)
    return (*assigned_by(node), *shared_by(node.expr.operands[0])) if isinstance(node, Change) else assigned_by(node)


def _not_run(held: Held, at: Location) -> Unsupported:
    """A mark with the links that the strings hold."""
    logic = [node for body in held.rich.values() for node in logic_in(body)]
    ways = {way.target: way.label for body in held.rich.values() for way in exits_of(body) if way.target}
    links = tuple(Link(Const(label or target), Const(target), at) for target, label in ways.items())
    cause: Cause = "foreign" if all(isinstance(node, Print) for node in logic) else "script"
    writes = tuple(dict.fromkeys(name for node in logic for name in assigned_by(node)))
    return Unsupported("It prints markup that is put together in play.", at, links, cause, writes)


def _says(body: Body, text: str) -> bool:
    """Whether the body is only those words."""
    words = "".join(node.text if isinstance(node, Text) else " " for node in body)
    return all(isinstance(node, Text | Layout) for node in body) and words.split() == text.split()
