"""Numbers as text, with no more digits than are worth reading."""

import math


def plain(value: float) -> str:
    """Write a number with four digits, or "" for NaN."""
    if math.isnan(value):
        return ""
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e7 else f"{value:#.4g}"


def rounded(value: float, width: float, sign: str = "") -> str:
    """Round to the second digit of an interval's `width`. A `sign` of "+" is always shown."""
    if not 1e-6 < width < 1e7:
        return sign * (value > 0) + plain(value)
    return f"{value:{sign}z.{max(1 - math.floor(math.log10(width)), 0)}f}"
