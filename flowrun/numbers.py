"""Chances and means as text."""

from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

Number: TypeAlias = Fraction | float
# The greatest float below 1, so that rounding never makes a chance look certain.
ALL_BUT_SURE = 1 - 2**-53


def fraction_text(value: Fraction) -> str:
    """Decimal has no limit on digits, where str(int) stops at a few thousand."""
    top = format(Decimal(value.numerator), "f")
    return top if value.denominator == 1 else f"{top}/{Decimal(value.denominator):f}"


def decimal_text(value: Number) -> str:
    """For a number that is known to twelve places or better, and so is not written as a fraction."""
    return f"{float(value):.13f}"


def percent(chance: Number, exact: bool = True) -> str:
    """Only an exact 0 or 1 reads as 0% or 100%."""
    hundredths = int(chance * 10_000 + Fraction(1, 2))
    if exact and chance in (0, 1):
        return f"{int(chance) * 100}%"
    return {0: "<0.01%", 10_000: ">99.99%"}.get(hundredths, f"{hundredths / 100:.2f}%")


def points(difference: Number, exact: bool = True) -> str:
    """A change of chance, in percentage points."""
    size = percent(max(difference, -difference), exact).removesuffix("%")
    return size if not difference else ("+" if difference > 0 else "−") + size


def mean_text(value: Number | None) -> str:
    if value is None:
        return "-"
    hundredths = abs(round(value * 100))
    return f"{'-' * (value < 0 and hundredths > 0)}{hundredths // 100:,}.{hundredths % 100:02}"
