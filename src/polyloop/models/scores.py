"""Scores of predictions, for one split and over several."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from polyloop.arrays import Array

Scores = dict[str, float | None]


def score(actual: Array, predicted: Array) -> dict[str, float]:
    """Over the known values of one target. A score that is undefined is NaN."""
    known = ~np.isnan(actual)
    if not known.any():
        return {"n": 0, "rmse": np.nan, "mae": np.nan, "r2": np.nan}
    actual, errors = actual[known], (predicted - actual)[known]
    squared = float(np.mean(errors**2))
    r2 = 1 - squared / float(actual.var()) if np.ptp(actual) > 0 else np.nan
    return {"n": len(errors), "rmse": squared**0.5, "mae": float(np.abs(errors).mean()), "r2": r2}


def average(splits: Sequence[Mapping[str, float]]) -> Scores:
    """Each score's mean over the splits that have it, and the spread of RMSE and R²."""
    means: Scores = {}
    for name in splits[0]:
        values = np.array([split[name] for split in splits], float)
        values = values[~np.isnan(values)]
        means[name] = float(values.mean()) if len(values) else None
        if name in ("rmse", "r2"):
            means[f"{name}_std"] = float(values.std(ddof=1)) if len(values) > 1 else None
    return means


def interval_scores(errors: Array, half_widths: Array, confidence: float) -> dict[str, float]:
    """The interval score is the width plus a fine for each miss (Gneiting and Raftery, 2007)."""
    missed = np.maximum(np.abs(errors) - half_widths, 0)
    each = {
        "coverage": missed == 0,
        "interval_width": 2 * half_widths,
        "interval_score": 2 * half_widths + 2 * missed / (1 - confidence),
    }
    known = ~np.isnan(errors)
    return {name: float(v[known].mean()) if known.any() else np.nan for name, v in each.items()}


def in_words(scores: Mapping[str, Any], unit: str) -> str:
    """A model's own estimate of its error."""
    if scores["rmse"] is None:
        return "too few different polymers to estimate the error"
    unit = f" {unit}" * bool(unit)
    fit = "" if scores["r2"] is None else f"R² {scores['r2']:.2f}, "
    verdict = "; the model is no better than that" * (scores["rmse"] >= scores["baseline_rmse"])
    kind = "estimated" if scores.get("is_derived") else "held-out"
    if "coverage" in scores:
        verdict += f"; 90% intervals cover {scores['coverage']:.0%}"
    if "cluster_coverage" in scores:
        verdict += f", and {scores['cluster_coverage']:.0%} on held-out clusters"
    return (
        f"{kind} RMSE {scores['rmse']:.3g}{unit} ({fit}{scores['n']:,} values), "
        f"against {scores['baseline_rmse']:.3g}{unit} for predicting the mean{verdict}"
    )
