"""How alike two polymers are, in several senses. Each kernel is about 1 between equals."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from polyloop.arrays import Array
from polyloop.features.periodic.table import BANDS, DESCRIPTORS, TALLIES, Periodic
from polyloop.graph.sparse_counts import SparseCounts, overlaps, tanimoto

_FARTHEST = 5  # standard deviations; a rare element would otherwise outweigh all else


@dataclass(frozen=True)
class Points:
    """Rows as the kernels take them."""

    dense: Array  # standardised
    conditions: Array
    tallies: Mapping[str, SparseCounts]

    @classmethod
    def of(cls, inputs: Periodic, conditions: Array, scaling: Array) -> "Points":
        tallies = {name: inputs.mixed(name, 0.5) for name in TALLIES}
        tallies["linear"] = inputs.mixed("near")
        return cls(standardised(inputs, scaling), conditions, tallies)

    def __getitem__(self, rows: Array) -> "Points":
        tallies = {name: each[rows] for name, each in self.tallies.items()}
        return Points(self.dense[rows], self.conditions[rows], tallies)

    def __len__(self) -> int:
        return len(self.dense)


def scaling_of(inputs: Periodic) -> Array:
    """(2, dense columns): the mean, and one over the spread, or 0 where there is none."""
    dense = inputs.mixture @ inputs.dense
    spread = dense.std(axis=0)
    return np.array([dense.mean(axis=0), (spread > 1e-6) / np.maximum(spread, 1e-6)])


def standardised(inputs: Periodic, scaling: Array) -> Array:
    """(polymers, dense columns)"""
    dense: Array = (inputs.mixture @ inputs.dense - scaling[0]) * scaling[1]
    return dense.clip(-_FARTHEST, _FARTHEST)


def count(conditions: int) -> int:
    return 12 + 4 * bool(conditions)


def kernels(new: Points, old: Points) -> Array:
    """(kernels, new rows, old rows)"""
    fine, near, spacing, homo, lumo = (tanimoto(new.tallies[n], old.tallies[n]) for n in TALLIES)
    descriptors = _matern(new.dense[:, DESCRIPTORS], old.dense[:, DESCRIPTORS])
    bands = _matern(new.dense[:, BANDS], old.dense[:, BANDS])
    edges = _matern(new.dense[:, BANDS][:, :3], old.dense[:, BANDS][:, :3])
    linear = old.tallies["linear"]
    found = [
        *(fine, near, spacing, homo, lumo, descriptors, bands, edges),
        *(both := descriptors * bands, edges * near),
        new.dense @ old.dense.T / new.dense.shape[1],
        overlaps(new.tallies["linear"].on(linear.colours), linear.amounts),
    ]
    if width := new.conditions.shape[1]:
        alike = _matern(new.conditions, old.conditions)
        found += [new.conditions @ old.conditions.T / width, alike, alike * both, alike * near]
    return np.array(found)


def own_kernels(points: Points) -> Array:
    """(kernels, rows): each row with itself."""
    found = np.ones((count(points.conditions.shape[1]), len(points)))
    found[10], found[11] = (points.dense**2).mean(1), points.tallies["linear"].squares()
    if points.conditions.shape[1]:
        found[12] = (points.conditions**2).mean(axis=1)
    return found


def _matern(new: Array, old: Array) -> Array:
    """Of order 3/2, with a length of two standard deviations in the mean column."""
    scale = 0.75 / new.shape[1]
    distance = (-2 * scale * new) @ old.T
    distance += scale * (new**2).sum(axis=1, keepdims=True)
    distance += scale * (old**2).sum(axis=1)
    np.sqrt(np.maximum(distance, 0, out=distance), out=distance)
    found: Array = np.exp(-distance)
    found *= np.add(distance, 1, out=distance)
    return found
