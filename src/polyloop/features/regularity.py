"""Whether a chain is too irregular to pack into a crystal."""

import numpy as np

from polyloop.arrays import Array
from polyloop.features.periodic.intensive import side_chain_depth
from polyloop.graph.batch import PolymerBatch
from polyloop.graph.cell import Cell

_ATOMS_PER_CENTRE = 12  # of the backbone; rarer stereocentres leave runs that can crystallize
_COMB = 12  # bonds; a side chain this long crystallizes by itself
_MIXED_DYADS = 0.35  # a random copolymer has more once a quarter of its units are the minor one


def is_atactic(polymers: PolymerBatch) -> Array:
    """Mark the chains with bulky groups on frequent stereocentres, and no stated tacticity."""
    cell = polymers.cell
    is_marked = np.array(["@" in "".join(each.units) for each in polymers.sequences])
    is_comb = cell.derived(side_chain_depth) >= _COMB
    centres, backbone, combs = (
        np.bincount(cell.polymer, cell.share * each)
        for each in (_bulky_centres(cell), cell.backbone > 0, is_comb)
    )
    centres = np.where(is_marked | (combs > 0), 0, centres)
    return np.asarray(polymers.mixture @ (_ATOMS_PER_CENTRE * centres - backbone) > -1e-9)


def _bulky_centres(cell: Cell) -> Array:
    """Mark the backbone atoms, outside rings, whose two substituents differ and are not both small.

    Hydrogen, F, Cl, OH and CN are small: they take one another's places in a lattice, so atactic
    PVC, PAN and poly(vinyl alcohol) crystallize.
    """
    side, is_side = cell.source, cell.backbone[cell.source] == 0
    is_end = cell.degree - cell.hydrogens == 1
    is_small = (is_end & np.isin(cell.element, (8, 9, 17))) | (cell.orbitals == 2)
    kind = (8 * cell.element + cell.hydrogens + 4 * cell.aromatic)[side] * is_side
    count, bulky, total, squares = map(
        cell.into_atoms, (is_side, is_side & ~is_small[side], kind, kind**2)
    )
    differ = (count == 1) | (2 * squares > total**2 + 0.5)
    is_tetrahedral = (cell.backbone > 0) & (cell.degree == 4) & (cell.ring_size == 0)
    return np.asarray(is_tetrahedral & differ & (bulky > 0))


def is_random_copolymer(polymers: PolymerBatch) -> Array:
    """Mark the copolymers in which unlike units meet often, but do not strictly alternate."""
    is_mixed = np.array([len(each.units) > 1 for each in polymers.sequences], float)
    commonest = np.maximum.reduceat(polymers.mixture.data, polymers.mixture.indptr[:-1])
    return np.asarray((polymers.mixture @ is_mixed > _MIXED_DYADS) & (commonest < 0.9))
