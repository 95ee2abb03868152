"""Text boxes, check boxes and lists. Each has its first value at once, and is asked for when its passage is shown."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile

from flowrun.compiler.code import Assignment
from flowrun.compiler.html import HtmlMarkup
from flowrun.errors import Location
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, Var, applied, variables
from flowrun.program.nodes import Arm, Body, Capture, If, Link, Node, Question, Set, logic_in, with_bodies
from flowrun.program.prose import Text

_LONGEST_PROMPT = 80
_WORDS_AFTER = re.compile(r"(?:\s?</?(?:label|span|b|i)\b[^<>]*>)*+([^<>\[\]{}()|\n]*+)")
Option = tuple[Expr, Expr]


class Fields(HtmlMarkup):
    """A field's `name` is its variable as written, such as "pc.hp"."""

    has_fields = False

    def read(self) -> None:
        super().read()
        if self.has_fields and not any(map(_stays, logic_in(tuple(self.out)))):
            self.out = list(_without_amending(tuple(self.out)))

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

    def text_box(self, target: Var | Op, name: str, default: Expr, at: Location, *, numeric: bool = False) -> None:
        self.run([Assignment(target, default)], at)
        prompt = self.words_before() or "Your answer"
        with self.aside() as nodes:
            self.ask(target, name, Question("write", "", (target,), prompt, False, at))
            self.run([Assignment(target, applied(op.NUMBER, target))] * numeric, at)
        self.field(tuple(nodes), prompt, at)

    def check_box(
        self, target: Var | Op, name: str, options: Sequence[Expr], ticked: Expr, prompt: str, at: Location
    ) -> None:
        """`options` are the values for when it is clear and for when it is ticked."""
        off, on = options
        question = Question("yesno", "", (), prompt or name, False, at)
        if (off, on) == (Const(False), Const(True)) and isinstance(target, Var):
            self.out.append(Set(target.name, ticked, at))
            self.field((question._replace(variable=target.name),), question.prompt, at)
        else:
            self.by_way_of(target, name, question, ticked, lambda answer: applied(op.WHETHER, answer, on, off))

    def list_box(
        self, target: Var | Op, name: str, options: Sequence[Option], first: Expr, prompt: str, at: Location
    ) -> None:
        """Each option is a label and a value, and `first` is a label. A lone option may be a list of both."""
        question = Question("pick", "", tuple(label for label, _ in options), prompt or name, False, at)
        if isinstance(target, Var) and all(label == value for label, value in options):
            self.out.append(Set(target.name, first, at))
            self.field((question._replace(variable=target.name),), question.prompt, at)
        else:
            pairs = [(label, value) for label, value in options if label != value]
            self.by_way_of(target, name, question, first, lambda answer: matched(answer, pairs, answer))

    def by_way_of(
        self, target: Var | Op, name: str, question: Question, first: Expr, value: Callable[[Expr], Expr]
    ) -> None:
        """For a field whose answer is not itself the value. In a loop, each round has its own."""
        answer, at = Var(f"_#{name}"), question.at
        with self.aside() as storing:
            self.run([Assignment(target, value(answer))], at)
        self.out += [Set(answer.name, first, at), *storing]
        asking = (question._replace(variable=answer.name), *storing)
        if isinstance(target, Op) and len(variables(target)) > 1:
            with self.aside() as links:
                self.field(asking, question.prompt, at)
            self.out.append(Capture((answer.name,), tuple(links), at))
        else:
            self.field(asking, question.prompt, at)

    def field(self, asking: Body, prompt: str, at: Location) -> None:
        self.has_fields = True
        self.out += [
            Link(Const(prompt), None, at, asking, action="soon"),
            Link(Const(f"Change: {prompt}"), None, at, asking, amends=True),
        ]

    def words_before(self) -> str:
        line = list(
            takewhile(
                lambda node: isinstance(node, Text), (n for n in reversed(self.out[-9:]) if not isinstance(n, Set))
            )
        )
        return _as_prompt("".join(node.text for node in reversed(line) if isinstance(node, Text)))

    def words_after(self) -> str:
        found = _WORDS_AFTER.match(self.text, self.position)
        return _as_prompt(found[1] if found else "")


def matched(subject: Expr, pairs: Sequence[Option], otherwise: Expr) -> Expr:
    """The second of the pair whose first is the subject."""
    for key, value in reversed(pairs):
        otherwise = applied(op.WHETHER, applied(op.IS, subject, key), value, otherwise)
    return otherwise


def _as_prompt(words: str) -> str:
    words = " ".join(words.split()).strip(":, ")
    return words if len(words) <= _LONGEST_PROMPT and any(map(str.isalnum, words)) else ""


def _stays(node: Node) -> bool:
    return isinstance(node, Link) and node.target is None and node.action in ("stay", "once") and not node.amends


def _without_amending(body: Body) -> Body:
    """Where every link leaves the passage, nothing can come between an answer and a change to it."""
    return tuple(with_bodies(node, _without_amending) for node in body if not (isinstance(node, Link) and node.amends))
