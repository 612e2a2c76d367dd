"""A repeat unit as plain arrays: all that the rest of the package knows of RDKit's molecule."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from polyloop.polymer.geometry import geometries
from polyloop.polymer.smiles import OpenUnit
from polyloop.polymer.splice import with_stereo

_ATOM_READERS = (Chem.Atom.GetAtomicNum, Chem.Atom.GetFormalCharge, Chem.Atom.GetTotalNumHs)


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    """The heavy atoms and end markers (element 0) of one unit, and its atoms' directed bonds."""

    atoms: NDArray[np.int16]  # rows: element, charge, hydrogens, smallest ring or 0, on backbone
    bonds: NDArray[np.int16]  # rows: source, target, twice the order, in ring, cis 1 or trans 2
    ends: tuple[int, ...]  # the markers' atom numbers: head, tail (and again for a ladder)

    @property
    def size(self) -> int:
        return int(self.atoms.shape[1])

    def capped(self, markers: Sequence[int]) -> "Unit":
        """Part of a finite molecule: hydrogens in place of `markers`, and no backbone."""
        atoms, bonds = self.atoms.copy(), self.bonds.copy()
        source, target, twice_order, _, geometry = bonds
        stubs = np.isin(target, markers)
        np.add.at(atoms[2], source[stubs], twice_order[stubs] // 2)
        atoms[4] = 0
        geometry[np.isin(source, source[stubs]) | np.isin(target, source[stubs])] = 0
        ends = tuple(end for end in self.ends if end not in markers)
        return Unit(atoms, bonds[:, ~stubs & ~np.isin(source, markers)], ends)

    def part(self, atoms: Sequence[int], stubs: Sequence[tuple[int, int]]) -> "Unit":
        """The unit of some atoms. Each stub, an atom inside and one outside, becomes an end."""
        number = np.full(self.size, -1)
        number[atoms] = range(len(atoms))
        source, target = self.bonds[:2]
        inside = self.bonds[:, (number[source] >= 0) & (number[target] >= 0)]
        inside[:2] = number[inside[:2]]
        ends = tuple(range(len(atoms), len(atoms) + len(stubs)))
        outward = np.hstack([self.bonds[:, (source == a) & (target == b)] for a, b in stubs])
        outward[:2] = number[outward[0]], ends
        markers = np.zeros((len(self.atoms), len(ends)), np.int16)
        return Unit(np.hstack([self.atoms[:, atoms], markers]), np.hstack([inside, outward]), ends)

    @classmethod
    def of(cls, unit: OpenUnit) -> "Unit":
        if unit.has_geometry:
            unit = with_stereo(unit)
        if unit.mol.GetNumHeavyAtoms() + len(unit.stubs) < unit.mol.GetNumAtoms():
            unit = OpenUnit.of(Chem.RemoveAllHs(unit.mol), unit.has_geometry)  # deuterium, H+
        mol, size = unit.mol, unit.mol.GetNumAtoms()
        rings = sorted(mol.GetRingInfo().AtomRings(), key=len)

        members = list(map(mol.GetAtomWithIdx, range(size)))
        read = chain.from_iterable(map(reader, members) for reader in _ATOM_READERS)
        ring_size, on_backbone = [0] * size, [0] * size
        for ring in reversed(rings):
            for atom in ring:
                ring_size[atom] = len(ring)
        for atom in _backbone(unit.path, rings):
            on_backbone[atom] = 1
        atoms = np.fromiter(chain(read, ring_size, on_backbone), np.int16, 5 * size).reshape(5, -1)

        orders = Chem.GetAdjacencyMatrix(mol, useBO=True, force=True)
        orders = np.maximum(orders, orders.T)  # RDKit enters a dative bond in one direction only
        source, target = (orders > 0).nonzero()
        bonds = np.zeros((5, len(source)), np.int16)
        bonds[0], bonds[1], bonds[2] = source, target, 2 * orders[source, target]
        if rings:
            bonds[3] = _in_ring(rings, size)[source, target]
        ends = tuple(marker for marker, _ in unit.stubs)
        if unit.has_geometry:
            bonds[4] = geometries(mol, atoms, bonds, ends)
        return cls(atoms, bonds, ends)


def _backbone(path: tuple[int, ...], rings: list[tuple[int, ...]]) -> set[int]:
    """The atoms of `path` and of the fused ring systems that it runs through.

    A ring that meets the chain in one atom, as a cardo fluorene does, is a side group.
    """
    backbone = set(path)
    while entered := [ring for ring in rings if 1 < len(backbone.intersection(ring)) < len(ring)]:
        backbone.update(*entered)
    return backbone


def _in_ring(rings: list[tuple[int, ...]], size: int) -> NDArray[np.bool_]:
    """(atoms, atoms): whether two atoms are neighbours in a ring."""
    here = [atom for ring in rings for atom in ring]
    following = [atom for ring in rings for atom in ring[1:] + ring[:1]]
    neighbours = np.zeros((size, size), bool)
    neighbours[here + following, following + here] = True
    return neighbours
