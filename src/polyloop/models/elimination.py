"""Recursive feature elimination with LightGBM, without the fits whose result is known."""

from typing import Any

import lightgbm
import numpy as np

from polyloop.arrays import Array

STEP = 256  # features dropped between two fits


def boost(
    parameters: dict[str, Any], features: Array, values: Array, seed: int, **dataset: Any
) -> lightgbm.Booster:
    """One LightGBM model, on one thread and the same in every run."""
    fixed = {
        "seed": seed,
        "num_threads": 1,
        "deterministic": True,
        "force_row_wise": True,
        "verbose": -1,
    }
    # LightGBM's 20 rows to a leaf would allow no split in a small table.
    fixed["min_data_in_leaf"] = min(parameters.get("min_data_in_leaf", 20), len(values) // 10 + 1)
    data = lightgbm.Dataset(features.astype(np.float32, copy=False), values, **dataset)
    return lightgbm.train(parameters | fixed, data)


def eliminate(features: Array, values: Array, keep: int, seed: int) -> Array:
    """The `keep` columns that survive when the `STEP` least used are dropped again and again.

    A model that samples no columns stays the same when columns that it never split on are taken
    away. So all rounds that would drop only those are made at once, with no fit between them.
    """
    # Of equal columns a tree uses only the first, and it never uses a constant one.
    columns = np.ascontiguousarray(features.T)
    varying = np.flatnonzero(np.ptp(columns, axis=1))
    kept = np.sort([*{columns[n].tobytes(): n for n in varying[::-1]}.values()] or [0])
    while len(kept) > keep:
        splits = boost({}, columns[kept].T, values, seed).feature_importance()
        rounds_left = max((int(np.count_nonzero(splits)) - keep - 1) // STEP, 0)
        kept = np.sort(kept[np.argsort(-splits, kind="stable")[: keep + rounds_left * STEP]])
    return kept
