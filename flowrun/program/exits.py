"""The ways out of a passage, as far as they can be seen without playing."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from flowrun.errors import Location
from flowrun.program.expressions import Const, Expr, possible_values
from flowrun.program.nodes import PROSE, Body, Call, EdgeKind, Goto, Include, Link, Node, Widget, bodies_of
from flowrun.program.values import shown


class Exit(NamedTuple):
    """One way out of a passage. `target` is None where only play can tell."""

    target: str | None
    kind: EdgeKind
    label: str
    at: Location


def exits_of(body: Body, widgets: Mapping[str, Widget] = {}) -> Iterator[Exit]:
    """A jump inside a choice is that choice, not an automatic move. A widget's exits are those of its caller."""
    called: set[tuple[str, str | None]] = set()
    pending: list[tuple[Iterator[Node], str | None]] = [(iter(body), None)]
    while pending:
        nodes, choice = pending[-1]
        node = next(nodes, None)
        if isinstance(node, PROSE):
            continue
        if node is None:
            pending.pop()
        elif isinstance(node, Link):
            label = shown(node.label.value) if isinstance(node.label, Const) else ""
            yield from _exits(node.target, node.kind, label, node.at) if node.target and node.action != "back" else ()
            if node.body:
                pending.append((iter(node.body), choice if node.action == "soon" else label))
        elif isinstance(node, Goto):
            yield from _exits(node.target, "goto" if choice is None else "link", choice or "", node.at)
        elif isinstance(node, Include):
            yield from _exits(node.target, "include", "", node.at)
        elif isinstance(node, Call):
            if node.widget in widgets and (node.widget, choice) not in called:
                called.add((node.widget, choice))
                pending.append((iter(widgets[node.widget].body), choice))
        elif bodies := bodies_of(node):
            pending += [(iter(inner), choice) for inner in reversed(bodies)]


def _exits(target: Expr, kind: EdgeKind, label: str, at: Location) -> Iterable[Exit]:
    values = dict.fromkeys(possible_values(target))
    return [Exit(None if value is None else shown(value), kind, label, at) for value in values]
