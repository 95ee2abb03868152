"""Hooks, and the changers that are attached to them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from flowrun import limits
from flowrun.compiler.code import Code, PastLimit, Refused
from flowrun.compiler.fields import Fields
from flowrun.compiler.scanner import Match
from flowrun.compiler.scripts import written_by
from flowrun.compiler.vocabulary import Vocabulary, plain_name
from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program.expressions import FALSE, OPAQUE, TRUE, Expr, Var, applied
from flowrun.program.nodes import (
    Arm,
    Body,
    Call,
    Capture,
    If,
    Link,
    Node,
    Region,
    Set,
    Unsupported,
    Widget,
    logic_in,
)
from flowrun.program.prose import NOTICE, Text
from flowrun.story.model import Passage

HOOK = r"(?:\|[\w-]++[>)])?\[(?:=++)?"
LINK = r"\[\[(?!\[)(?:[^\[\]]++|\[(?!\[))++\]\]"
TO_HOOK = re.compile(rf"\s*+(?!{LINK})(?={HOOK})")
TO_CHANGER = re.compile(r"\s*+\+\s*+(?=\([\w-]++:|[$_]\w)")
_TO_COMMAND = re.compile(rf"\s*+(?=\([\w-]++:|{LINK})")
# Before 3.3, JavaScript could stand in an expression. Nothing else there changes a variable.
_CHANGES = re.compile(r"\.(?:push|pop|shift|unshift|splice|sort|reverse|set|add|delete)\(|\+\+|--|[^=<>!]=[^=]")
_TAG = re.compile(r"\|([\w-]++)[>)]\[|\][<(]([\w-]++)\|")
_SHOWN_LATER = re.compile(r"(?i)\((?:link-?)?(show|rerun|hide):((?:[^()\"]++|\"[^\"]*+\")*+)")


class Changer(NamedTuple):
    """Given its hook's body, it adds nodes to the output. It is a `test`, it `shows` its hook or a link for it, it
    `waits` for something to happen first, or it `hides` the hook.
    """

    apply: Callable[[Body], None]
    at: Location
    kind: Literal["test", "shows", "waits", "hides"] = "shows"
    is_later: bool = False


class Tested(NamedTuple):
    """Where the If of a conditional hook stands."""

    out: list[Node]
    place: int


@dataclass
class Scope:
    """A passage or a hook. `last` tells whether the last hook in it was shown, which is what (else:) asks."""

    temporaries: list[str] = field(default_factory=list)
    last: Tested | Expr | None = None
    is_later: bool = False


class Hooks(Fields):
    def __init__(self, passage: Passage, vocabulary: Vocabulary, *, quoted: bool = False) -> None:
        super().__init__(passage, vocabulary, quoted=quoted)
        self.changers: list[Changer] = []
        self.changers_open = 0
        self.scopes = [Scope()]
        self.hook_words: dict[str, str] = {}
        self.closer = ""
        self.on_command = False
        # For each named hook, whether this passage can "show", "rerun" or "hide" it.
        self.handled: dict[str, set[str]] = {}
        for verb, names in _SHOWN_LATER.findall(self.text):
            for name in re.findall(r"\?([\w-]+)", names):
                self.handled.setdefault(f"?{plain_name(name)}", set()).add(verb.lower())

    def error(self, reason: str, at: Location) -> None:
        self.errors[at] = reason
        self.out += [Text(" "), Text(f"[error: {at.source}]", NOTICE), Text(" ")]

    def refuse(self, refusal: Refused, at: Location, writes: tuple[str, ...] = ()) -> None:
        """Harlowe shows a mistake as an error, and goes on."""
        if refusal.cause == "mistake" and not isinstance(refusal, PastLimit):
            self.error(refusal.reason, at)
        else:
            super().refuse(refusal, at, writes)

    def as_written(self, source: str, at: Location) -> Expr:
        """A mistake spoils the whole macro."""
        try:
            expr, warning = self.understood(source, Code.whole_expression)
        except Refused as refusal:
            if refusal.cause == "mistake":
                raise
            self.refuse(refusal, at, written_by(source) if _CHANGES.search(source) else ())
            return OPAQUE
        if warning:
            self.warnings[at] = warning
        return expr

    def attach(self, changer: Changer) -> None:
        """Hold the changer for the hook, the link or the command that follows."""
        gap = TO_HOOK.match(self.text, self.position) or TO_CHANGER.match(self.text, self.position)
        if not (gap or self.vocabulary.is_before(3)):
            gap = _TO_COMMAND.match(self.text, self.position)
        if not gap:
            self.changers = []
            raise Refused("It needs a hook after it: [like this].")
        self.position = gap.end()
        self.changers.append(changer)

    def detach(self) -> None:
        """For what no changer can be attached to."""
        if self.changers:
            self.error("It needs a hook after it, or a + before the next changer.", self.changers[0].at)
            self.changers = []

    @contextmanager
    def changed(self) -> Iterator[None]:
        """Changers that are being held apply to a link or a command, but no (else:) answers to them."""
        changers, self.changers = self.changers, []
        with self.aside() as nodes:
            yield
        self.on_command = True
        self.apply(changers, tuple(nodes))
        self.on_command = False

    def apply(self, changers: list[Changer], body: Body) -> None:
        """The first changer is the outermost."""
        on_command, self.on_command = self.on_command, True
        for changer in reversed(changers[1:]):
            with self.aside() as nodes:
                changer.apply(body)
            body = tuple(nodes)
        self.on_command = on_command
        (changers[0].apply if changers else self.out.extend)(body)

    def on_hook(self, found: Match) -> None:
        is_bare = found[0] == "[" and not self.changers
        if is_bare and self.vocabulary.is_before(2) and not self.ahead(r"\]<"):  # Harlowe 1 has no such hook.
            return self.write("[")
        at, changers, self.changers = self.at(found), sorted(self.changers, key=self.depth_of), []
        if self.changers_open + len(changers) > limits.NESTING:
            raise PastLimit(f"Macros are chained past the limit of {limits.NESTING} levels.")

        def close(body: Body) -> None:
            self.changers_open -= len(changers)
            closer, self.closer, scope = self.closer, "", self.scopes.pop()
            if closer or found[0].endswith("="):
                self.add_hook(self.scoped(body, scope, at), changers, found[0].partition("[")[0] or closer[1:], at)
                return
            for changer in changers[:1]:
                self.error("The hook after it is never closed. Add a ].", changer.at)
            self.out += (Text(found[0]), *body)

        self.open(found[0], at, close)
        self.changers_open += len(changers)
        return self.scopes.append(Scope(is_later=self.scopes[-1].is_later or any(each.is_later for each in changers)))

    def depth_of(self, changer: Changer) -> int:
        """A test hides all that it is added to, but since 3.2 not a link."""
        is_link = changer.kind == "shows" and changer.is_later and not self.vocabulary.is_before(3, 2)
        return 0 if is_link else 1 if changer.kind == "test" else 2

    def on_hook_end(self, found: Match) -> None:
        while self.blocks and (self.blocks[-1].name.endswith("=") or self.blocks[-1].name[0] == "<"):
            self.close()
        if not self.blocks:
            return self.write(found[0])
        self.closer = found[0]
        return self.close()

    def declare(self, name: str) -> None:
        if name[0] == "_" and not any(name in scope.temporaries for scope in self.scopes):
            self.scopes[-1].temporaries.append(name)

    def scoped(self, body: Body, scope: Scope, at: Location) -> Body:
        """A temporary variable lasts only as long as the hook that first sets it. Where a passage shares its
        temporaries with others, or a hook runs later, it cannot be told which hook that is.
        """
        names = tuple(scope.temporaries)
        if not names or scope.is_later or self.quoted or self.shares_temporaries(names):
            return body
        return (
            (Capture(names, body, at),) if has_later_logic(body) else (*body, *(Set(name, None, at) for name in names))
        )

    def shares_temporaries(self, names: tuple[str, ...]) -> bool:
        framing = self.vocabulary.framing_text
        return self.vocabulary.may_be_included(self.passage.name) or any(name in framing for name in names)

    def add_hook(self, body: Body, changers: list[Changer], tag: str, at: Location) -> None:
        """`tag` is its name as written, such as |door> or (door|."""
        name, kinds = f"?{plain_name(tag[1:-1])}", {changer.kind for changer in changers}
        hidden = tag[-1:] == ")" or tag[:1] == "(" or "hides" in kinds
        if tag and name in self.vocabulary.sought:
            self.add_region(name, body, changers, hidden, at)
        elif not hidden:
            self.apply(changers, body)
        if kinds == {"shows"} or (changers and not self.depth_of(changers[0])):
            self.scopes[-1].last = TRUE

    def add_region(self, name: str, body: Body, changers: list[Changer], hidden: bool, at: Location) -> None:
        """A hook can be changed even while a test hides it, so the test is made before it."""
        self.hook_words.setdefault(name, "".join(node.text for node in body if isinstance(node, Text)).strip())
        if self.can_handle(name):
            shown = self.flag(name).name
            self.out += [Widget(self.key(name), (Set(shown, TRUE, at), *body), at), Set(shown, FALSE, at)]
            body = (Call(self.key(name), (), at),)
        elif hidden and self.vocabulary.finds(r"(?i)\((?:link-?)?show:"):
            body, hidden = (Unsupported("It is hidden until another macro shows it.", at, body),), False
        test = changers[0] if changers and changers[0].kind == "test" else None
        with self.aside() as nodes:
            if not hidden:
                self.apply(changers[bool(test) :], body)
        inside = tuple(nodes)
        if test:
            passed = self.new_flag(at)
            test.apply((Set(passed.name, TRUE, at),))
            inside = (
                If((Arm(applied(op.DEFINED, passed), (Set(passed.name, None, at), *inside), at),), "implied", at),
            )
        self.out.append(Region((name,), inside, at))

    def can_handle(self, name: str) -> bool:
        """Whether (show:) and (rerun:) are run for it. Once hidden again, a hook would have to keep its changes."""
        return "hide" not in self.handled.get(name, ["hide"]) and self.hooks_named[name[1:]] == 1

    @cached_property
    def hooks_named(self) -> Counter[str]:
        return Counter(plain_name("".join(tag)) for tag in _TAG.findall(self.text))

    def key(self, name: str) -> str:
        return f"{name} of {self.passage.name}"

    def flag(self, name: str) -> Var:
        return Var(f"_#showed {self.key(name)}")

    def new_flag(self, at: Location) -> Var:
        """Named for its place, since it must outlast any passage that is displayed meanwhile."""
        self.hidden_variables += 1
        return Var(f"_#{self.hidden_variables - 1} of {self.passage.name}:{at.line}")


def has_later_logic(body: Body) -> bool:
    return any(isinstance(node, Link) and node.body for node in logic_in(body))
