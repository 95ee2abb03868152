"""The loop of play at a terminal."""

from functools import cached_property
from time import monotonic

from flowrun.engine.answers import answer_in, described, read_answer, whole_number, worded, yes_and_no
from flowrun.engine.queries import fixed_query
from flowrun.engine.state import Fault, Menu, Prompt, Query
from flowrun.engine.walk import Walk
from flowrun.errors import FlowError, RuleError
from flowrun.flow import Flow
from flowrun.program.values import Answer
from flowrun.saves.character import Character
from flowrun.terminal import view
from flowrun.terminal.keyboard import PAUSE, Input
from flowrun.terminal.output import say
from flowrun.terminal.saves import Slot
from flowrun.terminal.screen import show, show_blocks, text

_SECONDS_UNSAVED = 0.2
_ANY_NUMBER = 99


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
        view.show_cursor(self.walk, needs_enter=self.keys.interactive and self.needs_enter())
        typed = self.keys.read(self.wait)
        return "q" if typed and self.keys.interactive and self.is_stray_quit(typed.lower()) else typed

    def wait(self, line: str) -> float | None:
        """A key acts at once only where it cannot be the start of something longer, such as a roll typed early."""
        prompt = self.walk.prompt
        if isinstance(prompt, Query) and prompt.question.kind == "write":
            return None
        if line in view.KEYS or (line in ("y", "n") and _is_answer(line, prompt)) or self.is_stray_quit(line):
            return PAUSE if _begins_an_answer(line, prompt) else 0
        number, count = whole_number(line), _options_in(prompt)
        if not number or not 0 < number <= count or number * 10 <= max(count, self.highest_next()):
            return None
        return PAUSE if number * 10 <= self.highest_asked else 0

    def needs_enter(self) -> bool:
        return (count := _options_in(self.walk.prompt)) > 0 and max(count, self.highest_next()) >= 10

    def is_stray_quit(self, line: str) -> bool:
        """`q` quits after a slip of the keys too."""
        prompt = self.walk.prompt
        return line.endswith("q") and not _begins_an_answer(line, prompt) and not _is_answer(line, prompt)

    def highest_next(self) -> int:
        """The highest number that could be typed after one of the choices on offer."""
        walk, count = self.walk, _options_in(self.walk.prompt)
        if not self.highest_asked or count >= 10:
            return 0
        answers = walk.prompt.listed if isinstance(walk.prompt, Query) else range(count)
        return max((_highest(walk.machine.step(walk.state, answer).prompt) for answer in answers), default=0)

    @cached_property
    def highest_asked(self) -> int:
        """The highest number that is typed anywhere in the flow."""
        questions = (each for asked in self.flow.program.questions.values() for each in asked)
        kinds = {(each.kind, each.arguments, each.faces): each for each in questions if each.kind in ("ask", "roll")}
        return max((_highest(query) if query else _ANY_NUMBER for query in map(fixed_query, kinds.values())), default=0)

    def command(self, typed: str) -> str | None:
        """The command that was typed, unless the same word answers the question."""
        if _is_answer(word := typed.strip().lower(), self.walk.prompt):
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
                if self.keys.interactive and 0 < (whole_number(typed) or 0) <= self.highest_next():
                    raise FlowError(f"{error} Choose first: a roll or a value is asked for after that.") from None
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
        view.show_log(self.character.log, self.character.status, self.flow.program.headings)
        self.show_prompt()

    def notes(self) -> None:
        show_blocks(self.flow.notes) if self.flow.notes else say("This flow has no notes.")
        self.show_prompt()

    def help(self) -> None:
        show(text("A number takes that choice, with or without Enter. A roll needs Enter after it."))
        show(text("Enter alone takes the usual choice, or rolls the dice for you."))
        view.show_keys()
        self.show_prompt()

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
                if (typed := self.keys.read() or "q") == "q":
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
                say(f'The earlier walk is kept: --resume --as "{kept_as}" goes on with it.', dim=True)
        except (FlowError, OSError) as error:
            self.slot = None
            say(f"This walk is not being saved. {error}", fg="yellow")


def _options_in(prompt: Prompt) -> int:
    if isinstance(prompt, Query):
        return len(prompt.listed) if prompt.is_list else 0
    return len(prompt.choices) if isinstance(prompt, Menu) else 0


def _highest(prompt: Prompt) -> int:
    """The highest number that a question takes, if it is answered with one."""
    if not isinstance(prompt, Query) or prompt.question.kind == "draw":
        return 0
    return prompt.dice.highest if prompt.dice else prompt.listed[-1] if isinstance(prompt.listed, range) else 0


def _is_answer(word: str, prompt: Prompt) -> bool:
    if isinstance(prompt, Query):
        return answer_in(word, prompt) is not None
    return isinstance(prompt, Menu) and word in yes_and_no(prompt)


def _begins_an_answer(line: str, prompt: Prompt) -> bool:
    if isinstance(prompt, Query) and prompt.is_list:
        return any(worded(option, prompt).lower().startswith(line) for option in prompt.listed)
    return isinstance(prompt, Menu) and any(word.startswith(line) for word in yes_and_no(prompt))
