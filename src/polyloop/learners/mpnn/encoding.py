"""Atoms and bonds as the network's input vectors, in named blocks of columns."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from polyloop.arrays import Array
from polyloop.graph.cell import Cell, smallest_cell
from polyloop.polymer.elements import ELEMENTS, MASS, OUTER_ELECTRONS

_Block = Callable[[Cell, Array], Array]  # a cell and some of its atoms or edges, to their columns

ATOM_FEATURES: dict[str, _Block] = {
    "bias": lambda cell, at: np.ones(len(at)),
    "mass": lambda cell, at: MASS[cell.element[at]] / 100,
    "charge": lambda cell, at: cell.charge[at],
    "aromatic": lambda cell, at: cell.aromatic[at],
    "backbone": lambda cell, at: cell.backbone[at],
    # The group of the periodic table ties Ge to Si, and Se to S.
    "outer_electrons": lambda cell, at: _levels(OUTER_ELECTRONS[cell.element[at]].clip(1, 8), 1, 8),
    "degree": lambda cell, at: _levels(np.minimum(cell.degree[at], 6), 0, 6),
    "hydrogens": lambda cell, at: _levels(np.minimum(cell.hydrogens[at], 4), 0, 4),
    "orbitals": lambda cell, at: _levels(cell.orbitals[at], 2, 6),
    "ring_size": lambda cell, at: _levels(np.minimum(cell.ring_size[at], 8), 3, 8),
}
BOND_FEATURES: dict[str, _Block] = {
    "order": lambda cell, at: cell.order[at, None] == [1, 1.5, 2, 3],
    "conjugated": lambda cell, at: cell.conjugated[at],
    "in_ring": lambda cell, at: cell.in_ring[at],
    "geometry": lambda cell, at: _levels(cell.geometry[at], 1, 2),
}


class Encoding(NamedTuple):
    """The names of the blocks that one network takes, in their order."""

    atom_features: tuple[str, ...]
    bond_features: tuple[str, ...]

    def atoms(self, cell: Cell, atoms: Array) -> Array:
        """Encode some atoms, a row for each: the named blocks, then the element as one-hot."""
        blocks = [ATOM_FEATURES[name](cell, atoms) for name in self.atom_features]
        elements = cell.element[atoms, None] == np.arange(ELEMENTS)
        return np.column_stack([*blocks, elements]).astype(np.float32)

    def edges(self, cell: Cell, edges: Array) -> Array:
        """Encode some edges, a row for each: the atom that it starts from, then its bond."""
        bond = [BOND_FEATURES[name](cell, edges) for name in self.bond_features]
        return np.column_stack([self.atoms(cell, cell.source[edges]), *bond]).astype(np.float32)

    def widths(self) -> tuple[int, int]:
        """Return the number of columns of an atom, and of an edge."""
        cell, first = smallest_cell(), np.zeros(1, int)
        return self.atoms(cell, first).shape[1], self.edges(cell, first).shape[1]


def _levels(values: Array, low: int, high: int) -> Array:
    """Encode as one-hot from `low` to `high`. A value between two levels is shared by them."""
    shares: Array = np.maximum(1 - np.abs(values[:, None] - np.arange(low, high + 1)), 0)
    return shares
