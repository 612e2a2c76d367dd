"""Kernels: how alike two polymers are, in several senses. Each is about 1 between equals.

A kernel's name is a product of factors, joined by `*`. A factor compares some columns, by Matérn's
kernel or linearly, or else is the Tanimoto similarity of the counts of that name.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from math import prod
from typing import Any

import numpy as np

from polyloop.arrays import Array, blocks
from polyloop.data.conditions import ColumnKind
from polyloop.features.periodic import bands
from polyloop.features.periodic.table import COUNTS, Periodic, descriptor_names
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.sparse_counts import SparseCounts, overlaps, tanimoto
from polyloop.learners.learner import PeriodicSettings, feature_names

KERNELS = (
    *("fine", "near", "spacing", "homo", "lumo", "descriptors", "bands", "edges"),
    *("descriptors*bands", "edges*near", "linear_columns", "linear_counts"),
    *("linear_conditions", "conditions", "descriptors*bands*conditions", "near*conditions"),
    *("molecules", "whole_molecules", "linear_molecules", "descriptors*whole_molecules"),
    *("descriptors*molecules", "near*molecules", "polarity*molecules"),
    *("descriptors*linear_molecules", "linear_polarity*molecules"),
    *("linear_polarity*linear_molecules", "descriptors*like_molecules", "fine*like_molecules"),
    *("near*same_molecules", "molecules*conditions", "descriptors*molecules*conditions"),
    *("linear_columns*linear_molecules", "linear_columns*linear_whole_molecules"),
    *("polarity*same_molecules", "contrasts", "linear_contrasts"),
    *("linear_prior_values", "prior_descriptors", "linear_prior_descriptors"),
    "linear_prior_guesses",
)
# The columns of a polymer that answer to a solvent's leading descriptors.
_POLARITY = (
    *("polarizability_density", "donors_density", "bond_polarity_density", "mass_density"),
    *("aromatic", "most_acidic", "most_negative", "multiple_bond_polarity", "acceptors"),
    "rotatable",
)
_IN_CACHE = 16_000  # pairs of rows
_LEADING = (ColumnKind.LEADING_DESCRIPTOR,)


@dataclass(frozen=True)
class GPSettings(PeriodicSettings):
    """The names of the counts and the kernels that a Gaussian process uses."""

    counts: tuple[str, ...] = feature_names(lambda: COUNTS)
    kernels: tuple[str, ...] = feature_names(lambda: KERNELS)

    @classmethod
    def quick(cls) -> GPSettings:
        """Take the band edges in place of the full bands, which cost most in a large unit.

        A model with these settings is for use in memory, and cannot be saved.
        """
        kernels = [
            re.sub(r"\b(?:bands|edges)\b", "band_edges", name)
            for name in KERNELS
            if name not in ("homo", "lumo", "bands")
        ]
        return cls((*descriptor_names(), *bands.EDGES), COUNTS[:3], tuple(kernels))

    def inputs(self, polymers: PolymerBatch, n_jobs: int | None = 1) -> Any:
        if set(self.columns).isdisjoint(bands.NAMES):
            return polymers.features(Periodic.of, self.columns, True)
        return PeriodicSettings.inputs(self, polymers, n_jobs)

    def kernels_for(self, kinds: Collection[int]) -> list[str]:
        """List the kernels that apply to a table with these `kinds` of columns of conditions."""
        needs = {"conditions": ColumnKind.NUMBER, "molecules": ColumnKind.LEADING_DESCRIPTOR}
        needs |= {"contrasts": ColumnKind.CONTRAST, "prior": ColumnKind.PRIOR_VALUE}
        lacking = [word for word, kind in needs.items() if kind not in kinds]
        return [name for name in self.kernels if not any(word in name for word in lacking)]


@dataclass(frozen=True)
class Points:
    """Rows as the kernels take them."""

    columns: Sequence[str]
    dense: Array  # (rows, columns), standardised
    conditions: Array
    kinds: Sequence[int]  # the `ColumnKind` of each column of `conditions`
    counts: Mapping[str, SparseCounts]  # their square roots, but for "linear"

    @classmethod
    def of(
        cls,
        inputs: Periodic,
        conditions: Array,
        kinds: Sequence[int],
        scaling: Array,
        settings: GPSettings,
    ) -> Points:
        """Standardise the columns, and mix the counts of each polymer's sequences."""
        counts = {name: inputs.mixed(name, 0.5) for name in settings.counts}
        counts["linear"] = inputs.mixed("near")
        return cls(inputs.columns, inputs.standardised(scaling), conditions, kinds, counts)

    def __getitem__(self, rows: Array) -> Points:
        counts = {name: each[rows] for name, each in self.counts.items()}
        return Points(self.columns, self.dense[rows], self.conditions[rows], self.kinds, counts)

    def __len__(self) -> int:
        return len(self.dense)


