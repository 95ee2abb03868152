"""A passage's nodes, turned into a chain of instructions. Each is built knowing the one that comes after it."""

from collections.abc import Callable, Container, Sequence
from functools import cache
from itertools import dropwhile
from typing import NamedTuple, assert_never

from flowrun import limits
from flowrun.engine import control
from flowrun.engine.evaluation import Evaluator, Rigour, broken, condition, evaluator, present
from flowrun.engine.halving import halved
from flowrun.engine.queries import query_for
from flowrun.engine.revision import END
from flowrun.engine.state import Broken, Choice, Edge, Instruction, Query, Run, Variables
from flowrun.errors import Location, suggestion
from flowrun.program import operators as op
from flowrun.program.expressions import ARGUMENTS, FALSE, OPAQUE, Const, Expr, applied
from flowrun.program.model import Program
from flowrun.program.nodes import (
    PROSE,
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
    Region,
    Revise,
    Set,
    Skip,
    Table,
    Unsupported,
    Widget,
)
from flowrun.program.prose import NOTICE, REASON, Piece, Text, lines_of
from flowrun.program.values import NULL, Misuse, Value, shown, truthy
from flowrun.text import listed


class Scope(NamedTuple):
    """What a node inherits from the blocks around it, and from whatever included or called its passage.

    `depth` counts includes and calls. `skips` are where a loop goes on after <<continue>> and after <<break>>.
    In a link that stays in its passage, the same links may be offered `again`.
    """

    muted: bool = False
    depth: int = 0
    captured: tuple[str, ...] = ()
    skips: tuple[Instruction, ...] = ()
    again: bool = False


_TOP = Scope()


