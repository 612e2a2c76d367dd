"""The pi system of each cell, as Hückel's matrices in units of |beta| from carbon's alpha."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from polyloop.arrays import Array, blocks
from polyloop.features.periodic.atoms import by_element, charges
from polyloop.graph.cell import Cell
from polyloop.graph.colours import colour_of, distinct, pool
from polyloop.polymer.elements import OUTER_ELECTRONS

# Coulomb and resonance parameters of atoms that give one electron, and of those that give none
# or two: Van-Catledge, J. Org. Chem. 45, 4801 (1980). Heavier atoms follow their group.
_COULOMB = (
    by_element(0, N=0.51, O=0.97, P=0.19, S=0.46, Se=0.35),
    by_element(1, B=-0.45, C=0, N=1.37, O=2.09, F=2.71, P=0.75, S=1.11, Cl=1.48, Br=1.3, I=1.1),
)
_RESONANCE = (
    by_element(0.7, C=1, N=1.02, O=1.06, Si=0.75, P=0.77, S=0.81),
    by_element(0.6, B=0.73, C=1, N=0.89, O=0.66, F=0.52, P=0.76, S=0.69, Cl=0.62, Br=0.4, I=0.3),
)
_ENTRIES_AT_ONCE = 100_000


@dataclass(frozen=True)
class PiSystems:
    """Which atoms of a cell have a p orbital, with Hückel's parameters for them and their bonds."""

    cell: Cell
    in_pi: Array  # (atoms,)
    electrons: Array  # (atoms,)
    filled: Array  # (cells,) the number of full bands
    coulomb: Array  # (atoms,) with the inductive pull of saturated neighbours
    hopping: Array  # (edges,)

    @classmethod
    def of(cls, cell: Cell) -> PiSystems:
        """Find the pi system of each chain of a cell."""
        electrons, in_pi = _pi_electrons(cell)
        coulomb, resonance = (
            np.where(electrons == 1, one[cell.element], other[cell.element])
            for one, other in (_COULOMB, _RESONANCE)
        )
        pull = cell.into_atoms((cell.derived(charges)[0] * ~in_pi)[cell.source])
        hopping = resonance[cell.source] * resonance[cell.target]
        hopping *= np.interp(cell.order, (1.5, 2, 3), (1, 1.1, 1.25))
        coulomb += 0.8 * cell.charge + 1.5 * pull
        return cls(cell, in_pi, electrons, _filled_bands(cell, electrons, in_pi), coulomb, hopping)

    def distinct_fragments(self) -> tuple[PiSystems, Array, Array]:
        """Keep one of each set of equal fragments, which are runs of conjugated p orbitals.

        Also return each atom's fragment, and the atom that stands for it in the one that is kept.
        """
        cell, in_pi = self.cell, self.in_pi
        edges = np.flatnonzero(in_pi[cell.source] & in_pi[cell.target])
        fragment, source, target = _joined(cell, edges), cell.source[edges], cell.target[edges]
        atoms, starts, place = _in_order(fragment, in_pi)
        ends = place[source] << 32 | place[target] << 2 | cell.step[edges] + 1
        colours = pool(colour_of(ends, self.hopping[edges]), fragment[source], len(starts))
        colours += pool(colour_of(~place[atoms], self.coulomb[atoms]), fragment[atoms], len(starts))
        examples, kinds = distinct(colours[firsts := np.flatnonzero(colours)])
        starts[firsts] = starts[firsts[examples[kinds]]]
        twin = np.arange(len(in_pi))
        twin[atoms] = atoms[starts[fragment[atoms]] + place[atoms]]
        return replace(self, in_pi=in_pi & (twin == np.arange(len(twin)))), fragment, twin

    def matrices(
        self, parts: Array, terms: Array, hamiltonians: int
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Yield the `parts` whose pi systems have one size, with their atoms and their matrices.

        `parts` numbers each atom's chain or fragment. The matrices are (parts, columns, atoms,
        atoms): each column of `terms` has a value for each edge, and makes one matrix. The first
        `hamiltonians` have the atoms' energies on the diagonal.
        """
        source, target, in_pi = self.cell.source, self.cell.target, self.in_pi
        atoms, starts, place = _in_order(parts, in_pi)
        edges = np.flatnonzero(in_pi[source] & in_pi[target])
        sizes, owner = np.bincount(parts[atoms]), parts[source[edges]]
        for size in np.unique(sizes[sizes > 0]).tolist():
            for some in blocks(np.flatnonzero(sizes == size), _ENTRIES_AT_ONCE // size**2 + 1):
                number = np.full(len(sizes), -1)
                number[some] = np.arange(len(some))
                here, bonds = atoms[starts[some, None] + np.arange(size)], number[owner] >= 0
                own: Array = edges[bonds]
                at = number.take(owner[bonds]), place.take(source[own]), place.take(target[own])
                found = np.zeros((len(some), size, size, terms.shape[1]), terms.dtype)
                np.add.at(found, at, terms[own])
                found[:, range(size), range(size), :hamiltonians] -= self.coulomb[here, None]
                yield some, here, np.moveaxis(found, -1, 1)


def _in_order(parts: Array, in_pi: Array) -> tuple[Array, Array, Array]:
    """List the pi atoms part by part, with each part's start and each atom's place in its part."""
    atoms = np.flatnonzero(in_pi)[np.argsort(parts[in_pi], kind="stable")]
    sizes, place = np.bincount(parts[atoms]), np.zeros(len(parts), int)
    starts = np.cumsum(sizes) - sizes
    place[atoms] = np.arange(len(atoms)) - starts[parts[atoms]]
    return atoms, starts, place


def _pi_electrons(cell: Cell) -> tuple[Array, Array]:
    """Return the pi electrons that each atom gives, and whether it has a p orbital for them."""
    able = cell.degree <= 3
    free = OUTER_ELECTRONS[cell.element] - cell.charge - cell.degree
    multiple = cell.into_atoms((cell.order >= 2) & able[cell.source]) > 0
    gives_one = multiple | (cell.aromatic & (free % 2 == 1))
    is_empty = (free == 0) & (cell.degree == 3)
    in_pi = able & (cell.degree > 0) & (gives_one | is_empty | (free >= 2))
    return np.where(gives_one, 1, np.where(is_empty, 0, 2)), in_pi


def _filled_bands(cell: Cell, electrons: Array, in_pi: Array) -> Array:
    """Count each chain's full bands. Atoms joined by multiple bonds fill whole levels together.

    N=C=O has three electrons in one plane by the count above, and four in truth. Counted over a
    whole cell, two such groups would share one level and pass for a metal.
    """
    group = _joined(cell, (cell.order > 1) & in_pi[cell.source] & in_pi[cell.target])
    levels = (np.bincount(group, electrons * in_pi, len(group)) + 1) // 2
    return np.bincount(cell.polymer, levels, cell.polymers).astype(int)


def _joined(cell: Cell, edges: Array) -> Array:
    """Return, for each atom, the lowest atom that a path over some `edges` reaches."""
    source, target, group = cell.source[edges], cell.target[edges], np.arange(len(cell.element))
    while (group[source] != group[target]).any():
        np.minimum.at(group, target, group[source])
        group = group[group]
    return group
