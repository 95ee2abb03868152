"""Markup that is joined together from strings and values. It is read with a hole in the place of each value."""

from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, Op, applied, parts
from flowrun.program.nodes import Body, Link, Node, Print, Unsupported, expressions_of, logic_in, with_bodies
from flowrun.program.prose import CHOICE, Text

# A character for private use stands in some markup for each value that is joined into it.
FIRST_HOLE = 0xF0000
HOLE = pattern("([\U000f0000-\U000ffffd])")


def joined_pieces(expr: Expr) -> list[Expr]:
    """What + joins into text. Sums that come before the first string are numbers, and stay whole."""
    if isinstance(expr, Op) and expr.operator is op.ADD and any(_is_text(each) for each in _summands(expr)):
        return [*joined_pieces(expr.operands[0]), *joined_pieces(expr.operands[1])]
    return [expr]


def filled(body: Body, values: list[Expr], at: Location) -> Body | None:
    """The body with each hole in its text and links filled; or None if a hole is in code, which it would change."""

    def pieces(text: str) -> list[Expr]:
        return [
            values[ord(each) - FIRST_HOLE] if HOLE.match(each) else Const(each) for each in HOLE.split(text) if each
        ]

    def whole(expr: Expr) -> Expr:
        holed = isinstance(expr, Const) and isinstance(expr.value, str) and HOLE.search(expr.value)
        return applied(op.TEXT, *pieces(holed.string)) if holed else expr

    def new(node: Node) -> Body:
        if isinstance(node, Text) and node.style & CHOICE and HOLE.search(node.text):
            return (Print(whole(Const(node.text)), node.style, at),)
        if isinstance(node, Text) and HOLE.search(node.text):
            shown = pieces(node.text)
            return tuple(
                Text(str(e.value), node.style) if isinstance(e, Const) else Print(e, node.style, at) for e in shown
            )
        if isinstance(node, Link):
            node = node._replace(label=whole(node.label), target=node.target and whole(node.target))
        return (with_bodies(node, inside),)

    def inside(nodes: Body) -> Body:
        return tuple(each for node in nodes for each in new(node))

    result = inside(body)
    code = parts(*[expr for node in logic_in(result) for expr in expressions_of(node)])
    spoilt = any(isinstance(part, Const) and HOLE.search(str(part.value)) for part in code)
    return None if spoilt or any(isinstance(node, Unsupported) for node in logic_in(result)) else result


def _summands(expr: Expr) -> list[Expr]:
    return (
        [*_summands(expr.operands[0]), expr.operands[1]] if isinstance(expr, Op) and expr.operator is op.ADD else [expr]
    )


def _is_text(expr: Expr) -> bool:
    return isinstance(expr, Const) and isinstance(expr.value, str)
