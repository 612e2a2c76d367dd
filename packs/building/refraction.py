"""The refractive index, from the predicted density by the Lorentz-Lorenz equation.

Twelve measured indices are too few to learn from. They fit one factor, and give the errors.
"""

from collections.abc import Mapping

import numpy as np

from polyloop.features.periodic.table import Periodic
from polyloop.graph.batch import PolymerBatch

_PER_MASS = 2.5225  # 4π/3 times Avogadro's number, for Å³, g/mol and g/cm³


def refraction(index: np.ndarray) -> np.ndarray:
    """Return (n² - 1) / (n² + 2), which is proportional to density and to polarizability."""
    return (index**2 - 1) / (index**2 + 2)


def index_of(refraction: np.ndarray) -> np.ndarray:
    """Undo `refraction`."""
    refraction = np.clip(refraction, 0, 0.8)
    return np.sqrt((1 + 2 * refraction) / (1 - refraction))


def computed_refraction(values: Mapping[str, np.ndarray], polymers: PolymerBatch) -> np.ndarray:
    """Return the mean of two estimates of the `refraction` at the predicted density.

    One takes the polarizability from the simulations, which overrate that of conjugated chains.
    The other adds up that of the atoms, which underrates it.
    """
    packing = np.clip(values["density"] / values["simulated_density"], 0.8, 1.3)
    polarizability, mass = polymers.features(Periodic.of, ("polarizability", "mass")).values.T
    additive = _PER_MASS * polarizability / mass * values["density"]
    return (refraction(values["simulated_index"]) * packing + additive) / 2


def index_factor(computed: np.ndarray, measured: np.ndarray) -> float:
    """Fit the factor by which `computed` refractions give the `measured` indices."""
    return float(np.median(refraction(measured) / computed))


def left_out_errors(computed: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """Return the error of each index when the factor is fitted to the others."""
    others = ~np.eye(len(measured), dtype=bool)
    factors = [index_factor(computed[rows], measured[rows]) for rows in others]
    return index_of(factors * computed) - measured
