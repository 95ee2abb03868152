"""SugarCube's macros, and the six that flowrun adds. A macro `<<name>>` is compiled by the method `macro_name`."""

import re
from collections.abc import Callable
from typing import ClassVar, NamedTuple

from flowrun.compiler.code import STRING, Refused
from flowrun.compiler.markup import Block, Context, Match, written_by
from flowrun.compiler.sugarcube.arguments import arguments, question, receiver
from flowrun.compiler.sugarcube.text import LINK, SugarCubeText
from flowrun.errors import Location, suggestion
from flowrun.program.expressions import OPAQUE, PREVIOUS, Const, Expr, Op, Var, variables
from flowrun.program.nodes import (
    Arm,
    Assert,
    Body,
    Goto,
    Group,
    If,
    Include,
    Link,
    Node,
    Print,
    Question,
    Set,
    Unsupported,
    every_node,
    is_blank,
    with_bodies,
)
from flowrun.program.prose import Layout, Text
from flowrun.story.model import Passage

_MACRO = re.compile(
    rf"(?s)<<(/?[A-Za-z][\w-]*+|[=-])((?:[^<>\"'`\[\\]++|\\[\"']?|{STRING}|`[^`]*+`|{LINK}|<(?!<)|>(?!>)|[\"'`\[])*+)(>>)?"
)
_ALIASES = {
    "=": "print",
    "-": "print",
    "run": "set",
    "display": "include",
    "silent": "silently",
    "button": "link",
    "textarea": "textbox",
    **dict.fromkeys(("linkappend", "linkprepend", "linkreplace"), "reveal"),
    **dict.fromkeys(("append", "prepend", "replace", "capture", "done", "type", "do"), "plain_block"),
    **dict.fromkeys(("for", "repeat", "cycle", "listbox", "widget"), "foreign_block"),
    **dict.fromkeys(("checkbox", "radiobutton", "numberbox", "break", "continue", "stop", "redo"), "foreign"),
}
_BRANCHES = {"elseif": "if", "else": "if", "case": "switch", "default": "switch", "when": "oneof"}
_COSMETIC = re.compile(
    r"(add|remove|toggle)class|(cache|master|waitfor)?audio|(create|remove)(audiogroup|playlist)|playlist|track"
    r"|copy|remove|next|option|optionsfrom"
)
_ADDED = ("ask", "pick", "roll", "oneof", "when", "assert", "usual")
_INTERNAL = ("reveal", "plain_block", "foreign_block", "foreign")


class Call(NamedTuple):
    name: str
    source: str
    at: Location


class Branches(NamedTuple):
    """An `<<if>>`, `<<switch>>` or `<<oneof>>` whose arms are being read."""

    arms: list[Arm]
    subject: Expr | None


