"""A passage's nodes, turned into a chain of instructions. Each is built knowing the one that comes after it."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from functools import cache
from itertools import dropwhile
from typing import NamedTuple, assert_never

from flowrun import limits
from flowrun.engine import control, instructions
from flowrun.engine.evaluation import Evaluator, Rigour, condition, evaluator, present
from flowrun.engine.halving import halved
from flowrun.engine.instructions import as_name
from flowrun.engine.revision import END
from flowrun.engine.state import Broken, Choice, Edge, Instruction, Run, Variables
from flowrun.errors import Location, suggestion
from flowrun.program import operators as op
from flowrun.program.expressions import ARGUMENTS, FALSE, Const, Expr, applied, is_op
from flowrun.program.model import Program
from flowrun.program.nodes import (
    PROSE,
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
    not_run,
)
from flowrun.program.prose import NOTICE, REASON, Piece, Text
from flowrun.program.values import Value, truthy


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
        lenient = rigour < Rigour.NO_VALUE and not self.dialect.typed
        self.printer = instructions.Printer(self.dialect, lenient=lenient, status=status)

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
            case Link():
                hidden = scope.muted and node.action != "soon"
                return after if hidden or is_op(node.target, op.UNKNOWN) else self.offer(node, after, scope)
            case Set() | Change():
                lasts = self.status and (node.variable or "_")[0] != "_"
                return after if lasts or node.variable in self.given else self.assignment(node, after)
            case If():
                return self.branch(node, after, scope)
            case Print():
                return after if self.quiet and node.style & REASON else self.value(node, after, scope)
            case Question():
                return after if self.status else self.question(node, after)
            case Goto():
                return instructions.jump(node, self.evaluator(node.target, node.at), self.settle if node.now else after)
            case Include():
                return self.include(node, after, scope)
            case Assert():
                return after if self.status else instructions.insist(node, self.evaluator(node.test, node.at), after)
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
                notice = () if self.status else _marked(node.notice)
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
                return self.text(_marked(not_run(error.fault.at)), after, scope)

        return attempt

    def text(self, pieces: Sequence[Piece], after: Instruction, scope: Scope) -> Instruction:
        return after if scope.muted or self.quiet or not pieces else instructions.show(pieces, after)

    def value(self, node: Print, after: Instruction, scope: Scope) -> Instruction:
        evaluate, silent = present(node.expr, node.at, self.rigour, self.dialect), scope.muted or self.quiet
        return instructions.show_value(node, evaluate, self.printer, after, silent=silent)

    def assignment(self, node: Set | Change, after: Instruction) -> Instruction:
        copies = self.dialect.typed and self.program.has_collections and isinstance(node, Set)
        expr = applied(op.CLONE, node.expr) if copies and node.expr else node.expr
        return instructions.assign(node.variable, expr and self.evaluator(expr, node.at), after)

    def branch(self, node: If, after: Instruction, scope: Scope) -> Instruction:
        ways: list[instructions.Way] = []
        for arm in node.arms:
            applies = arm.test and condition(arm.test, arm.at, self.rigour, self.dialect)
            ways.append((applies, arm, self.chain(arm.body, after, scope)))
        return instructions.take_only(node, ways) if node.exclusive else instructions.take_first(ways, after)

    def question(self, node: Question, after: Instruction) -> Instruction:
        arguments = [self.evaluator(argument, node.at) for argument in node.arguments]
        guard = node.guard and self.evaluator(node.guard, node.at)
        constant = all(isinstance(argument, Const) for argument in node.arguments)
        return instructions.ask(node, arguments, guard, after, constant=constant)

    def offer(self, node: Link, after: Instruction, scope: Scope) -> Instruction:
        captured, resume = scope.captured if node.body else (), self.settle
        if node.body:
            inside = Scope(captured=captured, again=node.target is None)
            resume = self.chain(node.body, control.returning_captured(resume) if captured else resume, inside)
        repeats = scope.again and not captured and node.action not in ("once", "soon")

        def offered(label: Value | None, target: Value | None, usual: Value | None) -> Choice:
            name = as_name(target, node.at) if node.target else None
            words = as_name(label, node.at) or name or "Continue"
            return Choice(words, name, truthy(usual), node, resume, None, repeats)

        label, target, usual = node.label, node.target or FALSE, node.usual or FALSE
        is_shared = not (captured or self.in_place)
        if is_shared and isinstance(label, Const) and isinstance(target, Const) and isinstance(usual, Const):
            return instructions.offer(offered(label.value, target.value, usual.value), after)
        label_in, target_in, usual_in = (self.evaluator(expr, node.at) for expr in (label, target, usual))

        def choice(values: Variables) -> Choice:
            return offered(target=target_in(values), label=label_in(values), usual=usual_in(values))

        return instructions.offer_anew(choice, captured, after, in_place=self.in_place)

    def region(self, node: Region, after: Instruction, scope: Scope) -> Instruction:
        if scope.muted or not self.in_place:
            return self.chain(node.body, after, scope)
        inside = scope._replace(skips=tuple([instructions.mark(END, skip) for skip in scope.skips]))
        return instructions.mark(Edge(node.names), self.chain(node.body, instructions.mark(END, after), inside))

    def revise(self, node: Revise, after: Instruction, scope: Scope) -> Instruction:
        inside = scope._replace(muted=False, skips=tuple(map(instructions.close_revision, scope.skips)))
        body = self.chain(node.body, instructions.close_revision(after), inside)
        return instructions.open_revision(node, body, after)

    def include(self, node: Include, after: Instruction, scope: Scope) -> Instruction:
        """Each include has its own copy of the passage, which leads on to `after`: a state needs no return address."""
        target, inside = self.evaluator(node.target, node.at), scope._replace(depth=scope.depth + 1)
        copy_of: Callable[[str], Instruction] = cache(lambda name: self.chain(self.passage(name), after, inside))

        def insert(run: Run) -> Instruction:
            name = as_name(target(run.values), node.at)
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


def _marked(notice: str) -> tuple[Text, ...]:
    return Text(" "), Text(notice, NOTICE), Text(" ")


def _capturing(scope: Scope, names: Sequence[str]) -> Scope:
    return scope._replace(captured=tuple(dict.fromkeys((*scope.captured, *names))))
