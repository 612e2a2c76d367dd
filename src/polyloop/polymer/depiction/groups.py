"""A repeat unit as a chemist divides it: ring systems, functional groups and single carbons.

A side group hangs from another group, called its bearer. A branch is a group together with
everything that hangs from it. The wrap bond is the bond that the unit's ends cut.
"""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rdkit import Chem, rdBase

from polyloop.polymer.chemistry.canonical import rotations, segments_of
from polyloop.polymer.chemistry.smiles import MARKER, STUB, read_smiles
from polyloop.polymer.chemistry.splice import SINGLE_BOND, join
from polyloop.polymer.open_units import add_hydrogens, remove_atoms, to_molecule, to_text

# Single bonds that lie inside one group, such as the C-O of an ester or the S-N of a sulfonamide.
_BOUND = Chem.MolFromSmarts("[$([C,S,P,N;!R]=[O,S,N;!R]),$([N+])]-[N,O,S;!R]")


@dataclass(frozen=True)
class Group:
    """One ring system, functional group, single carbon or counter-ion of a repeat unit."""

    name: str
    atoms: tuple[int, ...]
    on_backbone: bool
    bearer: int | None  # the index of the group that a side group hangs from; otherwise None


@dataclass(frozen=True)
class DividedUnit:
    """A repeat unit's molecule, and the groups into which its atoms are divided."""

    mol: Chem.Mol
    groups: list[Group]  # a bearer comes before what it bears

    @classmethod
    def of(cls, canonical: str) -> DividedUnit:
        """Divide a canonical unit into groups, recutting it first if its ends split a group."""
        with rdBase.BlockLogs():
            mol = to_molecule(_cut_between_groups(canonical) if "*" in canonical else canonical)
            return cls(mol, _divide(mol))

    def heavy_atoms(self, atoms: Collection[int]) -> int:
        """Count the atoms among `atoms` that are neither hydrogens nor end markers."""
        return sum(self.mol.GetAtomWithIdx(atom).GetAtomicNum() > 1 for atom in atoms)

    def borne(self, number: int | None) -> frozenset[int]:
        """Return the indices of the side groups that hang directly from group `number`.

        The set is empty if `number` is None.
        """
        return frozenset(n for n, g in enumerate(self.groups) if g.bearer == number is not None)

    def branch(self, number: int) -> set[int]:
        """Return the atoms of a group and of everything that hangs from it."""
        return set(self.groups[number].atoms).union(*map(self.branch, self.borne(number)))

    def without(self, numbers: Collection[int]) -> str | None:
        """Return the text of the unit without stereo and without the branches of some groups.

        A side group is replaced by hydrogen, and the two neighbours of a backbone group are bonded
        to each other. Return None if that leaves no chain, or if a branch has any other number of
        neighbours.
        """
        mol, gone = Chem.RWMol(self.mol), set[int]()
        Chem.RemoveStereochemistry(mol)
        for branch in map(self.branch, numbers):
            around = (each for n in branch for each in self.mol.GetAtomWithIdx(n).GetNeighbors())
            stubs = [mol.GetAtomWithIdx(a.GetIdx()) for a in around if a.GetIdx() not in branch]
            if len(stubs) == 1:
                add_hydrogens(stubs[0], stubs[0].GetNumExplicitHs(), 1)
            elif len(stubs) == 2 and any(atom.GetAtomicNum() for atom in stubs):
                mol.AddBond(stubs[0].GetIdx(), stubs[1].GetIdx(), Chem.BondType.SINGLE)
            else:
                return None
            gone |= branch
        remove_atoms(mol, gone)
        mol.UpdatePropertyCache(strict=False)
        return to_text(mol)