class SugarCube(SugarCubeText):
    RULES: ClassVar = {"macro": r"<<(?=/?[A-Za-z]|[=-])", **SugarCubeText.RULES}

    def __init__(self, passage: Passage, context: Context, depth: int = 0) -> None:
        super().__init__(passage, context, depth)
        self.joins_lines = "nobr" in passage.tags
        self.branches: list[Branches] = []

    def on_macro(self, found: Match) -> None:
        macro = _MACRO.match(self.text, found.start())
        assert macro  # Everything after the name is optional.
        self.position = macro.end()
        call = Call(macro[1], macro[2].strip(), self.at(found))
        if not macro[3]:
            raise Refused(f"<<{call.name} has no closing >>.")
        if call.name[0] == "/" or (call.name[:3] == "end" and any(call.name[3:] == b.name for b in self.blocks)):
            self.end(call.name.removeprefix("/").removeprefix("end"))
        elif call.name in self.context.widgets or (call.name in _ADDED and self.is_the_scripts_own(call.name)):
            self.unknown(call)
        elif call.name in _BRANCHES:
            self.branch(call)
        elif call.name not in _INTERNAL and hasattr(self, method := f"macro_{_ALIASES.get(call.name, call.name)}"):
            getattr(self, method)(call)
        elif not _COSMETIC.fullmatch(call.name):
            self.unknown(call)

    def is_the_scripts_own(self, name: str) -> bool:
        """A story's script may define a macro with one of the names that flowrun adds."""
        if name == "when":
            return bool(self.context.script) and not (self.blocks and self.blocks[-1].name == "oneof")
        return bool(re.search(rf"""Macro\.add\(\s*["']{name}["']""", self.context.script))

    def end(self, name: str) -> None:
        if any(block.name == name for block in self.blocks):
            while self.blocks[-1].name != name:
                self.left_open(self.blocks[-1])
                self.close()
            self.close()
        elif name in _ALIASES or hasattr(self, f"macro_{name}"):
            raise Refused(f"<</{name}>> closes nothing. Remove it, or add the <<{name}>> that it belongs to.")

    def left_open(self, block: Block) -> None:
        block.outer.append(
            Unsupported(f"<<{block.name}>> is never closed. Add <</{block.name}>>.", block.at, (), "mistake")
        )

    def unknown(self, call: Call) -> None:
        """A widget or a script's macro is offered as a way to any passage that it names."""
        if call.name not in self.context.widgets and not self.context.script:
            known = [name[6:] for name in dir(self) if name.startswith("macro_") and name[6:] not in _INTERNAL]
            hint = suggestion(call.name, [*known, *_ALIASES, *_BRANCHES], "<<{}>>")
            raise Refused(f"There is no macro <<{call.name}>>.{hint}", "stray")
        links = [way for argument in self.quiet_arguments(call) if (way := self.named_way(argument, call.at))]
        links += [
            link._replace(at=call.at) for link in self.context.widgets.get(call.name, ()) if isinstance(link, Link)
        ]
        reason = "It is a widget." if call.name in self.context.widgets else "Only the story's script can run it."
        self.out.append(Unsupported(reason, call.at, tuple(links), "script", written_by(call.source)))

    def named_way(self, argument: Expr | Link, at: Location) -> Link | None:
        if isinstance(argument, Const) and argument.value in self.context.story.passages:
            return Link(argument, argument, at)
        return argument if isinstance(argument, Link) and argument.target else None

    def quiet_arguments(self, call: Call) -> list[Expr | Link]:
        outer, self.out = self.out, []
        try:
            return arguments(self, call.source, call.at)
        except Refused:
            return []
        finally:
            self.out = outer

    def arguments(self, call: Call, needed: str = "") -> list[Expr | Link]:
        found = arguments(self, call.source, call.at)
        if needed and not found:
            raise Refused(f"<<{call.name}>> needs {needed}.")
        return found

    def destination(self, argument: Expr | Link) -> Expr:
        return (argument.target or OPAQUE) if isinstance(argument, Link) else argument

    def block(self, call: Call, build: Callable[[Body], Node]) -> None:
        self.open(call.name, call.at, lambda body: self.out.append(build(body)))

    # Variables

    def macro_set(self, call: Call) -> None:
        self.assign(call.source, call.at)

    def macro_unset(self, call: Call) -> None:
        for name in re.split(r"[\s,]+", call.source):
            self.out.append(Set(self.PARSER("", call.at).variable(name).name, None, call.at))

    def macro_print(self, call: Call) -> None:
        self.printed(self.expression(call.source, call.at), call.source, call.at)

    def macro_assert(self, call: Call) -> None:
        self.out.append(Assert(self.expression(call.source, call.at), call.at))

    # Questions

    def macro_ask(self, call: Call) -> None:
        self.out.append(question("ask", self.arguments(call), call.source, call.at))

    def macro_pick(self, call: Call) -> None:
        self.out.append(question("pick", self.arguments(call), call.source, call.at))

    def macro_roll(self, call: Call) -> None:
        self.out.append(question("roll", self.arguments(call), call.source, call.at))

    def macro_textbox(self, call: Call) -> None:
        name, *rest = self.arguments(call, "a variable")
        default = rest[0] if rest and not isinstance(rest[0], Link) else Const("")
        self.out.append(Question("write", receiver(name, call.at), (default,), "Your answer", False, call.at))
        self.out += self.onward(call, rest[1:])

    def onward(self, call: Call, rest: list[Expr | Link]) -> Body:
        """The passage, if any, that a text or number box leads to."""
        targets = [self.destination(argument) for argument in rest if argument != Const("autofocus")]
        return tuple(Link(Const("Continue"), target, call.at) for target in targets[:1])

    # Branches

    def macro_if(self, call: Call) -> None:
        self.open_branches(call, Arm(self.expression(call.source, call.at), (), call.at))

    def macro_switch(self, call: Call) -> None:
        self.open_branches(call, subject=self.expression(call.source, call.at))

    def macro_oneof(self, call: Call) -> None:
        self.open_branches(call)

    def open_branches(self, call: Call, *arms: Arm, subject: Expr | None = None) -> None:
        def close(body: Body) -> None:
            self.finish_arm(body, call, self.out)
            self.out.append(If(tuple(self.branches.pop().arms), call.name == "oneof", call.at))

        self.open(call.name, call.at, close)
        self.branches.append(Branches(list(arms), subject))

    def finish_arm(self, body: Body, call: Call, outer: list[Node]) -> None:
        if arms := self.branches[-1].arms:
            arms[-1] = arms[-1]._replace(body=body)
        elif not is_blank(body):
            outer.append(
                Unsupported("Text before the first branch is never shown. Move it above.", call.at, (), "refusal")
            )

    def branch(self, call: Call) -> None:
        parent = _BRANCHES[call.name]
        if not self.blocks or self.blocks[-1].name != parent:
            inside = self.blocks[-1].name if self.blocks else ""
            mend = " In a <<oneof>>, give every rule its own <<when>>." if inside == "oneof" else ""
            raise Refused(f"<<{call.name}>> must be directly inside <<{parent}>>.{mend}")
        block, (arms, subject) = self.blocks[-1], self.branches[-1]
        if arms and arms[-1].test is None:
            raise Refused(f"Nothing can follow {arms[-1].at.source}. Move it to the end.")
        if call.name in ("else", "default") and call.source:
            raise Refused(f"<<{call.name}>> takes no condition. Did you mean <<elseif>>?")
        self.finish_arm(tuple(self.out), call, block.outer)
        self.out, self.style = [], block.style
        try:
            arms.append(Arm(self.test(call, subject), (), call.at))
        finally:
            needed, self.out = tuple(self.out), []
        # Hidden rolls in a test go before the whole block. One with computed bounds is made only if its turn comes.
        if parent != "oneof" and any(isinstance(node, Question) and variables(*node.arguments) for node in needed):
            skipped = (arm._replace(body=()) for arm in arms[:-1])
            needed = (If((*skipped, Arm(None, needed, call.at)), False, call.at),)
        block.outer += needed

    def test(self, call: Call, subject: Expr | None) -> Expr | None:
        if call.name in ("else", "default"):
            return None
        if subject is None:
            return self.expression(call.source, call.at)
        return Op("in", (subject, *map(self.destination, self.arguments(call, "a value"))))

    # Moving

    def macro_goto(self, call: Call) -> None:
        self.out.append(Goto(self.destination(self.arguments(call, "a passage")[0]), call.at))

    def macro_include(self, call: Call) -> None:
        self.out.append(Include(self.destination(self.arguments(call, "a passage")[0]), call.at))

    def macro_link(self, call: Call) -> None:
        first, *rest = self.arguments(call, "a label")
        target = self.destination(rest[0]) if rest else None
        link = first if isinstance(first, Link) else Link(self.label(first, call.at), target, call.at)
        self.open(call.name, call.at, lambda body: self.offer(link._replace(body=_silenced(body))))

    def macro_reveal(self, call: Call) -> None:
        label = self.label(self.destination(self.arguments(call, "a label")[0]), call.at)
        self.open(call.name, call.at, lambda body: self.offer(Link(label, None, call.at, body, action="once")))

    def macro_back(self, call: Call) -> None:
        first, *rest = self.arguments(call) or [Const(call.name.title())]
        if isinstance(first, Link):
            self.offer(first)
        elif rest or call.name == "return":
            self.offer(Link(first, self.destination(rest[0]) if rest else Var(PREVIOUS), call.at))
        else:
            self.offer(Link(first, None, call.at, action="back"))

    macro_return = macro_back

    def macro_choice(self, call: Call) -> None:
        first, *rest = self.arguments(call, "a passage")
        self.offer(
            first if isinstance(first, Link) else Link(self.destination(rest[0]) if rest else first, first, call.at)
        )

    def macro_actions(self, call: Call) -> None:
        for argument in self.arguments(call, "a passage"):
            self.offer(argument if isinstance(argument, Link) else Link(argument, argument, call.at))

    def macro_usual(self, call: Call) -> None:
        when = self.expression(call.source, call.at) if call.source else Const(True)

        def marked(body: Body) -> Body:
            return tuple(n._replace(usual=when) if isinstance(n, Link) else with_bodies(n, marked) for n in body)

        self.open(call.name, call.at, lambda body: self.out.extend(marked(body)))

    # Blocks

    def macro_nobr(self, call: Call) -> None:
        self.macro_plain_block(call)
        self.joins_lines = True

    def macro_silently(self, call: Call) -> None:
        self.block(call, lambda body: Group(body, True, call.at))

    def macro_plain_block(self, call: Call) -> None:
        self.block(call, lambda body: Group(body, False, call.at))

    def macro_timed(self, call: Call) -> None:
        """Text is shown at once. Anything more races with the player's choices."""

        def build(body: Body) -> Node:
            if any(isinstance(node, Goto | Set | Include) for node in every_node(body)):
                return Unsupported("flowrun does not run timers.", call.at, body)
            return Group(body, False, call.at)

        self.block(call, build)

    def macro_script(self, call: Call) -> None:
        code = self.read_until(r"<</script>>|<<endscript>>")
        if code is None:
            raise Refused("<<script>> is never closed. Add <</script>>.")
        self.script(code, call.at)

    def macro_foreign_block(self, call: Call) -> None:
        writes = tuple(name.lstrip("$") for name in self.PARSER.VARIABLE.findall(call.source))
        if call.name == "for":
            writes = written_by(call.source) + tuple(name for name in writes if name[0] == "_")
        self.block(
            call, lambda body: Unsupported(f"flowrun does not run <<{call.name}>>.", call.at, body, writes=writes)
        )

    def macro_foreign(self, call: Call) -> None:
        links = self.onward(call, self.quiet_arguments(call)[2:]) if call.name == "numberbox" else ()
        reason = f"flowrun does not run <<{call.name}>>."
        self.out.append(Unsupported(reason, call.at, links, writes=written_by(call.source)))


def _silenced(body: Body) -> Body:
    """A link's body prints nothing, apart from what it puts elsewhere on the page."""
    kept = (node for node in body if not isinstance(node, Text | Layout | Print | Link))
    muted = (Group((node,), True, node.at) if isinstance(node, Include) else node for node in kept)
    return tuple(with_bodies(node, _silenced) if isinstance(node, If) else node for node in muted)
