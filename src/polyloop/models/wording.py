"""Writing one prediction for a reader."""

from polyloop.data.prediction import Prediction
from polyloop.models.card import Predicted
from polyloop.rounding import rounded


def value_and_interval(found: Prediction, stated: Predicted) -> tuple[str, str]:
    """Write a value and its interval, or a class and the likeliest ones' probabilities.

    Numbers are rounded to suit the interval's width. A missing interval gives "".
    """
    if classes := stated.classes:
        ranked = sorted(zip(found.probabilities, classes, strict=False), key=lambda x: -x[0])
        return ranked[0][1], ", ".join(f"{name} {chance:.0%}" for chance, name in ranked[:3])
    width, numbers = (
        float(found.high - found.low),
        map(float, (found.values, found.low, found.high)),
    )
    value, low, high = (rounded(x, min(width, x) if stated.logarithmic else width) for x in numbers)
    return value, low and f"{low} to {high}"
