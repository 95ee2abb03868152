"""Exact numbers as text."""

from decimal import Decimal
from fractions import Fraction


def fraction_text(value: Fraction) -> str:
    """Decimal has no limit on digits, where str(int) stops at a few thousand."""
    top = format(Decimal(value.numerator), "f")
    return top if value.denominator == 1 else f"{top}/{Decimal(value.denominator):f}"


def percent(chance: Fraction) -> str:
    """Only an exact 0 or 1 reads as 0% or 100%."""
    hundredths = int(chance * 10_000 + Fraction(1, 2))
    if 0 < chance < 1 and hundredths in (0, 10_000):
        return ">99.99%" if hundredths else "<0.01%"
    return f"{chance * 100}%" if chance in (0, 1) else f"{hundredths / 100:.2f}%"


def points(difference: Fraction) -> str:
    """A change of chance, in percentage points."""
    size = percent(abs(difference)).removesuffix("%")
    return "0" if not difference else ("+" if difference > 0 else "−") + size
