"""How a walk looks at a terminal."""

import re
from collections.abc import Iterable, Mapping, Sequence

from rich.text import Text

from flowrun.engine.answers import worded
from flowrun.engine.state import Menu, Query, State, scenes_of
from flowrun.engine.walk import Step, Walk
from flowrun.program.prose import blocks
from flowrun.program.values import shown
from flowrun.saves.format import Entry
from flowrun.saves.moves import leading, told
from flowrun.terminal.screen import WIDEST, console, show, show_blocks, show_hanging, symbol, text

_ROOM_TO_TYPE = 6
_TRACK = re.compile(r"(?<![-−.0-9])([0-9]{1,9}) of ([0-9]{1,9})\b")
_MOST_PIPS = 6
KEYS = {"u": "undo", "r": "restart", "o": "odds", "l": "log", "n": "notes", "q": "quit", "?": "help"}


def show_keys() -> None:
    show(Text("  ").join(Text.assemble((key, "bold"), ("\xa0" + word, "dim")) for key, word in KEYS.items()), "")


def show_states(states: Iterable[State], walk: Walk) -> None:
    """A passage that play only passes through gets no heading unless it has something to say."""
    for scene in scenes_of(states):
        content = blocks(scene.pieces)
        if scene.opens and scene.passage and (content or scene.passage == walk.passage):
            heading = text(f"{walk.machine.program.heading(scene.passage)} ".lstrip(), "bold")
            room = min(console().width, WIDEST) - heading.cell_len
            show(Text.assemble(heading, (symbol("─", "-") * room, "dim")))
        show_blocks(content)


def show_steps(steps: Iterable[Step], walk: Walk, *, echo_first: bool) -> None:
    """What some answers led to. Each that the player did not type is spelled out."""
    states: list[State] = []
    for step in steps:
        if step.by_setting or (step.by_player and echo_first and isinstance(step.before.prompt, Query)):
            show_states(states, walk)
            show(text(told(step), "italic"), "")
            states = []
        states.append(step.after)
    show_states(states, walk)


def show_status(status: str, interactive: bool) -> None:
    """At the keyboard, a track such as "2 of 3" is drawn as pips."""
    if status := _TRACK.sub(_as_pips, status) if interactive else status:
        show(text(f" {status} ", "bright_white on blue") if console().color_system else text(f"[{status}]"))


def show_prompt(walk: Walk, interactive: bool) -> None:
    prompt, default = walk.prompt, walk.default
    if isinstance(prompt, Menu):
        usual = None if prompt.ending and interactive else default
        show_options([choice.label for choice in prompt.choices], usual)
        if prompt.ending and prompt.choices and interactive:
            show(text("Enter quits, and you can go on from here later.", "dim"))
        elif prompt.ending:
            show(Text.assemble(("The end.", "bold"), (" Enter quits, u undoes, r restarts." * interactive, "dim")))
    elif isinstance(prompt, Query) and prompt.is_list:
        show(text(prompt.question.prompt, "bold"))
        options = [worded(option, prompt) for option in prompt.listed]
        show_options(options, None if default is None else options.index(worded(default, prompt)))


def show_cursor(walk: Walk, *, needs_enter: bool) -> None:
    prompt = walk.prompt
    if not isinstance(prompt, Query) or prompt.is_list:
        return show_question("", "a number, then Enter" * needs_enter)
    hints = [f"{prompt.listed[0]} to {prompt.listed[-1]}"] if prompt.question.kind == "ask" else []
    if prompt.dice:
        show(Text.assemble(text(leading(prompt.question.prompt), "bold"), text(f"{prompt.dice.words}.")))
        return show_question("", f"type {prompt.dice.asks}, or Enter to roll")
    if walk.default not in (None, ""):
        hints.append(f"Enter for {shown(walk.default)}")
    return show_question(prompt.question.prompt, "; ".join(hints))


def show_question(question: str, hint: str) -> None:
    """The answer is typed on the same line, if there is room for it."""
    line = Text.assemble(text(question, "bold"), text(" " * bool(question) + (hint and f"({hint}) "), "dim"))
    if line.cell_len + _ROOM_TO_TYPE > console().width:
        show(line)
        line = Text()
    console().print(Text.assemble(line, ("> ", "cyan")), end="", soft_wrap=True)


def show_log(log: Sequence[Entry], status: str, headings: Mapping[str, str]) -> None:
    """Each step, with the status that it led to, if that is new."""
    entries = []
    for entry, result in zip(log, [*(each.get("status") for each in log[1:]), status], strict=False):
        place, words = headings.get(entry["passage"]) or entry["passage"], entry["words"]
        line = Text.assemble(text("" if words.startswith(place) else f"{place}: ", "dim"), text(words))
        is_news = result and entry.get("status", result) != result
        entries.append(line + text(f" {symbol('→', '->')} {result}", "cyan") if is_news else line)
    show_hanging((text(f"{number:3}  ", "dim"), entry) for number, entry in enumerate(entries, 1))
    show("")


def _as_pips(track: re.Match[str]) -> str:
    filled, size = map(int, track.groups())
    is_short = filled <= size and 0 < size <= _MOST_PIPS
    return symbol("●" * filled + "○" * (size - filled), track[0]) if is_short else track[0]


def show_options(labels: list[str], usual: object) -> None:
    width = len(str(len(labels)))
    entries = (text(label).append("  (Enter)" * (index == usual), "dim") for index, label in enumerate(labels))
    show_hanging((text(f" {number:{width}}  ", "bold cyan"), entry) for number, entry in enumerate(entries, 1))
