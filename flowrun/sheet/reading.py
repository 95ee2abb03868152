"""From a Program's nodes to a sheet's items: includes and widgets are written out, and what is known is filled in."""

from collections.abc import Iterator, Mapping
from itertools import count, groupby
from typing import NamedTuple, assert_never

from flowrun import limits
from flowrun.errors import FlowError
from flowrun.program import nodes
from flowrun.program import operators as op
from flowrun.program.expressions import ARGUMENTS, OPAQUE, Const, Expr, Op, Var, applied, variables
from flowrun.program.model import Program
from flowrun.program.nodes import Body, assigned_by
from flowrun.program.prose import NOTICE, REASON, Layout, Text
from flowrun.program.values import shown, truthy
from flowrun.sheet.forking import has
from flowrun.sheet.knowledge import Knowledge
from flowrun.sheet.model import (
    Case,
    Cell,
    Every,
    Gap,
    Item,
    Items,
    Jump,
    Lookup,
    Offer,
    Repeat,
    Unsaid,
    When,
    within,
    written_by,
)


class _Scope(NamedTuple):
    """`inside` names the includes and widgets that are being written out, and `bound` holds a widget's arguments."""

    muted: bool = False
    for_the_screen: bool = False
    looped: bool = False
    inside: tuple[str, ...] = ()
    bound: Mapping[str, Expr] = {}


