"""The Program as JSON for the page's player, which templates/engine runs."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias, get_args

from flowrun import limits
from flowrun.analysis.entry import Entries
from flowrun.engine.machine import Machine
from flowrun.program import operators as op
from flowrun.program.dialects import PLAIN
from flowrun.program.dice import LIMITS
from flowrun.program.expressions import HISTORY, LAST, OPAQUE, Const, Op, Var
from flowrun.program.model import Program
from flowrun.program.nodes import (
    Arm,
    Assert,
    Body,
    Call,
    Capture,
    Each,
    Link,
    Logic,
    Loop,
    Print,
    Question,
    Table,
    Unsupported,
)
from flowrun.program.prose import BREAK, REASON, Layout, Text
from flowrun.program.values import NULL
from flowrun.program.verdicts import verdicts
from flowrun.saves.format1 import as_in_format_1, skipped_in_format_1
from flowrun.sheet.phrases import Phrases
from flowrun.theme.words import reworded

VERSION = 2
_Node: TypeAlias = Logic | Arm
_SUM_OF_DICE = re.compile(r"[-+d0-9 ]+")
# Fields that only a check or paper reads.
_UNPLAYED = ("at", "id", "keys", "stores", "headings", "reason", "cause", "writes", "verbatim", "paper", "screen")
# For each kind of node, the place, the name and the default of its other fields.
_PLAYED = {
    kind: [(at, name, kind._field_defaults.get(name)) for at, name in enumerate(kind._fields) if name not in _UNPLAYED]
    for kind in get_args(_Node)
}


def program_data(program: Program, words: Mapping[str, str] = {}) -> dict[str, Any]:
    """Its passages are encoded as they are read, which can be done once."""
    entries, frame = Entries(program), program.frame
    operators = sorted((each for each in program.mentioned if isinstance(each, op.Operator)), key=repr)
    encoder = _Encoder(_looks_inside_values(program) or needs_story_engine(program), verdicts(program), words)

    def entering(opening: Body, lead_in: Callable[[str], Body]) -> dict[str, Any]:
        lead_ins: dict[Body, list[str]] = {}
        for name in filter(entries.needs, program.places):
            lead_ins.setdefault(lead_in(name), []).append(name)
        jumps = [[names, encoder.encoded(body)] for body, names in lead_ins.items() if body]
        return {"opening": encoder.encoded(opening), "leadIns": jumps}

    now = entering(frame.opening, partial(entries.lead_in, afresh=True))
    then = entering(as_in_format_1(program).frame.opening, partial(skipped_in_format_1, entries))
    return {
        "version": VERSION,
        **now,
        "inFormat1": {key: value for key, value in then.items() if value != now[key]},
        "start": program.start,
        "rigour": int(Machine(program).rigour),
        "dialect": program.dialect.name,
        "inPlace": program.changes_in_place,
        "trail": [name for name in (LAST, HISTORY) if name in program.mentioned],
        "counted": list(program.counted),
        "takes": {each.name: each.takes for each in operators},
        "limits": {
            "hops": program.most_hops,
            "rolls": limits.JUMPS,
            "rounds": limits.ROUNDS,
            "roundsOfALoop": limits.ROUNDS_OF_A_LOOP,
            "dice": LIMITS,
        },
        "before": encoder.encoded(frame.before),
        "after": encoder.encoded(frame.after),
        "caption": encoder.encoded(program.body(frame.caption) if frame.caption else ()),
        "widgets": [[name, encoder.encoded(widget.body)] for name, widget in program.widgets.items()],
        "headings": [[name, heading] for name in program.places if (heading := program.heading(name)) != name],
        "passages": (
            [name, int(name in program.endings), encoder.encoded(program.body(name))] for name in program.story.passages
        ),
    }


def needs_full_engine(program: Program) -> bool:
    """Whether it needs what the sources label FULL: lists, records, methods, loops, widgets, or dice beyond sums."""
    rolls = (node for node in program.logic if isinstance(node, Question) and node.kind == "roll")
    return (
        _looks_inside_values(program)
        or any(isinstance(node, Loop | Each | Call | Capture) for node in program.logic)
        or not all(map(_is_a_sum, rolls))
    )


def needs_story_engine(program: Program) -> bool:
    """Whether it needs what they label STORY: changes in place, a restart, or the ways of another format."""
    restarts = any(isinstance(node, Link) and node.action == "restart" for node in program.logic)
    for_stories = (LAST, HISTORY, op.UNMARKED, op.LISTED)
    return (
        restarts
        or program.changes_in_place
        or program.dialect is not PLAIN
        or not program.mentioned.isdisjoint(for_stories)
    )


def _is_a_sum(roll: Question) -> bool:
    dice = roll.arguments[0]
    return not roll.faces and isinstance(dice, Const) and bool(_SUM_OF_DICE.fullmatch(str(dice.value)))


def _looks_inside_values(program: Program) -> bool:
    operators = (each for each in program.mentioned if isinstance(each, op.Operator))
    return program.has_collections or any(each.takes == "kind" for each in operators)


class _Encoder:
    """A node is an object with its class as `is`, and its fields that differ from their defaults. An expression is a
    constant, ["$", name] or [operator, …operands]. Plain text is a string, and a line break is 0.

    A node's `source` is there only if play may have to show it.
    """

    def __init__(self, with_sources: bool, verdicts: set[str], words: Mapping[str, str]) -> None:
        self.with_sources, self.verdicts, self.words, self.say = with_sources, verdicts, words, Phrases(words)

    def encoded(self, part: object) -> Any:
        match part:
            case Text():
                text, style, href = part
                text = self.say.media_in(text) if style else text
                return {"text": text, "style": style, **({"href": href} if href else {})} if style or href else text
            case Layout():
                return 0 if part == BREAK else {"layout": part.kind}
            case Const():
                return None if part.value is NULL else part.value
            case Var(name):
                return ["$", name]
            case Op(operator, operands):
                return [operator.name, *map(self.encoded, operands)]
            case tuple() if isinstance(part, _Node):
                return self.node(part)
            case tuple():
                return [self.encoded(each) for each in part if not (isinstance(each, Link) and each.target == OPAQUE)]
        return part

    def node(self, node: _Node) -> dict[str, Any]:
        data: dict[str, Any] = {} if isinstance(node, Arm) else {"is": type(node).__name__}
        for place, name, default in _PLAYED[type(node)]:
            if (value := node[place]) is not None and value != default:
                data[name] = self.encoded(value)
        if isinstance(node, Print) and node.style & REASON:
            name, *parts = data["expr"]
            data["expr"] = [name, *(reworded(part, self.words) if isinstance(part, str) else part for part in parts)]
        if node.id in self.verdicts:
            data["verdict"] = True
        if isinstance(node, Unsupported):
            data["notice"] = node.notice
        elif isinstance(node, Assert) or (self.with_sources and not isinstance(node, Table)):
            data["source"] = node.at.source
        return data
