"""A repeat unit as plain arrays, which is all that most of the package sees of RDKit's molecule."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import GetConnectivityInvariants

from polyloop.polymer.chemistry.geometry import geometries
from polyloop.polymer.chemistry.smiles import MAX_RINGS, OpenUnit
from polyloop.polymer.chemistry.splice import with_stereo
from polyloop.polymer.elements import MASS

_KINDS: dict[int, bytes] = {}


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    """The atoms and directed bonds of one repeat unit.

    The atoms are the heavy atoms and the end markers, which are dummy atoms of element 0. `atoms`
    has shape (5, atoms), and `bonds` has shape (5, directed bonds). A bond between two heavy atoms
    is listed once in each direction.
    """

    atoms: NDArray[np.int16]  # rows: element, charge, hydrogens, smallest ring or 0, on backbone
    bonds: NDArray[np.int16]  # rows: source, target, twice the order, in ring, cis 1 or trans 2
    ends: tuple[int, ...]  # the end markers' indices: head, tail (twice over in a ladder)

    @property
    def size(self) -> int:
        """The number of atoms, end markers included."""
        return int(self.atoms.shape[1])

    @property
    def mass(self) -> float:
        """The molar mass of the unit with its hydrogens, in g/mol."""
        return float(MASS[self.atoms[0]].sum() + MASS[1] * self.atoms[2].sum())

    @property
    def makeup(self) -> bytes:
        """Its kinds of atoms, in no order: the same for all spellings, and for some isomers."""
        return self.atoms[:, np.lexsort(self.atoms)].tobytes()

    def capped(self, markers: Sequence[int]) -> Unit:
        """Return the unit as part of a finite molecule, with hydrogens in place of `markers`.

        Those markers stay in `atoms`, without bonds. No atom is flagged as backbone, and a double
        bond at a capped atom loses its cis or trans.
        """
        atoms, bonds = self.atoms.copy(), self.bonds.copy()
        source, target, twice_order, _, geometry = bonds
        stubs = np.isin(target, markers)
        np.add.at(atoms[2], source[stubs], twice_order[stubs] // 2)
        atoms[4] = 0
        geometry[np.isin(source, source[stubs]) | np.isin(target, source[stubs])] = 0
        ends = tuple(end for end in self.ends if end not in markers)
        return Unit(atoms, bonds[:, ~stubs & ~np.isin(source, markers)], ends)

    def part(self, atoms: Sequence[int], stubs: Sequence[tuple[int, int]]) -> Unit:
        """Return the unit that consists of `atoms` alone.

        Each stub is a bond given as (atom inside, atom outside). It becomes an end of the new unit,
        with one directed bond from the inner atom to a new end marker.
        """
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

    def followed_by(self, other: Unit) -> Unit:
        """Return the unit in which `other`, whose first atom is its head, is bonded to this tail.

        The atoms of `other` take the place of the tail's marker, as they would in a SMILES. Neither
        unit may have cis or trans, which depends on what lies beyond its ends.
        """
        head, tail = self.ends
        atoms_before, atoms_after, before, after = _opened_at_tail(self, other.size)
        atoms, bonds = _without_head(other, tail)
        return Unit(
            np.concatenate([atoms_before, atoms, atoms_after], 1),
            np.concatenate([before, bonds, after], 1),
            (head, other.ends[1] + tail - 1),
        )

    @classmethod
    def of(cls, unit: OpenUnit) -> Unit:
        """Convert a unit's RDKit molecule to arrays."""
        if unit.has_geometry:
            unit = with_stereo(unit)
        if unit.mol.GetNumHeavyAtoms() + len(unit.stubs) < unit.mol.GetNumAtoms():
            bare = Chem.RemoveAllHs(unit.mol, sanitize=False)  # deuterium counts as hydrogen
            Chem.SanitizeMol(bare, Chem.SANITIZE_PROPERTIES | Chem.SANITIZE_SYMMRINGS)
            unit = OpenUnit.of(bare, unit.has_geometry)
        mol, size = unit.mol, unit.mol.GetNumAtoms()
        rings = mol.GetRingInfo().AtomRings()
        if len(rings) > MAX_RINGS:
            # Some versions of RDKit list every way round a macrocycle; any ring basis will do here.
            rings = list(map(tuple, Chem.GetSSSR(Chem.Mol(mol))))

        ring_size, on_backbone, system = [0] * size, [0] * size, list(range(size))
        for ring in sorted(rings, key=len, reverse=True):
            for atom in ring:
                ring_size[atom] = len(ring)
        for members in _ring_systems(rings):
            label = min(members)
            for atom in members:
                system[atom] = label
        for atom in _backbone(unit.path, rings):
            on_backbone[atom] = 1
        atoms = np.empty((5, size), np.int16)
        atoms[:3] = np.frombuffer(_atom_kinds(mol), np.int16).reshape(size, 3).T
        atoms[3], atoms[4] = ring_size, on_backbone

        orders = Chem.GetAdjacencyMatrix(mol, True, 0, True)  # by bond order, never from a cache
        places = (orders > 0).ravel().nonzero()[0]
        if len(places) < 2 * mol.GetNumBonds():  # a dative bond is entered in one direction only
            orders = np.maximum(orders, orders.T)
            places = np.flatnonzero(orders)
        source, target = np.divmod(places, size)
        bonds = np.zeros((5, len(places)), np.int16)
        bonds[0], bonds[1], bonds[2] = source, target, 2 * orders.take(places)
        if rings:
            systems = np.array(system)
            bonds[3] = systems[source] == systems[target]
        ends = tuple(marker for marker, _ in unit.stubs)
        if unit.has_geometry:
            bonds[4] = geometries(mol, atoms, bonds, ends)
        return cls(atoms, bonds, ends)