class Lowering:
    """`settle` runs when a passage or a link has finished. A `quiet` lowering leaves out all text, for searches.

    One for the `status` line never waits, and sets only temporary variables. Assignments to `given` variables are
    left out.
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
        self.program, self.settle, self.rigour, self.dialect = program, settle, rigour, program.dialect
        self.quiet, self.status, self.given = quiet, status, given
        self.forgives = rigour is Rigour.NOTHING and not status
        self.most_hops, self.in_place = program.most_hops, program.changes_in_place and not status

    def passage(self, name: str) -> Body:
        return self.program.skeleton(name) if self.quiet else self.program.body(name)

    def chain(self, body: Body, after: Instruction, scope: Scope = _TOP) -> Instruction:
        pieces: list[Piece] = []
        for node in reversed(body):
            if isinstance(node, PROSE):
                pieces.append(node)
                continue
            following = after if self.quiet else self.text(pieces[::-1], after, scope)
            after, pieces = self.node(halved(node) if isinstance(node, If) else node, following, scope), []
            if self.forgives and not isinstance(node, Group | Table | Unsupported | Loop) and after is not following:
                after = self.forgiven(after, self.past_error(node, following, scope), scope)
        return self.text(pieces[::-1], after, scope)

    def node(self, node: Logic, after: Instruction, scope: Scope) -> Instruction:
        match node:
            case Set() | Change():
                lasts = self.status and (node.variable or "_")[0] != "_"
                return after if lasts or node.variable in self.given else self.assignment(node, after)
            case Link():
                hidden = scope.muted and node.action != "soon"
                return after if hidden or node.target == OPAQUE else self.offer(node, after, scope)
            case If():
                return self.branch(node, after, scope)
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
            case Region():
                return self.region(node, after, scope)
            case Revise():
                return self.revise(node, after, scope) if self.in_place else after
            case Table():
                return self.chain(node.body, after, scope)
            case Loop():
                return self.loop(node, after, scope)
            case Each():
                return self.each(node, control.dropping_frame(after), scope)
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
        return evaluator(expr, at, self.rigour, self.dialect)

    def past_error(self, node: Logic, after: Instruction, scope: Scope) -> Instruction:
        """Where a test fails to give true or false, Harlowe shows its hook, and those of the tests that follow."""
        if not (self.dialect.typed and isinstance(node, If) and node.kind == "first"):
            return after

        @cache
        def hooks(at: Location) -> Instruction:
            arms = dropwhile(lambda arm: arm.at != at, node.arms)
            return self.chain(tuple([inner for arm in arms for inner in arm.body]), after, scope)

        return lambda run: hooks(run.failed_at)

    def forgiven(self, instruction: Instruction, after: Instruction, scope: Scope) -> Instruction:
        def attempt(run: Run) -> Instruction | None:
            try:
                return instruction(run)
            except Broken as error:
                if error.fault.code not in self.dialect.skips:
                    raise
                run.skipped, run.failed_at = run.skipped or error.fault, error.fault.at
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
        evaluate, silent = present(node.expr, node.at, self.rigour, self.dialect), scope.muted or self.quiet
        stand_in = "–" if self.status else node.written
        lenient = stand_in and self.rigour < Rigour.NO_VALUE and not self.dialect.typed

        def words(values: Variables) -> str:
            try:
                value = evaluate(values)
                missing = value is None or value is NULL or (self.status and value != value)
                if self.dialect.typed and node.written and type(value) is bool:
                    return ""
                return stand_in if stand_in and missing else self.dialect.printed(value)
            except Misuse as misuse:
                error = broken(misuse, node.at)
            except Broken as caught:
                error = caught
            if self.status or (lenient and error.fault.code in ("wrong-type", "unset-variable")):
                return stand_in
            raise error

        def show(run: Run) -> Instruction:
            text = words(run.values)
            if not silent:
                run.scenes[-1].pieces.extend(lines_of(text, node.style))
            return after

        return show

    def assignment(self, node: Set | Change, after: Instruction) -> Instruction:
        copies = self.dialect.typed and self.program.has_collections and isinstance(node, Set)
        expr = applied(op.CLONE, node.expr) if copies and node.expr else node.expr
        name, evaluate = node.variable, expr and self.evaluator(expr, node.at)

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

    def branch(self, node: If, after: Instruction, scope: Scope) -> Instruction:
        ways = [(arm, self.chain(arm.body, after, scope)) for arm in node.arms]
        tested = [(condition(arm.test, arm.at, self.rigour, self.dialect), arm, body) for arm, body in ways if arm.test]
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
        inside = Scope(captured=captured, again=node.target is None)
        resume = self.chain(node.body, control.returning_captured(self.settle) if captured else self.settle, inside)
        label, target = self.evaluator(node.label, node.at), node.target and self.evaluator(node.target, node.at)
        usual = self.evaluator(node.usual or FALSE, node.at)
        repeats = scope.again and not captured and node.action not in ("once", "soon")

        def choice(values: Variables) -> Choice:
            name = _name(target(values), node.at) if target else None
            words = _name(label(values), node.at) or name or "Continue"
            return Choice(words, name, truthy(usual(values)), node, resume, None, repeats)

        constant = all(isinstance(expr, Const | None) for expr in (node.label, node.target, node.usual))
        if constant and not (captured or self.in_place):
            return _offering(choice({}), after)

        def add(run: Run) -> Instruction:
            new = choice(run.values)  # Never the same one twice: its place in the page is found by identity.
            if captured:
                new = new._replace(slot=control.capture(run, captured))
            (run.draft.add if self.in_place else run.choices.append)(new)
            return after

        return add

    def region(self, node: Region, after: Instruction, scope: Scope) -> Instruction:
        if scope.muted or not self.in_place:
            return self.chain(node.body, after, scope)
        skips = tuple([_marking(END, skip) for skip in scope.skips])
        return _marking(Edge(node.names), self.chain(node.body, _marking(END, after), scope._replace(skips=skips)))

    def revise(self, node: Revise, after: Instruction, scope: Scope) -> Instruction:
        inside = scope._replace(muted=False, skips=tuple(map(_closing, scope.skips)))
        body = self.chain(node.body, _closing(after), inside)

        def enter(run: Run) -> Instruction:
            regions = run.draft.open(node.region, node.how)
            if regions > 1 and node.each:
                run.draft.close()
                raise Broken("unsupported", f"{node.at.source} would run once for each of {regions} places.", node.at)
            if node.needed and not regions:
                raise Broken("format-error", f'{node.at.source} finds no "{node.region}" on the page.', node.at)
            return body if regions else after

        return enter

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
        inside = _capturing(scope, [ARGUMENTS])._replace(depth=scope.depth + 1)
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
            mend = self.program.story.slip_in(name) or suggestion(name, self.program.places)
            raise Broken("broken-link", f'There is no passage "{name}".{mend}', at)

    def hop(self, run: Run, at: Location) -> None:
        """Count a move that the player has no say in."""
        run.hops += 1
        if run.hops > self.most_hops:
            message = f"Play moves on more than {limits.JUMPS:,} times without waiting for the player."
            raise Broken("endless", message, at)


def _offering(choice: Choice, after: Instruction) -> Instruction:
    def add(run: Run) -> Instruction:
        run.choices.append(choice)
        return after

    return add


def _marking(edge: Edge, after: Instruction) -> Instruction:
    def mark(run: Run) -> Instruction:
        run.draft.add(edge)
        return after

    return mark


def _closing(after: Instruction) -> Instruction:
    def close(run: Run) -> Instruction:
        run.draft.close()
        return after

    return close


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
