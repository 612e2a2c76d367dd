"""A unit of a copolymer. It is kept as written: 50 mol % of `*CC*` is not 50 mol % of `*C*`."""

from dataclasses import dataclass
from functools import lru_cache

from rdkit import Chem

from polyloop.polymer.elements import MASS
from polyloop.polymer.smiles import MARKER, OpenUnit, read_smiles
from polyloop.polymer.splice import has_wrap_geometry, with_stereo
from polyloop.polymer.unit import Unit


@dataclass(frozen=True, eq=False)
class Comonomer:
    smiles: str  # canonical for this cut and direction; the first marker is the head
    backward: str  # the same from the tail
    unit: Unit
    mass: float  # g/mol
    heavy_atoms: int
    end_order: int
    vinyl: int  # 1 for a vinyl unit written from its less substituted carbon, -1 from the other
    has_wrap_geometry: bool

    def flipped(self) -> "Comonomer":
        return read_comonomer(self.backward)


@lru_cache(maxsize=20_000)
def read_comonomer(smiles: str) -> Comonomer:
    opened = read_smiles(smiles)
    unit, perceived = Unit.of(opened), with_stereo(opened)
    element, _, hydrogens, _, _ = unit.atoms
    return Comonomer(
        smiles=_from_end(perceived, 0),
        backward=_from_end(perceived, 1),
        unit=unit,
        mass=float(MASS[element].sum() + MASS[1] * hydrogens.sum()),
        heavy_atoms=opened.mol.GetNumHeavyAtoms(),
        end_order=opened.end_orders[0],
        vinyl=_vinyl_direction(opened),
        has_wrap_geometry=has_wrap_geometry(opened),
    )


def _from_end(unit: OpenUnit, head: int) -> str:
    mol = Chem.Mol(unit.mol)
    for end, (marker, _) in enumerate(unit.stubs):
        mol.GetAtomWithIdx(marker).SetIsotope(1 if end == head else 2)
    # The labels decide the canonical order, and so which marker is written first.
    fragments = Chem.CanonSmiles(Chem.MolToSmiles(mol)).split(".")
    chain = Chem.MolFromSmiles(next(text for text in fragments if "*" in text))
    rooted = Chem.MolToSmiles(chain, rootedAtAtom=OpenUnit.of(chain, False).stubs[0][0])
    return ".".join([MARKER.sub("*", rooted), *(text for text in fragments if "*" not in text)])


def _vinyl_direction(unit: OpenUnit) -> int:
    """0 unless the backbone is two carbons, joined by a bond in no ring, that differ."""
    carbons = [unit.mol.GetAtomWithIdx(atom) for atom in unit.path[1:-1]]
    if [atom.GetAtomicNum() for atom in carbons] != [6, 6]:
        return 0
    if unit.mol.GetBondBetweenAtoms(*unit.path[1:-1]).IsInRing():
        return 0
    head, tail = (
        (atom.GetDegree(), sorted(other.GetAtomicNum() for other in atom.GetNeighbors()))
        for atom in carbons
    )
    return int(head < tail) - int(head > tail)
