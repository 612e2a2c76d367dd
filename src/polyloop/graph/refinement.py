"""Colour refinement of a cell, so that each distinct environment is computed once.

Directed edges of one colour at depth t have the same tree behind them to that depth, and so the
same hidden state in a message-passing network. Sparse matrices carry the sums between colours.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from polyloop.arrays import Array
from polyloop.graph.cell import Cell
from polyloop.graph.colours import colour_of, distinct, pool, scramble


@dataclass(frozen=True)
class Level:
    """The distinct environments of one depth."""

    kinds: Array  # (distinct,) the number of the kind of edge or atom that is at its centre
    inflow: csr_array  # (distinct, distinct one level down) the weights of the incoming messages


@dataclass(frozen=True)
class Refinement:
    """The distinct environments at each layer of a network, and the sums that link the layers."""

    edge_kinds: Array  # an edge of each kind; these are the environments of depth 0
    atom_kinds: Array  # an atom of each kind
    levels: list[Level]  # of edges from depth 1 onward, and last of atoms
    readout: csr_array  # (polymers, distinct atoms) each row adds up to 1


def atom_kinds(cell: Cell) -> Array:
    """Colour each atom by all that the cell knows of it."""
    valence = cell.element, cell.charge, cell.hydrogens, cell.degree
    return colour_of(*valence, cell.orbitals, cell.aromatic, cell.ring_size, cell.backbone)


def refine(cell: Cell, depth: int) -> Refinement:
    """Find the environments that a network of `depth` edge layers tells apart."""
    atoms, ports, edges = len(cell.element), len(cell.port_atom), len(cell.order)
    source, target = cell.source, cell.target
    atom_kind, bonds = atom_kinds(cell), (cell.order, cell.conjugated, cell.in_ring, cell.geometry)
    edge_kind = colour_of(atom_kind[source], *bonds)
    into_atom = csr_array((cell.weight, (target, np.arange(edges))), shape=(atoms, edges))
    into_port = csr_array((cell.weight, (cell.entry, np.arange(edges))), shape=(ports, edges))
    weights = colour_of(cell.weight)

    colour = edge_kind
    (edge_examples, of_edge), (atom_examples, of_atom) = distinct(edge_kind), distinct(atom_kind)
    numbers, levels = of_edge, []
    for _ in range(depth - 1):
        sent = colour_of(colour ^ weights)
        heard = pool(sent, target, atoms)[source] - pool(sent, cell.entry, ports)[cell.exit]
        colour = colour_of(edge_kind + heard)
        examples, next_numbers = distinct(colour)
        # A message leaves out the whole port that it leaves through.
        inflow = into_atom[source[examples]] - into_port[cell.exit[examples]]
        levels.append(Level(of_edge[examples], _merge_columns(inflow, numbers)))
        numbers = next_numbers

    heard = pool(colour_of(colour ^ weights), target, atoms)
    examples, atom_numbers = distinct(colour_of(atom_kind + heard))
    readout = csr_array((cell.share, (cell.polymer, atom_numbers)), (cell.polymers, len(examples)))
    levels.append(Level(of_atom[examples], _merge_columns(into_atom[examples], numbers)))
    return Refinement(edge_examples, atom_examples, levels, readout)


def _merge_columns(matrix: csr_array, numbers: Array) -> csr_array:
    """Sum a matrix's columns for edges into one column for each colour."""
    shape = (matrix.shape[0], int(numbers.max(initial=-1)) + 1)
    merged = csr_array((matrix.data, numbers[matrix.indices], matrix.indptr), shape=shape)
    merged.sum_duplicates()
    return merged


def grow(cell: Cell, atoms: Array, bonds: Array, radius: int) -> list[Array]:
    """Colour each atom by its environment at each radius from 0 to `radius`."""
    colours, source, target = [atoms], cell.source, cell.target
    for _ in range(radius):
        heard = pool(scramble(colours[-1][source] ^ bonds), target, len(atoms))
        colours.append(scramble(scramble(colours[-1]) + heard))
    return colours
