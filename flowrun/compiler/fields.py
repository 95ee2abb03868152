"""Text boxes, check boxes and lists. Each has its first value at once, and is asked for when its passage is shown."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from flowrun.compiler.code import Assignment
from flowrun.compiler.html import HtmlMarkup
from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, applied, variables
from flowrun.program.nodes import (
    Arm,
    Body,
    Call,
    Capture,
    If,
    Include,
    Link,
    Node,
    Print,
    Question,
    QuestionKind,
    Region,
    Revise,
    Set,
    logic_in,
    with_bodies,
)
from flowrun.program.prose import Text

_LONGEST_PROMPT, _CHOOSE = 80, "Choose one"
_WORDS_AFTER = pattern(r"(?:\s?</?(?:label|span|b|i)\b[^<>]*>)*+([^<>\[\]{}()|\n]*+)")
_INCLUDED = r"""(?:<<include|\(display:|\{embed passage:)\s*+(?:["']|\[\[)([^"'\]\n]++)"""
Option = tuple[Expr, Expr]
Meaning = Callable[[Expr], Expr]


class Field(NamedTuple):
    """`name` is its variable as written, such as "pc.hp". The answer of one that cycles stands `in_text` too."""

    target: Var | Op
    name: str
    prompt: str
    at: Location
    in_text: bool = False


class Fields(HtmlMarkup):
    has_fields = False

    def read(self) -> None:
        super().read()
        if self.has_fields and not (self.is_a_part or any(map(_may_stay, logic_in(tuple(self.out))))):
            self.out = list(_without_amending(tuple(self.out)))

    @property
    def is_a_part(self) -> bool:
        """Whether it is shown inside other passages, which may have links of their own."""
        is_framing = not {"widget", "header", "footer"}.isdisjoint(self.passage.tags)
        return is_framing or self.passage.name in self.vocabulary.finds(_INCLUDED)

    def ask(self, target: Var | Op, name: str, question: Question) -> None:
        """The answer for a member is known by that member's own spelling, as in --set pc.hp=3, until it is stored."""
        if isinstance(target, Var):
            self.out.append(question._replace(variable=target.name))
            return
        with self.aside() as nodes:
            self.out.append(question._replace(variable=name, once=False))
            self.run([Assignment(target, Var(name))], question.at)
            self.out.append(Set(name, None, question.at))
        unanswered = Arm(applied(op.NOT, applied(op.DEFINED, target)), tuple(nodes), question.at)
        self.out += [If((unanswered,), "first", question.at)] if question.once else nodes

    def text_box(self, field: Field, default: Expr, *, numeric: bool = False) -> None:
        target, name, prompt, at, _ = field
        self.run([Assignment(target, default)], at)
        with self.aside() as nodes:
            self.ask(target, name, Question("write", "", (target,), prompt or "Your answer", False, at))
            self.run([Assignment(target, applied(op.NUMBER, target))] * numeric, at)
        self.out += self.asking(tuple(nodes), prompt or "Your answer", at)

    def check_box(self, field: Field, off: Expr, on: Expr, ticked: Expr) -> None:
        plain = (off, on) == (Const(False), Const(True))
        self.choice(field, "yesno", (), ticked, None if plain else lambda answer: applied(op.WHETHER, answer, on, off))

    def list_box(self, field: Field, options: Sequence[Option], first: Expr) -> None:
        """Each option is a label and a value, and `first` is a label. A lone option may be a list of both."""
        pairs = [(label, value) for label, value in options if label != value]
        labels = tuple(label for label, _ in options)
        self.choice(field, "pick", labels, first, (lambda answer: matched(answer, pairs, answer)) if pairs else None)

    def choice(
        self, field: Field, kind: QuestionKind, labels: tuple[Expr, ...], first: Expr, value: Meaning | None
    ) -> None:
        """An answer that is not itself the `value` has a variable of its own, and in a loop one for each round."""
        target, name, prompt, at, in_text = field
        answer = target if isinstance(target, Var) and not value else Var(f"_#{name}")
        with self.aside() as storing:
            self.run([] if answer is target else [Assignment(target, value(answer) if value else answer)], at)
        self.out += [Set(answer.name, first, at), *storing]
        if in_text:
            words = (Print(answer, self.style, at),)
            self.out.append(Region((region_at(at),), words, at))
            storing.append(Revise("replace", region_at(at), words, at))
        links = self.asking(
            (Question(kind, answer.name, labels, prompt or _CHOOSE, False, at), *storing), prompt or _CHOOSE, at
        )
        self.out += [Capture((answer.name,), links, at)] if len(variables(target)) > 1 else links

    def asking(self, body: Body, prompt: str, at: Location) -> Body:
        self.has_fields = True
        return Link(Const(prompt), None, at, body, action="soon"), Link(
            Const(f"Change: {prompt}"), None, at, body, amends=True
        )

    def words_before(self) -> str:
        recent = (node for node in reversed(self.out[-9:]) if not isinstance(node, Set))
        line = [node.text for node in takewhile(lambda node: isinstance(node, Text), recent) if isinstance(node, Text)]
        return _as_prompt("".join(reversed(line)))

    def words_after(self) -> str:
        found = _WORDS_AFTER.match(self.text, self.position)
        return _as_prompt(found[1] if found else "")


def region_at(at: Location) -> str:
    """A name for a region that the author gave none."""
    return f"{at.passage}:{at.line}:{at.column}"


def matched(subject: Expr, pairs: Sequence[Option], otherwise: Expr) -> Expr:
    """The second of the pair whose first is the subject."""
    for key, value in reversed(pairs):
        otherwise = applied(op.WHETHER, applied(op.IS, subject, key), value, otherwise)
    return otherwise


def _as_prompt(words: str) -> str:
    words = " ".join(words.split()).strip(":, ")
    return words if len(words) <= _LONGEST_PROMPT and any(map(str.isalnum, words)) else ""


def _may_stay(node: Node) -> bool:
    """Whether it may offer a link after which the passage is still on show."""
    stays = isinstance(node, Link) and node.target is None and node.action in ("stay", "once") and not node.amends
    return stays or isinstance(node, Include | Call)


def _without_amending(body: Body) -> Body:
    """Where every link leaves the passage, nothing has read the answer yet, and an undo takes it back."""
    return tuple(with_bodies(node, _without_amending) for node in body if not (isinstance(node, Link) and node.amends))
