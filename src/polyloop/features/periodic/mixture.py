"""Polymers as mixtures of the cycles that they share."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from polyloop.arrays import Array
from polyloop.graph.cell import Cell, build_cell
from polyloop.polymer.polymer import Polymer
from polyloop.polymer.sequence import RepeatSequence


def mix(polymers: Sequence[Polymer]) -> tuple[csr_array, list[RepeatSequence]]:
    """(polymers, cycles): each distinct cycle's share of a polymer's atoms; and the cycles."""
    numbers: dict[RepeatSequence, int] = {}
    rows, columns, shares = [], [], []
    for row, polymer in enumerate(polymers):
        for cycle, share in polymer.structure.repeat_sequences().items():
            rows.append(row)
            columns.append(numbers.setdefault(cycle, len(numbers)))
            shares.append(share)
    return csr_array((shares, (rows, columns)), (len(polymers), len(numbers))), list(numbers)


def mixed_cell(polymers: Sequence[Polymer]) -> tuple[csr_array, list[RepeatSequence], Cell]:
    """The same, with the cycles' cell."""
    mixture, cycles = mix(polymers)
    return mixture, cycles, build_cell([cycle.chain for cycle in cycles])


def without_empty_columns(matrix: csr_array) -> tuple[csr_array, Array]:
    """The matrix of the columns in use, and their numbers."""
    used = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 0
    columns = np.cumsum(used, dtype=matrix.indices.dtype) - 1
    shape = (matrix.shape[0], int(used.sum()))
    return csr_array((matrix.data, columns[matrix.indices], matrix.indptr), shape), used.nonzero()[
        0
    ]
