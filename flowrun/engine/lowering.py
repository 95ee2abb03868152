"""A passage's nodes, turned into a chain of instructions. Each is built knowing the one that comes after it."""

from collections.abc import Callable, Container, Sequence
from functools import cache
from typing import NamedTuple, assert_never

from flowrun import limits
from flowrun.engine import control
from flowrun.engine.evaluation import Evaluator, Rigour, broken, evaluator, present
from flowrun.engine.queries import query_for
from flowrun.engine.state import Broken, Choice, Instruction, Query, Run, Variables
from flowrun.errors import Location, suggestion
from flowrun.program.expressions import ARGUMENTS, FALSE, OPAQUE, Const, Expr
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Arm,
    Assert,
    Body,
    Call,
    Capture,
    Change,
    Each,
    Goto,
    Group,
    If,
    Include,
    Link,
    Logic,
    Loop,
    Print,
    Question,
    Set,
    Skip,
    Table,
    Unsupported,
    Widget,
)
from flowrun.program.prose import NOTICE, REASON, Layout, Piece, Text
from flowrun.program.values import NULL, Misuse, Value, printed, shown, truthy
from flowrun.text import listed

# What Twine shows an error for, and then goes on.
_SKIPPED = ("wrong-type", "unsupported")


class Scope(NamedTuple):
    """What a node inherits from the blocks around it, and from whatever included or called its passage.

    `depth` counts includes and calls. `skips` are where a loop goes on after <<continue>> and after <<break>>.
    In a link that stays, the same links may be offered `again`; in a loop or a widget, one link makes `many` choices.
    """

    muted: bool = False
    depth: int = 0
    captured: tuple[str, ...] = ()
    skips: tuple[Instruction, ...] = ()
    again: bool = False
    many: bool = False


_TOP = Scope()


