"""A set of polymers as the sparse matrices that the network multiplies by."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from polyloop.arrays import Array
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.cell import Cell, build_cell
from polyloop.graph.refinement import Level, refine
from polyloop.learners.mpnn.encoding import Encoding
from polyloop.polymer.chain import open_chain

# The paper's ablations: open chains of so many units, as written.
OLIGOMERS = {"trimer": 3, "dimer": 2, "monomer": 1}


@dataclass(frozen=True)
class GraphBatch:
    """The features of each kind of edge and atom, and the sums that each layer takes.

    A row of a layer is one distinct environment. Its first columns are the kinds, of which it marks
    its own. The others are the rows of the layer before, whose messages it sums. Before the first
    layer, those rows are the kinds of edges.
    """

    edges: Array  # (kinds, features)
    atoms: Array  # (kinds, features)
    layers: tuple[csr_array, ...]  # of edges, and last of atoms
    readout: csr_array  # (polymers, rows of the last layer): the mean over each polymer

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
            found = cls.of_cell(polymers.cell, depth, encoding)
            return replace(found, readout=(polymers.mixture @ found.readout).astype(np.float32))
        else:
            chains = [each.chain for each in polymers]
        return cls.of_cell(build_cell(chains), depth, encoding)

    @classmethod
    def of_cell(cls, cell: Cell, depth: int, encoding: Encoding) -> GraphBatch:
        """Build the graphs of the chains of a cell."""
        found = refine(cell, depth)
        edges = encoding.edges(cell, found.edge_kinds)
        atoms = encoding.atoms(cell, found.atom_kinds)
        layers = map(_layer, found.levels, [len(edges)] * (depth - 1) + [len(atoms)], strict=True)
        return cls(edges, atoms, tuple(layers), found.readout.astype(np.float32))

    def __getitem__(self, polymers: Array) -> GraphBatch:
        """Return the batch of some polymers, with only the environments that they reach."""
        matrices = [self.readout, *reversed(self.layers)]
        offsets = [0, len(self.atoms), *[len(self.edges)] * (len(self.layers) - 1)]
        rows, parts, kinds, below = polymers, [], [], []
        for matrix, offset in zip(matrices, offsets, strict=True):
            parts.append(_rows_of(matrix, rows))
            used = _distinct(parts[-1][1])
            kinds.append(used[used < offset])
            below.append(rows := used[used >= offset] - offset)
        below[-1] = edges = _distinct(np.concatenate([*kinds[2:], rows]))
        kinds[2:] = [edges] * len(kinds[2:])
        taken = []
        for (data, columns, starts), offset, own, rows in zip(
            parts, offsets, kinds, below, strict=True
        ):
            used = np.concatenate([own, rows + offset])
            numbers = np.empty(used.max(initial=0) + 1, starts.dtype)
            numbers[used] = np.arange(len(used))
            taken.append(csr_array((data, numbers[columns], starts), (len(starts) - 1, len(used))))
        return GraphBatch(self.edges[edges], self.atoms[kinds[1]], tuple(taken[:0:-1]), taken[0])


def _layer(level: Level, kinds: int) -> csr_array:
    """Put each environment's own kind, one of so many `kinds`, before its inflow."""
    inflow, starts = level.inflow, level.inflow.indptr
    data = np.insert(inflow.data.astype(np.float32), starts[:-1], 1)
    columns = np.insert(inflow.indices + kinds, starts[:-1], level.kinds)
    shape = inflow.shape[0], kinds + inflow.shape[1]
    return csr_array((data, columns, starts + np.arange(len(starts))), shape)


def _rows_of(matrix: csr_array, rows: Array) -> tuple[Array, Array, Array]:
    """Return the three arrays of `matrix[rows]`. SciPy's checks take longer than a few rows do."""
    first, starts = matrix.indptr[rows], np.zeros(len(rows) + 1, matrix.indptr.dtype)
    np.cumsum(lengths := matrix.indptr[rows + 1] - first, out=starts[1:])
    entries = np.arange(starts[-1]) + (first - starts[:-1]).repeat(lengths)
    return matrix.data[entries], matrix.indices[entries], starts


def _distinct(numbers: Array) -> Array:
    ordered = np.sort(numbers)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
