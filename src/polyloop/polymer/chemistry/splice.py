"""Functions that cut a chain at its backbone bonds and join the pieces, with stereo intact.

The wrap bond is the bond that a unit's two ends cut. Marks are the `/` and `\\` of SMILES.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from rdkit import Chem

from polyloop.errors import PolymerError
from polyloop.polymer.chemistry.smiles import FOR_STEREO, OpenUnit, label_ends
from polyloop.polymer.chemistry.zipping import DOWN, UP, zip_markers

SINGLE_BOND = Chem.MolFromSmarts("[!#0]-!@[!#0]")  # in no ring, and to no end marker


def links(unit: OpenUnit) -> list[Chem.Bond]:
    """Return the backbone bonds inside the unit that are in no ring, from head to tail."""
    bonds = (unit.mol.GetBondBetweenAtoms(*pair) for pair in pairwise(unit.path[1:-1]))
    return [bond for bond in bonds if not bond.IsInRing()]


def is_single(bond: Chem.Bond) -> bool:
    """Return whether a bond is a single bond."""
    return bool(bond.GetBondType() == Chem.BondType.SINGLE)


def with_single_ends(unit: OpenUnit) -> OpenUnit:
    """Recut a unit so that its ends are single bonds, if its backbone has one outside rings.

    A double wrap bond decides the aromaticity of the rings beside it, and may be cis or trans.
    RDKit perceives neither until that bond is inside the unit. A unit that cannot be recut is
    returned as it is, or refused if its wrap bond is marked cis or trans.
    """
    if unit.end_orders[0] == 1:
        return unit
    cut = next(filter(is_single, links(unit)), None)
    if cut is not None:
        return cut_at(unit, cut)
    if has_wrap_geometry(unit):
        raise PolymerError(
            "cis/trans is not supported on a backbone with no single bond outside its rings; "
            "remove the / and \\ marks beside the ends"
        )
    return unit


def cut_at(unit: OpenUnit, cut: Chem.Bond) -> OpenUnit:
    """Return the same repeat unit, opened at one of its `links` and closed at its old ends."""
    path = unit.path
    forward = path.index(cut.GetBeginAtomIdx()) < path.index(cut.GetEndAtomIdx())
    # Each label goes to the marker that stands in for that atom, on the other piece.
    mol = Chem.FragmentOnBonds(
        unit.mol, [cut.GetIdx()], dummyLabels=[(1, 2) if forward else (2, 1)]
    )
    for marker, _ in unit.stubs:
        mol.GetAtomWithIdx(marker).SetIsotope(3)
    mol = zip_markers(mol)
    Chem.SanitizeMol(mol)
    return OpenUnit.of(mol, unit.has_geometry)


def has_wrap_geometry(unit: OpenUnit) -> bool:
    """Return whether the unit's ends cut a double bond with a `/` or `\\` on each side."""
    beside = (unit.mol.GetAtomWithIdx(atom).GetBonds() for _, atom in unit.stubs)
    marked = all(any(bond.GetBondDir() in (UP, DOWN) for bond in bonds) for bonds in beside)
    return marked and unit.end_orders[0] > 1


def with_stereo(unit: OpenUnit) -> OpenUnit:
    """Return a copy of the unit with its stereo perceived, and meaningless marks dropped."""
    copy = replace(unit, mol=Chem.Mol(unit.mol))
    Chem.SanitizeMol(copy.mol, FOR_STEREO | Chem.SANITIZE_PROPERTIES | Chem.SANITIZE_SYMMRINGS)
    if copy.has_geometry and len(copy.stubs) == 2:
        _share_wrap_mark(copy)
    Chem.AssignStereochemistry(copy.mol, cleanIt=True, force=True)
    return copy


def _share_wrap_mark(unit: OpenUnit) -> None:
    """Copy a `/` or `\\` from an end with no double bond beside it to the unmarked other end.

    The two ends are one bond, so a mark that means nothing at one end is meant for the other.
    """
    ends = list(zip(unit.end_bonds, unit.stubs, strict=True))
    for (bond, (marker, atom)), (other, (other_marker, _)) in (ends, ends[::-1]):
        beside = unit.mol.GetAtomWithIdx(atom).GetBonds()
        idle = all(each.GetBondType() != Chem.BondType.DOUBLE for each in beside)
        if idle and bond.GetBondDir() in (UP, DOWN) and other.GetBondDir() not in (UP, DOWN):
            same_way = (bond.GetBeginAtomIdx() == marker) == (other.GetEndAtomIdx() == other_marker)
            other.SetBondDir(UP if (bond.GetBondDir() == UP) == same_way else DOWN)


def join(pieces: Sequence[str]) -> str:
    """Join SMILES pieces head to tail into one SMILES.

    Each piece has `[1*]` at its head and `[2*]` at its tail, and so has the result.
    """
    numbered = []
    for place, piece in enumerate(pieces):
        head = "[1*]" if place == 0 else f"[{place + 10}*]"
        tail = "[2*]" if place == len(pieces) - 1 else f"[{place + 11}*]"
        numbered.append(piece.replace("[1*]", head).replace("[2*]", tail))
    text = ".".join(numbered)
    has_stereo = any(mark in text for mark in "@/\\")
    mol = zip_markers(Chem.MolFromSmiles(text, sanitize=has_stereo), has_stereo)
    return str(Chem.MolToSmiles(mol))


def join_units(units: Iterable[str]) -> str:
    """Join units as `join` does, taking the first end marker in each SMILES as its head."""
    return join([label_ends(unit) for unit in units])
