"""The instructions that plain statements become. Each does its one thing to a run, and leads on to `after`."""

from __future__ import annotations  # Or each instruction that is made would work out, and keep, annotations of its own.

from collections.abc import Callable, Sequence

from flowrun.engine import control
from flowrun.engine.evaluation import Evaluator, broken
from flowrun.engine.queries import query_for
from flowrun.engine.state import Broken, Choice, Edge, Instruction, Query, Run, Variables
from flowrun.errors import Location
from flowrun.program.dialects import Dialect
from flowrun.program.nodes import Arm, Assert, Goto, If, Print, Question, Revise
from flowrun.program.prose import Piece, lines_of
from flowrun.program.values import NULL, Misuse, Value, shown, truthy
from flowrun.text import listed

# An arm of a branch: its test, if it has one, and the start of its body.
Way = tuple[Evaluator | None, Arm, Instruction]
MEND_A_GAP = "Widen one, or add another."


class Printer:
    """A `lenient` one shows a bare variable that fails as it is written. One for the `status` line never faults."""

    def __init__(self, dialect: Dialect, *, lenient: bool, status: bool) -> None:
        self.dialect, self.lenient, self.status = dialect, lenient, status

    def words(self, node: Print, evaluate: Evaluator, values: Variables) -> str:
        stand_in = "–" if self.status else node.written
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
        if self.status or (stand_in and self.lenient and error.fault.code in ("wrong-type", "unset-variable")):
            return stand_in
        raise error


def show(pieces: Sequence[Piece], after: Instruction) -> Instruction:
    def show(run: Run) -> Instruction:
        run.scenes[-1].pieces.extend(pieces)
        return after

    return show


def show_value(node: Print, evaluate: Evaluator, printer: Printer, after: Instruction, *, silent: bool) -> Instruction:
    """A `silent` one only finds out whether it faults."""

    def show(run: Run) -> Instruction:
        text = printer.words(node, evaluate, run.values)
        if not silent:
            run.scenes[-1].pieces.extend(lines_of(text, node.style))
        return after

    return show


def assign(name: str | None, evaluate: Evaluator | None, after: Instruction) -> Instruction:
    def assign(run: Run) -> Instruction:
        value = evaluate(run.values) if evaluate else None
        if name:
            control.store(run.values, name, value)
        return after

    return assign


def insist(node: Assert, holds: Evaluator, after: Instruction) -> Instruction:
    def insist(run: Run) -> Instruction:
        if not truthy(holds(run.values)):
            raise Broken("assertion", f"{node.at.source} does not hold.", node.at)
        return after

    return insist


def take_first(ways: Sequence[Way], after: Instruction) -> Instruction:
    """An arm with no test comes last."""

    def first(run: Run) -> Instruction:
        for applies, arm, body in ways:
            if not applies or (result := applies(run.values)) is True or (result is not False and truthy(result)):
                run.fired.append(arm.id)
                return body
        return after

    return first


def take_only(node: If, ways: Sequence[Way]) -> Instruction:
    tested = [(applies, (arm, body)) for applies, arm, body in ways if applies]
    fallback = [(arm, body) for applies, arm, body in ways if not applies]

    def only(run: Run) -> Instruction:
        values = run.values
        chosen = [way for applies, way in tested if (result := applies(values)) is not False and truthy(result)]
        if len(chosen := chosen or fallback) != 1:
            raise _not_one(node, [arm for arm, _ in chosen])
        run.fired.append(chosen[0][0].id)
        return chosen[0][1]

    return only


def ask(
    node: Question, arguments: Sequence[Evaluator], guard: Evaluator | None, after: Instruction, *, constant: bool
) -> Instruction:
    """Where its arguments are `constant`, the query is made only once."""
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


def offer(choice: Choice, after: Instruction) -> Instruction:
    def add(run: Run) -> Instruction:
        run.choices.append(choice)
        return after

    return add


def offer_anew(
    choice: Callable[[Variables], Choice], captured: tuple[str, ...], after: Instruction, *, in_place: bool
) -> Instruction:
    def add(run: Run) -> Instruction:
        new = choice(run.values)  # Never the same one twice: its place in the page is found by identity.
        if captured:
            new = new._replace(slot=control.capture(run, captured))
        (run.draft.add if in_place else run.choices.append)(new)
        return after

    return add


def jump(node: Goto, target: Evaluator, after: Instruction) -> Instruction:
    def go(run: Run) -> Instruction:
        run.jump = as_name(target(run.values), node.at), node.at
        run.fired.append(node.id)
        return after

    return go


def mark(edge: Edge, after: Instruction) -> Instruction:
    def mark(run: Run) -> Instruction:
        run.draft.add(edge)
        return after

    return mark


def open_revision(node: Revise, body: Instruction, after: Instruction) -> Instruction:
    def enter(run: Run) -> Instruction:
        regions = run.draft.open(node.region, node.how)
        if regions > 1 and node.each:
            run.draft.close()
            raise Broken("unsupported", f"{node.at.source} would run once for each of {regions} places.", node.at)
        if node.needed and not regions:
            raise Broken("format-error", f'{node.at.source} finds no "{node.region}" on the page.', node.at)
        return body if regions else after

    return enter


def close_revision(after: Instruction) -> Instruction:
    def close(run: Run) -> Instruction:
        run.draft.close()
        return after

    return close


def as_name(value: Value | None, at: Location) -> str:
    """A value as a label, or as the name of a passage."""
    try:
        return shown(value)
    except Misuse as misuse:
        raise broken(misuse, at) from None


def _not_one(node: If, arms: list[Arm]) -> Broken:
    if not arms:
        what = "rule of this <<oneof>> applies" if node.kind == "oneof" else f"{node.kind} of this table fits"
        return Broken("gap", f"No {what}. {MEND_A_GAP}", node.at)
    lines, ranges = listed(str(arm.at.line) for arm in arms), listed(f'"{arm.label}"' for arm in arms)
    which = f"rules on lines {lines}" if node.kind == "oneof" else f"{node.kind}s {ranges}"
    message = f"The {which} {'both' if len(arms) == 2 else 'all'} apply. Narrow one of them."
    return Broken("overlap", message, node.at, tuple(arm.at for arm in arms))
