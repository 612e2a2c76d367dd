"""Kernels: how alike two polymers are, in several senses. Each is about 1 between equals.

A kernel's name is a product of factors, joined by `*`. A factor is one of `_FACTORS`, or else the
Tanimoto similarity of the counts of that name.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from math import prod

import numpy as np

from polyloop.arrays import Array
from polyloop.features.periodic import bands
from polyloop.features.periodic.table import COUNTS, Periodic
from polyloop.graph.sparse_counts import SparseCounts, overlaps, tanimoto
from polyloop.learners.learner import PeriodicSettings, feature_names

KERNELS = (
    *("fine", "near", "spacing", "homo", "lumo", "descriptors", "bands", "edges"),
    *("descriptors*bands", "edges*near", "linear_columns", "linear_counts"),
    *("linear_conditions", "conditions", "descriptors*bands*conditions", "near*conditions"),
)


@dataclass(frozen=True)
class GPSettings(PeriodicSettings):
    """The names of the counts and the kernels that a Gaussian process uses."""

    counts: tuple[str, ...] = feature_names(lambda: COUNTS)
    kernels: tuple[str, ...] = feature_names(lambda: KERNELS)

    def kernels_for(self, conditions: int) -> list[str]:
        """List the kernels that apply to a table with so many columns of conditions."""
        return [name for name in self.kernels if conditions or "conditions" not in name]


@dataclass(frozen=True)
class Points:
    """Rows as the kernels take them."""

    columns: Sequence[str]
    dense: Array  # (rows, columns), standardised
    conditions: Array
    counts: Mapping[str, SparseCounts]  # their square roots, but for "linear"

    @classmethod
    def of(
        cls, inputs: Periodic, conditions: Array, scaling: Array, settings: GPSettings
    ) -> "Points":
        """Standardise the columns, and mix the counts of each polymer's sequences."""
        counts = {name: inputs.mixed(name, 0.5) for name in settings.counts}
        counts["linear"] = inputs.mixed("near")
        return cls(inputs.columns, inputs.standardised(scaling), conditions, counts)

    def __getitem__(self, rows: Array) -> "Points":
        counts = {name: each[rows] for name, each in self.counts.items()}
        return Points(self.columns, self.dense[rows], self.conditions[rows], counts)

    def __len__(self) -> int:
        return len(self.dense)


def kernels(names: Sequence[str], new: Points, old: Points) -> Array:
    """Compute the named kernels: (kernels, new rows, old rows)."""
    found = {
        n: _FACTORS[n](new, old) if n in _FACTORS else tanimoto(new.counts[n], old.counts[n])
        for n in set("*".join(names).split("*"))
    }
    return np.array([reduce(np.multiply, (found[n] for n in name.split("*"))) for name in names])


def own_kernels(names: Sequence[str], points: Points) -> Array:
    """Compute the named kernels of each row with itself: (kernels, rows)."""
    ones = np.ones(len(points))
    factors = ([_OWN[each](points) for each in name.split("*") if each in _OWN] for name in names)
    return np.array([prod(each, start=ones) for each in factors])


def _on_columns(names: Collection[str], among: bool, new: Points, old: Points) -> Array:
    chosen = [(name in names) == among for name in new.columns]
    return _matern(new.dense.compress(chosen, axis=1), old.dense.compress(chosen, axis=1))


def _linear_counts(new: Points, old: Points) -> Array:
    known = old.counts["linear"]
    return overlaps(new.counts["linear"].on(known.colours), known.amounts)


def _linear(new: Array, old: Array) -> Array:
    return np.asarray(new @ old.T / new.shape[1])


_FACTORS: dict[str, Callable[[Points, Points], Array]] = {
    "descriptors": partial(_on_columns, bands.NAMES, False),
    "bands": partial(_on_columns, bands.NAMES, True),
    "edges": partial(_on_columns, ("homo", "lumo", "gap"), True),
    "conditions": lambda new, old: _matern(new.conditions, old.conditions),
    "linear_columns": lambda new, old: _linear(new.dense, old.dense),
    "linear_conditions": lambda new, old: _linear(new.conditions, old.conditions),
    "linear_counts": _linear_counts,
}
# Each row with itself, for the factors of which that is not 1.
_OWN: dict[str, Callable[[Points], Array]] = {
    "linear_columns": lambda points: (points.dense**2).mean(axis=1),
    "linear_conditions": lambda points: (points.conditions**2).mean(axis=1),
    "linear_counts": lambda points: points.counts["linear"].squares(),
}


def _matern(new: Array, old: Array) -> Array:
    """Compute Matérn's kernel of order 3/2. Its length is two standard deviations per column."""
    scale = 0.75 / new.shape[1]
    distance = (-2 * scale * new) @ old.T
    distance += scale * (new**2).sum(axis=1, keepdims=True)
    distance += scale * (old**2).sum(axis=1)
    np.sqrt(np.maximum(distance, 0, out=distance), out=distance)
    found: Array = np.exp(-distance)
    found *= np.add(distance, 1, out=distance)
    return found
