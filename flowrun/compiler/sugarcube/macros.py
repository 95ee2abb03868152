"""SugarCube's macros, and those that flowrun adds. A macro `<<name>>` is compiled by the method `macro_name`."""

import re
from typing import ClassVar

from flowrun.compiler.blocks import Block
from flowrun.compiler.code import Refused
from flowrun.compiler.scanner import Match
from flowrun.compiler.scripts import written_by
from flowrun.compiler.sugarcube.arguments import MACRO, Macro, destination
from flowrun.compiler.sugarcube.branches import PARENTS
from flowrun.compiler.sugarcube.inputs import Inputs
from flowrun.compiler.sugarcube.loops import Loops
from flowrun.compiler.sugarcube.moves import Moves
from flowrun.compiler.sugarcube.paper import Paper
from flowrun.compiler.sugarcube.revisions import Revisions
from flowrun.compiler.sugarcube.tables import Tables
from flowrun.compiler.sugarcube.text import SugarCubeText
from flowrun.compiler.timers import NOT_RUN
from flowrun.compiler.vocabulary import Vocabulary
from flowrun.errors import Location, suggestion
from flowrun.patterns import pattern
from flowrun.program.expressions import ARGUMENTS, Const, Expr
from flowrun.program.nodes import (
    Assert,
    Call,
    Group,
    Link,
    Node,
    Print,
    Unsupported,
    Widget,
)
from flowrun.story.model import Passage
from flowrun.story.script import ADDED_MACROS

_ALIASES = {
    "=": "print",
    "-": "print",
    "run": "set",
    "display": "include",
    "silent": "silently",
    "button": "link",
    "type": "plain_block",
    "do": "plain_block",
}
_COSMETIC = pattern(
    r"(add|remove|toggle)class|(cache|master|waitfor)?audio|(create|remove)(audiogroup|playlist)|playlist|track"
    r"|copy|next"
)
_INTERNAL = ("plain_block",)


