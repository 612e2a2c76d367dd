"""Scores of predictions, for one split and over several."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.prediction import Prediction
from polyloop.data.scales import Scale
from polyloop.data.targets import Target
from polyloop.uncertainty.chances import error_correlations

Scores = dict[str, Any]  # numbers, with None for one that is undefined
CLASS_SCORES = (
    *("n", "accuracy", "auc", "log_loss", "calibration_error"),
    *("baseline_accuracy", "baseline_log_loss"),
)


def score(actual: Array, predicted: Array) -> dict[str, float]:
    """Score the predictions of the known values of one target. An undefined score is NaN."""
    known = ~np.isnan(actual)
    if not known.any():
        return {"n": 0, "rmse": np.nan, "mae": np.nan, "r2": np.nan}
    actual, errors = actual[known], (predicted - actual)[known]
    squared = float(np.mean(errors**2))
    r2 = 1 - squared / float(actual.var()) if np.ptp(actual) > 0 else np.nan
    return {"n": len(errors), "rmse": squared**0.5, "mae": float(np.abs(errors).mean()), "r2": r2}


def with_error_correlations(
    scores: Mapping[str, Scores], targets: Sequence[Target], errors: Array
) -> dict[str, Scores]:
    """Add to the numeric targets' `scores` how their held-out `errors` go with each other's."""
    numeric = {n: target.name for n, target in enumerate(targets) if not target.classes}
    found, correlations = dict(scores), error_correlations(errors)
    for place, name in numeric.items():
        own = {other: float(correlations[place, n]) for n, other in numeric.items() if n != place}
        if own := {other: each for other, each in own.items() if each}:
            found[name] = {**found[name], "error_correlations": own}
    return found


def average(splits: Sequence[Mapping[str, float]]) -> Scores:
    """Average each score over the splits that have it, and add the spread of the chief ones."""
    means: Scores = {}
    for name in splits[0]:
        values = np.array([split[name] for split in splits], float)
        values = values[~np.isnan(values)]
        means[name] = float(values.mean()) if len(values) else None
        if name in ("rmse", "r2", "auc"):
            means[f"{name}_std"] = float(values.std(ddof=1)) if len(values) > 1 else None
    return means


def interval_scores(
    scale: Scale, actual: Array, low: Array, high: Array, confidence: float
) -> dict[str, float]:
    """Score intervals on `scale`. The interval score is the width plus a fine for each miss.

    See Gneiting and Raftery, J. Am. Stat. Assoc. 102, 359 (2007).
    """
    low, high = on_scale(scale, low, actual), on_scale(scale, high, actual)
    actual = scale.forward(actual)
    missed = np.abs(actual - np.clip(actual, low, high))
    each = {
        "coverage": missed == 0,
        "interval_width": high - low,
        "interval_score": high - low + 2 * missed / (1 - confidence),
    }
    known = ~np.isnan(missed)
    return {name: float(v[known].mean()) if known.any() else np.nan for name, v in each.items()}


def class_scores(actual: Array, probabilities: Array, shares: Sequence[float]) -> dict[str, float]:
    """Score the probabilities of one target's classes, whose `shares` in training are the baseline.

    `actual` holds the true classes' places. With more than two classes, the AUC is the mean of each
    against the rest.
    """
    known = ~np.isnan(actual)
    if not known.any():
        return dict.fromkeys(CLASS_SCORES, np.nan) | {"n": 0}
    places, given = actual[known].astype(int), probabilities[known, : len(shares)]
    truth = places[:, None] == np.arange(len(shares))
    areas = [_auc(*each) for each in zip(truth.T, given.T, strict=True) if np.ptp(each[0] * 1)]
    found = (
        len(places),
        np.mean(given.argmax(axis=1) == places),
        np.mean(areas) if areas else np.nan,
        -np.log(np.maximum(given[truth], 1e-6)).mean(),
        calibration_error(places, given),
        np.mean(places == np.argmax(shares)),
        -np.log(shares)[places].mean(),
    )
    return dict(zip(CLASS_SCORES, map(float, found), strict=True)) | {"n": len(places)}


def probability_of(actual: Array, probabilities: Array) -> Array:
    """Return the probability that each row's true class was given, or NaN if it has none."""
    own = probabilities[np.arange(len(actual)), np.nan_to_num(actual).astype(int)]
    return np.where(np.isnan(actual), np.nan, own)


def calibration_error(actual: Array, probabilities: Array) -> float:
    """Return the mean gap between a class's probability and how often it came true, in ten bins."""
    known, classes = ~np.isnan(actual), np.arange(probabilities.shape[1])
    given, truth = probabilities[known], actual[known, None] == classes
    bins = np.minimum(10 * given, 9).astype(int) + 10 * classes
    gaps = np.bincount(bins.ravel(), (given - truth).ravel())
    return float(np.abs(gaps).sum() / given.size) if given.size else np.nan


def _auc(is_class: Array, probabilities: Array) -> float:
    """Return the chance that a row of the class has a higher probability than another row."""
    others, own = np.sort(probabilities[~is_class]), probabilities[is_class]
    below = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
    return float(below.mean() / 2 / len(others))


def confusion(classes: Sequence[str], actual: Array, predicted: Array) -> dict[str, dict[str, int]]:
    """Count the rows by their true class, and then by their predicted one."""
    return {
        true: {
            name: int(((actual == m) & (predicted == n)).sum()) for n, name in enumerate(classes)
        }
        for m, true in enumerate(classes)
    }


def on_scale(scale: Scale, values: Array, actual: Array) -> Array:
    """Put predictions on a target's scale. Its logarithm stops far below the `actual` values."""
    least = np.min(actual, where=actual > 0, initial=np.inf) / 1e3
    return scale.forward(
        np.maximum(values, least) if scale.logarithmic and least < np.inf else values
    )


def target_scores(
    target: Target, scale: Scale, actual: Array, found: Prediction, sizes: Array
) -> dict[str, float]:
    """Score one target's predictions on `scale`, beside its mean's or its classes' shares'."""
    actual = np.where(np.isnan(found.values), np.nan, actual)
    if target.classes:
        return class_scores(actual, found.probabilities, target.shares)
    own, usual = (
        score(scale.forward(actual), on_scale(scale, each, actual))
        for each in (found.values, target.in_units(0 * sizes, sizes))
    )
    return own | {"baseline_rmse": usual["rmse"]}
