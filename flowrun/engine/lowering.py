"""A passage's nodes, turned into a chain of instructions. Each is built knowing the one that comes after it."""

from collections.abc import Callable, Container, Sequence
from functools import cache
from typing import cast

from flowrun import limits
from flowrun.engine.evaluation import Evaluator, evaluator, number
from flowrun.engine.state import Broken, Choice, Instruction, Query, State
from flowrun.errors import FlowError, Location, suggestion
from flowrun.program.dice import Dice, parse_dice
from flowrun.program.expressions import OPAQUE, Const, Expr, Value, Var, shown, spelled
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Assert,
    Body,
    Goto,
    Group,
    If,
    Include,
    Link,
    Node,
    Print,
    Question,
    Set,
    Unsupported,
)
from flowrun.program.prose import NOTICE, REASON, Layout, Piece, Text
from flowrun.text import listed


class Lowering:
    """`settle` runs when a passage or a link has finished. A `quiet` lowering leaves out all text, for searches.

    One for the `status` line never waits or faults. Assignments to `given` variables are left out.
    """

    def __init__(self, program: Program, settle: Instruction, *, quiet: bool, status: bool = False) -> None:
        self.program, self.settle = program, settle
        self.quiet, self.status = quiet, status
        self.given: Container[str] = ()
        self.strict = program.rules and not status
        self.most_hops = program.most_hops

    def passage(self, name: str) -> Body:
        return self.program.skeleton(name) if self.quiet else self.program.body(name)

    def chain(self, body: Body, after: Instruction, muted: bool = False, depth: int = 0) -> Instruction:
        pieces: list[Piece] = []
        for node in reversed(body):
            if isinstance(node, Text | Layout):
                pieces.append(node)
            else:
                after = self.node(node, self.text(pieces[::-1], after, muted), muted, depth)
                pieces = []
        return self.text(pieces[::-1], after, muted)

    def node(self, node: Node, after: Instruction, muted: bool, depth: int) -> Instruction:
        match node:
            case Question() | Assert() if self.status:
                return after
            case Set():
                return after if node.variable in self.given else self.assignment(node, after)
            case Link():
                return after if muted or node.target is OPAQUE else self.offer(node, after)
            case If():
                return self.branch(node, [self.chain(arm.body, after, muted, depth) for arm in node.arms], after)
            case Print():
                return after if self.quiet and node.style & REASON else self.value(node, after, muted)
            case Question():
                return self.question(node, after)
            case Goto():
                return self.jump(node, self.settle if node.now else after)
            case Include():
                return self.include(node, after, muted, depth)
            case Assert():
                return self.assertion(node, after)
            case Group():
                return self.chain(node.body, after, muted or node.muted, depth)
        assert isinstance(node, Unsupported)
        notice = [Text(" "), Text(node.notice, NOTICE), Text(" ")]
        return self.text(notice, self.chain(node.body, after, muted, depth), muted or self.status)

    def evaluator(self, expr: Expr, at: Location) -> Evaluator:
        return evaluator(expr, at, self.strict)

    def text(self, pieces: Sequence[Piece], after: Instruction, muted: bool) -> Instruction:
        def run(state: State) -> Instruction:
            state.scenes[-1].pieces.extend(pieces)
            return after

        return after if muted or self.quiet or not pieces else run

    def value(self, node: Print, after: Instruction, muted: bool) -> Instruction:
        evaluate, silent = self.evaluator(node.expr, node.at), muted or self.quiet
        unset = "–" if self.status else spelled(node.expr.name) if isinstance(node.expr, Var) else ""

        def run(state: State) -> Instruction:
            try:
                value = evaluate(state.values)
            except Broken:
                if not self.status:
                    raise
                value = None
            if not silent:
                state.scenes[-1].pieces.append(Text(unset if value is None else shown(value), node.style))
            return after

        return run

    def assignment(self, node: Set, after: Instruction) -> Instruction:
        name, evaluate = node.variable, node.expr and self.evaluator(node.expr, node.at)

        def run(state: State) -> Instruction:
            if evaluate and (value := evaluate(state.values)) is not None:
                state.values[name] = value
            else:
                state.values.pop(name, None)
            return after

        return run

    def assertion(self, node: Assert, after: Instruction) -> Instruction:
        holds = self.evaluator(node.test, node.at)

        def run(state: State) -> Instruction:
            if not holds(state.values):
                raise Broken("assertion", f"{node.at.source} does not hold.", node.at)
            return after

        return run

    def branch(self, node: If, bodies: list[Instruction], after: Instruction) -> Instruction:
        arms = [
            (self.evaluator(arm.test or Const(True), arm.at), id(arm), body, arm.at.line)
            for arm, body in zip(node.arms, bodies, strict=True)
        ]

        def first(state: State) -> Instruction:
            for applies, mark, body, _ in arms:
                if applies(state.values):
                    state.fired.append(mark)
                    return body
            return after

        def only(state: State) -> Instruction:
            values = state.values
            chosen = [arm for arm in arms if arm[0](values)]
            if len(chosen) == 1:
                state.fired.append(chosen[0][1])
                return chosen[0][2]
            if not chosen:
                raise Broken("gap", "No rule of this <<oneof>> applies. Widen one, or add another.", node.at)
            lines = listed(str(arm[3]) for arm in chosen)
            every = "both" if len(chosen) == 2 else "all"
            raise Broken("overlap", f"The rules on lines {lines} {every} apply. Narrow one of them.", node.at)

        return only if node.exclusive else first

    def question(self, node: Question, after: Instruction) -> Instruction:
        arguments = [self.evaluator(argument, node.at) for argument in node.arguments]
        constant = all(isinstance(argument, Const) for argument in node.arguments)
        fixed: Query | None = None

        def run(state: State) -> Instruction | None:
            nonlocal fixed
            if node.once and node.variable in state.values:
                return after
            state.prompt = query = fixed or Query(
                node, *answers_to(node, [each(state.values) for each in arguments]), after
            )
            fixed = query if constant else None
            return None

        return run

    def offer(self, node: Link, after: Instruction) -> Instruction:
        resume = self.chain(node.body, self.settle)
        label, target = self.evaluator(node.label, node.at), node.target and self.evaluator(node.target, node.at)
        usual = self.evaluator(node.usual or Const(False), node.at)

        def choice(values: dict[str, Value]) -> Choice:
            name = shown(target(values)) if target else None
            return Choice(shown(label(values)) or name or "Continue", name, bool(usual(values)), node, resume)

        constant = all(isinstance(expr, Const | None) for expr in (node.label, node.target, node.usual))
        fixed = choice({}) if constant else None

        def run(state: State) -> Instruction:
            state.choices.append(fixed or choice(state.values))
            return after

        return run

    def jump(self, node: Goto, after: Instruction) -> Instruction:
        target = self.evaluator(node.target, node.at)

        def run(state: State) -> Instruction:
            state.jump = shown(target(state.values)), node.at
            state.fired.append(id(node))
            return after

        return run

    def include(self, node: Include, after: Instruction, muted: bool, depth: int) -> Instruction:
        """Each include has its own copy of the passage, which leads on to `after`: a state needs no call stack."""
        target = self.evaluator(node.target, node.at)
        copy_of: Callable[[str], Instruction] = cache(
            lambda name: self.chain(self.passage(name), after, muted, depth + 1)
        )

        def run(state: State) -> Instruction:
            name = shown(target(state.values))
            self.hop(state, name, node.at)
            if depth >= limits.NESTING:
                raise Broken(
                    "endless", f'"{name}" is included more than {limits.NESTING} deep. Give it a way out.', node.at
                )
            state.fired.append(id(node))
            if name not in state.included:
                state.included += (name,)
            return copy_of(name)

        return run

    def hop(self, state: State, name: str, at: Location) -> None:
        """Check a move that the player has no say in."""
        state.hops += 1
        if name not in self.program.story.passages:
            raise Broken("broken-link", f'There is no passage "{name}".{suggestion(name, self.program.places)}', at)
        if state.hops > self.most_hops:
            raise Broken(
                "endless", f"Play moves on more than {limits.JUMPS:,} times without waiting for the player.", at
            )


def answers_to(node: Question, arguments: list[Value]) -> tuple[Sequence[Value], Dice | None]:
    """What a question can be answered with, once its arguments are worked out, and the dice if it is a roll."""
    if node.kind in ("pick", "write"):
        return tuple({repr(word): word for word in arguments}.values()), None
    if node.kind == "roll":
        try:
            dice = parse_dice(shown(arguments[0]))
        except FlowError as error:
            raise Broken("arithmetic", error.message, node.at) from None
        return cast(Sequence[int], dice.results), dice
    low, high = map(number, arguments)
    if low is None or high is None or (low > high and node.kind == "ask"):
        raise Broken("arithmetic", f"No number lies from {shown(arguments[0])} up to {shown(arguments[1])}.", node.at)
    return range(min(low, high), max(low, high) + 1), None