# A library joins each of some units with each of some others, so their halves are kept.
@lru_cache(maxsize=20_000)
def _opened_at_tail(unit: Unit, size: int) -> tuple[NDArray[np.int16], ...]:
    """Split a unit's atoms and bonds at its tail, renumbered for a unit of `size` to go between."""
    tail, bonds = unit.ends[1], unit.bonds.copy()
    place = bonds[0].searchsorted(tail, "right")
    bonds[:2] += (bonds[:2] > tail) * (size - 2)
    return unit.atoms[:, :tail], unit.atoms[:, tail + 1 :], bonds[:, :place], bonds[:, place:]


@lru_cache(maxsize=20_000)
def _without_head(unit: Unit, start: int) -> tuple[NDArray[np.int16], ...]:
    """Return a unit's atoms and bonds without its head, with the atoms numbered from `start`."""
    bonds = unit.bonds[:, 2:].copy()  # they are sorted by their source, so the head's come first
    bonds[:2] += start - 1
    return unit.atoms[:, 1:], bonds


def _backbone(path: tuple[int, ...], rings: Sequence[tuple[int, ...]]) -> set[int]:
    """Return the atoms of `path` and of the fused ring systems that it runs through.

    A ring that meets the chain in one atom, as a cardo fluorene does, is a side group.
    """
    backbone = set(path)
    while entered := [ring for ring in rings if 1 < len(backbone.intersection(ring)) < len(ring)]:
        backbone.update(*entered)
    return backbone


def _ring_systems(rings: Sequence[tuple[int, ...]]) -> list[set[int]]:
    """Merge rings that share atoms into ring systems, each a set of atoms.

    A bond is in a ring if it joins two atoms of one system.
    """
    systems: list[set[int]] = []
    for ring in rings:
        touched = [system for system in systems if not system.isdisjoint(ring)]
        systems = [system for system in systems if system not in touched]
        systems.append(set(ring).union(*touched))
    return systems


def _atom_kinds(mol: Chem.Mol) -> bytes:
    """Return each atom's element, charge and hydrogen count, packed as 16-bit integers.

    Asking RDKit atom by atom costs as much as parsing. One call gives every atom a hash of those
    three and its degree, so RDKit is asked only about hashes that this process has not yet seen.
    """
    hashes = GetConnectivityInvariants(mol, False)
    kinds = list(map(_KINDS.get, hashes))
    if None in kinds:
        for place in (place for place, kind in enumerate(kinds) if kind is None):
            atom = mol.GetAtomWithIdx(place)
            facts = atom.GetAtomicNum(), atom.GetFormalCharge(), atom.GetTotalNumHs()
            kinds[place] = kind = np.array(facts, np.int16).tobytes()
            if not (atom.GetIsotope() and atom.GetAtomicNum()):  # an isotope's hash could collide
                _KINDS[hashes[place]] = kind
    return b"".join(kinds)  # type: ignore[arg-type]
