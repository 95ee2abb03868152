"""The code in a passage, put out as nodes: what flowrun can run of it, and a mark for what it cannot."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from flowrun.compiler.blocks import BlockStack
from flowrun.compiler.code import Assignment, Code, Part, Refused, Understood
from flowrun.compiler.effects import Effects, has_effects
from flowrun.compiler.scripts import calls_out, is_harmless, names_in, restarts, scripted_links, written_by
from flowrun.compiler.vocabulary import Vocabulary
from flowrun.errors import Location
from flowrun.program.expressions import OPAQUE, Const, Expr
from flowrun.program.nodes import Action, Body, Cause, Link, Unsupported
from flowrun.story.model import Passage

UNASKED = "flowrun does this only when the player takes a link."


class Statements(BlockStack):
    PARSER: ClassVar[type[Code]] = Code

    def __init__(self, passage: Passage, vocabulary: Vocabulary) -> None:
        super().__init__(passage)
        self.vocabulary = vocabulary
        self.aliases: Mapping[str, str] = {}
        self.hidden_variables = 0

    def code(self, source: str) -> Code:
        return self.PARSER(source, self.vocabulary, self.aliases)

    def understood(self, source: str, rule: Callable[[Any], Part]) -> Understood[Part]:
        """The code as one of the parser's methods reads it."""
        known, key = self.vocabulary.understood, (source, rule, *self.aliases.items())
        if (found := known.get(key)) is None:
            code = self.code(source)
            found = known[key] = Understood(rule(code), code.warning)
        return found

    def expression(self, source: str, at: Location) -> Expr:
        """The expression, after any hidden rolls and changes that it needs; or OPAQUE, after a note of why."""
        expr = self.as_written(source, at)
        return self.hoisted([expr], at)[0] if has_effects(expr) else expr

    def as_written(self, source: str, at: Location) -> Expr:
        try:
            return self.understood(source, Code.whole_expression).result
        except Refused as refusal:
            self.refuse(refusal, at, written_by(source))
            return OPAQUE

    def hoisted(self, exprs: Sequence[Expr], at: Location) -> tuple[Expr, ...]:
        effects = Effects(at, self.hidden_variables)
        pure = effects.in_order(exprs)
        self.take_nodes(effects)
        return pure

    def run(self, statements: Sequence[Assignment | Expr], at: Location) -> None:
        effects = Effects(at, self.hidden_variables)
        for statement in statements:
            effects.statement(statement)
        self.take_nodes(effects)

    def take_nodes(self, effects: Effects) -> None:
        self.out += effects.nodes
        self.hidden_variables = effects.next_name

    def assign(self, source: str, at: Location) -> None:
        try:
            self.run(self.understood(source, Code.all_statements).result, at)
        except Refused as refusal:
            if restarts(source) or (calls_out(source) and self.is_harmless(source)):
                return self.script(source, at)
            cause: Cause = "script" if refusal.cause == "foreign" and calls_out(source) else refusal.cause
            self.out.append(Unsupported(refusal.reason, at, scripted_links(source, at), cause, written_by(source)))
        return None

    def setter(self, source: str, at: Location) -> Body:
        with self.aside() as nodes:
            if source.strip():
                self.assign(source, at)
        return tuple(nodes)

    def script(self, code: str, at: Location) -> None:
        if restarts(code):
            self.unasked("restart", at)
        elif code.strip() and not self.is_harmless(code):
            self.out.append(Unsupported("It is a script.", at, scripted_links(code, at), "script", names_in(code)))

    def is_harmless(self, code: str) -> bool:
        """Where the story has a script, anything that the code calls may be that script's."""
        return not self.vocabulary.script and is_harmless(code) and not re.search(r"(?<![\w$.])(?:_\w|setup\b)", code)

    def unasked(self, action: Action, at: Location) -> None:
        """A restart or an undo. It is run only as the whole work of a link, which `Markup.offer` sees to."""
        link = Link(Const(action.title()), None, at, action=action)
        self.out.append(Unsupported(UNASKED, at, (link,)))
