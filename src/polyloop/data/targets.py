"""A predicted property, with the mean and the scale that standardise it."""

import math
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array
from polyloop.data.units import unit_in_title
from polyloop.errors import TableError


def spread_of(values: Array, weight: Array | None = None) -> float:
    """Return the standard deviation, or 1 if the values are all the same."""
    variance = np.average((values - np.average(values, weights=weight)) ** 2, weights=weight)
    return float(np.sqrt(variance)) if np.ptp(values) > 0 else 1.0


def check_scale(name: str, mean: float, scale: float) -> None:
    """Refuse values whose mean or spread overflows."""
    if not (math.isfinite(mean) and 0 < scale < math.inf):
        raise TableError(f"The values of '{name}' are too large or too small to work with.")


@dataclass(frozen=True)
class Target:
    """A predicted property. With `per_unit`, the mean and the scale are per heavy atom."""

    name: str
    count: int
    mean: float
    scale: float
    per_unit: bool

    def __post_init__(self) -> None:
        check_scale(self.name, self.mean, self.scale)

    @classmethod
    def of(cls, weight: Array | None, name: str, values: Array, per_unit: bool) -> "Target":
        """Describe a column of training values, in which NaN is a gap, with its rows' weights."""
        if not (known := ~np.isnan(values)).any():
            raise TableError(f"The training rows have no value of '{name}'.")
        values, weight = values[known], None if weight is None else weight[known]
        mean = float(np.average(values, weights=weight))
        return cls(name, len(values), mean, spread_of(values, weight), per_unit)

    @property
    def unit(self) -> str:
        """The unit that the column's title gives in brackets, as in "Tg (K)"."""
        return unit_in_title(self.name)
