"""The chemistry of a chain as RDKit sees it in the middle of an open oligomer."""

from collections import Counter

from rdkit import Chem
from spellings_of import oligomer

from polyloop import Polymer
from polyloop.graph.cell import build_cell

ORBITALS = {"S": 1, "SP": 2, "SP2": 3, "SP3": 4, "SP3D": 5, "SP3D2": 6}


def rdkit_edges(smiles):
    mol, copies = oligomer(smiles, 7)
    Chem.SanitizeMol(mol)
    rings = mol.GetRingInfo()
    return Counter(
        (
            *(atom.GetAtomicNum(), atom.GetFormalCharge(), atom.GetTotalNumHs(True)),
            *(atom.GetTotalDegree(), ORBITALS[str(atom.GetHybridization())], atom.GetIsAromatic()),
            rings.MinAtomRingSize(atom.GetIdx()),
            *(bond.GetBondTypeAsDouble(), bond.GetIsConjugated(), bond.IsInRing()),
        )
        for atom, copy in zip(mol.GetAtoms(), copies, strict=True)
        if copy == 3
        for bond in atom.GetBonds()
        if 1 not in (atom.GetAtomicNum(), bond.GetOtherAtom(atom).GetAtomicNum())
    )


def cell_edges(smiles):
    cell = build_cell([Polymer(smiles).chain])
    atoms = cell.element, cell.charge, cell.hydrogens, cell.degree, cell.orbitals, cell.aromatic
    columns = [column[cell.source] for column in (*atoms, cell.ring_size)]
    columns += [cell.order, cell.conjugated, cell.in_ring]
    return Counter(zip(*(column.tolist() for column in columns), strict=True))
