"""Recursive feature elimination with LightGBM, without the fits whose result is known."""

import numpy as np

from polyloop.arrays import Array
from polyloop.learners.trees.boosters import boost

STEP = 256  # features dropped between two fits


def eliminate(
    features: Array, values: Array, keep: int, seed: int, weight: Array | None = None
) -> Array:
    """Drop the `STEP` least used columns again and again, and return the `keep` that survive.

    A model that samples no columns stays the same when columns that it never split on are taken
    away. So all rounds that would drop only those are made at once, with no fit between them.
    """
    # Of equal columns a tree uses only the first, and it never uses a constant one.
    columns = np.ascontiguousarray(features.T)
    varying = np.flatnonzero(np.ptp(columns, axis=1))
    kept = np.sort([*{columns[n].tobytes(): n for n in varying[::-1].tolist()}.values()] or [0])
    while len(kept) > keep:
        splits = boost({}, columns[kept].T, values, seed, weight=weight).feature_importance()
        rounds_left = max((int(np.count_nonzero(splits)) - keep - 1) // STEP, 0)
        kept = np.sort(kept[np.argsort(-splits, kind="stable")[: keep + rounds_left * STEP]])
    return kept