class Reader:
    def __init__(self, program: Program, knowledge: Knowledge) -> None:
        self.program, self.knowledge = program, knowledge
        self.included: set[str] = set()
        # Where links for the screen alone lead.
        self.withheld: set[str] = set()
        regions = (node for node in program.logic if isinstance(node, nodes.Region | nodes.Revise))
        self._regions_with_links = {
            name
            for node in regions
            if any(isinstance(inner, nodes.Link) for inner in program.with_includes(node.body))
            for name in (node.names if isinstance(node, nodes.Region) else (node.region,))
        }
        self._notes, self._written_out = count(1), 0

    def items(self, body: Body, name: str = "") -> Items:
        self._notes, self._written_out = count(1), 0
        return self._items(body, _Scope(inside=(name,)))

    def _items(self, body: Body, scope: _Scope) -> Items:
        items: list[Item] = []
        for node in body:
            if isinstance(node, nodes.PROSE):
                if not scope.muted:
                    items.append(node)
            elif isinstance(node, nodes.Group) and not node.body and items and isinstance(offer := items[-1], Offer):
                items[-1] = offer._replace(items=(*self._group(node, scope), *offer.items))
            else:
                items += self._logic(node, scope)
                match items[-2:]:
                    # The compiler passes what a change gives through a variable of its own.
                    case [nodes.Change(str(passed)) as change, nodes.Set(kept, Var(read))] if "#" in read == passed:
                        items[-2:] = [change._replace(variable=kept)]
        return tuple(items)

    def _logic(self, node: nodes.Logic, scope: _Scope) -> Items:
        knowledge = self.knowledge

        def folded(expr: Expr) -> Expr:
            return knowledge.folded(expr, scope.bound)

        match node:
            case nodes.Link():
                if scope.for_the_screen and isinstance(node.target, Const):
                    self.withheld.add(shown(node.target.value))
                return () if scope.muted or node.amends else self._link(node, scope)
            case nodes.Print():
                return () if scope.muted or node.style & REASON else (node._replace(expr=folded(node.expr)),)
            case nodes.Set():
                kept = node.variable in knowledge.read and node.variable not in knowledge.formulas
                return (node._replace(expr=node.expr and folded(node.expr)),) if kept else ()
            case nodes.Change():
                result = node.variable if node.variable in knowledge.read else None
                return (
                    node._replace(variable=result, expr=Op(node.expr.operator, tuple(map(folded, node.expr.operands)))),
                )
            case nodes.Question():
                asked = node._replace(
                    arguments=tuple(map(folded, node.arguments)), guard=node.guard and folded(node.guard)
                )
                return () if node.variable in knowledge.inputs or node.variable in knowledge.known else (asked,)
            case nodes.If():
                return self._when(node, scope)
            case nodes.Table():
                return self._table(node, scope)
            case nodes.Region():
                return self._items(node.body, scope)
            case nodes.Revise():
                inner = self._items(node.body, scope._replace(muted=False))
                withdraws = node.how in ("replace", "remove") and node.region in self._regions_with_links
                return (*inner, Gap("some earlier choices are withdrawn here", node.at)) if withdraws else inner
            case nodes.Goto():
                return (Jump(folded(node.target), node.now),)
            case nodes.Include():
                return self._include(folded(node.target), node, scope)
            case nodes.Call():
                return tuple(self._call(node, scope))
            case nodes.Group():
                return self._group(node, scope)
            case nodes.Loop():
                before, body, step = (
                    self._items(each, scope._replace(looped=True)) for each in (node.before, node.body, node.step)
                )
                return (Repeat(before, folded(node.test), body, step),)
            case nodes.Each():
                return (
                    Every(
                        node.key,
                        node.item,
                        folded(node.collection),
                        self._items(node.body, scope._replace(looped=True)),
                    ),
                )
            case nodes.Capture():
                inner = self._items(node.body, scope)
                keeps = not scope.looped and any(isinstance(item, Offer) and item.items for item in within(inner))
                changed = keeps or any(name in node.variables for item in within(inner) for name in written_by(item))
                return (*inner, Gap("values that go back to what they were", node.at)) if changed else inner
            case nodes.Unsupported():
                mark = () if scope.muted else (Text(" [logic not run] ", NOTICE),)
                return (*mark, *self._items(node.body, scope))
            case nodes.Skip():
                return (node,)
            case nodes.Assert() | nodes.Widget():
                return ()
        assert_never(node)

    def _group(self, group: nodes.Group, scope: _Scope) -> Items:
        """No words can stand in for a way on: one inside them is printed all the same."""
        if group.screen:
            return self._items(group.body, scope._replace(muted=True, for_the_screen=True))
        inner = self._items(group.body, scope if group.muted is None else scope._replace(muted=group.muted))
        if group.paper is None:
            return inner
        logic = (item for item in inner if not isinstance(item, Text | Layout | nodes.Print))
        items = list(self._items(group.paper, scope._replace(muted=False)))
        if group.body and items:  # They are an instruction, like those that they replace.
            spaced = (Text(" "), *items, Text(" "))
            items = [e._replace(style=e.style | REASON) if isinstance(e, Text | nodes.Print) else e for e in spaced]
        for leads_on, (*run,) in groupby(logic, lambda item: has((item,), Jump | Offer)):
            items += run if leads_on else [Unsaid(tuple(run))]
        return tuple(items)

    def _link(self, link: nodes.Link, scope: _Scope) -> Items:
        if link.target == OPAQUE:
            return (Gap("a link that only the story's own code can follow", link.at),)
        label, inner = self.knowledge.folded(link.label, scope.bound), self._items(link.body, scope)
        target = link.target and self.knowledge.folded(link.target, scope.bound)
        if link.action == "soon":
            return (*inner, Jump(target)) if target else inner
        return (Offer(label, target, inner, link.action),)

    def _when(self, node: nodes.If, scope: _Scope) -> Items:
        cases: list[Case] = []
        named = set(variables(*(arm.test for arm in node.arms if arm.test)))
        # One character's own ranges say more than words for anyone.
        ranged = node.kind not in ("row", "column") and 1 == len(named - self.knowledge.personal) < len(named)
        for arm in node.arms:
            test = arm.test and self.knowledge.folded(arm.test, scope.bound)
            if isinstance(test, Const) and not truthy(test.value):
                continue
            cases.append(
                Case(
                    None if isinstance(test, Const) else test, self._items(arm.body, scope), "" if ranged else arm.label
                )
            )
            if cases[-1].test is None:
                cases = cases[-1:] if node.exclusive and test else cases
                break
        if not cases or cases[0].test is None:
            return cases[0].items if cases else ()
        return (When(tuple(cases), node.exclusive),) if any(case.items for case in cases) else ()

    def _table(self, node: nodes.Table, scope: _Scope) -> Items:
        """Every row and column is kept, even where a key is known: it prints as it was written."""
        stores: dict[str, None] = {}

        def cases(lookup: nodes.If) -> tuple[Case, ...]:
            tests = (arm.test and self.knowledge.folded(arm.test, scope.bound) for arm in lookup.arms)
            return tuple(
                Case(test, tuple(cells(arm.body)), arm.label) for test, arm in zip(tests, lookup.arms, strict=True)
            )

        def cells(body: Body) -> Iterator[Item]:
            headings, storing = (
                iter(node.headings[1:] if len(node.keys) == 1 and len(node.headings) > 2 else ()),
                list[Item](),
            )
            for inner in body:
                if isinstance(inner, nodes.If):
                    yield When(cases(inner), exclusive=True)
                elif isinstance(inner, nodes.Group):
                    stores.update(dict.fromkeys(name for item in storing for name in written_by(item)))
                    yield from (
                        Cell(next(headings, ""), tuple(storing)),
                        *self._items(inner.body, scope._replace(muted=False)),
                    )
                    storing = []
                elif not isinstance(inner, Text | Layout):
                    storing += self._logic(inner, scope)

        if scope.muted or not isinstance(rows := node.body[0], nodes.If):
            return self._items(node.body, scope)
        keys = tuple(self.knowledge.folded(key, scope.bound) for key in node.keys)
        return (When(cases(rows), True, Lookup(keys, node.headings, tuple(stores))),)

    def _include(self, target: Expr, node: nodes.Include, scope: _Scope) -> Items:
        match target:
            case Op(op.WHETHER, (test, one, other)):
                return (
                    When((Case(test, self._include(one, node, scope)), Case(None, self._include(other, node, scope)))),
                )
            case Const(value) if (name := shown(value)) in self.program.story.passages:
                if name in scope.inside or len(scope.inside) > limits.NESTING:
                    return (Gap(f"“{name}” is read again from inside itself", node.at),)
                self.included.add(name)
                return self._written(self.program.body(name), node, scope._replace(inside=(*scope.inside, name)))
            case Const(value):
                return (Gap(f"“{shown(value)}” is missing from the story", node.at),)
        return (nodes.Print(target, 0, node.at), Gap("read the step of that name here, and come back", node.at))

    def _call(self, node: nodes.Call, scope: _Scope) -> Iterator[Item]:
        """An argument is written where it is used, unless the widget could change it first."""
        name, body = f"<<{node.widget}>>", self.program.widgets[node.widget].body
        if name in scope.inside or len(scope.inside) > limits.NESTING:
            yield Gap(f"“{node.widget}” is done again from inside itself", node.at)
            return
        logic = list(self.program.with_includes(body))
        changed = {each for inner in logic for each in assigned_by(inner)}
        unsafe = any(
            isinstance(inner, nodes.Change) or (isinstance(inner, nodes.Link) and inner.body) for inner in logic
        )
        arguments = [self.knowledge.folded(argument, scope.bound) for argument in node.arguments]
        for index, argument in enumerate(arguments):
            if variables(argument) and (unsafe or changed.intersection(variables(argument))):
                arguments[index] = note = Var(f"_#given{next(self._notes)}")
                yield nodes.Set(note.name, argument, node.at)
        bound = {ARGUMENTS: applied(op.LIST, *arguments)}
        yield from self._written(body, node, scope._replace(inside=(*scope.inside, name), bound=bound))

    def _written(self, body: Body, node: nodes.Include | nodes.Call, scope: _Scope) -> Items:
        self._written_out += 1
        if self._written_out > limits.WRITTEN_OUT:
            raise FlowError(
                f"On paper a passage can hold at most {limits.WRITTEN_OUT:,} includes and widgets.", node.at
            )
        return self._items(body, scope)
