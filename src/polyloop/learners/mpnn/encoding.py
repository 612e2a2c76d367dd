"""Atoms and bonds as the network's input vectors. Saved models depend on this layout."""

import numpy as np
from scipy.sparse import csr_array, hstack

from polyloop.arrays import Array
from polyloop.graph.cell import Cell
from polyloop.polymer.elements import ELEMENTS, MASS, OUTER_ELECTRONS


def encode_atoms(cell: Cell, atoms: Array) -> csr_array:
    """(len(atoms), atom features). The first feature is 1, which gives each layer its bias."""
    element, ring = cell.element[atoms], cell.ring_size[atoms]
    rows = np.arange(len(atoms))
    dense = np.column_stack(
        [
            np.ones(len(atoms)),
            MASS[element] / 100,
            cell.charge[atoms],
            cell.aromatic[atoms],
            cell.backbone[atoms],
            _levels(np.clip(OUTER_ELECTRONS[element], 1, 8), 1, 8),  # ties Ge to Si, Se to S
            _levels(np.minimum(cell.degree[atoms], 6), 0, 6),
            _levels(np.minimum(cell.hydrogens[atoms], 4), 0, 4),
            _levels(cell.orbitals[atoms], 2, 6),
            _levels(np.minimum(ring, 8), 3, 8),
        ]
    )
    elements = csr_array((np.ones(len(atoms)), (rows, element)), shape=(len(atoms), ELEMENTS))
    return hstack([csr_array(dense), elements], format="csr")


def encode_edges(cell: Cell, edges: Array) -> csr_array:
    """(len(edges), edge features): the atom that an edge starts from, and its bond."""
    bond = np.column_stack(
        [
            cell.order[edges, None] == [1, 1.5, 2, 3],
            cell.conjugated[edges],
            cell.in_ring[edges],
            _levels(cell.geometry[edges], 1, 2),
        ]
    )
    return hstack([encode_atoms(cell, cell.source[edges]), csr_array(bond)], format="csr")


def _levels(values: Array, low: int, high: int) -> Array:
    """One-hot from `low` to `high`; a value between two levels is shared between them."""
    shares: Array = np.maximum(1 - np.abs(values[:, None] - np.arange(low, high + 1)), 0)
    return shares


ATOM_FEATURES = 5 + 8 + 7 + 5 + 5 + 6 + ELEMENTS
EDGE_FEATURES = ATOM_FEATURES + 8
