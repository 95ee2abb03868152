"""The Program as JSON for the page's player. templates/page/engine.js reads these shapes."""

from typing import Any

from flowrun import limits
from flowrun.analysis.entry import Entries
from flowrun.program.dice import LIMITS
from flowrun.program.expressions import OPAQUE, Const, Expr, Var
from flowrun.program.model import Program
from flowrun.program.nodes import Assert, Body, Goto, Group, If, Include, Link, Node, Print, Question, Set
from flowrun.program.prose import BREAK, NOTICE, Layout, Text


def program_data(program: Program) -> dict[str, Any]:
    entries = Entries(program)
    skipped = {name: entries.skipped_by(name) for name in program.places}
    return {
        "questions": {question.variable: _node(question) for question in entries.questions},
        "skipped": [[name, [question.variable for question in each]] for name, each in skipped.items() if each],
        "start": program.start,
        "strict": program.rules,
        "limits": {
            "hops": program.most_hops,
            "rolls": limits.JUMPS,
            "depth": limits.NESTING,
            "text": limits.TEXT_LENGTH,
            "dice": LIMITS,
        },
        "opening": _body(program.opening),
        "before": _body(program.before),
        "after": _body(program.after),
        "caption": _body(program.body(program.caption)) if program.caption else [],
        "passages": [
            [name, int(name in program.endings), _body(program.body(name))] for name in program.story.passages
        ],
    }


def _body(body: Body) -> list[Any]:
    return [_node(node) for node in body if not (isinstance(node, Link) and node.target is OPAQUE)]


def _node(node: Node) -> Any:
    match node:
        case Text(text, style, href):
            return ["text", text, style, href] if style or href else text
        case Layout(kind):
            return 0 if node == BREAK else ["layout", kind]
        case Print(expr, style):
            return ["print", _expr(expr), style]
        case Set(variable, expr):
            return ["set", variable, _expr(expr)]
        case If(arms, exclusive):
            return ["if", [[_expr(arm.test or Const(True)), _body(arm.body)] for arm in arms], exclusive]
        case Assert(test):
            return ["assert", _expr(test), node.at.source]
        case Question(kind, variable, arguments, prompt, once):
            return ["question", kind, variable, list(map(_expr, arguments)), prompt, once]
        case Link(label, target, _, body, usual, action):
            rest = [_body(body), _expr(usual), action] if body or usual or action != "stay" else []
            return ["link", _expr(label), _expr(target), *rest]
        case Goto(target, _, now):
            return ["goto", _expr(target), now]
        case Include(target):
            return ["include", _expr(target)]
        case Group(body, muted):
            return ["group", _body(body), muted]
    return ["group", [" ", ["text", node.notice, NOTICE, ""], " ", *_body(node.body)], False]


def _expr(expr: Expr | None) -> Any:
    if expr is None or isinstance(expr, Const):
        return expr and expr.value
    return ["$", expr.name] if isinstance(expr, Var) else [expr.operator, *map(_expr, expr.operands)]
