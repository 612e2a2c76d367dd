"""A finite ladder of several units, long enough for its middle to be like the infinite one.

A strand is one of the ladder's two rails, and a wrap bond joins one unit to the next along it.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from rdkit import Chem

from polyloop.errors import PolymerError
from polyloop.polymer.chemistry.smiles import OpenUnit
from polyloop.polymer.chemistry.syntax import chemistry_fault
from polyloop.polymer.chemistry.zipping import markers_of, zip_markers

LETTERS = "tegd"  # the markers with isotopes 1 to 4: one strand's head and tail, then the other's

_MARGIN = 24  # heavy atoms on each side of the middle; RDKit's aromatic systems span six rings
_NOT_AROMATIC = "the ladder's lower-case rings are not aromatic; write their double bonds out"
_PLACE = "place"  # an atom's number in the unit, plus the unit's size for each copy before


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
    def of(cls, unit: OpenUnit, text: str) -> "Oligomer":
        """Build and sanitize an oligomer of five units or more; `text` is for error messages."""
        size = unit.mol.GetNumAtoms()
        middle = max(2, -(-_MARGIN // unit.mol.GetNumHeavyAtoms()))
        cuts_aromatic_ring = _mark_aromatic_ends(unit)
        try:
            mol = Chem.RWMol(repeat(unit.mol, 2 * middle + 1))
            if cuts_aromatic_ring:
                _close_end_rings(mol)
            Chem.SanitizeMol(mol)
        except Chem.MolSanitizeException as error:
            raise PolymerError(_fault(unit, text, error)) from None
        if cuts_aromatic_ring:
            _check_still_aromatic(mol, unit, middle)
            head, tail, other_head, other_tail = _ends(mol)
            mol.RemoveBond(head, other_head)
            mol.RemoveBond(tail, other_tail)
            Chem.GetSymmSSSR(mol)
        for atom in mol.GetAtoms():
            atom.SetAtomMapNum(0)
        mol = Chem.RemoveHs(mol, sanitize=False) if "[H]" in text else mol.GetMol()
        mol.UpdatePropertyCache(strict=False)
        Chem.GetSymmSSSR(mol)
        places = {divmod(atom.GetIntProp(_PLACE), size): atom.GetIdx() for atom in mol.GetAtoms()}
        return cls(mol, unit, middle, places)

    def middle_atoms(self) -> list[int]:
        """Return the middle unit's heavy atoms, numbered as in the oligomer's `Unit`."""
        heavy = self._heavy_numbers()
        return [
            heavy[a] for (copy, _), a in self.atom_at.items() if copy == self.middle and a in heavy
        ]

    def middle_stubs(self) -> list[tuple[int, int]]:
        """Return each wrap bond of the middle unit as (its own atom, the neighbouring unit's).

        The atoms are numbered as in the oligomer's `Unit`.
        """
        heavy, bearers = self._heavy_numbers(), [atom for _, atom in self.unit.stubs]
        return [
            (
                heavy[self.atom_at[self.middle, bearers[end]]],
                heavy[self.atom_at[self.middle + (1 if end % 2 else -1), bearers[end ^ 1]]],
            )
            for end in range(len(bearers))
        ]

    def _heavy_numbers(self) -> dict[int, int]:
        """Map each atom's index in `mol` to its index once hydrogen atoms are left out."""
        kept = (atom.GetIdx() for atom in self.mol.GetAtoms() if atom.GetAtomicNum() != 1)
        return {atom: number for number, atom in enumerate(kept)}


def _ends(mol: Chem.Mol) -> list[int]:
    """Return the end markers in the order of their isotopes, which is that of `LETTERS`."""
    return sorted(markers_of(mol), key=lambda marker: mol.GetAtomWithIdx(marker).GetIsotope())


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


def _close_end_rings(mol: Chem.RWMol) -> None:
    """Bond the two markers at each end of the oligomer, to close the aromatic rings cut there.

    A marker in a ring takes a double bond or not, whichever lets the other bonds alternate.
    """
    head, tail, other_head, other_tail = ends = _ends(mol)
    for pair in ((head, other_head), (tail, other_tail)):
        mol.AddBond(*pair, Chem.BondType.AROMATIC)
    for marker in ends:
        mol.GetAtomWithIdx(marker).SetIsAromatic(True)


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
