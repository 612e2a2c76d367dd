"""Textbook numbers for the atoms of a cell."""

import numpy as np
from rdkit import Chem

from polyloop.arrays import Array
from polyloop.graph.cell import Cell
from polyloop.polymer.elements import ELEMENTS

_TABLE = Chem.GetPeriodicTable()


def by_element(default: float | Array, **values: float) -> Array:
    """Make an array, indexed by atomic number, from values by symbol and a default."""
    table = np.full(ELEMENTS, default, float)
    table[list(map(_TABLE.GetAtomicNumber, values))] = list(values.values())
    return table


# fmt: off
_PAULING = by_element(
    1.6, H=2.20, Li=0.98, B=2.04, C=2.55, N=3.04, O=3.44, F=3.98, Na=0.93, Mg=1.31, Si=1.90,
    P=2.19, S=2.58, Cl=3.16, K=0.82, Ca=1.00, Ge=2.01, As=2.18, Se=2.55, Br=2.96, Sn=1.96,
    Te=2.10, I=2.66, Pb=1.87,
)
# Å³, of saturated atoms and the gain in a pi bond: Miller, J. Am. Chem. Soc. 112, 8533 (1990).
_POLARIZABILITY = by_element(
    3.0, H=0.387, B=1.3, C=1.061, N=0.964, O=0.637, F=0.296, P=1.538, S=3.0, Cl=2.315, Br=3.013,
    I=5.415, Se=3.8, Ge=4.0, Sn=6.0, Te=5.5, Pb=7.0,
)
_PI_GAIN = by_element(0.3, C=0.291, N=0.066, O=-0.068, S=0.729)
_BONDI = by_element(  # Å
    2.0, H=1.2, C=1.7, N=1.55, O=1.52, F=1.47, Si=2.1, P=1.8, S=1.8, Cl=1.75, Se=1.9, Br=1.85,
    I=1.98,
)
# fmt: on


def polarizability(cell: Cell) -> Array:
    """Return the polarizability of each atom with its hydrogens, in Å³."""
    in_pi = cell.into_atoms(cell.order > 1) > 0
    own = _POLARIZABILITY[cell.element] + in_pi * _PI_GAIN[cell.element]
    return np.asarray(own + _POLARIZABILITY[1] * cell.hydrogens)


def volume(cell: Cell) -> Array:
    """Return the van der Waals volume of each atom with its hydrogens, in Å³.

    The method is that of Zhao et al., J. Org. Chem. 68, 7368 (2003).
    """
    spheres = 4 / 3 * np.pi * _BONDI**3
    bonds = (cell.degree + cell.hydrogens) / 2
    rings = np.where(cell.aromatic, 14.7, 3.8) * ring_share(cell)
    return np.asarray(spheres[cell.element] + spheres[1] * cell.hydrogens - 5.92 * bonds - rings)


def ring_share(cell: Cell) -> Array:
    """Return the part of a ring that each atom stands for, such as 1/6 in benzene."""
    return np.where(cell.ring_size > 0, 1 / np.maximum(cell.ring_size, 1), 0)


def charges(cell: Cell) -> tuple[Array, Array]:
    """Return the sigma charge of each atom and of one of its hydrogens.

    Charge flows along bonds towards electronegativity, less in each round, as in Gasteiger's
    method; one hardness serves all elements.
    """
    source, target = cell.source, cell.target
    base = _PAULING[cell.element] + 0.15 * np.clip(4 - cell.orbitals, 0, 2)
    own, hydrogen = cell.charge.astype(float), np.zeros(len(base))
    for damping in 0.5 ** np.arange(1, 6):
        pull, hydrogen_pull = base + 1.2 * own, _PAULING[1] + 1.2 * hydrogen
        flow = 0.3 * damping * (pull - hydrogen_pull)
        hydrogen = hydrogen + flow
        own = own - flow * cell.hydrogens
        own -= 0.3 * damping * cell.into_atoms((pull[target] - pull[source]) * cell.order)
    return own, hydrogen
