"""A set of polymers as the sparse matrices that the network multiplies by."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from polyloop.arrays import Array
from polyloop.features.periodic.mixture import mixed_cell
from polyloop.graph.batch import once
from polyloop.graph.cell import Cell, build_cell
from polyloop.graph.refinement import refine
from polyloop.learners.mpnn.encoding import encode_atoms, encode_edges
from polyloop.polymer.chain import Chain
from polyloop.polymer.polymer import Polymer


@dataclass(frozen=True)
class GraphBatch:
    """A matrix for each edge layer, one for the atoms and one for the mean over each polymer.

    A row is one distinct environment. Its columns are its own input features, followed by the
    rows of the matrix before, whose messages it sums.
    """

    layers: tuple[csr_array, ...]

    @classmethod
    def of(cls, chains: Sequence[Chain], depth: int) -> "GraphBatch":
        return cls.of_cell(build_cell(chains), depth)

    @classmethod
    def of_cell(cls, cell: Cell, depth: int) -> "GraphBatch":
        found = refine(cell, depth)
        layers = [[encode_edges(cell, level.examples), level.inflow] for level in found.edges]
        layers += [[encode_atoms(cell, found.atoms.examples), found.atoms.inflow], [found.readout]]
        return cls(tuple(hstack(parts, format="csr", dtype=np.float32) for parts in layers))

    @classmethod
    def of_cycles(cls, polymers: Sequence[Polymer], depth: int) -> "GraphBatch":
        """On the cell that the domain needs too. It is the same but for a copolymer's triads."""
        mixture, _, cell = once(mixed_cell, polymers)
        *layers, readout = cls.of_cell(cell, depth).layers
        return cls((*layers, (mixture @ readout).astype(np.float32)))

    def __getitem__(self, polymers: Array) -> "GraphBatch":
        """The batch of some of the polymers: only the environments that they reach."""
        taken, rows = [], polymers
        below = [0, *(layer.shape[0] for layer in self.layers[:-1])]
        for layer, inputs in zip(reversed(self.layers), reversed(below), strict=True):
            part, features = layer[rows], layer.shape[1] - inputs
            used = np.zeros(layer.shape[1], bool)
            used[:features] = used[part.indices] = True
            columns = np.cumsum(used, dtype=part.indices.dtype) - 1
            rows = np.flatnonzero(used[features:])
            shape = (part.shape[0], features + len(rows))
            taken.append(csr_array((part.data, columns[part.indices], part.indptr), shape=shape))
        return GraphBatch(tuple(reversed(taken)))
