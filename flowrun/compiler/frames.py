"""Gives the special passages their parts."""

from flowrun.compiler.formats import roles_in
from flowrun.program import operators as op
from flowrun.program.exits import exits_of
from flowrun.program.expressions import LAST, Const, Var, applied, shared_by
from flowrun.program.model import Frame, Program
from flowrun.program.nodes import (
    Arm,
    Body,
    Change,
    Goto,
    Group,
    If,
    Include,
    Link,
    Node,
    Question,
    Region,
    Set,
    numbered,
)
from flowrun.program.prose import Layout

_PARAGRAPH = Layout("paragraph")


def frame_of(program: Program) -> Frame:
    roles, start = roles_in(program.story, program.format), program.start
    is_sugarcube = program.format == "sugarcube"

    def included(name: str, *, muted: bool = False) -> Node:
        include = Include(Const(name), program.story.passages[name].at)
        return Group((include,), True, include.at) if muted or name in roles.silent else include

    opening = tuple(included(name, muted=is_sugarcube) for name in roles.first)
    before = tuple(node for name in roles.before for node in (included(name), _PARAGRAPH))
    if not is_sugarcube and any(map(_belongs_to_a_passage, program.with_includes(opening))):
        at = program.story.passages[roles.first[0]].at
        first_turn = Arm(applied(op.IS, Var(LAST), Const("")), (*opening, _PARAGRAPH), at)
        opening, before = (), (If((first_turn,), "implied", at), *before)

    caption = program.body(roles.caption) if roles.caption else ()
    under = [roles.caption] if roles.caption and _needs_the_page(caption, program) else []
    after = tuple(node for name in roles.after + under for node in (_PARAGRAPH, included(name)))
    if roles.caption and not under and any(map(_lasts, program.with_includes(caption))):
        after += (included(roles.caption, muted=True),)
    notes = [*roles.first[::-1], *roles.late] if is_sugarcube else []
    return Frame(
        opening=numbered(opening, "#opening"),
        before=numbered(before, "#before"),
        after=numbered(after, "#after"),
        caption=None if under else roles.caption,
        notes=notes,
        special=frozenset(roles.special - {start}),
        placeless=frozenset({*notes, *filter(None, [roles.caption])} - {start}),
    )


def _belongs_to_a_passage(node: Node) -> bool:
    """Harlowe shows its startup passages as part of the first one, which matters if they hold any of these."""
    return isinstance(node, Link | Goto | Region)


def _lasts(node: Node) -> bool:
    return isinstance(node, Set) and node.variable[0] != "_"


def _needs_the_page(caption: Body, program: Program) -> bool:
    """A status line cannot hold choices, roll for good, or change a list. One that does is shown under the passage."""
    logic = list(program.with_includes(caption))
    rolls = any(isinstance(node, Question) for node in logic) and any(map(_lasts, logic))
    changes = any(
        isinstance(node, Change) and any(name[0] != "_" for name in shared_by(node.expr.operands[0])) for node in logic
    )
    return any(exits_of(caption)) or rolls or changes
