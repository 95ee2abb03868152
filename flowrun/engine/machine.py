"""The step function, which the player, the checker and the odds solver all consume."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cached_property
from typing import Any

from flowrun.engine import control, memory
from flowrun.engine.evaluation import Rigour
from flowrun.engine.lowering import Lowering
from flowrun.engine.members import with_member_inputs
from flowrun.engine.revision import Draft
from flowrun.engine.state import (
    CAPTURED,
    FRAMES,
    GIVEN,
    Broken,
    Choice,
    Instruction,
    Menu,
    Page,
    Query,
    Run,
    Scene,
    State,
    Variables,
    Visit,
)
from flowrun.errors import Location
from flowrun.program.expressions import HISTORY, LAST, PASSAGE, PREVIOUS, VISITS
from flowrun.program.model import Program
from flowrun.program.nodes import Body
from flowrun.program.prose import blocks
from flowrun.program.values import Answer

_HOPS_BEFORE_WATCHING = 16
_PASSING = (FRAMES, CAPTURED)


class Machine:
    """Runs a program. `start` and `step` are pure: they return a new state, and change nothing.

    A `quiet` one shows no text. An `exacting` one faults wherever a check would, even in a story whose play goes on.
    """

    def __init__(self, program: Program, *, quiet: bool = False, exacting: bool = False) -> None:
        self.program, self._quiet, self._exacting = program, quiet, exacting
        self._variants: dict[frozenset[str], Machine] = {}
        rules, forgiving, *_ = program.strictness
        self.rigour = Rigour.NOTHING if forgiving and not exacting else Rigour.NO_VALUE if rules else Rigour.INFINITY
        self._lowering = self._lowered(self._settle)
        self._entries: dict[str, Instruction] = {}
        self._endings, self._reads_trail, self._counted = program.endings, program.reads_trail, program.counted
        self._keeps_visits = not quiet
        self._has_collections, self._in_place = program.has_collections, program.changes_in_place
        self._restarts = program.restarts
        self._openings: dict[tuple[str, ...], Instruction] = {}
        self._forgets = self._has_collections or any(name[0] == "_" for name in program.written)
        self._copy: Callable[[Any], Variables] = memory.copied if self._has_collections else dict.copy

    def taking(self, names: Iterable[str]) -> "Machine":
        """The machine that can be given these values, where some are members of a record."""
        if (key := frozenset(names)) not in self._variants:
            program = with_member_inputs(self.program, key)
            if program is self.program:
                return self
            self._variants[key] = Machine(program, quiet=self._quiet, exacting=self._exacting)
        return self._variants[key]

    def start(self, given: Mapping[str, Answer] = {}) -> State:
        """The first state. `given` values replace those that the opening sets."""
        self.program.require_start()
        run = self._resumed(Run("", {}), Page())
        return self._run(run, self._open(run, given))

    def step(self, state: State, answer: Answer) -> State:
        """The state after an answer: the index of a choice, or one of a query's options."""
        prompt = state.prompt
        run = Run(state.passage, self._copy(state.values), state.jump, state.visit)
        if state.page:
            self._resumed(run, state.page)
        if isinstance(prompt, Query):
            run.choices += state.choices
            run.values[prompt.question.variable] = _stored(answer)
            return self._run(run, prompt.resume)
        assert isinstance(prompt, Menu)
        assert isinstance(answer, int)
        choice = prompt.choices[answer]
        if choice.link.action == "back":
            run.choices += state.choices
        return self._run(run, self._take(run, choice))

    def status(self, state: State) -> str:
        """The status line. It shows a dash for a value that is not set yet, and never faults."""
        shown = self._run(Run(state.passage, self._copy(state.values)), self._caption)
        return " ".join(" ".join(block.text for block in blocks(shown.scenes[0].pieces)).split())

    def asking(self, questions: Body) -> Instruction:
        """For a choice made up outside the flow: it asks these, and then goes to its target."""
        return self._lowering.chain(questions, self._settle)

    def entering(self, name: str) -> Instruction:
        """For such a choice, to run a passage from the values that it was once entered with."""
        return lambda run: self._enter(run, name, counts=False)

    @cached_property
    def _caption(self) -> Instruction:
        caption = self.program.frame.caption
        lowering = Lowering(self.program, _stop, Rigour.INFINITY, status=True)
        return lowering.chain(self.program.body(caption) if caption else (), _stop)

    def _lowered(self, settle: Instruction, given: Container[str] = ()) -> Lowering:
        return Lowering(self.program, settle, self.rigour, quiet=self._quiet, given=given)

    def _resumed(self, run: Run, page: Page) -> Run:
        if self._in_place:
            run.page, run.draft = page, Draft(run, page)
        return run

    def _open(self, run: Run, given: Mapping[str, Answer]) -> Instruction:
        run.passage, run.visit, run.values = "", None, {name: _stored(answer) for name, answer in given.items()}
        if self._restarts and given:
            run.values[GIVEN] = tuple(given.items())
        if (names := tuple(given)) not in self._openings:
            lowering = self._lowered(self._begin, names)
            self._openings[names] = lowering.chain(self.program.frame.opening, self._begin)
        return self._openings[names]

    def _take(self, run: Run, choice: Choice) -> Instruction:
        link = choice.link
        run.fired.append(link.id)
        if link.action == "restart":
            return self._open(run, dict(run.values.get(GIVEN, ())))
        if link.action == "back":
            return lambda run: self._go_back(run, choice.target)
        if choice.slot is not None:
            control.lend_captured(run, choice.slot)
        if choice.target is None:
            run.draft.take(choice)
        else:
            run.jump = choice.target, link.at
        return choice.resume

    def _run(self, run: Run, first: Instruction) -> State:
        if not self._quiet:
            run.scenes.append(Scene(run.passage, False, []))
        instruction: Instruction | None = first
        try:
            while instruction:
                instruction = instruction(run)
            if self._has_collections:
                memory.refuse_oversize(run.values, self._place(run))
        except Broken as broken:
            run.prompt = broken.fault
        if run.page:
            run.draft.finish()
        return run.finished()

    def _begin(self, run: Run) -> Instruction:
        return self._enter(run, self.program.start)

    def _settle(self, run: Run) -> Instruction | None:
        """A passage or a link has run to its end: jump if it asked to, and otherwise wait for a choice."""
        if run.jump is None:
            return self._wait(run)
        name, at = run.jump
        self._lowering.require(name, at)
        self._lowering.hop(run, at)
        if run.hops > _HOPS_BEFORE_WATCHING:
            position = name, run.passage, memory.fingerprint([run.values | {VISITS: dict(run.values.get(VISITS, {}))}])
            seen = run.seen = run.seen or set()
            if position in seen:
                message = f'This jump to "{name}" loops for ever. Give the loop a choice or a way out.'
                raise Broken("endless", message, at)
            seen.add(position)
        return self._enter(run, name)

    def _wait(self, run: Run) -> Instruction | None:
        if run.page:
            if run.draft.depth:
                run.draft.close()
            run.choices = run.draft.choices()
            if due := next((choice for choice in run.choices if choice.link.action == "soon"), None):
                self._lowering.hop(run, due.link.at)
                return self._take(run, due)
        leads_on = any(map(_leads_on, run.choices)) if run.page or self._restarts else run.choices
        run.prompt = Menu(run.choices, not leads_on or run.passage in self._endings)
        return None

    def _go_back(self, run: Run, goal: str | None) -> Instruction:
        visit = run.visit and run.visit.earlier
        shunned = None if goal or self.program.dialect.undoes else run.passage
        while visit and (goal not in (None, visit.passage) or visit.passage == shunned):
            visit = visit.earlier
        if not visit:
            return self._settle
        name, values, run.visit = visit
        run.passage, run.values = name, self._copy(values)
        return self._enter(run, name, counts=False)

    def _enter(self, run: Run, name: str, counts: bool = True) -> Instruction:
        if self._forgets:
            run.values = {key: value for key, value in run.values.items() if key[0] != "_" and key not in _PASSING}
        if self._has_collections:
            run.values = memory.unshared(run.values, self._place(run))
        if self._reads_trail and counts:
            self._note_trail(run, name)
        if counts and name in self._counted:
            run.values[VISITS] = run.values.get(VISITS, Counter()) + Counter([name])
        if self._keeps_visits:
            run.visit = Visit(name, self._copy(run.values), run.visit)
        if not self._quiet:
            run.scenes.append(Scene(name, True, []))
        run.passage, run.choices, run.jump = name, [], None
        run.entered.append(name)
        if run.page:
            self._resumed(run, Page())
        if name not in self._entries:
            self._entries[name] = self._lowering.chain(self.program.framed(self._lowering.passage(name)), self._settle)
        return self._entries[name]

    def _note_trail(self, run: Run, name: str) -> None:
        values, mentioned = run.values, self.program.mentioned
        if name != run.passage:
            values.update({PREVIOUS: run.passage, PASSAGE: name})
        if LAST in mentioned:
            values[LAST] = run.passage
        if HISTORY in mentioned:
            values[HISTORY] = [*values.get(HISTORY, ()), run.passage] if run.passage else []

    def _place(self, run: Run) -> Location:
        return self.program.story.passages[run.passage or self.program.start].at


def _leads_on(choice: Choice) -> bool:
    return choice.link.action != "restart" and not choice.link.amends


def _stored(answer: Answer) -> object:
    return list(answer) if isinstance(answer, tuple) else answer


def _stop(run: Run) -> None:
    run.prompt = Menu((), True)
