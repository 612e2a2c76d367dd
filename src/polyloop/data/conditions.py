"""Between the user's numbers and the standardised ones that learners see."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array
from polyloop.errors import TableError
from polyloop.tables.conditions import Condition
from polyloop.tables.titles import is_temperature_unit, unit_in_title, words_of

_LINEAR_WORDS = {"t", "temp", "temperature", "celsius", "c", "degc", "%", "phr", "fraction", "ph"}


def _spread(values: Array) -> float:
    """The standard deviation, or 1 if the values are all the same."""
    return float(values.std()) if np.ptp(values) > 0 else 1.0


def _check_scale(name: str, mean: float, scale: float) -> None:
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
        _check_scale(self.name, self.mean, self.scale)

    @classmethod
    def of(cls, name: str, values: Array, per_unit: bool) -> "Target":
        known = values[~np.isnan(values)]
        if not len(known):
            raise TableError(f"The training rows have no value of '{name}'.")
        return cls(name, len(known), float(known.mean()), _spread(known), per_unit)

    @property
    def unit(self) -> str:
        """The unit that the column's title gives in brackets, as in "Tg (K)"."""
        return unit_in_title(self.name)


@dataclass(frozen=True)
class ScaledCondition(Condition):
    """A condition with what training found: a category's levels, or a number's range."""

    logarithmic: bool = False
    mean: float = 0.0
    scale: float = 1.0
    low: float = 0.0
    high: float = 0.0

    def __post_init__(self) -> None:
        _check_scale(self.name, self.mean + self.low + self.high, self.scale)

    @classmethod
    def fit(cls, condition: Condition, values: Array) -> "ScaledCondition":
        if condition.levels:
            return cls(condition.name, condition.levels)
        low, high = float(values.min()), float(values.max())
        logarithmic = 0 < 30 * low < high and _spans_decades(condition, values)
        values = np.log(values) if logarithmic else values
        mean, unit = float(values.mean()), condition.unit
        return cls(condition.name, (), logarithmic, mean, _spread(values), low, high, unit=unit)

    @property
    def width(self) -> int:
        return len(self.levels) or 1

    @property
    def known(self) -> str:
        return super().known or f"{self.low:g} to {self.high:g}"

    @property
    def typical(self) -> float:
        """The mean of a number; a category's first level."""
        return math.exp(self.mean) if self.logarithmic else self.mean

    def beyond(self, values: Array) -> Array:
        """How far each value is outside the range of training, in standard deviations."""
        if self.levels:
            return 0 * values
        edge = np.clip(values, self.low, self.high)
        if self.logarithmic:
            values, edge = np.log(values), np.log(edge)
        return np.asarray(np.minimum(np.abs(values - edge) / self.scale, 3))

    def objections(self, values: Array) -> dict[int, str]:
        places = np.flatnonzero(self.logarithmic & (values <= 0)).tolist()
        return dict.fromkeys(
            places, f"for {self.name}, the value must be above 0, as its logarithm is used"
        )

    def encode(self, values: Array) -> Array:
        """(rows, width)"""
        if self.levels:
            return np.asarray(values[:, None] == np.arange(self.width), float)
        if self.low == self.high:  # nothing was learned of its effect
            return np.zeros((len(values), 1))
        if self.logarithmic:
            values = np.log(np.where(values > 0, values, self.low))
        return (values[:, None] - self.mean) / self.scale


def _spans_decades(condition: Condition, values: Array) -> bool:
    """Whether positive values are spread as molar masses are, and 0 is no ordinary value.

    A temperature or a loading may start near 0 by chance, and lies evenly on its own scale.
    """
    words = words_of(f"{condition.name} {condition.unit}")
    if is_temperature_unit(condition.unit) or not _LINEAR_WORDS.isdisjoint(words):
        return False
    distinct = np.unique(values)
    ranks = np.arange(len(distinct))
    linear, logarithmic = (np.corrcoef(ranks, x)[0, 1] for x in (distinct, np.log(distinct)))
    return bool(logarithmic > linear - 1e-9)


def encode_conditions(conditions: Sequence[ScaledCondition], levels: Array) -> Array:
    """(rows, the conditions' widths together)"""
    columns = [each.encode(values) for each, values in zip(conditions, levels.T, strict=True)]
    return np.hstack([np.empty((len(levels), 0)), *columns])
