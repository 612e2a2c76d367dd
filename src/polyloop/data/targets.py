"""A predicted property: a number on its scale, or one of some classes.

A learner sees only standardised numbers, its outputs. A numeric target is one output. A class
target has an output for each class, which is high in that class's rows; two classes need only one.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy as np

from polyloop.arrays import Array
from polyloop.data.scales import Scale
from polyloop.data.units import unit_in_title
from polyloop.errors import TableError
from polyloop.rounding import to_digits

ScaleOption = Literal["auto", "linear", "log", "classes"]
SCALES = get_args(ScaleOption)
MAX_CLASSES = 20


def spread_of(values: Array, weight: Array | None = None) -> float:
    """Return the standard deviation, or 1 if the values are all the same."""
    variance = np.average((values - np.average(values, weights=weight)) ** 2, weights=weight)
    return float(np.sqrt(variance)) if np.ptp(values) > 0 else 1.0


def check_scale(name: str, mean: float, scale: float) -> None:
    """Refuse values whose mean or spread overflows."""
    if not (math.isfinite(mean) and 0 < scale < math.inf):
        raise TableError(f"The values of '{name}' are too large or too small to work with.")


@dataclass(frozen=True)
class TargetColumn:
    """What is known of a property before training. A class's value is its place in `classes`."""

    name: str
    per_unit: bool = False  # whether it scales with the unit as written
    unit: str = ""
    classes: tuple[str, ...] = ()
    scale: str = "auto"  # or "linear" or "log", if the user has chosen


@dataclass(frozen=True)
class Target:
    """A predicted property, with what training found of it.

    The mean and the scale (a standard deviation) are of log10 if it is `logarithmic`, and per heavy
    atom if it is `per_unit`. A class target has its `classes` and their `shares` instead.
    """

    name: str
    count: int
    mean: float
    scale: float
    per_unit: bool
    transform: Scale = field(default_factory=Scale)
    classes: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        check_scale(self.name, self.mean, self.scale)
        if len(self.shares) != len(self.classes):
            raise ValueError(f"the classes of '{self.name}' do not fit their shares")

    @classmethod
    def of(
        cls, column: TargetColumn, transform: Scale, scaled: Array, weight: Array | None
    ) -> Target:
        """Describe training values that are on the scale `transform`, with NaN for a gap."""
        if not (known := ~np.isnan(scaled)).any():
            raise TableError(f"The training rows have no value of '{column.name}'.")
        values, weight = scaled[known], None if weight is None else weight[known]
        if classes := column.classes:
            counts = np.bincount(values.astype(int), weight, len(classes)) + 0.5
            shares = tuple((counts / counts.sum()).tolist())
            return cls(column.name, len(values), 0.0, 0.5, False, transform, classes, shares)
        mean, spread = float(np.average(values, weights=weight)), spread_of(values, weight)
        return cls(column.name, len(values), mean, spread, column.per_unit, transform)

    @classmethod
    def from_fields(cls, stated: Mapping[str, Any]) -> Target:
        """Rebuild a target from its fields, as a model file has them."""
        lists = {name: tuple(stated[name]) for name in ("classes", "shares")}
        return cls(**{**stated, **lists, "transform": Scale(**stated["transform"])})

    @property
    def unit(self) -> str:
        """The unit that the column's title gives in brackets, as in "Tg (K)"."""
        return "" if self.classes else unit_in_title(self.name)

    @property
    def logarithmic(self) -> bool:
        """Whether it is learned and scored as its logarithm."""
        return self.transform.logarithmic

    @property
    def width(self) -> int:
        """The number of its outputs."""
        return len(self.classes) if len(self.classes) > 2 else 1

    def standardise(self, scaled: Array) -> Array:
        """Turn values on its scale into its outputs: (rows, width)."""
        if not self.classes:
            return np.asarray((scaled[:, None] - self.mean) / self.scale)
        is_class = (scaled[:, None] == np.arange(len(self.classes))) + 0 * scaled[:, None]
        return np.asarray((is_class - self.shares)[:, -self.width :] / self.scale)

    def in_units(self, standard: Array, sizes: Array) -> Array:
        """Turn a number's output into its unit. Digits past a millionth of the spread are noise."""
        scaled = standard * self.scale + self.mean
        if self.logarithmic:
            return to_digits(self.transform.backward(scaled) * sizes, 6)
        digits = 6 - math.floor(math.log10(self.scale))
        return np.asarray(self.transform.backward(scaled) * sizes).round(digits)


def output_slices(targets: Sequence[Target]) -> list[slice]:
    """Return each target's columns among the outputs of them all."""
    ends = np.cumsum([target.width for target in targets]).tolist()
    return [slice(end - target.width, end) for target, end in zip(targets, ends, strict=True)]


def class_labels(classes: Sequence[str], places: Array) -> Array:
    """Name the classes at `places`, with None for NaN. Digits and flags get their own types."""
    labels: list[object] = list(classes)
    if all(each.isdecimal() and each == str(int(each)) for each in classes):
        labels = list(map(int, classes))
    elif list(classes) == ["False", "True"]:
        labels = [False, True]
    chosen = np.nan_to_num(places, nan=-1).astype(int)
    return np.asarray(np.array([*labels, None], object)[chosen])
