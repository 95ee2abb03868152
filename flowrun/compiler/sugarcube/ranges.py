"""The ranges that head a table's rows and columns, such as "3-4", "12+" and "-4 or less", as tests of its key."""

import re
from collections.abc import Sequence

from flowrun.compiler.code import Refused
from flowrun.errors import Location
from flowrun.patterns import pattern
from flowrun.program import operators as op
from flowrun.program.expressions import Const, Expr, applied
from flowrun.program.values import Number, number
from flowrun.story.ranges import DASHES, OPEN, SEPARATOR, SPAN, THE_REST, THOUSANDS

_THOUSANDS, _SPAN = pattern(THOUSANDS), pattern(SPAN)
_OPEN = {each: pattern(OPEN[each.name]) for each in (op.AT_LEAST, op.AT_MOST, op.ABOVE, op.BELOW)}
_FORMS = 'Write it like "3", "3-4", "12+" or "-4 or less".'


def tests_of(key: Expr, ranges: Sequence[tuple[str, Location]]) -> list[Expr | None]:
    """A test for each range, or None for the last if it takes what the others leave."""
    lists = [_parts(written) for written, _ in ranges]
    numeric = {part: test for parts in lists for part in parts if (test := _numeric(key, part))}
    tests: list[Expr | None] = []
    for (written, at), parts in zip(ranges, lists, strict=True):
        takes_the_rest = written.lower() in THE_REST
        if takes_the_rest and len(tests) + 1 < len(ranges):
            raise Refused("This takes what the others leave. Move it to the end.", at=at)
        # Among numbers, words with a figure in them are a slip of the pen.
        if not all(parts) or (numeric and any(re.search(r"\d", part) for part in parts if part not in numeric)):
            heading = f"If this row is the headings, start it with !, as in |!{written}|. " * (
                not tests and bool(written)
            )
            raise Refused(f"This is not a range. {heading}{_FORMS}", at=at)
        if any(re.fullmatch(r"[1-9] ?- ?0", plain_figures(part)) for part in parts):
            raise Refused(f'The 0 may be a d10\'s ten. Write "{written[0]}-10" or "0-{written[0]}".', at=at)
        if len(parts) > 1 and numeric.keys().isdisjoint(parts):  # A comma may be part of a name.
            parts.append(" ".join(written.split()))
        named = [numeric.get(part) or applied(op.CALLED, key, Const(part)) for part in parts]
        tests.append(None if takes_the_rest else _any(named))
    return tests


def plain_figures(text: str) -> str:
    """The text with every kind of dash as a hyphen, and no commas between thousands."""
    return _without_thousands(re.sub(DASHES, "-", text))


def is_numeric(written: str) -> bool:
    return all(_numeric(Const(0), part) for part in _parts(written))


def _without_thousands(text: str) -> str:
    return _THOUSANDS.sub(lambda figure: figure[0].replace(",", ""), text)


def _parts(written: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(SEPARATOR, _without_thousands(written))]


def _any(tests: list[Expr]) -> Expr:
    """In halves, so that a long list makes no deep tree."""
    half = len(tests) // 2
    return applied(op.OR, _any(tests[:half]), _any(tests[half:])) if half else tests[0]


def _numeric(key: Expr, written: str) -> Expr | None:
    text = plain_figures(written.lower())
    if span := _SPAN.fullmatch(text):
        low, high = sorted(map(_figure, (span[1], span[2] or span[1])))
        if low == high:
            return applied(op.EQUAL, key, Const(low))
        return applied(op.AND, applied(op.AT_LEAST, key, Const(low)), applied(op.AT_MOST, key, Const(high)))
    for comparison, form in _OPEN.items():
        if found := form.fullmatch(text):
            return applied(comparison, key, Const(_figure(next(filter(None, found.groups())))))
    return None


def _figure(text: str) -> Number:
    """Percentile dice show 100 as 00."""
    return 100 if text == "00" else number(text)