def kernels(names: Sequence[str], new: Points, old: Points) -> Array:
    """Compute the named kernels: (kernels, new rows, old rows)."""
    return np.array(each_kernel(names, new, old))


def each_kernel(names: Sequence[str], new: Points, old: Points) -> list[Array]:
    """Compute the named kernels, each as (new rows, old rows)."""
    found = {name: _factor(name, new, old) for name in set("*".join(names).split("*"))}
    return [reduce(np.multiply, (found[n] for n in name.split("*"))) for name in names]


def own_kernels(names: Sequence[str], points: Points) -> Array:
    """Compute the named kernels of each row with itself: (kernels, rows)."""
    return np.array([prod(_own(each, points) for each in name.split("*")) for name in names])


def _factor(name: str, new: Points, old: Points) -> Array:
    if name in _COLUMNS:
        return _matern(_COLUMNS[name](new), _COLUMNS[name](old))
    if name in _LINEAR:
        first, second = _LINEAR[name](new), _LINEAR[name](old)
        return np.asarray(first @ second.T / first.shape[1])
    if name == "linear_counts":
        known = old.counts["linear"]
        return overlaps(new.counts["linear"].on(known.colours), known.amounts)
    return tanimoto(new.counts[name], old.counts[name])


def _own(name: str, points: Points) -> Array:
    if name in _LINEAR:
        return np.asarray((_LINEAR[name](points) ** 2).mean(axis=1))
    return points.counts["linear"].squares() if name == "linear_counts" else np.ones(len(points))


def _named(names: Collection[str], among: bool, points: Points) -> Array:
    return points.dense.compress([(name in names) == among for name in points.columns], axis=1)


def _of_kinds(kinds: Collection[int], stretch: float, points: Points) -> Array:
    chosen = points.conditions.compress([kind in kinds for kind in points.kinds], axis=1)
    return np.asarray(stretch * chosen)


# The columns that each factor compares, by Matérn's kernel or by their product.
_COLUMNS: dict[str, Callable[[Points], Array]] = {
    "descriptors": partial(_named, (*bands.NAMES, *bands.EDGES), False),
    "bands": partial(_named, bands.NAMES, True),
    "edges": partial(_named, ("homo", "lumo", "gap"), True),
    "band_edges": partial(_named, bands.EDGES, True),
    "polarity": partial(_named, _POLARITY, True),
    "conditions": partial(_of_kinds, (ColumnKind.NUMBER,), 1),
    "molecules": partial(_of_kinds, _LEADING, 1),
    "like_molecules": partial(_of_kinds, _LEADING, 2),
    "same_molecules": partial(_of_kinds, _LEADING, 12),
    "whole_molecules": partial(_of_kinds, (*_LEADING, ColumnKind.OTHER_DESCRIPTOR), 1),
    "contrasts": partial(_of_kinds, (ColumnKind.CONTRAST,), 1),
    "prior_values": partial(_of_kinds, (ColumnKind.PRIOR_VALUE,), 1),
    "prior_descriptors": partial(_of_kinds, (ColumnKind.PRIOR_DESCRIPTOR,), 1),
    "prior_guesses": partial(_of_kinds, (ColumnKind.PRIOR_GUESS,), 1),
}
_LINEAR: dict[str, Callable[[Points], Array]] = {
    "linear_columns": lambda points: points.dense,
    **{f"linear_{name}": columns for name, columns in _COLUMNS.items()},
}


def _matern(new: Array, old: Array) -> Array:
    """Compute Matérn's kernel of order 3/2. Its length is two standard deviations per column."""
    scale = 0.75 / new.shape[1]
    new_squares, old_squares = (scale * np.square(each).sum(axis=1) for each in (new, old))
    left = np.column_stack([-2 * scale * new, new_squares, np.ones(len(new))])
    found: Array = left @ np.column_stack([old, np.ones(len(old)), old_squares]).T
    for part in blocks(found, _IN_CACHE // len(old) + 1):
        distance = np.sqrt(np.maximum(part, 0, out=part))
        np.exp(np.negative(distance, out=part), out=part)
        part *= np.add(distance, 1, out=distance)
    return found
