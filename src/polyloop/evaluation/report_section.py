"""The part of a report that is about one target: its dots, its axes and its tables."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.dataset import Dataset
from polyloop.data.prediction import Prediction
from polyloop.data.scales import Scale
from polyloop.models.scores import on_scale, probability_of
from polyloop.rounding import plain

WORST = 8  # how many of the worst predictions are pictured
_CHANCES = 0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97, 1  # the edges of the bins of probabilities
_FRAME = 50, 390  # where an axis begins and ends, in a picture that is 400 units square


def section_of(
    data: Dataset, place: int, rows: Array, found: Prediction, shown: Array, places: Array
) -> dict[str, Any]:
    """Lay out the target at `place`, from its predictions for the held-out `rows`.

    `shown` selects those of them that are drawn, and `places` are where they lie in the map.
    """
    column, scale, actual = data.columns[place], data.scales[place], data.measured[rows, place]
    errors = errors_of(data, place, rows[shown], found[shown])
    points = _points(column.classes, actual[shown], found[shown], errors, places)
    if column.classes:
        parts: dict[str, Any] = {
            "reliability": _reliability(actual, found.probabilities[:, : len(column.classes)])
        }
    else:
        parts = _parity(scale, actual[shown], found.values[shown], points)
        parts |= {"coverage": _coverage(scale, actual, found)}
    ranked = [point["actual"] for point in sorted(points, key=itemgetter("rank"))] or [""]
    return parts | {
        "name": column.name,
        "classes": column.classes,
        "scale": scale,
        "limits": int((np.isnan(data.measured) > np.isnan(data.values))[:, place].sum()),
        "points": points,
        "range": (ranked[0], ranked[-1]),
        "worst": sorted(points, key=itemgetter("error"), reverse=True)[:WORST],
    }


def errors_of(data: Dataset, place: int, rows: Array, found: Prediction) -> Array:
    """Measure how wrong each row is: on its target's scale, or by the chance of a wrong class."""
    actual, scale = data.measured[rows, place], data.scales[place]
    if data.columns[place].classes:
        return 1 - probability_of(actual, found.probabilities)
    return np.asarray(np.abs(on_scale(scale, found.values, actual) - scale.forward(actual)))


def _points(
    classes: Sequence[str], actual: Array, found: Prediction, errors: Array, places: Array
) -> list[dict[str, Any]]:
    """Describe one target's dots. Each array has a row for each drawn polymer."""
    known = np.flatnonzero(np.isfinite(errors))
    distinct, ranks = np.unique(actual[known], return_inverse=True)
    points = []
    for row, rank in zip(known.tolist(), ranks / max(len(distinct) - 1, 1), strict=True):
        pair = actual[row], found.values[row]
        given, predicted = (classes[int(x)] if classes else plain(x) for x in pair)
        if classes:
            doubt = f"{np.nanmax(found.probabilities[row]):.0%}"
        else:
            doubt = f"{plain(found.low[row])} to {plain(found.high[row])}"
        texts = {"actual": given, "predicted": predicted, "doubt": doubt}
        facts = {"polymer": row, "error": errors[row], "outside": found.in_domain[row] == 0}
        points.append(texts | facts | {"map": places[row], "rank": rank})
    return points


def _parity(
    scale: Scale, actual: Array, predicted: Array, points: Sequence[dict[str, Any]]
) -> dict[str, Any]:
    """Lay out a parity plot: the place of each of `points`, and the ticks of the axes."""
    rows = [point["polymer"] for point in points]
    across, up = scale.forward(actual[rows]), on_scale(scale, predicted[rows], actual)
    limits = _axis_limits(np.r_[across, up])
    ticks = _ticks(limits, 1 if scale.logarithmic and limits[1] - limits[0] > 2 else 0)
    labels = (f"{float(f'{10**x:.3g}') if scale.logarithmic else x:g}" for x in ticks)
    return {
        "parity": [
            (_position(x, limits), 400 - _position(y, limits))
            for x, y in zip(across, up, strict=True)
        ],
        "ticks": [(_position(x, limits), label) for x, label in zip(ticks, labels, strict=True)],
    }


def _reliability(actual: Array, probabilities: Array) -> list[dict[str, Any]]:
    """Compare the probability of the predicted class with how often it was right, in bins."""
    known = np.isfinite(actual + probabilities[:, 0])
    given, is_right = (
        probabilities[known].max(axis=1),
        probabilities[known].argmax(1) == actual[known],
    )
    bins = np.digitize(given, _CHANCES[1:-1])
    return [
        {
            "title": f"{_CHANCES[n]:.0%} to {_CHANCES[n + 1]:.0%}",
            "rows": int((bins == n).sum()),
            "given": given[bins == n].mean(),
            "right": is_right[bins == n].mean(),
        }
        for n in np.unique(bins).tolist()
    ]


def _axis_limits(values: Array) -> tuple[float, float]:
    """Return the range of some values with a small margin at each end."""
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    margin = 0.04 * (high - low) or 1
    return low - margin, high + margin


def _position(value: float, limits: tuple[float, float]) -> float:
    """Convert a value to its horizontal coordinate in the parity plot."""
    return round(float(np.interp(value, limits, _FRAME)), 1)


def _ticks(limits: tuple[float, float], least_step: float) -> Array:
    """Return about seven round values, or fewer, between the limits of an axis."""
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10((limits[1] - limits[0]) / 7))
    step = max(steps[(limits[1] - limits[0]) / steps <= 7][0], least_step)
    return np.asarray(np.arange(np.ceil(limits[0] / step), limits[1] / step) * step + 0.0)


def _coverage(scale: Scale, actual: Array, found: Prediction) -> list[dict[str, Any]]:
    """Score the intervals on all rows and on subsets, since they should hold for each alike."""
    known = np.isfinite(found.values - actual)
    values, low, high = (
        on_scale(scale, x[known], actual) for x in (found.values, found.low, found.high)
    )
    actual = scale.forward(actual[known])
    errors, widths, is_covered = values - actual, high - low, (low <= actual) & (actual <= high)
    narrow, _, wide = np.array_split(np.argsort(widths, kind="stable"), 3)
    kinds = {
        "all": np.arange(len(errors)),
        "the third with the narrowest intervals": narrow,
        "the third with the widest": wide,
        "in the domain": np.flatnonzero(found.in_domain[known] == 1),
        "out of the domain": np.flatnonzero(found.in_domain[known] == 0),
    }
    return [
        {
            "title": title,
            "rows": len(rows),
            "coverage": is_covered[rows].mean(),
            "width": widths[rows].mean(),
            "rmse": np.sqrt(np.mean(errors[rows] ** 2)),
        }
        for title, rows in kinds.items()
        if len(rows)
    ]
