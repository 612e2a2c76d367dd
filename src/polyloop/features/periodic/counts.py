"""Counts of atoms' environments, and of the distances between groups along the backbone."""

import numpy as np
from scipy.sparse import csr_array

from polyloop.arrays import Array
from polyloop.graph.atom_environments import RADIUS
from polyloop.graph.cell import Cell
from polyloop.graph.colours import colour_of, scramble
from polyloop.graph.refinement import atom_kinds, grow
from polyloop.graph.sparse_counts import SparseCounts, look_up

REACH = 20  # bonds; nylon 12,12 first differs from nylon 12 at 11


def fine_colours(cell: Cell, radius: int = RADIUS) -> list[Array]:
    """Colour each atom's environment at each radius, by all that the cell knows."""
    return grow(cell, atom_kinds(cell), colour_of(cell.order, cell.geometry), radius)


def coarse_colours(cell: Cell, radius: int = RADIUS) -> list[Array]:
    """Colour each atom's environment by elements, aromaticity and bond orders alone."""
    return grow(cell, colour_of(cell.element, cell.aromatic), colour_of(cell.order), radius)


def count_colours(cell: Cell, colours: list[Array], weights: Array) -> SparseCounts:
    """Sum the atoms' `weights` for each chain and each environment."""
    rows, amounts = (np.tile(each, len(colours)) for each in (cell.polymer, weights))
    kept = amounts > 0
    return SparseCounts.of(rows[kept], np.concatenate(colours)[kept], amounts[kept], cell.polymers)


def spacings(cell: Cell) -> SparseCounts:
    """Count the pairs of backbone atoms by their kinds and their distance, per heavy atom.

    Only heteroatoms, branch points and unsaturated carbons outside aromatic rings count as ends.
    The search runs from all ends at once in the infinite chain, where a place is an atom of the
    cell and the number of its repeat.
    """
    backbone, branches = cell.backbone > 0, cell.degree - cell.hydrogens > 2
    ends = backbone & ((cell.element != 6) | branches | (~cell.aromatic & (cell.orbitals < 4)))
    kinds = colour_of(cell.element, cell.aromatic, cell.hydrogens, cell.degree)
    ways = backbone[cell.source] & backbone[cell.target]
    atoms, repeats = len(cell.element), 2 * REACH + 3
    source, edges = cell.source[ways], np.flatnonzero(ways)
    leaving = csr_array((np.ones(len(edges)), (source, edges)), shape=(atoms, len(ways)))
    moves = (cell.target - cell.source) * repeats + cell.step
    starts = np.flatnonzero(ends)
    front, behind = (starts * atoms + starts) * repeats + REACH + 1, np.zeros(0, int)
    found = []
    for distance in range(1, REACH + 1):
        onward = leaving[front // repeats % atoms]
        reached = np.sort(np.repeat(front, np.diff(onward.indptr)) + moves[onward.indices])
        reached = reached[np.diff(reached, prepend=-1) > 0]
        is_new = ~(look_up(front, reached)[1] | look_up(behind, reached)[1])
        front, behind = reached[is_new], front
        start, end = np.divmod(front // repeats, atoms)
        start, end = start[ends[end]], end[ends[end]]
        found.append((start, scramble(kinds[start] + kinds[end] + np.uint64(distance))))
    start, colours = map(np.concatenate, zip(*found, strict=True))
    return SparseCounts.of(cell.polymer[start], colours, cell.share[start], cell.polymers)
