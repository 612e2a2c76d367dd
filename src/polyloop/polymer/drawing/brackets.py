"""The brackets of a drawing, and the cutting and repeating of what they hold.

A crossing bond joins an atom inside a pair of brackets to an atom outside. A bracket lists atoms by
their indices in the drawing, and each atom keeps that index as its `ORIGIN` while it is copied.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from rdkit import Chem

from polyloop.errors import PolymerError, shorten
from polyloop.polymer.chemistry.syntax import in_words
from polyloop.polymer.chemistry.zipping import zip_markers
from polyloop.polymer.drawing.atoms import check_atom_count, check_no_placeholder

ORIGIN = "origin"

_SUBSCRIPT = re.compile(r"(?:[a-z] ?= ?)?(\d{1,9}(?:\.\d{1,20})?|\.\d{1,20}) ?((?:mol|wt)? ?%)?")
_SEAM = 20_000  # isotopes from here up mark the bonds that are cut and joined again


@dataclass(frozen=True)
class Bracket:
    """One pair of brackets, in the words of a molfile's substance group.

    Attributes
    ----------
    kind : str
        SRU or MER for a repeat unit, MON for a monomer, COP for a copolymer, GEN for brackets with
        no stated meaning, MUL for a group that is yet to be multiplied, or another type.
    atoms : frozenset of int
        The atoms inside.
    label : str
        The subscript.
    subtype : str
        RAN, ALT or BLO for a random, alternating or block copolymer, or "".
    head_to_head : bool
        Whether every second unit is turned round.
    bonds : tuple of int
        The crossing bonds that the drawing lists, which may be none or only some.
    """

    kind: str
    atoms: frozenset[int]
    label: str = ""
    subtype: str = ""
    head_to_head: bool = False
    bonds: tuple[int, ...] = ()

    @property
    def amount(self) -> str:
        """The subscript as an amount, such as "0.7" or "70wt%", or "" if it is no number."""
        found = _SUBSCRIPT.fullmatch(re.sub(r"^0,", "0.", self.label.strip()))
        return "".join(found.groups("")).replace(" ", "") if found else ""

    @property
    def count(self) -> int:
        """The subscript as a whole number, or 0 if it is none."""
        return int(self.amount) if self.amount.isdigit() else 0

    def atoms_in(self, mol: Chem.Mol) -> set[int]:
        """Return the present indices of the atoms inside, with all copies of them."""
        drawn = (atom for atom in mol.GetAtoms() if atom.HasProp(ORIGIN))
        return {atom.GetIdx() for atom in drawn if atom.GetIntProp(ORIGIN) in self.atoms}


def brackets_of(mol: Chem.Mol) -> list[Bracket]:
    """Return a molecule's brackets.

    Abbreviations and multiple groups are left out, since a molfile has all of their atoms anyway.
    """
    found = []
    for group in Chem.GetMolSubstanceGroups(mol):
        keys = ("TYPE", "LABEL", "SUBTYPE", "CONNECT")
        kind, label, subtype, order = (group.GetProp(k) if group.HasProp(k) else "" for k in keys)
        if kind not in ("SUP", "MUL", "DAT"):
            atoms, bonds = frozenset(group.GetAtoms()), tuple(group.GetBonds())
            found.append(Bracket(kind, atoms, label, subtype, order.upper() == "HH", bonds))
    return found


def crossing_bonds(mol: Chem.Mol, atoms: Collection[int]) -> list[Chem.Bond]:
    """Return the bonds between `atoms` and the other atoms, in the order of `atoms`' indices."""
    bonds = ((n, bond) for n in sorted(atoms) for bond in mol.GetAtomWithIdx(n).GetBonds())
    return [bond for atom, bond in bonds if bond.GetOtherAtomIdx(atom) not in atoms]


