"""A walk: a play in progress, which is its first state and a list of answers."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from random import Random
from typing import Any, NamedTuple

from flowrun import limits
from flowrun.engine.answers import answer_in, read_answer
from flowrun.engine.machine import Machine
from flowrun.engine.revision import pieces_of
from flowrun.engine.settings import checked, setting_for, starting_values
from flowrun.engine.state import Choice, Fault, Menu, Prompt, Query, State, scenes_of
from flowrun.errors import FlowError, RuleError
from flowrun.program.prose import blocks
from flowrun.program.values import Answer, exported, within_limits
from flowrun.program.verdicts import verdicts


class Step(NamedTuple):
    """One answer. The player gave it, unless a setting did, it is a hidden roll, or a roll led on to it."""

    before: State
    answer: Answer
    after: State
    by_player: bool
    by_setting: bool = False

    @property
    def choice(self) -> Choice | None:
        prompt = self.before.prompt
        return prompt.choices[self.answer] if isinstance(prompt, Menu) and isinstance(self.answer, int) else None


class Walk:
    """`settings` answer the first question about their variables. A `manual` walk leaves hidden rolls to its caller.

    One that `leads_on` takes the link that a roll has decided, where no other is on offer.
    """

    def __init__(
        self,
        machine: Machine,
        settings: Mapping[str, Answer] = {},
        seed: int | None = None,
        *,
        manual: bool = False,
        first: State | None = None,
    ) -> None:
        self.machine = machine = machine.taking(settings)
        self.manual, self.leads_on = manual, False
        self.settings = checked(machine.program, settings)
        self.steps: list[Step] = []
        self.first = first or machine.start(starting_values(machine.program, self.settings))
        self.recalled: Mapping[str, object] = {}  # Answers from earlier walks, to offer again.
        self._random = Random(seed)
        self._before_restart: list[Step] = []
        self._spent_before = self.settings.keys() & first.values.keys() if first else set()
        self._spent = set(self._spent_before)
        self.advance()

    def anew(self, settings: Mapping[str, Answer], first: State | None = None, *, manual: bool = False) -> "Walk":
        """Another walk, whose rolls go on from where this one's have got to."""
        walk = Walk(self.machine, settings, manual=True, first=first)
        walk.manual, walk.leads_on, walk._random = manual, self.leads_on, self._random
        walk.advance()
        return walk

    @property
    def state(self) -> State:
        return self.steps[-1].after if self.steps else self.first

    @property
    def prompt(self) -> Prompt:
        """What the walk waits for: a Menu of choices, a Query, or nothing more after a Fault."""
        return self.state.prompt

    @property
    def passage(self) -> str:
        return self.state.passage

    @property
    def values(self) -> dict[str, Any]:
        """The story's variables: numbers, text, booleans, lists, dicts, and None for null."""
        faulted = isinstance(self.prompt, Fault)
        values = ((name, value) for name, value in self.state.values.items() if name[0] not in "_#" and "." not in name)
        return {name: exported(value) for name, value in values if not faulted or within_limits(value)}

    @property
    def choices(self) -> list[str]:
        """The labels of the choices on offer."""
        return [choice.label for choice in self.prompt.choices] if isinstance(self.prompt, Menu) else []

    @property
    def status(self) -> str:
        return self.machine.status(self.state)

    @property
    def ended(self) -> bool:
        return isinstance(self.prompt, Menu) and self.prompt.ending

    @property
    def path(self) -> list[str]:
        return [name for state in (self.first, *(step.after for step in self.steps)) for name in state.entered]

    @property
    def text(self) -> str:
        """What has been shown since the player's last answer, as plain text. After a change in place, the passage."""
        states, page = self._states_since(self._last_by_player()), self.state.page
        if page and page.touched and not any(state.entered for state in states):
            return "\n\n".join(block.text for block in blocks(pieces_of(page.items)))
        scenes = scenes_of(states)
        return "\n\n".join(block.text for scene in scenes for block in blocks(scene.pieces))

    @property
    def default(self) -> Answer | None:
        """What an empty answer gives, a roll aside: the usual choice, or the value that the variable already has."""
        prompt = self.prompt
        if not isinstance(prompt, Query):
            return prompt.default if isinstance(prompt, Menu) else None
        if len(prompt.listed) == 1:
            return prompt.listed[0]
        earlier = self.state.values.get(prompt.question.variable, self.recalled.get(prompt.question.variable))
        return answer_in(earlier, prompt) if isinstance(earlier, int | float | str) and not prompt.dice else None

    @property
    def can_undo(self) -> bool:
        return self._last_by_player() is not None

    @property
    def unspent_settings(self) -> dict[str, Answer]:
        return {name: value for name, value in self.settings.items() if name not in self._spent}

    def add_settings(self, settings: Mapping[str, Answer]) -> None:
        """Take more settings in mid-walk. They cannot change an answer that has been given."""
        queries = (step.before.prompt for step in self.steps)
        answered = {query.question.variable for query in queries if isinstance(query, Query)}
        program = self.machine.taking(settings).program
        for name, value in checked(program, settings).items():
            if name not in answered and name not in starting_values(program, {name: value}):
                self.settings[name] = value
            elif value not in (self.settings.get(name), self.values.get(name)):
                raise FlowError(f"This walk is already past the point where {name} is set. Undo, or start a new walk.")
        self.advance()

    def states_in_passage(self) -> list[State]:
        """The states since the answer that led to this passage, or since it was last shown whole."""
        entries = (index for index in reversed(range(len(self.steps))) if self.steps[index].after.entered)
        states = self._states_since(self._last_by_player(next(entries, -1) + 1))
        afresh = [index for index, state in enumerate(states) if state.scenes[-1].whole and not state.entered]
        return states[max(afresh, default=0) :]

    def answer(self, typed: str | int = "") -> None:
        """Answer as a player would type it: a choice's number, a value, or nothing for the usual choice or a roll."""
        prompt, text = self.prompt, str(typed)
        if isinstance(prompt, Fault):
            raise RuleError(prompt.message, prompt.at)
        if text.strip():
            self.take(read_answer(text, prompt))
        elif isinstance(prompt, Query) and prompt.dice:
            self.take(prompt.dice.roll(self._random))
        else:
            self.take(read_answer("", prompt) if self.default is None else self.default)

    def take(self, answer: Answer, *, led: bool = False) -> None:
        """Take an answer known to be valid: the index of a choice, or one of the query's options."""
        self._step(answer, by_player=not (led or self.state.awaits_hidden_roll))
        self.advance()
        if self.leads_on and not self.manual and self._has_verdict():
            self.take(0, led=True)

    def divert(self, choice: Choice) -> None:
        """Take a choice that the flow does not offer."""
        before = self.state._replace(prompt=Menu([choice], False))
        self.steps.append(Step(before, 0, self.machine.step(before, 0), True))
        self.advance()

    def advance(self) -> None:
        """Give every answer that is not the player's to give."""
        for given in range(limits.JUMPS + 1):
            prompt = self.prompt
            if not isinstance(prompt, Query):
                return
            name = prompt.question.variable
            if prompt.question.kind == "draw" and not self.manual:
                if given == limits.JUMPS:
                    break
                self._step(self._random.choice(prompt.options), by_player=False)
            elif name in self.settings and name not in self._spent:
                value = self.settings.pop(name)  # If it does not fit, it is gone, and the player is asked.
                self._step(setting_for(prompt, value), by_player=False, by_setting=True)
                self.settings[name] = value
                self._spent.add(name)
            else:
                return
        assert isinstance(prompt, Query)
        message = f"Play makes more than {limits.JUMPS:,} hidden rolls without waiting for the player."
        stopped = self.state._replace(prompt=Fault("endless", message, prompt.question.at))
        self.steps[-1] = self.steps[-1]._replace(after=stopped)

    def undo(self) -> None:
        """Take back the player's last answer, or the restart if there has been no answer since."""
        last = self._last_by_player()
        if last is None and not self._before_restart:
            raise FlowError("There is nothing to undo.")
        self.rewind(self._before_restart if last is None else self.steps[:last])
        self._before_restart = [] if last is None else self._before_restart

    def restart(self) -> None:
        self._before_restart = self.steps if self._last_by_player() is not None else self._before_restart
        self.rewind([])
        self.advance()

    def rewind(self, steps: Sequence[Step]) -> None:
        """Be where these steps, once taken by this walk, led."""
        self.steps = list(steps)
        queries = (step.before.prompt for step in steps if step.by_setting)
        self._spent = self._spent_before | {query.question.variable for query in queries if isinstance(query, Query)}

    def _step(self, answer: Answer, by_player: bool, by_setting: bool = False) -> None:
        self.steps.append(Step(self.state, answer, self.machine.step(self.state, answer), by_player, by_setting))

    def _has_verdict(self) -> bool:
        """Whether the only choice is one of several that a rule decides between, after a roll."""
        prompt = self.prompt
        if not isinstance(prompt, Menu) or prompt.ending or [bool(each.target) for each in prompt.choices] != [True]:
            return False
        queries = takewhile(lambda each: isinstance(each, Query), (step.before.prompt for step in reversed(self.steps)))
        has_rolled = any(isinstance(query, Query) and query.dice for query in queries)
        return has_rolled and prompt.choices[0].link.id in verdicts(self.machine.program)

    def _states_since(self, index: int | None) -> list[State]:
        states = [step.after for step in self.steps[index:]]
        return [self.first, *states] if index is None else states

    def _last_by_player(self, before: int | None = None) -> int | None:
        indexes = reversed(range(len(self.steps) if before is None else before))
        return next((index for index in indexes if self.steps[index].by_player), None)
