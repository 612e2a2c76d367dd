"""The joining of pairs of end markers (dummy atoms) into bonds, with stereo intact.

RDKit's `molzip` is not used. It joins in the order of memory addresses, and in some orders it loses
the geometry of a double bond that has a marker on each side.
"""

from collections import defaultdict

from rdkit import Chem

UP, DOWN = Chem.BondDir.ENDUPRIGHT, Chem.BondDir.ENDDOWNRIGHT

_MARKER = Chem.MolFromSmarts("[#0]")


def markers_of(mol: Chem.Mol) -> list[int]:
    """Return the indices of a molecule's dummy atoms."""
    return [atom for (atom,) in mol.GetSubstructMatches(_MARKER, False, maxMatches=10**6)]


def zip_markers(mol: Chem.Mol, has_stereo: bool = True) -> Chem.Mol:
    """Replace each pair of markers that share an isotope with a bond between their neighbours.

    The remaining atoms keep their order. `has_stereo=False` skips the work of preserving stereo.
    """
    by_isotope = defaultdict(list)
    for marker in markers_of(mol):
        by_isotope[mol.GetAtomWithIdx(marker).GetIsotope()].append(marker)
    pairs = [markers for markers in by_isotope.values() if len(markers) == 2]
    zipped = Chem.RWMol(mol)
    for pair in pairs:
        stubs = [zipped.GetAtomWithIdx(marker).GetBonds()[0] for marker in pair]
        first, second = map(Chem.Bond.GetOtherAtomIdx, stubs, pair, strict=True)
        zipped.AddBond(first, second, stubs[0].GetBondType())
        if has_stereo:
            _take_over(zipped, first, pair[0], second)
            _take_over(zipped, second, pair[1], first)
    zipped.BeginBatchEdit()
    for pair in pairs:
        for marker in pair:
            zipped.RemoveAtom(marker)
    zipped.CommitBatchEdit()
    zipped.ClearComputedProps()
    zipped.UpdatePropertyCache(strict=False)
    Chem.AssignRadicals(zipped)  # or a nitroxide would be written as a hydroxylamine
    if has_stereo and any(bond.GetStereoAtoms() for bond in zipped.GetBonds()):
        for bond in zipped.GetBonds():  # the marks of two pieces may contradict each other
            bond.SetBondDir(Chem.BondDir.NONE)
        Chem.SetDoubleBondNeighborDirections(zipped)
    return zipped.GetMol()


def _take_over(mol: Chem.RWMol, atom: int, marker: int, partner: int) -> None:
    """Move the stereo of `atom`'s bond to `marker` onto its newest bond, that to `partner`.

    The bond to the marker is then removed.
    """
    stub, bond = mol.GetBondBetweenAtoms(atom, marker), mol.GetBondBetweenAtoms(atom, partner)
    if stub.GetBondDir() in (UP, DOWN):
        same_way = (stub.GetBeginAtomIdx() == atom) == (bond.GetBeginAtomIdx() == atom)
        bond.SetBondDir(UP if (stub.GetBondDir() == UP) == same_way else DOWN)
    bonds = list(mol.GetAtomWithIdx(atom).GetBonds())
    for each in bonds:
        if marker in (references := list(each.GetStereoAtoms())):
            each.SetStereoAtoms(*(partner if n == marker else n for n in references))
    # A chiral tag refers to the order of the bonds, and the new one is not in the stub's place.
    if (len(bonds) - [each.GetIdx() for each in bonds].index(stub.GetIdx())) % 2:
        mol.GetAtomWithIdx(atom).InvertChirality()
    mol.RemoveBond(atom, marker)
