"""Loops, and blocks that set variables aside. What they must remember is kept among the variables, in frames."""

from collections.abc import Callable, Iterable
from typing import Any

from flowrun import limits
from flowrun.engine.evaluation import Evaluator, broken
from flowrun.engine.state import CAPTURED, FRAMES, Broken, Instruction, Run, Variables
from flowrun.errors import Location
from flowrun.program import lists
from flowrun.program.nodes import Each, Loop
from flowrun.program.values import too_many_items, truthy

# Builds a chain of instructions that leads on to the one given.
Builder = Callable[[Instruction], Instruction]


def store(values: Variables, name: str, value: Any) -> None:
    if value is None:
        values.pop(name, None)
    else:
        values[name] = value


def loop(node: Loop, holds: Evaluator, before: Builder, body: Builder, after: Instruction) -> Instruction:
    """As in SugarCube, a loop's rounds are limited. Waiting for an answer starts the count afresh."""

    def begin(run: Run) -> Instruction:
        if run.rounds:
            run.rounds.pop(test, None)
        return top

    def test(run: Run) -> Instruction:
        if not truthy(holds(run.values)):
            return after
        rounds = run.rounds = run.rounds or {}
        rounds[test] = rounds.get(test, 0) + 1
        if rounds[test] > limits.ROUNDS_OF_A_LOOP:
            message = f"{node.at.source} goes round more than {limits.ROUNDS_OF_A_LOOP:,} times. Give it a way out."
            raise Broken("endless", message, node.at)
        _count_round(run, node.at)
        return round_

    top = before(test)
    round_ = body(top)
    return begin


def each(node: Each, collection: Evaluator, body: Builder, leave: Instruction) -> Instruction:
    """Its frame is the collection, how many rounds there will be, the keys if it is a record, and the rounds so far."""

    def begin(run: Run) -> Instruction:
        items = collection(run.values)
        keys = lists.keys(items) if isinstance(items, dict) else None
        items = list(items) if isinstance(items, str) else items
        if not isinstance(items, list | dict) and type(items) is not int:
            raise Broken("wrong-type", f"{node.at.source} needs a list, a record, text or a whole number.", node.at)
        if (size := items if isinstance(items, int) else len(items)) > limits.ITEMS:
            raise broken(too_many_items(), node.at)
        _push(run, [items, size, keys, 0])
        return advance

    def advance(run: Run) -> Instruction:
        items, size, keys, done = frame = run.values[FRAMES][-1]
        if done >= size:
            return leave
        _count_round(run, node.at)
        key, frame[-1] = keys[done] if keys else done, done + 1
        for name, value in (node.key, key), (node.item, key if isinstance(items, int) else lists.member(items, key)):
            if name:
                store(run.values, name, value)
        return round_

    round_ = body(advance)
    return begin


def dropping_frame(after: Instruction) -> Instruction:
    def drop(run: Run) -> Instruction:
        _pop(run)
        return after

    return drop


def set_aside(run: Run, names: Iterable[str]) -> None:
    _push(run, {name: run.values.get(name) for name in names})


def restoring(after: Instruction) -> Instruction:
    """Put back the variables that were last set aside."""

    def restore(run: Run) -> Instruction:
        for name, value in _pop(run).items():
            store(run.values, name, value)
        return after

    return restore


def capture(run: Run, names: Iterable[str]) -> int:
    """Keep the present values for a link, and return their slot."""
    slots = run.values.setdefault(CAPTURED, [])
    slots.append({name: run.values.get(name) for name in names})
    return len(slots) - 1


def lend_captured(run: Run, slot: int) -> None:
    """A link's body runs with the values that it kept."""
    kept = run.values[CAPTURED][slot]
    _push(run, kept)
    set_aside(run, kept)
    for name, value in kept.items():
        store(run.values, name, value)


def returning_captured(after: Instruction) -> Instruction:
    """What the body has made of them is kept for the next time that the link is taken."""
    restore = restoring(dropping_frame(after))

    def keep(run: Run) -> Instruction:
        kept = run.values[FRAMES][-2]
        kept |= {name: run.values.get(name) for name in kept}
        return restore

    return keep


def _count_round(run: Run, at: Location) -> None:
    run.work += 1
    if run.work > limits.ROUNDS:
        raise Broken("endless", f"Loops go round more than {limits.ROUNDS:,} times without waiting for the player.", at)


def _push(run: Run, frame: object) -> None:
    run.values.setdefault(FRAMES, []).append(frame)


def _pop(run: Run) -> Any:
    frames = run.values[FRAMES]
    if len(frames) == 1:
        del run.values[FRAMES]
    return frames.pop()
