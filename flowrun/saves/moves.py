"""A walk's steps as moves and as a log, and moves taken again."""

from flowrun.engine.answers import answer_in, worded
from flowrun.engine.machine import Machine
from flowrun.engine.state import Choice, Instruction, Menu, Query, Run, State
from flowrun.engine.walk import Step, Walk
from flowrun.program.expressions import Const
from flowrun.program.nodes import Link, numbered
from flowrun.program.values import Answer
from flowrun.saves.format import Entry, Move, packed, unpacked

_JUMP = "#jump"


def move_of(step: Step) -> Move:
    prompt = step.before.prompt
    if isinstance(prompt, Query):
        if step.before.awaits_hidden_roll:
            return {"draw": packed(step.answer)}
        return {"answer": prompt.question.variable, "value": packed(step.answer)}
    assert step.choice
    assert isinstance(step.answer, int)
    if step.choice.link.id == _JUMP:
        return {"jump": step.choice.target or ""}
    move: Move = {"choose": step.choice.label, "to": step.choice.target, "index": step.answer}
    return move if step.by_player else move | {"led": True}


def told(step: Step) -> str:
    prompt = step.before.prompt
    if not isinstance(prompt, Query):
        return step.choice.label if step.choice else ""
    dice = f" ({prompt.dice.text})" if prompt.dice else ""
    return f"{leading(prompt.question.prompt + dice)}{worded(step.answer, prompt)}"


def leading(words: str) -> str:
    """Words that an answer is to follow. Those that end in a mark of their own take no colon."""
    return f"{words} " if words.endswith(tuple("?:!.…？：！。؟")) else f"{words}: "


def entries_of(step: Step, machine: Machine) -> list[Entry]:
    """What the step adds to the log. A hidden roll stays hidden."""
    entries = [] if step.before.awaits_hidden_roll else [Entry(passage=step.before.passage, words=told(step))]
    if entries and (status := machine.status(step.before)):
        entries[0]["status"] = status
    state = step.after
    if state.entered and isinstance(state.prompt, Menu) and state.prompt.ending:
        outcome = machine.status(state) or state.passage
        entries.append(Entry(passage=state.passage, words=outcome if state.prompt.choices else f"The end: {outcome}"))
    return entries


def follow(walk: Walk, move: Move) -> bool:
    """Take the move, if it is one that the walk waits for."""
    if "jump" in move:
        if is_there := move["jump"] in walk.machine.program.story.passages:
            walk.divert(jump_to(walk.machine, move["jump"]))
        return is_there
    answer = answer_to(walk.state, move)
    if answer is not None:
        walk.take(answer, led=move.get("led", False))
    return answer is not None


def answer_to(state: State, move: Move) -> Answer | None:
    prompt = state.prompt
    if isinstance(prompt, Menu):
        wanted = move.get("choose"), move.get("to")
        same = [index for index, choice in enumerate(prompt.choices) if (choice.label, choice.target) == wanted]
        return move["index"] if move.get("index") in same else next(iter(same), None)
    if not isinstance(prompt, Query):
        return None
    if state.awaits_hidden_roll and "draw" in move:
        # A hidden roll that can only fall one way decided nothing, whatever was saved for it.
        return prompt.listed[0] if len(prompt.listed) == 1 else answer_in(move["draw"], prompt)
    value = unpacked(move.get("value"))
    is_asked = move.get("answer") == prompt.question.variable
    return answer_in(tuple(value) if isinstance(value, list) else value, prompt) if is_asked else None


def jump_to(machine: Machine, passage: str) -> Choice:
    """The game master's jump, which first runs the lead-in to the passage."""
    from flowrun.analysis.entry import LEAD_IN, Entries

    lead_in = machine.asking(numbered(Entries(machine.program).lead_in(passage, afresh=True), LEAD_IN))

    def arrive(run: Run) -> Instruction:
        run.passage = passage
        return lead_in

    return choice_of(machine, f"Jumped to {passage}", passage, arrive, _JUMP)


def choice_of(machine: Machine, label: str, passage: str, resume: Instruction, id: str = "") -> Choice:
    """A choice that no link offers."""
    link = Link(Const(label), Const(passage), machine.program.story.passages[passage].at, id=id)
    return Choice(label, passage, False, link, resume)
