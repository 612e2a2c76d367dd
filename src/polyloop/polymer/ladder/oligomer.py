"""A finite ladder of several units, long enough for its middle to be like the infinite one.

A strand is one of the ladder's two rails, and a wrap bond joins one unit to the next along it.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from rdkit import Chem

from polyloop.errors import PolymerError
from polyloop.polymer.chemistry.smiles import OpenUnit
from polyloop.polymer.chemistry.syntax import chemistry_fault
from polyloop.polymer.chemistry.zipping import markers_of, zip_markers
from polyloop.polymer.unit import Unit

LETTERS = "tegd"  # the markers with isotopes 1 to 4: one strand's head and tail, then the other's
LADDER_MARKER = re.compile(r"\[([tegd])\]")

_MARGIN = 24  # heavy atoms on each side of the middle; RDKit's aromatic systems span six rings
_NOT_AROMATIC = "the ladder's lower-case rings are not aromatic; write their double bonds out"
_PLACE = "place"  # an atom's number in the unit, plus the unit's size for each copy before


def number_ends(text: str) -> str:
    """Rewrite a ladder's ends `[t]`, `[e]`, `[g]` and `[d]` as `[1*]` to `[4*]`."""
    return LADDER_MARKER.sub(lambda end: f"[{LETTERS.index(end[1]) + 1}*]", text)


def letter_ends(smiles: str) -> str:
    """Rewrite a ladder's ends `[1*]` to `[4*]` as `[t]`, `[e]`, `[g]` and `[d]`."""
    return re.sub(r"\[(\d)\*\]", lambda end: f"[{LETTERS[int(end[1]) - 1]}]", smiles)


def repeat(unit: Chem.Mol, copies: int) -> Chem.Mol:
    """Join `copies` of a ladder's unit, without perceiving rings or aromaticity again."""
    pieces, markers = [Chem.Mol(unit) for _ in range(copies)], markers_of(unit)
    for copy, piece in enumerate(pieces):
        for atom in piece.GetAtoms():
            atom.SetIntProp(_PLACE, atom.GetIdx() + copy * unit.GetNumAtoms())
        for marker in map(piece.GetAtomWithIdx, markers):
            strand, is_tail = divmod(marker.GetIsotope() - 1, 2)
            if 0 < copy + is_tail < copies:
                marker.SetIsotope(10 + 2 * (copy + is_tail) + strand)
    return zip_markers(reduce(Chem.CombineMols, pieces))


@dataclass(frozen=True)
class Oligomer:
    """An odd number of copies of a ladder's unit, joined into one RDKit molecule."""

    mol: Chem.Mol
    unit: OpenUnit
    middle: int  # the index of the middle copy
    atom_at: dict[tuple[int, int], int]  # (copy, atom of the unit) -> atom of `mol`

    @classmethod
    def of(cls, unit: OpenUnit, text: str) -> Oligomer:
        """Build and sanitize an oligomer of five units or more; `text` is for error messages."""
        size = unit.mol.GetNumAtoms()
        middle = max(2, -(-_MARGIN // unit.mol.GetNumHeavyAtoms()))
        cuts_aromatic_ring = _mark_aromatic_ends(unit)
        try:
            mol = Chem.RWMol(repeat(unit.mol, 2 * middle + 1))
            closures = _close_end_rings(mol) if cuts_aromatic_ring else []
            Chem.SanitizeMol(mol)
        except Chem.MolSanitizeException as error:
            raise PolymerError(_fault(unit, text, error)) from None
        if cuts_aromatic_ring:
            _check_still_aromatic(mol, unit, middle)
            for pair in closures:
                mol.RemoveBond(*pair)
            Chem.GetSymmSSSR(mol)
        for atom in mol.GetAtoms():
            atom.SetAtomMapNum(0)
        mol = Chem.RemoveHs(mol, sanitize=False) if "[H]" in text else mol.GetMol()
        mol.UpdatePropertyCache(strict=False)
        Chem.GetSymmSSSR(mol)
        places = {divmod(atom.GetIntProp(_PLACE), size): atom.GetIdx() for atom in mol.GetAtoms()}
        return cls(mol, unit, middle, places)

    def middle_unit(self) -> Unit:
        """Return the arrays of the middle unit, whose ends are its four wrap bonds."""
        whole = Unit.of(OpenUnit.of(self.mol, self.unit.has_geometry))
        # The arrays leave out hydrogen atoms, so the other atoms have new numbers there.
        heavy = (atom.GetIdx() for atom in self.mol.GetAtoms() if atom.GetAtomicNum() != 1)
        number = {atom: new for new, atom in enumerate(heavy)}
        at = {place: number[atom] for place, atom in self.atom_at.items() if atom in number}
        atoms = [atom for (copy, _), atom in at.items() if copy == self.middle]
        bearers, stubs = [atom for _, atom in self.unit.stubs], []
        for end, bearer in enumerate(bearers):
            neighbour = self.middle + (1 if end % 2 else -1)
            stubs.append((at[self.middle, bearer], at[neighbour, bearers[end ^ 1]]))
        return whole.part(atoms, stubs)


def _mark_aromatic_ends(unit: OpenUnit) -> bool:
    """Make the wrap bonds aromatic if the unit's lower-case atoms need the ring that they close.

    Return whether the ends cut an aromatic ring. The unit is changed in place.
    """
    bonds = unit.end_bonds
    if any(bond.GetBondType() == Chem.BondType.AROMATIC for bond in bonds):
        return True
    with suppress(Chem.MolSanitizeException):
        Chem.SanitizeMol(Chem.Mol(unit.mol))
        return False
    if not all(unit.mol.GetAtomWithIdx(atom).GetIsAromatic() for _, atom in unit.stubs):
        return False
    for bond in bonds:
        bond.SetBondType(Chem.BondType.AROMATIC)
        bond.SetIsAromatic(True)
    return True


def _close_end_rings(mol: Chem.RWMol) -> list[tuple[int, int]]:
    """Bond the two markers at each end of the oligomer, to close the aromatic rings cut there.

    A marker in a ring takes a double bond or not, whichever lets the other bonds alternate. Return
    the two pairs of markers.
    """
    ends = sorted(markers_of(mol), key=lambda marker: mol.GetAtomWithIdx(marker).GetIsotope())
    head, tail, other_head, other_tail = ends
    closures = [(head, other_head), (tail, other_tail)]
    for pair in closures:
        mol.AddBond(*pair, Chem.BondType.AROMATIC)
    for marker in ends:
        mol.GetAtomWithIdx(marker).SetIsAromatic(True)
    return closures


def _check_still_aromatic(mol: Chem.Mol, unit: OpenUnit, middle: int) -> None:
    """Refuse a ladder whose lower-case atoms RDKit does not find aromatic in the middle unit.

    The places of their double bonds would be RDKit's guess, and might not even be periodic.
    """
    for atom in mol.GetAtoms():
        copy, number = divmod(atom.GetIntProp(_PLACE), unit.mol.GetNumAtoms())
        written = unit.mol.GetAtomWithIdx(number)
        if copy == middle and written.GetIsAromatic() and not atom.GetIsAromatic():
            raise PolymerError(_NOT_AROMATIC)


def _fault(unit: OpenUnit, text: str, error: Chem.MolSanitizeException) -> str:
    """Return the error message for an oligomer that RDKit could not sanitize."""
    if isinstance(error, Chem.AtomValenceException):
        try:
            Chem.Mol(unit.mol).UpdatePropertyCache()
        except Chem.MolSanitizeException as own:
            return chemistry_fault(text, unit.mol, own)
    return _NOT_AROMATIC
