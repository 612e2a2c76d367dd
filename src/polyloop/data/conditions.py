"""Conditions: the numbers, categories and small molecules that go with each polymer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

import numpy as np

from polyloop.arrays import Array
from polyloop.data.targets import check_scale, spread_of
from polyloop.features.cohesion import HANSEN
from polyloop.features.small_molecules import (
    DESCRIPTORS,
    LEADING,
    SHARED,
    describe_molecules,
    shared_descriptors,
)
from polyloop.graph.batch import PolymerBatch

LENGTH = "Xn"  # the condition that a polymer's own degree of polymerization gives
_LEAST_GAPS = 3  # training rows without a number, for a model to have learned what that means
_FARTHEST = 4  # standard deviations of a molecule's descriptor


class ColumnKind(IntEnum):
    """What a column of encoded conditions holds. Files store the numbers."""

    NUMBER = 0  # or a category, or the mark of a gap
    LEADING_DESCRIPTOR = 1  # of a small molecule
    OTHER_DESCRIPTOR = 2
    CONTRAST = 3  # between a small molecule and the polymer
    PRIOR_VALUE = 4  # a shipped model's prediction for the polymer
    PRIOR_DESCRIPTOR = 5
    PRIOR_GUESS = 6  # what those predictions suggest for one of the table's outputs


@dataclass(frozen=True)
class Condition:
    """A number, a category or a small molecule that goes with each polymer.

    A category has `levels`, and its value in a row is the number of that row's level. A molecule's
    value is its SMILES. A row that lacks the condition has NaN, or "" for a molecule.
    """

    name: str
    levels: tuple[str, ...] = ()
    unit: str = field(default="", kw_only=True)
    is_linear: bool = field(default=False, kw_only=True)  # never a logarithm, as a temperature
    ignores_case: bool = field(default=False, kw_only=True)  # even in SMILES, as format 2 did
    is_molecule: bool = field(default=False, kw_only=True)

    @property
    def role(self) -> str:
        """What messages call its column."""
        return "molecule" if self.is_molecule else "condition"

    def is_gap(self, values: Array) -> Array:
        """Mark the rows that lack the condition."""
        return np.asarray(values == "" if self.is_molecule else np.isnan(values))

    def value_faults(self, values: Array) -> dict[int, str]:
        """Say, by place, which values cannot be used and why."""
        return {}

    def fit(self, values: Array) -> ScaledCondition:
        """Find how to encode the condition, from its values in the training rows."""
        given = values[~self.is_gap(values)]
        kind = ScaledMolecule if self.is_molecule else ScaledCondition
        found = kind(**vars(self), gaps=len(values) - len(given))
        return found.scaled_to(given) if len(given) and not self.levels else found


@dataclass(frozen=True)
class ScaledCondition(Condition):
    """A condition with what training found: a category's levels, or a number's range."""

    logarithmic: bool = False
    mean: float = 0.0
    scale: float = 1.0
    low: float = 0.0
    high: float = 0.0
    gaps: int = 0  # training rows that lack it

    def __post_init__(self) -> None:
        check_scale(self.name, self.mean + self.low + self.high, self.scale)

    @staticmethod
    def from_fields(stated: Mapping[str, Any]) -> ScaledCondition:
        """Rebuild a condition from its fields, as a model file has them."""
        given: Any = {key: tuple(x) if isinstance(x, list) else x for key, x in stated.items()}
        return (ScaledMolecule if stated.get("is_molecule") else ScaledCondition)(**given)

    def scaled_to(self, values: Array) -> ScaledCondition:
        """Find the range and the scale of a number, and whether to take its logarithm."""
        low, high = float(values.min()), float(values.max())
        logarithmic = 0 < 30 * low < high and not self.is_linear and _spans_decades(values)
        values = np.log(values) if logarithmic else values
        whole = replace(self, logarithmic=logarithmic, low=low, high=high)
        return replace(whole, mean=float(values.mean()), scale=spread_of(values))

    @property
    def column_kinds(self) -> list[ColumnKind]:
        """What each column that `encode` gives holds."""
        return [ColumnKind.NUMBER] * ((len(self.levels) or 1) + bool(self.gaps))

    @property
    def known(self) -> str:
        """The levels or the range that training saw, in words."""
        return ", ".join(self.levels) or f"{self.low:g} to {self.high:g}"

    @property
    def typical(self) -> float | None:
        """The mean of a number, or a category's first level."""
        return math.exp(self.mean) if self.logarithmic else self.mean

    def beyond(self, values: Array) -> Array:
        """Return how far each value is outside the training range, in standard deviations.

        A gap is one deviation outside, unless enough training rows had one too.
        """
        if self.levels or self.is_molecule:
            return np.asarray(self.is_gap(values) * float(not self.gaps))
        edge = np.clip(values, self.low, self.high)
        if self.logarithmic:
            values, edge = np.log(np.maximum(values, 1e-300)), np.log(edge)
        distance = np.minimum(np.abs(values - edge) / self.scale, 3)
        return np.asarray(np.nan_to_num(distance, nan=float(self.gaps < _LEAST_GAPS)))

    def value_faults(self, values: Array) -> dict[int, str]:
        causes: dict[Any, str] = {}
        if not self.gaps:
            causes |= dict.fromkeys(np.flatnonzero(self.is_gap(values)), "no value is given")
        if self.logarithmic:
            cause = "the value must be above 0, as its logarithm is used"
            causes |= dict.fromkeys(np.flatnonzero(values <= 0), cause)
        return {int(place): f"for {self.name}, {cause}" for place, cause in causes.items()}

    def encode(self, values: Array, polymers: PolymerBatch) -> Array:
        """Turn the values into a learner's columns: (rows, columns).

        A gap is 0 in them all, and 1 in a further column if training had gaps.
        """
        is_gap, columns = self.is_gap(values)[:, None], self._columns(values, polymers)
        return np.hstack([np.where(is_gap, 0, columns), is_gap[:, : self.gaps]])

    def _columns(self, values: Array, polymers: PolymerBatch) -> Array:
        if self.levels:
            return np.asarray(values[:, None] == np.arange(len(self.levels)), float)
        if self.low == self.high:  # nothing was learned of its effect
            return np.zeros((len(values), 1))
        if self.logarithmic:
            values = np.log(np.where(values > 0, values, self.low))
        return np.asarray((values[:, None] - self.mean) / self.scale)


