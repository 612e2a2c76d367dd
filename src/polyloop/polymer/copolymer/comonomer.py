"""One repeat unit of a copolymer, with its direction and the chemical types of its ends.

A comonomer is never reduced to its smallest repeat: 50 mol % of `*CC*` is not 50 mol % of `*C*`.
Its natural direction runs from the more nucleophilic end or, of two alike, from the less crowded.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rdkit import Chem

from polyloop.polymer.chemistry.smiles import MARKER, OpenUnit, read_smiles
from polyloop.polymer.chemistry.splice import (
    cut_at,
    has_wrap_geometry,
    is_single,
    join_units,
    links,
    with_stereo,
)
from polyloop.polymer.ports import Port, linking_rank, ports_of
from polyloop.polymer.unit import Unit

# Ends that show that polymerization joined two carbons: by cross-coupling, or by metathesis.
_COUPLED = Chem.MolFromSmarts("[#0]c.[#0]c"), Chem.MolFromSmarts("[#0][$(C=C),$(CC=C);!$(C=O)]")


@dataclass(frozen=True, eq=False)
class Comonomer:
    """A copolymer's repeat unit, with a fixed cut and written in one direction."""

    smiles: str  # its first marker is the head; `read_comonomer` spells it canonically
    backward: str  # the same unit, written from its tail
    unit: Unit
    mass: float  # g/mol
    heavy_atoms: int
    end_order: int  # the order of the bond that the ends cut
    head: Port
    tail: Port
    is_reversed: bool  # whether it is written against its natural direction
    has_wrap_geometry: bool  # whether the ends cut a cis or trans double bond

    @property
    def is_symmetric(self) -> bool:
        """Whether the unit reads the same from either end."""
        return self.smiles == self.backward

    def flipped(self) -> Comonomer:
        """Return the unit with its head and tail exchanged."""
        return read_comonomer(self.backward)

    def forward(self) -> Comonomer:
        """Return the unit with its more nucleophilic end, or else its less crowded, as the head."""
        return self.flipped() if self.is_reversed else self


@lru_cache(maxsize=20_000)
def read_comonomer(smiles: str) -> Comonomer:
    """Read a comonomer from a SMILES whose first end marker is its head."""
    opened = read_smiles(smiles)
    unit, perceived = Unit.of(opened), with_stereo(opened)
    texts = _from_end(perceived, 0), _from_end(perceived, 1)
    ends = [atom for _, atom in opened.stubs]
    ports = ports_of(opened.mol, ends)
    crowding = [_crowding(opened.mol, end) for end in ends]
    head, tail = zip(ports, crowding, texts, strict=True)
    return Comonomer(
        smiles=texts[0],
        backward=texts[1],
        unit=unit,
        mass=unit.mass,
        heavy_atoms=opened.mol.GetNumHeavyAtoms(),
        end_order=opened.end_orders[0],
        head=ports[0],
        tail=ports[1],
        is_reversed=head > tail,
        has_wrap_geometry=has_wrap_geometry(opened),
    )


def joined(units: Sequence[Comonomer]) -> Comonomer:
    """Join several units into one, with each one's tail bonded to the next one's head."""
    return _from_labelled(join_units(unit.smiles for unit in units))


@lru_cache(maxsize=20_000)
def cut_at_link(unit: Comonomer) -> Comonomer | None:
    """Recut a unit at the bond that polymerization makes, such as an ester's acyl–oxygen bond.

    A unit that is already cut at such a bond is returned as it is. Return None if polymerization
    joins carbons: no backbone bond has a `linking_rank` above 0, or the written cut is that of
    cross-coupling or metathesis.
    """
    opened = with_stereo(read_smiles(unit.forward().smiles))
    bonds = list(filter(is_single, links(opened))) if unit.end_order == 1 else []
    atoms = [atom for bond in bonds for atom in (bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())]
    ports = ports_of(opened.mol, atoms)
    ranks = list(map(linking_rank, ports[::2], ports[1::2], strict=True))
    own, best = linking_rank(unit.head, unit.tail), max(ranks, default=0)
    if own >= best or (not own and any(map(opened.mol.HasSubstructMatch, _COUPLED))):
        return unit if own else None
    # Of the best bonds, take the nearest to the written cut, which is at both ends of the list.
    places = [place for place, rank in enumerate(ranks) if rank == best]
    nearest = min(places, key=lambda place: min(place, len(ranks) - 1 - place))
    return _from_labelled(Chem.MolToSmiles(cut_at(opened, bonds[nearest]).mol))


def _from_labelled(text: str) -> Comonomer:
    """Read a comonomer whose head is `[1*]` and whose tail is `[2*]`, in either order."""
    unit = read_comonomer(MARKER.sub("*", text))
    return unit if text.index("[1*]") < text.index("[2*]") else unit.flipped()


def _from_end(unit: OpenUnit, head: int) -> str:
    """Write the unit's canonical SMILES, starting at its head (`head=0`) or its tail (`head=1`)."""
    mol = Chem.Mol(unit.mol)
    for end, (marker, _) in enumerate(unit.stubs):
        mol.GetAtomWithIdx(marker).SetIsotope(1 if end == head else 2)
    # The labels decide the canonical order, and so which marker is written first.
    fragments = Chem.CanonSmiles(Chem.MolToSmiles(mol)).split(".")
    chain = Chem.MolFromSmiles(next(text for text in fragments if "*" in text))
    rooted = Chem.MolToSmiles(chain, rootedAtAtom=OpenUnit.of(chain, False).stubs[0][0])
    return ".".join([MARKER.sub("*", rooted), *(text for text in fragments if "*" not in text)])


def _crowding(mol: Chem.Mol, end: int) -> list[tuple[int, list[int]]]:
    """Return the number and elements of the atoms one, two and three bonds away from an end.

    Similar units compare alike, so that all vinyl units or all 3-alkylthiophenes point one way.
    """
    seen, front, shells = {end}, {end}, []
    for _ in range(3):
        around = (mol.GetAtomWithIdx(atom).GetNeighbors() for atom in front)
        front = {other.GetIdx() for each in around for other in each} - seen
        seen |= front
        elements = sorted(mol.GetAtomWithIdx(atom).GetAtomicNum() for atom in front)
        shells.append((len(front), elements))
    return shells
