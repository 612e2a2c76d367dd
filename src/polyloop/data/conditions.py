"""Conditions: numbers or categories, such as a temperature, that go with each polymer."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from polyloop.arrays import Array
from polyloop.data.targets import check_scale, spread_of

LENGTH = "Xn"  # the condition that a polymer's own degree of polymerization gives


@dataclass(frozen=True)
class Condition:
    """A number or a category that goes with each polymer, such as a temperature or a solvent.

    A category has `levels`, and its value in a row is the number of that row's level.
    """

    name: str
    levels: tuple[str, ...] = ()
    unit: str = field(default="", kw_only=True)
    is_linear: bool = field(default=False, kw_only=True)  # never a logarithm, as a temperature
    ignores_case: bool = field(default=False, kw_only=True)  # even in SMILES, as format 2 did

    def value_faults(self, values: Array) -> dict[int, str]:
        """Say, by place, which values cannot be used and why."""
        return {}


@dataclass(frozen=True)
class ScaledCondition(Condition):
    """A condition with what training found: a category's levels, or a number's range."""

    logarithmic: bool = False
    mean: float = 0.0
    scale: float = 1.0
    low: float = 0.0
    high: float = 0.0

    def __post_init__(self) -> None:
        check_scale(self.name, self.mean + self.low + self.high, self.scale)

    @classmethod
    def fit(cls, condition: Condition, values: Array) -> "ScaledCondition":
        """Find the range and the scale of a number, and whether to take its logarithm."""
        if condition.levels:
            return cls(condition.name, condition.levels)
        low, high = float(values.min()), float(values.max())
        logarithmic = 0 < 30 * low < high and not condition.is_linear and _spans_decades(values)
        values = np.log(values) if logarithmic else values
        whole = cls(**vars(condition), logarithmic=logarithmic, low=low, high=high)
        return replace(whole, mean=float(values.mean()), scale=spread_of(values))

    @property
    def width(self) -> int:
        """The number of columns that `encode` gives."""
        return len(self.levels) or 1

    @property
    def known(self) -> str:
        """The levels or the range that training saw, in words."""
        return ", ".join(self.levels) or f"{self.low:g} to {self.high:g}"

    @property
    def typical(self) -> float:
        """The mean of a number, or a category's first level."""
        return math.exp(self.mean) if self.logarithmic else self.mean

    def beyond(self, values: Array) -> Array:
        """Return how far each value is outside the training range, in standard deviations."""
        if self.levels:
            return 0 * values
        edge = np.clip(values, self.low, self.high)
        if self.logarithmic:
            values, edge = np.log(values), np.log(edge)
        return np.asarray(np.minimum(np.abs(values - edge) / self.scale, 3))

    def value_faults(self, values: Array) -> dict[int, str]:
        places = np.flatnonzero(self.logarithmic & (values <= 0)).tolist()
        return dict.fromkeys(
            places, f"for {self.name}, the value must be above 0, as its logarithm is used"
        )

    def encode(self, values: Array) -> Array:
        """Standardise a number, or make a category one-hot: (rows, width)."""
        if self.levels:
            return np.asarray(values[:, None] == np.arange(self.width), float)
        if self.low == self.high:  # nothing was learned of its effect
            return np.zeros((len(values), 1))
        if self.logarithmic:
            values = np.log(np.where(values > 0, values, self.low))
        return (values[:, None] - self.mean) / self.scale


def _spans_decades(values: Array) -> bool:
    """Tell whether positive values lie more evenly on a logarithmic scale, as molar masses do."""
    distinct = np.unique(values)
    ranks = np.arange(len(distinct))
    linear, logarithmic = (np.corrcoef(ranks, x)[0, 1] for x in (distinct, np.log(distinct)))
    return bool(logarithmic > linear - 1e-9)
