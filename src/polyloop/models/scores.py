"""Scores of predictions, for one split and over several."""

from collections.abc import Mapping, Sequence

import numpy as np

from polyloop.arrays import Array

Scores = dict[str, float | None]


def score(actual: Array, predicted: Array) -> dict[str, float]:
    """Score the predictions of the known values of one target. An undefined score is NaN."""
    known = ~np.isnan(actual)
    if not known.any():
        return {"n": 0, "rmse": np.nan, "mae": np.nan, "r2": np.nan}
    actual, errors = actual[known], (predicted - actual)[known]
    squared = float(np.mean(errors**2))
    r2 = 1 - squared / float(actual.var()) if np.ptp(actual) > 0 else np.nan
    return {"n": len(errors), "rmse": squared**0.5, "mae": float(np.abs(errors).mean()), "r2": r2}


def average(splits: Sequence[Mapping[str, float]]) -> Scores:
    """Average each score over the splits that have it, and add the spread of RMSE and R²."""
    means: Scores = {}
    for name in splits[0]:
        values = np.array([split[name] for split in splits], float)
        values = values[~np.isnan(values)]
        means[name] = float(values.mean()) if len(values) else None
        if name in ("rmse", "r2"):
            means[f"{name}_std"] = float(values.std(ddof=1)) if len(values) > 1 else None
    return means


def interval_scores(actual: Array, low: Array, high: Array, confidence: float) -> dict[str, float]:
    """Score intervals. The interval score is the width plus a fine for each miss.

    See Gneiting and Raftery, J. Am. Stat. Assoc. 102, 359 (2007).
    """
    missed = np.abs(actual - np.clip(actual, low, high))
    each = {
        "coverage": missed == 0,
        "interval_width": high - low,
        "interval_score": high - low + 2 * missed / (1 - confidence),
    }
    known = ~np.isnan(missed)
    return {name: float(v[known].mean()) if known.any() else np.nan for name, v in each.items()}