class Lowering:
    """`settle` runs when a passage or a link has finished. A `quiet` lowering leaves out all text, for searches.

    One for the `status` line never waits. Assignments to `given` variables are left out.
    """

    def __init__(
        self,
        program: Program,
        settle: Instruction,
        rigour: Rigour,
        *,
        quiet: bool = False,
        status: bool = False,
        given: Container[str] = (),
    ) -> None:
        self.program, self.settle, self.rigour = program, settle, rigour
        self.quiet, self.status, self.given = quiet, status, given
        self.forgives = rigour is Rigour.NOTHING and not status
        self.most_hops = program.most_hops

    def passage(self, name: str) -> Body:
        return self.program.skeleton(name) if self.quiet else self.program.body(name)

    def chain(self, body: Body, after: Instruction, scope: Scope = _TOP) -> Instruction:
        pieces: list[Piece] = []
        for node in reversed(body):
            if isinstance(node, Text | Layout):
                pieces.append(node)
                continue
            following = self.text(pieces[::-1], after, scope)
            after, pieces = self.node(node, following, scope), []
            if self.forgives and not isinstance(node, Group | Table | Unsupported | Loop) and after is not following:
                after = self.forgiven(after, following, scope)
        return self.text(pieces[::-1], after, scope)

    def node(self, node: Logic, after: Instruction, scope: Scope) -> Instruction:
        match node:
            case Set() | Change():
                return after if node.variable in self.given else self.assignment(node, after)
            case Link():
                return after if scope.muted or node.target == OPAQUE else self.offer(node, after, scope)
            case If():
                return self.branch(node, [self.chain(arm.body, after, scope) for arm in node.arms], after)
            case Print():
                return after if self.quiet and node.style & REASON else self.value(node, after, scope)
            case Question():
                return after if self.status else self.question(node, after)
            case Goto():
                return self.jump(node, self.settle if node.now else after)
            case Include():
                return self.include(node, after, scope)
            case Assert():
                return after if self.status else self.assertion(node, after)
            case Group():
                return self.chain(node.body, after, scope if node.muted is None else scope._replace(muted=node.muted))
            case Table():
                return self.chain(node.body, after, scope)
            case Loop():
                return self.loop(node, after, scope._replace(many=True))
            case Each():
                return self.each(node, control.dropping_frame(after), scope._replace(many=True))
            case Skip():
                return scope.skips[node.leaves]
            case Widget():
                return after
            case Call():
                return self.call(node, after, scope)
            case Capture():
                return self.capture(node, after, scope)
            case Unsupported():
                notice = () if self.status else (Text(" "), Text(node.notice, NOTICE), Text(" "))
                return self.text(notice, self.chain(node.body, after, scope), scope)
        assert_never(node)

    def evaluator(self, expr: Expr, at: Location) -> Evaluator:
        return evaluator(expr, at, self.rigour)

    def forgiven(self, instruction: Instruction, after: Instruction, scope: Scope) -> Instruction:
        def attempt(run: Run) -> Instruction | None:
            try:
                return instruction(run)
            except Broken as error:
                if error.fault.code not in _SKIPPED:
                    raise
                run.skipped = run.skipped or error.fault
                return self.text(
                    (Text(" "), Text(f"[not run: {error.fault.at.source}]", NOTICE), Text(" ")), after, scope
                )

        return attempt

    def text(self, pieces: Sequence[Piece], after: Instruction, scope: Scope) -> Instruction:
        def show(run: Run) -> Instruction:
            run.scenes[-1].pieces.extend(pieces)
            return after

        return after if scope.muted or self.quiet or not pieces else show

    def value(self, node: Print, after: Instruction, scope: Scope) -> Instruction:
        evaluate, silent = present(node.expr, node.at, self.rigour), scope.muted or self.quiet
        stand_in = "–" if self.status else node.written

        def words(values: Variables) -> str:
            try:
                value = evaluate(values)
                missing = value is None or value is NULL or (self.status and value != value)
                return stand_in if stand_in and missing else printed(value)
            except Misuse as misuse:
                error = broken(misuse, node.at)
            except Broken as caught:
                error = caught
            if self.status or (stand_in and error.fault.code == "wrong-type" and self.rigour < Rigour.NO_VALUE):
                return stand_in
            raise error

        def show(run: Run) -> Instruction:
            text = words(run.values)
            if not silent:
                run.scenes[-1].pieces.append(Text(text, node.style))
            return after

        return show

    def assignment(self, node: Set | Change, after: Instruction) -> Instruction:
        name, evaluate = node.variable, node.expr and self.evaluator(node.expr, node.at)

        def assign(run: Run) -> Instruction:
            if evaluate and (value := evaluate(run.values)) is not None and name:
                run.values[name] = value
            elif name:
                run.values.pop(name, None)
            return after

        return assign

    def assertion(self, node: Assert, after: Instruction) -> Instruction:
        holds = self.evaluator(node.test, node.at)

        def insist(run: Run) -> Instruction:
            if not truthy(holds(run.values)):
                raise Broken("assertion", f"{node.at.source} does not hold.", node.at)
            return after

        return insist

    def branch(self, node: If, bodies: list[Instruction], after: Instruction) -> Instruction:
        ways = list(zip(node.arms, bodies, strict=True))
        tested = [(self.evaluator(arm.test, arm.at), arm, body) for arm, body in ways if arm.test]
        fallback = [(arm, body) for arm, body in ways if not arm.test]

        def first(run: Run) -> Instruction:
            for applies, arm, body in tested:
                if (result := applies(run.values)) is True or (result is not False and truthy(result)):
                    run.fired.append(arm.id)
                    return body
            for arm, body in fallback:
                run.fired.append(arm.id)
                return body
            return after

        def only(run: Run) -> Instruction:
            values = run.values
            chosen = [
                way[1:] for way in tested if (result := way[0](values)) is not False and truthy(result)
            ] or fallback
            if len(chosen) != 1:
                raise _not_one(node, [arm for arm, _ in chosen])
            run.fired.append(chosen[0][0].id)
            return chosen[0][1]

        return only if node.exclusive else first

    def question(self, node: Question, after: Instruction) -> Instruction:
        arguments = [self.evaluator(argument, node.at) for argument in node.arguments]
        guard = node.guard and self.evaluator(node.guard, node.at)
        constant = all(isinstance(argument, Const) for argument in node.arguments)
        fixed: Query | None = None

        def ask(run: Run) -> Instruction | None:
            nonlocal fixed
            if node.once and node.variable in run.values:
                return after
            if guard and not truthy(guard(run.values)):
                run.prompt = Query(node, range(1), None, after)
                return None
            run.prompt = query = fixed or query_for(node, [each(run.values) for each in arguments], after)
            fixed = query if constant else None
            return None

        return ask

    def offer(self, node: Link, after: Instruction, scope: Scope) -> Instruction:
        captured = scope.captured if node.body else ()
        inside = Scope(captured=captured, again=node.target is None, many=scope.many)
        resume = self.chain(node.body, control.returning_captured(self.settle) if captured else self.settle, inside)
        label, target = self.evaluator(node.label, node.at), node.target and self.evaluator(node.target, node.at)
        usual = self.evaluator(node.usual or FALSE, node.at)

        def choice(values: Variables) -> Choice:
            name = _name(target(values), node.at) if target else None
            return Choice(
                _name(label(values), node.at) or name or "Continue", name, truthy(usual(values)), node, resume
            )

        constant = all(isinstance(expr, Const | None) for expr in (node.label, node.target, node.usual))
        fixed = choice({}) if constant else None

        def add(run: Run) -> Instruction:
            run.choices.append(fixed or choice(run.values))
            return after

        def add_with_care(run: Run) -> Instruction:
            new, choices = fixed or choice(run.values), run.choices
            twins = (
                index
                for index, old in enumerate(choices if scope.again else ())
                if (old.link.id, old.target) == (node.id, new.target) and (old.label == new.label or not scope.many)
            )
            index = next(twins, len(choices))
            if captured:
                new = new._replace(
                    slot=control.capture(run, captured, choices[index].slot if choices[index:] else None)
                )
            choices[index : index + 1] = [new]
            return after

        return add_with_care if captured or scope.again else add

    def jump(self, node: Goto, after: Instruction) -> Instruction:
        target = self.evaluator(node.target, node.at)

        def go(run: Run) -> Instruction:
            run.jump = _name(target(run.values), node.at), node.at
            run.fired.append(node.id)
            return after

        return go

    def include(self, node: Include, after: Instruction, scope: Scope) -> Instruction:
        """Each include has its own copy of the passage, which leads on to `after`: a state needs no return address."""
        target, inside = self.evaluator(node.target, node.at), scope._replace(depth=scope.depth + 1)
        copy_of: Callable[[str], Instruction] = cache(lambda name: self.chain(self.passage(name), after, inside))

        def insert(run: Run) -> Instruction:
            name = _name(target(run.values), node.at)
            self.require(name, node.at)
            self.descend(run, node, f'"{name}" is included', scope)
            if name not in run.included:
                run.included += (name,)
            return copy_of(name)

        return insert

    def call(self, node: Call, after: Instruction, scope: Scope) -> Instruction:
        arguments = [self.evaluator(argument, node.at) for argument in node.arguments]
        inside = _capturing(scope, [ARGUMENTS])._replace(depth=scope.depth + 1, many=True)
        copy = cache(lambda: self.chain(self.program.widgets[node.widget].body, control.restoring(after), inside))

        def enter(run: Run) -> Instruction:
            given = [each(run.values) for each in arguments]
            self.descend(run, node, f"<<{node.widget}>> is called", scope)
            control.set_aside(run, [ARGUMENTS])
            run.values[ARGUMENTS] = given
            return copy()

        return enter

    def capture(self, node: Capture, after: Instruction, scope: Scope) -> Instruction:
        inside = _capturing(scope, node.variables)._replace(skips=tuple(map(control.restoring, scope.skips)))
        body = self.chain(node.body, control.restoring(after), inside)

        def enter(run: Run) -> Instruction:
            control.set_aside(run, node.variables)
            return body

        return enter

    def loop(self, node: Loop, after: Instruction, scope: Scope) -> Instruction:
        def before(test: Instruction) -> Instruction:
            return self.chain(node.before, self.forgiven(test, after, scope) if self.forgives else test, scope)

        def body(top: Instruction) -> Instruction:
            step = self.chain(node.step, top, scope)
            return self.chain(node.body, step, scope._replace(skips=(step, after)))

        return control.loop(node, self.evaluator(node.test, node.at), before, body, after)

    def each(self, node: Each, leave: Instruction, scope: Scope) -> Instruction:
        def body(advance: Instruction) -> Instruction:
            return self.chain(node.body, advance, scope._replace(skips=(advance, leave)))

        return control.each(node, self.evaluator(node.collection, node.at), body, leave)

    def descend(self, run: Run, node: Include | Call, what: str, scope: Scope) -> None:
        self.hop(run, node.at)
        if scope.depth >= limits.NESTING:
            raise Broken("endless", f"{what} more than {limits.NESTING} deep. Give it a way out.", node.at)
        run.fired.append(node.id)

    def require(self, name: str, at: Location) -> None:
        if name not in self.program.story.passages:
            raise Broken("broken-link", f'There is no passage "{name}".{suggestion(name, self.program.places)}', at)

    def hop(self, run: Run, at: Location) -> None:
        """Count a move that the player has no say in."""
        run.hops += 1
        if run.hops > self.most_hops:
            message = f"Play moves on more than {limits.JUMPS:,} times without waiting for the player."
            raise Broken("endless", message, at)


def _capturing(scope: Scope, names: Sequence[str]) -> Scope:
    return scope._replace(captured=tuple(dict.fromkeys((*scope.captured, *names))))


def _name(value: Value | None, at: Location) -> str:
    try:
        return shown(value)
    except Misuse as misuse:
        raise broken(misuse, at) from None


def _not_one(node: If, arms: list[Arm]) -> Broken:
    if not arms:
        what = "rule of this <<oneof>> applies" if node.kind == "oneof" else f"{node.kind} of this table fits"
        return Broken("gap", f"No {what}. Widen one, or add another.", node.at)
    lines, ranges = listed(str(arm.at.line) for arm in arms), listed(f'"{arm.label}"' for arm in arms)
    which = f"rules on lines {lines}" if node.kind == "oneof" else f"{node.kind}s {ranges}"
    return Broken("overlap", f"The {which} {'both' if len(arms) == 2 else 'all'} apply. Narrow one of them.", node.at)
