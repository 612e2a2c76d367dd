"""Fitting and reading LightGBM's models."""

from typing import Any

import numpy as np

from polyloop.arrays import Array, StateDict
from polyloop.runtime.own_process import hidden

with hidden("sklearn", "pandas"):  # importing them takes as long as a small training
    import lightgbm

Booster = lightgbm.Booster


def boost(
    parameters: dict[str, Any], features: Array, values: Array, seed: int, **dataset: Any
) -> Booster:
    """Fit one LightGBM model, on one thread and with the same result in every run."""
    fixed = {
        "seed": seed,
        "num_threads": 1,
        "deterministic": True,
        "force_row_wise": "force_col_wise" not in parameters,
        "verbose": -1,
    }
    # LightGBM's 20 rows to a leaf would allow no split in a small table.
    fixed["min_data_in_leaf"] = min(parameters.get("min_data_in_leaf", 20), len(values) // 10 + 1)
    data = lightgbm.Dataset(features.astype(np.float32, copy=False), values, **dataset)
    return lightgbm.train(parameters | fixed, data)


def read_booster(state: StateDict, name: str, features: int) -> Booster:
    """Read a saved LightGBM model, which must take so many `features`."""
    try:
        booster = Booster(model_str=str(state[name]))
    except lightgbm.basic.LightGBMError as error:
        raise ValueError(f"LightGBM cannot read '{name}': {error}") from None
    if booster.num_feature() != features:
        raise ValueError(f"the trees '{name}' do not fit their features")
    return booster
