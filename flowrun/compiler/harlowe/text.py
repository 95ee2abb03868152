"""Harlowe's markup, apart from its macros."""

import re
from typing import ClassVar

from flowrun.compiler.code import Refused
from flowrun.compiler.harlowe.code import STYLE, HarloweCode
from flowrun.compiler.harlowe.conditions import Conditions
from flowrun.compiler.harlowe.hooks import HOOK, LINK, TO_HOOK, Changer
from flowrun.compiler.markup import WEB_ADDRESS
from flowrun.compiler.scanner import Match
from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program.expressions import FALSE, TRUE, Const, Expr, applied
from flowrun.program.nodes import Arm, Link
from flowrun.program.prose import BOLD, ITALIC, STRIKE

_NAME = r"[0-9_]{0,30}+[A-Za-zÀ-ÿ][A-Za-z0-9_À-ÿ]*+"
_TRANSITION = re.compile(r"(?i)\((?:t8n|transition):")
_OPEN_TAG = re.compile(r"<[A-Za-z][^<>\n]*\Z")
_CHANGERS_THEN_HOOK = re.compile(r"(?:\s*+\+\s*+[$_]\w++){0,9}+(?:\s*+\+\s*+\([\w-]++:|(?<=\w)\[(?!\[[^\[]))")


class HarloweText(Conditions):
    RULES: ClassVar = {
        "nothing": r"\\\n|\n\\|^[ \t]*+(?:=++><=++|<=++>|=++>|<==++|\|=++\||=*+\|++=++|=++\|++)[ \t]*+$",
        "other_macro": r"<<[A-Za-z/=][^<>\n]*+>>",
        **Conditions.RULES,
        "broken_tag": r"""<[A-Za-z][\w-]*+\s(?:[^<>"'\n]++|"[^"\n]*+"|'[^'\n]*+'){0,99}+(?<==)["'][^\s<>]*+""",
        "link": LINK,
        "hook": HOOK,
        "hook_end": r"\](?:[<(][\w-]++\|)?",
        "verbatim": r"`++",
        "variable": f"[$_]{_NAME}",
        "collapse": r"\{=*+|\}",
        "rule": r"^[ \t]*+-{3,}+[ \t]*+$",
        "heading": r"^[ \t]*+#{1,6}",
        "item": r"^[ \t]*+(?:\*++|(?:0\.)++)[ \t]",
        "style": r"''|//|~~|\^\^|\*\*?",
    }
    OPENERS = "\\[]|`$_{}'/~^*("
    LOGIC_SIGNS = ("<", "(", "$", "_", "`", "[[[", ")[")
    STYLES: ClassVar = {"''": BOLD, "**": BOLD, "//": ITALIC, "*": ITALIC, "~~": STRIKE, "^^": 0}
    PARSER = HarloweCode

    def on_other_macro(self, found: Match) -> None:
        self.error("Harlowe's macros are written (like: this).", self.at(found))

    def on_broken_tag(self, found: Match) -> None:
        raise Refused("A quote in this tag is not closed, so a browser may hide what follows.", "foreign")

    def on_link(self, found: Match) -> None:
        at = self.at(found)
        label, target = _divided(found[0][2:-2])
        self.refuse_transition()
        with self.changed():
            self.check_name(label or target, target or label)
            self.offer(Link(self.label(Const(label or target), at), self.target(target or label, at), at))

    def refuse_transition(self) -> None:
        if any(_TRANSITION.match(changer.at.source) for changer in self.changers):
            self.changers = []
            raise Refused("A link to a passage takes (t8n-depart:) or (t8n-arrive:), not (t8n:).")

    def check_name(self, label: str, target: str) -> None:
        """Harlowe reads the name of a link's passage as markup, unless it is the whole link."""
        spared = label == target and target in self.vocabulary.passages and not self.vocabulary.is_before(3)
        names = [] if spared or "_" not in target or WEB_ADDRESS.match(target) else re.findall(f"_{_NAME}", target)
        if not self.vocabulary.is_before(2) and not self.vocabulary.temporaries.issuperset(names):
            raise Refused(f"Harlowe takes the {names[0]} in this name for a variable. Leave the _ out of the name.")

    def target(self, text: str, at: Location) -> Expr:
        """Harlowe renders a target as it does any text, unless a passage has that very name."""
        if text in self.vocabulary.passages or WEB_ADDRESS.match(text) or not re.search(r"[$_(/*'~]", text):
            return Const(text)
        return self.expression(text, at) if text.startswith("(") and ":" in text else self.label(Const(text), at)

    def on_verbatim(self, found: Match) -> None:
        self.verbatim(found, found[0], style=0) if len(found[0]) < 10 else self.write(found[0])

    def on_variable(self, found: Match) -> None:
        at = self.at(found)
        if found[0][0] == "_" and found[0] not in self.vocabulary.temporaries:
            in_a_tag = _OPEN_TAG.search(self.text, max(0, found.start() - 300), found.start())
            if not (in_a_tag or self.vocabulary.is_before(2)):
                self.errors[at] = "There is no such temporary variable. If this is text, put it between backticks."
            return self.write(found[0])
        value = self.expression(found[0], at)
        hook = TO_HOOK.match(self.text, self.position)
        if not (hook or self.changers or _CHANGERS_THEN_HOOK.match(self.text, self.position)):
            return self.show(value, at, written=found[0])
        test = applied(op.IS_NOT, value, FALSE)
        if hook and self.vocabulary.is_before(3):
            test = applied(op.WHETHER, applied(op.IS, value, STYLE), TRUE, value)
        elif hook:
            self.show(value, at, written=found[0])
            self.write(hook[0][:1])
        return self.attach(
            Changer(
                lambda body: self.add_test(Arm(test, body, at), at=at, implied=not self.vocabulary.is_before(3)),
                at,
                "test",
            )
        )

    def on_collapse(self, found: Match) -> None:
        self.joins_lines = found[0][0] == "{"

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