def _cut_between_groups(canonical: str) -> str:
    """Return the first rotation of a unit whose wrap bond lies inside no group.

    The unit is returned as it is if there is no such rotation.
    """
    segments, ions = segments_of(read_smiles(canonical))
    forward = tuple(each[0] for each in segments)
    own = len(to_molecule(canonical).GetSubstructMatches(_BOUND))
    if len(to_molecule(join(forward * 2)).GetSubstructMatches(_BOUND)) <= 2 * own:
        return canonical
    turns = (".".join([join(turn), *ions.elements()]) for turn in rotations(forward))
    whole = (t for t in turns if len(to_molecule(t).GetSubstructMatches(_BOUND)) > own)
    return next(whole, canonical)


def _divide(mol: Chem.Mol) -> list[Group]:
    """Divide a unit into groups: the backbone's, then the side groups, then the counter-ions."""
    ends = dict(mol.GetSubstructMatches(STUB, uniquify=False))
    paths = [Chem.GetShortestPath(mol, min(ends), end) for end in ends if end != min(ends)]
    backbone = {atom for path in paths for atom in path}
    pairs = set(map(frozenset, mol.GetSubstructMatches(SINGLE_BOND)))
    pairs -= set(map(frozenset, mol.GetSubstructMatches(_BOUND)))
    if len(ends) > 2:  # a ladder's wrap bonds close rings, so its backbone is one piece
        pairs = {pair for pair in pairs if not pair <= backbone}
    cut = Chem.RWMol(mol)
    for pair in [*pairs, *ends.items()]:
        cut.RemoveBond(*pair)
    pieces = [atoms for atoms in Chem.GetMolFrags(cut) if atoms[0] not in ends]
    piece_of = {atom: atoms for atoms in pieces for atom in atoms}

    order: dict[tuple[int, ...], int | None] = {p: None for p in pieces if backbone & set(p)}
    queue = list(order)
    for number, piece in enumerate(queue):
        for pair in sorted(map(sorted, (pair for pair in pairs if pair & set(piece)))):
            for other in (piece_of[atom] for atom in pair if piece_of[atom] not in order):
                order[other] = number
                queue.append(other)
    order |= {piece: None for piece in pieces if piece not in order}  # counter-ions
    return [Group(_name(mol, p), p, bool(backbone & set(p)), bearer) for p, bearer in order.items()]


@cache
def _names() -> dict[str, str]:
    """Return the names in `groups.toml`, keyed by canonical SMILES."""
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {Chem.CanonSmiles(smiles): name for smiles, name in listed.items()}


def _name(mol: Chem.Mol, piece: tuple[int, ...]) -> str:
    """Name the group of the atoms in `piece`, or describe it if it is not listed.

    A ring system is looked up without its substituents, and any other group with them as `*`.
    """
    atoms = [mol.GetAtomWithIdx(n) for n in piece]
    in_ring, part = any(atom.IsInRing() for atom in atoms), Chem.RWMol(mol)
    kept = set(piece)
    for atom in atoms:
        outside = [other.GetIdx() for other in atom.GetNeighbors() if other.GetIdx() not in piece]
        add_hydrogens(
            part.GetAtomWithIdx(atom.GetIdx()), atom.GetTotalNumHs(), in_ring * len(outside)
        )
        for other in () if in_ring else outside:
            part.ReplaceAtom(other, Chem.Atom(0))
            kept.add(other)
    remove_atoms(part, set(range(mol.GetNumAtoms())) - kept)
    part.UpdatePropertyCache(strict=False)
    smiles = MARKER.sub("*", Chem.MolToSmiles(part, isomericSmiles=False))
    if (read := Chem.MolFromSmiles(smiles)) is not None:
        smiles = Chem.MolToSmiles(read)
    if in_ring and smiles not in _names():
        kind = "aromatic " * any(atom.GetIsAromatic() for atom in atoms)
        detail = smiles if len(piece) < 17 else f"of {len(piece)} atoms"
        return f"{kind}ring system {detail}"
    return _names().get(smiles, f"group {smiles}" if "*" in smiles else smiles)
