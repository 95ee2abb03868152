"""The engine, as a search runs it: pausing where that helps, and tracing what each step depends on."""

from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from typing import Any

from flowrun.analysis.explorer.tracing import Trace, Traced, held_in, samples_of
from flowrun.analysis.graph import jump_loops
from flowrun.analysis.liveness import PAUSE, Liveness
from flowrun.engine import control
from flowrun.engine.evaluation import Evaluator
from flowrun.engine.lowering import Lowering, Scope
from flowrun.engine.machine import Machine
from flowrun.engine.state import Broken, Instruction, Query, Run
from flowrun.errors import Location
from flowrun.program.expressions import Expr, variables
from flowrun.program.nodes import Assert, Change, If, Logic, Loop, Print, Question, Set, assigned_by, expressions_of

# The ways through a row of branches multiply, so a step pauses after this many, and states can merge there.
# It never does in a loop, where the engine must count the rounds.
_BRANCHES_IN_A_STEP = 3
_BEFORE_A_ROUND = "#round"


class SearchMachine(Machine):
    """A quiet machine. It pauses on entering a passage that is `counted`, and never jumps out of one that `halts`."""

    def __init__(
        self, liveness: Liveness, *, exacting: bool, counted: Container[str] = (), halts: Container[str] = ()
    ) -> None:
        self._pauses_in, self._halts = counted, halts
        super().__init__(liveness.program, quiet=True, exacting=exacting)

    def _enter(self, run: Run, name: str, counts: bool = True) -> Instruction:
        first = super()._enter(run, name, counts)
        return _pause("", self._place(run), first) if name in self._pauses_in else first

    def _settle(self, run: Run) -> Instruction | None:
        if run.passage in self._halts:
            run.jump = None
        return super()._settle(run)


class TracingMachine(SearchMachine):
    def __init__(self, liveness: Liveness, **options: Any) -> None:
        self.liveness, self.trace = liveness, Trace(liveness.program.dialect)
        self.circling = jump_loops(liveness.program)
        super().__init__(liveness, **options)

    def _lowered(self, settle: Instruction, given: Container[str] = ()) -> Lowering:
        return _TracingLowering(self, settle, given)


class _TracingLowering(Lowering):
    """A statement's expressions are traced, and then the engine's own instruction runs it on the samples."""

    def __init__(self, machine: TracingMachine, settle: Instruction, given: Container[str]) -> None:
        super().__init__(machine.program, settle, machine.rigour, quiet=True, given=given)
        self.trace, self.magnitudes = machine.trace, machine.liveness.magnitudes
        self.circling = machine.circling

    def node(self, node: Logic, after: Instruction, scope: Scope) -> Instruction:
        names = variables(*expressions_of(node))
        if node.id == _BEFORE_A_ROUND:
            return self.pinning(names, after)
        if isinstance(node, Loop):  # It makes its test by itself, round after round.
            before = (*node.before, Assert(node.test, node.at, _BEFORE_A_ROUND))
            return super().node(node._replace(before=before), after, scope)
        instruction = super().node(node, after, scope)
        if instruction is after or not names:
            return instruction
        traced = self.tracing(node, names, instruction)
        return self.pausing(node, traced, after, scope) if isinstance(node, If) and not scope.skips else traced

    def pinning(self, names: list[str], after: Instruction) -> Instruction:
        def pin(run: Run) -> Instruction:
            run.values |= {name: self.trace.pinned(value) for name, value in held_in(run.values, names).items()}
            return after

        return pin

    def tracing(self, node: Logic, names: list[str], instruction: Instruction) -> Instruction:
        follow, stored = self.following(node), assigned_by(node) if isinstance(node, Set | Change) else ()

        def run_on_samples(run: Run) -> Instruction | None:
            if not (held := held_in(run.values, names)):
                return instruction(run)
            result = follow(run.values)
            run.values |= samples_of(held)
            try:
                onward = instruction(run)
            finally:
                assigned = {name: run.values.get(name) for name in stored}
                run.values |= held
            for name, value in assigned.items():
                control.store(run.values, name, result if type(result) is Traced else value)
            return onward

        return run_on_samples

    def following(self, node: Logic) -> Callable[[Mapping[str, Any]], Any]:
        """Notes what the node depends on, and gives what it assigns. If it faults, so will the engine."""
        trace, exprs = self.trace, expressions_of(node)
        if isinstance(node, Print) and not self.magnitudes.can_fault(node.expr):
            exprs = ()
        elif isinstance(node, Change):  # The change itself must be made only once.
            exprs = node.expr.operands
        evaluators = [self.traced(expr, node.at) for expr in exprs]

        def follow(values: Mapping[str, Any]) -> Any:
            for evaluate in evaluators:
                with suppress(Broken):
                    value = evaluate(values)
                    is_whole = type(value) is not Traced or value.over == 1
                    if isinstance(node, Print) or (isinstance(node, Set) and is_whole):
                        return value
                    if not isinstance(node, If | Assert):
                        trace.pinned(value)
                    elif trace.truth(value) and isinstance(node, If) and not node.exclusive:
                        break
            return None

        return follow

    def traced(self, expr: Expr, at: Location) -> Evaluator:
        return self.trace.evaluator(expr, lambda part: self.evaluator(part, at))

    def pausing(self, node: If, branch: Instruction, after: Instruction, scope: Scope) -> Instruction:
        trace = self.trace

        def count(run: Run) -> Instruction | None:
            noted, onward = len(trace.conditions), branch(run)
            trace.branches += len(trace.conditions) > noted
            return onward

        pause = _pause(node.id, node.at, self.forgiven(count, after, scope) if self.forgives else count)

        def branch_or_pause(run: Run) -> Instruction | None:
            is_due = trace.branches >= _BRANCHES_IN_A_STEP and run.passage not in self.circling
            return pause(run) if is_due else count(run)

        return branch_or_pause


def _pause(place: str, at: Location, resume: Instruction) -> Instruction:
    """A hidden roll with one result, which play never meets."""
    query = Query(Question("draw", PAUSE, (), "", False, at, id=place), range(1), None, resume)

    def wait(run: Run) -> None:
        run.prompt = query

    return wait