@dataclass(frozen=True)
class ScaledMolecule(ScaledCondition):
    """A solvent, a salt or a plasticizer, seen as its descriptors and its contrast to a polymer."""

    count: int = 0  # different molecules in training
    descriptors: tuple[str, ...] = ()  # those that differ among them
    means: tuple[float, ...] = ()
    spreads: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if not len(self.descriptors) == len(self.means) == len(self.spreads):
            raise ValueError(f"the descriptors of '{self.name}' do not fit their scales")

    def scaled_to(self, values: Array) -> ScaledMolecule:
        """Find the descriptors' means and spreads, in which each molecule counts once."""
        found = describe_molecules(np.unique(values), DESCRIPTORS)
        varies = found.std(axis=0) > 1e-9
        means, spreads = (tuple(each[varies].tolist()) for each in (found.mean(0), found.std(0)))
        names = tuple(np.array(DESCRIPTORS)[varies].tolist())
        return replace(self, count=len(found), descriptors=names, means=means, spreads=spreads)

    @property
    def column_kinds(self) -> list[ColumnKind]:
        leading, other = ColumnKind.LEADING_DESCRIPTOR, ColumnKind.OTHER_DESCRIPTOR
        kinds = [leading if name in LEADING else other for name in self.descriptors]
        none = np.zeros((0, len(self._shared)))
        contrasts = _contrasts(self._shared, none, none).shape[1]
        return kinds + [ColumnKind.CONTRAST] * contrasts + [ColumnKind.NUMBER] * bool(self.gaps)

    @property
    def _shared(self) -> list[str]:
        return [name for name in SHARED if name in self.descriptors]

    @property
    def known(self) -> str:
        return f"{self.count:,} small molecule{'s' * (self.count != 1)}"

    @property
    def typical(self) -> None:
        """None, which `encode` takes as the mean of the training molecules."""

    def _columns(self, values: Array, polymers: PolymerBatch) -> Array:
        given = np.not_equal(values, np.array(None))
        found = np.tile(np.array(self.means, float), (len(values), 1))
        if self.descriptors:
            found[given] = describe_molecules(values[given], self.descriptors)
        columns = [(found - self.means) / self.spreads]
        if shared := self._shared:
            own = [self.descriptors.index(name) for name in shared]
            theirs = polymers.features(shared_descriptors)[:, list(map(SHARED.index, shared))]
            spreads = np.array(self.spreads)[own]
            columns.append(_contrasts(shared, found[:, own] / spreads, theirs / spreads))
        return np.column_stack(columns).clip(-_FARTHEST, _FARTHEST)


def _contrasts(names: list[str], molecule: Array, polymer: Array) -> Array:
    """Compare the named descriptors of a molecule and a polymer, which are (rows, names).

    The columns are the differences, their sizes, the distances in some groups of descriptors, and
    how well each could give a hydrogen bond to the other.
    """
    gaps = polymer - molecule
    if not names:
        return gaps
    groups = [names, SHARED[:3], *(each for each in (HANSEN, HANSEN[1:]) if {*each} <= {*names})]
    distances = (np.linalg.norm(gaps[:, np.isin(names, each)], axis=1) / 2 - 1 for each in groups)
    gives, takes = (np.equal(names, each) for each in ("most_acidic", "most_negative"))
    bonds = (
        (a @ gives) * (b @ takes) / 4 - 1 for a, b in ((polymer, molecule), (molecule, polymer))
    )
    return np.column_stack([gaps / 1.5, np.abs(gaps) - 1, *distances, *bonds])


def _spans_decades(values: Array) -> bool:
    """Tell whether positive values lie more evenly on a logarithmic scale, as molar masses do."""
    distinct = np.unique(values)
    ranks = np.arange(len(distinct))
    linear, logarithmic = (np.corrcoef(ranks, x)[0, 1] for x in (distinct, np.log(distinct)))
    return bool(logarithmic > linear - 1e-9)
