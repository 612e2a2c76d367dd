"""Fit the laws by which Tg and Tm fall in short chains, to series of one polymer's samples."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

from building.sources import MECHANICAL
from polyloop.features.statements import SHORT_CHAIN
from polyloop.models.physics import Physics, glass_transition, melting_point

_NOISE = 5  # K, between two samples of one polymer
_CLEAR_FALL = 10  # K
# Textbook moduli and strengths (MPa) and elongations (%), from gum rubbers to polyoxymethylene.
_RUBBER_RANGES = (1.0, 3_500.0), (1.0, 80.0), (10.0, 1_000.0)


def fit_physics(rows: pd.DataFrame) -> Physics:
    """Fit each law's one constant to the polymers that have both a short and a long sample."""
    constants, misses = [], []
    for target, law, first in (("tg", glass_transition, 1e-3), ("tm", melting_point, 0.1)):
        own = rows[rows.target == target].dropna(subset="mn")
        mn = own.groupby("polymer").mn
        own = own[(mn.transform("min") < SHORT_CHAIN) & (mn.transform("max") > 2 * SHORT_CHAIN)]
        constant, falls, errors = _fit(own, law, first)
        print(f"{target}: {constant:.3g}, from {own.polymer.nunique()} series of {len(own)} rows")
        constants.append(constant)
        misses.append((errors / falls)[falls > _CLEAR_FALL])
    spread = float(np.sqrt(np.mean(np.concatenate(misses) ** 2)))
    return Physics("tg", "tm", MECHANICAL, *constants, round(spread, 2), _RUBBER_RANGES)


def _fit(rows: pd.DataFrame, law: Callable, first: float) -> tuple[float, np.ndarray, np.ndarray]:
    """Return a law's constant, and each row's fall and error. Each series has its own limit."""
    series, mass, actual = pd.factorize(rows.polymer)[0], rows.mn.to_numpy(), rows.value.to_numpy()

    def errors(numbers: np.ndarray) -> np.ndarray:
        return law(numbers[1:][series], mass, first * numbers[0]) - actual

    start = np.append(1, rows.value.groupby(series).max())
    best = least_squares(errors, start, loss="soft_l1", f_scale=_NOISE).x
    falls = best[1:][series] - actual - errors(best)
    return float(f"{first * best[0]:.3g}"), falls, errors(best)