class SugarCube(Paper, Inputs, Loops, Moves, Revisions, Tables):
    RULES: ClassVar = {"macro": r"<<(?=/?[A-Za-z]|[=-])", **SugarCubeText.RULES}

    def __init__(self, passage: Passage, vocabulary: Vocabulary, *, quoted: bool = False) -> None:
        super().__init__(passage, vocabulary, quoted=quoted)
        self.joins_lines = "nobr" in passage.tags
        self.aliases = {"$args": ARGUMENTS} if "widget" in passage.tags else {}

    def on_macro(self, found: Match) -> None:
        written = MACRO.match(self.text, found.start())
        assert written  # Everything after the name is optional.
        self.position = written.end()
        name, macro = written[1], Macro(written[1], written[2].strip(), self.at(found))
        if not written[3]:
            raise Refused(f"<<{name} has no closing >>.")
        if name[0] == "/" or (name[:3] == "end" and any(name[3:] == block.name for block in self.blocks)):
            self.end(name.removeprefix("/").removeprefix("end"))
        elif name in self.vocabulary.widgets:
            self.call(macro)
        elif self.is_the_scripts_own(name):
            self.unknown(macro, "Only the story's script can run it.")
        elif name in PARENTS:
            self.branch(macro)
        elif name not in _INTERNAL and hasattr(self, method := f"macro_{_ALIASES.get(name, name)}"):
            self.declares |= name in ADDED_MACROS
            getattr(self, method)(macro)
        elif not _COSMETIC.fullmatch(name):
            self.stray(macro)

    def is_the_scripts_own(self, name: str) -> bool:
        """A story's script may define a macro with one of the names that flowrun adds."""
        if name == "when":
            return bool(self.vocabulary.script) and not (self.blocks and self.blocks[-1].name == "oneof")
        return name in ADDED_MACROS and name in self.vocabulary.scripted_macros

    def end(self, name: str) -> None:
        if any(block.name == name for block in self.blocks):
            self.end_contents()
            while self.blocks[-1].name != name:
                self.left_open(self.blocks[-1])
                self.close()
            self.close()
        elif name in self.vocabulary.widgets or self.is_the_scripts_own(name):
            return
        elif name in _ALIASES or hasattr(self, f"macro_{name}"):
            raise Refused(f"<</{name}>> closes nothing. Remove it, or add the <<{name}>> that it belongs to.")

    def left_open(self, block: Block) -> None:
        if block.name[0] == "<":
            return
        block.outer.append(
            Unsupported(f"<<{block.name}>> is never closed. Add <</{block.name}>>.", block.at, (), "mistake")
        )

    def stray(self, macro: Macro) -> None:
        if not self.vocabulary.script:
            known = [name[6:] for name in dir(self) if name.startswith("macro_") and name[6:] not in _INTERNAL]
            hint = suggestion(macro.name, [*known, *_ALIASES, *PARENTS, *self.vocabulary.widgets], "<<{}>>")
            raise Refused(f"There is no macro <<{macro.name}>>.{hint}", "stray")
        self.unknown(macro, "Only the story's script can run it.")

    def unknown(self, macro: Macro, reason: str, *might_run: Node) -> None:
        """A macro that is not run is offered as a way to any passage that it names."""
        links = [way for argument in self.quiet_arguments(macro) if (way := self.named_way(argument, macro.at))]
        self.out.append(Unsupported(reason, macro.at, (*links, *might_run), "script", written_by(macro.source)))

    def named_way(self, argument: Expr | Link, at: Location) -> Link | None:
        if isinstance(argument, Const) and argument.value in self.vocabulary.passages:
            return Link(argument, argument, at)
        return argument if isinstance(argument, Link) and argument.target else None

    # Widgets

    def macro_widget(self, macro: Macro) -> None:
        first = next(iter(self.quiet_arguments(macro)), None)
        name = str(first.value) if isinstance(first, Const) else ""
        self.block(macro, lambda body: Widget(name, body, macro.at))
        if not name:
            raise Refused('Give the widget a name, as in <<widget "hurt">>.')
        if not ({"widget", "init"} & {*self.passage.tags} or self.passage.name == "StoryInit"):
            self.warnings[macro.at] = (
                "Twine knows this widget only once its passage is shown. Tag the passage [widget]."
            )

    def call(self, macro: Macro) -> None:
        has_link = "[[" in macro.source and any(isinstance(each, Link) for each in self.quiet_arguments(macro))
        if self.vocabulary.widgets[macro.name] or has_link:
            self.unknown(macro, "It hands markup to a widget.", Call(macro.name, (), macro.at))
        else:
            self.out.append(Call(macro.name, tuple(map(destination, self.arguments(macro))), macro.at))

    # Variables

    def macro_set(self, macro: Macro) -> None:
        self.assign(macro.source, macro.at)

    def macro_unset(self, macro: Macro) -> None:
        self.assign("; ".join(f"delete {name}" for name in re.split(r"[\s,]+", macro.source)), macro.at)

    def macro_print(self, macro: Macro) -> None:
        value = self.expression(macro.source, macro.at)
        if macro.name == "-":
            self.out.append(Print(value, self.style, macro.at, verbatim=True))
        else:
            self.printed(value, macro.source, macro.at)

    def macro_assert(self, macro: Macro) -> None:
        self.out.append(Assert(self.expression(macro.source, macro.at), macro.at))

    def macro_heading(self, macro: Macro) -> None:
        match self.arguments(macro):
            case _ if self.blocks or self.heading is not None:
                raise Refused("Give a passage one heading, outside any block.")
            case [Const(str(words))] if not re.search(r"\$[A-Za-z_]", words):
                self.heading = " ".join(words.split())
            case _:
                raise Refused('A heading is fixed words, as in <<heading "Flat check">>. Show values in StoryCaption.')

    # Blocks

    def macro_nobr(self, macro: Macro) -> None:
        self.macro_plain_block(macro)
        self.joins_lines = True

    def macro_silently(self, macro: Macro) -> None:
        self.block(macro, lambda body: Group(body, True, macro.at))

    def macro_plain_block(self, macro: Macro) -> None:
        self.block(macro, lambda body: Group(body, None, macro.at))

    def macro_script(self, macro: Macro) -> None:
        code = self.read_until(r"<</script>>|<<endscript>>")
        if code is None:
            raise Refused("<<script>> is never closed. Add <</script>>.")
        self.script(code, macro.at)

    def macro_repeat(self, macro: Macro) -> None:
        self.block(macro, lambda body: Unsupported(NOT_RUN, macro.at, body))

    def macro_stop(self, macro: Macro) -> None:
        self.out.append(Unsupported(f"flowrun does not run <<{macro.name}>>.", macro.at))

    macro_redo = macro_stop
