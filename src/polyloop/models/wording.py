"""Writing one prediction for a reader."""

from dataclasses import replace
from functools import partial

import numpy as np

from polyloop.data.conversion import convert, unit_under_log
from polyloop.data.prediction import Prediction
from polyloop.models.card import Predicted
from polyloop.rounding import rounded


def everyday_unit(stated: Predicted) -> str:
    """Return °C for a temperature, and Barrer for its logarithm; or else the unit as it is."""
    return "°C" if stated.is_temperature else unit_under_log(stated.unit) or stated.unit


def in_unit(found: Prediction, stated: Predicted, unit: str) -> tuple[Prediction, Predicted]:
    """Convert one target's values and intervals to another `unit` of the same quantity."""
    if unit == stated.unit:
        return found, stated
    converted = np.vectorize(partial(convert, unit=stated.unit, wanted=unit), [float])
    ends = {name: converted(getattr(found, name)) for name in ("values", "low", "high")}
    spans_decades = stated.logarithmic or bool(unit_under_log(stated.unit))
    logarithmic = spans_decades and not unit_under_log(unit)
    return replace(found, **ends), replace(stated, unit=unit, logarithmic=logarithmic)


def value_and_interval(found: Prediction, stated: Predicted) -> tuple[str, str]:
    """Write a value and its interval, or a class and the likeliest ones' probabilities.

    Numbers are rounded to suit the interval's width. A missing interval gives "".
    """
    if classes := stated.classes:
        ranked = sorted(zip(found.probabilities, classes, strict=False), key=lambda x: -x[0])
        return ranked[0][1], ", ".join(f"{name} {chance:.0%}" for chance, name in ranked[:3])
    width = float(found.high - found.low)
    numbers = map(float, (found.values, found.low, found.high))
    value, low, high = (rounded(x, min(width, x) if stated.logarithmic else width) for x in numbers)
    return value, low and f"{low} to {high}"
