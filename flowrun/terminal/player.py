"""The loop of play at a terminal."""

from time import monotonic

from flowrun.engine.answers import answer_in, described, read_answer, whole_number
from flowrun.engine.state import Fault, Menu, Query
from flowrun.engine.walk import Walk
from flowrun.errors import FlowError, RuleError
from flowrun.flow import Flow
from flowrun.program.values import Answer
from flowrun.saves.character import Character
from flowrun.terminal import view
from flowrun.terminal.keyboard import Input
from flowrun.terminal.output import say
from flowrun.terminal.saves import Slot
from flowrun.terminal.screen import show, show_blocks, text

_SECONDS_UNSAVED = 0.2


class Player:
    def __init__(self, flow: Flow, character: Character, slot: Slot | None, keys: Input) -> None:
        self.flow, self.character, self.slot, self.keys = flow, character, slot, keys
        character.walk.leads_on = keys.interactive
        self._is_stored, self._store_by = True, 0.0

    @property
    def walk(self) -> Walk:
        return self.character.walk

    def play(self) -> None:
        """Play until the player quits, or the input ends."""
        try:
            self._play()
        finally:
            self.store()

    def _play(self) -> None:
        show(text(self.flow.title, "bold underline"))
        view.show_keys() if self.keys.interactive else show("")
        self.show_position()
        while (typed := self.read()) is not None:
            command = self.command(typed)
            if command == "quit" or (not command and self.is_over(typed)):
                return
            show("")
            try:
                getattr(self, command)() if command else self.answer(typed)
            except FlowError as error:
                say(str(error), fg="yellow")
        if not (self.walk.ended or self.keys.interactive):
            raise FlowError(f'The input ended at "{self.walk.passage}", before an ending.')

    def read(self) -> str | None:
        if not self.keys.is_ahead:
            self.store()
        prompt = self.walk.prompt
        if isinstance(prompt, Fault):
            if not self.keys.interactive:
                raise RuleError(prompt.message, prompt.at)
            say(f"{prompt.at}: {prompt.message}", fg="red")
            say("Play cannot go on from here. Enter quits, u undoes, r restarts.")
        view.show_cursor(self.walk)
        if isinstance(prompt, Query) and not prompt.is_list:
            return self.keys.read(() if prompt.question.kind == "write" else view.KEYS)
        count = len(prompt.choices if isinstance(prompt, Menu) else prompt.listed if isinstance(prompt, Query) else ())
        letters = "yn" if isinstance(prompt, Query) and prompt.question.kind == "yesno" else ""
        return self.keys.read({*view.KEYS, *letters, *map(str, range(count // 10 + 1, count + 1))})

    def command(self, typed: str) -> str | None:
        """The command that was typed, unless the same word answers the question."""
        prompt, word = self.walk.prompt, typed.strip().lower()
        if isinstance(prompt, Query) and answer_in(word, prompt) is not None:
            return None
        return view.KEYS.get(word, word if word in view.KEYS.values() else None)

    def is_over(self, typed: str) -> bool:
        prompt = self.walk.prompt
        if self.keys.interactive:
            return not typed.strip() and (self.walk.ended or isinstance(prompt, Fault))
        return isinstance(prompt, Menu) and not prompt.choices

    def answer(self, typed: str) -> None:
        taken = len(self.walk.steps)
        try:
            self.walk.answer(typed)
        except FlowError as error:
            if len(self.walk.steps) == taken:
                raise
            say(str(error), fg="yellow")  # The answer held, and it was a setting after it that did not.
        self.moved()
        first, *_ = steps = self.walk.steps[taken:]
        worked_out = isinstance(first.before.prompt, Query) and first.before.prompt.dice and whole_number(typed) is None
        view.show_steps(steps, self.walk, echo_first=bool(worked_out or not typed.strip()))
        self.show_prompt()

    def undo(self) -> None:
        self.character.undo()
        self.moved()
        self.show_position()

    def restart(self) -> None:
        self.character.restart()
        self.moved()
        self.show_position()

    def log(self) -> None:
        view.show_log(self.character.log, self.flow.program.headings)
        self.show_prompt()

    def notes(self) -> None:
        show_blocks(self.flow.notes) if self.flow.notes else say("This flow has no notes.")
        self.show_prompt()

    def help(self) -> None:
        show(text("A number takes that choice. Enter takes the usual one, or rolls the dice for you."))
        view.show_keys()

    def odds(self) -> None:
        from flowrun.analysis.odds.plan import MissingInputs
        from flowrun.analysis.odds.table import odds_from
        from flowrun.terminal.tables import show_prospects

        supposed: dict[str, Answer] = {}
        while True:
            try:
                here, after = odds_from(self.walk, supposed)
                show_prospects(here, {f"{at + 1}  {self.walk.choices[at]}": odds for at, odds in after.items()})
                break
            except MissingInputs as missing:
                if not self.keys.interactive:
                    raise
                query = missing.queries[0]
                view.show_question(f"For the odds: {query.question.prompt}", f"{described(query)}; Enter cancels")
                if (typed := self.keys.read(()) or "q") == "q":
                    break
                supposed[query.question.variable] = read_answer(typed, query)
        show("")
        self.show_prompt()

    def show_position(self) -> None:
        """Show the passage from its top, as after an undo or a resume."""
        while self.character.notices:
            say(self.character.notices.pop(0), fg="yellow")
        view.show_states(self.walk.states_in_passage(), self.walk)
        self.show_prompt()

    def show_prompt(self) -> None:
        view.show_status(self.character.status, self.keys.interactive)
        view.show_prompt(self.walk, self.keys.interactive)

    def moved(self) -> None:
        """A save is written whole, so a run of piped answers is saved a few times a second, and not after each."""
        self._is_stored = False
        if not self.keys.is_ahead or monotonic() > self._store_by:
            self.store()

    def store(self) -> None:
        if self._is_stored:
            return
        self._is_stored, self._store_by = True, monotonic() + _SECONDS_UNSAVED
        try:
            if self.slot and (kept_as := self.slot.write(self.flow, [*self.character.earlier, self.character.saved()])):
                say(f'The earlier, unfinished walk is kept: --resume --as "{kept_as}" goes on with it.', dim=True)
        except (FlowError, OSError) as error:
            self.slot = None
            say(f"This walk is not being saved. {error}", fg="yellow")
