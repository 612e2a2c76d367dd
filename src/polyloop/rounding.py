"""Numbers with no more digits than are worth reading."""

import math

import numpy as np
from numpy.typing import NDArray


def to_digits(values: NDArray[np.float64], digits: int) -> NDArray[np.float64]:
    """Round positive numbers to so many significant digits."""
    places = (digits - 1 - np.floor(np.log10(values))).clip(max=308)
    up, down = 10 ** np.maximum(places, 0), 10 ** np.maximum(-places, 0)  # whole, and so exact
    return np.asarray(np.rint(values * up / down) / up * down)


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