def with_hydrogens(mol: Chem.Mol, bracket: Bracket) -> Bracket:
    """Move the hydrogens that are drawn outside a bracket into it, unless they are end groups."""
    bonds = crossing_bonds(mol, bracket.atoms)
    hydrogens = {
        bond.GetIdx(): atom.GetIdx()
        for bond in bonds
        for atom in (bond.GetBeginAtom(), bond.GetEndAtom())
        if atom.GetAtomicNum() == 1 and atom.GetIdx() not in bracket.atoms
    }
    if len(bonds) == 2 and bracket.kind != "MON":
        return bracket
    ends = bracket.bonds if len(bonds) - len(hydrogens) < 2 else ()
    inside = {atom for bond, atom in hydrogens.items() if bond not in ends}
    return replace(bracket, atoms=bracket.atoms | inside)


def cut(mol: Chem.Mol, atoms: Collection[int], head: int, tail: int) -> tuple[Chem.Mol, Chem.Mol]:
    """Cut the two crossing bonds, and return the piece with `atoms` and all the rest.

    On both pieces, the cuts are marked by dummy atoms with the isotopes `head` and `tail`.
    """
    bonds = crossing_bonds(mol, atoms)
    if len(bonds) != 2:
        raise PolymerError(_wrong_number_of_crossings(len(bonds)))
    indices, size = [bond.GetIdx() for bond in bonds], mol.GetNumAtoms()
    pieces = Chem.FragmentOnBonds(mol, indices, dummyLabels=[(head, head), (tail, tail)])
    markers = map(pieces.GetAtomWithIdx, range(size, pieces.GetNumAtoms()))
    inside = {*atoms, *(m.GetIdx() for m in markers if m.GetNeighbors()[0].GetIdx() in atoms)}
    return keep(pieces, inside), keep(pieces, set(range(pieces.GetNumAtoms())) - inside)


def _wrong_number_of_crossings(count: int) -> str:
    if count == 4:
        return (
            "four bonds cross the brackets; networks are not supported, and a ladder must be "
            "written as SMILES with the ends [t], [e], [d] and [g]"
        )
    crossing = "one bond crosses" if count == 1 else f"{in_words(count)} bonds cross"
    return f"{crossing} the brackets; a repeat unit has two, and its side groups lie inside"


def keep(mol: Chem.Mol, atoms: Collection[int]) -> Chem.Mol:
    """Return a copy of the molecule that has only `atoms`."""
    kept = Chem.RWMol(mol)
    kept.BeginBatchEdit()
    for index in set(range(mol.GetNumAtoms())).difference(atoms):
        kept.RemoveAtom(index)
    kept.CommitBatchEdit()
    return kept.GetMol()


def write_out(mol: Chem.Mol, bracket: Bracket) -> Chem.Mol:
    """Replace what a bracket holds with as many copies as its subscript says."""
    atoms, count = bracket.atoms_in(mol), bracket.count
    if not count:
        raise PolymerError(
            f"brackets within the repeat unit have the subscript {shorten(bracket.label or 'n')}; "
            "give a whole number, or put the ends (*) right beside the brackets"
        )
    check_atom_count(mol.GetNumAtoms() + (count - 1) * len(atoms))
    if not (bonds := crossing_bonds(mol, atoms)):  # counter-ions
        return _together([mol, *[keep(mol, atoms)] * (count - 1)])
    if bracket.head_to_head or any(bond.GetBondType() != Chem.BondType.SINGLE for bond in bonds):
        raise PolymerError(
            "brackets within the repeat unit must be head to tail and cross single bonds; "
            "draw their atoms out"
        )
    piece, rest = cut(mol, atoms, _SEAM, _SEAM + count)
    check_no_placeholder(piece)
    copies = [Chem.Mol(piece) for _ in range(count)]
    markers = [atom.GetIdx() for atom in piece.GetAtoms() if not atom.HasProp(ORIGIN)]
    for place, copy in enumerate(copies):
        for marker in map(copy.GetAtomWithIdx, markers):
            marker.SetIsotope(_SEAM + place + (marker.GetIsotope() > _SEAM))
    return zip_markers(_together([rest, *copies]))


def _together(pieces: list[Chem.Mol]) -> Chem.Mol:
    whole = Chem.RWMol()
    for piece in pieces:
        whole.InsertMol(piece)
    return whole.GetMol()
