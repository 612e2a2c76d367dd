"""A set of polymers as the sparse matrices that the network multiplies by."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from polyloop.arrays import Array
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.cell import Cell, build_cell
from polyloop.graph.refinement import refine
from polyloop.learners.mpnn.encoding import Encoding
from polyloop.polymer.chain import open_chain

# The paper's ablations: open chains of so many units, as written.
OLIGOMERS = {"trimer": 3, "dimer": 2, "monomer": 1}


@dataclass(frozen=True)
class GraphBatch:
    """A matrix for each edge layer, one for the atoms and one for the mean over each polymer.

    A row is one distinct environment. Its columns are its own input features, followed by the
    rows of the matrix before, whose messages it sums.
    """

    layers: tuple[csr_array, ...]

    @classmethod
    def of(
        cls, polymers: PolymerBatch, representation: str, depth: int, encoding: Encoding
    ) -> GraphBatch:
        """Build the graphs that a network of `depth` edge layers takes.

        "periodic" joins a copolymer's units through weighted ports. "dyads" takes it as the mixture
        of its sequences; saved models that were distilled before 0.4.0 need that. For any other
        polymer the two are one graph, which the batch's own cell holds already.
        """
        if length := OLIGOMERS.get(representation):
            chains = [open_chain(each.smiles, length) for each in polymers]
        elif representation == "dyads" or all(p.structure.has_fixed_sequence for p in polymers):
            *layers, readout = cls.of_cell(polymers.cell, depth, encoding).layers
            return cls((*layers, (polymers.mixture @ readout).astype(np.float32)))
        else:
            chains = [each.chain for each in polymers]
        return cls.of_cell(build_cell(chains), depth, encoding)

    @classmethod
    def of_cell(cls, cell: Cell, depth: int, encoding: Encoding) -> GraphBatch:
        """Build the graphs of the chains of a cell."""
        found = refine(cell, depth)
        layers = [[encoding.edges(cell, level.examples), level.inflow] for level in found.edges]
        layers.append([encoding.atoms(cell, found.atoms.examples), found.atoms.inflow])
        layers.append([found.readout])
        return cls(tuple(hstack(parts, format="csr", dtype=np.float32) for parts in layers))

    def __getitem__(self, polymers: Array) -> GraphBatch:
        """Return the batch of some polymers, with only the environments that they reach."""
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
