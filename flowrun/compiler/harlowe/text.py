"""Harlowe's markup, apart from its macros."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ClassVar, TypeAlias

from flowrun import limits
from flowrun.compiler.blocks import Block
from flowrun.compiler.code import Refused
from flowrun.compiler.harlowe.code import HarloweCode
from flowrun.compiler.html import HtmlMarkup
from flowrun.compiler.markup import WEB_ADDRESS
from flowrun.compiler.scanner import Match
from flowrun.compiler.vocabulary import Vocabulary
from flowrun.errors import Location
from flowrun.program.expressions import Const, Expr
from flowrun.program.nodes import Arm, Body, If, Link, Unsupported
from flowrun.program.prose import BOLD, ITALIC, STRIKE, Text
from flowrun.story.model import Passage

# What a macro does to the hook attached to it: given the hook's body, it adds nodes to the output.
Changer: TypeAlias = Callable[[Body], None]

_HOOK = r"(?:\|[\w-]++[>)])?\[(?:=++)?"
# What may come between a changer and the thing that it changes.
TO_HOOK = re.compile(rf"\s*+(?={_HOOK})|\s*+\+\s*+(?=\([\w-]++:|[$_]\w)")
_TO_HOOK_OR_COMMAND = re.compile(rf"{TO_HOOK.pattern}|(?=\([\w-]++:)")
_DIRECTLY_TO_HOOK = re.compile(rf"(?={_HOOK})|\s*+\+\s*+(?=\([\w-]++:)")


class HarloweText(HtmlMarkup):
    RULES: ClassVar = {
        "nothing": r"\\\n|\n\\|^[ \t]*+(?:=++><=++|<=++>|=++>|<==++|=*+\|++=++|=++\|++)[ \t]*+$",
        **HtmlMarkup.RULES,
        "link": r"\[\[(?!\[)(?:[^\[\]]++|\[(?!\[))++\]\]",
        "hook": _HOOK,
        "hook_end": r"\](?:[<(][\w-]++\|)?",
        "verbatim": r"`++",
        "variable": r"(?:\$|(?<!\w)_)[A-Za-zÀ-ÿ][A-Za-z0-9_À-ÿ]*+(?:'s \w++)*+",
        "collapse": r"[{}]",
        "rule": r"^[ \t]*+-{3,}+[ \t]*+$",
        "heading": r"^[ \t]*+#{1,6}",
        "item": r"^[ \t]*+(?:\*++|(?:0\.)++)[ \t]",
        "style": r"''|//|~~|\^\^|\*\*?",
    }
    OPENERS = "\\[]|`$_{}'/~^*("
    LOGIC_SIGNS = ("<", "(", "$", "_", "`", "[[[", ")[")
    STYLES: ClassVar = {"''": BOLD, "**": BOLD, "//": ITALIC, "*": ITALIC, "~~": STRIKE, "^^": 0}
    PARSER = HarloweCode

    def __init__(self, passage: Passage, vocabulary: Vocabulary, *, quoted: bool = False) -> None:
        super().__init__(passage, vocabulary, quoted=quoted)
        self.changers: list[Changer] = []
        self.changers_open = 0
        self.hook_words: dict[str, str] = {}

    def attach(self, changer: Changer | None, pattern: re.Pattern[str] = _TO_HOOK_OR_COMMAND) -> bool:
        """Hold the changer for the hook that follows, if one does. A style needs no changer."""
        attached = pattern.match(self.text, self.position)
        if not attached:
            with self.changed():
                return False
        self.position = attached.end()
        self.changers += [changer] if changer else []
        return True

    @contextmanager
    def changed(self) -> Iterator[None]:
        """Changers that are being held apply to a link or a command as they do to a hook."""
        if not self.changers:
            yield
            return
        self.open_hook("command", self.passage.at)
        try:
            yield
        finally:
            self.close()

    def open_hook(self, name: str, at: Location) -> None:
        changers, self.changers = self.changers, []
        if self.changers_open + len(changers) > limits.NESTING:
            raise Refused(f"Macros are chained past the limit of {limits.NESTING} levels.")

        def close(body: Body) -> None:
            self.changers_open -= len(changers)
            outer = self.out
            for changer in reversed(changers[1:]):
                self.out = []
                changer(body)
                body = tuple(self.out)
            self.out = outer
            (changers[0] if changers else self.out.extend)(body)

        self.open(name, at, close)
        self.changers_open += len(changers)

    def on_hook(self, found: Match) -> None:
        at = self.at(found)
        if found[0].partition("[")[0].endswith(")"):
            self.changers.append(lambda body: self.hidden(body, at))
        self.open_hook(found[0], at)

    def hidden(self, body: Body, at: Location) -> None:
        if body:
            self.out.append(Unsupported("It is hidden until another macro shows it.", at, body))

    def on_hook_end(self, found: Match) -> None:
        while self.blocks and self.blocks[-1].name.endswith("="):
            self.close()
        if not self.blocks:
            return self.write(found[0])
        words = "".join(node.text for node in self.out if isinstance(node, Text)).strip()
        self.hook_words[self.blocks[-1].name[1:-2] or found[0][2:-1]] = words
        if "(" in found[0]:
            body, self.out = tuple(self.out), []
            self.hidden(body, self.blocks[-1].at)
        return self.close()

    def left_open(self, block: Block) -> None:
        if block.name == "[":
            block.outer.append(Text("["))

    def on_link(self, found: Match) -> None:
        at = self.at(found)
        label, target = _divided(found[0][2:-2])
        with self.changed():
            self.offer(Link(self.label(Const(label or target), at), self.target(target or label, at), at))

    def target(self, text: str, at: Location) -> Expr:
        """Harlowe renders a target as it does any text, unless a passage has that very name."""
        if text in self.vocabulary.passages or WEB_ADDRESS.match(text) or not re.search(r"[$_(/*'~]", text):
            return Const(text)
        return self.expression(text, at) if text.startswith("(") and ":" in text else self.label(Const(text), at)

    def on_verbatim(self, found: Match) -> None:
        self.verbatim(found, found[0], style=0) if len(found[0]) < 10 else self.write(found[0])

    def on_variable(self, found: Match) -> None:
        if found[0][0] == "_" and found[0].partition("'")[0] not in self.vocabulary.temporaries:
            return self.write(found[0])
        at = self.at(found)
        value = self.expression(found[0], at)
        if not self.attach(lambda body: self.out.append(If((Arm(value, body, at),), "first", at)), _DIRECTLY_TO_HOOK):
            self.show(value, at, written=found[0])
        return None

    def on_collapse(self, found: Match) -> None:
        self.joins_lines = found[0] == "{"

    def on_style(self, found: Match) -> None:
        """Unlike SugarCube, Harlowe leaves a marker as text unless it is closed."""
        if not self.style & self.STYLES[found[0]] and self.text.find(found[0], self.position) < 0 and found[0] != "^^":
            return self.write(found[0])
        return super().on_style(found)


def _divided(text: str) -> tuple[str, str]:
    """Label and target: the last -> or bar wins, or else the first <-."""
    arrow, bar = text.rfind("->"), text.rfind("|")
    if arrow >= 0 or bar >= 0:
        return (text[:arrow], text[arrow + 2 :]) if arrow > bar else (text[:bar], text[bar + 1 :])
    target, _, label = text.partition("<-")
    return label, target
